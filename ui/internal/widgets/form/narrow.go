package form

import (
	"slices"

	"cic/session/schema"
)

// narrow fits an object's members to the alternative that its values have chosen: which apply, as what, and which are
// required.
func (form *Form) narrow(f *field) {
	if f.kind() != object {
		return
	}
	values := map[string]string{}
	if f.shape.Given(values) == f.shape {
		return
	}
	// A choice depends only on the choices above it, or it could never be changed to lead elsewhere.
	chosen, choices := map[string]string{}, map[*field]*schema.Node{}
	var soFar *schema.Node
	for _, child := range f.children {
		declared := f.shape.Property(child.name())
		isChoice := declared != nil && !slices.ContainsFunc(shapesOf(declared), func(s *schema.Node) bool { return s.Choices == nil })
		if isChoice {
			if soFar == nil {
				soFar = f.shape.Given(chosen)
			}
			choices[child] = soFar.Property(child.name())
		}
		if value := child.value(form.relevant); value != nil {
			values[child.name()] = schema.Plain(value)
			if isChoice {
				chosen[child.name()] = schema.Plain(value)
			}
			if isChoice && soFar.DependsOn(child.name()) {
				soFar = nil
			}
		}
	}
	given := f.shape.Given(values)
	for _, child := range f.children {
		if child.keyEditor != nil {
			continue
		}
		property := given.Named(child.key)
		child.ruledOut, child.required = property.Node == nil, false
		if child.ruledOut {
			continue
		}
		if choices[child] != nil {
			property.Node = choices[child]
		}
		form.reshape(child, property.Node)
		child.required, child.when = property.Required, property.When
	}
}

// reshape gives a field another schema. Text that was typed is read anew, and any other value stays what it is.
func (form *Form) reshape(f *field, node *schema.Node) {
	if f.node == node {
		return
	}
	value, editor, wasText := f.value(form.relevant), f.editor, f.kind() <= number
	f.node, f.shapes = node, shapesOf(node)
	f.become(f.shapes[0])
	switch {
	case f.typed && wasText && f.kind() <= number:
		f.editor, f.set = editor, editor.Text() != ""
	case value != nil:
		f.load(value)
	}
}
