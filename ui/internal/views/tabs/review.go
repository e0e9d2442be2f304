package tabs

import (
	"fmt"
	"slices"
	"strings"

	"cic/ui/internal/display/draw"
	"cic/ui/internal/display/theme"
	"cic/ui/internal/widgets/overlay"
)

// reviewer shows the tabs that an action is about to take.
type reviewer struct{ v *View }

// review asks before something is done to the tabs.
func (r reviewer) review(title, message string, entries []*tabEntry, yes string, run func()) *overlay.Review {
	return &overlay.Review{Title: title, Message: r.hiddenNote(entries) + message, Count: len(entries), Yes: yes, No: "No", Run: run, Row: r.rowsOf(entries)}
}

// rowsOf draws the tabs for a question. Those that the filter hides come first, so that no scrolling is needed to see them.
func (r reviewer) rowsOf(entries []*tabEntry) func(draw.Frame, int) string {
	v := r.v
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

func (r reviewer) hiddenNote(entries []*tabEntry) string {
	v := r.v
	if count := len(v.open.unseen(entries)); count > 0 {
		return fmt.Sprintf("This includes %s that the filter hides. ", draw.Count(count, "marked tab"))
	}
	return ""
}

// onceSeen is for an action that asks no question of its own. It lists the tabs first if the filter hides any.
func (r reviewer) onceSeen(verb string, entries []*tabEntry, run func()) {
	v := r.v
	if len(v.open.unseen(entries)) == 0 {
		run()
		return
	}
	v.env.Overlays.Push(r.review(fmt.Sprintf(verb, draw.Count(len(entries), "tab"))+"?", "", entries, "Yes", run))
}

// onChosen makes an action of that kind. verb has a %s for the tabs.
func (r reviewer) onChosen(verb string, run func([]*tabEntry)) func() {
	v := r.v
	return func() {
		entries := v.open.Chosen()
		r.onceSeen(verb, entries, func() { run(entries) })
	}
}

// askToDelete is for a change that leaves groups without a tab, which no extension can do and keep them saved.
func (r reviewer) askToDelete(groups []string, doing string, run func()) {
	v := r.v
	f, names := v.frame(), make([]string, len(groups))
	for i, title := range groups {
		names[i] = "“" + draw.Cut(f.Safe(title), 40) + "”"
		if f.Masked {
			names[i] = hidden
		}
	}
	title, them := "Delete the group "+names[0]+"?", "it"
	if len(groups) > 1 {
		title, them = fmt.Sprintf("Delete %d groups?", len(groups)), "them"
	}
	v.private = overlay.Confirm(title,
		fmt.Sprintf("%s takes the last tab out of %s. The browser then deletes %s from your saved groups, on every device that it syncs with. The tabs stay open.",
			doing, strings.Join(names, ", "), them), "Yes, delete "+them, run)
	v.env.Overlays.PushWhenIdle(v.private, false)
}
