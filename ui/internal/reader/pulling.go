package reader

import (
	"time"

	"cic/session/browser/dom"
)

// scroller is the real page, or a box in it that scrolls. Its numbers are heights in the page, in pixels.
type scroller struct {
	// node is nil for the page.
	node *dom.Node
	// top and bottom bound what it shows, and start and end all that it holds.
	top, bottom, start, end int
}

func (c *Content) scrollerOf(n *dom.Node) scroller {
	box := ancestor(n, func(a *dom.Node) bool { return a.Ref != "" && a.Content.H > a.Box.H+1 })
	if box == nil {
		view := c.Doc.Viewport
		return scroller{top: view.Y, bottom: view.Y + view.H, end: c.Doc.Size.H}
	}
	start := box.Box.Y - box.Content.Y
	return scroller{box, box.Box.Y, box.Box.Y + box.Box.H, start, start + box.Content.H}
}

// pull scrolls the real page when the cursor, on its way to next, comes to the end of what the page has drawn, so that
// lazy and virtual lists fill in. It reports whether the cursor should wait for that. next is empty at the end.
func (p *Pane) pull(direction int, next stop, toEnd bool) (wait bool) {
	n := p.content.spanAt(p.cursor.spot).Node
	if n == nil || p.content.Lifted() {
		return false
	}
	s, ref := p.content.scrollerOf(n), ""
	if s.node != nil {
		ref = s.node.Ref
	}
	last := next.Node == nil || s.node != nil && !inside(next.Node, s.node)
	window, top, bottom := s.bottom-s.top, n.Box.Y, n.Box.Y+n.Box.H
	// A virtual list draws only the rows near the window, and leaves a gap where the others would be.
	near := bottom > s.top-2*window && top < s.bottom+2*window
	if direction < 0 {
		gap := top - s.start
		if !last {
			gap = top - next.Node.Box.Y - next.Node.Box.H
		}
		switch {
		case s.top <= s.start || gap <= window || !near:
		case toEnd:
			p.scrollPage(ref, "start", s.top-s.start)
		default:
			p.scrollPage(ref, "up", s.top-s.start)
			return top < s.bottom
		}
		return false
	}
	gap := s.end - bottom
	if !last {
		gap = next.Node.Box.Y - bottom
	}
	endInSight := s.node == nil && p.top > 0 && p.top+p.height >= p.length()
	switch {
	case s.bottom >= s.end-1:
	case gap > window && near && !toEnd:
		p.scrollPage(ref, "down", s.top-s.start)
		return bottom > s.top
	case last && (gap <= window || toEnd), endInSight && !near:
		p.scrollPage(ref, "end", s.top-s.start)
	}
	return false
}

func (p *Pane) scrollPage(ref, to string, from int) {
	// Scrolling on before the page has been seen to move would skip the rows of a virtual list.
	if from == p.places.pulledFrom && time.Since(p.places.pulledAt) < reactionTime && (to == "down" || to == "up") {
		return
	}
	p.places.pulledAt, p.places.pulledToEnd, p.places.pulledFrom = time.Now(), to == "end", from
	p.Scroll(ref, to)
}
