package ui

import (
	"os"
	"slices"
	"strconv"
	"strings"
	"testing"

	"cic/ui/internal/core/action"
	"cic/ui/internal/core/view"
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
	m, err := newModel(Options{Keys: keys}, realSystem())
	return *m.Actions, err
}

func TestReleasedKeysRunTheSameActions(t *testing.T) {
	table, err := bound(t, nil)
	if err != nil {
		t.Fatal(err)
	}
	for _, old := range promisedKeys(t) {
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

// promisedKeys has a line for each action of the first release: its id, its scope and its keys.
func promisedKeys(t *testing.T) (table action.Table) {
	text, err := os.ReadFile("testdata/promised-keys.txt")
	if err != nil {
		t.Fatal(err)
	}
	for line := range strings.Lines(string(text)) {
		words := strings.Fields(line)
		scope, _ := strconv.ParseUint(words[1], 0, 32)
		table = append(table, action.Action{ID: words[0], Scope: action.Scope(scope), Keys: action.Keys(strings.Join(words[2:], " "))})
	}
	return table
}

func TestAUsersKeyWinsOverAnyDefault(t *testing.T) {
	defaults, _ := bound(t, nil)
	var keys []string
	for _, a := range defaults {
		keys = append(keys, a.Keys...)
	}
	slices.Sort(keys)
	for _, key := range slices.Compact(keys) {
		for _, old := range promisedKeys(t) {
			binding, table := map[string]string{old.ID: key}, slices.Clone(defaults)
			if err := table.Rebind(binding, view.FormPane); err != nil {
				if !strings.Contains(err.Error(), "would be typed into the field") {
					t.Errorf("%v: %v", binding, err)
				}
				continue
			}
			for _, pane := range panesOf(table.Get(old.ID).Scope) {
				if now, _ := table.Find(key, pane); now.ID != old.ID {
					t.Errorf("with %v, the key runs %q in pane %#x", binding, now.ID, pane)
				}
			}
		}
	}
}
