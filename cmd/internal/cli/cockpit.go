package cli

import (
	"context"
	"errors"
	"fmt"
	"io"
	"maps"
	"os"
	"slices"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"cic/cmd/internal/bridge"
	"cic/cmd/internal/config"
	"cic/cmd/internal/console"
	"cic/cmd/internal/currenttab"
	"cic/cmd/internal/doctor"
	"cic/demo"
	"cic/session"
	"cic/session/browser"
	"cic/session/builtin"
	"cic/snss"
	"cic/ui"
)

func cockpitCommand() *cobra.Command {
	run := oneShot{link: link{timeout: seconds(usualTimeout), options: bridge.Options{Client: "cli"}}}
	flags, front := &run.flags, false
	var places profilePlaces
	var options ui.Options
	cmd := &cobra.Command{
		Use:   "cic [URL]",
		Short: "A terminal cockpit for your real Chrome",
		Long:  "Without a command, cic opens the cockpit: the bridge's tab group beside every open tab. Press ? there for its keys.",
		Example: `  cic                                   open the cockpit
  cic --front                           on the tab in front in your browser
  cic example.com                       on that page, in a new tab
  cic --bridge private                  on a browser of its own
  cic --bridge-cmd 'ssh HOST cic serve' on the browser of another machine`,
		RunE: func(cmd *cobra.Command, address []string) error {
			options.URL = strings.Join(address, "")
			switch hasTerminal := console.IsTerminal(os.Stdout) && console.IsTerminal(os.Stdin); {
			case front && options.URL != "":
				return errors.New("cic takes a URL or --front, not both")
			case !hasTerminal && (front || options.URL != ""):
				return errors.New("the cockpit needs a terminal; without one, use `cic read`, `cic open` or `cic adopt`")
			case !hasTerminal:
				return cmd.Help()
			}
			cfg, choice, err := flags.choose()
			if err != nil {
				return err
			}
			options.AdoptInterval, err = adoptInterval()
			if err != nil {
				return err
			}
			if err := places.check(); err != nil {
				return err
			}
			options.Tabs.UserDataDirs = places.dirs
			if err := ui.CheckKeys(cfg.Keys, cfg.Commands); err != nil {
				return fmt.Errorf("%s: %w", cfg.ConfigFile, err)
			}
			if front {
				run.cfg, run.choice = cfg, choice
				if options.Tab, err = adoptFront(&run); err != nil {
					return err
				}
			}
			if err := ui.Run(cockpit{cfg, choice, flags.Selection, bridge.RecordedSnapshots()}.complete(options)); err != nil {
				return exitError{1, err}
			}
			return nil
		},
	}
	flags.register(cmd)
	places.register(cmd)
	cmd.Flags().BoolVar(&front, "front", false, "adopt the tab in front in your browser, and open on its page")
	cmd.Flags().BoolVar(&options.Unmasked, "no-mask", false, "show the tabs outside the group even while recording")
	return cmd
}

func adoptFront(run *oneShot) (id int64, err error) {
	if err := run.needBuiltin(); err != nil {
		return 0, err
	}
	ctx := context.Background()
	err = run.run(ctx, func(conn *bridge.Conn) error {
		tab, _, err := ownTabs{&run.link, conn}.adopt(ctx, "", "It wants to open a cockpit on the tab that you are looking at.")
		if err != nil {
			return exitWith(err)
		}
		id = tab.ID
		return nil
	})
	return id, err
}

// cockpit joins the screen to the config and the bridges.
type cockpit struct {
	cfg   config.Config
	first bridge.Choice
	// wish is the flags that first came from.
	wish      bridge.Selection
	snapshots *bridge.Snapshots
}

func (c cockpit) complete(options ui.Options) ui.Options {
	options.Bridge, options.Guard, options.Keys = c.first.Name, c.cfg.GuardHome(), c.cfg.Keys
	options.Commands = c.cfg.Commands
	options.Secrets, options.SecretVariables = slices.Sorted(maps.Keys(c.cfg.Secrets)), secretVariables(c.cfg)
	options.SearchURL, options.TabUsed, options.Theme = c.cfg.Search, c.tabUsed, c.cfg.Theme
	options.Tabs.Extra = []snss.Source{bridge.PrivateProfile(c.cfg.Paths)}
	options.Connect, options.Bridges, options.BridgeFlags, options.Doctor = c.connect, c.bridges, c.flags, c.diagnose
	options.Approve, options.Film, options.RecordBrowser = c.approve, c.film, c.cfg.RecordBrowser
	options.RecordOutputs = c.cfg.RecordOutputs
	if _, redefined := c.cfg.Bridges[bridge.Chrome]; !redefined {
		options.OwnBrowser, options.FellThrough = bridge.Builtin(c.cfg.Paths), c.first.FellThrough
	}
	options.WaitToStart = c.first.FellThrough && c.first.Name == bridge.Private && builtin.PrivateWouldShow(bridge.Builtin(c.cfg.Paths))
	if options.Guard.ForAgent {
		options.Listed = bridge.Guard(c.cfg, "cockpit", onDisk, permit{}, noTools).Listed
	}
	options.Returning, options.Accounts = c.returning, c
	options.Hosts, options.Visit = func() []string { return bridge.Hosts(c.cfg.Paths) }, c.visit
	return options
}

func (c cockpit) choice(name string) (bridge.Choice, error) {
	if name == c.first.Name {
		return c.first, nil
	}
	return bridge.Named(c.cfg, name)
}

func (c cockpit) connect(ctx context.Context, name string, stderr io.Writer, toolsChanged func()) (ui.Conn, error) {
	choice, err := c.choice(name)
	if err != nil {
		return nil, err
	}
	// A person can cancel, so the ceiling only has to catch a bridge that will never answer.
	conn, err := bridge.Connect(ctx, c.cfg, choice, bridge.Options{
		Options: session.Options{Version: buildVersion(), Timeout: time.Minute, ToolsChanged: toolsChanged},
		Client:  "cockpit", Cockpit: true, Stderr: stderr, Snapshots: c.snapshots,
	})
	if err != nil {
		return nil, err
	}
	return conn, nil
}

// tabUsed leaves the tab to the commands whose caller has opened none. among is nil on a bridge with a group.
func (c cockpit) tabUsed(name string, tab browser.Tab, among browser.Group) {
	used := currenttab.Tab{ID: tab.ID}
	if among != nil {
		used = currenttab.Describe(tab, among)
	}
	if choice, err := c.choice(name); err == nil {
		_ = currentTabs(c.cfg, choice).Shown(used) // a command that gets an earlier tab names its site
	}
}

func (c cockpit) returning(name string) func(context.Context) bool {
	choice, err := c.choice(name)
	if err != nil {
		return nil
	}
	return bridge.Returning(c.cfg, choice)
}

func (c cockpit) film(ctx context.Context, show func(demo.Page)) {
	c.snapshots.During(show, func() { bridge.Film(ctx, c.cfg, "cockpit", 0, show) })
}

func (c cockpit) visit(ctx context.Context, host, group string) (ui.Conn, error) {
	conn, err := bridge.Visit(ctx, c.cfg, host, bridge.Options{Options: session.Options{Version: buildVersion(), Timeout: time.Minute}, Client: "cockpit", Cockpit: true, Group: group})
	if err != nil {
		return nil, err
	}
	return conn, nil
}

func (c cockpit) bridges(ctx context.Context) (bridges []ui.Bridge) {
	others, faults := bridge.Others(c.cfg)
	choices := append(bridge.Own(c.cfg), others...)
	isFirst := func(choice bridge.Choice) bool { return choice.Name == c.first.Name }
	if c.wish.Command+c.wish.URL != "" || !slices.ContainsFunc(choices, isFirst) {
		choices = slices.Insert(slices.DeleteFunc(choices, isFirst), 0, c.first)
	}
	for _, choice := range choices {
		entry := ui.Bridge{Name: choice.Name}
		entry.Note, entry.Available = bridge.Survey(ctx, c.cfg, choice)
		if choice.NeedsApproval(c.cfg) {
			entry.Disclosure = choice.Disclosure
		}
		bridges = append(bridges, entry)
	}
	for _, fault := range faults {
		bridges = append(bridges, ui.Bridge{Note: fault.Error()})
	}
	return bridges
}

// approve records a yes to what was shown, whatever the project's file has come to hold since.
func (c cockpit) approve(disclosure string) error {
	return bridge.Choice{Disclosure: disclosure}.Approve(c.cfg)
}

func (c cockpit) flags(name string) []string {
	if name == c.first.Name {
		return c.wish.Flags(name)
	}
	return []string{"--bridge", name}
}

func (c cockpit) diagnose(ctx context.Context, name string, terminal ui.Terminal) string {
	return doctor.Run(ctx, func(config.Config) (bridge.Choice, error) { return c.choice(name) }, terminal).String()
}
