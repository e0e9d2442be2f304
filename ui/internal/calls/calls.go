// Package calls records the calls of this run as they are made, and keeps the latest result ready for any view to show.
package calls

import (
	"bytes"
	"context"
	"io"
	"time"

	"cic/session"
	"cic/session/browser"
	"cic/session/guard"
	"cic/ui/internal/calls/history"
	"cic/ui/internal/calls/result"
	"cic/ui/internal/calls/script"
	"cic/ui/internal/core/loop"
	"cic/ui/internal/core/view"
	"cic/ui/internal/display/draw"
)

// Calls is the log, and the panes that show a call's result.
type Calls struct {
	Log      history.Log
	Stderr   history.Stderr
	Messages Messages
	// Latest shows the last call that the user asked for, and Selected the one that is selected in the log.
	Latest, Selected result.Pane

	loop      *loop.Loop
	display   *view.Display
	passwords history.Passwords
	// fullURLs is how the panes were last prepared.
	fullURLs bool
}

// New returns an empty log.
func New(work *loop.Loop, display *view.Display) *Calls { return &Calls{loop: work, display: display} }

// Purpose says why the calls under a context are made.
type Purpose struct {
	// Incidental calls follow from an action, as reading the page again does. They leave its result on show.
	Incidental bool
	// Poll makes them background reads, which no log keeps.
	Poll bool
	// HidePasswords takes those that have been typed out of the replies. It is for the console and the network, since
	// a page's own text must stay as the page shows it.
	HidePasswords bool
	Replay        *browser.Replay
	Step          *script.Step
	// Records, if set, collects the calls' records. Only Update may look at it.
	Records *[]*history.Record
}

type purposeKey struct{}

// In returns a context that carries the purpose.
func (p Purpose) In(ctx context.Context) context.Context {
	return context.WithValue(ctx, purposeKey{}, p)
}

// Record returns the layer that puts every call but a poll into the log.
func (c *Calls) Record(next session.Caller) session.Caller { return recorder{c, next} }

type recorder struct {
	*Calls
	next session.Caller
}

func (r recorder) Call(ctx context.Context, call session.Call) (*session.Result, error) {
	purpose, _ := ctx.Value(purposeKey{}).(Purpose)
	call.Poll = call.Poll || purpose.Poll
	reply, err := r.send(ctx, call, purpose)
	if purpose.HidePasswords {
		reply = r.passwords.Known().Scrub(reply)
	}
	return reply, err
}

func (r recorder) send(ctx context.Context, call session.Call, purpose Purpose) (*session.Result, error) {
	if call.Poll || call.Step != nil { // see Add
		return r.next.Call(ctx, call)
	}
	record := history.Start(call)
	record.Replay, record.Step, record.Incidental = purpose.Replay, purpose.Step, purpose.Incidental
	running := *record
	r.loop.Post(func() { r.begin(record, purpose) })
	reply, err := r.next.Call(ctx, call)
	running.End(reply, err)
	r.passwords.Filter(call, &running)
	r.loop.Post(func() {
		running.ID, running.Marked = record.ID, record.Marked
		*record = running
		r.end(record)
	})
	return reply, err
}

// Add logs a call that stands for those of a step, which the log has not kept.
func (c *Calls) Add(call session.Call, purpose Purpose, started time.Time, reply *session.Result, err error) {
	record := history.Start(call)
	record.Started, record.Replay, record.Step = started, purpose.Replay, purpose.Step
	record.End(reply, err)
	c.passwords.Filter(call, record)
	c.begin(record, purpose)
	c.end(record)
}

func (c *Calls) begin(record *history.Record, purpose Purpose) {
	c.Log.Add(record)
	if !purpose.Incidental {
		c.Latest.Record, c.Latest.Raw = record, false
	}
	if purpose.Records != nil {
		*purpose.Records = append(*purpose.Records, record)
	}
}

func (c *Calls) end(record *history.Record) {
	c.Log.Trim()
	for _, pane := range []*result.Pane{&c.Latest, &c.Selected} {
		if pane.Record == record {
			pane.Stale = true
			c.Prepare(pane)
		}
	}
}

// Hide takes what a call typed out of its record, once that has turned out to be a password.
func (c *Calls) Hide(record *history.Record) {
	call := record.Call
	call.Private = true
	record.Call, record.Result = history.Start(call).Call, nil
	if record.Step != nil {
		record.Step.Hide()
	}
	c.passwords.Filter(call, record)
	c.Log.Reindex(record)
	c.Messages.forget()
	c.end(record)
}

// AddOthers logs the calls of other clients, from the audit log.
func (c *Calls) AddOthers(entries []guard.Entry) {
	// The log holds only so many, and a busy script can make thousands between two looks.
	for _, entry := range entries[max(0, len(entries)-500):] {
		record := c.Log.Running(entry.ID)
		if record == nil {
			record = &history.Record{AuditID: entry.ID, Client: entry.Client, Started: entry.Time.Local(), Call: session.Call{Tool: entry.Tool, Args: entry.Arguments}}
			c.Log.Add(record)
		}
		for outcome := session.OK; outcome <= session.NotSent; outcome++ {
			if outcome.String() != entry.Outcome {
				continue
			}
			record.Ended, record.Duration = true, time.Duration(entry.DurationMS*float64(time.Millisecond))
			if entry.Reason != "" {
				record.Err = outcome.Errorf("Blocked: %s", entry.Reason)
			} else if outcome != session.OK {
				record.Err = outcome.Errorf("The call ended as: %s.", outcome)
			}
			c.end(record)
		}
	}
}

// Prepare lays a pane's record out in the background, and shows it unless the pane has moved on.
func (c *Calls) Prepare(pane *result.Pane) {
	record, raw, fullURLs := pane.Record, pane.Raw, c.display.FullURLs
	if record == nil || !record.Ended {
		return
	}
	snapshot := *record
	c.loop.Spawn(func() func() {
		content := result.Prepare(snapshot, raw, fullURLs)
		return func() {
			if pane.Record == record && pane.Raw == raw && c.display.FullURLs == fullURLs {
				pane.Set(content)
			}
		}
	})
}

// Update prepares the panes again when URLs are to be shown another way.
func (c *Calls) Update() {
	if c.fullURLs == c.display.FullURLs {
		return
	}
	if c.fullURLs { // until they are laid out again, these hold what must now be hidden
		c.Latest.Stale, c.Selected.Stale = true, true
	}
	c.fullURLs = c.display.FullURLs
	c.Prepare(&c.Latest)
	c.Prepare(&c.Selected)
}

// PlaceLatest puts the latest result under the rest of an area. It takes the rows that it can fill, up to usual.
func (c *Calls) PlaceLatest(area draw.Rect, focus view.PaneID, usual int) (rest draw.Rect, pane view.Placed) {
	most := view.LowerHeight(area, focus == view.ResultPane, usual)
	rest, below := area.Above(max(view.LeastHeight(area), min(most, c.Latest.Height(area.W-4, area.H)+2)))
	return rest, view.Placed{ID: view.ResultPane, Pane: &c.Latest, Rect: below}
}

// StderrWriter passes a child's stderr to its pane, in whole lines.
func (c *Calls) StderrWriter() io.Writer { return &stderrWriter{calls: c} }

type stderrWriter struct {
	calls   *Calls
	partial []byte
}

const longestStderrLine = 64 << 10

func (w *stderrWriter) Write(p []byte) (int, error) {
	w.partial = append(w.partial, p...)
	end := bytes.LastIndexByte(w.partial, '\n') + 1
	if len(w.partial) > longestStderrLine {
		end = len(w.partial)
	}
	if text := string(w.partial[:end]); text != "" {
		w.partial = w.partial[end:]
		w.calls.loop.Post(func() { w.calls.Stderr.Add(text) })
	}
	return len(p), nil
}
