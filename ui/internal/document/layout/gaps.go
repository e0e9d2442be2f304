package layout

// These are the gaps, in pixels, between one box and the next.
const (
	// paragraphGap is the least by which a page parts paragraphs, and clearGap the least by which it parts anything.
	paragraphGap = 6
	clearGap     = 12
	// seriesGap is how much more than their usual gap the lines of one menu or list may have.
	seriesGap = 14
)

// leastGap is the smallest distance, in pixels, between two single lines of a stack.
func leastGap(kids []*box) int {
	least := linePixels
	for i := 1; i < len(kids); i++ {
		if kids[i-1].single && kids[i].single {
			least = min(least, max(0, kids[i].ink.top-kids[i-1].ink.bottom))
		}
	}
	return least
}

// gapBelow is the browser's gap between two boxes, or a guess where it tells no places.
func gapBelow(above, below *box) int {
	endsBlock := above.prose && !above.heading || above.kind == tableBox
	startsBlock := below.prose || below.heading || below.kind == tableBox
	switch {
	case !above.ink.empty() && !below.ink.empty():
		return below.ink.top - above.ink.bottom
	case endsBlock || startsBlock:
		return linePixels
	}
	return 0
}

// drawGap parts two boxes of a stack by a rule, a blank line or nothing, and returns the number of lines.
func (c *canvas) drawGap(above, below *box, usualGap, x, y, width int) int {
	gap := gapBelow(above, below)
	isEntry := func(b *box) bool { return b.single && !b.prose }
	hasOwnEdge := func(b *box) bool { return b.kind == frameBox || b.kind == ruleBox }
	// The lines of a menu or a list are padded to be easy to hit, which a terminal has no need of.
	series := isEntry(above) && isEntry(below) && gap < usualGap+seriesGap
	standsOff := below.heading || above.bar || below.bar
	switch {
	case hasOwnEdge(above) || hasOwnEdge(below):
		if below.heading && gap >= clearGap {
			return 1
		}
		return 0
	case above.ruleBelow || below.ruleAbove:
		// The like lines of a list need no rules between them.
		if series && areLevel(above.outer.height(), below.outer.height()) {
			return 0
		}
		c.drawRule(x, y, width, max(above.outer.width(), below.outer.width()))
		return 1
	case areParagraphs(above, below, width), gap >= clearGap && !series, standsOff && gap >= paragraphGap:
		return 1
	}
	return 0
}

// areParagraphs reports whether one box ends in a paragraph, or the next is one, that a blank line has to set off.
func areParagraphs(above, below *box, width int) bool {
	last := lastOf(above)
	if hasProse := last.prose || below.prose; !hasProse || last.heading || above.ink.empty() {
		return false
	}
	// A book's paragraphs have no margin, but an indent that would be lost here.
	wraps := func(b *box) bool { return b.prose && b.natural > width }
	bothWrap := wraps(last) && wraps(below)
	spaced := below.ink.top-last.ink.bottom >= paragraphGap && below.outer.top-last.outer.bottom >= paragraphGap
	areShortItems := isItem(above) && isItem(below) && above.single
	return bothWrap || spaced && !areShortItems
}

// lastOf finds the box that another ends in.
func lastOf(b *box) *box {
	for !b.prose && len(b.kids) > 0 {
		b = b.kids[len(b.kids)-1]
	}
	return b
}
