package view

import (
	"cmp"
	"slices"

	"cic/ui/internal/core/action"
	"cic/ui/internal/display/draw"
)

// The size that the whole layout needs, and the width from which more goes side by side.
const (
	FullWidth, FullHeight = 80, 24
	WideWidth             = 130
)

// Manager holds the size of the screen, the view that is showing, and the focus in each view.
type Manager struct {
	Width, Height int
	Zoomed        bool
	// Other is work that belongs to no view. It may be nil.
	Other Worker

	views  []View
	focus  []PaneID
	active ID
}

// Add appends a view, with the pane that has the focus at first.
func (m *Manager) Add(v View, focus PaneID) {
	m.views, m.focus = append(m.views, v), append(m.focus, focus)
}

// Views lists them in the order of their ids.
func (m *Manager) Views() []View { return m.views }

// Active is the view that is showing.
func (m *Manager) Active() ID { return m.active }

// ActiveView is the same view itself.
func (m *Manager) ActiveView() View { return m.views[m.active] }

// Activate shows a view, with the focus where it was.
func (m *Manager) Activate(id ID) { m.active = id }

// Focused is the pane that has the keyboard.
func (m *Manager) Focused() PaneID { return m.focus[m.active] }

// Show shows a view, with the focus on one of its panes.
func (m *Manager) Show(id ID, pane PaneID) { m.active, m.focus[id] = id, pane }

// Focus moves the focus within the view that is showing.
func (m *Manager) Focus(pane PaneID) { m.focus[m.active] = pane }

// Body is the space between the header above and the status line and footer below.
func (m *Manager) Body() draw.Rect { return draw.Rect{Y: 1, W: m.Width, H: max(0, m.Height-3)} }

// Single reports whether only the focused pane shows, because the screen is small or zoomed.
func (m *Manager) Single() bool { return m.Zoomed || m.Width < FullWidth || m.Height < FullHeight }

func (m *Manager) panes(id ID) []Placed { return m.views[id].Arrange(m.Body(), m.focus[id]) }

func indexOf(panes []Placed, scope action.Scope) int {
	return slices.IndexFunc(panes, func(p Placed) bool { return p.ID&scope != 0 })
}

// Shown lists the panes on screen.
func (m *Manager) Shown() []Placed {
	panes := m.panes(m.active)
	if !m.Single() {
		return panes
	}
	only := panes[max(0, indexOf(panes, m.Focused()))]
	only.Rect = m.Body()
	return []Placed{only}
}

// OnScreen reports whether a pane is showing.
func (m *Manager) OnScreen(pane PaneID) bool { return indexOf(m.Shown(), pane) >= 0 }

// FocusedPane is the pane that has the keyboard, as it is placed.
func (m *Manager) FocusedPane() Placed {
	shown := m.Shown()
	return shown[max(0, indexOf(shown, m.Focused()))]
}

// Cycle moves the focus to the next or the previous pane.
func (m *Manager) Cycle(direction int) {
	panes := m.panes(m.active)
	if stepper, steps := panes[0].Pane.(Stepper); steps && len(panes) == 1 {
		stepper.Step(direction)
	}
	m.Focus(panes[(indexOf(panes, m.Focused())+direction+len(panes))%len(panes)].ID)
}

// FocusFirst moves the focus to the view's first pane.
func (m *Manager) FocusFirst() { m.Focus(m.panes(m.active)[0].ID) }

// Reach moves the focus into a scope, within the present view if it can. It reports false if no such pane is open.
func (m *Manager) Reach(scope action.Scope) bool {
	order := []ID{m.active}
	for id := range m.views {
		order = append(order, ID(id))
	}
	for _, id := range order {
		panes := m.panes(id)
		for _, wanted := range []action.Scope{scope & m.focus[id], scope} {
			if at := indexOf(panes, wanted); at >= 0 {
				m.Show(id, panes[at].ID)
				return true
			}
		}
	}
	return false
}

// Update lets every view catch up, keeps the focus on a pane that exists, and fits the panes on screen.
func (m *Manager) Update() {
	for _, v := range m.views {
		v.Update()
	}
	if indexOf(m.panes(m.active), m.Focused()) < 0 {
		m.FocusFirst()
	}
	m.Fit()
}

// Fit tells each pane on screen its size.
func (m *Manager) Fit() {
	for _, p := range m.Shown() {
		p.Pane.Fit(max(1, p.Inner().W), max(1, p.Inner().H))
	}
}

// Progress reports whether any view has work of its own going on, with a line about it if that is out of sight.
func (m *Manager) Progress() (line string, working bool) {
	if m.Other != nil {
		line, working = m.Other.Progress()
	}
	for _, v := range m.views {
		if worker, ok := v.(Worker); ok {
			text, busy := worker.Progress()
			line, working = cmp.Or(line, text), working || busy
		}
	}
	return line, working
}

// Cancel cancels the first thing that any view has running, and reports whether there was one.
func (m *Manager) Cancel() bool {
	for _, v := range m.views {
		if canceller, ok := v.(Canceller); ok && canceller.Cancel() {
			return true
		}
	}
	return false
}
