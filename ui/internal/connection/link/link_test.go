package link

import (
	"context"
	"errors"
	"io"
	"slices"
	"strings"
	"testing"
	"testing/synctest"

	tea "github.com/charmbracelet/bubbletea"

	"cic/session"
	"cic/session/browser"
	"cic/ui/internal/core/action"
	"cic/ui/internal/core/loop"
	"cic/ui/internal/core/status"
)

// fakeConn has no tools. Its call "lost" has an unknown outcome.
type fakeConn struct{ done chan struct{} }

func (fakeConn) Call(_ context.Context, call session.Call) (*session.Result, error) {
	if call.Tool == "lost" {
		return nil, session.Unknown.Errorf("no reply to %s", call.Args)
	}
	return &session.Result{}, nil
}

func (fakeConn) Tools(context.Context) ([]session.Tool, error) { return nil, nil }
func (fakeConn) Server() session.Server                        { return session.Server{} }
func (c fakeConn) Done() <-chan struct{}                       { return c.done }
func (fakeConn) Err() error                                    { return io.EOF }
func (fakeConn) Close() error                                  { return nil }

type fixture struct {
	*Link
	conn   fakeConn
	posted chan loop.Posted
	status status.Line
}

// withLink runs a test on a link that is ready.
func withLink(t *testing.T, test func(*testing.T, *fixture)) {
	synctest.Test(t, func(t *testing.T) {
		work, f := loop.New(), &fixture{conn: fakeConn{make(chan struct{})}, posted: make(chan loop.Posted, 100)}
		work.Send = func(message tea.Msg) { f.posted <- message.(loop.Posted) }
		f.Link = New(Options{
			Loop: work, Status: &f.status, Actions: new(action.Table),
			Dial:   func(context.Context, string, io.Writer, func()) (Conn, error) { return f.conn, nil },
			Record: func(next session.Caller) session.Caller { return next },
			Stderr: func() io.Writer { return io.Discard },
		})
		defer func() {
			if err := work.Stop(); err != nil {
				t.Error(err)
			}
		}()
		f.Connect("first")
		f.settle()
		test(t, f)
	})
}

// settle does what Update would, until all background work waits.
func (f *fixture) settle() {
	for synctest.Wait(); len(f.posted) > 0; synctest.Wait() {
		(<-f.posted)()
	}
}

func (f *fixture) call(call session.Call) {
	caller := f.Caller()
	f.Jobs().Do("Calling", func(ctx context.Context) func() {
		_, err := caller.Call(ctx, call)
		return func() { f.Report(err, "Called") }
	})
}

// noting is a job that adds its name to a list when it ends, which is not before the gate opens.
func noting(ended *[]string, name string, gate <-chan struct{}) *Job {
	return &Job{Dropped: func() { *ended = append(*ended, "dropped "+name) }, Run: func(ctx context.Context) func() {
		select {
		case <-gate:
		case <-ctx.Done():
			name = "cancelled " + name
		}
		return func() { *ended = append(*ended, name) }
	}}
}

func TestJobsRunOneAtATimeInOrder(t *testing.T) {
	withLink(t, func(t *testing.T, f *fixture) {
		var ended []string
		gate, open := make(chan struct{}), make(chan struct{})
		close(open)
		f.Jobs().Enqueue(noting(&ended, "slow", gate))
		f.Jobs().Enqueue(noting(&ended, "last", open))
		f.Jobs().EnqueueNext(noting(&ended, "urgent", open))
		if f.settle(); ended != nil {
			t.Errorf("%v overtook the running job", ended)
		}
		close(gate)
		if f.settle(); !slices.Equal(ended, []string{"slow", "urgent", "last"}) {
			t.Error(ended)
		}
	})
}

func TestAbandoningCancelsTheRunningJobAndDropsTheRest(t *testing.T) {
	withLink(t, func(t *testing.T, f *fixture) {
		var ended []string
		f.Jobs().Enqueue(noting(&ended, "a", nil))
		f.Jobs().Enqueue(noting(&ended, "b", nil))
		f.Jobs().Abandon()
		if f.settle(); !slices.Equal(ended, []string{"dropped b", "cancelled a"}) {
			t.Error(ended)
		}
	})
}

func TestAFailedCheckDropsTheJobsBehindIt(t *testing.T) {
	withLink(t, func(t *testing.T, f *fixture) {
		var ended []string
		gate := make(chan struct{})
		refused := noting(&ended, "b", gate)
		refused.Check = func() error { return errors.New("the page has changed") }
		for _, job := range []*Job{noting(&ended, "a", gate), refused, noting(&ended, "c", gate)} {
			f.Jobs().Enqueue(job)
		}
		close(gate)
		f.settle()
		if !slices.Equal(ended, []string{"a", "dropped b", "dropped c"}) || !strings.Contains(f.status.Text, "page has changed") {
			t.Error(ended, f.status.Text)
		}
	})
}

func TestAJobOfAnEarlierConnectionChangesNothing(t *testing.T) {
	withLink(t, func(t *testing.T, f *fixture) {
		var ended []string
		f.Jobs().Enqueue(noting(&ended, "old", nil))
		f.Connect("first")
		if f.settle(); ended != nil || f.NeedsBridge() != "" {
			t.Error(ended, f.NeedsBridge())
		}
	})
}

func TestAnUnknownOutcomeHoldsActionsUntilReconnecting(t *testing.T) {
	withLink(t, func(t *testing.T, f *fixture) {
		f.call(session.Call{Tool: "lost", Poll: true})
		if f.settle(); f.NeedsBridge() != "" {
			t.Fatal("a lost poll holds the link")
		}
		var ended []string
		f.call(session.Call{Tool: "lost", Args: []byte(`{"text":"hunter2"}`), Private: true})
		f.Jobs().Enqueue(noting(&ended, "typed ahead", nil))
		f.settle()
		close(f.conn.done) // the loss of the connection must not hide the doubt
		f.settle()
		state, why := f.State()
		if state != Held || strings.Contains(why.Error(), "hunter2") || !slices.Equal(ended, []string{"dropped typed ahead"}) {
			t.Error(state, why, ended)
		}
		if f.Jobs().Enqueue(noting(&ended, "later", nil)); f.Jobs().Running() != nil {
			t.Error("a job runs while the link is held")
		}
		f.conn = fakeConn{make(chan struct{})}
		f.Connect("first")
		if f.settle(); f.NeedsBridge() != "" {
			t.Error(f.NeedsBridge())
		}
	})
}

func TestTheCurrentTabIsKeptByItsID(t *testing.T) {
	withLink(t, func(t *testing.T, f *fixture) {
		show := func(ids ...int64) {
			var group browser.Group
			for _, id := range ids {
				group = append(group, browser.Tab{ID: id})
			}
			f.setGroup(group)
		}
		expect := func(when string, id int64) {
			t.Helper()
			if got := f.Current().ID; got != id {
				t.Errorf("%s, the current tab is %d and not %d", when, got, id)
			}
		}
		show(1, 2, 3)
		f.MakeCurrent(2)
		f.MakeCurrent(9)
		expect("after choosing one outside the group", 2)
		show(4, 3, 2, 1)
		expect("after a new order", 2)
		f.NoteNewTab(4)
		f.Step(1)
		expect("after a step to one just opened", 4)
		f.Step(-1)
		expect("after a step around the end", 1)
		show(4, 3)
		expect("after it has closed", 3)
		show()
		expect("in an empty group", 0)
	})
}

func TestAPrivateTextLeavesAnErrorAndItsOutcomeStays(t *testing.T) {
	for _, private := range []string{"hunter2", "42"} {
		err := Without(session.Unknown.Errorf("cannot type %s", private), private, "…")
		if strings.Contains(err.Error(), private) || session.OutcomeOf(err) != session.Unknown {
			t.Error(err, session.OutcomeOf(err))
		}
	}
}
