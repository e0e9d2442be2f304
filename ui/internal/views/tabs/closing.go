package tabs

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"cic/session/opentabs"
	"cic/ui/internal/display/draw"
)

// closer closes tabs wherever they are.
type closer struct{ *tabList }

// closing is what one key closes: in each profile, first the tabs without unsaved work, and perhaps then the others.
type closing struct {
	// verb is what to say of the tabs.
	verb string
	// id is the one under which the hosts undo it all.
	id, count int
}

func (c closer) askToClose() {
	entries := c.open.Chosen()
	message := c.env.Say("{undo-close} undoes it.")
	if inUse := len(slices.DeleteFunc(slices.Clone(entries), func(e *tabEntry) bool { return e.Client == "" || c.open.inGroup(e) })); inUse > 0 {
		message = fmt.Sprintf("Another cic client is using %s. %s", draw.Count(inUse, "tab"), message)
	}
	c.env.Overlays.Push(c.review("Close "+draw.Count(len(entries), "tab")+"?", message, entries, "Yes, close", func() { c.close(entries, "Closed") }))
}

// close says verb of the tabs that it has closed.
func (c closer) close(entries []*tabEntry, verb string) {
	clear(c.open.marked)
	c.send(entries, false, &closing{verb: verb})
}

func (c closer) send(entries []*tabEntry, force bool, whole *closing) {
	c.tasks.add("Closing "+draw.Count(len(entries), "tab"), func() func(context.Context) func() {
		shares, id := c.shares(entries), whole.id
		return func(ctx context.Context) func() {
			var all opentabs.Closed
			var unsaved, waiting []*tabEntry
			var failure error
			for _, s := range shares {
				closed, err := s.host.Close(ctx, opentabs.Closing{Tabs: s.ids(), Revision: s.entries[0].Live().Revision, Force: force, Joins: id})
				id, failure = cmp.Or(id, closed.ID), cmp.Or(failure, err)
				all.Count, all.Moved, all.Asking = all.Count+closed.Count, all.Moved+closed.Moved, all.Asking+closed.Asking
				unsaved, waiting = append(unsaved, s.among(closed.Unsaved)...), append(waiting, s.among(closed.Waiting)...)
			}
			return func() {
				whole.id, whole.count = id, whole.count+all.Count
				c.report(failure, c.summary(whole), remark{len(unsaved), "kept for unsaved work"}, remark{len(waiting), "kept to close with the rest of a group"},
					remark{all.Moved, "kept for showing another page by now"}, remark{all.Asking, "left for you to confirm in the browser"})
				c.askAboutUnsaved(unsaved, waiting, whole)
			}
		}
	})
}

func (c closer) summary(whole *closing) string {
	if whole.count == 0 {
		return "Closed no tab"
	}
	return whole.verb + " " + draw.Count(whole.count, "tab") + c.env.Say(" ({undo-close} undoes it)")
}

// askAboutUnsaved closes the waiting tabs either way: with the unsaved ones, so that their group stays whole, or without.
func (c closer) askAboutUnsaved(unsaved, waiting []*tabEntry, whole *closing) {
	if unsaved == nil {
		return
	}
	question := c.review("Close "+draw.Count(len(unsaved), "tab")+" with unsaved work?",
		"A field was changed, or the page objects to being left, or it cannot be asked, as a PDF or a file cannot. Closing may lose what was typed.",
		unsaved, "Yes, close anyway", func() { c.send(slices.Concat(unsaved, waiting), true, whole) })
	question.No = "No, keep"
	if waiting != nil {
		question.Refused = func() { c.send(waiting, false, whole) }
	}
	c.env.Overlays.PushWhenIdle(question, false)
}
