package reader

import (
	"slices"
	"sort"

	"cic/session/browser/dom"
	"cic/ui/internal/document/layout"
)

// A panel's block lies behind a window in the block around it. Its origin moves up as it scrolls, so that a spot in it
// has a row like any other, though that row may show something else.

// panel returns the panel that a block is, or nil.
func (c *Content) panel(block int) *layout.Panel { return c.blocks[block].Panel }

// within reports whether a block is another, or a panel somewhere in it.
func (c *Content) within(block, outer int) bool {
	for block != outer && c.panel(block) != nil {
		block = c.blocks[block].In
	}
	return block == outer
}

// base is the flow or the layer that a block is or lies in.
func (c *Content) base(block int) int {
	for c.panel(block) != nil {
		block = c.blocks[block].In
	}
	return block
}

// sheet is the flow, layer or folded column that a block is painted with.
func (c *Content) sheet(block int) int {
	for c.scrolls(block) {
		block = c.blocks[block].In
	}
	return block
}

func (c *Content) scrolls(block int) bool { return c.panel(block) != nil && !c.panel(block).Folded }

// foldAt returns the block of the column that is folded to the line at a spot, or 0.
func (c *Content) foldAt(at spot) int {
	if s := c.spanAt(at); s.Fold {
		return max(0, slices.IndexFunc(c.blocks, func(b layout.Part) bool { return b.Panel != nil && b.Panel.Folded && b.Panel.Node == s.Node }))
	}
	return 0
}

// scrolling is how far the user has scrolled a panel.
type scrolling struct {
	line  int
	atEnd bool
}

// scrollOf returns a panel's first line in sight. Until the user scrolls it, that is the browser's, and at its end it
// stays there for as long as the browser does.
func (v *viewport) scrollOf(panel *layout.Panel) int {
	n, last := panel.Node, len(panel.Lines)-panel.Height
	own, scrolled := v.scrolls[n.ID]
	endInBrowser := n.Content.Y > 0 && n.Content.Y+n.Box.H >= n.Content.H-endSlack
	switch {
	case panel.Folded:
		return 0
	case endInBrowser && (own.atEnd || !scrolled):
		return last
	case scrolled:
		return min(own.line, last)
	case n.Content.Y == 0:
		return 0
	}
	return sort.Search(last, func(line int) bool {
		for _, spans := range panel.Lines[line:] {
			if at := slices.IndexFunc(spans, isStop); at >= 0 {
				return spans[at].Node.Box.Y+spans[at].Node.Box.H > n.Box.Y
			}
		}
		return true
	})
}

// endSlack is how near to its end, in pixels, a box counts as being there.
const endSlack = 4

// scrollPanel reports whether the panel has moved.
func (v *viewport) scrollPanel(block, by int) bool {
	panel := v.content.panel(block)
	from, last := v.scrollOf(panel), len(panel.Lines)-panel.Height
	to := max(0, min(from+by, last))
	if to != from {
		v.scrolls[panel.Node.ID] = scrolling{to, to == last}
		v.arrange()
	}
	return to != from
}

// rows are those that a block takes in the one around it.
func (v *viewport) rows(block int) (from, to int) {
	if panel := v.content.panel(block); panel != nil {
		from = v.origins[v.content.blocks[block].In].line + panel.Line
		return from, from + panel.Height
	}
	return v.origins[block].line, v.origins[block].line + len(v.content.blocks[block].Lines)
}

// isOpen is false for what is folded away. A column is open for as long as the cursor is in it.
func (v *viewport) isOpen(block int) bool {
	sheet := v.content.sheet(block)
	return v.content.panel(sheet) == nil || v.content.within(v.cursor.block, sheet)
}

// shows reports whether a block has a line on a row. The window of the block beyond, if any, hides nothing.
func (v *viewport) shows(block, row, beyond int) bool {
	c := v.content
	if line := row - v.origins[block].line; line < 0 || line >= len(c.blocks[block].Lines) || !v.isOpen(block) {
		return false
	}
	for ; c.scrolls(block) && block != beyond; block = c.blocks[block].In {
		if from, to := v.rows(block); row < from || row >= to {
			return false
		}
	}
	return true
}

// noBlock is the index of none.
const noBlock = -1

// revealInPanels scrolls each panel around the cursor to it, and the page to the whole of a column that is open.
func (w *window) revealInPanels() {
	c := w.content
	for block := w.cursor.block; c.panel(block) != nil; block = c.blocks[block].In {
		from, to := w.rows(block)
		if !c.scrolls(block) {
			w.scrollTo(min(max(w.top, to-w.height), from-1))
			continue
		}
		row, margin := w.row(w.cursor.spot), min(1, (to-from-1)/2)
		if row < from-1 || row > to { // what is far off comes to the upper part
			margin = (to - from) / 3
		}
		w.scrollPanel(block, min(0, row-margin-from)+max(0, row+margin+1-to))
	}
}

// movePanel turns a page of the innermost panel around the cursor that has one, and reports whether there is such.
func (w *window) movePanel(rows, direction int) bool {
	c := w.content
	for block := w.cursor.block; c.scrolls(block); block = c.blocks[block].In {
		panel, line := c.panel(block), w.row(w.cursor.spot)-w.origins[block].line
		by := rows
		if rows*direction < far {
			by = direction * max(1, min(rows*direction, panel.Height-1))
		}
		before := w.cursor.spot
		moved := w.scrollPanel(block, by)
		w.restInPanel(block, line+by, direction)
		if moved || w.cursor.line != before.line {
			return true
		}
	}
	return false
}

// restInPanel puts the cursor on the nearest of a panel's lines that has anything, looking first in one direction.
func (w *window) restInPanel(block, line, direction int) {
	row := w.origins[block].line + max(0, min(line, len(w.content.blocks[block].Lines)-1))
	from := w.cursor
	w.cursor.control = nil
	for _, step := range []int{direction, -direction} {
		if s, found := w.nextStopIn(block, row, step); found {
			w.rest(s)
			return
		}
	}
	w.cursor = from
}

// wheelPanel scrolls the innermost panel under a cell that can, and reports whether there is one.
func (w *window) wheelPanel(row, col, rows int) bool {
	c := w.content
	for block := w.blockAt(row, col); c.scrolls(block); block = c.blocks[block].In {
		if !w.scrollPanel(block, rows) {
			continue
		}
		from, to := w.rows(block)
		if at := w.row(w.cursor.spot); c.within(w.cursor.block, block) && at < from {
			w.restInPanel(block, from-w.origins[block].line, 1)
		} else if c.within(w.cursor.block, block) && at >= to {
			w.restInPanel(block, to-1-w.origins[block].line, -1)
		}
		return true
	}
	return false
}

// stepAcross takes the cursor to the nearest place in sight that lies beside its own panel or column.
func (w *window) stepAcross(direction int) bool {
	here, x := w.row(w.cursor.spot), w.column(w.cursor.spot)
	for distance := range w.height {
		for _, row := range [2]int{here - distance, here + distance} {
			beside := slices.DeleteFunc(w.stops(row), func(s stop) bool {
				return (s.x-x)*direction <= 0 || s.at.block == w.cursor.block || !w.areBeside(s.at.block, w.cursor.block, row)
			})
			if len(beside) > 0 && row >= w.top && row < w.top+w.height {
				s := nearest(beside, x)
				w.jump(cursor{s.at, s.Control})
				return true
			}
		}
	}
	return false
}

// areBeside reports whether a row of one block lies beside another block, of which at least one is a panel.
func (v *viewport) areBeside(block, other, row int) bool {
	from, to := v.rows(other)
	return v.content.sheet(block) == v.content.sheet(other) && row >= from && row < to
}

// scrollBar returns the cell of a panel's bar on a row, if the panel has more than it shows.
func (v *viewport) scrollBar(block, row int) layout.Line {
	panel := v.content.panel(block)
	if !v.content.scrolls(block) || len(panel.Lines) <= panel.Height {
		return nil
	}
	from, _ := v.rows(block)
	size, first, last := max(1, panel.Height*panel.Height/len(panel.Lines)), from-v.origins[block].line, len(panel.Lines)-panel.Height
	// The thumb touches an end only when the panel is there.
	thumb := (first*(panel.Height-size-1) + last - 1) / last
	if first == last {
		thumb = panel.Height - size
	}
	bar := layout.Span{Col: panel.Width + 1, Width: 1, Text: "│", Style: layout.Style{Attrs: layout.Faint}, Decoration: true}
	if row-from >= thumb && row-from < thumb+size {
		bar.Text, bar.Style = "┃", layout.Style{}
		if v.content.within(v.cursor.block, block) {
			bar.Style.Colour = layout.Cyan
		}
	}
	return layout.Line{bar}
}

// FoldTitle names the folded column whose line the cursor is on. It is empty anywhere else.
func (w *window) FoldTitle() string {
	if w.content == nil || w.content.foldAt(w.cursor.spot) == 0 {
		return ""
	}
	return w.content.panel(w.content.foldAt(w.cursor.spot)).Title
}

// OpenFold takes the cursor from a folded column's line into it, to the current item if it has one.
func (w *window) OpenFold() {
	c := w.content
	fold := c.foldAt(w.cursor.spot)
	if fold == 0 {
		return
	}
	if at := slices.IndexFunc(c.controls, func(k control) bool { return c.within(k.block, fold) && k.node.Has(dom.Current) }); at >= 0 {
		w.jump(c.controls[at].cursor())
		return
	}
	w.cursor = cursor{spot: spot{block: fold}}
	if s, found := w.nextStopIn(fold, w.origins[fold].line, 1); found {
		w.rest(s)
	}
	w.jump(w.cursor)
}

// CloseFold takes the cursor back to the line of the column that it is in, and reports whether it was in one.
func (w *window) CloseFold() bool {
	if w.content == nil {
		return false
	}
	fold := w.content.blocks[w.content.sheet(w.cursor.block)]
	if fold.Panel != nil {
		w.jump(cursor{spot: spot{fold.In, fold.Panel.Line - 1, fold.Panel.Col}})
	}
	return fold.Panel != nil
}

// PanelAtCursor returns the element that could have the whole pane, or nil.
func (w *window) PanelAtCursor() *dom.Node {
	c := w.content
	if c == nil || c.blocks[w.cursor.block].Layer != nil {
		return nil
	}
	if fold := max(c.foldAt(w.cursor.spot), c.sheet(w.cursor.block)); fold > 0 {
		return c.panel(fold).Node
	}
	return c.page.PanelAround(c.spanAt(w.cursor.spot).Node)
}

// Alone is the element that has the whole pane, or nil.
func (c *Content) Alone() *dom.Node { return c.page.Only }
