package page

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"cic/session/browser/stroke"
	"cic/session/internal/privacy"
)

var errFieldGone = errors.New("the field is no longer on the page")

// strokeTyper carries out a person's strokes in a text field. Like a keyboard, it follows the focus from field to field.
type strokeTyper struct {
	*Input
	field  Field
	picked bool
}

// Strokes carries them out, beginning in the field ref, and describes the field that has the focus then. password says
// that the person means them for one.
func (in *Input) Strokes(ctx context.Context, ref string, password bool, strokes []stroke.Stroke) (stroke.Field, error) {
	t := strokeTyper{Input: in}
	in.Hurry()
	for _, s := range strokes {
		if err := t.aim(ctx, ref, password, s); err != nil {
			return stroke.Field{}, err
		}
		if err := t.do(ctx, s); err != nil {
			return stroke.Field{}, err
		}
		if t.field.Kind == "text" {
			ref = refName(t.field.element.ref)
		}
	}
	ctx, cancel := in.untilLeaving(ctx, startLimit)
	defer cancel()
	now, err := in.Field(ctx, "")
	if err != nil || now.Kind != "text" { // the keys have arrived, whatever the page has done since
		return stroke.Field{Picked: t.picked}, nil //nolint:nilerr // see above
	}
	return stroke.Field{Ref: refName(now.element.ref), Value: now.Value, Password: now.Type == "password", Picked: t.picked}, nil
}

// aim finds the field that a stroke is for, and sees that it has the focus.
func (t *strokeTyper) aim(ctx context.Context, ref string, password bool, s stroke.Stroke) (err error) {
	switch s.Kind {
	case stroke.Focus:
		if t.field, err = t.Field(ctx, ref); err != nil {
			return err
		}
		return t.approach(ctx, t.field)
	case stroke.Leave, stroke.Commit:
		t.field, _ = t.Field(ctx, ref) // a field that has gone needs no leaving
		return nil
	default:
	}
	if t.field, err = t.Field(ctx, ""); err != nil {
		return err
	}
	// A password must not show because the page has moved the focus. Nor may keys work a button, or the page's shortcuts.
	if t.field.Kind == "text" && (!password || t.field.Type == "password") {
		return nil
	}
	if t.field, err = t.Field(ctx, ref); err != nil {
		return errFieldGone
	}
	return t.frames.askAbout(ctx, t.field.element, nil, "refocusField")
}

func (t *strokeTyper) do(ctx context.Context, s stroke.Stroke) error {
	switch s.Kind {
	case stroke.Focus:
		return t.frames.askAbout(ctx, t.field.element, nil, "enterField", s.At)
	case stroke.Type:
		return t.Type(ctx, t.field, s.Text)
	case stroke.Paste:
		return t.paste(ctx, s.Text)
	case stroke.Key:
		return t.pressEditingKey(ctx, s.Text)
	case stroke.ClearBefore:
		return t.clear(ctx, "backward", "Backspace")
	case stroke.ClearAfter:
		return t.clear(ctx, "forward", "Delete")
	case stroke.Pick:
		return t.pick(ctx)
	case stroke.Swap:
		return t.swap(ctx)
	default:
		return t.end(ctx, s)
	}
}

func (t *strokeTyper) paste(ctx context.Context, text string) error {
	if text == "" {
		return nil
	}
	if privacy.From(ctx).WatchesKeys() {
		if err := t.admitKey(ctx, Chord{key: characterKey('v')}); err != nil {
			return err
		}
	}
	return t.typeOverWithKey(ctx, text)
}

// pressEditingKey refuses other keys, since the rules take all this for filling in a field.
func (t *strokeTyper) pressEditingKey(ctx context.Context, name string) error {
	chord, err := ParseChord(name)
	if err != nil {
		return err
	}
	edits := slices.Contains([]string{"Backspace", "Delete", "Home", "End", "PageUp", "PageDown"}, chord.key.name)
	if !edits && !strings.HasPrefix(chord.key.name, "Arrow") {
		return fmt.Errorf("%s neither moves nor deletes", name)
	}
	return t.Press(ctx, []Chord{chord})
}

func (t *strokeTyper) clear(ctx context.Context, direction, key string) error {
	var selected bool
	if err := t.frames.askAbout(ctx, t.field.element, &selected, "selectToEnd", direction); err != nil || !selected {
		return err
	}
	return t.PressNamed(ctx, key)
}

func (t *strokeTyper) pick(ctx context.Context) error {
	if err := t.frames.askAbout(ctx, t.field.element, nil, "offerKey"); err != nil {
		return err
	}
	enter, _ := namedKey("Enter")
	enter.text = "" // it is the character that submits a form
	if err := t.Press(ctx, []Chord{{key: enter}}); err != nil {
		return err
	}
	ctx, cancel := t.untilLeaving(ctx, startLimit)
	defer cancel()
	t.picked = true
	_ = t.frames.ask(ctx, t.field.element.doc, &t.picked, "wasKeyTaken") // a page that has gone has taken it
	t.action.quick = !t.picked
	return nil
}

func (t *strokeTyper) swap(ctx context.Context) error {
	var other *string
	if err := t.frames.askAbout(ctx, t.field.element, &other, "swapText"); err != nil || other == nil {
		return err
	}
	return t.typeOverWithKey(ctx, *other)
}

func (t *strokeTyper) end(ctx context.Context, s stroke.Stroke) error {
	t.pool.Typed.AddPassword(s.Text) // the page may keep it out of the field, whose value the agent reports
	t.action.quick = s.Kind == stroke.Leave
	switch {
	case s.Kind == stroke.Submit:
		return t.PressNamed(ctx, "Enter")
	case s.Kind == stroke.Commit && t.field.Kind == "text":
		t.action.acted = true
		_ = t.frames.askAbout(ctx, t.field.element, nil, "commit") // the page may have moved on by itself
	}
	return nil
}
