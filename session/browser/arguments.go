package browser

import (
	"encoding/json"
	"slices"
	"strconv"

	"cic/session"
	"cic/session/schema"
)

// Meaning is what an argument stands for, beyond what its schema says.
type Meaning int

// The meanings.
const (
	// Ordinary is any other argument.
	Ordinary Meaning = iota
	// TabID names a tab of the group.
	TabID
	// ElementRef names an element of the last page read.
	ElementRef
	// FilePath names a local file.
	FilePath
	// TypedText goes into the page as if typed, and so may hold a secret.
	TypedText
	// StepTool names the tool of one step of a batch.
	StepTool
	// StepInput holds the arguments for the StepTool beside it.
	StepInput
)

// MeaningOf tells what the argument of that name means to a tool, at any depth.
func (b *Browser) MeaningOf(tool, key string) Meaning {
	all, ways := allFamilies()
	switch {
	case !b.Recognised() || key == "":
		return Ordinary
	case key == b.traits().tabKey:
		return TabID
	case tool == CallPageTool: // the page decides what its arguments mean, and may do anything with them
		return TypedText
	case slices.Contains(all.refKeys, key):
		return ElementRef
	case slices.Contains(all.pathKeys, key):
		return FilePath
	case tool == batchTool && key == "name":
		return StepTool
	case tool == batchTool && key == "input":
		return StepInput
	case slices.ContainsFunc(ways, func(way typing) bool { return way.tool == tool && way.argument == key }):
		return TypedText
	}
	return Ordinary
}

// Prefill adds what nobody should have to type: the tab's id, unless tab is 0, and any argument that has only one
// right value. What is there already stays.
func (b *Browser) Prefill(tool session.Tool, arguments json.RawMessage, tab int64) json.RawMessage {
	members, _ := schema.Members(arguments)
	given := len(members)
	add := func(key string, value json.RawMessage) {
		if !slices.ContainsFunc(members, func(m schema.Member) bool { return m.Key == key }) {
			members = append(members, schema.Member{Key: key, Value: value})
		}
	}
	if key := b.traits().tabKey; tab != 0 && schema.Parse(tool.InputSchema).Property(key) != nil {
		add(key, strconv.AppendInt(nil, tab, 10))
	}
	if tool.Name == "javascript_tool" {
		add("action", schema.String("javascript_exec"))
	}
	if len(members) == given && arguments != nil {
		return arguments
	}
	return schema.Object(members)
}

// TabKey is the argument by which the bridge's tools name a tab. It is empty if they act on a current tab.
func (b *Browser) TabKey() string { return b.traits().tabKey }
