package tools

import (
	"context"
	"errors"

	"cic/session"
	"cic/ui/internal/connection/link"
)

// leftTask is a call that the server may still be running, though its connection was lost.
type leftTask struct {
	id, tool    string
	reconnected bool
}

// note takes the error with which a call has ended.
func (t *leftTask) note(tool string, err error) {
	if left, is := errors.AsType[*session.LeftTaskError](err); is {
		*t = leftTask{id: left.ID, tool: tool}
	}
}

// pickUp follows the task again once the user has reconnected. That only reads, and so repeats nothing.
func (t *leftTask) pickUp(l *link.Link) {
	if t.id == "" || !t.reconnected || l.NeedsBridge() != "" {
		return
	}
	left, caller := *t, l.Caller()
	*t = leftTask{}
	l.Jobs().Do("Picking up "+left.tool, func(ctx context.Context) func() {
		_, err := caller.Call(ctx, session.FollowTask(left.id))
		return func() {
			t.note(left.tool, err)
			l.Report(err, left.tool+" has finished")
		}
	})
}
