package action

import (
	_ "embed"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"
	"sync"
	"unicode/utf8"

	"cic/ui/internal/terminal"
)

// released.txt has a line for each action of the first release: its id, its scope and its keys. It never changes.
//
//go:embed released.txt
var releasedText string

// Released returns the first release's actions, with only their ids, scopes and keys.
var Released = sync.OnceValue(func() (table Table) {
	for line := range strings.Lines(releasedText) {
		words := strings.Fields(line)
		scope, _ := strconv.ParseUint(words[1], 0, 32)
		table = append(table, Action{ID: words[0], Scope: Scope(scope), Keys: Keys(strings.Join(words[2:], " "))})
	}
	return table
})

// How strongly an action holds a key in a pane. A config that worked with the first release must go on working, and
// mean the same, so what was added later gives way.
const (
	laterDefault = iota
	laterChoice
	// settled is a default or a user's choice that held in that pane in the first release.
	settled
)

func (a Action) claim(key string, pane Scope) int {
	old := Released().Get(a.ID)
	switch {
	case old.Scope&pane != 0 && (a.rebound || slices.Contains(old.Keys, key)):
		return settled
	case a.rebound:
		return laterChoice
	}
	return laterDefault
}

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
			return fmt.Errorf(`keys.%s: %q is not a key; write one character, or a name such as "ctrl+g" or "f2"`, id, keys[id])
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

// settle looks at the keys that two actions share in some pane.
func settle(a, b *Action) error {
	if a.Scope&b.Scope&^(a.lent()|b.lent()) == 0 {
		return nil
	}
	const anyPane = ^Scope(0)
	for _, key := range a.Keys {
		if !slices.Contains(b.Keys, key) {
			continue
		}
		claimA, claimB := a.claim(key, anyPane), b.claim(key, anyPane)
		switch {
		case claimA == laterDefault && b.rebound:
			a.dropKey(key)
		case claimB == laterDefault && a.rebound:
			b.dropKey(key)
		case claimA == settled && claimB == settled && (a.rebound || b.rebound) && Released().Get(a.ID).Scope&Released().Get(b.ID).Scope == 0:
			// They met only when one of them came to work in more panes. Find gives the key to the one that was there first.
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
