package tsclient

import (
	"bytes"
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"unicode"

	"cic/session/schema"
)

// typeWriter declares types. A shape that is used more than once in a schema, as a recursive one is, gets a name.
type typeWriter struct {
	out   strings.Builder
	names names

	// These are of the schema being declared.
	root    string
	uses    map[*schema.Node]int
	named   map[*schema.Node]string
	waiting []*schema.Node
}

// declare returns the name that the type has got.
func (w *typeWriter) declare(name string, root *schema.Node) string {
	w.root = w.names.claim(name)
	w.uses, w.named, w.waiting = map[*schema.Node]int{}, map[*schema.Node]string{root: w.root}, []*schema.Node{root}
	w.count(root)
	for i := 0; i < len(w.waiting); i++ {
		node := w.waiting[i]
		fmt.Fprintf(&w.out, "export type %s = %s;\n\n", w.named[node], w.union(node, ""))
	}
	return w.root
}

func inside(node *schema.Node) (inner []*schema.Node) {
	for _, shape := range node.Cases() {
		for _, property := range shape.Properties {
			inner = append(inner, property.Node)
		}
		inner = append(inner, shape.Tuple...)
		if shape.Rest != nil {
			inner = append(inner, shape.Rest)
		}
	}
	return inner
}

func (w *typeWriter) count(node *schema.Node) {
	w.uses[node]++
	if w.uses[node] == 1 {
		for _, inner := range inside(node) {
			w.count(inner)
		}
	}
}

func (w *typeWriter) refer(node *schema.Node, indent string) string {
	nests := func(inner *schema.Node) bool { return inside(inner) != nil }
	repeatsUnnamed := w.named[node] == "" && w.uses[node] > 1
	if repeatsUnnamed && (node.Properties != nil || slices.ContainsFunc(inside(node), nests)) {
		w.named[node], w.waiting = w.names.claim(w.root+"Part"), append(w.waiting, node)
	}
	if name := w.named[node]; name != "" {
		return name
	}
	return w.union(node, indent)
}

func (w *typeWriter) union(node *schema.Node, indent string) string {
	var members []string
	add := func(member string) {
		if !slices.Contains(members, member) {
			members = append(members, member)
		}
	}
	for _, shape := range node.Cases() {
		for _, choice := range shape.Choices {
			var literal bytes.Buffer
			_ = json.Compact(&literal, choice) // it was read from JSON
			add(escaped(literal.String()))
		}
		if shape.Choices == nil {
			add(w.shape(shape, indent))
		}
	}
	if members == nil {
		return "unknown"
	}
	return strings.Join(members, " | ")
}

func (w *typeWriter) shape(shape *schema.Node, indent string) string {
	switch shape.Type {
	case "string", "number", "boolean", "null":
		return shape.Type
	case "integer":
		return "number"
	case "object":
		return w.object(shape, indent)
	case "array":
		if shape.Tuple == nil {
			return "Array<" + w.refer(shape.Rest, indent) + ">"
		}
		var items []string
		for _, item := range shape.Tuple {
			items = append(items, w.refer(item, indent))
		}
		return "[" + strings.Join(items, ", ") + "]"
	}
	return "unknown"
}

func (w *typeWriter) object(shape *schema.Node, indent string) string {
	switch {
	case shape.Properties == nil && shape.Rest == nil:
		return "{ [key: string]: never }"
	case shape.Properties == nil:
		return "{ [key: string]: " + w.refer(shape.Rest, indent) + " }"
	}
	inner, text := indent+"  ", "{\n"
	for _, property := range shape.Properties {
		optional := "?"
		if property.Required {
			optional = ""
		}
		text += comment(inner, remark(property)) + inner + key(property.Name) + optional + ": " + w.refer(property.Node, inner) + ";\n"
	}
	if shape.Rest != nil { // the type of the others would have to take in those of the named ones
		text += inner + "[key: string]: unknown;\n"
	}
	return text + indent + "}"
}

// remark is a property's description, and what its type cannot say.
func remark(property schema.Property) string {
	facts := slices.DeleteFunc(append([]string{property.When}, property.Facts()...), func(fact string) bool {
		return fact == "" || strings.HasPrefix(fact, "one of ") || strings.HasPrefix(fact, "always ")
	})
	if len(facts) == 0 {
		return property.Description
	}
	return property.Description + " (" + strings.Join(facts, "; ") + ")"
}

func key(name string) string {
	if name == "" || unicode.IsDigit(rune(name[0])) || strings.ContainsFunc(name, func(r rune) bool { return !isWordRune(r) && r != '_' }) {
		return quote(name)
	}
	return name
}
