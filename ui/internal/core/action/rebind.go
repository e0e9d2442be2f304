package action

import (
	"fmt"
	"maps"
	"slices"
	"strings"
	"unicode/utf8"

	"cic/ui/internal/display/terminal"
)

// Rebind gives actions the keys from the config, and then checks the whole table for clashes.
// typing is the panes in which plain characters are text.
func (t Table) Rebind(keys map[string]string, typing Scope) error {
	for _, id := range slices.Sorted(maps.Keys(keys)) {
		i := slices.IndexFunc(t, func(a Action) bool { return a.ID == id })
		if i < 0 {
			return fmt.Errorf("keys.%s: there is no such action; the key reference lists their ids", id)
		}
		key, known := parseKey(keys[id])
		if !known {
			entry := "keys." + id
			if t[i].Section == Yours {
				entry = id
			}
			return fmt.Errorf(`%s: %q is not a key; write one character, or a name such as "ctrl+g" or "f2"`, entry, keys[id])
		}
		if utf8.RuneCountInString(key) == 1 {
			t[i].Scope &^= typing
		}
		if t[i].Scope == 0 {
			return fmt.Errorf("keys.%s: %q would be typed into the field; choose a chord", id, key)
		}
		t[i].Keys, t[i].rebound = []string{key}, true
	}
	for i := range t {
		for j := range i {
			if err := settle(&t[j], &t[i]); err != nil {
				return err
			}
		}
	}
	return nil
}

// settle looks at the keys that two actions share in some pane. One that the user has bound wins over a default.
func settle(a, b *Action) error {
	if a.Scope&b.Scope&^(a.lent()|b.lent()) == 0 {
		return nil
	}
	for _, key := range a.Keys {
		switch {
		case !slices.Contains(b.Keys, key):
		case b.rebound && !a.rebound:
			a.dropKey(key)
		case a.rebound && !b.rebound:
			b.dropKey(key)
		default:
			return fmt.Errorf("keys: %q is bound to both %s and %s", key, a.ID, b.ID)
		}
	}
	return nil
}

// lent is the panes in which the action has its default keys only by borrowing them.
func (a *Action) lent() Scope {
	if a.rebound {
		return 0
	}
	return a.Borrows
}

// dropKey leaves the old slice as it is, since a copy of the table or a loop may still use that.
func (a *Action) dropKey(key string) {
	a.Keys = slices.DeleteFunc(slices.Clone(a.Keys), func(other string) bool { return other == key })
}

func parseKey(written string) (string, bool) {
	if utf8.RuneCountInString(written) == 1 {
		return written, true
	}
	key := strings.ReplaceAll(strings.ToLower(written), "-", "+")
	return terminal.ParseChord(key)
}
