// Package cli holds cic's commands, one to a file.
package cli

import (
	"io"
	"os"
	"runtime/debug"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"cic/cmd/internal/console"
	"cic/ui"
)

// version is set by the release build.
var version string

func buildVersion() string {
	if info, ok := debug.ReadBuildInfo(); ok && version == "" {
		return info.Main.Version
	}
	return version
}

// Main runs the command line and returns the exit code.
func Main(args []string) int {
	if len(args) == 1 && args[0] == "--version" { // building the commands would take a tenth of its time
		console.Stdout().Line(buildVersion())
		return 0
	}
	root := rootFor(args)
	ordered, wantsVersion := commandFirst(root, args)
	if wantsVersion {
		console.Stdout().Line(root.Version)
		return 0
	}
	if len(ordered) > 0 && namesAPage(ordered[0]) {
		root.Args = cobra.ExactArgs(1)
	}
	root.SetArgs(ordered)
	// The flag is looked for here because a usage error can stop the parser before it.
	if end := slices.Index(args, "--"); end >= 0 {
		args = args[:end]
	}
	return reportExit(root.Execute(), slices.Contains(args, "--json") || slices.Contains(args, "--json=true"))
}

// namesAPage tells an address from a mistyped command, and from a file that was meant for some command.
func namesAPage(word string) bool {
	_, missing := os.Stat(word)
	return ui.IsAddress(word) && missing != nil && !strings.ContainsAny(word[:1], "-.~")
}

// rootFor leaves the other commands out when the line begins with a short one, which is over in a few milliseconds.
func rootFor(args []string) *cobra.Command {
	for _, s := range shortCommands() {
		if len(args) > 0 && strings.HasPrefix(s.use+" ", args[0]+" ") {
			root := bareRoot()
			root.AddCommand(s.command())
			return root
		}
	}
	return rootCommand()
}

func bareRoot() *cobra.Command {
	root := cockpitCommand()
	root.Version = buildVersion()
	root.SilenceErrors, root.SilenceUsage = true, true
	root.Args = nil // only then does cobra suggest a command for a mistyped one
	root.AddGroup(&cobra.Group{ID: pageGroup, Title: "Commands for a page:"})
	return root
}

func rootCommand() *cobra.Command {
	root := bareRoot()
	root.AddCommand(setupCommand(), browserCommand())
	root.AddCommand(listCommand(), callCommand(), withTabCommand(), readCommand(), sessionCommand(), shellCommand())
	root.AddCommand(adoptCommand(), releaseCommand(), cleanupCommand())
	root.AddCommand(tabsCommand(), serveCommand(), completionCommand())
	root.AddCommand(schemaCommand(), doctorCommand(), logCommand(), pauseCommand(), resumeCommand())
	root.AddCommand(loginCommand(), logoutCommand(), infoCommand(), resourcesCommand(), promptsCommand(), taskCommand())
	root.AddCommand(demoCommand(), tableCommand(), consoleCommand(), networkCommand(), fetchCommand())
	for _, s := range shortCommands() {
		root.AddCommand(s.command())
	}
	return root
}

// commandFirst lets flags stand before the command's name, as in `cic --json list`.
func commandFirst(root *cobra.Command, args []string) (ordered []string, wantsVersion bool) {
	takesValue := func(word string) bool {
		return strings.HasPrefix(word, "--") && slices.ContainsFunc(append(slices.Clone(root.Commands()), root), func(cmd *cobra.Command) bool {
			flag := cmd.Flags().Lookup(word[2:])
			return flag != nil && flag.NoOptDefVal == ""
		})
	}
	name := -1
	for i := 0; i < len(args) && args[i] != "--"; i++ {
		switch word := args[i]; {
		case word == cobra.ShellCompRequestCmd || word == cobra.ShellCompNoDescRequestCmd:
			root.SetErr(io.Discard) // PowerShell would print cobra's closing remark into the line being typed
			return args, false
		case word == "-v" || word == "--version":
			return nil, true
		case takesValue(word):
			i++
		case name < 0 && !strings.HasPrefix(word, "-"):
			name = i
			if cmd, _, err := root.Find([]string{word}); err == nil && cmd.Annotations[isShort] != "" {
				args = slices.Concat(args[:i+1], shieldValues(cmd, args[i+1:]))
			}
		}
	}
	if name < 0 {
		return append([]string{}, args...), false // cobra would take nil for os.Args
	}
	return slices.Concat(args[name:name+1], args[:name], args[name+1:]), false
}
