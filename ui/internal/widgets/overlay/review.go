package overlay

import (
	"fmt"

	tea "github.com/charmbracelet/bubbletea"

	"cic/ui/internal/display/draw"
	"cic/ui/internal/display/theme"
)

const reviewWidth = 110

// Review asks before something is done to many things, and lists them. Only y agrees.
type Review struct {
	Title, Message string
	// Row draws one of the Count things, and makes its text safe.
	Row   func(f draw.Frame, i int) string
	Count int
	// Yes is what y does, and No what any refusal does.
	Yes, No string
	Run     func()
	// Refused, if set, is called on any other answer.
	Refused func()

	top int
}

// Key implements Overlay.
func (r *Review) Key(key tea.KeyMsg) bool {
	name := key.String()
	refuses := name == "n" || name == "esc" || name == "enter"
	if name == "y" {
		r.Run()
	} else if refuses && r.Refused != nil {
		r.Refused()
	}
	r.top += motion(key) + map[string]int{"j": 1, "k": -1, "g": -r.Count, "G": r.Count}[name]
	return name == "y" || refuses
}

// parts gives the rows above the list, and how many are left for it.
func (r *Review) parts(inner draw.Frame) (message []string, room int) {
	if r.Message != "" {
		message = append(inner.Paragraph(theme.Plain, inner.Safe(r.Message)), "")
	}
	return message, max(1, min(r.Count, inner.H-len(message)-2))
}

func (r *Review) fit(f draw.Frame) {
	_, room := r.parts(inside(f, reviewWidth))
	r.top = max(0, min(r.top, r.Count-room))
}

// View implements Overlay.
func (r *Review) View(f draw.Frame) View {
	inner := inside(f, reviewWidth)
	rows, room := r.parts(inner)
	for i := r.top; i < min(r.top+room, r.Count); i++ {
		rows = append(rows, r.Row(inner, i))
	}
	hints := []draw.Hint{{Key: "y", Does: r.Yes}, {Key: "n", Does: r.No}}
	rows = append(rows, "", f.Paint(theme.Key, "y")+"  "+r.Yes+"     "+f.Paint(theme.Key, "n")+"  "+r.No)
	note := ""
	if room < r.Count {
		note = fmt.Sprintf("%d to %d of %d", r.top+1, r.top+room, r.Count)
		hints = append(hints, draw.Hint{Key: "↑↓", Does: "scroll"})
	}
	return View{Box: box(inner, r.Title, f.Paint(theme.Muted, note), rows), Hints: hints}
}
