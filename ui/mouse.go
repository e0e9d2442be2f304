package ui

import (
	"slices"
	"time"

	tea "github.com/charmbracelet/bubbletea"

	"cic/ui/internal/overlay"
)

func (m *model) mouse(event tea.MouseMsg) {
	wheel := map[tea.MouseButton]int{tea.MouseButtonWheelUp: -1, tea.MouseButtonWheelDown: 1}[event.Button]
	if event.Action != tea.MouseActionPress || wheel == 0 && event.Button != tea.MouseButtonLeft {
		return
	}
	m.lastKey = time.Now() // a question must not appear under the second of two clicks
	if top := m.topOverlay(); top != nil {
		if _, inMode := top.(*overlay.Mode); wheel == 0 {
			m.clickOverlay(top, event.X, event.Y)
		} else if !inMode {
			top.Key(tea.KeyMsg{Type: map[int]tea.KeyType{-1: tea.KeyUp, 1: tea.KeyDown}[wheel]})
		}
		return
	}
	if event.Y == 0 && wheel == 0 {
		_, edges := m.header()
		if i, _ := slices.BinarySearch(edges, event.X+1); i > 0 && i < len(edges) {
			m.view = view(i - 1)
		}
	}
	for _, p := range m.arrangement().shown() {
		switch inner := p.Inner(); {
		case !p.Contains(event.X, event.Y):
		case wheel != 0 && p.id&(groupPane|formPane) != 0:
			m.pane(p.id).Move(wheel)
		case wheel != 0:
			m.pane(p.id).Move(3 * wheel)
		default:
			m.click(p.id, event.X-inner.X, event.Y-inner.Y, inner.Contains(event.X, event.Y))
		}
	}
}

// click focuses a pane and selects a row. A click on the row that was selected already acts on it.
func (m *model) click(id paneID, column, line int, inside bool) {
	hadFocus := m.focused() == id
	m.notice = notice{}
	if id == shotPane && inside {
		m.clickPicture(column, line)
		return
	}
	m.focus[m.view] = id
	if pane, ok := m.pane(id).(interface{ Click(line int) bool }); ok && inside && pane.Click(line) && hadFocus {
		m.activate()
	}
}

// clickOverlay treats rows as click does. A click beside the box closes it, unless that would answer a question or lose text.
func (m *model) clickOverlay(top overlay.Overlay, x, y int) {
	body := m.arrangement().body()
	box := top.View(m.frame(body.W, body.H)).Place(body)
	if rows, ok := top.(overlay.Clickable); ok && box.Inner().Contains(x, y) && rows.Click(y-box.Inner().Y) {
		m.key(tea.KeyMsg{Type: tea.KeyEnter})
	}
	switch top.(type) {
	case *overlay.Picker, *overlay.Text:
		if !box.Contains(x, y) {
			m.dismiss(top)
		}
	}
}
