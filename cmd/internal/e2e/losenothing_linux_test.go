package e2e

import (
	"fmt"
	"strings"
	"syscall"
	"testing"
)

func TestAdoptionsAndUndoOutlastTheCockpit(t *testing.T) {
	t.Parallel()
	s := newSandbox(t).withWindow().withChromium()
	shop := s.shop()
	term := s.cockpit(130, 36)
	user := s.person("elsewhere")
	mail := user.openTab(shop.at("bank", "/guide"), "document.title = 'Mail'")
	user.openTab(shop.url("/guide"), "document.title = 'Recipe'")
	term.see("Mail", "Recipe")
	term.press("/mail" + tab + "mp")
	term.see("Pinned “Mail”", "U undo pinning “Mail”")
	term.press("a")
	term.see("where it stands", "adopted in place", "adopted pinned")
	s.run("tabs").expect(t, 0, "[pinned]  [adopted by cic]", "")
	s.run("call", "get_page_text", fmt.Sprint("tabId=", mail)).expect(t, 0, "Title: Mail", "")
	s.write("cic/config.toml", "[[rules]]\neffect = 'deny'\nsites = ['bank.localhost']\n")
	if denied := s.run("call", "get_page_text", fmt.Sprint("tabId=", mail)); !strings.Contains(denied.stdout+denied.stderr, "BLOCKED_BY_POLICY") {
		t.Errorf("the rule did not hold: %+v", denied)
	}
	s.write("cic/config.toml", "")

	// Beside a tab that is adopted in place, there is still a group to move one into by hand.
	term.press(":.adopt" + enter)
	term.see("Waiting for a tab", "anchor")
	term.press(ctrlC)
	term.see("Cancelled")
	term.press("/recipe" + tab + "xy")
	term.see("Closed 1 tab")
	term.press("q")
	term.wait()
	term.see("Still adopted: “Mail”")

	s.check(syscall.Kill(s.pidOf(theHost), syscall.SIGKILL))
	term, other := s.terminal(130, 36), s.terminal(130, 36)
	term.see("adopted in place", "U undo closing “Recipe”", "Group (1)")
	other.see("U undo closing “Recipe”")
	term.press("U")
	term.see("Reopened 1 tab")
	other.see("U undo adopting “Mail”")
	other.press("d")
	term.see("Group (0)", "U undo pinning “Mail”")
	term.press("U")
	term.see("Undid pinning “Mail”")
	other.seeGone("pinned")
}

func TestTheCockpitComesBackByItself(t *testing.T) {
	t.Parallel()
	s := newSandbox(t).withChromium()
	shop := s.shop()
	term := s.cockpit(130, 36)
	term.openPage(shop.url("/order"), "Order form")
	// A browser that stands still starts no other host.
	whileTheHostIsAway := func(state, keys string) {
		t.Helper()
		browser := s.pidOf(theBrowser)
		s.check(syscall.Kill(browser, syscall.SIGSTOP))
		defer func() { s.check(syscall.Kill(browser, syscall.SIGCONT)) }()
		s.check(syscall.Kill(s.pidOf(theHost), syscall.SIGKILL))
		term.see(state)
		term.seeGone(" · live")
		term.press(keys)
	}

	term.press("2")
	term.see("Place order")
	term.actOn("Label text")
	term.see("Enter set")
	// A tab takes calls in turns, so the one that entered the field has its answer by then.
	if !eventually(func() bool { return strings.Contains(s.run("eval", "document.activeElement.id").stdout, "label") }) {
		t.Fatal("the field never got the focus")
	}
	whileTheHostIsAway("disconnected", "For Ada"+enter)
	term.see("● private", "The page has not taken “For Ada”")
	term.press(enter)
	term.see("did not reach the page")
	term.press(enter)
	term.see("Set “Label text”")

	term.press("i")
	term.see("What you type goes to “Label text”")
	whileTheHostIsAway("disconnected", " and Bob")
	term.see("● private")
	term.press(esc)
	term.see("Type this again?")
	term.press(enter)
	term.see("For Ada and Bob")

	// After an unknown outcome it waits for the user, even once the list of tabs has found the new host.
	term.press(`1:javascript_tool text="document.title = 'Pay' + 'ing'; await new Promise(() => {})"` + enter)
	term.see("Paying")
	whileTheHostIsAway("outcome unknown", "")
	term.see(" · live", "outcome unknown")
	term.press("R")
	term.see("● private")

	// The cockpit starts no browser, and takes the one that comes.
	s.run("browser", "stop")
	term.see("disconnected")
	// Stopping undoes the group first. If the cockpit has heard of that, the empty pane speaks in place of the status line.
	if !eventually(func() bool {
		return firstGroup(`(Waiting for the browser|when the browser is back)`, term.screen()) != ""
	}) {
		t.Fatalf("the cockpit does not say that it waits:\n%s", term.screen())
	}
	s.run("browser", "status").expect(t, 1, "not running", "")
	s.run("call", "tabs_context_mcp")
	term.see("● private")
}
