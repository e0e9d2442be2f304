//go:build unix

package e2e

import (
	"encoding/json"
	"os"
	"runtime"
	"strings"
	"testing"
)

// install makes a recorded scenario the sandbox's copy of a browser, and returns its user-data directory.
func (s *sandbox) install(scenario string) string {
	dir := s.path(".config/vivaldi")
	if runtime.GOOS == "darwin" {
		dir = s.path("Library/Application Support/Vivaldi")
	}
	s.check(os.CopyFS(dir, os.DirFS("../../../snss/testdata/"+scenario+"/user-data")))
	return dir
}

func TestTabsListsProfilesWithoutABridge(t *testing.T) {
	s, b := scriptedSandbox(t)
	s.run("tabs").expect(t, 0, "No browser profile was found", "")
	same(t, "no profile", s.run("tabs", "--json").stdout, `{"groups":[]}`+"\n")

	dir := s.install("profile-closed")
	s.run("tabs").expect(t, 0, "0 open tabs in 0 running profiles; 6 tabs in the last session of 3 closed profiles", "").
		expect(t, 0, "Vivaldi · Work 仕事 (Profile 1): not running; its last session had 3 tabs in 1 window\n  hosts: ", "")
	for _, name := range []string{"custom", "Side project", "side PROJECT"} {
		out := s.run("tabs", "--json", "--profile", name).
			expect(t, 0, `{"groups":[{"user_data_dir":"`+dir+`","profile":"custom","session_file":"`+dir+"/custom/Sessions/Session_", "").
			expect(t, 0, `"status":"ok","browser":"Vivaldi","profile_name":"Side project","running":false,"tabs":[{"tab_id":`, "").
			expect(t, 0, `"index":0,"active":true,"pinned":false,"group_title":null}]}]}`, "")
		same(t, "groups", strings.Count(out.stdout, "user_data_dir"), 1)
	}
	s.bothWays(64, "Personal (Default), Vivaldi · Side project (custom)", "tabs", "--profile", "nobody")

	s.write("other/Default/Sessions_Encrypted/Session_1", "SNSS\x05\x00\x00\x00\x04\x00\x00\x00v11x")
	s.run("tabs", "--user-data-dir", "other").expect(t, 0, "1 profile could not be read\n\nBrowser · Default: tabs unknown\n  encrypted: ", "")
	same(t, "bridges started", len(b.children()), 0)
}

func TestTabsRedactsURLs(t *testing.T) {
	t.Parallel()
	s := newSandbox(t)
	s.install("urls")
	urls := func(args ...string) (all []string) {
		var report struct {
			Groups []struct{ Tabs []struct{ URL string } }
		}
		s.check(json.Unmarshal([]byte(s.run(append(args, "tabs", "--json")...).stdout), &report))
		for _, tab := range report.Groups[0].Tabs {
			all = append(all, tab.URL)
		}
		return all
	}
	short, full := urls(), urls("--full-urls")
	text, fullText := s.run("tabs").stdout, s.run("tabs", "--full-urls").stdout
	for i, url := range short {
		if strings.ContainsAny(url, "?#@") || !strings.Contains(text, url) || url != full[i] && strings.Contains(text, full[i]) {
			t.Errorf("%.80q is shown as %.80q", full[i], url)
		}
		if !strings.Contains(fullText, full[i]) {
			t.Errorf("--full-urls lacks %.80q", full[i])
		}
	}
	for _, want := range []string{"|data:text/html,[redacted]|", "|blob:|", "|view-source:|", "|about:blank|", "|chrome://version/|"} {
		if !strings.Contains(strings.Join(short, "|"), want) {
			t.Errorf("no URL is shown as %s", want)
		}
	}
}

func TestTabsKeepsATitleOnItsLine(t *testing.T) {
	t.Parallel()
	s := newSandbox(t)
	s.install("titles")
	text := s.run("tabs").stdout
	if strings.ContainsAny(text, "\x1b\r\u009b\u009d\u202e") {
		t.Errorf("control characters got through: %q", text)
	}
	const headings = 5
	same(t, "lines", strings.Count(text, "\n"), 15+headings)
}
