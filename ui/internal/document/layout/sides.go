package layout

import (
	"cmp"
	"slices"
	"strings"

	"cic/session/browser/dom"
)

const (
	// leastMain is the width that the main content keeps before a side column gets any.
	leastMain = 64
	// leastColumn and leastColumnHeight, in pixels, tell a column from a strip of icons, and from a label.
	leastColumn       = 100
	leastColumnHeight = 4 * linePixels
	// mostSide is the most, in percent of the main column's width, that a side column has.
	mostSide = 62
	// pageRowWidth and pageRowHeight are the least, in percent of the window, of a row that parts the page into columns.
	pageRowWidth  = 50
	pageRowHeight = 30
	// foldTitle is the most cells that a folded column's name takes.
	foldTitle = 30
)

// pageColumns returns the columns of a row that parts the page, and the main one, or else nil.
func (c *canvas) pageColumns(row *box) (kids []*box, main *box) {
	whole := row.outer.union(row.ink)
	isLarge := whole.width() >= percent(c.window.width(), pageRowWidth) && whole.height() >= percent(c.window.height(), pageRowHeight)
	if mayPartPage := isLarge && !c.window.empty(); !mayPartPage || row.single || hasGutter(row) {
		return nil, nil
	}
	for _, kid := range row.kids {
		if kid.kind == rowBox && !slices.ContainsFunc(kid.kids, func(inner *box) bool { return inner.single }) && !hasGutter(kid) {
			kids = append(kids, kid.kids...)
		} else {
			kids = append(kids, kid)
		}
	}
	main = slices.MaxFunc(kids, func(a, b *box) int { return a.breadth() - b.breadth() })
	isSide := func(kid *box) bool { return kid == main || kid.breadth() <= percent(main.breadth(), mostSide) }
	if main.single || len(kids) > maxPanels || !all(kids, isSide) {
		return nil, nil
	}
	return kids, main
}

// breadth is the width, in pixels, that a column has in the browser.
func (b *box) breadth() int {
	if b.placed == nil && b.outer.left < b.ink.left-mostIndent { // it lies behind a column that floats
		return b.reach().width()
	}
	return max(b.outer.width(), b.ink.width())
}

// drawPageColumns gives the main content its width first. The side columns that are left no room fold, or in print
// go above or below it.
func (c *canvas) drawPageColumns(kids []*box, main, row *box, x, top, width int) int {
	line := columns{kids: slices.Clone(kids), count: len(kids), main: main}
	var moved []*box
	for len(line.pack(width)) > 1 {
		// What is widest frees most, and of two alike the one on the right matters less.
		side := slices.MaxFunc(line.kids, func(a, b *box) int {
			return cmp.Or(movesFirst(a, main)-movesFirst(b, main), a.ink.left-b.ink.left)
		})
		moved, line.kids = append(moved, side), slices.DeleteFunc(line.kids, func(kid *box) bool { return kid == side })
	}
	slices.SortStableFunc(moved, func(a, b *box) int { return a.order - b.order })
	y := top
	var below []*box
	for _, side := range moved {
		switch {
		case c.canFold(side, main, width):
			y += c.drawFold(side, x, y, width)
		case side.order < main.order:
			y += c.draw(side, x, y, width) + linesBetween(side, main)
		default:
			below = append(below, side)
		}
	}
	whole := row.reach()
	if len(moved) > 0 {
		whole = group(rowBox, line.kids).reach()
	}
	y += c.drawColumns(line, whole, x, y, width)
	for _, side := range below {
		y += linesBetween(main, side)
		y += c.draw(side, x, y, width)
	}
	return y - top
}

// isIconStrip tells a column of icons, whose names take far more room than their pictures did.
func isIconStrip(b *box) bool { return b.breadth() < largeImage && b.natural >= minWidth && !b.single }

func movesFirst(b, main *box) int {
	switch {
	case b == main:
		return -1
	case isIconStrip(b):
		return 2
	case b.breadth() < leastColumn:
		return 0
	}
	return 1
}

// linesBetween parts two columns that have been put one above the other.
func linesBetween(above, below *box) int {
	first := below
	if below.kind == rowBox {
		first = below.kids[0]
	}
	if above.single || below.single || startsWithFrame(first) {
		return 0
	}
	return 1
}

// canFold is false for a column that takes few lines anyway, such as a label or a picture.
func (c *canvas) canFold(side, main *box, width int) bool {
	hasRoom := c.Height >= 2*leastPanelLines && width >= 2*leastThreadText && c.region == 0
	leastLines := leastColumnHeight / linePixels
	if side.order > main.order { // below the main content, it would be screens away
		leastLines = 2
	}
	isTall := side.ink.height() >= leastColumnHeight && countLines(side, leastLines) >= leastLines
	isWorthIt := isTall || isIconStrip(side)
	return hasRoom && isWorthIt && elementOf(side) != nil
}

// countLines tells about how many lines a box takes in the browser, and stops counting at enough.
func countLines(b *box, enough int) (lines int) {
	switch {
	case b.single, b.kind == imageBox, b.text != nil && b.text.apart:
		return 1
	case b.text != nil:
		return b.ink.height() / max(b.text.lineHeight, linePixels)
	case b.table != nil:
		return len(b.table.rows)
	}
	for _, kid := range b.kids {
		if lines += countLines(kid, enough); lines >= enough {
			break
		}
	}
	return lines
}

// elementOf is the element that a column stands for, or the first in it.
func elementOf(b *box) *dom.Node {
	for b.element == nil && len(b.kids) > 0 {
		b = b.kids[0]
	}
	return cmp.Or(b.element, b.first)
}

// drawFold draws a column's one line, and the column as a panel that hangs from it.
func (c *canvas) drawFold(side *box, x, y, width int) int {
	n := elementOf(side)
	title, words := titleOf(side, width)
	content := side
	if !holdsPanel(side) {
		content = around(scrollBox, n, side)
		content.window = c.Height - framePadding
	}
	frame := around(frameBox, n, content)
	frame.mark = run{text: title, style: Style{Colour: controlColour}}
	frame.measure()
	inner := c.apart(min(width, max(frame.want, 2*leastThreadText, min(frame.natural, mostField))))
	inner.frames = 0
	inner.grow(inner.draw(frame, 0, 0, inner.Width))
	c.Panels = append(c.Panels, Panel{Block: inner.finish(), Node: n, Line: y + 1, Col: x, Height: len(inner.Lines), Folded: true, Title: title})

	head := "▸ " + shorten(title, width-2)
	c.put(y, Span{Col: x, Width: cells(head), Text: head, Style: Style{Colour: controlColour}, Node: n, Decoration: true, Fold: true})
	if room := width - cells(head) - 1; room > minWidth && len(words) > 0 {
		c.decorate(x+cells(head)+1, y, shorten("· "+strings.Join(words, ", "), room), run{style: faint})
	}
	return 1
}

func holdsPanel(b *box) bool {
	return b.kind == scrollBox || len(b.kids) < manyChildren && slices.ContainsFunc(b.kids, holdsPanel)
}

// titleOf names a column as the page does, or by its first heading or its role, and gives enough of its first words
// to fill a line.
func titleOf(side *box, width int) (title string, words []string) {
	role := "Side column"
	for n := elementOf(side); n != nil && title == ""; n = onlyChild(n) {
		if named := map[string]string{"navigation": "Navigation", "search": "Search", "form": "Form", "complementary": role, "region": role}[n.Role]; named != "" {
			role, title = named, oneLine(n.Name)
		}
	}
	var gather func(b *box)
	gather = func(b *box) {
		if b.level > 0 && title == "" && len(words) == 0 {
			title = wordsOf(b)
			return
		}
		if b.text != nil {
			if text := wordsOf(b); cells(text) > 1 && text != title {
				words, width = append(words, text), width-cells(text)
			}
		}
		for _, part := range b.parts() {
			if width > 0 {
				gather(part)
			}
		}
	}
	gather(side)
	return shorten(cmp.Or(title, role), foldTitle), words
}
