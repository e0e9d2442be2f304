package browser

import (
	"cmp"
	"encoding/json"
	"slices"
	"strings"
	"sync/atomic"

	"cic/session"
)

// dialect is one family of bridges: its tool names, its arguments and the shapes of its replies.
type dialect interface {
	traits() traits
	// calls spells an action as the calls that carry it out, of which the last one answers.
	// It returns nil if the bridge has no way to.
	calls(Action) []session.Call
	// report reads the answer to an action. Its error is for a failure that the bridge did not flag as one.
	report(Action, *session.Result) (Report, error)
	// group reads the answer to listTabs and ensureGroup.
	group(text string) (Group, error)
	// created reads the new tab's id from the answer to NewTab.
	created(text string) (int64, bool)
	outline(text string) []Element
	// entries reads the answer to ReadConsole or ReadNetwork.
	entries(verb Verb, text string) []Entry
}

type traits struct {
	// tabKey is the argument that names a tab, if tools take one.
	tabKey string
	// grouped is false for a bridge that drives every tab it can see.
	grouped bool
	// opensAtURL is true when NewTab loads its URL by itself.
	opensAtURL bool
	// losesGroup is true when closing a group's first tab loses the others.
	losesGroup bool
}

// recognise picks the dialect from the names of a bridge's tools. It returns nil for a server that is no known browser.
func recognise(offers func(tool string) bool) dialect {
	switch {
	case offers("tabs_context_mcp"):
		return claude{builtin: offers("handle_dialog")}
	case offers("tabs_context") && offers("read_page"):
		return autopilot{}
	case offers("tabs_list") && offers("browser_status"), offers("tabs_list") && offers("dom_snapshot"):
		return extensionUse{}
	case offers("browser_tabs") && offers("browser_snapshot"):
		return playwright{new(atomic.Int64)}
	case offers("list_pages") && offers("take_snapshot"):
		return devTools{}
	}
	return nil
}

// args is the arguments of a call. Its values are strings, numbers, booleans and slices of them.
type args map[string]any

func one(tool string, arguments args) []session.Call {
	encoded, _ := json.Marshal(arguments) // plain values always encode
	return []session.Call{{Tool: tool, Args: encoded}}
}

func currentOf(group Group, err error) (int64, bool) {
	i := slices.IndexFunc(group, func(t Tab) bool { return t.Current })
	if err != nil || i < 0 {
		return 0, false
	}
	return group[i].ID, true
}

// asFunction wraps an expression for a tool that takes a function. The line break ends a trailing comment.
func asFunction(expression string) string {
	return "async () => (" + strings.TrimRight(expression, "; \n") + "\n)"
}

func scrollPixels(a Action) int {
	if a.Text == "up" {
		return -500
	}
	return 500
}

// keyParts splits a chord such as ctrl+a, and names its modifiers as the DOM does.
func keyParts(chord string) []string {
	parts := strings.Split(chord, "+")
	for i, part := range parts[:len(parts)-1] {
		parts[i] = cmp.Or(map[string]string{"ctrl": "Control", "alt": "Alt", "shift": "Shift"}[part], part)
	}
	return parts
}

func lineEntries(text string, read func(line string) (Entry, bool)) []Entry {
	var entries []Entry
	for line := range strings.Lines(text) {
		if line = strings.TrimSpace(line); line != "" {
			if entry, ok := read(line); ok {
				entries = append(entries, entry)
			}
		}
	}
	return entries
}
