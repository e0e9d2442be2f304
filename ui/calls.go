package ui

import (
	"bytes"
	"context"
	"errors"
	"fmt"

	"cic/session"
	"cic/session/browser"
	"cic/ui/internal/history"
	"cic/ui/internal/result"
)

// logged is the layer that puts every call but a poll into the Log view.
type logged struct {
	m    *model
	link *link
	next session.Caller
}

// occasion says why the calls under a context are made.
type occasion struct {
	// incidental calls follow from an action, as reading the page again does. They leave its result on show.
	incidental bool
	replay     *browser.Replay
	// records, if set, collects the calls' records. Only Update may look at it.
	records *[]*history.Record
}

type occasionKey struct{}

func (o occasion) in(ctx context.Context) context.Context {
	return context.WithValue(ctx, occasionKey{}, o)
}

func (c logged) Call(ctx context.Context, call session.Call) (*session.Result, error) {
	if call.Poll {
		return c.next.Call(ctx, call)
	}
	m, record := c.m, history.Start(call)
	why, _ := ctx.Value(occasionKey{}).(occasion)
	record.Replay, record.Incidental = why.replay, why.incidental
	running := *record
	m.post(func() {
		if m.log.Add(record); !why.incidental {
			m.result.Record, m.result.Raw = record, false
		}
		if why.records != nil {
			*why.records = append(*why.records, record)
		}
	})
	reply, err := c.next.Call(ctx, call)
	running.End(reply, err)
	m.passwords.Screen(call, &running)
	m.post(func() {
		running.ID, running.Marked = record.ID, record.Marked
		*record = running
		m.callEnded(record)
		if m.link != c.link {
			return
		}
		if errors.Is(err, browser.ErrNotConnected) {
			m.setState(noBrowserBehind, err)
		} else if session.OutcomeOf(err) == session.Unknown {
			m.setState(held, fmt.Errorf("%s may or may not have happened (%w)", record.Name(), record.Err))
		}
	})
	return reply, err
}

func (m *model) callEnded(record *history.Record) {
	m.log.Trim()
	for _, pane := range []*result.Pane{&m.result, &m.entry} {
		if pane.Record == record {
			pane.Stale = true
			m.prepare(pane)
		}
	}
}

// prepare lays a pane's record out in the background, and shows it unless the pane has moved on.
func (m *model) prepare(pane *result.Pane) {
	record, raw, fullURLs := pane.Record, pane.Raw, m.fullURLs
	if record == nil || !record.Ended {
		return
	}
	snapshot := *record
	m.spawn(func() func() {
		content := result.Prepare(snapshot, raw, fullURLs)
		return func() {
			if pane.Record == record && pane.Raw == raw && m.fullURLs == fullURLs {
				pane.Set(content)
			}
		}
	})
}

// stderrLines passes a child's stderr to the Log view, in whole lines.
type stderrLines struct {
	m       *model
	partial []byte
}

const longestStderrLine = 64 << 10

func (w *stderrLines) Write(p []byte) (int, error) {
	w.partial = append(w.partial, p...)
	end := bytes.LastIndexByte(w.partial, '\n') + 1
	if len(w.partial) > longestStderrLine {
		end = len(w.partial)
	}
	if text := string(w.partial[:end]); text != "" {
		w.partial = w.partial[end:]
		w.m.post(func() { w.m.stderr.Add(text) })
	}
	return len(p), nil
}
