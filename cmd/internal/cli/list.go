package cli

import (
	"encoding/json"
	"os"
	"strings"

	"github.com/spf13/cobra"

	"cic/cmd/internal/bridge"
	"cic/cmd/internal/console"
	"cic/session"
)

func listCommand() *cobra.Command {
	var shot oneShot
	cmd := &cobra.Command{
		Use:   "list",
		Short: "List the bridge's tools",
		Example: `  cic list
  cic list --json | jq -r '.tools[].name'`,
		Args:              noWords,
		ValidArgsFunction: cobra.NoFileCompletions,
		RunE: func(*cobra.Command, []string) error {
			ctx := untilSignal(os.Interrupt)
			return shot.run(ctx, func(conn *bridge.Conn) error {
				tools, err := conn.Tools(ctx)
				if err != nil {
					return exitError{int(session.OutcomeOf(err)), err}
				}
				return printTools(tools, shot.json)
			})
		},
	}
	shot.register(cmd)
	return cmd
}

func printTools(tools []session.Tool, asJSON bool) error {
	out := console.Stdout()
	entries := make([]json.RawMessage, len(tools))
	for i, tool := range tools {
		entries[i] = tool.Raw
		if !asJSON {
			out.Line("- " + tool.Name + " :: " + toolSummary(tool))
		}
	}
	if asJSON {
		console.JSON(out, map[string][]json.RawMessage{"tools": entries})
	}
	return out.Err()
}

func toolSummary(tool session.Tool) string {
	first, _, _ := strings.Cut(tool.Description, "\n")
	runes := []rune(strings.TrimSuffix(first, "\r"))
	return string(runes[:min(len(runes), 80)])
}
