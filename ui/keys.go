package ui

import (
	"slices"
	"strings"

	tea "github.com/charmbracelet/bubbletea"

	"cic/ui/internal/core/action"
	"cic/ui/internal/core/view"
	"cic/ui/internal/display/terminal"
	"cic/ui/internal/widgets/overlay"
)

// altEditing is the keys with Alt that move or delete by words.
var altEditing = []string{"alt+backspace", "alt+left", "alt+right", "alt+delete"}

// meansAlt tells an Alt chord from an Esc and a key that came together.
func (m *model) meansAlt(name string) bool {
	_, bound := m.Actions.Find(name, m.Panes.Focused())
	return bound || m.Overlays.Raw() || slices.Contains(altEditing, name)
}

// key goes to the top overlay, else to an action of the focused pane, else to the pane itself.
func (m *model) key(key tea.KeyMsg) {
	if m.Overlays.Holding() && key.Type != tea.KeyCtrlC {
		m.Overlays.Hold(key)
		return
	} else if m.Overlays.Holding() {
		m.Link.Jobs().Abandon()
		return
	}
	m.Status.Clear()
	m.keyUnbound = false
	m.Overlays.NoteInput()
	a, bound := m.Actions.Find(terminal.KeyName(key), m.Panes.Focused())
	if !bound && !m.Overlays.Raw() {
		key = terminal.Plain(key)
		a, bound = m.Actions.Find(terminal.KeyName(key), m.Panes.Focused())
	}
	top, controlsRecording := m.Overlays.Top(), a.ID == "record" || a.ID == "hold-recording"
	if !controlsRecording || key.Type == tea.KeyRunes && top != nil {
		m.recorder.NoteKey(key)
	}
	takesCommands := top != nil && !m.Overlays.Raw()
	switch {
	case m.Overlays.DropsKeys():
	case takesCommands && key.Type != tea.KeyRunes && controlsRecording:
		m.Run(a)
	case bound && a.Section == action.Yours && m.Overlays.LetsCommandsRun():
		m.Run(a)
	case top != nil && !m.Overlays.TakesChords() && editsNothing(key):
		m.sayUnbound(key)
	case top != nil:
		if key.Type == tea.KeyCtrlC && !m.Overlays.Raw() {
			key = tea.KeyMsg{Type: tea.KeyEsc}
		}
		if top.Key(key) {
			m.Overlays.Dismiss(top)
		}
	case bound && !key.Paste:
		m.Run(a)
	default:
		pane, typed := m.Panes.FocusedPane().Pane.(view.Typed)
		if typed && !editsNothing(key) {
			pane.Key(key)
		} else if isChord := len(key.String()) != 1 && strings.Contains(terminal.KeyName(key), "+"); isChord && !key.Paste {
			m.sayUnbound(key)
		}
	}
}

// editsNothing reports whether a key is a chord that no field or list of the cockpit's own has a use for.
func editsNothing(key tea.KeyMsg) bool {
	editsWords := slices.Contains(altEditing, key.String()) || slices.Contains([]string{"alt+b", "alt+f", "alt+d"}, key.String())
	return key.Type == terminal.KeyChord || key.Alt && !editsWords
}

func (m *model) sayUnbound(key tea.KeyMsg) {
	m.Status.Inform(action.KeyName(terminal.KeyName(key)) + " does nothing here.")
	m.keyUnbound = true
}

// activate does what Enter does to the selected row of the focused pane.
func (m *model) activate() {
	for _, a := range *m.Actions {
		if a.Activates&m.Panes.Focused() != 0 {
			m.Run(a)
			return
		}
	}
}

// filterable is the focused pane, or nil if that has no filter.
func (m *model) filterable() overlay.Filterable {
	pane, _ := m.Panes.FocusedPane().Pane.(overlay.Filterable)
	return pane
}

func (m *model) filter() {
	if v, prepares := m.Panes.ActiveView().(interface{ PrepareFilter() }); prepares {
		v.PrepareFilter()
	}
	if pane := m.filterable(); pane != nil {
		m.Overlays.Push(overlay.NewFilter(pane, m.activate))
	}
}

// back closes the innermost thing.
func (m *model) back() {
	if pane := m.filterable(); pane != nil && pane.Filter() != "" {
		pane.SetFilter("")
		return
	}
	if m.Panes.Zoomed {
		m.Panes.Zoomed = false
		return
	}
	closer, closes := m.Panes.ActiveView().(view.Closer)
	closed := closes && closer.Close() || m.Panes.Cancel()
	if !closed && m.Panes.Focused()&(view.ResultPanes|view.DetailPane|view.StderrPane) != 0 {
		m.Panes.FocusFirst()
	}
}

// interrupt cancels the innermost running thing, and quits only when there is none.
func (m *model) interrupt() {
	if m.commands.Cancel() {
		return
	}
	if m.Link.Jobs().Running() != nil {
		m.Link.Jobs().Abandon()
		return
	}
	cancelled := m.Panes.Cancel()
	switch {
	case cancelled:
	case m.recorder.Running():
		m.recorder.Toggle()
	default:
		m.Loop.Quit()
	}
}
