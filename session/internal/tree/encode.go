package tree

import (
	"strings"

	"cic/session/browser/dom"
)

// firstMadeID lies past the ids that an agent gives to elements, so that no action takes one for another.
const firstMadeID = 1 << 30

// SetContent replaces a frame's tree by nodes that no agent has read, such as a PDF's. They have no roles and no refs.
func (f *Frame) SetContent(root *dom.Node) {
	f.Ops, f.Strings, f.Styles, f.Details = nil, nil, nil, nil
	e := encoder{Frame: f, tags: map[string]int{}, styles: map[dom.Style]int{}, nextID: firstMadeID}
	e.element(root, false)
}

type encoder struct {
	*Frame
	tags   map[string]int
	styles map[dom.Style]int
	nextID int
}

func (e *encoder) add(code int, operands ...int) {
	e.Ops = append(e.Ops, int32(code))
	for _, operand := range operands {
		e.Ops = append(e.Ops, int32(operand))
	}
}

func indexIn[T comparable](table *[]T, known map[T]int, value T) int {
	if _, found := known[value]; !found {
		known[value], *table = len(*table), append(*table, value)
	}
	return known[value]
}

func (e *encoder) element(n *dom.Node, inParagraph bool) {
	e.add(opOpen, indexIn(&e.Strings, e.tags, n.Tag), indexIn(&e.Styles, e.styles, *n.Style))
	e.add(opID, e.nextID)
	e.nextID++
	e.add(opBox, n.Box.X, n.Box.Y, n.Box.W, n.Box.H)
	if n.Level > 0 {
		e.add(opLevel, n.Level)
	}
	if n.Notation != "" || n.Anchors != nil {
		e.add(opDetails, len(e.Details))
		e.Details = append(e.Details, *n.Details)
	}
	if !inParagraph && n.Parent != nil {
		var text strings.Builder
		for inner := range n.All() {
			text.WriteString(inner.Text)
		}
		e.add(opParagraph, len(e.Strings))
		e.Strings, inParagraph = append(e.Strings, text.String()), true
	}
	for _, child := range n.Children {
		if child.Tag != "" {
			e.element(child, inParagraph)
			continue
		}
		e.add(opText, units(child.Text))
		e.add(opBox, child.Box.X, child.Box.Y, child.Box.W, child.Box.H)
	}
	e.add(opClose)
}
