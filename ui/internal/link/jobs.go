package link

import (
	"context"
	"errors"
	"slices"
	"sync/atomic"
	"time"

	"cic/session"
	"cic/session/browser"
)

// Job is something that the user asked of the browser. It may take several calls.
type Job struct {
	// Label says what is going on, as in "Closing the tab".
	Label string
	// Check, if set, may still refuse the job when its turn comes.
	Check func() error
	// Run works in the background, and returns the function that Update then runs.
	Run func(context.Context) (apply func())
	// Dropped, if set, is called when the job is taken off the queue before its turn.
	Dropped func()

	progress *atomic.Pointer[session.Progress]
	started  time.Time
	cancel   context.CancelCauseFunc
}

// Took is how long the job has been running.
func (j *Job) Took() time.Duration { return time.Since(j.started) }

// queue runs jobs one at a time, so that keys pressed in a row act in that order.
type queue struct {
	running *Job
	waiting []*Job
}

var errAbandoned = errors.New("you cancelled it")

// Running is the job that has its turn, or nil.
func (l *Link) Running() *Job { return l.now.jobs.running }

// Backlog reports whether jobs wait for their turn.
func (l *Link) Backlog() bool { return len(l.now.jobs.waiting) > 0 }

// DropWaiting forgets the jobs that have not begun, because what they assumed is no longer so.
func (l *Link) DropWaiting() {
	dropped := l.now.jobs.waiting
	l.now.jobs.waiting = nil
	for _, job := range dropped {
		if job.Dropped != nil {
			job.Dropped()
		}
	}
}

// Abandon cancels the running job and drops the rest.
func (l *Link) Abandon() {
	if job := l.Running(); job != nil {
		job.cancel(errAbandoned)
	}
	l.DropWaiting()
}

// Do queues a job that needs no check.
func (l *Link) Do(label string, run func(context.Context) (apply func())) {
	l.Enqueue(&Job{Label: label, Run: run})
}

// Perform queues one action, and says so when it is done.
func (l *Link) Perform(action browser.Action, doing, done string) {
	b := l.Browser()
	l.Do(doing, func(ctx context.Context) func() {
		_, err := b.Do(ctx, action)
		return func() { l.Report(err, done) }
	})
}

// Enqueue queues a job on the present connection. Its result is dropped if that has been replaced meanwhile.
func (l *Link) Enqueue(job *Job) { l.insert(len(l.now.jobs.waiting), job) }

// EnqueueNext is Enqueue, ahead of the jobs that wait. It is for one that follows from the job that has just ended.
func (l *Link) EnqueueNext(job *Job) { l.insert(0, job) }

func (l *Link) insert(at int, job *Job) {
	if reason := l.NeedsBridge(); reason != "" {
		l.options.Status.Warn(reason)
		return
	}
	l.now.jobs.waiting = slices.Insert(l.now.jobs.waiting, at, job)
	l.uses.tell(l)
	l.startNext()
}

func (l *Link) startNext() {
	q := &l.now.jobs
	if q.running != nil || len(q.waiting) == 0 {
		return
	}
	next := q.waiting[0]
	if next.Check != nil {
		if err := next.Check(); err != nil {
			l.DropWaiting()
			l.Fail(err)
			return
		}
	}
	q.running, q.waiting = next, q.waiting[1:]
	ctx, cancel := context.WithCancelCause(l.now.ctx)
	next.progress = &l.now.progress
	next.progress.Store(nil)
	next.started, next.cancel = time.Now(), cancel
	l.Spawn(func(context.Context) func() {
		defer cancel(nil)
		apply := next.Run(ctx)
		return func() {
			q.running = nil
			apply()
			l.startNext()
		}
	})
}
