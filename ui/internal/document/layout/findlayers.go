package layout

import (
	"slices"

	"cic/session/browser/dom"
)

// These bound the search for what covers what, on pages that position everything. What is past them stays in the flow.
const (
	maxCoverTests = 200
	maxLayers     = 16
)

const (
	// leastVeil and mostVeil bound the alpha of a backdrop, which dims the page but lets it be seen.
	leastVeil, mostVeil = 16, 250
	// leastLayer is the height, in pixels, of a line with padding. leastCover is that of two, which it takes to hide text.
	leastLayer, leastCover = 27, 40
	// leastHidden is the width of a short word.
	leastHidden = 3 * cellPixels
)

func (s *surveyor) isBackdrop(n *dom.Node) bool {
	alpha := alphaOf(n.Style.Background)
	dims := alpha > leastVeil && alpha < mostVeil && !n.Has(dom.Invisible)
	return dims && s.fillsWindow(n)
}

func (s *surveyor) isFooter(n *dom.Node) bool {
	return n.Style.Position == "fixed" && s.isDocked(n) && n.Box.Y > s.viewport.height()/2
}

// liesOnBackdrop takes a nil backdrop too.
func liesOnBackdrop(n, backdrop *dom.Node) bool {
	return backdrop != nil && (n.Style.Position == "fixed" || backdrop.Contains(n))
}

// hovers tells a menu or a pop-up that has left its place.
func hovers(n, face *dom.Node) bool {
	isRaised := face.Style.Shadow || isPopup(face)
	return isRaised && (n.Style.Position == "fixed" || sticksOut(face, n.Parent))
}

func (s *surveyor) findLayers() {
	var backdrop *dom.Node
	tests := 0
	for _, n := range s.positions {
		if s.inEditor(n) || len(s.layers) > 0 && isOnlyContent(n, s.layers[len(s.layers)-1].node) {
			continue
		}
		if s.isBackdrop(n) {
			backdrop = n
		}
		face := surface(n)
		found := foundLayer{node: n, modal: n.Has(dom.Modal)}
		switch {
		case n.Has(dom.Invisible):
			continue
		case n.Has(dom.Popup) || isDialog(n):
			found.modal = found.modal || backdrop != nil
		case backdrop == nil && s.isFooter(n):
			s.footers, s.isLayer[n] = append(s.footers, n), true
			continue
		case len(s.layers) >= maxLayers, face == nil || face.Box.H < leastLayer && !isPopup(face):
			continue
		case liesOnBackdrop(n, backdrop) && !s.underModal(n):
			found.modal = true
		case s.isDocked(n):
			continue
		case hovers(n, face):
		case tests < maxCoverTests:
			tests++
			if !s.covers(n, face) {
				continue
			}
			found.modal = s.fillsWindow(face)
		default:
			continue
		}
		s.layers, s.isLayer[n] = append(s.layers, found), true
	}
}

func (s *surveyor) inEditor(n *dom.Node) bool {
	for ; n != nil && len(s.editors) > 0; n = n.Parent {
		if s.editors[n] != nil {
			return !isPopup(n)
		}
	}
	return false
}

func (s *surveyor) underModal(n *dom.Node) bool {
	return slices.ContainsFunc(s.layers, func(l foundLayer) bool { return l.modal && l.node.Contains(n) })
}

// isOnlyContent reports whether a layer holds nothing but n.
func isOnlyContent(n, layer *dom.Node) bool {
	for layer != nil && layer != n {
		layer = onlyChild(layer)
	}
	return layer != nil
}

func onlyChild(n *dom.Node) (only *dom.Node) {
	for _, child := range n.Children {
		hasWords := isText(child) && child.Box.W > 0
		if showsSomething := len(child.Children) > 0 || isControl(child) || hasWords; !showsSomething || child.Has(dom.Unseen) {
			continue
		}
		if only != nil {
			return nil
		}
		only = child
	}
	return only
}

// surface finds the box that a positioned element is seen as: itself or all its content, if that hides what is behind.
func surface(n *dom.Node) *dom.Node {
	for ; n != nil && n.Tag != ""; n = onlyChild(n) {
		if hides := opaque(n.Style.Background) || isPopup(n) || isDialog(n); hides && len(n.Children) > 0 {
			return n
		}
	}
	return nil
}

func (s *surveyor) fillsWindow(n *dom.Node) bool {
	return n.Box.W >= percent(s.viewport.width(), nearlyAll) && n.Box.H >= percent(s.viewport.height(), nearlyAll)
}

// isDocked tells a bar or a side panel that runs along an edge of the window.
func (s *surveyor) isDocked(n *dom.Node) bool {
	own := rectOf(n)
	across := own.width() >= twoThirds(s.viewport.width()) && (own.top <= 0 || areLevel(own.bottom, s.viewport.bottom))
	down := own.height() >= twoThirds(s.viewport.height()) && (own.left <= 0 || abs(own.right-s.viewport.right) <= scrollBarPixels)
	return (across || down) && !s.fillsWindow(n)
}

func sticksOut(n, parent *dom.Node) bool {
	return rectOf(n).intersect(rectOf(parent)).height() < n.Box.H-mostOverlap || parent.Parent == nil
}

// covers reports whether a positioned element hides a good part of some text or field that is not its own.
func (s *surveyor) covers(n, face *dom.Node) bool {
	const far = 1 << 30
	own := rectOf(face)
	var search func(other *dom.Node, clip rect) bool
	search = func(other *dom.Node, clip rect) bool {
		isLiftedOff := s.isLayer[other] && !other.Contains(n)
		if other == n || other.Has(dom.Unseen) || isLiftedOff {
			return false
		}
		if other.Tag == "" || isField(other) {
			if seen := rectOf(other).intersect(clip); hidesMuch(own, seen) && paintedOver(n, other) {
				return true
			}
		}
		if other.Content != (dom.Rect{}) || isFrame(other) {
			clip = clip.intersect(rectOf(other))
		}
		return slices.ContainsFunc(s.childrenNear(other, own), func(child *dom.Node) bool { return search(child, clip) })
	}
	return face.Box.H >= leastCover && search(s.root, rect{-far, -far, far, far})
}

func hidesMuch(cover, seen rect) bool {
	both := cover.intersect(seen)
	return !seen.empty() && both.width() >= min(seen.width(), leastHidden) && both.height() >= twoThirds(min(seen.height(), linePixels))
}

// childrenNear leaves out those of a long list that have nothing in an area.
func (s *surveyor) childrenNear(n *dom.Node, area rect) (near []*dom.Node) {
	if len(n.Children) < manyChildren {
		return n.Children
	}
	reaches := s.reaches[n]
	if reaches == nil {
		for _, child := range n.Children {
			reaches = append(reaches, s.factsOf(child).reach.moved(child.Box.X, child.Box.Y))
		}
		s.reaches[n] = reaches
	}
	for i, reach := range reaches {
		if !reach.intersect(area).empty() {
			near = append(near, n.Children[i])
		}
	}
	return near
}
