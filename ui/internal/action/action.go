// Package action is the table from which keys, footer, help, palette and key reference all come.
package action

import (
	"fmt"
	"maps"
	"slices"
	"strings"
	"unicode/utf8"

	tea "github.com/charmbracelet/bubbletea"
)

// Scope is a set of panes, one to a bit.
type Scope uint32

// Action is one thing that the user can do.
type Action struct {
	// ID names the action in the config's [keys].
	ID string
	// Keys are in Bubble Tea's spelling. An action without any is reached through the palette.
	Keys  []string
	Label string
	// Short is the action's word in the footer. Without one it stays out.
	Short string
	// Section heads it in the help.
	Section string
	Scope   Scope
	// Disabled, if set, says why the action cannot run now, and is empty when it can.
	Disabled func() string
	Run      func()
}

// Reason says why the action cannot run now, and is empty when it can.
func (a Action) Reason() string {
	if a.Disabled == nil {
		return ""
	}
	return a.Disabled()
}

// KeyNames spells all the action's keys for a person.
func (a Action) KeyNames() []string {
	var names []string
	for _, key := range a.Keys {
		names = append(names, KeyName(key))
	}
	return names
}

// KeyName spells the action's first key.
func (a Action) KeyName() string { return append(a.KeyNames(), "")[0] }

// KeyName spells a key for a person.
func KeyName(key string) string {
	if name, special := map[string]string{
		" ": "Space", "up": "↑", "down": "↓", "left": "←", "right": "→", "pgup": "PgUp", "pgdown": "PgDn",
	}[key]; special {
		return name
	}
	if utf8.RuneCountInString(key) == 1 {
		return key
	}
	modifier, rest, chord := strings.Cut(key, "+")
	name := strings.ToUpper(modifier[:1]) + modifier[1:]
	if chord {
		if name += "-"; len(rest) == 1 {
			return name + strings.ToUpper(rest)
		}
		name += KeyName(rest)
	}
	return name
}

// Table is every action, in the order of the help.
type Table []Action

// Find returns the action that a key runs in a pane.
func (t Table) Find(key string, pane Scope) (Action, bool) {
	for _, a := range t {
		if a.Scope&pane != 0 && slices.Contains(a.Keys, key) {
			return a, true
		}
	}
	return Action{}, false
}

// Get returns the action with that id, or the zero action.
func (t Table) Get(id string) Action {
	for _, a := range t {
		if a.ID == id {
			return a
		}
	}
	return Action{}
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
			if t[i].Scope &^= typing; t[i].Scope == 0 {
				return fmt.Errorf("keys.%s: %q would be typed into the field; choose a chord", id, key)
			}
		}
		t[i].Keys = []string{key}
	}
	for i, a := range t {
		for _, key := range a.Keys {
			if other, clash := t[:i].Find(key, a.Scope); clash {
				return fmt.Errorf("keys: %q is bound to both %s and %s", key, other.ID, a.ID)
			}
		}
	}
	return nil
}

func parseKey(written string) (string, bool) {
	if utf8.RuneCountInString(written) == 1 {
		return written, true
	}
	key := strings.ReplaceAll(strings.ToLower(written), "-", "+")
	if key == "space" {
		return " ", true
	}
	bare := strings.TrimPrefix(key, "alt+")
	for code := tea.KeyF20; code <= tea.KeyBackspace; code++ {
		if bare != "" && code != tea.KeyRunes && code.String() == bare {
			return key, true
		}
	}
	return key, utf8.RuneCountInString(bare) == 1
}
