// Package validate checks a JSON value against a JSON Schema, from draft 4 to 2020-12.
//
// It is our own because the Go libraries either compile their meta-schemas when the program starts, which took half of
// every command's time, or report one violation without its place. Whatever it cannot understand forbids nothing: a
// reference to another document, a pattern that Go cannot compile, a keyword of the wrong type.
package validate

import (
	"bytes"
	"encoding/json"
	"fmt"
	"net/url"
	"slices"
	"strconv"
	"strings"
)

// Violation is one way in which a value breaks its schema.
type Violation struct {
	// Path leads to the value at fault, by keys and indexes.
	Path    []string
	Message string
	// Missing holds the required properties that an object lacks, if that is the fault.
	Missing   []string
	wrongType bool
	// wrongValue marks a value that is not the only one allowed, which is how variants are told apart.
	wrongValue bool
}

// excludes reports whether the violation shows that the value at path was meant for another variant.
func (v Violation) excludes(path []string) bool {
	return v.wrongValue || v.wrongType && len(v.Path) == len(path)
}

// maxSteps ends the check of a schema whose alternatives multiply without bound.
const maxSteps = 200_000

// Check returns the innermost violations. There are none if either argument is not JSON.
func Check(schema, value []byte) []Violation {
	root, schemaOK := decode(schema)
	instance, valueOK := decode(value)
	if !schemaOK || !valueOK {
		return nil
	}
	draft, _ := as[object](root)["$schema"].(string)
	c := &checker{root: root, old: strings.Contains(draft, "/draft-0"), entered: map[string]bool{}}
	found := c.check(root, instance, nil)
	if c.abandoned {
		return nil
	}
	return found.violations
}

// A JSON value of unknown shape is nil, a bool, a string, a json.Number, a list or an object.
type (
	object = map[string]any
	list   = []any
)

func decode(text []byte) (value any, ok bool) {
	decoder := json.NewDecoder(bytes.NewReader(text))
	decoder.UseNumber()
	err := decoder.Decode(&value)
	return value, err == nil
}

func as[T object | list | string | bool](value any) T {
	typed, _ := value.(T)
	return typed
}

type checker struct {
	root any
	// old is set up to draft 7, where formats are binding and a $ref hides the keywords beside it.
	old bool
	// entered holds the references being followed, each with its value's path.
	entered map[string]bool
	steps   int
	// abandoned says that the schema is circular or too large, which is no fault of the value.
	abandoned bool
}

// verdict is what one schema says of one value.
type verdict struct {
	path       []string
	violations []Violation
	// covered holds the keys or indexes that some keyword has judged, for unevaluatedProperties and unevaluatedItems.
	covered []string
}

func (v *verdict) fail(format string, args ...any) {
	v.violations = append(v.violations, Violation{Path: v.path, Message: fmt.Sprintf(format, args...)})
}

func (v *verdict) add(other verdict) {
	v.violations = append(v.violations, other.violations...)
	v.covered = append(v.covered, other.covered...)
}

func (v *verdict) passed() bool { return len(v.violations) == 0 }

func (c *checker) check(schema, value any, path []string) verdict {
	v := verdict{path: path}
	c.steps++
	c.abandoned = c.abandoned || c.steps > maxSteps
	if schema == false {
		v.fail("is not allowed")
	}
	s := as[object](schema)
	if s == nil || c.abandoned {
		return v
	}
	if pointer := as[string](s["$ref"]); pointer != "" {
		v.add(c.follow(pointer, value, path))
		if c.old {
			return v
		}
	}
	if !v.checkKind(s, value) {
		return v
	}
	c.checkAlternatives(&v, s, value)
	switch typed := value.(type) {
	case json.Number:
		v.checkNumber(s, typed)
	case string:
		v.checkString(s, typed, c.old)
	case list:
		c.checkList(&v, s, typed)
	case object:
		c.checkObject(&v, s, typed)
	}
	return v
}

func (c *checker) follow(pointer string, value any, path []string) verdict {
	visit := fmt.Sprintf("%q %q", pointer, path)
	c.abandoned = c.abandoned || c.entered[visit]
	c.entered[visit] = true
	defer delete(c.entered, visit)
	return c.check(c.lookUp(pointer), value, path)
}

func (c *checker) lookUp(pointer string) any {
	pointer, err := url.PathUnescape(pointer)
	steps := strings.Split(pointer, "/")
	if err != nil || steps[0] != "#" {
		return nil
	}
	at := c.root
	for _, step := range steps[1:] {
		if i, err := strconv.Atoi(step); err == nil && i >= 0 && i < len(as[list](at)) {
			at = as[list](at)[i]
		} else {
			at = as[object](at)[strings.NewReplacer("~1", "/", "~0", "~").Replace(step)]
		}
	}
	return at
}

func (c *checker) checkAlternatives(v *verdict, s object, value any) {
	for _, part := range as[list](s["allOf"]) {
		v.add(c.check(part, value, v.path))
	}
	for _, keyword := range []string{"anyOf", "oneOf"} {
		var failures, meant []Violation
		matches := 0
		for _, variant := range as[list](s[keyword]) {
			tried := c.check(variant, value, v.path)
			failures = append(failures, tried.violations...)
			if meant == nil && !slices.ContainsFunc(tried.violations, func(fault Violation) bool { return fault.excludes(v.path) }) {
				meant = tried.violations
			}
			if tried.passed() {
				matches++
				v.add(tried)
			}
		}
		// That a value is not of the other variants' types goes without saying.
		telling := slices.IndexFunc(failures, func(failure Violation) bool { return !failure.wrongType })
		switch {
		case matches > 1 && keyword == "oneOf":
			v.fail("oneOf: matches %d variants, want 1", matches)
		case matches == 0 && meant != nil:
			v.violations = append(v.violations, meant[0])
		case matches == 0 && telling >= 0:
			v.violations = append(v.violations, failures[telling])
		case matches == 0:
			v.violations = append(v.violations, failures...)
		}
	}
	if s["not"] != nil && c.passes(s["not"], value, v.path) {
		v.fail("not: matches what the schema forbids")
	}
	if s["if"] == nil {
		return
	}
	if condition := c.check(s["if"], value, v.path); condition.passed() {
		v.add(condition)
		v.add(c.check(s["then"], value, v.path))
	} else {
		v.add(c.check(s["else"], value, v.path))
	}
}

func (c *checker) passes(schema, value any, path []string) bool {
	tried := c.check(schema, value, path)
	return tried.passed()
}
