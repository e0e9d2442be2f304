package overlay

import (
	"fmt"

	tea "github.com/charmbracelet/bubbletea"

	"cic/ui/internal/display/draw"
	"cic/ui/internal/display/theme"
)

// ListPrompt is a Review that is agreed to by typing a text: it lists the things above a Prompt's field.
type ListPrompt struct {
	Prompt *Prompt
	// Row draws one of the Count things, and makes its text safe.
	Row   func(f draw.Frame, i int) string
	Count int

	top int
}

// Key implements Overlay.
func (l *ListPrompt) Key(key tea.KeyMsg) bool {
	if rows := motion(key); rows != 0 {
		l.top += rows
		return false
	}
	return l.Prompt.Key(key)
}

// parts gives the rows above and below the list, and how many are left for it.
func (l *ListPrompt) parts(inner draw.Frame) (above, below []string, room int) {
	above, below = append(l.Prompt.message(inner), ""), append([]string{""}, l.Prompt.field(inner, 1)...)
	return above, below, max(1, min(l.Count, inner.H-len(above)-len(below)))
}

func (l *ListPrompt) fit(f draw.Frame) {
	_, _, room := l.parts(inside(f, reviewWidth))
	l.top = max(0, min(l.top, l.Count-room))
}

// View implements Overlay.
func (l *ListPrompt) View(f draw.Frame) View {
	inner := inside(f, reviewWidth)
	rows, below, room := l.parts(inner)
	for i := l.top; i < min(l.top+room, l.Count); i++ {
		rows = append(rows, l.Row(inner, i))
	}
	hints, note := []draw.Hint{{Key: "Enter", Does: l.Prompt.Verb}, {Key: "Esc", Does: "cancel"}}, ""
	if room < l.Count {
		note = fmt.Sprintf("%d to %d of %d", l.top+1, l.top+room, l.Count)
		hints = append(hints, draw.Hint{Key: "↑↓", Does: "scroll"})
	}
	return View{Box: box(inner, l.Prompt.Title, f.Paint(theme.Muted, note), append(rows, below...)), Hints: hints}
}
