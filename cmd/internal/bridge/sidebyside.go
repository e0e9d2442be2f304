package bridge

import (
	"context"
	"sync/atomic"

	"cic/session"
)

// sideBySide lets calls to the built-in bridge overlap. A session runs one call at a time, so a call that finds the
// first one busy gets a session of its own, which costs about a millisecond.
type sideBySide struct {
	settler
	busy atomic.Bool
	// subscribed keeps all calls on the first session, since a notice is sent only after a reading on its own connection.
	subscribed atomic.Bool
}

func (s *sideBySide) Call(ctx context.Context, call session.Call) (*session.Result, error) {
	if call.Method == "cic/subscribe" {
		s.subscribed.Store(true)
	}
	if free := s.busy.CompareAndSwap(false, true); free || s.subscribed.Load() {
		if free {
			defer s.busy.Store(false)
		}
		// An unknown outcome is its caller's to weigh, and must not hold up other tabs.
		defer s.Settled()
		return s.settler.Call(ctx, call)
	}
	own, err := s.reopen(ctx)
	if err != nil {
		return nil, session.NotSent.Errorf("%w", err)
	}
	defer own.Close()
	return settler{own, s.reopen}.Call(ctx, call)
}
