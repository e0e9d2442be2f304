package log

import (
	"cic/ui/internal/core/action"
	"cic/ui/internal/core/view"
)

// rawActions are for looking closer: at the messages on the wire, and into a structured result.
func (v *View) rawActions() []action.Action {
	folds := func() string {
		return action.Unless(v.pane().Folds() && !v.pane().Stale, "this result has nothing that folds")
	}
	first := func(word string) func() (string, action.Place) {
		return func() (string, action.Place) { return word, action.First }
	}
	return action.Section(action.Results,
		action.Action{ID: "messages", Keys: action.Keys("m"), Short: "messages", Label: "Show the raw messages, or the bridge's stderr",
			Scope: view.LogPane | view.EntryPane | view.StderrPane, Run: v.toggleMessages},
		action.Action{ID: "fold", Keys: action.Keys("space"), Hint: first("fold"), Label: "Fold or unfold the value at the cursor", Scope: view.ResultPanes,
			Disabled: folds, Run: func() { v.pane().Toggle() }},
		action.Action{ID: "fold-all", Keys: action.Keys("-"), Label: "Fold every value", Scope: view.ResultPanes,
			Disabled: folds, Run: func() { v.pane().Fold() }},
		action.Action{ID: "unfold-all", Keys: action.Keys("+ ="), Label: "Unfold every value", Scope: view.ResultPanes,
			Disabled: folds, Run: func() { v.pane().Unfold() }},
	)
}

func (v *View) toggleMessages() {
	v.showMessages = !v.showMessages
	if v.showMessages {
		v.env.Panes.Show(view.Log, view.StderrPane)
	} else {
		v.env.Panes.Show(view.Log, view.LogPane)
	}
}

func (v *View) lowerPane() view.Pane {
	if v.showMessages {
		return &v.Calls.Messages
	}
	return &v.Calls.Stderr
}
