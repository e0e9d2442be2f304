package cli

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"cic/cmd/internal/config"
	"cic/cmd/internal/console"
	"cic/session/guard"
)

func pauseCommand() *cobra.Command {
	return &cobra.Command{
		Use: "pause", Short: "Stop every cic client's next call, until cic resume", Example: "  cic pause",
		Args: noWords, ValidArgsFunction: cobra.NoFileCompletions,
		RunE: onGuardHome(func(home guard.Home, _ []string) (string, error) {
			return "Paused. Every call is refused until `cic resume`.", home.Pause()
		}),
	}
}

func resumeCommand() *cobra.Command {
	return &cobra.Command{
		Use: "resume [CLIENT]", Short: "End a pause", Example: "  cic resume\n  cic resume claude",
		Long: "End every pause, or that of one client, which Cancel on the browser's debugging bar has stopped.",
		Args: cobra.MaximumNArgs(1), ValidArgsFunction: cobra.NoFileCompletions,
		RunE: onGuardHome(resume),
	}
}

func resume(home guard.Home, named []string) (done string, err error) {
	groups := home.PausedGroups()
	if len(named) > 0 && !slices.Contains(groups, named[0]) {
		return "", fmt.Errorf("no client named %q is paused by itself; `cic resume` ends every pause", named[0])
	}
	if len(named) > 0 {
		groups = named
	} else {
		err = home.Resume("")
	}
	for _, group := range groups {
		err = errors.Join(err, home.Resume(group))
	}
	return strings.TrimSpace("Resumed "+guard.Line(strings.Join(groups, ", "))) + ".", err
}

func onGuardHome(change func(guard.Home, []string) (done string, err error)) func(*cobra.Command, []string) error {
	return func(_ *cobra.Command, words []string) error {
		// The config is not read, so that a mistake in it cannot stand in the way of an emergency stop.
		paths, err := config.Locate()
		if err != nil {
			return exitError{1, err}
		}
		done, err := change(paths.GuardHome(), words)
		if err != nil {
			return exitError{1, err}
		}
		console.Stdout().Line(done)
		return nil
	}
}
