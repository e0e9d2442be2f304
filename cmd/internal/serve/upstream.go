package serve

import (
	"context"
	"errors"
	"sync"
	"sync/atomic"

	"cic/cmd/internal/bridge"
	"cic/session"
	"cic/session/browser"
)

// upstream is the connection to the bridge, made when needed and again after it is lost.
type upstream struct {
	connect func(context.Context, func()) (*bridge.Conn, error)
	fixed   []session.Tool
	changes chan<- struct{}
	notices chan<- session.Notice
	// sideBySide says that calls overlap, so that one's failure must not close the connection.
	sideBySide bool
	listed     atomic.Pointer[[]session.Tool]

	mu               sync.Mutex
	conn, subscribed *bridge.Conn
	// missed is set while the client holds a list that lacks the bridge's tools.
	missed bool
}

func (u *upstream) open(ctx context.Context) (*bridge.Conn, error) {
	u.mu.Lock()
	defer u.mu.Unlock()
	if u.conn != nil && u.conn.Err() == nil {
		return u.conn, nil
	}
	u.drop()
	conn, err := u.connect(ctx, u.toolsChanged)
	if err != nil {
		return nil, err
	}
	u.conn = conn
	conn.Notices(u.passOn)
	if u.missed {
		u.missed = false
		u.toolsChanged()
	}
	return conn, nil
}

func (u *upstream) passOn(notice session.Notice) {
	select {
	case u.notices <- notice:
	default: // the client has stopped reading
	}
}

func (u *upstream) close() {
	u.mu.Lock()
	defer u.mu.Unlock()
	u.drop()
}

// noteListing takes in whether the client was given the bridge's tools.
func (u *upstream) noteListing(failed bool) {
	u.mu.Lock()
	defer u.mu.Unlock()
	u.missed = failed
	if failed {
		u.drop()
	}
}

// drop is called with the lock held.
func (u *upstream) drop() {
	if u.conn != nil {
		_ = u.conn.Close() // the connection is given up either way
		u.conn = nil
		u.listed.Store(nil)
	}
}

func (u *upstream) toolsChanged() {
	u.listed.Store(nil)
	select {
	case u.changes <- struct{}{}:
	default:
	}
}

// tools may answer from the last listing, unless fresh is set.
func (u *upstream) tools(ctx context.Context, fresh bool) ([]session.Tool, error) {
	if u.fixed != nil || u.connect == nil {
		return u.fixed, nil
	}
	if listed := u.listed.Load(); listed != nil && !fresh {
		return *listed, nil
	}
	conn, err := u.open(ctx)
	if err != nil {
		return nil, err
	}
	tools, err := conn.Tools(ctx)
	if err != nil {
		return nil, session.NotSent.Errorf("cannot list its tools: %w", err)
	}
	u.listed.Store(&tools)
	return tools, nil
}

// call never repeats. After an unknown outcome the session refuses all else, so the next call gets a new one.
func (u *upstream) call(ctx context.Context, call session.Call) (*session.Result, error) {
	conn, err := u.open(ctx)
	if err != nil {
		return nil, err
	}
	result, err := conn.Call(ctx, call)
	u.mu.Lock()
	defer u.mu.Unlock()
	if call.Method == "cic/subscribe" && u.subscribed != conn {
		// A subscription ends with the connection that holds it, and the client must then make another.
		u.subscribed = conn
		go func() {
			<-conn.Done()
			u.passOn(session.Notice{Kind: "reset"})
		}()
	}
	cancelledRead := browser.OnlyReads(call) && errors.Is(err, context.Canceled)
	if session.OutcomeOf(err) == session.Unknown && !cancelledRead && !u.sideBySide {
		u.drop()
	}
	return result, err
}
