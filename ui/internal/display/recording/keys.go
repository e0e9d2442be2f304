package recording

import (
	"cmp"
	"strings"

	tea "github.com/charmbracelet/bubbletea"

	"cic/ui/internal/display/terminal"
)

// NoteKey gives the cockpit's own recording a key, for its tape.
func (r *Recorder) NoteKey(key tea.KeyMsg) {
	r.followSecret()
	switch {
	case r.own == nil:
	case (key.Type == tea.KeyRunes || key.Type == tea.KeySpace) && !key.Alt:
		r.own.Typed(string(key.Runes))
	default:
		r.own.Pressed(nameInTape(terminal.KeyName(key)))
	}
}

// NoteMouse tells that recording that its tape is not the whole story.
func (r *Recorder) NoteMouse() {
	if r.own != nil {
		r.own.Pointed()
	}
}

func nameInTape(name string) string {
	parts := strings.Split(name, "+")
	for i, part := range parts {
		if len(part) > 1 && part[0] <= 'z' {
			parts[i] = cmp.Or(map[string]string{"esc": "Escape", "pgup": "PageUp", "pgdown": "PageDown"}[part], strings.ToUpper(part[:1])+part[1:])
		}
	}
	return strings.Join(parts, "+")
}
