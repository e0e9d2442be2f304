package alltabs

import (
	"context"
	"slices"

	"cic/session/builtin/internal/chrome"
	"cic/session/builtin/internal/undo"
	"cic/session/opentabs"
)

// reopen opens the step's tabs that are not open: from the browser's memory, which has their histories and their saved
// groups, or else by their URLs. It returns the match in which they are.
func (e *edit) reopen(ctx context.Context, step *undo.Step, match undo.Match, counts *opentabs.Reopened) (undo.Match, error) {
	if entries := e.entriesOf(ctx, step, match); len(entries) > 0 {
		for _, id := range entries {
			_ = e.link.Call(ctx, nil, "sessions.restore", id) // what is still missing is opened below
		}
		if err := e.refresh(ctx); err != nil {
			return match, err
		}
		match = step.Match(e.Open)
	}
	missing := step.Missing(match)
	if len(missing) == 0 {
		return match, nil
	}
	window := madeWindow{ID: e.someWindow()}
	if window.ID == 0 {
		if err := e.link.Call(ctx, &window, "windows.create", chrome.Object{"focused": false}); err != nil {
			return match, err
		}
	}
	var opened []undo.Tab
	for _, tab := range missing {
		if tab.URL == "" { // it had been closed before the step was undone
			continue
		}
		id, err := e.create(ctx, tab.URL, window.ID)
		switch {
		case err != nil:
			return match, err
		case id == 0:
			counts.Refused++
			continue
		}
		counts.Afresh++
		match.Tabs[tab.ID], opened = chrome.Tab{ID: id, WindowID: window.ID, GroupID: chrome.NoGroup}, append(opened, tab)
		if len(missing) > mostAwake && len(opened) > loadingAtOnce {
			earlier := opened[len(opened)-1-loadingAtOnce].ID
			loaded := match.Tabs[earlier]
			e.unload(ctx, &loaded)
			match.Tabs[earlier] = loaded
		}
	}
	return match, e.refresh(ctx)
}

// entriesOf finds, among the browser's closed windows, those that hold the missing tabs.
func (e *edit) entriesOf(ctx context.Context, step *undo.Step, match undo.Match) (ids []string) {
	missing := step.Missing(match)
	// The user may have opened a saved group again. Restoring it once more would double its tabs.
	groupIsBack := slices.ContainsFunc(step.WholeGroups(), func(group undo.Group) bool { return match.Groups[group.ID] != 0 })
	if len(missing) == 0 || groupIsBack || step.Action != undo.Close {
		return nil
	}
	urls := []string{step.Filler}
	for _, window := range step.Windows {
		if tab := window.Tabs[0]; !hasTabStrip(window.Window) && slices.Contains(missing, tab) {
			urls = append(urls, tab.URL)
		}
	}
	for _, url := range urls {
		if id := e.entryWith(ctx, url); id != "" {
			ids = append(ids, id)
		}
	}
	return ids
}
