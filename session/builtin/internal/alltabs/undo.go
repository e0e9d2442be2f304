package alltabs

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"slices"
	"time"

	"cic/session/builtin/internal/chrome"
	"cic/session/builtin/internal/undo"
	"cic/session/opentabs"
)

func (s *Manager) loadRecord() *undo.Record {
	record := undo.Load(s.undoDir, s.hello.Stored.DeviceID, s.hello.Session.Run)
	record.Scrub = s.Scrub
	_ = record.Trim() // the next change meets the same error, and tells it
	return record
}

func (e *edit) before(action string, joins int, tabs []chrome.Tab) *undo.Step {
	return undo.Before(action, cmp.Or(joins, 1+rand.IntN(1<<30)), tabs, e.Open)
}

// note must succeed before anything is changed.
func (e *edit) note(step *undo.Step) error {
	e.dropDoubts()
	e.trimLater()
	if err := e.log.Add(step); err != nil {
		return fmt.Errorf("nothing was changed, because it could not be undone: %w", err)
	}
	return nil
}

// dropDoubts forgets the newest doubtful steps if all stands as before them, since a change would make them seem due.
func (e *edit) dropDoubts() {
	for i, step := range slices.Backward(e.log.Steps) {
		if !e.moot(step, e.state) {
			return
		}
		if step.Doubtful && !step.Released {
			e.log.Steps = slices.Delete(e.log.Steps, i, i+1)
		}
	}
}

// steps lists those with that id, the newest first.
func (e *edit) steps(id int) []*undo.Step {
	steps := slices.DeleteFunc(slices.Clone(e.log.Steps), func(step *undo.Step) bool { return step.ID != id })
	slices.Reverse(steps)
	return steps
}

// nextUndo describes the newest step for which there is something to do.
func (s *Manager) nextUndo(now *state) (next opentabs.Undo) {
	s.mu.Lock()
	record := s.record
	s.mu.Unlock()
	if record == nil || record.Err != nil { // the file may have been mended
		record = undo.Load(s.undoDir, s.hello.Stored.DeviceID, s.hello.Session.Run)
	}
	if record.Err != nil {
		return opentabs.Undo{Problem: record.Err.Error()}
	}
	for _, step := range slices.Backward(record.Steps) {
		if next.ID == 0 && !s.moot(step, now) {
			next = opentabs.Undo{ID: step.ID, At: step.At, Action: step.Action, Title: step.Title}
		}
		if step.ID == next.ID {
			next.Count += len(step.Changed())
		}
	}
	return next
}

// moot reports whether a step has been overtaken: its tabs have been closed in the browser, its adoption has ended, or
// it has been undone after all.
func (s *Manager) moot(step *undo.Step, now *state) bool {
	switch {
	case step.Released || step.Expired():
		return true
	case step.Doubtful && step.Stands(now.Open):
		return true
	case step.Reopens():
		return false
	case step.Action == undo.AdoptInPlace:
		return !s.clients.AdoptionOf(step.Changed()[0].ID).InPlace
	}
	return len(step.Missing(step.Match(now.Open))) == len(step.Changed())
}

// Undo puts tabs back as they stood before a change, and reopens closed ones with their histories.
func (s *Manager) Undo(ctx context.Context, wanted opentabs.Undoing) (counts opentabs.Reopened, err error) {
	err = s.arrange(ctx, func(ctx context.Context, e *edit) error { return e.undoAll(ctx, wanted, &counts) })
	return counts, err
}

func (e *edit) undoAll(ctx context.Context, wanted opentabs.Undoing, counts *opentabs.Reopened) error {
	steps := e.steps(wanted.ID)
	if len(steps) == 0 {
		return cmp.Or(e.log.Err, errors.New("that is too long ago, or has been undone"))
	}
	for _, step := range steps {
		e.dropDoubts()
		if !wanted.DeleteGroups {
			counts.Deletes = e.deletedByUndoing(step)
		}
		if counts.Deletes != nil {
			return nil
		}
		if err := e.undo(ctx, step, counts); err != nil {
			return err
		}
	}
	return e.settleReleased(ctx)
}

func (e *edit) deletedByUndoing(step *undo.Step) []string {
	if step.Action == undo.AdoptInPlace {
		return nil
	}
	return e.deletedWithout(step.Leaving(step.Match(e.Open), e.Open))
}

// undo can be cut off anywhere and begun again, so the step leaves the record only at the end.
func (e *edit) undo(ctx context.Context, step *undo.Step, counts *opentabs.Reopened) (err error) {
	match, retry := step.Match(e.Open), step.Begun
	step.Begun, step.Asking = true, false
	if err := e.log.Save(); err != nil {
		return err
	}
	e.midway.Store(true)
	adopted := match.Tabs[step.Changed()[0].ID]
	if adopted.ID != 0 && !step.Released && step.Adopts() {
		err = e.clients.Release(ctx, adopted.ID)
	}
	if err == nil && step.Reopens() && !step.Released {
		match, err = e.reopen(ctx, step, match, counts)
	}
	if err != nil {
		return err
	}
	missing := len(step.Missing(match))
	if step.Action != undo.AdoptInPlace {
		err = e.putBack(ctx, step, match)
	}
	// The browser refuses while a tab is being dragged. What it refuses twice must not bar the way to older steps.
	if _, refused := errors.AsType[chrome.Refusal](err); err != nil && (!refused || !retry) {
		return fmt.Errorf("not every tab is back in its place, so try again: %w", err)
	}
	counts.Count += len(step.Changed()) - missing
	if !step.Reopens() {
		counts.Gone += missing
	}
	return errors.Join(err, e.forget(step, match))
}

func (e *edit) forget(step *undo.Step, match undo.Match) error {
	e.trimLater()
	return e.log.Remove(step, match)
}

func (s *Manager) trimLater() {
	time.AfterFunc(undo.SavingLag+time.Second, func() {
		s.arranging.Lock()
		defer s.arranging.Unlock()
		s.loadRecord()
	})
}

// Recover puts back the tabs in any window that was made for a step and is still there: because the host or the browser
// was killed, or because the user has reopened it with the browser's own key.
func (s *Manager) Recover(ctx context.Context) {
	_ = s.arrange(ctx, func(ctx context.Context, e *edit) error { // what fails here is left to Undo
		for _, step := range slices.Backward(slices.Clone(e.log.Steps)) {
			isStuck := len(e.fillers(step)) > 0 && !step.Asking
			if isStuck && !e.tried[step.Filler] && e.deletedByUndoing(step) == nil {
				e.tried[step.Filler] = true
				_ = e.undo(ctx, step, new(opentabs.Reopened))
			}
		}
		return e.showStrays(ctx)
	})
}

func (now *state) fillers(step *undo.Step) []chrome.Tab {
	return slices.DeleteFunc(slices.Clone(now.Tabs), func(tab chrome.Tab) bool { return tab.Address() != step.Filler })
}

// showStrays is for a window whose step has left the record. Its tabs have no place to go, but must not be out of sight.
func (e *edit) showStrays(ctx context.Context) (err error) {
	for _, tab := range e.Tabs {
		recorded := slices.ContainsFunc(e.log.Steps, func(step *undo.Step) bool { return step.Filler == tab.Address() })
		if undo.IsFiller(tab.Address()) && !recorded {
			err = errors.Join(err, e.dissolveWindow(ctx, tab))
		}
	}
	return err
}

// Start tidies up after the last host, and from then on keeps the record within its age.
func (s *Manager) Start(ctx context.Context) {
	undo.Tidy(s.undoDir)
	s.trimLater()
	for tick := time.Tick(time.Hour); ; {
		s.Recover(ctx)
		select {
		case <-ctx.Done():
			return
		case <-tick:
		}
	}
}
