package screen

import (
	"image/color"
	"io"
	"strings"
	"unicode"

	uv "github.com/charmbracelet/ultraviolet"
	"github.com/charmbracelet/x/ansi"
	"github.com/charmbracelet/x/vt"
)

const (
	// rowsAbove is how far back the start of a wrapped line is remembered.
	rowsAbove = 64
	history   = 1000
)

// Terminal emulates a terminal. It is for one goroutine at a time.
type Terminal struct {
	// OnCommand, if set, is given the start of each operating system command (OSC).
	OnCommand func(text string)
	// Answer, if set, gives the reply to such a command, which may be empty.
	Answer func(command string) string

	emulator *vt.Emulator
	input    filter
	drained  chan struct{}
	// sinceTrim counts the output since the alternate screen's history was dropped, which trimming is set during.
	sinceTrim int
	trimming  bool
	// ApplicationKeys is set while the program wants the other spelling of the arrow keys.
	ApplicationKeys bool
	// otherKeys is the level of xterm's modifyOtherKeys, and kittyKeys how often kitty's protocol has been asked for.
	otherKeys, kittyKeys int
}

// TakesChords reports whether the program has asked to be told Shift-Enter from Enter, and the like.
func (t *Terminal) TakesChords() bool { return t.otherKeys > 0 || t.kittyKeys > 0 }

// NewTerminal returns a blank terminal, which writes its answers to a program's queries to replies.
func NewTerminal(columns, rows int, replies io.Writer) *Terminal {
	t := &Terminal{emulator: vt.NewEmulator(columns, rows), drained: make(chan struct{})}
	t.emulator.SetScrollbackSize(rowsAbove)
	t.emulator.SetCallbacks(vt.Callbacks{
		EnableMode:  func(mode ansi.Mode) { t.ApplicationKeys = t.ApplicationKeys || mode == ansi.ModeCursorKeys },
		DisableMode: func(mode ansi.Mode) { t.ApplicationKeys = t.ApplicationKeys && mode != ansi.ModeCursorKeys },
	})
	t.emulator.RegisterCsiHandler('J', func(params ansi.Params) bool {
		part, _, _ := params.Param(0, 0)
		return part == 3 && !t.trimming // it erases the history, and the emulator would erase the screen too
	})
	t.emulator.RegisterCsiHandler(ansi.Command('>', 0, 'm'), func(params ansi.Params) bool {
		if resource, _, _ := params.Param(0, 0); resource == 4 {
			t.otherKeys, _, _ = params.Param(1, 0)
		}
		return true
	})
	t.emulator.RegisterCsiHandler(ansi.Command('>', 0, 'u'), func(ansi.Params) bool { t.kittyKeys++; return true })
	t.emulator.RegisterCsiHandler(ansi.Command('<', 0, 'u'), func(ansi.Params) bool { t.kittyKeys = max(0, t.kittyKeys-1); return true })
	go func() {
		defer close(t.drained)
		_, _ = io.Copy(replies, t.emulator)
		_, _ = io.Copy(io.Discard, t.emulator) // the emulator blocks on a reply that nobody reads
	}()
	return t
}

// Close ends the terminal's goroutine.
func (t *Terminal) Close() {
	if replies, ok := t.emulator.InputPipe().(io.Closer); ok { // the emulator's own Close races with its Read
		_ = replies.Close()
	}
	<-t.drained
}

// Resize changes the size.
func (t *Terminal) Resize(columns, rows int) { t.emulator.Resize(columns, rows) }

// emulate survives margins that lie outside the screen, on which the emulator indexes out of range.
func (t *Terminal) emulate(output []byte) {
	defer func() {
		if recover() != nil {
			t.Resize(t.emulator.Width(), t.emulator.Height()) // which resets the margins
			_, _ = t.emulator.Write([]byte{ansi.CAN})
		}
	}()
	_, _ = t.emulator.Write(output)
}

// trim drops the lines that have scrolled off the alternate screen. The emulator keeps ten thousand, over 100 MB, and
// gives no way to them but a sequence that also erases the screen.
func (t *Terminal) trim() {
	e := t.emulator
	shown := make([]uv.Cell, 0, e.Width()*e.Height())
	for i := range cap(shown) {
		shown = append(shown, *e.CellAt(i%e.Width(), i/e.Width()))
	}
	t.trimming, t.sinceTrim = true, 0
	t.emulate([]byte(ansi.EraseEntireDisplay))
	t.trimming = false
	for i := range shown {
		if shown[i].Width > 0 {
			e.SetCell(i%e.Width(), i/e.Width(), &shown[i])
		}
	}
}

// KeepHistory makes the terminal remember enough lines to scroll back through.
func (t *Terminal) KeepHistory() { t.emulator.SetScrollbackSize(history) }

// History counts the lines that can be scrolled back to.
func (t *Terminal) History() int {
	if t.emulator.IsAltScreen() {
		return 0
	}
	return t.emulator.ScrollbackLen()
}

// Frame returns what the screen shows now.
func (t *Terminal) Frame() *Frame { return t.Scrolled(0) }

// Scrolled returns what the screen shows when it is scrolled back by some lines.
func (t *Terminal) Scrolled(back int) *Frame {
	e := t.emulator
	back = min(back, t.History())
	f := &Frame{Columns: e.Width(), Rows: e.Height(), Cursor: e.CursorPosition(), CursorShown: !e.CursorHidden() && back == 0}
	f.Cells = make([]Cell, f.Columns*f.Rows)
	// Rows count from the top of the frame, so those in the history may be below 0.
	read := func(row []Cell, y int) {
		if y < back {
			convertRow(row, func(x int) *uv.Cell { return e.ScrollbackCellAt(x, t.History()-back+y) })
		} else {
			convertRow(row, func(x int) *uv.Cell { return e.CellAt(x, y-back) })
		}
	}
	for y := range f.Rows {
		read(f.Row(y), y)
	}
	row := make([]Cell, f.Columns)
	for y := -1; y >= back-t.History(); y-- {
		read(row, y)
		if !RunsOn(row) {
			break
		}
		f.Above = Join(row) + f.Above
	}
	copy(row, f.Row(f.Rows-1))
	for y := f.Rows; y < f.Rows+back && RunsOn(row); y++ {
		read(row, y)
		f.Below += Join(row)
	}
	return f
}

func convertRow(row []Cell, at func(x int) *uv.Cell) {
	for x := 0; x < len(row); x++ {
		source := at(x)
		if source == nil {
			row[x] = Blank
			continue
		}
		cell := Cell{Text: source.Content, Width: 1, Style: convertStyle(&source.Style)}
		if len(cell.Text) > 1 {
			cell.Text = Printable(cell.Text)
		}
		switch {
		case cell.Text == "" || source.Width == 0 || x+source.Width > len(row) || source.Style.Attrs&uv.AttrConceal != 0:
			cell.Text = " "
		case source.Width > 1:
			cell.Width = 2
			row[x+1] = Cell{Style: cell.Style}
		}
		row[x] = cell
		x += int(cell.Width) - 1
	}
}

// Printable drops control and direction characters, and those that XML forbids.
func Printable(text string) string {
	return strings.Map(func(r rune) rune {
		isNonCharacter := r == 0xfffe || r == 0xffff
		if unicode.IsControl(r) || unicode.Is(unicode.Bidi_Control, r) || isNonCharacter {
			return -1
		}
		return r
	}, text)
}

func convertStyle(source *uv.Style) Style {
	style := Style{Foreground: convertColour(source.Fg), Background: convertColour(source.Bg)}
	for _, pair := range [...]struct {
		theirs uint8
		ours   Attributes
	}{{uv.AttrBold, Bold}, {uv.AttrFaint, Faint}, {uv.AttrItalic, Italic}, {uv.AttrReverse, Reverse}, {uv.AttrStrikethrough, Strike}} {
		if source.Attrs&pair.theirs != 0 {
			style.Attributes |= pair.ours
		}
	}
	if source.Underline != uv.UnderlineNone {
		style.Attributes |= Underline
	}
	return style
}

func convertColour(source color.Color) Colour {
	switch c := source.(type) {
	case nil:
		return 0
	case ansi.BasicColor:
		return indexed | Colour(c)
	case ansi.IndexedColor:
		return indexed | Colour(c)
	}
	r, g, b, _ := source.RGBA()
	return direct | Colour(r>>8<<16|g>>8<<8|b>>8)
}

// CellsOf lays plain text out as cells.
func CellsOf(text string, style Style) (cells []Cell) {
	for text = Printable(text); text != ""; {
		cluster, width := ansi.FirstGraphemeCluster(text, ansi.GraphemeWidth)
		text = text[len(cluster):]
		if width > 0 {
			cells = append(cells, Cell{Text: cluster, Style: style, Width: uint8(min(width, 2))})
		}
		if width > 1 {
			cells = append(cells, Cell{Style: style})
		}
	}
	return cells
}
