package layout

import (
	"math"
	"slices"
)

const (
	// maxPanels is the most that an application puts side by side.
	maxPanels = 6
	// roomy is the width from which a sidebar is better squeezed than put below.
	roomy = 100
	// yielded is what a column keeps, in percent, of the width that it wants, so that others fit beside it.
	yielded = 80
)

// columns are boxes of one row that are to be drawn side by side.
type columns struct {
	kids []*box
	// count is that of the whole row, and tight says that its gaps are kept to one cell.
	count int
	tight bool
	// main is the column that gets its width first, or nil.
	main *box
}

func (c columns) gapAfter(i int) int {
	gap := gapBetween(c.kids[i], c.kids[i+1])
	if c.tight {
		return min(gap, 1)
	}
	return gap
}

// drawRow puts boxes side by side, or as many of them at a time as have room.
func (c *canvas) drawRow(row *box, x, top, width int) int {
	if row.cornered && row.natural > width && row.kids[0].bar {
		// Code needs the whole width more than the button needs to be beside it.
		room := min(width, row.kids[1].natural)
		height := c.draw(row.kids[1], x+width-room, top, room)
		return height + c.draw(row.kids[0], x, top+height, width)
	}
	if hasGutter(row) {
		if height, drawn := c.drawWithGutter(row, x, top, width); drawn {
			return height
		}
	}
	if kids, main := c.pageColumns(row); main != nil {
		return c.drawPageColumns(kids, main, row, x, top, width)
	}
	all := columns{kids: row.kids}
	if row.single && row.natural > width {
		all.kids = items(row)
	}
	all.count = len(all.kids)
	if panels := (columns{kids: items(row)}); !row.single && len(panels.kids) > all.count && len(panels.kids) <= maxPanels {
		// Panels in rows within rows may fit only if they all give way together.
		panels.count = len(panels.kids)
		if row.natural > width && len(panels.pack(width)) == 1 && !slices.ContainsFunc(panels.kids, func(b *box) bool { return b.single }) {
			all = panels
		}
	}
	lines := all.pack(width)
	all.tight = row.single && len(lines) > 1
	if all.tight && len(all.pack(width)) == 1 {
		return c.drawColumns(all, row.reach(), x, top, width)
	}
	if len(lines) == 1 {
		return c.drawColumns(lines[0], row.reach(), x, top, width)
	}
	if hasGutter(row) {
		return c.drawUnderGutter(row, x, top, width)
	}
	if !row.single {
		// The document's order is the one that its author meant for narrow screens.
		slices.SortStableFunc(lines, func(a, b columns) int { return a.kids[0].order - b.kids[0].order })
	}
	y, previous, right := top, row, rightStart(all.kids)
	for i, line := range lines {
		whole := group(rowBox, line.kids)
		if i > 0 {
			y += linesBetween(previous, whole)
		}
		indent := 0
		if i > 0 && row.single && whole.ink.left >= right {
			indent = max(0, width-line.natural()) // what was on the right stays there
		}
		y += c.drawColumns(line, whole.reach(), x+indent, y, width-indent)
		previous = whole
	}
	return y - top
}

// rightStart is where the boxes after a row's last wide gap start, in pixels.
func rightStart(kids []*box) int {
	for i := len(kids) - 1; i > 0; i-- {
		if kids[i].ink.left-kids[i-1].ink.right >= 2*wideGap {
			return kids[i].ink.left
		}
	}
	return math.MaxInt
}

func (c columns) natural() (width int) {
	for i, kid := range c.kids {
		width += kid.natural
		if i > 0 {
			width += c.gapAfter(i - 1)
		}
	}
	return width
}

// items are the boxes of a row and of the rows in it, so that a toolbar wraps as a whole and not group by group.
func items(b *box) (all []*box) {
	if b.kind != rowBox {
		return []*box{b}
	}
	for _, kid := range b.kids {
		all = append(all, items(kid)...)
	}
	return all
}

// need is the least that a box accepts as one of so many columns. A wide one gives up some room for the sake of a
// narrow neighbour, such as an icon, and more to keep several panels side by side.
func (c columns) need(b *box, width int) int {
	want := b.want
	if b == c.main {
		return max(1, min(max(b.least, min(b.natural, leastMain, b.breadth()/cellPixels)), width))
	}
	if yields := c.count > 2 || width >= roomy; yields && !b.single && want > shortText {
		want = max(shortText, percent(want, yielded))
	}
	return max(1, min(max(b.least, min(want, percent(width, yielded))), width))
}

// pack parts a row into lines that each fit.
func (c columns) pack(width int) (lines []columns) {
	first, used := 0, c.need(c.kids[0], width)
	for i := 1; i < len(c.kids); i++ {
		used += c.gapAfter(i-1) + c.need(c.kids[i], width)
		if used > width {
			lines, first, used = append(lines, c.part(first, i)), i, c.need(c.kids[i], width)
		}
	}
	return append(lines, c.part(first, len(c.kids)))
}

func (c columns) part(from, to int) columns {
	c.kids = c.kids[from:to]
	return c
}

// drawColumns shares the width out among boxes that fit. The cells stand for the pixels of whole.
func (c *canvas) drawColumns(line columns, whole rect, x, y, width int) (height int) {
	kids := line.kids
	if len(kids) == 1 {
		return c.draw(kids[0], x, y, width)
	}
	widths, pixels, limits := make([]int, len(kids)), make([]int, len(kids)), make([]int, len(kids))
	gaps, springs := make([]int, len(kids)), make([]int, len(kids))
	spare := width
	for i, kid := range kids {
		own, next := kid.ink, whole.right
		if i+1 < len(kids) {
			gaps[i], next = line.gapAfter(i), kids[i+1].ink.left
		}
		if stretches(kid) {
			own.right = max(own.right, min(kid.reach().right, next))
		}
		if next-own.right >= wideGap {
			springs[i] = next - own.right
		}
		widths[i], pixels[i], limits[i] = line.need(kid, width), max(1, own.width()), kid.natural
		spare -= widths[i] + gaps[i]
	}
	if at := slices.Index(kids, line.main); at >= 0 {
		more := max(0, min(spare, min(line.main.natural, articleWidth)-widths[at]))
		widths[at], spare = widths[at]+more, spare-more
	}
	spare = share(widths, pixels, limits, spare)
	for i, kid := range kids {
		if stretches(kid) {
			limits[i] = pixels[i] * width / max(1, whole.width())
			if !slices.ContainsFunc(springs, func(s int) bool { return s > 0 }) {
				limits[i] = width
			}
		}
	}
	spare = share(widths, pixels, limits, spare)
	spread(gaps, springs, spare)

	framed := slices.ContainsFunc(kids, startsWithFrame)
	outer := c.frame
	c.frame = nil
	for i, kid := range kids {
		// What stands beside a frame lines up with its content, and not with its border.
		down := 0
		if isSmall := kid.single || kid.natural < minWidth; isSmall && framed && !startsWithFrame(kid) {
			down = 1
		}
		height = max(height, down+c.draw(kid, x, y+down, widths[i]))
		x += widths[i] + gaps[i]
	}
	c.frame = outer
	return height
}

func stretches(b *box) bool { return b.stretchable || !b.single && b.natural >= minWidth }

func startsWithFrame(b *box) bool {
	return b.kind == frameBox || b.kind == stackBox && startsWithFrame(b.kids[0])
}

// share hands out spare cells, each to the column that is narrowest for its pixels and under its limit. It returns
// those that are left.
func share(widths, pixels, limits []int, spare int) int {
	for ; spare > 0; spare-- {
		best := -1
		for i := range widths {
			if widths[i] < limits[i] && (best < 0 || widths[i]*pixels[best] < widths[best]*pixels[i]) {
				best = i
			}
		}
		if best < 0 {
			break
		}
		widths[best]++
	}
	return spare
}

// spread adds spare cells to the gaps, in proportion to their springs.
func spread(gaps, springs []int, spare int) {
	total := 0
	for _, spring := range springs {
		total += spring
	}
	for i, spring := range springs {
		if spring > 0 && spare > 0 {
			part := spare * spring / total
			gaps[i], spare, total = gaps[i]+part, spare-part, total-spring
		}
	}
}
