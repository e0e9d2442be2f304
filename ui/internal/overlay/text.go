package overlay

import (
	tea "github.com/charmbracelet/bubbletea"

	"cic/ui/internal/draw"
	"cic/ui/internal/viewer"
)

const textWidth = 100

// Text is a page to read, such as the help.
type Text struct {
	Title string
	viewer.Viewer
}

// NewText opens at the top of the lines.
func NewText(title string, lines []viewer.Line) *Text {
	t := &Text{Title: title}
	t.Show(lines)
	return t
}

// Key implements Overlay.
func (t *Text) Key(key tea.KeyMsg) bool {
	name := key.String()
	t.Move(motion(key) + map[string]int{"j": 1, "k": -1, " ": 10, "g": -1 << 20, "home": -1 << 20, "G": 1 << 20, "end": 1 << 20}[name])
	return name == "esc" || name == "enter" || name == "q" || name == "?"
}

func (t *Text) fit(f draw.Frame) {
	inner := inside(f, textWidth)
	t.Fit(inner.W, inner.H)
}

// View implements Overlay.
func (t *Text) View(f draw.Frame) View {
	inner := inside(f, textWidth)
	rows := t.Viewer.View(inner)
	return View{Box: box(inner, t.Title, t.Note(inner), rows), Hints: []draw.Hint{{Key: "↑↓", Does: "scroll"}, {Key: "Esc", Does: "close"}}}
}
