package page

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
	"cic/ui/internal/action"
	"cic/ui/internal/assist"
	"cic/ui/internal/calls"
	"cic/ui/internal/draw"
	"cic/ui/internal/element"
	"cic/ui/internal/input"
	"cic/ui/internal/link"
	"cic/ui/internal/overlay"
	"cic/ui/internal/theme"
	"cic/ui/internal/viewer"
)

// step is the purpose of a call that browses the current tab.
func (v *View) step(element *browser.Locator) calls.Purpose {
	return calls.Purpose{Replay: &browser.Replay{Page: guard.ShortURL(v.env.Link.Current().URL), Element: element}}
}

// aimed is an action, and the element as the user saw it when choosing it.
type aimed struct {
	browser.Action
	element *browser.Locator
}

func (v *View) act(action browser.Action, done string) { v.actOn(aimed{Action: action}, done) }

// actOn sends one action to the page, reads the page again, and says what happened.
func (v *View) actOn(target aimed, done string) {
	b, before, tabsBefore, step, action := v.env.Link.Browser(), v.env.Link.Current(), v.env.Link.Group(), v.step(target.element), target.Action
	if action.Tab == 0 {
		action.Tab = before.ID
	}
	// A new document at the same address may have given the ref to something else while the action waited.
	stillThere := func() error {
		if now := v.outline.Page.Locate(action.Ref); target.element != nil && (now == nil || *now != *target.element) {
			return session.NotSent.Errorf("%w", browser.ErrPageChanged)
		}
		return nil
	}
	v.onPage("Working", stillThere, func(ctx context.Context) (browser.Report, func()) {
		report, err := b.Do(step.In(ctx), action)
		return report, func() {
			if err != nil {
				v.env.Link.DropWaiting() // what was typed ahead assumed that this would work
				if action.Private {
					err = link.Without(err, action.Text, "[hidden]")
				}
			} else if action.Verb == browser.Fill {
				delete(v.unsent, *target.element)
			}
			v.env.Link.Report(err, done+v.consequences(before, tabsBefore))
			if report.WantsFile {
				v.askForFile(aimed{Action: browser.Action{Tab: action.Tab}}, "the page")
			}
		}
	})
}

// inTab aims an action that waits on a prompt. A bridge without a group may number its tabs by position, so there the
// address must still match.
func (v *View) inTab(verb browser.Verb) browser.Action {
	action := browser.Action{Verb: verb, Tab: v.env.Link.Current().ID}
	if !v.env.Link.Browser().Grouped() {
		action.PageURL = v.env.Link.Current().URL
	}
	return action
}

func (v *View) consequences(before browser.Tab, tabsBefore browser.Group) (text string) {
	if now, found := v.env.Link.Group().Find(before.ID); found && now.URL != before.URL {
		text = " → " + draw.Frame{}.Address(now.URL)
	}
	if len(v.env.Link.Group()) > len(tabsBefore) {
		text += v.env.Say(" · it opened a new tab, which {next-tab} reaches")
	}
	return text
}

func (v *View) simply(verb browser.Verb, done string) func() {
	return func() { v.act(browser.Action{Verb: verb}, done) }
}

func (v *View) needsElement(verb browser.Verb) func() string {
	return func() string {
		switch item, _ := v.outline.Selected(); {
		case v.env.Link.NeedsTab(verb)() != "":
			return v.env.Link.NeedsTab(verb)()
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
func (v *View) aim(verb browser.Verb) (aimed, browser.Element, string) {
	item, _ := v.outline.Selected()
	tab := v.outline.Page.Tab
	action := browser.Action{Verb: verb, Tab: tab.ID, Ref: item.Ref, PageURL: tab.URL}
	return aimed{action, v.outline.Page.Locate(item.Ref)}, item.Element, "“" + draw.Cut(element.Title(item.Element), 50) + "”"
}

func (v *View) actOnElement() {
	action, e, name := v.aim(browser.Click)
	v.outline.SetFilter("")
	switch element.UseOf(e) {
	case element.Edit:
		v.editField(action, e, name)
	case element.Pick:
		var items []overlay.Item
		for _, option := range e.Options {
			items = append(items, overlay.Item{Label: option.Label, Current: option.Selected, Run: func() {
				action.Verb, action.Text = browser.Choose, option.Value
				v.actOn(action, fmt.Sprintf("Chose “%s” in %s", option.Label, name))
			}})
		}
		v.env.Overlays.Push(overlay.NewPicker(element.Title(e), items))
	case element.Upload:
		v.askForFile(action, name)
	default:
		v.actOn(action, "Clicked "+name)
	}
}

func (v *View) editField(action aimed, e browser.Element, name string) {
	secret, start := element.Secret(e), e.Value
	prompt := &overlay.Prompt{Title: element.Title(e), Verb: "set", Placeholder: element.Placeholder(e), Submit: func(text string) error {
		action.Verb, action.Text, action.Private = browser.Fill, text, secret && !assist.NamesSecret(text)
		if !secret {
			v.unsent = map[browser.Locator]string{*action.element: text}
		}
		v.actOn(action, "Set "+name)
		return nil
	}}
	// Editing a value that the bridge has cut short would lose the rest of it unnoticed.
	if start != "" && (secret || slices.Contains(e.States, "truncated")) {
		start, prompt.Message = "", "What you type replaces all that the field holds."
	}
	if text, kept := v.unsent[*action.element]; kept {
		start, prompt.Message = text, "This is what you typed last time, which did not reach the page."
	}
	if slices.Contains(e.States, "multiline") {
		prompt.Title += " · Ctrl-J starts a new line"
	}
	if secrets := v.options.Secrets; secrets != nil {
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
	v.env.Overlays.Push(prompt)
}

func (v *View) askForFile(action aimed, name string) {
	cancel := func() {
		if v.env.Link.Browser().Lacks(browser.CancelUpload) == "" {
			v.act(browser.Action{Verb: browser.CancelUpload, Tab: action.Tab}, "Closed the file chooser")
		}
	}
	v.env.Overlays.Ask("upload", &overlay.Prompt{Title: "File for " + name, Verb: "upload", Cancel: cancel, Suggest: overlay.SuggestPaths, Submit: func(typed string) error {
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
		v.actOn(action, "Gave "+filepath.Base(path)+" to "+name)
		return nil
	}})
}

func (v *View) hover() {
	action, _, name := v.aim(browser.Hover)
	v.actOn(action, "Hovering over "+name)
}

func (v *View) labelElements() {
	v.showOutline()
	v.outline.SetFilter("")
	v.labels = &overlay.Mode{Name: "LABELS", Message: "Type a label to act on its element.", Hints: []draw.Hint{{Key: "Esc", Does: "cancel"}},
		Handle: func(key tea.KeyMsg) bool {
			if !v.outline.Labelled() {
				return key.Type == tea.KeyEsc
			}
			item, possible := v.outline.TypeLabel(strings.ToLower(key.String()))
			if item != nil {
				v.env.Run(v.env.Actions.Get("act"))
			}
			return item != nil || !possible
		}}
	v.env.Overlays.Push(v.labels)
}

// placeLabels waits until the page has been read, and labels it again if it is read again.
func (v *View) placeLabels() {
	if v.labels == nil || v.env.Overlays.Top() != v.labels || v.outline.Labelled() || v.env.Link.Running() != nil {
		return
	}
	v.env.Panes.Fit() // labels go to the rows in sight
	if v.outline.Label() == 0 {
		v.env.Overlays.Dismiss(v.labels)
		v.env.Status.Warn("there is nothing to act on in sight")
	}
}

func (v *View) goToAddress() {
	action := v.inTab(browser.Navigate)
	v.options.AskAddress("Go to, in this tab", func(url string, private bool) {
		action.Text, action.Private = url, private
		v.act(action, "Loaded")
	})
}

func (v *View) scrollPage(rows int) {
	// A wheel sends many steps at once, and each costs a screenshot.
	if v.env.Link.NeedsTab(browser.Scroll)() != "" || v.env.Link.Backlog() {
		return
	}
	action := browser.Action{Verb: browser.Scroll, Text: "down", X: 300, Y: 300}
	if rows < 0 {
		action.Text = "up"
	}
	if v.shot.Image != nil {
		action.X, action.Y = v.shot.Image.Bounds().Dx()/2, v.shot.Image.Bounds().Dy()/2
	}
	v.act(action, "Scrolled "+action.Text)
}

func (v *View) clickPicture(column, line int) {
	if v.shot.Image == nil {
		return
	}
	x, y, inside := v.shot.Image.Pixel(column, line)
	if reason := v.env.Link.NeedsTab(browser.ClickAt)(); inside && reason != "" {
		v.env.Status.Warn("clicking the picture: " + reason)
	} else if inside {
		v.act(browser.Action{Verb: browser.ClickAt, Tab: v.shot.Tab.ID, X: x, Y: y, PageURL: v.shot.Tab.URL}, fmt.Sprintf("Clicked at %d, %d", x, y))
	}
}

func (v *View) answerDialog(tab int64, dialog *browser.Dialog) {
	if dialog == nil || v.env.Overlays.Holds(v.dialog) {
		return
	}
	v.env.Link.DropWaiting()
	accept := func(text string) {
		v.act(browser.Action{Verb: browser.AcceptDialog, Tab: tab, Text: text}, "Accepted the dialog")
	}
	dismiss := func() { v.act(browser.Action{Verb: browser.DismissDialog, Tab: tab}, "Dismissed the dialog") }
	title, choices := "The page asks", []overlay.Choice{{Key: "y", Label: "OK", Run: func() { accept("") }}, {Key: "n", Label: "Cancel", Run: dismiss}}
	switch dialog.Type {
	case "alert":
		title, choices = "The page says", choices[:1]
	case "beforeunload":
		title, dialog.Message = "Leave this page?", "Changes that you made may not be saved."
		slices.Reverse(choices)
	}
	v.dialog = &overlay.Menu{Title: title, Message: dialog.Message, Choices: choices, Cancel: dismiss}
	if dialog.Type == "prompt" {
		v.dialog = (&overlay.Prompt{Title: title, Message: dialog.Message, Verb: "answer", Cancel: dismiss, Submit: func(text string) error {
			accept(text)
			return nil
		}}).Ready(dialog.DefaultPrompt)
	}
	v.env.Overlays.PushWhenIdle(v.dialog, true)
}

func (v *View) askForScript() {
	action := v.inTab(browser.Evaluate)
	v.env.Overlays.Ask("script", &overlay.Prompt{Title: "JavaScript, in this page", Verb: "run", Placeholder: "document.title", Submit: func(script string) error {
		v.showResult, action.Text = true, script
		v.act(action, "Ran the script")
		return nil
	}})
}

func (v *View) cannotOpenEntry() string {
	if _, selected := v.drawer.Selected(); !selected || v.drawer.Verb == browser.ReadConsole {
		return action.Unless(selected, "nothing is selected")
	}
	return v.env.Link.NeedsTab(browser.ReadRequest)()
}

func (v *View) openEntry() {
	entry, _ := v.drawer.Selected()
	b, tab, fullURLs := v.env.Link.Browser(), v.env.Link.Current().ID, v.env.Display.FullURLs
	if v.drawer.Verb == browser.ReadConsole {
		v.env.Overlays.Push(overlay.NewText("Console message", viewer.Lines(theme.Plain, entry.Text, fullURLs)))
		return
	}
	v.env.Link.Do("Reading the request", func(ctx context.Context) func() {
		report, err := b.Do(ctx, browser.Action{Verb: browser.ReadRequest, Tab: tab, Ref: entry.ID})
		if err != nil {
			return func() { v.env.Link.Fail(err) }
		}
		lines := viewer.Pretty(theme.Plain, report.Text, fullURLs)
		return func() { v.env.Overlays.Push(overlay.NewText("Request", lines)) }
	})
}
