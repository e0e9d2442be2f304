package reader

import (
	"cic/session/browser/dom"
	"cic/ui/internal/layout"
)

// window is the part of a page that is in sight, and the cursor in it.
type window struct {
	// content is nil while there is no page.
	content       *Content
	width, height int
	// top is the first line in sight. Lines here are those of the flow, with the layers put in their places.
	top    int
	cursor cursor
	// goal is the column that moving up and down keeps to.
	goal int
	// origins holds each block's corner, and floats the lines of the layers that hang from nothing, by their IDs.
	origins []spot
	floats  map[int64]int
	// aside holds the layers that the user has put away, below the page.
	aside map[int64]bool
	// offsets holds how far each region is scrolled sideways, by the ID of its node.
	offsets map[int64]int
	// scrolls holds the panels that the user has scrolled, in the same way.
	scrolls map[int64]scrolling
}

// cursor rests on a control, or with none on text.
type cursor struct {
	spot
	control *dom.Node
}

// arrange gives each block its corner.
func (w *window) arrange() {
	c := w.content
	w.origins = []spot{{col: max(0, w.width-c.page.Width) / 2}}
	end := len(c.page.Lines)
	for b := 1; b < len(c.blocks); b++ {
		if panel := c.panel(b); panel != nil {
			in := w.origins[c.blocks[b].In]
			w.origins = append(w.origins, spot{line: in.line + panel.Line - w.scrollOf(panel), col: in.col + panel.Col})
			continue
		}
		layer := c.layer(b)
		id, over := layer.Node.ID, w.origins[layer.Over]
		at := spot{line: over.line + layer.Line, col: over.col + layer.Col}
		for in := layer.Over; c.scrolls(in); in = c.blocks[in].In {
			from, to := w.rows(in)
			at.line = max(from, min(at.line, to))
		}
		switch {
		case w.aside[id]:
			at.line, end = end+1, end+1+len(layer.Lines)
		case layer.Modal || layer.Opener == nil:
			if _, placed := w.floats[id]; !placed {
				w.floats[id] = w.top + max(0, w.height-len(layer.Lines))/3
			}
			at = spot{line: w.floats[id], col: (w.width - layer.Width) / 2}
		}
		// Nothing may cover the line that is being typed on.
		if row, typed := w.caretRow(); typed && !layer.Modal && row >= at.line && row < at.line+len(layer.Lines) {
			at.line = row + 1
		}
		at.col = max(0, min(at.col, w.width-layer.Width))
		w.origins = append(w.origins, at)
	}
}

// caretRow finds the caret in the flow or in one of its panels.
func (w *window) caretRow() (row int, found bool) {
	for b, origin := range w.origins {
		if block := w.content.blocks[b]; block.Caret != nil && block.Layer == nil {
			return origin.line + block.Caret.Line, true
		}
	}
	return 0, false
}

// length counts the lines, down to the end of the page or of the lowest layer.
func (w *window) length() (lines int) {
	for b := range w.content.blocks {
		if _, end := w.rows(b); !w.content.scrolls(b) && w.isOpen(b) {
			lines = max(lines, end)
		}
	}
	return lines
}

// row is the line on which a spot is drawn.
func (w *window) row(at spot) int { return w.origins[at.block].line + at.line }

func regionID(r layout.Region) int64 {
	if r.Node == nil {
		return int64(-1 - r.Line)
	}
	return r.Node.ID
}

func (w *window) offset(block, region int) int {
	if region == 0 {
		return 0
	}
	r := w.content.blocks[block].Regions[region-1]
	return r.Clamp(w.offsets[regionID(r)])
}

// visible returns a line of a block as far as its regions show it, still in the block's own columns.
func (w *window) visible(block, line int) layout.Line {
	b := w.content.blocks[block]
	if line < 0 || line >= len(b.Lines) {
		return nil
	}
	var offsets []int
	for i, r := range b.Regions {
		if line >= r.Line && line < r.Line+r.Height {
			offsets = append(append(offsets, make([]int, i-len(offsets))...), w.offset(block, i+1))
		}
	}
	return b.Visible(line, offsets)
}

// blockAt is the topmost block that covers a cell.
func (w *window) blockAt(row, col int) int {
	for b := len(w.origins) - 1; b > 0; b-- {
		if at := w.origins[b]; w.shows(b, row, noBlock) && col >= at.col && col < at.col+w.content.blocks[b].Width {
			return b
		}
	}
	return 0
}

// stop is a span that the cursor can rest on, where it is drawn.
type stop struct {
	layout.Span
	// at is the spot at which its visible part starts, and x the column of that in the pane.
	at spot
	x  int
}

// stops lists what can be reached on a line, block by block.
func (w *window) stops(row int) []stop { return w.stopsIn(noBlock, row) }

// stopsIn is stops for one panel, as if its window showed all of it, or with noBlock for the whole pane.
func (w *window) stopsIn(panel, row int) (stops []stop) {
	for b := w.content.firstOpen; b < len(w.origins); b++ {
		if !w.shows(b, row, panel) || panel != noBlock && !w.content.within(b, panel) {
			continue
		}
		line := row - w.origins[b].line
		for _, s := range w.visible(b, line) {
			x := s.Col + w.origins[b].col
			if isStop(s) && (panel != noBlock || w.blockAt(row, x) == b) {
				stops = append(stops, stop{s, spot{b, line, s.Col + w.offset(b, s.Region)}, x})
			}
		}
	}
	return stops
}

func (w *window) scrollTo(top int) { w.top = max(0, min(top, w.length()-w.height)) }

// reveal scrolls, down and sideways, just enough to show the cursor.
func (w *window) reveal() {
	w.revealInPanels()
	margin, row := min(2, max(0, w.height-1)/2), w.row(w.cursor.spot)
	w.scrollTo(max(min(w.top, row-margin), row+margin-w.height+1))
	w.revealSideways(w.content.spanAt(w.cursor.spot))
}

func (w *window) revealSideways(s layout.Span) {
	if s.Region == 0 {
		return
	}
	r := w.content.blocks[w.cursor.block].Regions[s.Region-1]
	if s.Width > r.Width/2 {
		s.Col, s.Width = w.cursor.col, 1
	}
	w.offsets[regionID(r)] = r.Reveal(w.offset(w.cursor.block, s.Region), s)
}

// jump puts the cursor somewhere. A place that is out of sight comes to the upper part of the pane.
func (w *window) jump(to cursor) {
	w.cursor = to
	w.revealInPanels()
	if row := w.row(to.spot); row < w.top || row >= w.top+w.height {
		w.scrollTo(row - w.height/3)
	}
	w.reveal()
	w.goal = w.column(to.spot)
}

// column is where in the pane a spot is drawn.
func (w *window) column(at spot) int {
	return w.origins[at.block].col + at.col - w.offset(at.block, w.content.spanAt(at).Region)
}

func (c control) cursor() cursor { return cursor{c.spot, c.node} }
