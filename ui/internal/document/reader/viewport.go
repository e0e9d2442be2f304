package reader

import "cic/ui/internal/document/layout"

// viewport is where a page's blocks lie, and what is in sight of them.
type viewport struct {
	// content is nil while there is no page.
	content       *Content
	width, height int
	// top is the first line in sight. Lines here are those of the flow, with the layers put in their places.
	top int
	// cursor decides which folded column is open.
	cursor cursor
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

// arrange gives each block its corner.
func (v *viewport) arrange() {
	c := v.content
	v.origins = []spot{{col: max(0, v.width-c.page.Width) / 2}}
	end := len(c.page.Lines)
	for b := 1; b < len(c.blocks); b++ {
		if panel := c.panel(b); panel != nil {
			in := v.origins[c.blocks[b].In]
			v.origins = append(v.origins, spot{line: in.line + panel.Line - v.scrollOf(panel), col: in.col + panel.Col})
			continue
		}
		layer := c.layer(b)
		id, over := layer.Node.ID, v.origins[layer.Over]
		at := spot{line: over.line + layer.Line, col: over.col + layer.Col}
		for in := layer.Over; c.scrolls(in); in = c.blocks[in].In {
			from, to := v.rows(in)
			at.line = max(from, min(at.line, to))
		}
		switch {
		case v.aside[id]:
			at.line, end = end+1, end+1+len(layer.Lines)
		case layer.Modal || layer.Opener == nil:
			if _, placed := v.floats[id]; !placed {
				v.floats[id] = v.top + max(0, v.height-len(layer.Lines))/3
			}
			at = spot{line: v.floats[id], col: (v.width - layer.Width) / 2}
		}
		// Nothing may cover the line that is being typed on.
		row, typed := v.caretRow()
		coversCaret := typed && row >= at.line && row < at.line+len(layer.Lines)
		if coversCaret && !layer.Modal {
			at.line = row + 1
		}
		at.col = max(0, min(at.col, v.width-layer.Width))
		v.origins = append(v.origins, at)
	}
}

// caretRow finds the caret in the flow or in one of its panels.
func (v *viewport) caretRow() (row int, found bool) {
	for b, origin := range v.origins {
		if block := v.content.blocks[b]; block.Caret != nil && block.Layer == nil {
			return origin.line + block.Caret.Line, true
		}
	}
	return 0, false
}

// length counts the lines, down to the end of the page or of the lowest layer.
func (v *viewport) length() (lines int) {
	for b := range v.content.blocks {
		if _, end := v.rows(b); !v.content.scrolls(b) && v.isOpen(b) {
			lines = max(lines, end)
		}
	}
	return lines
}

func regionID(r layout.Region) int64 {
	if r.Node == nil {
		return int64(-1 - r.Line)
	}
	return r.Node.ID
}

func (v *viewport) offset(block, region int) int {
	if region == 0 {
		return 0
	}
	r := v.content.blocks[block].Regions[region-1]
	return r.Clamp(v.offsets[regionID(r)])
}

// visible returns a line of a block as far as its regions show it, still in the block's own columns.
func (v *viewport) visible(block, line int) layout.Line {
	b := v.content.blocks[block]
	if line < 0 || line >= len(b.Lines) {
		return nil
	}
	var offsets []int
	for i, r := range b.Regions {
		if line >= r.Line && line < r.Line+r.Height {
			offsets = append(append(offsets, make([]int, i-len(offsets))...), v.offset(block, i+1))
		}
	}
	return b.Visible(line, offsets)
}

// blockAt is the topmost block that covers a cell.
func (v *viewport) blockAt(row, col int) int {
	for b := len(v.origins) - 1; b > 0; b-- {
		if at := v.origins[b]; v.shows(b, row, noBlock) && col >= at.col && col < at.col+v.content.blocks[b].Width {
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
func (v *viewport) stops(row int) []stop { return v.stopsIn(noBlock, row) }

// stopsIn is stops for one panel, as if its window showed all of it, or with noBlock for the whole pane.
func (v *viewport) stopsIn(panel, row int) (stops []stop) {
	for b := v.content.firstOpen; b < len(v.origins); b++ {
		if !v.shows(b, row, panel) || panel != noBlock && !v.content.within(b, panel) {
			continue
		}
		line := row - v.origins[b].line
		for _, s := range v.visible(b, line) {
			x := s.Col + v.origins[b].col
			if isStop(s) && (panel != noBlock || v.blockAt(row, x) == b) {
				stops = append(stops, stop{s, spot{b, line, s.Col + v.offset(b, s.Region)}, x})
			}
		}
	}
	return stops
}

// column is where in the pane a spot is drawn.
func (v *viewport) column(at spot) int {
	return v.origins[at.block].col + at.col - v.offset(at.block, v.content.spanAt(at).Region)
}

// row is the line on which a spot is drawn.
func (v *viewport) row(at spot) int { return v.origins[at.block].line + at.line }

func (v *viewport) scrollTo(top int) { v.top = max(0, min(top, v.length()-v.height)) }
