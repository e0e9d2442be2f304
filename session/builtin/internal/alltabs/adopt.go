package alltabs

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math"
	"slices"

	"cic/session/builtin/internal/chrome"
	"cic/session/builtin/internal/undo"
	"cic/session/opentabs"
)

// Adopt hands a tab to the client with that title. A tab that is pinned or in one of the user's groups stays where it
// is, since joining the client's group would unpin it, or take it out of a saved group.
func (s *Manager) Adopt(ctx context.Context, title string, tabID int) (inPlace bool, err error) {
	err = s.arrange(ctx, func(ctx context.Context, e *edit) error {
		tabs := e.among([]int64{int64(tabID)})
		if len(tabs) == 0 {
			return fmt.Errorf("tab %d is not open in the browser that this bridge drives: it belongs to another browser or profile, is incognito, or has been closed", tabID)
		}
		own, err := s.clients.Read(ctx, title)
		if _, already := own.Find(tabID); already || err != nil {
			inPlace = s.clients.AdoptionOf(tabID).InPlace
			return err
		}
		tab, action := tabs[0], undo.Adopt
		inPlace = tab.Pinned || tab.GroupID != chrome.NoGroup && !e.Clients[tab.GroupID]
		if inPlace {
			action = undo.AdoptInPlace
		}
		step := e.before(action, 0, tabs)
		if err := e.note(step); err != nil && !inPlace { // a tab that stays needs no way back
			return err
		}
		err = s.clients.Adopt(ctx, title, tab, inPlace)
		if err != nil && e.refresh(ctx) == nil {
			_ = e.undo(ctx, step, new(opentabs.Reopened)) // the first error is the one to tell
		}
		return err
	})
	return inPlace, err
}

// Release takes a tab from its client, and reports whether it is now where it was before its adoption.
func (s *Manager) Release(ctx context.Context, tabID int) (back bool, err error) {
	err = s.arrange(ctx, func(ctx context.Context, e *edit) error {
		inPlace := s.clients.AdoptionOf(tabID).InPlace
		if err := s.clients.Release(ctx, tabID); err != nil {
			return err
		}
		step, match := e.adoptionOf(tabID)
		switch {
		case inPlace && step != nil && step.Action == undo.AdoptInPlace:
			back = true
			return errors.Join(e.forget(step, undo.Match{}), e.settleReleased(ctx))
		case inPlace:
			back = true
			return nil
		case step == nil || step.Action != undo.Adopt:
			return s.link.Call(ctx, nil, "tabs.ungroup", tabID)
		}
		if err := e.putBack(ctx, step, match); err != nil {
			return err
		}
		back, step.Released = true, true
		e.log.Follow(match)
		return errors.Join(e.log.Save(), e.settleReleased(ctx))
	})
	return back, err
}

// adoptionOf finds the step of the tab's last adoption, if that has not ended.
func (e *edit) adoptionOf(tabID int) (*undo.Step, undo.Match) {
	for _, step := range slices.Backward(e.log.Steps) {
		if step.Released || !step.Adopts() {
			continue
		}
		if match := step.Match(e.Open); match.Tabs[step.Changed()[0].ID].ID == tabID {
			return step, match
		}
	}
	return nil, undo.Match{}
}

// settleReleased gives released tabs their exact places, once all that was done after their adoption has been undone.
func (e *edit) settleReleased(ctx context.Context) error {
	for _, step := range slices.Backward(slices.Clone(e.log.Steps)) {
		switch {
		case !e.moot(step, e.state):
			return nil
		case !step.Released || e.deletedByUndoing(step) != nil:
		default:
			if err := e.undo(ctx, step, new(opentabs.Reopened)); err != nil {
				return err
			}
		}
	}
	return nil
}

// CloseAdopted closes a tab for its client so that the user can undo it. If that cannot be done, it is left to the client
// to close, unless a saved group would go with it.
func (s *Manager) CloseAdopted(ctx context.Context, tabID int) (done bool, err error) {
	closed, err := s.Close(ctx, opentabs.Closing{Tabs: []int64{int64(tabID)}, Revision: math.MaxInt})
	switch {
	case closed.Count > 0:
		return true, nil
	case closed.ID != 0:
		return false, cmp.Or(err, errors.New("the tab has not closed; it may be asking for confirmation"))
	}
	now, readErr := s.read(ctx)
	if readErr != nil || now.deletedWithout(now.among([]int64{int64(tabID)})) == nil {
		return false, readErr
	}
	return false, cmp.Or(err, errors.New("the tab may hold unsaved work, and is the last of a saved group; only x in the cockpit's list of open tabs closes it"))
}
