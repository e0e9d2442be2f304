package ui

import (
	"cmp"
	"slices"
	"strings"

	"cic/ui/internal/action"
	"cic/ui/internal/draw"
	"cic/ui/internal/overlay"
	"cic/ui/internal/theme"
	"cic/ui/internal/viewer"
)

// help lists every key, beginning with those of the focused pane.
func (m *model) help() {
	var own, others []string
	for _, a := range m.actions {
		if a.Scope&m.focused() != 0 && a.Scope&notTyping != notTyping && !slices.Contains(own, a.Section) {
			own = append(own, a.Section)
		}
		others = append(others, a.Section)
	}
	others = slices.DeleteFunc(slices.Compact(others), func(section string) bool { return slices.Contains(own, section) })
	var lines []viewer.Line
	for _, section := range append(own, others...) {
		lines = append(lines, viewer.Line{}, viewer.Line{Text: section, Role: theme.Heading})
		for _, a := range m.actions {
			if a.Section != section || a.Keys == nil {
				continue
			}
			keys := draw.Fit("  "+strings.Join(a.KeyNames(), " "), 20)
			line := viewer.Line{Text: keys + a.Label, Head: len(keys), HeadRole: theme.Key, Hang: true}
			if reason := m.reasonHere(a); reason != "" {
				line.Text, line.Role = line.Text+" ("+reason+")", theme.Muted
			}
			lines = append(lines, line)
		}
	}
	m.push(overlay.NewText("Keys", lines[1:]))
}

// reasonHere asks only the actions of the focused pane, since the others' reasons assume their own.
func (m *model) reasonHere(a action.Action) string {
	if a.Scope&m.focused() == 0 {
		return ""
	}
	return a.Reason()
}

// palette offers every action by name. One that belongs to another pane goes there first.
func (m *model) palette() {
	var own, general, elsewhere []overlay.Item
	for _, a := range m.actions {
		reason := m.reasonHere(a)
		item := overlay.Item{Label: a.Label, Note: cmp.Or(reason, a.Section), Dim: reason != "", Key: a.KeyName(), Run: func() {
			if m.reach(a.Scope) {
				m.run(a)
			} else {
				m.warn(a.Label + ": the pane for that is not open")
			}
		}}
		switch {
		case a.Scope&m.focused() == 0 || a.Section == moving:
			elsewhere = append(elsewhere, item)
		case a.Scope&notTyping == notTyping:
			general = append(general, item)
		default:
			own = append(own, item)
		}
	}
	m.push(overlay.NewPicker("Every action", slices.Concat(own, general, elsewhere)))
}

// reach moves the focus into a scope, within the present view if it can.
func (m *model) reach(scope action.Scope) bool {
	for _, v := range []view{m.view, tabsView, pageView, toolsView, logView} {
		a := m.arrangement()
		a.view = v
		for _, p := range append([]placed{{id: m.focus[v]}}, a.panes()...) {
			if p.id&scope != 0 && indexOf(a.panes(), p.id) >= 0 {
				m.show(v, p.id)
				return true
			}
		}
	}
	return false
}
