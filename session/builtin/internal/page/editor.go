package page

import (
	"cmp"
	"context"
	_ "embed"
	"errors"
	"fmt"
	"runtime"
	"slices"
	"strings"
)

//go:embed code.js
var codeScript string

var errTextChanged = errors.New("the text has changed since it was read, so nothing was written")

// editor is one way to read and change text.
type editor interface {
	read(context.Context) (string, error)
	// write makes the text, which is now as given, the wanted one.
	write(ctx context.Context, now, wanted string) error
}

// editorOf picks the way that does the least harm to what the field holds.
func (in *Input) editorOf(ctx context.Context, field Field) (editor, error) {
	switch {
	case field.Kind != "text":
		return nil, fmt.Errorf("element %s holds no text to edit", refName(field.element.ref))
	case field.Editor != "code":
		return domEditor{in, field}, nil
	}
	model := modelEditor{in, field.element}
	held, err := model.use(ctx, nil)
	if err == nil && held == nil {
		return clipboardEditor{in, field.element}, nil
	}
	return model, err
}

// EditorText returns all the text of a field or an editor, also where the page draws only a part.
func (in *Input) EditorText(ctx context.Context, field Field) (string, error) {
	e, err := in.editorOf(ctx, field)
	if err != nil {
		return "", err
	}
	return e.read(ctx)
}

// Edit makes a field's text the wanted one by changing only what differs, and returns what the page made of it.
// If previous is given and the field now holds something else, nothing is changed.
func (in *Input) Edit(ctx context.Context, field Field, previous *string, wanted string) (string, error) {
	wanted = strings.ReplaceAll(wanted, "\r\n", "\n")
	e, err := in.editorOf(ctx, field)
	if err != nil {
		return "", err
	}
	now, err := e.read(ctx)
	switch {
	case err != nil || now == wanted:
		return now, err
	case previous != nil && *previous != now:
		return now, errTextChanged
	}
	if err := in.approach(ctx, field); err != nil {
		return now, err
	}
	in.action.acted = true
	if err := e.write(ctx, now, wanted); err != nil {
		return now, err
	}
	// An editor may take the text in a little later.
	before := now
	_, err = poll(ctx, requestLimit, func() (done bool, err error) {
		now, err = e.read(ctx)
		return now != before, err
	})
	if err == nil && now == before {
		err = errors.New("the page kept the text as it was")
	}
	return now, err
}

// domEditor is for text that the page keeps in its DOM or in an EditContext. Each change is selected and typed over.
type domEditor struct {
	in    *Input
	field Field
}

func (d domEditor) read(ctx context.Context) (text string, err error) {
	err = d.in.frames.askAbout(ctx, d.field.element, &text, "editorText")
	return text, err
}

func (d domEditor) write(ctx context.Context, now, wanted string) error {
	in, e := d.in, d.field.element
	if d.field.Type == "email" || d.field.Type == "number" { // no script can select a part of these
		_, err := in.Fill(ctx, d.field, wanted)
		return err
	}
	changes := []change{oneChange(now, wanted)}
	if d.field.Editor == "rich" {
		changes = wordChanges(now, wanted)
	}
	// From the end, so that each change leaves the offsets of the rest as they are.
	for _, c := range slices.Backward(changes) {
		if err := in.frames.askAbout(ctx, e, nil, "selectRange", c.Start, c.End); err != nil {
			return err
		}
		if err := in.typeOver(ctx, c.Text); err != nil {
			return err
		}
	}
	return in.frames.askAbout(ctx, e, nil, "commit")
}

// modelEditor is for a code editor whose model can be reached from its element.
type modelEditor struct {
	in    *Input
	input element
}

type modelState struct {
	Text     string
	ReadOnly bool
}

// use applies a change, if there is one. It returns nil if the model cannot be reached.
func (m modelEditor) use(ctx context.Context, c *change) (*modelState, error) {
	t, session := m.in, m.input.doc.session
	var described struct{ Node struct{ BackendNodeID int } }
	if err := m.in.frames.withNode(ctx, m.input, "DOM.describeNode", object{}, &described); err != nil {
		return nil, err
	}
	var inPage struct{ Object remote }
	if err := t.call(ctx, session, "DOM.resolveNode", object{"backendNodeId": described.Node.BackendNodeID}, &inPage); err != nil {
		return nil, err
	}
	defer t.send(session, "Runtime.releaseObject", object{"objectId": inPage.Object.ObjectID})
	answer, err := evaluated(ctx, t.send(session, "Runtime.callFunctionOn", object{
		"objectId": inPage.Object.ObjectID, "returnByValue": true, "arguments": []object{{"value": c}},
		"functionDeclaration": "function(change) {\n" + codeScript + "return useCodeModel(this, change) }",
	}))
	return decode[*modelState](answer.Value), err
}

func (m modelEditor) read(ctx context.Context) (string, error) {
	held, err := m.use(ctx, nil)
	if held == nil {
		return "", cmp.Or[error](err, staleRef(m.input.ref))
	}
	return held.Text, nil
}

func (m modelEditor) write(ctx context.Context, now, wanted string) error {
	held, err := m.use(ctx, new(oneChange(now, wanted)))
	if held != nil && held.ReadOnly {
		return errors.New("the editor is read-only")
	}
	return err
}

// clipboardEditor is for a code editor that keeps its model to itself, as Monaco does. Its text is selected, and then
// copied or pasted over by events that never reach the system's clipboard. The caret ends up at the end.
type clipboardEditor struct {
	in    *Input
	input element
}

func (c clipboardEditor) selectAll(ctx context.Context) error {
	if err := c.in.frames.askAbout(ctx, c.input, nil, "focusOn"); err != nil {
		return err
	}
	return c.in.PressNamed(ctx, shortcutKey(runtime.GOOS)+"+a")
}

func (c clipboardEditor) read(ctx context.Context) (text string, err error) {
	if err := c.selectAll(ctx); err != nil {
		return "", err
	}
	err = c.in.frames.askAbout(ctx, c.input, &text, "copyText")
	// With everything left selected, the next key would wipe it out, so this follows a failure too.
	unselectErr := c.in.PressNamed(ctx, "ArrowRight")
	return text, cmp.Or(err, unselectErr)
}

func (c clipboardEditor) write(ctx context.Context, _, wanted string) error {
	if err := c.selectAll(ctx); err != nil {
		return err
	}
	if wanted == "" {
		return c.in.typeOver(ctx, "")
	}
	if err := c.in.frames.askAbout(ctx, c.input, nil, "pasteText", wanted); err != nil {
		return err
	}
	c.in.frames.awaitPaint(ctx, c.input.doc) // moving the selection would call off a paste that is still being prepared
	return nil
}
