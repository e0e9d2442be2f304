package strips

import (
	"cmp"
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
		var leftovers []int
		for _, e := range slices.Backward(undone.entries) {
			restored := s.restoreEntry(ctx, e.sessionID)
			for _, tab := range e.tabs {
				at := slices.IndexFunc(restored, func(t chrome.Tab) bool { return t.Address() == tab.Address() })
				if at >= 0 {
					tab.ID = restored[at].ID
					restored = slices.Delete(restored, at, at+1)
				} else if tab.ID = s.create(ctx, tab.Address(), 0); tab.ID != 0 {
					reopened.Afresh++
				} else {
					reopened.Refused++
					continue
				}
				back = append(back, tab)
			}
			for _, tab := range restored {
				if tab.Address() == "about:blank" {
					leftovers = append(leftovers, tab.ID)
				}
			}
		}
		reopened.Count = len(back)
		err := s.putBack(ctx, back, undone.before, now)
		if leftovers != nil {
			s.link.Send("tabs.remove", leftovers)
		}
		return err
	})
	return reopened, err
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
func (s *Strips) create(ctx context.Context, url string, window int) int {
	if strings.HasPrefix(strings.ToLower(strings.TrimSpace(url)), "javascript:") { // it would give an empty tab
		return 0
	}
	var tab chrome.Tab
	properties := chrome.Object{"url": url, "active": false}
	if window != 0 {
		properties["windowId"] = window
	}
	_ = s.link.Call(ctx, &tab, "tabs.create", properties) // the caller counts the refusals
	return tab.ID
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
			err = cmp.Or(err, s.fillWindow(ctx, tabs[:count], before, now))
		}
		tabs = tabs[count:]
	}
	return cmp.Or(err, s.update(front, chrome.Object{"active": true}).wait(ctx))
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
			err = cmp.Or(err, s.link.Call(ctx, nil, "tabs.group", chrome.Object{"tabIds": ids, "groupId": id}))
		} else if grouped {
			err = cmp.Or(err, s.newGroup(ctx, group, ids))
		} else { // a tab that lands between two of a group has joined it
			err = cmp.Or(err, s.link.Call(ctx, nil, "tabs.ungroup", ids))
		}
	}
	return err
}

// SavedTab is a tab that has been put away, or one of a closed profile's last session.
type SavedTab struct {
	URL    string `json:"url" required:"true"`
	Pinned bool   `json:"pinned"`
	// Group counts from 1 within the window's groups, and is 0 outside them.
	Group int `json:"group"`
}

// SavedWindow is the tabs that stood in one window.
type SavedWindow struct {
	Tabs   []SavedTab `json:"tabs" required:"true"`
	Groups []struct {
		Title string `json:"title"`
		Color string `json:"color"`
	} `json:"groups"`
}

// Restore opens saved tabs with their pins and groups: those of one window in the last used, and of several in new ones.
func (s *Strips) Restore(ctx context.Context, windows []SavedWindow) (reopened Reopened, err error) {
	err = s.arrange(ctx, func(ctx context.Context, now *state) (err error) {
		for _, saved := range windows {
			var made struct {
				ID   int
				Tabs []chrome.Tab
			}
			if len(windows) > 1 || len(now.tabs) == 0 {
				if err := s.link.Call(ctx, &made, "windows.create", chrome.Object{"url": "about:blank", "focused": false}); err != nil {
					return err
				}
			}
			err = cmp.Or(err, s.restoreWindow(ctx, saved, made.ID, &reopened))
			if made.ID != 0 {
				err = cmp.Or(err, s.link.Call(ctx, nil, "tabs.remove", idsOf(made.Tabs)))
			}
		}
		return err
	})
	return reopened, err
}

func (s *Strips) restoreWindow(ctx context.Context, saved SavedWindow, window int, reopened *Reopened) (err error) {
	members := map[int][]int{}
	for _, tab := range saved.Tabs {
		id := s.create(ctx, tab.URL, window)
		if id == 0 {
			reopened.Refused++
			continue
		}
		if window != 0 && len(members) == 0 {
			s.link.Send("tabs.update", id, chrome.Object{"active": true})
		}
		reopened.Count++
		members[tab.Group] = append(members[tab.Group], id)
		if tab.Pinned {
			err = cmp.Or(err, s.link.Call(ctx, nil, "tabs.update", id, chrome.Object{"pinned": true}))
		}
	}
	for i, like := range saved.Groups {
		var first chrome.Tab
		if members[i+1] == nil || s.link.Call(ctx, &first, "tabs.get", members[i+1][0]) != nil {
			continue
		}
		group := chrome.Group{Title: like.Title, Color: like.Color, WindowID: first.WindowID}
		if s.isClients(group) { // that would hand the tabs over
			group.Color = "blue"
		}
		err = cmp.Or(err, s.newGroup(ctx, group, members[i+1]))
	}
	return err
}
