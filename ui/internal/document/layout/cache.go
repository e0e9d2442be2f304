package layout

import (
	"slices"

	"cic/session/browser/dom"
)

const (
	// manyBoxes is the size from which a part of the page is worth keeping for its own sake.
	manyBoxes = 16
	// manyChildren is the length from which a list's items are, since any of them may change without the others.
	manyChildren = 16
)

// Cache keeps what has been worked out for the nodes that one version of a document hands on to the next, so that only
// the others are laid out again. Its zero value is empty.
type Cache struct {
	setting setting
	built   map[*dom.Node]*built
	facts   map[*dom.Node]facts
	survey  survey
	hasOnly bool
	// moves counts the times that boxes have been moved.
	moves int
}

// setting is what every box depends on.
type setting struct {
	Options
	viewport rect
	root     dom.Style
}

// Forget drops what is known of elements that have left the document.
func (c *Cache) Forget(nodes []*dom.Node) {
	for _, n := range nodes {
		delete(c.built, n)
		delete(c.facts, n)
	}
}

func (c *Cache) use(now setting) {
	if c.built == nil || now != c.setting {
		*c = Cache{setting: now, built: map[*dom.Node]*built{}, facts: map[*dom.Node]facts{}}
	}
}

// adopt takes in a new survey, and forgets what was built on findings that have changed.
func (c *Cache) adopt(now survey, only *dom.Node) {
	was, hadOnly := c.survey, c.hasOnly
	c.survey, c.hasOnly = now, only != nil
	if len(was.footers) != len(now.footers) || hadOnly != (only != nil) {
		clear(c.built) // these decide which panels are bounded, and how
	}
	for _, n := range slices.Concat(
		differences(was.isLayer, now.isLayer), differences(was.hasLabel, now.hasLabel), differences(was.labelled, now.labelled),
		differences(was.isHidden, now.isHidden), differences(was.editors, now.editors), differences(was.isEditorInput, now.isEditorInput),
		differences(was.omitted, now.omitted),
	) {
		for ; n != nil; n = n.Parent {
			delete(c.built, n)
		}
	}
}

func differences[V comparable](a, b map[*dom.Node]V) (nodes []*dom.Node) {
	for n, value := range a {
		if b[n] != value {
			nodes = append(nodes, n)
		}
	}
	for n := range b {
		if _, known := a[n]; !known {
			nodes = append(nodes, n)
		}
	}
	return nodes
}

// built is an element's box, as it was before anything around it had a say.
type built struct {
	buildInputs buildInputs
	// box is nil for an element that shows nothing.
	box *box
	// x and y are where the element was when its boxes were last placed.
	x, y int
	// first is the order that the builder had come to, and count how many it went on from there.
	first, count int
	// inner holds the same for elements inside it, which share boxes with it.
	inner   []*built
	drawing drawing
}

// premises are all that an element's box depends on, apart from the element itself and the survey.
type buildInputs struct {
	context
	// indent is that of a list's item.
	indent                      int
	inCode, crowded, inLongList bool
}

func buildInputsOf(n *dom.Node, outer context) buildInputs {
	p := buildInputs{context: outer, inCode: n.Parent.Style.Monospace, crowded: len(n.Parent.Children) > 2}
	p.inLongList = len(n.Parent.Children) >= mostNearby
	if n.Marker != "" {
		p.indent = n.Box.X - n.Parent.Box.X
	}
	return p
}

// block builds an element that has a box of its own, or takes that from the cache. It returns nil if there is nothing to show.
func (b *builder) block(n *dom.Node, outer context) *box {
	// Inside a control, what one element shows decides what another has to.
	standsAlone := outer.control == nil && n.Parent != nil
	if b.cache == nil || !standsAlone || len(n.Children) == 0 {
		return b.build(n, outer)
	}
	given := buildInputsOf(n, outer)
	known := b.cache.built[n]
	if known != nil && known.buildInputs == given {
		b.cache.move(known, move{n.Box.X - known.x, n.Box.Y - known.y, b.order - known.first})
		b.inner, b.order = append(b.inner, known), b.order+known.count
		return known.copy()
	}
	delete(b.cache.built, n)
	first, outside := b.order, len(b.inner)
	made := b.build(n, outer)
	listed := len(n.Parent.Children) >= manyChildren || isRow(n.Parent)
	if b.dependent[n] || b.order-first < manyBoxes && !listed {
		return made
	}
	known = &built{buildInputs: given, box: made, x: n.Box.X, y: n.Box.Y, first: first, count: b.order - first, inner: slices.Clone(b.inner[outside:])}
	b.cache.built[n], b.inner = known, append(b.inner[:outside], known)
	return known.copy()
}

// copy returns a box that those around it may change.
func (m *built) copy() *box {
	if m.box == nil {
		return nil
	}
	made := *m.box
	made.from = m
	return &made
}

// dependOn notes that the boxes of the elements from n up to below top have to do with something outside them.
func (b *builder) dependOn(n, top *dom.Node) {
	for ; b.cache != nil && n != nil && n != top; n = n.Parent {
		b.dependent[n] = true
	}
}

// move is a change of place: in pixels, and in the document's order.
type move struct{ x, y, order int }

func (c *Cache) move(m *built, by move) {
	if by != (move{}) {
		c.moves++
		m.move(by, c.moves)
	}
}

func (m *built) move(by move, number int) {
	m.x, m.y, m.first = m.x+by.x, m.y+by.y, m.first+by.order
	m.box.move(by, number)
	for _, inner := range m.inner {
		inner.move(by, number)
	}
}

// move shifts a box and all in it, once for each number.
func (b *box) move(by move, number int) {
	if b == nil || b.moved == number {
		return
	}
	b.moved, b.ink, b.outer = number, b.ink.moved(by.x, by.y), b.outer.moved(by.x, by.y)
	b.order += by.order
	if p := b.text; p != nil && p.moved != number {
		p.moved, p.ink = number, p.ink.moved(by.x, by.y)
	}
	for _, kid := range b.kids {
		kid.move(by, number)
	}
	if b.table == nil {
		return
	}
	for _, band := range b.table.bands {
		band.move(by, number)
	}
	for _, row := range b.table.rows {
		for _, cell := range row {
			cell.box.move(by, number)
		}
	}
}
