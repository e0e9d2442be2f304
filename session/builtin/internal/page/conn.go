package page

import (
	"context"
	"errors"
	"maps"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"cic/session/builtin/internal/chrome"
	"cic/session/internal/privacy"
)

// conn is the debugger's connection to one tab, and what every part of a Tab needs to know of it.
type conn struct {
	pool       *Pool
	id         int
	group      atomic.Int64
	groupTitle atomic.Pointer[string]
	inFront    atomic.Bool

	// turn is held by the one call that uses the page.
	turn chan struct{}

	// mu guards the members below, and those of each part that say so.
	mu sync.Mutex
	// changed is closed, and replaced, whenever something that mu guards has changed.
	changed chan struct{}
	// interrupt ends the call whose turn it is.
	interrupt       context.CancelCauseFunc
	attached, ready bool
	crashed         bool
	// watched says that a client wants to hear of changes to the page.
	watched bool
	// muted says that the browser sends no events of scripts: neither the console's, nor those of new worlds.
	muted  bool
	dialog *Dialog
	main   mainFrame
	// sessions maps each frame that runs in a process of its own to its DevTools session.
	sessions map[string]string
}

// ID is the browser's id for the tab.
func (c *conn) ID() int { return c.id }

// update changes the tab's state and wakes whoever awaits it.
func (c *conn) update(change func()) {
	c.mu.Lock()
	defer c.mu.Unlock()
	change()
	close(c.changed)
	c.changed = make(chan struct{})
}

// peek reads the tab's state.
func peek[T any](c *conn, read func() T) T {
	c.mu.Lock()
	defer c.mu.Unlock()
	return read()
}

// await reports whether the condition, which may read the tab's state, came true before the limit or the context's end.
func (c *conn) await(ctx context.Context, limit time.Duration, condition func() bool) bool {
	timer := time.NewTimer(limit)
	defer timer.Stop()
	for {
		c.mu.Lock()
		met, changed := condition(), c.changed
		c.mu.Unlock()
		if met {
			return true
		}
		select {
		case <-changed:
		case <-timer.C:
			return false
		case <-ctx.Done():
			return false
		}
	}
}

// send starts a DevTools command. The empty session is the tab's own.
func (c *conn) send(session, method string, params object) chrome.Pending {
	return c.pool.link.SendCommand(chrome.Command{Tab: c.id, Session: session, Method: method, Params: params})
}

func (c *conn) call(ctx context.Context, session, method string, params object, result any) error {
	if ctx.Err() != nil {
		return context.Cause(ctx)
	}
	return c.send(session, method, params).Wait(ctx, result)
}

func (c *conn) describe(ctx context.Context) (tab chrome.Tab, err error) {
	err = c.pool.link.Call(ctx, &tab, "tabs.get", c.id)
	return tab, err
}

// allSessions names the session of the tab and those of its frames.
func (c *conn) allSessions() []string { return slices.AppendSeq([]string{""}, maps.Values(c.sessions)) }

// announce is called with the tab's state locked.
func (c *conn) announce(change Change) { c.pool.onChange(*c.groupTitle.Load(), c.id, change) }

func (c *conn) addBinding(session string) {
	c.send(session, "Runtime.addBinding", object{"name": changeBinding, "executionContextName": agentWorld})
}

// URL is the address of the top document.
func (c *conn) URL() string { return peek(c, func() string { return c.main.url }) }

// showsPDF reports whether the top document is one. It may be called at any time.
func (c *conn) showsPDF() bool {
	return peek(c, func() bool { return c.main.mimeType == "application/pdf" })
}

// admitTab fails if the tab has gone to a hidden site since the guard judged the call.
func (c *conn) admitTab(ctx context.Context) error {
	if privacy.From(ctx).Hides(c.URL()) {
		return errMovedOn
	}
	return nil
}

// untilLeaving bounds a question to the page, since one that is being left may never answer.
func (c *conn) untilLeaving(ctx context.Context, limit time.Duration) (context.Context, context.CancelFunc) {
	ctx, cancel := context.WithTimeout(ctx, limit)
	go func() {
		c.await(ctx, limit, func() bool { return c.main.leaving })
		cancel()
	}()
	return ctx, cancel
}

func (c *conn) hasClosed(ctx context.Context) bool {
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), startLimit)
	defer cancel()
	_, err := c.describe(ctx)
	_, refused := errors.AsType[chrome.Refusal](err)
	return refused
}

// Dialog returns the open dialog, or nil. It may be called at any time.
func (c *conn) Dialog() *Dialog { return peek(c, func() *Dialog { return c.dialog }) }
