package tabs

import (
	"slices"
	"testing"
	"time"

	"cic/session/browser"
	"cic/session/opentabs"
	"cic/snss"
)

func tab(id int64, url string, hoursIdle time.Duration) opentabs.Tab {
	return opentabs.Tab{Tab: snss.Tab{ID: id, URL: url, LastActive: time.Now().Add(-hoursIdle * time.Hour)}}
}

func running(dir string, tabs ...opentabs.Tab) opentabs.Profile {
	return opentabs.Profile{Profile: snss.Profile{Dir: dir, Running: true, Status: snss.StatusOK}, Windows: []opentabs.Window{{Tabs: tabs}}}
}

func idsOf(entries []*tabEntry) []int64 { return share{entries: entries}.ids() }

func TestWhichDuplicatesGo(t *testing.T) {
	pinned, alsoPinned, agents := tab(4, "https://b.example/", 9), tab(6, "https://b.example/", 9), tab(8, "https://c.example/", 9)
	pinned.Pinned, alsoPinned.Pinned, agents.Client = true, true, "agent"
	inFront := tab(17, "https://f.example/", 9)
	inFront.Active = true
	var open openPane
	open.Set(newIndex([]opentabs.Profile{
		running("one", tab(1, "https://a.example/", 3), tab(2, "https://a.example/", 1), tab(3, "https://a.example/", 2),
			pinned, tab(5, "https://b.example/", 0), alsoPinned, tab(7, "https://c.example/", 0), agents,
			tab(9, "https://d.example/", 9), tab(10, "https://d.example/", 0),
			tab(11, "https://e.example/?a", 0), tab(12, "https://e.example/?b", 0), tab(13, "https://e.example/?a#x", 0),
			tab(14, "about:blank", 0), tab(15, "about:blank", 0), inFront, tab(18, "https://f.example/", 0)),
		running("another", tab(16, "https://a.example/", 0)),
	}))
	open.Join(browser.Group{{ID: 9}})
	if got := idsOf(open.extraCopies()); !slices.Equal(got, []int64{1, 3, 5, 7, 10, 18}) {
		t.Error(got)
	}
}

func TestTheFilterMatchesPathsAndBadges(t *testing.T) {
	playing, asleep := tab(2, "https://radio.example/", 0), tab(3, "https://www.shop.example/a-s-l-e-e-p", 8*24)
	playing.Playing, asleep.Asleep = true, true
	open := openPane{}
	open.Strict = true
	open.Set(newIndex([]opentabs.Profile{running("one", tab(1, "https://shop.example/pl-ay-ing/cart?token=1", 6*24), playing, asleep)}))
	for filter, want := range map[string][]int64{"/cart": {1}, "playing": {2}, "asleep": {3}, "unused shop": {3}, "token": nil, "rdio": {2}} {
		open.SetFilter(filter)
		if got := idsOf(open.Shown()); !slices.Equal(got, want) {
			t.Errorf("%q finds %v", filter, got)
		}
	}
	open.SetFilter("")
	open.toggleSites()
	if got := idsOf(open.Shown()); !slices.Equal(got, []int64{1, 3, 2}) {
		t.Errorf("by site: %v", got)
	}
}

func TestATitleStaysTextInMarkdown(t *testing.T) {
	got := markdownLinks([]opentabs.SavedTab{{Title: "a](x) <b>*c*\n\\", URL: "https://a.example/(b) c?d=<e>"}, {URL: "https://b.example/?key=1"}})
	const want = `- [a\](x) \<b\>\*c\* \\](https://a.example/%28b%29%20c?d=%3Ce%3E)` + "\n- [https://b.example/](https://b.example/?key=1)\n"
	if got != want {
		t.Error(got)
	}
}
