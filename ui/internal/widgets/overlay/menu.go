package overlay

import (
	tea "github.com/charmbracelet/bubbletea"

	"cic/session/guard"
	"cic/ui/internal/core/action"
	"cic/ui/internal/display/draw"
	"cic/ui/internal/display/theme"
)

const menuWidth = 68

// Choice is one answer in a menu. Run may be nil.
type Choice struct {
	Key, Label string
	Run        func()
}

// Menu asks a question that has a few answers, each with a key. Enter takes the selected one, at first the top one.
type Menu struct {
	Title, Message string
	Choices        []Choice
	// Cancel, if set, is called when the menu closes without an answer.
	Cancel func()
	// ArrowsOnly stops j and k from moving the selection.
	ArrowsOnly bool
	selected   int
}

// Confirm asks before something that cannot be undone. Enter alone declines.
func Confirm(title, message, yes string, run func()) *Menu {
	return &Menu{Title: title, Message: message, Choices: []Choice{{"n", "No", nil}, {"y", yes, run}}}
}

// Key implements Overlay.
func (m *Menu) Key(key tea.KeyMsg) bool {
	for i, choice := range m.Choices {
		if key.String() == choice.Key || key.Type == tea.KeyEnter && i == m.selected {
			if choice.Run != nil {
				choice.Run()
			}
			return true
		}
	}
	if key.Type == tea.KeyEsc && m.Cancel != nil {
		m.Cancel()
	}
	step := motion(key)
	if !m.ArrowsOnly {
		step += map[string]int{"j": 1, "k": -1}[key.String()]
	}
	m.selected = max(0, min(m.selected+step, len(m.Choices)-1))
	return key.Type == tea.KeyEsc
}

// Click implements Clickable.
func (m *Menu) Click(f draw.Frame, line int) (again bool) {
	inner := inside(f, menuWidth)
	if i := line + m.scrolled(inner) - len(m.message(inner)); i >= 0 && i < len(m.Choices) {
		again, m.selected = m.selected == i, i
	}
	return again
}

// scrolled is how many rows lie above a box that is too low for all of them.
func (m *Menu) scrolled(inner draw.Frame) int {
	return max(0, len(m.message(inner))+m.selected+1-inner.H)
}

// message is the rows above the choices.
func (m *Menu) message(inner draw.Frame) []string {
	if m.Message == "" {
		return nil
	}
	rows := inner.Paragraph(theme.Plain, guard.Text(guard.ShortURLs(m.Message)))
	if room := max(1, inner.H-len(m.Choices)-1); len(rows) > room {
		rows = append(rows[:room-1], "…")
	}
	return append(rows, "")
}

// View implements Overlay.
func (m *Menu) View(f draw.Frame) View {
	inner := inside(f, menuWidth)
	rows := m.message(inner)
	for i, choice := range m.Choices {
		rows = append(rows, inner.Row(f.Paint(theme.Key, action.KeyName(choice.Key))+"  "+choice.Label, i == m.selected))
	}
	return View{Box: box(inner, m.Title, "", rows[m.scrolled(inner):]), Hints: []draw.Hint{{Key: "Enter", Does: "choose"}, {Key: "Esc", Does: "cancel"}}}
}
