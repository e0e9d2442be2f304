package look

import (
	"fmt"
	"image"
	"image/color"
	"math"
	"strings"

	"cic/demo/internal/glyph"
	"cic/demo/internal/screen"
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
	// Font, if set, goes before the built-in ones. LineHeight is 1 for the usual.
	Font       *glyph.Font
	LineHeight float64
	// Margin lies around the window, whose corners have a Radius. It is filled with the picture or the colour, if set.
	Margin, Radius int
	MarginColour   color.NRGBA
	MarginPicture  *screen.Picture
	// LoopOffset is the share of an animation at which it starts.
	LoopOffset float64
	// Browser is the side on which the browser is shown, or empty. BrowserSize is its width there, or below, its height.
	// With 0 that follows from the shape of the page.
	Browser     string
	BrowserSize int
}

// The sides for the browser, and the fewest pixels that it takes.
const (
	Right        = "right"
	Below        = "below"
	LeastBrowser = 160
)

// Side checks a side for the browser. It is empty for "none".
func Side(name string) (string, error) {
	side := strings.ToLower(name)
	if side != Right && side != Below && side != "none" {
		return "", fmt.Errorf("the browser goes right, below or none, not %q", name)
	}
	return strings.TrimPrefix(side, "none"), nil
}

// Standard returns the look that is used when nothing is chosen.
func Standard() Look {
	return Look{Theme: Default(), FontSize: 15, Padding: 14, Framerate: 25, LineHeight: 1, Radius: 9}
}

// Cell returns the size of a cell in pixels. Its height is even, so that half-blocks are equal.
func (l *Look) Cell() image.Point {
	size := float64(l.FontSize)
	return image.Pt(int(math.Round(size*0.6)), 2*int(math.Round(size*0.65*l.LineHeight)))
}

// Bar returns the height of the window's bar.
func (l *Look) Bar() int {
	if l.Bare {
		return 0
	}
	return l.Cell().Y + 14
}
