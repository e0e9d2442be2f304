package layout

import "slices"

// drawing is what a cached box looked like when it was last drawn. Its lines count from the box's first.
type drawing struct {
	drawInputs drawInputs
	block      Block
	height     int
	// joints holds the lines on which its rules join the border around it.
	joints []int
}

// terms are all that a box's drawing depends on, apart from what is in it.
type drawInputs struct {
	x, width, canvasWidth, frames, region int
	squeezing                             squeezing
	// frame is the border around it, without its joints.
	frameX, frameWidth, framePixels int
	// These are the box's own, which those around it may have changed. The rectangles count from its element's corner.
	ink, outer rect
	mark       string
	// columns sums up those of the table that it is a row of.
	columns uint64
}

func (c *canvas) drawInputsOf(b *box, x, width int) drawInputs {
	t := drawInputs{x: x, width: width, canvasWidth: c.Width, frames: c.frames, region: c.region, squeezing: c.squeezing, mark: b.mark.text}
	t.ink, t.outer = b.ink.moved(-b.from.x, -b.from.y), b.outer.moved(-b.from.x, -b.from.y)
	if f := c.frame; f != nil {
		t.frameX, t.frameWidth, t.framePixels = f.x, f.width, f.pixels
	}
	return t
}

// draw puts a box at a column and a line, and returns its height.
func (c *canvas) draw(b *box, x, y, width int) int {
	if b.from == nil {
		return c.drawAfresh(b, x, y, width)
	}
	d, now := &b.from.drawing, c.drawInputsOf(b, x, width)
	if d.drawInputs != now {
		c.redraw(d, now, func(apart *canvas) int { return apart.drawAfresh(b, x, 0, width) })
	}
	return c.paste(d, y)
}

// redraw makes a drawing on a canvas of its own.
func (c *canvas) redraw(d *drawing, now drawInputs, draw func(apart *canvas) int) {
	apart := canvas{Block: Block{Width: c.Width}, view: c.view, region: c.region, frames: c.frames, squeezing: c.squeezing}
	if f := c.frame; f != nil {
		apart.frame = &openFrame{x: f.x, width: f.width, pixels: f.pixels}
	}
	height := draw(&apart)
	*d = drawing{drawInputs: now, height: height, block: apart.finish()}
	if apart.frame != nil {
		d.joints = apart.frame.joints
	}
}

// paste puts a drawing on the canvas, and returns its height. A line that has nothing else on it is shared.
func (c *canvas) paste(d *drawing, y int) int {
	c.grow(y + len(d.block.Lines))
	earlier := len(c.Regions)
	for i, line := range d.block.Lines {
		if earlier > 0 && len(d.block.Regions) > 0 {
			line = renumbered(line, earlier)
		}
		if len(c.Lines[y+i]) == 0 {
			c.Lines[y+i] = slices.Clip(line) // so that whoever adds to it gets a copy
		} else if len(line) > 0 {
			c.join(y+i, line...)
		}
	}
	for _, region := range d.block.Regions {
		region.Line += y
		c.Regions = append(c.Regions, region)
	}
	for _, image := range d.block.Images {
		image.Line += y
		c.Images = append(c.Images, image)
	}
	for _, panel := range d.block.Panels {
		panel.Line += y
		c.Panels = append(c.Panels, panel)
	}
	if d.block.Caret != nil {
		c.Caret = new(*d.block.Caret)
		c.Caret.Line += y
		if c.Caret.Region != 0 && len(d.block.Regions) > 0 {
			c.Caret.Region += earlier
		}
	}
	for _, joint := range d.joints {
		c.frame.joints = append(c.frame.joints, y+joint)
	}
	return d.height
}

// renumbered returns a line whose regions come after so many others.
func renumbered(line Line, earlier int) Line {
	if !slices.ContainsFunc(line, func(s Span) bool { return s.Region != 0 }) {
		return line
	}
	line = slices.Clone(line)
	for i := range line {
		if line[i].Region != 0 {
			line[i].Region += earlier
		}
	}
	return line
}

// drawCachedRow draws a row that a table was found in, and returns its height.
func (d *tableDrawer) drawCachedRow(index, y int) int {
	const hashPrime = 1000003
	band, row := d.bands[index], d.rows[index]
	known, now := &band.from.drawing, d.drawInputsOf(band, 0, 0)
	for _, cell := range row {
		for _, n := range [...]int{d.edges[cell.col], d.room(cell), cell.cols, cell.indent} {
			now.columns = now.columns*hashPrime + uint64(n)
		}
		if d.columns[cell.col].right {
			now.columns = ^now.columns
		}
	}
	if known.drawInputs != now {
		d.redraw(known, now, func(apart *canvas) int {
			return (&tableDrawer{canvas: apart, table: d.table, edges: d.edges}).drawRow(index, row, 0)
		})
	}
	return d.paste(known, y)
}
