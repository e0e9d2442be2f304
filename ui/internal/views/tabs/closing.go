package tabs

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"

	"cic/session"
	"cic/session/guard"
	"cic/ui/internal/action"
	"cic/ui/internal/draw"
	"cic/ui/internal/hosts"
)

// closer closes tabs wherever they are, and remembers enough to undo that.
type closer struct {
	v    *View
	done []*closing
}

// closing is what one key closed: in each profile, first the tabs without unsaved work, and perhaps then the others.
type closing struct {
	steps []closingStep
	count int
}

type closingStep struct {
	device string
	id     int
}

func (c *closer) askToClose() {
	entries := c.v.open.Chosen()
	message := c.v.env.Say("{undo-close} undoes it.")
	if inUse := len(slices.DeleteFunc(slices.Clone(entries), func(e *tabEntry) bool { return e.Client == "" || c.v.open.inGroup(e) })); inUse > 0 {
		message = fmt.Sprintf("Another cic client is using %s. %s", draw.Count(inUse, "tab"), message)
	}
	c.v.env.Overlays.Push(c.v.review("Close "+draw.Count(len(entries), "tab")+"?", message, entries, "Yes, close", func() { c.close(entries, "Closed") }))
}

// close says verb of the tabs that it has closed.
func (c *closer) close(entries []*tabEntry, verb string) {
	clear(c.v.open.marked)
	c.send(entries, false, verb, &closing{})
}

func (c *closer) send(entries []*tabEntry, force bool, verb string, whole *closing) {
	v := c.v
	v.tasks.add("Closing "+draw.Count(len(entries), "tab"), func() func(context.Context) func() {
		shares := v.shares(entries)
		return func(ctx context.Context) func() {
			var failure error
			answers := make([]hosts.Closed, len(shares))
			for i, s := range shares {
				var err error
				answers[i], err = s.host.Close(ctx, hosts.Closing{Tabs: s.ids(), Revision: s.entries[0].Live().Revision, Force: force})
				failure = cmp.Or(failure, err)
			}
			return func() { c.closed(shares, answers, failure, verb, whole) }
		}
	})
}

func (c *closer) closed(shares []share, answers []hosts.Closed, err error, verb string, whole *closing) {
	v := c.v
	var unsaved []*tabEntry
	var moved, asking int
	for i, answer := range answers {
		if answer.Count > 0 {
			whole.steps = append(whole.steps, closingStep{shares[i].entries[0].Live().Device, answer.ID})
		}
		for _, entry := range shares[i].entries {
			if slices.Contains(answer.Unsaved, entry.ID) {
				unsaved = append(unsaved, entry)
			}
		}
		whole.count, moved, asking = whole.count+answer.Count, moved+answer.Moved, asking+answer.Asking
	}
	done := "Closed no tab"
	if whole.count > 0 {
		done = v.env.Say(verb + " " + draw.Count(whole.count, "tab") + " ({undo-close} undoes it)")
		if !slices.Contains(c.done, whole) {
			c.done = append(c.done, whole)
		}
	}
	v.report(err, done, remark{len(unsaved), "kept for unsaved work"}, remark{moved, "kept for showing another page by now"},
		remark{asking, "left for you to confirm in the browser"})
	if unsaved != nil {
		question := v.review("Close "+draw.Count(len(unsaved), "tab")+" with unsaved work?",
			"A field was changed, or the page objects to being left, or it does not answer. Closing may lose what was typed.",
			unsaved, "Yes, close anyway", func() { c.send(unsaved, true, verb, whole) })
		question.No = "No, keep"
		v.env.Overlays.PushWhenIdle(question, false)
	}
}

func (c *closer) cannotUndo() string {
	return action.Unless(len(c.done) > 0 || len(c.v.tasks.queue) > 0, "no tab has been closed from this list")
}

func (c *closer) undo() {
	v := c.v
	v.tasks.add("Reopening", func() func(context.Context) func() {
		if len(c.done) == 0 {
			v.env.Status.Warn("there is no closing to undo")
			return nil
		}
		last := c.done[len(c.done)-1]
		c.done = c.done[:len(c.done)-1]
		steps, via := last.steps, map[string]*hosts.Host{}
		for _, step := range steps {
			via[step.device] = v.sources.hosts.Of(step.device)
		}
		*last = closing{}
		return func(ctx context.Context) func() {
			var all hosts.Reopened
			for len(steps) > 0 {
				step := steps[len(steps)-1]
				reopened, err := via[step.device].Undo(ctx, step.id)
				if err != nil {
					return func() { c.undoFailed(steps, err) }
				}
				all, steps = all.Plus(reopened), steps[:len(steps)-1]
			}
			return func() { v.reportReopened(nil, "Reopened", all) }
		}
	})
}

// undoFailed keeps, for another try, the steps that have not reached their host.
func (c *closer) undoFailed(steps []closingStep, err error) {
	if session.OutcomeOf(err) != session.NotSent && !errors.Is(err, guard.ErrPaused) {
		steps = steps[:len(steps)-1]
	}
	if len(steps) > 0 {
		c.done = append(c.done, &closing{steps: steps})
	}
	c.v.env.Status.Fail(err)
}

func (v *View) reportReopened(err error, verb string, all hosts.Reopened) {
	v.report(err, verb+" "+draw.Count(all.Count, "tab"), remark{all.Afresh, "came back with no history"}, remark{all.Refused, "had a URL that the browser refuses to open"})
}
