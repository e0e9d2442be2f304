package layout

import (
	"slices"

	"cic/session/browser/dom"
)

// Panel is a part of a page that is drawn apart, and seen through a window in the block around it.
type Panel struct {
	Block
	Node *dom.Node
	// Line, Col and Height are the window's. A scroll bar goes one cell past the block's width.
	Line, Col, Height int
	// Folded marks a side column. It hangs from the line above its window, over the page, and only while it is open.
	Folded bool
	Title  string
}

// Part is the page's flow, a layer or a panel.
type Part struct {
	*Block
	// Panel is nil for the flow and for a layer. Layer is the one that the part is or lies in, or nil.
	Panel *Panel
	Layer *Layer
	// In is the index of the part that a panel lies in.
	In int
}

// addParts lists a block and the panels in it, in the order in which they are painted.
func (p *Page) addParts(first Part) {
	start := len(p.Parts)
	p.Parts = append(p.Parts, first)
	var folded []Part
	for in := start; in < len(p.Parts); in++ {
		for i := range p.Parts[in].Panels {
			panel := &p.Parts[in].Panels[i]
			if part := (Part{&panel.Block, panel, first.Layer, in}); panel.Folded {
				folded = append(folded, part)
			} else {
				p.Parts = append(p.Parts, part)
			}
		}
	}
	for _, part := range folded {
		p.addParts(part)
	}
}

const (
	// leastPanelLines keeps a low panel usable in a low pane.
	leastPanelLines = 6
	// scrollBarCells is the bar and the space before it.
	scrollBarCells = 2
	// leastScroller is the height, in pixels, of a box that is meant to scroll, and is not just too low for its line.
	leastScroller = 2 * linePixels
)

// scrollsDown reports whether the browser shows an element's content through a window.
func scrollsDown(n *dom.Node) bool {
	content := n.Content.H
	if isFrame(n) && len(n.Children) == 1 {
		content = n.Children[0].Box.H
	}
	return n.Box.H >= leastScroller && content-n.Box.H >= linePixels
}

// isThePage tells a box that scrolls in the window's place, with nothing beside or below it to push away.
func (b *builder) isThePage(n *dom.Node) bool {
	reachesFoot := abs(n.Box.Y+n.Box.H-b.viewport.bottom) < linePixels && len(b.footers) == 0
	return reachesFoot && n.Box.W >= percent(b.viewport.width(), nearlyAll) && n.Box.H >= b.viewport.height()/2
}

// bounded gives what scrolls by itself as much of the pane's height as it has of the window's.
func (b *builder) bounded(n *dom.Node, content *box) *box {
	hasLines := !content.isBlank() && !content.single
	if !hasLines || !scrollsDown(n) || b.isThePage(n) {
		return content
	}
	return b.windowed(n, content)
}

func (b *builder) windowed(n *dom.Node, content *box) *box {
	if b.Height == 0 {
		return content
	}
	whole := b.viewport.height()
	if b.only != nil {
		whole = max(1, min(whole, b.only.Box.H))
	}
	made := around(scrollBox, n, content)
	asInBrowser := min(n.Box.H/linePixels, b.Height/2)
	made.window = min(max(leastPanelLines, asInBrowser, n.Box.H*b.Height/whole), max(b.Height-framePadding/2, 1))
	made.ink.top, made.ink.bottom = n.Box.Y, n.Box.Y+n.Box.H
	made.ruleAbove, made.ruleBelow = content.ruleAbove, content.ruleBelow
	return made
}

// apart returns a canvas for a panel.
func (c *canvas) apart(width int) *canvas {
	return &canvas{Block: Block{Width: width}, view: c.view, frames: c.frames}
}

func (c *canvas) drawPanel(b *box, x, y, width int) int {
	if c.region != 0 || width < minWidth+scrollBarCells {
		return c.draw(b.kids[0], x, y, width)
	}
	inner := c.apart(width - scrollBarCells)
	inner.grow(inner.draw(b.kids[0], 0, 0, inner.Width))
	height := min(b.window, len(inner.Lines))
	c.grow(y + height)
	c.Panels = append(c.Panels, Panel{Block: inner.finish(), Node: b.node, Line: y, Col: x, Height: height})
	return height
}

// PanelAround returns the nearest element around a node that could have the pane to itself, or nil.
func (p *Page) PanelAround(n *dom.Node) *dom.Node {
	for ; n != nil && n.Parent != nil && n != p.Only; n = n.Parent {
		mayBeLarge := isColumnSized(n) || n.Box == dom.Rect{}
		isRegion := slices.Contains([]string{"main", "navigation", "complementary", "region", "tabpanel", "iframe"}, n.Role)
		if isPanel := scrollsDown(n) || isColumn(n); isPanel || isRegion && mayBeLarge {
			return n
		}
	}
	return nil
}

func isColumnSized(n *dom.Node) bool { return n.Box.W >= leastColumn && n.Box.H >= leastColumnHeight }

// isColumn reports whether an element has another of some size beside it. The cells of a table's row have not.
func isColumn(n *dom.Node) bool {
	if len(n.Parent.Children) > manyChildren || isRow(n.Parent) && len(n.Parent.Parent.Children) > maxPanels {
		return false
	}
	own := rectOf(n)
	return isColumnSized(n) && slices.ContainsFunc(n.Parent.Children, func(other *dom.Node) bool {
		both := own.intersect(rectOf(other))
		isBeside := other != n && both.height() > 0 && both.width() < own.width()/2
		return isBeside && !other.Has(dom.Unseen) && isColumnSized(other)
	})
}
