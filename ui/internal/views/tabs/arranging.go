package tabs

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"

	"cic/session/opentabs"
	"cic/ui/internal/core/action"
	"cic/ui/internal/display/draw"
	"cic/ui/internal/widgets/overlay"
)

// arranger changes tabs where they are, without adopting them.
type arranger struct{ *tabList }

func (a arranger) toFront() {
	entry := a.selected()
	a.tasks.add("Bringing the tab to the front", func() func(context.Context) func() {
		host := a.sources.hosts.Of(entry.Live().Device)
		return func(ctx context.Context) func() {
			err := opentabs.Focus(ctx, host, entry.ID)
			return func() { a.report(err, "Brought "+a.nameOf([]*tabEntry{entry})+" to the front") }
		}
	})
}

// change does one thing to the tabs. done has a %s for them.
func (a arranger) change(entries []*tabEntry, change opentabs.Change, done string) {
	marked := maps.Clone(a.open.marked)
	clear(a.open.marked)
	a.tasks.add("Changing "+draw.Count(len(entries), "tab"), func() func(context.Context) func() {
		shares := a.shares(entries)
		return func(ctx context.Context) func() {
			var all opentabs.Changed
			var undecided []*tabEntry
			var failure error
			for _, s := range shares {
				change.Tabs = s.ids()
				changed, err := s.host.Change(ctx, change)
				all, failure, change.Joins = all.Plus(changed), cmp.Or(failure, err), cmp.Or(change.Joins, changed.ID)
				if changed.Deletes != nil {
					undecided = append(undecided, s.entries...)
				}
			}
			return func() {
				if all.Count > 0 || undecided == nil || failure != nil {
					a.reportChanged(failure, done, entries, all)
				}
				if undecided != nil {
					change.DeleteGroups = true
					maps.Copy(a.open.marked, marked) // they are still there after a no
					a.askToDelete(all.Deletes, "This", func() { a.change(undecided, change, done) })
				}
			}
		}
	})
}

func (a arranger) reportChanged(err error, done string, entries []*tabEntry, all opentabs.Changed) {
	name := draw.Count(all.Count, "tab")
	if all.Count == len(entries) {
		name = a.nameOf(entries)
	}
	a.report(err, fmt.Sprintf(done, name), remark{all.InUse, "stayed awake, in front or in a client's group"},
		remark{all.Playing, "stayed awake for playing or capturing"}, remark{all.Unsaved, "stayed awake for unsaved work"})
}

// toggleWords is the words for turning a state on, or off.
type toggleWords struct{ action, verb, did string }

// toggle turns a state on, unless all the chosen tabs have it.
func (a arranger) toggle(has func(*tabEntry) bool, on, off toggleWords) {
	entries, chosen := a.open.Chosen(), off
	if slices.ContainsFunc(entries, func(entry *tabEntry) bool { return !has(entry) }) {
		chosen = on
	}
	a.onceSeen(chosen.verb+" %s", entries, func() { a.change(entries, opentabs.Change{Action: chosen.action}, chosen.did+" %s") })
}

func (a arranger) pin() {
	a.toggle(func(entry *tabEntry) bool { return entry.Pinned }, toggleWords{"pin", "Pin", "Pinned"}, toggleWords{"unpin", "Unpin", "Unpinned"})
}

func (a arranger) mute() {
	a.toggle(func(entry *tabEntry) bool { return entry.Muted }, toggleWords{"mute", "Mute", "Muted"}, toggleWords{"unmute", "Unmute", "Unmuted"})
}

func (a arranger) sleep(entries []*tabEntry) {
	a.change(entries, opentabs.Change{Action: "sleep"}, "Put %s to sleep")
}

func (a arranger) cannotMove() string {
	if reason := a.cannotChange(); reason != "" {
		return reason
	}
	return action.Unless(len(a.shares(a.open.Chosen())) == 1, "the marked tabs are in several profiles, and no tab can move to another; mark those of one")
}

func (a arranger) askForWindow(entries []*tabEntry) {
	f := a.frame()
	to := func(id int64, name string) func() {
		return func() { a.change(entries, opentabs.Change{Action: "window", To: id}, "Moved %s to "+name) }
	}
	items := []overlay.Item{{Label: "A new window", Run: to(0, "a new window")}}
	for _, entry := range a.open.index.open {
		if window := entry.Window; entry.Active && !window.App && sameProfile(entry, entries[0]) {
			name, _ := a.open.Describe(f, entry)
			items = append(items, overlay.Item{Label: window.Place(f), Note: draw.Count(len(window.Tabs), "tab") + " · " + name, Run: to(window.ID, fmt.Sprint("window ", window.Number))})
		}
	}
	a.pushPrivate(overlay.NewPicker("Move "+a.nameOf(entries)+" to", items))
}

func (a arranger) askForGroup(entries []*tabEntry) {
	f := a.frame()
	items := []overlay.Item{{Label: "A new group", Run: func() { a.askForTitle(entries) }}}
	listed := map[int64]bool{0: true}
	for _, entry := range a.open.index.open {
		if listed[entry.GroupID] || entry.inClientsGroup() || !sameProfile(entry, entries[0]) {
			continue
		}
		listed[entry.GroupID] = true
		title := cmp.Or(entry.Group.Title, entry.Group.Color)
		if f.Masked {
			title = hidden
		}
		items = append(items, overlay.Item{Label: "■ " + draw.Cut(title, 60), Note: entry.Window.Place(f), Run: func() {
			a.change(entries, opentabs.Change{Action: "group", To: entry.GroupID}, "Moved %s to the group")
		}})
	}
	if slices.ContainsFunc(entries, func(entry *tabEntry) bool { return entry.GroupID != 0 }) {
		items = append(items, overlay.Item{Label: "No group", Run: func() { a.change(entries, opentabs.Change{Action: "ungroup"}, "Ungrouped %s") }})
	}
	a.pushPrivate(overlay.NewPicker("Move "+a.nameOf(entries)+" to", items))
}

func (a arranger) askForTitle(entries []*tabEntry) {
	a.env.Overlays.Push((&overlay.Prompt{Title: "Name the new group", Verb: "make it", Submit: func(title string) error {
		a.change(entries, opentabs.Change{Action: "group", Title: strings.TrimSpace(title)}, "Moved %s to a new group")
		return nil
	}}).Ready(""))
}

// sameProfile also holds for a tab from an earlier reading of the list.
func sameProfile(a, b *tabEntry) bool {
	return a.Live() != nil && b.Live() != nil && a.Live().Device == b.Live().Device
}
