package alltabs

import (
	"cmp"
	"context"
	"slices"

	"cic/session/builtin/internal/chrome"
	"cic/session/builtin/internal/undo"
)

// The browser saves every tab group. It deletes the saved group when its last tab is closed or moved out, and keeps it
// when the group moves as one or closes with its window.

// whole holds the ids of the groups that have no tab but these.
func (now *state) whole(tabs []chrome.Tab) map[int]bool {
	outside := map[int]int{}
	for _, tab := range now.Tabs {
		outside[tab.GroupID]++
	}
	whole := map[int]bool{}
	for _, tab := range tabs {
		outside[tab.GroupID]--
		if outside[tab.GroupID] == 0 && tab.GroupID != chrome.NoGroup {
			whole[tab.GroupID] = true
		}
	}
	return whole
}

// saved is whole without the groups of clients, which nobody wants kept.
func (now *state) saved(tabs []chrome.Tab) map[int]bool {
	whole := now.whole(tabs)
	for id := range whole {
		if now.Clients[id] {
			delete(whole, id)
		}
	}
	return whole
}

// deletedWithout names the user's groups that the browser would delete if these tabs left them.
func (now *state) deletedWithout(tabs []chrome.Tab) (names []string) {
	for id := range now.saved(tabs) {
		names = append(names, cmp.Or(now.Groups[id].Title, now.Groups[id].Color))
	}
	slices.Sort(names)
	return names
}

// moveBatch is tabs that move in one call: a whole group, or neighbours that are none.
type moveBatch struct {
	group int
	tabs  []chrome.Tab
}

// convoys parts tabs, in their order. Outside the whole groups, a tab goes by itself if alone says so.
func convoys(tabs []chrome.Tab, whole map[int]bool, alone func(chrome.Tab) bool) (all []moveBatch) {
	for i, tab := range tabs {
		group := 0
		if whole[tab.GroupID] {
			group = tab.GroupID
		}
		if i == 0 || all[len(all)-1].group != group || group == 0 && (alone(tab) || alone(tabs[i-1])) {
			all = append(all, moveBatch{group: group})
		}
		all[len(all)-1].tabs = append(all[len(all)-1].tabs, tab)
	}
	return all
}

func (s *Manager) move(c moveBatch, window, index int) chrome.Pending {
	place := chrome.Object{"windowId": window, "index": index}
	if c.group != 0 {
		return s.link.Send("tabGroups.move", c.group, place)
	}
	return s.link.Send("tabs.move", idsOf(c.tabs), place)
}

// madeWindow is the answer to windows.create.
type madeWindow struct {
	ID   int
	Tabs []chrome.Tab
}

// newWindow makes a window around the step's filler, since no window can be made around a group, and a tab that a window
// is made around wakes.
func (s *Manager) newWindow(ctx context.Context, step *undo.Step, properties chrome.Object) (made madeWindow, err error) {
	properties["url"], properties["focused"] = step.Filler, false
	err = s.link.Call(ctx, &made, "windows.create", properties)
	return made, err
}

// removeFiller closes the tab in a popup, which the browser does not list among what the user has closed. The saved
// session does not follow a tab there either, and forgets it only with its last ordinary window. So one that is not
// alone gets such a window first.
func (s *Manager) removeFiller(ctx context.Context, tabID int, alone bool) error {
	moveInto := func(kind string) { // failing that, it can close where it is
		_ = s.link.Call(ctx, nil, "windows.create", chrome.Object{"tabId": tabID, "type": kind, "state": "minimized", "focused": false})
	}
	if !alone {
		moveInto("normal")
	}
	moveInto("popup")
	return s.link.Call(ctx, nil, "tabs.remove", tabID)
}

// someWindow returns a window with a tab strip, or 0. It is never an incognito one, as the last used may be.
func (now *state) someWindow() int {
	for _, tab := range now.Tabs {
		if now.Windows[tab.WindowID].Type == "normal" {
			return tab.WindowID
		}
	}
	return 0
}

// record is the browser's memory of a closed tab or window: a chrome.sessions.Session.
type record struct {
	Tab    chrome.Tab
	Window struct {
		SessionID string
		Tabs      []chrome.Tab
	}
}

func (r record) tabs() []chrome.Tab {
	if r.Window.Tabs != nil {
		return r.Window.Tabs
	}
	return []chrome.Tab{r.Tab}
}

func (s *Manager) recentlyClosed(ctx context.Context) (records []record) {
	_ = s.link.Call(ctx, &records, "sessions.getRecentlyClosed") // without a record, a tab comes back by its URL
	return records
}

// entryWith returns the id of the latest closed window that held the URL, or nothing. The browser remembers 25.
func (s *Manager) entryWith(ctx context.Context, url string) (sessionID string) {
	for _, r := range s.recentlyClosed(ctx) {
		if slices.ContainsFunc(r.Window.Tabs, func(tab chrome.Tab) bool { return tab.Address() == url }) {
			return r.Window.SessionID
		}
	}
	return ""
}
