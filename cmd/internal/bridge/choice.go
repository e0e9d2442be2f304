// Package bridge chooses a bridge and connects to it. Every call that cic makes goes through its Conn.
package bridge

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"net/url"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strings"

	"cic/cmd/internal/config"
	"cic/cmd/internal/servers"
	"cic/session/builtin"
	"cic/session/callline"
	"cic/session/guard"
)

// The bridges that need no configuration.
const (
	Claude  = "claude"
	Socket  = "socket"
	Chrome  = "chrome"
	Private = "private"
)

// Choice is a bridge, not yet connected.
type Choice struct {
	Name string
	// Launch starts or reaches the bridge, if it is a child process or has a URL.
	servers.Launch
	// Summary says what a custom bridge is, and holds no credential. Fault says why it cannot be used.
	Summary string
	Fault   error
	// Disclosure is what the user must agree to, for a bridge that a project's folder defines.
	Disclosure string
	// ByURL is set for a server that has no name but its URL.
	ByURL bool
	// Custom is set for a server from the config or the command line, whose tools are unknown until listed.
	Custom bool
	// FellThrough is set when nobody named a bridge, and the user's own browser was not connected.
	FellThrough bool
}

// Builtin reports whether the bridge is cic's own, whose tools are known without asking.
func (c Choice) Builtin() bool { return !c.Custom && (c.Name == Chrome || c.Name == Private) }

// Selection is the values of --bridge, --bridge-cmd and --bridge-url.
type Selection struct{ Name, Command, URL string }

// Flags are those with which another command reaches the bridge that the wish has led to, which has that name.
func (w Selection) Flags(name string) []string {
	switch {
	case w.Command != "":
		return []string{"--bridge-cmd", w.Command}
	case w.URL != "":
		return []string{"--bridge-url", w.URL}
	}
	return []string{"--bridge", name}
}

// Choose applies the order of choice.
func Choose(cfg config.Config, wish Selection) (Choice, error) {
	switch {
	case wish.Name != "" && wish.Command != "":
		return Choice{}, errors.New("--bridge and --bridge-cmd cannot be used together")
	case wish.URL != "" && wish.Name+wish.Command != "":
		return Choice{}, errors.New("--bridge-url cannot be used together with --bridge or --bridge-cmd")
	case wish.URL != "":
		return atURL(wish.URL)
	case wish.Command != "":
		argv, err := callline.SplitCommand(runtime.GOOS, wish.Command)
		if err != nil || len(argv) == 0 {
			return Choice{}, fmt.Errorf("--bridge-cmd is not a command: %w", cmp.Or(err, errors.New("it is empty")))
		}
		return Choice{Name: filepath.Base(argv[0]), Launch: servers.Launch{Argv: argv}, Summary: strings.Join(argv, " "), Custom: true}, nil
	}
	name := cmp.Or(wish.Name, os.Getenv("CIC_BRIDGE"))
	if name == "" && os.Getenv("CIC_CLAUDE_BIN") != "" {
		name = Claude
	}
	name = cmp.Or(name, cfg.Bridge)
	if name != "" {
		return Named(cfg, name)
	}
	if chromeRunning(cfg) {
		return Named(cfg, Chrome)
	}
	if _, err := exec.LookPath("claude"); err == nil {
		choice, err := Named(cfg, Claude)
		choice.FellThrough = true
		return choice, err
	}
	if builtin.IsSetUp(Builtin(cfg.Paths)) { // in the private browser the user is signed in to nothing
		return Named(cfg, Chrome)
	}
	return Choice{Name: Private, FellThrough: true}, nil
}

// atURL names the bridge after its host, since the rest of a URL may hold a key.
func atURL(address string) (Choice, error) {
	remote, err := servers.NewRemote(address, nil)
	if err != nil {
		return Choice{}, fmt.Errorf("--bridge-url: %w", err)
	}
	parsed, _ := url.Parse(remote.URL) // NewRemote has checked it
	return Choice{Name: parsed.Host, Launch: servers.Launch{Remote: remote}, Summary: guard.ShortURL(address), ByURL: true, Custom: true}, nil
}

// Names lists cic's own bridges, and those of its config.
func Names(cfg config.Config) []string {
	names := []string{Chrome, Private, Claude, Socket}
	for _, name := range slices.Sorted(maps.Keys(cfg.Bridges)) {
		if !slices.Contains(names, name) {
			names = append(names, name)
		}
	}
	return names
}

// Named looks a bridge up by name: in the config, then among cic's own, then in other programs' configs.
func Named(cfg config.Config, name string) (Choice, error) {
	choice, err := lookUp(cfg, name)
	if choice.Fault != nil {
		err = fmt.Errorf("the bridge %q cannot be used: %w", name, choice.Fault)
	}
	return choice, err
}

// Own lists the bridges of Names.
func Own(cfg config.Config) (choices []Choice) {
	for _, name := range Names(cfg) {
		choice, _ := lookUp(cfg, name) // each name is known
		choices = append(choices, choice)
	}
	return choices
}

func configured(name string, custom config.Bridge) Choice {
	choice := Choice{Name: name, Summary: strings.Join(custom.Command, " "), Custom: true}
	if custom.URL != "" {
		choice.Summary = guard.ShortURL(custom.URL)
		choice.Remote, choice.Fault = servers.NewRemote(custom.URL, custom.Headers)
	}
	choice.Argv = custom.Command
	for key, value := range custom.Env {
		choice.Env = append(choice.Env, key+"="+value)
	}
	return choice
}

func lookUp(cfg config.Config, name string) (Choice, error) {
	if custom, found := cfg.Bridges[name]; found {
		return configured(name, custom), nil
	}
	switch name {
	case Claude:
		args := []string{"--claude-in-chrome-mcp"}
		if replacement, set := os.LookupEnv("CIC_CLAUDE_ARGS"); set {
			args = strings.Fields(replacement)
		}
		argv := append([]string{cmp.Or(os.Getenv("CIC_CLAUDE_BIN"), "claude")}, args...)
		return Choice{Name: name, Launch: servers.Launch{Argv: argv}}, nil
	case Socket, Chrome, Private:
		return Choice{Name: name}, nil
	}
	return namedElsewhere(cfg, name)
}
