package page

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"cic/session/builtin/internal/chrome"
	"cic/session/internal/privacy"
)

// Field describes a form field. Its Value is never a password.
type Field struct {
	// Kind is "text", "picked", "select", "checkbox", "radio" or "file", and empty for what is no field.
	Kind                          string
	Type, Autocomplete, Name, URL string
	Value                         string
	// Labels holds the label, placeholder and id of a field that takes text, one a line.
	Labels                      string
	Checked, Multiple, ReadOnly bool
	// Editor is "rich", "code" or "context" for text that is in no plain field. The last has an EditContext.
	Editor string
	// Tucked is set for a field that takes keys from under what an editor draws, where no mouse can reach it.
	Tucked bool
	// FileInput is the number of the ref of a file input that the element wraps.
	FileInput int

	element element
}

// Field describes an element, or its control if it is a label. Without a ref it follows the focus, through frames.
func (in *Input) Field(ctx context.Context, ref string) (field Field, err error) {
	err = in.frames.read(ctx, ref, func(e element) error {
		for {
			var found struct {
				Field
				Ref                  int
				IsFrame, Unexplained bool
			}
			if err := in.frames.askAbout(ctx, e, &found, "field"); err != nil {
				return err
			}
			if found.Unexplained && in.frames.openClosedRoots(ctx, e.doc) {
				continue
			}
			field, field.element = found.Field, element{e.doc, found.Ref}
			if !found.IsFrame || ref != "" {
				var err error
				if strings.HasPrefix(field.URL, "about:") {
					field.URL, err = in.frames.address(ctx, e.doc)
				}
				return err
			}
			inner, err := in.frames.inside(ctx, field.element)
			if err != nil {
				return err
			}
			e = element{doc: inner}
		}
	})
	return field, err
}

// Fill replaces the text of a field, and returns what the page made of it.
func (in *Input) Fill(ctx context.Context, field Field, value string) (string, error) {
	if field.Editor == "code" || field.Editor == "context" {
		return in.Edit(ctx, field, nil, value)
	}
	if err := in.approach(ctx, field); err != nil {
		return value, err
	}
	if field.Kind == "picked" {
		in.action.acted = true
		return value, in.frames.askAbout(ctx, field.element, nil, "pick", value)
	}
	err := in.frames.askAbout(ctx, field.element, nil, "selectContents", value)
	if err == nil && field.Type == "password" {
		in.pool.Typed.AddPassword(value) // the page may keep it out of the field, whose value the agent reports
	}
	if err == nil {
		err = in.typeOverWithKey(ctx, value)
	}
	if err == nil {
		_ = in.frames.askAbout(ctx, field.element, &value, "commit") // the page may have moved on by itself
	}
	return value, err
}

// approach waits until a person could use the field.
func (in *Input) approach(ctx context.Context, field Field) error {
	if field.Tucked || field.Editor == "code" {
		return in.frames.askAbout(ctx, field.element, nil, "focusOn")
	}
	_, err := in.reach(ctx, field.element, needs{Enabled: true})
	return err
}

// typeOver replaces the selection, as an input method would: at once, and with no key for the page to act on.
func (in *Input) typeOver(ctx context.Context, text string) error {
	if text == "" {
		return in.PressNamed(ctx, "Delete")
	}
	return in.action.input("", "Input.insertText", object{"text": text}).Wait(ctx, nil)
}

// typeOverWithKey is typeOver between the events of the text's last key, since many pages filter or check on those alone.
// Real keys would not do: a line break would submit the form, and a page may move the focus after any of them.
func (in *Input) typeOverWithKey(ctx context.Context, text string) error {
	if text == "" {
		return in.typeOver(ctx, text)
	}
	last, _ := utf8.DecodeLastRuneInString(text)
	k := characterKey(last)
	if !unicode.IsLetter(last) && !unicode.IsDigit(last) { // a comma or a space may end a tag
		k = key{name: "Unidentified"}
	}
	event := func(kind string) chrome.Pending {
		return in.action.input("", "Input.dispatchKeyEvent", object{"type": kind, "key": k.name, "code": k.code, "windowsVirtualKeyCode": k.keyCode})
	}
	return burst{event("rawKeyDown"), in.action.input("", "Input.insertText", object{"text": text}), event("keyUp")}.wait(ctx)
}

// Toggle clicks a checkbox or a radio button, and fails if that did not change it.
func (in *Input) Toggle(ctx context.Context, field Field) error {
	if _, err := in.clickOn(ctx, field.element, leftClick()); err != nil {
		return err
	}
	changed, _ := poll(ctx, requestLimit, func() (bool, error) {
		now := Field{Checked: !field.Checked}
		_ = in.frames.askAbout(ctx, field.element, &now, "field") // a box that has gone, as with its form, counts as changed
		return now.Checked != field.Checked, nil
	})
	if !changed && ctx.Err() == nil {
		return fmt.Errorf("the %s was clicked, but the page kept it as it was", field.Kind)
	}
	return nil
}

// Choose selects the option with that label or value, and returns its label.
func (in *Input) Choose(ctx context.Context, field Field, wanted string) (string, error) {
	var option struct {
		Index      int
		Label, Key string
	}
	_, err := in.reach(ctx, field.element, needs{Enabled: true})
	if err == nil {
		err = in.frames.askAbout(ctx, field.element, &option, "approachOption", wanted)
	}
	if arrow, byKey := namedKey(option.Key); byKey {
		err = in.Press(ctx, []Chord{{key: arrow}})
	}
	if err == nil {
		in.action.acted = true
		_ = in.frames.askAbout(ctx, field.element, nil, "chooseOption", option.Index) // the page may have moved on by itself
		err = in.checkChoice(ctx, field, []string{option.Label})
	}
	return option.Label, err
}

// checkChoice fails if the page has put another choice in the place of this one. A list that has gone has taken it.
func (in *Input) checkChoice(ctx context.Context, field Field, labels []string) error {
	ctx, cancel := in.untilLeaving(ctx, startLimit)
	defer cancel()
	var now []string
	answered := in.frames.askAbout(ctx, field.element, &now, "settledChoice") == nil
	leaving := peek(in.conn, func() bool { return in.main.leaving || in.action.seen.navigated || len(in.action.seen.requested) > 0 })
	if !answered || leaving || slices.Equal(now, labels) {
		return nil
	}
	s := privacy.From(ctx)
	return fmt.Errorf("%q was chosen, but the page kept %q", s.Scrub(strings.Join(labels, ", ")), s.Scrub(strings.Join(now, ", ")))
}

// ChooseMany selects these options of a multiple select and no others, and returns the labels of those now selected.
func (in *Input) ChooseMany(ctx context.Context, field Field, wanted []string) (labels []string, err error) {
	if _, err := in.reach(ctx, field.element, needs{Enabled: true}); err != nil {
		return nil, err
	}
	in.action.acted = true
	err = in.frames.askAbout(ctx, field.element, &labels, "chooseOptions", append([]string{}, wanted...))
	if err == nil {
		err = in.checkChoice(ctx, field, labels)
	}
	return labels, err
}

// Focus gives an element the focus, with no click.
func (in *Input) Focus(ctx context.Context, ref string) error {
	return in.frames.read(ctx, ref, func(e element) error {
		return in.frames.askAbout(ctx, e, nil, "focusOn")
	})
}
