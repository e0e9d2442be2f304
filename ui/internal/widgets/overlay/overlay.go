// Package overlay holds the things that open over the panes and take the keyboard: prompts, pickers, menus and pages
// of text. They make every text that they are given safe before showing it.
package overlay

import (
	tea "github.com/charmbracelet/bubbletea"

	"cic/ui/internal/display/draw"
	"cic/ui/internal/display/theme"
)

// Overlay takes every key until it is done.
type Overlay interface {
	// Key handles one key, and reports whether the overlay is done. Ctrl-C arrives as Esc.
	Key(tea.KeyMsg) (done bool)
	// View draws the overlay within a frame the size of the space between header and footer.
	View(draw.Frame) View
}

// fitter is an overlay that scrolls, and so must know its frame before it is drawn.
type fitter interface{ fit(draw.Frame) }

// Clickable is an overlay with rows to choose from.
type Clickable interface {
	// Click selects the row on a line of the box's content, and reports whether it was selected already.
	Click(f draw.Frame, line int) (again bool)
}

// View is an overlay as drawn.
type View struct {
	// Box is centred across the screen. It may be nil.
	Box []string
	// AtBottom puts the box above the footer, and not in the middle.
	AtBottom bool
	// At, if set, puts the box there, or as near as it fits.
	At *draw.Rect
	// Status, if set, replaces the status line.
	Status string
	Hints  []draw.Hint
}

// Place says where the box goes in the space between header and footer.
func (v View) Place(body draw.Rect) draw.Rect {
	if v.Box == nil {
		return draw.Rect{}
	}
	width, spare := draw.Width(v.Box[0]), max(0, body.H-len(v.Box))
	if v.At != nil {
		return draw.Rect{X: v.At.X, Y: min(v.At.Y, body.Y+spare), W: width, H: len(v.Box)}
	}
	if !v.AtBottom {
		spare /= 3
	}
	return draw.Rect{X: max(0, body.W-width) / 2, Y: body.Y + spare, W: width, H: len(v.Box)}
}

// inside gives the frame for the content of a box that is at most width wide.
func inside(f draw.Frame, width int) draw.Frame {
	f.W, f.H, f.Focused = max(1, min(f.W, width)-4), max(1, f.H-2), true
	return f
}

func box(inner draw.Frame, title, note string, content []string) []string {
	outer := inner
	outer.W, outer.H = inner.W+4, min(len(content), inner.H)+2
	return draw.Box(outer, inner.Paint(theme.Strong, inner.Safe(title)), note, content)
}

// motion is how far a key moves in a list, and 0 for any other key.
func motion(key tea.KeyMsg) int {
	return map[string]int{"up": -1, "ctrl+p": -1, "down": 1, "ctrl+n": 1, "pgup": -10, "pgdown": 10}[key.String()]
}
