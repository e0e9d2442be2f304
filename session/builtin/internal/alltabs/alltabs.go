// Package alltabs lists every tab of a profile, and does to any of them what a person asks at the
// cockpit. Each change is first written to the undo record.
package alltabs

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"cic/session/builtin/internal/chrome"
	"cic/session/builtin/internal/extension"
	"cic/session/builtin/internal/groups"
	"cic/session/builtin/internal/undo"
	"cic/session/opentabs"
	"cic/snss"
)

// Manager is safe for several clients at once.
type Manager struct {
	// Scrub takes the passwords that were typed out of the undo record before it is written.
	Scrub func(json.RawMessage) json.RawMessage

	link    *chrome.Link
	hello   chrome.Hello
	clients *groups.Groups
	undoDir string
	changed func()

	// arranging is held while tabs are moved or closed, and while the undo record is written.
	arranging sync.Mutex
	// tried holds the fillers of the steps that Recover has had its one go at. arranging guards it.
	tried map[string]bool

	// midway is set while tabs are on their way through a window of cic's, which nobody needs to see listed.
	midway atomic.Bool

	visits visits
	// focusedAt is when a window last got the keyboard, in milliseconds since 1970.
	focusedAt atomic.Int64

	mu sync.Mutex
	// revision counts the browser's events, and navigated holds the one at which each tab last changed its URL.
	revision  int
	navigated map[int]int
	// last is current while its revision is.
	last *state
	// record is the undo record as the last change left it. It is only read.
	record *undo.Record
}

// state is what is open at one revision.
type state struct {
	undo.Open
	revision int
	// front is the window that was used last.
	front int
}

// New asks the browser nothing. changed is called when List would give something new.
func New(link *chrome.Link, hello chrome.Hello, clients *groups.Groups, undoDir string, changed func()) *Manager {
	return &Manager{link: link, hello: hello, clients: clients, undoDir: undoDir, changed: changed, tried: map[string]bool{}, navigated: map[int]int{}}
}

// Handle takes in an event of chrome.tabs, chrome.tabGroups or chrome.windows.
func (s *Manager) Handle(event chrome.Event) {
	if event.Name == "tabs.onCreated" {
		var tab chrome.Tab
		event.Decode(&tab)
		if undo.IsFiller(tab.Address()) {
			go s.Recover(context.Background())
		}
	}
	var id int
	var change struct {
		URL, Title, Status                 *string
		GroupID                            *int
		Pinned, Audible, Discarded, Frozen *bool
		MutedInfo                          *struct{}
	}
	unchanged := change
	event.Decode(&id, &change)
	focusMoves := event.Name == "windows.onFocusChanged"
	changesNothing := event.Name == "tabs.onUpdated" && change == unchanged
	if changesNothing || focusMoves && id < 0 {
		return
	}
	if focusMoves {
		s.focusedAt.Store(time.Now().UnixMilli())
	}
	if !s.midway.Load() {
		defer s.changed()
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
}

// awaits reports whether a new tab was already listed under the URL that it has now reached.
func (now *state) awaits(id int, url string) bool {
	return now != nil && slices.ContainsFunc(now.Tabs, func(tab chrome.Tab) bool { return tab.ID == id && tab.URL == "" && tab.PendingURL == url })
}

// read asks the browser what is open. Incognito windows are left out, as they are from session files.
func (s *Manager) read(ctx context.Context) (*state, error) {
	s.mu.Lock()
	now := &state{undo.Open{Run: s.hello.Session.Run, Windows: map[int]chrome.Window{}, Groups: map[int]chrome.Group{}, Clients: map[int]bool{}}, s.revision, 0}
	s.mu.Unlock()
	var windows []chrome.Window
	var tabGroups []chrome.Group
	askedTabs, askedWindows, askedGroups := s.link.Send("tabs.query", chrome.Object{}), s.link.Send("windows.getAll"), s.link.Send("tabGroups.query", chrome.Object{})
	askedFront := s.link.Send("windows.getLastFocused")
	tabsErr, windowsErr := askedTabs.Wait(ctx, &now.Tabs), askedWindows.Wait(ctx, &windows)
	if err := cmp.Or(tabsErr, windowsErr); err != nil {
		return nil, err
	}
	_ = askedGroups.Wait(ctx, &tabGroups) // a browser without tab groups still has tabs
	var front chrome.Window
	_ = askedFront.Wait(ctx, &front) // it may have no window
	now.front = front.ID
	for _, window := range windows {
		now.Windows[window.ID] = window
	}
	for _, group := range tabGroups {
		now.Groups[group.ID], now.Clients[group.ID] = group, s.clients.IsClients(group)
	}
	now.Tabs = slices.DeleteFunc(now.Tabs, func(tab chrome.Tab) bool { return tab.Incognito })
	slices.SortFunc(now.Tabs, byPlace)
	s.mu.Lock()
	defer s.mu.Unlock()
	s.last = now
	return now, nil
}

func byPlace(a, b chrome.Tab) int { return cmp.Or(a.WindowID-b.WindowID, a.Index-b.Index) }

// recent is read without the round trip, if nothing has changed since the last one.
func (s *Manager) recent(ctx context.Context) (*state, error) {
	s.mu.Lock()
	last, revision := s.last, s.revision
	s.mu.Unlock()
	if last != nil && last.revision == revision {
		return last, nil
	}
	return s.read(ctx)
}

// List returns every tab.
func (s *Manager) List(ctx context.Context) (opentabs.Live, error) {
	now, err := s.recent(ctx)
	if err != nil {
		return opentabs.Live{}, err
	}
	live := opentabs.Live{Device: s.hello.Stored.DeviceID, Browser: s.hello.Browser(), Revision: now.revision, Storage: "Local Extension Settings/" + extension.ID}
	live.Undo = s.nextUndo(now)
	for i, tab := range now.Tabs {
		if i == 0 || tab.WindowID != now.Tabs[i-1].WindowID {
			live.Windows = append(live.Windows, opentabs.Window{ID: int64(tab.WindowID), App: now.Windows[tab.WindowID].Type == "app"})
		}
		if tab.Active && tab.WindowID == now.front {
			live.Front, live.FrontAt = int64(tab.ID), time.UnixMilli(max(s.focusedAt.Load(), int64(tab.LastAccessed)))
		}
		window := &live.Windows[len(live.Windows)-1]
		window.Tabs = append(window.Tabs, s.listed(tab, now))
	}
	return live, nil
}

func (s *Manager) listed(tab chrome.Tab, now *state) opentabs.Tab {
	listed := opentabs.Tab{
		Tab:     snss.Tab{ID: int64(tab.ID), WindowID: int64(tab.WindowID), Index: tab.Index, URL: tab.Address(), Title: tab.Title, Active: tab.Active, Pinned: tab.Pinned},
		Playing: tab.Audible, Muted: tab.MutedInfo.Muted, Asleep: asleep(tab),
	}
	if tab.LastAccessed > 0 {
		listed.LastActive = time.UnixMicro(int64(tab.LastAccessed * 1000))
	}
	if group, grouped := now.Groups[tab.GroupID]; grouped {
		listed.GroupID, listed.Group = int64(group.ID), &snss.Group{Title: group.Title, Color: group.Color}
		if now.Clients[group.ID] {
			listed.Client = group.Title
		}
	}
	if adoption := s.clients.AdoptionOf(tab.ID); adoption.InPlace {
		listed.Client, listed.InPlace = adoption.Client, true
	}
	return listed
}

// asleep reports whether a script would have to wake the tab, or wait until something does.
func asleep(tab chrome.Tab) bool { return tab.Unloaded() || tab.Frozen }

// arrangeLimit bounds a change, which runs to its end even if its caller goes: half of one would strand tabs.
const arrangeLimit = 10 * time.Minute

// edit is one change to the open tabs: what was open when it began, and the undo record.
type edit struct {
	*Manager
	*state
	log *undo.Record
}

func (s *Manager) arrange(ctx context.Context, change func(context.Context, *edit) error) error {
	s.arranging.Lock()
	defer s.arranging.Unlock()
	now, err := s.read(ctx)
	if err != nil {
		return err
	}
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), arrangeLimit)
	defer cancel()
	e := &edit{s, now, s.loadRecord()}
	err = change(ctx, e)
	s.midway.Store(false)
	s.mu.Lock()
	s.record = e.log
	s.mu.Unlock()
	s.Handle(chrome.Event{}) // the browser's own events may come after its reply
	return err
}

// refresh asks again what is open.
func (e *edit) refresh(ctx context.Context) error {
	now, err := e.read(ctx)
	if err == nil {
		e.state = now
	}
	return err
}

// among returns the tabs with those ids that are still open, in the order of their strips.
func (now *state) among(ids []int64) []chrome.Tab {
	wanted := map[int]bool{}
	for _, id := range ids {
		wanted[int(id)] = true
	}
	return slices.DeleteFunc(slices.Clone(now.Tabs), func(tab chrome.Tab) bool { return !wanted[tab.ID] })
}

func idsOf(tabs []chrome.Tab) []int {
	ids := make([]int, len(tabs))
	for i, tab := range tabs {
		ids[i] = tab.ID
	}
	return ids
}

var errGone = errors.New("that tab has been closed")
