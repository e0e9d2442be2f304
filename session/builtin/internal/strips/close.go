package strips

import (
	"context"
	"errors"
	"slices"
	"time"

	"cic/session/builtin/internal/chrome"
)

const (
	// The browser remembers only its last 25 closings. More tabs than this go as one window, which counts as one.
	mostClosedSingly = 8
	// A tab that has not closed by then is asking the person at the browser.
	closeLimit   = 5 * time.Second
	keptClosings = 25
)

// Closing names the tabs to close.
type Closing struct {
	TabIDs []int `json:"tabIds" required:"true"`
	// Revision is that of the list which the person saw. A tab whose URL has changed since then stays.
	Revision int `json:"revision" required:"true"`
	// Force closes tabs with unsaved work too.
	Force bool `json:"force"`
}

// Closed says what became of the tabs.
type Closed struct {
	// ID is what Undo takes. It is 0 if nothing was closed.
	ID    int
	Count int
	// Unsaved are the tabs that stay because work might be lost.
	Unsaved []int
	// Moved counts those that stay because they show another page now, and Asking those for which the browser asks.
	Moved, Asking int
}

// closing is what it takes to undo one.
type closing struct {
	id     int
	before *state
	// entries are the browser's own records, which hold the tabs' histories.
	entries []entry
}

// entry is one of the browser's recently closed things, and the tabs in it. Without an id, the browser kept none.
type entry struct {
	sessionID string
	tabs      []chrome.Tab
}

// Close closes the tabs that can go without loss.
func (s *Strips) Close(ctx context.Context, wanted Closing) (closed Closed, err error) {
	err = s.arrange(ctx, func(ctx context.Context, now *state) error {
		asked := now.among(wanted.TabIDs)
		unmoved := s.unmovedSince(wanted.Revision, asked)
		tabs, unsaved := unmoved, []chrome.Tab(nil)
		if !wanted.Force {
			tabs, unsaved = s.partUnsaved(ctx, unmoved)
		}
		closed = Closed{Unsaved: idsOf(unsaved), Moved: len(asked) - len(unmoved)}
		if len(tabs) == 0 {
			return nil
		}
		if len(tabs) == len(now.tabs) { // the browser would quit, and nothing could be undone
			if err := s.link.Call(ctx, nil, "tabs.create", chrome.Object{}); err != nil {
				return err
			}
		}
		if wanted.Force {
			s.silence(ctx, tabs)
		}
		entries, err := s.remove(ctx, now, tabs)
		for _, e := range entries {
			closed.Count += len(e.tabs)
		}
		if closed.Count > 0 {
			closed.ID = now.revision + 1
			s.closings = append(s.closings[max(0, len(s.closings)-keptClosings):], closing{closed.ID, now, entries})
		}
		closed.Asking = len(tabs) - closed.Count
		return err
	})
	return closed, err
}

func (s *Strips) unmovedSince(revision int, tabs []chrome.Tab) []chrome.Tab {
	s.mu.Lock()
	defer s.mu.Unlock()
	return slices.DeleteFunc(slices.Clone(tabs), func(tab chrome.Tab) bool { return s.navigated[tab.ID] > revision })
}

// answersDue is when a page that has not answered a script is taken to be busy, or to show a dialog.
func answersDue(pages int) time.Time {
	return time.Now().Add(min(2*time.Second+time.Duration(pages)*50*time.Millisecond, arrangeLimit/2))
}

// partUnsaved asks each page whether leaving it would lose work. One that cannot answer now counts as if it would. One
// that lets no extension in is left to the browser's own question.
func (s *Strips) partUnsaved(ctx context.Context, tabs []chrome.Tab) (saved, unsaved []chrome.Tab) {
	asked := map[int]chrome.Pending{}
	for _, tab := range tabs {
		if !asleep(tab) {
			asked[tab.ID] = s.link.Send("frames.holdWork", tab.ID)
		}
	}
	deadline := answersDue(len(asked))
	for _, tab := range tabs {
		holdsWork := tab.Frozen && !unloaded(tab)
		if question, found := asked[tab.ID]; found {
			var frames []struct{ Result bool }
			err := question.WaitUntil(ctx, deadline, &frames)
			holdsWork = errors.Is(err, context.DeadlineExceeded) || slices.ContainsFunc(frames, func(f struct{ Result bool }) bool { return f.Result })
		}
		if holdsWork {
			unsaved = append(unsaved, tab)
		} else {
			saved = append(saved, tab)
		}
	}
	return saved, unsaved
}

// silence unloads pages, so that the browser does not ask again what the person has just answered. It changes the ids
// of the tabs where the browser does.
func (s *Strips) silence(ctx context.Context, tabs []chrome.Tab) {
	for i, tab := range tabs {
		var now chrome.Tab
		if s.link.Call(ctx, &now, "tabs.discard", tab.ID) == nil && now.ID != 0 {
			tabs[i].ID = now.ID
		}
	}
}

func (s *Strips) remove(ctx context.Context, now *state, tabs []chrome.Tab) (entries []entry, err error) {
	// The browser would show, and so wake, the neighbour of each front tab that goes.
	slices.SortStableFunc(tabs, func(a, b chrome.Tab) int { return boolRank(a.Active) - boolRank(b.Active) })
	var together []chrome.Tab
	for _, tab := range tabs {
		if len(tabs) > mostClosedSingly && now.windows[tab.WindowID].Type == "normal" {
			together = append(together, tab)
		} else if id, gone := s.record(ctx, "tabs.remove", tab.ID); gone {
			entries = append(entries, entry{id, []chrome.Tab{tab}})
		}
	}
	if together == nil {
		return entries, nil
	}
	var window chrome.Window
	if err := s.link.Call(ctx, &window, "windows.create", chrome.Object{"url": "about:blank", "focused": false, "state": "minimized"}); err != nil {
		return entries, err
	}
	err = s.link.Call(ctx, nil, "tabs.move", idsOf(together), chrome.Object{"windowId": window.ID, "index": -1})
	if err == nil {
		if id, gone := s.record(ctx, "windows.remove", window.ID); gone {
			return append(entries, entry{id, together}), nil
		}
	}
	s.link.Send("windows.update", window.ID, chrome.Object{"state": "normal"}) // no tab may be left out of sight
	return entries, err
}

func boolRank(b bool) int {
	if b {
		return 1
	}
	return 0
}

// closedThing is a chrome.sessions.Session.
type closedThing struct {
	Tab    chrome.Tab
	Window struct {
		ID        int
		SessionID string
		Tabs      []chrome.Tab
	}
}

// newestClosed returns the id of the browser's latest record of a closed tab or window.
func (s *Strips) newestClosed(ctx context.Context) string {
	var closed []closedThing
	if s.link.Call(ctx, &closed, "sessions.getRecentlyClosed", chrome.Object{"maxResults": 1}) != nil || len(closed) == 0 {
		return ""
	}
	return closed[0].Tab.SessionID + closed[0].Window.SessionID
}

// record closes a tab or a window, and returns the id of the browser's record of it, if it has made one.
func (s *Strips) record(ctx context.Context, call string, id int) (sessionID string, gone bool) {
	before := s.newestClosed(ctx)
	if s.link.Send(call, id).WaitUntil(ctx, time.Now().Add(closeLimit), nil) != nil {
		return "", false
	}
	if after := s.newestClosed(ctx); after != before {
		sessionID = after
	}
	return sessionID, true
}
