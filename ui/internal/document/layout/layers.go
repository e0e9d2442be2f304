package layout

import "cic/session/browser/dom"

// addLayer lays out a menu or a dialog, and hangs it from its opener.
func (p *Page) addLayer(b *builder, found foundLayer) {
	n := found.node
	content := b.layerContent(n)
	if content == nil {
		return
	}
	frame := around(frameBox, n, content)
	frame.mark = run{node: n, style: Style{Colour: controlColour}}
	frame.measure()
	// It keeps about the width that it has in the browser, and grows for short lines that would wrap.
	width := max(min(frame.natural, max(content.reach().width()/cellPixels+framePadding, mostField)), frame.want, minWidth)
	if found.modal && content.stretchable {
		width = max(width, content.reach().width()/cellPixels)
	}
	width = min(width, b.Width)
	c := canvas{Block: Block{Width: width}, view: b.view()}
	c.grow(c.draw(frame, 0, 0, width))
	layer := &Layer{Block: c.finish(), Node: n, Modal: found.modal, Col: (b.Width - width) / 2}
	if !found.modal {
		p.hang(layer)
		layer.Col = max(0, min(layer.Col, b.Width-width))
	}
	p.Layers, p.boxes = append(p.Layers, layer), append(p.boxes, content)
	p.addParts(Part{Block: &layer.Block, Layer: layer})
}

// layerContent builds a layer without the border that the page gave it, since it gets one of its own.
func (b *builder) layerContent(n *dom.Node) *box {
	ctx := b.base
	if face := surface(n); face != nil {
		ctx.paper = over(face.Style.Background, ctx.paper)
	}
	build := b.content
	if isControl(n) && n.Role != "listbox" {
		build = b.block
	}
	content := build(n, ctx)
	for content != nil && content.kind == frameBox && content.rows == 0 {
		content = content.kids[0]
	}
	if content == nil || content.kind == iconSpaceBox {
		return nil
	}
	return content
}

// hang finds the control that a layer belongs to: one that it is inside of, one that is open, or else the nearest.
func (p *Page) hang(layer *Layer) {
	own, best := rectOf(layer.Node), 0
	found := false
	for over, block := range p.Parts {
		for y, line := range block.Lines {
			for _, s := range line {
				if s.Node == nil || s.Decoration && s.Control == nil {
					continue
				}
				if d := distance(s, own, layer.Node); !found || d < best {
					found, best = true, d
					layer.Opener, layer.Over, layer.Line, layer.Col = s.Control, over, y+1, min(s.Col, block.Width)
				}
			}
		}
	}
}

// What counts for and against a span being a layer's opener, in pixels of distance.
const (
	textPenalty = 200
	// openBonus is for a control that says that it is open, and nearBonus for the one with the focus or around the layer.
	openBonus, nearBonus = 200, 100
	// upwardsPenalty has a layer rather hang than stand.
	upwardsPenalty = 8
)

// distance says how unlikely it is that a layer hangs from a span, in pixels.
func distance(s Span, layer rect, n *dom.Node) int {
	from, penalty := s.Control, 0
	if from == nil {
		from, penalty = s.Node, textPenalty
	}
	r := rectOf(from)
	switch {
	case s.Control != nil && s.Control.Has(dom.Expanded) && r.height() < leastCard:
		penalty = -openBonus
	case s.Control != nil && (s.Control == n.Parent || s.Control.Has(dom.Focused)):
		penalty = -nearBonus
	}
	across := min(abs(r.left-layer.left), abs(r.right-layer.right), abs(r.left+r.right-layer.left-layer.right)/2)
	down := min(abs(layer.top-r.bottom), abs(r.top-layer.bottom)+upwardsPenalty)
	return penalty + across/2 + 2*down
}
