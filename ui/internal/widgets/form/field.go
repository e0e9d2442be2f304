package form

import (
	"bytes"
	"encoding/json"
	"slices"
	"strings"

	"cic/session/schema"
	"cic/ui/internal/widgets/input"
)

// kind is the control that edits a value.
type kind int

const (
	rawJSON kind = iota
	text
	number
	choice
	object
	array
	tuple
)

// eagerDepth stops a schema that requires itself from unfolding for ever.
const eagerDepth = 6

// field is one value of a call, and the control for it.
type field struct {
	parent   *field
	key      string
	required bool
	// ruledOut is set for a member of an alternative that its neighbours' values have not chosen. when says what would.
	ruledOut bool
	when     string
	// keyEditor is set for a member whose name the user chooses.
	keyEditor *input.Editor
	node      *schema.Node
	// shapes are the forms that the value may take, and shape the one it has now.
	shapes []*schema.Node
	shape  *schema.Node

	// set tells an empty value from no value.
	set    bool
	editor *input.Editor
	// typed is set once the editor has been typed in.
	typed    bool
	chosen   int
	children []*field
	// declared holds the first children, which are the shape's properties, by name.
	declared map[string]*field
	problem  string
}

func newField(parent *field, key string, node *schema.Node, required bool) *field {
	f := &field{parent: parent, key: key, node: node, required: required, shapes: shapesOf(node)}
	f.become(f.shapes[0])
	return f
}

// shapesOf flattens variants, and gathers all those that are fixed values into one list to choose from.
func shapesOf(node *schema.Node) []*schema.Node {
	var shapes []*schema.Node
	seen, offered := map[*schema.Node]bool{}, map[string]bool{}
	fixed := &schema.Node{}
	var walk func(*schema.Node)
	walk = func(n *schema.Node) {
		if seen[n] {
			return
		}
		seen[n] = true
		choices := n.Choices
		switch {
		case choices != nil:
		case n.Type == "boolean":
			choices = []json.RawMessage{json.RawMessage("true"), json.RawMessage("false")}
		case n.Type == "null":
			choices = []json.RawMessage{json.RawMessage("null")}
		case n.Variants == nil:
			shapes = append(shapes, n)
		}
		if choices != nil && fixed.Choices == nil {
			shapes = append(shapes, fixed)
		}
		for _, choice := range choices {
			if value := string(compact(choice)); !offered[value] { // alternatives often share one
				fixed.Choices, offered[value] = append(fixed.Choices, choice), true
			}
		}
		for _, variant := range n.Variants {
			walk(variant)
		}
	}
	walk(node)
	if shapes == nil {
		return []*schema.Node{{}}
	}
	return shapes
}

func (f *field) kind() kind {
	switch s := f.shape; {
	case s.Choices != nil:
		return choice
	case s.Tuple != nil:
		return tuple
	case s.Type == "string":
		return text
	case s.Type == "number" || s.Type == "integer":
		return number
	case s.Type == "object":
		return object
	case s.Type == "array":
		return array
	}
	return rawJSON
}

func (f *field) depth() int {
	if f.parent == nil {
		return 0
	}
	return f.parent.depth() + 1
}

// become gives the field a shape and no value, except what a required field needs anyway.
func (f *field) become(shape *schema.Node) {
	f.shape, f.set, f.children, f.chosen, f.editor = shape, false, nil, 0, input.New("")
	eager := f.depth() < eagerDepth
	switch k := f.kind(); {
	case k == tuple && eager:
		f.unfold()
	case k == object && f.required && eager, k == choice && f.required && len(shape.Choices) == 1:
		f.open()
	}
}

// open gives an unset field its empty value.
func (f *field) open() {
	f.set = true
	if f.children == nil {
		f.unfold()
	}
}

func (f *field) unfold() {
	f.declared = make(map[string]*field, len(f.shape.Properties))
	for _, property := range f.shape.Properties {
		child := newField(f, property.Name, property.Node, property.Required)
		child.when, f.declared[property.Name] = property.When, child
		f.children = append(f.children, child)
	}
	for _, node := range f.shape.Tuple {
		f.children = append(f.children, newField(f, "", node, true))
	}
}

// clear takes the value away.
func (f *field) clear() {
	shape := f.shape
	if !slices.Contains(f.shapes, shape) {
		shape = f.shapes[0]
	}
	f.become(shape)
	if f.kind() != tuple && f.parent != nil {
		f.set, f.children = false, nil
	}
}

// grows reports whether items or members can be added.
func (f *field) grows() bool { return f.shape.Rest != nil && f.shape.Choices == nil }

// removable reports whether the field is an item or a member that was added.
func (f *field) removable() bool {
	return f.keyEditor != nil || f.parent != nil && f.parent.kind() == array
}

// add appends an item or a member without a value.
func (f *field) add(key string) *field {
	f.open()
	node := f.shape.Rest
	if node == nil {
		node = &schema.Node{}
	}
	child := newField(f, "", node, true)
	if f.kind() == object {
		child.keyEditor = input.New(key)
	}
	f.children = append(f.children, child)
	return child
}

func (f *field) name() string {
	if f.keyEditor != nil {
		return f.keyEditor.Text()
	}
	return f.key
}

func (f *field) child(key string) *field {
	if f.children == nil {
		return nil
	}
	if child := f.declared[key]; child != nil {
		return child
	}
	for _, child := range f.children[len(f.declared):] {
		if child.name() == key {
			return child
		}
	}
	return nil
}

// load takes a JSON value. One that fits no shape is kept as raw JSON, so nothing is ever lost.
func (f *field) load(value json.RawMessage) {
	best, bestFit := &schema.Node{}, 0
	for _, shape := range f.shapes {
		if fit := fitness(shape, value); fit > bestFit {
			best, bestFit = shape, fit
		}
	}
	f.become(best)
	f.open()
	switch f.kind() {
	case text:
		f.editor.SetText(schema.Plain(value))
	case choice:
		f.chosen = choiceIndex(best, value)
	case object:
		f.loadMembers(value)
	case array, tuple:
		for i, item := range items(value) {
			if f.kind() == array {
				f.add("")
			}
			f.children[i].load(item)
		}
	default:
		f.editor.SetText(string(compact(value)))
	}
}

func (f *field) loadMembers(value json.RawMessage) {
	for _, child := range f.children {
		child.clear()
	}
	members, _ := schema.Members(value)
	for _, member := range members {
		child := f.child(member.Key)
		if child == nil {
			child = f.add(member.Key)
		}
		child.load(member.Value)
	}
}

// fitness is 0 if the shape cannot hold the value, and higher the more of an object's members it declares.
func fitness(shape *schema.Node, value json.RawMessage) int {
	value = bytes.TrimSpace(value)
	fits := false
	switch first := value[0]; {
	case shape.Choices != nil:
		return 2 * min(1, choiceIndex(shape, value)+1)
	case shape.Tuple != nil:
		fits = first == '[' && len(items(value)) == len(shape.Tuple)
	case shape.Type == "string":
		// Decoding turns half a surrogate pair into U+FFFD.
		fits = first == '"' && !strings.ContainsRune(schema.Plain(value), '\ufffd')
	case shape.Type == "number" || shape.Type == "integer":
		fits = first == '-' || first >= '0' && first <= '9'
	case shape.Type == "array":
		fits = first == '['
	case shape.Type == "object" && first == '{':
		fit := 1
		members, _ := schema.Members(value)
		for _, member := range members {
			if property := shape.Property(member.Key); property != nil {
				if fit++; choiceIndex(property, member.Value) >= 0 {
					fit += 10 // a constant that tells the variants apart
				}
			}
		}
		return fit
	}
	if fits {
		return 1
	}
	return 0
}

func choiceIndex(shape *schema.Node, value json.RawMessage) int {
	return slices.IndexFunc(shape.Choices, func(c json.RawMessage) bool { return bytes.Equal(compact(c), compact(value)) })
}

func items(value json.RawMessage) (all []json.RawMessage) {
	_ = json.Unmarshal(value, &all) // anything else has no items
	return all
}

func compact(value json.RawMessage) json.RawMessage {
	var out bytes.Buffer
	if json.Compact(&out, value) != nil {
		return nil
	}
	return out.Bytes()
}

// value is the field as JSON. It is nil if the field is unset, or holds text that is not yet a value.
func (f *field) value(relevant func(*field) bool) json.RawMessage {
	var members []schema.Member
	var values []string
	for _, child := range f.children {
		if value := child.value(relevant); value != nil && relevant(child) {
			members, values = append(members, schema.Member{Key: child.name(), Value: value}), append(values, string(value))
		}
	}
	switch k := f.kind(); {
	case !f.set && values == nil:
		return nil
	case k == text:
		return schema.String(f.editor.Text())
	case k == choice:
		return compact(f.shape.Choices[f.chosen])
	case k == object:
		return schema.Object(members)
	case k == array || k == tuple:
		return json.RawMessage("[" + strings.Join(values, ",") + "]")
	}
	value := compact(json.RawMessage(f.editor.Text()))
	if value == nil || f.kind() == number && fitness(f.shape, value) == 0 {
		return nil
	}
	return value
}
