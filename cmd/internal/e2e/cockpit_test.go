//go:build unix

package e2e

import (
	"fmt"
	"os"
	"regexp"
	"strings"
	"syscall"
	"testing"
)

func TestCockpitOpensAndReadsAPageInChromium(t *testing.T) {
	t.Parallel()
	s := browserSandbox(t)
	shop := s.shop()
	term := s.cockpit(100, 30)
	term.see("● private · Chrom")

	term.openPage("shop.localhost:"+shop.port+"/?token=hush", "Teapot Supply")
	shop.receives("GET shop.localhost/")
	term.press(":get_page_text" + enter)
	term.see("get_page_text · ok", "Loose leaf tea")
	// The new tab reaches the right-hand pane through the browser's session file.
	term.see("Private browser ·", "● Teapot Supply", "in group")

	term.press(":computer action=screenshot" + enter)
	term.see("computer · ok", "image 1 of 1", "▀▀▀▀")
	term.press(tab + "s" + ctrlU + "shot.jpg" + enter)
	term.see("Saved shot.jpg")
	if image, _ := os.ReadFile(s.path("shot.jpg")); !strings.HasSuffix(string(image), "\xff\xd9") {
		t.Errorf("the saved image is %d bytes and no whole JPEG", len(image))
	}

	term.press(tab + "x")
	term.see("Closed Teapot Supply", "Group (0)")
	term.press("q")
	if term.wait() != 0 || strings.Contains(strings.ReplaceAll(term.written(), "/?token=hush", "typed"), "hush") {
		t.Errorf("exit %d, or the URL's query was shown", term.wait())
	}
}

func TestCockpitDrawsAndTakesKeysBeforeTheBridgeAnswers(t *testing.T) {
	t.Parallel()
	s := newSandbox(t)
	s.withScriptedBridge().on("initialize", func(*request) {})
	term := s.terminal(80, 24)
	term.see("○ claude · connecting")
	term.press("4")
	term.see("No calls yet")
	term.press("q")
	if term.wait() != 0 {
		t.Errorf("exit %d", term.wait())
	}
	if strings.Contains(term.written(), "\x1b[6n") {
		t.Error("Bubble Tea asked the terminal, and so waited for it")
	}
}

func TestCockpitWithoutABridgeStillShowsOpenTabs(t *testing.T) {
	t.Parallel()
	s := newSandbox(t)
	s.check(os.CopyFS(s.path(".config/chromium"), os.DirFS("../../../snss/testdata/pinned-groups/user-data")))
	s.setenv("CIC_CLAUDE_BIN=/no/such/claude", "XDG_CONFIG_HOME="+s.path(".config"))
	term := s.terminal(140, 30, "--user-data-dir", s.path(".config/chromium"))
	term.see("✗ claude · disconnected", "/no/such/claude", "R try again", "Last session of", "work.example/calendar", "pinned", "■ Claude")

	term.press("/research")
	term.see("2 found", "paper 1")
	term.press(tab + "y")
	term.see("Offered the full URL to the terminal's clipboard")
	term.press("a")
	term.see("the bridge is not connected")
	term.press("D")
	term.see("Doctor", "✗")
}

func TestCockpitHoldsActionsAfterAnUnknownOutcome(t *testing.T) {
	t.Parallel()
	for name, fault := range map[string]struct {
		answer func(*request)
		keys   string
	}{
		"the bridge dies":   {(*request).die, ""},
		"the reply is junk": {func(r *request) { r.raw("noise\n"); r.result(`{}`) }, ""},
		"the user gives up": {func(*request) {}, ctrlC},
	} {
		t.Run(name, func(t *testing.T) {
			s := newSandbox(t)
			bridge := s.withScriptedBridge()
			bridge.on("computer", fault.answer)
			term := s.cockpit(120, 30)
			term.press(":computer" + enter)
			eventually(func() bool { return len(bridge.received("computer")) == 1 })
			if fault.keys != "" {
				term.see("computer · running")
				term.press(fault.keys)
			}
			term.see("computer · unknown", "outcome unknown", "may or may not have happened")

			term.press(":computer" + enter)
			term.see("✗ a call's outcome is unknown")
			term.press(ctrlC + "R")
			term.see("● claude")
			term.press(":get_page_text" + enter)
			term.see("get_page_text · ok")
			term.press("4")
			term.see("relay started")
			if calls, children := bridge.received("computer"), bridge.children(); len(calls) != 1 || len(children) != 2 {
				t.Errorf("%d calls through %d children", len(calls), len(children))
			}
		})
	}
}

func TestCockpitStopsPollingWhenClaudeIsNotConnected(t *testing.T) {
	t.Parallel()
	s := newSandbox(t)
	bridge := s.withScriptedBridge()
	bridge.on("tabs_context_mcp", func(r *request) { r.text("Browser extension is not connected. Please ensure …") })
	term := s.terminal(100, 24)
	term.see("✗ claude · not connected", "reaches no browser", "B switch")
	term.press("B")
	term.see("Switch bridge", "private", "in use")
	bridge.on("tabs_context_mcp", nil)
	if polls := len(bridge.received("tabs_context_mcp")); polls != 1 {
		t.Errorf("%d polls", polls)
	}
	term.press(ctrlC + "R")
	term.see("● claude", "No tabs in the group")
}

func TestCockpitShowsAFailedPollAndCarriesOn(t *testing.T) {
	t.Parallel()
	s := newSandbox(t)
	bridge := s.withScriptedBridge()
	term := s.cockpit(120, 24)
	bridge.on("tabs_context_mcp", func(r *request) { r.result(`{}`) })
	term.see("⚠ claude · poll failed")
	bridge.on("tabs_context_mcp", nil)
	term.press(":get_page_text" + enter)
	term.see("get_page_text · ok", "● claude")
}

func TestCockpitRestoresTheTerminalAndReapsItsChild(t *testing.T) {
	t.Parallel()
	for _, signal := range []syscall.Signal{syscall.SIGTERM, syscall.SIGHUP, syscall.SIGINT, syscall.SIGQUIT} {
		s := newSandbox(t)
		bridge := s.withScriptedBridge()
		term := s.cockpit(80, 24)
		s.check(term.cmd.Process.Signal(signal))
		term.wait()
		if !term.restored() {
			t.Errorf("%v left the terminal as it was", signal)
		}
		if syscall.Kill(bridge.children()[0], 0) == nil {
			t.Errorf("%v left the bridge running", signal)
		}
	}
}

func TestCockpitFollowsSizeMouseAndBindings(t *testing.T) {
	t.Parallel()
	s := newSandbox(t)
	s.write("cic/config.toml", "\ufeff[keys]\r\n\r\nopen = \"O\"\r\n")
	s.setenv("NO_COLOR=1")
	bridge := s.withScriptedBridge()
	bridge.setTabs(scriptedTab{1, "First \x1b]0;owned\a\u202e", "https://a.example/"}, scriptedTab{2, "Second", "https://b.example/?key=hush"})
	term := s.terminal(100, 30)
	term.see("▸ First ]0;owned", "O open", "Open tabs")

	click := func(column, row int) { term.press(fmt.Sprintf("\x1b[<0;%d;%dM\x1b[<0;%[1]d;%[2]dm", column, row)) }
	click(6, 4)
	term.see("▸ Second")
	term.press(":get_page_text" + enter)
	term.see(`get_page_text got {"tabId":2}`)
	if strings.Contains(term.written(), "hush") || strings.Contains(term.written(), "\x1b]0;owned") {
		t.Error("a query or a page's escape sequence reached the terminal")
	}
	term.press("u")
	term.see("https://b.example/?key=hush")

	term.resize(60, 15)
	term.seeGone("Open tabs")
	term.press(tab)
	term.see("Open tabs")
	term.resize(100, 30)
	term.see("Group (2)", "Open tabs")
	click(97, 1)
	term.see("Calls (1)")
	term.press("\x10tools view" + enter)
	term.see("Tools (12)")
	if colour := regexp.MustCompile(`\x1b\[(\d+;)*(3\d|4\d|9\d|10\d)(;\d+)*m`).FindString(term.written()); colour != "" {
		t.Errorf("NO_COLOR was set, and %q was written", colour)
	}
}

func TestCockpitRefusesAClashOfKeys(t *testing.T) {
	t.Parallel()
	s := newSandbox(t)
	s.write("cic/config.toml", "[keys]\nadopt = \"q\"\nquit = \"q\"\n")
	s.withScriptedBridge()
	term := s.terminal(160, 24)
	if term.wait() != 64 || !strings.Contains(term.screen(), `"q" is bound to both adopt and quit`) {
		t.Errorf("exit %d:\n%s", term.wait(), term.screen())
	}
}

func TestCancellingAReadingHoldsNothingUp(t *testing.T) {
	t.Parallel()
	s := newSandbox(t)
	bridge := s.withScriptedBridge()
	bridge.setTabs(scriptedTab{1, "Slow", "https://a.example/"})
	bridge.on("read_page", func(*request) {})
	term := s.terminal(100, 30)
	term.see("▸ Slow")
	term.press("2")
	eventually(func() bool { return len(bridge.received("read_page")) == 1 })
	bridge.on("read_page", func(r *request) { r.text(`button "Go" [ref_1]`) })
	term.press(ctrlC)
	term.see("[Go]", "● claude")
	term.press(enter)
	term.see("✓ Clicked")
	same(t, "children started", len(bridge.children()), 1)
}
