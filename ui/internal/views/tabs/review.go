package tabs

import (
	"fmt"
	"slices"

	"cic/ui/internal/draw"
	"cic/ui/internal/overlay"
	"cic/ui/internal/theme"
)

// review asks before something is done to the tabs.
func (v *View) review(title, message string, entries []*tabEntry, yes string, run func()) *overlay.Review {
	return &overlay.Review{Title: title, Message: v.hiddenNote(entries) + message, Count: len(entries), Yes: yes, No: "No", Run: run, Row: v.rowsOf(entries)}
}

// rowsOf draws the tabs for a question. Those that the filter hides come first, so that no scrolling is needed to see them.
func (v *View) rowsOf(entries []*tabEntry) func(draw.Frame, int) string {
	unseen := v.open.unseen(entries)
	listed := slices.Concat(unseen, v.open.seen(entries))
	return func(f draw.Frame, i int) string {
		name, address := v.open.Describe(f, listed[i])
		tags := v.open.tags(f, listed[i])
		if i < len(unseen) {
			tags += " " + f.Paint(theme.Warning, "filtered out")
		}
		return columns(f, f.W, name, address, tags)
	}
}

func (v *View) hiddenNote(entries []*tabEntry) string {
	if count := len(v.open.unseen(entries)); count > 0 {
		return fmt.Sprintf("This includes %s that the filter hides. ", draw.Count(count, "marked tab"))
	}
	return ""
}

// onceSeen is for an action that asks no question of its own. It lists the tabs first if the filter hides any.
func (v *View) onceSeen(verb string, entries []*tabEntry, run func()) {
	if len(v.open.unseen(entries)) == 0 {
		run()
		return
	}
	v.env.Overlays.Push(v.review(fmt.Sprintf(verb, draw.Count(len(entries), "tab"))+"?", "", entries, "Yes", run))
}

// onChosen makes an action of that kind. verb has a %s for the tabs.
func (v *View) onChosen(verb string, run func([]*tabEntry)) func() {
	return func() {
		entries := v.open.Chosen()
		v.onceSeen(verb, entries, func() { run(entries) })
	}
}
