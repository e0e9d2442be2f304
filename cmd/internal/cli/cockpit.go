package cli

import "github.com/spf13/cobra"

func cockpitCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "cic",
		Short: "A terminal cockpit for your real Chrome",
		RunE:  func(cmd *cobra.Command, _ []string) error { return cmd.Help() },
	}
}
