//go:build unix

package e2e

import (
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"os/signal"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
)

// script starts a shell on a file, and returns what waits for its output.
func (s *sandbox) script(shell, text string, ownSession bool) (wait func() string) {
	file, err := os.CreateTemp(s.home, "script")
	s.check(err)
	_, err = file.WriteString(text)
	s.check(err)
	s.check(file.Close())
	var out strings.Builder
	cmd := exec.CommandContext(s.t.Context(), s.path("bin/"+shell), file.Name())
	cmd.Env, cmd.Dir, cmd.Stdout, cmd.Stderr, cmd.SysProcAttr = s.env, s.home, &out, &out, &syscall.SysProcAttr{Setsid: ownSession}
	s.check(cmd.Start())
	return func() string {
		_ = cmd.Wait() // its output tells
		return strings.ReplaceAll(out.String(), "relay started\n", "")
	}
}

// siteSandbox has a bridge on which a script's value is the address of its tab, and these functions for scripts.
func siteSandbox(t *testing.T) (s *sandbox, prelude string) {
	s, bridge := scriptedSandbox(t)
	// Where the tests run deaf to Ctrl-C, every script would inherit that, and look like a job in the background.
	if signal.Ignored(os.Interrupt) {
		signal.Notify(make(chan os.Signal, 1), os.Interrupt)
	}
	bridge.setTabs(usersTab)
	bridge.on("javascript_tool", func(r *request) { r.text(bridge.addressOf(r)) })
	bridge.on("computer", func(r *request) { r.text("Pressed at " + bridge.addressOf(r)) })
	if timeout, err := exec.LookPath("timeout"); err == nil {
		s.check(os.Symlink(timeout, s.path("bin/timeout")))
	}
	return s, "where() { cic eval location.href; }\nawait() { until [ -e $1 ]; do sleep 0.01; done; }\n"
}

func TestAScriptKeepsItsOwnTab(t *testing.T) {
	s, prelude := siteSandbox(t)
	// Each opens a.example in one way, and then uses it in every way, after another script has opened b.example.
	for i, opening := range []string{
		"cic open %s", "id=$(cic open --id %s)", "id=$(cic open %s | cat; :)", "(cic open %s; :)", "cic open %s | cat", "timeout 30 cic open %s",
		"cic open https://old.example/; { cic open %s; :; } | cat",
		"cic open %s; (cic open https://job.example/; :) & wait",
		"cic open %s; sh -c 'cic open https://inner.example/; :'",
	} {
		shell := []string{"bash", "sh"}[i%2]
		first := s.script(shell, prelude+fmt.Sprintf("{ "+opening+"; } >/dev/null; : >opened%[2]d; await other%[2]d\n", "https://a.example/", i)+
			"where; where | cat; (where; :); echo $(echo $(where)); timeout 30 cic eval 1; exec cic eval 1", i%3 == 0)
		second := s.script(shell, prelude+fmt.Sprintf("await opened%[1]d; cic open https://b.example/ >/dev/null; : >other%[1]d; where", i), false)
		same(t, opening+": the other script's tab", second(), "https://b.example/\n")
		same(t, opening, first(), strings.Repeat("https://a.example/\n", 6))
	}
	if notes, _ := filepath.Glob(s.path("cic/current-tab/*")); len(notes) > 5 {
		t.Errorf("the notes of scripts that have ended pile up: %q", notes)
	}
}

func TestSubshellsSideBySideKeepTheirOwnTabs(t *testing.T) {
	s, prelude := siteSandbox(t)
	out := s.script("bash", prelude+`cic open https://main.example/ >/dev/null
(cic open https://a.example/ >/dev/null; : >a; await b; where >a.out) &
(await a; cic open https://b.example/ >/dev/null; : >b; await a.out; where >b.out) &
wait; cat a.out b.out; where`, false)()
	same(t, "the tabs", out, "https://a.example/\nhttps://b.example/\nhttps://main.example/\n")
}

func TestAProgramThatStartsAShellForEachCommandKeepsItsTab(t *testing.T) {
	s, prelude := siteSandbox(t)
	first := s.script("sh", prelude+`sh -c 'cic open https://a.example/; :' >/dev/null; : >a; await b; sh -c 'cic eval 1 2>/dev/null; :'`, false)
	s.script("sh", prelude+`await a; sh -c 'cic open https://b.example/; :'; : >b`, false)()
	same(t, "its tab", first(), "https://a.example/\n")
}

func TestACallerWithNoTabGetsTheLastUsedAndIsToldItsSite(t *testing.T) {
	s, prelude := siteSandbox(t)
	owner := s.script("sh", prelude+"cic open https://a.example/ >/dev/null; : >a; await b; cic press Enter; : >used; await done; where", false)
	s.script("sh", prelude+"await a; cic open https://b.example/; : >b; await used", false)()
	borrow := func(command string) string { return s.script("sh", command+"\n:", false)() }
	same(t, "an action", borrow("cic press Enter"), "Pressed at https://a.example/\n(on a.example, in the tab last used)\n")
	same(t, "the site in JSON", strings.Contains(borrow("cic press Enter --json"), `"site":"a.example"`), true)
	same(t, "with --tab", borrow("cic press Enter --tab b.example"), "Pressed at https://b.example/\n")
	same(t, "with CIC_TAB", borrow("CIC_TAB=b.example cic press Enter"), "Pressed at https://b.example/\n")

	term := s.terminal(100, 30)
	term.see("a.example")
	term.press("ohttps://cockpit.example/" + enter)
	term.see("✓ Opened")
	if !eventually(func() bool { return borrow("cic eval 1 2>/dev/null") == "https://cockpit.example/\n" }) {
		t.Error("the cockpit's tab is not the one last used")
	}
	s.write("done", "")
	same(t, "what the owner saw", owner(), "Pressed at https://a.example/\nhttps://a.example/\n")
}

func (b *scripted) addressOf(r *request) string {
	var args scriptedTab
	_ = json.Unmarshal(r.Params.Arguments, &args) // a call without a tab gets no address
	for _, tab := range b.group() {
		if tab.ID == args.ID {
			return tab.URL
		}
	}
	return ""
}
