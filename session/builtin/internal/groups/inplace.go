package groups

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"

	"cic/session/builtin/internal/chrome"
)

// The methods of Groups in this file are called with the lock held.

func (g *Groups) inPlaceFor(title string, tabID int) bool {
	adoption := g.clients.Adopted[tabID]
	_, held := g.clients.Held[tabID]
	isOwn := adoption.InPlace && adoption.Client == title
	return isOwn || held && title == Shared
}

func (g *Groups) askInPlace(title string) (asked []chrome.Pending) {
	ids := slices.AppendSeq(slices.Collect(maps.Keys(g.clients.Adopted)), maps.Keys(g.clients.Held))
	slices.Sort(ids)
	for _, id := range slices.Compact(ids) {
		if g.inPlaceFor(title, id) {
			asked = append(asked, g.link.Send("tabs.get", id))
		}
	}
	return asked
}

func (g *Group) addInPlace(ctx context.Context, asked []chrome.Pending) error {
	for _, question := range asked {
		var tab chrome.Tab
		err := question.Wait(ctx, &tab)
		if _, closed := errors.AsType[chrome.Refusal](err); err != nil && !closed {
			return err
		}
		if err == nil && tab.GroupID != g.ID {
			g.Tabs = append(g.Tabs, tab)
		}
	}
	return nil
}

// followInPlace takes in a change to a tab. One that the user has moved into a client's group is from then on like any
// other there, so that moving it out ends control.
func (g *Groups) followInPlace(tab chrome.Tab) {
	adoption := g.clients.Adopted[tab.ID]
	if !adoption.InPlace {
		return
	}
	for title, known := range g.known {
		if known.ID == tab.GroupID {
			adoption.Client, adoption.InPlace = title, false
			g.clients.Adopted[tab.ID] = adoption
			g.store()
			g.changes++ // no snapshot is current
		}
	}
	g.mark(tab.ID, adoption) // the browser wipes it with each new page
}

// mark has the toolbar icon tell that a tab is adopted in place, since nothing in the strip does. It unmarks any other.
func (g *Groups) mark(tabID int, adoption chrome.Adoption) {
	badge, title := chrome.Object{"tabId": tabID, "text": nil}, chrome.Object{"tabId": tabID, "title": ""}
	if adoption.InPlace {
		badge["text"] = "ON"
		title["title"] = fmt.Sprintf("This tab is adopted by %s, which can read it and act on it. Click to take it back.", adoption.Client)
	}
	g.link.Send("action.setBadgeText", badge)
	g.link.Send("action.setTitle", title)
}
