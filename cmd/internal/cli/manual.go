package cli

import (
	"fmt"
	"strings"

	"github.com/spf13/cobra"
)

// visibleCommands lists cmd and what lies below it, depth first.
func visibleCommands(cmd *cobra.Command) []*cobra.Command {
	all := []*cobra.Command{cmd}
	for _, child := range cmd.Commands() {
		if child.IsAvailableCommand() {
			all = append(all, visibleCommands(child)...)
		}
	}
	return all
}

// Manual is the commands' help as a manual page, in roff.
func Manual() string {
	// \& keeps a line that starts with a dot from being taken for a request.
	escape := strings.NewReplacer(`\`, `\e`, "-", `\-`, "'", `\(aq`, "`", `\(ga`, "\n", "\n\\&").Replace
	root := rootCommand()
	var page strings.Builder
	fmt.Fprintf(&page, ".TH CIC 1 \"\" \"cic %s\"\n.SH NAME\ncic \\- %s\n.SH COMMANDS\n", escape(root.Version), escape(root.Short))
	for _, cmd := range visibleCommands(root) {
		fmt.Fprintf(&page, ".SS %s\n%s.\n", escape(cmd.UseLine()), escape(cmd.Short))
		for _, block := range []string{cmd.Long, cmd.LocalFlags().FlagUsagesWrapped(72), cmd.Example} {
			if block != "" {
				fmt.Fprintf(&page, ".PP\n.nf\n\\&%s\n.fi\n", escape(strings.TrimRight(block, "\n")))
			}
		}
	}
	page.WriteString(`.SH EXIT STATUS
0 for success, 1 for a tool error, 2 for an unknown outcome, 3 when nothing was sent, and 64 for a usage error.
Only 3 is safe to retry.
.SH SEE ALSO
The pages in /usr/share/doc/cic, of which configuration.md lists the files and the environment.
`)
	return page.String()
}
