package tabs

import (
	"cmp"
	"context"
	"strings"

	"cic/session/opentabs"
	"cic/ui/internal/connection/hosts"
	"cic/ui/internal/core/action"
	"cic/ui/internal/display/draw"
)

// undoer takes back the last change. The hosts keep the record, so it is the same in every cockpit.
type undoer struct{ *tabList }

// latest adds up the profiles' shares of the newest change. Without one, it has the first problem with a record.
func latest(lives []opentabs.Live) (last opentabs.Undo) {
	count, problem := map[int]int{}, ""
	for _, live := range lives {
		count[live.Undo.ID] += live.Undo.Count
		problem = cmp.Or(problem, live.Undo.Problem)
		if live.Undo.At.After(last.At) {
			last = live.Undo
		}
	}
	last.Count, last.Problem = count[last.ID], problem
	return last
}

// describe words a change, as in "closing 3 tabs".
func (u undoer) describe(change opentabs.Undo, longestName int) string {
	doing := map[string]string{
		"close": "closing", "pin": "pinning", "unpin": "unpinning", "window": "moving", "group": "grouping", "ungroup": "ungrouping",
		"adopt": "adopting", "adopt in place": "adopting",
	}[change.Action]
	f, name := u.frame(), draw.Count(change.Count, "tab")
	// A tab that has no title goes by its URL, query and all.
	hasTitle := change.Title != "" && !isAddress(change.Title)
	if change.Count == 1 && hasTitle && !f.Masked {
		name = "“" + draw.Cut(f.Safe(change.Title), longestName) + "”"
	}
	return cmp.Or(doing, "changing") + " " + name
}

func isAddress(title string) bool {
	return !strings.Contains(title, " ") && strings.ContainsAny(title, "/?#@")
}

func (u undoer) hint() (string, action.Place) {
	last := latest(u.sources.live())
	if last.ID == 0 {
		return "", action.Hidden
	}
	return "undo " + u.describe(last, max(12, u.env.Panes.Width/6)), action.First
}

func (u undoer) cannotUndo() string {
	switch lives := u.sources.live(); {
	case u.paused():
		return u.env.Say("cic is paused; {pause} resumes")
	case len(lives) == 0:
		return "undoing needs a running browser with cic's extension"
	}
	return ""
}

// undo asks the hosts afresh, since the list lags behind keys that are typed ahead.
func (u undoer) undo() {
	u.tasks.add("Undoing", func() func(context.Context) func() {
		all := u.sources.hosts.All()
		return func(ctx context.Context) func() {
			lives := make([]opentabs.Live, len(all))
			for i, host := range all {
				var err error
				if lives[i], err = opentabs.Read(ctx, host); err != nil {
					return func() { u.env.Status.Fail(err) }
				}
			}
			last := latest(lives)
			if last.ID == 0 {
				return func() { u.env.Status.Warn(cmp.Or(last.Problem, "there is nothing to undo")) }
			}
			var holders []*hosts.Host
			for i, live := range lives {
				if live.Undo.ID == last.ID {
					holders = append(holders, all[i])
				}
			}
			return u.send(ctx, holders, last, false)
		}
	})
}

// send is for background work.
func (u undoer) send(ctx context.Context, holders []*hosts.Host, change opentabs.Undo, deleteGroups bool) (apply func()) {
	var all opentabs.Reopened
	var asking []*hosts.Host
	var failure error
	for _, host := range holders {
		reopened, err := host.Undo(ctx, opentabs.Undoing{ID: change.ID, DeleteGroups: deleteGroups})
		all, failure = all.Plus(reopened), cmp.Or(failure, err)
		if reopened.Deletes != nil {
			asking = append(asking, host)
		}
	}
	return func() {
		switch {
		case asking != nil && failure == nil:
			u.askToDelete(all.Deletes, "Undoing this", func() {
				u.tasks.add("Undoing", func() func(context.Context) func() {
					return func(ctx context.Context) func() { return u.send(ctx, asking, change, true) }
				})
			})
		case change.Action == "close":
			u.reportReopened(failure, "Reopened "+draw.Count(all.Count, "tab"), all)
		default:
			u.reportReopened(failure, "Undid "+u.describe(change, 50), all)
		}
	}
}
