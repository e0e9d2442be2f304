package reader

import (
	"cic/session/browser/dom"
	"cic/ui/internal/document/layout"
)

// window moves the cursor, and keeps it in sight.
type window struct {
	viewport
	// goal is the column that moving up and down keeps to.
	goal int
}

// cursor rests on a control, or with none on text.
type cursor struct {
	spot
	control *dom.Node
}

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

func (c control) cursor() cursor { return cursor{c.spot, c.node} }
