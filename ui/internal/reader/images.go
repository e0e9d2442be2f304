package reader

import (
	"cic/session/browser/dom"
	"cic/ui/internal/draw"
	"cic/ui/internal/picture"
)

// imagesInSight lists the flow's images that reach into the window, with their places in the pane.
func (w *window) imagesInSight(visit func(n *dom.Node, at draw.Rect)) {
	if w.content == nil || w.content.firstOpen > 0 {
		return
	}
	for _, image := range w.content.page.Images {
		at := draw.Rect{X: w.origins[0].col + image.Col, Y: image.Line - w.top, W: image.Width, H: image.Height}
		covered := false
		for b := 1; b < len(w.origins); b++ {
			block := w.content.blocks[b]
			covered = covered || at.Overlaps(draw.Rect{X: w.origins[b].col, Y: w.origins[b].line - w.top, W: block.Width, H: len(block.Lines)})
		}
		if !covered && at.Overlaps(draw.Rect{W: w.width, H: w.height}) {
			visit(image.Node, at)
		}
	}
}

// MissingImage is an image in sight whose pixels have not been asked for, with the cells that it has. It may be nil.
func (p *Pane) MissingImage() (missing *dom.Node, cells picture.Size) {
	p.imagesInSight(func(n *dom.Node, at draw.Rect) {
		if _, asked := p.Images[n.ID]; !asked && missing == nil {
			missing, cells = n, picture.Size{W: at.W, H: at.H}
		}
	})
	return missing, cells
}

// Pictures implements view.Pictured.
func (p *Pane) Pictures(_, height int) (placed []picture.Placed) {
	p.imagesInSight(func(n *dom.Node, at draw.Rect) {
		if image := p.Images[n.ID]; image != nil {
			placed = append(placed, picture.Placed{Image: image, Space: at, Cut: at.Y < 0 || at.Y+at.H > height})
		}
	})
	return placed
}

func (p *Pane) drawImages(lines []string, f draw.Frame) {
	for _, image := range p.Pictures(f.W, f.H) {
		if image.Rendering.Size == (picture.Size{W: image.Space.W, H: image.Space.H}) {
			draw.Over(lines, image.Rendering.Rows, image.Space.X, image.Space.Y)
		}
	}
}
