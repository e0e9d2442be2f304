package overlay

import (
	"slices"
	"strings"

	tea "github.com/charmbracelet/bubbletea"

	"cic/ui/internal/display/draw"
	"cic/ui/internal/display/theme"
	"cic/ui/internal/widgets/input"
)

// Field is a prompt for a page's field. It is drawn where the field stands, or as a prompt if that is out of sight.
type Field struct {
	*Prompt
	// Place gives the field's cells on the screen. They are empty if it is out of sight.
	Place func() draw.Rect
	// Send, if set, takes the answer on Ctrl-O, Previous on Shift-Tab, and Next on Tab while there is nothing to complete.
	Send, Previous, Next func(text string) error
	// Step, if set, changes the text for an arrow key. With Sideways, left and right do so too.
	Step     func(text string, cursor, direction int) string
	Sideways bool
	// Aside, if set, draws something more about the text, for the status line.
	Aside func(text string) string
}

// Key implements Overlay.
func (f *Field) Key(key tea.KeyMsg) bool {
	direction := map[tea.KeyType]int{tea.KeyUp: 1, tea.KeyDown: -1}[key.Type]
	if f.Sideways {
		direction += map[tea.KeyType]int{tea.KeyRight: 1, tea.KeyLeft: -1}[key.Type]
	}
	switch {
	case key.Type == tea.KeyCtrlO && f.Send != nil:
		return f.answer(f.Send)
	case key.Type == tea.KeyTab && f.Next != nil && len(f.suggestions) == 0:
		return f.answer(f.Next)
	case key.Type == tea.KeyShiftTab && f.Previous != nil && len(f.suggestions) == 0:
		return f.answer(f.Previous)
	case direction != 0 && f.Step != nil:
		cursor := f.Editor.Cursor()
		f.Editor.SetText(f.Step(f.Editor.Text(), cursor, direction))
		if !f.Sideways {
			f.Editor.SetCursor(cursor)
		}
		f.refresh()
		return false
	}
	return f.Prompt.Key(key)
}

// Click implements Clickable.
func (f *Field) Click(frame draw.Frame, line int) bool {
	return f.Place().W == 0 && f.Prompt.Click(frame, line)
}

// View implements Overlay.
func (f *Field) View(frame draw.Frame) View {
	view := f.Prompt.View(frame)
	for _, extra := range []struct {
		applies bool
		hint    draw.Hint
	}{
		{f.Send != nil, draw.Hint{Key: "Ctrl-O", Does: "set and submit"}},
		{f.Next != nil && len(f.suggestions) == 0, draw.Hint{Key: "Tab", Does: "set, and next field"}},
		{f.Step != nil, draw.Hint{Key: "↑↓", Does: "adjust"}},
	} {
		if extra.applies {
			view.Hints = append(view.Hints, extra.hint)
		}
	}
	note := frame.Safe(f.Message)
	if f.Aside != nil {
		note = f.Aside(f.Editor.Text())
	}
	at := f.Place()
	if at.W == 0 {
		if f.Aside != nil {
			view.Status = note
		}
		return view
	}
	if f.problem != "" {
		note = frame.Paint(theme.Bad, "✗ "+frame.Safe(f.problem))
	}
	view.Status = frame.Paint(theme.Label, " EDIT ") + " " + frame.Paint(theme.Strong, frame.Safe(f.Title)) + "  " + note
	view.Box, view.At = append(InPlace(frame, at, f.Editor, f.Placeholder), SuggestionRows(frame, at.W, f.suggestions, f.chosen)...), &at
	return view
}

// InPlace draws a text in a field's cells, and below them if it needs more.
func InPlace(frame draw.Frame, at draw.Rect, editor *input.Editor, placeholder string) (rows []string) {
	const mostRows = 10
	text, left, right := frame, "[", "]"
	boxed := at.H > 2 // the layout gives a field of several lines a border
	if boxed {
		at.H, left, right = at.H-2, "│ ", " │"
	}
	text.W, text.H, text.Focused = max(1, at.W-draw.Width(left+right)), max(at.H, min(mostRows, frame.H/2)), true
	lines := editor.View(text)
	if editor.Text() == "" {
		lines[0] += frame.Paint(theme.Muted, frame.Safe(placeholder))
	}
	for i := range max(at.H, len(lines)) {
		line := ""
		if i < len(lines) {
			line = lines[i]
		}
		rows = append(rows, frame.Paint(theme.Key, left)+draw.Fit(line, text.W)+frame.Paint(theme.Key, right))
	}
	if boxed {
		rule := strings.Repeat("─", text.W+2)
		rows = slices.Concat([]string{frame.Paint(theme.Key, "┌"+rule+"┐")}, rows, []string{frame.Paint(theme.Key, "└"+rule+"┘")})
	}
	return rows
}

// SuggestionRows draws the suggestions around the chosen one, which is 1 for the first and 0 for none.
func SuggestionRows(frame draw.Frame, width int, all []Suggestion, chosen int) (rows []string) {
	first := max(0, chosen-shownSuggestions)
	frame.W, frame.Focused = width, true
	for i := first; i < min(len(all), first+shownSuggestions); i++ {
		rows = append(rows, draw.Fit(frame.Row(frame.Safe(all[i].Label)+" "+frame.Paint(theme.Muted, frame.Safe(all[i].Note)), i == chosen-1), width))
	}
	return rows
}
