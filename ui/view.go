package ui

import (
	"cmp"
	"slices"
	"strings"

	"cic/ui/internal/draw"
	"cic/ui/internal/overlay"
	"cic/ui/internal/theme"
)

func (m *model) frame(width, height int) draw.Frame {
	return draw.Frame{Theme: m.theme, W: width, H: height, FullURLs: m.fullURLs, Masked: m.recording.masks()}
}

func (m *model) View() string {
	m.screen.show(m.render())
	return frameMarker
}

func (m *model) render() string {
	if m.width < 1 || m.height < 1 {
		return ""
	}
	a := m.arrangement()
	body := a.body()
	rows := make([]string, body.H+3)
	rows[0], _ = m.header()
	for _, p := range a.shown() {
		for i, row := range m.drawPane(p) {
			if p.Y+i <= body.H {
				rows[p.Y+i] += row
			}
		}
	}

	line := m.frame(m.width-2, 1)
	top := overlay.View{Hints: m.footer()}
	if o := m.topOverlay(); o != nil {
		top = o.View(m.frame(body.W, body.H))
	}
	status := m.status(line)
	if top.Status != "" || top.Box != nil {
		status = []string{cmp.Or(top.Status, status[0])}
	}
	for i, text := range status {
		if at := body.H + 2 - len(status) + i; at > 0 {
			rows[at] = draw.Fit(" "+text, m.width)
		}
	}
	rows[body.H+2] = " " + line.Hints(top.Hints)

	if top.Box != nil {
		at := top.Place(body)
		draw.Over(rows[:body.H+1], top.Box, at.X, at.Y)
	}
	m.placeGraphics(rows, top.Box != nil || len(status) > 1)
	return strings.Join(rows[:min(len(rows), m.height)], "\n")
}

func (m *model) drawPane(p placed) []string {
	outer, inner := m.frame(p.W, p.H), m.frame(max(1, p.Inner().W), max(1, p.Inner().H))
	outer.Focused = p.id == m.focused()
	inner.Focused = outer.Focused
	if o := m.topOverlay(); o != nil {
		_, filtering := o.(*overlay.Filter)
		_, inMode := o.(*overlay.Mode)
		outer.Focused, inner.Focused = outer.Focused && (filtering || inMode), inner.Focused && filtering
	}
	title, note, lines := m.pane(p.id).View(inner)
	return draw.Box(outer, title, inner.Paint(theme.Muted, note), lines)
}

// header also returns the column at which each view's name ends, for the mouse.
func (m *model) header() (string, []int) {
	f := m.frame(m.width, 1)
	var names []string
	for v := range viewCount {
		key := m.actions.Get("view-" + strings.ToLower(v.String())).KeyName()
		switch {
		case v == m.view && f.Colour():
			names = append(names, f.Paint(theme.Badge, " "+key+" "+v.String()+" "))
		case v == m.view:
			names = append(names, f.Paint(theme.Badge, "["+key+" "+v.String()+"]"))
		case m.width < 70:
			names = append(names, " "+f.Paint(theme.Key, key)+" ")
		default:
			names = append(names, " "+f.Paint(theme.Key, key)+" "+v.String()+" ")
		}
	}
	views := strings.Join(names, "") + " "
	edges := []int{m.width - draw.Width(views)}
	for _, name := range names {
		edges = append(edges, edges[len(edges)-1]+draw.Width(name))
	}
	return draw.Spread(" "+f.Paint(theme.Strong, "cic")+"  "+m.connection(f), m.flags(f)+views, m.width), edges
}

func (m *model) connection(f draw.Frame) string {
	l := m.link
	role, symbol, detail := theme.Good, "●", cmp.Or(l.server.Title, l.server.Name)
	switch {
	case l.state == connecting:
		role, symbol, detail = theme.Warning, "○", "connecting"
	case l.state == held:
		role, symbol, detail = theme.Warning, "?", "outcome unknown"
	case l.state == noBrowserBehind:
		role, symbol, detail = theme.Bad, "✗", "not connected"
	case l.state == down:
		role, symbol, detail = theme.Bad, "✗", "disconnected"
	case l.pollErr != nil:
		role, symbol, detail = theme.Warning, "⚠", "poll failed: "+l.pollErr.Error()
	}
	text := f.Paint(role, symbol+" "+f.Safe(l.name))
	if role == theme.Good {
		role = theme.Muted
	}
	if detail != "" {
		text += f.Paint(role, " · "+f.Safe(detail))
	}
	return text
}

// flags are the states that the user must not lose sight of.
func (m *model) flags(f draw.Frame) (text string) {
	if m.recording.recorder != nil {
		text += f.Paint(theme.Bad, "● REC") + " "
	}
	if m.paused {
		text += f.Paint(theme.Label, " PAUSED ") + " "
	}
	if m.fullURLs {
		text += f.Paint(theme.Warning, "full URLs") + " "
	}
	return text
}

// footer lists the view's own actions and then the general ones. The most general always stay in sight.
func (m *model) footer() []draw.Hint {
	home := m.view.String()
	var first, rest, kept []draw.Hint
	for _, a := range m.actions {
		hint, general := draw.Hint{Key: a.KeyName(), Does: a.Short}, a.Scope&notTyping == notTyping
		switch {
		case a.Short == "" || a.Scope&m.focused() == 0:
		// These two are what the Tabs view is for, so they show even while the selected tab does not suit them.
		case a.Reason() != "" && (a.ID != "adopt" && a.ID != "reopen" || m.cannotWaitForTab() != ""):
		case a.ID == "filter" || a.ID == "help" || a.ID == "command" && m.view == tabsView || a.ID == "back" && m.focused() == formPane:
			kept = append(kept, hint)
		case a.ID == "open" && (m.view == tabsView || m.currentTab().ID == 0):
			first = slices.Insert(first, 0, hint)
		case a.Section == home && m.focused()&resultPanes == 0:
			first = append(first, hint)
		case !general || a.Section == anywhere && a.ID != "back":
			rest = append(rest, hint)
		}
	}
	room := m.width
	overflows := func(h draw.Hint) bool {
		room -= draw.Width(h.Key+h.Does) + 3
		return room < 0
	}
	kept = slices.DeleteFunc(kept, overflows)
	return append(slices.DeleteFunc(append(first, rest...), overflows), kept...)
}
