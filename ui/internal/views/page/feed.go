package page

import (
	"cmp"
	"context"
	"errors"
	"runtime/debug"
	"sync"
	"time"

	"cic/session"
	"cic/session/browser"
	"cic/session/guard"
	"cic/ui/internal/connection/link"
	"cic/ui/internal/core/status"
	"cic/ui/internal/core/view"
	"cic/ui/internal/display/theme"
	"cic/ui/internal/widgets/pager"
)

const (
	// givesWay is how long a background reading may keep a job waiting.
	givesWay = 150 * time.Millisecond

	nothingToShow = "This page has nothing to show."
)

// feed reads the page whenever the bridge says that it has changed, and hands it to the panes.
type feed struct {
	env   view.Env
	panes *panes
	hooks feedHooks
	// actions is how many have been asked for.
	actions int
	// running is the background reading, or nil.
	running  *backgroundRead
	follower follower
	// shown is the number of the latest reading that has been shown.
	shown int64
	// held is a reading that waits while the user chooses among what is on screen.
	held     *reading
	throttle throttle
	// logged is set once the page has been read by a call in the log. Later readings, which nobody asked for, are polls.
	logged bool
	// partial is set while more of the page is on its way.
	partial, laying bool
	// stale says why the last reading failed, while an earlier one is still shown.
	stale    string
	fullURLs bool
}

// feedHooks tell the rest of the view what a reading has found.
type feedHooks struct {
	// emptied says that there is no page to show, and shown that there is a new reading of one.
	emptied func()
	shown   func(tab int64)
	// blocked gives the dialog that kept a page from being read, or nil.
	blocked func(tab int64, dialog *browser.Dialog)
}

type backgroundRead struct {
	started time.Time
	cancel  context.CancelFunc
}

// request is what one reading is to bring back.
type request struct {
	tab            int64
	text, fullURLs bool
}

// reading is all that one look at a page brings back.
type reading struct {
	request
	version
	lines []pager.Line
}

func (f *feed) restart() {
	f.running, f.held, f.logged, f.throttle = nil, nil, false, throttle{}
}

// readSoon asks for a reading, however many there have been of late.
func (f *feed) readSoon() {
	f.throttle.reset()
	f.env.Link.Notices().Add(browser.PageChanged)
}

// reader returns the function that background work calls to read the page. thorough is for after an action.
func (f *feed) reader(poll, thorough bool) func(context.Context) reading {
	l := f.env.Link
	b, notices, work, options := l.Browser(), l.Notices(), f.env.Loop, f.panes.layoutOptions()
	want := request{tab: l.Current().ID, text: f.panes.covering == view.TextPane, fullURLs: f.env.Display.FullURLs}
	look := browser.Look{Thorough: thorough}
	if !f.panes.reader.Typing { // a key must not wait for the screen to be checked, which follows when typing pauses
		look.Shown = f.panes.reader.Shown()
	}
	purpose := f.panes.step(nil)
	purpose.Incidental = true
	return func(ctx context.Context) reading {
		ctx = purpose.In(ctx)
		notices.Clear(browser.PageChanged)
		r := reading{request: want, version: f.follower.read(ctx, work, b, browser.Action{Tab: want.tab, Poll: poll}, look, options)}
		if r.text && r.err == nil && !r.content.Doc.Tab.Blank() {
			var report browser.Report
			report, r.err = b.Do(ctx, browser.Action{Verb: browser.ReadText, Tab: r.tab, Poll: poll})
			r.lines = pager.Lines(theme.Plain, report.Text, r.fullURLs)
		}
		return r
	}
}

func (f *feed) update() {
	l := f.env.Link
	if tab := l.Current(); tab.ID != f.panes.tab().ID {
		f.showTab(tab)
	}
	if f.fullURLs != f.env.Display.FullURLs {
		f.fullURLs = f.env.Display.FullURLs
		f.panes.text.Show(nil)
		if f.panes.covering == view.TextPane {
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
		l.WatchPage(0) // the same tab may come back, and must then be read
		return
	}
	l.WatchPage(l.Current().ID)
	switch {
	case l.Jobs().Running() != nil:
		if f.running != nil && time.Since(f.running.started) > givesWay {
			f.running.cancel()
		}
	case f.running != nil || f.held != nil || !l.Notices().Pending(browser.PageChanged):
	case !f.logged && l.NeedsBridge() == "":
		f.readAsJob()
	case f.throttle.allows(f.env.Loop):
		f.readInBackground()
	}
}

// frozen reports whether a new reading would take away what the user is choosing among.
func (f *feed) frozen() bool { return f.panes.listing().Labelled() || f.panes.reader.Selecting() }

func (f *feed) readAsJob() {
	f.logged = true
	read, tab := f.reader(false, true), f.env.Link.Current().ID
	f.env.Link.Jobs().Do("Reading the page", func(ctx context.Context) func() {
		r := read(ctx)
		return func() {
			f.show(r)
			f.hooks.blocked(tab, r.dialog)
		}
	})
}

func (f *feed) readInBackground() {
	l := f.env.Link
	ctx, cancel := context.WithCancel(l.Context())
	run, read, acts := &backgroundRead{time.Now(), cancel}, f.reader(true, false), f.actions
	f.running = run
	l.Spawn(func(context.Context) func() {
		defer cancel()
		r := read(ctx)
		cancelled := ctx.Err() != nil
		return func() {
			f.running = nil
			if cancelled && r.content == nil {
				l.Notices().Add(browser.PageChanged)
				return
			}
			f.throttle.spendOnPatch(time.Since(run.started), r.laying)
			f.show(r)
			if acts == f.actions { // or else the dialog may have been answered meanwhile
				f.hooks.blocked(r.tab, r.dialog)
			}
		}
	})
}

// showTab empties the panes for another tab.
func (f *feed) showTab(tab browser.Tab) {
	f.empty(tab, "Reading the page…")
	f.hooks.emptied()
	f.held, f.logged, f.throttle = nil, false, throttle{}
	f.env.Link.Notices().Add(browser.LogsChanged)
}

func (f *feed) empty(tab browser.Tab, advice string) {
	f.panes.reader.Clear()
	f.panes.outline.Set(tab, func() browser.Page { return browser.Page{Tab: tab} })
	f.panes.text.Tab = tab
	f.panes.text.Show(nil)
	f.partial, f.stale = false, ""
	f.advise(advice)
}

func (f *feed) advise(advice string) {
	f.panes.reader.Advice, f.panes.outline.Advice, f.panes.text.Advice = advice, advice, advice
}

func (f *feed) show(r reading) {
	f.held = nil
	if r.tab != f.panes.tab().ID || r.number < f.shown {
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
		f.env.Link.Fail(r.err)
	}
	doc := r.content.Doc
	f.stale, f.partial = "", r.partial
	if f.partial {
		debug.SetGCPercent(50) // a long page is mostly nodes that stay, so collecting sooner saves much memory
		f.readSoon()
	}
	if doc.Tab.Blank() {
		f.advise(f.env.Say("This tab is blank. {address} goes to an address."))
	} else {
		f.advise(nothingToShow)
	}
	f.panes.reader.Show(r.content)
	// Few readings are ever wanted as an outline, which takes a walk of the whole page.
	page := sync.OnceValue(doc.Page)
	f.panes.outline.Set(doc.Tab, page)
	f.env.Link.Elements = func() []browser.Element { return page().Elements }
	if f.panes.text.Tab.URL != doc.Tab.URL {
		f.panes.text.Show(nil)
	}
	f.panes.text.Tab = doc.Tab
	if r.text && r.fullURLs == f.env.Display.FullURLs {
		f.panes.text.Refresh(r.lines)
	}
	f.hooks.shown(r.tab)
}

// showFailure keeps the page, marked as stale, unless the bridge has said that it cannot be read.
func (f *feed) showFailure(r reading) {
	tab := f.env.Link.Current()
	switch {
	case r.dialog != nil:
		f.stale = "a dialog is open"
		f.advise(f.env.Say("A dialog is open on the page. Press {read} to show it again."))
	case errors.Is(r.err, guard.ErrPaused):
		f.stale = "paused"
		f.advise(f.env.Say("Paused. {pause} resumes."))
	case session.OutcomeOf(r.err) != session.ToolError:
		f.stale = "it could not be read again"
		f.advise("The page could not be read. " + status.Explain(r.err) + f.env.Say("\n\n{read} tries again."))
	case tab.Blank():
		f.empty(tab, f.env.Say("This tab is blank. {address} goes to an address."))
	default:
		f.empty(tab, "This page cannot be driven. "+status.Sentence(status.Reworded(r.err.Error()))+"\n\n"+browser.Hint(r.err))
		f.hooks.emptied()
	}
}

// remark tells the panes what is true of the page as a whole.
func (f *feed) remark() {
	var remarks []string
	if content := f.panes.reader.Content(); content != nil {
		state, _ := f.env.Link.State()
		for _, r := range []struct {
			applies bool
			text    string
		}{
			{f.stale != "", "stale: " + f.stale},
			{f.stale == "" && state != link.Ready && state != link.Held, "stale: not connected"},
			{content.Doc.Loading, "loading…"},
			{f.partial, "reading the rest…"},
			{content.Doc.Cut && !f.partial, "cut short: the page goes on"},
			{content.Options.Article && !f.panes.asOutline && f.panes.covering == 0, "article"},
			{content.Alone() != nil, f.env.Say("one panel; {back} returns")},
		} {
			if r.applies {
				remarks = append(remarks, r.text)
			}
		}
	}
	f.panes.reader.Remark = notes(remarks...)
	f.panes.outline.Remark, f.panes.text.Remark = f.panes.reader.Remark, f.panes.reader.Remark
}

// layOutAgain follows a change of width or of mode, without asking the browser.
func (f *feed) layOutAgain() {
	content, options := f.panes.reader.Content(), f.panes.layoutOptions()
	busy := f.laying || f.running != nil || f.held != nil
	laidOut := content == nil || content.Options == options
	if busy || laidOut || f.frozen() {
		return
	}
	f.laying = true
	f.env.Loop.Spawn(func() func() {
		laid := f.follower.layAgain(options)
		return func() {
			f.laying = false
			if f.panes.reader.Content() == content && laid.Doc == content.Doc && !f.frozen() {
				f.panes.reader.Show(laid)
			}
		}
	})
}

// settled reports whether what is on screen is the page as last read, with nothing on its way.
func (f *feed) settled() bool {
	l := f.env.Link
	idle := l.Jobs().Running() == nil && !f.laying
	return idle && (f.logged || l.NeedsBridge() != "")
}
