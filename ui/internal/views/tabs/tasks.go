package tabs

import (
	"context"

	"cic/ui/internal/core/loop"
	"cic/ui/internal/display/draw"
)

// task is something that the user asked of the hosts, such as closing tabs.
type task struct {
	label string
	// plan runs in Update when the task's turn comes. work, unless it is nil, then runs in the background, and apply
	// in Update again.
	plan func() (work func(context.Context) (apply func()))
}

// tasks run one at a time, so that keys pressed in a row act in that order. They do not go through the link's
// queue of jobs, since they need no bridge.
type tasks struct {
	loop *loop.Loop
	// queue begins with the one that is running, which cancel ends.
	queue  []task
	cancel context.CancelFunc
}

func (t *tasks) add(label string, plan func() func(context.Context) func()) {
	t.queue = append(t.queue, task{label, plan})
	if len(t.queue) == 1 {
		t.start()
	}
}

func (t *tasks) start() {
	if len(t.queue) == 0 {
		return
	}
	work := t.queue[0].plan()
	if work == nil {
		t.next()
		return
	}
	ctx, cancel := context.WithCancel(t.loop.Context())
	t.cancel = cancel
	t.loop.Spawn(func() func() {
		defer cancel()
		apply := work(ctx)
		return func() {
			apply()
			t.next()
		}
	})
}

func (t *tasks) next() {
	t.queue = t.queue[1:]
	t.start()
}

func (t *tasks) progress() string {
	if len(t.queue) == 0 {
		return ""
	}
	return draw.Spinner() + " " + t.queue[0].label + "…"
}

func (t *tasks) abandon() bool {
	if len(t.queue) == 0 {
		return false
	}
	t.queue = t.queue[:1]
	t.cancel()
	return true
}
