package groups

import (
	"context"
	"errors"
	"fmt"
	"time"

	"cic/session/builtin/internal/chrome"
)

const arrangeLimit = 10 * time.Second

// Adopt hands an open tab to a client: where it stands, or else by moving it into the client's group.
func (g *Groups) Adopt(ctx context.Context, title string, tab chrome.Tab, inPlace bool) error {
	return g.arrange(ctx, title, func(ctx context.Context, group Group) error {
		adoption := chrome.Adoption{Client: title, InPlace: inPlace, AutoDiscardable: tab.AutoDiscardable}
		if earlier := g.AdoptionOf(tab.ID); earlier.Client != "" {
			adoption.AutoDiscardable = earlier.AutoDiscardable
			g.released(tab.ID)
		}
		g.mu.Lock()
		g.clients.Adopted[tab.ID] = adoption
		delete(g.clients.Opened, tab.ID)
		stored := g.store()
		g.mark(tab.ID, adoption)
		g.mu.Unlock()
		if err := stored.Wait(ctx, nil); err != nil {
			return err
		}
		if inPlace {
			return g.link.Call(ctx, nil, "tabs.update", tab.ID, chrome.Object{"autoDiscardable": false})
		}
		err := g.setApart(ctx, &tab)
		if err == nil {
			err = g.join(ctx, title, group, tab)
		}
		if err != nil {
			return fmt.Errorf("the browser would not move tab %d: %w", tab.ID, err)
		}
		return nil
	})
}

// setApart makes a tab one that can join a group by itself.
func (g *Groups) setApart(ctx context.Context, tab *chrome.Tab) error {
	// Grouping one half of a split view groups both, and would hand over a second page unasked.
	if tab.SplitViewID > 0 && g.link.Call(ctx, nil, "tabs.unsplit", tab.SplitViewID) != nil {
		return errors.New("it is half of a split view, which this browser lets no extension undo; separate the two first")
	}
	var windows []struct {
		chrome.Window
		Incognito bool
	}
	if err := g.link.Call(ctx, &windows, "windows.getAll"); err != nil {
		return err
	}
	normal := 0
	for _, window := range windows {
		switch {
		case window.Type != "normal" || window.Incognito:
		case window.ID == tab.WindowID:
			return nil
		default:
			normal = window.ID
		}
	}
	// A popup has no tab strip, and the browser moves its tab only into a new window.
	var made chrome.Window
	if err := g.link.Call(ctx, &made, "windows.create", chrome.Object{"tabId": tab.ID, "focused": false}); err != nil {
		return err
	}
	tab.WindowID = made.ID
	if normal != 0 && g.link.Call(ctx, nil, "tabs.move", tab.ID, chrome.Object{"windowId": normal, "index": -1}) == nil {
		tab.WindowID = normal
	}
	return nil
}

// AdoptionOf has no Client for a tab that cic has not adopted.
func (g *Groups) AdoptionOf(tabID int) chrome.Adoption {
	g.mu.Lock()
	defer g.mu.Unlock()
	return g.clients.Adopted[tabID]
}

// Release ends a tab's adoption. It moves nothing: a tab in a client's group is the client's until it is taken out.
func (g *Groups) Release(ctx context.Context, tabID int) error {
	defer g.changed()
	g.mu.Lock()
	adoption, adopted := g.clients.Adopted[tabID]
	g.forget(tabID)
	g.mark(tabID, chrome.Adoption{})
	g.mu.Unlock()
	g.released(tabID)
	return g.link.Call(ctx, nil, "tabs.update", tabID, chrome.Object{"autoDiscardable": !adopted || adoption.AutoDiscardable})
}

// forget is called with the lock held.
func (g *Groups) forget(tabID int) {
	if _, adopted := g.clients.Adopted[tabID]; adopted || g.clients.Opened[tabID] != "" {
		delete(g.clients.Adopted, tabID)
		delete(g.clients.Opened, tabID)
		g.store()
	}
}

// Claim brings a tab that one of the group's pages opened into the group, and gives the front back to the tab
// that the user was looking at. One that a held tab has opened goes to the client who waits for that.
func (g *Groups) Claim(ctx context.Context, title string, tabID int) error {
	if hold, held := g.HoldOf(tabID); held {
		title = hold.Group
	}
	return g.arrange(ctx, title, func(ctx context.Context, group Group) error {
		var tab chrome.Tab
		if err := g.link.Call(ctx, &tab, "tabs.get", tabID); err != nil {
			return err
		}
		g.noteOpened(tabID, title)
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
