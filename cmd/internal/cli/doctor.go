package cli

import (
	"os"

	"github.com/spf13/cobra"

	"cic/cmd/internal/console"
	"cic/cmd/internal/doctor"
	"cic/ui"
)

func doctorCommand() *cobra.Command {
	var flags bridgeFlags
	var asJSON bool
	cmd := &cobra.Command{
		Use:   "doctor",
		Short: "Say what is wrong with the set-up, and how to mend it",
		Long: `Check the config, the browsers and their profiles, each bridge, and the terminal.
It changes nothing, ends within 15 seconds, and exits 1 when the chosen bridge cannot work.`,
		Example: `  cic doctor
  cic doctor --bridge claude --json`,
		Args:              noWords,
		ValidArgsFunction: cobra.NoFileCompletions,
		RunE: func(*cobra.Command, []string) error {
			report := doctor.Run(untilSignal(os.Interrupt), flags.chooseFrom, ui.AskTerminal())
			out := console.Stdout()
			if asJSON {
				console.JSON(out, report)
			} else {
				out.Print(report.String())
			}
			if !report.OK {
				return exitError{code: 1}
			}
			return out.Err()
		},
	}
	flags.register(cmd)
	cmd.Flags().BoolVar(&asJSON, "json", false, "print one line of JSON")
	return cmd
}
