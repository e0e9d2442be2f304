package reader

import (
	"cmp"
	"slices"
	"sort"

	"cic/session/browser/dom"
	"cic/ui/internal/document/layout"
)

// far is a move that means "to the very end".
const far = 1 << 20

// Move implements view.Pane. A move of more than one line takes the window along.
func (p *Pane) Move(rows int) {
	if p.content == nil || rows == 0 {
		return
	}
	p.places.settle()
	direction := max(-1, min(rows, 1))
	from := p.row(p.cursor.spot)
	if rows == direction {
		next, found := p.stepFrom(from, direction)
		held := p.lazyLoader.pull(&p.window, p.Scroll, direction, next, false)
		if found && !held {
			p.rest(next)
		} else if !held {
			p.scrollTo(p.top + direction) // there may be a picture or a border still to see
			return
		}
	} else {
		if !p.movePanel(rows, direction) {
			p.scrollTo(p.top + rows)
			p.restNear(from+rows, direction)
		}
		next, _ := p.stepFrom(p.row(p.cursor.spot), direction)
		p.lazyLoader.pull(&p.window, p.Scroll, direction, next, rows*direction >= far)
	}
	p.reveal()
}

func (w *window) rest(s stop) { w.cursor = cursor{s.at, s.Control} }

// restNear puts the cursor on the nearest line to row that has anything, looking first in one direction.
func (w *window) restNear(row, direction int) {
	row = max(0, min(row, w.length()-1))
	from := w.cursor
	w.cursor.control = nil // so that no line is passed over for belonging to it
	for _, step := range []int{direction, -direction} {
		if s, found := w.nextStop(row, step); found {
			w.rest(s)
			return
		}
	}
	w.cursor = from
}

// stepFrom finds where the cursor goes from its row: on through its panel, and at the end of that out of it.
func (w *window) stepFrom(row, direction int) (stop, bool) {
	c := w.content
	for block := w.cursor.block; c.panel(block) != nil; block = c.blocks[block].In {
		if s, found := w.nextStopIn(block, row+direction, direction); found || !c.scrolls(block) {
			return s, found // only Esc leaves a column that has been opened
		}
		from, to := w.rows(block)
		if row = to - 1; direction < 0 {
			row = from
		}
	}
	return w.nextStop(row+direction, direction)
}

// nextStop finds where the cursor would go on the first line from row on that has anything.
func (w *window) nextStop(row, direction int) (stop, bool) {
	return w.nextStopIn(noBlock, row, direction)
}

// nextStopIn is nextStop within one panel, or with noBlock in the whole pane.
func (w *window) nextStopIn(panel, row, direction int) (stop, bool) {
	c := w.content
	sheet, first, end := c.sheet(w.cursor.block), 0, w.length()
	if panel != noBlock {
		first, end = w.origins[panel].line, w.origins[panel].line+len(c.blocks[panel].Lines)
	}
	menuFrom, menuTo := w.rows(sheet)
	for ; row >= first && row < end; row += direction {
		// Within a menu's lines, the cursor stays in the menu.
		inMenuRows := row >= menuFrom && row < menuTo
		inMenu := sheet > 0 && panel == noBlock && inMenuRows
		stops := slices.DeleteFunc(w.stopsIn(panel, row), func(s stop) bool {
			// The border of a tall field is not worth a key for each of its lines.
			isOwnBorder := s.Decoration && s.Control == w.cursor.control && !s.Fold
			underMenu := inMenu && !c.within(s.at.block, sheet)
			return isOwnBorder || underMenu || w.liesAside(s.at.block)
		})
		if len(stops) > 0 {
			return nearest(stops, w.goal), true
		}
	}
	return stop{}, false
}

// liesAside tells a panel beside the cursor's column, which would catch the cursor at the first blank line.
func (w *window) liesAside(block int) bool {
	c := w.content
	if !c.scrolls(block) || c.within(w.cursor.block, block) {
		return false
	}
	left, width := w.origins[block].col, c.blocks[block].Width
	hasNeighbour := width < c.blocks[c.blocks[block].In].Width*4/5 && c.panel(c.blocks[block].In) == nil
	return hasNeighbour && (w.goal < left-columnGap || w.goal >= left+width+columnGap)
}

// columnGap is the space that parts two columns of a page, and not merely two words.
const columnGap = 3

// nearest picks from the column that is nearest to the goal: its nearest control, or else its nearest text.
func nearest(stops []stop, goal int) stop {
	slices.SortStableFunc(stops, func(a, b stop) int { return a.x - b.x })
	closer := func(a, b stop) int { return a.distance(goal) - b.distance(goal) }
	best := slices.MinFunc(stops, closer)
	at := slices.Index(stops, best)
	joined := func(i int) bool { return stops[i+1].x-stops[i].x-stops[i].Width < columnGap }
	first, last := at, at
	for first > 0 && joined(first-1) {
		first--
	}
	for last < len(stops)-1 && joined(last) {
		last++
	}
	if controls := slices.DeleteFunc(stops[first:last+1], func(s stop) bool { return s.Control == nil }); len(controls) > 0 {
		return slices.MinFunc(controls, closer)
	}
	return best
}

func (s stop) distance(x int) int { return max(s.x-x, x-(s.x+s.Width-1), 0) }

// Step goes to the next or the previous control.
func (p *Pane) Step(direction int) { p.StepTo(direction, func(*dom.Node) bool { return true }) }

// StepTo goes to the next or the previous control that passes the test, around the ends, and reports whether there is one.
// It goes in the document's order, as Tab does in a browser, so a sidebar does not come between. In a menu or a dialog it
// stays there.
func (p *Pane) StepTo(direction int, test func(*dom.Node) bool) bool {
	if p.content == nil {
		return false
	}
	all, at := p.controlsAround()
	base := p.content.base(p.cursor.block)
	if direction < 0 {
		at--
	} else if p.cursor.control != nil {
		at++
	}
	for i := range all {
		c := all[((at+i*direction)%len(all)+len(all))%len(all)]
		reachable := c.block >= p.content.firstOpen && (base == 0 || p.content.base(c.block) == base)
		if reachable && test(c.node) {
			p.places.settle()
			p.jump(c.cursor())
			return true
		}
	}
	return false
}

// controlsAround lists the controls in the document's order, with the index of the cursor's own, or of the first after it.
func (w *window) controlsAround() (all []*control, at int) {
	c := w.content
	here := cmp.Or(w.cursor.control, c.spanAt(w.cursor.spot).Node)
	for n := range c.Doc.Root.All() {
		if n == here {
			at = len(all)
		}
		if i, found := c.byID[n.ID]; found {
			all = append(all, &c.controls[i])
		}
	}
	// The text under the cursor may come after some of its own element's links.
	isBehind := func(i int) bool {
		return (here == nil || inside(all[i].node, here)) && all[i].compare(w.cursor.spot) < 0
	}
	for w.cursor.control == nil && at < len(all) && isBehind(at) {
		at++
	}
	return all, at
}

// Select puts the cursor on a control.
func (p *Pane) Select(n *dom.Node) {
	if p.content == nil || n == nil {
		return
	}
	if c, found := p.content.control(n.ID); found {
		p.places.settle()
		p.jump(c.cursor())
	}
}

// Headings lists the page's, with the index of the last one at or above the cursor.
func (w *window) Headings() (headings []layout.Heading, current int) {
	if w.content == nil || w.content.firstOpen > 0 {
		return nil, -1
	}
	headings = slices.Clone(w.content.page.Headings())
	slices.SortStableFunc(headings, func(a, b layout.Heading) int { return slices.Compare(w.pathTo(a.Place), w.pathTo(b.Place)) })
	here := w.pathTo(layout.Place{Part: w.cursor.block, Line: w.cursor.line})
	return headings, sort.Search(len(headings), func(i int) bool { return slices.Compare(w.pathTo(headings[i].Place), here) > 0 }) - 1
}

// pathTo gives places their order: the row of the outermost panel, and then each panel and the line in it.
func (v *viewport) pathTo(at layout.Place) []int {
	block := v.content.blocks[at.Part]
	if block.Panel == nil {
		return []int{v.origins[at.Part].line + at.Line}
	}
	return append(v.pathTo(layout.Place{Part: block.In, Line: block.Panel.Line}), at.Part, at.Line)
}

// StepHeading goes to the next or the previous heading, and reports whether there is one.
func (p *Pane) StepHeading(direction int) bool {
	headings, at := p.Headings()
	if direction > 0 {
		at++
	}
	for direction < 0 && at >= 0 && headings[at].Place == (layout.Place{Part: p.cursor.block, Line: p.cursor.line}) {
		at--
	}
	found := at >= 0 && at < len(headings)
	if found {
		p.ShowHeading(headings[at])
	}
	return found
}

// ShowHeading brings a heading to the top. The page may have changed since it was listed.
func (p *Pane) ShowHeading(heading layout.Heading) {
	if p.content == nil {
		return
	}
	if line, found := p.content.page.LineOf(heading.Node.ID); found {
		p.places.settle()
		p.openAt(line, func(n *dom.Node) bool { return n.ID == heading.Node.ID })
	}
}

// ShowAnchor goes to a URL's fragment, and reports whether the page has it.
func (p *Pane) ShowAnchor(fragment string) bool {
	p.places.settle()
	return p.content != nil && p.showAnchor(fragment)
}

func (w *window) showAnchor(fragment string) bool {
	line, found := w.content.page.Anchor(fragment)
	if found {
		w.openAt(line, func(n *dom.Node) bool { return slices.Contains(n.Anchors, fragment) })
	}
	return found
}

// openAt brings a line near the top, with the cursor on its text: that of the wanted element, if it has any.
func (w *window) openAt(place layout.Place, wanted func(*dom.Node) bool) {
	spans := w.content.line(place.Part, place.Line)
	at := slices.IndexFunc(spans, func(s layout.Span) bool { return isStop(s) && ancestor(s.Node, wanted) != nil })
	if at < 0 {
		at = slices.IndexFunc(spans, isStop)
	}
	to := cursor{spot: spot{block: place.Part, line: place.Line}}
	if at >= 0 {
		to.col = spans[at].Col
	}
	if w.content.scrolls(place.Part) {
		from, _ := w.rows(place.Part)
		w.scrollPanel(place.Part, w.row(to.spot)-1-from)
	} else {
		w.scrollTo(w.row(to.spot) - 2)
	}
	w.jump(to)
}

// Sideways scrolls the wide table or block of code at the cursor, or goes to the panel beside, or else scrolls the
// first table in sight. It reports whether there is any of these.
func (p *Pane) Sideways(direction int) bool {
	if p.content == nil {
		return false
	}
	block := p.cursor.block
	regions, first := p.content.blocks[block].Regions, p.top-p.origins[block].line
	at := slices.IndexFunc(regions, func(r layout.Region) bool { return p.cursor.line >= r.Line && p.cursor.line < r.Line+r.Height })
	if at < 0 && p.stepAcross(direction) {
		p.places.settle()
		return true
	}
	if at < 0 {
		at = slices.IndexFunc(regions, func(r layout.Region) bool { return r.Line < first+p.height && r.Line+r.Height > first })
	}
	if at < 0 {
		return false
	}
	p.places.settle()
	r := regions[at]
	p.offsets[regionID(r)] = r.Clamp(p.offset(block, at+1) + direction*max(1, r.Width/2))
	if p.content.spanAt(p.cursor.spot).Region == at+1 {
		p.restNear(p.row(p.cursor.spot), 1)
	}
	return true
}

// Layer is the topmost menu or dialog that is in sight, or nil.
func (v *viewport) Layer() *dom.Node {
	for b := len(v.origins) - 1; b > 0 && v.content != nil; b-- {
		layer, line := v.content.layer(b), v.origins[b].line
		floats := layer != nil && !v.aside[layer.Node.ID]
		if floats && line < v.top+v.height && line+len(layer.Lines) > v.top {
			return layer.Node
		}
	}
	return nil
}

// PutAside moves a layer to below the page, so that what it covers can be read. A modal one stays.
func (w *window) PutAside(layer *dom.Node) bool {
	block, found := w.content.blockOf(layer.ID)
	if !found || w.content.layer(block).Modal {
		return false
	}
	row := w.row(w.cursor.spot)
	w.aside[layer.ID] = true
	w.arrange()
	if w.content.base(w.cursor.block) == block {
		w.restOnText(row)
	}
	return true
}
