package layout

import (
	"cmp"
	"slices"

	"cic/session/browser/dom"
)

// How far in, in pixels, a box has to start to be a level deeper than another.
const (
	// leastIndent is more than the padding of most boxes.
	leastIndent = 14
	// leastAlikeIndent is enough between things of one kind, as in a tight tree.
	leastAlikeIndent = 5
	// wideIndent is that of a definition or a quotation, which gets twice the cells.
	wideIndent = 36
	// mostIndent is the longest step. What lies further off has been placed there.
	mostIndent = 96
	// hangingIcon is the most that an icon takes before a line and is still a part of it. An avatar takes more.
	hangingIcon = 32
)

// start is where a box begins, in pixels. Its words may come after an icon that is not shown.
type start struct{ ink, words, outer int }

func (b *box) start() start { return start{b.ink.left + b.hang, b.ink.left + b.lead, b.outer.left} }

// isPast reports whether one start lies further in than another. An icon alone makes no level.
func (s start) isPast(other start, least int) bool {
	return s.ink-other.ink >= least && (s.words-other.words >= least || s.outer-other.outer >= least)
}

// itemSignature is what the replies of a thread, or the items of a tree, have in common.
type itemSignature struct {
	tag  string
	size int
}

func itemSignatureOf(n *dom.Node) itemSignature {
	if n == nil {
		return itemSignature{}
	}
	return itemSignature{n.Tag, n.Style.FontSize}
}

// level is how deep a box lies among those above and below it.
type level struct {
	depth int
	// threaded says that its like stands at a lesser depth, as a reply's parent does.
	threaded bool
	wide     bool
}

// margin gathers the boxes that have one start.
type margin struct {
	start
	level
	kinds []itemSignature
	// follows holds the margins of the boxes that come right before its own.
	follows []*margin
}

func addNew[T comparable](list []T, item T) []T {
	if slices.Contains(list, item) {
		return list
	}
	return append(list, item)
}

// levelsOf gives each box its level, or returns nil if all are at the margin.
func levelsOf(boxes []*box) []level {
	if !slices.ContainsFunc(boxes, func(b *box) bool { return abs(b.start().ink-boxes[0].start().ink) >= leastAlikeIndent }) {
		return nil
	}
	byStart, own := map[start]*margin{}, make([]*margin, len(boxes))
	var margins []*margin
	var last *margin
	for i, b := range boxes {
		if b.ink.empty() || b.isCentredLine() {
			continue
		}
		m := last
		if m == nil || m.start != b.start() {
			m = byStart[b.start()]
		}
		if m == nil {
			m = &margin{start: b.start()}
			byStart[m.start], margins = m, append(margins, m)
		}
		if last != nil && last != m && len(m.follows) < manyChildren {
			m.follows = addNew(m.follows, last)
		}
		m.kinds = addNew(m.kinds, itemSignatureOf(b.first))
		own[i], last = m, m
	}
	if !rank(margins) {
		return nil
	}
	levels := make([]level, len(boxes))
	for i, m := range own {
		if m != nil {
			levels[i] = m.level
		}
	}
	return levels
}

// rank gives margins their levels, from the left, and reports whether there is more than one.
func rank(margins []*margin) bool {
	if len(margins) == 0 {
		return false
	}
	slices.SortStableFunc(margins, func(a, b *margin) int { return cmp.Or(a.ink-b.ink, a.words-b.words) })
	first := margins[0]
	deepest, kinds, lastStep := first, slices.Clone(first.kinds), 0
	for _, m := range margins[1:] {
		step := m.ink - deepest.ink
		alike := deepest.threaded || slices.ContainsFunc(m.kinds, func(kind itemSignature) bool { return slices.Contains(kinds, kind) })
		deeper := m.isPast(deepest.start, leastIndent) || alike && m.isPast(deepest.start, leastAlikeIndent)
		near := m.ink-first.ink <= mostIndent
		isReply := slices.ContainsFunc(m.follows, func(above *margin) bool { return above.depth == deepest.depth && above.ink < m.ink })
		isInStep := isReply || areLevel(step, lastStep)
		goesOn := alike && step <= mostIndent && isInStep
		switch {
		case !deeper && (near || deepest.threaded):
			m.level = deepest.level
		case deeper && (near || goesOn):
			m.level = level{depth: deepest.depth + 1, threaded: alike, wide: !alike && deepest.depth == 0 && step >= wideIndent}
			deepest, lastStep = m, step
		default:
			continue
		}
		for _, kind := range m.kinds {
			kinds = addNew(kinds, kind)
		}
	}
	return deepest != first
}

// findLevels works out the levels of a stack's boxes.
func (b *box) findLevels() {
	whole := b.reach()
	b.levels = levelsOf(b.kids)
	for i, l := range b.levels {
		before, after := b.kids[i].ink.left-whole.left, whole.right-b.kids[i].ink.right
		if isPadded := b.kids[i].kind != textBox && abs(before-after) <= cellPixels; isPadded && !l.threaded {
			b.levels[i] = level{}
		}
	}
}

func (b *box) levelOf(kid int) level {
	if b.levels == nil {
		return level{}
	}
	return b.levels[kid]
}

// cells is the indent of a level where there is room.
func (l level) cells() int {
	if l.wide {
		return 2 * levelCells
	}
	return l.depth * levelCells
}

// isCentredLine tells a line whose start depends only on its length.
func (b *box) isCentredLine() bool {
	before, after := b.ink.left-b.outer.left, b.outer.right-b.ink.right
	return b.single && before > mostIndent && abs(before-after) <= 1
}

// setLead notes that a box's words start so far into it.
func (b *box) setLead(pixels int) {
	b.lead, b.hang = pixels, 0
	if !b.single && b.kind != textBox || pixels > hangingIcon {
		b.hang = pixels
	}
}

// liesInItsLike reports whether a card is inside another of its kind, as an answer is in what it answers.
func liesInItsLike(n *dom.Node) bool {
	for outer, i := n.Parent, 0; outer != nil && i < shallow; outer, i = outer.Parent, i+1 {
		if outer.Tag == n.Tag && *outer.Style == *n.Style {
			return true
		}
	}
	return false
}
