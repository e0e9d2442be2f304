package cli

import (
	"fmt"
	"os"

	"github.com/spf13/cobra"

	"cic/cmd/internal/bridge"
	"cic/cmd/internal/console"
	"cic/session"
	"cic/ui"
)

func schemaCommand() *cobra.Command {
	var shot oneShot
	cmd := &cobra.Command{
		Use:   "schema TOOL",
		Short: "Describe one tool and its arguments",
		Example: `  cic schema navigate
  cic schema computer --json | jq .inputSchema`,
		Args:              cobra.ExactArgs(1),
		ValidArgsFunction: completeCall(0),
		RunE: func(_ *cobra.Command, args []string) error {
			ctx := untilSignal(os.Interrupt)
			return shot.run(ctx, func(conn *bridge.Conn) error {
				tools, err := conn.Tools(ctx)
				if err != nil {
					return exitWith(err)
				}
				return printSchema(tools, args[0], shot.json)
			})
		},
	}
	shot.register(cmd)
	return cmd
}

func printSchema(tools []session.Tool, name string, asJSON bool) error {
	out := console.Stdout()
	for _, tool := range tools {
		switch {
		case tool.Name != name:
			continue
		case asJSON:
			console.JSON(out, tool.Raw)
		default:
			out.Print(ui.DescribeTool(tool))
		}
		return out.Err()
	}
	return fmt.Errorf("the bridge has no tool named %q; `cic list` shows those that it has", name)
}
