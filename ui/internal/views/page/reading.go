package page

import (
	"context"
	"reflect"
	"time"

	"cic/session/browser"
	"cic/ui/internal/link"
	"cic/ui/internal/loop"
	"cic/ui/internal/picture"
	"cic/ui/internal/status"
	"cic/ui/internal/theme"
	"cic/ui/internal/view"
	"cic/ui/internal/viewer"
)

func (v *View) stopBackground() {
	if v.stop != nil {
		v.stop()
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

func (v *View) wanted() wanted {
	tab := v.env.Link.Current()
	return wanted{tab.ID, tab.URL, v.mode == textMode, v.env.Panes.OnScreen(view.PicturePane), v.drawer.Open, v.drawer.Verb, v.env.Display.FullURLs && v.mode == textMode}
}

func (v *View) followCurrentTab() {
	if v.env.Panes.Active() != view.Page {
		v.stopBackground()
		v.asked = wanted{}
		return
	}
	if tab := v.env.Link.Current(); tab.ID != v.outline.Page.Tab.ID {
		v.outline.Set(browser.Page{Tab: tab})
		v.text.Show(nil)
		v.drawer.Set(nil)
		v.text.Tab, v.shot.Image, v.outline.Advice, v.shot.Advice = tab, nil, "Reading the page…", ""
	}
	switch reason := v.env.Link.NeedsTab(browser.ReadOutline)(); {
	case reason != "":
		v.outline.Advice = status.Sentence(reason)
	case v.env.Link.Running() == nil && v.wanted() != v.asked:
		v.readPage()
	}
}

func (v *View) readPage() {
	v.onPage("Reading the page", nil, func(context.Context) (browser.Report, func()) { return browser.Report{}, func() {} })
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
func (v *View) onPage(label string, check func() error, act func(context.Context) (browser.Report, func())) {
	readGroup, b, want := v.env.Link.GroupReader(), v.env.Link.Browser(), v.wanted()
	v.stopBackground()
	v.asked = want
	again := v.step(nil)
	again.Incidental = true
	v.env.Link.Enqueue(&link.Job{Label: label, Check: check, Run: func(ctx context.Context) func() {
		report, tell := act(ctx)
		showGroup, _ := readGroup(ctx)
		r := reading{dialog: report.Dialog}
		blocked := report.Dialog != nil || report.WantsFile
		if !blocked {
			r = read(again.In(ctx), b, want)
		}
		return func() {
			showGroup()
			if tell(); v.env.Link.Current().ID == want.tab && !blocked {
				v.showReading(want, r)
			}
			v.answerDialog(want.tab, r.dialog)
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

func (v *View) showReading(want wanted, r reading) {
	v.outline.Advice = "This page has nothing to show."
	switch {
	case r.dialog != nil:
		v.outline.Advice = v.env.Say("A dialog is open on the page. {read} shows it again.")
	case r.err != nil && r.page.Elements == nil:
		v.outline.Advice = "This page cannot be driven. " + status.Sentence(r.err.Error()) + "\n\n" + browser.Hint(r.err)
	case r.err != nil:
		v.env.Link.Fail(r.err)
	case r.page.Tab.Blank():
		v.outline.Advice = v.env.Say("This tab is blank. {address} goes to an address.")
	}
	if r.page.Tab.ID == 0 {
		r.page.Tab = v.env.Link.Current()
	}
	v.asked.url, v.env.Link.Elements = v.env.Link.Current().URL, r.page.Elements
	if v.text.Tab.URL != r.page.Tab.URL {
		v.text.Show(nil)
	}
	v.text.Tab = r.page.Tab
	if !want.fullURLs || v.env.Display.FullURLs {
		v.text.Refresh(r.text)
	}
	v.drawer.Set(r.entries)
	// A reading that started before a change of address is shown, and replaced at once.
	if r.page.Tab.URL != v.env.Link.Current().URL {
		v.asked = wanted{}
	}
	v.outline.Set(r.page)
	if r.page.Elements == nil && (r.err != nil || r.page.Tab.Blank()) {
		v.shot.Image, v.shot.Advice = nil, v.outline.Advice
		v.text.Show(viewer.Lines(theme.Muted, v.outline.Advice, false))
		return
	}
	v.watchPage(want, r.page)
}

// watchPage takes the picture, and then looks a few more times, since pages often answer an action a moment later.
// It only polls, and gives way to the next job.
func (v *View) watchPage(want wanted, shown browser.Page) {
	b := v.env.Link.Browser()
	ctx, stop := context.WithCancel(v.env.Link.Context())
	v.stopBackground()
	if v.stop = stop; v.env.Link.Backlog() {
		return
	}
	withPicture := want.picture && v.noPicture != want.tab
	still := func(apply func()) {
		v.env.Loop.Post(func() {
			if ctx.Err() == nil && v.env.Link.Current().ID == want.tab {
				apply()
			}
		})
	}
	v.env.Loop.Go(func() {
		if withPicture {
			taken, err := b.Picture(ctx, want.tab)
			still(func() { v.showPicture(shown.Tab, taken, err) })
		}
		for _, delay := range []time.Duration{200 * time.Millisecond, 600 * time.Millisecond, 1500 * time.Millisecond, 3 * time.Second} {
			if !loop.Sleep(ctx, delay) {
				break
			}
			now, report, err := b.Outline(ctx, browser.Action{Tab: want.tab, Poll: true})
			if report.Dialog != nil {
				still(func() { v.answerDialog(want.tab, report.Dialog) })
			}
			if err != nil {
				break
			}
			if !reflect.DeepEqual(now.Elements, shown.Elements) {
				shown = now
				still(func() { v.pageChanged(now) })
				if withPicture {
					taken, err := b.Picture(ctx, want.tab)
					still(func() { v.showPicture(now.Tab, taken, err) })
				}
			}
		}
	})
}

// pageChanged shows what a background look found, unless the user is choosing among the old elements.
func (v *View) pageChanged(now browser.Page) {
	if v.outline.Labelled() {
		return
	}
	v.outline.Set(now)
	v.env.Link.Elements = now.Elements
	if w := v.wanted(); w.text || w.drawer {
		v.asked = wanted{}
	}
}

func (v *View) showPicture(tab browser.Tab, taken browser.Picture, err error) {
	if err != nil {
		v.shot.Image, v.noPicture = nil, tab.ID
		v.shot.Advice = "No picture. " + status.Sentence(err.Error()) + " " + browser.Hint(err) + v.env.Say("\n\n{read} tries again.")
		return
	}
	image := &picture.Image{Picture: taken}
	if old := v.shot.Image; old != nil && v.shot.Tab.URL == tab.URL {
		// The old rows stand in until the new ones are drawn, which avoids a flash.
		image.Rendering = picture.Rendering{Rows: old.Rendering.Rows, Cells: old.Rendering.Cells}
	}
	v.shot.Tab, v.shot.Image = tab, image
}

func (v *View) rereadPage() {
	v.noPicture = 0
	v.readPage()
}

func (v *View) showOutline() {
	if v.mode >= textMode {
		v.mode = outlineMode
	}
	v.env.Panes.Show(view.Page, view.OutlinePane)
}

func (v *View) toggleText() {
	if v.mode == textMode {
		v.showOutline()
		return
	}
	v.mode = textMode
	v.env.Panes.Show(view.Page, view.TextPane)
}

// togglePicture steps through the picture alone, the outline alone and, on a wide terminal, both.
func (v *View) togglePicture() {
	switch v.noPicture = 0; {
	case v.mode == pictureMode && v.env.Panes.Width >= view.WideWidth:
		v.mode = bareOutlineMode
	case v.mode == pictureMode || v.mode == bareOutlineMode && v.env.Panes.Width >= view.WideWidth:
		v.mode = outlineMode
	default:
		v.mode = pictureMode
		v.env.Panes.Show(view.Page, view.PicturePane)
	}
}

func (v *View) toggleDrawer(verb browser.Verb) func() {
	return func() {
		v.drawer.Open = !v.drawer.Open || v.drawer.Verb != verb || v.showResult
		v.drawer.Verb, v.showResult = verb, false
		v.drawer.SetFilter("")
		if v.drawer.Set(nil); v.drawer.Open {
			v.env.Panes.Show(view.Page, view.DrawerPane)
		}
	}
}
