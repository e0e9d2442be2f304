package cli

import (
	"fmt"
	"os"
	"slices"
	"strings"
	"unicode"

	"github.com/spf13/cobra"

	"cic/cmd/internal/bridge"
	"cic/cmd/internal/config"
	"cic/session"
	"cic/session/builtin"
	"cic/session/callline"
	"cic/session/guard"
)

func completionCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "completion bash|zsh|fish|powershell",
		Short: "Print a script that completes cic's commands in your shell",
		Long: `Print a script that completes commands, flags, bridges and profiles.

Tools and their arguments are completed from the built-in bridge's list, so that Tab never starts a bridge.`,
		Example: `  source <(cic completion bash)
  cic completion zsh > "${fpath[1]}/_cic"
  cic completion fish > ~/.config/fish/completions/cic.fish
  cic completion powershell | Out-String | Invoke-Expression`,
		ValidArgs: []string{"bash", "zsh", "fish", "powershell"},
		RunE: func(cmd *cobra.Command, args []string) error {
			switch root := cmd.Root(); strings.Join(args, " ") {
			case "bash":
				return root.GenBashCompletionV2(os.Stdout, true)
			case "zsh":
				return root.GenZshCompletion(os.Stdout)
			case "fish":
				return root.GenFishCompletion(os.Stdout, true)
			case "powershell":
				return root.GenPowerShellCompletionWithDesc(os.Stdout)
			}
			return fmt.Errorf("completion takes one of %s", strings.Join(cmd.ValidArgs, ", "))
		},
	}
}

func builtinTools() []session.Tool {
	tools, _, _ := session.ParseTools(builtin.ToolList()) // our own list is well formed
	return tools
}

// completeCall completes a tool and its arguments, which follow so many other words.
func completeCall(skip int) cobra.CompletionFunc {
	return func(_ *cobra.Command, args []string, partial string) (words []string, directive cobra.ShellCompDirective) {
		directive = cobra.ShellCompDirectiveNoFileComp
		if len(args) < skip {
			return nil, directive
		}
		head := strings.Join(args[skip:], " ") + " "
		for _, line := range callline.Complete(head+partial, builtinTools()) {
			if strings.HasSuffix(line, "=") {
				directive |= cobra.ShellCompDirectiveNoSpace
			}
			words = append(words, strings.TrimSpace(line[len(head):]))
		}
		return words, directive
	}
}

func completeBridge(*cobra.Command, []string, string) ([]string, cobra.ShellCompDirective) {
	cfg, _ := config.Load() // a broken config still leaves the usual names
	// A project's file may give a server any name, and a shell may expand what it is offered.
	isOdd := func(r rune) bool {
		return !unicode.IsLetter(r) && !unicode.IsDigit(r) && !strings.ContainsRune("-_.:@/ ", r)
	}
	return slices.DeleteFunc(bridge.AllNames(cfg), func(name string) bool { return strings.ContainsFunc(name, isOdd) }), cobra.ShellCompDirectiveNoFileComp
}

func (p *profilePlaces) completeProfile(*cobra.Command, []string, string) (names []string, _ cobra.ShellCompDirective) {
	p.diskOnly = true
	for _, profile := range p.read() {
		names = append(names, cobra.CompletionWithDesc(guard.Line(profile.Name), profile.Browser))
	}
	return names, cobra.ShellCompDirectiveNoFileComp
}
