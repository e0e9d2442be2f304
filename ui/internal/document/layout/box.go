package layout

import (
	"cmp"
	"slices"

	"cic/session/browser/dom"
)

// What a cell stands for, in CSS pixels.
const (
	cellPixels = 8
	linePixels = 18
	// slack is how far two edges that a page means to be one may differ, by borders and rounding.
	slack = 2
	// scrollBarPixels is the most that the window's own bar takes of its width.
	scrollBarPixels = 20
)

// nearlyAll is the share, in percent, from which a box stands for the line or the window that it lies in.
const nearlyAll = 90

// rect is in CSS pixels.
type rect struct{ left, top, right, bottom int }

func rectOf(n *dom.Node) rect { return rect{n.Box.X, n.Box.Y, n.Box.X + n.Box.W, n.Box.Y + n.Box.H} }

func (r rect) width() int  { return r.right - r.left }
func (r rect) height() int { return r.bottom - r.top }
func (r rect) empty() bool { return r.right <= r.left || r.bottom <= r.top }

func (r rect) holds(x, y int) bool {
	across, down := r.left <= x && x <= r.right, r.top <= y && y <= r.bottom
	return across && down
}

// moved leaves a rectangle that is nowhere as it is.
func (r rect) moved(dx, dy int) rect {
	if r == (rect{}) {
		return r
	}
	return rect{r.left + dx, r.top + dy, r.right + dx, r.bottom + dy}
}

func (r rect) union(o rect) rect {
	switch {
	case o.empty():
		return r
	case r.empty():
		return o
	}
	return rect{min(r.left, o.left), min(r.top, o.top), max(r.right, o.right), max(r.bottom, o.bottom)}
}

func (r rect) intersect(o rect) rect {
	return rect{max(r.left, o.left), max(r.top, o.top), min(r.right, o.right), min(r.bottom, o.bottom)}
}

type kind uint8

const (
	textBox  kind = iota // a paragraph
	stackBox             // kids from top to bottom
	rowBox               // kids from left to right
	tableBox
	markedBox // one kid, with a bullet before its first line or a bar before each
	frameBox  // one kid, with a border
	ruleBox
	imageBox
	scrollBox    // one kid, seen through a window
	iconSpaceBox // an icon: it shows nothing, but explains why its neighbour is indented
)

// box is a part of the page that is drawn in a rectangle of cells.
type box struct {
	kind kind
	node *dom.Node
	// ink bounds what the browser drew of it, and outer is the outermost element that holds nothing else.
	ink, outer rect
	// lead is how far into the ink its words start, after an icon that is not shown. hang is the part of that which
	// indents the box, as an avatar does.
	lead, hang int
	// first is the element of its first words, and element the outermost that it stands for. Either may be nil.
	first, element *dom.Node
	// item and listing are set on the box that is a whole item of a list, or a whole <pre>.
	item, listing *dom.Node
	// placed is the element, if that floats, sticks or is positioned.
	placed *dom.Node
	// placeless marks text that a style sheet adds, of which the browser tells no place.
	placeless bool
	// order is its place in the document.
	order int
	kids  []*box
	text  *paragraph
	table *table
	// diagram is set on an imageBox that draws one.
	diagram *diagram
	// mark is a markedBox's bullet or bar, the title and style of a frame, or the caption of an image.
	mark run
	// bar repeats the mark on every line.
	bar bool
	// rows is the least height of a field's frame, and is 0 for any other frame.
	rows int
	// window is the most lines that a scrollBox shows.
	window int

	// single says that the browser drew it on one line.
	single               bool
	ruleAbove, ruleBelow bool
	// prose asks for a blank line on each side wherever the browser left a gap, and heading for one above in any case.
	prose, heading bool
	// level is set on the box that is a whole heading.
	level int

	// least is the width of its longest word, want the least at which it reads well, and natural that at which
	// nothing wraps.
	least, want, natural int
	// levels is nil for a stack whose boxes are all at its margin. nesting counts the steps to its deepest text.
	levels  []level
	nesting int
	// cornered marks a row of a block and a button that lies on its corner.
	cornered bool
	// stretchable says that it has a wide gap inside, which can take up spare room.
	stretchable bool
	measured    bool

	// from is set on a copy of a box in the cache, and moved numbers the cache's last move of it.
	from  *built
	moved int
}

// isBlank reports whether a box, which may be nil, shows nothing.
func (b *box) isBlank() bool { return b == nil || b.kind == iconSpaceBox }

// reach is the stretch of pixels that the box's cells stand for: its ink, and the room to the right that it could use.
func (b *box) reach() rect {
	r := b.ink
	r.right = max(r.right, b.outer.right-max(0, r.left-b.outer.left))
	return r
}

// group makes a stack or a row, unless there is only one box to put in it.
func group(kind kind, kids []*box) *box {
	if len(kids) == 1 {
		return kids[0]
	}
	first, last := kids[0], kids[len(kids)-1]
	b := &box{kind: kind, kids: kids, order: first.order, single: kind == rowBox, heading: first.heading}
	if kind == stackBox {
		b.ruleAbove, b.ruleBelow = first.ruleAbove, last.ruleBelow
	}
	from := first.start()
	for _, kid := range kids {
		b.ink, b.outer, b.order = b.ink.union(kid.ink), b.outer.union(kid.outer), min(b.order, kid.order)
		b.single, b.first = b.single && kid.single, cmp.Or(b.first, kid.first)
		from = start{ink: min(from.ink, kid.ink.left+kid.hang), words: min(from.words, kid.ink.left+kid.lead)}
	}
	b.lead, b.hang = from.words-b.ink.left, from.ink-b.ink.left
	return b
}

// around puts a box inside a new one that stands for an element.
func around(kind kind, n *dom.Node, kid *box) *box {
	return &box{kind: kind, node: n, kids: []*box{kid}, ink: kid.ink, outer: kid.outer, order: kid.order, first: kid.first}
}

func abs(n int) int { return max(n, -n) }

// areLevel reports whether two edges are meant to be one.
func areLevel(a, b int) bool { return abs(a-b) <= slack }

func percent(of, share int) int {
	const whole = 100
	return of * share / whole
}

// twoThirds is the share from which a thing has most of another, and to which it may be squeezed.
func twoThirds(of int) int {
	const parts = 3
	return of * 2 / parts
}

// flattens reports whether a box is nothing but text side by side.
func flattens(b *box) bool {
	return b.kind == textBox || b.kind == rowBox && !slices.ContainsFunc(b.kids, func(kid *box) bool { return !flattens(kid) })
}

// isPlainLine reports whether a box is one line of nothing but text.
func isPlainLine(b *box) bool { return b.single && flattens(b) }

func hasWideGap(b *box) bool {
	for i, kid := range b.kids {
		if i > 0 && kid.ink.left-b.kids[i-1].ink.right >= wideGap || hasWideGap(kid) {
			return true
		}
	}
	return false
}

// flattenInto appends all the text of a box to a paragraph.
func flattenInto(p *paragraph, b *box) {
	if b.text != nil {
		p.join(b.text)
		p.ink = p.ink.union(b.ink)
		if b.single {
			p.lineHeight = max(p.lineHeight, b.ink.height())
		}
	}
	for i, kid := range b.kids {
		if i > 0 && (b.kind != rowBox || gapBetween(b.kids[i-1], kid) > 0) {
			p.space = true
		}
		flattenInto(p, kid)
	}
}
