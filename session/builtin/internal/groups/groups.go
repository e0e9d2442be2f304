// Package groups keeps each client's tabs in a real Chrome tab group.
package groups

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"sync"

	"cic/session/builtin/internal/chrome"
)

// color marks our groups, so that a user's group that happens to have the same title is not taken for one.
const color = "cyan"

// Shared is the title of the group that the cockpit and the commands use.
const Shared = "cic"

// Group is a tab group and its tabs, in the order of the tab strip. Without tabs it does not exist.
type Group struct {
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
	// arranging is held while tabs are moved, so that two clients never make the same group twice.
	arranging sync.Mutex

	mu      sync.Mutex
	changes int // counts tab events; a snapshot is current while this stands still
	known   map[string]snapshot
	origins map[int]origin
	// successors holds the present id of each tab that the browser has given a new one.
	successors map[int]int
	// active is each window's front tab, and displaced the one that was in front before it.
	active, displaced map[int]int
}

// New starts with no knowledge: groups are found again by their titles. arranged is called after each change
// that cic itself makes to a group.
func New(link *chrome.Link, arranged func()) *Groups {
	g := &Groups{link: link, arranged: arranged, known: map[string]snapshot{}, origins: map[int]origin{}, successors: map[int]int{},
		active: map[int]int{}, displaced: map[int]int{}}
	go g.learnFrontTabs()
	return g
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
		event.Decode(new(int), &struct{}{}, &tab)
		g.keepCurrent(tab)
	case "tabs.onRemoved":
		var id int
		event.Decode(&id)
		delete(g.origins, id)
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
		if known.changes != g.changes-1 || (at >= 0) != (tab.GroupID == known.ID) {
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
	if from, adopted := g.origins[before]; adopted {
		from.tab.ID = now
		g.origins[now] = from
		delete(g.origins, before)
	}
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
	_, known := g.known[group.Title]
	return group.Color == color && (known || group.Title == Shared)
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

// Read asks the browser for the group with that title.
func (g *Groups) Read(ctx context.Context, title string) (Group, error) {
	g.mu.Lock()
	now := snapshot{Group{ID: g.known[title].ID}, g.changes}
	g.mu.Unlock()
	var err error
	if now.ID != 0 {
		err = g.link.Call(ctx, &now.Tabs, "tabs.query", chrome.Object{"groupId": now.ID})
	}
	if err == nil && len(now.Tabs) == 0 {
		now.Group, err = g.search(ctx, title)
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
	return now.Group, nil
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
			_ = g.link.Call(ctx, nil, "tabs.ungroup", tab.ID)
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
	err = change(ctx, group)
	g.Handle(chrome.Event{}) // the browser's own events may come after its reply
	g.arranged()
	return err
}

// Open adds a blank background tab to the group, and makes the group if need be.
// With onlyIfEmpty it leaves a group that exists as it is, and returns 0.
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
	if len(group.Tabs) > 0 {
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
	if len(group.Tabs) > 0 {
		return g.link.Call(ctx, nil, "tabs.group", chrome.Object{"tabIds": tab.ID, "groupId": group.ID})
	}
	return g.create(ctx, chrome.Group{Title: title, Color: color, WindowID: tab.WindowID}, tab.ID)
}

// create makes a group around one tab.
func (g *Groups) create(ctx context.Context, group chrome.Group, tabID int) error {
	err := g.link.Call(ctx, &group.ID, "tabs.group", chrome.Object{"tabIds": tabID, "createProperties": chrome.Object{"windowId": group.WindowID}})
	if _, refused := errors.AsType[chrome.Refusal](err); refused {
		return fmt.Errorf("the browser would not make a tab group, which cic needs and Arc and Vivaldi may lack: %w", err)
	}
	if err != nil {
		return err
	}
	return g.link.Call(ctx, nil, "tabGroups.update", group.ID, chrome.Object{"title": group.Title, "color": group.Color})
}
