// Package page is the Page view: the current tab, laid out or as an outline, text or picture, and what is done to it.
package page

import (
	"cic/session/browser"
	"cic/ui/internal/calls"
	"cic/ui/internal/connection/link"
	"cic/ui/internal/core/view"
	"cic/ui/internal/display/draw"
	"cic/ui/internal/display/theme"
	"cic/ui/internal/document/reader"
)

// Options are what the view needs beside the usual.
type Options struct {
	Calls *calls.Calls
	// Secrets are the names that a field offers.
	Secrets []string
	// AskAddress opens the address box, whose answer is a Navigate or a Search with no tab yet.
	AskAddress func(title string, load func(browser.Action))
	// OpenBehind opens a URL in a new tab, and leaves the current one current.
	OpenBehind func(url string)
}

// View is the Page view. It wires its parts together. Each owns its state, and is given only what it needs.
type View struct {
	env     view.Env
	options Options

	panes       panes
	unsent      unsent
	feed        feed
	actor       actor
	dialogs     dialogs
	pointer     pointer
	keyboard    keyboard
	fields      fields
	form        form
	mouse       mouse
	labels      labelling
	picturePane picturePane
	drawer      drawer
	downloads   downloads
	// watching is set while another client's page stands in for the current one.
	watching   *watch
	showResult bool
}

// New returns the view.
func New(env view.Env, options Options) *View {
	v := &View{env: env, options: options, panes: panes{env: env}, unsent: unsent{env: env}, downloads: downloads{env: env}}
	p := &v.panes
	v.feed = feed{env: env, panes: p, hooks: feedHooks{emptied: v.emptied, shown: v.shown, blocked: v.dialogs.answer}}
	v.actor = actor{env: env, panes: p, feed: &v.feed, asked: v.dialogs.ask}
	v.dialogs = dialogs{env: env, actor: &v.actor, feed: &v.feed}
	v.pointer = pointer{env: env, panes: p, actor: &v.actor}
	v.keyboard = keyboard{env: env, panes: p, actor: &v.actor, feed: &v.feed, pointer: &v.pointer, unsent: &v.unsent, calls: options.Calls}
	v.fields = fields{env: env, panes: p, actor: &v.actor, feed: &v.feed, calls: options.Calls, keyboard: &v.keyboard, unsent: &v.unsent, secrets: options.Secrets, goOn: v.form.goOn}
	v.form = form{env: env, panes: p, edit: v.fields.edit}
	v.mouse = mouse{env: env, panes: p, pointer: &v.pointer}
	v.labels = labelling{env: env, panes: p, openBehind: options.OpenBehind}
	v.picturePane = picturePane{env: env, panes: p, actor: &v.actor}
	p.words.enterHint = p.enterHint
	v.drawer = drawer{env: env, panes: p}
	p.reader.Title = func(f draw.Frame) string {
		mark := v.toolsMark(f)
		return draw.Cut(heading(f, p.tab()), f.W-draw.Width(mark)) + mark
	}
	p.reader.Hooks = reader.Hooks{
		Scroll: v.actor.pull, EnterHint: p.enterHint, Copy: p.copySelection,
		Act:   func() { env.Run(env.Actions.Get("act")) },
		Point: v.mouse.click, Grab: v.mouse.grab, Release: v.mouse.release,
	}
	return v
}

func (v *View) emptied() {
	v.drawer.set(nil)
	v.picturePane.clear()
}

func (v *View) shown(tab int64) {
	v.dialogs.closed(tab)
	v.picturePane.pageChanged(v.feed.actions)
}

// Start implements view.View.
func (v *View) Start() {
	v.env.Link.Subscribe(func(event link.Event) {
		switch event.Kind {
		case link.Switching:
			v.feed.showTab(browser.Tab{})
			v.unsent = unsent{env: v.env}
		case link.Restarted:
			v.labels.stop()
			v.showResult, v.unsent.due = false, true
			v.feed.restart()
			v.picturePane.restart()
			v.drawer.reading, v.downloads = false, downloads{env: v.env}
		case link.DialogOpened:
			v.dialogs.answer(event.Tab, event.Dialog)
		case link.CalledByHand:
			v.showResult = v.showResult || v.showing()
		default:
		}
	})
}

// Name implements view.View.
func (*View) Name() string { return "Page" }

func (v *View) showing() bool { return v.env.Panes.Active() == view.Page }

// toolsMark says that the page declares tools, and where they are.
func (v *View) toolsMark(f draw.Frame) string {
	page := v.env.Link.Offers().PageTools()
	count := len(page.Tools)
	if count == 0 || page.Tab.URL != v.panes.tab().URL {
		return ""
	}
	return f.Paint(theme.Muted, " · ") + f.Paint(theme.Accent, draw.Count(count, "tool")) + f.Paint(theme.Muted, v.env.Say(" ({view-tools})"))
}

// Arrange implements view.View.
func (v *View) Arrange(area draw.Rect, focus view.PaneID) []view.Placed {
	if v.watching != nil && v.env.Display.Masked() {
		return []view.Placed{{ID: view.WatchPane, Pane: maskedWatch{}, Rect: area}}
	} else if v.watching != nil {
		return []view.Placed{{ID: view.WatchPane, Pane: &v.watching.pane, Rect: area}}
	}
	lower := view.Placed{ID: view.DrawerPane, Pane: &v.drawer}
	switch {
	case v.showResult:
		area, lower = v.options.Calls.PlaceLatest(area, focus, area.H*2/5)
	case v.drawer.open:
		area, lower.Rect = area.Above(view.LowerHeight(area, focus == view.DrawerPane, area.H*2/5))
	default:
		return v.upperPanes(area)
	}
	return append(v.upperPanes(area), lower)
}

func (v *View) upperPanes(area draw.Rect) []view.Placed {
	page := view.Placed{ID: view.PagePane, Pane: &v.panes.reader, Rect: area}
	if v.panes.asOutline {
		page.Pane = &v.panes.outline
	}
	picturePane := view.Placed{ID: view.PicturePane, Pane: &v.picturePane, Rect: area}
	switch {
	case v.panes.covering == view.TextPane:
		return []view.Placed{{ID: view.TextPane, Pane: &v.panes.text, Rect: area}}
	case v.panes.covering == view.PicturePane:
		if v.panes.onWords() {
			picturePane.Pane = searchablePicture{&v.picturePane, &v.panes.words}
		}
		return []view.Placed{picturePane}
	case v.panes.pictureBeside:
		page.Rect, picturePane.Rect = beside(area)
		return []view.Placed{page, picturePane}
	}
	return []view.Placed{page}
}

// Update implements view.View.
func (v *View) Update() {
	v.downloads.update()
	v.updateWatch()
	if !v.showing() || v.watching != nil {
		var watched int64
		if v.env.Display.Filming { // a film shows the tab that was used last, and watching a tab counts as using it
			watched = v.env.Link.Current().ID
		}
		v.env.Link.WatchPage(watched)
		v.feed.logged = false
		return
	}
	if v.keyboard.mode == nil && !v.fields.typing.open() {
		v.panes.reader.Typing = false
	}
	v.keyboard.update()
	v.pointer.update()
	v.form.update()
	v.fields.update()
	v.feed.update()
	v.unsent.update(v.feed.logged && v.env.Link.Jobs().Running() == nil, v.keyboard.resume)
	if v.panes.tab().URL == v.env.Link.Current().URL && v.panes.reader.Content() != nil { // the page itself comes first
		v.env.Link.Offers().FollowPageTools()
	}
	v.dialogs.update()
	v.drawer.update()
	v.picturePane.update()
	v.labels.update(v.feed.settled())
}

// Progress implements view.Worker.
func (v *View) Progress() (line string, working bool) { return v.downloads.progress(), false }

// Close implements view.Closer.
func (v *View) Close() bool {
	switch {
	case v.watching != nil:
		v.env.Panes.Activate(view.Tabs)
	case v.pointer.carried != nil:
		v.pointer.carried = nil
	case v.showResult:
		v.showResult = false
	case v.drawer.open:
		v.drawer.open = false
	case v.panes.covering != 0:
		v.panes.showPage()
	case v.panes.asOutline:
		v.panes.toggleOutline()
	case v.panes.reader.Layer() != nil:
		v.actor.closeLayer(v.panes.reader.Layer())
	case v.panes.reader.CloseFold():
	case v.panes.showsOnePanel():
		v.panes.togglePanel()
	case v.panes.asArticle:
		v.panes.asArticle = false
	default:
		return false
	}
	return true
}

// PrepareFilter puts the page in the picture's place, unless that has words to search.
func (v *View) PrepareFilter() {
	if v.env.Panes.Focused() == view.PicturePane && !v.panes.onWords() {
		v.panes.showPage()
	}
}

// cover shows the text or the picture in the page's place, or the page again.
func (v *View) cover(pane view.PaneID) {
	if v.panes.covering == pane {
		v.panes.showPage()
		return
	}
	v.panes.covering = pane
	v.env.Panes.Show(view.Page, pane)
	v.picturePane.retry()
	if pane == view.TextPane {
		v.feed.readSoon()
	}
}

func (v *View) togglePictureBeside() {
	v.panes.pictureBeside = !v.panes.pictureBeside
	v.picturePane.retry()
	v.panes.showPage()
}
