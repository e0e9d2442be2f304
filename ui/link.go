package ui

import (
	"context"
	"errors"
	"slices"
	"sync/atomic"
	"time"

	"cic/adopt"
	"cic/session"
	"cic/session/browser"
)

const (
	pollInterval = time.Second
	longestPoll  = 30 * time.Second
	leaveTimeout = 3 * time.Second
)

type linkState int

const (
	connecting linkState = iota
	ready
	// held follows an unknown outcome: polls go on, and actions wait for the user to reconnect.
	held
	// noBrowserBehind is a bridge that runs but reaches no browser.
	noBrowserBehind
	down
)

// link is one connection to a bridge. Reconnecting makes a new one.
type link struct {
	name  string
	state linkState
	// err says why the link is held or down, and pollErr why the last poll failed.
	err, pollErr error
	server       session.Server

	conn    Conn
	caller  session.Caller
	browser *browser.Browser
	adopter *adopt.Adopter
	// ours holds the tabs that the cockpit itself opened.
	ours map[int64]bool

	ctx    context.Context
	cancel context.CancelFunc
	wake   chan struct{}
	// halted tells a poll that is waiting for its time not to go ahead.
	halted atomic.Bool
	// reads numbers the readings of the group, and shownRead is the latest applied.
	reads     atomic.Int64
	shownRead int64
}

func noBrowser() *browser.Browser { return browser.New(nil, []session.Tool{}) }

func (l *link) pollNow() { nudge(l.wake) }

// leave tidies the anchor away, and returns a note if it had to stay.
func (l *link) leave() string {
	if l.adopter == nil {
		return ""
	}
	ctx, cancel := context.WithTimeout(l.ctx, leaveTimeout)
	defer cancel()
	return l.adopter.Leave(ctx)
}

// on posts a function that runs only if l is still the cockpit's link.
func (m *model) on(l *link, apply func()) {
	m.post(func() {
		if m.link == l {
			apply()
		}
	})
}

// connect replaces the link. It never picks a bridge itself, because each may be signed in as someone else.
func (m *model) connect(name string) {
	old := m.link
	if name != old.name {
		m.shelveForm()
	}
	l := &link{name: name, browser: noBrowser(), ours: map[int64]bool{}, wake: make(chan struct{}, 1)}
	l.ctx, l.cancel = context.WithCancel(m.ctx)
	m.jobs.abandon()
	m.cancelAdoption()
	m.browsing.stopBackground()
	m.dismiss(m.browsing.labels)
	m.link, m.jobs, m.browsing, m.notice = l, jobQueue{}, browsing{mode: m.browsing.mode}, notice{}
	if name == old.name && old.cancel != nil {
		if l.adopter = old.adopter; old.browser.Grouped() {
			l.ours = old.ours
		}
		old.cancel()
	} else if old.cancel != nil {
		m.refs, m.group.Notes = nil, map[int64]string{}
		m.tools.Set(nil)
		m.showGroup(nil)
		m.showLiveTabs(nil)
		m.spawn(func() func() {
			defer old.cancel()
			note := old.leave()
			return func() { m.warn(note) }
		})
	}
	m.advise()
	m.spawn(func() func() {
		err := m.serve(l)
		m.on(l, func() { m.setState(down, err) })
		return nil
	})
}

// serve owns the connection from its start to its end, and returns why it ended.
func (m *model) serve(l *link) error {
	changed := make(chan struct{}, 1)
	conn, err := m.options.Connect(l.ctx, l.name, &stderrLines{m: m}, func() { nudge(changed) })
	if err != nil {
		return err
	}
	defer conn.Close()
	tools, err := conn.Tools(l.ctx)
	if err != nil {
		return err
	}
	m.on(l, func() {
		l.conn, l.caller, l.server = conn, logged{m, l, conn}, conn.Server()
		m.setTools(tools)
		m.setState(ready, nil)
		m.poll(l, 0)
	})
	for {
		select {
		case <-changed:
			m.on(l, m.listTools)
		case <-conn.Done():
			return conn.Err()
		case <-l.ctx.Done():
			return l.ctx.Err()
		}
	}
}

func (m *model) setState(state linkState, err error) {
	// What may have happened matters more than the loss of the connection that usually comes with it.
	if m.link.state == held && state != ready {
		return
	}
	m.link.state, m.link.err = state, err
	m.link.halted.Store(state == down || state == noBrowserBehind)
	if state != ready {
		m.jobs.waiting, m.notice = nil, notice{}
	}
	m.advise()
}

func (m *model) listTools() {
	l := m.link
	m.spawn(func() func() {
		tools, err := l.conn.Tools(l.ctx)
		m.on(l, func() {
			if err != nil {
				m.fail(err)
			} else {
				m.setTools(tools)
			}
		})
		return nil
	})
}

func (m *model) setTools(tools []session.Tool) {
	l := m.link
	sameNames := slices.EqualFunc(tools, m.tools.All(), func(a, b session.Tool) bool { return a.Name == b.Name })
	if m.tools.Set(tools); sameNames && l.browser.Recognised() {
		return
	}
	earlier := l.adopter
	l.browser = browser.New(l.caller, append([]session.Tool{}, tools...))
	l.adopter = adopt.New(l.browser, m.options.AdoptInterval)
	if earlier != nil {
		l.adopter.Inherit(earlier.Anchor())
	}
	m.group.Ungrouped = l.browser.Recognised() && !l.browser.Grouped()
	m.advise()
	l.pollNow()
}

// readGroup reads the group in the background, and returns the function that shows it.
func (m *model) readGroup(ctx context.Context, l *link, b *browser.Browser) (apply func(), err error) {
	number := l.reads.Add(1)
	group, err := b.Group(ctx)
	return func() {
		if err == nil && m.link == l && number > l.shownRead {
			l.shownRead = number
			m.showGroup(group)
		}
	}, err
}

// poll reads the group after a delay, and schedules the next reading when this one has ended.
func (m *model) poll(l *link, delay time.Duration) {
	b := l.browser
	m.spawn(func() func() {
		select {
		case <-l.ctx.Done():
			return nil
		case <-l.wake:
		case <-time.After(delay):
		}
		switch {
		case l.halted.Load():
		case b.Recognised():
			show, err := m.readGroup(l.ctx, l, b)
			m.on(l, func() {
				show()
				m.polled(err, delay)
			})
		default:
			m.awaitBrowser(l, b)
		}
		return nil
	})
}

func (m *model) polled(err error, lastDelay time.Duration) {
	delay := pollInterval
	if m.link.pollErr = err; errors.Is(err, browser.ErrNotConnected) {
		m.setState(noBrowserBehind, err)
	} else if err != nil {
		delay = min(2*max(lastDelay, pollInterval), longestPoll)
	} else {
		m.readLiveTabs()
	}
	m.advise()
	m.poll(m.link, delay)
}

// awaitBrowser is the poll for a bridge that gains its tools only once it has been asked whether a browser is there.
func (m *model) awaitBrowser(l *link, b *browser.Browser) {
	arrived := b.Arrived(l.ctx)
	m.on(l, func() {
		switch {
		case l.browser != b: // the tools changed during the wait
			m.poll(l, 0)
			return
		case arrived:
			m.listTools()
		}
		m.poll(l, 3*pollInterval)
	})
}

// needsBridge says why no call can be made now, and is empty if one can.
func (m *model) needsBridge() string {
	switch m.link.state {
	case ready:
		return ""
	case connecting:
		return "the bridge is still connecting"
	case held:
		return m.say("a call's outcome is unknown; check the browser, then press {reconnect} to reconnect")
	default:
		return m.say("the bridge is not connected; {reconnect} tries again")
	}
}

// needs makes the Disabled function of an action that takes a verb.
func (m *model) needs(verb browser.Verb) func() string {
	return func() string {
		if reason := m.needsBridge(); reason != "" {
			return reason
		}
		return m.link.browser.Lacks(verb)
	}
}

// needsTab is needs, for a verb that acts on the current tab.
func (m *model) needsTab(verb browser.Verb) func() string {
	return func() string {
		if reason := m.needs(verb)(); reason != "" || m.currentTab().ID != 0 {
			return reason
		}
		return m.say("there is no current tab; {open} opens one")
	}
}
