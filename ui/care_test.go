package ui

import (
	"strings"
	"testing"

	tea "github.com/charmbracelet/bubbletea"

	"cic/session/browser"
)

// These tests cover what happens when the page or the group changes under the user's hands.

func onPage(t *testing.T) cockpit {
	t.Helper()
	c := newCockpit(t, 100, 30, nil)
	c.press("2")
	c.see("Gift wrap")
	c.idle()
	return c
}

func (c cockpit) idle() { c.until(func() bool { return c.jobs.running == nil }) }

func (c cockpit) sent(tool string) (count int) {
	records, _ := c.log.Chosen()
	for _, record := range records {
		if record.Call.Tool == tool {
			count++
		}
	}
	return count
}

func (c cockpit) groupBecomes(tabs string, current int64) {
	c.bridge.answers.Store("tabs_context_mcp", `{"availableTabs":[`+tabs+`]}`)
	c.link.pollNow()
	c.until(func() bool { return c.currentTab().ID == current && !strings.Contains(c.currentTab().URL, "sid=1") })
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
	c.groupBecomes(`{"tabId":2,"url":"https://shop.example/order#saved"}`, 2)
	c.press("\r")
	c.see("The page has changed")
	c.idle()
	c.press("/label\r")
	c.see("› For Ada, with love")
}

func TestKeysForATabThatHasGoneAreNotCommands(t *testing.T) {
	c := onPage(t)
	c.press("i")
	c.groupBecomes(`{"tabId":99,"url":"about:blank"}`, 99)
	c.press("axx")
	c.see("keys go nowhere")
	if c.idle(); c.sent("tabs_close_mcp")+c.sent("computer") != 0 {
		t.Error("a key acted on the next tab")
	}
}

func TestAForgottenFilterDoesNotChangeTheCurrentTab(t *testing.T) {
	c := newCockpit(t, 100, 30, nil)
	c.press("\t\t/order\r")
	c.groupBecomes(`{"tabId":7,"title":"Order two","url":"https://b.example/"},{"tabId":2,"title":"Thanks","url":"https://a.example/"}`, 2)
}

func TestKeysOnTheirWayDoNotAnswerADialog(t *testing.T) {
	c := onPage(t)
	c.press("j")
	c.answerDialog(2, &browser.Dialog{Type: "confirm", Message: "Erase?"})
	c.press("y\r")
	c.see("Erase?")
	if c.idle(); c.sent("handle_dialog")+c.sent("computer") != 0 {
		t.Error("a key that was typed ahead acted")
	}
}

func TestHidingFullURLsHidesThoseOnScreenAtOnce(t *testing.T) {
	c := newCockpit(t, 100, 30, map[string]string{"get_page_text": "see https://a.example/?token=hush"})
	c.press("u:get_page_text\r")
	c.see("token=hush")
	if c.showFullURLs(false); strings.Contains(c.plain(), "hush") {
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
	c.compose("navigate", nil)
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
	polls := c.adoption.event.Polls
	c.until(func() bool { return c.adoption == nil || c.adoption.event.Polls > polls+3 })
	if c.adoption == nil {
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
			c := onPage(t)
			c.Update(tea.WindowSizeMsg{Width: 260, Height: 30}) // room for a whole batch in the log
			c.recording.external = true
			neverShown := func(keys string) {
				for _, key := range keys {
					if c.press(string(key)); strings.Contains(c.plain(), "hun") {
						t.Fatalf("got\n%s", c.plain())
					}
				}
			}
			if neverShown(keys); !strings.Contains(c.plain(), "•••••••") || !c.recording.flagged {
				t.Errorf("a tape would keep the keys: %v\n%s", !c.recording.flagged, c.plain())
			}
			c.refs = nil // as when the page has moved on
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
		if c.press(":" + line); !strings.Contains(c.plain(), line) {
			t.Errorf("got\n%s", c.plain())
		}
	}
}
