package overlay

import (
	tea "github.com/charmbracelet/bubbletea"

	"cic/ui/internal/display/draw"
	"cic/ui/internal/display/theme"
	"cic/ui/internal/widgets/input"
)

// Mode takes the keyboard without covering anything. The status line names it.
type Mode struct {
	// Title, if set, names what the mode is at.
	Name, Title, Message string
	Hints                []draw.Hint
	Handle               func(tea.KeyMsg) (done bool)
	// Private is set while the keys may be a password.
	Private bool
	// Raw takes every key as it was pressed: Ctrl-C is no Esc, Alt is no Esc and a key, and no key starts a recording.
	Raw bool
	// Chords takes those too that no field of the cockpit's own has a use for, such as Shift-Enter.
	Chords bool
	// Commands leaves the keys of the user's own commands to those.
	Commands bool
	// Holding has the keys wait, in their order, until it is unset or the mode has gone.
	Holding bool
	// LeftByMouse lets a click end the mode as Esc would, and then do what it does.
	LeftByMouse bool
	// Box, if set, may give rows to draw at a place on the screen.
	Box func(draw.Frame) (rows []string, at draw.Rect)
}

// Secret reports whether what is being typed may be a password.
func (m *Mode) Secret() bool { return m.Private || m.Holding }

// Key implements Overlay.
func (m *Mode) Key(key tea.KeyMsg) bool { return m.Handle(key) }

// View implements Overlay.
func (m *Mode) View(f draw.Frame) View {
	view := View{Status: f.Paint(theme.Label, " "+m.Name+" ") + " ", Hints: m.Hints}
	if m.Title != "" {
		view.Status += f.Paint(theme.Strong, f.Safe(m.Title)) + "  "
	}
	view.Status += f.Safe(m.Message)
	if m.Box != nil {
		rows, at := m.Box(f)
		view.Box, view.At = rows, &at
	}
	return view
}

// Filterable is a pane that narrows or searches as the user types.
type Filterable interface {
	Filter() string
	SetFilter(string)
	Move(rows int)
}

// Finder is a Filterable that finds in place, and knows what Enter will do to its best match.
type Finder interface {
	Next(direction int)
	// EnterHint is empty while nothing matches.
	EnterHint() string
	// OnControl reports whether the match is something to act on. On any other, Enter only stays there.
	OnControl() bool
	// Abandon ends the search, and goes back to where it began.
	Abandon()
}

// Filter types a pane's filter on the status line.
type Filter struct {
	pane   Filterable
	editor *input.Editor
	accept func()
}

// NewFilter calls accept on Enter.
func NewFilter(pane Filterable, accept func()) *Filter {
	pane.SetFilter("")
	return &Filter{pane, input.New(""), accept}
}

// Key implements Overlay.
func (o *Filter) Key(key tea.KeyMsg) bool {
	finder, finds := o.pane.(Finder)
	switch {
	case key.Type == tea.KeyEsc && finds:
		finder.Abandon()
	case key.Type == tea.KeyEsc:
		o.pane.SetFilter("")
	case key.Type == tea.KeyEnter:
		// A pane drops its filter when it shows something new, and the selection is then no match at all.
		if o.pane.Filter() != o.editor.Text() {
			o.pane.SetFilter(o.editor.Text())
			return false
		}
		// Staying open keeps what is typed next, for a match that never came, from running as commands.
		if rows, isList := o.pane.(interface{ Len() int }); isList && rows.Len() == 0 {
			return false
		}
		if !finds || finder.OnControl() {
			o.accept()
		}
	case key.Type == tea.KeyTab:
	case motion(key) != 0 && finds:
		finder.Next(max(-1, min(motion(key), 1)))
		return false
	case motion(key) != 0:
		o.pane.Move(motion(key))
		return false
	default:
		o.editor.Key(key)
		o.pane.SetFilter(o.editor.Text())
		return false
	}
	return true
}

// View implements Overlay.
func (o *Filter) View(f draw.Frame) View {
	f.W, f.H, f.Focused = f.W-4, 1, true
	hints := []draw.Hint{
		{Key: "Enter", Does: "take the best match"}, {Key: "↑↓", Does: "move"}, {Key: "Tab", Does: "keep the filter"}, {Key: "Esc", Does: "clear"},
	}
	if finder, finds := o.pane.(Finder); finds {
		hints[0].Does, hints[1].Does, hints[2].Does = f.Safe(finder.EnterHint()), "other matches", "stay there"
		if hints[0].Does == "" {
			hints = hints[3:]
		}
	}
	return View{Status: f.Paint(theme.Key, "/ ") + o.editor.View(f)[0], Hints: hints}
}
