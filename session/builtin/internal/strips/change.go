package strips

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"cic/session/builtin/internal/chrome"
)

// usersColor is not that of a client's group, which one of the same title would otherwise become.
const usersColor = "blue"

// Focus brings a tab and its window to the front.
func (s *Strips) Focus(ctx context.Context, id int) error {
	return s.arrange(ctx, func(ctx context.Context, now *state) error {
		tabs := now.among([]int{id})
		if len(tabs) == 0 {
			return errGone
		}
		window := chrome.Object{"focused": true}
		if now.windows[tabs[0].WindowID].State == "minimized" {
			window["state"] = "normal"
		}
		return burst{s.link.Send("tabs.update", id, chrome.Object{"active": true}), s.link.Send("windows.update", tabs[0].WindowID, window)}.wait(ctx)
	})
}

// Change is one thing to do to some tabs.
type Change struct {
	TabIDs []int  `json:"tabIds" required:"true"`
	Action string `json:"action" required:"true" enum:"pin unpin mute unmute sleep window group ungroup"`
	// To is the id of a window or a group, or 0 for a new one. A new group gets Title.
	To    int    `json:"to"`
	Title string `json:"title"`
}

// Changed says how many tabs were changed, and how many were kept awake because they are in use or hold unsaved work.
type Changed struct{ Count, InUse, Unsaved int }

// Change does it.
func (s *Strips) Change(ctx context.Context, change Change) (changed Changed, err error) {
	err = s.arrange(ctx, func(ctx context.Context, now *state) error {
		tabs := now.among(change.TabIDs)
		changed.Count = len(tabs)
		switch action := change.Action; {
		case len(tabs) == 0:
			return errGone
		case action == "pin" || action == "unpin":
			if action == "unpin" {
				slices.Reverse(tabs) // each goes to the start of the others
			}
			return s.update(tabs, chrome.Object{"pinned": action == "pin"}).wait(ctx)
		case action == "mute" || action == "unmute":
			return s.update(tabs, chrome.Object{"muted": action == "mute"}).wait(ctx)
		case action == "sleep":
			return s.sleep(ctx, now, tabs, &changed)
		case action == "window":
			return s.moveToWindow(ctx, tabs, change.To)
		case action == "group":
			return s.moveToGroup(ctx, now, tabs, change)
		default:
			return s.link.Call(ctx, nil, "tabs.ungroup", idsOf(tabs))
		}
	})
	return changed, err
}

func (s *Strips) update(tabs []chrome.Tab, properties chrome.Object) (calls burst) {
	for _, tab := range tabs {
		calls = append(calls, s.link.Send("tabs.update", tab.ID, properties))
	}
	return calls
}

func (s *Strips) sleep(ctx context.Context, now *state, tabs []chrome.Tab, changed *Changed) error {
	idle := slices.DeleteFunc(slices.Clone(tabs), func(tab chrome.Tab) bool { return tab.Active || s.isClients(now.groups[tab.GroupID]) })
	saved, unsaved := s.partUnsaved(ctx, idle)
	*changed = Changed{Count: len(saved), InUse: len(tabs) - len(idle), Unsaved: len(unsaved)}
	var calls burst
	for _, tab := range saved {
		if !unloaded(tab) {
			calls = append(calls, s.link.Send("tabs.discard", tab.ID))
		}
	}
	return calls.wait(ctx)
}

func (s *Strips) moveToWindow(ctx context.Context, tabs []chrome.Tab, id int) error {
	window := chrome.Window{ID: id}
	if id == 0 {
		if err := s.link.Call(ctx, &window, "windows.create", chrome.Object{"tabId": tabs[0].ID, "focused": false}); err != nil {
			return err
		}
	}
	return s.moveToEnd(tabs, window.ID).wait(ctx)
}

// moveToEnd moves one tab at a time: in a list, those after a pinned tab would follow it to the start of the strip.
func (s *Strips) moveToEnd(tabs []chrome.Tab, window int) (calls burst) {
	for _, tab := range tabs {
		calls = append(calls, s.link.Send("tabs.move", tab.ID, chrome.Object{"windowId": window, "index": -1}))
		if tab.Pinned { // the pin is lost on the way to another window
			calls = append(calls, s.link.Send("tabs.update", tab.ID, chrome.Object{"pinned": true}))
		}
	}
	return calls
}

func (s *Strips) moveToGroup(ctx context.Context, now *state, tabs []chrome.Tab, change Change) error {
	if change.To == 0 {
		return s.newGroup(ctx, chrome.Group{Title: change.Title, Color: usersColor, WindowID: tabs[0].WindowID}, idsOf(tabs))
	}
	group, exists := now.groups[change.To]
	if !exists {
		return errors.New("that group has been closed")
	}
	if s.isClients(group) {
		return fmt.Errorf("the group %q belongs to a cic client, and tabs join it only by adoption", group.Title)
	}
	return s.link.Call(ctx, nil, "tabs.group", chrome.Object{"tabIds": idsOf(tabs), "groupId": group.ID})
}

func (s *Strips) newGroup(ctx context.Context, like chrome.Group, tabs []int) error {
	var id int
	if err := s.link.Call(ctx, &id, "tabs.group", chrome.Object{"tabIds": tabs, "createProperties": chrome.Object{"windowId": like.WindowID}}); err != nil {
		return err
	}
	return s.link.Call(ctx, nil, "tabGroups.update", id, chrome.Object{"title": like.Title, "color": like.Color})
}
