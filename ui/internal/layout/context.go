package layout

import (
	"cmp"
	"strings"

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

// tintedHeight is the most, in pixels, that a box may have for its background to colour its text.
const tintedHeight = 100

func isControl(n *dom.Node) bool { return n.Has(dom.Control) && n.Ref != "" }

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
	b.enterBackground(n, &ctx)
	switch {
	case b.looksLikeHeading(n):
		ctx.attrs |= Bold
		ctx.colour = headingColour
	case n.Tag == "th" || n.Tag == "dt" || n.Tag == "legend" || n.Tag == "strong" || n.Role == "columnheader":
		ctx.attrs |= Bold
	case n.Tag == "em":
		ctx.attrs |= Italic
	case n.Tag == "code" || n.Tag == "kbd" || n.Tag == "samp" || n.Tag == "tt":
		if !strings.HasPrefix(n.Style.WhiteSpace, "pre") || !n.Parent.Style.Monospace && len(n.Parent.Children) > 2 {
			ctx.colour = cmp.Or(ctx.colour, codeColour)
		}
	}
	control := n
	if field := b.labelled[n]; field != nil {
		control = field
	}
	if isControl(control) && !n.Has(dom.Invisible) {
		b.enterControl(control, &ctx)
	}
	return ctx
}

func (b *builder) enterControl(n *dom.Node, ctx *context) {
	switch {
	case n.Role == "link" && !looksLikeButton(n):
		ctx.colour = cmp.Or(ctx.colour, linkColour)
		// A card that is all one link would be nothing but underlines.
		if n.Box.H < 4*linePixels || n.Style.Display == "inline" && len(n.Children) == 1 && n.Children[0].Tag == "" {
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

func (b *builder) enterBackground(n *dom.Node, ctx *context) {
	if n.Style.Background&255 == 0 {
		return
	}
	outer := ctx.paper
	ctx.paper = over(n.Style.Background, outer)
	vivid, tint := hue(ctx.paper, vividChroma), tintOf(ctx.paper)
	small := n.Box.H <= 2*lineHeight(n) && n.Box.W < 300 && !strings.HasPrefix(n.Style.Display, "table")
	switch {
	case ctx.paper == outer || n.Tag == "pre":
	case small && isControl(n) && (n.Role != "link" || looksLikeButton(n)):
		ctx.tint = vivid
	case small && ctx.tint != NoColour && tint == ctx.tint:
		ctx.attrs |= Reverse // the changed words of a changed line
	case small && !n.Style.Monospace && (vivid != NoColour || n.Style.Display != "inline" && tint != NoColour):
		ctx.tint, ctx.chip = cmp.Or(vivid, tint), true
	case small && vivid != NoColour:
		ctx.tint, ctx.attrs = vivid, ctx.attrs|Reverse
	case (n.Box.H <= tintedHeight && !hasBorder(n) || n.Tag == "tr" || n.Tag == "td") && tint != tintOf(outer) && !holdsCode(n):
		ctx.tint = tint
	}
}

func holdsCode(n *dom.Node) bool { return len(n.Children) > 0 && n.Children[0].Tag == "pre" }

func hasBorder(n *dom.Node) bool {
	borders := n.Style.Borders
	return borders[1] > 0 && borders[3] > 0 && borders[0]+borders[2] > 0
}

// looksLikeButton tells a link in a box from one in a sentence, and from a label, which is lower.
func looksLikeButton(n *dom.Node) bool {
	boxed := hasBorder(n) && n.Style.Borders[2] > 0 || opaque(n.Style.Background) && hue(n.Style.Background, vividChroma) != NoColour
	return boxed && n.Box.H >= 27 && n.Box.H <= 64 && n.Box.W < 300
}

// textStyle maps the page's way of drawing text onto the terminal's.
func (b *builder) textStyle(s *dom.Style, ctx context) Style {
	style := Style{Colour: ctx.tint, Attrs: ctx.attrs}
	if s.Bold {
		style.Attrs |= Bold
	}
	if s.Italic {
		style.Attrs |= Italic
	}
	if ctx.chip {
		style.Attrs = style.Attrs&^Underline | Reverse
	}
	ink := over(s.Color, ctx.paper)
	if style.Colour == NoColour && s.Color != b.root.Style.Color {
		style.Colour = hue(ink, vividChroma)
	}
	// Pages pick the colour of their links and headings for looks, and one colour for each is easier to read.
	if style.Colour == NoColour || ctx.tint == NoColour && (ctx.colour == headingColour || ctx.colour == linkColour && style.Colour == Cyan) {
		style.Colour = ctx.colour
	}
	if style.Colour == NoColour && style.Attrs&Bold == 0 && s.Color != 0 && s.Color != b.root.Style.Color && hue(ctx.paper, vividChroma) == NoColour {
		if c := contrast(ink, ctx.paper); c < 6 && c < 0.6*b.baseContrast {
			style.Attrs |= Faint
		}
	}
	return style
}

func (ctx context) decoration(n *dom.Node, text string, style Style) run {
	return run{text: text, node: n, control: ctx.control, style: style, kind: unbroken, decoration: true, notation: ctx.notation}
}
