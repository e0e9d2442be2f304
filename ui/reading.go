package ui

import (
	"context"
	"reflect"
	"time"

	"cic/session/browser"
	"cic/ui/internal/overlay"
	"cic/ui/internal/picture"
	"cic/ui/internal/theme"
	"cic/ui/internal/viewer"
)

// browsing is the Page view's state, beyond what its panes hold.
type browsing struct {
	mode       pageMode
	showResult bool
	// asked is what the last reading was for.
	asked wanted
	// stop ends the background work that follows a reading.
	stop context.CancelFunc
	// noPicture is a tab whose screenshot failed. Another try would hold up the bridge again, so it waits for a key.
	noPicture      int64
	dialog, labels overlay.Overlay
	// unsent is the last text typed for a field, until the page has taken it.
	unsent map[browser.Locator]string
}

func (b *browsing) stopBackground() {
	if b.stop != nil {
		b.stop()
	}
}

// wanted is what the Page view needs from the browser. When it changes, the page is read again.
type wanted struct {
	tab           int64
	url           string
	text, picture bool
	drawer        bool
	drawerVerb    browser.Verb
	fullURLs      bool
}

func (m *model) wanted() wanted {
	tab := m.currentTab()
	return wanted{tab.ID, tab.URL, m.browsing.mode == textMode, m.onScreen(shotPane), m.drawer.Open, m.drawer.Verb, m.fullURLs && m.browsing.mode == textMode}
}

func (m *model) followCurrentTab() {
	if m.view != pageView {
		m.browsing.stopBackground()
		m.browsing.asked = wanted{}
		return
	}
	if tab := m.currentTab(); tab.ID != m.outline.Page.Tab.ID {
		m.outline.Set(browser.Page{Tab: tab})
		m.text.Show(nil)
		m.drawer.Set(nil)
		m.text.Tab, m.shot.Image, m.outline.Advice, m.shot.Advice = tab, nil, "Reading the page…", ""
	}
	switch reason := m.needsTab(browser.ReadOutline)(); {
	case reason != "":
		m.outline.Advice = sentence(reason)
	case m.jobs.running == nil && m.wanted() != m.browsing.asked:
		m.readPage()
	}
}

func (m *model) readPage() {
	m.onPage("Reading the page", nil, func(context.Context) (browser.Report, func()) { return browser.Report{}, func() {} })
}

// reading is all that one look at a page brings back.
type reading struct {
	page    browser.Page
	text    []viewer.Line
	entries []browser.Entry
	dialog  *browser.Dialog
	err     error
}

// onPage runs an action and then reads the page again, as one job, so that no key slips in between.
func (m *model) onPage(label string, check func() error, act func(context.Context) (browser.Report, func())) {
	l, b, want := m.link, m.link.browser, m.wanted()
	m.browsing.asked = want
	again := m.step(nil)
	again.incidental = true
	m.enqueue(&job{label: label, check: check, run: func(ctx context.Context) func() {
		report, tell := act(ctx)
		showGroup, _ := m.readGroup(ctx, l, b)
		r := reading{dialog: report.Dialog}
		blocked := report.Dialog != nil || report.WantsFile
		if !blocked {
			r = read(again.in(ctx), b, want)
		}
		return func() {
			showGroup()
			if tell(); m.currentTab().ID == want.tab && !blocked {
				m.showReading(want, r)
			}
			m.answerDialog(want.tab, r.dialog)
		}
	}})
}

func read(ctx context.Context, b *browser.Browser, want wanted) (r reading) {
	var report browser.Report
	r.page, report, r.err = b.Outline(ctx, browser.Action{Tab: want.tab})
	if r.dialog = report.Dialog; r.err != nil || r.page.Tab.Blank() {
		return r
	}
	if want.text {
		report, r.err = b.Do(ctx, browser.Action{Verb: browser.ReadText, Tab: want.tab})
		r.text = viewer.Lines(theme.Plain, report.Text, want.fullURLs)
	}
	if want.drawer && r.err == nil {
		r.entries, r.err = b.Entries(ctx, want.drawerVerb, want.tab)
	}
	return r
}

func (m *model) showReading(want wanted, r reading) {
	m.outline.Advice = "This page has nothing to show."
	switch {
	case r.dialog != nil:
		m.outline.Advice = m.say("A dialog is open on the page. {read} shows it again.")
	case r.err != nil && r.page.Elements == nil:
		m.outline.Advice = "This page cannot be driven. " + sentence(r.err.Error()) + "\n\n" + browser.Hint(r.err)
	case r.err != nil:
		m.fail(r.err)
	case r.page.Tab.Blank():
		m.outline.Advice = m.say("This tab is blank. {address} goes to an address.")
	}
	if r.page.Tab.ID == 0 {
		r.page.Tab = m.currentTab()
	}
	m.browsing.asked.url, m.refs = m.currentTab().URL, r.page.Elements
	if m.text.Tab.URL != r.page.Tab.URL {
		m.text.Show(nil)
	}
	m.text.Tab = r.page.Tab
	if !want.fullURLs || m.fullURLs {
		m.text.Refresh(r.text)
	}
	m.drawer.Set(r.entries)
	// A reading that started before a change of address is shown, and replaced at once.
	if r.page.Tab.URL != m.currentTab().URL {
		m.browsing.asked = wanted{}
	}
	m.outline.Set(r.page)
	if r.page.Elements == nil && (r.err != nil || r.page.Tab.Blank()) {
		m.shot.Image, m.shot.Advice = nil, m.outline.Advice
		m.text.Show(viewer.Lines(theme.Muted, m.outline.Advice, false))
		return
	}
	m.watchPage(want, r.page)
}

// watchPage takes the picture, and then looks a few more times, since pages often answer an action a moment later.
// It only polls, and gives way to the next job.
func (m *model) watchPage(want wanted, shown browser.Page) {
	l, b := m.link, m.link.browser
	ctx, stop := context.WithCancel(l.ctx)
	m.browsing.stopBackground()
	if m.browsing.stop = stop; len(m.jobs.waiting) > 0 {
		return
	}
	withPicture := want.picture && m.browsing.noPicture != want.tab
	still := func(apply func()) {
		m.on(l, func() {
			if ctx.Err() == nil && m.currentTab().ID == want.tab {
				apply()
			}
		})
	}
	m.spawn(func() func() {
		if withPicture {
			taken, err := b.Picture(ctx, want.tab)
			still(func() { m.showPicture(shown.Tab, taken, err) })
		}
		for _, delay := range []time.Duration{200 * time.Millisecond, 600 * time.Millisecond, 1500 * time.Millisecond, 3 * time.Second} {
			if !pause(ctx, delay) {
				break
			}
			now, report, err := b.Outline(ctx, browser.Action{Tab: want.tab, Poll: true})
			if report.Dialog != nil {
				still(func() { m.answerDialog(want.tab, report.Dialog) })
			}
			if err != nil {
				break
			}
			if !reflect.DeepEqual(now.Elements, shown.Elements) {
				shown = now
				still(func() { m.pageChanged(now) })
				if withPicture {
					taken, err := b.Picture(ctx, want.tab)
					still(func() { m.showPicture(now.Tab, taken, err) })
				}
			}
		}
		return nil
	})
}

// pageChanged shows what a background look found, unless the user is choosing among the old elements.
func (m *model) pageChanged(now browser.Page) {
	if m.outline.Labelled() {
		return
	}
	m.outline.Set(now)
	m.refs = now.Elements
	if w := m.wanted(); w.text || w.drawer {
		m.browsing.asked = wanted{}
	}
}

func (m *model) showPicture(tab browser.Tab, taken browser.Picture, err error) {
	if err != nil {
		m.shot.Image, m.browsing.noPicture = nil, tab.ID
		m.shot.Advice = "No picture. " + sentence(err.Error()) + " " + browser.Hint(err) + m.say("\n\n{read} tries again.")
		return
	}
	image := &picture.Image{Picture: taken}
	if old := m.shot.Image; old != nil && m.shot.Tab.URL == tab.URL {
		// The old rows stand in until the new ones are drawn, which avoids a flash.
		image.Rendering = picture.Rendering{Rows: old.Rendering.Rows, Cells: old.Rendering.Cells}
	}
	m.shot.Tab, m.shot.Image = tab, image
}

func (m *model) rereadPage() {
	m.browsing.noPicture = 0
	m.readPage()
}

func (m *model) showOutline() {
	if m.browsing.mode >= textMode {
		m.browsing.mode = outlineMode
	}
	m.show(pageView, outlinePane)
}

func (m *model) toggleText() {
	if m.browsing.mode == textMode {
		m.showOutline()
		return
	}
	m.browsing.mode = textMode
	m.show(pageView, textPane)
}

// togglePicture steps through the picture alone, the outline alone and, on a wide terminal, both.
func (m *model) togglePicture() {
	switch m.browsing.noPicture = 0; {
	case m.browsing.mode == pictureMode && m.width >= wideWidth:
		m.browsing.mode = bareOutlineMode
	case m.browsing.mode == pictureMode || m.browsing.mode == bareOutlineMode && m.width >= wideWidth:
		m.browsing.mode = outlineMode
	default:
		m.browsing.mode = pictureMode
		m.show(pageView, shotPane)
	}
}

func (m *model) toggleDrawer(verb browser.Verb) func() {
	return func() {
		m.drawer.Open = !m.drawer.Open || m.drawer.Verb != verb || m.browsing.showResult
		m.drawer.Verb, m.browsing.showResult = verb, false
		m.drawer.SetFilter("")
		if m.drawer.Set(nil); m.drawer.Open {
			m.show(pageView, drawerPane)
		}
	}
}
