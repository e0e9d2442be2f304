package layout

import "cic/session/browser/dom"

// Grey text is faint if it stands out less than faintContrast, and less than faintShare of what ordinary text does.
const faintContrast, faintShare = 6, 0.6

// palette is how a page draws its ordinary text, against which any other is judged.
type palette struct {
	text, paper dom.Color
	contrast    float64
}

func paletteOf(root *dom.Style) palette {
	const white, black = 0xffffffff, 0x121212ff
	paper := dom.Color(white)
	if contrast(root.Color, black) > contrast(root.Color, white) {
		paper = black
	}
	paper = over(root.Background, paper)
	return palette{root.Color, paper, contrast(over(root.Color, paper), paper)}
}

// textStyle maps the page's way of drawing text onto the terminal's.
func (p palette) textStyle(s *dom.Style, ctx context) Style {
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
	if style.Colour == NoColour && s.Color != p.text {
		style.Colour = hue(ink, vividChroma)
	}
	// Pages pick the colour of their links and headings for looks, and one colour for each is easier to read.
	isForLooks := ctx.colour == headingColour || ctx.colour == linkColour && style.Colour == Cyan
	if style.Colour == NoColour || ctx.tint == NoColour && isForLooks {
		style.Colour = ctx.colour
	}
	hasOwnGrey := style.Colour == NoColour && s.Color != 0 && s.Color != p.text
	if hasOwnGrey && style.Attrs&Bold == 0 && p.isPale(ink, ctx.paper) {
		style.Attrs |= Faint
	}
	return style
}

// isPale is false on coloured paper, where no text stands out much.
func (p palette) isPale(ink, paper dom.Color) bool {
	return hue(paper, vividChroma) == NoColour && contrast(ink, paper) < min(faintContrast, faintShare*p.contrast)
}
