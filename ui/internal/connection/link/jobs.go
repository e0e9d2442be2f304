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

// Jobs runs those of one connection one at a time, so that keys pressed in a row act in that order.
type Jobs struct {
	link    *Link
	running *Job
	waiting []*Job
}

// Jobs returns the queue of the present connection.
func (l *Link) Jobs() *Jobs { return &l.now.jobs }

var errAbandoned = errors.New("you cancelled it")

// Running is the job that has its turn, or nil.
func (q *Jobs) Running() *Job { return q.running }

// Backlog reports whether jobs wait for their turn.
func (q *Jobs) Backlog() bool { return len(q.waiting) > 0 }

// DropWaiting forgets the jobs that have not begun, because what they assumed is no longer so.
func (q *Jobs) DropWaiting() {
	dropped := q.waiting
	q.waiting = nil
	for _, job := range dropped {
		if job.Dropped != nil {
			job.Dropped()
		}
	}
}

// Abandon cancels the running job and drops the rest.
func (q *Jobs) Abandon() {
	if job := q.Running(); job != nil {
		job.cancel(errAbandoned)
	}
	q.DropWaiting()
}

// Do queues a job that needs no check.
func (q *Jobs) Do(label string, run func(context.Context) (apply func())) {
	q.Enqueue(&Job{Label: label, Run: run})
}

// Enqueue queues a job. Its result is dropped if the connection has been replaced meanwhile.
func (q *Jobs) Enqueue(job *Job) { q.insert(len(q.waiting), job) }

// EnqueueNext is Enqueue, ahead of the jobs that wait. It is for one that follows from the job that has just ended.
func (q *Jobs) EnqueueNext(job *Job) { q.insert(0, job) }

func (q *Jobs) insert(at int, job *Job) {
	l := q.link
	if reason := l.NeedsBridge(); reason != "" {
		l.options.Status.Warn(reason)
		return
	}
	q.waiting = slices.Insert(q.waiting, at, job)
	l.uses.tell(l)
	q.startNext()
}

func (q *Jobs) startNext() {
	l := q.link
	if q.running != nil || len(q.waiting) == 0 {
		return
	}
	next := q.waiting[0]
	if next.Check != nil {
		if err := next.Check(); err != nil {
			q.DropWaiting()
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
			q.startNext()
		}
	})
}

// Perform queues one action, and says so when it is done.
func (l *Link) Perform(action browser.Action, doing, done string) {
	b := l.Browser()
	l.Jobs().Do(doing, func(ctx context.Context) func() {
		_, err := b.Do(ctx, action)
		return func() { l.Report(err, done) }
	})
}
