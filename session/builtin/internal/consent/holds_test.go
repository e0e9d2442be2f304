package consent

import (
	"bytes"
	"io"
	"testing"

	"cic/session/builtin/internal/chrome"
	"cic/session/builtin/internal/groups"
	"cic/session/builtin/internal/page"
	"cic/session/internal/frame"
)

// newConsent has a browser that has said hello and gone.
func newConsent(t *testing.T) *Consent {
	var wire bytes.Buffer
	_ = frame.Write(&wire, []byte(`{}`))
	link, hello, err := chrome.Open(&wire, io.Discard)
	if err != nil {
		t.Fatal(err)
	}
	_ = link.Run(func(chrome.Event) {})
	return New(Options{
		Link: link, Hello: hello, StateDir: t.TempDir(), Changed: func() {},
		Groups: groups.New(link, chrome.Clients{}, func() {}, func(int) {}),
		Pages:  page.NewPool(link, hello, func(string, int, page.Change) {}),
	})
}

func TestAHeldTabAndThoseItOpensAreOnlyThePersonsUntilGivenBack(t *testing.T) {
	c, agent := newConsent(t), Peer{Group: "agent", Name: "agent"}
	c.hold(1, agent, true)
	c.holdOpened(1, 2)
	c.holdOpened(2, 3)
	c.holdOpened(4, 5)
	for tab, held := range map[int]bool{1: true, 2: true, 3: true, 5: false} {
		if (c.Admit(agent, tab) != nil) != held || c.Admit(Peer{Cockpit: true}, tab) != nil {
			t.Errorf("tab %d: %v", tab, c.Admit(agent, tab))
		}
	}
	if err := c.GiveBack(3); err != nil || len(c.host.Groups.Holds()) > 0 {
		t.Error(err, c.host.Groups.Holds())
	}
	if c.GiveBack(1) == nil {
		t.Error("a tab was given back twice")
	}
}

func TestWhatIsTypedIsHiddenOnlyInATabThatAClientAskedHelpWith(t *testing.T) {
	for _, asked := range []bool{true, false} {
		c := newConsent(t)
		c.hold(1, Peer{Group: "agent"}, asked)
		c.noteTyping(typing{TabID: 1, Field: "code", Value: "493817"})
		if err := c.GiveBack(1); err != nil || c.Typed.Values().Empty() == asked {
			t.Errorf("asked %v: %v", asked, err)
		}
	}
}
