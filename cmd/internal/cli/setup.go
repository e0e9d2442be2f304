package cli

import (
	"context"
	"errors"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"cic/cmd/internal/console"
	"cic/session/builtin"
)

func setupCommand() *cobra.Command {
	var remove, noWait bool
	cmd := &cobra.Command{
		Use:   "setup",
		Short: "Connect cic to your own browser, as the chrome bridge",
		Long: `Write cic's extension to a folder, and register its native host with every Chromium-based browser here.
Then wait until you have loaded the extension in one of them. Run it again if you move the cic program.`,
		Example:           "  cic setup\n  cic setup --remove",
		Args:              noWords,
		ValidArgsFunction: cobra.NoFileCompletions,
		RunE: builtinRun(func(ctx context.Context, cfg builtin.Config, out *console.Output) error {
			if remove {
				return removeSetup(ctx, cfg, out)
			}
			return setUp(ctx, cfg, out, !noWait)
		}).command,
	}
	cmd.Flags().BoolVar(&remove, "remove", false, "undo the set-up")
	cmd.Flags().BoolVar(&noWait, "no-wait", false, "do not wait for the browser to connect")
	return cmd
}

func setUp(ctx context.Context, cfg builtin.Config, out *console.Output, wait bool) error {
	err := builtin.Setup(cfg)
	registered := false
	for _, r := range builtin.Registrations(cfg) {
		if r.Policy != "" {
			console.Note("in %s, %s", r.Browser, r.Policy)
		}
		switch {
		case r.Obstacle != "":
			console.Note("%s is left out: %s", r.Browser, r.Obstacle)
		case r.Registered:
			registered = true
			out.Line("Registered with " + r.Browser + ": " + r.Manifest)
		}
	}
	if !registered {
		return unreachable(errors.Join(errors.New("no browser was set up"), err))
	}
	if err != nil {
		console.Note("%v", err)
	}
	connected := builtin.Connected(ctx, cfg)
	if len(connected) == 0 {
		out.Line("\nNow load the extension, in each browser profile that cic should drive:")
	} else {
		out.Line("\nTo add another browser profile:")
	}
	out.Line(builtin.SetupSteps(cfg) + " Pin the extension to see when it is in control.")
	if len(connected) == 0 && wait {
		out.Line("Waiting for the browser to connect. Ctrl-C stops waiting, and keeps the set-up.")
		for tick := time.Tick(200 * time.Millisecond); len(connected) == 0; <-tick {
			connected = builtin.Connected(ctx, cfg)
		}
	}
	if len(connected) > 0 {
		out.Line("Connected to " + strings.Join(connected, ", ") + ". Run cic to start, or `cic --front` for the tab that you are on.")
	}
	return nil
}

func removeSetup(ctx context.Context, cfg builtin.Config, out *console.Output) error {
	browsers, err := builtin.RemoveSetup(ctx, cfg)
	for _, browser := range browsers {
		out.Line("Unregistered from " + browser + ".")
	}
	switch {
	case err != nil:
		return unreachable(err)
	case len(browsers) == 0:
		out.Line("Nothing was set up.")
	default:
		out.Line("To finish, remove cic in chrome://extensions.")
	}
	return nil
}
