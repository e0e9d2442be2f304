// Package ui is the cockpit: the only part of cic that draws a screen.
package ui

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"slices"
	"time"

	"cic/demo"
	"cic/session"
	"cic/session/browser"
	"cic/session/builtin"
	"cic/session/guard"
	"cic/snss"
	"cic/ui/internal/connection/bridges"
	"cic/ui/internal/connection/link"
	"cic/ui/internal/desktop/commands"
	"cic/ui/internal/display/terminal"
	"cic/ui/internal/display/theme"
	"cic/ui/internal/views/tabs"
	"cic/ui/internal/views/tools"
)

// Conn is an open session.
type Conn = link.Conn

// Bridge is one entry of the bridge picker.
type Bridge = bridges.Bridge

// Theme is the choices in the config's [theme].
type Theme = theme.Choices

// Command is one of the user's own.
type Command = commands.Command

// Options are what the cockpit needs from the program around it. The functions are called off the screen's goroutine.
type Options struct {
	// Bridge names the bridge to start with.
	Bridge string
	// WaitToStart leaves it unconnected until the user asks for a page, since connecting would open a window.
	WaitToStart bool
	// URL is a page to open, and Tab one of the group to show, as soon as the bridge is connected.
	URL string
	Tab int64
	// Connect opens a bridge by name.
	Connect func(ctx context.Context, bridge string, stderr io.Writer, toolsChanged func()) (Conn, error)
	// TabUsed is told of the tab that the person has chosen or acted in, and on a bridge without a group of all its tabs.
	TabUsed func(bridge string, tab browser.Tab, among browser.Group)
	// Returning is called once a bridge is open. Its function, which may be nil, tells later whether the same browser is back.
	Returning func(bridge string) func(context.Context) bool
	// Bridges lists those that the user can switch to.
	Bridges func(context.Context) []Bridge
	// Approve remembers that the user has agreed to a bridge's Disclosure.
	Approve func(disclosure string) error
	// Accounts signs in to servers. It may be nil.
	Accounts bridges.Accounts
	// BridgeFlags gives the flags with which `cic call` reaches a bridge.
	BridgeFlags func(bridge string) []string
	// Doctor writes the report of `cic doctor` for a bridge.
	Doctor func(ctx context.Context, bridge string, terminal Terminal) string
	// OwnBrowser is where the chrome bridge has its files. Without it, the cockpit cannot set that bridge up.
	OwnBrowser builtin.Config
	// FellThrough says that Bridge was taken only because the user's own browser is not connected.
	FellThrough bool

	// Tabs says where to look for open tabs.
	Tabs snss.Options
	// Listed, if set, gives the title and URL to show for a tab that was read from disk.
	Listed func(title, url string) (shownTitle, shownURL string)
	// Hosts names the hosts of cic's extension that may be running, and Visit connects to one as builtin.Visit does.
	// Without them, open tabs come from disk alone.
	Hosts func() []string
	Visit func(ctx context.Context, host, group string) (Conn, error)
	// Guard is where the pause and the audit log are. The saved calls and the tabs that are put away go into its StateDir too.
	Guard guard.Home
	// Secrets are the names that forms offer.
	Secrets []string
	// SecretVariables name the environment variables whose values a recording must not show.
	SecretVariables []string
	// Film shows the browser's tab to a recording until ctx ends. RecordBrowser is where Ctrl-R puts that: "right", "below"
	// or nowhere.
	Film          func(ctx context.Context, show func(demo.Page))
	RecordBrowser string
	// RecordOutputs are the formats in which Ctrl-R saves, beside the cast.
	RecordOutputs []string
	// Keys rebinds actions, by id.
	Keys  map[string]string
	Theme Theme
	// Commands are the user's own, by name.
	Commands map[string]Command
	// SearchURL is the search engine for words in the address box, with %s in their place. It may be empty.
	SearchURL string
	// AdoptInterval overrides the pause between an adoption's polls.
	AdoptInterval time.Duration
	// Unmasked shows the tabs outside the group even while the screen is being recorded.
	Unmasked bool
}

// Run shows the cockpit on the process's terminal until the user quits. It leaves no goroutine or child behind.
func Run(options Options) error {
	world := realSystem()
	if options.Listed != nil {
		world.watchDisk = func(ctx context.Context, where snss.Options, changed func([]snss.Profile)) {
			snss.Watch(ctx, where, func(profiles []snss.Profile) { changed(listed(profiles, options.Listed)) })
		}
	}
	m, err := newModel(options, world)
	if err != nil {
		return err
	}
	err = terminal.Run(m, m.Screen, m.Loop)
	crash := m.shutDown(func(note string) { fmt.Fprintln(os.Stderr, "cic:", guard.Line(note)) })
	return errors.Join(crash, err)
}

// listed changes copies, since the watcher keeps the profiles that it has read.
func listed(profiles []snss.Profile, change func(title, url string) (string, string)) []snss.Profile {
	profiles = slices.Clone(profiles)
	for i := range profiles {
		windows := slices.Clone(profiles[i].Windows)
		for j := range windows {
			tabs := slices.Clone(windows[j].Tabs)
			for k, tab := range tabs {
				tabs[k].Title, tabs[k].URL = change(tab.Title, tab.URL)
			}
			windows[j].Tabs = tabs
		}
		profiles[i].Windows = windows
	}
	return profiles
}

func realSystem() outside { return outside{terminal.NewScreen(os.Stdout), os.Getenv, snss.Watch} }

// IsAddress reports whether the address box would load a text, and not search for it.
func IsAddress(text string) bool { return tabs.IsAddress(text) }

// CheckKeys reports what is wrong with the config's key bindings, as Run would.
func CheckKeys(keys map[string]string, own map[string]Command) error {
	if len(keys)+len(own) == 0 {
		return nil
	}
	_, err := newModel(Options{Keys: keys, Commands: own}, realSystem())
	return err
}

// DescribeTool is the explorer's account of a tool, as plain text that is safe for a terminal.
func DescribeTool(tool session.Tool) string {
	text := guard.Line(tool.Name) + "\n"
	for _, line := range tools.Describe(tool) {
		text += line.Text + "\n"
	}
	return text
}
