package browser

import (
	"encoding/json"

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
	if offers("tabs_context_mcp") {
		return claude{builtin: offers("handle_dialog")}
	}
	return nil
}

// args is the arguments of a call. Its values are strings, numbers, booleans and slices of them.
type args map[string]any

func one(tool string, arguments args) []session.Call {
	encoded, _ := json.Marshal(arguments) // plain values always encode
	return []session.Call{{Tool: tool, Args: encoded}}
}
