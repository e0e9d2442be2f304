package cli

import (
	"fmt"
	"os"

	"github.com/spf13/cobra"

	"cic/cmd/internal/config"
	"cic/cmd/internal/console"
	"cic/session/guard"
)

func pauseCommand() *cobra.Command {
	return pauseSwitch("pause", "Stop every cic client's next call, until cic resume", true, "Paused. Every call is refused until `cic resume`.")
}

func resumeCommand() *cobra.Command {
	return pauseSwitch("resume", "End a pause", false, "Resumed.")
}

func pauseSwitch(name, short string, paused bool, done string) *cobra.Command {
	return &cobra.Command{
		Use:               name,
		Short:             short,
		Example:           "  cic " + name,
		Args:              noWords,
		ValidArgsFunction: cobra.NoFileCompletions,
		RunE: func(*cobra.Command, []string) error {
			if agent, isAgent := guard.FindShellAgent(os.Getenv); isAgent && !paused {
				return exitError{1, fmt.Errorf("BLOCKED_BY_POLICY: only a person may end a pause, and %s says that this is an agent's shell", agent.Variable)}
			}
			// The config is not read, so that a mistake in it cannot stand in the way of an emergency stop.
			paths, err := config.Locate()
			if err == nil {
				err = paths.GuardHome().SetPaused(paused)
			}
			if err != nil {
				return exitError{1, err}
			}
			console.Stdout().Line(done)
			return nil
		},
	}
}
