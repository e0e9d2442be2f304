package layout

import (
	"slices"
	"strconv"
)

const (
	// levelCells is the indent of one level.
	levelCells = 2
	// shallow is the nesting of ordinary content, such as a list in a card, which never has to be squeezed.
	shallow = 3
	// threadText is the width that the deepest reply should keep, or half of a narrow column. Below it each level gets one cell.
	threadText = 30
	// leastThreadText is the width at which indenting ends, and a number tells the depth.
	leastThreadText = 12
	// gutterWidth is the most, in pixels, that an avatar or a vote takes beside a reply.
	gutterWidth = 80
)

// squeezing is the state of a thread that is being drawn.
type squeezing struct {
	mode squeezeMode
	// hidden counts the levels that there was no room to indent.
	hidden int
}

type squeezeMode uint8

const (
	unsqueezed squeezeMode = iota
	// asNeeded is for replies that lie in their parents, which can each decide for themselves.
	asNeeded
	// Replies that lie side by side have to be drawn alike, or a wider gutter would undo a step.
	noneSqueezed
	allSqueezed
)

// isTooDeep reports whether a box would leave its deepest text too little room if each level took so many cells.
func (c *canvas) isTooDeep(b *box, cells, width int) bool {
	isThread := b.nesting > shallow || c.squeezing.mode == asNeeded
	return c.squeezing.mode == allSqueezed || isThread && width-cells*b.nesting < max(leastThreadText, min(threadText, width/2))
}

// modeFor decides for all the replies of a stack at once, if they lie side by side.
func (c *canvas) modeFor(stack *box, width int) squeezeMode {
	isFlatThread := slices.ContainsFunc(stack.levels, func(l level) bool { return l.threaded && l.depth > 1 })
	switch {
	case !isFlatThread || c.squeezing.mode != unsqueezed:
		return c.squeezing.mode
	case stack.nesting > shallow && width-stack.nesting < leastThreadText+gutterWidth/cellPixels:
		return allSqueezed
	}
	return noneSqueezed
}

// drawSqueezed draws a box so many levels further in, with one cell for each. The first holds the mark, if there is one.
func (c *canvas) drawSqueezed(b *box, levels int, mark run, bar bool, x, y, width int) (height int) {
	outer := c.squeezing
	defer func() { c.squeezing = outer }()
	wanted := max(levels, cells(mark.text))
	indent := min(wanted, max(0, width-leastThreadText))
	c.squeezing.mode = max(c.squeezing.mode, asNeeded)
	if indent < wanted {
		c.squeezing.hidden += max(1, levels-indent)
		c.drawDepth(mark, x+indent, y, width-indent)
		return 1 + c.draw(b, x+indent, y+1, width-indent)
	}
	height = max(1, c.draw(b, x+indent, y, width-indent))
	c.drawMark(mark, bar, x, y, height)
	return height
}

func (c *canvas) drawDepth(mark run, x, y, width int) {
	label, _ := cutCells(mark.text+"↳ +"+strconv.Itoa(c.squeezing.hidden), width)
	mark.style = faint
	c.decorate(x, y, label, mark)
}

// returnsFromDeeper reports whether a box of a stack follows a deeper one, and has no label of its own to come.
func returnsFromDeeper(stack *box, kids []*box, i int) bool {
	first := kids[i]
	for first.kind == stackBox && first.levelOf(0).depth == 0 {
		first = first.kids[0]
	}
	return first.nesting == 0 && (kids[i-1].nesting > 0 || stack.levelOf(i-1).depth > stack.levelOf(i).depth)
}

// drawReturn tells the depth again after a deeper reply, where both stand at the last indent. It returns its height.
func (c *canvas) drawReturn(levels, x, y, width int) int {
	if max(0, width-leastThreadText) != levels {
		return 0
	}
	c.drawDepth(run{}, x+levels, y, width-levels)
	return 1
}

// hasGutter reports whether a row is a block with something narrow before it, as a reply is with its avatar.
func hasGutter(row *box) bool {
	body := row.kids[len(row.kids)-1]
	return !row.single && !body.single && body.ink.left-row.ink.left <= gutterWidth
}

// drawWithGutter draws a row that has one, unless that is left to the rules for any row.
func (c *canvas) drawWithGutter(row *box, x, y, width int) (height int, drawn bool) {
	last := len(row.kids) - 1
	gutter := row.natural - row.kids[last].natural
	if c.isTooDeep(row, gutter, width) {
		return c.drawUnderGutter(row, x, y, width), true
	}
	if c.squeezing.mode != noneSqueezed || width-gutter < leastThreadText {
		return 0, false
	}
	for i, kid := range row.kids[:last] {
		height = max(height, c.draw(kid, x, y, kid.natural))
		step := kid.natural + gapBetween(kid, row.kids[i+1])
		x, width = x+step, width-step
	}
	return max(height, c.draw(row.kids[last], x, y, width)), true
}

// drawUnderGutter puts a reply below its avatar, and still further in than its parent.
func (c *canvas) drawUnderGutter(row *box, x, y, width int) int {
	last, height := len(row.kids)-1, 0
	for _, kid := range row.kids[:last] {
		height += c.draw(kid, x, y+height, width)
	}
	return height + c.drawSqueezed(row.kids[last], 1, run{}, false, x, y+height, width)
}
