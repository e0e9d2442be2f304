package strips

import (
	"context"
	"errors"
	"slices"
	"strings"

	"cic/session/builtin/internal/chrome"
)

// Reopened counts the tabs that are back, those of them that came with only their URL, and those that could not come.
type Reopened struct{ Count, Afresh, Refused int }

// Undo reopens the tabs of a closing, each with its history and in its place.
func (s *Strips) Undo(ctx context.Context, id int) (reopened Reopened, err error) {
	err = s.arrange(ctx, func(ctx context.Context, now *state) error {
		i := slices.IndexFunc(s.closings, func(c closing) bool { return c.id == id })
		if i < 0 {
			return errors.New("that closing is too long ago, or has been undone")
		}
		undone := s.closings[i]
		s.closings = slices.Delete(s.closings, i, i+1)
		var back []chrome.Tab
		for _, e := range slices.Backward(undone.entries) {
			tabs, fillers, err := s.reopen(ctx, e, &reopened)
			if err != nil {
				return err
			}
			back = append(back, tabs...)
			// Until the others have left it, the window may need its blank tab.
			defer s.link.Send("tabs.remove", fillers)
		}
		reopened.Count = len(back)
		return s.putBack(ctx, back, undone.before, now)
	})
	return reopened, err
}

// reopen returns the entry's tabs as they stood, with their new ids, and the blank tab of the window that they left in.
func (s *Strips) reopen(ctx context.Context, e entry, counts *Reopened) (back []chrome.Tab, fillers []int, err error) {
	restored := s.restoreEntry(ctx, e.sessionID)
	for _, tab := range e.tabs {
		if at := slices.IndexFunc(restored, func(t chrome.Tab) bool { return t.Address() == tab.Address() }); at >= 0 {
			tab.ID = restored[at].ID
			restored, back = slices.Delete(restored, at, at+1), append(back, tab)
			continue
		}
		tab.ID, err = s.create(ctx, tab.Address(), 0)
		switch {
		case err != nil:
			return nil, nil, err
		case tab.ID == 0:
			counts.Refused++
		default:
			counts.Afresh++
			back = append(back, tab)
		}
	}
	return back, idsOf(slices.DeleteFunc(restored, func(tab chrome.Tab) bool { return tab.Address() != "about:blank" })), nil
}

func (s *Strips) restoreEntry(ctx context.Context, sessionID string) []chrome.Tab {
	var restored record
	// The browser has forgotten the entry if much has been closed since.
	if sessionID == "" || s.link.Call(ctx, &restored, "sessions.restore", sessionID) != nil {
		return nil
	}
	return restored.tabs()
}

// create opens a background tab, in the last used window if window is 0. It returns 0 if the browser refuses the URL.
func (s *Strips) create(ctx context.Context, url string, window int) (id int, err error) {
	if strings.HasPrefix(strings.ToLower(strings.TrimSpace(url)), "javascript:") { // it would give an empty tab
		return 0, nil
	}
	var tab chrome.Tab
	properties := chrome.Object{"url": url, "active": false}
	if window != 0 {
		properties["windowId"] = window
	}
	err = s.link.Call(ctx, &tab, "tabs.create", properties)
	if _, refused := errors.AsType[chrome.Refusal](err); refused {
		return 0, nil
	}
	return tab.ID, err
}

// putBack moves reopened tabs to the places that they had before. now is from before they were reopened.
func (s *Strips) putBack(ctx context.Context, tabs []chrome.Tab, before, now *state) (err error) {
	slices.SortFunc(tabs, byPlace)
	var front []chrome.Tab
	for _, tab := range slices.Concat(now.tabs, tabs) {
		if tab.Active {
			front = append(front, tab)
		}
	}
	for len(tabs) > 0 {
		window := tabs[0].WindowID
		count := len(slices.DeleteFunc(slices.Clone(tabs), func(tab chrome.Tab) bool { return tab.WindowID != window }))
		if before.windows[window].Type == "normal" {
			err = errors.Join(err, s.fillWindow(ctx, tabs[:count], before, now))
		}
		tabs = tabs[count:]
	}
	return errors.Join(err, s.update(front, chrome.Object{"active": true}).wait(ctx))
}

// fillWindow puts back the tabs of one window, and makes that again if it closed with them.
func (s *Strips) fillWindow(ctx context.Context, tabs []chrome.Tab, before, now *state) error {
	window, open := now.windows[tabs[0].WindowID]
	if !open {
		if err := s.link.Call(ctx, &window, "windows.create", chrome.Object{"tabId": tabs[0].ID, "focused": false}); err != nil {
			return err
		}
	}
	calls := append(burst{s.link.Send("tabs.ungroup", idsOf(tabs))}, s.moveToEnd(tabs, window.ID)...)
	members := map[int][]int{}
	for _, tab := range tabs {
		members[tab.GroupID] = append(members[tab.GroupID], tab.ID)
		calls = append(calls, s.link.Send("tabs.move", tab.ID, chrome.Object{"index": tab.Index}))
	}
	err := calls.wait(ctx)
	for id, ids := range members {
		group, grouped := before.groups[id]
		group.WindowID = window.ID
		if _, open := now.groups[id]; open {
			err = errors.Join(err, s.link.Call(ctx, nil, "tabs.group", chrome.Object{"tabIds": ids, "groupId": id}))
		} else if grouped {
			err = errors.Join(err, s.newGroup(ctx, group, ids))
		} else { // a tab that lands between two of a group has joined it
			err = errors.Join(err, s.link.Call(ctx, nil, "tabs.ungroup", ids))
		}
	}
	return err
}
