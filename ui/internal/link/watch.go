package link

import (
	"context"
	"errors"
	"sync/atomic"
	"time"

	"cic/session/browser"
	"cic/ui/internal/loop"
)

const (
	pollInterval = time.Second
	longestPoll  = 30 * time.Second
)

// watch is the state of reading the group again and again.
type watch struct {
	wake chan struct{}
	// halted tells a poll that is waiting for its time not to go ahead.
	halted *atomic.Bool
	// reads numbers the readings of the group, and shownRead is the latest applied.
	reads     *atomic.Int64
	shownRead int64
}

func newWatch() watch {
	return watch{wake: make(chan struct{}, 1), halted: new(atomic.Bool), reads: new(atomic.Int64)}
}

// PollNow has the group read without waiting for its time.
func (l *Link) PollNow() { loop.Wake(l.now.wake) }

// poll reads the group after a delay, and schedules the next reading when this one has ended.
func (l *Link) poll(delay time.Duration) {
	c, b, readGroup := l.now, l.now.browser, l.GroupReader()
	l.Spawn(func(ctx context.Context) func() {
		select {
		case <-ctx.Done():
			return func() {}
		case <-c.wake:
		case <-time.After(delay):
		}
		if c.halted.Load() {
			return func() {}
		}
		if !b.Recognised() {
			arrived := b.Arrived(ctx)
			return func() { l.awaited(b, arrived) }
		}
		show, err := readGroup(ctx)
		return func() {
			show()
			l.polled(err, delay)
		}
	})
}

func (l *Link) polled(err error, lastDelay time.Duration) {
	delay := pollInterval
	l.now.readErr = err
	if errors.Is(err, browser.ErrNotConnected) {
		l.setState(NoBrowser, err)
	} else if err != nil {
		delay = min(2*max(lastDelay, pollInterval), longestPoll)
	}
	l.poll(delay)
}

// awaited ends the poll of a bridge that gains its tools only once it has been asked whether a browser is there.
func (l *Link) awaited(asked *browser.Browser, arrived bool) {
	switch {
	case l.now.browser != asked: // the tools changed during the wait
		l.poll(0)
		return
	case arrived:
		l.ListTools()
	}
	l.poll(3 * pollInterval)
}
