package look

import (
	"image"
	"math"
)

// The sizes of font that can be drawn, in pixels.
const (
	MinFontSize = 6
	MaxFontSize = 72
)

// Look is what can be chosen about a picture.
type Look struct {
	Theme    Theme
	FontSize int
	Padding  int
	// Bare leaves out the window's bar.
	Bare  bool
	Title string
	// Framerate is the most frames that an animation shows in a second.
	Framerate int
}

// Standard returns the look that is used when nothing is chosen.
func Standard() Look { return Look{Theme: Default(), FontSize: 15, Padding: 14, Framerate: 25} }

// Cell returns the size of a cell in pixels. Its height is even, so that half-blocks are equal.
func (l *Look) Cell() image.Point {
	size := float64(l.FontSize)
	return image.Pt(int(math.Round(size*0.6)), 2*int(math.Round(size*0.65)))
}

// Bar returns the height of the window's bar.
func (l *Look) Bar() int {
	if l.Bare {
		return 0
	}
	return l.Cell().Y + 14
}
