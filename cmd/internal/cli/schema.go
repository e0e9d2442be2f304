package cli

import (
	"context"
	"errors"
	"fmt"
	"os"
	"slices"

	"github.com/spf13/cobra"

	"cic/cmd/internal/bridge"
	"cic/cmd/internal/console"
	"cic/cmd/internal/tsclient"
	"cic/session"
	"cic/session/guard"
	"cic/session/schema"
	"cic/ui"
)

type schemaFlags struct {
	oneShot
	diff, emit string
	sizes      bool
	// saved is the list that diff names.
	saved []session.Tool
}

func schemaCommand() *cobra.Command {
	var flags schemaFlags
	cmd := &cobra.Command{
		Use:   "schema [TOOL]",
		Short: "Describe a tool, compare the tools with a saved list, or write a client for them",
		Long: `Describe one tool: its arguments, its output, and the size of its definition.

--diff, --emit and --sizes work on all the tools, or on TOOL alone.
--diff marks each change that would break a caller, and exits 1 if there is one.`,
		Example: `  cic schema navigate
  cic schema computer --json | jq .inputSchema
  cic list --json > tools.json; cic schema --diff tools.json
  cic schema --emit ts > client.ts`,
		ValidArgsFunction: completeCall(0),
		RunE: func(_ *cobra.Command, args []string) error {
			ctx := untilSignal(os.Interrupt)
			if err := flags.prepare(ctx, args); err != nil {
				return err
			}
			return flags.run(ctx, func(conn *bridge.Conn) error {
				tools, err := conn.Tools(ctx)
				if err != nil {
					return exitWith(err)
				}
				return flags.print(tools, args)
			})
		},
	}
	flags.register(cmd)
	cmd.Flags().Var(word{&flags.diff}, "diff", "compare with `FILE`, saved from cic list --json")
	cmd.Flags().Var(word{&flags.emit}, "emit", "write a typed client in `LANGUAGE`, which is ts")
	cmd.Flags().BoolVar(&flags.sizes, "sizes", false, "list the size of each definition, largest first")
	return cmd
}

// prepare checks the flags, and reads the saved list, before any bridge is started.
func (f *schemaFlags) prepare(ctx context.Context, args []string) error {
	modes := slices.DeleteFunc([]bool{f.diff != "", f.emit != "", f.sizes}, func(given bool) bool { return !given })
	switch {
	case len(args) > 1:
		return fmt.Errorf("schema takes one tool, but got %d", len(args))
	case len(modes) > 1:
		return errors.New("only one of --diff, --emit and --sizes can be used at a time")
	case len(modes) == 0 && len(args) == 0:
		return errors.New("schema needs the name of a tool, or one of --diff, --emit and --sizes")
	case f.emit != "" && f.emit != "ts":
		return fmt.Errorf("--emit knows only ts, and not %q", f.emit)
	case f.emit != "" && f.json:
		return errors.New("--emit writes TypeScript, so it cannot be used with --json")
	case f.diff == "":
		return nil
	}
	file, err := os.Open(f.diff)
	if err != nil {
		return err
	}
	defer file.Close()
	text, err := console.ReadAll(ctx, file)
	if err == nil {
		f.saved, err = savedTools(text)
	}
	if err != nil {
		return fmt.Errorf("%s: %w", f.diff, err)
	}
	return nil
}

func (f *schemaFlags) print(tools []session.Tool, args []string) error {
	if len(args) == 1 {
		isOther := func(tool session.Tool) bool { return tool.Name != args[0] }
		tools, f.saved = slices.DeleteFunc(tools, isOther), slices.DeleteFunc(f.saved, isOther)
		if len(tools)+len(f.saved) == 0 {
			return fmt.Errorf("the bridge has no tool named %q; `cic list` shows those that it has", args[0])
		}
	}
	out := console.Stdout()
	switch {
	case f.diff != "":
		return printDiff(out, compareTools(f.saved, tools), f.json)
	case f.emit != "":
		out.Print(tsclient.Source(tools, f.flags.Flags(f.choice.Name)))
	case f.sizes:
		printSizes(out, tools, f.json)
	case f.json:
		console.JSON(out, tools[0].Raw)
	default:
		out.Print(ui.DescribeTool(tools[0]))
	}
	return out.Err()
}

func printDiff(out *console.Output, report toolsDiff, asJSON bool) error {
	if asJSON {
		console.JSON(out, report)
	} else {
		out.Print(report.String())
	}
	if report.Breaks {
		return exitError{code: 1}
	}
	return out.Err()
}

func printSizes(out *console.Output, tools []session.Tool, asJSON bool) {
	type row struct {
		Name  string      `json:"name"`
		Bytes schema.Size `json:"bytes"`
	}
	rows, total := []row{}, schema.Size(0)
	for _, tool := range tools {
		size := schema.SizeOf(tool.Raw)
		rows, total = append(rows, row{tool.Name, size}), total+size
	}
	slices.SortStableFunc(rows, func(a, b row) int { return int(b.Bytes - a.Bytes) })
	if asJSON {
		console.JSON(out, map[string][]row{"tools": rows})
		return
	}
	out.Line("   bytes  ~tokens  tool")
	for _, r := range append(rows, row{"(all)", total}) {
		out.Line(fmt.Sprintf("%8d %8d  %s", r.Bytes, r.Bytes.Tokens(), guard.Line(r.Name)))
	}
}
