package snss

import (
	"cmp"
	"maps"
	"slices"
)

// openWindows lists what the replay leaves open.
func (r *replay) openWindows() []Window {
	members := map[int64][]*tabState{}
	for _, tab := range r.tabs {
		if window := r.windows[tab.window]; tab.placed && window != nil && window.typed {
			members[tab.window] = append(members[tab.window], tab)
		}
	}
	var windows []Window
	for _, id := range slices.Sorted(maps.Keys(members)) {
		state, tabs := r.windows[id], members[id]
		slices.SortFunc(tabs, func(a, b *tabState) int {
			return cmp.Or(cmp.Compare(a.position, b.position), cmp.Compare(a.id, b.id))
		})
		window := Window{ID: id, Name: state.name, App: state.app, Active: id == r.activeWindow, Tabs: make([]Tab, len(tabs))}
		for i, tab := range tabs {
			url, title := r.page(tab.id)
			window.Tabs[i] = Tab{
				ID: tab.id, WindowID: id, Index: i, URL: url, Title: title,
				Pinned: tab.pinned, Group: r.groupOf(tab), LastActive: browserTime(tab.lastActive),
			}
		}
		window.Tabs[state.selectedAmong(tabs)].Active = true
		windows = append(windows, window)
	}
	return windows
}

func (w *windowState) selectedAmong(tabs []*tabState) int {
	if i := slices.Index(tabs, w.selected); i >= 0 {
		return i
	}
	return max(0, slices.IndexFunc(tabs, func(tab *tabState) bool { return tab.position == w.lastPosition }))
}

func (r *replay) groupOf(tab *tabState) *Group {
	if !tab.grouped {
		return nil
	}
	if r.groups[tab.group] == nil {
		r.groups[tab.group] = &Group{Color: colorName(0)}
	}
	return r.groups[tab.group]
}

// page returns what a tab shows, or nothing if the file has no entry for it.
func (r *replay) page(id int64) (url, title string) {
	tab := r.tabs[id]
	if tab == nil || len(tab.entries) == 0 {
		return "", ""
	}
	place, _ := tab.find(tab.current)
	record := tab.latest
	if at := tab.entries[min(place, len(tab.entries)-1)].at; at != tab.latestAt {
		var err error
		record, err = r.records.reread(at)
		if err != nil {
			r.note(errDamaged)
			return "", ""
		}
	}
	_, _, rawURL, rawTitle := readNavigation(&fields{rest: record[1:]})
	return fromUTF8(rawURL), fromUTF16(rawTitle)
}

// withoutEntry returns the tabs of windows for which the file holds no page.
func (r *replay) withoutEntry(windows []Window) []*Tab {
	var tabs []*Tab
	for _, window := range windows {
		for i := range window.Tabs {
			if tab := &window.Tabs[i]; len(r.tabs[tab.ID].entries) == 0 {
				tabs = append(tabs, tab)
			}
		}
	}
	return tabs
}
