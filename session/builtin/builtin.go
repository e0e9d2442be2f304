// Package builtin is cic's own bridge: an extension, cic as its native host, and the tools, served as MCP on a Unix
// socket. It drives the user's browser (DialChrome) or one that it starts on a profile of its own (DialPrivate).
package builtin

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net"
	"os"
	"strings"

	"cic/session/builtin/internal/endpoint"
	"cic/session/builtin/internal/groups"
	"cic/session/builtin/internal/host"
	"cic/session/builtin/internal/install"
	"cic/session/builtin/internal/supervisor"
	"cic/session/builtin/internal/tools"
)

// SharedGroup is the title of the tab group of the cockpit and the commands.
const SharedGroup = groups.Shared

// Config says where the bridge keeps its files, and who connects.
type Config struct {
	// StateDir holds the extension and the private profile, and RuntimeDir the sockets. Both are absolute.
	StateDir, RuntimeDir string
	// Browser is the private browser's executable. If empty, an installed one is looked for.
	Browser string
	// Headless denies the private browser a window even where there is a display.
	Headless bool
	// Group is the title of the caller's tab group, "cic" if empty.
	Group string
	// Client names the caller across connections, so that read_page can tell it what has changed. It may be empty.
	Client string
	// Name is what a person is told when the caller asks for something, and Owner the process with which a loan ends.
	Name  string
	Owner int
	// Cockpit says that the caller is a person's.
	Cockpit bool

	// noPipe has the private browser driven through its extension alone, so that tests cover the way into a user's own.
	noPipe bool
}

func (c Config) hello(purpose string) endpoint.Hello {
	return endpoint.Hello{Purpose: purpose, Group: c.group(), Name: c.Name, Owner: c.Owner, Cockpit: c.Cockpit}
}

func (c Config) dir() endpoint.Dir { return endpoint.In(c.RuntimeDir) }

func (c Config) group() string { return cmp.Or(c.Group, groups.Shared) }

func (c Config) site(bridge string) install.Site {
	return install.Site{StateDir: c.StateDir, RuntimeDir: c.RuntimeDir, Bridge: bridge}
}

// ToolList is the result of tools/list. It needs no browser.
func ToolList() json.RawMessage { return tools.List() }

// Abilities lists what the host declares in initialize. It needs no browser.
func Abilities() []string { return tools.Abilities() }

// Main takes over a process that was started as the native host or as the private browser's supervisor.
// A program that dials this bridge calls it first thing, with os.Args[1:], and exits if it was handled.
func Main(args []string) (exit int, handled bool) {
	var err error
	switch {
	case len(args) >= 5 && args[0] == install.HostCommand:
		site := install.Site{StateDir: args[1], RuntimeDir: args[2], Bridge: args[3]}
		err = host.Run(site, args[4], os.Stdin, os.Stdout)
	case len(args) == 2 && args[0] == supervisor.Command:
		var spec supervisor.Spec
		err = json.Unmarshal([]byte(args[1]), &spec)
		if err == nil {
			err = supervisor.Run(spec)
		}
	case len(args) > 0 && strings.HasPrefix(args[0], "chrome-extension://"):
		err = errors.New("a browser must start cic through the script that `cic setup` registers")
	default:
		return 0, false
	}
	if err != nil {
		fmt.Fprintln(os.Stderr, err)
		return 1, true
	}
	return 0, true
}

// Hosts names the hosts that may be running, for the user's browsers and for the private one.
func Hosts(cfg Config) []string {
	return append(cfg.dir().Chromes(), cfg.dir().Names(endpoint.Private)...)
}

// Visit connects to one of the Hosts as a person, who may list, arrange and search all its tabs, and read those of
// cfg.Group. It starts no browser, keeps none running and replaces no host. One that is too old hangs up.
func Visit(ctx context.Context, cfg Config, host string) (net.Conn, error) {
	conn, _, err := cfg.dir().Connect(ctx, host, cfg.hello(endpoint.Visit))
	return conn, err
}

var errReplacing = errors.New("the browser's host is older than this cic, and is being replaced")

// connectForWork connects to a host for work. An outdated host is retired instead, and the browser then starts this cic.
func connectForWork(ctx context.Context, cfg Config, site install.Site, socket string, undecided bool) (net.Conn, error) {
	hello := cfg.hello(endpoint.Work)
	hello.Client, hello.Undecided, hello.Version.Installed = cfg.Client, undecided, endpoint.Installed()
	conn, welcome, err := cfg.dir().Connect(ctx, socket, hello)
	// The build takes a fifth of a short command's time to work out, and only a host that is older than this cic asks.
	if err == nil && welcome.Outdated {
		conn.Close()
		hello.Version = host.Version()
		conn, welcome, err = cfg.dir().Connect(ctx, socket, hello)
	}
	if err != nil || !welcome.Outdated {
		return conn, err
	}
	conn.Close()
	if err := site.Write(); err != nil {
		return nil, err
	}
	hello.Purpose = endpoint.Retire
	conn, _, err = cfg.dir().Connect(ctx, socket, hello)
	if err == nil {
		conn.Close()
	}
	return nil, errReplacing
}
