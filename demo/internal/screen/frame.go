// Package screen turns a program's output into frames of cells, and frames back into output.
package screen

import (
	"image"
	"slices"
	"strings"
)

// The largest terminal that is recorded or drawn.
const (
	MaxColumns = 500
	MaxRows    = 200
)

// Colour is the default colour if zero, else one of the terminal's 256 or a true colour.
type Colour uint32

const (
	indexed Colour = 1 << 24
	direct  Colour = 2 << 24
)

// Index returns the colour's place among the 256, if it has one.
func (c Colour) Index() (uint8, bool) { return uint8(c), c&indexed != 0 }

// RGB returns the parts of a true colour.
func (c Colour) RGB() (r, g, b uint8) { return uint8(c >> 16), uint8(c >> 8), uint8(c) }

// Attributes is a set of text attributes.
type Attributes uint8

// The attributes.
const (
	Bold Attributes = 1 << iota
	Faint
	Italic
	Underline
	Reverse
	Strike
)

// Style is how a cell is painted.
type Style struct {
	Foreground, Background Colour
	Attributes             Attributes
}

// Has reports whether the attribute is set.
func (s Style) Has(a Attributes) bool { return s.Attributes&a != 0 }

// Cell is one character. A wide one has width 2, and the cell after it has width 0 and no text.
type Cell struct {
	Text string
	Style
	Width uint8
}

// Blank is an empty cell.
var Blank = Cell{Text: " ", Width: 1}

// Frame is the screen at one moment. No text in it holds a control character.
type Frame struct {
	Columns, Rows int
	Cells         []Cell
	Cursor        image.Point
	CursorShown   bool
	Caption       string
	Extras
	// Above is the start of the top row's line, if that has wrapped and scrolled out of sight. Below is the end of
	// the bottom row's, while the screen is scrolled back.
	Above, Below string
}

// NewFrame returns a blank frame.
func NewFrame(columns, rows int) *Frame {
	return &Frame{Columns: columns, Rows: rows, Cells: slices.Repeat([]Cell{Blank}, columns*rows)}
}

// Row returns the cells of a row, not a copy.
func (f *Frame) Row(y int) []Cell { return f.Cells[y*f.Columns : (y+1)*f.Columns] }

// Clone returns a copy that can be changed.
func (f *Frame) Clone() *Frame {
	clone := *f
	clone.Cells = slices.Clone(f.Cells)
	return &clone
}

// Resized returns a copy that is cut or padded to a size.
func (f *Frame) Resized(columns, rows int) *Frame {
	resized := NewFrame(columns, rows)
	for y := range min(rows, f.Rows) {
		row := resized.Row(y)
		copy(row, f.Row(y))
		if row[columns-1].Width == 2 {
			row[columns-1] = Blank
		}
	}
	resized.Caption, resized.Extras = f.Caption, f.Extras
	if f.Cursor.In(image.Rect(0, 0, columns, rows)) {
		resized.Cursor, resized.CursorShown = f.Cursor, f.CursorShown
	}
	return resized
}

// Join returns the text of some cells.
func Join(cells []Cell) string {
	var text strings.Builder
	for _, cell := range cells {
		text.WriteString(cell.Text)
	}
	return text.String()
}

// Line returns a row's text, without the spaces at its end.
func (f *Frame) Line(y int) string { return strings.TrimRight(Join(f.Row(y)), " ") }

// Text returns every row's text, without the empty ones at the end.
func (f *Frame) Text() string {
	lines := make([]string, f.Rows)
	for y := range lines {
		lines[y] = f.Line(y)
	}
	return strings.TrimRight(strings.Join(lines, "\n"), "\n")
}

// IsBlank reports whether there is nothing to see.
func (f *Frame) IsBlank() bool {
	return !slices.ContainsFunc(f.Cells, func(c Cell) bool { return c.Text != " " || c.Background != 0 })
}

// RunsOn reports whether a row may continue in the next. The emulator does not say which rows wrapped, so this takes
// any that is full, allowing for one space at the break.
func RunsOn(row []Cell) bool {
	return slices.ContainsFunc(row[max(0, len(row)-2):], func(c Cell) bool { return c.Text != " " })
}
