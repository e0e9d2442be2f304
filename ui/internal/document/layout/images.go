package layout

import "cic/session/browser/dom"

// Pictures is a way to draw images.
type Pictures uint8

// The ways.
const (
	AsText Pictures = iota
	AsBlocks
	AsPixels
)

const (
	// maxImageLines keeps a tall image from filling the screen, and maxBlockLines a coarse one from taking much of it.
	maxImageLines = 20
	maxBlockLines = 12
	// leastInBlocks is the size, in pixels, below which nothing could be made out in half-blocks.
	leastInBlocks = 96
	// cellShape is how many times as high as wide a cell is.
	cellShape = 2
)

func (p Pictures) draws(n *dom.Node) bool {
	legible := p == AsPixels || p == AsBlocks && min(n.Box.W, n.Box.H) >= leastInBlocks
	carriesContent := n.Picture != "" && n.Ref != "" && min(n.Box.W, n.Box.H) >= largeImage
	return legible && carriesContent
}

func (c *canvas) drawImage(b *box, x, y, width int) int {
	if b.diagram != nil {
		return c.drawDiagram(b, x, y, width)
	}
	lines, own, height := maxImageLines, b.node.Box, 0
	if c.Pictures == AsBlocks {
		lines = maxBlockLines
	}
	if c.Height > 0 { // so that it can be seen whole, with its text
		lines = min(lines, max(1, twoThirds(c.Height)))
	}
	if c.region == 0 {
		cols := max(1, min(width, own.W/cellPixels, cellShape*lines*own.W/own.H))
		height = max(1, cols*own.H/own.W/cellShape)
		c.Images = append(c.Images, Image{Node: b.node, Line: y, Col: x, Height: height, Width: cols})
	}
	return height + c.draw(b.kids[0], x, y+height, width)
}
