package ui

import (
	"fmt"
	"os"
	"strings"
	"testing"

	tea "github.com/charmbracelet/bubbletea"

	"cic/demo"
	"cic/session/browser"
	"cic/ui/internal/connection/link"
	"cic/ui/internal/views/tools"
)

// These tests cover what happens when the page or the group changes under the user's hands.

func onPage(t *testing.T) cockpit {
	t.Helper()
	c := newCockpit(t, 100, 30, nil)
	c.showPage()
	return c
}

func (c cockpit) showPage() {
	c.press("2")
	c.see("Place order")
	c.idle()
}

func (c cockpit) idle() { c.until(func() bool { return c.Link.Jobs().Running() == nil }) }

func (c cockpit) sent(tool string) (count int) {
	records, _ := c.calls.Log.Chosen()
	for _, record := range records {
		if record.Call.Tool == tool {
			count++
		}
	}
	return count
}

func (c cockpit) groupBecomes(tabs string, current int64) {
	c.bridge.answers.Store("tabs_context_mcp", `{"availableTabs":[`+tabs+`]}`)
	c.Link.Notices().Add(browser.TabsChanged)
	c.until(func() bool { return c.Link.Current().ID == current && !strings.Contains(c.Link.Current().URL, "sid=1") })
}

func TestAQueuedActionIsDroppedIfItsRefNowNamesAnotherElement(t *testing.T) {
	c := onPage(t)
	c.bridge.answers.Store("read_page", `button "Delete account" [ref_6]`)
	c.press("/gift\r\r")
	c.see("The page has changed")
	if c.sent("computer") != 1 {
		t.Errorf("%d clicks were sent", c.sent("computer"))
	}
}

func TestTextThatDidNotReachThePageIsOfferedAgain(t *testing.T) {
	c := onPage(t)
	c.press("/label\r, with love")
	c.bridge.answers.Store("form_input", "stale ref")
	c.press("\r")
	c.see("The page has changed")
	c.idle()
	c.press("/label\r")
	c.see("[For Ada, with love ")
}

func TestTextThatDidNotReachOnePageIsNotOfferedToAnother(t *testing.T) {
	c := onPage(t)
	c.bridge.answers.Store("form_input", "stale ref")
	c.press("/label\r, with love\r")
	c.see("The page has changed")
	c.idle()
	c.groupBecomes(`{"tabId":2,"url":"https://other.example/"}`, 2)
	c.press(".")
	c.see("other.example")
	c.idle()
	c.press("/label\r")
	if screen := c.plain(); !strings.Contains(screen, "EDIT") || strings.Contains(screen, "with love") {
		t.Errorf("got\n%s", screen)
	}
}

func TestKeysForATabThatHasGoneAreNotCommands(t *testing.T) {
	c := onPage(t)
	c.press("i")
	c.groupBecomes(`{"tabId":99,"url":"about:blank"}`, 99)
	c.press("axx")
	c.see("keys go nowhere")
	c.idle()
	if c.sent("tabs_close_mcp")+c.sent("computer") != 0 {
		t.Error("a key acted on the next tab")
	}
}

// behindAFailedClick presses keys whose jobs wait behind a click that fails. Later calls succeed.
func behindAFailedClick(t *testing.T, keys string) cockpit {
	c := onPage(t)
	c.bridge.answers.Store("computer", "stale ref")
	c.press("/gift\r" + keys)
	c.idle()
	c.bridge.answers.Store("computer", "done")
	return c
}

func TestKeysGoNowhereIfTheirFieldWasNeverFocused(t *testing.T) {
	c := behindAFailedClick(t, "/label\ti")
	c.press("tea")
	c.idle()
	if c.typed() != 0 || !strings.Contains(c.plain(), "go nowhere") {
		t.Errorf("%d calls typed text, at:\n%s", c.typed(), c.plain())
	}
}

func TestTypingGoesOnAfterKeysTypedAheadWereDropped(t *testing.T) {
	c := behindAFailedClick(t, "/loose\tiearly")
	c.press("x")
	c.idle()
	if c.typed() != 1 {
		t.Errorf("%d calls typed text", c.typed())
	}
}

func TestTheErrorOfATypedKeyIsReadableAndGivesNoPasswordAway(t *testing.T) {
	const plainPage = `heading "Place order" [ref_1]`
	for _, test := range []struct{ page, typed, cause, want string }{
		{plainPage, "e", "the tab is asleep", "failed: the tab is asleep"},
		{cannedOutline, "e", "the tab is asleep", "failed: the cause is hidden"},
		{cannedOutline, "hunter2", "cannot type hunter2 here", "failed: cannot type [hidden] here"},
	} {
		c := newCockpit(t, 160, 30, map[string]string{"read_page": test.page})
		c.showPage()
		c.press("i")
		c.idle()
		c.bridge.answers.Store("computer", "error: "+test.cause)
		c.Update(tea.KeyMsg{Type: tea.KeyRunes, Paste: true, Runes: []rune(test.typed)})
		c.idle()
		if !strings.Contains(c.plain(), test.want) {
			t.Errorf("want %q in\n%s", test.want, c.plain())
		}
	}
}

// typed counts the calls that typed text, private ones too.
func (c cockpit) typed() (count int) {
	steps, private := c.calls.Log.Steps()
	for _, step := range steps {
		if step.Verb == browser.Type {
			count++
		}
	}
	return count + private
}

func TestAForgottenFilterDoesNotChangeTheCurrentTab(t *testing.T) {
	c := newCockpit(t, 100, 30, nil)
	c.press("\t\t/order\r")
	c.groupBecomes(`{"tabId":7,"title":"Order two","url":"https://b.example/"},{"tabId":2,"title":"Thanks","url":"https://a.example/"}`, 2)
}

func TestKeysOnTheirWayDoNotAnswerADialog(t *testing.T) {
	c := onPage(t)
	c.press("j")
	c.Link.Tell(link.Event{Kind: link.DialogOpened, Tab: 2, Dialog: &browser.Dialog{Type: "confirm", Message: "Erase?"}})
	c.press("y\r")
	c.see("Erase?")
	c.idle()
	if c.sent("handle_dialog")+c.sent("computer") != 0 {
		t.Error("a key that was typed ahead acted")
	}
}

func TestHidingFullURLsHidesThoseOnScreenAtOnce(t *testing.T) {
	c := newCockpit(t, 100, 30, map[string]string{"get_page_text": "see https://a.example/?token=hush"})
	c.press("u:get_page_text\r")
	c.see("token=hush")
	c.press("u")
	if strings.Contains(c.plain(), "hush") {
		t.Errorf("got\n%s", c.plain())
	}
}

func TestAPasswordInALaterReadingStaysOutOfTheLog(t *testing.T) {
	c := onPage(t)
	c.bridge.answers.Store("read_page", `textbox "Password" [ref_4] value="hunter2"`)
	c.press("/pass\rhunter2\r")
	c.see("✓ Set")
	c.press("4")
	c.see("The reply is not kept")
}

func TestAFormKeepsItsTextWhenAnotherReplacesIt(t *testing.T) {
	c := newCockpit(t, 100, 30, nil)
	c.press("3/javascript\r6*7")
	c.Panes.ActiveView().(*tools.View).Compose("navigate", nil)
	c.press("\x0f{{\x1b/javascript\r")
	c.see(`"6*7"`)
	c.press("\x1b/navigate\r")
	c.see("}{{")
}

func TestATabOpenedHereIsNotAdopted(t *testing.T) {
	c := newCockpit(t, 100, 30, map[string]string{"tabs_create_mcp": "Tab ID: 5"})
	c.press(":.adopt\r")
	c.see("poll 1")
	c.press("oa.example\r")
	c.see("✓ Opened")
	c.groupBecomes(`{"tabId":5,"url":"https://a.example/"}`, 5)
	polls := func() (count int) {
		_, after, _ := strings.Cut(c.plain(), "  poll ")
		_, _ = fmt.Sscan(after, &count)
		return count
	}
	before := polls()
	c.until(func() bool { return polls() == 0 || polls() > before+3 })
	if polls() == 0 {
		t.Errorf("the wait ended:\n%s", c.plain())
	}
}

func TestAPasswordInACallIsNeverShown(t *testing.T) {
	for name, keys := range map[string]string{
		"pairs":     `:form_input ref=ref_4 value="hunter2 too"`,
		"JSON":      `:form_input {"ref": "ref_4", "value": "\"hunter2"}`,
		"spaced":    `:form_input {"ref" : "ref_4", "value" : "hunter2"}`,
		"batch":     `:browser_batch {"actions":[{"name":"form_input","input":{"ref":"ref_4","value":"hunter2"}}]}`,
		"form":      "3/form_input\rref_4\thunter2",
		"form JSON": "3/form_input\rref_4\thunter2\x0f",
	} {
		t.Run(name, func(t *testing.T) {
			c := newCockpitWith(t, 260, 30, nil, map[string]string{demo.Variable: "1"}) // with room for a whole batch in the log
			c.showPage()
			neverShown := func(keys string) {
				for _, key := range keys {
					c.press(string(key))
					if strings.Contains(c.plain(), "hun") {
						t.Fatalf("got\n%s", c.plain())
					}
				}
			}
			neverShown(keys)
			written, _ := os.ReadFile(c.written)
			flagged := strings.HasSuffix(string(written), "secret=1\a")
			if !strings.Contains(c.plain(), "•••••••") || !flagged {
				t.Errorf("a tape would keep the keys: %v\n%s", !flagged, c.plain())
			}
			c.Link.Elements = func() []browser.Element { return nil } // as when the page has moved on
			neverShown("\x13")
			c.idle()
			neverShown("\x1b\x1b4")
			c.see("[hidden]")
			neverShown("3/form_input\r")
		})
	}
}

func TestOtherTextInACallIsShown(t *testing.T) {
	for _, line := range []string{"form_input ref=ref_3 value=plain", "form_input ref=ref_40 value=plain", "form_input ref=ref_4 value={{secret:SHOP}}"} {
		c := onPage(t)
		c.press(":" + line)
		if !strings.Contains(c.plain(), line) {
			t.Errorf("got\n%s", c.plain())
		}
	}
}
