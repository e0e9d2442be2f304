// Package form turns any JSON Schema into a form. It knows nothing of browsers: that comes in through Assistant.
package form

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"

	tea "github.com/charmbracelet/bubbletea"

	"cic/session"
	"cic/session/schema"
	"cic/ui/internal/widgets/input"
)

// Place is where a field stands in a call.
type Place struct{ field *field }

// Key is the name of the field, or of the nearest member that holds it. It is empty for the whole call.
func (p Place) Key() string {
	for f := p.field; f != nil; f = f.parent {
		if f.name() != "" {
			return f.name()
		}
	}
	return ""
}

// Parent returns the place that holds this one.
func (p Place) Parent() (Place, bool) { return Place{p.field.parent}, p.field.parent != nil }

// Text is the field's value as a person would write it.
func (p Place) Text() string {
	return schema.Plain(p.field.value(func(*field) bool { return true }))
}

// Sibling is the Text of another member of the same object.
func (p Place) Sibling(key string) string {
	if parent := p.field.parent; parent != nil && parent.child(key) != nil {
		return Place{parent.child(key)}.Text()
	}
	return ""
}

// Suggestion is a value that a field could take.
type Suggestion struct{ Value, Label string }

// Assistant adds what a schema does not say.
type Assistant interface {
	// Suggest lists values for a field.
	Suggest(Place) []Suggestion
	// Need tells whether a field matters, given the others, and whether it must then be set.
	Need(Place) (relevant, required bool)
	// Shape gives a better schema for an object, or nil, and the members to fill in when that schema changes.
	Shape(Place) (*schema.Node, json.RawMessage)
	// TakesPassword tells whether a field's text must not be shown.
	TakesPassword(Place) bool
	// Passwords gives the byte ranges of a call's JSON that must not be shown.
	Passwords(call string) [][2]int
}

// Form edits the arguments of one tool.
type Form struct {
	Tool session.Tool
	// Preface, if set, stands above the fields.
	Preface string
	// Offered holds, by a member's name, the values that the server suggests for it.
	Offered   map[string][]string
	assistant Assistant
	root      *field
	focus     stop
	// whole is set while the call is edited as JSON.
	whole *input.Editor
	// checking is set once a send has failed, so that errors then follow each edit.
	checking    bool
	top         int
	lineOf      []stop // what each drawn line belongs to
	prefaceRows int
}

// stop is a place that takes the focus: a field's value, or the name of a member.
type stop struct {
	*field
	onKey bool
}

// New opens a form on the given arguments, which are a JSON object.
func New(tool session.Tool, arguments json.RawMessage, assistant Assistant) *Form {
	form := &Form{Tool: tool, assistant: assistant}
	form.root = newField(nil, "", schema.Parse(tool.InputSchema), true)
	if members, _ := schema.Members(arguments); members != nil {
		form.root.load(arguments)
		form.root.fillRequired()
	}
	form.settle()
	stops := form.stops()
	first := slices.IndexFunc(stops, func(s stop) bool {
		return form.required(s.field) && s.children == nil && s.value(form.relevant) == nil
	})
	if first < 0 {
		first = slices.IndexFunc(stops, func(s stop) bool { return s.value(form.relevant) == nil })
	}
	form.focus = stops[max(0, first)]
	return form
}

// fillRequired restores the constants and the open objects that a blank form starts with.
func (f *field) fillRequired() {
	for _, child := range f.children {
		if !child.set {
			child.become(child.shape)
		}
	}
}

func (form *Form) relevant(f *field) bool {
	relevant, _ := form.assistant.Need(Place{f})
	applies := relevant && (!f.ruledOut || f.value(form.relevant) != nil)
	return applies || f.keyEditor != nil
}

func (form *Form) required(f *field) bool {
	_, required := form.assistant.Need(Place{f})
	return required || f.required
}

// visit walks the fields that show, parents first.
func (form *Form) visit(f *field, do func(*field)) {
	do(f)
	for _, child := range f.children {
		if form.relevant(child) {
			form.visit(child, do)
		}
	}
}

func (form *Form) stops() []stop {
	var stops []stop
	form.visit(form.root, func(f *field) {
		if f.keyEditor != nil {
			stops = append(stops, stop{f, true})
		}
		// The call itself needs a row only if there is something to do to it.
		editable := f.grows() || len(f.shapes) > 1
		if f.parent != nil || editable || f.children == nil {
			stops = append(stops, stop{f, false})
		}
	})
	if stops == nil {
		return []stop{{form.root, false}}
	}
	return stops
}

// settle applies what follows from an edit.
func (form *Form) settle() {
	form.visit(form.root, func(f *field) {
		shape, prefill := form.assistant.Shape(Place{f})
		if shape == nil || shape == f.node {
			return
		}
		members, _ := schema.Members(prefill)
		kept, _ := schema.Members(f.value(form.relevant))
		if f.node.Properties != nil { // the old shape's members mean nothing to the new one
			kept = slices.DeleteFunc(kept, func(m schema.Member) bool { return shape.Property(m.Key) == nil })
		}
		f.node, f.shapes = shape, shapesOf(shape)
		f.load(schema.Object(append(members, kept...)))
	})
	form.visit(form.root, form.narrow)
	form.visit(form.root, func(f *field) { f.editor.Masked = form.assistant.TakesPassword(Place{f}) })
	if stops := form.stops(); !slices.Contains(stops, form.focus) {
		form.focus = stops[0]
	}
	if form.checking {
		form.check()
	}
}

// JSON is the call as it stands, without whatever is not yet a value.
func (form *Form) JSON() json.RawMessage {
	if form.whole != nil {
		return json.RawMessage(form.whole.Text())
	}
	if value := form.root.value(form.relevant); value != nil {
		return value
	}
	return json.RawMessage("{}")
}

// HoldsPassword reports whether the call must be kept out of the log and the drafts.
func (form *Form) HoldsPassword() bool { return form.assistant.Passwords(string(form.JSON())) != nil }

// Arguments returns what to send, or shows the errors and focuses the first. A call edited as JSON is only checked for
// being an object, so that a tool can be tried against its own schema.
func (form *Form) Arguments() (json.RawMessage, error) {
	if form.whole != nil {
		var members map[string]json.RawMessage
		if err := json.Unmarshal(form.JSON(), &members); err != nil || members == nil {
			return nil, fmt.Errorf("the call is not a JSON object: %w", cmp.Or(err, errors.New("it is null")))
		}
		return compact(form.JSON()), nil
	}
	form.checking = true
	form.check()
	return form.JSON(), form.firstProblem()
}

func (form *Form) firstProblem() error {
	for _, s := range append(form.stops(), stop{field: form.root}) {
		if s.problem != "" {
			if s.parent != nil {
				form.focus = s
			}
			return errors.New(strings.TrimPrefix(Place{s.field}.Key()+": "+s.problem, ": "))
		}
	}
	return nil
}

// Raw reports whether the whole call is being edited as JSON.
func (form *Form) Raw() bool { return form.whole != nil }

// ToggleRaw switches between the fields and JSON. It refuses when the other side could not hold what has been typed.
func (form *Form) ToggleRaw() error {
	if form.whole == nil {
		form.visit(form.root, func(f *field) { f.problem = f.malformed() })
		if err := form.firstProblem(); err != nil {
			return err
		}
		form.whole = input.New(indented(form.JSON()))
		form.whole.Passwords = form.assistant.Passwords
		return nil
	}
	arguments, err := form.Arguments()
	if err != nil {
		return err
	}
	form.whole = nil
	form.root.load(arguments)
	form.settle()
	return nil
}

// Move shifts the focus by fields. In text of several lines, a single step moves the cursor first.
func (form *Form) Move(fields int) {
	editor := form.Editor()
	byOne := fields == 1 || fields == -1
	movedInText := editor != nil && byOne && editor.MoveLine(fields)
	if movedInText || form.Raw() {
		return
	}
	stops := form.stops()
	form.focus = stops[max(0, min(slices.Index(stops, form.focus)+fields, len(stops)-1))]
}

// Step goes to the next or the previous field, around the ends.
func (form *Form) Step(direction int) {
	stops := form.stops()
	form.focus = stops[(slices.Index(stops, form.focus)+direction+len(stops))%len(stops)]
}

// Editor returns the text under the focus, or nil.
func (form *Form) Editor() *input.Editor {
	switch f := form.focus; {
	case form.whole != nil:
		return form.whole
	case f.onKey:
		return f.keyEditor
	case f.kind() <= number:
		return f.editor
	}
	return nil
}

// Secret reports whether what is being typed may be a password.
func (form *Form) Secret() bool { return form.Editor() != nil && form.Editor().Secret() }

// SetText replaces the value under the focus.
func (form *Form) SetText(value string) {
	if editor := form.Editor(); editor != nil {
		editor.SetText(value)
		form.focus.set = form.focus.set || !form.Raw() && !form.focus.onKey
		form.settle()
	}
}

// Suggestions lists values for the field under the focus.
func (form *Form) Suggestions() []Suggestion {
	if form.Editor() == nil || form.Raw() || form.focus.onKey {
		return nil
	}
	suggestions := form.assistant.Suggest(Place{form.focus.field})
	for _, value := range form.Offered[form.focus.key] {
		suggestions = append(suggestions, Suggestion{value, value})
	}
	return suggestions
}

// Typing names the member whose text has the focus. It is empty if there is none, or if that text may be a password.
func (form *Form) Typing() string {
	if form.Editor() == nil || form.Raw() || form.Secret() {
		return ""
	}
	return form.focus.key
}

// Key edits the field under the focus.
func (form *Form) Key(key tea.KeyMsg) {
	defer form.settle()
	f := form.focus
	switch editor := form.Editor(); {
	case form.Raw() || f.onKey:
		editor.Key(key)
	case editor != nil:
		before := editor.Text()
		editor.Key(key)
		if editor.Text() != before {
			f.set, f.typed = editor.Text() != "" || f.kind() == text, true
		} else if before == "" && key.Type == tea.KeyBackspace {
			f.set = false
		}
	case f.kind() == choice:
		f.choose(key)
	case key.Type == tea.KeySpace || key.Type == tea.KeyRight:
		f.open()
		addsEntry := key.Type == tea.KeySpace && f.shape.Properties == nil
		if f.kind() == array || f.children == nil || addsEntry {
			form.Add()
		}
	}
}

// choose steps through the choices, with "unset" between the last and the first, or finds one by its first letters.
func (f *field) choose(key tea.KeyMsg) {
	count, at := len(f.shape.Choices), -1
	if f.set {
		at = f.chosen
	}
	switch key.Type {
	case tea.KeyRight, tea.KeySpace:
		at++
	case tea.KeyLeft:
		at--
		if at < -1 {
			at = count - 1
		}
	case tea.KeyBackspace, tea.KeyDelete:
		at = count
	case tea.KeyRunes:
		// The editor holds the letters typed so far.
		for _, typed := range []string{f.editor.Text() + string(key.Runes), string(key.Runes)} {
			found := slices.IndexFunc(f.shape.Choices, func(c json.RawMessage) bool { return schema.Plain(c) == typed })
			if found < 0 {
				found = slices.IndexFunc(f.shape.Choices, func(c json.RawMessage) bool {
					return strings.HasPrefix(strings.ToLower(schema.Plain(c)), strings.ToLower(typed))
				})
			}
			if found >= 0 {
				f.editor.SetText(typed)
				f.set, f.chosen = true, found
				return
			}
		}
	}
	f.editor.SetText("")
	f.set = at >= 0 && at < count
	if f.set {
		f.chosen = at
	}
}
