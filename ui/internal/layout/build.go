package layout

import (
	"cmp"
	"slices"
	"strings"

	"cic/session/browser"
	"cic/session/browser/dom"
	"cic/session/guard"
)

// builder turns nodes into boxes.
type builder struct {
	Options
	// main is the root, or in the article mode the part of it that is shown.
	root, main *dom.Node
	// only is the element that has the whole pane, or nil.
	only     *dom.Node
	viewport rect
	survey
	// base is the context of the page's ordinary text, and baseContrast how well that stands out.
	base         context
	baseContrast float64
	// geometry is false for a document that was made from an outline.
	geometry bool
	// order counts boxes.
	order int
	// reached holds the controls that something drawn belongs to.
	reached map[*dom.Node]bool

	// toolbars holds those that have been looked through, by their elements.
	toolbars map[*dom.Node]*toolbar

	// cache is nil for a document that is laid out only once.
	cache *Cache
	// inner gathers the cached elements inside the one that is being built, and dependent those that cannot be cached.
	inner     []*built
	dependent map[*dom.Node]bool
}

func newBuilder(doc *browser.Document, options Options, cache *Cache) *builder {
	b := &builder{Options: options, root: doc.Root, viewport: rect{0, 0, doc.Viewport.W, doc.Viewport.H}, cache: cache}
	b.geometry, b.reached, b.dependent = !b.viewport.empty(), map[*dom.Node]bool{}, map[*dom.Node]bool{}
	b.toolbars = map[*dom.Node]*toolbar{}
	known := map[*dom.Node]facts{}
	if cache != nil {
		cache.use(setting{options, b.viewport, *doc.Root.Style})
		known = cache.facts
	}
	b.survey = surveyOf(doc.Root, b.viewport, known)
	b.only = elementIn(doc, options.Only)
	b.main = cmp.Or(b.only, doc.Root)
	if options.Article && b.only == nil {
		b.main = articleOf(doc.Root)
		b.omitted = asides(b.main)
	}
	if cache != nil {
		cache.adopt(b.survey, b.only)
	}
	const white, black = 0xffffffff, 0x121212ff
	paper := dom.Color(white)
	if text := doc.Root.Style.Color; contrast(text, black) > contrast(text, white) {
		paper = black
	}
	b.base = context{paper: over(doc.Root.Style.Background, paper)}
	b.baseContrast = contrast(over(doc.Root.Style.Color, b.base.paper), b.base.paper)
	return b
}

func elementIn(doc *browser.Document, e Element) *dom.Node {
	if e.ID == 0 || e.Document != doc.Key {
		return nil
	}
	for n := range doc.Root.All() {
		if n.ID == e.ID && !n.Has(dom.Unseen) {
			return n
		}
	}
	return nil
}

func (b *builder) view() view { return view{b.Print, b.Height, b.Pictures, b.viewport} }

// page builds the page's own flow.
func (b *builder) page() *box {
	if b.only != nil {
		return b.inside(b.only, b.base)
	}
	flow := b.content(b.main, b.base)
	for _, n := range b.footers {
		footer := b.block(n, b.base)
		switch {
		case b.Article || footer == nil || footer.kind == ghostBox:
		case flow == nil:
			flow = footer
		default:
			footer.ink.top, footer.ink.bottom, footer.ruleAbove = flow.ink.bottom, flow.ink.bottom+footer.ink.height(), true
			flow = group(stackBox, []*box{flow, footer})
		}
	}
	return flow
}

// container gathers the boxes inside one element.
type container struct {
	boxes []*box
	// line is the paragraph that inline content goes to.
	line *paragraph
	node *dom.Node
	// order is the paragraph's, which comes before that of any box that is built while it is open.
	order int
	// editing keeps empty lines.
	editing bool
}

func (b *builder) container(n *dom.Node, ctx context) container {
	return container{node: n, order: b.order + 1, editing: ctx.editing}
}

func (c *container) paragraph() *paragraph {
	if c.line == nil {
		c.line = new(paragraph)
	}
	return c.line
}

// startsAtLeft tells a paragraph whose lines start at the left of its element from one that is centred.
func (c *container) startsAtLeft() bool { return c.line.ink.left-c.node.Box.X <= slack }

// flush ends the paragraph.
func (b *builder) flush(c *container) {
	p, order := c.line, c.order
	c.line, c.order = nil, b.order+1
	switch {
	case p == nil:
	case p.hasWords() || len(p.runs) > 0 && (c.editing || c.node.Style.Monospace):
		placeless := p.ink.empty()
		if placeless {
			p.ink = rectOf(c.node)
			p.lineHeight = p.ink.height()
		}
		made := b.textBox(c.node, p)
		made.order, made.placeless = order, placeless && b.geometry
		c.boxes = append(c.boxes, made)
	case !p.ink.empty() && !p.broken:
		c.boxes = append(c.boxes, &box{kind: ghostBox, ink: p.ink})
	}
}

func (b *builder) textBox(n *dom.Node, p *paragraph) *box {
	b.order++
	made := &box{kind: textBox, node: n, text: p, ink: p.ink, outer: p.ink, order: b.order, single: p.single(), first: n}
	made.setLead(p.lead)
	return made
}

func (b *builder) skips(n *dom.Node) bool {
	return n.Has(dom.Unseen) || n.Tag != "" && (b.isLayer[n] || b.omitted[n])
}

// content builds what is inside an element. It returns nil if there is nothing to show.
func (b *builder) content(n *dom.Node, ctx context) *box {
	c := b.container(n, ctx)
	b.addChildren(&c, n, ctx)
	b.flush(&c)
	return arrangeGenerated(n, c.boxes)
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
	p.space = p.space || apart
	if n.Has(dom.Generated) {
		guess := generatedRect(n)
		p.cover(guess, guess.height())
	}
	if !blank && n.Style.WhiteSpace == "normal" && c.startsAtLeft() {
		p.indentLine(rectOf(n), run{node: n.Parent})
	}
	if ctx.notation != rubyText && n.Parent.Notation != dom.Initial {
		p.cover(rectOf(n), lineHeight(n))
	}
	before := len(p.runs)
	text := n.Text
	if b.ShortURLs && !ctx.editing {
		text = guard.ShortURLs(text)
	}
	style := b.textStyle(n.Style, ctx)
	if n.Has(dom.Selected) {
		style = selectedStyle
	}
	p.addText(text, n.Style.WhiteSpace, run{node: n.Parent, control: ctx.control, style: style, notation: ctx.notation, lineNumber: n.Has(dom.LineNumber)})
	if !blank && len(p.runs) > before {
		b.said(ctx)
	}
	p.space = p.space || apart || n.Has(dom.LineNumber) && !strings.HasSuffix(text, " ")
}

// said notes that words have been added.
func (b *builder) said(ctx context) {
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
	case inline && !fillsLine(n, c.node) && (made.kind == textBox && !made.text.broken || made.single && flattens(made) && !hasWideGap(made)):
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

// fillsLine reports whether an inline box is so wide that the browser gave it a line of its own.
func fillsLine(n, container *dom.Node) bool { return n.Box.W > 200 && n.Box.W > container.Box.W*9/10 }

// flows reports whether an inline element is no more than its content.
func (b *builder) flows(n *dom.Node) bool {
	if isField(n) || isPicture(n) || n.Diagram || isFrame(n) || n.Has(dom.Editable) || b.editors[n] != nil {
		return false
	}
	hasBlock := slices.ContainsFunc(n.Children, func(child *dom.Node) bool {
		return child.Tag != "" && !child.Has(dom.Unseen) && !strings.HasPrefix(child.Style.Display, "inline")
	})
	return !isControl(n) && n.Level == 0 && !b.isHidden[b.labelled[n]] || n.Role == "link" && !hasBlock
}

func (b *builder) addInline(c *container, n *dom.Node, outer context) {
	ctx := b.enter(n, outer)
	var opening, closing run
	switch {
	case ctx.control == n && n.Has(dom.Current|dom.Disabled):
		mark, _ := marks(n)
		opening = ctx.decoration(n, strings.TrimPrefix(mark, "["), markStyle(n, ctx))
	case b.Bare && ctx.attrs&^outer.attrs&Strike != 0:
		opening = ctx.decoration(n, "~~", faint)
		closing = opening
	}
	if n.Notation != "" && n.Notation != dom.Formula {
		b.addNotation(c, n, ctx)
		return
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
		if icon := b.iconControl(n, ctx); icon != nil {
			c.paragraph().join(icon.text)
		}
	}
	if n.Style.Padded && c.line != nil && n.Style.Background == 0 {
		c.line.separate()
	}
}

// addNotation adds a power, an index, a ruby reading or a drop cap, which touch their word wherever the browser put them.
func (b *builder) addNotation(c *container, n *dom.Node, ctx context) {
	p := c.paragraph()
	mark := func(text string) {
		if text != "" {
			c.paragraph().add(ctx.decoration(n, oneLine(text), faint))
		}
	}
	p.last = rect{}
	mark(n.Opening)
	b.addChildren(c, n, ctx)
	mark(n.Closing)
	if n.Notation == dom.Initial {
		p.ink = p.ink.union(rect{n.Box.X, n.Box.Y, n.Box.X + 1, n.Box.Y + 1})
	}
	if ctx.control == n && !b.reached[n] {
		if icon := b.iconControl(n, ctx); icon != nil {
			c.paragraph().join(icon.text)
		}
	}
	c.paragraph().last = rect{}
}

func isFrame(n *dom.Node) bool { return n.Tag == "iframe" || n.Tag == "frame" }

// build is block without the cache.
func (b *builder) build(n *dom.Node, outer context) *box {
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
	case n.Tag == "hr" || isDivider(n):
		b.order++
		return &box{kind: ruleBox, node: n, ink: rectOf(n), outer: rectOf(n), order: b.order}
	default:
		made = b.dressed(n, b.bounded(n, b.inside(n, ctx)), ctx, outer)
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
	made.placed, made.placeless, made.element = nil, false, n
	switch {
	case n.Tag == "pre":
		made.listing = n
	case (n.Tag == "li" || n.Role == "treeitem" || n.Marker != "") && n.Tag != "summary" && made.item == nil:
		made.item = n
	}
	return made
}

// isDivider tells an empty box that is drawn as a line.
func isDivider(n *dom.Node) bool {
	drawn := n.Style.Borders[0]+n.Style.Borders[2] > 0 || n.Style.Background&255 > 0
	return drawn && len(n.Children) == 0 && n.Box.H > 0 && n.Box.H <= 2 && n.Box.W >= 100 && n.Style.Position == "" && !isControl(n)
}

// isSpacer reports whether an element only takes up room, and so indents what is beside it.
func isSpacer(n *dom.Node) bool {
	if len(n.Children) == 0 || len(n.Children) > manyChildren {
		return n.Has(dom.Spacer)
	}
	return !slices.ContainsFunc(n.Children, func(child *dom.Node) bool { return !isSpacer(child) && (child.Tag != "" || squeeze(child.Text) != "") })
}

func (b *builder) inside(n *dom.Node, ctx context) *box {
	switch {
	case n.Diagram && !b.Print:
		return b.diagram(n, ctx)
	case isPicture(n) && !n.Has(dom.Spacer):
		return b.picture(n, ctx)
	case hasRows(n):
		return b.table(n, ctx)
	}
	mayTakeADrop := b.DropSpots && isEmptyArea(n)
	if isSpacer(n) && !mayTakeADrop {
		return nil
	}
	made := b.content(n, ctx)
	if made == nil && mayTakeADrop {
		return b.dropSpot(n)
	}
	if own := rectOf(n); made == nil && !own.empty() && max(own.width(), own.height()) < largeImage {
		return &box{kind: ghostBox, ink: own}
	}
	return made
}
