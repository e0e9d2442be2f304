package alltabs

import (
	"context"
	"errors"
	"slices"

	"cic/session/builtin/internal/chrome"
	"cic/session/builtin/internal/undo"
)

// putBack gives the step's open tabs their windows, pins, groups and places. It adds what it makes to the match.
func (e *edit) putBack(ctx context.Context, step *undo.Step, match undo.Match) error {
	front := slices.Concat(toWake(step, match), e.frontBystanders(step, match), frontAgain(step, match))
	for _, window := range step.Windows {
		if err := e.refill(ctx, step, window, match); err != nil {
			return err
		}
	}
	if err := e.refresh(ctx); err != nil {
		return err
	}
	var calls chrome.Burst
	for _, window := range step.Windows {
		for _, move := range window.Order(match, e.Open) {
			if move.Group != 0 {
				calls = append(calls, e.link.Send("tabGroups.move", move.Group, chrome.Object{"index": move.Index}))
			} else {
				calls = append(calls, e.link.Send("tabs.move", move.Tab, chrome.Object{"index": move.Index}))
			}
		}
	}
	calls = append(calls, e.update(front, chrome.Object{"active": true})...)
	if err := errors.Join(calls.Wait(ctx), e.removeExtras(ctx, step, match)); err != nil {
		return err
	}
	return errors.Join(e.restoreAppearance(step, match).Wait(ctx), e.refresh(ctx))
}

// toWake lists the reopened tabs that were awake, if they are few. Coming to the front loads them, and unlike a reload
// sends no form again. The browser loads the rest at its leisure.
func toWake(step *undo.Step, match undo.Match) (tabs []chrome.Tab) {
	const few = 8
	for _, tab := range step.Changed() {
		if now := match.Tabs[tab.ID]; step.Action == undo.Close && !tab.Asleep && now.Unloaded() {
			tabs = append(tabs, now)
		}
	}
	if len(tabs) > few {
		return nil
	}
	return tabs
}

// frontAgain lists the tabs that were in front in the windows to which they return.
func frontAgain(step *undo.Step, match undo.Match) (tabs []chrome.Tab) {
	for _, window := range step.Windows {
		for _, tab := range window.Changed() {
			if now := match.Tabs[tab.ID]; tab.Active && now.ID != 0 && now.WindowID != match.Windows[window.ID] {
				tabs = append(tabs, now)
			}
		}
	}
	return tabs
}

// frontBystanders lists the front tabs that are to stay so, since a group that arrives can take the front.
func (now *state) frontBystanders(step *undo.Step, match undo.Match) []chrome.Tab {
	changed := map[int]bool{}
	for _, tab := range step.Changed() {
		changed[match.Tabs[tab.ID].ID] = true
	}
	return slices.DeleteFunc(slices.Clone(now.Tabs), func(tab chrome.Tab) bool { return !tab.Active || changed[tab.ID] || tab.Address() == step.Filler })
}

// refill brings a window's tabs back into it with their pins and groups, and makes the window again if it has gone.
func (e *edit) refill(ctx context.Context, step *undo.Step, window undo.Window, match undo.Match) error {
	tabs := slices.DeleteFunc(window.Changed(), func(tab undo.Tab) bool { return match.Tabs[tab.ID].ID == 0 })
	if len(tabs) == 0 {
		return nil
	}
	if match.Windows[window.ID] == 0 {
		if err := e.remake(ctx, step, window, match); err != nil {
			return err
		}
	}
	if window.Type != "normal" {
		return nil
	}
	id, members := match.Windows[window.ID], map[int][]chrome.Tab{}
	for _, tab := range tabs {
		members[tab.Group] = append(members[tab.Group], match.Tabs[tab.ID])
	}
	// Tabs join their groups before others leave, so that none is empty in between.
	for _, group := range step.Groups {
		if err := e.regroup(ctx, group.Group, members[group.ID], id, match); err != nil {
			return err
		}
	}
	var calls chrome.Burst
	for _, tab := range tabs {
		now := match.Tabs[tab.ID]
		if tab.Group != 0 {
			continue
		}
		if now.WindowID != id {
			calls = append(calls, e.link.Send("tabs.move", now.ID, chrome.Object{"windowId": id, "index": -1}))
		} else if now.GroupID != chrome.NoGroup {
			calls = append(calls, e.link.Send("tabs.ungroup", now.ID))
		}
		if tab.Pinned || now.Pinned {
			calls = append(calls, e.link.Send("tabs.update", now.ID, chrome.Object{"pinned": tab.Pinned}))
		}
	}
	return calls.Wait(ctx)
}

func (e *edit) remake(ctx context.Context, step *undo.Step, window undo.Window, match undo.Match) error {
	create := func(properties chrome.Object) (made madeWindow, err error) {
		if window.Type == "normal" {
			return e.newWindow(ctx, step, properties)
		}
		properties["tabId"], properties["type"], properties["focused"] = match.Tabs[window.Changed()[0].ID].ID, "popup", false
		err = e.link.Call(ctx, &made, "windows.create", properties)
		return made, err
	}
	made, err := create(chrome.Object{"left": window.Left, "top": window.Top, "width": window.Width, "height": window.Height})
	if _, refused := errors.AsType[chrome.Refusal](err); refused { // its screen may have gone
		made, err = create(chrome.Object{})
	}
	match.Windows[window.ID] = made.ID
	return err
}

// regroup returns tabs to their group. One that has no other tabs comes back to the window as one, and so stays saved.
func (e *edit) regroup(ctx context.Context, group chrome.Group, tabs []chrome.Tab, window int, match undo.Match) error {
	if len(tabs) == 0 {
		return nil
	}
	id := match.Groups[group.ID]
	if id == 0 {
		var made chrome.Group
		group.WindowID = window
		err := e.newGroup(group, idsOf(tabs)).Wait(ctx, &made)
		match.Groups[group.ID] = made.ID
		return err
	}
	var calls chrome.Burst
	if e.whole(tabs)[id] && e.Groups[id].WindowID != window {
		calls = append(calls, e.move(moveBatch{group: id}, window, -1))
	}
	if outside := slices.DeleteFunc(slices.Clone(tabs), func(tab chrome.Tab) bool { return tab.GroupID == id }); len(outside) > 0 {
		calls = append(calls, e.link.Send("tabs.group", chrome.Object{"tabIds": idsOf(outside), "groupId": id}))
	}
	return calls.Wait(ctx)
}

// removeExtras closes the tabs that cic opened for the step.
func (e *edit) removeExtras(ctx context.Context, step *undo.Step, match undo.Match) (err error) {
	for _, filler := range e.fillers(step) {
		err = errors.Join(err, e.dissolveWindow(ctx, filler))
	}
	known := map[int]bool{}
	for _, tab := range match.Tabs {
		known[tab.ID] = true
	}
	others := slices.DeleteFunc(slices.Clone(e.Tabs), func(tab chrome.Tab) bool { return known[tab.ID] || tab.Address() == step.Filler })
	// The new tab that kept the browser running goes only if the user has not taken to it.
	keptRunning := step.ClosesAll && len(known) > 0 && len(others) == 1
	if keptRunning && empty(others[0]) && others[0].ID > step.Newest && others[0].GroupID == chrome.NoGroup {
		err = errors.Join(err, e.link.Call(ctx, nil, "tabs.remove", others[0].ID))
	}
	return err
}

// dissolveWindow removes a filler, and shows any tab that would be left out of sight in its window.
func (e *edit) dissolveWindow(ctx context.Context, filler chrome.Tab) error {
	company := slices.ContainsFunc(e.Tabs, func(tab chrome.Tab) bool { return tab.WindowID == filler.WindowID && tab.ID != filler.ID })
	if company && e.Windows[filler.WindowID].State == "minimized" {
		e.link.Send("windows.update", filler.WindowID, chrome.Object{"state": "normal"})
	}
	if len(e.Tabs) == 1 { // the browser would quit
		return nil
	}
	return e.removeFiller(ctx, filler.ID, !company)
}

// restoreAppearance comes last, since a group opens when one of its tabs comes to the front, however briefly.
func (e *edit) restoreAppearance(step *undo.Step, match undo.Match) (calls chrome.Burst) {
	collapse := map[int]bool{}
	for _, tab := range step.Changed() {
		now := match.Tabs[tab.ID]
		if now.ID != 0 && step.Action == undo.Close && tab.Muted {
			calls = append(calls, e.link.Send("tabs.update", now.ID, chrome.Object{"muted": true}))
		}
		if id := match.Groups[tab.Group]; now.ID != 0 && step.Group(tab.Group).Collapsed && !collapse[id] {
			collapse[id] = true
			calls = append(calls, e.link.Send("tabGroups.update", id, chrome.Object{"collapsed": true}))
		}
	}
	return calls
}
