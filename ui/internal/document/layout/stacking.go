package layout

import (
	"cmp"
	"slices"

	"cic/session/browser/dom"
)

// paintLevel is where a node is painted: in which stacking contexts, and with which positioned element.
type paintLevel struct {
	// path has the outermost context first.
	path []dom.Stacked
	// owner is the nearest positioned element, or nil.
	owner *dom.Node
}

// paintLevelOf looks no further up than the node's own frame.
func paintLevelOf(n *dom.Node) (s paintLevel) {
	for start := n; n != nil && s.path == nil; n = n.Parent {
		if n != start && isFrame(n) {
			break
		}
		if n.Tag != "" && n.Style.Position != "" {
			s.owner, s.path = cmp.Or(s.owner, n), n.Stack
		}
	}
	// An element that is positioned and no context is painted as if it were one at 0.
	if s.owner != nil && (s.path == nil || s.path[len(s.path)-1].ID != s.owner.ID) {
		s.path = append(slices.Clip(s.path), dom.Stacked{ID: s.owner.ID})
	}
	return s
}

// comparePaintLevels is 0 where the document's order decides.
func comparePaintLevels(a, b []dom.Stacked) int {
	for len(a) > 0 && len(b) > 0 && a[0].ID == b[0].ID {
		a, b = a[1:], b[1:]
	}
	// A context's own flow lies over what has a z-index below 0, and under the rest.
	level := func(path []dom.Stacked) int64 {
		if len(path) == 0 {
			return -1
		}
		return 2 * path[0].Z
	}
	return cmp.Compare(level(a), level(b))
}

// paintedOver reports whether the browser paints a positioned element over another node.
func paintedOver(n, other *dom.Node) bool {
	n, other = inOneFrame(n, other)
	own, others := paintLevelOf(n), paintLevelOf(other)
	if order := comparePaintLevels(own.path, others.path); order != 0 {
		return order > 0
	}
	return precedes(cmp.Or(others.owner, other), cmp.Or(own.owner, n))
}

// sortByPaintOrder sorts positioned elements that are in the document's order.
func sortByPaintOrder(nodes []*dom.Node) {
	paths := make(map[*dom.Node][]dom.Stacked, len(nodes))
	for _, n := range nodes {
		for inner := n; inner != nil; inner = frameOf(inner) {
			paths[n] = slices.Concat(paintLevelOf(inner).path, paths[n])
		}
	}
	slices.SortStableFunc(nodes, func(a, b *dom.Node) int { return comparePaintLevels(paths[a], paths[b]) })
}

// frameOf returns the element of the frame that a node is in, or nil.
func frameOf(n *dom.Node) *dom.Node {
	for n = n.Parent; n != nil && !isFrame(n); {
		n = n.Parent
	}
	return n
}

// inOneFrame replaces what lies in a frame by that frame's element, until both nodes are of one document.
func inOneFrame(a, b *dom.Node) (*dom.Node, *dom.Node) {
	for ; a != nil; a = frameOf(a) {
		for other := b; other != nil; other = frameOf(other) {
			if frameOf(a) == frameOf(other) {
				return a, other
			}
		}
	}
	return a, b
}

// precedes reports whether a node starts before another in the document.
func precedes(a, b *dom.Node) bool {
	for inner := b; inner.Parent != nil; inner = inner.Parent {
		if inner.Parent == a {
			return true
		}
		for outer := a; outer != nil; outer = outer.Parent {
			if outer.Parent == inner.Parent {
				return slices.Index(inner.Parent.Children, outer) < slices.Index(inner.Parent.Children, inner)
			}
		}
	}
	return false
}
