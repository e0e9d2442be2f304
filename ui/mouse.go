package ui

import (
	tea "github.com/charmbracelet/bubbletea"

	"cic/ui/internal/core/view"
	"cic/ui/internal/widgets/overlay"
)

// mouse goes to the top overlay, else to the header or the pane under it.
func (m *model) mouse(event tea.MouseMsg) {
	if event.Action != tea.MouseActionPress {
		m.drag(event)
		return
	}
	wheel := view.Wheel(event)
	if wheel == 0 && event.Button != tea.MouseButtonLeft && event.Button != tea.MouseButtonRight {
		return
	}
	m.recorder.NoteMouse()
	m.Overlays.NoteInput() // a question must not appear under the second of two clicks
	switch mode, _ := m.Overlays.Top().(*overlay.Mode); {
	case mode != nil && mode.LeftByMouse && !mode.Holding:
		if wheel == 0 {
			m.key(tea.KeyMsg{Type: tea.KeyEsc})
		}
	case m.Overlays.Top() != nil:
		m.mouseOnOverlay(m.Overlays.Top(), event)
		return
	}
	if id, found := viewAt(m.Env, event.X); found && event.Y == 0 && wheel == 0 {
		m.Panes.Activate(id)
	}
	for _, p := range m.Panes.Shown() {
		if p.Contains(event.X, event.Y) {
			m.mouseOnPane(p, event)
		}
	}
}

// drag passes the mouse's moves, and the button's coming up, to the pane in which it went down.
func (m *model) drag(event tea.MouseMsg) {
	for _, p := range m.Panes.Shown() {
		if pane, pointed := p.Pane.(view.Pointed); pointed && p.ID == m.dragged {
			event.X, event.Y = event.X-p.Inner().X, event.Y-p.Inner().Y
			pane.Mouse(event)
		}
	}
	if event.Action == tea.MouseActionRelease {
		m.dragged = 0
	}
}

// mouseOnPane focuses a pane and selects a row. A click on the row that was selected already acts on it.
func (m *model) mouseOnPane(p view.Placed, event tea.MouseMsg) {
	inner, wheel, hadFocus := p.Inner(), view.Wheel(event), m.Panes.Focused() == p.ID
	inside := inner.Contains(event.X, event.Y)
	event.X, event.Y = event.X-inner.X, event.Y-inner.Y
	if wheel == 0 {
		m.Status.Clear()
	}
	switch pane, pointed := p.Pane.(view.Pointed); {
	case pointed && inside:
		m.dragged = p.ID
		if wheel == 0 && p.ID != view.PicturePane { // keys are of more use to the page beside it
			m.Panes.Focus(p.ID)
		}
		pane.Mouse(event)
	case event.Button == tea.MouseButtonRight:
	case wheel != 0 && p.ID&(view.GroupPane|view.FormPane) != 0:
		p.Pane.Move(wheel)
	case wheel != 0:
		p.Pane.Move(3 * wheel)
	default:
		m.Panes.Focus(p.ID)
		rows, hasRows := p.Pane.(view.Rows)
		again := hasRows && inside && rows.Click(event.Y)
		if again && hadFocus {
			m.activate()
		}
	}
}

// mouseOnOverlay treats rows as a pane does. A click beside the box closes it, unless that would answer a question or
// lose text.
func (m *model) mouseOnOverlay(top overlay.Overlay, event tea.MouseMsg) {
	if wheel := view.Wheel(event); wheel != 0 {
		if _, inMode := top.(*overlay.Mode); !inMode {
			top.Key(tea.KeyMsg{Type: map[int]tea.KeyType{-1: tea.KeyUp, 1: tea.KeyDown}[wheel]})
		}
		return
	} else if event.Button != tea.MouseButtonLeft {
		return
	}
	box := top.View(m.bodyFrame()).Place(m.Panes.Body())
	rows, hasRows := top.(overlay.Clickable)
	again := hasRows && box.Inner().Contains(event.X, event.Y) && rows.Click(m.bodyFrame(), event.Y-box.Inner().Y)
	if again {
		m.key(tea.KeyMsg{Type: tea.KeyEnter})
	}
	switch top.(type) {
	case *overlay.Picker, *overlay.Text:
		if !box.Contains(event.X, event.Y) {
			m.Overlays.Dismiss(top)
		}
	}
}
