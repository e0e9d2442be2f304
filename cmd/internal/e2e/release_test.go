//go:build unix

package e2e

import (
	"encoding/json"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"cic/session"
	"cic/ui"
)

const releaseDir = "testdata/release"

func (s *sandbox) released(name string) string {
	s.t.Helper()
	content, err := os.ReadFile(filepath.Join(releaseDir, name))
	s.check(err)
	return string(content)
}

func TestReleasedCommandsAndFlagsRemain(t *testing.T) {
	t.Parallel()
	s := newSandbox(t)
	for line := range strings.Lines(s.released("commands.txt")) {
		command, flags, _ := strings.Cut(line, ":")
		help := s.run(append(strings.Fields(command)[1:], "--help")...)
		if help.exit != 0 || !strings.Contains(help.stdout, "Usage:\n  "+command) {
			t.Errorf("%s has gone: %+v", command, help)
		}
		for _, flag := range strings.Fields(flags) {
			if !regexp.MustCompile(`(?m)^ +(-\w, )?` + flag + `[, ]`).MatchString(help.stdout) {
				t.Errorf("%s has lost %s", command, flag)
			}
		}
	}
}

func TestReleasedActionIDsRemain(t *testing.T) {
	t.Parallel()
	for _, id := range strings.Fields(newSandbox(t).released("action-ids.txt")) {
		if err := ui.CheckKeys(map[string]string{id: "f12"}, nil); err != nil {
			t.Error(err)
		}
	}
	if ui.CheckKeys(map[string]string{"no-such-action": "f12"}, nil) == nil {
		t.Error("an unknown id passes too")
	}
}

// toolSchema is as much of JSON Schema as the released tools use.
type toolSchema struct {
	Type, Default                        json.RawMessage
	Enum, Required                       []string
	Minimum, Maximum, MinItems, MaxItems *float64
	Items                                *toolSchema
	Properties                           map[string]*toolSchema
}

// narrowings lists the ways in which now refuses, or reads differently, what the old schema took.
func (old *toolSchema) narrowings(path string, now *toolSchema) (found []string) {
	if now == nil {
		return []string{path + " has gone"}
	}
	note := func(narrowed bool, what string) {
		if narrowed {
			found = append(found, path+" has changed its "+what)
		}
	}
	types := regexp.MustCompile(`\w+`)
	lacks := func(all, some []string) bool {
		return slices.ContainsFunc(some, func(word string) bool { return !slices.Contains(all, word) })
	}
	raised := func(was, is *float64) bool { return is != nil && (was == nil || *is > *was) }
	lowered := func(was, is *float64) bool { return is != nil && (was == nil || *is < *was) }
	note(lacks(types.FindAllString(string(now.Type), -1), types.FindAllString(string(old.Type), -1)), "type")
	note(now.Enum != nil && (old.Enum == nil || lacks(now.Enum, old.Enum)), "choices")
	note(lacks(old.Required, now.Required), "required members")
	note(string(now.Default) != string(old.Default), "default")
	note(raised(old.Minimum, now.Minimum) || lowered(old.Maximum, now.Maximum) || raised(old.MinItems, now.MinItems) || lowered(old.MaxItems, now.MaxItems), "range")
	if old.Items != nil {
		found = append(found, old.Items.narrowings(path+"[]", now.Items)...)
	}
	for name, property := range old.Properties {
		found = append(found, property.narrowings(path+"."+name, now.Properties[name])...)
	}
	return found
}

func TestReleasedToolsTakeTheirReleasedArguments(t *testing.T) {
	t.Parallel()
	s := newSandbox(t)
	s.setenv("CIC_BRIDGE=private")
	schemas := func(tools []session.Tool, err error) *toolSchema {
		s.check(err)
		all := &toolSchema{Properties: map[string]*toolSchema{}}
		for _, tool := range tools {
			all.Properties[tool.Name] = &toolSchema{}
			s.check(json.Unmarshal(tool.InputSchema, all.Properties[tool.Name]))
		}
		return all
	}
	released, _, err := session.ParseTools([]byte(s.released("tools.json")))
	conn, _ := s.throughServe()
	for _, narrowing := range schemas(released, err).narrowings("tools", schemas(conn.Tools(t.Context()))) {
		t.Error(narrowing)
	}
}

func TestWhatTheReleaseStoredStillOpens(t *testing.T) {
	t.Parallel()
	s := newSandbox(t).withChromium()
	shop := s.shop()
	s.check(os.CopyFS(s.path("cic"), os.DirFS(releaseDir)))
	s.setenv("SHOP_PASSWORD=hunter2")

	if log := s.run("log", "--json"); log.stdout != s.released("log-output.jsonl") {
		t.Errorf("the audit log reads %+v", log)
	}
	s.demo("render", "cic/session.cast", "-o", "session.txt")
	if rendered := s.read("session.txt"); rendered != s.released("session.txt") {
		t.Errorf("the cast ends on\n%s", rendered)
	}
	s.run("call", "navigate", "url="+shop.at("bank", "/")).expect(t, 1, "rule 1 (banking)", "")

	replayed := s.runWithInput(strings.ReplaceAll(s.released("exported.jsonl"), ":"+demoPort, ":"+shop.port), "session", "--jsonl")
	if !slices.ContainsFunc(shop.Received(), regexp.MustCompile(`^POST shop.localhost/thanks .*label=For Ada wrap=on`).MatchString) {
		t.Fatalf("the exported calls gave %+v, and the shop got %q", replayed, shop.Received())
	}

	term := s.terminal(120, 36)
	term.see("▸ Thank you")
	term.press("S")
	term.see("weekly")
	term.press(enter)
	term.see("4321")
	term.press(ctrlS)
	term.see("get_page_text · ok")
}
