// Package schema reads a tool's JSON Schema into a tree that keeps the declared order of properties.
package schema

import (
	"bytes"
	"encoding/json"
	"unicode/utf8"
)

// Node describes one value. A recursive $ref makes the tree cyclic.
type Node struct {
	// Type is a JSON Schema type, or empty for a value that has Variants or may be anything.
	Type        string
	Description string
	Default     json.RawMessage
	// Choices holds the values of an enum, or the one value of a const.
	Choices []json.RawMessage
	// Limits are bounds, lengths, patterns and formats, in words.
	Limits []string
	// Variants are the alternatives of anyOf, oneOf or a list of types.
	Variants []*Node
	// Properties are in declared order, required ones first. They include those that only some of the object's
	// alternatives have; Given tells which apply.
	Properties []Property
	// Rest describes an object's other members, or an array's items. It is nil where there may be none.
	Rest *Node
	// Tuple describes each position of an array of fixed length.
	Tuple []*Node

	// parts are the schemas that the value must all meet.
	parts []*part
	// parser is set for an object whose properties depend on its values.
	parser *parser
	// dependsOn is set for a node that Given has made.
	dependsOn map[string]bool
	// cases keeps what Cases has worked out.
	cases []*Node
	// byName and titles are made on first use, from Properties and from the choices.
	byName map[string]Property
	titles map[string]string
}

// Property is a named member of an object.
type Property struct {
	Name     string
	Required bool
	// When says, in words, when a property that is not always there, or not always required, is.
	When string
	*Node
}

// Member is one key of a JSON object, with its value as written.
type Member struct {
	Key   string
	Value json.RawMessage
}

// Members lists a JSON object's members in order. It reports false for anything else.
func Members(object json.RawMessage) ([]Member, bool) {
	if !json.Valid(object) {
		return nil, false
	}
	decoder := json.NewDecoder(bytes.NewReader(object))
	if open, _ := decoder.Token(); open != json.Delim('{') {
		return nil, false
	}
	var members []Member
	for decoder.More() {
		key, _ := decoder.Token() // valid JSON was checked above
		member := Member{}
		member.Key, _ = key.(string)
		_ = decoder.Decode(&member.Value)
		members = append(members, member)
	}
	return members, true
}

// Object writes members as a JSON object, in order.
func Object(members []Member) json.RawMessage {
	out := []byte{'{'}
	for i, member := range members {
		if i > 0 {
			out = append(out, ',')
		}
		out = append(append(append(out, String(member.Key)...), ':'), member.Value...)
	}
	return append(out, '}')
}

// String writes s as a JSON string, leaving <, > and & readable.
func String(s string) json.RawMessage {
	var out bytes.Buffer
	encoder := json.NewEncoder(&out)
	encoder.SetEscapeHTML(false)
	_ = encoder.Encode(s) // a string always encodes
	return bytes.TrimSpace(out.Bytes())
}

// Property returns the description of a named member, or nil.
func (n *Node) Property(name string) *Node { return n.Named(name).Node }

// Named returns a property, whose Node is nil if there is none.
func (n *Node) Named(name string) Property {
	if len(n.byName) != len(n.Properties) {
		n.byName = make(map[string]Property, len(n.Properties))
		for _, property := range n.Properties {
			n.byName[property.Name] = property
		}
	}
	return n.byName[name]
}

// Plain shows a JSON value to a person: a string without its quotes, anything else as written.
func Plain(value json.RawMessage) string {
	switch last := len(value) - 1; {
	case last < 1 || value[0] != '"':
		return string(value)
	case value[last] == '"' && bytes.IndexByte(value, '\\') < 0 && utf8.Valid(value):
		return string(value[1:last]) // far faster than decoding, on an image's worth of base64
	}
	return read[string](value)
}
