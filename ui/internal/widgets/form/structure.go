package form

import (
	"slices"
)

// The methods here change the form's structure. Each Can… says why its operation does not apply, or is empty.

const notInJSON = "the call is being edited as JSON"

func (form *Form) nearest(test func(*field) bool) *field {
	for f := form.focus.field; f != nil && !form.Raw(); f = f.parent {
		if test(f) {
			return f
		}
	}
	return nil
}

func reason(applies bool, otherwise string) string {
	if applies {
		return ""
	}
	return otherwise
}

// CanAdd goes with Add.
func (form *Form) CanAdd() string {
	return reason(form.nearest((*field).grows) != nil, "the focus is not in a list or a map")
}

// Add appends to the nearest list or map, and focuses the new entry.
func (form *Form) Add() {
	holder := form.nearest((*field).grows)
	if holder == nil {
		return
	}
	child := holder.add("")
	form.focus = stop{child, child.keyEditor != nil}
	if child.keyEditor == nil && child.children != nil {
		form.Step(1)
	}
	form.settle()
}

// CanRemove goes with Remove.
func (form *Form) CanRemove() string {
	return reason(form.nearest((*field).removable) != nil, "the focus is not in an entry of a list or a map")
}

// Remove deletes the nearest entry of a list or a map.
func (form *Form) Remove() {
	entry := form.nearest((*field).removable)
	if entry == nil {
		return
	}
	entry.parent.children = slices.DeleteFunc(entry.parent.children, func(f *field) bool { return f == entry })
	form.focus = stop{field: entry.parent}
	form.settle()
}

// Shift moves the nearest entry of a list or a map up or down among its neighbours.
func (form *Form) Shift(direction int) {
	entry := form.nearest((*field).removable)
	if entry == nil {
		return
	}
	entries := entry.parent.children
	from := slices.Index(entries, entry)
	if to := from + direction; to >= 0 && to < len(entries) && entries[to].removable() {
		entries[from], entries[to] = entries[to], entries[from]
	}
}

// CanUnset goes with ToggleSet.
func (form *Form) CanUnset() string { return reason(!form.Raw(), notInJSON) }

// ToggleSet takes the focused value away, or gives an unset field its empty value.
func (form *Form) ToggleSet() {
	switch f := form.focus; {
	case f.set || f.value(form.relevant) != nil:
		f.clear()
	case f.kind() == number || f.kind() == rawJSON:
	default:
		f.open()
	}
	form.settle()
}

// CanRetype goes with Retype.
func (form *Form) CanRetype() string {
	return reason(!form.Raw() && len(form.focus.shapes) > 1, "this field has only one type")
}

// Retype gives the focused field the next of its types, and keeps its text.
func (form *Form) Retype() {
	f := form.focus
	typed := f.editor.Text()
	if f.kind() > number {
		typed = ""
	}
	f.become(f.shapes[(slices.Index(f.shapes, f.shape)+1)%len(f.shapes)])
	if f.kind() <= number {
		f.editor.SetText(typed)
		f.set = typed != ""
	} else {
		f.open()
	}
	form.settle()
}
