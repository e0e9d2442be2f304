// Package page drives tabs over the DevTools protocol: it reads them, acts on them and records what they do.
package page

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"strconv"
	"sync"
	"time"

	"cic/session/builtin/internal/chrome"
	"cic/session/internal/privacy"
)

type object = chrome.Object

// Pool holds the tabs that tools have touched.
type Pool struct {
	// Typed holds the secrets and passwords that have gone into any of them.
	Typed privacy.Memory

	link      *chrome.Link
	userAgent string
	onChange  func(group string, tab int, change Change)
	downloads downloads
	// readingPDF lets one be read at a time, since that takes much memory.
	readingPDF sync.Mutex

	mu       sync.Mutex
	tabs     map[int]*Tab
	attached map[int]bool
	// refCeilings outlives the host, so that its successor never gives an old ref to a new element.
	refCeilings map[int]int
	// unheardUntil holds, by tab, the time before which nothing of its console is anybody's.
	unheardUntil map[int]time.Time
	// alert stands on the toolbar icon in place of the count.
	alert badge
}

type badge struct{ text, title string }

// NewPool starts with no tab under control. onChange is called with the tab's state locked, and must not wait.
func NewPool(link *chrome.Link, hello chrome.Hello, onChange func(group string, tab int, change Change)) *Pool {
	p := &Pool{link: link, onChange: onChange, userAgent: hello.UserAgent, tabs: map[int]*Tab{}, attached: map[int]bool{}, refCeilings: map[int]int{}, unheardUntil: map[int]time.Time{}}
	maps.Copy(p.refCeilings, hello.Stored.Refs)
	p.showControl(0, false)
	return p
}

// Tab returns the driver of a tab, which attaches on first use and lets go when the tab leaves its present group.
func (p *Pool) Tab(info chrome.Tab, groupTitle string) *Tab {
	p.mu.Lock()
	defer p.mu.Unlock()
	t := p.tabs[info.ID]
	if t == nil {
		t = newTab(p, info.ID, max(1, p.refCeilings[info.ID]))
		t.Logs.heardUntil, p.tabs[info.ID] = p.unheardUntil[info.ID], t
	}
	t.group.Store(int64(info.GroupID))
	t.groupTitle.Store(&groupTitle)
	t.inFront.Store(info.Active)
	return t
}

func (p *Pool) find(id int) *Tab {
	p.mu.Lock()
	defer p.mu.Unlock()
	return p.tabs[id]
}

// Release ends control of a tab, and forgets its logs, mocks and emulation.
func (p *Pool) Release(id int) {
	p.mu.Lock()
	t := p.tabs[id]
	delete(p.tabs, id)
	p.mu.Unlock()
	if t != nil {
		p.link.Detach(id)
		t.detached(errLeft)
	}
}

// Restart is Release for a tab that stays in its group. The page will not repeat what it has written to its console so far.
func (p *Pool) Restart(id int, group string) {
	p.mu.Lock()
	p.unheardUntil[id] = time.Now()
	p.mu.Unlock()
	p.Release(id)
	p.onChange(group, id, ContentChanged) // only a new reading has it watched again
}

// GroupOf gives the title of the group for which a tab was last used. It is empty if the tab is under no control.
func (p *Pool) GroupOf(id int) string {
	if t := p.find(id); t != nil {
		return *t.groupTitle.Load()
	}
	return ""
}

// releaseIfMoved asks again, because the event may be older than the tab's arrival in its group.
func (p *Pool) releaseIfMoved(t *Tab) {
	if now, err := t.describe(context.Background()); err == nil && int64(now.GroupID) != t.group.Load() {
		p.Release(t.id)
	}
}

// Handle takes in an event of the browser.
func (p *Pool) Handle(event chrome.Event) {
	var source struct {
		TabID, SourceTabID int
		SessionID          string
	}
	switch event.Name {
	case "debugger.onEvent":
		var method string
		event.Decode(&source, &method)
		if t := p.find(source.TabID); t != nil {
			t.update(func() { t.handle(source.SessionID, method, event.Raw(2)) })
		}
	case "debugger.onDetach":
		var reason string
		event.Decode(&source, &reason)
		if t := p.find(source.TabID); t != nil {
			t.cutOff(reason)
		}
	case "webNavigation.onCreatedNavigationTarget":
		event.Decode(&source)
		if t := p.find(source.SourceTabID); t != nil {
			t.update(func() { t.action.seen.opened = append(t.action.seen.opened, source.TabID) })
		}
	case "downloads.onChanged":
		p.downloadChanged()
	case "tabs.onActivated":
		event.Decode(&source)
		if t := p.find(source.TabID); t != nil {
			t.inFront.Store(true)
			t.update(t.Input.limitCatching)
		}
	case "tabs.onUpdated":
		var change struct{ GroupID *int }
		event.Decode(&source.TabID, &change)
		if t := p.find(source.TabID); t != nil && change.GroupID != nil && int64(*change.GroupID) != t.group.Load() {
			go p.releaseIfMoved(t)
		}
	case "tabs.onReplaced": // a discarded tab gets a new id
		var now int
		event.Decode(&now, &source.TabID)
		p.Release(source.TabID)
	case "tabs.onRemoved":
		event.Decode(&source.TabID)
		p.Release(source.TabID)
		p.mu.Lock()
		defer p.mu.Unlock()
		delete(p.refCeilings, source.TabID)
		delete(p.unheardUntil, source.TabID)
	}
}

// showControl puts the number of tabs under control on the toolbar icon.
func (p *Pool) showControl(id int, attached bool) {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.attached[id] = true
	if !attached {
		delete(p.attached, id)
	}
	p.showBadge()
}

// Alert puts a text on the toolbar icon, until it is given an empty one.
func (p *Pool) Alert(text, title string) {
	p.mu.Lock()
	defer p.mu.Unlock()
	if now := (badge{text, title}); now != p.alert {
		p.alert = now
		p.showBadge()
	}
}

// showBadge is called with the lock held.
func (p *Pool) showBadge() {
	shown := badge{"", "cic is connected, and controls no tab"}
	if n := len(p.attached); n > 0 {
		shown = badge{strconv.Itoa(n), fmt.Sprintf("cic controls %d tab(s)", n)}
	}
	shown = cmp.Or(p.alert, shown)
	p.link.Send("action.setBadgeText", object{"text": shown.text})
	p.link.Send("action.setTitle", object{"title": shown.title})
}

// reserveRefs stores a ceiling above the tab's refs, in steps, so that few reads cause a write.
func (p *Pool) reserveRefs(id, next int) {
	const step = 1000
	p.mu.Lock()
	defer p.mu.Unlock()
	if next > p.refCeilings[id] {
		p.refCeilings[id] = (next/step + 1) * step
		p.link.Send("storage.set", object{"refs": p.refCeilings})
	}
}
