package tabs

import (
	"slices"

	"cic/ui/internal/connection/hosts"
	"cic/ui/internal/core/action"
	"cic/ui/internal/core/view"
)

// Actions implements view.View.
func (v *View) Actions() []action.Action {
	openHint := func() (string, action.Place) {
		if v.env.Panes.Active() == view.Tabs || v.env.Link.Current().ID == 0 {
			return "open", action.First
		}
		return "open", action.Usual
	}
	return append(action.Section(action.Tabs, slices.Concat(v.groupActions(), v.listActions(), v.currentTabActions(), v.holds.actions())...),
		action.Action{ID: "open", Keys: action.Keys("o"), Hint: openHint, Label: "Open a URL in a new group tab", Section: action.Everywhere, Scope: view.NotTyping,
			Disabled: v.arrivals.cannotOpen, Run: v.askToOpen})
}

func (v *View) needsEntry() string {
	return action.Unless(v.selected() != nil, v.env.Say("no open tab is selected; {view-tabs} lists them, in the lower pane"))
}

func (v *View) needsCurrent() string {
	return action.Unless(v.env.Link.Current().ID != 0, v.env.Say("the group is empty; {open} opens a tab in it"))
}

// groupActions bring tabs into the group, and take them out.
func (v *View) groupActions() []action.Action {
	// Adopting and reopening are what the view is for, so they show even while the selected tab does not suit them.
	chief := func(word string) func() (string, action.Place) {
		return func() (string, action.Place) {
			if v.cannotWaitForTab() == "" {
				return word, action.Always
			}
			return word, action.Usual
		}
	}
	menuHint := func() (string, action.Place) {
		if entry := v.selected(); entry != nil && len(v.open.marked) == 0 && v.open.inGroup(entry) {
			return "browse", action.Usual
		}
		return "menu", action.Usual
	}
	return []action.Action{
		{ID: "browse", Keys: action.Keys("enter"), Short: "browse", Label: "Browse the current tab", Scope: view.GroupPane,
			Activates: view.GroupPane, Disabled: v.needsCurrent, Run: func() { v.env.Panes.Activate(view.Page) }},
		{ID: "tab-menu", Keys: action.Keys("enter"), Hint: menuHint, Label: "Choose what to do with the selected tab", Scope: view.OpenPane,
			Activates: view.OpenPane, Disabled: v.needsEntry, Run: v.browseOrAsk},
		{ID: "adopt", Keys: action.Keys("a"), Hint: chief("adopt"), Label: "Adopt the tab, with its state", Scope: view.TabPanes,
			Disabled: v.cannotAdopt, Run: v.adoptChosen},
		{ID: "wait-for-tab", Label: "Wait for a tab to be moved into the group", Scope: view.NotTyping,
			Disabled: v.cannotWaitForTab, Run: func() { v.adopt(&adoption{}) }},
		{ID: "reopen", Keys: action.Keys("r"), Hint: chief("reopen"), Label: "Reopen its URL in the group", Scope: view.OpenPane,
			Disabled: v.cannotReopen, Run: v.reopen},
		{ID: "close", Keys: action.Keys("x"), Short: "close", Label: "Close the current tab", Scope: view.GroupPane | view.PagePanes,
			Disabled: v.cannotClose, Run: v.closeCurrent},
	}
}

// listActions work on the marked or the selected open tabs, which stay outside the group.
func (v *View) listActions() []action.Action {
	keys, arrange, sets := action.Keys, arranger{v.tabList}, putAway{v.tabList, v.options.PutAway}
	closer, undoer := closer{v.tabList}, undoer{v.tabList}
	// f labels the links of the current tab until a live row has been chosen here.
	takesF := func() bool {
		entry := v.selected()
		if entry == nil {
			return false
		}
		return v.env.Link.Current().ID == 0 || v.open.choosing && entry.Live() != nil
	}
	actions := []action.Action{
		{ID: "watch", Keys: keys("w"), Short: "watch", Label: "Watch another client's tab", Disabled: v.cannotWatch, Run: v.watch},
		{ID: "front", Keys: keys("f"), Short: "front", Label: "Bring the tab and its window to the front", Borrows: view.OpenPane, Borrowing: takesF,
			Disabled: func() string { return v.needsLive(v.selected()) }, Run: arrange.toFront},
		{ID: "mark-tab", Keys: keys("space"), Short: "mark", Label: "Mark the tab; actions then take all that are marked", Disabled: v.needsEntry, Run: v.open.Mark},
		{ID: "mark-tabs", Keys: keys("*"), Label: "Mark all that match the filter, or unmark them", Disabled: v.needsEntry, Run: v.open.markShown},
		{ID: "close-tabs", Keys: keys("x"), Short: "close", Label: "Close, asking first", Disabled: v.cannotChange, Run: closer.askToClose},
		{ID: "close-duplicates", Keys: keys("X"), Short: "duplicates", Label: "Close the duplicates, showing them first", Disabled: closer.cannotCloseDuplicates, Run: closer.askToCloseDuplicates},
		{ID: "undo-close", Keys: keys("U"), Hint: undoer.hint, Label: "Undo the last closing, move, grouping, pin or adoption", Disabled: undoer.cannotUndo, Run: undoer.undo},
		{ID: "search-tabs", Keys: keys("F"), Short: "search text", Label: "Search the text of all open tabs", Disabled: finder{v.tabList}.cannotSearch, Run: finder{v.tabList}.ask},
		{ID: "put-away", Keys: keys("A"), Label: "Put away: save under a name, and close", Disabled: v.cannotChange, Run: sets.askForName},
		{ID: "restore", Keys: keys("O"), Label: "Restore tabs that were put away, or a last session", Run: sets.askWhich},
		{ID: "tabs-menu", Keys: keys("m"), Label: "Menu for the selected or the marked tabs", Disabled: v.needsEntry, Run: v.showMenu},
		{ID: "pin", Label: "Pin or unpin", Disabled: v.cannotChange, Run: arrange.pin},
		{ID: "mute", Label: "Mute or unmute", Disabled: v.cannotChange, Run: arrange.mute},
		{ID: "sleep", Label: "Put to sleep, to free memory", Disabled: v.cannotChange, Run: v.onChosen("Put %s to sleep", arrange.sleep)},
		{ID: "move-to-window", Label: "Move to a window", Disabled: arrange.cannotMove, Run: v.onChosen("Move %s", arrange.askForWindow)},
		{ID: "move-to-group", Label: "Move to a tab group", Disabled: arrange.cannotMove, Run: v.onChosen("Move %s", arrange.askForGroup)},
		{ID: "copy-links", Keys: keys("Y"), Label: "Copy as Markdown links", Disabled: copier{v.tabList}.cannotCopy, Run: v.onChosen("Copy %s as links", copier{v.tabList}.links)},
		{ID: "sort", Keys: keys("s"), Short: "sort", Label: "Sort by last use, or by window", Run: v.open.toggleOrder},
		{ID: "by-site", Keys: keys("b"), Short: "by site", Label: "Group the list by site, or stop", Run: v.open.toggleSites},
	}
	for i := range actions {
		actions[i].Scope = view.OpenPane
		if actions[i].ID == "undo-close" { // a tab is adopted and closed from the group's pane too
			actions[i].Scope = view.TabPanes
		}
	}
	return actions
}

func (v *View) currentTabActions() []action.Action {
	l := v.env.Link
	return []action.Action{
		{ID: "release", Keys: action.Keys("d"), Short: "release", Label: "Put the current tab back where it was", Scope: view.TabPanes | view.PagePanes,
			Disabled: v.cannotRelease, Run: v.release},
		{ID: "copy-url", Keys: action.Keys("y"), Label: "Copy the full URL", Scope: view.TabPanes | view.PagePanes, Disabled: copier{v.tabList}.cannotCopy, Run: copier{v.tabList}.urls},
		{ID: "next-tab", Keys: action.Keys("]"), Label: "Make the next tab current", Scope: view.NotTyping, Disabled: v.needsCurrent, Run: func() { l.Step(1) }},
		{ID: "previous-tab", Keys: action.Keys("["), Label: "Make the previous tab current", Scope: view.NotTyping, Disabled: v.needsCurrent, Run: func() { l.Step(-1) }},
		{ID: "last-tab", Keys: action.Keys("^"), Label: "Go back to the tab that was current before", Scope: view.NotTyping,
			Disabled: func() string {
				return action.Unless(l.Previous().ID != 0, v.env.Say("no other tab has been current; {next-tab} goes to the next"))
			}, Run: func() { l.MakeCurrent(l.Previous().ID) }},
	}
}

func (v *View) cannotWatch() string {
	entry := v.selected()
	if reason := v.needsLive(entry); reason != "" {
		return reason
	}
	return action.Unless(entry.Client != "" && !v.open.inGroup(entry), "that tab is not in another cic client's group")
}

func (v *View) watch() {
	entry := v.selected()
	v.holds.watched = hosts.Watched{Host: v.sources.hosts.Of(entry.Live().Device), Client: entry.Client, Tab: entry.ID}
	v.options.Watch(v.holds.watched)
}
