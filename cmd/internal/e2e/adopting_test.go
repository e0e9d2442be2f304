//go:build unix

package e2e

import (
	"fmt"
	"slices"
	"strings"
	"testing"
)

const readForm = ":javascript_tool text=document.forms[0].label.value+'@'+scrollY" + enter

func TestAdoptionKeepsAHalfFilledFormInChromium(t *testing.T) {
	t.Parallel()
	s := newSandbox(t).withChromium()
	shop := s.shop()
	term := s.cockpit(120, 36)
	user := s.person("elsewhere")
	moved := user.openTab(shop.url("/order"), "document.forms[0].label.value = 'half done'; document.title = 'Moved'; scrollTo(0, 120)")
	taken := user.openTab(shop.url("/order"), "document.forms[0].label.value = 'nearly there'; document.title = 'Taken'; scrollTo(0, 340)")
	user.openTab(shop.url("/guide?session=hush"), "1")

	term.press(":.adopt" + enter)
	term.see("Waiting for a tab", "Add tab to group", "signed in as you", "anchor")
	s.person("cic").call("cic/adopt", `{"tabId":%d}`, moved)
	term.see("Adopted “Moved”", "▸ Moved")
	term.press(readForm)
	term.see("half done@120")

	term.see("Taken", "Brewing guide")
	term.press("/taken" + tab + "a")
	term.see("Adopted “Taken”", "▸ Taken")
	term.press(readForm)
	term.see("nearly there@340")
	term.press(tab + tab + "x")
	term.see("Close this tab?")
	term.press(enter + "d")
	term.see("Released Taken", "Group (2)")
	if tabs := user.call("cic/openTabs", "{}"); !strings.Contains(tabs, fmt.Sprint(taken)) {
		t.Errorf("the released tab is gone: %s", tabs)
	}

	term.press(tab + "/brewing" + tab + "r")
	term.see("are not carried over", "▸ Brewing guide")
	term.press(":javascript_tool text=location.search.length" + enter)
	term.see("│ 13 ")
	term.press("4")
	term.see("navigate")
	term.press("q")
	term.wait()
	if !strings.Contains(term.screen(), "was left open: the group holds other tabs") {
		t.Errorf("no word of the anchor:\n%s", term.screen())
	}
	if strings.Contains(term.written()+s.run("log", "--json").stdout, "hush") {
		t.Error("the reopened tab's full URL reached the screen or the log")
	}
	if loads := len(slices.DeleteFunc(shop.Received(), func(r string) bool { return r != "GET shop.localhost/order" })); loads != 2 {
		t.Errorf("the two forms were loaded %d times", loads)
	}
}

func TestCtrlCCancelsAnAdoptionWithAPollInFlight(t *testing.T) {
	t.Parallel()
	s := newSandbox(t)
	bridge := s.withScriptedBridge()
	term := s.cockpit(100, 30)
	term.press("a")
	term.see("Waiting for a tab", "poll 1")
	stalled := make(chan struct{}, 8)
	bridge.on("tabs_context_mcp", func(*request) { stalled <- struct{}{} })
	<-stalled
	term.press(ctrlC)
	term.see("Cancelled. No page was touched.")

	// The stalled poll may have been the cockpit's own, which a late answer ends.
	bridge.on("tabs_context_mcp", nil)
	bridge.locked(func() { bridge.answer("tabs_context_mcp", bridge.lastCall("tabs_context_mcp")) })
	term.press(":get_page_text" + enter)
	term.see("get_page_text · ok")
	term.press("q")
	term.wait()
	if len(bridge.children()) != 1 || len(bridge.group()) != 0 {
		t.Errorf("%d connections, and the group is %v", len(bridge.children()), bridge.group())
	}
}

// lastCall must be called under the lock.
func (b *scripted) lastCall(tool string) *request {
	for _, r := range slices.Backward(b.requests) {
		if r.Params.Name == tool {
			return r
		}
	}
	return nil
}

func TestAdoptionOnClaudeWaitsOutAmbiguityAndGuardsTheFirstTab(t *testing.T) {
	t.Parallel()
	s := newSandbox(t)
	s.setenv("CIC_ADOPT_POLL_MS=20")
	bridge := s.withScriptedBridge()
	term := s.cockpit(120, 30)
	term.press(":.adopt" + enter)
	term.see("Waiting for a tab", "anchor")
	anchor, cart := bridge.group()[0], scriptedTab{7, "Cart", "https://shop.example/cart?sid=hush"}
	bridge.setTabs(anchor, cart, scriptedTab{8, "Mail", "https://mail.example/"})
	term.see("2 new tabs are in the group")
	bridge.setTabs(anchor, cart)
	term.see("Adopted “Cart” · shop.example/cart")

	term.press("[" + tab + tab + "x")
	term.see("lose the whole group")
	term.press("]xy")
	term.see("Closed Cart")
	if closed := bridge.received("tabs_close_mcp"); !slices.Equal(closed, []string{`{"tabId":7}`}) {
		t.Errorf("closed %q", closed)
	}
}
