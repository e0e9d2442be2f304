package tabs

import (
	"context"
	"errors"
	"slices"
	"time"

	"cic/session/guard"
	"cic/session/handover"
	"cic/session/opentabs"
	"cic/ui/internal/connection/hosts"
	"cic/ui/internal/core/action"
	"cic/ui/internal/core/view"
)

// holds is the tabs that the user has from other clients for now, and those that are handed over in the browser.
type holds struct {
	*tabList
	// notes are those beside the tabs of the group, show brings up one of those, and watch another client's.
	notes map[int64]string
	show  func(host *hosts.Host, tab int64)
	watch func(hosts.Watched)

	held []heldTab
	// watched is the last tab that the user began to watch, and tookOver the one that they then took over.
	watched  hosts.Watched
	tookOver int64
	// handedAt is when the last tab that has been shown was handed over.
	handedAt time.Time
}

type heldTab struct {
	handover.Tab
	host *hosts.Host
}

func (h *holds) actions() []action.Action {
	hint := func() (string, action.Place) {
		if _, found := h.toGiveBack(); found {
			return "give back", action.First
		}
		return "take over", action.First
	}
	return []action.Action{
		{ID: "take-over", Keys: action.Keys("T"), Hint: hint, Label: "Take over the tab that you are watching, or give it back",
			Scope: view.TabPanes | view.PagePanes | view.WatchPane, Disabled: h.cannotToggle, Run: h.toggle},
		{ID: "clean-up", Label: "Close the tabs that agents have left behind, and put back yours", Scope: view.NotTyping, Run: h.cleanUp},
	}
}

func (h *holds) update(connected []*hosts.Host) {
	for _, tab := range h.held {
		delete(h.notes, tab.ID)
	}
	h.held = nil
	for _, host := range connected {
		state := host.Handovers()
		for _, client := range state.Clients {
			for _, tab := range client.Tabs {
				if tab.HeldFrom != "" {
					h.held, h.notes[tab.ID] = append(h.held, heldTab{tab, host}), "from "+guard.Line(tab.HeldFrom)
				}
			}
		}
		if state.Handed.At.After(h.handedAt) {
			h.handedAt = state.Handed.At
			h.show(host, state.Handed.Tab)
		}
	}
}

// toGiveBack prefers the tab on screen.
func (h *holds) toGiveBack() (tab heldTab, found bool) {
	watching, onScreen := h.env.Panes.Focused() == view.WatchPane, h.env.Link.Current().ID
	if watching {
		onScreen = h.watched.Tab
	}
	for _, tab := range h.held {
		if tab.ID == onScreen {
			return tab, true
		}
	}
	if watching || len(h.held) == 0 {
		return heldTab{}, false
	}
	return h.held[0], true
}

// Reminder is for the status line, and is empty unless a client waits for a tab.
func (v *View) Reminder() string {
	tab, found := v.holds.toGiveBack()
	if !found || v.env.Overlays.Top() != nil {
		return ""
	}
	name, _ := describeOutside(v.frame(), tab.Title, tab.URL)
	return guard.Line(tab.HeldFrom) + " waits for “" + name + v.env.Say("”. {take-over} gives it back when you are done.")
}

func (h *holds) cannotToggle() string {
	_, found := h.toGiveBack()
	return action.Unless(found || h.env.Panes.Focused() == view.WatchPane, h.env.Say("no tab is being watched; {watch} watches an agent's"))
}

func (h *holds) toggle() {
	tab, found := h.toGiveBack()
	if !found {
		h.tookOver = h.watched.Tab
		h.takeOver(h.watched.Host, h.watched.Tab, false)
		return
	}
	h.run("Giving the tab back", func(ctx context.Context) error { return handover.GiveBack(ctx, tab.host, tab.ID) }, func() {
		h.env.Status.Succeed("Gave the tab back to " + tab.HeldFrom)
		if tab.ID == h.tookOver && h.env.Panes.Active() == view.Page {
			h.watch(h.watched)
		}
		h.tookOver = 0
	})
}

func (h *holds) takeOver(host *hosts.Host, tab int64, inBrowser bool) {
	h.run("Taking the tab over", func(ctx context.Context) error {
		err := handover.TakeOver(ctx, host, tab)
		if err == nil && inBrowser {
			err = opentabs.Focus(ctx, host, tab)
		}
		return err
	}, func() {
		h.env.Status.Clear()
		if !inBrowser {
			h.show(host, tab)
		}
	})
}

func (h *holds) run(label string, work func(context.Context) error, then func()) {
	h.tasks.add(label, func() func(context.Context) func() {
		return func(ctx context.Context) func() {
			if err := work(ctx); err != nil {
				return func() { h.env.Status.Fail(err) }
			}
			return then
		}
	})
}

func (h *holds) cleanUp() {
	var total handover.Cleaned
	connected := slices.Clone(h.sources.hosts.Connected())
	h.run("Closing what was left behind", func(ctx context.Context) (err error) {
		for _, host := range connected {
			cleaned, failure := handover.CleanUp(ctx, host, "")
			total, err = total.Plus(cleaned), errors.Join(err, failure)
		}
		return err
	}, func() { h.env.Status.Succeed(total.String()) })
}
