package page

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"cic/session/browser"
	"cic/session/browser/dom"
	"cic/ui/internal/calls"
	"cic/ui/internal/core/status"
	"cic/ui/internal/core/view"
	"cic/ui/internal/desktop/editor"
	"cic/ui/internal/document/element"
	"cic/ui/internal/widgets/form/assist"
	"cic/ui/internal/widgets/overlay"
)

// promptWidth is the least that a prompt or a list takes in a field's place.
const promptWidth = 24

// fields gives each kind of field the input that fits it.
type fields struct {
	env      view.Env
	panes    *panes
	actor    *actor
	feed     *feed
	calls    *calls.Calls
	keyboard *keyboard
	unsent   *unsent
	// goOn moves to a form's next control, or its last.
	goOn func(direction int)
	// secrets are the names that a field offers.
	secrets []string
	// typing is the latest visit to a field that takes its keys one by one.
	typing *typing
}

// edit opens a field where it stands.
func (f *fields) edit(t target) {
	isCustomSlider := t.Role == "slider" && t.Type != "range"
	switch {
	case f.panes.isEditor(t) || isCustomSlider && !f.panes.reader.Content().Lifted():
		f.keyboard.start()
	case slices.Contains(t.States, "readonly"):
		f.actor.click(t) // a page often opens a picker of its own from such a field
	case f.takesKeys(t):
		f.typeIn(t)
	default:
		f.env.Overlays.Push(f.prompt(t))
	}
}

// takesKeys reports whether a field can be typed in as in the browser. The keys of a date differ by locale, and
// editing a secret would uncover the rest of it.
func (f *fields) takesKeys(t target) bool {
	inLayout := t.node != nil && !f.panes.asOutline
	if !inLayout || f.env.Link.NeedsBridge() != "" || !f.env.Link.Browser().CanStroke() {
		return false
	}
	_, unsent := f.unsent.kept(t, f.panes.on(t, browser.Fill))
	picked := element.HoldsTime(t.Type) || t.Type == "color" || t.Type == "range"
	native := t.node.Tag == "input" || t.node.Tag == "textarea"
	hasSecret := strings.Contains(t.Value, secretOpening)
	setWhole := picked || unsent || hasSecret
	return native && !setWhole
}

func (f *fields) typeIn(t target) {
	at := -1
	if t.node.Tag == "textarea" {
		at = f.panes.reader.CharactersBefore(t.node)
	}
	f.typing = &typing{
		env: f.env, panes: f.panes, actor: f.actor, feed: f.feed, field: t, fill: f.panes.on(t, browser.Fill),
		offers: offers{secrets: f.secrets}, log: fieldLog{calls: f.calls, purpose: f.actor.acting},
		hooks: typingHooks{goOn: f.goOn, failed: func(text string, open bool, err error) { f.keepUnsent(t, text, open, err) }},
	}
	f.typing.start(at)
}

// keepUnsent keeps a text whose keys have failed.
func (f *fields) keepUnsent(t target, text string, open bool, err error) {
	if !t.IsPassword() {
		op := f.panes.on(t, browser.Fill)
		op.Text = text
		f.unsent.keep(t, &op)
	}
	f.env.Link.Fail(err)
	if open {
		field := f.prompt(t)
		field.Editor.SetText(text)
		field.Message = "Not all keys have reached the page. " + status.Explain(err)
		f.env.Overlays.Push(field)
	}
}

func (f *fields) update() {
	if f.typing.open() {
		f.typing.update()
	}
}

// prompt takes a field's text whole, and sets it at the end.
func (f *fields) prompt(t target) *overlay.Field {
	aimed, secret, start := f.panes.on(t, browser.Fill), t.IsPassword(), t.Value
	set := func(verb browser.Verb, done string) func(string) error {
		return func(text string) error {
			if element.HoldsTime(t.Type) {
				if err := element.CheckTime(t.Type, text); err != nil {
					return err
				}
			}
			d := aimed
			d.Verb, d.Text, d.Private, d.done = verb, text, secret && !assist.NamesSecret(text), done
			if !secret {
				f.unsent.keep(t, &d)
			}
			f.actor.do(d)
			return nil
		}
	}
	field := &overlay.Field{Place: f.panes.fieldPlace(t, promptWidth), Prompt: &overlay.Prompt{
		Title: t.title, Verb: "set", Placeholder: element.Placeholder(t.Element), Submit: set(browser.Fill, "Set "+t.name()),
		Suggest: func(text string) []overlay.Suggestion { return suggestSecrets(f.secrets, text) },
	}}
	if slices.Contains(t.States, "multiline") {
		field.Message = "Ctrl-J starts a new line."
	} else if f.env.Link.Browser().Lacks(browser.Submit) == "" {
		field.Send = set(browser.Submit, "Set and submitted "+t.name())
	}
	if !f.panes.asOutline {
		field.Next = func(text string) error { return f.setAndGoOn(field, text, 1) }
		field.Previous = func(text string) error { return f.setAndGoOn(field, text, -1) }
	}
	// Editing a value that the bridge has cut short would lose the rest of it unnoticed.
	if start != "" && (secret || slices.Contains(t.States, "truncated")) {
		start, field.Message = "", "What you type replaces all that the field holds."
	}
	if text, found := f.unsent.kept(t, aimed); found {
		start, field.Message = text, "This is what you typed last time, which did not reach the page."
	}
	fit(field, t)
	field.Ready(start).Editor.Masked = secret
	return field
}

// fit gives a number, a slider or a date its arrow keys.
func fit(field *overlay.Field, t target) {
	var limits element.Range
	if t.node != nil {
		limits = element.Range{Min: t.node.Min, Max: t.node.Max, Step: t.node.Step}
	}
	add := func(text string, _, direction int) string { return limits.Add(text, direction) }
	switch {
	case t.Role == "slider":
		limits = limits.Slider()
		field.Step, field.Sideways, field.Aside = add, true, limits.Bar
	case t.Role == "spinbutton":
		field.Step = add
	case element.HoldsTime(t.Type):
		field.Step = func(text string, cursor, direction int) string {
			return element.StepTime(t.Type, text, cursor, direction)
		}
		field.Aside = func(text string) string { return element.Weekday(t.Type, text) }
	}
}

func (f *fields) setAndGoOn(field *overlay.Field, text string, direction int) error {
	if err := field.Submit(text); err != nil {
		return err
	}
	f.goOn(direction)
	return nil
}

// pick offers a list's options.
func (f *fields) pick(t target) {
	aimed := f.panes.on(t, browser.Choose)
	var items []overlay.Item
	for i, option := range t.Options {
		disabled := t.node != nil && i < len(t.node.Options) && t.node.Options[i].Disabled
		items = append(items, overlay.Item{Label: option.Label, Current: option.Selected, Dim: disabled, Run: func() {
			d := aimed
			d.Text, d.done = f.nameOf(option, t.Options), fmt.Sprintf("Chose “%s” in %s", option.Label, t.name())
			f.actor.do(d)
		}})
	}
	several := t.node != nil && t.node.Has(dom.Multiple)
	if lack := f.env.Link.Browser().Lacks(browser.ChooseMany); !several || lack != "" {
		if several {
			f.env.Status.Inform("This bridge can choose only one option of a list. Choose more in the browser.")
		}
		f.env.Overlays.Push(overlay.NewPicker(t.title, items))
		return
	}
	f.env.Overlays.Push(overlay.NewTicker(t.title, items, func(ticked []bool) {
		var values []string
		for i, option := range t.Options {
			if ticked[i] {
				values = append(values, f.nameOf(option, t.Options))
			}
		}
		d := aimed
		d.Verb, d.Text, d.done = browser.ChooseMany, strings.Join(values, "\n"), fmt.Sprintf("Chose %d in %s", len(values), t.name())
		f.actor.do(d)
	}))
}

// nameOf is an option's value, unless the built-in bridge would take that for another's label.
func (f *fields) nameOf(option browser.Option, all []browser.Option) string {
	taken := slices.ContainsFunc(all, func(other browser.Option) bool { return other.Label == option.Value && other.Value != option.Value })
	if taken && !f.panes.reader.Content().Lifted() {
		return option.Label
	}
	return option.Value
}

func (f *fields) cannotEditOutside() string {
	if reason := cmp.Or(f.panes.needsElement(browser.ReadValue)(), f.env.Link.Browser().Lacks(browser.Edit)); reason != "" {
		return reason
	}
	switch t, _ := f.panes.selected(); {
	case t.use() != element.Edit:
		return "that holds no text"
	case t.IsPassword():
		return "a password is never written to a file"
	}
	return ""
}

// editOutside hands the whole text of a field or a code editor to $EDITOR, and writes back only what has changed.
func (f *fields) editOutside() {
	l := f.env.Link
	t, _ := f.panes.selected()
	b, aimed, purpose := l.Browser(), f.panes.on(t, browser.Edit), f.panes.step(nil)
	purpose.Incidental = true
	f.panes.listing().SetFilter("")
	l.Jobs().Do("Reading the text", func(ctx context.Context) func() {
		value, err := b.Value(purpose.In(ctx), t.tab.ID, t.Ref)
		return func() {
			switch {
			case err != nil:
				l.Fail(err)
			case value.Rich:
				f.env.Status.Warn(f.env.Say("that is formatted text, which an editor of plain text would spoil; {pass-keys} types in it"))
			default:
				aimed.Previous = value.Text
				f.openEditor(t, aimed)
			}
		}
	})
}

func (f *fields) openEditor(t target, d operation) {
	start, found := f.unsent.kept(t, d)
	if !found {
		start = d.Previous
	}
	editor.Open(f.env.Loop, start, func(edited string, err error) {
		switch {
		case err != nil:
			f.env.Status.Warn(err.Error())
		case edited == d.Previous:
			f.unsent.forget(t, d)
			f.env.Status.Inform("The text is as it was.")
		default:
			d.Text, d.done = edited, "Changed "+t.name()
			f.unsent.keep(t, &d)
			f.actor.do(d)
		}
	})
}
