package reader

import (
	"cic/session/browser/dom"
	"cic/ui/internal/display/draw"
	"cic/ui/internal/display/picture"
)

// imageInSight is an image that reaches into the window.
type imageInSight struct {
	node *dom.Node
	// at is its place in the pane, of which the rows from top up to bottom show.
	at          draw.Rect
	top, bottom int
}

// imagesInSight leaves out those that a menu or a dialog lies over.
func (v *viewport) imagesInSight() (images []imageInSight) {
	c := v.content
	if c == nil {
		return nil
	}
	for b := c.firstOpen; b < len(c.blocks); b++ {
		for _, image := range c.blocks[b].Images {
			row, col := v.origins[b].line+image.Line, v.origins[b].col+image.Col
			seen := imageInSight{image.Node, draw.Rect{X: col, Y: row - v.top, W: image.Width, H: image.Height}, v.height, 0}
			for y := max(0, seen.at.Y); y < min(v.height, seen.at.Y+seen.at.H); y++ {
				if v.shows(b, v.top+y, noBlock) {
					seen.top, seen.bottom = min(seen.top, y), y+1
				}
			}
			if seen.top < seen.bottom && !v.isCovered(b, draw.Rect{X: col, Y: v.top + seen.top, W: image.Width, H: seen.bottom - seen.top}) {
				images = append(images, seen)
			}
		}
	}
	return images
}

// isCovered reports whether anything is painted over some cells of a block.
func (v *viewport) isCovered(block int, cells draw.Rect) bool {
	for b := block + 1; b < len(v.origins); b++ {
		from, to := v.rows(b)
		over := draw.Rect{X: v.origins[b].col, Y: from, W: v.content.blocks[b].Width, H: to - from}
		if !v.content.scrolls(b) && v.isOpen(b) && cells.Overlaps(over) {
			return true
		}
	}
	return false
}

// MissingImage is an image in sight whose pixels have not been asked for since it last changed, with the cells that it has. It may be nil.
func (p *Pane) MissingImage() (missing *dom.Node, cells picture.Size) {
	for _, seen := range p.imagesInSight() {
		if _, asked := p.Images[seen.node.ID]; !asked || p.pictured[seen.node.ID] != seen.node.Picture {
			p.pictured[seen.node.ID] = seen.node.Picture
			return seen.node, picture.Size{W: seen.at.W, H: seen.at.H}
		}
	}
	return nil, cells
}

// Pictures implements view.Pictured.
func (p *Pane) Pictures(_, _ int) (placed []picture.Placed) {
	for _, seen := range p.imagesInSight() {
		if image := p.Images[seen.node.ID]; image != nil {
			placed = append(placed, picture.Placed{Image: image, Space: seen.at, Cut: seen.bottom-seen.top < seen.at.H})
		}
	}
	return placed
}

func (v *viewport) drawImages(lines []string, images map[int64]*picture.Image) {
	for _, seen := range v.imagesInSight() {
		if image := images[seen.node.ID]; image != nil && image.Rendering.Size == (picture.Size{W: seen.at.W, H: seen.at.H}) {
			rows := image.View(seen.bottom - seen.at.Y)
			draw.Over(lines, rows[min(len(rows), seen.top-seen.at.Y):], seen.at.X, seen.top)
		}
	}
}
