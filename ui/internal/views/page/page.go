// Package page is the Page view: the current tab's outline, text and picture, and its console and network logs.
package page

import (
	"context"

	tea "github.com/charmbracelet/bubbletea"

	"cic/session/browser"
	"cic/ui/internal/action"
	"cic/ui/internal/calls"
	"cic/ui/internal/clip"
	"cic/ui/internal/draw"
	"cic/ui/internal/link"
	"cic/ui/internal/overlay"
	"cic/ui/internal/view"
)

// mode is what the main pane shows.
type mode int

const (
	// outlineMode has the picture beside the outline on a wide terminal; bareOutlineMode never does.
	outlineMode mode = iota
	bareOutlineMode
	textMode
	pictureMode
)

// Options are what the view needs beside the usual.
type Options struct {
	Calls *calls.Calls
	// Secrets are the names that a field's prompt offers.
	Secrets []string
	// AskAddress opens the address box.
	AskAddress func(title string, load func(url string, private bool))
}

// View is the Page view.
type View struct {
	env     view.Env
	options Options

	outline Outline
	text    Text
	shot    Shot
	drawer  Drawer

	mode       mode
	showResult bool
	// asked is what the last reading was for.
	asked wanted
	// stop ends the background work that follows a reading.
	stop context.CancelFunc
	// noPicture is a tab whose screenshot failed. Another try would hold up the bridge again, so it waits for a key.
	noPicture      int64
	dialog, labels overlay.Overlay
	// unsent is the last text typed for a field, until the page has taken it.
	unsent   map[browser.Locator]string
	fullURLs bool
}

// New returns the view.
func New(env view.Env, options Options) *View {
	v := &View{env: env, options: options}
	v.shot.Scroll, v.shot.Point = v.scrollPage, func(event tea.MouseMsg) {
		if rows := view.Wheel(event); rows != 0 {
			v.scrollPage(rows)
		} else if event.Action == tea.MouseActionPress && event.Button == tea.MouseButtonLeft {
			v.clickPicture(event.X, event.Y)
		}
	}
	return v
}

// Start implements view.View.
func (v *View) Start() {
	v.env.Link.Subscribe(func(event link.Event) {
		switch event.Kind {
		case link.Restarted:
			v.stopBackground()
			v.env.Overlays.Dismiss(v.labels)
			v.showResult, v.asked, v.noPicture, v.unsent = false, wanted{}, 0, nil
		case link.PageChanged:
			v.asked = wanted{}
		case link.DialogOpened:
			v.answerDialog(event.Tab, event.Dialog)
		case link.CalledByHand:
			v.showResult = v.showResult || v.env.Panes.Active() == view.Page
		default:
		}
	})
}

// Name implements view.View.
func (*View) Name() string { return "Page" }

// Arrange implements view.View.
func (v *View) Arrange(area draw.Rect, focus view.PaneID) []view.Placed {
	lower := view.Placed{ID: view.DrawerPane, Pane: &v.drawer}
	switch {
	case v.showResult:
		area, lower = v.options.Calls.PlaceLatest(area, focus, area.H*2/5)
	case v.drawer.Open:
		area, lower.Rect = area.Above(view.LowerHeight(area, focus == view.DrawerPane, area.H*2/5))
	default:
		return v.mainPanes(area)
	}
	return append(v.mainPanes(area), lower)
}

func (v *View) mainPanes(area draw.Rect) []view.Placed {
	switch {
	case v.mode == textMode:
		return []view.Placed{{ID: view.TextPane, Pane: &v.text, Rect: area}}
	case v.mode == pictureMode:
		return []view.Placed{{ID: view.PicturePane, Pane: &v.shot, Rect: area}}
	case v.mode == outlineMode && area.W >= view.WideWidth:
		left, right := area.Beside(area.W * 9 / 20)
		return []view.Placed{{ID: view.OutlinePane, Pane: &v.outline, Rect: left}, {ID: view.PicturePane, Pane: &v.shot, Rect: right}}
	}
	return []view.Placed{{ID: view.OutlinePane, Pane: &v.outline, Rect: area}}
}

// Update implements view.View.
func (v *View) Update() {
	if v.fullURLs && !v.env.Display.FullURLs {
		v.text.Show(nil)
	}
	v.fullURLs = v.env.Display.FullURLs
	v.followCurrentTab()
	v.placeLabels()
}

// Close implements view.Closer.
func (v *View) Close() bool {
	switch {
	case v.showResult:
		v.showResult = false
	case v.drawer.Open:
		v.drawer.Open = false
	case v.mode >= textMode:
		v.showOutline()
	default:
		return false
	}
	return true
}

// PrepareFilter puts the outline in the picture's place, since a picture cannot be searched.
func (v *View) PrepareFilter() {
	if v.env.Panes.Focused() == view.PicturePane {
		v.showOutline()
	}
}

// Actions implements view.View.
func (v *View) Actions() []action.Action {
	needsTab, keys := v.env.Link.NeedsTab, action.Keys
	hasPicture := func() string { return action.Unless(v.shot.Image != nil, "there is no picture yet") }
	actions := action.Section(action.Page,
		action.Action{ID: "act", Keys: keys("enter"), Short: "act", Label: "Click, toggle, pick or edit the selected element", Scope: view.OutlinePane,
			Activates: view.OutlinePane, Disabled: v.needsElement(browser.Click), Run: v.actOnElement},
		action.Action{ID: "entry", Keys: keys("enter"), Short: "detail", Label: "Show the selected message or request", Scope: view.DrawerPane,
			Activates: view.DrawerPane, Disabled: v.cannotOpenEntry, Run: v.openEntry},
		action.Action{ID: "labels", Keys: keys("f"), Short: "labels", Label: "Label the elements, and act on one by its label", Scope: view.NotTyping,
			Disabled: needsTab(browser.ReadOutline), Run: v.labelElements},
		action.Action{ID: "address", Keys: keys("e ctrl+l"), Short: "address", Label: "Go to an address in this tab", Disabled: needsTab(browser.Navigate), Run: v.goToAddress},
		action.Action{ID: "page-back", Keys: keys("H"), Short: "back", Label: "Go back", Disabled: needsTab(browser.Back), Run: v.simply(browser.Back, "Went back")},
		action.Action{ID: "page-forward", Keys: keys("L"), Label: "Go forward", Disabled: needsTab(browser.Forward), Run: v.simply(browser.Forward, "Went forward")},
		action.Action{ID: "reload", Keys: keys("r"), Label: "Reload the page", Disabled: needsTab(browser.Reload), Run: v.simply(browser.Reload, "Reloaded")},
		action.Action{ID: "read", Keys: keys("."), Label: "Read the page again", Disabled: needsTab(browser.ReadOutline), Run: v.rereadPage},
		action.Action{ID: "text", Keys: keys("t"), Short: "text", Label: "Show the page's text, or its outline", Disabled: needsTab(browser.ReadText), Run: v.toggleText},
		action.Action{ID: "picture", Keys: keys("p"), Short: "picture", Label: "Show the page's picture, or its outline", Disabled: needsTab(browser.Screenshot), Run: v.togglePicture},
		action.Action{ID: "save-picture", Keys: keys("s"), Label: "Save the page's picture", Disabled: hasPicture, Run: func() { clip.SaveImage(v.env, v.shot.Image.Data) }},
		action.Action{ID: "scroll-down", Keys: keys("J"), Label: "Scroll the page down", Disabled: needsTab(browser.Scroll), Run: func() { v.scrollPage(1) }},
		action.Action{ID: "scroll-up", Keys: keys("K"), Label: "Scroll the page up", Disabled: needsTab(browser.Scroll), Run: func() { v.scrollPage(-1) }},
		action.Action{ID: "hover", Keys: keys("h"), Label: "Hover over the selected element", Scope: view.OutlinePane, Disabled: v.needsElement(browser.Hover), Run: v.hover},
		action.Action{ID: "pass-keys", Keys: keys("i"), Short: "keys", Label: "Pass keystrokes to the page", Disabled: needsTab(browser.Type), Run: v.passKeys},
		action.Action{ID: "console", Keys: keys("c"), Short: "console", Label: "Show or hide the console", Disabled: needsTab(browser.ReadConsole), Run: v.toggleDrawer(browser.ReadConsole)},
		action.Action{ID: "network", Keys: keys("n"), Short: "network", Label: "Show or hide the network requests", Disabled: needsTab(browser.ReadNetwork), Run: v.toggleDrawer(browser.ReadNetwork)},
		action.Action{ID: "script", Keys: keys("!"), Short: "JavaScript", Label: "Run JavaScript in the page", Disabled: needsTab(browser.Evaluate), Run: v.askForScript},
	)
	for i := range actions {
		if actions[i].Scope == 0 {
			actions[i].Scope = view.PagePanes
		}
	}
	return actions
}
