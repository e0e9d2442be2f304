package ui

import (
	"slices"
	"testing"

	"cic/ui/internal/action"
	"cic/ui/internal/view"
)

func panesOf(scope action.Scope) (panes []view.PaneID) {
	for pane := view.GroupPane; pane <= scope; pane <<= 1 {
		if scope&pane != 0 {
			panes = append(panes, pane)
		}
	}
	return panes
}

func bound(t *testing.T, keys map[string]string) (action.Table, error) {
	t.Helper()
	m, err := newModel(Options{Keys: keys}, realWorld())
	return *m.Actions, err
}

func TestReleasedKeysRunTheSameActions(t *testing.T) {
	table, err := bound(t, nil)
	if err != nil {
		t.Fatal(err)
	}
	for _, old := range action.Released() {
		if table.Get(old.ID).Scope&old.Scope != old.Scope {
			t.Errorf("%s has gone from a pane", old.ID)
		}
		for _, pane := range panesOf(old.Scope) {
			for _, key := range old.Keys {
				if now, _ := table.Find(key, pane); now.ID != old.ID {
					t.Errorf("%q ran %s in pane %#x, and now runs %q", key, old.ID, pane, now.ID)
				}
			}
		}
	}
}

// Every binding that the first release took must still be taken, and run its action wherever it did.
func TestAUsersKeyWinsOverADefaultAddedLater(t *testing.T) {
	defaults, _ := bound(t, nil)
	var keys []string
	for _, a := range defaults {
		keys = append(keys, a.Keys...)
	}
	slices.Sort(keys)
	for _, key := range slices.Compact(keys) {
		for _, old := range action.Released() {
			binding := map[string]string{old.ID: key}
			if slices.Clone(action.Released()).Rebind(binding, view.FormPane) != nil {
				continue
			}
			table := slices.Clone(defaults)
			if err := table.Rebind(binding, view.FormPane); err != nil {
				t.Errorf("%v: %v", binding, err)
			}
			for _, pane := range panesOf(old.Scope & table.Get(old.ID).Scope) {
				if now, _ := table.Find(key, pane); now.ID != old.ID {
					t.Errorf("with %v, the key runs %q in pane %#x", binding, now.ID, pane)
				}
			}
		}
	}
}
