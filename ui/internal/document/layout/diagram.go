package layout

import (
	"cmp"
	"image"
	"slices"
	"strings"

	"cic/session/browser/dom"
)

// PointTag is that of a node which stands for a place in a diagram. Its Parent is the diagram, and its Box counts from
// that one's corner.
const PointTag = "#point"

const (
	// diagramLinePixels is what a line of a diagram stands for. Most editors snap their shapes to it.
	diagramLinePixels = 20
	// A diagram shows so many lines at least and at most, with some to spare under its lowest part.
	leastDiagramLines, mostDiagramLines, spareDiagramLines = 12, 300, 6
	// dotGap is the cells from one dot of the empty canvas to the next.
	dotGap = 4
	// portPixels is the most that a port measures. A larger shape on a node's edge is a button, up to buttonPixels.
	portPixels, buttonPixels = 14, 40
)

// diagram is an SVG that is worked with the mouse. Its parts are drawn where they lie, since their places are the meaning.
type diagram struct {
	node *dom.Node
	// area is the part to draw. It and all other places count from the SVG's corner.
	area  rect
	marks []diagramMark
	wires [][]image.Point
}

// diagramMark is a label, or a port.
type diagramMark struct {
	run
	at rect
	// body is the shape around a label, if there is one.
	body rect
}

func (b *builder) diagram(svg *dom.Node, ctx context) *box {
	b.dependOn(svg, nil) // its area is that of the boxes around it
	seen := rectOf(svg)
	for around := svg.Parent; around != nil; around = around.Parent {
		if cut := seen.intersect(rectOf(around)); around.Style.Clips && !cut.empty() {
			seen = cut
		}
	}
	d := &diagram{node: svg}
	d.area = d.within(seen)
	d.area.bottom = min(d.area.bottom, d.area.top+leastDiagramLines*diagramLinePixels)
	b.addDiagramParts(d, svg, context{})
	for _, mark := range d.marks {
		spare := mark.at
		spare.bottom = min(spare.bottom+spareDiagramLines*diagramLinePixels, max(svg.Box.H, spare.bottom))
		d.area = d.area.union(spare).union(mark.body)
	}
	caption := new(paragraph)
	caption.add(ctx.decoration(svg, "▣", faint))
	caption.add(run{text: cmp.Or(oneLine(svg.Name), "canvas"), node: svg, style: faint, spaced: true})
	made := around(imageBox, svg, b.atom(svg, caption))
	made.diagram, made.ink, made.kids[0].ink = d, seen, seen
	return made
}

func (d *diagram) within(r rect) rect {
	x, y := d.node.Box.X, d.node.Box.Y
	return rect{r.left - x, r.top - y, r.right - x, r.bottom - y}
}

func (b *builder) addDiagramParts(d *diagram, n *dom.Node, ctx context) {
	for _, part := range n.Children {
		at, inner := d.within(rectOf(part)), ctx
		if isControl(part) {
			inner.control, b.reached[part] = part, true
		}
		switch text := oneLine(part.Text); {
		case part.Has(dom.Unseen):
		case text != "":
			mark := diagramMark{run: run{text: text, node: n, control: ctx.control}, at: at}
			if body := d.bodyAround(n, at); body != nil {
				mark.body = d.within(rectOf(body))
				if isControl(body) {
					mark.control = body
				}
			}
			d.marks = append(d.marks, mark)
		case len(part.Path) > 0 && !part.Has(dom.Invisible):
			var wire []image.Point
			for xy := range slices.Chunk(part.Path[:len(part.Path)&^1], 2) {
				wire = append(wire, image.Pt(at.left+xy[0], at.top+xy[1]))
			}
			d.wires = append(d.wires, wire)
		case isControl(part) && len(part.Children) == 0 && max(at.width(), at.height()) <= buttonPixels:
			glyph := "●"
			if max(at.width(), at.height()) > portPixels {
				glyph = "■"
			}
			d.marks = append(d.marks, diagramMark{run: inner.decoration(part, glyph, Style{Colour: controlColour}), at: at})
		default:
			b.addDiagramParts(d, part, inner)
		}
	}
}

// bodyAround finds the shape, in the label's own group, that the label is written on.
func (d *diagram) bodyAround(label *dom.Node, at rect) *dom.Node {
	const groupsUp = 3
	for group, up := label.Parent, 0; group != d.node && group != nil && up < groupsUp; group, up = group.Parent, up+1 {
		for _, shape := range group.Children[:min(len(group.Children), mostNearby)] {
			body := d.within(rectOf(shape))
			isShape := slices.Contains([]string{"rect", "circle", "ellipse", "polygon"}, shape.Tag) && !shape.Has(dom.Unseen)
			if isShape && body.union(at) == body && body.width() < d.area.width()/2 {
				return shape
			}
		}
	}
	return nil
}

// The sides on which a wire leaves a cell.
const (
	wireUp = 1 << iota
	wireDown
	wireLeft
	wireRight
)

// diagramDrawer puts a diagram into cells, of which the first part to ask for one gets it.
type diagramDrawer struct {
	*canvas
	*diagram
	corner, size image.Point
	// scale is the pixels that a cell stands for.
	scale image.Point
	taken map[image.Point]bool
}

func (c *canvas) drawDiagram(b *box, x, y, width int) int {
	caption, area := c.draw(b.kids[0], x, y, width), b.diagram.area
	d := diagramDrawer{canvas: c, diagram: b.diagram, corner: image.Pt(x, y+caption), taken: map[image.Point]bool{}}
	d.scale = image.Pt(max(cellPixels, (area.width()+width-1)/width), max(diagramLinePixels, area.height()/mostDiagramLines+1))
	d.size = image.Pt(width, area.height()/d.scale.Y+1)
	ports := map[*dom.Node]bool{}
	for _, mark := range d.marks {
		if mark.body != (rect{}) {
			d.drawNode(mark, ports)
		}
	}
	for _, mark := range d.marks {
		if mark.body == (rect{}) && !ports[mark.node] {
			d.place(d.cell(mark.at.left, (mark.at.top+mark.at.bottom)/2), mark.run)
		}
	}
	d.drawWires()
	d.drawDots()
	return caption + d.size.Y
}

func (d *diagramDrawer) cell(x, y int) image.Point {
	return image.Pt(max(0, min((x-d.area.left)/d.scale.X, d.size.X-1)), max(0, (y-d.area.top)/d.scale.Y))
}

// drawNode draws a label in its shape, with the ports on its two sides.
func (d *diagramDrawer) drawNode(label diagramMark, ports map[*dom.Node]bool) {
	middle := (label.at.top + label.at.bottom) / 2
	if label.body.height() < 2*diagramLinePixels { // text sits a little off the middle, and ports do not
		middle = (label.body.top + label.body.bottom) / 2
	}
	start, end := d.cell(label.body.left, middle), d.cell(label.body.right, middle)
	var before, after []run
	for _, port := range d.marks {
		x, y := (port.at.left+port.at.right)/2, (port.at.top+port.at.bottom)/2
		beside := port.decoration && !ports[port.node] && d.cell(x, y).Y == start.Y
		switch {
		case beside && abs(x-label.body.left) <= 2*portPixels:
			before, ports[port.node] = append(before, port.run), true
		case beside && abs(x-label.body.right) <= 2*portPixels:
			after, ports[port.node] = append(after, port.run), true
		}
	}
	padding := strings.Repeat(" ", max(0, end.X-start.X-len(before)-cells(label.text)-2))
	edge := func(text string) []run {
		return []run{{text: text, node: label.node, control: label.control, decoration: true}}
	}
	d.place(start, slices.Concat(before, edge("["+padding[:len(padding)/2]), []run{label.run}, edge(padding[len(padding)/2:]+"]"), after)...)
}

// place puts runs side by side in the first free cells at or after a place, so that no word is lost under another.
func (d *diagramDrawer) place(at image.Point, runs ...run) {
	width := 0
	for i := range runs {
		runs[i].text = shorten(runs[i].text, max(1, d.size.X-width-(len(runs)-1-i)))
		width += cells(runs[i].text)
	}
	start := max(0, min(at.X, d.size.X-width))
	for at.X = start; !d.free(at, width); {
		if at.X++; at.X+width > d.size.X {
			at = image.Pt(start, at.Y+1)
		}
	}
	d.size.Y = max(d.size.Y, at.Y+1)
	for _, r := range runs {
		d.put(d.corner.Y+at.Y, Span{Col: d.corner.X + at.X, Width: cells(r.text), Text: r.text, Style: r.style, Node: r.node, Control: r.control, Decoration: r.decoration})
		for range cells(r.text) {
			d.taken[at], at.X = true, at.X+1
		}
	}
}

func (d *diagramDrawer) free(at image.Point, width int) bool {
	for x := range width {
		if d.taken[at.Add(image.Pt(x, 0))] {
			return false
		}
	}
	return true
}

// point is a cell that the cursor can rest on, and that stands for a place.
func (d *diagramDrawer) point(cell, pixels image.Point, glyph string, style Style) {
	if !d.taken[cell] && cell.Y < d.size.Y {
		n := &dom.Node{Parent: d.node, Tag: PointTag, Box: dom.Rect{X: pixels.X, Y: pixels.Y}, Style: d.node.Style, Details: d.node.Details}
		d.place(cell, run{text: glyph, node: n, style: style})
	}
}

func (d *diagramDrawer) drawWires() {
	sides, places := map[image.Point]int{}, map[image.Point]image.Point{}
	var order []image.Point
	for _, wire := range d.wires {
		at := d.cell(wire[0].X, wire[0].Y)
		places[at], order = wire[0], append(order, at)
		for _, pixels := range wire[1:] {
			for goal := d.cell(pixels.X, pixels.Y); at != goal; {
				step, out, in := image.Pt(0, 1), wireDown, wireUp
				switch {
				case goal.X > at.X:
					step, out, in = image.Pt(1, 0), wireRight, wireLeft
				case goal.X < at.X:
					step, out, in = image.Pt(-1, 0), wireLeft, wireRight
				case goal.Y < at.Y:
					step, out, in = image.Pt(0, -1), wireUp, wireDown
				}
				sides[at] |= out
				at = at.Add(step)
				sides[at] |= in
				places[at], order = pixels, append(order, at)
			}
		}
	}
	glyphs := []rune(" │││─╯╮┤─╰╭├─┴┬┼") // by sides
	for _, cell := range order {
		d.point(cell, places[cell], string(glyphs[sides[cell]]), Style{})
	}
}

// drawDots gives the cursor somewhere to rest on the empty canvas.
func (d *diagramDrawer) drawDots() {
	for y := range d.size.Y {
		for x := dotGap / 2; x < min(d.size.X, d.area.width()/d.scale.X); x += dotGap {
			if d.free(image.Pt(x-1, y), len(" . ")) {
				d.point(image.Pt(x, y), image.Pt(d.area.left+x*d.scale.X+d.scale.X/2, d.area.top+y*d.scale.Y+d.scale.Y/2), "·", faint)
			}
		}
	}
}
