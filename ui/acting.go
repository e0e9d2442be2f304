package ui

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	tea "github.com/charmbracelet/bubbletea"

	"cic/session"
	"cic/session/browser"
	"cic/session/guard"
	"cic/ui/internal/assist"
	"cic/ui/internal/draw"
	"cic/ui/internal/input"
	"cic/ui/internal/overlay"
	"cic/ui/internal/page"
	"cic/ui/internal/theme"
	"cic/ui/internal/viewer"
)

// step is the occasion of a call that browses the current tab.
func (m *model) step(element *browser.Locator) occasion {
	return occasion{replay: &browser.Replay{Page: guard.ShortURL(m.currentTab().URL), Element: element}}
}

// aimed is an action, and the element as the user saw it when choosing it.
type aimed struct {
	browser.Action
	element *browser.Locator
}

func (m *model) act(action browser.Action, done string) { m.actOn(aimed{Action: action}, done) }

// actOn sends one action to the page, reads the page again, and says what happened.
func (m *model) actOn(target aimed, done string) {
	b, before, tabsBefore, step, action := m.link.browser, m.currentTab(), m.group.Tabs(), m.step(target.element), target.Action
	if action.Tab == 0 {
		action.Tab = before.ID
	}
	// A new document at the same address may have given the ref to something else while the action waited.
	stillThere := func() error {
		if now := m.outline.Page.Locate(action.Ref); target.element != nil && (now == nil || *now != *target.element) {
			return session.NotSent.Errorf("%w", browser.ErrPageChanged)
		}
		return nil
	}
	m.onPage("Working", stillThere, func(ctx context.Context) (browser.Report, func()) {
		report, err := b.Do(step.in(ctx), action)
		return report, func() {
			if err != nil {
				m.jobs.waiting = nil // what was typed ahead assumed that this would work
				if action.Private {
					err = without(err, action.Text, "[hidden]")
				}
			} else if action.Verb == browser.Fill {
				delete(m.browsing.unsent, *target.element)
			}
			m.report(err, done+m.consequences(before, tabsBefore))
			if report.WantsFile {
				m.askForFile(aimed{Action: browser.Action{Tab: action.Tab}}, "the page")
			}
		}
	})
}

// inTab aims an action that waits on a prompt. A bridge without a group may number its tabs by position, so there the
// address must still match.
func (m *model) inTab(verb browser.Verb) browser.Action {
	action := browser.Action{Verb: verb, Tab: m.currentTab().ID}
	if !m.link.browser.Grouped() {
		action.PageURL = m.currentTab().URL
	}
	return action
}

func (m *model) consequences(before browser.Tab, tabsBefore browser.Group) (text string) {
	if now, found := m.group.Tabs().Find(before.ID); found && now.URL != before.URL {
		text = " → " + draw.Frame{}.Address(now.URL)
	}
	if len(m.group.Tabs()) > len(tabsBefore) {
		text += m.say(" · it opened a new tab, which {next-tab} reaches")
	}
	return text
}

// without keeps a private text out of an error that may echo it.
func without(err error, private, replacement string) error {
	if err == nil || private == "" {
		return err
	}
	return session.OutcomeOf(err).Errorf("%s", strings.ReplaceAll(err.Error(), private, replacement))
}

func (m *model) simply(verb browser.Verb, done string) func() {
	return func() { m.act(browser.Action{Verb: verb}, done) }
}

func (m *model) needsElement(verb browser.Verb) func() string {
	return func() string {
		switch item, _ := m.outline.Selected(); {
		case m.needsTab(verb)() != "":
			return m.needsTab(verb)()
		case item == nil:
			return "nothing is selected"
		case item.Ref == "":
			return "that is only text"
		case slices.Contains(item.States, "disabled"):
			return "the page has disabled it"
		}
		return ""
	}
}

// aim ties an action to the selected element, and to the address at which that was read.
func (m *model) aim(verb browser.Verb) (aimed, browser.Element, string) {
	item, _ := m.outline.Selected()
	tab := m.outline.Page.Tab
	action := browser.Action{Verb: verb, Tab: tab.ID, Ref: item.Ref, PageURL: tab.URL}
	return aimed{action, m.outline.Page.Locate(item.Ref)}, item.Element, "“" + draw.Cut(page.Title(item.Element), 50) + "”"
}

func (m *model) actOnElement() {
	action, element, name := m.aim(browser.Click)
	m.outline.SetFilter("")
	switch page.UseOf(element) {
	case page.Edit:
		m.editField(action, element, name)
	case page.Pick:
		var items []overlay.Item
		for _, option := range element.Options {
			items = append(items, overlay.Item{Label: option.Label, Current: option.Selected, Run: func() {
				action.Verb, action.Text = browser.Choose, option.Value
				m.actOn(action, fmt.Sprintf("Chose “%s” in %s", option.Label, name))
			}})
		}
		m.push(overlay.NewPicker(page.Title(element), items))
	case page.Upload:
		m.askForFile(action, name)
	default:
		m.actOn(action, "Clicked "+name)
	}
}

func (m *model) editField(action aimed, element browser.Element, name string) {
	secret, start := page.Secret(element), element.Value
	prompt := &overlay.Prompt{Title: page.Title(element), Verb: "set", Placeholder: page.Placeholder(element), Submit: func(text string) error {
		action.Verb, action.Text, action.Private = browser.Fill, text, secret && !assist.NamesSecret(text)
		if !secret {
			m.browsing.unsent = map[browser.Locator]string{*action.element: text}
		}
		m.actOn(action, "Set "+name)
		return nil
	}}
	// Editing a value that the bridge has cut short would lose the rest of it unnoticed.
	if start != "" && (secret || slices.Contains(element.States, "truncated")) {
		start, prompt.Message = "", "What you type replaces all that the field holds."
	}
	if text, kept := m.browsing.unsent[*action.element]; kept {
		start, prompt.Message = text, "This is what you typed last time, which did not reach the page."
	}
	if slices.Contains(element.States, "multiline") {
		prompt.Title += " · Ctrl-J starts a new line"
	}
	if secrets := m.options.Secrets; secrets != nil {
		prompt.Suggest = func(text string) (suggestions []overlay.Suggestion) {
			for _, secretName := range secrets {
				if placeholder := "{{secret:" + secretName + "}}"; strings.HasPrefix(placeholder, text) {
					suggestions = append(suggestions, overlay.Suggestion{Text: placeholder, Label: secretName, Note: "secret"})
				}
			}
			return suggestions
		}
	}
	prompt.Ready(start).Editor.Masked = secret
	m.push(prompt)
}

func pathSuggestions(text string) (suggestions []overlay.Suggestion) {
	for _, path := range input.CompletePath(text) {
		directory, _ := filepath.Split(strings.TrimSuffix(path, "/"))
		suggestions = append(suggestions, overlay.Suggestion{Text: path, Label: path[len(directory):]})
	}
	return suggestions
}

func (m *model) askForFile(action aimed, name string) {
	cancel := func() {
		if m.link.browser.Lacks(browser.CancelUpload) == "" {
			m.act(browser.Action{Verb: browser.CancelUpload, Tab: action.Tab}, "Closed the file chooser")
		}
	}
	m.ask("upload", &overlay.Prompt{Title: "File for " + name, Verb: "upload", Cancel: cancel, Suggest: pathSuggestions, Submit: func(typed string) error {
		path, err := input.ExpandPath(typed)
		if err != nil {
			return err
		}
		if info, err := os.Stat(path); err != nil {
			return err
		} else if info.IsDir() {
			return errors.New("that is a directory")
		}
		action.Verb, action.Text = browser.Upload, path
		m.actOn(action, "Gave "+filepath.Base(path)+" to "+name)
		return nil
	}})
}

func (m *model) hover() {
	action, _, name := m.aim(browser.Hover)
	m.actOn(action, "Hovering over "+name)
}

func (m *model) labelElements() {
	m.showOutline()
	m.outline.SetFilter("")
	m.browsing.labels = &overlay.Mode{Name: "LABELS", Message: "Type a label to act on its element.", Hints: []draw.Hint{{Key: "Esc", Does: "cancel"}},
		Handle: func(key tea.KeyMsg) bool {
			if !m.outline.Labelled() {
				return key.Type == tea.KeyEsc
			}
			item, possible := m.outline.TypeLabel(strings.ToLower(key.String()))
			if item != nil {
				m.run(m.actions.Get("act"))
			}
			return item != nil || !possible
		}}
	m.push(m.browsing.labels)
}

// placeLabels waits until the page has been read, and labels it again if it is read again.
func (m *model) placeLabels() {
	if m.browsing.labels == nil || m.topOverlay() != m.browsing.labels || m.outline.Labelled() || m.jobs.running != nil {
		return
	}
	m.render() // labels go to the rows in sight
	if m.outline.Label() == 0 {
		m.dismiss(m.browsing.labels)
		m.warn("there is nothing to act on in sight")
	}
}

func (m *model) goToAddress() {
	action := m.inTab(browser.Navigate)
	m.askAddress("Go to, in this tab", func(url string, private bool) {
		action.Text, action.Private = url, private
		m.act(action, "Loaded")
	})
}

func (m *model) scrollPage(rows int) {
	// A wheel sends many steps at once, and each costs a screenshot.
	if m.needsTab(browser.Scroll)() != "" || len(m.jobs.waiting) > 0 {
		return
	}
	action := browser.Action{Verb: browser.Scroll, Text: "down", X: 300, Y: 300}
	if rows < 0 {
		action.Text = "up"
	}
	if m.shot.Image != nil {
		action.X, action.Y = m.shot.Image.Bounds().Dx()/2, m.shot.Image.Bounds().Dy()/2
	}
	m.act(action, "Scrolled "+action.Text)
}

func (m *model) clickPicture(column, line int) {
	if m.shot.Image == nil {
		return
	}
	x, y, inside := m.shot.Image.Pixel(column, line)
	if reason := m.needsTab(browser.ClickAt)(); inside && reason != "" {
		m.warn("clicking the picture: " + reason)
	} else if inside {
		m.act(browser.Action{Verb: browser.ClickAt, Tab: m.shot.Tab.ID, X: x, Y: y, PageURL: m.shot.Tab.URL}, fmt.Sprintf("Clicked at %d, %d", x, y))
	}
}

func (m *model) answerDialog(tab int64, dialog *browser.Dialog) {
	if dialog == nil || slices.Contains(slices.Concat(m.overlays, m.interjections), m.browsing.dialog) {
		return
	}
	m.jobs.waiting = nil
	accept := func(text string) {
		m.act(browser.Action{Verb: browser.AcceptDialog, Tab: tab, Text: text}, "Accepted the dialog")
	}
	dismiss := func() { m.act(browser.Action{Verb: browser.DismissDialog, Tab: tab}, "Dismissed the dialog") }
	title, choices := "The page asks", []overlay.Choice{{Key: "y", Label: "OK", Run: func() { accept("") }}, {Key: "n", Label: "Cancel", Run: dismiss}}
	switch dialog.Type {
	case "alert":
		title, choices = "The page says", choices[:1]
	case "beforeunload":
		title, dialog.Message = "Leave this page?", "Changes that you made may not be saved."
		slices.Reverse(choices)
	}
	m.browsing.dialog = &overlay.Menu{Title: title, Message: dialog.Message, Choices: choices, Cancel: dismiss}
	if dialog.Type == "prompt" {
		m.browsing.dialog = (&overlay.Prompt{Title: title, Message: dialog.Message, Verb: "answer", Cancel: dismiss, Submit: func(text string) error {
			accept(text)
			return nil
		}}).Ready(dialog.DefaultPrompt)
	}
	m.interject(m.browsing.dialog)
}

func (m *model) askForScript() {
	action := m.inTab(browser.Evaluate)
	m.ask("script", &overlay.Prompt{Title: "JavaScript, in this page", Verb: "run", Placeholder: "document.title", Submit: func(script string) error {
		m.browsing.showResult, action.Text = true, script
		m.act(action, "Ran the script")
		return nil
	}})
}

func (m *model) cannotOpenEntry() string {
	if _, selected := m.drawer.Selected(); !selected || m.drawer.Verb == browser.ReadConsole {
		return unless(selected, "nothing is selected")
	}
	return m.needsTab(browser.ReadRequest)()
}

func (m *model) openEntry() {
	entry, _ := m.drawer.Selected()
	b, tab, fullURLs := m.link.browser, m.currentTab().ID, m.fullURLs
	if m.drawer.Verb == browser.ReadConsole {
		m.push(overlay.NewText("Console message", viewer.Lines(theme.Plain, entry.Text, fullURLs)))
		return
	}
	m.do("Reading the request", func(ctx context.Context) func() {
		report, err := b.Do(ctx, browser.Action{Verb: browser.ReadRequest, Tab: tab, Ref: entry.ID})
		if err != nil {
			return func() { m.fail(err) }
		}
		lines := viewer.Pretty(theme.Plain, report.Text, fullURLs)
		return func() { m.push(overlay.NewText("Request", lines)) }
	})
}
