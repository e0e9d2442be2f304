package consent

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"strings"
	"sync"
	"time"

	"cic/session/browser"
	"cic/session/builtin/internal/chrome"
	"cic/session/builtin/internal/groups"
	"cic/session/handover"
	"cic/session/internal/jsontext"
)

// panel is the host's side of the one that the toolbar icon opens.
type panel struct {
	// stale wakes the goroutine that shows it.
	stale chan struct{}

	mu   sync.Mutex
	open bool
	// problem says why the last choice failed, and shown is what the panel was last sent.
	problem string
	shown   []byte
}

func (p *panel) refresh() {
	select {
	case p.stale <- struct{}{}:
	default:
	}
}

func (p *panel) setOpen(open bool) {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.open, p.shown = open, nil
	if !open {
		p.problem = ""
	}
	p.refresh()
}

func (p *panel) isOpen() bool {
	p.mu.Lock()
	defer p.mu.Unlock()
	return p.open
}

// showInBrowser brings the icon and the panel up to date.
func (c *Consent) showInBrowser(ctx context.Context) {
	switch requests := c.requests.list(); {
	case len(requests) > 0:
		c.host.Pages.Alert("?", requests[0].Client+" is waiting for your answer")
	case c.home("").AllPaused() || len(c.home("").PausedGroups()) > 0:
		c.host.Pages.Alert("II", "cic is paused")
	default:
		c.host.Pages.Alert("", "")
	}
	p := &c.panel
	if !p.isOpen() {
		return
	}
	state, err := c.State(ctx)
	p.mu.Lock()
	defer p.mu.Unlock()
	if err != nil {
		p.problem = err.Error()
	}
	message, _ := json.Marshal(struct { // it is made of plain values
		handover.State
		Shared  string `json:"shared"`
		Problem string `json:"problem"`
	}{state, groups.Shared, p.problem})
	if !bytes.Equal(message, p.shown) {
		p.shown = message
		c.host.Link.Send("panel.show", json.RawMessage(jsontext.RewriteReply(message, c.host.Pages.Typed.Values().ReplaceAll)))
	}
}

// notify has the desktop tell of a request that no cockpit and no panel would show.
func (c *Consent) notify(r *request) (clear func()) {
	if c.presence.hasCockpit() || c.panel.isOpen() {
		return func() {}
	}
	id, title := fmt.Sprint(r.ID), r.Client+" asks for one of your tabs"
	if r.Tab != 0 {
		title = r.Client + " asks for your help in a tab"
	} else if r.Clears != "" {
		title = r.Client + " asks to clear the data of " + r.Clears
	}
	c.host.Link.Send("notifications.create", id, chrome.Object{"type": "basic", "iconUrl": "icon.png", "title": title, "message": r.Reason, "requireInteraction": true})
	return func() { c.host.Link.Send("notifications.clear", id) }
}

// choice is what a person has pressed in the panel, or the shortcut.
type choice struct {
	Do     string
	Client string
	handover.Answer
}

func (c *Consent) carryOut(ctx context.Context, chosen choice) {
	var err error
	switch tab := int(chosen.Tab); chosen.Do {
	case "hand":
		err = c.handOver(ctx, tab, cmp.Or(strings.TrimSpace(chosen.Client), groups.Shared))
	case "release":
		err = c.Release(ctx, tab)
	case "takeOver":
		err = c.TakeOver(ctx, tab)
	case "giveBack":
		err = c.GiveBack(tab)
	case "answer":
		err = c.Answer(ctx, chosen.Answer)
	case "pause":
		err = c.home("").Pause()
	case "resume":
		err = c.home("").Resume(chosen.Client)
	case "cleanUp":
		_, err = c.CleanUp(ctx, chosen.Client)
	}
	c.panel.mu.Lock()
	c.panel.problem = ""
	if err != nil {
		c.panel.problem = err.Error()
	}
	c.panel.mu.Unlock()
	c.changed()
	if err != nil && !c.panel.isOpen() {
		c.host.Link.Send("panel.open")
	}
}

// handOver also has an open cockpit show a tab that it is handed.
func (c *Consent) handOver(ctx context.Context, tab int, group string) error {
	if _, held := c.host.Groups.HoldOf(tab); !held || group != groups.Shared {
		if err := c.hand(ctx, tab, group); err != nil {
			return err
		}
	}
	if group == groups.Shared {
		c.mu.Lock()
		defer c.mu.Unlock()
		c.handed = handover.Handed{Tab: int64(tab), At: time.Now()}
	}
	return nil
}

func (c *Consent) hand(ctx context.Context, tab int, group string) error {
	var info chrome.Tab
	if err := c.host.Link.Call(ctx, &info, "tabs.get", tab); err != nil {
		return errTabClosed
	}
	if address := (browser.Tab{URL: info.Address()}); address.Internal() && !address.Blank() {
		return errors.New("no extension may drive the browser's own pages")
	}
	c.endHold(tab, errTakenBack)
	_, err := c.host.AllTabs.Adopt(ctx, group, tab)
	return err
}
