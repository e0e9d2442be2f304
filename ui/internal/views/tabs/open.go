package tabs

import (
	"maps"
	"slices"
	"strings"

	"cic/session/browser"
	"cic/session/opentabs"
	"cic/ui/internal/widgets/list"
)

// openPane lists every tab, joined to the group by tab id.
type openPane struct {
	list.List[*tabEntry]

	index  tabIndex
	loaded bool
	// byUse and bySite are other orders than that of the tab strips. The second wins.
	byUse, bySite bool
	// moved says that the user has ever chosen a row, and choosing that they have since the current tab last changed.
	moved, choosing bool
	group           map[int64]browser.Tab
	outside         int
	// marked holds keys.
	marked map[string]bool
	// searched is the text that the tabs were searched for. While it is set, only those in hits are listed.
	searched string
	hits     map[string]opentabs.Hit
}

// Set replaces the tabs.
func (o *openPane) Set(index tabIndex) {
	firstOpen := len(o.index.open) == 0 && len(index.open) > 0
	o.index, o.loaded = index, true
	o.arrange()
	// A selection that is only on an old session for want of anything open goes to what is open.
	if firstOpen && !o.moved && o.Filter() == "" {
		o.List.Move(-o.Len())
	}
	maps.DeleteFunc(o.marked, func(key string, _ bool) bool { return index.byKey[key] == nil })
	o.count()
}

// Move shifts the selection.
func (o *openPane) Move(rows int) {
	o.moved, o.choosing = true, true
	o.List.Move(rows)
}

// Click selects a row.
func (o *openPane) Click(line int) bool {
	o.moved, o.choosing = true, true
	return o.List.Click(line)
}

// SetFilter narrows the list.
func (o *openPane) SetFilter(filter string) {
	o.choosing = o.choosing || filter != ""
	o.List.SetFilter(filter)
}

// Join marks the tabs that are in the group. With nil, the bridge has none to join.
func (o *openPane) Join(group browser.Group) {
	o.group = map[int64]browser.Tab{}
	for _, tab := range group {
		o.group[tab.ID] = tab
	}
	o.count()
}

func (o *openPane) count() {
	o.outside = 0
	for _, entry := range o.index.open {
		if !o.inGroup(entry) {
			o.outside++
		}
	}
}

// inGroup reports whether the bridge may drive the tab.
func (o *openPane) inGroup(entry *tabEntry) bool {
	_, found := o.group[entry.ID]
	return found && entry.Running()
}

// toggleOrder switches between the order of the tab strips and that of last use.
func (o *openPane) toggleOrder() {
	o.byUse, o.bySite = !o.byUse || o.bySite, false
	o.arrange()
}

// toggleSites groups the tabs by site, or stops.
func (o *openPane) toggleSites() {
	o.bySite = !o.bySite
	o.arrange()
}

// showHits lists only the tabs in which a search found its text. With no text it lists all again.
func (o *openPane) showHits(text string, hits map[string]opentabs.Hit) {
	o.searched, o.hits = text, hits
	o.arrange()
	if text != "" {
		o.List.SetFilter("")
		o.Move(-o.Len())
	}
}

func (o *openPane) arrange() {
	rows := o.index.byWindow
	if o.bySite {
		rows = o.index.bySite
	} else if o.byUse {
		rows = o.index.byUse
	}
	if o.searched != "" {
		rows = slices.DeleteFunc(slices.Clone(rows), func(r row) bool { return o.hits[r.Key].Count == 0 })
	}
	o.SetRows(rows)
}

// Mark marks the selected tab or unmarks it, and goes on to the next.
func (o *openPane) Mark() {
	key := o.SelectedKey()
	if o.marked[key] {
		delete(o.marked, key)
	} else {
		o.marked[key] = true
	}
	o.Move(1)
}

// markShown marks the open tabs that pass the filter, or if none does, those of closed profiles. If they are marked
// already, it unmarks them.
func (o *openPane) markShown() {
	shown := o.Shown()
	if open := slices.DeleteFunc(slices.Clone(shown), func(entry *tabEntry) bool { return !entry.Running() }); len(open) > 0 {
		shown = open
	}
	all := !slices.ContainsFunc(shown, func(entry *tabEntry) bool { return !o.marked[entry.Key] })
	for _, entry := range shown {
		o.marked[entry.Key] = true
		if all {
			delete(o.marked, entry.Key)
		}
	}
	o.choosing = true
}

// Chosen is the tabs that an action takes: the marked ones in the order of their strips, or else the selected one.
func (o *openPane) Chosen() (chosen []*tabEntry) {
	if entry, found := o.Selected(); found && len(o.marked) == 0 {
		return []*tabEntry{entry}
	}
	for _, r := range o.index.byWindow {
		if o.marked[r.Key] {
			chosen = append(chosen, r.Value)
		}
	}
	return chosen
}

func (o *openPane) shownKeys() map[string]bool {
	shown := map[string]bool{}
	for _, entry := range o.Shown() {
		shown[entry.Key] = true
	}
	return shown
}

// seen keeps the tabs that pass the filter and the search.
func (o *openPane) seen(entries []*tabEntry) []*tabEntry {
	shown := o.shownKeys()
	return slices.DeleteFunc(slices.Clone(entries), func(entry *tabEntry) bool { return !shown[entry.Key] })
}

// unseen keeps the others.
func (o *openPane) unseen(entries []*tabEntry) []*tabEntry {
	shown := o.shownKeys()
	return slices.DeleteFunc(slices.Clone(entries), func(entry *tabEntry) bool { return shown[entry.Key] })
}

// like returns up to limit open tabs that match a text, best first, and no two with the same URL.
func (o *openPane) like(text string, limit int) []*tabEntry {
	if strings.TrimSpace(text) == "" {
		return nil
	}
	matches := list.List[*tabEntry]{Strict: true}
	matches.SetFilter(text)
	matches.SetRows(o.index.byUse)
	var entries []*tabEntry
	seen := map[string]bool{}
	matches.Window(limit, func(entry *tabEntry, _ bool) {
		if !seen[entry.URL] {
			entries, seen[entry.URL] = append(entries, entry), true
		}
	})
	return entries
}
