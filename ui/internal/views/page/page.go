// Package page is the Page view: the current tab, laid out or as an outline, text or picture, and what is done to it.
package page

import (
	"strings"

	"cic/session/browser"
	"cic/ui/internal/calls"
	"cic/ui/internal/draw"
	"cic/ui/internal/layout"
	"cic/ui/internal/link"
	"cic/ui/internal/picture"
	"cic/ui/internal/reader"
	"cic/ui/internal/theme"
	"cic/ui/internal/view"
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

// View is the Page view. Its parts each have a file: feed reads the page, hands act on it, and so on.
type View struct {
	env     view.Env
	options Options

	reader  reader.Pane
	outline outlinePane
	text    textPane
	shot    shot
	drawer  drawer

	feed      feed
	hands     hands
	fields    fields
	pointer   pointer
	unsent    unsent
	keyboard  keyboard
	labels    labelling
	dialogs   dialogs
	downloads downloads
	// watching is set while another client's page stands in for the current one.
	watching *watch

	// covering is the pane that stands in for the page: the text, the picture, or 0 for neither.
	covering view.PaneID
	// asOutline and asArticle are other ways to show the page itself.
	asOutline, asArticle bool
	pictureBeside        bool
	showResult           bool
}

// New returns the view.
func New(env view.Env, options Options) *View {
	v := &View{env: env, options: options}
	v.feed.v, v.hands.v, v.fields.v, v.keyboard.v, v.labels.v, v.dialogs.v, v.downloads.v, v.shot.v, v.drawer.v = v, v, v, v, v, v, v, v, v
	v.unsent.v = v
	v.pointer = pointer{env: env, hands: &v.hands, under: func() (reader.Pointed, bool) {
		at, found := v.reader.Pointed()
		return at, found && !v.asOutline
	}}
	v.reader.Title = func(f draw.Frame) string {
		mark := v.toolsMark(f)
		return draw.Cut(heading(f, v.tab()), f.W-draw.Width(mark)) + mark
	}
	v.reader.Hooks = reader.Hooks{
		Scroll: v.hands.pull, EnterHint: v.hands.enterHint, Copy: v.copySelection,
		Act: func() { env.Run(env.Actions.Get("act")) },
		Point: func(verb browser.Verb) {
			env.Run(env.Actions.Get(map[browser.Verb]string{browser.DoubleClick: "double-click", browser.RightClick: "right-click"}[verb]))
		},
	}
	return v
}

// Start implements view.View.
func (v *View) Start() {
	v.env.Link.Subscribe(func(event link.Event) {
		switch event.Kind {
		case link.Switching:
			v.feed.showTab(browser.Tab{})
			v.unsent = unsent{v: v}
		case link.Restarted:
			v.labels.stop()
			v.showResult, v.unsent.due = false, true
			v.feed.restart()
			v.shot.restart()
			v.drawer.reading, v.downloads = false, downloads{v: v}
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

// tab is the current tab, as it was when the page on screen was read.
func (v *View) tab() browser.Tab { return v.outline.Tab }

// heading is the title of a pane that shows a tab.
func heading(f draw.Frame, tab browser.Tab) string {
	if tab.ID == 0 {
		return f.Paint(theme.Strong, "Page")
	}
	name, address := f.TabName(tab.Title, tab.URL), f.Address(tab.URL)
	if strings.HasPrefix(address, name) {
		return f.Paint(theme.Strong, address)
	}
	return f.Paint(theme.Strong, draw.Cut(name, f.W/2)) + f.Paint(theme.Muted, " · "+address)
}

// toolsMark says that the page declares tools, and where they are.
func (v *View) toolsMark(f draw.Frame) string {
	page := v.env.Link.Offers().PageTools()
	count := len(page.Tools)
	if count == 0 || page.Tab.URL != v.tab().URL {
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
	page := view.Placed{ID: view.PagePane, Pane: &v.reader, Rect: area}
	if v.asOutline {
		page.Pane = &v.outline
	}
	shot := view.Placed{ID: view.PicturePane, Pane: &v.shot, Rect: area}
	switch {
	case v.covering == view.TextPane:
		return []view.Placed{{ID: view.TextPane, Pane: &v.text, Rect: area}}
	case v.covering == view.PicturePane:
		return []view.Placed{shot}
	case v.pictureBeside:
		page.Rect, shot.Rect = area.Beside(area.W * 11 / 20)
		return []view.Placed{page, shot}
	}
	return []view.Placed{page}
}

// layoutOptions is how the page should be laid out for its pane as that is now.
func (v *View) layoutOptions() layout.Options {
	box, display := v.env.Panes.Body(), v.env.Display
	if v.pictureBeside && v.covering == 0 && !v.env.Panes.Single() {
		box = v.upperPanes(box)[0].Rect
	}
	pixels := display.Terminal.Protocol != picture.Blocks && v.env.Link.Browser().Lacks(browser.ReadImage) == ""
	return layout.Options{Width: box.Inner().W, Article: v.asArticle, Pixels: pixels, ShortURLs: !display.FullURLs}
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
	v.keyboard.update()
	v.feed.update()
	v.unsent.update()
	if v.tab().URL == v.env.Link.Current().URL && v.reader.Content() != nil { // the page itself comes first
		v.env.Link.Offers().FollowPageTools()
	}
	v.dialogs.update()
	v.drawer.update()
	v.shot.update()
	v.labels.update()
}

// Progress implements view.Worker.
func (v *View) Progress() (line string, working bool) { return v.downloads.progress(), false }

// Close implements view.Closer.
func (v *View) Close() bool {
	switch {
	case v.watching != nil:
		v.env.Panes.Activate(view.Tabs)
	case v.showResult:
		v.showResult = false
	case v.drawer.open:
		v.drawer.open = false
	case v.covering != 0:
		v.showPage()
	case v.asOutline:
		v.toggleOutline()
	case v.reader.Layer() != nil:
		v.hands.closeLayer(v.reader.Layer())
	case v.asArticle:
		v.asArticle = false
	default:
		return false
	}
	return true
}

// PrepareFilter puts the page in the picture's place, since a picture cannot be searched.
func (v *View) PrepareFilter() {
	if v.env.Panes.Focused() == view.PicturePane {
		v.showPage()
	}
}

func (v *View) showPage() {
	v.covering = 0
	v.env.Panes.Show(view.Page, view.PagePane)
}

// cover shows the text or the picture in the page's place, or the page again.
func (v *View) cover(pane view.PaneID) {
	if v.covering == pane {
		v.showPage()
		return
	}
	v.covering = pane
	v.env.Panes.Show(view.Page, pane)
	v.shot.retry()
	if pane == view.TextPane {
		v.feed.readSoon()
	}
}

// toggleOutline keeps the cursor on its element.
func (v *View) toggleOutline() {
	selected, _ := v.hands.selected()
	v.asOutline = !v.asOutline || v.covering != 0
	v.showPage()
	v.env.Panes.Fit()
	if v.asOutline {
		v.outline.Select(selected.Ref)
	} else if content := v.reader.Content(); content != nil {
		v.reader.Select(content.Control(selected.Ref))
	}
}

func (v *View) toggleArticle() {
	v.asArticle, v.asOutline = !v.asArticle, false
	v.showPage()
}

func (v *View) togglePictureBeside() {
	v.pictureBeside = !v.pictureBeside
	v.shot.retry()
	v.showPage()
}
