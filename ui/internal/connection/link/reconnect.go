package link

import (
	"context"
	"errors"
	"time"

	"cic/session/browser"
	"cic/ui/internal/core/loop"
)

const (
	// lookInterval is the pause between two looks for a host, which doubles while one is there but cannot be used.
	lookInterval = 250 * time.Millisecond
	// askInterval is the pause between two questions to a bridge that reaches no browser. Claude's takes as long to answer.
	askInterval = 10 * time.Second
)

// reconnector is how a connection that has lost its browser gets it back. It passes from one attempt to the next.
type reconnector struct {
	// returned reports whether the very browser that was lost can be reached again. It is nil where that cannot be told.
	returned func(context.Context) bool
	pause    time.Duration
}

// Ended reports whether the connection has, which a call can learn a moment before the state tells.
func (l *Link) Ended() bool {
	select {
	case <-l.now.conn.Done():
		return true
	default:
		return false
	}
}

// Awaiting reports whether the link will connect again by itself.
func (l *Link) Awaiting() bool {
	return l.now.state == NoBrowser || l.now.state == Down && l.now.reconnector.returned != nil
}

// awaitReturn looks once, and is called again by the Update that follows.
func (c *connection) awaitReturn(l *Link) {
	if c.looking || !l.Awaiting() {
		return
	}
	c.looking = true
	state, pause, returned := c.state, max(c.reconnector.pause, lookInterval), c.reconnector.returned
	if b := c.browser; state == NoBrowser {
		pause, returned = askInterval, func(ctx context.Context) bool {
			_, err := b.Group(ctx)
			return !errors.Is(err, browser.ErrNotConnected) && ctx.Err() == nil
		}
	}
	l.Spawn(func(ctx context.Context) func() {
		back := loop.Sleep(ctx, pause) && returned(ctx)
		return func() {
			c.looking = false
			// A call that has not ended may yet turn out to have an unknown outcome, after which only the user reconnects.
			quiet := c.jobs.running == nil && c.calling.Load() == 0
			if back && c.state == state && quiet {
				c.reconnector.pause = min(2*pause, askInterval)
				l.Connect(c.name)
			}
		}
	})
}
