package session

import (
	"context"
	"sync"
	"time"
)

// limit is a call's timeout. Unlike a context's deadline, it can wait for a person.
type limit struct {
	length time.Duration
	timer  *time.Timer
	cancel context.CancelCauseFunc

	mu sync.Mutex
	// paused counts the questions that wait for their answers.
	paused int
}

func withLimit(ctx context.Context, length time.Duration) (context.Context, *limit) {
	ctx, cancel := context.WithCancelCause(ctx)
	return ctx, &limit{length: length, cancel: cancel, timer: time.AfterFunc(length, func() { cancel(timeoutError(length)) })}
}

// pause stops the clock. It starts afresh when every pause has been resumed.
func (l *limit) pause() (resume func()) {
	l.adjust(1)
	return func() { l.adjust(-1) }
}

// renew starts the clock afresh, unless it is paused.
func (l *limit) renew() { l.adjust(0) }

func (l *limit) adjust(pauses int) {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.paused += pauses
	if l.paused > 0 {
		l.timer.Stop()
	} else {
		l.timer.Reset(l.length)
	}
}

func (l *limit) end() {
	l.adjust(1) // for good
	l.cancel(nil)
}

type timeoutError time.Duration

func (e timeoutError) Error() string { return "timed out after " + time.Duration(e).String() }
func (timeoutError) Unwrap() error   { return context.DeadlineExceeded }
