package tabs

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"unicode/utf8"

	"cic/session/browser"
	"cic/session/opentabs"
	"cic/ui/internal/display/draw"
	"cic/ui/internal/widgets/overlay"
)

const longestSearch = 500

// liveTabs is the open tabs that a host has told.
func (o *openPane) liveTabs() []*tabEntry {
	return slices.DeleteFunc(slices.Clone(o.index.open), func(entry *tabEntry) bool { return entry.Live() == nil })
}

// finder searches the text of every open tab.
type finder struct{ *tabList }

func (f finder) cannotSearch() string {
	switch {
	case slices.ContainsFunc(f.open.index.open, func(entry *tabEntry) bool { return entry.Live() != nil }):
		return ""
	case len(f.open.index.open) == 0:
		return "no tab is open"
	}
	return f.needsLive(f.open.index.open[0])
}

func (f finder) ask() {
	f.env.Overlays.Ask("search-tabs", &overlay.Prompt{Title: "Search the text of all open tabs", Verb: "search", Placeholder: "a word or a phrase", Submit: func(typed string) error {
		text := strings.TrimSpace(typed)
		if text == "" || utf8.RuneCountInString(text) > longestSearch {
			return errors.New("type the text to look for, in at most 500 characters")
		}
		awake := slices.DeleteFunc(f.open.liveTabs(), func(entry *tabEntry) bool { return entry.Asleep || (browser.Tab{URL: entry.URL}).Blank() })
		f.env.Overlays.Push(overlay.Confirm("Read the text of "+draw.Count(len(awake), "tab")+"?",
			"This reads pages outside the group. Your rules apply, no sleeping tab is woken, and nothing is kept on disk.",
			"Yes, search them", func() { f.search(text) }))
		return nil
	}})
}

func (f finder) search(text string) {
	f.tasks.add("Searching the tabs", func() func(context.Context) func() {
		live := f.open.liveTabs()
		shares, onDisk := f.shares(live), len(f.open.index.open)-len(live)
		return func(ctx context.Context) func() {
			var all opentabs.Found
			var failure error
			hits := map[string]opentabs.Hit{}
			for _, s := range shares {
				found, err := s.host.Search(ctx, text)
				for _, hit := range found.Hits {
					hits[keyIn(s.entries[0].Window.Profile, hit.TabID)] = hit
				}
				all.Searched, all.Asleep, all.Denied, all.Unread = all.Searched+found.Searched, all.Asleep+found.Asleep, all.Denied+found.Denied, all.Unread+found.Unread
				failure = cmp.Or(failure, err)
			}
			return func() {
				if failure == nil {
					f.open.showHits(text, hits)
				}
				f.report(failure, fmt.Sprintf("Found in %d of %s searched", len(hits), draw.Count(all.Searched, "tab")), remark{all.Asleep, "asleep"},
					remark{all.Denied, "kept out by your rules"}, remark{all.Unread, "closed to extensions or busy"}, remark{onDisk, "known only from disk"})
			}
		}
	})
}
