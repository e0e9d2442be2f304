// Package schema reads a tool's JSON Schema into a tree that keeps the declared order of properties.
package schema

import (
	"bytes"
	"cmp"
	"encoding/json"
	"net/url"
	"slices"
	"strconv"
	"strings"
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
	// Properties are in declared order, required ones first.
	Properties []Property
	// Rest describes an object's other members, or an array's items. It is nil where there may be none.
	Rest *Node
	// Tuple describes each position of an array of fixed length.
	Tuple []*Node
}

// Property is a named member of an object.
type Property struct {
	Name     string
	Required bool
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
func (n *Node) Property(name string) *Node {
	for _, property := range n.Properties {
		if property.Name == name {
			return property.Node
		}
	}
	return nil
}

// Parse reads a tool's input schema. What it cannot understand becomes a value that may be anything.
func Parse(raw json.RawMessage) *Node {
	p := parser{root: raw, refs: map[string]*Node{}}
	root := p.ref("#")
	if root.Type == "" && root.Variants == nil {
		root.Type, root.Rest = "object", &Node{}
	}
	return root
}

const (
	maxDepth = 64
	maxNodes = 20000
	maxTuple = 8
)

type parser struct {
	root  json.RawMessage
	refs  map[string]*Node
	depth int
	nodes int
}

type keywords map[string]json.RawMessage

func read[T string | int | keywords | []string | []json.RawMessage](raw json.RawMessage) T {
	var value T
	_ = json.Unmarshal(raw, &value) // a keyword of the wrong type counts as absent
	return value
}

func (p *parser) ref(pointer string) *Node {
	if known := p.refs[pointer]; known != nil {
		return known
	}
	node := &Node{}
	p.refs[pointer] = node
	*node = *p.node(p.lookUp(pointer))
	return node
}

func (p *parser) lookUp(pointer string) json.RawMessage {
	pointer, err := url.PathUnescape(pointer)
	steps := strings.Split(pointer, "/")
	if err != nil || steps[0] != "#" {
		return nil
	}
	at := p.root
	for _, step := range steps[1:] {
		items := read[[]json.RawMessage](at)
		if i, err := strconv.Atoi(step); err == nil && i >= 0 && i < len(items) {
			at = items[i]
		} else {
			at = read[keywords](at)[strings.NewReplacer("~1", "/", "~0", "~").Replace(step)]
		}
	}
	return at
}

func (p *parser) node(raw json.RawMessage) *Node {
	p.depth++
	p.nodes++
	defer func() { p.depth-- }()
	k := read[keywords](raw)
	if k == nil || p.depth > maxDepth || p.nodes > maxNodes {
		return &Node{}
	}
	node := p.shape(k)
	description := cmp.Or(read[string](k["description"]), read[string](k["title"]))
	if description == "" && k["default"] == nil {
		return node
	}
	if k["$ref"] != nil {
		// The target is shared, and is still empty if the reference is recursive.
		if node.Type == "" && node.Variants == nil && node.Choices == nil {
			return node
		}
		node = new(*node)
	}
	node.Description = cmp.Or(description, node.Description)
	if k["default"] != nil {
		node.Default = k["default"]
	}
	return node
}

func (p *parser) shape(k keywords) *Node {
	if pointer := read[string](k["$ref"]); pointer != "" {
		return p.ref(pointer)
	}
	if parts := read[[]json.RawMessage](k["allOf"]); parts != nil {
		return p.merge(k, parts)
	}
	choices := read[[]json.RawMessage](k["enum"])
	if k["const"] != nil {
		choices = []json.RawMessage{k["const"]}
	}
	if len(choices) > 0 {
		return &Node{Type: read[string](k["type"]), Choices: choices}
	}
	node := &Node{}
	if k["properties"] == nil {
		for _, variant := range slices.Concat(read[[]json.RawMessage](k["anyOf"]), read[[]json.RawMessage](k["oneOf"])) {
			node.Variants = append(node.Variants, p.node(variant))
		}
	}
	if node.Variants == nil {
		for _, name := range read[[]string](k["type"]) {
			node.Variants = append(node.Variants, p.typed(name, k))
		}
	}
	if node.Variants == nil {
		return p.typed(read[string](k["type"]), k)
	}
	return node
}

// merge understands the usual allOf: one wrapped schema, or objects that each add properties.
func (p *parser) merge(k keywords, parts []json.RawMessage) *Node {
	if len(parts) == 1 && k["properties"] == nil {
		return new(*p.node(parts[0]))
	}
	merged := p.typed("object", k)
	for _, part := range parts {
		node := p.node(part)
		if node.Type != "object" {
			return &Node{}
		}
		for _, property := range node.Properties {
			if merged.Property(property.Name) == nil {
				merged.Properties, merged.Rest = append(merged.Properties, property), node.Rest
			}
		}
	}
	requiredFirst(merged.Properties)
	return merged
}

func (p *parser) typed(name string, k keywords) *Node {
	node := &Node{Type: name, Limits: limits(k)}
	switch {
	case name == "object" || name == "" && k["properties"] != nil:
		node.Type = "object"
		p.fillObject(node, k)
	case name == "array":
		p.fillArray(node, k)
	}
	return node
}

func (p *parser) fillObject(node *Node, k keywords) {
	required := read[[]string](k["required"])
	members, _ := Members(k["properties"])
	for _, member := range members {
		if node.Property(member.Key) == nil {
			node.Properties = append(node.Properties, Property{member.Key, slices.Contains(required, member.Key), p.node(member.Value)})
		}
	}
	requiredFirst(node.Properties)
	// An object that lists its properties rarely means to invite others, unless it says so.
	if extra := k["additionalProperties"]; string(extra) != "false" && (extra != nil || k["properties"] == nil) {
		node.Rest = p.node(extra)
	}
}

func requiredFirst(properties []Property) {
	rank := map[bool]int{true: 0, false: 1}
	slices.SortStableFunc(properties, func(a, b Property) int { return rank[a.Required] - rank[b.Required] })
}

func (p *parser) fillArray(node *Node, k keywords) {
	for _, item := range slices.Concat(read[[]json.RawMessage](k["prefixItems"]), read[[]json.RawMessage](k["items"])) {
		node.Tuple = append(node.Tuple, p.node(item))
	}
	if node.Tuple != nil {
		return
	}
	item := p.node(k["items"])
	if length := read[int](k["minItems"]); length > 0 && length <= maxTuple && length == read[int](k["maxItems"]) {
		node.Tuple, node.Limits = slices.Repeat([]*Node{item}, length), nil
	} else {
		node.Rest = item
	}
}

func limits(k keywords) []string {
	var words []string
	for _, limit := range [][2]string{
		{"minimum", "≥ %"}, {"exclusiveMinimum", "> %"}, {"maximum", "≤ %"}, {"exclusiveMaximum", "< %"},
		{"multipleOf", "multiple of %"}, {"minLength", "length ≥ %"}, {"maxLength", "length ≤ %"},
		{"minItems", "items ≥ %"}, {"maxItems", "items ≤ %"}, {"pattern", "matches %"}, {"format", "%"},
	} {
		value := Plain(k[limit[0]])
		// Generators bound every integer by JavaScript's largest, which tells a reader nothing.
		if value != "" && !strings.HasSuffix(value, "9007199254740991") {
			words = append(words, strings.Replace(limit[1], "%", value, 1))
		}
	}
	return words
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
