package page

import (
	"context"
	"slices"

	"cic/session/browser"
	"cic/ui/internal/core/view"
	"cic/ui/internal/widgets/overlay"
)

// dialogs puts a page's questions to the user: its alerts and prompts, and its file choosers.
type dialogs struct {
	env   view.Env
	actor *actor
	feed  *feed
	// open is the overlay for a dialog of that tab, and chooser the one for a file chooser.
	open, chooser overlay.Overlay
	tab           int64
}

// update asks what the current tab waits for, when the bridge has said that this has changed.
func (d *dialogs) update() {
	l := d.env.Link
	if !l.Notices().Pending(browser.DialogChanged) || !l.CanPollPage() {
		return
	}
	l.Notices().Clear(browser.DialogChanged)
	b, tab, acts := l.Browser(), l.Current().ID, d.feed.actions
	l.Spawn(func(ctx context.Context) func() {
		report, err := b.Prompt(ctx, tab)
		return func() {
			switch {
			case acts != d.feed.actions: // it may have been answered meanwhile
			case report.Dialog != nil:
				d.answer(tab, report.Dialog)
			case report.WantsFile:
				d.askForFile(tab)
			case err == nil && d.feed.stale != "":
				d.feed.readSoon()
				fallthrough
			case err == nil:
				d.closed(tab)
			}
		}
	})
}

// closed takes a question away that has been answered in the browser.
func (d *dialogs) closed(tab int64) {
	if d.open != nil && d.tab == tab {
		d.env.Overlays.Dismiss(d.open)
		d.open = nil
	}
}

// ask puts to the user whatever the page waits for.
func (d *dialogs) ask(tab int64, dialog *browser.Dialog, wantsFile bool) {
	d.answer(tab, dialog)
	if wantsFile {
		d.askForFile(tab)
	}
}

func (d *dialogs) answer(tab int64, dialog *browser.Dialog) {
	if dialog == nil || d.env.Overlays.Holds(d.open) {
		return
	}
	d.env.Link.Jobs().DropWaiting()
	accept := func(text string) {
		d.actor.do(operation{Action: browser.Action{Verb: browser.AcceptDialog, Tab: tab, Text: text}, done: "Accepted the dialog"})
	}
	dismiss := func() {
		d.actor.do(operation{Action: browser.Action{Verb: browser.DismissDialog, Tab: tab}, done: "Dismissed the dialog"})
	}
	title, choices := "The page asks", []overlay.Choice{{Key: "y", Label: "OK", Run: func() { accept("") }}, {Key: "n", Label: "Cancel", Run: dismiss}}
	switch dialog.Type {
	case "alert":
		title, choices = "The page says", choices[:1]
	case "beforeunload":
		title, dialog.Message = "Leave this page?", "Changes that you made may not be saved."
		slices.Reverse(choices)
	}
	d.tab, d.open = tab, &overlay.Menu{Title: title, Message: dialog.Message, Choices: choices, Cancel: dismiss}
	if dialog.Type == "prompt" {
		d.open = (&overlay.Prompt{Title: title, Message: dialog.Message, Verb: "answer", Cancel: dismiss, Submit: func(text string) error {
			accept(text)
			return nil
		}}).Ready(dialog.DefaultPrompt)
	}
	d.env.Overlays.PushWhenIdle(d.open, true)
}

// askForFile answers a file chooser that the page has opened.
func (d *dialogs) askForFile(tab int64) {
	if d.env.Overlays.Holds(d.chooser) {
		return
	}
	cancel := func() {
		if d.env.Link.Browser().Lacks(browser.CancelUpload) == "" {
			d.actor.do(operation{Action: browser.Action{Verb: browser.CancelUpload, Tab: tab}, done: "Closed the file chooser"})
		}
	}
	d.chooser = d.actor.askForFile(operation{Action: browser.Action{Verb: browser.Upload, Tab: tab}}, "the page", cancel)
}
