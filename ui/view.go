package ui

import (
	"cmp"
	"strings"

	"cic/ui/internal/core/view"
	"cic/ui/internal/display/draw"
	"cic/ui/internal/display/terminal"
	"cic/ui/internal/display/theme"
	"cic/ui/internal/widgets/overlay"
)

func (m *model) View() string {
	m.Screen.Show(m.render())
	return ""
}

func (m *model) bodyFrame() draw.Frame { return m.Display.Frame(m.Panes.Body().W, m.Panes.Body().H) }

// render draws the whole screen, and changes nothing.
func (m *model) render() (text string, graphics []terminal.Graphic) {
	width, height, body := m.Panes.Width, m.Panes.Height, m.Panes.Body()
	if width < 1 || height < 1 {
		return "", nil
	}
	rows := make([]string, body.H+3)
	rows[0] = header(m.Env, headerFlags{Recording: m.recorder.Running(), RecordingHeld: m.recorder.Held(), Saving: m.recorder.Progress(), Paused: m.guard.Paused()})
	for _, p := range m.Panes.Shown() {
		for i, row := range m.drawPane(p) {
			if p.Y+i <= body.H {
				rows[p.Y+i] += row
			}
		}
	}

	line := m.Display.Frame(width-2, 1)
	var top overlay.View
	if o := m.Overlays.Top(); o != nil {
		top = o.View(m.bodyFrame())
	} else {
		top.Hints = footer(m.Env)
	}
	status := statusLines(m.Env, line, cmp.Or(m.tabs.Reminder(), m.guard.Reminder(), m.setup.Offer()))
	if !m.keyUnbound && (top.Status != "" || top.Box != nil) {
		status = []string{cmp.Or(top.Status, status[0])}
	}
	for i, text := range status {
		if at := body.H + 2 - len(status) + i; at > 0 {
			rows[at] = draw.Fit(" "+text, width)
		}
	}
	rows[body.H+2] = " " + line.Hints(top.Hints)

	box := top.Place(body)
	draw.Over(rows[:body.H+1], top.Box, box.X, box.Y)
	below := draw.Rect{Y: body.H + 2 - len(status), W: width, H: height}
	return strings.Join(rows[:min(len(rows), height)], "\n"), m.Graphics(box, below)
}

func (m *model) drawPane(p view.Placed) []string {
	outer, inner := m.Display.Frame(p.W, p.H), m.Display.Frame(max(1, p.Inner().W), max(1, p.Inner().H))
	outer.Focused = p.ID == m.Panes.Focused()
	inner.Focused = outer.Focused
	if o := m.Overlays.Top(); o != nil {
		_, filtering := o.(*overlay.Filter)
		outer.Focused, inner.Focused = outer.Focused && !m.Overlays.Covers(), inner.Focused && filtering
	}
	title, note, lines := p.Pane.View(inner)
	rows := draw.Box(outer, title, inner.Paint(theme.Muted, note), lines)
	if pane, marks := p.Pane.(view.Marked); marks {
		if line, shown := pane.Marked(); shown && line >= 0 && line < p.Inner().H {
			draw.Over(rows, []string{outer.Paint(theme.Accent, "▸")}, 1, line+1)
		}
	}
	return rows
}
