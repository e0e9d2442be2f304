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

const (
	// A colour has four channels of channelBits each, which go up to full.
	channelBits, full = 8, 255
	// leastOpaque is the alpha from which a background hides what is behind it.
	leastOpaque = 200
)

func channel(c dom.Color, place int) int { return int(c >> (place * channelBits) & full) }

// The places of the channels.
const (
	alphaPlace = iota
	bluePlace
	greenPlace
	redPlace
)

func channels(c dom.Color) (r, g, b int) {
	return channel(c, redPlace), channel(c, greenPlace), channel(c, bluePlace)
}

func alphaOf(c dom.Color) int { return channel(c, alphaPlace) }

func opaque(c dom.Color) bool { return alphaOf(c) >= leastOpaque }

// over is the colour that c comes to on an opaque background.
func over(c, background dom.Color) dom.Color {
	alpha, mixed := alphaOf(c), dom.Color(full)
	for place := bluePlace; place <= redPlace; place++ {
		mixed |= dom.Color((channel(c, place)*alpha+channel(background, place)*(full-alpha))/full) << (place * channelBits)
	}
	return mixed
}

// Places on the circle of hues, in degrees.
const (
	sextant, pureGreen, pureBlue, circle = 60, 120, 240, 360
	// Each of the terminal's colours takes the hues from its own start up to the next.
	yellowStart, greenStart, cyanStart, blueStart, magentaStart, redStart = 18, 68, 165, 197, 255, 335
)

// hue is the terminal's colour nearest to c, or none if c is nearer to grey than minChroma.
func hue(c dom.Color, minChroma int) Colour {
	r, g, b := channels(c)
	top := max(r, g, b)
	chroma := top - min(r, g, b)
	if chroma < minChroma {
		return NoColour
	}
	degrees := pureBlue + sextant*(r-g)/chroma
	switch top {
	case r:
		degrees = (circle + sextant*(g-b)/chroma) % circle
	case g:
		degrees = pureGreen + sextant*(b-r)/chroma
	}
	switch {
	case degrees < yellowStart || degrees >= redStart:
		return Red
	case degrees < greenStart:
		return Yellow
	case degrees < cyanStart:
		return Green
	case degrees < blueStart:
		return Cyan
	case degrees < magentaStart:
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
	const flare, redShare, greenShare, blueShare, white = 0.05, 0.21, 0.72, 0.07, 3 * full
	light := func(c dom.Color) float64 {
		r, g, b := channels(c)
		squares := redShare*float64(r*r) + greenShare*float64(g*g) + blueShare*float64(b*b)
		return flare + squares/(full*full)*math.Sqrt(math.Sqrt(float64(r+g+b)/white))
	}
	return max(light(a)/light(b), light(b)/light(a))
}
