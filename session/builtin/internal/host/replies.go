package host

import (
	"context"
	"encoding/json"
	"slices"
	"sync"
	"time"

	"cic/session"
	"cic/session/builtin/internal/tools"
)

// The host outlives its clients, so it keeps its latest replies for one that has lost its own.
const (
	keepReplies   = 5 * time.Minute
	maxReplies    = 200
	maxReplyBytes = 8 << 20
)

// replies holds the calls that came with an id, oldest first.
type replies struct {
	mu    sync.Mutex
	calls []*keptCall
	// expiry drops the oldest call when its time is up.
	expiry *time.Timer
}

type keptCall struct {
	replies   *replies
	group, id string
	done      chan struct{}
	expires   time.Time

	// Guarded by the lock of replies.
	cancel    context.CancelFunc
	abandoned bool
	result    tools.Result
}

// expect makes room for a call's reply. It returns nil for a call with no id.
func (r *replies) expect(group, id string) *keptCall {
	if id == "" {
		return nil
	}
	call := &keptCall{replies: r, group: group, id: id, done: make(chan struct{}), expires: time.Now().Add(keepReplies)}
	r.mu.Lock()
	defer r.mu.Unlock()
	r.calls = append(r.calls, call)
	size := 0
	for i, kept := range slices.Backward(r.calls) {
		size += kept.result.Size()
		if size > maxReplyBytes || len(r.calls)-i > maxReplies {
			r.calls = slices.Delete(r.calls, 0, i+1)
			break
		}
	}
	if r.expiry == nil {
		r.expiry = time.AfterFunc(keepReplies, r.expire)
	}
	return call
}

func (r *replies) expire() {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.calls = slices.DeleteFunc(r.calls, func(call *keptCall) bool { return !time.Now().Before(call.expires) })
	r.expiry = nil
	if len(r.calls) > 0 {
		r.expiry = time.AfterFunc(time.Until(r.calls[0].expires), r.expire)
	}
}

func notBegun() tools.Result {
	return tools.Failure(session.NotSent, "the call was given up before it had done anything")
}

// run makes the call and keeps its result, unless its client has been told that it never began.
func (k *keptCall) run(ctx context.Context, call func(context.Context) tools.Result) tools.Result {
	if k == nil {
		return call(ctx)
	}
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	k.replies.mu.Lock()
	abandoned := k.abandoned
	k.cancel = cancel
	k.replies.mu.Unlock()
	result := notBegun()
	if !abandoned {
		result = call(ctx)
	}
	switch {
	case result.NotBegun:
		result = notBegun()
	case result.IsError && ctx.Err() != nil && !abandoned:
		result = tools.Failure(session.Unknown, "the call was given up while it was under way, and may or may not have taken effect")
	}
	k.replies.mu.Lock()
	defer k.replies.mu.Unlock()
	k.result = result
	close(k.done)
	return result
}

// outcome ends a call of the group if it still runs, and answers as that call did.
func (r *replies) outcome(ctx context.Context, group string, params json.RawMessage) tools.Result {
	var asked struct{ CallID string }
	_ = json.Unmarshal(params, &asked) // no call has the empty id
	r.mu.Lock()
	i := slices.IndexFunc(r.calls, func(call *keptCall) bool { return call.id == asked.CallID && call.group == group })
	if i < 0 {
		r.mu.Unlock()
		return tools.Failure(session.Unknown, "the host knows of no such call")
	}
	call := r.calls[i]
	cancel := call.cancel
	call.abandoned = true
	r.mu.Unlock()
	if cancel == nil {
		return notBegun()
	}
	cancel()
	select {
	case <-call.done:
		return call.result
	case <-ctx.Done():
		return tools.Failure(session.Unknown, "the call has not ended")
	}
}
