package form

import (
	"slices"
	"strconv"
	"strings"

	"cic/ui/internal/widgets/form/validate"
)

// check puts each error with its field: first what keeps a field from being a value, then what the schema forbids.
func (form *Form) check() {
	clean := true
	form.visit(form.root, func(f *field) {
		f.problem = f.malformed()
		if f.problem == "" && form.missing(f) {
			f.problem = "needs a value"
		}
		clean = clean && f.problem == ""
	})
	if !clean {
		return
	}
	for _, violation := range validate.Check(form.Tool.InputSchema, form.JSON()) {
		f := form.root.at(violation.Path)
		if violation.Missing != nil && form.markMissing(f, violation.Missing) {
			continue
		}
		if f.problem == "" {
			f.problem = violation.Message
		}
	}
}

// markMissing is for the members that only a condition requires, since missing has judged the rest. It lets a default
// stand in, and reports false if a member has no field to carry the error.
func (form *Form) markMissing(f *field, keys []string) bool {
	if slices.ContainsFunc(keys, func(key string) bool { return f.child(key) == nil || !form.relevant(f.child(key)) }) {
		return false
	}
	for _, key := range keys {
		if child := f.child(key); child.node.Default == nil {
			child.problem = "needs a value, as the other fields stand"
		}
	}
	return true
}

func (f *field) malformed() string {
	typed := strings.TrimSpace(f.editor.Text())
	switch {
	case f.keyEditor != nil && f.parent.child(f.name()) != f:
		return "this name is used twice"
	case f.kind() > number || typed == "" || f.value(nil) != nil:
		return ""
	case f.kind() == number:
		return "is not a number"
	}
	return "is not JSON; text needs double quotes"
}

func (form *Form) missing(f *field) bool {
	if f.parent == nil || !form.required(f) || f.value(form.relevant) != nil {
		return false
	}
	if f.parent.kind() == tuple {
		return f.parent.value(form.relevant) != nil
	}
	return f.node.Default == nil || f.removable()
}

// at finds the field at a JSON path, or the deepest one on the way to it.
func (f *field) at(path []string) *field {
	if len(path) == 0 {
		return f
	}
	next := f.child(path[0])
	if i, err := strconv.Atoi(path[0]); f.kind() != object && err == nil && i < len(f.children) {
		next = f.children[i]
	}
	if next == nil {
		return f
	}
	return next.at(path[1:])
}
