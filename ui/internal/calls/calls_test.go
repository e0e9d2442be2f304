package calls

import (
	"context"
	"strings"
	"testing"
	"testing/synctest"

	tea "github.com/charmbracelet/bubbletea"

	"cic/session"
	"cic/session/guard"
	"cic/ui/internal/core/loop"
	"cic/ui/internal/core/view"
)

type answering struct{}

func (answering) Call(context.Context, session.Call) (*session.Result, error) {
	return session.ParseResult([]byte(`{"content":[{"type":"text","text":"done"}]}`))
}

// withCalls gives a test an empty log, and a function that does what Update would.
func withCalls(t *testing.T, test func(t *testing.T, c *Calls, settle func())) {
	synctest.Test(t, func(t *testing.T) {
		work, posted := loop.New(), make(chan loop.Posted, 100)
		work.Send = func(message tea.Msg) { posted <- message.(loop.Posted) }
		test(t, New(work, new(view.Display)), func() {
			for synctest.Wait(); len(posted) > 0; synctest.Wait() {
				(<-posted)()
			}
		})
	})
}

func TestPollsAreNotLoggedAndIncidentalCallsLeaveTheResultOnShow(t *testing.T) {
	withCalls(t, func(t *testing.T, c *Calls, settle func()) {
		for tool, purpose := range map[string]Purpose{"click": {}, "read": {Incidental: true}, "poll": {Poll: true}} {
			if _, err := c.Record(answering{}).Call(purpose.In(t.Context()), session.Call{Tool: tool}); err != nil {
				t.Fatal(err)
			}
		}
		settle()
		if latest := c.Latest.Record; c.Log.Len() != 2 || latest.Call.Tool != "click" || !latest.Ended {
			t.Error(c.Log.Len(), latest)
		}
	})
}

func TestWhatTurnsOutToBeAPasswordLeavesItsRecord(t *testing.T) {
	withCalls(t, func(t *testing.T, c *Calls, settle func()) {
		_, err := c.Record(answering{}).Call(t.Context(), session.Call{Tool: "form_input", Args: []byte(`{"tabId":1,"ref":"ref_1","value":"hunter2"}`)})
		settle()
		record := c.Latest.Record
		if err != nil || !strings.Contains(string(record.Call.Args), "hunter2") {
			t.Fatal(err, record)
		}
		c.Hide(record)
		if settle(); strings.Contains(string(record.Call.Args), "hunter2") {
			t.Errorf("%s", record.Call.Args)
		}
	})
}

func TestAnotherClientsCallIsOneRecordFromStartToEnd(t *testing.T) {
	withCalls(t, func(t *testing.T, c *Calls, _ func()) {
		entry := guard.Entry{ID: "7", Client: "agent", Tool: "navigate"}
		c.AddOthers([]guard.Entry{entry})
		record := c.Log.Running("7")
		entry.Outcome, entry.Reason = session.NotSent.String(), "rule 2"
		c.AddOthers([]guard.Entry{entry})
		if c.Log.Len() != 1 || !record.Ended || session.OutcomeOf(record.Err) != session.NotSent {
			t.Error(c.Log.Len(), record)
		}
	})
}
