package alltabs

import (
	"context"
	"fmt"
	"slices"

	"cic/session/builtin/internal/chrome"
	"cic/session/builtin/internal/undo"
	"cic/session/opentabs"
)

// usersColor is not that of a client's group, which one of the same title would otherwise become.
const usersColor = "blue"

// Focus brings a tab and its window to the front.
func (s *Manager) Focus(ctx context.Context, id int) error {
	return s.arrange(ctx, func(ctx context.Context, now *edit) error {
		tabs := now.among([]int64{int64(id)})
		if len(tabs) == 0 {
			return errGone
		}
		window := chrome.Object{"focused": true}
		if now.Windows[tabs[0].WindowID].State == "minimized" {
			window["state"] = "normal"
		}
		return chrome.Burst{s.link.Send("tabs.update", id, chrome.Object{"active": true}), s.link.Send("windows.update", tabs[0].WindowID, window)}.Wait(ctx)
	})
}

// Change does it.
func (s *Manager) Change(ctx context.Context, change opentabs.Change) (changed opentabs.Changed, err error) {
	err = s.arrange(ctx, func(ctx context.Context, e *edit) error {
		tabs := e.among(change.Tabs)
		switch {
		case len(tabs) == 0:
			return errGone
		case change.Action == "sleep":
			return e.sleep(ctx, tabs, &changed)
		case change.Action == "mute" || change.Action == "unmute":
			changed.Count = len(tabs)
			return s.update(tabs, chrome.Object{"muted": change.Action == "mute"}).Wait(ctx)
		}
		if err := e.checkDestination(change); err != nil {
			return err
		}
		if !change.DeleteGroups {
			changed.Deletes = e.deletedWithout(leaving(tabs, change))
		}
		if changed.Deletes != nil {
			return nil
		}
		step := e.before(change.Action, change.Joins, tabs)
		if change.Action == "group" && change.To == 0 {
			step.NewGroup = &change.Title
		}
		if err := e.note(step); err != nil {
			return err
		}
		changed.Count, changed.ID = len(tabs), step.ID
		return e.rearrange(ctx, step, tabs, change)
	})
	return changed, err
}

func (now *state) checkDestination(change opentabs.Change) error {
	_, isWindow := now.Windows[int(change.To)]
	group, isGroup := now.Groups[int(change.To)]
	switch {
	case change.To == 0:
	case change.Action == "window" && !isWindow, change.Action == "group" && !isGroup:
		return fmt.Errorf("that %s has been closed", change.Action)
	case change.Action == "group" && now.Clients[group.ID]:
		return fmt.Errorf("the group %q belongs to a cic client, and tabs join it only by adoption", group.Title)
	}
	return nil
}

// leaving lists the tabs that a change takes out of their groups one by one.
func leaving(tabs []chrome.Tab, change opentabs.Change) []chrome.Tab {
	switch change.Action {
	case "pin", "ungroup":
		return tabs
	case "group":
		return slices.DeleteFunc(slices.Clone(tabs), func(tab chrome.Tab) bool { return tab.GroupID == int(change.To) })
	}
	return nil
}

func (e *edit) rearrange(ctx context.Context, step *undo.Step, tabs []chrome.Tab, change opentabs.Change) error {
	switch action := change.Action; {
	case action == "pin" || action == "unpin":
		if action == "unpin" {
			slices.Reverse(tabs) // each goes to the start of the others
		}
		return e.update(tabs, chrome.Object{"pinned": action == "pin"}).Wait(ctx)
	case action == "window":
		return e.moveToWindow(ctx, step, tabs, int(change.To))
	case action == "ungroup":
		return e.link.Call(ctx, nil, "tabs.ungroup", idsOf(tabs))
	case change.To == 0:
		return e.newGroup(chrome.Group{Title: change.Title, Color: usersColor, WindowID: tabs[0].WindowID}, idsOf(tabs)).Wait(ctx, nil)
	default:
		return e.link.Call(ctx, nil, "tabs.group", chrome.Object{"tabIds": idsOf(tabs), "groupId": int(change.To)})
	}
}

func (s *Manager) update(tabs []chrome.Tab, properties chrome.Object) (calls chrome.Burst) {
	for _, tab := range tabs {
		calls = append(calls, s.link.Send("tabs.update", tab.ID, properties))
	}
	return calls
}

func (e *edit) sleep(ctx context.Context, tabs []chrome.Tab, changed *opentabs.Changed) error {
	idle := slices.DeleteFunc(slices.Clone(tabs), func(tab chrome.Tab) bool {
		return tab.Active || e.Clients[tab.GroupID] || e.clients.AdoptionOf(tab.ID).InPlace
	})
	quiet := e.withoutMedia(ctx, idle)
	saved, unsaved := e.partUnsaved(ctx, quiet)
	*changed = opentabs.Changed{Count: len(saved), InUse: len(tabs) - len(idle), Unsaved: len(unsaved), Playing: len(idle) - len(quiet)}
	var calls chrome.Burst
	for _, tab := range saved {
		if !tab.Unloaded() {
			calls = append(calls, e.link.Send("tabs.discard", tab.ID))
		}
	}
	return calls.Wait(ctx)
}

func (e *edit) moveToWindow(ctx context.Context, step *undo.Step, tabs []chrome.Tab, id int) (err error) {
	// In a list, the tabs after a pinned one would follow it to the start of the strip.
	all := convoys(tabs, e.whole(tabs), func(tab chrome.Tab) bool { return tab.Pinned })
	window, filled := madeWindow{ID: id}, id == 0 && all[0].group != 0
	if filled {
		window, err = e.newWindow(ctx, step, chrome.Object{})
	} else if id == 0 {
		err = e.link.Call(ctx, &window, "windows.create", chrome.Object{"tabId": tabs[0].ID, "focused": false})
	}
	if err != nil {
		return err
	}
	var calls chrome.Burst
	for _, c := range all {
		calls = append(calls, e.move(c, window.ID, -1))
		if c.tabs[0].Pinned { // the pin is lost on the way to another window
			calls = append(calls, e.update(c.tabs, chrome.Object{"pinned": true})...)
		}
	}
	if err := calls.Wait(ctx); err != nil || !filled {
		return err
	}
	return e.removeFiller(ctx, window.Tabs[0].ID, false)
}

func (s *Manager) newGroup(like chrome.Group, tabs []int) chrome.Pending {
	return s.link.Send("tabGroups.create", tabs, like.WindowID, chrome.Object{"title": like.Title, "color": like.Color})
}
