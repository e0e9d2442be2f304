package page

import (
	"context"
	"fmt"
)

// Field describes a form field. Its Value is never a password.
type Field struct {
	// Kind is "text", "picked", "select", "checkbox", "radio" or "file", and empty for what is no field.
	Kind                          string
	Type, Autocomplete, Name, URL string
	Value                         string
	Checked, Multiple, ReadOnly   bool

	element element
}

// Field describes an element, or its control if it is a label. Without a ref it follows the focus, through frames.
func (t *Tab) Field(ctx context.Context, ref string) (field Field, err error) {
	err = t.read(ctx, ref, func(e element) error {
		for {
			var found struct {
				Field
				Ref                  int
				IsFrame, Unexplained bool
			}
			if err := t.askAbout(ctx, e, &found, "field"); err != nil {
				return err
			}
			if found.Unexplained && t.openClosedRoots(ctx, e.doc) {
				continue
			}
			field, field.element = found.Field, element{e.doc, found.Ref}
			if !found.IsFrame || ref != "" {
				return nil
			}
			inner, err := t.inside(ctx, field.element)
			if err != nil {
				return err
			}
			e = element{doc: inner}
		}
	})
	return field, err
}

// Fill replaces the text of a field, and returns what the page made of it.
func (t *Tab) Fill(ctx context.Context, field Field, value string) (string, error) {
	if _, err := t.reach(ctx, field.element, true); err != nil {
		return value, err
	}
	if field.Kind == "picked" {
		t.acted = true
		return value, t.askAbout(ctx, field.element, nil, "pick", value)
	}
	err := t.askAbout(ctx, field.element, nil, "selectContents", value)
	if err == nil && value == "" {
		remove, _ := namedKey("Delete")
		err = t.Press(ctx, []Chord{{key: remove}})
	} else if err == nil {
		err = t.input("", "Input.insertText", object{"text": value}).Wait(ctx, nil)
	}
	if err == nil {
		_ = t.askAbout(ctx, field.element, &value, "commit") // the page may have moved on by itself
	}
	return value, err
}

// Toggle clicks a checkbox or a radio button, and fails if that did not change it.
func (t *Tab) Toggle(ctx context.Context, field Field) error {
	at, err := t.reach(ctx, field.element, true)
	if err == nil {
		err = t.Click(ctx, at, "left", 1, 0)
	}
	if err != nil {
		return err
	}
	changed, _ := poll(ctx, requestLimit, func() (bool, error) {
		now := Field{Checked: !field.Checked}
		_ = t.askAbout(ctx, field.element, &now, "field") // a box that has gone, as with its form, counts as changed
		return now.Checked != field.Checked, nil
	})
	if !changed && ctx.Err() == nil {
		return fmt.Errorf("the %s was clicked, but the page kept it as it was", field.Kind)
	}
	return nil
}

// Choose selects the option with that value or label, and returns its label.
func (t *Tab) Choose(ctx context.Context, field Field, wanted string) (string, error) {
	var option struct {
		Index      int
		Label, Key string
	}
	_, err := t.reach(ctx, field.element, true)
	if err == nil {
		err = t.askAbout(ctx, field.element, &option, "approachOption", wanted)
	}
	if arrow, byKey := namedKey(option.Key); byKey {
		err = t.Press(ctx, []Chord{{key: arrow}})
	}
	if err == nil {
		t.acted = true
		_ = t.askAbout(ctx, field.element, nil, "chooseOption", option.Index) // the page may have moved on by itself
	}
	return option.Label, err
}

// Upload puts files in a file input.
func (t *Tab) Upload(ctx context.Context, ref string, paths []string) error {
	field, err := t.Field(ctx, ref)
	switch {
	case err != nil:
		return err
	case field.Kind != "file":
		return fmt.Errorf(`element %s is no file input; read_page shows those with type="file", hidden or not`, ref)
	case len(paths) > 1 && !field.Multiple:
		return fmt.Errorf("element %s takes only one file", ref)
	}
	t.acted = true
	return t.withNode(ctx, field.element, "DOM.setFileInputFiles", object{"files": paths}, nil)
}
