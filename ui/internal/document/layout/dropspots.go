package layout

import "cic/session/browser/dom"

// leastAreaWidth and leastAreaHeight, in pixels, tell an area that could hold a card from a spacer.
const leastAreaWidth, leastAreaHeight = 80, 24

// isEmptyArea reports whether an element that shows nothing may be a place to drop on, as an empty column of a board is.
func isEmptyArea(n *dom.Node) bool {
	isLarge := n.Box.W >= leastAreaWidth && n.Box.H >= leastAreaHeight
	return isLarge && !isOutOfFlow(n) && !n.Has(dom.Invisible)
}

func (b *builder) dropSpot(n *dom.Node) *box {
	p := new(paragraph)
	p.add(run{text: "┄ empty ┄", node: n, style: Style{Colour: controlColour}, kind: unbroken})
	return b.atom(n, p)
}
