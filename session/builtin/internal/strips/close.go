package strips

import (
	"cmp"
	"context"
	"errors"
	"math/rand/v2"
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
			for i := range tabs { // or else the browser would ask again what the person has just answered
				s.discard(ctx, &tabs[i])
			}
		}
		entries, err := s.remove(ctx, now, tabs)
		for _, e := range entries {
			closed.Count += len(e.tabs)
		}
		if closed.Count > 0 {
			closed.ID = 1 + rand.IntN(1<<30) // no later host takes it for one of its own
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
	return time.Now().Add(2*time.Second + time.Duration(pages)*50*time.Millisecond)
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

// discard unloads a tab's page, and follows the tab to its new id if the browser gives it one.
func (s *Strips) discard(ctx context.Context, tab *chrome.Tab) {
	var now chrome.Tab
	if s.link.Call(ctx, &now, "tabs.discard", tab.ID) == nil && now.ID != 0 {
		tab.ID = now.ID
	}
}

func (s *Strips) remove(ctx context.Context, now *state, tabs []chrome.Tab) ([]entry, error) {
	var singly, together, front []chrome.Tab
	for _, tab := range tabs {
		switch {
		case len(tabs) <= mostClosedSingly || now.windows[tab.WindowID].Type != "normal":
			singly = append(singly, tab)
		case tab.Active: // these go last, since the browser shows, and so wakes, the neighbour of each
			front = append(front, tab)
		default:
			together = append(together, tab)
		}
	}
	entries := s.removeSingly(ctx, singly)
	if len(singly) == len(tabs) {
		return entries, nil
	}
	window, err := s.removeAsWindow(ctx, append(together, front...))
	return append(entries, window...), err
}

// removeSingly closes the tabs at once, but copies of one URL in turn, since the browser's records tell only the URL.
func (s *Strips) removeSingly(ctx context.Context, tabs []chrome.Tab) (entries []entry) {
	for len(tabs) > 0 {
		before, removing := s.recentlyClosed(ctx), map[string]chrome.Pending{}
		var round, later []chrome.Tab
		for _, tab := range tabs {
			if _, taken := removing[tab.Address()]; taken {
				later = append(later, tab)
			} else {
				round, removing[tab.Address()] = append(round, tab), s.link.Send("tabs.remove", tab.ID)
			}
		}
		deadline := time.Now().Add(closeLimit)
		round = slices.DeleteFunc(round, func(tab chrome.Tab) bool { return removing[tab.Address()].WaitUntil(ctx, deadline, nil) != nil })
		records := s.closedSince(ctx, before)
		for _, tab := range round {
			entries = append(entries, entry{recordOf(tab, records), []chrome.Tab{tab}})
		}
		tabs = later
	}
	return entries
}

func (s *Strips) removeAsWindow(ctx context.Context, tabs []chrome.Tab) ([]entry, error) {
	var window chrome.Window
	if err := s.link.Call(ctx, &window, "windows.create", chrome.Object{"url": "about:blank", "focused": false, "state": "minimized"}); err != nil {
		return nil, err
	}
	err := s.link.Call(ctx, nil, "tabs.move", idsOf(tabs), chrome.Object{"windowId": window.ID, "index": -1})
	before := s.recentlyClosed(ctx)
	if err != nil || s.link.Send("windows.remove", window.ID).WaitUntil(ctx, time.Now().Add(closeLimit), nil) != nil {
		s.link.Send("windows.update", window.ID, chrome.Object{"state": "normal"}) // no tab may be left out of sight
		return nil, err
	}
	closed := entry{tabs: tabs}
	for _, record := range s.closedSince(ctx, before) {
		closed.sessionID = cmp.Or(closed.sessionID, record.Window.SessionID)
	}
	return []entry{closed}, nil
}

// record is the browser's memory of a closed tab or window: a chrome.sessions.Session.
type record struct {
	Tab    chrome.Tab
	Window struct {
		SessionID string
		Tabs      []chrome.Tab
	}
}

func (r record) id() string { return r.Tab.SessionID + r.Window.SessionID }

func (r record) tabs() []chrome.Tab {
	if r.Window.Tabs != nil {
		return r.Window.Tabs
	}
	return []chrome.Tab{r.Tab}
}

func (s *Strips) recentlyClosed(ctx context.Context) (records []record) {
	_ = s.link.Call(ctx, &records, "sessions.getRecentlyClosed") // without a record, a tab comes back by its URL
	return records
}

func (s *Strips) closedSince(ctx context.Context, before []record) []record {
	return slices.DeleteFunc(s.recentlyClosed(ctx), func(r record) bool {
		return slices.ContainsFunc(before, func(old record) bool { return old.id() == r.id() })
	})
}

func recordOf(tab chrome.Tab, records []record) (sessionID string) {
	for _, r := range records {
		if tabs := r.tabs(); len(tabs) == 1 && tabs[0].Address() == tab.Address() {
			return r.id()
		}
	}
	return ""
}
