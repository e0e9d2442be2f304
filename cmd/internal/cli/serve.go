package cli

import (
	"context"
	"errors"
	"fmt"
	"os"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"cic/cmd/internal/bridge"
	"cic/cmd/internal/config"
	"cic/cmd/internal/console"
	"cic/cmd/internal/serve"
	"cic/session/builtin"
	"cic/session/guard"
	"cic/session/opentabs"
)

type serveFlags struct {
	link
	places                profilePlaces
	name                  string
	include, exclude      wordList
	tabsOnly, brief, lazy bool
}

func serveCommand() *cobra.Command {
	flags := serveFlags{name: "agent"}
	cmd := &cobra.Command{
		Use:   "serve",
		Short: "Offer the bridge's tools, and list_open_tabs, as a stdio MCP server",
		Long: `Offer the chosen bridge's tools, and list_open_tabs, to an MCP client on stdin and stdout.

The bridge is not started until it is needed, and a tool that cannot reach it says why.
A hidden tool is neither listed nor callable, not even as a step of a batch.`,
		Example: `  claude mcp add cic -- cic serve --name claude
  cic serve --exclude 'javascript_tool,*upload*'
  cic serve --tabs-only`,
		Args:              noWords,
		ValidArgsFunction: cobra.NoFileCompletions,
		RunE: func(*cobra.Command, []string) error {
			options, err := flags.serverOptions()
			if err != nil {
				return err
			}
			var guarded *guard.Guard
			read := func() []opentabs.Profile {
				profiles := flags.places.read()
				filterTabs(guarded, profiles, true)
				return profiles
			}
			guarded = bridge.Guard(flags.cfg, flags.name, onDisk, serve.OpenTabs(read), noTools)
			defer guarded.Close()
			options.OpenTabs = guarded
			return serve.Run(untilSignal(os.Interrupt), os.Stdin, console.Stdout(), options)
		},
	}
	flags.register(cmd, 2*time.Minute)
	flags.places.register(cmd)
	cmd.Flags().Var(word{&flags.name}, "name", "the client's `NAME` in rules and logs, and the title of its tab group on the built-in bridge")
	cmd.Flags().Var(&flags.include, "include", "offer only the tools that match one of the comma-separated `GLOBS` (repeatable)")
	cmd.Flags().Var(&flags.exclude, "exclude", "hide the tools that match one of the comma-separated `GLOBS` (repeatable)")
	cmd.Flags().BoolVar(&flags.brief, "brief", false, "leave the list of the group's tabs out of replies to calls that name their tab")
	cmd.Flags().BoolVar(&flags.lazy, "lazy", false, "offer only the small tool use_browser, and the others once that has been called")
	cmd.Flags().BoolVar(&flags.tabsOnly, "tabs-only", false, "offer only list_open_tabs, and use no bridge")
	cmd.MarkFlagsMutuallyExclusive("lazy", "tabs-only")
	return cmd
}

func (f *serveFlags) serverOptions() (options serve.Options, err error) {
	options = serve.Options{Version: buildVersion(), Bridge: onDisk, Brief: f.brief, Lazy: f.lazy}
	options.Filter, err = serve.NewFilter(f.include, f.exclude)
	if err != nil {
		return options, err
	}
	if err := f.places.check(); err != nil {
		return options, err
	}
	switch {
	case strings.EqualFold(f.name, "cli") || strings.EqualFold(f.name, "cockpit"):
		return options, fmt.Errorf("--name cannot be %q, which rules and logs use for your own calls", f.name)
	case f.tabsOnly && f.flags != bridgeFlags{}:
		return options, errors.New("--tabs-only uses no bridge, so it cannot be given one")
	case f.tabsOnly:
		f.cfg, err = config.Load()
		return options, err
	}
	if err := f.choose(); err != nil {
		return options, err
	}
	f.options.Client, f.options.Group = f.name, f.name
	options.Bridge = f.choice.Name
	options.Connect = func(ctx context.Context, toolsChanged func()) (*bridge.Conn, error) {
		return f.connect(ctx, os.Stderr, toolsChanged)
	}
	if f.choice.Builtin() {
		options.SideBySide, f.options.SideBySide = true, true
		options.Tools, options.Abilities = builtinTools(), builtin.Abilities()
	}
	return options, nil
}
