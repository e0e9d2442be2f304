package cli

import (
	"fmt"
	"os"
	"strings"
	"testing"
)

const referencePage = "../../../docs/commands.md"

func commandReference() string {
	var index, sections strings.Builder
	for _, cmd := range visibleCommands(rootCommand()) {
		path := cmd.CommandPath()
		fmt.Fprintf(&index, "| [`%s`](#%s) | %s |\n", path, strings.ReplaceAll(path, " ", "-"), cmd.Short)
		fmt.Fprintf(&sections, "\n## %s\n\n%s.\n\n```text\n%s\n", path, cmd.Short, cmd.UseLine())
		for _, block := range []string{cmd.Long, cmd.LocalFlags().FlagUsages()} {
			if block != "" {
				fmt.Fprintf(&sections, "\n%s\n", strings.TrimRight(block, "\n"))
			}
		}
		sections.WriteString("```\n")
		if cmd.Example != "" {
			fmt.Fprintf(&sections, "\n```sh%s\n```\n", strings.ReplaceAll("\n"+cmd.Example, "\n  ", "\n"))
		}
	}
	return "# Commands\n\n<!-- Generated from the commands' help by `make docs`. -->\n\n" +
		"This page has the help of every command. [Scripts](scripting.md) shows how\n" +
		"they fit together.\n\n```sh\ncic click --help    # any command takes -h or --help, and -v or --version\n```\n\n" +
		"| Command | Does |\n|---|---|\n" + index.String() + sections.String()
}

func TestCommandReferenceIsCurrent(t *testing.T) {
	want := commandReference()
	if os.Getenv("UPDATE_DOCS") == "1" {
		if err := os.WriteFile(referencePage, []byte(want), 0o644); err != nil {
			t.Fatal(err)
		}
	}
	if got, err := os.ReadFile(referencePage); err != nil || strings.ReplaceAll(string(got), "\r\n", "\n") != want {
		t.Errorf("docs/commands.md is stale; run `make docs` (%v)", err)
	}
}

func TestEveryCommandHasAnExample(t *testing.T) {
	for _, cmd := range visibleCommands(rootCommand()) {
		if !cmd.HasSubCommands() && !strings.Contains(cmd.Example, cmd.CommandPath()) {
			t.Errorf("the help of %s shows no example of it", cmd.CommandPath())
		}
	}
}
