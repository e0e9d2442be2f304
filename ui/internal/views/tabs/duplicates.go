package tabs

import (
	"slices"

	"cic/session/opentabs"
	"cic/ui/internal/display/draw"
)

// extraCopies lists the duplicates that can go. Of each URL in a profile, the copies stay that are pinned, adopted or
// in front in their windows, and if there is none, the one used last.
func (o *openPane) extraCopies() (extraCopies []*tabEntry) {
	type page struct {
		profile *opentabs.Profile
		url     string
	}
	held := func(e *tabEntry) bool {
		adopted := e.Client != "" || o.inGroup(e)
		return e.Pinned || e.Active || adopted
	}
	beats := func(e, best *tabEntry) bool { return !held(best) && (held(e) || e.LastActive.After(best.LastActive)) }
	kept := map[page]*tabEntry{}
	for _, entry := range o.index.open {
		at := page{entry.Window.Profile, entry.URL}
		if best := kept[at]; entry.Duplicate && (best == nil || beats(entry, best)) {
			kept[at] = entry
		}
	}
	for _, entry := range o.index.open {
		if entry.Duplicate && !held(entry) && kept[page{entry.Window.Profile, entry.URL}] != entry {
			extraCopies = append(extraCopies, entry)
		}
	}
	return extraCopies
}

// liveExtraCopies leaves out those known only from disk, those that the filter hides and, if any tab is marked, those that are not.
func (o *openPane) liveExtraCopies() []*tabEntry {
	return slices.DeleteFunc(o.seen(o.extraCopies()), func(e *tabEntry) bool { return e.Live() == nil || len(o.marked) > 0 && !o.marked[e.Key] })
}

func (c closer) cannotCloseDuplicates() string {
	open := &c.open
	switch extraCopies := open.extraCopies(); {
	case extraCopies == nil:
		return "there is no duplicate to close"
	case len(open.liveExtraCopies()) > 0:
		return ""
	case len(open.marked) > 0:
		return "no marked tab is a duplicate that could go"
	case len(open.seen(extraCopies)) == 0:
		return "no tab that matches the filter is a duplicate that could go"
	default:
		return c.needsLive(extraCopies...)
	}
}

func (c closer) askToCloseDuplicates() {
	shown := c.open.liveExtraCopies()
	message := "A copy that is pinned, adopted or in front stays, or else the last used. " + c.env.Say("{undo-close} undoes it.")
	c.env.Overlays.Push(c.review("Close "+draw.Count(len(shown), "duplicate")+"?", message, shown, "Yes, close", func() {
		// While the question was open, the copy that was to stay may have gone.
		still := map[string]bool{}
		for _, entry := range c.open.extraCopies() {
			still[entry.Key] = true
		}
		c.close(slices.DeleteFunc(shown, func(entry *tabEntry) bool { return !still[entry.Key] }), "Closed")
	}))
}
