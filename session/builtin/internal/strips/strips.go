// Package strips is a profile's tab strips, whole: it lists every tab, and does to any of them what a person asks at the
// cockpit. It attaches no debugger, and no tool reaches it.
package strips

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"sync"
	"time"

	"cic/session/builtin/internal/chrome"
	"cic/session/builtin/internal/extension"
	"cic/session/opentabs"
	"cic/snss"
)

// Strips is safe for several clients at once.
type Strips struct {
	link  *chrome.Link
	hello chrome.Hello
	// isClients tells the groups of cic's clients from the user's own.
	isClients func(chrome.Group) bool

	// arranging is held while tabs are moved or closed. It guards closings.
	arranging sync.Mutex
	closings  []closing

	visits visits

	mu sync.Mutex
	// revision counts the browser's events, and navigated holds the one at which each tab last changed its URL.
	revision  int
	navigated map[int]int
	// last is current while its revision is.
	last *state
}

// state is what is open at one revision.
type state struct {
	revision int
	tabs     []chrome.Tab
	windows  map[int]chrome.Window
	groups   map[int]chrome.Group
}

// New asks the browser nothing.
func New(link *chrome.Link, hello chrome.Hello, isClients func(chrome.Group) bool) *Strips {
	return &Strips{link: link, hello: hello, isClients: isClients, navigated: map[int]int{}}
}

// Handle takes in an event of chrome.tabs or chrome.tabGroups, and reports whether the list may have changed.
func (s *Strips) Handle(event chrome.Event) bool {
	var id int
	var change struct {
		URL, Title, Status                 *string
		GroupID                            *int
		Pinned, Audible, Discarded, Frozen *bool
		MutedInfo                          *struct{}
	}
	unchanged := change
	event.Decode(&id, &change)
	if event.Name == "tabs.onUpdated" && change == unchanged {
		return false
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	s.revision++
	if change.URL != nil && !s.last.awaits(id, *change.URL) {
		s.navigated[id] = s.revision
	}
	if event.Name == "tabs.onRemoved" {
		delete(s.navigated, id)
	}
	return true
}

// awaits reports whether a new tab was already listed under the URL that it has now reached.
func (now *state) awaits(id int, url string) bool {
	return now != nil && slices.ContainsFunc(now.tabs, func(tab chrome.Tab) bool { return tab.ID == id && tab.URL == "" && tab.PendingURL == url })
}

// read asks the browser what is open. Incognito windows are left out, as they are from session files.
func (s *Strips) read(ctx context.Context) (*state, error) {
	s.mu.Lock()
	now := &state{revision: s.revision, windows: map[int]chrome.Window{}, groups: map[int]chrome.Group{}}
	s.mu.Unlock()
	var windows []chrome.Window
	var groups []chrome.Group
	askedTabs, askedWindows, askedGroups := s.link.Send("tabs.query", chrome.Object{}), s.link.Send("windows.getAll"), s.link.Send("tabGroups.query", chrome.Object{})
	tabsErr, windowsErr := askedTabs.Wait(ctx, &now.tabs), askedWindows.Wait(ctx, &windows)
	if err := cmp.Or(tabsErr, windowsErr); err != nil {
		return nil, err
	}
	_ = askedGroups.Wait(ctx, &groups) // a browser without tab groups still has tabs
	for _, window := range windows {
		now.windows[window.ID] = window
	}
	for _, group := range groups {
		now.groups[group.ID] = group
	}
	now.tabs = slices.DeleteFunc(now.tabs, func(tab chrome.Tab) bool { return tab.Incognito })
	slices.SortFunc(now.tabs, byPlace)
	s.mu.Lock()
	defer s.mu.Unlock()
	s.last = now
	return now, nil
}

func byPlace(a, b chrome.Tab) int { return cmp.Or(a.WindowID-b.WindowID, a.Index-b.Index) }

// recent is read without the round trip, if nothing has changed since the last one.
func (s *Strips) recent(ctx context.Context) (*state, error) {
	s.mu.Lock()
	last, revision := s.last, s.revision
	s.mu.Unlock()
	if last != nil && last.revision == revision {
		return last, nil
	}
	return s.read(ctx)
}

// List returns every tab.
func (s *Strips) List(ctx context.Context) (opentabs.Live, error) {
	now, err := s.recent(ctx)
	if err != nil {
		return opentabs.Live{}, err
	}
	live := opentabs.Live{Device: s.hello.Stored.DeviceID, Browser: s.hello.Browser(), Revision: now.revision, Storage: "Local Extension Settings/" + extension.ID}
	for i, tab := range now.tabs {
		if i == 0 || tab.WindowID != now.tabs[i-1].WindowID {
			live.Windows = append(live.Windows, opentabs.Window{ID: int64(tab.WindowID), App: now.windows[tab.WindowID].Type == "app"})
		}
		window := &live.Windows[len(live.Windows)-1]
		window.Tabs = append(window.Tabs, s.listed(tab, now))
	}
	return live, nil
}

func (s *Strips) listed(tab chrome.Tab, now *state) opentabs.Tab {
	listed := opentabs.Tab{
		Tab:     snss.Tab{ID: int64(tab.ID), WindowID: int64(tab.WindowID), Index: tab.Index, URL: tab.Address(), Title: tab.Title, Active: tab.Active, Pinned: tab.Pinned},
		Playing: tab.Audible, Muted: tab.MutedInfo.Muted, Asleep: asleep(tab),
	}
	if tab.LastAccessed > 0 {
		listed.LastActive = time.UnixMicro(int64(tab.LastAccessed * 1000))
	}
	if group, grouped := now.groups[tab.GroupID]; grouped {
		listed.GroupID, listed.Group = int64(group.ID), &snss.Group{Title: group.Title, Color: group.Color}
		if s.isClients(group) {
			listed.Client = group.Title
		}
	}
	return listed
}

// asleep reports whether a script would have to wake the tab, or wait until something does.
func asleep(tab chrome.Tab) bool { return unloaded(tab) || tab.Frozen }

func unloaded(tab chrome.Tab) bool { return tab.Discarded || tab.Status == "unloaded" }

// arrangeLimit bounds a change, which runs to its end even if its caller goes: half of one would strand tabs.
const arrangeLimit = 10 * time.Minute

func (s *Strips) arrange(ctx context.Context, change func(context.Context, *state) error) error {
	s.arranging.Lock()
	defer s.arranging.Unlock()
	now, err := s.read(ctx)
	if err != nil {
		return err
	}
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), arrangeLimit)
	defer cancel()
	defer s.Handle(chrome.Event{}) // the browser's own events may come after its reply
	return change(ctx, now)
}

// among returns the tabs with those ids that are still open, in the order of their strips.
func (now *state) among(ids []int) []chrome.Tab {
	return slices.DeleteFunc(slices.Clone(now.tabs), func(tab chrome.Tab) bool { return !slices.Contains(ids, tab.ID) })
}

func idsOf(tabs []chrome.Tab) []int {
	ids := make([]int, len(tabs))
	for i, tab := range tabs {
		ids[i] = tab.ID
	}
	return ids
}

// burst is calls that are sent at once. The browser runs them in order.
type burst []chrome.Pending

func (b burst) wait(ctx context.Context) (first error) {
	for _, call := range b {
		first = cmp.Or(first, call.Wait(ctx, nil))
	}
	return first
}

var errGone = errors.New("that tab has been closed")
