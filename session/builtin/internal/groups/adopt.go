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
	tab   chrome.Tab
	group chrome.Group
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
		if err := g.join(ctx, title, group, from.tab); err != nil {
			return fmt.Errorf("the browser would not move tab %d: %w", tabID, err)
		}
		g.mu.Lock()
		defer g.mu.Unlock()
		g.origins[tabID] = from
		return nil
	})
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
