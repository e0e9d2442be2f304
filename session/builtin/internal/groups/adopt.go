package groups

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"cic/session/builtin/internal/chrome"
)

const arrangeLimit = 10 * time.Second

// origin is where an adopted tab came from.
type origin struct {
	tab    chrome.Tab
	group  chrome.Group
	window chrome.Window
}

// Adopt moves an open tab into the group, and remembers where it was.
func (g *Groups) Adopt(ctx context.Context, title string, tabID int) error {
	return g.arrange(ctx, title, func(ctx context.Context, group Group) error {
		if _, inside := group.Find(tabID); inside {
			return nil
		}
		var from origin
		if g.link.Call(ctx, &from.tab, "tabs.get", tabID) != nil {
			return fmt.Errorf("tab %d is not open in the browser that this bridge drives: it belongs to another browser or profile, or has been closed", tabID)
		}
		if from.tab.GroupID != chrome.NoGroup {
			if err := g.link.Call(ctx, &from.group, "tabGroups.get", from.tab.GroupID); err != nil {
				return err
			}
		}
		tab, err := g.setApart(ctx, &from)
		if err == nil {
			err = g.join(ctx, title, group, tab)
		}
		if err != nil {
			return fmt.Errorf("the browser would not move tab %d: %w", tabID, err)
		}
		g.mu.Lock()
		defer g.mu.Unlock()
		g.origins[tabID] = from
		return nil
	})
}

// setApart makes a tab one that can join a group by itself, and returns it as it then is.
func (g *Groups) setApart(ctx context.Context, from *origin) (chrome.Tab, error) {
	tab := from.tab
	// Grouping one half of a split view groups both, and would hand over a second page unasked.
	if tab.SplitViewID > 0 && g.link.Call(ctx, nil, "tabs.unsplit", tab.SplitViewID) != nil {
		return tab, errors.New("it is half of a split view, which this browser lets no extension undo; separate the two first")
	}
	var windows []chrome.Window
	if err := g.link.Call(ctx, &windows, "windows.getAll"); err != nil {
		return tab, err
	}
	normal := 0
	for _, window := range windows {
		if window.ID == tab.WindowID {
			from.window = window
		} else if window.Type == "normal" {
			normal = window.ID
		}
	}
	if from.window.Type == "normal" {
		return tab, nil
	}
	// A popup has no tab strip, and the browser moves its tab only into a new window.
	var made chrome.Window
	if err := g.link.Call(ctx, &made, "windows.create", chrome.Object{"tabId": tab.ID, "focused": false}); err != nil {
		return tab, err
	}
	tab.WindowID = made.ID
	if normal != 0 && g.link.Call(ctx, nil, "tabs.move", tab.ID, chrome.Object{"windowId": normal, "index": -1}) == nil {
		tab.WindowID = normal
	}
	return tab, nil
}

// Release takes a tab out of the group, and reports whether it knew a place to put it back in.
func (g *Groups) Release(ctx context.Context, title string, tabID int) (restored bool, err error) {
	err = g.arrange(ctx, title, func(ctx context.Context, _ Group) error {
		if err := g.link.Call(ctx, nil, "tabs.ungroup", tabID); err != nil {
			return err
		}
		g.mu.Lock()
		from, known := g.origins[tabID]
		delete(g.origins, tabID)
		g.mu.Unlock()
		g.link.Send("tabs.update", tabID, chrome.Object{"autoDiscardable": !known || from.tab.AutoDiscardable})
		restored = known
		if !known {
			return nil
		}
		return g.restore(ctx, from)
	})
	return restored, err
}

func (g *Groups) restore(ctx context.Context, from origin) error {
	tab := from.tab
	if from.window.Type == "popup" {
		return g.link.Call(ctx, nil, "windows.create", chrome.Object{"tabId": tab.ID, "type": "popup", "focused": false, "width": from.window.Width, "height": from.window.Height})
	}
	var windows []struct{ ID int }
	err := g.link.Call(ctx, &windows, "windows.getAll")
	if err != nil {
		return err
	}
	if slices.Contains(windows, struct{ ID int }{tab.WindowID}) {
		// The browser refuses a place in the middle of another group. The end of the strip is the next best.
		if g.link.Call(ctx, nil, "tabs.move", tab.ID, chrome.Object{"windowId": tab.WindowID, "index": tab.Index}) != nil {
			err = g.link.Call(ctx, nil, "tabs.move", tab.ID, chrome.Object{"windowId": tab.WindowID, "index": -1})
		}
	} else {
		// Its window closed when the tab, the last in it, was taken.
		var window struct{ ID int }
		err = g.link.Call(ctx, &window, "windows.create", chrome.Object{"tabId": tab.ID, "focused": false})
		tab.WindowID, tab.Index = window.ID, 0
	}
	switch {
	case err != nil:
		return err
	case tab.Pinned:
		err = g.link.Call(ctx, nil, "tabs.update", tab.ID, chrome.Object{"pinned": true})
	case tab.GroupID == chrome.NoGroup:
		// A tab that lands between two of a group joins it.
		return g.link.Call(ctx, nil, "tabs.ungroup", tab.ID)
	case g.link.Call(ctx, nil, "tabs.group", chrome.Object{"tabIds": tab.ID, "groupId": tab.GroupID}) != nil:
		from.group.WindowID = tab.WindowID
		return g.create(ctx, from.group, tab.ID)
	}
	// Pinning and grouping both move the tab.
	return errors.Join(err, g.link.Call(ctx, nil, "tabs.move", tab.ID, chrome.Object{"index": tab.Index}))
}

// Claim brings a tab that one of the group's pages opened into the group, and gives the front back to the tab
// that the user was looking at.
func (g *Groups) Claim(ctx context.Context, title string, tabID int) error {
	return g.arrange(ctx, title, func(ctx context.Context, group Group) error {
		var tab chrome.Tab
		if err := g.link.Call(ctx, &tab, "tabs.get", tabID); err != nil {
			return err
		}
		g.mu.Lock()
		before := g.displaced[tab.WindowID]
		g.mu.Unlock()
		if tab.Active && before != 0 {
			g.link.Send("tabs.update", before, chrome.Object{"active": true})
		}
		if tab.GroupID == group.ID {
			return nil
		}
		return g.join(ctx, title, group, tab)
	})
}
