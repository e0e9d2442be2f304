package page

import (
	"slices"

	"cic/session/browser"
	"cic/session/browser/dom"
	"cic/ui/internal/core/action"
	"cic/ui/internal/core/view"
	"cic/ui/internal/document/element"
	"cic/ui/internal/document/reader"
	"cic/ui/internal/widgets/overlay"
)

// Actions implements view.View.
func (v *View) Actions() []action.Action {
	return slices.Concat(v.elementActions(), v.pointer.actions(), v.tabActions(), v.layoutActions())
}

// elementActions act on an element, or choose one.
func (v *View) elementActions() []action.Action {
	needsTab, keys := v.env.Link.NeedsTab, action.Keys
	enterHint := func() (string, action.Place) { return v.panes.enterHint(), action.Usual }
	editorHint := func() (string, action.Place) {
		if t, _ := v.panes.selected(); slices.Contains(t.States, "multiline") {
			return "editor", action.Usual
		}
		return "", action.Hidden
	}
	return action.Section(action.Page,
		action.Action{ID: "act", Keys: keys("enter"), Hint: enterHint, Label: "Click, toggle, pick or edit the selected element", Scope: view.PagePane | view.PicturePane,
			Activates: view.PagePane | view.PicturePane, Disabled: v.cannotAct, Run: v.act},
		action.Action{ID: "entry", Keys: keys("enter"), Short: "detail", Label: "Show the selected message or request", Scope: view.DrawerPane,
			Activates: view.DrawerPane, Disabled: v.drawer.cannotOpenEntry, Run: v.drawer.openEntry},
		action.Action{ID: "edit-outside", Keys: keys("ctrl+g"), Hint: editorHint, Label: "Edit the selected field or code in $EDITOR", Scope: view.PagePane,
			Disabled: v.fields.cannotEditOutside, Run: v.fields.editOutside},
		action.Action{ID: "labels", Keys: keys("f"), Short: "labels", Label: "Label the elements, and act on one by its label", Scope: view.NotTyping,
			Disabled: needsTab(browser.ReadOutline), Run: v.labels.toAct},
		action.Action{ID: "labels-open", Keys: keys("F"), Label: "Label the links, and open one in a new tab", Scope: view.PagePanes,
			Disabled: needsTab(browser.NewTab), Run: v.labels.toOpen},
		action.Action{ID: "labels-copy", Keys: keys("Y"), Label: "Label the links, and copy one", Scope: view.PagePanes,
			Disabled: needsTab(browser.ReadOutline), Run: v.labels.toCopy},
	)
}

// tabActions work in every pane of the view.
func (v *View) tabActions() []action.Action {
	needsTab, keys := v.env.Link.NeedsTab, action.Keys
	read := func() {
		v.picturePane.retry()
		v.feed.readAsJob()
	}
	drawer := func(verb browser.Verb) func() {
		return func() {
			v.drawer.toggle(verb, v.showResult)
			v.showResult = false
		}
	}
	actions := action.Section(action.Page,
		action.Action{ID: "address", Keys: keys("e ctrl+l"), Short: "address", Label: "Go to an address in this tab, or search", Disabled: needsTab(browser.Navigate), Run: v.goToAddress},
		action.Action{ID: "page-back", Keys: keys("H"), Short: "back", Label: "Go back", Disabled: needsTab(browser.Back), Run: v.actor.simply(browser.Back, "Went back")},
		action.Action{ID: "page-forward", Keys: keys("L"), Label: "Go forward", Disabled: needsTab(browser.Forward), Run: v.actor.simply(browser.Forward, "Went forward")},
		action.Action{ID: "reload", Keys: keys("r"), Label: "Reload the page", Disabled: needsTab(browser.Reload), Run: v.actor.simply(browser.Reload, "Reloaded")},
		action.Action{ID: "read", Keys: keys("."), Label: "Read the page again", Disabled: needsTab(browser.ReadOutline), Run: read},
		action.Action{ID: "pass-keys", Keys: keys("i"), Short: "keys", Label: "Focus the selected element, and pass keystrokes to the page", Disabled: needsTab(browser.Type), Run: v.keyboard.start},
		action.Action{ID: "article", Keys: keys("A"), Short: "article", Label: "Show the main content alone, or the whole page", Disabled: needsTab(browser.ReadOutline), Run: v.panes.toggleArticle},
		action.Action{ID: "picture", Keys: keys("p"), Short: "picture", Label: "Show the page's picture, or the page", Disabled: needsTab(browser.Screenshot), Run: func() { v.cover(view.PicturePane) }},
		action.Action{ID: "picture-beside", Keys: keys("|"), Label: "Show the picture beside the page, or stop", Disabled: needsTab(browser.Screenshot), Run: v.togglePictureBeside},
		action.Action{ID: "outline", Keys: keys("O"), Short: "outline", Label: "Show the page's outline, or the page", Disabled: needsTab(browser.ReadOutline), Run: v.panes.toggleOutline},
		action.Action{ID: "text", Keys: keys("t"), Short: "text", Label: "Show the page's text, or the page", Disabled: needsTab(browser.ReadText), Run: func() { v.cover(view.TextPane) }},
		action.Action{ID: "save-picture", Keys: keys("s"), Label: "Save the page's picture", Disabled: needsTab(browser.Screenshot), Run: v.picturePane.save},
		action.Action{ID: "scroll-down", Keys: keys("J"), Label: "Scroll the browser's page down", Disabled: needsTab(browser.Scroll), Run: func() { v.picturePane.Move(1) }},
		action.Action{ID: "scroll-up", Keys: keys("K"), Label: "Scroll the browser's page up", Disabled: needsTab(browser.Scroll), Run: func() { v.picturePane.Move(-1) }},
		action.Action{ID: "console", Keys: keys("c"), Short: "console", Label: "Show or hide the console", Disabled: needsTab(browser.ReadConsole), Run: drawer(browser.ReadConsole)},
		action.Action{ID: "network", Keys: keys("n"), Short: "network", Label: "Show or hide the network requests", Disabled: needsTab(browser.ReadNetwork), Run: drawer(browser.ReadNetwork)},
		action.Action{ID: "script", Keys: keys("!"), Short: "JavaScript", Label: "Run JavaScript in the page", Disabled: needsTab(browser.Evaluate), Run: v.askForScript},
		action.Action{ID: "downloads", Keys: keys("Z"), Label: "List the downloads", Disabled: v.env.Link.Needs(browser.ReadDownloads), Run: v.downloads.list},
	)
	for i := range actions {
		actions[i].Scope = view.PagePanes
	}
	return actions
}

// layoutActions move in the laid-out page, and copy from it.
func (v *View) layoutActions() []action.Action {
	anything := func(*dom.Node) bool { return true }
	entry := func(id, keys, label string, run func()) action.Action {
		return action.Action{ID: id, Keys: action.Keys(keys), Label: label, Section: action.Reading, Scope: view.PagePane, Disabled: v.panes.needsLayout, Run: run}
	}
	step := func(id, keys, label string, run func()) action.Action {
		a := entry(id, keys, label, run)
		a.Scope |= view.PicturePane
		return a
	}
	return []action.Action{
		step("next-control", "w", "Next link or control", v.panes.stepTo(1, "control", anything)),
		step("previous-control", "b", "Previous link or control", v.panes.stepTo(-1, "control", anything)),
		entry("next-word", "shift+right ctrl+right", "Next word of the line", v.panes.stepWord(1)),
		entry("previous-word", "shift+left ctrl+left", "Previous word of the line", v.panes.stepWord(-1)),
		step("next-field", ")", "Next field", v.panes.stepTo(1, "field", reader.IsField)),
		step("previous-field", "(", "Previous field", v.panes.stepTo(-1, "field", reader.IsField)),
		entry("next-heading", "}", "Next heading", v.panes.stepHeading(1)),
		entry("previous-heading", "{", "Previous heading", v.panes.stepHeading(-1)),
		entry("contents", "#", "Table of contents", v.panes.showContents),
		entry("read-on", "space", "Down a screen", func() { v.env.Run(v.env.Actions.Get("page-down")) }),
		entry("scroll-right", "> l", "Scroll a wide table to the right, or go to the panel there", v.panes.sideways(1)),
		entry("scroll-left", "<", "The same to the left", v.panes.sideways(-1)),
		entry("whole-pane", "+", "Give the panel under the cursor the whole pane, or stop", v.panes.togglePanel),
		entry("select", "v", "Select text, to copy it", v.panes.selectText(false)),
		entry("select-lines", "V", "Select whole lines", v.panes.selectText(true)),
		entry("copy-block", "C", "Copy the code, table or paragraph at the cursor", v.panes.copyBlock),
		entry("copy-list", "", "Copy the list at the cursor as rows, for a spreadsheet", v.panes.copyList),
		entry("save-list", "", "Save the list at the cursor as CSV", v.panes.saveList),
	}
}

func (v *View) cannotAct() string {
	if v.panes.onFold() {
		return ""
	}
	return v.panes.needsElement(browser.Click)()
}

// act does what the element under the cursor calls for.
func (v *View) act() {
	if v.panes.onFold() {
		v.panes.reader.OpenFold()
		return
	}
	t, _ := v.panes.selected()
	defer v.panes.listing().SetFilter("")
	if v.panes.onWords() && t.use() == element.Edit { // typing shows in the laid-out page
		v.panes.showPage()
		v.env.Panes.Fit()
	}
	switch t.use() {
	case element.Edit:
		v.fields.edit(t)
	case element.Pick:
		v.fields.pick(t)
	case element.Upload:
		v.actor.askForFile(v.panes.on(t, browser.Upload), t.name(), nil)
	default:
		v.actor.click(t)
	}
}

func (v *View) goToAddress() {
	aimed := v.actor.inTab(browser.Navigate)
	v.options.AskAddress("Go to, in this tab", func(action browser.Action) {
		action.Tab, action.PageURL = aimed.Tab, aimed.PageURL
		v.actor.do(operation{Action: action, done: "Loaded"})
	})
}

func (v *View) askForScript() {
	action := v.actor.inTab(browser.Evaluate)
	v.env.Overlays.Ask("script", &overlay.Prompt{Title: "JavaScript, in this page", Verb: "run", Placeholder: "document.title", Submit: func(script string) error {
		v.showResult, action.Text = true, script
		v.actor.do(operation{Action: action, done: "Ran the script"})
		return nil
	}})
}
