package layout

import (
	"cmp"
	"slices"
	"strings"

	"cic/session/browser/dom"
)

// dressed adds to an element's content what shows the element's kind: brackets, a bullet, a bar or a border.
func (b *builder) dressed(n *dom.Node, made *box, ctx, outer context) *box {
	if ctx.control != outer.control {
		made = b.control(n, made, ctx)
	}
	if made == nil || made.kind == ghostBox {
		return made
	}
	if ctx.chip && !outer.chip && made.single && flattens(made) {
		pad := ctx.decoration(n, " ", b.textStyle(n.Style, ctx))
		made = b.enclose(n, made, pad, pad)
	} else if isBadge(n, ctx, outer) && made.single && flattens(made) {
		made = b.enclose(n, made, ctx.decoration(n, "(", faint), ctx.decoration(n, ")", faint))
	} else if b.Bare && ctx.attrs&^outer.attrs&Strike != 0 && flattens(made) {
		made = b.enclose(n, made, ctx.decoration(n, "~~", faint), ctx.decoration(n, "~~", faint))
	}
	switch borders := n.Style.Borders; {
	case n.Level > 0:
		made = b.headed(n, made, ctx)
	case n.Tag == "pre" && made.bar:
		return made
	case n.Tag == "pre" && !ctx.chip && (!made.single || n.Box.W > 200 || !b.geometry):
		return barred(n, made, ctx.decoration(n, "│", faint))
	case n.Tag == "blockquote" && (borders[3] > 0 || !b.geometry || made.kind == textBox || made.prose || made.kind == stackBox && made.kids[0].prose),
		borders[3] >= 3 && borders[1] < borders[3] && ctx.control == outer.control && n.Box.W > 200:
		return barred(n, made, ctx.decoration(n, "┃", b.borderStyle(n, ctx)))
	case n.Tag == "p":
		made.prose = true
	case n.Tag == "dd" && !b.geometry:
		made = marked(n, made, ctx.decoration(n, " ", Style{}))
	}
	if n.Marker != "" && !hasMarkOfItsOwn(n) {
		made = marked(n, made, outer.decoration(n, shorten(oneLine(n.Marker), 12), faint))
	}
	return b.bordered(n, made, ctx, outer)
}

// hasMarkOfItsOwn tells an item whose bullet would only stand before another mark.
func hasMarkOfItsOwn(n *dom.Node) bool {
	isChoice := n.Role == "option" || n.Role == "treeitem" || strings.HasPrefix(n.Role, "menuitem")
	return n.Tag == "summary" || isChoice && isControl(n) && !strings.HasSuffix(n.Marker, ".")
}

// isBadge tells a few characters on a grey patch, such as a count.
func isBadge(n *dom.Node, ctx, outer context) bool {
	small := n.Box.H > 0 && n.Box.H <= 2*lineHeight(n) && n.Box.W < 120 && !strings.HasPrefix(n.Style.Display, "table")
	return small && (hasBorder(n) || contrast(ctx.paper, outer.paper) > 1.1) && ctx.control == outer.control && !n.Style.Monospace && !outer.chip && n.Tag != "li" &&
		!slices.ContainsFunc(n.Children, isControl)
}

// looksLikeHeading is false for the lines that a page calls headings only to help screen readers.
func (b *builder) looksLikeHeading(n *dom.Node) bool {
	return n.Level > 0 && (!b.geometry || len(n.Tag) == 2 || n.Style.Bold || n.Style.FontSize > b.root.Style.FontSize)
}

func (b *builder) headed(n *dom.Node, made *box, ctx context) *box {
	if n.Level <= 3 && b.looksLikeHeading(n) && !strings.HasPrefix(n.Style.Display, "inline") {
		made = marked(n, made, ctx.decoration(n, strings.Repeat("#", n.Level), Style{Colour: headingColour, Attrs: Faint}))
	}
	made.heading, made.prose, made.level = true, true, n.Level
	return made
}

func marked(n *dom.Node, kid *box, mark run) *box {
	made := around(markedBox, n, kid)
	made.mark, made.single = mark, kid.single
	// The mark hangs in the margin, and indents the content by itself.
	switch {
	case made.ink.empty():
	case n.Marker != "" && n.Parent != nil:
		made.ink.left = min(made.ink.left, max(n.Parent.Box.X, n.Box.X-40))
	case n.Level == 0 && made.ink.left-n.Box.X <= wideGap:
		made.ink.left = min(made.ink.left, n.Box.X)
		// Before a box that is ticked lies its picture, but before any other row lies its indent.
		if pulled := kid.ink.left - made.ink.left; n.Tag != "label" && !isToggle(n) {
			made.lead, made.hang = kid.lead+pulled, kid.hang+pulled
		}
	}
	return made
}

func barred(n *dom.Node, kid *box, bar run) *box {
	made := around(markedBox, n, kid)
	made.mark, made.bar, made.prose = bar, true, true
	made.ink = made.ink.union(rectOf(n))
	return made
}

// enclose puts two runs around all the text of a box.
func (b *builder) enclose(n *dom.Node, made *box, opening, closing run) *box {
	inner, p := new(paragraph), new(paragraph)
	flattenInto(inner, made)
	width := 0
	for _, r := range inner.runs {
		width += len(r.text)
	}
	p.add(opening)
	for _, r := range inner.runs {
		if width <= 32 && (r.kind == flowing || r.kind == verbatim && !strings.Contains(r.text, "\t")) {
			r.kind = unbroken
		}
		p.add(r)
	}
	if closing.text != "" {
		p.add(closing)
	}
	p.ink = inner.ink
	if own := rectOf(n); own.width() < inner.ink.width()+80 {
		p.ink = p.ink.union(own)
	}
	p.lineHeight, p.apart, p.lead = p.ink.height(), true, made.lead
	return b.textBox(n, p)
}

func (b *builder) borderStyle(n *dom.Node, ctx context) Style {
	colour := hue(over(n.Style.BorderColor, ctx.paper), vividChroma)
	if n.Style.Background&255 > 0 {
		colour = cmp.Or(colour, tintOf(ctx.paper))
	}
	if colour == NoColour {
		return faint
	}
	return Style{Colour: colour}
}

// bordered frames a card or a panel, and notes the rules above and below anything else.
func (b *builder) bordered(n *dom.Node, made *box, ctx, outer context) *box {
	own, style := rectOf(n), n.Style
	isCell := strings.HasPrefix(style.Display, "table-")
	if own.width() < 120 || isCell || ctx.control != outer.control && made.single {
		return made
	}
	standsOut := contrast(ctx.paper, outer.paper) > 1.25 || tintOf(ctx.paper) != tintOf(outer.paper) && own.height() > 2*linePixels
	fillsWindow := own.width() >= b.viewport.width()-20 || own.height() >= b.viewport.height() && !hasBorder(n)
	card := hasBorder(n) || isFrame(n) && !fillsWindow || !fillsWindow && (style.Shadow && own.height() > 3*linePixels || standsOut && ctx.tint == outer.tint && !made.single)
	switch {
	case !card:
		band := standsOut && fillsWindow && own.height() < b.viewport.height()
		made.ruleAbove = made.ruleAbove || style.Borders[0] > 0 || band
		made.ruleBelow = made.ruleBelow || style.Borders[2] > 0 || band
	case made.kind == frameBox, made.bar, made.kind == tableBox && made.table.ruled && n.Tag == "table":
	case made.single && !isFrame(n) && (own.width() < 300 || holdsField(made)):
	default:
		made = around(frameBox, n, made)
		made.ink, made.mark = made.ink.union(own), outer.decoration(n, "", b.borderStyle(n, ctx))
		made.kids[0].outer = own
	}
	return made
}

// holdsField tells the border that a page draws around a field and its buttons.
func holdsField(b *box) bool {
	return slices.ContainsFunc(b.kids, holdsField) || b.text != nil && slices.ContainsFunc(b.text.runs, func(r run) bool { return r.kind == filler })
}
