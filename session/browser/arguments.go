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
	switch {
	case !b.Recognised() || key == "":
		return Ordinary
	case key == b.traits().tabKey:
		return TabID
	case key == "ref" || key == "ref_id" || key == "uid" || key == "target":
		return ElementRef
	case key == "paths" || key == "path" || key == "filePath" || key == "filePaths":
		return FilePath
	case tool == "browser_batch" && key == "name":
		return StepTool
	case tool == "browser_batch" && key == "input":
		return StepInput
	case typedKey(tool, key):
		return TypedText
	}
	return Ordinary
}

func typedKey(tool, key string) bool {
	return key == "value" && slices.Contains([]string{"form_input", "fill", "fill_form", "browser_fill_form", "dom_fill"}, tool) ||
		key == "text" && slices.Contains([]string{"computer", "browser_type", "type_text", "dom_type"}, tool)
}

// Needs narrows the arguments of a tool that does many things to those that one action requires and allows.
// It reports false if it knows nothing that the schema does not say.
func Needs(tool, action string) (required, optional []string, known bool) {
	if tool != "computer" {
		return nil, nil, false
	}
	switch action {
	case "":
	case "left_click", "right_click", "double_click", "triple_click":
		optional = []string{"ref", "coordinate", "modifiers"}
	case "hover":
		optional = []string{"ref", "coordinate"}
	case "type":
		required = []string{"text"}
	case "key":
		required, optional = []string{"text"}, []string{"repeat"}
	case "screenshot":
		optional = []string{"scale", "save_to_disk"}
	case "zoom":
		required, optional = []string{"region"}, []string{"scale", "save_to_disk"}
	case "wait":
		required = []string{"duration"}
	case "scroll":
		required, optional = []string{"scroll_direction"}, []string{"coordinate", "scroll_amount"}
	case "scroll_to":
		required = []string{"ref"}
	case "left_click_drag":
		required = []string{"start_coordinate", "coordinate"}
	default:
		return nil, nil, false
	}
	return append([]string{"action", "tabId"}, required...), optional, true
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
