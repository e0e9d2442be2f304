// Package help shows the action table: as the keys that matter now, and as a palette.
package help

import (
	"cmp"
	"slices"

	"cic/ui/internal/core/action"
	"cic/ui/internal/core/view"
	"cic/ui/internal/widgets/overlay"
)

// Actions open the palette and the list of keys.
func Actions(env view.Env) []action.Action {
	return action.Section(action.Everywhere,
		action.Action{ID: "palette", Keys: action.Keys("ctrl+p"), Short: "actions", Label: "Every action, by name", Scope: view.Everywhere,
			Run: func() { palette(env, "") }},
		action.Action{ID: "help", Keys: action.Keys("?"), Label: "Help", Scope: view.NotTyping,
			Hint: func() (string, action.Place) { return "help", action.Kept }, Run: func() { showHelp(env) }},
	)
}

// reasonHere asks only the actions of the focused pane, since the others' reasons assume their own.
func reasonHere(env view.Env, a action.Action) string {
	if a.Scope&env.Panes.Focused() == 0 {
		return ""
	}
	return a.Reason()
}

// palette offers every action by name. One that belongs to another pane goes there first.
func palette(env view.Env, typed string) {
	var own, general, elsewhere []overlay.Item
	for _, a := range *env.Actions {
		reason := reasonHere(env, a)
		item := overlay.Item{Label: a.Label, Note: cmp.Or(reason, a.Section), Dim: reason != "", Key: a.KeyName(), Also: a.ID + " " + a.KeyName(), Run: func() {
			if env.Panes.Reach(a.Scope) {
				env.Run(a)
			} else {
				env.Status.Warn(a.Label + ": the pane for that is not open. Open it first")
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
	env.Overlays.Push(overlay.NewPicker("Every action", slices.Concat(own, general, elsewhere)).Typed(typed))
}
