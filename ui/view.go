package ui

import (
	"cmp"
	"strings"

	"cic/ui/internal/bars"
	"cic/ui/internal/draw"
	"cic/ui/internal/overlay"
	"cic/ui/internal/theme"
	"cic/ui/internal/view"
)

func (m *model) View() string { return m.Screen.Show(m.render()) }

func (m *model) bodyFrame() draw.Frame { return m.Display.Frame(m.Panes.Body().W, m.Panes.Body().H) }

// render draws the whole screen, and changes nothing.
func (m *model) render() string {
	width, height, body := m.Panes.Width, m.Panes.Height, m.Panes.Body()
	if width < 1 || height < 1 {
		return ""
	}
	rows := make([]string, body.H+3)
	rows[0] = bars.Header(m.Env, bars.Flags{Recording: m.recorder.Running(), Paused: m.guard.Paused()})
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
		top.Hints = bars.Footer(m.Env)
	}
	status := bars.Status(m.Env, line)
	if top.Status != "" || top.Box != nil {
		status = []string{cmp.Or(top.Status, status[0])}
	}
	for i, text := range status {
		if at := body.H + 2 - len(status) + i; at > 0 {
			rows[at] = draw.Fit(" "+text, width)
		}
	}
	rows[body.H+2] = " " + line.Hints(top.Hints)

	if top.Box != nil {
		at := top.Place(body)
		draw.Over(rows[:body.H+1], top.Box, at.X, at.Y)
	}
	m.PlaceGraphics(rows, top.Box != nil || len(status) > 1)
	return strings.Join(rows[:min(len(rows), height)], "\n")
}

func (m *model) drawPane(p view.Placed) []string {
	outer, inner := m.Display.Frame(p.W, p.H), m.Display.Frame(max(1, p.Inner().W), max(1, p.Inner().H))
	outer.Focused = p.ID == m.Panes.Focused()
	inner.Focused = outer.Focused
	if o := m.Overlays.Top(); o != nil {
		_, filtering := o.(*overlay.Filter)
		_, inMode := o.(*overlay.Mode)
		outer.Focused, inner.Focused = outer.Focused && (filtering || inMode), inner.Focused && filtering
	}
	title, note, lines := p.Pane.View(inner)
	return draw.Box(outer, title, inner.Paint(theme.Muted, note), lines)
}
