package layout

import (
	"cmp"
	"slices"

	"cic/session/browser"
	"cic/session/browser/dom"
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
	// base is the context of the page's ordinary text.
	base    context
	palette palette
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
	b.palette = paletteOf(doc.Root.Style)
	b.base = context{paper: b.palette.paper}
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
		case b.Article || footer == nil || footer.kind == iconSpaceBox:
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

func (c *container) keepsEmptyLines() bool { return c.editing || c.node.Style.Monospace }

// startsAtLeft tells a paragraph whose lines start at the left of its element from one that is centred.
func (c *container) startsAtLeft() bool { return c.line.ink.left-c.node.Box.X <= slack }

// flush ends the paragraph.
func (b *builder) flush(c *container) {
	p, order := c.line, c.order
	c.line, c.order = nil, b.order+1
	switch {
	case p == nil:
	case p.hasWords() || len(p.runs) > 0 && c.keepsEmptyLines():
		placeless := p.ink.empty()
		if placeless {
			p.ink = rectOf(c.node)
			p.lineHeight = p.ink.height()
		}
		made := b.textBox(c.node, p)
		made.order, made.placeless = order, placeless && b.geometry
		c.boxes = append(c.boxes, made)
	case !p.ink.empty() && !p.broken:
		c.boxes = append(c.boxes, &box{kind: iconSpaceBox, ink: p.ink})
	}
}

func (b *builder) textBox(n *dom.Node, p *paragraph) *box {
	b.order++
	made := &box{kind: textBox, node: n, text: p, ink: p.ink, outer: p.ink, order: b.order, single: p.single(), first: n}
	made.setLead(p.lead)
	return made
}

func (b *builder) skips(n *dom.Node) bool {
	isElsewhere := !isText(n) && (b.isLayer[n] || b.omitted[n])
	return n.Has(dom.Unseen) || isElsewhere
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

const (
	// leastBlock is the width, in pixels, past which a thing is a block of its own, and no mere word or sign.
	leastBlock = 200
	// leastDivider is the length of a line that parts things, and is no dash.
	leastDivider = 100
)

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
		made = b.decorated(n, b.bounded(n, b.inside(n, ctx)), ctx, outer)
	}
	if made == nil || made.kind == iconSpaceBox {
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
	case isListItem(n) && made.item == nil:
		made.item = n
	}
	return made
}

func isListItem(n *dom.Node) bool {
	isOneOfMany := n.Tag == "li" || n.Role == "treeitem" || n.Marker != ""
	return isOneOfMany && n.Tag != "summary"
}

// isDivider tells an empty box that is drawn as a line.
func isDivider(n *dom.Node) bool {
	drawn := n.Style.Borders[topSide]+n.Style.Borders[bottomSide] > 0 || hasBackground(n)
	isThin := n.Box.H > 0 && n.Box.H <= slack && n.Box.W >= leastDivider
	isPlain := len(n.Children) == 0 && n.Style.Position == "" && !isControl(n)
	return drawn && isThin && isPlain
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
		return &box{kind: iconSpaceBox, ink: own}
	}
	return made
}
