package form

import (
	"bytes"
	"errors"
	"slices"
	"strconv"
	"strings"

	"github.com/santhosh-tekuri/jsonschema/v6"
	violation "github.com/santhosh-tekuri/jsonschema/v6/kind"
	"golang.org/x/text/language"
	"golang.org/x/text/message"
)

// check puts each error with its field: first what keeps a field from being a value, then what the schema forbids.
func (form *Form) check() {
	clean := true
	form.visit(form.root, func(f *field) {
		if f.problem = f.malformed(); f.problem == "" && form.missing(f) {
			f.problem = "needs a value"
		}
		clean = clean && f.problem == ""
	})
	if !clean {
		return
	}
	for _, cause := range validate(form.Tool.InputSchema, form.JSON()) {
		f := form.root.at(cause.InstanceLocation)
		// missing has judged the declared ones, and lets a default stand in.
		if required, ok := cause.ErrorKind.(*violation.Required); ok &&
			!slices.ContainsFunc(required.Missing, func(key string) bool { return f.child(key) == nil }) {
			continue
		}
		if f.problem == "" {
			f.problem = cause.ErrorKind.LocalizedString(message.NewPrinter(language.English))
		}
	}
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

// validate returns the innermost violations. A schema that does not compile has none: it must not block the call.
func validate(inputSchema, arguments []byte) []*jsonschema.ValidationError {
	const name = "mem:tool"
	document, schemaErr := jsonschema.UnmarshalJSON(bytes.NewReader(inputSchema))
	value, valueErr := jsonschema.UnmarshalJSON(bytes.NewReader(arguments))
	compiler := jsonschema.NewCompiler()
	compiler.UseLoader(jsonschema.SchemeURLLoader{}) // the default one follows file: references
	if schemaErr != nil || valueErr != nil || compiler.AddResource(name, document) != nil {
		return nil
	}
	compiled, err := compiler.Compile(name)
	if err != nil {
		return nil
	}
	failure, _ := errors.AsType[*jsonschema.ValidationError](compiled.Validate(value))
	return innermost(failure)
}

func innermost(failure *jsonschema.ValidationError) []*jsonschema.ValidationError {
	if failure == nil {
		return nil
	}
	if _, circular := failure.ErrorKind.(*violation.RefCycle); circular {
		return nil // the schema's fault, not the call's
	}
	if len(failure.Causes) == 0 {
		return []*jsonschema.ValidationError{failure}
	}
	var all, telling []*jsonschema.ValidationError
	for _, cause := range failure.Causes {
		all = append(all, innermost(cause)...)
	}
	switch failure.ErrorKind.(type) {
	case *violation.AnyOf, *violation.OneOf:
		// That a value is not of the other variants' types goes without saying.
		for _, cause := range all {
			if _, wrongType := cause.ErrorKind.(*violation.Type); !wrongType {
				telling = append(telling, cause)
			}
		}
	}
	if telling != nil {
		return telling[:1]
	}
	return all
}
