package host

import (
	"context"
	"testing"
	"testing/synctest"
	"time"

	"cic/session/builtin/internal/tools"
)

func TestAReplyIsKeptForItsGroupAndForAWhile(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var r replies
		expect := func(group, id, want string) {
			t.Helper()
			if got := r.outcome(t.Context(), group, []byte(`{"callId":"`+id+`"}`)).Meta.Outcome; got != want {
				t.Errorf("call %s of %s is %q, want %q", id, group, got, want)
			}
		}
		done := func(context.Context) tools.Result { return tools.Result{} }
		r.expect("ours", "first").run(t.Context(), done)
		time.Sleep(keepReplies / 2)
		r.expect("ours", "second").run(t.Context(), done)
		expect("ours", "first", "")
		expect("theirs", "first", "unknown")

		queued := r.expect("ours", "queued")
		expect("ours", "queued", "not sent")
		queued.run(t.Context(), func(context.Context) tools.Result {
			t.Error("a call ran after its client had been told that it never began")
			return tools.Result{}
		})

		time.Sleep(keepReplies/2 + time.Second)
		expect("ours", "first", "unknown")
		expect("ours", "second", "")
		time.Sleep(keepReplies)
		expect("ours", "second", "unknown")
	})
}
