package cli

import (
	"github.com/spf13/cobra"

	"cic/cmd/internal/config"
	"cic/cmd/internal/console"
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
