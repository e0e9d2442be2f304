package screen

import (
	"fmt"

	"github.com/charmbracelet/x/ansi"
)

// shortGap is the number of unchanged cells that cost less to write again than to jump over.
const shortGap = 6

// Changes returns the output that turns one frame into the next: text, colours and cursor moves, and nothing else.
// With no earlier frame, or one of another size, it starts by clearing the screen.
func Changes(before, after *Frame) []byte {
	var e encoder
	fresh := before == nil || before.Columns != after.Columns || before.Rows != after.Rows
	if fresh {
		before = NewFrame(after.Columns, after.Rows)
		e.out = append(e.out, ansi.ResetStyle+ansi.CursorHomePosition+ansi.EraseEntireScreen...)
	}
	for y := range after.Rows {
		e.row(y, before.Row(y), after.Row(y))
	}
	e.setStyle(Style{})
	if len(e.out) > 0 || before.Cursor != after.Cursor {
		e.moveTo(after.Cursor.X, after.Cursor.Y)
	}
	if fresh || before.CursorShown != after.CursorShown {
		e.out = append(e.out, map[bool]string{true: ansi.ShowCursor, false: ansi.HideCursor}[after.CursorShown]...)
	}
	return e.out
}

type encoder struct {
	out   []byte
	style Style
}

func (e *encoder) moveTo(x, y int) { e.out = fmt.Appendf(e.out, "\x1b[%d;%dH", y+1, x+1) }

func (e *encoder) row(y int, before, after []Cell) {
	used := len(after)
	for used > 0 && after[used-1] == Blank {
		used--
	}
	written := -1 // the column after the last cell written
	for x := 0; x < len(after); x++ {
		if before[x] == after[x] || after[x].Width == 0 {
			continue
		}
		if written < 0 || x-written > shortGap {
			e.moveTo(x, y)
			written = x
		}
		for ; written <= x && written < used; written += int(after[written].Width) {
			e.setStyle(after[written].Style)
			e.out = append(e.out, after[written].Text...)
		}
		if x >= used {
			e.setStyle(Style{})
			e.out = append(e.out, ansi.EraseLineRight...)
			return
		}
	}
}

func (e *encoder) setStyle(style Style) {
	if style == e.style {
		return
	}
	e.style = style
	e.out = append(e.out, "\x1b[0"...)
	for bit, code := range []byte("123479") {
		if style.Has(1 << bit) {
			e.out = append(e.out, ';', code)
		}
	}
	e.colour(style.Foreground, 30)
	e.colour(style.Background, 40)
	e.out = append(e.out, 'm')
}

func (e *encoder) colour(c Colour, base uint8) {
	switch index, isIndexed := c.Index(); {
	case c == 0:
	case !isIndexed:
		r, g, b := c.RGB()
		e.out = fmt.Appendf(e.out, ";%d;2;%d;%d;%d", base+8, r, g, b)
	case index < 16:
		e.out = fmt.Appendf(e.out, ";%d", base+index%8+index/8*60)
	default:
		e.out = fmt.Appendf(e.out, ";%d;5;%d", base+8, index)
	}
}
