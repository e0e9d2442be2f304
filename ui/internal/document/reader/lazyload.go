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

// lazyLoader has the real page scroll, to bring more of it.
type lazyLoader struct {
	// at is when it last did, and from how far the page was scrolled then.
	at    time.Time
	from  int
	toEnd bool
}

// pull scrolls the real page when the cursor, on its way to next, comes to the end of what the page has drawn, so that
// lazy and virtual lists fill in. It reports whether the cursor should wait for that. next is empty at the end.
func (u *lazyLoader) pull(w *window, scroll func(ref, to string), direction int, next stop, toEnd bool) (wait bool) {
	n := w.content.spanAt(w.cursor.spot).Node
	if n == nil || w.content.Lifted() {
		return false
	}
	s, ref := w.content.scrollerOf(n), ""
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
			u.scrollPage(scroll, ref, "start", s.top-s.start)
		default:
			u.scrollPage(scroll, ref, "up", s.top-s.start)
			return top < s.bottom
		}
		return false
	}
	gap := s.end - bottom
	if !last {
		gap = next.Node.Box.Y - bottom
	}
	endInSight := s.node == nil && w.top > 0 && w.top+w.height >= w.length()
	switch {
	case s.bottom >= s.end-1:
	case gap > window && near && !toEnd:
		u.scrollPage(scroll, ref, "down", s.top-s.start)
		return bottom > s.top
	case last && (gap <= window || toEnd), endInSight && !near:
		u.scrollPage(scroll, ref, "end", s.top-s.start)
	}
	return false
}

func (u *lazyLoader) scrollPage(scroll func(ref, to string), ref, to string, from int) {
	// Scrolling on before the page has been seen to move would skip the rows of a virtual list.
	repeated := from == u.from && time.Since(u.at) < reactionTime
	if repeated && (to == "down" || to == "up") {
		return
	}
	u.at, u.toEnd, u.from = time.Now(), to == "end", from
	scroll(ref, to)
}
