package overlay

import (
	"strings"

	tea "github.com/charmbracelet/bubbletea"

	"cic/ui/internal/display/draw"
	"cic/ui/internal/widgets/pager"
)

const textWidth = 100

// Text is a page to read, such as the help.
type Text struct {
	Title string
	pager.Pager
	// Search, if set, takes over from the text when something is typed.
	Search func(typed string)
	// yes says what agree does. Both are set for a text that asks for consent.
	yes   string
	agree func()
}

// NewText opens at the top of the lines.
func NewText(title string, lines []pager.Line) *Text {
	t := &Text{Title: title}
	t.Show(lines)
	return t
}

// Agreeing makes y run a function, once the end of the text is in sight.
func (t *Text) Agreeing(does string, agree func()) *Text {
	t.yes, t.agree = does, agree
	return t
}

// Key implements Overlay.
func (t *Text) Key(key tea.KeyMsg) bool {
	name := key.String()
	answers := name == "n" || name == "y" && t.AtEnd()
	if t.agree != nil && answers {
		if name == "y" {
			t.agree()
		}
		return true
	}
	closes := name == "q" || name == "?"
	if t.Search != nil && key.Type == tea.KeyRunes && !closes {
		t.Search(strings.TrimPrefix(string(key.Runes), "/"))
		return true
	}
	t.Move(motion(key) + map[string]int{"j": 1, "k": -1, " ": 10, "g": -1 << 20, "home": -1 << 20, "G": 1 << 20, "end": 1 << 20}[name])
	return closes || name == "esc" || name == "enter"
}

func (t *Text) fit(f draw.Frame) {
	inner := inside(f, textWidth)
	t.Fit(inner.W, inner.H)
}

// View implements Overlay.
func (t *Text) View(f draw.Frame) View {
	inner := inside(f, textWidth)
	rows := t.Pager.View(inner)
	hints := []draw.Hint{{Key: "↑↓", Does: "scroll"}, {Key: "Esc", Does: "close"}}
	switch {
	case t.Search != nil:
		hints = append([]draw.Hint{{Key: "/", Does: "or any word searches all actions"}}, hints...)
	case t.agree != nil && t.AtEnd():
		hints = []draw.Hint{{Key: "y", Does: t.yes}, {Key: "n", Does: "do not"}}
	case t.agree != nil:
		hints[0].Does = "read to the end first"
	}
	return View{Box: box(inner, t.Title, t.Note(inner), rows), Hints: hints}
}
