package groups

import (
	"maps"
	"slices"

	"cic/session/builtin/internal/chrome"
)

// Titles lists the clients that may have tabs.
func (g *Groups) Titles() []string {
	g.mu.Lock()
	defer g.mu.Unlock()
	titles := append(slices.Collect(maps.Keys(g.clients.Titles)), Shared)
	for _, adoption := range g.clients.Adopted {
		titles = append(titles, adoption.Client)
	}
	return titles
}

// NoteOwner records the process that serves a group.
func (g *Groups) NoteOwner(title string, pid int) {
	g.mu.Lock()
	defer g.mu.Unlock()
	if g.clients.Owners[title] != pid {
		g.clients.Owners[title] = pid
		g.store()
	}
}

// OwnerOf is 0 if none is known.
func (g *Groups) OwnerOf(title string) int {
	g.mu.Lock()
	defer g.mu.Unlock()
	return g.clients.Owners[title]
}

func (g *Groups) noteOpened(tabID int, title string) {
	g.mu.Lock()
	defer g.mu.Unlock()
	if title != Shared { // which never departs
		g.clients.Opened[tabID] = title
		g.store()
	}
}

// WasOpened tells a tab that a client has made from one that a person has handed to it, in any way.
func (g *Groups) WasOpened(tabID int, title string) bool {
	g.mu.Lock()
	defer g.mu.Unlock()
	return g.clients.Opened[tabID] == title
}

// NoteBorrowed has an adoption end with a process.
func (g *Groups) NoteBorrowed(tabID, borrower int) {
	g.mu.Lock()
	defer g.mu.Unlock()
	if adoption, adopted := g.clients.Adopted[tabID]; adopted {
		adoption.Borrowed, adoption.Borrower = true, borrower
		g.clients.Adopted[tabID] = adoption
		g.store()
	}
}

// ForgetLoan is for a tab that has left its borrower's group.
func (g *Groups) ForgetLoan(tabID int) {
	g.mu.Lock()
	defer g.mu.Unlock()
	g.forget(tabID)
}

// Borrowed lists those adoptions, by tab.
func (g *Groups) Borrowed() map[int]chrome.Adoption {
	g.mu.Lock()
	defer g.mu.Unlock()
	borrowed := maps.Clone(g.clients.Adopted)
	maps.DeleteFunc(borrowed, func(_ int, adoption chrome.Adoption) bool { return !adoption.Borrowed })
	return borrowed
}

// Hold makes a client's tab one of the shared group's too, where it stands.
func (g *Groups) Hold(tabID int, hold chrome.Hold) {
	defer g.changed()
	g.mu.Lock()
	defer g.mu.Unlock()
	g.clients.Held[tabID] = hold
	g.store()
}

// EndHold undoes Hold.
func (g *Groups) EndHold(tabID int) {
	defer g.changed()
	g.mu.Lock()
	defer g.mu.Unlock()
	delete(g.clients.Held, tabID)
	g.store()
}

// HoldOf tells whether a person has the tab from a client.
func (g *Groups) HoldOf(tabID int) (hold chrome.Hold, held bool) {
	g.mu.Lock()
	defer g.mu.Unlock()
	hold, held = g.clients.Held[tabID]
	return hold, held
}

// Holds lists them all, by tab.
func (g *Groups) Holds() map[int]chrome.Hold {
	g.mu.Lock()
	defer g.mu.Unlock()
	return maps.Clone(g.clients.Held)
}

// followOpened takes a tab for the person's once it has left its group, even if it comes back. It is called with the lock held.
func (g *Groups) followOpened(tabID int, newGroup *int) {
	if newGroup != nil && *newGroup == chrome.NoGroup && g.clients.Opened[tabID] != "" {
		delete(g.clients.Opened, tabID)
		g.store()
	}
}
