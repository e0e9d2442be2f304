package page

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"cic/session"
	"cic/session/browser"
	"cic/session/browser/dom"
	"cic/session/guard"
	"cic/ui/internal/calls"
	"cic/ui/internal/draw"
	"cic/ui/internal/element"
	"cic/ui/internal/link"
	"cic/ui/internal/overlay"
	"cic/ui/internal/script"
)

// hands act on the page.
type hands struct {
	v *View
	// count is how many actions have been asked for.
	count int
	// escaped is the ID of the last layer that was sent an Escape.
	escaped int64
}

// target is an element as the user saw it when choosing it.
type target struct {
	browser.Element
	// node is nil if the outline shows the element and the laid-out page does not.
	node *dom.Node
	// tab has the address at which it was read.
	tab   browser.Tab
	title string
}

// selected is the element under the cursor.
func (h *hands) selected() (target, bool) {
	v := h.v
	content := v.reader.Content()
	if content == nil {
		return target{}, false
	}
	if v.asOutline {
		item, found := v.outline.Selected()
		if !found {
			return target{}, false
		}
		return target{item.Element, content.Control(item.Ref), v.tab(), element.Title(item.Element)}, true
	}
	if n := v.reader.Selected(); n != nil {
		return h.targetOf(n), true
	}
	return target{}, true
}

func (h *hands) targetOf(n *dom.Node) target {
	content := h.v.reader.Content()
	return target{content.Doc.Element(n), n, h.v.tab(), content.Title(n)}
}

// name is for the status line.
func (t target) name() string { return "“" + draw.Cut(t.title, 50) + "”" }

// use is what acting on the element means. Whatever the laid-out page lets the cursor rest on takes a click.
func (t target) use() element.Use {
	if use := element.UseOf(t.Element); use != element.Read || t.node == nil {
		return use
	}
	return element.Click
}

// deed is one action on the page, and what goes with it.
type deed struct {
	browser.Action
	// locator and element describe the action's element, if it has one, for a replay and for a script.
	locator *browser.Locator
	element *script.Element
	// aim, if set, fills in the action's places when its turn has come, and returns a selector for a script.
	aim func(context.Context, *browser.Browser, *browser.Action) (selector string, err error)
	// done is what the status line then says.
	done string
	// then, if set, runs once the action has worked and the page has been read again.
	then func()
}

// send makes the deed's call.
func (d deed) send(ctx context.Context, b *browser.Browser, purpose calls.Purpose) (browser.Report, error) {
	if d.aim != nil {
		selector, err := d.aim(ctx, b, &d.Action)
		if err != nil {
			return browser.Report{}, err
		}
		purpose.Step = script.NewStep(d.Action, nil, purpose.Replay.Page)
		purpose.Step.Selector = selector
	}
	return b.Do(purpose.In(ctx), d.Action)
}

// on aims an action at a target.
func (h *hands) on(t target, verb browser.Verb) deed {
	var page browser.Page
	if content := h.v.reader.Content(); content != nil {
		page = content.Doc.Alike(t.Element)
	}
	return deed{
		Action:  browser.Action{Verb: verb, Tab: t.tab.ID, Ref: t.Ref, PageURL: t.tab.URL},
		locator: page.Locate(t.Ref), element: script.Describe(page, t.Element, cmp.Or(t.node, &dom.Node{}).Tag),
	}
}

// inTab aims an action that waits on a prompt. A bridge without a group may number its tabs by position, so there the
// address must still match.
func (h *hands) inTab(verb browser.Verb) browser.Action {
	l := h.v.env.Link
	action := browser.Action{Verb: verb, Tab: l.Current().ID}
	if !l.Browser().Grouped() {
		action.PageURL = l.Current().URL
	}
	return action
}

// step is the purpose of a call that browses the current tab.
func (h *hands) step(locator *browser.Locator) calls.Purpose {
	return calls.Purpose{Replay: &browser.Replay{Page: guard.ShortURL(h.url()), Element: locator}}
}

// acting is step for a call that a script is to repeat.
func (h *hands) acting(d deed) calls.Purpose {
	purpose := h.step(d.locator)
	purpose.Step = script.NewStep(d.Action, d.element, purpose.Replay.Page)
	return purpose
}

// url is the current tab's address, from the page if that has been read.
func (h *hands) url() string {
	if current := h.v.env.Link.Current(); h.v.reader.Content() == nil || h.v.tab().ID != current.ID {
		return current.URL
	}
	return h.v.tab().URL
}

func (h *hands) simply(verb browser.Verb, done string) func() {
	return func() { h.do(deed{Action: browser.Action{Verb: verb}, done: done}) }
}

// do sends one action and reads the page again, as one job, so that no key slips in between.
func (h *hands) do(d deed) {
	v, l := h.v, h.v.env.Link
	if d.Tab == 0 {
		d.Tab = l.Current().ID
	}
	h.count++
	v.feed.logged = true
	b, read, readGroup, purpose := l.Browser(), v.feed.reader(false, true), l.GroupReader(), h.acting(d)
	before, tabsBefore := h.url(), len(l.Group())
	l.Enqueue(&link.Job{Label: "Working", Check: func() error { return h.stillThere(d) }, Run: func(ctx context.Context) func() {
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
			v.reader.Acted(d.Ref)
			v.feed.pace.reset()
			if r.number != 0 {
				v.feed.show(r)
			}
			h.finish(d, err, h.consequences(report, before, tabsBefore))
			v.dialogs.answer(d.Tab, r.dialog)
			if report.WantsFile {
				v.dialogs.askForFile(d.Tab)
			}
		}
	}})
}

// stillThere refuses an action whose ref another bridge may have given to something else while the action waited.
func (h *hands) stillThere(d deed) error {
	content := h.v.reader.Content()
	if d.locator == nil || content != nil && !content.Lifted() {
		return nil
	}
	if now := h.v.outline.Page().Locate(d.Ref); now == nil || *now != *d.locator {
		return session.NotSent.Errorf("%w", browser.ErrPageChanged)
	}
	return nil
}

func (h *hands) finish(d deed, err error, consequences string) {
	l := h.v.env.Link
	if err != nil {
		l.DropWaiting() // what was typed ahead assumed that this would work
		if d.Private {
			err = link.Without(err, d.Text, "[hidden]")
		}
	}
	l.Report(err, d.done+consequences)
	if err == nil && d.then != nil {
		d.then()
	}
}

func (h *hands) consequences(report browser.Report, before string, tabsBefore int) (text string) {
	l := h.v.env.Link
	if now := cmp.Or(report.URL, h.url()); now != before {
		text = " → " + draw.Frame{}.Address(now)
	}
	opened := report.NewTab
	if group := l.Group(); opened == 0 && len(group) > tabsBefore {
		opened = group[len(group)-1].ID
	}
	if opened != 0 {
		l.NoteNewTab(opened)
		text += h.v.env.Say(" · it opened a new tab, which {next-tab} reaches")
	}
	if report.Download != "" {
		text += " · downloading " + report.Download
	}
	return text
}

func (h *hands) needsElement(verb browser.Verb) func() string {
	return func() string {
		switch t, found := h.selected(); {
		case h.v.env.Link.NeedsTab(verb)() != "":
			return h.v.env.Link.NeedsTab(verb)()
		case !found:
			return "nothing is selected"
		case t.Ref == "":
			return "that is only text"
		case slices.Contains(t.States, "disabled"):
			return "the page has disabled it"
		}
		return ""
	}
}

// enterHint says what act would do.
func (h *hands) enterHint() string {
	t, _ := h.selected()
	verb := "click"
	switch use := t.use(); {
	case slices.Contains(t.States, "disabled"):
		return "does nothing: " + t.name() + " is disabled"
	case use == element.Edit && h.v.fields.isEditor(t):
		verb = "type in"
	case use == element.Edit:
		verb = "edit"
	case use == element.Pick:
		verb = "choose"
	case use == element.Upload:
		verb = "give a file to"
	case t.Role == "link":
		verb = "follow"
	case t.Role == "radio":
		verb = "choose"
	case slices.Contains(t.States, "checked"):
		verb = "untick"
	case slices.Contains(t.States, "unchecked"):
		verb = "tick"
	}
	hint := verb + " “" + draw.Cut(guard.Line(guard.ShortURLs(t.title)), max(16, h.v.env.Panes.Width/3)) + "”"
	if where := h.v.reader.Whereabouts(); where != "" && !h.v.asOutline {
		hint += " in “" + draw.Cut(guard.Line(guard.ShortURLs(where)), max(12, h.v.env.Panes.Width/5)) + "”"
	}
	return hint
}

// act does what the element under the cursor calls for.
func (h *hands) act() {
	v := h.v
	t, _ := h.selected()
	defer v.labels.pane().SetFilter("")
	switch t.use() {
	case element.Edit:
		v.fields.edit(t)
	case element.Pick:
		v.fields.pick(t)
	case element.Upload:
		v.fields.askForFile(h.on(t, browser.Upload), t.name(), nil)
	default:
		h.click(t)
	}
}

func (h *hands) click(t target) {
	d := h.on(t, browser.Click)
	d.done = "Clicked " + t.name()
	// A link to where the tab is already changes nothing that a reading would show.
	if t.node != nil && t.node.URL == t.tab.URL {
		if _, fragment, _ := strings.Cut(t.node.URL, "#"); fragment != "" {
			d.then = func() { h.v.reader.ShowAnchor(fragment) }
		}
	}
	h.do(d)
}

func (h *hands) goToAddress() {
	aimed := h.inTab(browser.Navigate)
	h.v.options.AskAddress("Go to, in this tab", func(action browser.Action) {
		action.Tab, action.PageURL = aimed.Tab, aimed.PageURL
		h.do(deed{Action: action, done: "Loaded"})
	})
}

func (h *hands) askForScript() {
	action := h.inTab(browser.Evaluate)
	h.v.env.Overlays.Ask("script", &overlay.Prompt{Title: "JavaScript, in this page", Verb: "run", Placeholder: "document.title", Submit: func(script string) error {
		h.v.showResult, action.Text = true, script
		h.do(deed{Action: action, done: "Ran the script"})
		return nil
	}})
}

// closeLayer asks the page to close a menu or a dialog, as Escape does in a browser. One that stays is put aside.
func (h *hands) closeLayer(layer *dom.Node) {
	v := h.v
	if h.escaped == layer.ID || v.env.Link.NeedsTab(browser.Press)() != "" {
		h.escaped = 0
		if v.reader.PutAside(layer) {
			v.env.Status.Inform("The page keeps that open, so it now shows at the page's end.")
			return
		}
	}
	h.escaped = layer.ID
	h.do(deed{Action: browser.Action{Verb: browser.Press, Text: "Escape"}, done: "Pressed Escape in the page"})
}

// scroll moves the real page by a step.
func (h *hands) scroll(direction int) {
	l := h.v.env.Link
	// A wheel sends many steps at once.
	if l.NeedsTab(browser.Scroll)() != "" || l.Backlog() {
		return
	}
	action := browser.Action{Verb: browser.Scroll, Text: "down", X: 300, Y: 300}
	if direction < 0 {
		action.Text = "up"
	}
	if size := h.v.shot.size; size.X > 0 {
		action.X, action.Y = size.X/2, size.Y/2
	}
	if l.Browser().Lacks(browser.Wheel) == "" {
		const step = 500
		action.Verb, action.DY = browser.Wheel, direction*step
	}
	h.do(deed{Action: action, done: "Scrolled " + action.Text})
}

// pull scrolls the real page to have it draw more. It says nothing, since the user has only moved the cursor.
func (h *hands) pull(ref, to string) {
	l := h.v.env.Link
	if l.NeedsTab(browser.ScrollOn)() != "" || l.Running() != nil {
		return
	}
	h.quietly("Scrolling", browser.Action{Verb: browser.ScrollOn, Tab: l.Current().ID, Ref: ref, Text: to})
}

// quietly sends an action as a job that tells only of a failure. The page is read again when it says that it has changed.
func (h *hands) quietly(label string, action browser.Action) {
	l := h.v.env.Link
	b, purpose := l.Browser(), h.acting(deed{Action: browser.Action{Verb: action.Verb, Tab: action.Tab, Text: action.Text}})
	purpose.Incidental = true
	l.Do(label, func(ctx context.Context) func() {
		_, err := b.Do(purpose.In(ctx), action)
		return func() {
			h.v.feed.pace.reset()
			if err != nil {
				l.Fail(err)
			}
		}
	})
}
