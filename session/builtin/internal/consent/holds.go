package consent

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"sync"

	"cic/session/builtin/internal/chrome"
	"cic/session/builtin/internal/groups"
	"cic/session/handover"
)

// holds is what is known of the tabs that a person has from a client, beside the holds themselves, which Groups stores.
type holds struct {
	mu sync.Mutex
	// typed has an entry for each tab that the person has begun to work in: the last text of each field.
	typed map[int]map[string]string
}

func (h *holds) note(tab int, field, value string) {
	h.mu.Lock()
	defer h.mu.Unlock()
	if h.typed[tab] == nil {
		h.typed[tab] = map[string]string{}
	}
	h.typed[tab][field] = value
}

func (h *holds) begun(tab int) bool {
	h.mu.Lock()
	defer h.mu.Unlock()
	return h.typed[tab] != nil
}

func (h *holds) take(tab int) map[string]string {
	h.mu.Lock()
	defer h.mu.Unlock()
	defer delete(h.typed, tab)
	return h.typed[tab]
}

// Admit is asked once a peer has a tab's driver in hand, and says why it may not use that.
func (c *Consent) Admit(peer Peer, tab int) error {
	if _, held := c.host.Groups.HoldOf(tab); held && !peer.Cockpit {
		return fmt.Errorf("the person has tab %d, so it can be neither read nor driven until they give it back", tab)
	}
	return nil
}

// hold ends what the client has under way in the tab, and drops its logs and mocks.
func (c *Consent) hold(tab int, peer Peer, asked bool) {
	c.host.Groups.Hold(tab, chrome.Hold{Group: peer.Group, Name: peer.Name, Asked: asked})
	c.host.Pages.Restart(tab, peer.Group)
	c.watchTyping(tab, true)
}

// holdOpened holds a tab that a held one has opened, such as the window of a sign-in, for as long as that one.
func (c *Consent) holdOpened(opener, tab int) {
	hold, held := c.host.Groups.HoldOf(opener)
	if _, already := c.host.Groups.HoldOf(tab); !held || already {
		return
	}
	if hold.With == 0 {
		hold.With = opener
	}
	c.holds.note(hold.With, "", "")
	c.host.Groups.Hold(tab, hold)
	c.watchTyping(tab, true)
}

func (c *Consent) watchTyping(tab int, on bool) { c.host.Link.Send("frames.watchTyping", tab, on) }

// typing is what a field of a held tab holds after a key.
type typing struct {
	TabID        int
	Field, Value string
	Password     bool
}

func (c *Consent) noteTyping(typed typing) {
	hold, held := c.host.Groups.HoldOf(typed.TabID)
	switch {
	case held && typed.Password:
		c.holds.note(typed.TabID, typed.Field, "")
		c.host.Pages.Typed.Typing(typed.Field, typed.Value, false)
	case held && hold.Asked:
		c.holds.note(typed.TabID, typed.Field, typed.Value)
		c.Typed.Typing(typed.Field, typed.Value, false)
	}
}

// endHold also ends the request for the tab, with err.
func (c *Consent) endHold(tab int, err error) {
	holds := c.host.Groups.Holds()
	if _, held := holds[tab]; !held {
		return
	}
	for other, hold := range holds {
		if other != tab && hold.With != tab {
			continue
		}
		for _, value := range c.holds.take(other) {
			c.Typed.AddAnswer(value)
		}
		c.watchTyping(other, false)
		c.host.Pages.Restart(other, hold.Group)
		c.host.Groups.EndHold(other)
	}
	if r := c.requests.take(func(r *request) bool { return r.Tab == int64(tab) }); r != nil {
		r.ended <- outcome{err: err}
	}
	c.changed()
}

// TakeOver holds a client's tab for the person. For one that is held already, it notes that they have begun.
func (c *Consent) TakeOver(ctx context.Context, tab int) error {
	defer c.changed()
	if _, held := c.host.Groups.HoldOf(tab); held {
		c.holds.note(tab, "", "")
		return nil
	}
	state, err := c.State(ctx)
	for _, client := range state.Clients {
		if client.Name != groups.Shared && slices.ContainsFunc(client.Tabs, func(t handover.Tab) bool { return t.ID == int64(tab) }) {
			c.hold(tab, Peer{Group: client.Name, Name: client.Name}, false)
			return nil
		}
	}
	return errors.Join(err, errors.New("that tab is no agent's"))
}

// GiveBack ends a hold.
func (c *Consent) GiveBack(tab int) error {
	hold, held := c.host.Groups.HoldOf(tab)
	if !held {
		return errors.New("that tab has been given back already")
	}
	if hold.With != 0 {
		tab = hold.With
	}
	c.endHold(tab, nil)
	return nil
}
