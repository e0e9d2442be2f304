// Package action is the table from which keys, footer, help, palette and key reference all come.
package action

import (
	"slices"
	"strings"
	"unicode/utf8"
)

// Scope is a set of panes, one to a bit.
type Scope uint32

// The sections of the help, in its order.
const (
	Tabs       = "Tabs"
	Page       = "Page"
	Reading    = "Reading a page"
	Tools      = "Tools"
	Forms      = "Forms"
	Results    = "Results and the log"
	Yours      = "Your commands"
	Everywhere = "Everywhere"
	Moving     = "Moving around"
)

// Place is where an action stands in the footer.
type Place int

// The places.
const (
	// Usual shows an action that can run, as long as there is room.
	Usual Place = iota
	Hidden
	// First leads the footer.
	First
	// Always is like Usual, and shows the action even while it cannot run.
	Always
	// Kept stays in sight at the end, however narrow the footer is.
	Kept
)

// Action is one thing that the user can do.
type Action struct {
	// ID names the action in the config's [keys].
	ID string
	// Keys are in Bubble Tea's spelling. An action without any is reached through the palette.
	Keys  []string
	Label string
	// Short is the action's word in the footer. Without one it stays out.
	Short string
	// Hint, if set, gives the word and the place in the footer as things stand now.
	Hint func() (short string, place Place)
	// Activates is the panes in which a second click on a row, or Enter in a filter, runs the action.
	Activates Scope
	// Section heads it in the help.
	Section string
	Scope   Scope
	// Borrows is more panes, in which it takes its keys from other actions for as long as it can run.
	Borrows Scope
	// Borrowing, if set, says when it does that, whether it can run or not.
	Borrowing func() bool
	// Disabled, if set, says why the action cannot run now, and is empty when it can.
	Disabled func() string
	Run      func()

	// rebound is set if the user chose the key.
	rebound bool
}

// Keys parts a list of keys at its spaces. The space bar is written "space".
func Keys(list string) (keys []string) {
	for key := range strings.FieldsSeq(list) {
		if key == "space" {
			key = " "
		}
		keys = append(keys, key)
	}
	return keys
}

// Unless gives the reason that an action is disabled, unless it is possible.
func Unless(possible bool, reason string) string {
	if possible {
		return ""
	}
	return reason
}

// Section puts actions under a heading of the help.
func Section(name string, actions ...Action) []Action {
	for i := range actions {
		actions[i].Section = name
	}
	return actions
}

// Reason says why the action cannot run now, and is empty when it can.
func (a Action) Reason() string {
	if a.Disabled == nil {
		return ""
	}
	return a.Disabled()
}

func (a Action) borrows() bool {
	if a.Borrowing != nil {
		return a.Borrowing()
	}
	return a.Reason() == ""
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
		name += "-"
		if len(rest) == 1 {
			return name + strings.ToUpper(rest)
		}
		name += KeyName(rest)
	}
	return name
}

// Table is every action, in the order of the help.
type Table []Action

// NewTable sorts actions into their sections.
func NewTable(actions []Action) Table {
	order := []string{Tabs, Page, Reading, Tools, Forms, Results, Yours, Everywhere, Moving}
	slices.SortStableFunc(actions, func(a, b Action) int { return slices.Index(order, a.Section) - slices.Index(order, b.Section) })
	return actions
}

// Find returns the action that a key runs in a pane.
func (t Table) Find(key string, pane Scope) (best Action, found bool) {
	for _, a := range t {
		onlyBorrowed := !found || best.lent()&pane != 0
		if a.Scope&pane != 0 && slices.Contains(a.Keys, key) && onlyBorrowed {
			best, found = a, true
		}
	}
	for _, a := range t {
		hasKeyHere := a.Borrows&pane != 0 && slices.Contains(a.Keys, key)
		if hasKeyHere && !best.rebound && a.borrows() {
			return a, true
		}
	}
	return best, found
}

// Say fills in the key of each {action-id}, so that advice follows the user's bindings.
func (t Table) Say(text string) string {
	for _, a := range t {
		if !strings.Contains(text, a.ID) {
			continue
		}
		name := a.KeyName()
		if name == "" {
			name = "“" + a.Label + "” in the palette"
		}
		text = strings.ReplaceAll(text, "{"+a.ID+"}", name)
	}
	return text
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
