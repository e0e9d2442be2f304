package alltabs

import (
	"context"
	"errors"
	"slices"
	"strings"
	"time"

	"cic/session/builtin/internal/chrome"
	"cic/session/opentabs"
)

// More tabs than mostAwake are loaded a few at a time, and then put to sleep. All at once they could fill the memory.
const (
	mostAwake     = 20
	loadingAtOnce = 4
	titleLimit    = time.Second
)

// Restore opens saved tabs with their pins and groups: those of one window in the last used, and of several in new ones.
func (s *Manager) Restore(ctx context.Context, windows []opentabs.SavedWindow) (opentabs.Reopened, error) {
	r, count := restoring{Manager: s}, 0
	for _, saved := range windows {
		count += len(saved.Tabs)
	}
	r.many = count > mostAwake
	err := s.arrange(ctx, func(ctx context.Context, now *edit) error {
		if id := now.closingOf(ctx, windows); id != 0 {
			return now.undoAll(ctx, opentabs.Undoing{ID: id}, &r.Reopened)
		}
		for _, saved := range windows {
			var made struct {
				ID   int
				Tabs []chrome.Tab
			}
			if len(windows) > 1 || len(now.Tabs) == 0 {
				if err := s.link.Call(ctx, &made, "windows.create", chrome.Object{"url": "about:blank", "focused": false}); err != nil {
					return err
				}
			}
			if err := r.window(ctx, saved, made.ID); err != nil {
				return err
			}
			if made.ID != 0 {
				if err := s.link.Call(ctx, nil, "tabs.remove", idsOf(made.Tabs)); err != nil {
					return err
				}
			}
		}
		return nil
	})
	return r.Reopened, err
}

// closingOf finds the closing that put these very tabs away with a whole group, if the browser still remembers it. Only
// undoing that opens the saved group itself; anything else makes a second one.
func (e *edit) closingOf(ctx context.Context, windows []opentabs.SavedWindow) (id int) {
	var wanted []string
	for _, window := range windows {
		for _, tab := range window.Tabs {
			wanted = append(wanted, tab.URL)
		}
	}
	slices.Sort(wanted)
	for _, step := range slices.Backward(e.log.Steps) {
		var closed []string
		for _, part := range e.steps(step.ID) {
			for _, tab := range part.Changed() {
				closed = append(closed, tab.URL)
			}
		}
		slices.Sort(closed)
		if slices.Equal(closed, wanted) && len(step.WholeGroups()) > 0 && e.entryWith(ctx, step.Filler) != "" {
			return step.ID
		}
	}
	return 0
}

// create opens a background tab, in the last used window if window is 0. It returns 0 if the browser refuses the URL.
func (s *Manager) create(ctx context.Context, url string, window int) (id int, err error) {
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

// restoring is one run of Restore.
type restoring struct {
	*Manager
	opentabs.Reopened
	many bool
}

func (r *restoring) window(ctx context.Context, saved opentabs.SavedWindow, window int) error {
	var opened []chrome.Tab
	for _, tab := range saved.Tabs {
		id, err := r.create(ctx, tab.URL, window)
		if err != nil {
			return err
		}
		if id == 0 {
			r.Refused++
			continue
		}
		r.Count++
		opened = append(opened, chrome.Tab{ID: id, GroupID: tab.Group})
		r.link.Send("tabs.update", id, chrome.Object{"pinned": tab.Pinned})
		if window != 0 && len(opened) == 1 {
			r.link.Send("tabs.update", id, chrome.Object{"active": true})
		}
		if r.many && len(opened) > loadingAtOnce {
			r.unload(ctx, &opened[len(opened)-1-loadingAtOnce])
		}
	}
	return r.regroup(ctx, saved, opened)
}

// unload puts a new tab to sleep once it has its title. One that has not reached its page by then would lose its URL.
func (s *Manager) unload(ctx context.Context, tab *chrome.Tab) {
	var now chrome.Tab
	for due, tick := time.Now().Add(titleLimit), time.Tick(20*time.Millisecond); now.Status != "complete" && time.Now().Before(due); <-tick {
		if s.link.Call(ctx, &now, "tabs.get", tab.ID) != nil {
			return
		}
	}
	if now.URL != "" && !now.Active {
		s.discard(ctx, tab)
	}
}

func (r *restoring) regroup(ctx context.Context, saved opentabs.SavedWindow, opened []chrome.Tab) (err error) {
	members := map[int][]int{}
	for _, tab := range opened {
		members[tab.GroupID] = append(members[tab.GroupID], tab.ID)
	}
	for i, like := range saved.Groups {
		var first chrome.Tab
		if members[i+1] == nil || r.link.Call(ctx, &first, "tabs.get", members[i+1][0]) != nil {
			continue
		}
		group := chrome.Group{Title: like.Title, Color: like.Color, WindowID: first.WindowID}
		if r.clients.IsClients(group) { // that would hand the tabs over
			group.Color = usersColor
		}
		err = errors.Join(err, r.newGroup(group, members[i+1]).Wait(ctx, nil))
	}
	return err
}
