package schema

import (
	"encoding/json"
	"fmt"
	"slices"
	"strings"
)

// An outline may have baseEntries, and more for the schema's length. Only a shape that is used over and over passes that.
const baseEntries, bytesPerEntry = 2000, 16

// Entry is one argument in the outline of a schema. Its text is the bridge's, and not yet safe for a terminal.
type Entry struct {
	Depth    int
	Name     string
	Type     string
	Required bool
	// Facts are the default, the bounds and the choices, in words.
	Facts       []string
	Description string
}

// Outline lists the arguments depth first. A recursive shape is shown once.
func (n *Node) Outline() []Entry {
	var entries []Entry
	maxEntries, cut := baseEntries, false
	for _, s := range n.parts {
		maxEntries += len(s.raw) / bytesPerEntry
	}
	var walk func(node *Node, depth int, path []*Node)
	walk = func(node *Node, depth int, path []*Node) {
		if node == nil || slices.Contains(path, node) {
			return
		}
		if len(entries) > maxEntries || len(path) > maxDepth {
			cut = cut || node.Properties != nil
			return
		}
		path = append(path, node)
		for _, p := range node.Properties {
			facts := p.Facts()
			if p.When != "" {
				facts = slices.Insert(facts, 0, p.When)
			}
			entries = append(entries, Entry{depth, p.Name, p.TypeName(), p.Required, facts, p.Description})
			walk(p.Node, depth+1, path)
		}
		for _, inner := range slices.Concat(node.Variants, slices.Compact(slices.Clone(node.Tuple)), []*Node{node.Rest}) {
			walk(inner, depth, path)
		}
	}
	walk(n, 0, nil)
	if cut {
		entries = append(entries, Entry{Name: "…", Description: "Some nested members are left out. The JSON has them all."})
	}
	return entries
}

// TypeName says the node's type in a few words, such as "string | null" or "list of number".
func (n *Node) TypeName() string { return n.typeName(3) }

func (n *Node) typeName(depth int) string {
	names := func(nodes []*Node) (all []string) {
		for _, node := range nodes {
			all = append(all, node.typeName(depth-1))
		}
		return all
	}
	switch {
	case depth == 0:
		return "…"
	case n.Variants != nil:
		return strings.Join(slices.Compact(names(n.Variants)), " | ")
	case n.Tuple != nil:
		return "[" + strings.Join(names(n.Tuple), ", ") + "]"
	case n.Type == "array" && n.Rest != nil: // one with Choices has no items to describe
		return "list of " + n.Rest.typeName(depth-1)
	case n.Type == "object" && n.Properties == nil && n.Rest != nil:
		return "map of " + n.Rest.typeName(depth-1)
	case n.Type == "" && n.Choices != nil:
		return "choice"
	case n.Type == "":
		return "any"
	}
	return n.Type
}

// AllChoices gathers the fixed values that the node or its variants offer.
func (n *Node) AllChoices() []json.RawMessage {
	var choices []json.RawMessage
	seen := map[string]bool{}
	for _, leaf := range n.leaves() {
		for _, choice := range leaf.Choices {
			if !seen[canonical(choice)] {
				choices, seen[canonical(choice)] = append(choices, choice), true
			}
		}
	}
	return choices
}

// Word shows one of the node's choices to a person, with its title if it has one.
func (n *Node) Word(choice json.RawMessage) string {
	if n.titles == nil {
		n.titles = map[string]string{}
		names := read[[]string](first(n.parts, "enumNames"))
		for i := range min(len(names), len(n.Choices)) {
			n.titles[string(n.Choices[i])] = names[i]
		}
		for _, variant := range n.Variants {
			if len(variant.Choices) == 1 {
				n.titles[string(variant.Choices[0])] = read[string](first(variant.parts, "title"))
			}
		}
	}
	title := n.titles[string(choice)]
	if title == "" || strings.EqualFold(title, Plain(choice)) {
		return Plain(choice)
	}
	return Plain(choice) + " (" + title + ")"
}

// leaves is the node itself or, through any depth, its variants.
func (n *Node) leaves() (all []*Node) {
	seen := map[*Node]bool{}
	var walk func(*Node)
	walk = func(node *Node) {
		if seen[node] {
			return
		}
		seen[node] = true
		if node.Variants == nil {
			all = append(all, node)
		}
		for _, variant := range node.Variants {
			walk(variant)
		}
	}
	walk(n)
	return all
}

// Facts gives the default, the bounds and the choices, in words.
func (n *Node) Facts() []string {
	var facts []string
	if n.Default != nil {
		facts = append(facts, fmt.Sprintf("default %s", n.Default))
	}
	facts = append(facts, n.Limits...)
	for _, variant := range n.Variants {
		facts = append(facts, variant.Limits...)
	}
	chooser := n
	if n.Type == "array" && n.Rest != nil {
		chooser = n.Rest
	}
	var words []string
	for _, choice := range chooser.AllChoices() {
		words = append(words, chooser.Word(choice))
	}
	if len(words) == 1 && n.Choices != nil {
		facts = append(facts, "always "+words[0])
	} else if words != nil {
		facts = append(facts, "one of "+strings.Join(words, ", "))
	}
	return slices.Compact(facts)
}

// Hints puts a tool's annotations into words.
func Hints(annotations json.RawMessage) []string {
	k := read[keywords](annotations)
	var hints []string
	for _, hint := range [][3]string{
		{"readOnlyHint", "true", "read-only"}, {"readOnlyHint", "false", "makes changes"},
		{"destructiveHint", "true", "destructive"}, {"idempotentHint", "true", "idempotent"},
		{"openWorldHint", "true", "reaches outside"},
	} {
		if string(k[hint[0]]) == hint[1] {
			hints = append(hints, hint[2])
		}
	}
	return hints
}

// Label tells a shape from the others that a value may have: an object by a fixed member, or by what it requires.
func (n *Node) Label() string {
	var required []string
	for _, p := range n.Properties {
		if len(p.Choices) == 1 {
			return fmt.Sprintf("object whose %s is %s", p.Name, Plain(p.Choices[0]))
		}
		if p.Required {
			required = append(required, p.Name)
		}
	}
	if required != nil {
		return "object with " + strings.Join(required, ", ")
	}
	return n.TypeName()
}
