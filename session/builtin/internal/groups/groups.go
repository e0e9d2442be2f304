// Package groups knows each client's tabs: those in a real Chrome tab group of its own, and those adopted where they stand.
package groups

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"sync"

	"cic/session/builtin/internal/chrome"
	"cic/session/guard"
)

// color marks our groups, so that a user's group that happens to have the same title is not taken for one.
const color = "cyan"

// Shared is the title of the group that the cockpit and the commands use.
const Shared = guard.SharedGroup

// Group is a client's tabs: those of its tab group in the order of the strip, and then those adopted in place.
type Group struct {
	// ID is the tab group's, and 0 while that has no tabs.
	ID   int
	Tabs []chrome.Tab
}

// Find returns the group's tab with that id.
func (g Group) Find(id int) (chrome.Tab, bool) {
	if i := slices.IndexFunc(g.Tabs, func(t chrome.Tab) bool { return t.ID == id }); i >= 0 {
		return g.Tabs[i], true
	}
	return chrome.Tab{}, false
}

type snapshot struct {
	Group
	changes int
}

// Groups finds, makes and fills the groups of one browser profile.
type Groups struct {
	link     *chrome.Link
	arranged func()
	released func(tabID int)
	// arranging is held while tabs are moved, so that two clients never make the same group twice.
	arranging sync.Mutex

	mu      sync.Mutex
	changes int // counts tab events; a snapshot is current while this stands still
	known   map[string]snapshot
	// clients is copied to the extension, for the next host.
	clients chrome.Clients
	// successors holds the present id of each tab that the browser has given a new one.
	successors map[int]int
	// active is each window's front tab, and displaced the one that was in front before it.
	active, displaced map[int]int
}

// New starts with what the last host left, and finds groups again by their titles. arranged is called after each change
// that cic itself makes to a group, and released when an adoption ends.
func New(link *chrome.Link, left chrome.Clients, arranged func(), released func(tabID int)) *Groups {
	g := &Groups{link: link, arranged: arranged, released: released, known: map[string]snapshot{}, successors: map[int]int{},
		active: map[int]int{}, displaced: map[int]int{}}
	g.clients = chrome.Clients{Titles: copyOf(left.Titles), Adopted: copyOf(left.Adopted), Owners: copyOf(left.Owners), Opened: copyOf(left.Opened), Held: copyOf(left.Held)}
	go g.learnFrontTabs()
	return g
}

func copyOf[K comparable, V any](original map[K]V) map[K]V { return maps.Collect(maps.All(original)) }

// store is called with the lock held.
func (g *Groups) store() chrome.Pending {
	return g.link.Send("storage.setSession", chrome.Object{"clients": g.clients})
}

func (g *Groups) learnFrontTabs() {
	var tabs []chrome.Tab
	_ = g.link.Call(context.Background(), &tabs, "tabs.query", chrome.Object{"active": true}) // fails only as the host ends
	g.mu.Lock()
	defer g.mu.Unlock()
	for _, tab := range tabs {
		if g.active[tab.WindowID] == 0 {
			g.active[tab.WindowID] = tab.ID
		}
	}
}

// Handle takes note of an event of chrome.tabs.
func (g *Groups) Handle(event chrome.Event) {
	g.mu.Lock()
	defer g.mu.Unlock()
	g.changes++
	switch event.Name {
	case "tabs.onUpdated":
		var tab chrome.Tab
		var change struct{ GroupID *int }
		event.Decode(new(int), &change, &tab)
		g.followInPlace(tab)
		g.followOpened(tab.ID, change.GroupID)
		g.keepCurrent(tab)
	case "tabs.onRemoved":
		var id int
		event.Decode(&id)
		g.forget(id)
		maps.DeleteFunc(g.successors, func(_, successor int) bool { return successor == id })
	case "tabs.onReplaced":
		var now, before int
		event.Decode(&now, &before)
		g.replace(before, now)
	case "tabs.onActivated":
		var now struct{ TabID, WindowID int }
		event.Decode(&now)
		g.displaced[now.WindowID], g.active[now.WindowID] = g.active[now.WindowID], now.TabID
	}
}

// keepCurrent takes a tab's new state into the snapshots that were current, unless it has joined or left their groups.
// It is called with the lock held.
func (g *Groups) keepCurrent(tab chrome.Tab) {
	for title, known := range g.known {
		at := slices.IndexFunc(known.Tabs, func(t chrome.Tab) bool { return t.ID == tab.ID })
		belongs := tab.GroupID == known.ID || g.inPlaceFor(title, tab.ID)
		if known.changes != g.changes-1 || (at >= 0) != belongs {
			continue
		}
		if at >= 0 {
			known.Tabs = slices.Clone(known.Tabs)
			known.Tabs[at] = tab
		}
		g.known[title] = snapshot{known.Group, g.changes}
	}
}

// replace follows a tab to its new id. It is called with the lock held.
func (g *Groups) replace(before, now int) {
	if adoption, adopted := g.clients.Adopted[before]; adopted {
		g.clients.Adopted[now] = adoption
	}
	if title, opened := g.clients.Opened[before]; opened {
		g.clients.Opened[now] = title
	}
	if hold, held := g.clients.Held[before]; held {
		g.clients.Held[now] = hold
		delete(g.clients.Held, before)
	}
	g.forget(before)
	for _, known := range g.known {
		if _, ours := known.Find(before); ours {
			g.successors[before] = now
		}
	}
}

// Successor returns the id that a tab of some group has had since the browser unloaded it, or 0.
func (g *Groups) Successor(tabID int) int {
	g.mu.Lock()
	defer g.mu.Unlock()
	return g.successors[tabID]
}

// IsClients tells the group of a client from one of the user's own.
func (g *Groups) IsClients(group chrome.Group) bool {
	g.mu.Lock()
	defer g.mu.Unlock()
	return group.Color == color && (g.clients.Titles[group.Title] || group.Title == Shared)
}

// Recent is Read without the round trip, if no tab has changed since the last one.
func (g *Groups) Recent(ctx context.Context, title string) (Group, error) {
	g.mu.Lock()
	last, changes := g.known[title], g.changes
	g.mu.Unlock()
	if len(last.Tabs) > 0 && last.changes == changes {
		return last.Group, nil
	}
	return g.Read(ctx, title)
}

// Read asks the browser for the tabs of the client with that title.
func (g *Groups) Read(ctx context.Context, title string) (Group, error) {
	g.mu.Lock()
	now := snapshot{Group{ID: g.known[title].ID}, g.changes}
	inPlace := g.askInPlace(title)
	g.mu.Unlock()
	var err error
	if now.ID != 0 {
		err = g.link.Call(ctx, &now.Tabs, "tabs.query", chrome.Object{"groupId": now.ID})
	}
	if err == nil && len(now.Tabs) == 0 {
		now.Group, err = g.search(ctx, title)
	}
	if err == nil {
		err = now.addInPlace(ctx, inPlace)
	}
	if err != nil {
		return Group{}, err
	}
	g.mu.Lock()
	defer g.mu.Unlock()
	if len(now.Tabs) > 0 {
		g.known[title] = now
	} else {
		delete(g.known, title)
	}
	g.noteTitle(title, now.ID != 0)
	return now.Group, nil
}

// noteTitle is called with the lock held.
func (g *Groups) noteTitle(title string, used bool) {
	if g.clients.Titles[title] == used {
		return
	}
	g.clients.Titles[title] = true
	if !used {
		delete(g.clients.Titles, title)
	}
	g.store()
}

func (g *Groups) search(ctx context.Context, title string) (Group, error) {
	var candidates []chrome.Group
	err := g.link.Call(ctx, &candidates, "tabGroups.query", chrome.Object{"color": color})
	i := slices.IndexFunc(candidates, func(c chrome.Group) bool { return c.Title == title })
	if i < 0 {
		return Group{}, err
	}
	found := Group{ID: candidates[i].ID}
	err = g.link.Call(ctx, &found.Tabs, "tabs.query", chrome.Object{"groupId": found.ID})
	return found, err
}

// Dissolve takes the tabs out of every client's group, as far as the browser lets it.
func (g *Groups) Dissolve(ctx context.Context) {
	g.mu.Lock()
	titles := slices.Collect(maps.Keys(g.known))
	g.mu.Unlock()
	for _, title := range titles {
		group, _ := g.Read(ctx, title)
		for _, tab := range group.Tabs {
			if tab.GroupID == group.ID {
				_ = g.link.Call(ctx, nil, "tabs.ungroup", tab.ID)
			}
		}
	}
}

// arrange runs a change to the group to its end, even if the caller goes: half of one would strand a tab.
func (g *Groups) arrange(ctx context.Context, title string, change func(context.Context, Group) error) error {
	g.arranging.Lock()
	defer g.arranging.Unlock()
	group, err := g.Read(ctx, title)
	if err != nil {
		return err
	}
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), arrangeLimit)
	defer cancel()
	defer g.changed()
	return change(ctx, group)
}

func (g *Groups) changed() {
	g.Handle(chrome.Event{}) // the browser's own events may come after its reply
	g.arranged()
}

// Open adds a blank background tab to the group, and makes the group if need be.
// With onlyIfEmpty it leaves a client that has tabs as it is, and returns 0.
func (g *Groups) Open(ctx context.Context, title string, onlyIfEmpty bool) (tabID int, err error) {
	err = g.arrange(ctx, title, func(ctx context.Context, group Group) error {
		if onlyIfEmpty && len(group.Tabs) > 0 {
			return nil
		}
		tab, err := g.blankTab(ctx, group)
		if err != nil {
			return err
		}
		tabID = tab.ID
		g.noteOpened(tabID, title)
		err = g.join(ctx, title, group, tab)
		if _, refused := errors.AsType[chrome.Refusal](err); refused {
			g.link.Send("tabs.remove", tab.ID) // outside the group, no client could close it
		}
		return err
	})
	return tabID, err
}

// blankTab opens about:blank, because no extension may drive the browser's own new-tab page.
func (g *Groups) blankTab(ctx context.Context, group Group) (chrome.Tab, error) {
	var tab chrome.Tab
	properties := chrome.Object{"url": "about:blank", "active": false}
	if group.ID != 0 {
		properties["windowId"] = group.Tabs[0].WindowID
	}
	err := g.link.Call(ctx, &tab, "tabs.create", properties)
	if _, refused := errors.AsType[chrome.Refusal](err); !refused {
		return tab, err
	}
	var window struct{ Tabs []chrome.Tab } // the browser runs with no window open
	if g.link.Call(ctx, &window, "windows.create", chrome.Object{"url": "about:blank", "focused": false}) != nil || len(window.Tabs) == 0 {
		return tab, err
	}
	return window.Tabs[0], nil
}

func (g *Groups) join(ctx context.Context, title string, group Group, tab chrome.Tab) error {
	// Unloading the tab to save memory would lose its page, and change its id.
	g.link.Send("tabs.update", tab.ID, chrome.Object{"autoDiscardable": false})
	if group.ID != 0 {
		return g.link.Call(ctx, nil, "tabs.group", chrome.Object{"tabIds": tab.ID, "groupId": group.ID})
	}
	g.mu.Lock()
	g.noteTitle(title, true)
	g.mu.Unlock()
	err := g.link.Call(ctx, nil, "tabGroups.create", []int{tab.ID}, tab.WindowID, chrome.Object{"title": title, "color": color})
	if _, refused := errors.AsType[chrome.Refusal](err); refused {
		return fmt.Errorf("the browser would not make a tab group, which cic needs and Arc and Vivaldi may lack: %w", err)
	}
	return err
}
