package layout

import (
	"cmp"

	"cic/session/browser/dom"
)

// context is what an element hands down to its content.
type context struct {
	control *dom.Node
	// attrs are those that CSS does not inherit, though it draws them on all of the content.
	attrs Attrs
	// paper is the colour that the text is drawn on.
	paper dom.Color
	// tint overrides the text's own colour, and colour stands in where that is grey.
	tint, colour Colour
	// chip says that the text is on a small patch of colour, as labels and badges are.
	chip    bool
	editing bool
	// notation is set inside text that is raised, lowered or a ruby reading.
	notation notation
}

// These are in pixels.
const (
	// tintedHeight is the most that a box may have for its background to colour its text.
	tintedHeight = 100
	// leastCard is the height from which a link or a control is a card, and no line.
	leastCard = 4 * linePixels
	// mostLabel is the width below which a box is a button or a label, and no bar.
	mostLabel = 300
	// leastButton and mostButton bound a button's height.
	leastButton, mostButton = 27, 64
)

// enter returns the context inside an element.
func (b *builder) enter(n *dom.Node, ctx context) context {
	if n.Style.Strike || n.Tag == "del" {
		ctx.attrs |= Strike
	}
	if n.Style.Underline && n.Role != "link" {
		ctx.attrs |= Underline
	}
	switch n.Notation {
	case dom.Raised:
		ctx.notation = raised
	case dom.Lowered:
		ctx.notation = lowered
	case dom.Reading:
		ctx.notation = rubyText
	default:
	}
	ctx.enterBackground(n)
	switch {
	case b.looksLikeHeading(n):
		ctx.attrs |= Bold
		ctx.colour = headingColour
	case hasTag(n, "th", "dt", "legend", "strong") || n.Role == "columnheader":
		ctx.attrs |= Bold
	case n.Tag == "em":
		ctx.attrs |= Italic
	case hasTag(n, "code", "kbd", "samp", "tt"):
		if inSentence := !n.Parent.Style.Monospace && len(n.Parent.Children) > 2; inSentence || !keepsSpaces(n) {
			ctx.colour = cmp.Or(ctx.colour, codeColour)
		}
	}
	control := n
	if field := b.labelled[n]; field != nil {
		control = field
	}
	if isControl(control) && !n.Has(dom.Invisible) {
		ctx.enterControl(control)
	}
	return ctx
}

func (ctx *context) enterControl(n *dom.Node) {
	switch {
	case isPlainLink(n):
		ctx.colour = cmp.Or(ctx.colour, linkColour)
		// A card that is all one link would be nothing but underlines.
		isOnlyWords := n.Style.Display == "inline" && len(n.Children) == 1 && isText(n.Children[0])
		if n.Box.H < leastCard || isOnlyWords {
			ctx.attrs |= Underline
		}
	case ctx.control != nil:
		ctx.attrs &^= Underline
	}
	if n.Has(dom.Current | dom.Selected) {
		ctx.attrs |= Bold
	}
	if n.Has(dom.Disabled) {
		ctx.attrs |= Faint
	}
	if !ctx.editing {
		ctx.control = n
	}
}

func (ctx *context) enterBackground(n *dom.Node) {
	if !hasBackground(n) {
		return
	}
	outer := ctx.paper
	ctx.paper = over(n.Style.Background, outer)
	vivid, tint := hue(ctx.paper, vividChroma), tintOf(ctx.paper)
	small := isLabelSized(n, mostLabel)
	isColoured := vivid != NoColour || n.Style.Display != "inline" && tint != NoColour
	isStripe := n.Box.H <= tintedHeight && !hasBorder(n) || hasTag(n, "tr", "td")
	switch {
	case ctx.paper == outer || n.Tag == "pre":
	case small && isControl(n) && !isPlainLink(n):
		ctx.tint = vivid
	case small && ctx.tint != NoColour && tint == ctx.tint:
		ctx.attrs |= Reverse // the changed words of a changed line
	case small && !n.Style.Monospace && isColoured:
		ctx.tint, ctx.chip = cmp.Or(vivid, tint), true
	case small && vivid != NoColour:
		ctx.tint, ctx.attrs = vivid, ctx.attrs|Reverse
	case isStripe && tint != tintOf(outer) && !holdsCode(n):
		ctx.tint = tint
	}
}

func holdsCode(n *dom.Node) bool { return len(n.Children) > 0 && n.Children[0].Tag == "pre" }

func isPlainLink(n *dom.Node) bool { return n.Role == "link" && !looksLikeButton(n) }

// looksLikeButton tells a link in a box from one in a sentence, and from a label, which is lower.
func looksLikeButton(n *dom.Node) bool {
	outlined := hasBorder(n) && n.Style.Borders[bottomSide] > 0
	filled := opaque(n.Style.Background) && hue(n.Style.Background, vividChroma) != NoColour
	hasTheSize := n.Box.H >= leastButton && n.Box.H <= mostButton && n.Box.W < mostLabel
	return hasTheSize && (outlined || filled)
}

func (ctx context) decoration(n *dom.Node, text string, style Style) run {
	return run{text: text, node: n, control: ctx.control, style: style, kind: unbroken, decoration: true, notation: ctx.notation}
}
