package ui

import (
	"maps"
	"time"

	"cic/session/browser"
	"cic/snss"
	"cic/ui/internal/tabs"
)

const liveTitleInterval = 3 * time.Second

// disk is what the open-tabs pane is made from.
type disk struct {
	profiles []snss.Profile
	read     bool
	// live holds the titles that the built-in bridge reports, since Chromium often saves none.
	live     map[int64]browser.Tab
	liveRead time.Time
	version  int
}

func (m *model) watchDisk() {
	m.spawn(func() func() {
		snss.Watch(m.ctx, m.options.Tabs, func(profiles []snss.Profile) {
			m.post(func() {
				m.disk.profiles, m.disk.read, m.disk.liveRead = profiles, true, time.Time{}
				m.indexTabs()
				m.readLiveTabs()
			})
		})
		return nil
	})
}

func (m *model) indexTabs() {
	m.disk.version++
	source := m.disk
	m.spawn(func() func() {
		index := tabs.NewIndex(source.profiles, source.live)
		return func() {
			if source.read && source.version == m.disk.version {
				m.open.Set(index)
			}
		}
	})
}

func (m *model) readLiveTabs() {
	l, b := m.link, m.link.browser
	if m.needs(browser.Take)() != "" || !m.onScreen(openPane) || time.Since(m.disk.liveRead) < liveTitleInterval {
		return
	}
	m.disk.liveRead = time.Now()
	m.spawn(func() func() {
		if open, err := b.OpenTabs(l.ctx); err == nil {
			m.on(l, func() { m.showLiveTabs(open) })
		}
		return nil
	})
}

func (m *model) showLiveTabs(open []browser.Tab) {
	live := make(map[int64]browser.Tab, len(open))
	for _, tab := range open {
		live[tab.ID] = tab
	}
	if !maps.Equal(live, m.disk.live) {
		m.disk.live = live
		m.indexTabs()
	}
}
