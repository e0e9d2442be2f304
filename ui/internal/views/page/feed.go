package page

import (
	"cmp"
	"context"
	"errors"
	"sync/atomic"
	"time"

	"cic/session"
	"cic/session/browser"
	"cic/session/guard"
	"cic/ui/internal/layout"
	"cic/ui/internal/link"
	"cic/ui/internal/reader"
	"cic/ui/internal/status"
	"cic/ui/internal/theme"
	"cic/ui/internal/view"
	"cic/ui/internal/viewer"
)

const (
	// firstLook is how many elements of a new page are read before anything is shown.
	firstLook = 2000
	// givesWay is how long a background reading may keep a job waiting.
	givesWay = 150 * time.Millisecond

	nothingToShow = "This page has nothing to show."
)

// feed reads the page whenever the bridge says that it has changed, and hands it to the panes.
type feed struct {
	v *View
	// running is the background reading, or nil.
	running *backgroundRead
	// numbers counts readings as they begin, and shown is the latest that has been shown.
	numbers atomic.Int64
	shown   int64
	// held is a reading that waits while the user chooses among what is on screen.
	held *reading
	pace pace
	// logged is set once the page has been read by a call in the log. Later readings, which nobody asked for, are polls.
	logged bool
	// long is set while the document is known to go on past a first look, and partial while only that has been shown.
	long, partial bool
	laying        bool
	// stale says why the last reading failed, while an earlier one is still shown.
	stale    string
	fullURLs bool
}

type backgroundRead struct {
	started time.Time
	cancel  context.CancelFunc
}

// request is what one reading is to bring back.
type request struct {
	tab            int64
	layout         layout.Options
	text, fullURLs bool
	limit          int
	// known is the key of the document that is shown whole, which a first look must not replace.
	known string
	poll  bool
}

// reading is all that one look at a page brings back.
type reading struct {
	request
	number  int64
	content *reader.Content
	page    browser.Page
	lines   []viewer.Line
	dialog  *browser.Dialog
	err     error
}

func (f *feed) restart() {
	f.running, f.held, f.logged, f.pace = nil, nil, false, pace{}
}

// readSoon asks for a reading, however many there have been of late.
func (f *feed) readSoon() {
	f.pace.reset()
	f.v.env.Link.Notices().Add(browser.PageChanged)
}

// reader returns the function that background work calls to read the page. moved says that it may be a new document.
func (f *feed) reader(poll bool) func(ctx context.Context, moved bool) reading {
	v, l := f.v, f.v.env.Link
	b, notices, long := l.Browser(), l.Notices(), f.long
	want := request{tab: l.Current().ID, layout: v.layoutOptions(), text: v.covering == view.TextPane, fullURLs: v.env.Display.FullURLs, poll: poll}
	if content := v.reader.Content(); content != nil && !f.partial {
		want.known = content.Doc.Key
	}
	purpose := v.hands.step(nil)
	purpose.Incidental = true
	return func(ctx context.Context, moved bool) reading {
		r := reading{request: want, number: f.numbers.Add(1)}
		if moved || !long {
			r.limit = firstLook
		}
		notices.Clear(browser.PageChanged)
		r.read(purpose.In(ctx), b)
		return r
	}
}

func (r *reading) read(ctx context.Context, b *browser.Browser) {
	doc, report, err := b.Document(ctx, browser.Action{Tab: r.tab, Poll: r.poll, Limit: r.limit})
	if err == nil && r.limit > 0 && doc.Cut && doc.Key == r.known && doc.Viewport.W > 0 { // the page has grown long
		r.limit = 0
		doc, report, err = b.Document(ctx, browser.Action{Tab: r.tab, Poll: true})
	}
	r.dialog, r.err = report.Dialog, err
	if err != nil {
		return
	}
	r.content, r.page = reader.Lay(doc, r.layout), doc.Page()
	if r.text && !doc.Tab.Blank() {
		report, r.err = b.Do(ctx, browser.Action{Verb: browser.ReadText, Tab: r.tab, Poll: r.poll})
		r.lines = viewer.Lines(theme.Plain, report.Text, r.fullURLs)
	}
}

func (f *feed) update() {
	v, l := f.v, f.v.env.Link
	if tab := l.Current(); tab.ID != v.tab().ID {
		f.showTab(tab)
	}
	if f.fullURLs != v.env.Display.FullURLs {
		f.fullURLs = v.env.Display.FullURLs
		v.text.Show(nil)
		if v.covering == view.TextPane {
			f.readSoon()
		}
	}
	if f.held != nil && !f.frozen() {
		f.show(*f.held)
	}
	f.layOutAgain()
	f.remark()
	if !l.CanRead() || l.Current().ID == 0 || l.Browser().Lacks(browser.ReadOutline) != "" {
		f.advise(status.Sentence(cmp.Or(l.NeedsTab(browser.ReadOutline)(), "the page cannot be read")))
		return
	}
	l.WatchPage(l.Current().ID)
	switch {
	case l.Running() != nil:
		if f.running != nil && time.Since(f.running.started) > givesWay {
			f.running.cancel()
		}
	case f.running != nil || f.held != nil || !l.Notices().Pending(browser.PageChanged):
	case !f.logged && l.NeedsBridge() == "":
		f.readAsJob()
	case f.pace.allows(v.env.Loop):
		f.readInBackground()
	}
}

// frozen reports whether a new reading would take away what the user is choosing among.
func (f *feed) frozen() bool { return f.v.labels.pane().Labelled() || f.v.reader.Selecting() }

func (f *feed) readAsJob() {
	f.logged = true
	read, tab := f.reader(false), f.v.env.Link.Current().ID
	f.v.env.Link.Do("Reading the page", func(ctx context.Context) func() {
		r := read(ctx, false)
		return func() {
			f.show(r)
			f.v.dialogs.answer(tab, r.dialog)
		}
	})
}

func (f *feed) readInBackground() {
	l := f.v.env.Link
	ctx, cancel := context.WithCancel(l.Context())
	run, read, acts := &backgroundRead{time.Now(), cancel}, f.reader(true), f.v.hands.count
	f.running = run
	l.Spawn(func(context.Context) func() {
		defer cancel()
		r := read(ctx, false)
		cancelled := ctx.Err() != nil
		return func() {
			f.running = nil
			if cancelled {
				l.Notices().Add(browser.PageChanged)
				return
			}
			f.pace.spend(time.Since(run.started))
			f.show(r)
			if acts == f.v.hands.count { // or else the dialog may have been answered meanwhile
				f.v.dialogs.answer(r.tab, r.dialog)
			}
		}
	})
}

// showTab empties the panes for another tab.
func (f *feed) showTab(tab browser.Tab) {
	v := f.v
	f.empty(tab, "Reading the page…")
	v.drawer.set(nil)
	v.shot.clear()
	f.held, f.logged, f.pace = nil, false, pace{}
	v.env.Link.Notices().Add(browser.LogsChanged)
}

func (f *feed) empty(tab browser.Tab, advice string) {
	v := f.v
	v.reader.Clear()
	v.outline.Set(browser.Page{Tab: tab})
	v.text.Tab = tab
	v.text.Show(nil)
	f.long, f.partial, f.stale = false, false, ""
	f.advise(advice)
}

func (f *feed) advise(advice string) {
	f.v.reader.Advice, f.v.outline.Advice, f.v.text.Advice = advice, advice, advice
}

func (f *feed) show(r reading) {
	v := f.v
	f.held = nil
	if r.tab != v.tab().ID || r.number < f.shown {
		return
	}
	if f.frozen() {
		f.held = &r
		return
	}
	f.shown = r.number
	if r.content == nil {
		f.showFailure(r)
		return
	}
	if r.err != nil {
		v.env.Link.Fail(r.err)
	}
	doc := r.content.Doc
	f.stale, f.partial = "", doc.Cut && r.limit > 0 && doc.Viewport.W > 0
	f.long = f.partial || r.limit == 0
	if f.partial {
		f.readSoon()
	}
	if doc.Tab.Blank() {
		f.advise(v.env.Say("This tab is blank. {address} goes to an address."))
	} else {
		f.advise(nothingToShow)
	}
	v.dialogs.closed(r.tab)
	v.reader.Show(r.content)
	v.outline.Set(r.page)
	v.env.Link.Elements = r.page.Elements
	if v.text.Tab.URL != doc.Tab.URL {
		v.text.Show(nil)
	}
	v.text.Tab = doc.Tab
	if r.text && r.fullURLs == v.env.Display.FullURLs {
		v.text.Refresh(r.lines)
	}
	v.shot.pageChanged()
}

// showFailure keeps the page, marked as stale, unless the bridge has said that it cannot be read.
func (f *feed) showFailure(r reading) {
	v, tab := f.v, f.v.env.Link.Current()
	switch {
	case r.dialog != nil:
		f.stale = "a dialog is open"
		f.advise(v.env.Say("A dialog is open on the page. {read} shows it again."))
	case errors.Is(r.err, guard.ErrPaused):
		f.stale = "paused"
		f.advise(v.env.Say("Paused. {pause} resumes."))
	case session.OutcomeOf(r.err) != session.ToolError:
		f.stale = "it could not be read again"
		f.advise("The page could not be read. " + status.Sentence(r.err.Error()))
	case tab.Blank():
		f.empty(tab, v.env.Say("This tab is blank. {address} goes to an address."))
	default:
		f.empty(tab, "This page cannot be driven. "+status.Sentence(r.err.Error())+"\n\n"+browser.Hint(r.err))
		v.shot.clear()
	}
}

// remark tells the panes what is true of the page as a whole.
func (f *feed) remark() {
	v := f.v
	var remarks []string
	if content := v.reader.Content(); content != nil {
		state, _ := v.env.Link.State()
		for _, r := range []struct {
			applies bool
			text    string
		}{
			{f.stale != "", "stale: " + f.stale},
			{f.stale == "" && state != link.Ready && state != link.Held, "stale: not connected"},
			{content.Doc.Loading, "loading…"},
			{f.partial, "reading the rest…"},
			{content.Doc.Cut && !f.partial, "cut short: the page goes on"},
			{content.Options.Article && !v.asOutline && v.covering == 0, "article"},
		} {
			if r.applies {
				remarks = append(remarks, r.text)
			}
		}
	}
	v.reader.Remark = notes(remarks...)
	v.outline.Remark, v.text.Remark = v.reader.Remark, v.reader.Remark
}

// layOutAgain follows a change of width or of mode, without asking the browser.
func (f *feed) layOutAgain() {
	v := f.v
	content, options := v.reader.Content(), v.layoutOptions()
	if f.laying || content == nil || content.Options == options || f.frozen() {
		return
	}
	f.laying = true
	v.env.Loop.Spawn(func() func() {
		laid := reader.Lay(content.Doc, options)
		return func() {
			f.laying = false
			if v.reader.Content() == content && !f.frozen() {
				v.reader.Show(laid)
			}
		}
	})
}

// settled reports whether what is on screen is the page as last read, with nothing on its way.
func (f *feed) settled() bool {
	l := f.v.env.Link
	return l.Running() == nil && !f.laying && (f.logged || l.NeedsBridge() != "")
}
