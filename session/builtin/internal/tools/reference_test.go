package tools

import (
	"fmt"
	"os"
	"slices"
	"strings"
	"testing"
)

const referencePage = "../../../../docs/tools.md"

func describeType(s *schema) string {
	text := fmt.Sprint(s.Type)
	if kinds, several := s.Type.([]string); several {
		text = strings.Join(kinds, ", ")
	}
	switch {
	case len(s.Enum) > 0:
		text = "`" + strings.Join(s.Enum, "`, `") + "`"
	case s.Items != nil:
		text = "list of " + describeType(s.Items) + "s"
	case s.Maximum != nil && *s.Maximum < 1e5:
		text += fmt.Sprintf(", %s to %s", plain(*s.Minimum), plain(*s.Maximum))
	}
	return text
}

func argumentRows(prefix string, s *schema) (rows string) {
	for _, p := range s.Properties {
		absent := ""
		if len(p.Default) > 0 {
			absent = "`" + strings.Trim(string(p.Default), `"`) + "`"
		} else if slices.Contains(s.Required, p.name) {
			absent = "required"
		}
		rows += fmt.Sprintf("| `%s%s` | %s | %s | %s |\n", prefix, p.name, describeType(p), absent, strings.ReplaceAll(p.Description, "*", `\*`))
		rows += argumentRows(p.name+".", p)
		if p.Items != nil {
			rows += argumentRows(p.name+"[].", p.Items)
		}
	}
	return rows
}

func toolReference() string {
	load()
	var index, sections strings.Builder
	for _, t := range catalog.tools {
		summary, _, _ := strings.Cut(t.description, ". ")
		hint := map[impact]string{reads: "read-only", acts: "destructive"}[t.impact]
		fmt.Fprintf(&index, "| [`%s`](#%[1]s) | %s | %s |\n", t.name, hint, strings.TrimSuffix(summary, "."))
		fmt.Fprintf(&sections, "\n## %s\n\n%s\n", t.name, t.description)
		if rows := argumentRows("", t.arguments); rows != "" {
			sections.WriteString("\n| Argument | Type | Default | Meaning |\n|---|---|---|---|\n" + rows)
		}
	}
	return "# Tools of the built-in bridge\n\n<!-- Generated from the tool table by `make docs`. -->\n\n" +
		"This page describes the tools of the `chrome` and `private` bridges. Agents call them, and so can you:\n\n" +
		"```sh\ncic call navigate tabId=1834 url=https://shop.example\n```\n\n" +
		"[The built-in bridge](builtin-bridge.md) has their common behaviour and limits.\nA tool is marked destructive if any use of it can lose or send data.\n\n" +
		"| Tool | Annotation | Does |\n|---|---|---|\n" + index.String() + sections.String()
}

func TestToolReferenceIsCurrent(t *testing.T) {
	if os.Getenv("UPDATE_DOCS") == "1" {
		if err := os.WriteFile(referencePage, []byte(toolReference()), 0o644); err != nil {
			t.Fatal(err)
		}
	}
	page, err := os.ReadFile(referencePage)
	if strings.ReplaceAll(string(page), "\r\n", "\n") != toolReference() {
		t.Errorf("docs/tools.md is stale; run `make docs` (%v)", err)
	}
	if strings.Contains(toolReference(), " |  |\n") {
		t.Error("an argument has no description")
	}
}
