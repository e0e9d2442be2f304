// Package consent keeps a person in charge of one browser profile. It knows which clients are there, puts their requests
// to the person, keeps a tab from them while the person has it, and serves the toolbar's panel.
package consent

import (
	"context"
	"maps"
	"slices"
	"strings"
	"sync"
	"time"

	"cic/session/builtin/internal/alltabs"
	"cic/session/builtin/internal/chrome"
	"cic/session/builtin/internal/groups"
	"cic/session/builtin/internal/page"
	"cic/session/guard"
	"cic/session/handover"
	"cic/session/internal/privacy"
)

// lookInterval paces the look at what sends no event: the pause, and the end of a process.
const lookInterval = 500 * time.Millisecond

// Options are the parts of the host that it works through.
type Options struct {
	Link     *chrome.Link
	Hello    chrome.Hello
	Groups   *groups.Groups
	AllTabs  *alltabs.Manager
	Pages    *page.Pool
	StateDir string
	// LastAction tells what a client last did to a tab.
	LastAction func(tab int) handover.Action
	// Changed is called when a request, a hold or the handed tab has changed.
	Changed func()
}

// Consent is safe for several clients at once.
type Consent struct {
	// Typed holds what a person has typed at a client's request, which only a cockpit is shown.
	Typed privacy.Memory

	host     Options
	presence presence
	requests requests
	holds    holds
	panel    panel

	mu     sync.Mutex
	handed handover.Handed
}

// New asks the browser nothing.
func New(host Options) *Consent {
	c := &Consent{host: host}
	c.presence.left, c.holds.typed, c.panel.stale = map[int]bool{}, map[int]map[string]string{}, make(chan struct{}, 1)
	return c
}

// Start does its own work until ctx ends.
func (c *Consent) Start(ctx context.Context) {
	for tab := range c.host.Groups.Holds() {
		c.watchTyping(tab, true)
	}
	for tick := time.Tick(lookInterval); ; {
		c.returnBorrowed(ctx)
		c.showInBrowser(ctx)
		select {
		case <-ctx.Done():
			return
		case <-tick:
		case <-c.panel.stale:
		}
	}
}

// Handle takes in an event of the browser, before the pages do.
func (c *Consent) Handle(event chrome.Event) {
	switch event.Name {
	case "debugger.onDetach":
		var source struct{ TabID int }
		var reason string
		event.Decode(&source, &reason)
		if group := c.host.Pages.GroupOf(source.TabID); reason == "canceled_by_user" && group != "" {
			_ = c.home(group).PauseGroup() // a state directory that cannot be written stops calls through the audit log
			c.changed()
		}
	case "webNavigation.onCreatedNavigationTarget":
		var opening struct{ TabID, SourceTabID int }
		event.Decode(&opening)
		c.holdOpened(opening.SourceTabID, opening.TabID)
	case "tabs.onCreated":
		var tab struct{ ID, OpenerTabID int }
		event.Decode(&tab)
		c.holdOpened(tab.OpenerTabID, tab.ID)
	case "tabs.onRemoved":
		var tab int
		event.Decode(&tab)
		c.endHold(tab, errTabClosed)
	case "frames.onTyped":
		var typed typing
		event.Decode(&typed)
		c.noteTyping(typed)
	case "panel.onOpen":
		var open bool
		event.Decode(&open)
		c.panel.setOpen(open)
	case "panel.onChoice":
		var chosen choice
		event.Decode(&chosen)
		go c.carryOut(context.Background(), chosen)
	}
}

func (c *Consent) home(group string) guard.Home {
	return guard.Home{StateDir: c.host.StateDir, Group: group}
}

// Paused reports whether a group's clients are, alone or with all others.
func (c *Consent) Paused(group string) bool { return c.home(group).Paused() }

func (c *Consent) changed() {
	c.host.Changed()
	c.panel.refresh()
}

// State asks the browser for each client's tabs.
func (c *Consent) State(ctx context.Context) (handover.State, error) {
	c.mu.Lock()
	state := handover.State{Paused: c.home("").AllPaused(), Requests: c.requests.list(), Clients: []handover.Client{}, Handed: c.handed}
	c.mu.Unlock()
	paused, connected := c.home("").PausedGroups(), c.presence.groups()
	titles := slices.Concat(c.host.Groups.Titles(), slices.Collect(maps.Keys(connected)), paused)
	slices.SortFunc(titles, sharedFirst)
	for _, title := range slices.Compact(titles) {
		tabs, err := c.tabsOf(ctx, title)
		if err != nil {
			return state, err
		}
		client := handover.Client{Name: title, Paused: slices.Contains(paused, title), Departed: c.departed(title), Tabs: tabs}
		if len(tabs) > 0 || client.Paused || connected[title] {
			state.Clients = append(state.Clients, client)
		}
	}
	return state, nil
}

func sharedFirst(a, b string) int {
	rank := func(title string) string {
		if title == groups.Shared {
			return ""
		}
		return title
	}
	return strings.Compare(rank(a), rank(b))
}

// tabsOf leaves out a tab that the group has only while a person has taken it over.
func (c *Consent) tabsOf(ctx context.Context, title string) ([]handover.Tab, error) {
	group, err := c.host.Groups.Recent(ctx, title)
	tabs := []handover.Tab{}
	for _, tab := range group.Tabs {
		hold, held := c.host.Groups.HoldOf(tab.ID)
		if held && hold.Group != title {
			continue
		}
		tabs = append(tabs, handover.Tab{
			ID: int64(tab.ID), Title: tab.Title, URL: tab.Address(), Opened: c.host.Groups.WasOpened(tab.ID, title), HeldFrom: hold.Name, Last: c.host.LastAction(tab.ID),
		})
	}
	return tabs, err
}
