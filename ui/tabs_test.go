package ui

import (
	"context"
	"encoding/json"
	"fmt"
	"os"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	tea "github.com/charmbracelet/bubbletea"

	"cic/session"
	"cic/session/opentabs"
	"cic/session/schema"
	"cic/ui/internal/connection/link"
)

// cannedHost stands in for a host of the extension. The tests of the binary use a real one.
type cannedHost struct {
	cannedBridge
	mu    sync.Mutex
	live  *opentabs.Live
	calls []string
	// lose makes the next action end with an unknown outcome.
	lose bool
	// lastOfGroup makes every change one that would delete a group, and has the first closing hold one back.
	lastOfGroup bool
	// undo is what its record holds at the start.
	undo opentabs.Undo
}

func (h *cannedHost) names() []string {
	h.mu.Lock()
	defer h.mu.Unlock()
	if h.live == nil {
		return nil
	}
	return []string{"canned"}
}

func (h *cannedHost) Call(_ context.Context, call session.Call) (*session.Result, error) {
	h.mu.Lock()
	defer h.mu.Unlock()
	if !call.Poll {
		h.calls = append(h.calls, call.Method+" "+string(call.Args))
	}
	answer := []byte(`{"ID":1,"Count":1}`)
	switch {
	case call.Method == "cic/listTabs":
		answer, _ = json.Marshal(h.live)
	case call.Method == "cic/closeTabs" && h.lastOfGroup && len(h.calls) == 1:
		answer = []byte(`{"ID":5,"Count":1,"Unsaved":[3],"Waiting":[4]}`)
	case call.Method == "cic/closeTabs" && !h.lose:
		h.live.Undo = opentabs.Undo{ID: 1, At: time.Now(), Action: "close", Count: 1, Title: "Inbox"}
	case call.Method == "cic/changeTabs" && h.lastOfGroup && !strings.Contains(string(call.Args), "deleteGroups"):
		answer = []byte(`{"Deletes":["Reading"]}`)
	case call.Method == "cic/suggest":
		answer = []byte(`[{"Title":"Tea diary","URL":"https://diary.example/tea?key=1","From":"history"}]`)
	case call.Method == "cic/searchTabs":
		answer = []byte(`{"Searched":4,"Hits":[{"TabID":1,"Count":2,"Before":"your \u001b[2Jprivate ","Match":"tea","After":" order\nnext"}]}`)
	case h.lose && !call.Poll:
		return nil, session.Unknown.Errorf("the connection was lost")
	}
	return session.ParseResult(fmt.Appendf(nil, `{"content":[{"type":"text","text":%s}]}`, schema.String(string(answer))))
}

func (h *cannedHost) received() []string {
	h.mu.Lock()
	defer h.mu.Unlock()
	return slices.Clone(h.calls)
}

// startHost makes the running profile a live one, with that many tabs.
func (c cockpit) startHost(tabs int) {
	c.t.Helper()
	c.host.mu.Lock()
	c.host.cannedBridge = c.bridge
	c.host.live = &opentabs.Live{Device: "canned", Revision: 7, Undo: c.host.undo, Windows: opentabs.Merge(profiles(tabs), nil)[1].Windows}
	c.host.mu.Unlock()
	c.Link.Tell(link.Event{Kind: link.ToolsChanged})
	c.see(" · live")
}

func TestARowFromDiskSaysWhatItNeeds(t *testing.T) {
	c := newCockpit(t, 160, 30, nil)
	for _, key := range "xXAF" {
		c.press(string(key))
		c.see("is known only from disk; this needs cic's extension in Chrome · Personal")
	}
}

func TestFIsTheLabelsUntilALiveRowIsChosen(t *testing.T) {
	c := newCockpit(t, 120, 30, nil)
	c.startHost(4)
	c.press("f")
	c.see("LABELS")
	c.press("\x1b1jjf")
	c.see("✓ Brought")
	c.press("]f")
	c.see("LABELS")
	if got := c.host.received(); !slices.Equal(got, []string{`cic/focusTab {"tabId":3}`}) {
		t.Error(got)
	}
}

func TestMarkedTabsCloseOnlyOnYAndAnUndoWaitsItsTurn(t *testing.T) {
	c := newCockpit(t, 120, 30, nil)
	c.startHost(4)
	c.press(" /duplicate\t*x")
	c.see("Close 3 tabs?")
	c.press("\rxyU")
	c.see("Reopened")
	if got := c.host.received(); !slices.Equal(got, []string{`cic/closeTabs {"tabIds":[1,3,4],"revision":7}`, `cic/undoClosing {"id":1}`}) {
		t.Error(got)
	}
}

func TestALostClosingIsToldAndNotRepeated(t *testing.T) {
	c := newCockpit(t, 160, 30, nil)
	c.startHost(4)
	c.host.lose = true
	c.press("xy")
	c.see("may or may not have happened")
	if got := c.host.received(); len(got) != 1 {
		t.Error(got)
	}
}

func TestNothingClosesUnlessItHasBeenPutAway(t *testing.T) {
	c := newCockpit(t, 160, 30, nil)
	c.startHost(4)
	if err := os.WriteFile(c.stateDir+"/put-away", nil, 0o600); err != nil {
		t.Fatal(err)
	}
	c.press("Alater\r")
	c.see("nothing was closed")
	if got := c.host.received(); got != nil {
		t.Error(got)
	}
}

func TestAClosedProfilesSessionIsRestoredWhereTheUserSays(t *testing.T) {
	c := newCockpit(t, 120, 30, nil)
	c.startHost(4)
	c.press("O\rr")
	c.see("Brave · Old is not connected")
	c.press("\r")
	c.see("Restored")
	if got := c.host.received(); !slices.Equal(got, []string{`cic/restoreTabs {"windows":[{"tabs":[{"url":"https://old.example/"}]}]}`}) {
		t.Error(got)
	}
}

func TestARecordingHidesWhatWasFound(t *testing.T) {
	for keys, shown := range map[string]string{
		"Ftea\ry": "private tea order", "odiary": "Tea diary", "x": "Inbox", "X": "お茶", "m": "Errands", "mg": "Reading", "mn": "Errands", "AHoliday\rO": "Holiday", "b": "Inbox",
	} {
		c := newCockpit(t, 120, 30, nil)
		c.startHost(4)
		c.press(keys)
		c.see(shown)
		c.Display.Recording = true
		c.settle()
		for _, private := range []string{shown, "Inbox", "Errands", "Reading", "/tea"} {
			if screen := c.plain(); strings.Contains(screen, private) {
				t.Errorf("after %q, a recording shows %q:\n%s", keys, private, screen)
			}
		}
	}
}

func TestTheFooterNamesWhatWouldBeUndone(t *testing.T) {
	c := newCockpit(t, 120, 30, nil)
	c.startHost(4)
	c.press("U")
	c.see("nothing to undo")
	for undo, want := range map[opentabs.Undo]string{
		{ID: 1, Action: "close", Count: 3}:                                "U undo closing 3 tabs",
		{ID: 1, Action: "pin", Count: 1, Title: "Tea\x1b[2J time"}:        "U undo pinning “Tea",
		{ID: 1, Action: "window", Count: 1, Title: "a.example/?key=hush"}: "U undo moving 1 tab",
	} {
		undo.At = time.Now()
		c := newCockpit(t, 120, 30, nil)
		c.host.undo = undo
		c.startHost(4)
		c.see(want)
	}
}

func TestAGroupIsNamedBeforeItIsDeleted(t *testing.T) {
	c := newCockpit(t, 120, 30, nil)
	c.startHost(4)
	c.host.lastOfGroup = true
	c.press("jj mp")
	c.see("Delete the group “Reading”?")
	c.press("nmp") // the mark is still there
	c.see("Delete the group “Reading”?")
	c.press("y")
	c.see("Pinned")
	const asked = `cic/changeTabs {"tabIds":[3],"action":"pin"`
	if got := c.host.received(); !slices.Equal(got, []string{asked + "}", asked + "}", asked + `,"deleteGroups":true}`}) {
		t.Error(got)
	}
}

func TestTheRestOfAGroupClosesWhateverTheAnswer(t *testing.T) {
	for answer, want := range map[string]string{"y": `[3,4],"revision":7,"force":true,"joins":5}`, "n": `[4],"revision":7,"joins":5}`} {
		c := newCockpit(t, 120, 30, nil)
		c.startHost(4)
		c.host.lastOfGroup = true
		c.press("*xy")
		c.see("Close 1 tab with unsaved work?")
		c.press(answer)
		c.see("Closed 2 tabs")
		if got := c.host.received()[1]; !strings.HasSuffix(got, want) {
			t.Error(got)
		}
	}
}

func TestAMarkedTabThatTheFilterHidesIsShownFirst(t *testing.T) {
	for _, keys := range []string{"a", "r", "y", "Y", "x", "A", "mp", "mm", "mz", "mn", "mg"} {
		c := newCockpit(t, 120, 30, nil)
		c.startHost(4)
		c.press(" /news\t" + keys)
		c.see("1 marked tab that the filter hides")
		c.see("Inbox")
		if got := c.host.received(); got != nil {
			t.Errorf("%s: %v", keys, got)
		}
	}
}

func TestClosingDuplicatesKeepsToTheFilter(t *testing.T) {
	c := newCockpit(t, 120, 30, nil)
	c.startHost(4)
	c.press("/inbox\tX")
	c.see("no tab that matches the filter is a duplicate")
	c.press("\x1b/news\tXy")
	c.see("Closed")
	if got := c.host.received(); !slices.Equal(got, []string{`cic/closeTabs {"tabIds":[4],"revision":7}`}) {
		t.Error(got)
	}
}

func TestPuttingAwayListsWhatWillClose(t *testing.T) {
	c := newCockpit(t, 120, 30, nil)
	c.startHost(60)
	c.press("*A")
	c.see("1 to ")
	for range 6 {
		c.Update(tea.KeyMsg{Type: tea.KeyPgDown})
	}
	c.see("to 60 of 60")
	c.see("Quarterly report 60")
}
