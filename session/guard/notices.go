package guard

import (
	"sync"
	"time"

	"cic/session"
)

// Abilities passes on what the guarded bridge has declared.
func (g *Guard) Abilities() []string {
	if declaring, can := g.next.(interface{ Abilities() []string }); can {
		return declaring.Abilities()
	}
	return nil
}

// Notices passes on the guarded bridge's notices. While cic is paused they are held back, since a bridge sends each
// only once.
func (g *Guard) Notices(receive func(session.Notice)) (stop func()) {
	source, sends := g.next.(interface {
		Notices(func(session.Notice)) func()
	})
	if !sends {
		return func() {}
	}
	gate := &noticeGate{home: g.Home, receive: receive, held: map[session.Notice]bool{}}
	gate.timer = time.AfterFunc(followInterval, gate.release)
	stopSource := source.Notices(gate.pass)
	return func() {
		stopSource()
		gate.mu.Lock()
		defer gate.mu.Unlock()
		clear(gate.held)
		gate.timer.Stop()
	}
}

type noticeGate struct {
	home    Home
	receive func(session.Notice)
	// timer looks whether the pause is over, while anything is held.
	timer *time.Timer

	mu   sync.Mutex
	held map[session.Notice]bool
}

func (n *noticeGate) pass(notice session.Notice) {
	n.mu.Lock()
	defer n.mu.Unlock()
	if !n.home.Paused() {
		n.receive(notice)
		return
	}
	n.held[notice] = true
	n.timer.Reset(followInterval)
}

func (n *noticeGate) release() {
	n.mu.Lock()
	defer n.mu.Unlock()
	if len(n.held) > 0 && n.home.Paused() {
		n.timer.Reset(followInterval)
		return
	}
	for notice := range n.held {
		n.receive(notice)
	}
	clear(n.held)
}
