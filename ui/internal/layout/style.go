package layout

import (
	"math"

	"cic/session/browser/dom"
)

// Style is how text is drawn.
type Style struct {
	Colour Colour
	Attrs  Attrs
}

// Colour is a hue. The theme gives it a shade that is legible on the terminal's background.
type Colour uint8

// The colours.
const (
	NoColour Colour = iota
	Red
	Green
	Yellow
	Magenta
	Cyan
	Blue

	controlColour = Cyan
	linkColour    = Blue
	headingColour = Magenta
	codeColour    = Cyan
)

// Attrs is a set of ways to draw text that need no colour.
type Attrs uint8

// The attributes.
const (
	Bold Attrs = 1 << iota
	Faint
	Italic
	Underline
	Reverse
	Strike
)

var (
	faint = Style{Attrs: Faint}
	// selectedStyle is that of the page's own selection in an editor.
	selectedStyle = Style{Colour: Blue, Attrs: Reverse}
)

// How far a colour must be from grey to mean something, as the spread of its channels. Backgrounds are paler than text.
const (
	vividChroma = 56
	tintChroma  = 13
)

func channels(c dom.Color) (r, g, b int) { return int(c >> 24), int(c >> 16 & 255), int(c >> 8 & 255) }

func opaque(c dom.Color) bool { return c&255 >= 200 }

// over is the colour that c comes to on an opaque background.
func over(c, background dom.Color) dom.Color {
	alpha, mixed := c&255, dom.Color(255)
	for shift := 8; shift < 32; shift += 8 {
		mixed |= (c>>shift&255*alpha + background>>shift&255*(255-alpha)) / 255 << shift
	}
	return mixed
}

// hue is the terminal's colour nearest to c, or none if c is nearer to grey than minChroma.
func hue(c dom.Color, minChroma int) Colour {
	r, g, b := channels(c)
	top := max(r, g, b)
	chroma := top - min(r, g, b)
	if chroma < minChroma {
		return NoColour
	}
	degrees := 240 + 60*(r-g)/chroma
	switch top {
	case r:
		degrees = (360 + 60*(g-b)/chroma) % 360
	case g:
		degrees = 120 + 60*(b-r)/chroma
	}
	switch {
	case degrees < 18 || degrees >= 335:
		return Red
	case degrees < 68:
		return Yellow
	case degrees < 165:
		return Green
	case degrees < 197:
		return Cyan
	case degrees < 255:
		return Blue
	}
	return Magenta
}

// tintOf is the meaning of a pale background. Bluish ones are the greys of most themes, and mean nothing.
func tintOf(background dom.Color) Colour {
	if tint := hue(background, tintChroma); tint == Red || tint == Green || tint == Yellow {
		return tint
	}
	return NoColour
}

// contrast is close to the ratio that WCAG defines, from 1 to 21.
func contrast(a, b dom.Color) float64 {
	light := func(c dom.Color) float64 {
		r, g, b := channels(c)
		return 0.05 + float64(21*r*r+72*g*g+7*b*b)/(100*255*255)*math.Sqrt(math.Sqrt(float64(r+g+b)/765))
	}
	return max(light(a)/light(b), light(b)/light(a))
}
