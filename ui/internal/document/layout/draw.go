package layout

import (
	"cmp"
	"slices"
	"strings"
)

// maxFrames is how deep borders nest before they take more room than they are worth.
const maxFrames = 2

// canvas is a block that is being drawn.
type canvas struct {
	Block
	view
	// region numbers the one that is being drawn, as in a Span.
	region    int
	frames    int
	frame     *openFrame
	squeezing squeezing
	// joined holds the lines whose spans may be out of order.
	joined []int
}

// view is what a page is drawn for.
type view struct {
	// These are the options'.
	Print    bool
	Height   int
	Pictures Pictures
	// window is the browser's.
	window rect
}

// openFrame is the innermost border, which rules inside it join.
type openFrame struct {
	x, width int
	// pixels is its width in the browser.
	pixels int
	joints []int
}

func drawBlock(b *box, width int, v view) Block {
	c := canvas{Block: Block{Width: width}, view: v}
	if b != nil {
		b.measure()
		c.grow(c.draw(b, 0, 0, width))
	}
	return c.finish()
}

// finish puts each line's spans in order.
func (c *canvas) finish() Block {
	start := func(s Span) int {
		if s.Region != 0 && c.region == 0 {
			return c.Regions[s.Region-1].Col
		}
		return s.Col
	}
	order := func(a, b Span) int { return cmp.Or(start(a)-start(b), a.Col-b.Col) }
	for _, y := range c.joined {
		if line := c.Lines[y]; !slices.IsSortedFunc(line, order) {
			slices.SortStableFunc(line, order)
		}
	}
	return c.Block
}

func (c *canvas) grow(lines int) {
	if lines > cap(c.Lines) {
		c.Lines = slices.Grow(c.Lines, max(lines-len(c.Lines), len(c.Lines))) // append alone would copy a long page often
	}
	c.Lines = c.Lines[:max(lines, len(c.Lines))]
}

func (c *canvas) put(y int, s Span) {
	c.grow(y + 1)
	s.Region = c.region
	c.join(y, s)
}

// join adds spans that are in order to a line.
func (c *canvas) join(y int, spans ...Span) {
	if line := c.Lines[y]; len(line) > 0 {
		last := &line[len(line)-1]
		if spans[0].Col < last.Col || spans[0].Region != last.Region {
			c.joined = append(c.joined, y)
		}
	}
	c.Lines[y] = append(c.Lines[y], spans...)
}

// decorate draws text in the manner of a run.
func (c *canvas) decorate(x, y int, text string, like run) {
	if text != "" {
		c.put(y, Span{Col: x, Width: cells(text), Text: text, Style: like.style, Node: like.node, Control: like.control, Decoration: true})
	}
}

// drawAfresh is draw without the cache.
func (c *canvas) drawAfresh(b *box, x, y, width int) int {
	switch b.kind {
	case textBox:
		return c.drawText(b.text, x, y, width)
	case stackBox:
		return c.drawStack(b, b.kids, x, y, width)
	case rowBox:
		return c.drawRow(b, x, y, width)
	case tableBox:
		return c.drawTable(b, x, y, width)
	case markedBox:
		return c.drawMarked(b, x, y, width)
	case frameBox:
		return c.drawFrames([]*box{b}, x, y, width)
	case imageBox:
		return c.drawImage(b, x, y, width)
	case scrollBox:
		return c.drawPanel(b, x, y, width)
	case ruleBox:
		c.drawRule(x, y, width, b.outer.width())
		return 1
	default:
		return 0
	}
}

// drawRule joins the rule to the border around it if, going by its pixels, the page did.
func (c *canvas) drawRule(x, y, width, pixels int) {
	if f := c.frame; f != nil && c.region == 0 && f.isSpannedBy(x, width, pixels) {
		f.joints = append(f.joints, y)
		return
	}
	c.decorate(x, y, strings.Repeat("─", width), run{style: faint})
}

// isSpannedBy reports whether a rule reaches from side to side, both here and in the browser.
func (f *openFrame) isSpannedBy(x, width, pixels int) bool {
	return pixels >= f.pixels-cellPixels && x <= f.x+framePadding && x+width == f.x+f.width-framePadding/2
}

func (c *canvas) drawStack(stack *box, kids []*box, x, top, width int) int {
	y := top
	alignMarks(kids)
	outer := c.squeezing
	defer func() { c.squeezing = outer }()
	c.squeezing.mode = c.modeFor(stack, width)
	usualGap, tooDeep := leastGap(kids), c.isTooDeep(stack, levelCells, width)
	for i := 0; i < len(kids); {
		kid := kids[i]
		if i > 0 {
			y += c.drawGap(kids[i-1], kid, usualGap, x, y, width)
		}
		level := stack.levelOf(i)
		if tooDeep && i > 0 && returnsFromDeeper(stack, kids, i) {
			y += c.drawReturn(level.depth, x, y, width)
		}
		if tooDeep && level.depth > 0 {
			y += c.drawSqueezed(kid, level.depth, run{}, false, x, y, width)
			i++
			continue
		}
		indent, room := place(stack, kid, level, width)
		attached := 1
		for i+attached < len(kids) && areAttached(kids[i+attached-1], kids[i+attached]) {
			attached++
		}
		if attached > 1 {
			y += c.drawFrames(kids[i:i+attached], x+indent, y, room)
		} else {
			y += c.draw(kid, x+indent, y, room)
		}
		i += attached
	}
	return y - top
}

func isItem(b *box) bool { return b.kind == markedBox && b.node.Marker != "" }

// alignMarks pads a list's numbers to one width.
func alignMarks(kids []*box) {
	widest := 0
	for _, kid := range kids {
		if isItem(kid) {
			widest = max(widest, cells(kid.mark.text))
		}
	}
	for _, kid := range kids {
		if isItem(kid) {
			kid.mark.text = strings.Repeat(" ", widest-cells(kid.mark.text)) + kid.mark.text
		}
	}
}

// areAttached reports whether two panels share an edge, as a card's title and its body often do.
func areAttached(above, below *box) bool {
	isPanel := func(b *box) bool { return b.kind == frameBox && b.rows == 0 }
	asWide := abs(above.ink.left-below.ink.left)+abs(above.ink.right-below.ink.right) <= 2*slack
	touch := asWide && areLevel(below.ink.top, above.ink.bottom)
	return isPanel(above) && isPanel(below) && touch
}

// indentShare is the most of the width, in percent, that an indent takes outside a thread.
const indentShare = 25

// place finds the indent and the width of a box in a stack.
func place(stack, kid *box, level level, width int) (indent, room int) {
	whole, own := stack.reach(), kid.reach()
	if whole.empty() || own.empty() {
		return 0, width
	}
	scale := func(pixels int) int { return pixels * width / whole.width() }
	left, right := own.left-whole.left, whole.right-own.right
	// Plain text is no wider than its words, while anything else may use the room that it had.
	isWords := kid.kind == textBox || kid.single && !kid.stretchable
	isWide := own.width() > twoThirds(whole.width())
	room = min(width, max(kid.natural, scale(own.width())))
	if isWords {
		room = min(width, kid.natural)
	}
	switch {
	case level.threaded:
		indent = min(level.cells(), width-1)
		return indent, width - indent
	case left <= mostIndent && (left <= wideGap || own.width() > left):
		if wrapsAnyway := kid.kind == rowBox && kid.single && kid.natural >= width; !wrapsAnyway {
			indent = min(level.cells(), percent(width, indentShare), max(0, width-kid.least))
		}
	case isWide && abs(left-right) < wideGap && !isWords:
	case right <= wideGap/2 && own.right-kid.ink.right < wideGap:
		room = min(room, max(kid.natural, scale(kid.ink.width())))
		return width - room, room
	case abs(left-(whole.right-kid.ink.right)) < wideGap:
		return (width - room) / 2, room
	default:
		indent = max(0, min(scale(left), width-min(kid.natural, readable)))
	}
	if isWords || isWide {
		room = width
	}
	return indent, min(room, width-indent)
}

func (c *canvas) drawMarked(b *box, x, y, width int) int {
	indent := cells(b.mark.text) + 1
	if b.level == 0 && c.isTooDeep(b, indent, width) {
		return c.drawSqueezed(b.kids[0], 1, b.mark, b.bar, x, y, width)
	}
	if width-indent < min(b.kids[0].natural, minWidth/2) {
		// There is no room beside the mark, and only a control's has to be shown.
		if b.mark.control != b.node {
			return c.draw(b.kids[0], x, y, width)
		}
		mark, _ := cutCells(b.mark.text, width)
		c.decorate(x, y, mark, b.mark)
		return 1 + c.draw(b.kids[0], x, y+1, width)
	}
	height := max(1, c.draw(b.kids[0], x+indent, y, max(1, width-indent)))
	c.drawMark(b.mark, b.bar, x, y, height)
	return height
}

// drawMark puts a bullet on the first line, or a bar on each.
func (c *canvas) drawMark(mark run, bar bool, x, y, height int) {
	for line := range height {
		if line == 0 || bar {
			c.decorate(x, y+line, mark.text, mark)
		}
	}
}

// drawFrames draws one border around panels that share their edges.
func (c *canvas) drawFrames(panels []*box, x, top, width int) int {
	first := panels[0]
	isField := first.rows > 0
	hasNoRoom := c.frames == maxFrames || c.isTooDeep(first, framePadding, width)
	if !isField && hasNoRoom && width >= leastThreadText {
		return c.drawAsBars(panels, x, top, width)
	}
	if width < minWidth || !isField && width < min(first.natural, 2*minWidth) {
		y := top
		if isField {
			c.decorate(x, y, "┌", first.mark)
			y++
		}
		for _, panel := range panels {
			y += c.draw(panel.kids[0], x, y, width)
		}
		return y - top
	}
	outer, frame := c.frame, &openFrame{x: x, width: width, pixels: first.ink.width()}
	c.frame = frame
	c.frames++
	y := top + 1
	for i, panel := range panels {
		if i > 0 {
			frame.joints = append(frame.joints, y)
			y++
		}
		y += max(panel.rows, c.draw(panel.kids[0], x+2, y, width-framePadding))
	}
	c.frame = outer
	c.frames--
	c.drawBorder(frame, top, y, first.mark, isField)
	return y + 1 - top
}

// drawAsBars keeps of the borders of panels only the left side, which shows how they nest.
func (c *canvas) drawAsBars(panels []*box, x, top, width int) int {
	y, outer := top, c.frames
	c.frames = maxFrames
	for _, panel := range panels {
		barred := *panel
		barred.mark.text, barred.bar = "│", true
		y += c.drawMarked(&barred, x, y, width)
	}
	c.frames = outer
	return y - top
}

// mostTitle is the cells that a field's name takes in its border.
const mostTitle = 40

func (c *canvas) drawBorder(f *openFrame, top, bottom int, mark run, square bool) {
	topLeft, topRight, bottomLeft, bottomRight := "╭", "╮", "╰", "╯"
	if square {
		topLeft, topRight, bottomLeft, bottomRight = "┌", "┐", "└", "┘"
	}
	title, rule := "", strings.Repeat("─", f.width-2)
	if mark.text != "" && f.width >= 2*minWidth {
		title = "─ " + shorten(mark.text, min(f.width-framePadding-2, mostTitle)) + " "
	}
	c.decorate(f.x, top, topLeft+title+strings.Repeat("─", f.width-2-cells(title))+topRight, mark)
	slices.Sort(f.joints)
	for y := top + 1; y < bottom; y++ {
		if _, joint := slices.BinarySearch(f.joints, y); joint {
			c.decorate(f.x, y, "├"+rule+"┤", mark)
			continue
		}
		c.decorate(f.x, y, "│", mark)
		c.decorate(f.x+f.width-1, y, "│", mark)
	}
	c.decorate(f.x, bottom, bottomLeft+rule+bottomRight, mark)
}
