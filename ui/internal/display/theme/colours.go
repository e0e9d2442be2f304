package theme

import (
	"image/color"
	"slices"
	"strings"

	"github.com/charmbracelet/x/ansi"
	"github.com/lucasb-eyer/go-colorful"
)

// Palette is the terminal's own colours. Those that it has not told are nil.
type Palette struct {
	Foreground, Background color.Color
	Basic                  [16]color.Color
}

// Light reports whether the background is known to be light.
func (p Palette) Light() bool { return p.Background != nil && isLight(p.Background) }

// hue is a family of colours. Those up to cyan have the number of the terminal's own.
type hue int

const (
	red hue = iota + 1
	green
	yellow
	blue
	magenta
	cyan
	grey
	paleGrey
)

// The contrast that WCAG asks of text, and of lines.
const legible, visible = 4.5, 3

func (h hue) leastContrast() float64 {
	if h == paleGrey {
		return visible
	}
	return legible
}

// shades are a hue's colours among the 256, which are the same in every terminal.
type shades struct {
	// onDark and onLight stand further and further from such a background.
	onDark, onLight []ansi.IndexedColor
	// onEither has a contrast of 3 or more on white, on black and on the usual themes. No colour has 4.5 on them all.
	onEither ansi.IndexedColor
	// block is for behind black text.
	block ansi.IndexedColor
}

func shadesOf(h hue) shades {
	type list = []ansi.IndexedColor
	return [...]shades{
		red:      {list{210, 217, 224}, list{124, 88, 52}, 167, 0},
		green:    {list{114, 157, 194}, list{28, 22}, 65, 0},
		yellow:   {list{179, 222, 230}, list{130, 94, 58}, 166, 220},
		blue:     {list{75, 117, 153, 195}, list{26, 25, 19, 17}, 32, 0},
		magenta:  {list{176, 183, 225}, list{127, 90, 53}, 133, 0},
		cyan:     {list{80, 123, 195}, list{24, 23}, 31, 80},
		grey:     {list{245, 246, 247, 248, 249, 250, 252, 254}, list{243, 242, 241, 240, 238, 236}, 244, 0},
		paleGrey: {list{240, 241, 242, 243, 244, 246}, list{246, 245, 244, 243, 241}, 244, 0},
	}[h]
}

// ground is what text is drawn on. Its Background is nil if that may be light or dark.
type ground struct{ Palette }

// ground believes the user over the terminal. Of a background that it has not told, it expects the least favourable.
func (p Palette) ground(mode string) ground {
	switch {
	case mode == dark && (p.Background == nil || isLight(p.Background)):
		p = Palette{Background: color.Gray{Y: 0x35}}
	case mode == light && !p.Light():
		p = Palette{Background: color.Gray{Y: 0xec}}
	}
	return ground{p}
}

// choose is nil for a role that has no colour.
func (g ground) choose(l roleStyle) color.Color {
	if l.hue == 0 {
		return nil
	}
	fixed := shadesOf(l.hue)
	switch {
	case l.block && g.suitsBlock(l.hue):
		return ansi.BasicColor(l.hue)
	case l.block:
		return fixed.block
	case g.Background == nil:
		return fixed.onEither
	// xterm and others draw bold text in the bright colour.
	case l.hue < grey && g.shows(g.Basic[l.hue]) && (!l.bold || g.shows(g.Basic[l.hue+8])):
		return ansi.BasicColor(l.hue)
	case l.hue == blue && g.shows(g.Basic[blue+8]) && !isGrey(g.Basic[blue+8]):
		return ansi.BasicColor(blue + 8)
	}
	ladder := fixed.onDark
	if isLight(g.Background) {
		ladder = fixed.onLight
	}
	if at := slices.IndexFunc(ladder, func(c ansi.IndexedColor) bool { return contrast(c, g.Background) >= l.hue.leastContrast() }); at >= 0 {
		return ladder[at]
	}
	return inkOn(g.Background)
}

func (g ground) shows(ink color.Color) bool {
	return ink != nil && contrast(ink, g.Background) >= legible
}

// suitsBlock leaves out a colour that is meant for text on a light background, which would make a muddy block.
func (g ground) suitsBlock(h hue) bool {
	const bright = 7
	return g.Basic[h] != nil && contrast(g.Basic[h], color.Black) >= bright
}

// isGrey is for Solarized, which keeps its greys where the bright colours belong.
func isGrey(c color.Color) bool {
	r, g, b, _ := c.RGBA()
	return max(r, g, b)-min(r, g, b) < 0x3000
}

// codes is the SGR codes for text of a colour, or on a block of it.
func (p Palette) codes(c color.Color, block bool) string {
	style := ansi.Style{}.ForegroundColor(c)
	if block {
		shown := c
		if basic, is := c.(ansi.BasicColor); is && p.Basic[basic] != nil {
			shown = p.Basic[basic]
		}
		style = ansi.Style{}.ForegroundColor(inkOn(shown)).BackgroundColor(c)
	}
	return strings.Join(style, ";")
}

// inkOn is black or white, from among the colours that no theme changes and that bold does not brighten.
func inkOn(background color.Color) ansi.IndexedColor {
	const black, white = 16, 231
	if isLight(background) {
		return black
	}
	return white
}

// LegibleOn is the ink if that can be read on the paper, and otherwise black or white.
func LegibleOn(paper, ink color.RGBA) color.RGBA {
	const leastContrast = 3
	switch {
	case contrast(paper, ink) >= leastContrast:
		return ink
	case isLight(paper):
		return color.RGBA{A: 0xff}
	}
	return color.RGBA{0xff, 0xff, 0xff, 0xff}
}

func isLight(c color.Color) bool { return contrast(c, color.Black) > contrast(c, color.White) }

// contrast is the ratio that WCAG defines, from 1 to 21.
func contrast(a, b color.Color) float64 {
	light := func(c color.Color) float64 {
		opaque, _ := colorful.MakeColor(c) // a transparent one counts as black
		_, luminance, _ := opaque.Xyz()
		return 0.05 + luminance
	}
	one, other := light(a), light(b)
	return max(one/other, other/one)
}
