package schema

import (
	"cmp"
	"encoding/json"
	"fmt"
	"net/url"
	"slices"
	"strconv"
	"strings"
)

const (
	maxDepth = 64
	maxTuple = 8
	// A schema gets baseWork, and more for its length, so that only one whose alternatives multiply runs out.
	baseWork, bytesPerWork = 50_000, 2
)

// Parse reads a tool's schema. What it cannot understand becomes a value that may be anything.
func Parse(raw json.RawMessage) *Node {
	p := &parser{root: raw, parts: map[string]*part{}, holders: map[string]keywords{}, nodes: map[string]*Node{}}
	p.maxWork = baseWork + len(raw)/bytesPerWork
	p.top = keyOf(p.flatten(raw))
	root := p.node(raw)
	if root.Type == "" && root.Variants == nil {
		root.Type, root.Rest = "object", &Node{}
	}
	return root
}

// parser makes one node for each set of parts, which is what closes the cycle of a recursive $ref.
type parser struct {
	root json.RawMessage
	// top is the key of the root's node.
	top     string
	parts   map[string]*part    // by their text
	holders map[string]keywords // what a $ref leads through, by the pointer so far
	nodes   map[string]*Node    // by keyOf their parts
	depth   int
	// work grows with the text that has been gone through, which alternatives can multiply without bound. Past
	// maxWork, what is left may be anything.
	work, maxWork int
}

// part is one schema object, apart from what its $ref and allOf add.
type part struct {
	keywords
	id         int
	raw        json.RawMessage
	properties []Member
}

type keywords map[string]json.RawMessage

func read[T string | int | keywords | []string | []json.RawMessage](raw json.RawMessage) T {
	var value T
	_ = json.Unmarshal(raw, &value) // a keyword of the wrong type counts as absent
	return value
}

func (p *parser) part(raw json.RawMessage) *part {
	p.work += 1 + len(raw)/256
	known := p.parts[string(raw)]
	if known == nil {
		known = &part{keywords: read[keywords](raw), id: len(p.parts), raw: raw}
		known.properties, _ = Members(known.keywords["properties"])
		p.parts[string(raw)] = known
	}
	return known
}

// says reports whether the part has a keyword other than those.
func (s *part) says(besides ...string) bool {
	for keyword := range s.keywords {
		if !slices.Contains(besides, keyword) {
			return true
		}
	}
	return false
}

// flatten lists the parts of some schemas, through each $ref and allOf.
func (p *parser) flatten(schemas ...json.RawMessage) (parts []*part) {
	seen := map[*part]bool{}
	var add func(raw json.RawMessage, depth int)
	add = func(raw json.RawMessage, depth int) {
		s := p.part(raw)
		if seen[s] || depth > maxDepth {
			return
		}
		seen[s] = true
		if s.says("$ref", "allOf") {
			parts = append(parts, s)
		}
		if pointer := read[string](s.keywords["$ref"]); pointer != "" {
			add(p.lookUp(pointer), depth+1)
		}
		for _, inner := range read[[]json.RawMessage](s.keywords["allOf"]) {
			add(inner, depth+1)
		}
	}
	for _, raw := range schemas {
		add(raw, 0)
	}
	return parts
}

func (p *parser) lookUp(pointer string) json.RawMessage {
	unescaped, err := url.PathUnescape(pointer)
	steps := strings.Split(unescaped, "/")
	if err != nil || steps[0] != "#" {
		return nil
	}
	at, path := p.root, ""
	for _, step := range steps[1:] {
		if at == nil {
			return nil
		}
		if _, known := p.holders[path]; !known {
			p.holders[path] = inside(at)
		}
		at, path = p.holders[path][strings.ReplaceAll(strings.ReplaceAll(step, "~1", "/"), "~0", "~")], path+"/"+step
	}
	return at
}

// inside gives an object's members, or a list's items by their numbers.
func inside(raw json.RawMessage) keywords {
	members := read[keywords](raw)
	if members == nil {
		members = keywords{}
		for i, item := range read[[]json.RawMessage](raw) {
			members[strconv.Itoa(i)] = item
		}
	}
	return members
}

func keyOf(parts []*part) string {
	var key []byte
	for _, s := range parts {
		key = fmt.Append(key, s.id, " ")
	}
	return string(key)
}

// all gives each part's value for a keyword.
func all(parts []*part, keyword string) (values []json.RawMessage) {
	for _, s := range parts {
		if value := s.keywords[keyword]; value != nil {
			values = append(values, value)
		}
	}
	return values
}

func first(parts []*part, keyword string) json.RawMessage { return append(all(parts, keyword), nil)[0] }

// node describes a value that must meet all the schemas.
func (p *parser) node(schemas ...json.RawMessage) *Node { return p.nodeOf(p.flatten(schemas...)) }

func (p *parser) nodeOf(parts []*part) *Node {
	key := keyOf(parts)
	if known := p.nodes[key]; known != nil {
		return known
	}
	tooCostly := p.work > p.maxWork && p.depth > 1
	if parts == nil || p.depth >= maxDepth || tooCostly {
		return &Node{}
	}
	p.depth++
	defer func() { p.depth-- }()
	node := &Node{parts: parts, Default: first(parts, "default")}
	node.Description = cmp.Or(read[string](first(parts, "description")), read[string](first(parts, "title")))
	p.nodes[key] = node
	p.fill(node, key == p.top)
	return node
}

func (p *parser) fill(node *Node, isRoot bool) {
	types, hasProperties := typesOf(node.parts), first(node.parts, "properties") != nil
	node.Choices = choicesOf(node.parts)
	if node.Choices != nil {
		if len(types) == 1 {
			node.Type = types[0]
		}
		return
	}
	isRoot = isRoot && p.onlyObjects(node.parts)
	// Alternatives beside properties, or for a whole call, are ways to fill in one object, and not kinds of value.
	if !hasProperties && !isRoot {
		node.Variants = p.variants(node.parts)
	}
	switch {
	case node.Variants != nil:
	case len(types) > 1:
		for _, name := range types {
			variant := &Node{parts: node.parts}
			p.fillAs(name, variant)
			node.Variants = append(node.Variants, variant)
		}
	case len(types) == 1:
		p.fillAs(types[0], node)
	case hasProperties || isRoot:
		p.fillAs("object", node)
	default:
		p.fillAs("", node)
	}
}

// onlyObjects reports whether each of the parts' alternatives could be an object. A result's need not be.
func (p *parser) onlyObjects(parts []*part) bool {
	return !slices.ContainsFunc(append(all(parts, "anyOf"), all(parts, "oneOf")...), func(list json.RawMessage) bool {
		return len(p.objectBranches(list)) < len(read[[]json.RawMessage](list))
	})
}

// typesOf gives the types that all the parts allow, or nil if none names any.
func typesOf(parts []*part) (types []string) {
	for _, raw := range all(parts, "type") {
		named := read[[]string](raw)
		if name := read[string](raw); name != "" {
			named = []string{name}
		}
		var common []string
		for _, name := range types {
			if slices.Contains(named, name) {
				common = append(common, name)
			} else if name == "number" && slices.Contains(named, "integer") || name == "integer" && slices.Contains(named, "number") {
				common = append(common, "integer")
			}
		}
		if common != nil {
			types = common
		} else if named != nil {
			types = named
		}
	}
	return types
}

// choicesOf gives the fixed values that all the parts allow, or nil if none names any.
func choicesOf(parts []*part) (choices []json.RawMessage) {
	for _, s := range parts {
		named := read[[]json.RawMessage](s.keywords["enum"])
		if value := s.keywords["const"]; value != nil {
			named = []json.RawMessage{value}
		}
		if common := slices.DeleteFunc(slices.Clone(choices), notAmong(named)); len(common) > 0 {
			choices = common
		} else if len(named) > 0 {
			choices = named
		}
	}
	return choices
}

func notAmong(values []json.RawMessage) func(json.RawMessage) bool {
	set := map[string]bool{}
	for _, value := range values {
		set[canonical(value)] = true
	}
	return func(value json.RawMessage) bool { return !set[canonical(value)] }
}

// canonical writes JSON so that the same value is the same text.
func canonical(raw json.RawMessage) string {
	var value any
	_ = json.Unmarshal(raw, &value) // an absent keyword is null
	text, _ := json.Marshal(value)
	return string(text)
}

// variants takes the first anyOf or oneOf apart. Each variant must still meet all that stands beside it.
func (p *parser) variants(parts []*part) (variants []*Node) {
	for i, s := range parts {
		for _, keyword := range []string{"anyOf", "oneOf"} {
			branches := read[[]json.RawMessage](s.keywords[keyword])
			if len(branches) == 0 {
				continue
			}
			rest := p.beside(parts, i, keyword)
			for _, branch := range branches {
				variants = append(variants, p.nodeOf(append(p.flatten(branch), rest...)))
			}
			return variants
		}
	}
	return nil
}

// beside gives the parts without one keyword of one of them, and without what only describes the whole.
func (p *parser) beside(parts []*part, at int, keyword string) (rest []*part) {
	for i, s := range parts {
		p.work += len(s.raw) / 16
		members, _ := Members(s.raw)
		members = slices.DeleteFunc(members, func(m Member) bool {
			return i == at && m.Key == keyword || slices.Contains([]string{"$ref", "allOf", "description", "title", "default"}, m.Key)
		})
		if len(members) > 0 {
			rest = append(rest, p.part(Object(members)))
		}
	}
	return rest
}

func (p *parser) fillAs(name string, node *Node) {
	node.Type, node.Limits = name, limits(node.parts)
	switch name {
	case "object":
		p.fillObject(node, nil)
	case "array":
		p.fillArray(node)
	}
}

func (p *parser) fillArray(node *Node) {
	items := all(node.parts, "items")
	for _, item := range slices.Concat(read[[]json.RawMessage](first(node.parts, "prefixItems")), read[[]json.RawMessage](first(node.parts, "items"))) {
		node.Tuple = append(node.Tuple, p.node(item))
	}
	if node.Tuple != nil {
		return
	}
	length := read[int](first(node.parts, "minItems"))
	if length > 0 && length <= maxTuple && length == read[int](first(node.parts, "maxItems")) {
		node.Tuple, node.Limits = slices.Repeat([]*Node{p.node(items...)}, length), nil
	} else {
		node.Rest = p.node(items...)
	}
}
