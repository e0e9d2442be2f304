package layout

import (
	"cmp"
	"slices"
	"strings"

	"cic/session/browser/dom"
)

// These are in pixels.
const (
	// leastBar is the width of a left border that sets a notice off.
	leastBar = 3
	// leastFrame is the width below which a box is a badge, and gets no border.
	leastFrame = 120
	// markerRoom is the indent that a browser gives a list for its bullets.
	markerRoom = 40
	// mostPadding is how much wider than its words a control is, unless it is stretched.
	mostPadding = 80
)

// These are in cells.
const (
	// mostMarker is the length of a list's longest number.
	mostMarker = 12
	// mostUnbroken is the length up to which the words of a control stay on one line.
	mostUnbroken = 32
)

const (
	// badgeContrast and cardContrast are how much a background differs from that around it, to be one.
	badgeContrast, cardContrast = 1.1, 1.25
	// deepestMarked is the last level of heading that gets its "#".
	deepestMarked = 3
)

// decorated adds to an element's content what shows the element's kind: brackets, a bullet, a bar or a border.
func (b *builder) decorated(n *dom.Node, made *box, ctx, outer context) *box {
	if ctx.control != outer.control {
		made = b.control(n, made, ctx)
	}
	if made == nil || made.kind == iconSpaceBox {
		return made
	}
	if ctx.chip && !outer.chip && isPlainLine(made) {
		pad := ctx.decoration(n, " ", b.palette.textStyle(n.Style, ctx))
		made = b.enclose(n, made, pad, pad)
	} else if isBadge(n, ctx, outer) && isPlainLine(made) {
		made = b.enclose(n, made, ctx.decoration(n, "(", faint), ctx.decoration(n, ")", faint))
	} else if b.Bare && ctx.attrs&^outer.attrs&Strike != 0 && flattens(made) {
		made = b.enclose(n, made, ctx.decoration(n, "~~", faint), ctx.decoration(n, "~~", faint))
	}
	switch isCode := n.Tag == "pre" && !ctx.chip; {
	case n.Level > 0:
		made = b.headed(n, made, ctx)
	case n.Tag == "pre" && made.bar:
		return made
	case isCode && (isListing(n, made) || !b.geometry):
		return barred(n, made, ctx.decoration(n, "│", faint))
	case b.isQuotation(n, made), isNotice(n) && ctx.control == outer.control:
		return barred(n, made, ctx.decoration(n, "┃", borderStyle(n, ctx)))
	case n.Tag == "p":
		made.prose = true
	case n.Tag == "dd" && !b.geometry:
		made = marked(n, made, ctx.decoration(n, " ", Style{}))
	}
	if n.Marker != "" && !hasMarkOfItsOwn(n) {
		made = marked(n, made, outer.decoration(n, shorten(oneLine(n.Marker), mostMarker), faint))
	}
	return b.bordered(n, made, ctx, outer)
}

// isListing tells a block of code from a word or two in a <pre>.
func isListing(n *dom.Node, content *box) bool {
	return !content.single || n.Box.W > leastBlock
}

// isQuotation is false for a <blockquote> that only indents a table or a form.
func (b *builder) isQuotation(n *dom.Node, content *box) bool {
	if n.Tag != "blockquote" {
		return false
	}
	startsWithProse := content.prose || content.kind == stackBox && content.kids[0].prose
	holdsText := content.kind == textBox || startsWithProse
	return holdsText || n.Style.Borders[leftSide] > 0 || !b.geometry
}

func isNotice(n *dom.Node) bool {
	borders := n.Style.Borders
	return borders[leftSide] >= leastBar && borders[rightSide] < borders[leftSide] && n.Box.W > leastBlock
}

// hasMarkOfItsOwn tells an item whose bullet would only stand before another mark.
func hasMarkOfItsOwn(n *dom.Node) bool {
	isChoice := n.Role == "option" || n.Role == "treeitem" || strings.HasPrefix(n.Role, "menuitem")
	isBulleted := isControl(n) && !strings.HasSuffix(n.Marker, ".")
	return n.Tag == "summary" || isChoice && isBulleted
}

// isBadge tells a few characters on a grey patch, such as a count.
func isBadge(n *dom.Node, ctx, outer context) bool {
	if n.Box.H == 0 || !isLabelSized(n, leastFrame) || outer.chip {
		return false
	}
	isPatch := hasBorder(n) || contrast(ctx.paper, outer.paper) > badgeContrast
	isOperated := ctx.control != outer.control || slices.ContainsFunc(n.Children, isControl)
	isCodeOrItem := n.Style.Monospace || n.Tag == "li"
	return isPatch && !isOperated && !isCodeOrItem
}

// looksLikeHeading is false for the lines that a page calls headings only to help screen readers.
func (b *builder) looksLikeHeading(n *dom.Node) bool {
	if n.Level == 0 {
		return false
	}
	standsOut := len(n.Tag) == len("h1") || n.Style.Bold || n.Style.FontSize > b.root.Style.FontSize
	return standsOut || !b.geometry
}

func (b *builder) headed(n *dom.Node, made *box, ctx context) *box {
	if n.Level <= deepestMarked && b.looksLikeHeading(n) && !strings.HasPrefix(n.Style.Display, "inline") {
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
		made.ink.left = min(made.ink.left, max(n.Parent.Box.X, n.Box.X-markerRoom))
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
		mayBreak := r.kind == flowing || r.kind == verbatim && !strings.Contains(r.text, "\t")
		if mayBreak && width <= mostUnbroken {
			r.kind = unbroken
		}
		p.add(r)
	}
	if closing.text != "" {
		p.add(closing)
	}
	p.ink, p.apart, p.lead = inner.ink, true, made.lead
	switch own := rectOf(n); {
	case hasBorder(n) && looksLikeButton(n): // it starts at its border, wherever its words do
		p.ink, p.lead = p.ink.union(own), 0
	case own.width() < inner.ink.width()+mostPadding:
		p.ink = p.ink.union(own)
	}
	p.lineHeight = p.ink.height()
	return b.textBox(n, p)
}

func borderStyle(n *dom.Node, ctx context) Style {
	colour := hue(over(n.Style.BorderColor, ctx.paper), vividChroma)
	if hasBackground(n) {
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
	isButton := ctx.control != outer.control && made.single
	if own.width() < leastFrame || isCell || isButton {
		return made
	}
	standsOut := contrast(ctx.paper, outer.paper) > cardContrast || tintOf(ctx.paper) != tintOf(outer.paper) && own.height() > 2*linePixels
	fillsWindow := own.width() >= b.viewport.width()-scrollBarPixels || own.height() >= b.viewport.height() && !hasBorder(n)
	isRaised := style.Shadow && own.height() > tallRow
	isPatch := standsOut && ctx.tint == outer.tint && !made.single
	isSetOff := isFrame(n) || isRaised || isPatch
	isLabelOrField := made.single && (own.width() < mostLabel || holdsField(made))
	switch isCard := hasBorder(n) || isSetOff && !fillsWindow; {
	case !isCard:
		band := standsOut && fillsWindow && own.height() < b.viewport.height()
		made.ruleAbove = made.ruleAbove || style.Borders[topSide] > 0 || band
		made.ruleBelow = made.ruleBelow || style.Borders[bottomSide] > 0 || band
	case made.kind == frameBox, made.bar, made.kind == tableBox && made.table.ruled && n.Tag == "table":
	case isLabelOrField && !isFrame(n):
	default:
		made = around(frameBox, n, made)
		made.ink, made.mark = made.ink.union(own), outer.decoration(n, "", borderStyle(n, ctx))
		made.kids[0].outer = own
	}
	return made
}

// holdsField tells the border that a page draws around a field and its buttons.
func holdsField(b *box) bool {
	return slices.ContainsFunc(b.kids, holdsField) || b.text != nil && slices.ContainsFunc(b.text.runs, func(r run) bool { return r.kind == filler })
}
