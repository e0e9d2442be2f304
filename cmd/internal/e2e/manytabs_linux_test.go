package e2e

import (
	"bufio"
	"errors"
	"fmt"
	"os/exec"
	"strings"
	"syscall"
	"testing"
)

// withWindow gives the private browser an X server of the test's own. It comes before withChromium, to outlast it.
func (s *sandbox) withWindow() *sandbox {
	needsBrowser(s.t)
	server := exec.Command("Xvfb", "-displayfd", "1", "-screen", "0", "1280x900x24", "-nolisten", "tcp")
	out, err := server.StdoutPipe()
	s.check(errors.Join(err, server.Start()))
	s.t.Cleanup(func() {
		_ = server.Process.Signal(syscall.SIGTERM)
		_ = server.Wait()
	})
	number, err := bufio.NewReader(out).ReadString('\n')
	s.check(err)
	s.setenv("DISPLAY=:"+strings.TrimSpace(number), "CIC_HEADLESS=0")
	return s
}

// The browser has a window, and session files that nobody can open, as on Windows.
func TestTheTabsViewActsOnTabsOutsideTheGroup(t *testing.T) {
	t.Parallel()
	s := newSandbox(t).withWindow().withChromium()
	// Permissions do not stop root. A folder in the newest file's place does, and the browser leaves it there.
	s.write("cic/private/profile/Default/Sessions/Session_99999999999999999/in the way", "")
	s.run("tabs").expect(t, 0, "tabs unknown\n  unreadable: ", "").expect(t, 0, "`cic setup`", "")
	s.run("tabs", "--focus", "7").expect(t, 1, "", "no open tab has the id 7")
	s.run("browser", "status").expect(t, 1, "not running", "")

	shop := s.shop()
	term := s.cockpit(130, 36)
	user := s.person("elsewhere")
	guide := user.openTab(shop.url("/guide?session=hush"), "document.title = 'Guide [one]'")
	user.openTab(shop.url("/guide?session=other"), "document.title = 'Guide two'")
	user.openTab(shop.url("/order"), "document.title = 'Blank form'")
	user.openTab(shop.url("/order"), "document.forms[0].label.value = 'half done'; document.title = 'Filled form'")
	term.see("Private browser · window 1 · 5 tabs · live", "Filled form")

	s.run("tabs", "--focus", fmt.Sprint(guide)).expect(t, 0, "", "")
	term.see("○ Guide [one]")
	s.run("tabs").expect(t, 0, "5 open tabs in 1 running profile\n", "").expect(t, 0, "5 tabs in 1 window, live", "").expect(t, 0, fmt.Sprintf("* %d  Guide [one]", guide), "")
	s.run("tabs", "--json").expect(t, 0, `"source":"live","status":"ok"`, "")
	s.run("tabs", "--json", "--disk").expect(t, 0, `"source":"disk","status":"unreadable"`, "")

	// The copy that was used last stays, and the other is asked about again for its unsaved work.
	term.press("/blank form" + tab + "f")
	term.see("Brought “Blank form” to the front")
	term.press(esc)
	term.see("○ Blank form", "Guide two")
	term.press("X")
	term.see("Close 1 duplicate?")
	term.press("y")
	term.see("Close 1 tab with unsaved work?")
	term.press("y")
	term.see("Closed 1 tab", "Open tabs (4)")
	term.see("Blank form", "undo closing “Filled form”")
	term.press("U")
	term.see("Reopened 1 tab", "Open tabs (5)")

	s.write("cic/config.toml", "[[rules]]\neffect = 'deny'\nsites = ['bank.localhost']\n")
	bank := user.openTab(shop.at("bank", "/guide"), "1")
	term.see("Open tabs (6)")
	term.press("Fbrewing GUIDE" + enter)
	term.see("Read the text of 5 tabs?")
	term.press("y")
	term.see("Found in", "1 tab kept out by your rules", "with “brewing GUIDE”")
	term.seeGone("bank")
	term.press(esc)
	term.see("outside the group")

	term.press("/shop.localhost guide" + tab + "*")
	term.see("2 marked")
	term.press("mg" + enter + "Reading" + enter)
	term.see("Moved 2 tabs to a new group", "■ Reading")
	term.press("*AFor later" + enter)
	term.see("Put away 2 tabs", "Open tabs (4)")
	term.press("osession=oth")
	term.see("Guide two", "closed")
	term.press(ctrlC + "O")
	term.see("For later", "2 tabs")
	term.press(enter + "r")
	term.see("Restored 2 tabs", "Open tabs (6)", "■ Reading")
	s.run("tabs", "--full-urls").expect(t, 0, "/guide?session=hush  [group: Reading]", "")

	user.call("cic/adopt", `{"tabId":%d}`, bank)
	user.call("navigate", `{"tabId":%d,"url":%q}`, bank, shop.url("/order"))
	term.press("/elsewhere" + tab)
	term.see("client elsewhere")
	term.press("w")
	term.see("WATCHING", "last action: loading a page", "Label")
	field := firstGroup(`"Label text" \[(\w+)`, user.call("read_page", `{"tabId":%d}`, bank))
	user.call("form_input", `{"tabId":%d,"ref":%q,"value":"from the agent"}`, bank, field)
	term.see("from the agent", "last action: filling in “Label text”")
	term.press("\x12")
	term.see("hidden in a recording")
	term.press(ctrlC + "1P")
	term.see("PAUSED", "The session files cannot be read")
	s.run("tabs", "--focus", fmt.Sprint(bank)).expect(t, 1, "", "paused")

	log := s.run("log").stdout
	for _, method := range []string{"cic/focusTab", "cic/closeTabs", "cic/undoClosing", "cic/searchTabs", "cic/changeTabs", "cic/restoreTabs", "cic/patch"} {
		if !strings.Contains(log, method) {
			t.Errorf("%s was not audited", method)
		}
	}
	if strings.Contains(log, "brewing") || strings.Contains(log+term.written(), "hush") {
		t.Errorf("a search or a query was kept or shown:\n%s", log)
	}
}

func BenchmarkClosingInAWindow(b *testing.B) {
	s := newSandbox(b).withWindow().withChromium()
	term := s.cockpit(120, 36)
	term.restoreTabs(s.shop(), 100)
	closeHundred(b, term)
}
