package layout

import (
	"net/url"

	"cic/session/browser/dom"
)

// Heading is an entry of a page's table of contents.
type Heading struct {
	Node *dom.Node
	// Text is safe, and on one line.
	Text        string
	Level, Line int
}

// index is built when it is first needed. Its lines are those of the page's flow.
type index struct {
	lines    map[int64]int
	anchors  map[string]int
	headings []Heading
	main     int
}

// LineOf returns the first line of the page's flow that shows something of the element with that ID.
func (p *Page) LineOf(id int64) (line int, found bool) {
	line, found = p.index().lines[id]
	return line, found
}

// Anchor returns the line that a URL's fragment, given without its "#", leads to.
func (p *Page) Anchor(fragment string) (line int, found bool) {
	decoded, _ := url.PathUnescape(fragment) // it is empty, and so no anchor, if the escapes are bad
	for _, name := range []string{fragment, decoded} {
		if line, found := p.index().anchors[name]; found {
			return line, true
		}
	}
	return 0, fragment == "" || fragment == "top"
}

// Headings lists those of the page's flow, in the document's order.
func (p *Page) Headings() []Heading { return p.index().headings }

// Main returns the line on which the main content starts.
func (p *Page) Main() int { return p.index().main }

func (p *Page) buildIndex() *index {
	x := &index{lines: map[int64]int{}, anchors: map[string]int{}}
	for y, line := range p.Lines {
		for _, s := range line {
			for n := s.Node; n != nil; n = n.Parent {
				if _, known := x.lines[n.ID]; known {
					break
				}
				x.lines[n.ID] = y
			}
		}
	}
	delete(x.lines, 0)
	// An anchor on an element that shows nothing leads to whatever comes next.
	var waiting []string
	place := func(line int) {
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
		if shown && n.Level > 0 {
			x.headings = append(x.headings, Heading{n, oneLine(Text(n)), n.Level, line})
		}
	}
	place(max(0, len(p.Lines)-1))
	x.main = x.lines[mainOf(p.root).ID]
	return x
}

// lineOfText looks for the first words of a run of text, since spans name only elements.
func (p *Page) lineOfText(n *dom.Node, x *index) (line int, shown bool) {
	line, shown = x.lines[n.Parent.ID]
	first, _ := cutCells(oneLine(n.Text), minWidth)
	for _, sibling := range n.Parent.Children {
		if sibling == n {
			break
		}
		line = max(line, x.lines[sibling.ID])
	}
	for y := line; shown && y < min(len(p.Lines), line+500); y++ {
		for _, s := range p.Lines[y] {
			if head, _ := cutCells(s.Text, minWidth); s.Node == n.Parent && head == first {
				return y, true
			}
		}
	}
	return line, shown
}
