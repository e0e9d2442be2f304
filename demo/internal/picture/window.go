// Package picture draws frames in a window: as a PNG, an animated GIF or SVG, a video, or a series of PNGs.
package picture

import (
	"cmp"
	"fmt"
	"image"
	"image/color"
	"slices"

	"cic/demo/internal/look"
	"cic/demo/internal/screen"
)

const maxPixels = 40_000_000

// Window is the layout of a picture, which stays the same from its first frame to its last.
type Window struct {
	look.Look
	Columns, Rows int
	// Sized says that those were chosen, and hold for a still of a frame of another size too.
	Sized bool
	// Captioned and Keyed leave room for a caption and for keys, below the screen.
	Captioned, Keyed bool
	// PageShape is the width of the browser's page over its height, or 0 if that is not known.
	PageShape float64
}

func (w *Window) lowerBar() int {
	if !w.Captioned && !w.Keyed {
		return 0
	}
	return w.Cell().Y + 20
}

// terminal is the area of the screen with its padding.
func (w *Window) terminal() image.Rectangle {
	cell, corner := w.Cell(), image.Pt(w.Margin, w.Margin+w.Bar())
	return image.Rectangle{corner, corner.Add(image.Pt(w.Columns*cell.X+2*w.Padding, w.Rows*cell.Y+2*w.Padding))}
}

// browser is the area of the address bar and the page. It is empty if the browser is not shown.
func (w *Window) browser() image.Rectangle {
	t, shape, above := w.terminal(), cmp.Or(w.PageShape, 1.6), w.addressHeight()
	switch w.Browser {
	case look.Right:
		width := cmp.Or(w.BrowserSize, min(int(float64(t.Dy()-above-w.inset())*shape)+2*w.inset(), t.Dx()*3/2))
		return image.Rect(t.Max.X, t.Min.Y, t.Max.X+max(look.LeastBrowser, width), t.Max.Y)
	case look.Below:
		height := cmp.Or(w.BrowserSize, above+w.inset()+min(int(float64(t.Dx()-2*w.inset())/shape), t.Dx()))
		return image.Rect(t.Min.X, t.Max.Y, t.Max.X, t.Max.Y+max(look.LeastBrowser, height))
	}
	return image.Rectangle{}
}

func (w *Window) addressHeight() int { return w.Cell().Y + 18 }

// inset keeps the page clear of the window's corners.
func (w *Window) inset() int { return max(6, w.Radius/3+2) }

// page is the area of the page's picture.
func (w *Window) page() image.Rectangle {
	b := w.browser()
	return image.Rectangle{b.Min.Add(image.Pt(w.inset(), w.addressHeight())), b.Max.Sub(image.Pt(w.inset(), w.inset()))}.Intersect(b)
}

// addressBox is the field of the address bar.
func (w *Window) addressBox() image.Rectangle {
	b := w.browser()
	return image.Rectangle{b.Min.Add(image.Pt(w.inset(), 6)), image.Pt(b.Max.X-w.inset(), b.Min.Y+w.addressHeight()-6)}.Intersect(b)
}

// frame is the area of the window, inside the margin.
func (w *Window) frame() image.Rectangle {
	body := w.terminal().Union(w.browser())
	return image.Rect(w.Margin, w.Margin, body.Max.X, body.Max.Y+w.lowerBar())
}

func (w *Window) size() image.Point { return w.frame().Max.Add(image.Pt(w.Margin, w.Margin)) }

func (w *Window) radius() int { return min(w.Radius, w.frame().Dx()/2, w.frame().Dy()/2) }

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

// marginColour is the fill where no picture is given.
func (w *Window) marginColour() color.NRGBA { return cmp.Or(w.MarginColour, w.edgeColour()) }

// bars returns the areas of the title, of the caption and of the browser. Any may be empty.
func (w *Window) bars() []image.Rectangle {
	f := w.frame()
	return []image.Rectangle{image.Rect(f.Min.X, f.Min.Y, f.Max.X, f.Min.Y+w.Bar()), image.Rect(f.Min.X, f.Max.Y-w.lowerBar(), f.Max.X, f.Max.Y), w.browser()}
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
		buttons = append(buttons, button{w.frame().Min.Add(image.Pt(radius*(10+10*place)/3, w.Bar()/2)), radius, colour})
	}
	return buttons
}

// textRow is a row of cells and its place in the picture: a row of the screen, the title, the caption or the address.
type textRow struct {
	corner image.Point
	cells  []screen.Cell
	theme  *look.Theme
}

// textRows lays a frame's text out, beginning with the rows of the screen. Each frame gives the same number of strips, of
// the same lengths.
func (w *Window) textRows(frame *screen.Frame) []textRow {
	cell := w.Cell()
	frame = frame.Resized(w.Columns, w.Rows)
	if frame.CursorShown {
		row := frame.Row(frame.Cursor.Y)
		row[frame.Cursor.X].Attributes ^= screen.Reverse
	}
	var textRows []textRow
	for y := range w.Rows {
		textRows = append(textRows, textRow{w.terminal().Min.Add(image.Pt(w.Padding, w.Padding+y*cell.Y)), frame.Row(y), &w.Theme})
	}
	onBar := w.Theme
	onBar.Background = w.barColour()
	label := func(bar image.Rectangle, margin int, theme *look.Theme, cells func(room int) []screen.Cell) {
		if room := (bar.Dx() - 2*margin) / cell.X; !bar.Empty() && room > 0 {
			textRows = append(textRows, textRow{image.Pt(bar.Min.X+margin, bar.Min.Y+(bar.Dy()-cell.Y)/2), cells(room), theme})
		}
	}
	label(w.bars()[0], w.Padding+9*cell.X, &onBar, func(room int) []screen.Cell { return centred(cellsOf(w.Title, screen.Faint), room) })
	label(w.bars()[1], w.Padding+cell.X, &onBar, func(room int) []screen.Cell { return w.lowerLine(frame, room) })
	label(w.addressBox(), cell.X, &w.Theme, func(room int) []screen.Cell {
		if frame.Page.Picture == nil {
			return centred(cellsOf(cmp.Or(frame.Page.Missing, "no tab yet"), screen.Faint), room)
		}
		return padded(cut(cellsOf(frame.Page.Address, 0), room), 0, room)
	})
	return textRows
}

func cellsOf(text string, attributes screen.Attributes) []screen.Cell {
	return screen.CellsOf(text, screen.Style{Attributes: attributes})
}

// lowerLine holds the caption, and at its right end as many of the latest keys as fit.
func (w *Window) lowerLine(frame *screen.Frame, room int) []screen.Cell {
	forKeys := 0
	if w.Keyed && w.Captioned {
		forKeys = min(room/3, 36)
	} else if w.Keyed {
		forKeys = room
	}
	var keys []screen.Cell
	for _, label := range slices.Backward(frame.Keys) {
		more := slices.Concat([]screen.Cell{screen.Blank}, cellsOf(" "+label+" ", screen.Reverse|screen.Bold), keys)
		if keys != nil && len(more) > forKeys {
			break
		}
		keys = more
	}
	for len(keys) > forKeys || len(keys) > 0 && keys[0].Width == 0 {
		keys = keys[1:]
	}
	return append(centred(cellsOf(frame.Caption, screen.Bold), room-forKeys), padded(keys, forKeys-len(keys), forKeys)...)
}

func cut(cells []screen.Cell, room int) []screen.Cell {
	if len(cells) <= room || room == 0 {
		return cells[:min(room, len(cells))]
	}
	if cells[room-1].Width == 0 {
		cells[room-2] = screen.Blank
	}
	return append(cells[:room-1], screen.Cell{Text: "…", Style: cells[0].Style, Width: 1})
}

func padded(cells []screen.Cell, before, room int) []screen.Cell {
	row := slices.Repeat([]screen.Cell{screen.Blank}, room)
	copy(row[before:], cells)
	return row
}

func centred(cells []screen.Cell, room int) []screen.Cell {
	cells = cut(cells, room)
	return padded(cells, (room-len(cells))/2, room)
}
