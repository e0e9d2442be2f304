package page

import (
	"cmp"
	"context"
	"errors"
	"image"
	"os"
	"path/filepath"
	"strings"

	"cic/session"
	"cic/session/browser"
	"cic/session/browser/dom"
	"cic/ui/internal/calls"
	"cic/ui/internal/calls/script"
	"cic/ui/internal/connection/link"
	"cic/ui/internal/core/view"
	"cic/ui/internal/display/draw"
	"cic/ui/internal/widgets/input"
	"cic/ui/internal/widgets/overlay"
)

// actor sends actions to the page, and has it read again.
type actor struct {
	env   view.Env
	panes *panes
	feed  *feed
	// asked takes what an action has left the page waiting for.
	asked func(tab int64, dialog *browser.Dialog, wantsFile bool)
	// escaped is the ID of the last layer that was sent an Escape.
	escaped int64
}

// operation is one action on the page, and what goes with it.
type operation struct {
	browser.Action
	// name is what a person calls its element, if it has one.
	name string
	// locator and element describe the action's element, if it has one, for a replay and for a script.
	locator *browser.Locator
	element *script.Element
	// aim, if set, fills in the action's places when its turn has come, and returns a selector for a script.
	aim func(context.Context, *browser.Browser, *browser.Action) (selector string, err error)
	// done is what the status line then says.
	done string
	// then, if set, runs once the action has worked and the page has been read again.
	then func()
	// failed, if set, takes the error in place of the status line.
	failed func(error)
}

// send makes the operation's call.
func (d operation) send(ctx context.Context, b *browser.Browser, purpose calls.Purpose) (browser.Report, error) {
	if d.aim != nil {
		selector, err := d.aim(ctx, b, &d.Action)
		if err != nil {
			return browser.Report{}, err
		}
		purpose.Step = script.NewStep(d.Action, nil, purpose.Replay.Page)
		purpose.Step.Selector = selector
		purpose.Replay.Selector, purpose.Replay.StartSelector = selector, d.From.Selector
	}
	return b.Do(purpose.In(ctx), d.Action)
}

// inTab aims an action that waits on a prompt. A bridge without a group may number its tabs by position, so there the
// address must still match.
func (a *actor) inTab(verb browser.Verb) browser.Action {
	l := a.env.Link
	action := browser.Action{Verb: verb, Tab: l.Current().ID}
	if !l.Browser().Grouped() {
		action.PageURL = l.Current().URL
	}
	return action
}

// acting is step for a call that a script is to repeat.
func (a *actor) acting(d operation) calls.Purpose {
	purpose := a.panes.step(d.locator)
	purpose.Step = script.NewStep(d.Action, d.element, purpose.Replay.Page)
	return purpose
}

func (a *actor) simply(verb browser.Verb, done string) func() {
	return func() { a.do(operation{Action: browser.Action{Verb: verb}, done: done}) }
}

// do sends one action and reads the page again, as one job, so that no key slips in between.
func (a *actor) do(d operation) { a.env.Link.Jobs().Enqueue(a.job(d)) }

// doNext is do, ahead of the jobs that wait.
func (a *actor) doNext(d operation) { a.env.Link.Jobs().EnqueueNext(a.job(d)) }

func (a *actor) job(d operation) *link.Job {
	l := a.env.Link
	if d.Tab == 0 {
		d.Tab = l.Current().ID
	}
	a.feed.actions++
	a.feed.logged = true
	b, read, readGroup, purpose := l.Browser(), a.feed.reader(false, true), l.GroupReader(), a.acting(d)
	before, tabsBefore := a.panes.url(), len(l.Group())
	return &link.Job{Label: "Working", Check: func() error { return a.stillThere(d) }, Run: func(ctx context.Context) func() {
		report, err := d.send(ctx, b, purpose)
		r, showGroup := reading{version: version{dialog: report.Dialog}}, func() {}
		if report.Dialog == nil && !report.WantsFile && session.OutcomeOf(err) != session.Unknown {
			r = read(ctx)
		}
		// The built-in bridge says when the group has changed, and what an action opened. Others have to be asked.
		if report.NewTab != 0 || b.Lacks(browser.Focus) != "" {
			showGroup, _ = readGroup(ctx)
		}
		return func() {
			if d.Verb == browser.Search { // a script goes straight to where the search led
				purpose.Step.Verb, purpose.Step.Text = browser.Navigate, report.URL
			}
			showGroup()
			a.panes.reader.Acted(d.Ref)
			a.feed.throttle.reset()
			if r.number != 0 {
				a.feed.show(r)
			}
			a.finish(d, err, a.consequences(report, before, tabsBefore))
			a.asked(d.Tab, r.dialog, report.WantsFile)
		}
	}}
}

// stillThere refuses an action whose ref another bridge may have given to something else while the action waited.
func (a *actor) stillThere(d operation) error {
	content := a.panes.reader.Content()
	if d.locator == nil || content != nil && !content.Lifted() {
		return nil
	}
	if now := a.panes.outline.Page().Locate(d.Ref); now == nil || *now != *d.locator {
		return session.NotSent.Errorf("%w", browser.ErrPageChanged)
	}
	return nil
}

func (a *actor) finish(d operation, err error, consequences string) {
	l := a.env.Link
	if err != nil {
		l.Jobs().DropWaiting() // what was typed ahead assumed that this would work
		if d.Private {
			err = link.Without(err, d.Text, "[hidden]")
		}
	}
	if err != nil && d.failed != nil {
		d.failed(err)
		return
	}
	if err != nil && d.name != "" && strings.Contains(err.Error(), "element "+d.Ref+" ") {
		err = link.Without(err, "element "+d.Ref+" ", d.name+" ")
	}
	l.Report(err, d.done+consequences)
	if err == nil && d.then != nil {
		d.then()
	}
}

func (a *actor) consequences(report browser.Report, before string, tabsBefore int) (text string) {
	l := a.env.Link
	if now := cmp.Or(report.URL, a.panes.url()); now != before {
		text = " → " + draw.Frame{}.Address(now)
	}
	opened := report.NewTab
	if group := l.Group(); opened == 0 && len(group) > tabsBefore {
		opened = group[len(group)-1].ID
	}
	if opened != 0 {
		l.NoteNewTab(opened)
		text += a.env.Say(" · it opened a new tab, which {next-tab} reaches")
	}
	if report.Download != "" {
		text += " · downloading " + report.Download
	}
	return text
}

func (a *actor) click(t target) {
	d := a.panes.on(t, browser.Click)
	d.done = "Clicked " + t.name()
	// A link to where the tab is already changes nothing that a reading would show.
	if t.node != nil && t.node.URL == t.tab.URL {
		if _, fragment, _ := strings.Cut(t.node.URL, "#"); fragment != "" {
			d.then = func() { a.panes.reader.ShowAnchor(fragment) }
		}
	}
	a.do(d)
}

// closeLayer asks the page to close a menu or a dialog, as Escape does in a browser. One that stays is put aside.
func (a *actor) closeLayer(layer *dom.Node) {
	if a.escaped == layer.ID || a.env.Link.NeedsTab(browser.Press)() != "" {
		a.escaped = 0
		if a.panes.reader.PutAside(layer) {
			a.env.Status.Inform("The page keeps that open, so it now shows at the page's end.")
			return
		}
	}
	a.escaped = layer.ID
	a.do(operation{Action: browser.Action{Verb: browser.Press, Text: "Escape"}, done: "Pressed Escape in the page"})
}

// scroll moves the real page by a step. size is that of its picture, if there is one.
func (a *actor) scroll(direction int, size image.Point) {
	l := a.env.Link
	// A wheel sends many steps at once.
	if l.NeedsTab(browser.Scroll)() != "" || l.Jobs().Backlog() {
		return
	}
	action := browser.Action{Verb: browser.Scroll, Text: "down", X: 300, Y: 300}
	if direction < 0 {
		action.Text = "up"
	}
	if size.X > 0 {
		action.X, action.Y = size.X/2, size.Y/2
	}
	if l.Browser().Lacks(browser.Wheel) == "" {
		const step = 500
		action.Verb, action.DY = browser.Wheel, direction*step
	}
	a.do(operation{Action: action, done: "Scrolled " + action.Text})
}

// pull scrolls the real page to have it draw more. It says nothing, since the user has only moved the cursor.
func (a *actor) pull(ref, to string) {
	l := a.env.Link
	if l.NeedsTab(browser.ScrollOn)() != "" || l.Jobs().Running() != nil {
		return
	}
	a.quietly("Scrolling", browser.Action{Verb: browser.ScrollOn, Tab: l.Current().ID, Ref: ref, Text: to})
}

// quietly sends an action as a job that tells only of a failure. The page is read again when it says that it has changed.
func (a *actor) quietly(label string, action browser.Action) {
	l := a.env.Link
	b, purpose := l.Browser(), a.acting(operation{Action: browser.Action{Verb: action.Verb, Tab: action.Tab, Text: action.Text}})
	purpose.Incidental = true
	l.Jobs().Do(label, func(ctx context.Context) func() {
		_, err := b.Do(purpose.In(ctx), action)
		return func() {
			a.feed.throttle.reset()
			if err != nil {
				l.Fail(err)
			}
		}
	})
}

// askForFile asks for the path that an Upload is to give. cancel may be nil.
func (a *actor) askForFile(d operation, name string, cancel func()) *overlay.Prompt {
	prompt := &overlay.Prompt{Title: "File for " + name, Verb: "upload", Cancel: cancel, Suggest: overlay.SuggestPaths, Submit: func(typed string) error {
		path, err := input.ExpandPath(typed)
		if err != nil {
			return err
		}
		if info, err := os.Stat(path); err != nil {
			return err
		} else if info.IsDir() {
			return errors.New("that is a directory")
		}
		d.Text, d.done = path, "Gave "+filepath.Base(path)+" to "+name
		a.do(d)
		return nil
	}}
	a.env.Overlays.Ask("upload", prompt)
	return prompt
}
