package layout

import (
	"net/url"

	"cic/session/browser/dom"
)

// Heading is an entry of a page's table of contents.
type Heading struct {
	Node *dom.Node
	// Text is safe, and on one line.
	Text  string
	Level int
	Place
}

// Place is a line of one of a page's parts.
type Place struct{ Part, Line int }

// index is built when it is first needed. Its places are in the page's flow and the panels of that.
type index struct {
	lines    map[int64]Place
	anchors  map[string]Place
	headings []Heading
	main     Place
}

// LineOf returns the first line of the page's flow that shows something of the element with that ID.
func (p *Page) LineOf(id int64) (line Place, found bool) {
	line, found = p.index().lines[id]
	return line, found
}

// Anchor returns the line that a URL's fragment, given without its "#", leads to.
func (p *Page) Anchor(fragment string) (line Place, found bool) {
	decoded, _ := url.PathUnescape(fragment) // it is empty, and so no anchor, if the escapes are bad
	for _, name := range []string{fragment, decoded} {
		if line, found := p.index().anchors[name]; found {
			return line, true
		}
	}
	return Place{}, fragment == "" || fragment == "top"
}

// Headings lists those of the page's flow, in the document's order.
func (p *Page) Headings() []Heading { return p.index().headings }

// Main returns the line on which the main content starts.
func (p *Page) Main() Place { return p.index().main }

func (p *Page) buildIndex() *index {
	x := &index{lines: map[int64]Place{}, anchors: map[string]Place{}}
	p.noteLines(x.lines, 0)
	delete(x.lines, 0)
	// An anchor on an element that shows nothing leads to whatever comes next.
	var waiting []string
	place := func(line Place) {
		for _, name := range waiting {
			if _, taken := x.anchors[name]; !taken {
				x.anchors[name] = line
			}
		}
		waiting = waiting[:0]
	}
	for n := range p.root.All() {
		waiting = append(waiting, n.Anchors...)
		line, shown := x.lines[n.ID]
		if n.Tag == "" && n.Box.W > 0 && len(waiting) > 0 {
			line, shown = p.lineOfText(n, x)
		}
		if shown {
			place(line)
		}
		if isHeading := n.Level > 0 && !isText(n); isHeading && shown && !p.isFolded(line.Part) {
			x.headings = append(x.headings, Heading{n, oneLine(Text(n)), n.Level, line})
		}
	}
	place(Place{Line: max(0, len(p.Lines)-1)})
	x.main = x.lines[mainOf(p.root).ID]
	return x
}

// noteLines notes the first line of each element in a part. What is folded away comes last.
func (p *Page) noteLines(lines map[int64]Place, part int) {
	var panels, folded []int
	for i, inner := range p.Parts {
		if inner.Panel != nil && inner.In == part && inner.Panel.Folded {
			folded = append(folded, i)
		} else if inner.Panel != nil && inner.In == part {
			panels = append(panels, i)
		}
	}
	for y, line := range p.Parts[part].Lines {
		for _, s := range line {
			for n := s.Node; n != nil; n = n.Parent {
				if _, known := lines[n.ID]; known {
					break
				}
				lines[n.ID] = Place{part, y}
			}
		}
		for _, i := range panels {
			if p.Parts[i].Panel.Line == y {
				p.noteLines(lines, i)
			}
		}
	}
	for _, i := range folded {
		p.noteLines(lines, i)
	}
}

func (p *Page) isFolded(part int) bool {
	own := p.Parts[part]
	return own.Panel != nil && (own.Panel.Folded || p.isFolded(own.In))
}

// textSearch is how many lines are looked through for a run of text.
const textSearch = 500

// lineOfText looks for the first words of a run of text, since spans name only elements.
func (p *Page) lineOfText(n *dom.Node, x *index) (place Place, shown bool) {
	place, shown = x.lines[n.Parent.ID]
	first, _ := cutCells(oneLine(n.Text), minWidth)
	for _, sibling := range n.Parent.Children {
		if sibling == n {
			break
		}
		if before := x.lines[sibling.ID]; before.Part == place.Part {
			place.Line = max(place.Line, before.Line)
		}
	}
	lines := p.Parts[place.Part].Lines
	for y := place.Line; shown && y < min(len(lines), place.Line+textSearch); y++ {
		for _, s := range lines[y] {
			if head, _ := cutCells(s.Text, minWidth); s.Node == n.Parent && head == first {
				return Place{place.Part, y}, true
			}
		}
	}
	return place, shown
}
