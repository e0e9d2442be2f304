package schema

import (
	"cmp"
	"encoding/json"
	"fmt"
	"slices"
	"strings"
)

// maxChanges bounds the report on one value, in which a shape that is used in many places counts each time.
const maxChanges = 200

// Change is one difference between two versions of a schema. Its text is the server's, and not yet safe for a terminal.
type Change struct {
	// Path leads to the value, as in items[].name. It is empty for the whole.
	Path, What string
	// Breaks is set if a caller that was right before could now be wrong.
	Breaks bool
}

// CompareInputs tells how what a tool takes has changed. A change breaks callers if it refuses what was allowed.
func CompareInputs(before, after json.RawMessage) []Change {
	return compare(before, after, false)
}

// CompareOutputs tells how what a tool returns has changed. A change breaks callers if it allows what could not happen.
func CompareOutputs(before, after json.RawMessage) []Change {
	return compare(before, after, true)
}

func compare(before, after json.RawMessage, output bool) []Change {
	if canonical(before) == canonical(after) {
		return nil
	}
	c := &comparison{output: output, done: map[[2]*Node][]Change{}, maxSteps: baseWork + len(after)/bytesPerWork}
	changes := c.values(Parse(before), Parse(after))
	if c.steps > c.maxSteps {
		return []Change{{What: "has changed, and is too intricate to compare", Breaks: true}}
	}
	return changes
}

type comparison struct {
	output bool
	// steps counts the values compared.
	steps, maxSteps int
	// done also holds the pairs being compared, which ends the walk of a recursive shape.
	done map[[2]*Node][]Change
}

func (c *comparison) narrower(format string, args ...any) Change {
	return Change{What: fmt.Sprintf(format, args...), Breaks: !c.output}
}

func (c *comparison) wider(format string, args ...any) Change {
	return Change{What: fmt.Sprintf(format, args...), Breaks: c.output}
}

func under(step string, changes []Change) []Change {
	changes = slices.Clone(changes)
	for i, change := range changes {
		if change.Path != "" && change.Path[0] != '[' {
			change.Path = "." + change.Path
		}
		changes[i].Path = step + change.Path
	}
	return changes
}

func (c *comparison) values(before, after *Node) []Change {
	pair := [2]*Node{before, after}
	c.steps++
	if changes, seen := c.done[pair]; seen || c.steps > c.maxSteps {
		return changes
	}
	c.done[pair] = nil
	var changes []Change
	listed := map[Change]bool{}
	for _, change := range slices.Concat(c.shapes(before, after), c.choices(before, after), notes(before, after)) {
		if !listed[change] {
			changes, listed[change] = append(changes, change), true
		}
	}
	if len(changes) > maxChanges {
		changes = append(changes[:maxChanges], Change{What: "has more changes than are listed", Breaks: breaking(changes[maxChanges:]) > 0})
	}
	c.done[pair] = changes
	return changes
}

func notes(before, after *Node) (changes []Change) {
	if canonical(before.Default) != canonical(after.Default) {
		changes = append(changes, Change{What: fmt.Sprintf("its default was %s, and is %s", orNone(before.Default), orNone(after.Default))})
	}
	if before.Description != after.Description {
		changes = append(changes, Change{What: "its description changed"})
	}
	return changes
}

func orNone(value json.RawMessage) string {
	if value == nil {
		return "none"
	}
	return canonical(value)
}

// choices compares the fixed values. One that a free shape on the other side takes in has neither come nor gone.
func (c *comparison) choices(before, after *Node) (changes []Change) {
	missing := func(from, in *Node) (words []string) {
		absent, free := notAmong(in.AllChoices()), freeShapes(in)
		for _, choice := range from.AllChoices() {
			if absent(choice) && !slices.ContainsFunc(free, func(shape *Node) bool { return holdsType(shape.Type, typeOf(choice)) }) {
				words = append(words, canonical(choice))
			}
		}
		return words
	}
	if gone := missing(before, after); gone != nil {
		changes = append(changes, c.narrower("can no longer be %s", strings.Join(gone, ", ")))
	}
	if come := missing(after, before); come != nil {
		changes = append(changes, c.wider("can now be %s", strings.Join(come, ", ")))
	}
	return changes
}

func typeOf(value json.RawMessage) string {
	if name := map[byte]string{'"': "string", '{': "object", '[': "array", 't': "boolean", 'f': "boolean", 'n': "null"}[value[0]]; name != "" {
		return name
	}
	if strings.ContainsAny(canonical(value), ".e") {
		return "number"
	}
	return "integer"
}

func holdsType(wide, narrow string) bool {
	widensInteger := wide == "number" && narrow == "integer"
	return wide == "" || wide == narrow || widensInteger
}

func freeShapes(n *Node) []*Node {
	return slices.DeleteFunc(n.Cases(), func(shape *Node) bool { return shape.Choices != nil })
}

// shapes pairs each shape that a caller relies on with its closest match, and names the shapes that have none.
func (c *comparison) shapes(before, after *Node) (changes []Change) {
	olds, news := freeShapes(before), freeShapes(after)
	oneEach := len(olds) == 1 && len(news) == 1
	if oneEach && !holdsType(olds[0].Type, news[0].Type) && !holdsType(news[0].Type, olds[0].Type) {
		return []Change{{What: fmt.Sprintf("was %s, and is %s", olds[0].TypeName(), news[0].TypeName()), Breaks: true}}
	}
	if len(olds) > 0 && len(news) == 0 {
		return []Change{c.narrower("was %s, and is %s", before.TypeName(), strings.Join(after.Facts(), ", "))}
	}
	// A caller may send any old shape, and may be sent any new one.
	needed, offered, lacking, extra := olds, news, "can no longer be %s", "can now be %s"
	offeredValues := after.AllChoices()
	if c.output {
		needed, offered, lacking, extra, offeredValues = news, olds, extra, lacking, before.AllChoices()
	}
	used := map[*Node]bool{}
	for _, shape := range needed {
		match, found := c.closest(shape, offered, len(olds)+len(news) > 2)
		if match == nil && !spelledOut(shape, offeredValues) {
			found = []Change{{What: fmt.Sprintf(lacking, shape.Label()), Breaks: true}}
		}
		used[match], changes = true, append(changes, found...)
	}
	for _, shape := range offered {
		if !used[shape] {
			changes = append(changes, Change{What: fmt.Sprintf(extra, shape.Label())})
		}
	}
	return changes
}

// spelledOut reports whether the values are all that a shape can be.
func spelledOut(shape *Node, values []json.RawMessage) bool {
	lacks := notAmong(values)
	if shape.Type == "null" {
		return !lacks([]byte("null"))
	}
	return shape.Type == "boolean" && !lacks([]byte("true")) && !lacks([]byte("false"))
}

func (c *comparison) closest(shape *Node, offered []*Node, among bool) (best *Node, changes []Change) {
	for _, other := range offered {
		sameKind := holdsType(other.Type, shape.Type) || holdsType(shape.Type, other.Type) && shape.Type != ""
		if !sameKind || among && contradict(shape, other) {
			continue
		}
		before, after := shape, other
		if c.output {
			before, after = other, shape
		}
		found := c.shape(before, after)
		if best == nil || cmp.Or(breaking(found)-breaking(changes), len(found)-len(changes)) < 0 {
			best, changes = other, found
		}
	}
	return best, changes
}

// contradict reports whether two objects are told apart by a member that has one fixed value in each.
func contradict(a, b *Node) bool {
	return slices.ContainsFunc(a.Properties, func(p Property) bool {
		other := b.Property(p.Name)
		bothConstant := other != nil && len(p.Choices) == 1 && len(other.Choices) == 1
		return bothConstant && canonical(p.Choices[0]) != canonical(other.Choices[0])
	})
}

func breaking(changes []Change) (count int) {
	for _, change := range changes {
		if change.Breaks {
			count++
		}
	}
	return count
}

func (c *comparison) shape(before, after *Node) []Change {
	changes := slices.Concat(c.bounds(before, after), c.conditions(before, after))
	switch {
	case before.Type != after.Type && holdsType(after.Type, before.Type):
		return append(changes, c.wider("was %s, and is %s", before.TypeName(), after.TypeName()))
	case before.Type != after.Type:
		return append(changes, c.narrower("was %s, and is %s", before.TypeName(), after.TypeName()))
	case before.Type == "object":
		return append(changes, c.objects(before, after)...)
	case before.Type != "array":
		return changes
	case before.Tuple == nil && after.Tuple == nil:
		return append(changes, under("[]", c.values(before.Rest, after.Rest))...)
	case before.Tuple != nil && after.Tuple != nil && len(before.Tuple) != len(after.Tuple):
		return append(changes, Change{What: fmt.Sprintf("had %d items, and has %d", len(before.Tuple), len(after.Tuple)), Breaks: true})
	}
	item := func(list *Node, i int) *Node {
		if list.Tuple == nil {
			return list.Rest
		}
		return list.Tuple[i]
	}
	for i := range max(len(before.Tuple), len(after.Tuple)) {
		changes = append(changes, under(fmt.Sprintf("[%d]", i), c.values(item(before, i), item(after, i)))...)
	}
	return changes
}

func (c *comparison) objects(before, after *Node) (changes []Change) {
	for _, old := range before.Properties {
		now := after.Named(old.Name)
		if now.Node == nil {
			changes = append(changes, Change{old.Name, "is gone", true})
			continue
		}
		found := c.values(old.Node, now.Node)
		if now.Required && !old.Required {
			found = append([]Change{c.narrower("is now required")}, found...)
		} else if old.Required && !now.Required {
			found = append([]Change{c.wider("is no longer required")}, found...)
		}
		changes = append(changes, under(old.Name, found)...)
	}
	for _, now := range after.Properties {
		switch {
		case before.Property(now.Name) != nil:
		case now.Required && !c.output:
			changes = append(changes, Change{now.Name, "is new, and required", true})
		default:
			changes = append(changes, Change{now.Name, "is new", false})
		}
	}
	switch was, is := closed(before.parts), closed(after.parts); {
	case is && !was:
		changes = append(changes, c.narrower("no longer allows other members"))
	case was && !is:
		changes = append(changes, Change{What: "now allows other members"})
	case before.Rest != nil || after.Rest != nil:
		changes = append(changes, under("*", c.values(cmp.Or(before.Rest, &Node{}), cmp.Or(after.Rest, &Node{})))...)
	}
	return changes
}

func (c *comparison) bounds(before, after *Node) (changes []Change) {
	for _, b := range bounds() {
		olds, news := b.in(before.parts), b.in(after.parts)
		for _, now := range news {
			if !slices.ContainsFunc(olds, func(old string) bool { return b.implies(old, now) }) {
				changes = append(changes, c.narrower("has the new limit: %s", b.say(now)))
			}
		}
		for _, old := range olds {
			if !slices.ContainsFunc(news, func(now string) bool { return b.implies(now, old) }) {
				changes = append(changes, c.wider("no longer has the limit: %s", b.say(old)))
			}
		}
	}
	return changes
}

// conditions compares the keywords whose effect cannot be worked out, so that any new one counts as narrowing.
func (c *comparison) conditions(before, after *Node) (changes []Change) {
	for _, keyword := range []string{"if", "then", "else", "not", "dependentRequired", "dependentSchemas", "dependencies", "propertyNames", "contains"} {
		olds, news := all(before.parts, keyword), all(after.parts, keyword)
		if slices.ContainsFunc(news, notAmong(olds)) {
			changes = append(changes, c.narrower("has a new or changed %q", keyword))
		}
		if slices.ContainsFunc(olds, notAmong(news)) && (c.output || len(news) < len(olds)) {
			changes = append(changes, c.wider("has lost or changed a %q", keyword))
		}
	}
	return changes
}
