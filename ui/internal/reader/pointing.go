package reader

import (
	"strings"
	"unicode"

	"cic/session/browser"
	"cic/session/browser/dom"
)

// Pointed is what the cursor is on, be it a control or not.
type Pointed struct {
	browser.Cell
	Node *dom.Node
	// Words are what a person would call it.
	Words string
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
