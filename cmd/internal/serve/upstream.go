package serve

import (
	"context"
	"sync/atomic"

	"cic/cmd/internal/bridge"
	"cic/session"
)

// upstream is the connection to the bridge, made when needed and again after it is lost.
type upstream struct {
	connect func(context.Context, func()) (*bridge.Conn, error)
	fixed   []session.Tool
	changes chan<- struct{}

	conn   *bridge.Conn
	listed atomic.Pointer[[]session.Tool]
	// missed is set while the client holds a list that lacks the bridge's tools.
	missed bool
}

func (u *upstream) open(ctx context.Context) (*bridge.Conn, error) {
	if u.conn != nil && u.conn.Err() == nil {
		return u.conn, nil
	}
	u.close()
	var err error
	if u.conn, err = u.connect(ctx, u.toolsChanged); err == nil && u.missed {
		u.missed = false
		u.toolsChanged()
	}
	return u.conn, err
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
	if session.OutcomeOf(err) == session.Unknown {
		u.close()
	}
	return result, err
}
