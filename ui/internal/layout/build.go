package layout

import (
	"cmp"
	"slices"
	"strings"

	"cic/session/browser"
	"cic/session/browser/dom"
)

// builder turns nodes into boxes.
type builder struct {
	Options
	root     *dom.Node
	viewport rect
	survey
	// base is the context of the page's ordinary text, and baseContrast how well that stands out.
	base         context
	baseContrast float64
	// omitted holds what the article mode leaves out.
	omitted map[*dom.Node]bool
	// order counts boxes, and words the runs that held some.
	order, words int
	// reached holds the controls that something drawn belongs to.
	reached map[*dom.Node]bool
}

func newBuilder(doc *browser.Document, options Options) *builder {
	b := &builder{Options: options, root: doc.Root, viewport: rect{0, 0, doc.Viewport.W, doc.Viewport.H}, reached: map[*dom.Node]bool{}}
	b.survey = surveyOf(doc.Root, b.viewport)
	const white, black = 0xffffffff, 0x121212ff
	paper := dom.Color(white)
	if text := doc.Root.Style.Color; contrast(text, black) > contrast(text, white) {
		paper = black
	}
	b.base = context{paper: over(doc.Root.Style.Background, paper)}
	b.baseContrast = contrast(over(doc.Root.Style.Color, b.base.paper), b.base.paper)
	return b
}

// page builds the page's own flow.
func (b *builder) page() *box {
	root := b.root
	if b.Article {
		root = articleOf(b.root)
		b.omitted = asides(root)
	}
	return b.content(root, b.base)
}

// container gathers the boxes inside one element.
type container struct {
	boxes []*box
	// line is the paragraph that inline content goes to.
	line *paragraph
	node *dom.Node
	// editing keeps empty lines.
	editing bool
}

func (c *container) paragraph() *paragraph {
	if c.line == nil {
		c.line = new(paragraph)
	}
	return c.line
}

// flush ends the paragraph.
func (b *builder) flush(c *container) {
	p := c.line
	c.line = nil
	switch {
	case p == nil:
	case p.hasWords() || len(p.runs) > 0 && (c.editing || c.node.Style.Monospace):
		if p.ink.empty() {
			p.ink = rectOf(c.node)
			p.lineHeight = p.ink.height()
		}
		c.boxes = append(c.boxes, b.textBox(c.node, p))
	case !p.ink.empty() && !p.broken:
		c.boxes = append(c.boxes, &box{kind: ghostBox, ink: p.ink})
	}
}

func (b *builder) textBox(n *dom.Node, p *paragraph) *box {
	b.order++
	return &box{kind: textBox, node: n, text: p, ink: p.ink, outer: p.ink, order: b.order, single: p.single()}
}

func (b *builder) skips(n *dom.Node) bool {
	return n.Has(dom.Unseen) || n.Tag != "" && (b.isLayer[n] || b.omitted[n])
}

// content builds what is inside an element. It returns nil if there is nothing to show.
func (b *builder) content(n *dom.Node, ctx context) *box {
	c := container{node: n, editing: ctx.editing}
	b.addChildren(&c, n, ctx)
	b.flush(&c)
	return arrange(c.boxes)
}

func (b *builder) addChildren(c *container, n *dom.Node, ctx context) {
	for _, child := range n.Children {
		switch {
		case b.skips(child):
		case child.Tag == "":
			b.addText(c, child, ctx)
		default:
			b.addElement(c, child, ctx)
		}
	}
}

func (b *builder) addText(c *container, n *dom.Node, ctx context) {
	if n.Has(dom.Caret) {
		c.paragraph().add(run{kind: caret, node: n.Parent, control: ctx.control})
		return
	}
	blank := strings.TrimSpace(n.Text) == ""
	if blank && c.line == nil && !strings.HasPrefix(n.Style.WhiteSpace, "pre") && !ctx.editing {
		return
	}
	p := c.paragraph()
	apart := n.Has(dom.Generated) && (n.Style.Padded || n.Style.Display != "inline")
	if apart {
		p.separate()
	}
	if n.Has(dom.Generated) && len(n.Parent.Children) == 1 {
		p.cover(rectOf(n.Parent), lineHeight(n))
	}
	p.cover(rectOf(n), lineHeight(n))
	before := len(p.runs)
	p.addText(n.Text, n.Style.WhiteSpace, run{node: n.Parent, control: ctx.control, style: b.textStyle(n.Style, ctx)})
	if !blank && len(p.runs) > before {
		b.said(ctx)
	}
	if apart {
		p.separate()
	}
}

// said notes that words have been added.
func (b *builder) said(ctx context) {
	b.words++
	if ctx.control != nil {
		b.reached[ctx.control] = true
	}
}

func lineHeight(n *dom.Node) int { return cmp.Or(n.Style.FontSize*5/4, linePixels) }

func (b *builder) addElement(c *container, n *dom.Node, ctx context) {
	display := n.Style.Display
	inline := strings.HasPrefix(display, "inline") || display == "none" || strings.HasPrefix(display, "ruby") || display == "math"
	switch {
	case n.Tag == "br":
		c.paragraph().add(run{kind: newline, node: n.Parent, control: ctx.control})
		if r := rectOf(n); ctx.editing {
			c.line.cover(rect{r.left, r.top, r.right + 1, r.bottom}, lineHeight(n))
		}
		return
	case display == "contents" && !isControl(n) || (inline && !strings.HasPrefix(display, "inline-") || display == "contents") && b.flows(n):
		b.addInline(c, n, ctx)
		return
	}
	made := b.block(n, ctx)
	floats := n.Style.Float != "" || n.Style.Position == "absolute" || n.Style.Position == "fixed"
	switch {
	case made == nil && inline:
	case made == nil:
		if !floats {
			b.flush(c)
		}
	case inline && made.kind == ghostBox:
		c.paragraph().cover(made.ink, made.ink.height())
	case inline && (made.kind == textBox && !made.text.broken || made.single && flattens(made) && !hasWideGap(made)):
		p := c.paragraph()
		if n.Style.Padded || made.ink.top >= p.last.bottom && !p.last.empty() {
			p.separate()
		}
		flattenInto(p, made)
		p.apart = p.apart || n.Style.Padded
	default:
		if !floats {
			b.flush(c)
		}
		c.boxes = append(c.boxes, made)
		if floats || n.Style.Position == "sticky" {
			made.placed = n
		}
	}
}

// flows reports whether an inline element is no more than its content.
func (b *builder) flows(n *dom.Node) bool {
	if isField(n) || isPicture(n) || isFrame(n) || n.Has(dom.Editable) || b.editors[n] != nil {
		return false
	}
	hasBlock := slices.ContainsFunc(n.Children, func(child *dom.Node) bool {
		return child.Tag != "" && !child.Has(dom.Unseen) && !strings.HasPrefix(child.Style.Display, "inline")
	})
	return !isControl(n) && n.Level == 0 || n.Role == "link" && !hasBlock
}

func (b *builder) addInline(c *container, n *dom.Node, outer context) {
	ctx := b.enter(n, outer)
	var opening, closing run
	switch {
	case ctx.chip && !outer.chip:
		opening = ctx.decoration(n, " ", b.textStyle(n.Style, ctx))
		closing = opening
	case b.Bare && ctx.attrs&^outer.attrs&Strike != 0:
		opening = ctx.decoration(n, "~~", faint)
		closing = opening
	case n.Tag == "sup" && len(n.Children) == 1 && n.Children[0].Tag == "":
		opening = ctx.decoration(n, "^", faint)
	}
	if n.Style.Padded && c.line != nil && n.Style.Background == 0 {
		c.line.separate()
	}
	if opening.text != "" {
		c.paragraph().cover(rectOf(n), lineHeight(n))
		c.line.add(opening)
		c.line.last = rect{}
	}
	b.addChildren(c, n, ctx)
	if closing.text != "" {
		c.paragraph().add(closing)
	}
	if ctx.control == n && !b.reached[n] {
		c.paragraph().join(b.iconControl(n, ctx).text)
	}
	if n.Style.Padded && c.line != nil && n.Style.Background == 0 {
		c.line.separate()
	}
}

func isFrame(n *dom.Node) bool { return n.Tag == "iframe" || n.Tag == "frame" }

// block builds an element that has a box of its own. It returns nil if there is nothing to show.
func (b *builder) block(n *dom.Node, outer context) *box {
	ctx := b.enter(n, outer)
	var made *box
	switch {
	case n.Has(dom.Invisible):
		made = b.content(n, ctx)
	case b.editors[n] != nil:
		made = b.drawnEditor(n, ctx)
	case b.isEditorInput[n]:
		return nil
	case n.Has(dom.Editable) && !outer.editing:
		made = b.richEditor(n, ctx)
	case isField(n):
		made = b.field(n, ctx)
	case n.Tag == "hr":
		b.order++
		return &box{kind: ruleBox, node: n, ink: rectOf(n), outer: rectOf(n), order: b.order}
	default:
		made = b.dressed(n, b.inside(n, ctx), ctx, outer)
	}
	if made == nil || made.kind == ghostBox {
		return made
	}
	own := rectOf(n)
	if n.Content != (dom.Rect{}) || isFrame(n) {
		// What a box scrolls to takes up no more of the page than the box does.
		made.ink.top, made.ink.bottom = own.top, own.bottom
		if made.ink.left < own.left || made.ink.right > own.right {
			made.ink.left, made.ink.right = own.left, own.right
		}
	}
	if !own.empty() {
		made.outer = own
	}
	made.placed = nil
	return made
}

func (b *builder) inside(n *dom.Node, ctx context) *box {
	switch {
	case isPicture(n):
		return b.picture(n, ctx)
	case hasRows(n):
		return b.table(n, ctx)
	}
	made := b.content(n, ctx)
	if own := rectOf(n); made == nil && !own.empty() && max(own.width(), own.height()) < largeImage {
		return &box{kind: ghostBox, ink: own}
	}
	return made
}

// flattens reports whether a box is nothing but text side by side.
func flattens(b *box) bool {
	return b.kind == textBox || b.kind == rowBox && !slices.ContainsFunc(b.kids, func(kid *box) bool { return !flattens(kid) })
}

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
		p.space = p.space || i > 0 && (b.kind != rowBox || gapBetween(b.kids[i-1], kid) > 0)
		flattenInto(p, kid)
	}
}
