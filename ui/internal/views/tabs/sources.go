package tabs

import (
	"context"
	"maps"

	"cic/session/browser"
	"cic/snss"
	"cic/ui/internal/view"
)

// sources is what the open-tabs pane is made from.
type sources struct {
	profiles []snss.Profile
	read     bool
	// live holds the titles that the built-in bridge reports, since Chromium often saves none.
	live    map[int64]browser.Tab
	reading bool
	version int
}

func (v *View) watchDisk() {
	work := v.env.Loop
	work.Go(func() {
		v.options.WatchDisk(work.Context(), func(profiles []snss.Profile) {
			work.Post(func() {
				v.sources.profiles, v.sources.read = profiles, true
				v.index()
			})
		})
	})
}

func (v *View) index() {
	v.sources.version++
	from := v.sources
	v.env.Loop.Spawn(func() func() {
		index := NewIndex(from.profiles, from.live)
		return func() {
			if from.read && from.version == v.sources.version {
				v.open.Set(index)
			}
		}
	})
}

func (v *View) readLiveTabs() {
	l, b, notices := v.env.Link, v.env.Link.Browser(), v.env.Link.Notices()
	if v.sources.reading || !notices.Pending(browser.OpenTabsChanged) || !l.CanRead() || b.Lacks(browser.Take) != "" || !v.env.Panes.OnScreen(view.OpenPane) {
		return
	}
	v.sources.reading = true
	l.Spawn(func(ctx context.Context) func() {
		notices.Clear(browser.OpenTabsChanged)
		open, err := b.OpenTabs(ctx)
		return func() {
			v.sources.reading = false
			if err == nil {
				v.showLiveTabs(open)
			}
		}
	})
}

func (v *View) showLiveTabs(open []browser.Tab) {
	live := make(map[int64]browser.Tab, len(open))
	for _, tab := range open {
		live[tab.ID] = tab
	}
	if !maps.Equal(live, v.sources.live) {
		v.sources.live = live
		v.index()
	}
}
