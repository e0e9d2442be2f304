// Package help shows the action table: as a list of keys, and as a palette.
package help

import (
	"cmp"
	"slices"
	"strings"

	"cic/ui/internal/action"
	"cic/ui/internal/draw"
	"cic/ui/internal/overlay"
	"cic/ui/internal/theme"
	"cic/ui/internal/view"
	"cic/ui/internal/viewer"
)

// Actions open the palette and the list of keys.
func Actions(env view.Env) []action.Action {
	return action.Section(action.Everywhere,
		action.Action{ID: "palette", Keys: action.Keys("ctrl+p"), Short: "actions", Label: "Every action, by name", Scope: view.Everywhere,
			Run: func() { palette(env) }},
		action.Action{ID: "help", Keys: action.Keys("?"), Label: "Help", Scope: view.NotTyping,
			Hint: func() (string, action.Place) { return "help", action.Kept }, Run: func() { listKeys(env) }},
	)
}

// listKeys lists every key, beginning with those of the focused pane.
func listKeys(env view.Env) {
	var own, others []string
	for _, a := range *env.Actions {
		if a.Scope&env.Panes.Focused() != 0 && !view.General(a) && !slices.Contains(own, a.Section) {
			own = append(own, a.Section)
		}
		others = append(others, a.Section)
	}
	others = slices.DeleteFunc(slices.Compact(others), func(section string) bool { return slices.Contains(own, section) })
	var lines []viewer.Line
	for _, section := range append(own, others...) {
		lines = append(lines, viewer.Line{}, viewer.Line{Text: section, Role: theme.Heading})
		for _, a := range *env.Actions {
			if a.Section != section || len(a.Keys) == 0 {
				continue
			}
			keys := draw.Fit("  "+strings.Join(a.KeyNames(), " "), 20)
			line := viewer.Line{Text: keys + a.Label, Head: len(keys), HeadRole: theme.Key, Hang: true}
			if reason := reasonHere(env, a); reason != "" {
				line.Text, line.Role = line.Text+" ("+reason+")", theme.Muted
			}
			lines = append(lines, line)
		}
	}
	env.Overlays.Push(overlay.NewText("Keys", lines[1:]))
}

// reasonHere asks only the actions of the focused pane, since the others' reasons assume their own.
func reasonHere(env view.Env, a action.Action) string {
	if a.Scope&env.Panes.Focused() == 0 {
		return ""
	}
	return a.Reason()
}

// palette offers every action by name. One that belongs to another pane goes there first.
func palette(env view.Env) {
	var own, general, elsewhere []overlay.Item
	for _, a := range *env.Actions {
		reason := reasonHere(env, a)
		item := overlay.Item{Label: a.Label, Note: cmp.Or(reason, a.Section), Dim: reason != "", Key: a.KeyName(), Run: func() {
			if env.Panes.Reach(a.Scope) {
				env.Run(a)
			} else {
				env.Status.Warn(a.Label + ": the pane for that is not open")
			}
		}}
		switch {
		case a.Scope&env.Panes.Focused() == 0 || a.Section == action.Moving:
			elsewhere = append(elsewhere, item)
		case view.General(a):
			general = append(general, item)
		default:
			own = append(own, item)
		}
	}
	env.Overlays.Push(overlay.NewPicker("Every action", slices.Concat(own, general, elsewhere)))
}
