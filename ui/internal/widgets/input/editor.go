// Package input edits text without losing any of it.
package input

import (
	"slices"
	"strings"
	"unicode"

	"github.com/charmbracelet/bubbles/cursor"
	"github.com/charmbracelet/bubbles/textinput"
	tea "github.com/charmbracelet/bubbletea"

	"cic/ui/internal/display/draw"
	"cic/ui/internal/display/theme"
)

// Bubbles' text input drops or rewrites control characters and U+FFFD. The editor keeps them by handing it stand-ins
// from the last private-use plane, and draws the text itself.
const (
	standIns    = 0x10F000
	newline     = standIns + '\n'
	replacement = standIns + 0x100
)

// Editor is a text field of one or more lines.
type Editor struct {
	// Masked shows dots in place of the text.
	Masked bool
	// Passwords, if set, gives the byte ranges of the text that show as dots.
	Passwords func(text string) [][2]int
	field     textinput.Model
}

// New returns an editor with the cursor after the text.
func New(text string) *Editor {
	e := &Editor{field: textinput.New()}
	e.field.Cursor.SetMode(cursor.CursorStatic)
	e.field.Focus()
	e.SetText(text)
	return e
}

func hide(r rune) rune {
	switch {
	case unicode.IsControl(r):
		return standIns + r
	case r == unicode.ReplacementChar:
		return replacement
	}
	return r
}

func reveal(r rune) rune {
	switch {
	case r == replacement:
		return unicode.ReplacementChar
	case r >= standIns && r < replacement && unicode.IsControl(r-standIns):
		return r - standIns
	}
	return r
}

// Text returns what has been typed.
func (e *Editor) Text() string { return strings.Map(reveal, e.field.Value()) }

// SetText replaces the text and puts the cursor after it.
func (e *Editor) SetText(text string) {
	e.field.SetValue(strings.Map(hide, text))
	e.field.CursorEnd()
}

// Cursor counts the characters before the cursor.
func (e *Editor) Cursor() int { return e.field.Position() }

// SetCursor puts the cursor after so many characters.
func (e *Editor) SetCursor(at int) { e.field.SetCursor(at) }

// Secret reports whether what is typed here may be a password.
func (e *Editor) Secret() bool { return e.Masked || e.Passwords != nil && e.Passwords(e.Text()) != nil }

// Dotted puts a dot in place of each character in the byte ranges, which are in order. Line breaks stay.
func Dotted(text string, ranges [][2]int) string {
	for _, r := range slices.Backward(ranges) {
		text = text[:r[0]] + strings.Map(func(char rune) rune {
			if char == '\n' {
				return char
			}
			return '•'
		}, text[r[0]:r[1]]) + text[r[1]:]
	}
	return text
}

// shown is the text as it is drawn, rune for rune.
func (e *Editor) shown() string {
	switch text := e.Text(); {
	case e.Masked:
		return Dotted(text, [][2]int{{0, len(text)}})
	case e.Passwords != nil:
		return Dotted(text, e.Passwords(text))
	default:
		return text
	}
}

// Multiline reports whether the text has a line break.
func (e *Editor) Multiline() bool { return strings.ContainsRune(e.field.Value(), newline) }

// Insert types text at the cursor.
func (e *Editor) Insert(text string) {
	// The flag stops a word such as "end" from being taken for the key of that name.
	e.field, _ = e.field.Update(tea.KeyMsg{Type: tea.KeyRunes, Runes: []rune(strings.Map(hide, text)), Paste: true})
}

// Key applies an editing key or a paste.
func (e *Editor) Key(key tea.KeyMsg) {
	switch {
	case key.Paste:
		// Terminals paste line breaks as carriage returns.
		e.Insert(strings.NewReplacer("\r\n", "\n", "\r", "\n").Replace(string(key.Runes)))
	case key.Type == tea.KeyCtrlJ:
		e.Insert("\n")
	default:
		e.field, _ = e.field.Update(key)
	}
}

// MoveLine moves the cursor a line up or down, and reports false if there is no such line.
func (e *Editor) MoveLine(direction int) bool {
	text, at := []rune(e.field.Value()), e.field.Position()
	starts := []int{0}
	for i, r := range text {
		if r == newline {
			starts = append(starts, i+1)
		}
	}
	next, _ := slices.BinarySearch(starts, at+1)
	line := next - 1 + direction
	if line < 0 || line >= len(starts) {
		return false
	}
	starts = append(starts, len(text)+1)
	e.field.SetCursor(min(starts[line]+at-starts[next-1], starts[line+1]-1))
	return true
}

// View draws at most f.H rows of f.W cells around the cursor, which shows only if the frame is focused.
func (e *Editor) View(f draw.Frame) []string {
	text, at := []rune(e.shown()), e.field.Position()
	if !f.Focused {
		at = 0
	}
	// Only the neighbourhood of the cursor can be on screen.
	width, height := max(1, f.W), max(1, f.H)
	from := max(0, at-4*width*height) / width * width
	text, at = append(text[from:min(len(text), at+width*height)], ' '), at-from
	var rows []string
	var row strings.Builder
	cells, cursorRow := 0, 0
	for i, r := range text {
		glyph := glyphOf(r)
		cells += draw.Width(glyph)
		if cells > width {
			rows, cells = append(rows, row.String()), draw.Width(glyph)
			row.Reset()
		}
		if i == at && f.Focused {
			glyph, cursorRow = f.Paint(theme.Cursor, glyph), len(rows)
		}
		row.WriteString(glyph)
		if r == '\n' {
			rows, cells = append(rows, row.String()), 0
			row.Reset()
		}
	}
	rows = append(rows, row.String())
	top := max(0, cursorRow-height+1)
	return rows[top:min(len(rows), top+height)]
}

func glyphOf(r rune) string {
	switch {
	case r == '\n':
		return " "
	case r == '\t':
		return "→"
	case unicode.IsControl(r) || unicode.In(r, unicode.Bidi_Control, unicode.Zl, unicode.Zp):
		return "·"
	}
	return string(r)
}
