package session

import (
	"context"
	"slices"
	"sync"
)

// queue lets one call run at a time, in order of arrival, except that polls yield to everything else.
type queue struct {
	mu      sync.Mutex
	busy    bool
	waiting []*waiter
}

type waiter struct {
	poll bool
	turn chan struct{}
}

func (q *queue) acquire(ctx context.Context, poll bool) error {
	q.mu.Lock()
	if !q.busy {
		q.busy = true
		q.mu.Unlock()
		return nil
	}
	w := &waiter{poll, make(chan struct{})}
	q.waiting = append(q.waiting, w)
	q.mu.Unlock()

	select {
	case <-w.turn:
		return nil
	case <-ctx.Done():
	}
	q.mu.Lock()
	defer q.mu.Unlock()
	if i := slices.Index(q.waiting, w); i >= 0 {
		q.waiting = slices.Delete(q.waiting, i, i+1)
	} else {
		q.handOver() // the turn came as we gave up
	}
	return context.Cause(ctx)
}

func (q *queue) release() {
	q.mu.Lock()
	defer q.mu.Unlock()
	q.handOver()
}

func (q *queue) handOver() {
	if len(q.waiting) == 0 {
		q.busy = false
		return
	}
	next := max(0, slices.IndexFunc(q.waiting, func(w *waiter) bool { return !w.poll }))
	close(q.waiting[next].turn)
	q.waiting = slices.Delete(q.waiting, next, next+1)
}
