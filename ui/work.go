package ui

import (
	"context"
	"errors"
	"fmt"
	"runtime/debug"
	"time"

	tea "github.com/charmbracelet/bubbletea"
)

// posted is a function from the background, for Update to run.
type posted func()

// post hands a function to Update. It blocks until Update takes it, so Update itself must never call it.
func (m *model) post(apply func()) { m.send(posted(apply)) }

// spawn runs work in a goroutine that shutDown waits for, and then, in Update, the function that it returns, if any.
func (m *model) spawn(work func() (apply func())) {
	m.workers.Go(func() {
		defer func() {
			// Quitting restores the terminal. Bubble Tea's own way out of a panic closes its reader while that still reads.
			if cause := recover(); cause != nil {
				crash := fmt.Errorf("%w: %v\n%s", tea.ErrProgramPanic, cause, debug.Stack())
				m.post(func() {
					m.crash = crash
					m.quit()
				})
			}
		}()
		if apply := work(); apply != nil {
			m.post(apply)
		}
	})
}

// nudge wakes whoever waits on a channel with room for one, and never blocks.
func nudge(wake chan<- struct{}) {
	select {
	case wake <- struct{}{}:
	default:
	}
}

// pause reports false if ctx ended first.
func pause(ctx context.Context, d time.Duration) bool {
	select {
	case <-ctx.Done():
		return false
	case <-time.After(d):
		return true
	}
}

// animate redraws ten times a second, but only while something with a spinner runs, or waits for its moment.
func (m *model) animate() {
	if m.ticking || m.jobs.running == nil && m.adoption == nil && len(m.interjections) == 0 && m.link.state != connecting {
		return
	}
	m.ticking = true
	m.spawn(func() func() {
		pause(m.ctx, 100*time.Millisecond)
		return func() { m.ticking = false }
	})
}

// job is something that the user asked of the browser. It may take several calls.
type job struct {
	label string
	// check, if set, may still refuse the job when its turn comes.
	check   func() error
	run     func(context.Context) (apply func())
	started time.Time
	cancel  context.CancelCauseFunc
}

// jobQueue runs jobs one at a time, so that keys pressed in a row act in that order.
type jobQueue struct {
	running *job
	waiting []*job
}

var errAbandoned = errors.New("you cancelled it")

func (q *jobQueue) abandon() {
	if q.running != nil {
		q.running.cancel(errAbandoned)
	}
	q.waiting = nil
}

// do queues a job on the present connection. Its result is dropped if that has been replaced meanwhile.
func (m *model) do(label string, run func(context.Context) (apply func())) {
	m.enqueue(&job{label: label, run: run})
}

func (m *model) enqueue(j *job) {
	if reason := m.needsBridge(); reason != "" {
		m.warn(reason)
		return
	}
	m.browsing.stopBackground()
	m.jobs.waiting = append(m.jobs.waiting, j)
	m.startNextJob()
}

func (m *model) startNextJob() {
	if m.jobs.running != nil || len(m.jobs.waiting) == 0 {
		return
	}
	next := m.jobs.waiting[0]
	if next.check != nil {
		if err := next.check(); err != nil {
			m.jobs.waiting = nil
			m.fail(err)
			return
		}
	}
	m.jobs.running, m.jobs.waiting = next, m.jobs.waiting[1:]
	ctx, cancel := context.WithCancelCause(m.link.ctx)
	next.started, next.cancel = time.Now(), cancel
	m.spawn(func() func() {
		defer cancel(nil)
		apply := next.run(ctx)
		return func() {
			if m.jobs.running != next {
				return
			}
			m.jobs.running = nil
			apply()
			m.link.pollNow()
			m.startNextJob()
		}
	})
}
