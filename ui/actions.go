package ui

import (
	"slices"
	"strings"

	"cic/session/browser"
	"cic/ui/internal/action"
)

const (
	anywhere = "Everywhere"
	moving   = "Moving around"
	// far is further than any list or text goes.
	far = 1 << 24
)

// unless gives the reason that an action is disabled, unless it is possible.
func unless(possible bool, reason string) string {
	if possible {
		return ""
	}
	return reason
}

// entry is a row of the table: id, keys parted by spaces, footer word, label, scope, disabled reason, handler.
type entry struct {
	id, keys, short, label string
	scope                  paneID
	disabled               func() string
	run                    func()
}

func section(name string, entries []entry) (table action.Table) {
	for _, e := range entries {
		var keys []string
		for key := range strings.FieldsSeq(e.keys) {
			if key == "space" {
				key = " "
			}
			keys = append(keys, key)
		}
		table = append(table, action.Action{
			ID: e.id, Keys: keys, Short: e.short, Label: e.label, Section: name, Scope: e.scope, Disabled: e.disabled, Run: e.run,
		})
	}
	return table
}

// actionTable is the one source of keys, footer, help, palette and key reference.
func (m *model) actionTable() action.Table {
	return slices.Concat(
		section("Tabs", m.tabActions()), section("Page", m.pageActions()), section("Tools", m.toolActions()),
		section("Forms", m.formActions()), section("Results and the log", m.resultActions()),
		section(anywhere, m.generalActions()), section(moving, m.movingActions()),
	)
}

func (m *model) tabActions() []entry {
	hasEntry := func() string { return unless(m.selectedEntry() != nil, "no open tab is selected") }
	hasTab := func() string { return unless(m.currentTab().ID != 0, "the group is empty") }
	return []entry{
		{"browse", "enter", "browse", "Browse the current tab", groupPane, hasTab, func() { m.view = pageView }},
		{"tab-menu", "enter", "", "Choose what to do with the selected tab", openPane, hasEntry, m.tabMenu},
		{"adopt", "a", "adopt", "Adopt the tab, with its state", tabPanes, m.cannotAdopt, m.adoptSelected},
		{"reopen", "r", "reopen", "Reopen its URL in the group", openPane, m.cannotReopen, m.reopen},
		{"close", "x", "close", "Close the current tab", groupPane | pagePanes, m.cannotClose, m.closeTab},
		{"release", "d", "release", "Put the current tab back where it was", tabPanes | pagePanes, m.cannotRelease, m.releaseTab},
		{"copy-url", "y", "", "Copy the full URL", tabPanes | pagePanes, m.needsURL, m.copyURL},
		{"sort", "s", "sort", "Sort by last use, or by window", openPane, nil, m.open.ToggleOrder},
		{"next-tab", "]", "", "Make the next tab current", notTyping, hasTab, m.stepTab(1)},
		{"previous-tab", "[", "", "Make the previous tab current", notTyping, hasTab, m.stepTab(-1)},
	}
}

func (m *model) pageActions() []entry {
	hasPicture := func() string { return unless(m.shot.Image != nil, "there is no picture yet") }
	return []entry{
		{"act", "enter", "act", "Click, toggle, pick or edit the selected element", outlinePane, m.needsElement(browser.Click), m.actOnElement},
		{"entry", "enter", "detail", "Show the selected message or request", drawerPane, m.cannotOpenEntry, m.openEntry},
		{"labels", "f", "labels", "Label the elements, and act on one by its label", notTyping, m.needsTab(browser.ReadOutline), m.labelElements},
		{"address", "e ctrl+l", "address", "Go to an address in this tab", pagePanes, m.needsTab(browser.Navigate), m.goToAddress},
		{"page-back", "H", "back", "Go back", pagePanes, m.needsTab(browser.Back), m.simply(browser.Back, "Went back")},
		{"page-forward", "L", "", "Go forward", pagePanes, m.needsTab(browser.Forward), m.simply(browser.Forward, "Went forward")},
		{"reload", "r", "", "Reload the page", pagePanes, m.needsTab(browser.Reload), m.simply(browser.Reload, "Reloaded")},
		{"read", ".", "", "Read the page again", pagePanes, m.needsTab(browser.ReadOutline), m.rereadPage},
		{"text", "t", "text", "Show the page's text, or its outline", pagePanes, m.needsTab(browser.ReadText), m.toggleText},
		{"picture", "p", "picture", "Show the page's picture, or its outline", pagePanes, m.needsTab(browser.Screenshot), m.togglePicture},
		{"save-picture", "s", "", "Save the page's picture", pagePanes, hasPicture, func() { m.saveImage(m.shot.Image.Data) }},
		{"scroll-down", "J", "", "Scroll the page down", pagePanes, m.needsTab(browser.Scroll), func() { m.scrollPage(1) }},
		{"scroll-up", "K", "", "Scroll the page up", pagePanes, m.needsTab(browser.Scroll), func() { m.scrollPage(-1) }},
		{"hover", "h", "", "Hover over the selected element", outlinePane, m.needsElement(browser.Hover), m.hover},
		{"pass-keys", "i", "keys", "Pass keystrokes to the page", pagePanes, m.needsTab(browser.Type), m.passKeys},
		{"console", "c", "console", "Show or hide the console", pagePanes, m.needsTab(browser.ReadConsole), m.toggleDrawer(browser.ReadConsole)},
		{"network", "n", "network", "Show or hide the network requests", pagePanes, m.needsTab(browser.ReadNetwork), m.toggleDrawer(browser.ReadNetwork)},
		{"script", "!", "JavaScript", "Run JavaScript in the page", pagePanes, m.needsTab(browser.Evaluate), m.askForScript},
	}
}

func (m *model) toolActions() []entry {
	return []entry{
		{"compose", "enter", "form", "Open the tool's form", toolPanes, m.needsTool, m.composeSelected},
		{"raw-schema", "v", "raw", "Show the tool as JSON, or described", toolPanes, m.needsTool, m.detail.ToggleRaw},
		{"refresh", "r", "refresh", "List the tools again", toolPanes, m.needsBridge, m.listTools},
		{"saved", "S", "", "Open a saved call", notTyping, nil, m.openSaved},
		{"delete-saved", "", "", "Delete a saved call", notTyping, nil, m.deleteSaved},
	}
}

// formActions reach the form through functions, because it is replaced each time that one is opened.
func (m *model) formActions() []entry {
	canPick := func() string { return unless(m.form.Suggestions() != nil, "there is nothing to pick for this field") }
	isText := func() string { return unless(m.form.Editor() != nil, "this field holds no text") }
	canRemove := func() string { return m.form.CanRemove() }
	return []entry{
		{"form-enter", "enter", "send", "Send; in text of several lines, start a new one", formPane, nil, m.formEnter},
		{"form-send", "ctrl+s", "", "Send from any field", formPane, m.needsBridge, m.sendForm},
		{"form-next", "tab", "next", "Next field", formPane, nil, func() { m.form.Step(1) }},
		{"form-previous", "shift+tab", "", "Previous field", formPane, nil, func() { m.form.Step(-1) }},
		{"form-pick", "ctrl+f", "pick", "Pick a tab, element, file, tool or secret", formPane, canPick, m.pickValue},
		{"form-add", "ctrl+n", "add", "Add an entry to the list or map", formPane, func() string { return m.form.CanAdd() }, func() { m.form.Add() }},
		{"form-remove", "ctrl+d", "remove", "Remove this entry", formPane, canRemove, func() { m.form.Remove() }},
		{"form-up", "alt+k shift+up", "", "Move this entry up", formPane, canRemove, func() { m.form.Shift(-1) }},
		{"form-down", "alt+j shift+down", "", "Move this entry down", formPane, canRemove, func() { m.form.Shift(1) }},
		{"form-type", "ctrl+t", "type", "Switch to the field's next type", formPane, func() string { return m.form.CanRetype() }, func() { m.form.Retype() }},
		{"form-unset", "ctrl+x", "unset", "Unset the field, or set it to empty", formPane, func() string { return m.form.CanUnset() }, func() { m.form.ToggleSet() }},
		{"form-json", "ctrl+o", "JSON", "Edit the whole call as JSON, or as fields", formPane, nil, m.toggleFormJSON},
		{"form-editor", "ctrl+g", "editor", "Edit the text in $EDITOR", formPane, isText, m.editOutside},
	}
}

func (m *model) resultActions() []entry {
	const calls = resultPanes | logPane
	const texts = resultPanes | detailPane | stderrPane
	searcher := func() interface{ Next(int) } {
		pane, _ := m.pane(m.focused()).(interface{ Next(int) })
		return pane
	}
	searching := func() string {
		return unless(searcher() != nil && m.filterable().Filter() != "", m.say("there is no search; {filter} starts one"))
	}
	manyImages := func() string { return unless(m.resultInView().Images() > 1, "there is no other image") }
	return []entry{
		{"edit-call", "e enter", "edit", "Edit the call and run it again", calls, m.cannotRepeat, m.editCall},
		{"raw", "v", "raw", "Show the result raw, trailers and all", calls | tabPanes, m.needsCall, m.toggleRaw},
		{"copy-call", "c", "copy", "Copy the call as a shell command", calls, m.cannotRepeat, m.copyCall},
		{"copy-result", "y", "", "Copy the result's text", calls, m.needsResult, func() { m.copyText(m.resultText(), "the result") }},
		{"save-result", "s", "save", "Save the image or the text to a file", calls, m.needsResult, m.saveResult},
		{"next-image", "i", "next image", "Show the next image", calls, manyImages, func() { m.resultInView().NextImage() }},
		{"save-call", "w", "name", "Save the call under a name", calls, m.cannotRepeat, m.saveCall},
		{"mark", "space", "mark", "Mark the call for export", logPane, m.needsCall, m.markCall},
		{"export", "x", "export", "Export the marked calls, or all, as JSON Lines", logPane | entryPane, m.needsCall, m.exportCalls},
		{"next-match", "n", "next", "Next match", texts, searching, func() { searcher().Next(1) }},
		{"previous-match", "N", "", "Previous match", texts | textPane, searching, func() { searcher().Next(-1) }},
	}
}

func (m *model) generalActions() []entry {
	return []entry{
		{"open", "o", "open", "Open a URL in a new group tab", notTyping, m.needs(browser.NewTab), m.askToOpen},
		{"filter", "/", "filter", "Filter the list, or search the text", notTyping, nil, m.filter},
		{"command", ":", "command", "Command line", notTyping, nil, m.commandLine},
		{"palette", "ctrl+p", "actions", "Every action, by name", everywhere, nil, m.palette},
		{"help", "?", "help", "Help", notTyping, nil, m.help},
		{"full-urls", "u", "", "Show or hide full URLs", notTyping, nil, m.toggleFullURLs},
		{"reconnect", "R", "", "Reconnect", notTyping, nil, func() { m.connect(m.link.name) }},
		{"bridge", "B", "", "Switch bridge", notTyping, nil, m.pickBridge},
		{"browser", "W", "", "Choose among the bridge's browsers", notTyping, m.needs(browser.ListBrowsers), m.pickBrowser},
		{"doctor", "D", "", "Diagnose the set-up", notTyping, nil, m.diagnose},
		{"pause", "P", "", "Pause or resume every cic client", notTyping, nil, m.togglePause},
		{"record", "ctrl+r", "", "Start or stop recording", everywhere, nil, m.toggleRecording},
		{"mask", "M", "", "While recording, show or mask the tabs outside the group", notTyping, nil, func() { m.recording.unmasked = !m.recording.unmasked }},
		{"back", "esc", "close", "Close the innermost thing", everywhere, nil, m.back},
		{"cancel", "ctrl+c", "", "Cancel what is running; quit if nothing is", everywhere, nil, m.interrupt},
		{"quit", "q", "quit", "Quit", notTyping, nil, m.quit},
	}
}

func (m *model) movingActions() []entry {
	to := func(v view) func() { return func() { m.view, m.zoomed = v, false } }
	return []entry{
		{"view-tabs", "1", "", "Tabs view", notTyping, nil, to(tabsView)},
		{"view-page", "2", "", "Page view", notTyping, nil, to(pageView)},
		{"view-tools", "3", "", "Tools view", notTyping, nil, to(toolsView)},
		{"view-log", "4", "", "Log view", notTyping, nil, to(logView)},
		{"next-pane", "tab right", "", "Next pane", notTyping, nil, func() { m.cycleFocus(1) }},
		{"previous-pane", "shift+tab left", "", "Previous pane", notTyping, nil, func() { m.cycleFocus(-1) }},
		{"down", "j down", "", "Down", notTyping, nil, m.move(1)},
		{"up", "k up", "", "Up", notTyping, nil, m.move(-1)},
		{"field-down", "down", "", "Down a line or a field", formPane, nil, m.move(1)},
		{"field-up", "up", "", "Up a line or a field", formPane, nil, m.move(-1)},
		{"page-down", "pgdown ctrl+d", "", "Down a page", notTyping, nil, m.turnPage(1)},
		{"page-up", "pgup ctrl+u", "", "Up a page", notTyping, nil, m.turnPage(-1)},
		{"top", "g home", "", "To the top", notTyping, nil, m.move(-far)},
		{"bottom", "G end", "", "To the bottom", notTyping, nil, m.move(far)},
		{"zoom", "z", "", "Give the pane the whole screen, or stop", notTyping, nil, func() { m.zoomed = !m.zoomed }},
	}
}
