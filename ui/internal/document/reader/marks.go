package reader

import "cic/ui/internal/document/layout"

// place is where the reader is, told by what is there and not by its line.
type place struct {
	url    string
	cursor mark
	// row is the cursor's in the pane.
	row int
	// sights holds some of the text in sight, in case what the cursor is on goes.
	sights []mark
	top    int
	// atEnd says that the reader has come to the end of the page, and onLastLine that the cursor has too.
	atEnd, onLastLine bool
}

// mark describes a span.
type mark struct {
	spot
	layer, node int64
	// panel is the ID of the one that it is in, or 0. panelRow is its row in that, and panelAtEnd says that the end is in sight.
	panel      int64
	panelRow   int
	panelAtEnd bool
	text       string
	// control is nil for text. down counts the lines from its first to the mark.
	control *controlMark
	down    int
}

type controlMark struct {
	id         int64
	role, name string
}

func (w *window) place() place {
	here := place{url: w.content.Doc.Tab.URL, cursor: w.mark(w.cursor), row: w.row(w.cursor.spot) - w.top, top: w.top}
	if w.top+w.height >= w.length() {
		_, more := w.stepFrom(w.row(w.cursor.spot), 1)
		here.atEnd, here.onLastLine = w.top > 0 || !more, !more
	}
	for line := w.top; line < w.top+w.height && len(here.sights) < 4; line += max(1, w.height/6) {
		for _, s := range w.content.line(0, line) {
			if !s.Decoration && s.Node != nil {
				here.sights = append(here.sights, w.mark(cursor{spot: spot{0, line, s.Col}}))
				break
			}
		}
	}
	return here
}

func (w *window) mark(at cursor) mark {
	s := w.content.spanAt(at.spot)
	m := mark{spot: at.spot, layer: w.content.layerID(at.block), text: s.Text}
	if panel := w.content.panel(at.block); panel != nil {
		first := w.scrollOf(panel)
		m.panel, m.panelRow, m.panelAtEnd = panel.Node.ID, at.line-first, first+panel.Height == len(panel.Lines)
	}
	if s.Node != nil {
		m.node = s.Node.ID
	}
	if n := at.control; n != nil {
		c, _ := w.content.control(n.ID)
		m.control, m.down = &controlMark{n.ID, n.Role, n.Name}, at.line-c.line
	}
	return m
}

// find looks for a marked span, outwards from where it was. With byID, it must be of the same element.
func (c *Content) find(m mark, byID, byText bool) (at spot, s layout.Span, found bool) {
	var others []int
	for b := range c.blocks {
		isOwn := m.panel == 0
		if panel := c.panel(b); panel != nil {
			isOwn = panel.Node.ID == m.panel
		}
		switch {
		case c.layerID(b) != m.layer || m.node == 0:
		case isOwn:
			if at, s, found = c.findIn(b, m, byID, byText); found {
				return at, s, true
			}
		case byID || c.sheet(b) == c.base(b): // words alone are no reason to open a column
			others = append(others, b)
		}
	}
	for i := 0; i < len(others) && !found; i++ {
		at, s, found = c.findIn(others[i], m, byID, byText)
	}
	return at, s, found
}

func (c *Content) findIn(block int, m mark, byID, byText bool) (at spot, s layout.Span, found bool) {
	for distance := range max(m.line+1, len(c.blocks[block].Lines)-m.line) {
		for _, line := range [2]int{m.line + distance, m.line - distance} {
			for _, s := range c.line(block, line) {
				sameNode, sameText := s.Node != nil && (!byID || s.Node.ID == m.node), !byText || s.Text == m.text
				if sameNode && sameText && isStop(s) {
					return spot{block, line, s.Col}, s, true
				}
			}
		}
	}
	return at, s, false
}

// locate finds marked text in a later reading of the same document: the same words of the same element, else the
// element, else the words, as when a page has drawn itself anew.
func (c *Content) locate(m mark) (spot, bool) {
	for _, by := range [][2]bool{{true, true}, {true, false}, {false, true}} {
		if at, _, found := c.find(m, by[0], by[1]); found {
			return at, true
		}
	}
	return spot{}, false
}

// same finds the control that a mark is on. Another bridge may have given its ref to something else.
func (c *Content) same(m *controlMark) (control, bool) {
	now, found := c.control(m.id)
	if found && c.Lifted() {
		found = now.node.Role == m.role && (now.node.Name == m.name || IsField(now.node))
	}
	return now, found
}
