package browser

import (
	"cmp"
	"encoding/json"
	"slices"
	"strings"
	"sync"

	"cic/session"
)

// dialect is one family of bridges: its tool names, its arguments and the shapes of its replies. All that is known
// of a family is in its own file, and families lists them.
type dialect interface {
	// matches returns the dialect for a bridge of this family, and nil for any other.
	matches(offer) dialect
	traits() traits
	// typing lists the tools that put text into a page. The guard keeps agents out of password fields by it.
	typing() []typing
	// vocabulary is the rest of what the guard needs to know of a call that someone else has written.
	vocabulary() vocabulary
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
	// makesGroup is true when NewTab works without a group.
	makesGroup bool
	// uniqueRefs is true when a ref is never given to a second element.
	uniqueRefs bool
	// tabArgument names a tool's argument for its tab, where that is not tabKey for all tools.
	tabArgument func(tool string) string
}

// typing is one way to put text into a page.
type typing struct {
	tool string
	// action is the value of the tool's action argument, for a tool that does several things.
	action   string
	argument string
	// keys is set when the argument names keys to press, and is not the text itself.
	keys bool
}

// vocabulary describes a family's tools and arguments.
type vocabulary struct {
	// tools are those that a rule may name without a word about their bridge.
	tools []string
	// offPage tools touch no existing page, reading tools change nothing, and opaque tools run steps that cic cannot read.
	offPage, reading, opaque []string
	// refKeys are the arguments that name an element, and pathKeys those that name a local file.
	refKeys, pathKeys []string
	// refine corrects the subject of a call, for a tool whose arguments decide what it touches. It may be nil.
	refine func(call session.Call, action string, subject *Subject)
	// hints pairs a piece of an error's text with its explanation.
	hints [][2]string
}

// families lists every dialect, in the order in which they are tried.
func families() []dialect {
	return []dialect{claude{}, autopilot{}, extensionUse{}, playwright{}, devTools{}}
}

// allFamilies joins the families' knowledge, by which a call is read before its bridge is known.
var allFamilies = sync.OnceValues(func() (all vocabulary, ways []typing) {
	for _, family := range families() {
		v := family.vocabulary()
		all.offPage, all.reading, all.opaque = append(all.offPage, v.offPage...), append(all.reading, v.reading...), append(all.opaque, v.opaque...)
		all.refKeys, all.pathKeys, all.hints = append(all.refKeys, v.refKeys...), append(all.pathKeys, v.pathKeys...), append(all.hints, v.hints...)
		all.tools = append(all.tools, v.tools...)
		ways = append(ways, family.typing()...)
	}
	return all, ways
})

// offer is what a bridge has said of itself.
type offer struct {
	tool func(name string) bool
	// listed is false when the tools were not asked for, and tool says yes to every name.
	listed    bool
	abilities []string
}

// recognise returns nil for a server that is no known browser.
func recognise(o offer) dialect {
	for _, family := range families() {
		if d := family.matches(o); d != nil {
			return d
		}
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
		line = strings.TrimSpace(line)
		if line != "" {
			if entry, ok := read(line); ok {
				entries = append(entries, entry)
			}
		}
	}
	return entries
}
