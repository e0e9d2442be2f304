package help

import (
	"cmp"
	"slices"
	"strings"

	"cic/ui/internal/core/action"
	"cic/ui/internal/core/status"
	"cic/ui/internal/core/view"
	"cic/ui/internal/display/draw"
	"cic/ui/internal/display/theme"
	"cic/ui/internal/widgets/overlay"
	"cic/ui/internal/widgets/pager"
)

const (
	dozen = 12
	// keyWidth is that of the column of keys, and of marks.
	keyWidth = 15
)

// usualIn lists the ids of what people do most in a pane, the most first.
func usualIn(pane view.PaneID) string {
	const results = "filter next-match fold raw copy-result save-result next-image edit-call copy-call fold-all unfold-all zoom back "
	const inPage = "labels filter address page-back reload scroll-down scroll-up next-tab "
	return map[view.PaneID]string{
		view.GroupPane:    "browse open close release next-tab copy-url labels next-pane",
		view.OpenPane:     "tab-menu adopt reopen watch front filter search-tabs mark-tab close-tabs close-duplicates undo-close open put-away restore",
		view.PagePane:     "act labels filter next-control pointer-menu address page-back read-on next-heading article picture select pass-keys next-tab",
		view.TextPane:     "text " + inPage + "zoom",
		view.PicturePane:  "picture act next-control pointer-menu " + inPage + "picture-beside save-picture",
		view.DrawerPane:   "entry filter console network script reload zoom back",
		view.ToolsPane:    "compose filter raw-schema command saved refresh next-pane",
		view.DetailPane:   "compose filter next-match raw-schema zoom back",
		view.LogPane:      "edit-call filter copy-call mark export-shell export-playwright export save-call saved raw messages next-pane",
		view.EntryPane:    results,
		view.ResultPane:   results,
		view.StderrPane:   "filter next-match messages zoom back",
		view.AdoptionPane: "back",
		view.WatchPane:    "back filter next-match page-down page-up",
	}[pane] + " open command view-page view-tabs bridge setup record quit"
}

// Adviser is a view that knows which actions its cursor, or its state, calls for.
type Adviser interface {
	// Advise lists their ids.
	Advise() string
}

// actionsNow picks those that can run at this moment.
func actionsNow(env view.Env) (now []action.Action) {
	focused, ids := env.Panes.Focused(), ""
	if env.Link.NeedsBridge() != "" {
		ids = "reconnect bridge doctor setup "
	}
	if adviser, advises := env.Panes.ActiveView().(Adviser); advises {
		ids += adviser.Advise() + " "
	}
	for id := range strings.FieldsSeq(ids + usualIn(focused)) {
		a := env.Actions.Get(id)
		listed := slices.ContainsFunc(now, func(other action.Action) bool { return other.ID == id })
		hasRoom := !listed && len(now) < dozen
		if hasRoom && hasItsKey(env, a) && a.Reason() == "" {
			now = append(now, a)
		}
	}
	return now
}

func hasItsKey(env view.Env, a action.Action) bool {
	if len(a.Keys) == 0 {
		return false
	}
	owner, found := env.Actions.Find(a.Keys[0], env.Panes.Focused())
	return found && owner.ID == a.ID
}

func entry(head, text string, role theme.Role) pager.Line {
	head = draw.Fit("  "+head, keyWidth) + " "
	return pager.Line{Text: head + text, Head: len(head), HeadRole: role, Hang: true}
}

// showHelp opens on what matters now. The rest is a search away.
func showHelp(env view.Env) {
	lines := []pager.Line{{Text: "Here", Role: theme.Heading}}
	for _, a := range actionsNow(env) {
		does := a.Label
		if a.ID == "act" { // whose hint names the thing
			hint, _ := a.Hint()
			does = cmp.Or(strings.TrimSuffix(status.Sentence(hint), "."), does)
		}
		lines = append(lines, entry(strings.Join(a.KeyNames(), " "), does, theme.Key))
	}
	if marks := marksOnScreen(env); marks != nil {
		lines = append(lines, pager.Line{Text: "Marks on screen", Role: theme.Heading})
		for _, m := range marks {
			lines = append(lines, entry(m.sample, m.means, theme.Accent))
		}
	}
	text := overlay.NewText("Keys", lines)
	text.Search = func(typed string) { palette(env, typed) }
	env.Overlays.Push(text)
}
