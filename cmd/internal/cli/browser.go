package cli

import (
	"context"
	"fmt"

	"github.com/spf13/cobra"

	"cic/cmd/internal/bridge"
	"cic/cmd/internal/config"
	"cic/cmd/internal/console"
	"cic/session"
	"cic/session/builtin"
)

func browserCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "browser",
		Short: "Start, inspect or stop the private browser",
		Long: `The private browser is a Chrome or Chromium on a profile of cic's own. Any command starts it on demand.

CIC_BROWSER names its executable. It has a window when there is a display, unless CIC_HEADLESS=1.
A headless one stops after ten minutes without a client.`,
		Args: noWords,
		RunE: func(cmd *cobra.Command, _ []string) error { return cmd.Help() },
	}
	for _, sub := range []struct {
		name, short string
		run         builtinRun
	}{
		{"start", "Start the private browser, unless it is running", startBrowser},
		{"status", "Describe the private browser, or exit with 1 if it is not running", browserStatus},
		{"stop", "Close the private browser, keeping its profile", stopBrowser},
	} {
		cmd.AddCommand(&cobra.Command{
			Use: sub.name, Short: sub.short, Example: "  cic browser " + sub.name,
			Args: noWords, ValidArgsFunction: cobra.NoFileCompletions, RunE: sub.run.command,
		})
	}
	return cmd
}

// builtinRun is a command that manages the built-in bridge. It needs no config file, so a broken one cannot stop it.
type builtinRun func(context.Context, builtin.Config, *console.Output) error

func (run builtinRun) command(*cobra.Command, []string) error {
	paths, err := config.Locate()
	if err != nil {
		return err
	}
	out := console.Stdout()
	if err := run(context.Background(), bridge.Builtin(paths), out); err != nil {
		return err
	}
	return out.Err()
}

// unreachable gives a failure the exit code of a bridge that could not be reached.
func unreachable(err error) error { return exitError{int(session.NotSent), err} }

func startBrowser(ctx context.Context, cfg builtin.Config, out *console.Output) error {
	conn, err := builtin.DialPrivate(ctx, cfg)
	if err != nil {
		return unreachable(err)
	}
	conn.Close()
	status, _ := builtin.PrivateStatus(ctx, cfg)
	out.Line(describeBrowser(status))
	return nil
}

func describeBrowser(status builtin.Status) string {
	mode := "with a window"
	if status.Headless {
		mode = "headless"
	}
	if status.Product == "" {
		status.Product = "its extension is not connected"
	}
	return fmt.Sprintf("The private browser is running: %s, %s, pid %d.", status.Product, mode, status.PID)
}

func browserStatus(ctx context.Context, cfg builtin.Config, out *console.Output) error {
	status, running := builtin.PrivateStatus(ctx, cfg)
	if !running {
		out.Line("The private browser is not running.")
		return exitError{code: 1}
	}
	out.Line(describeBrowser(status))
	out.Line(fmt.Sprintf("  program  %s\n  profile  %s\n  clients  %d", status.Executable, builtin.PrivateUserDataDir(cfg), status.Clients))
	return nil
}

func stopBrowser(_ context.Context, cfg builtin.Config, out *console.Output) error {
	switch wasRunning, err := builtin.StopPrivate(cfg); {
	case err != nil:
		return unreachable(err)
	case wasRunning:
		out.Line("Stopped the private browser.")
	default:
		out.Line("The private browser is not running.")
	}
	return nil
}
