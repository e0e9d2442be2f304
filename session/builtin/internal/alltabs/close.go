package alltabs

import (
	"context"
	"slices"
	"time"

	"cic/session/builtin/internal/chrome"
	"cic/session/builtin/internal/undo"
	"cic/session/opentabs"
)

// A window that has not closed by then is asking the person at the browser.
const closeLimit = 5 * time.Second

// Close closes the tabs that can go without loss.
func (s *Manager) Close(ctx context.Context, wanted opentabs.Closing) (closed opentabs.Closed, err error) {
	err = s.arrange(ctx, func(ctx context.Context, e *edit) error {
		asked := e.among(wanted.Tabs)
		tabs := s.unmovedSince(wanted.Revision, asked)
		closed = opentabs.Closed{Unsaved: []int64{}, Moved: len(asked) - len(tabs)}
		if !wanted.Force {
			tabs = e.withoutUnsaved(ctx, tabs, &closed)
		}
		if len(tabs) == 0 {
			return nil
		}
		step := e.before(undo.Close, wanted.Joins, tabs)
		step.ClosesAll = len(tabs) == len(e.Tabs)
		if err := e.note(step); err != nil {
			return err
		}
		closed.ID = step.ID
		left, err := e.remove(ctx, step, tabs, wanted.Force)
		closed.Count, closed.Asking = len(tabs)-left, left
		return err
	})
	return closed, err
}

func (s *Manager) unmovedSince(revision int, tabs []chrome.Tab) []chrome.Tab {
	s.mu.Lock()
	defer s.mu.Unlock()
	return slices.DeleteFunc(slices.Clone(tabs), func(tab chrome.Tab) bool { return s.navigated[tab.ID] > revision })
}

// withoutUnsaved holds back a group with its unsaved tab, since tabs that closed ahead of it would leave the saved group.
func (e *edit) withoutUnsaved(ctx context.Context, tabs []chrome.Tab, closed *opentabs.Closed) []chrome.Tab {
	whole, waits := e.saved(tabs), map[int]bool{}
	clean, unsaved := e.partUnsaved(ctx, tabs)
	for _, tab := range unsaved {
		closed.Unsaved = append(closed.Unsaved, int64(tab.ID))
	}
	for _, tab := range unsaved {
		waits[tab.GroupID] = whole[tab.GroupID]
	}
	return slices.DeleteFunc(clean, func(tab chrome.Tab) bool {
		if waits[tab.GroupID] {
			closed.Waiting = append(closed.Waiting, int64(tab.ID))
		}
		return waits[tab.GroupID]
	})
}

// remove gathers the tabs in a minimised window and closes that. So their groups stay saved, the browser counts them as
// one of the 25 closings that it remembers, and it brings them back without taking the keyboard. It counts those left open.
func (e *edit) remove(ctx context.Context, step *undo.Step, tabs []chrome.Tab, force bool) (left int, err error) {
	e.midway.Store(true)
	if step.ClosesAll {
		if err := e.keepRunning(ctx); err != nil {
			return len(tabs), err
		}
	}
	whole := e.saved(tabs)
	var gathered []chrome.Tab
	for _, tab := range tabs {
		if force { // or else the browser would ask again what the person has just answered
			e.discard(ctx, &tab)
		}
		if hasTabStrip(e.Windows[tab.WindowID]) {
			gathered = append(gathered, tab)
		} else if e.link.Send("tabs.remove", tab.ID).WaitUntil(ctx, time.Now().Add(closeLimit), nil) != nil {
			left++
		}
	}
	if len(gathered) == 0 {
		return left, nil
	}
	window, err := e.gather(ctx, step, gathered, whole)
	if err != nil { // Recover finds the window, and puts the tabs back
		return left + len(gathered), err
	}
	if e.closeWindow(ctx, window) {
		step.Closed = left == 0
		return left, e.log.Save()
	}
	e.link.Send("windows.update", window.ID, chrome.Object{"state": "normal"}) // no tab may be left out of sight
	step.Asking = true
	return left + len(gathered), e.log.Save()
}

// hasTabStrip is false for an app's window, whose tab could never go back into one.
func hasTabStrip(window chrome.Window) bool { return window.Type == "normal" || window.Type == "popup" }

// keepRunning opens a tab, since the browser quits with its last one.
func (e *edit) keepRunning(ctx context.Context) error {
	if window := e.someWindow(); window != 0 {
		return e.link.Call(ctx, nil, "tabs.create", chrome.Object{"windowId": window})
	}
	return e.link.Call(ctx, nil, "windows.create", chrome.Object{"focused": false})
}

// gather keeps the tabs' order, by which they are told apart when the window comes back.
func (e *edit) gather(ctx context.Context, step *undo.Step, tabs []chrome.Tab, whole map[int]bool) (madeWindow, error) {
	window, err := e.newWindow(ctx, step, chrome.Object{"state": "minimized"})
	if err != nil {
		return window, err
	}
	for _, tab := range tabs {
		if e.Windows[tab.WindowID].Type == "popup" { // older browsers move its tab only into a new window
			if err := e.link.Call(ctx, nil, "windows.create", chrome.Object{"tabId": tab.ID, "focused": false, "state": "minimized"}); err != nil {
				return window, err
			}
		}
	}
	// A front tab goes last, since the browser then shows, and so wakes, its neighbour.
	inFront := func(tab chrome.Tab) bool { return tab.Active }
	all, calls := convoys(tabs, whole, inFront), chrome.Burst{}
	for _, c := range all {
		if !slices.ContainsFunc(c.tabs, inFront) {
			calls = append(calls, e.move(c, window.ID, -1))
		}
	}
	index := len(window.Tabs)
	for _, c := range all {
		if slices.ContainsFunc(c.tabs, inFront) {
			calls = append(calls, e.move(c, window.ID, index))
		}
		index += len(c.tabs)
	}
	return window, calls.Wait(ctx)
}

// closeWindow reports whether the window has gone. The browser's answer does not tell.
func (s *Manager) closeWindow(ctx context.Context, window madeWindow) bool {
	filler := window.Tabs[0]
	// A tab that has not reached its URL is left out of the browser's memory.
	await(closeLimit, func() bool { return s.link.Call(ctx, &filler, "tabs.get", filler.ID) != nil || filler.URL != "" })
	if s.link.Call(ctx, nil, "windows.remove", window.ID) != nil {
		return false
	}
	return await(closeLimit, func() bool {
		var open []chrome.Tab
		return s.link.Call(ctx, &open, "tabs.query", chrome.Object{"windowId": window.ID}) == nil && len(open) == 0
	})
}

// await reports whether the condition came true within the limit.
func await(limit time.Duration, condition func() bool) bool {
	for due, tick := time.Now().Add(limit), time.Tick(10*time.Millisecond); !condition(); <-tick {
		if time.Now().After(due) {
			return false
		}
	}
	return true
}

// discard unloads a tab's page, and follows the tab to its new id if the browser gives it one.
func (s *Manager) discard(ctx context.Context, tab *chrome.Tab) {
	var now chrome.Tab
	if s.link.Call(ctx, &now, "tabs.discard", tab.ID) == nil && now.ID != 0 {
		tab.ID = now.ID
	}
}
