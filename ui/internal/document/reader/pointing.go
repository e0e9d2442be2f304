package reader

import (
	"slices"
	"strings"
	"unicode"

	"cic/session/browser"
	"cic/session/browser/dom"
	"cic/ui/internal/document/layout"
)

// Pointed is what the cursor is on, be it a control or not.
type Pointed struct {
	browser.Cell
	Node *dom.Node
	// Words are what a person would call it.
	Words string
	// Offset is set for a place in a diagram, whose Node that is.
	Offset *browser.Offset
}

// Pointed returns what the cursor is on, if that is anything.
func (p *Pane) Pointed() (pointed Pointed, found bool) {
	if p.content == nil {
		return pointed, false
	}
	s := p.content.spanAt(p.cursor.spot)
	if s.Node == nil {
		return pointed, false
	}
	if n := s.Node; n.Tag == layout.PointTag {
		return Pointed{Cell: browser.Cell{ID: n.Parent.ID}, Node: n.Parent, Words: "canvas", Offset: &browser.Offset{X: n.Box.X, Y: n.Box.Y}}, true
	}
	pointed = Pointed{Cell: browser.Cell{ID: s.Node.ID}, Node: s.Node, Words: strings.TrimSpace(s.Text)}
	if s.Decoration {
		pointed.Words = p.content.Title(s.Control)
		return pointed, true
	}
	pointed.Text = s.Text
	for _, r := range s.Cut(s.Col, p.cursor.col).Text {
		if !unicode.IsSpace(r) {
			pointed.Index++
		}
	}
	return pointed, true
}

// ShowPoint puts the cursor on the cell of a diagram that is nearest to a place in it.
func (p *Pane) ShowPoint(id int64, at browser.Offset) {
	var best cursor
	least := -1
	for y := max(0, p.cursor.line-p.height); y < p.cursor.line+p.height; y++ {
		for _, s := range p.content.line(p.cursor.block, y) {
			if s.Node == nil || s.Node.Tag != layout.PointTag || s.Node.Parent.ID != id {
				continue
			}
			if dx, dy := s.Node.Box.X-at.X, s.Node.Box.Y-at.Y; least < 0 || dx*dx+dy*dy < least {
				least, best = dx*dx+dy*dy, cursor{spot: spot{p.cursor.block, y, s.Col}}
			}
		}
	}
	if least >= 0 {
		p.jump(best)
	}
}

// StepWord moves along the line, to the next or the previous word or control, and reports whether there is one.
func (p *Pane) StepWord(direction int) bool {
	if p.content == nil {
		return false
	}
	var places []cursor
	for _, c := range p.content.characters(p.cursor.block, p.cursor.line) {
		if c.starts && p.content.spanAt(c.spot).Control == nil {
			places = append(places, cursor{spot: c.spot})
		}
	}
	var last *dom.Node
	for _, s := range p.content.line(p.cursor.block, p.cursor.line) {
		if s.Control != nil && s.Control != last && s.Control != p.cursor.control {
			places = append(places, cursor{spot{p.cursor.block, p.cursor.line, s.Col}, s.Control})
		}
		last = s.Control
	}
	places = slices.DeleteFunc(places, func(c cursor) bool { return (c.col-p.cursor.col)*direction <= 0 })
	if len(places) == 0 {
		return false
	}
	p.places.settle()
	p.jump(slices.MinFunc(places, func(a, b cursor) int { return (a.col - b.col) * direction }))
	return true
}

// OnMatch reports whether a search has put the cursor on words that it has found.
func (p *Pane) OnMatch() bool {
	if p.content == nil || p.content.line(p.cursor.block, p.cursor.line) == nil {
		return false
	}
	c, at := p.content, p.cursor.spot
	for _, h := range hits(c.line(at.block, at.line), c.texts[at.block][at.line], p.search.needle) {
		if h.from == at.col {
			return true
		}
	}
	return false
}
