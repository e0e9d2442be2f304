package serve

import (
	"context"
	"errors"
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

	conn, subscribed *bridge.Conn
	listed           atomic.Pointer[[]session.Tool]
	// missed is set while the client holds a list that lacks the bridge's tools.
	missed bool
}

func (u *upstream) open(ctx context.Context) (*bridge.Conn, error) {
	if u.conn != nil && u.conn.Err() == nil {
		return u.conn, nil
	}
	u.close()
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
	if call.Method == "cic/subscribe" && u.subscribed != conn {
		// A subscription ends with the connection that holds it, and the client must then make another.
		u.subscribed = conn
		go func() {
			<-conn.Done()
			u.passOn(session.Notice{Kind: "reset"})
		}()
	}
	cancelledRead := browser.OnlyReads(call) && errors.Is(err, context.Canceled)
	if session.OutcomeOf(err) == session.Unknown && !cancelledRead {
		u.close()
	}
	return result, err
}
