package layout

import (
	"slices"
	"strings"
)

const (
	// narrowCell is the width to which a cell's text is wrapped before its table has to scroll.
	narrowCell = 12
	// offCentre is how many more pixels a cell's text has on one side, if it is set to the other.
	offCentre = 6
	// crampedShare is the part of the width, in percent, that a column of blocks asks for before its rows stack.
	crampedShare = 60
	// keyParts is into how many parts the width is cut, of which a first column that is repeated may take one.
	keyParts = 3
)

func (t *table) gap() int {
	if t.ruled {
		return cells(" │ ")
	}
	return cells("  ")
}

func (t *table) measure(b *box) {
	if !t.measured {
		t.measured = true
		t.measureColumns()
	}
	b.least, b.want, b.natural, b.nesting = 0, -t.gap(), -t.gap(), t.nesting
	for _, c := range t.columns {
		if c.natural > 0 {
			b.least, b.want, b.natural = max(b.least, c.least), b.want+t.gap()+c.want, b.natural+t.gap()+c.natural
		}
	}
	b.want, b.natural = max(b.least, min(b.want, readable)), max(b.natural, 1)
}

func (t *table) measureColumns() {
	for _, band := range t.bands {
		band.measure()
		t.nesting = max(t.nesting, band.nesting)
	}
	t.indentCells()
	var spanning []cell
	left := make([]bool, len(t.columns))
	for i, row := range t.rows {
		for _, cell := range row {
			if cell.box == nil {
				continue
			}
			if t.bands == nil {
				cell.box.measure()
			}
			if cell.cols > 1 {
				spanning = append(spanning, cell)
				continue
			}
			c, own := &t.columns[cell.col], cell.box
			c.least = max(c.least, cell.indent+max(own.least, min(own.natural, narrowCell)))
			c.want, c.natural, c.pixels = max(c.want, c.least, cell.indent+own.want), max(c.natural, cell.indent+own.natural), max(c.pixels, own.outer.width())
			before, after := own.ink.left-own.outer.left, own.outer.right-own.ink.right
			if i >= t.headers && own.single {
				c.right = c.right || before > after+offCentre
				left[cell.col] = left[cell.col] || after > before+offCentre
			}
		}
	}
	for _, cell := range spanning {
		t.widen(cell)
	}
	for i := range t.columns {
		t.columns[i].right = t.columns[i].right && !left[i]
	}
}

// widen makes room for a cell that spans columns, in the widest of them.
func (t *table) widen(spanning cell) {
	columns := t.columns[spanning.col : spanning.col+spanning.cols]
	widest := &columns[0]
	sum := column{least: -t.gap(), natural: -t.gap()}
	for i, c := range columns {
		if c.natural > widest.natural {
			widest = &columns[i]
		}
		if c.natural > 0 {
			sum.least, sum.natural = sum.least+t.gap()+c.least, sum.natural+t.gap()+c.natural
		}
	}
	widest.least += max(0, max(spanning.box.least, min(spanning.box.natural, narrowCell))-max(0, sum.least))
	widest.natural = max(widest.least, widest.natural+spanning.box.natural-max(0, sum.natural), widest.natural)
	widest.want = max(widest.want, widest.least)
}

// widths shares a width out among the columns. Their sum is greater if they cannot fit.
func (t *table) widths(width int) (widths []int, total int) {
	n := len(t.columns)
	widths = make([]int, n)
	pixels, wants, naturals, trueSizes := make([]int, n), make([]int, n), make([]int, n), make([]int, n)
	total = -t.gap()
	for i, c := range t.columns {
		if c.natural > 0 {
			widths[i], pixels[i], wants[i], naturals[i] = min(c.least, width), max(c.pixels, c.least), c.want, c.natural
			total += t.gap() + widths[i]
		}
	}
	if total > width {
		total = -t.gap()
		for i, c := range t.columns {
			if c.natural > 0 {
				widths[i] = min(c.want, width)
				total += t.gap() + widths[i]
			}
		}
		return widths, total
	}
	// Short cells come first: a date on two lines costs every row a line.
	for i := range trueSizes {
		trueSizes[i] = min(wants[i], shortText)
	}
	spare := share(widths, pixels, trueSizes, width-total)
	spare = share(widths, pixels, wants, spare)
	spare = share(widths, pixels, naturals, spare)
	if t.bands != nil {
		for i, c := range t.columns {
			if c.pixels > (c.natural+paddingCells)*cellPixels || c.natural > shortText {
				trueSizes[i] = width * min(1, c.natural)
			}
		}
		spare = share(widths, pixels, trueSizes, spare)
	}
	return widths, width - spare
}

func (c *canvas) drawTable(b *box, x, y, width int) int {
	t := b.table
	widths, total := t.widths(width)
	cramped := false
	for i, column := range t.columns {
		cramped = cramped || widths[i] < min(column.want, percent(width, crampedShare))
	}
	tall := slices.ContainsFunc(t.bands, func(band *box) bool { return !band.single })
	hasNoRoom := total > width || cramped
	isSqueezed := tall && (c.squeezing.mode != unsqueezed || c.isTooDeep(b, total-slices.Max(widths), width))
	switch {
	case tall && (hasNoRoom || isSqueezed):
		return c.drawStack(b, t.bands, x, y, width)
	case total <= width:
		return c.drawCells(t, widths, x, y)
	case c.Print || c.region != 0:
		return c.drawFolded(t, widths, x, y, width)
	}
	c.Regions = append(c.Regions, Region{Node: b.node, Line: y, Col: x, Width: width, Full: total})
	c.region = len(c.Regions)
	height := c.drawCells(t, widths, x, y)
	c.Regions[c.region-1].Height = height
	c.region = 0
	return height
}

// drawFolded draws as many columns as fit, and the rest below. In print a narrow first column is repeated, to name the rows.
func (c *canvas) drawFolded(t *table, widths []int, x, top, width int) int {
	y := top
	for first := 0; first < len(widths); {
		shown, used := make([]int, len(widths)), 0
		namesRows := c.Print && widths[0] > 0 && widths[0] <= width/keyParts
		if first > 0 && namesRows && widths[0]+t.gap()+widths[first] <= width {
			shown[0], used = widths[0], widths[0]+t.gap()
		}
		for ; first < len(widths) && (widths[first] == 0 || used+widths[first] <= width); first++ {
			shown[first] = widths[first]
			if widths[first] > 0 {
				used += widths[first] + t.gap()
			}
		}
		part := *t
		part.rows = cellsShown(t.rows, widths, shown)
		y += c.drawCells(&part, shown, x, y) + 1
	}
	return y - top - 1
}

// cellsShown keeps the cells whose first column of any width is shown.
func cellsShown(rows [][]cell, widths, shown []int) (kept [][]cell) {
	for _, row := range rows {
		kept = append(kept, slices.DeleteFunc(slices.Clone(row), func(c cell) bool {
			first := slices.IndexFunc(widths[c.col:c.col+c.cols], func(width int) bool { return width > 0 })
			return first < 0 || shown[c.col+first] == 0
		}))
	}
	return kept
}

// tableDrawer draws the rows of a table whose columns have their widths.
type tableDrawer struct {
	*canvas
	*table
	// edges holds the column at which each of the table's starts, and then where one more would.
	edges []int
	// hanging holds the cells that reach into rows below their own.
	hanging []hangingCell
}

type hangingCell struct {
	cell
	lastRow, bottom int
}

func (c *canvas) drawCells(t *table, widths []int, x, top int) int {
	d := tableDrawer{canvas: c, table: t, edges: []int{x}}
	for _, width := range widths {
		if width > 0 {
			x += width + t.gap()
		}
		d.edges = append(d.edges, x)
	}
	// Rows of several lines run together unless something parts them.
	parted := t.ruled && slices.ContainsFunc(t.rows, func(row []cell) bool {
		return slices.ContainsFunc(row, d.isTall)
	})
	y := top
	for i, row := range t.rows {
		switch {
		case i == 0:
		case i == t.headers || parted:
			d.drawRule(y)
			y++
		case t.bands == nil && d.areApart(t.rows[i-1], row):
			y++
		case t.bands != nil && (!t.bands[i-1].single || !t.bands[i].single):
			y += c.drawGap(t.bands[i-1], t.bands[i], linePixels, d.edges[0], y, x-t.gap()-d.edges[0])
		}
		if t.bands != nil && t.bands[i].from != nil {
			y += d.drawCachedRow(i, y)
		} else {
			y = d.drawRow(i, row, y)
		}
	}
	return y - top
}

// areApart reports whether the browser left a clear gap between two rows, of which one has several lines.
func (d *tableDrawer) areApart(above, below []cell) bool {
	var inks [2]rect
	tall := false
	for i, row := range [][]cell{above, below} {
		for _, c := range row {
			if c.box != nil {
				inks[i], tall = inks[i].union(c.box.ink), tall || c.rows == 1 && d.isTall(c)
			}
		}
	}
	return tall && inks[1].top-inks[0].bottom >= clearGap && !inks[0].empty()
}

// isTall reports whether a cell takes more than a line.
func (d *tableDrawer) isTall(c cell) bool {
	if c.box == nil {
		return false
	}
	hasBreaks := !c.box.single && (c.box.text == nil || c.box.text.broken)
	return hasBreaks || c.box.natural > d.room(c)
}

func (d *tableDrawer) room(c cell) int { return d.edges[c.col+c.cols] - d.edges[c.col] - d.gap() }

// drawRow returns the line after the row.
func (d *tableDrawer) drawRow(index int, row []cell, top int) (bottom int) {
	outer := d.frame
	d.frame, bottom = nil, top
	for _, cell := range row {
		end := top
		if x, room := d.edges[cell.col], d.room(cell); cell.box != nil && room > 0 {
			if cell.cols == 1 && d.columns[cell.col].right && cell.box.natural < room {
				x, room = x+room-cell.box.natural, cell.box.natural
			} else if indent := min(cell.indent, room-1); indent > 0 {
				x, room = x+indent, room-indent
			}
			end += d.draw(cell.box, x, top, room)
		}
		d.hanging = append(d.hanging, hangingCell{cell, min(index+cell.rows, len(d.rows)) - 1, end})
	}
	d.frame = outer
	for _, h := range d.hanging {
		if h.lastRow == index {
			bottom = max(bottom, h.bottom)
		} else {
			bottom = max(bottom, min(h.bottom, top+1))
		}
	}
	for y := top; d.ruled && y < bottom; y++ {
		d.drawSeparators(y, "│")
	}
	d.hanging = slices.DeleteFunc(d.hanging, func(h hangingCell) bool { return h.lastRow == index })
	return bottom
}

// spanned reports whether a cell covers the gap before a column.
func (d *tableDrawer) spanned(edge int) bool {
	return slices.ContainsFunc(d.hanging, func(h hangingCell) bool {
		return h.cols > 1 && d.edges[h.col] < edge && edge < d.edges[h.col+h.cols]
	})
}

func (d *tableDrawer) drawSeparators(y int, separator string) {
	for i := 1; i < len(d.edges); i++ {
		if edge := d.edges[i]; edge > d.edges[i-1] && edge < d.edges[len(d.edges)-1] && !d.spanned(edge) {
			d.decorate(edge-2, y, separator, run{style: faint})
		}
	}
}

// drawRule draws a line between two rows, around the cells that reach through it.
func (d *tableDrawer) drawRule(y int) {
	last := d.edges[len(d.edges)-1]
	for i, from := range d.edges[:len(d.edges)-1] {
		to := d.edges[i+1]
		if to == from || slices.ContainsFunc(d.hanging, func(h hangingCell) bool { return h.col <= i && i < h.col+h.cols }) {
			continue
		}
		end := to - d.gap()
		if d.ruled && from > d.edges[0] {
			from--
		}
		if d.ruled && to < last {
			end++
		}
		d.decorate(from, y, strings.Repeat("─", end-from), run{style: faint})
	}
	if d.ruled {
		d.drawSeparators(y, "┼")
	}
}
