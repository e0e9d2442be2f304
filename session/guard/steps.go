package guard

import (
	"sync"
	"time"

	"cic/session"
)

// openStep is the entry of a step whose first call has been made, and whose last has not.
type openStep struct {
	mu    sync.Mutex
	id    string
	entry Entry
}

// continues reports whether the call belongs to the step, and is not its first.
func (s *openStep) continues(call session.Call) bool {
	s.mu.Lock()
	defer s.mu.Unlock()
	return call.Step != nil && call.Step.ID == s.id
}

// begin writes the line that precedes a call. A step has only one, whose identity its later calls take on.
func (g *Guard) begin(call session.Call, entry Entry) error {
	if call.Step == nil {
		return g.audit.write(entry)
	}
	if g.step.continues(call) {
		return nil
	}
	g.endStep()
	err := g.audit.write(entry)
	if err == nil {
		g.step.mu.Lock()
		defer g.step.mu.Unlock()
		g.step.id, g.step.entry = call.Step.ID, entry
	}
	return err
}

// end writes the line that follows a call. That of a step follows its last call, or one that has failed.
func (g *Guard) end(call session.Call, entry Entry, failed bool) {
	if !g.step.continues(call) {
		_ = g.audit.write(entry) // the call has happened, and its outcome must reach the caller regardless
		return
	}
	g.step.mu.Lock()
	first := g.step.entry
	entry.ID, entry.Time, entry.DurationMS = first.ID, first.Time, float64(time.Since(first.Time).Microseconds())/1000
	g.step.entry = entry
	g.step.mu.Unlock()
	if failed || call.Step.Last {
		g.endStep()
	}
}

func (g *Guard) endStep() {
	g.step.mu.Lock()
	defer g.step.mu.Unlock()
	if g.step.id != "" && g.step.entry.Outcome != "" {
		_ = g.audit.write(g.step.entry) // as in end
	}
	g.step.id = ""
}

// logged is the call as the audit log and a question show it.
func (r *request) logged() session.Call {
	if r.call.Step != nil {
		return r.call.Step.As
	}
	return r.call
}
