// Package picture draws frames in a window: as a PNG, or as an animated GIF or SVG.
package picture

import (
	"fmt"
	"image"
	"image/color"
	"slices"

	"cic/demo/internal/look"
	"cic/demo/internal/screen"
)

const (
	cornerRadius = 9
	maxPixels    = 40_000_000
)

// Window is the layout of a picture, which stays the same from its first frame to its last.
type Window struct {
	look.Look
	Columns, Rows int
	// Captioned leaves room for a caption below the screen.
	Captioned bool
}

func (w *Window) captionBar() int {
	if !w.Captioned {
		return 0
	}
	return w.Cell().Y + 20
}

func (w *Window) size() image.Point {
	cell := w.Cell()
	return image.Pt(w.Columns*cell.X+2*w.Padding, w.Bar()+w.Rows*cell.Y+2*w.Padding+w.captionBar())
}

func (w *Window) checkSize() error {
	if size := w.size(); size.X*size.Y > maxPixels {
		return fmt.Errorf("%d×%d pixels are over the limit of 40 million; choose a smaller font", size.X, size.Y)
	}
	return nil
}

func (w *Window) barColour() color.NRGBA { return look.Mix(w.Theme.Background, w.Theme.Foreground, 20) }

func (w *Window) edgeColour() color.NRGBA {
	return look.Mix(w.Theme.Background, w.Theme.Foreground, 56)
}

// bars returns the areas of the title and of the caption. Either may be empty.
func (w *Window) bars() []image.Rectangle {
	size := w.size()
	return []image.Rectangle{image.Rect(0, 0, size.X, w.Bar()), image.Rect(0, size.Y-w.captionBar(), size.X, size.Y)}
}

type button struct {
	centre image.Point
	radius int
	colour color.NRGBA
}

func (w *Window) buttons() (buttons []button) {
	if w.Bare {
		return nil
	}
	radius := w.Bar() / 5
	for i, colour := range w.Theme.Palette[1:4] {
		place := []int{0, 2, 1}[i] // red, yellow, green
		buttons = append(buttons, button{image.Pt(radius*(10+10*place)/3, w.Bar()/2), radius, colour})
	}
	return buttons
}

// strip is a row of cells and its place in the picture: the title, a row of the screen, or the caption.
type strip struct {
	corner image.Point
	cells  []screen.Cell
	theme  *look.Theme
}

// strips lays a frame out. Each frame gives the same number of strips, of the same lengths.
func (w *Window) strips(frame *screen.Frame) []strip {
	cell := w.Cell()
	frame = frame.Resized(w.Columns, w.Rows)
	if frame.CursorShown {
		row := frame.Row(frame.Cursor.Y)
		row[frame.Cursor.X].Attributes ^= screen.Reverse
	}
	var strips []strip
	for y := range w.Rows {
		strips = append(strips, strip{image.Pt(w.Padding, w.Bar()+w.Padding+y*cell.Y), frame.Row(y), &w.Theme})
	}
	onBar := w.Theme
	onBar.Background = w.barColour()
	label := func(bar image.Rectangle, margin int, text string, attributes screen.Attributes) {
		if room := w.Columns - 2*margin; !bar.Empty() && room > 0 {
			corner := image.Pt(w.Padding+margin*cell.X, bar.Min.Y+(bar.Dy()-cell.Y)/2)
			strips = append(strips, strip{corner, centred(screen.CellsOf(text, screen.Style{Attributes: attributes}), room), &onBar})
		}
	}
	label(w.bars()[0], 9, w.Title, screen.Faint)
	label(w.bars()[1], 1, frame.Caption, screen.Bold)
	return strips
}

func centred(cells []screen.Cell, room int) []screen.Cell {
	if len(cells) > room {
		if cells[room-1].Width == 0 {
			cells[room-2] = screen.Blank
		}
		cells = append(cells[:room-1], screen.Cell{Text: "…", Style: cells[0].Style, Width: 1})
	}
	row := slices.Repeat([]screen.Cell{screen.Blank}, room)
	copy(row[(room-len(cells))/2:], cells)
	return row
}
