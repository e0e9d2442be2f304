package tabs

import (
	"fmt"
	"slices"
	"strings"

	"cic/ui/internal/display/draw"
	"cic/ui/internal/display/theme"
	"cic/ui/internal/widgets/overlay"
)

// review asks before something is done to the tabs.
func (l *tabList) review(title, message string, entries []*tabEntry, yes string, run func()) *overlay.Review {
	return &overlay.Review{Title: title, Message: l.hiddenNote(entries) + message, Count: len(entries), Yes: yes, No: "No", Run: run, Row: l.rowsOf(entries)}
}

// rowsOf draws the tabs for a question. Those that the filter hides come first, so that no scrolling is needed to see them.
func (l *tabList) rowsOf(entries []*tabEntry) func(draw.Frame, int) string {
	unseen := l.open.unseen(entries)
	listed := slices.Concat(unseen, l.open.seen(entries))
	return func(f draw.Frame, i int) string {
		name, address := l.open.Describe(f, listed[i])
		tags := l.open.tags(f, listed[i])
		if i < len(unseen) {
			tags += " " + f.Paint(theme.Warning, "filtered out")
		}
		return columns(f, f.W, name, address, tags)
	}
}

func (l *tabList) hiddenNote(entries []*tabEntry) string {
	if count := len(l.open.unseen(entries)); count > 0 {
		return fmt.Sprintf("This includes %s that the filter hides. ", draw.Count(count, "marked tab"))
	}
	return ""
}

// onceSeen is for an action that asks no question of its own. It lists the tabs first if the filter hides any.
func (l *tabList) onceSeen(verb string, entries []*tabEntry, run func()) {
	if len(l.open.unseen(entries)) == 0 {
		run()
		return
	}
	l.env.Overlays.Push(l.review(fmt.Sprintf(verb, draw.Count(len(entries), "tab"))+"?", "", entries, "Yes", run))
}

// onChosen makes an action of that kind. verb has a %s for the tabs.
func (l *tabList) onChosen(verb string, run func([]*tabEntry)) func() {
	return func() {
		entries := l.open.Chosen()
		l.onceSeen(verb, entries, func() { run(entries) })
	}
}

// askToDelete is for a change that leaves groups without a tab, which no extension can do and keep them saved.
func (l *tabList) askToDelete(groups []string, doing string, run func()) {
	f, names := l.frame(), make([]string, len(groups))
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
	l.private = overlay.Confirm(title,
		fmt.Sprintf("%s takes the last tab out of %s. The browser then deletes %s from your saved groups, on every device that it syncs with. The tabs stay open.",
			doing, strings.Join(names, ", "), them), "Yes, delete "+them, run)
	l.env.Overlays.PushWhenIdle(l.private, false)
}
