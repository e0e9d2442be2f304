package page

import (
	"context"
	"slices"

	"cic/session/browser"
	"cic/ui/internal/overlay"
)

// dialogs puts a page's questions to the user: its alerts and prompts, and its file choosers.
type dialogs struct {
	v *View
	// open is the overlay for a dialog of that tab, and chooser the one for a file chooser.
	open, chooser overlay.Overlay
	tab           int64
}

// update asks what the current tab waits for, when the bridge has said that this has changed.
func (d *dialogs) update() {
	v, l := d.v, d.v.env.Link
	if !l.Notices().Pending(browser.DialogChanged) || l.Running() != nil || !l.CanRead() || l.Current().ID == 0 {
		return
	}
	l.Notices().Clear(browser.DialogChanged)
	b, tab, acts := l.Browser(), l.Current().ID, v.hands.count
	l.Spawn(func(ctx context.Context) func() {
		report, err := b.Prompt(ctx, tab)
		return func() {
			switch {
			case acts != v.hands.count: // it may have been answered meanwhile
			case report.Dialog != nil:
				d.answer(tab, report.Dialog)
			case report.WantsFile:
				d.askForFile(tab)
			case err == nil && v.feed.stale != "":
				v.feed.readSoon()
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
		d.v.env.Overlays.Dismiss(d.open)
		d.open = nil
	}
}

func (d *dialogs) answer(tab int64, dialog *browser.Dialog) {
	v := d.v
	if dialog == nil || v.env.Overlays.Holds(d.open) {
		return
	}
	v.env.Link.DropWaiting()
	accept := func(text string) {
		v.hands.do(deed{Action: browser.Action{Verb: browser.AcceptDialog, Tab: tab, Text: text}, done: "Accepted the dialog"})
	}
	dismiss := func() {
		v.hands.do(deed{Action: browser.Action{Verb: browser.DismissDialog, Tab: tab}, done: "Dismissed the dialog"})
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
	v.env.Overlays.PushWhenIdle(d.open, true)
}

// askForFile answers a file chooser that the page has opened.
func (d *dialogs) askForFile(tab int64) {
	v := d.v
	if v.env.Overlays.Holds(d.chooser) {
		return
	}
	cancel := func() {
		if v.env.Link.Browser().Lacks(browser.CancelUpload) == "" {
			v.hands.do(deed{Action: browser.Action{Verb: browser.CancelUpload, Tab: tab}, done: "Closed the file chooser"})
		}
	}
	d.chooser = v.fields.askForFile(deed{Action: browser.Action{Verb: browser.Upload, Tab: tab}}, "the page", cancel)
}
