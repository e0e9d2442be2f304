// Package adopt lets a user hand a live tab to a bridge by moving it into the bridge's group. The move is the consent.
// It reports events and prints nothing.
package adopt

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"cic/session"
	"cic/session/browser"
)

// Grant and HowTo are what a user must be told before the wait begins.
const (
	Grant = "Moving a tab into the group lets cic read and act on that page, signed in as you."
	// GrantInPlace is for a tab that the bridge takes where it stands.
	GrantInPlace = "Adopting a tab lets cic read and act on that page, signed in as you. A pinned or grouped tab stays where it is."
	HowTo        = `In the browser, right-click the tab, choose "Add tab to group", and pick the bridge's group.`
)

// Stage is where an adoption stands.
type Stage int

// The stages.
const (
	// Waiting means that the group holds no new tab.
	Waiting Stage = iota
	// Sighted means that Tab has appeared and is being confirmed.
	Sighted
	// Ambiguous means that Count new tabs are in the group.
	Ambiguous
	// Undrivable means that Tab failed the probe with Err.
	Undrivable
	// Reopened means that the group had emptied and was opened again.
	Reopened
	// Unreadable means that the poll failed with Err.
	Unreadable
)

// Event is reported once at the start, and then after every poll.
type Event struct {
	Stage Stage
	Polls int
	Tab   browser.Tab
	Count int
	Err   error
}

// String words the event for a person. It may hold a page's text, which is not yet safe for a terminal.
func (e Event) String() string {
	switch e.Stage {
	case Sighted:
		return "A tab has arrived. Confirming…"
	case Ambiguous:
		return fmt.Sprintf("%d new tabs are in the group. Move the extras out, and leave the one to adopt.", e.Count)
	case Undrivable:
		return fmt.Sprintf("Tab %d cannot be driven: %v. Still waiting.", e.Tab.ID, e.Err)
	case Reopened:
		return "The group had emptied, so it was opened again."
	case Unreadable:
		return fmt.Sprintf("The group could not be read: %v. Still waiting.", e.Err)
	default:
		return "Waiting for a tab…"
	}
}

// Adopter runs adoptions on one connection, one at a time, and remembers the anchor: the blank tab that it opened so
// that there would be a group to move tabs into.
type Adopter struct {
	browser  *browser.Browser
	interval time.Duration
	anchor   atomic.Int64
	// opening counts the tabs that our own side is making, and own holds the ids of those that it has made.
	opening atomic.Int32
	own     sync.Map
}

// New returns an adopter that pauses for interval between polls. Zero means the interval that suits the bridge.
func New(b *browser.Browser, interval time.Duration) *Adopter {
	usual := 500 * time.Millisecond
	if b.Lacks(browser.Take) == "" {
		usual = 250 * time.Millisecond
	}
	return &Adopter{browser: b, interval: cmp.Or(interval, usual)}
}

// IgnoreNextTab keeps a tab that the caller is about to open from passing for one that the user moved in.
// The caller must then call opened, with the tab's id or 0.
func (a *Adopter) IgnoreNextTab() (opened func(id int64)) {
	a.opening.Add(1)
	return func(id int64) {
		a.own.Store(id, true)
		a.opening.Add(-1)
	}
}

// Wait waits, with no time limit, until the user has moved one tab into the group and it has answered a probe.
// Ending ctx cancels it at once, and leaves the connection usable.
func (a *Adopter) Wait(ctx context.Context, report func(Event)) (browser.Tab, error) {
	if !a.browser.Grouped() {
		return browser.Tab{}, session.NotSent.Errorf("this bridge has no tab group, so there is nothing to adopt a tab into")
	}
	baseline, err := a.browser.Group(ctx)
	if err == nil && len(baseline.Members()) == 0 {
		baseline, err = a.openGroup(ctx)
	}
	if err != nil {
		return browser.Tab{}, cmp.Or(ctx.Err(), err)
	}
	return a.confirm(ctx, newMachine(baseline), report)
}

// Take has a bridge that can do so take the tab itself, and confirms it as Wait does.
// Since nobody else is about to act, it gives up where Wait would go on waiting.
func (a *Adopter) Take(ctx context.Context, id int64, report func(Event)) (browser.Tab, error) {
	baseline, err := a.browser.Group(ctx)
	if err != nil {
		return browser.Tab{}, cmp.Or(ctx.Err(), err)
	}
	if err := finish(ctx, func(ctx context.Context) error {
		_, err := a.browser.Do(ctx, browser.Action{Verb: browser.Take, Tab: id})
		return err
	}); err != nil {
		return browser.Tab{}, err
	}
	m := newMachine(baseline)
	m.taken = true
	return a.confirm(ctx, m, report)
}

func (a *Adopter) confirm(ctx context.Context, m *machine, report func(Event)) (browser.Tab, error) {
	var event Event
	a.own.Clear() // earlier ones are in the baseline, or have left the group
	report(event)
	for polls := 1; ; polls++ {
		var adopted bool
		var err error
		event, adopted, err = a.poll(ctx, m, event)
		switch {
		case ctx.Err() != nil || err != nil:
			return browser.Tab{}, cmp.Or(ctx.Err(), err)
		case adopted:
			return event.Tab, nil
		case m.taken && event.Stage == Undrivable:
			return event.Tab, session.ToolError.Errorf("the tab was handed over, but cannot be driven: %w", event.Err)
		case m.taken && event.Stage == Waiting && polls > sightingsNeeded:
			return browser.Tab{}, session.ToolError.Errorf("the tab did not arrive in the group as a page that can be driven")
		}
		event.Polls = polls
		report(event)
		select {
		case <-ctx.Done():
			return browser.Tab{}, ctx.Err()
		case <-time.After(a.interval):
		}
	}
}

// poll returns an error only when waiting any longer is pointless.
func (a *Adopter) poll(ctx context.Context, m *machine, last Event) (event Event, adopted bool, err error) {
	group, err := a.browser.Group(ctx)
	if connectionGone(err) {
		return event, false, err
	}
	if err != nil {
		m.interrupt()
		return Event{Stage: Unreadable, Err: err}, false, nil //nolint:nilerr // the wait goes on
	}
	if a.opening.Load() > 0 {
		m.interrupt()
		return last, false, nil
	}
	for _, tab := range group {
		if _, ours := a.own.LoadAndDelete(tab.ID); ours {
			m.baseline[tab.ID] = true
		}
	}
	v := m.observe(group)
	switch {
	case v.groupGone:
		_, err = a.openGroup(ctx)
		m.baseline[a.Anchor()] = true
		return Event{Stage: Reopened}, false, err
	case len(v.newcomers) == 0:
		return Event{Stage: Waiting}, false, nil
	case len(v.newcomers) > 1:
		return Event{Stage: Ambiguous, Count: len(v.newcomers)}, false, nil
	}
	tab := v.newcomers[0]
	if !v.probe {
		if last.Stage == Undrivable && last.Tab.ID == tab.ID {
			return last, false, nil
		}
		return Event{Stage: Sighted, Tab: tab}, false, nil
	}
	_, err = a.browser.Do(ctx, browser.Action{Verb: browser.Evaluate, Tab: tab.ID, Text: "document.readyState", Poll: true})
	// A rule against scripts says nothing about whether the page can be driven.
	if err != nil && strings.HasPrefix(err.Error(), "BLOCKED_BY_POLICY") {
		_, err = a.browser.Do(ctx, browser.Action{Verb: browser.ReadOutline, Tab: tab.ID, Poll: true})
	}
	if err == nil || connectionGone(err) {
		return Event{Tab: tab}, err == nil, err
	}
	m.probeFailed()
	return Event{Stage: Undrivable, Tab: tab, Err: err}, false, nil
}

func connectionGone(err error) bool {
	return session.OutcomeOf(err) == session.NotSent && !errors.Is(err, context.DeadlineExceeded) ||
		errors.Is(err, browser.ErrNotConnected)
}

// finish lets a call that changes the browser run to its end after ctx has been cancelled, while the caller returns
// at once: abandoning the call would make its outcome unknown and cost the user the connection. The call's own
// timeout, or closing the session, ends the goroutine.
func finish(ctx context.Context, call func(context.Context) error) error {
	if ctx.Err() != nil {
		return ctx.Err()
	}
	done := make(chan error, 1)
	go func() { done <- call(context.WithoutCancel(ctx)) }()
	select {
	case err := <-done:
		return err
	case <-ctx.Done():
		return ctx.Err()
	}
}
