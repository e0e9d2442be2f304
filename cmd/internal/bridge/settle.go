package bridge

import (
	"context"
	"crypto/rand"
	"fmt"
	"slices"
	"time"

	"cic/session"
)

// settleLimit bounds the question of what became of a call, for which a person who has cancelled is waiting.
const settleLimit = 3 * time.Second

// settler turns an unknown outcome into the true one, on a bridge that keeps its replies. It sends nothing twice.
// It sits below the guard, so a kept reply is judged, cleaned and logged like any other.
type settler struct {
	*session.Session
	// reopen makes a second connection to the same bridge, for when the first has been lost.
	reopen func(context.Context) (*session.Session, error)
}

func (s settler) Call(ctx context.Context, call session.Call) (*session.Result, error) {
	toolActs := !call.Poll && !call.Reads && call.Method == ""
	if !toolActs || !slices.Contains(s.Abilities(), "kept-replies") {
		return s.Session.Call(ctx, call)
	}
	call.ID = rand.Text()
	result, err := s.Session.Call(ctx, call)
	if session.OutcomeOf(err) != session.Unknown {
		return result, err
	}
	kept, keptErr := s.ask(ctx, call.ID)
	if kept == nil || string(kept.Meta["cic/outcome"]) == `"unknown"` {
		return nil, err
	}
	s.Settled()
	if kept.Meta["cic/outcome"] != nil {
		return nil, session.NotSent.Errorf("%s (%w)", kept.Text(), err)
	}
	return kept, keptErr
}

func (s settler) ask(ctx context.Context, id string) (*session.Result, error) {
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), settleLimit)
	defer cancel()
	conn := s.Session
	if conn.Err() != nil {
		second, err := s.reopen(ctx)
		if err != nil {
			return nil, err
		}
		defer second.Close()
		conn = second
	}
	return conn.Call(ctx, session.Call{Method: "cic/outcome", Args: fmt.Appendf(nil, `{"callId":%q}`, id), Reads: true})
}
