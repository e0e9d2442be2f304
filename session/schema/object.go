package schema

import (
	"encoding/json"
	"slices"
	"strings"
)

const (
	// maxCases is the most alternatives of one object that Cases tells apart.
	maxCases = 64
	// maxNesting is how deep alternatives are followed into alternatives.
	maxNesting = 8
	// narrowingShare is the part of a whole schema's work that narrowing gets, because a form narrows at every key.
	narrowingShare = 5
)

// Given narrows an object to the properties that apply, with the types and the need that they then have. values holds
// the members that are set, as Plain would write them.
func (n *Node) Given(values map[string]string) *Node {
	if n.parser == nil {
		return n
	}
	narrowed := &Node{Type: n.Type, Description: n.Description, parts: n.parts}
	spent := n.parser.work
	defer func() { n.parser.work = spent }()
	n.parser.work = n.parser.maxWork - n.parser.maxWork/narrowingShare
	narrowed.dependsOn = map[string]bool{}
	n.parser.fillObject(narrowed, &given{values, narrowed.dependsOn})
	return narrowed
}

// DependsOn reports whether Given, which made the node, could have made another if that member had been different.
func (n *Node) DependsOn(name string) bool { return n.dependsOn[name] }

// Cases lists the shapes that a value may have: its variants, or an object's alternatives, or else the node itself.
func (n *Node) Cases() (cases []*Node) {
	for _, leaf := range n.leaves() {
		if leaf.parser != nil && leaf.cases == nil {
			leaf.cases = leaf.parser.expand(leaf.parts)
			if len(leaf.cases) > maxCases || leaf.parser.work > leaf.parser.maxWork {
				leaf.cases = nil
			}
		}
		if leaf.cases == nil {
			leaf.cases = []*Node{leaf}
		}
		cases = append(cases, leaf.cases...)
	}
	return cases
}

// expand makes an object for each way through the parts' anyOf and oneOf.
func (p *parser) expand(parts []*part) (cases []*Node) {
	if p.depth >= maxDepth || p.work > p.maxWork {
		return nil
	}
	p.depth++
	defer func() { p.depth-- }()
	for i, s := range parts {
		for _, keyword := range []string{"anyOf", "oneOf"} {
			for _, branch := range p.objectBranches(s.keywords[keyword]) {
				if len(cases) <= maxCases && p.work <= p.maxWork {
					cases = append(cases, p.expand(append(p.beside(parts, i, keyword), branch...))...)
				}
			}
			if cases != nil || p.work > p.maxWork {
				return cases
			}
		}
	}
	key := "case " + keyOf(parts)
	if p.nodes[key] == nil {
		p.nodes[key] = &Node{Type: "object", parts: parts}
		p.fillObject(p.nodes[key], nil)
	}
	return []*Node{p.nodes[key]}
}

// member is a property on its way to a node.
type member struct {
	name string
	// schemas is nil for a name that is only required, and not described.
	schemas  []json.RawMessage
	required bool
	// partial says that schemas are those of only some branches, and so must not narrow what else is known.
	partial bool
	// onlyIf and requiredIf hold the conditions under which a member that is not always there, or always required, is.
	onlyIf, requiredIf []string
}

func (p *parser) fillObject(node *Node, values *given) {
	members, varies := p.members(node.parts, values, 0)
	if varies {
		node.parser = p
	}
	var optional []Property
	for _, m := range members {
		if slices.ContainsFunc(m.schemas, isFalse) {
			continue
		}
		property := Property{m.name, m.required, m.when(), p.node(m.schemas...)}
		if m.required {
			node.Properties = append(node.Properties, property)
		} else {
			optional = append(optional, property)
		}
	}
	node.Properties = append(node.Properties, optional...)

	extra := all(node.parts, "additionalProperties")
	patterns, _ := Members(first(node.parts, "patternProperties"))
	described := first(node.parts, "properties") != nil || slices.ContainsFunc(members, func(m member) bool { return m.schemas != nil })
	switch {
	case patterns != nil && (extra == nil || closed(node.parts)):
		var schemas [][]json.RawMessage
		for _, pattern := range patterns {
			schemas = append(schemas, []json.RawMessage{pattern.Value})
		}
		node.Rest = p.node(either(schemas)...)
	// An object that lists its properties rarely means to invite others, unless it says so.
	case !closed(node.parts) && (extra != nil || !described):
		node.Rest = p.node(extra...)
	}
}

func isFalse(raw json.RawMessage) bool { return string(raw) == "false" }

func closed(parts []*part) bool {
	return slices.ContainsFunc(append(all(parts, "additionalProperties"), all(parts, "unevaluatedProperties")...), isFalse)
}

func (m member) when() string {
	switch {
	case m.required:
		return ""
	case m.onlyIf != nil && slices.Equal(m.onlyIf, m.requiredIf):
		return "only, and required, " + strings.Join(m.onlyIf, " or ")
	case m.onlyIf != nil && m.requiredIf != nil:
		return "only " + strings.Join(m.onlyIf, " or ") + "; required " + strings.Join(m.requiredIf, " or ")
	case m.onlyIf != nil:
		return "only " + strings.Join(m.onlyIf, " or ")
	case m.requiredIf != nil:
		return "required " + strings.Join(m.requiredIf, " or ")
	}
	return ""
}

// members gathers an object's properties: its own, and those of the alternatives that the values leave open.
func (p *parser) members(parts []*part, values *given, depth int) (members []member, varies bool) {
	places := map[string]int{}
	add := func(m member) {
		at, known := places[m.name]
		if !known {
			places[m.name], members = len(members), append(members, m)
			return
		}
		have := &members[at]
		switch {
		case m.schemas == nil:
		case have.partial && m.partial:
			have.schemas = either(slices.DeleteFunc([][]json.RawMessage{have.schemas, m.schemas}, func(s []json.RawMessage) bool { return s == nil }))
		case have.partial:
			have.schemas, have.partial = m.schemas, false
		case !m.partial || !p.hasShape(have.schemas):
			have.schemas, have.partial = slices.Concat(have.schemas, m.schemas), m.partial
		}
		have.required = have.required || m.required
		have.requiredIf = slices.Concat(have.requiredIf, m.requiredIf)
		if have.onlyIf == nil || m.onlyIf == nil {
			have.onlyIf = nil
		} else {
			have.onlyIf = slices.Concat(have.onlyIf, m.onlyIf)
		}
	}
	for _, s := range parts {
		for _, property := range s.properties {
			add(member{name: property.Key, schemas: []json.RawMessage{property.Value}})
		}
	}
	for _, names := range all(parts, "required") {
		for _, name := range read[[]string](names) {
			add(member{name: name, required: true})
		}
	}
	p.work += len(members)
	for _, s := range parts {
		if depth >= maxNesting || p.work > p.maxWork {
			break
		}
		for _, open := range p.alternatives(s, values) {
			varies = true
			for _, m := range p.union(open, values, depth) {
				add(m)
			}
		}
	}
	return members, varies
}

// hasShape reports whether the schemas say what kind of value they are about.
func (p *parser) hasShape(schemas []json.RawMessage) bool {
	return slices.ContainsFunc(p.flatten(schemas...), func(s *part) bool { return s.says(annotations()...) })
}

// union gives what several branches have between them. A member is required only if all require it.
func (p *parser) union(branches []branch, values *given, depth int) (members []member) {
	options := map[string][][]json.RawMessage{}
	places := map[string]int{}
	for _, b := range branches {
		own, _ := p.members(b.parts, values, depth+1)
		for _, m := range own {
			if len(branches) > 1 && slices.ContainsFunc(m.schemas, isFalse) {
				continue
			}
			if _, known := places[m.name]; !known {
				places[m.name], members = len(members), append(members, member{name: m.name})
			}
			joined := &members[places[m.name]]
			joined.onlyIf = append(joined.onlyIf, b.condition)
			if m.required {
				joined.requiredIf = append(joined.requiredIf, b.condition)
			}
			if m.schemas != nil {
				options[m.name] = append(options[m.name], m.schemas)
			}
		}
	}
	for i := range members {
		m := &members[i]
		m.required = len(m.requiredIf) == len(branches)
		m.schemas = either(options[m.name])
		m.partial = len(options[m.name]) < len(branches)
		if len(m.onlyIf) == len(branches) {
			m.onlyIf = nil
		}
	}
	return members
}

// either gives the schemas of a value that meets all of one list or all of another.
func either(options [][]json.RawMessage) []json.RawMessage {
	var distinct []json.RawMessage
	seen := map[string]bool{}
	for _, schemas := range options {
		if option := wrap("allOf", schemas); !seen[string(option)] {
			distinct, seen[string(option)] = append(distinct, option), true
		}
	}
	if len(distinct) < 2 {
		return distinct
	}
	return []json.RawMessage{wrap("anyOf", distinct)}
}

func wrap(keyword string, schemas []json.RawMessage) json.RawMessage {
	if len(schemas) == 1 {
		return schemas[0]
	}
	list, _ := json.Marshal(schemas) // each is JSON already
	return Object([]Member{{keyword, list}})
}
