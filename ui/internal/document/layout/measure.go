package layout

import "slices"

const (
	// wideGap, in pixels, parts things that belong to different sides of a row.
	wideGap = 48
	// shortText is the width up to which text is not wrapped to make room for its neighbours.
	shortText = 20
	// readable is the width that a column of prose asks for.
	readable = 60
	// longWord is the width past which a word is broken rather than given room.
	longWord = 32
	// framePadding is what a border and the space inside it take.
	framePadding = 4
	// paddingCells is how much wider than its pixels a row may ask to be, for its brackets and gaps.
	paddingCells = 4
	// columnGap is the cells between two blocks side by side.
	columnGap = 3
	// wordGap is the pixels below which two things are parted as words are.
	wordGap = 14
)

// measure works out the widths that a box and all in it need.
func (b *box) measure() {
	if b.measured {
		return
	}
	b.measured = true
	if b.kind == stackBox {
		b.kids = unframeLines(b.kids)
	}
	for _, kid := range b.kids {
		kid.measure()
	}
	b.least, b.want, b.natural, b.nesting, b.stretchable = 0, 0, 0, 0, false
	switch b.kind {
	case textBox:
		if b.text.pieces == nil {
			b.text.split()
		}
		b.least, b.natural = b.text.widths()
		b.least = min(b.least, longWord)
		// Text may become somewhat narrower than the browser had it.
		b.want = min(b.natural, max(b.least, shortText, min(twoThirds(b.ink.width())/cellPixels, readable)))
		if b.single && holdsField(b) {
			b.want = min(b.natural, max(b.least+minWidth, shortText))
		}
		if !b.single && !b.ink.empty() {
			b.want = min(b.want, max(b.least, b.reach().width()/cellPixels))
		}
	case tableBox:
		b.table.measure(b)
	case rowBox:
		b.measureRow()
	case ruleBox, iconSpaceBox:
		b.least, b.want, b.natural = 1, 1, 1
	default:
		b.measureStack()
	}
}

// unframeLines takes the border from each single line that stands alone, as it would triple its height.
func unframeLines(kids []*box) []*box {
	unframed, shared := kids, true
	for i, frame := range kids {
		if !isFramedLine(frame) {
			continue
		}
		attachedAbove := i > 0 && areAttached(kids[i-1], frame)
		if attachedAbove || i+1 < len(kids) && areAttached(frame, kids[i+1]) {
			continue
		}
		if shared { // with the cache
			unframed, shared = slices.Clone(kids), false
		}
		line := new(*frame.kids[0])
		if bar := barFor(frame); bar != "" {
			line = around(markedBox, frame.node, line)
			line.mark, line.single = frame.mark, true
			line.mark.text = bar
		}
		line.ink, line.measured, line.lead, line.hang = frame.ink, false, 0, 0
		unframed[i] = line
	}
	return unframed
}

func isFramedLine(b *box) bool {
	isCard := b.kind == frameBox && b.rows == 0 && !isFrame(b.node)
	return isCard && b.kids[0].single
}

// barFor is what stays of a border whose colour means something, or that is all that tells a reply from its parent.
func barFor(frame *box) string {
	if frame.mark.style.Colour != NoColour {
		return "┃"
	}
	if liesInItsLike(frame.node) {
		return "│"
	}
	return ""
}

func (b *box) measureRow() {
	for i, kid := range b.kids {
		gap := 0
		if i > 0 {
			gap = gapBetween(b.kids[i-1], kid)
			b.stretchable = b.stretchable || kid.ink.left-b.kids[i-1].ink.right >= wideGap
		}
		b.least, b.want, b.natural = max(b.least, kid.least), b.want+gap+kid.want, b.natural+gap+kid.natural
		b.stretchable, b.nesting = b.stretchable || kid.stretchable, max(b.nesting, kid.nesting)
	}
	if hasGutter(b) {
		b.nesting++
	}
	// A row can wrap, so it asks for no more than prose does.
	b.want = max(b.least, min(b.want, readable, max(shortText, b.reach().width()/cellPixels+paddingCells)))
}

func (b *box) measureStack() {
	own, steps := 0, 0
	switch b.kind {
	case markedBox:
		own, steps = cells(b.mark.text)+1, 1
	case frameBox:
		own, steps = framePadding, 1
	case scrollBox:
		own = scrollBarCells
	case stackBox:
		b.findLevels()
	default:
	}
	for i, kid := range b.kids {
		extra := own + b.levelOf(i).cells()
		b.nesting = max(b.nesting, kid.nesting+steps+b.levelOf(i).depth)
		b.least, b.want, b.natural = max(b.least, kid.least+own), max(b.want, kid.want+extra), max(b.natural, kid.natural+extra)
		b.stretchable = b.stretchable || kid.stretchable
	}
	if b.rows > 0 || b.kind == imageBox {
		width := b.ink.width() / cellPixels
		if b.ink.empty() {
			width = mostField
		}
		b.natural, b.want = max(b.natural, width), max(b.want, min(twoThirds(width), readable))
	}
}

// gapBetween is the least number of cells between neighbours in a row.
func gapBetween(left, right *box) int {
	gap := right.ink.left - left.ink.right
	switch {
	case !left.single && !right.single:
		return columnGap
	case abs(gap) < slack && plainWords(left.text) && plainWords(right.text):
		return 0
	case gap < wordGap:
		return 1
	}
	return 2
}

func plainWords(p *paragraph) bool {
	if p == nil || p.apart || len(p.runs) == 0 {
		return false
	}
	return p.runs[0].control == nil && !p.runs[0].decoration
}
