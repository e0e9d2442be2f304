package ui

import (
	"cic/ui/internal/core/action"
	"cic/ui/internal/core/view"
	"cic/ui/internal/widgets/overlay"
)

// These are the actions that work on whichever pane has the focus. Each view brings its own.

// far is further than any list or text goes.
const far = 1 << 24

func (m *model) filterAction() action.Action {
	hint := func() (string, action.Place) {
		if _, finds := m.filterable().(overlay.Finder); finds {
			return "find", action.Kept
		}
		return "filter", action.Kept
	}
	return action.Action{
		ID: "filter", Keys: action.Keys("/"), Label: "Filter the list, or search the text", Section: action.Everywhere, Scope: view.NotTyping,
		Hint: hint, Run: m.filter,
	}
}

// searcher is a pane that goes from match to match.
type searcher interface{ Next(direction int) }

func (m *model) searchActions() []action.Action {
	const texts = view.ResultPanes | view.DetailPane | view.StderrPane | view.WatchPane
	searching := func() string {
		_, searches := m.filterable().(searcher)
		return action.Unless(searches && m.filterable().Filter() != "", m.Say("there is no search; {filter} starts one"))
	}
	nextHint := func() (string, action.Place) {
		if m.Panes.Focused()&(view.PagePane|view.PicturePane) != 0 {
			return "next match", action.Kept
		}
		return "next", action.Usual
	}
	next := func(direction int) func() { return func() { m.filterable().(searcher).Next(direction) } }
	return action.Section(action.Results,
		action.Action{ID: "next-match", Keys: action.Keys("n"), Hint: nextHint, Label: "Next match", Scope: texts, Borrows: view.PagePane | view.PicturePane, Disabled: searching, Run: next(1)},
		action.Action{ID: "previous-match", Keys: action.Keys("N"), Label: "Previous match", Scope: texts | view.TextPane, Borrows: view.PagePane | view.PicturePane, Disabled: searching, Run: next(-1)},
	)
}

func (m *model) generalActions() []action.Action {
	backHint := func() (string, action.Place) {
		if m.Panes.Focused() == view.FormPane {
			return "close", action.Kept
		}
		if m.Panes.Focused() == view.WatchPane {
			return "stop watching", action.First
		}
		return "", action.Hidden
	}
	return action.Section(action.Everywhere,
		action.Action{ID: "full-urls", Keys: action.Keys("u"), Label: "Show or hide full URLs", Scope: view.NotTyping,
			Run: func() { m.Display.FullURLs = !m.Display.FullURLs }},
		action.Action{ID: "back", Keys: action.Keys("esc"), Hint: backHint, Label: "Close the innermost thing", Scope: view.Everywhere, Run: m.back},
		action.Action{ID: "cancel", Keys: action.Keys("ctrl+c"), Label: "Cancel what is running; quit if nothing is", Scope: view.Everywhere, Run: m.interrupt},
		action.Action{ID: "quit", Keys: action.Keys("q"), Short: "quit", Label: "Quit", Scope: view.NotTyping, Run: m.Loop.Quit},
	)
}

func (m *model) movingActions() []action.Action {
	moving := func(id, keys, label string, run func()) action.Action {
		return action.Action{ID: id, Keys: action.Keys(keys), Label: label, Section: action.Moving, Scope: view.NotTyping, Run: run}
	}
	inForm := func(a action.Action) action.Action {
		a.Scope = view.FormPane
		return a
	}
	to := func(id view.ID) func() {
		return func() {
			m.Panes.Activate(id)
			m.Panes.Zoomed = false
		}
	}
	move := func(rows int) func() { return func() { m.Panes.FocusedPane().Pane.Move(rows) } }
	turn := func(direction int) func() {
		return func() { move(direction * max(1, m.Panes.FocusedPane().Inner().H-1))() }
	}
	return []action.Action{
		moving("view-tabs", "1", "Tabs view", to(view.Tabs)),
		moving("view-page", "2", "Page view", to(view.Page)),
		moving("view-tools", "3", "Tools view", to(view.Tools)),
		moving("view-log", "4", "Log view", to(view.Log)),
		moving("next-pane", "tab right", "Next pane; in a page by itself, the next link or control", func() { m.Panes.Cycle(1) }),
		moving("previous-pane", "shift+tab left", "Previous pane, or link or control", func() { m.Panes.Cycle(-1) }),
		moving("down", "j down", "Down", move(1)),
		moving("up", "k up", "Up", move(-1)),
		inForm(moving("field-down", "down", "Down a line or a field", move(1))),
		inForm(moving("field-up", "up", "Up a line or a field", move(-1))),
		moving("page-down", "pgdown ctrl+d", "Down a page", turn(1)),
		moving("page-up", "pgup ctrl+u", "Up a page", turn(-1)),
		moving("top", "g home", "To the top", move(-far)),
		moving("bottom", "G end", "To the bottom", move(far)),
		moving("zoom", "z", "Give the pane the whole screen, or stop", func() { m.Panes.Zoomed = !m.Panes.Zoomed }),
	}
}
