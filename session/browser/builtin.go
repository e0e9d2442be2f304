package browser

import (
	"encoding/json"
	"fmt"
	"slices"

	"cic/session"
	"cic/session/internal/method"
	"cic/session/internal/target"
)

// The built-in bridge has Claude's tools, and more. It declares the rest as abilities: these two,
// target.Ability, and its methods.
const (
	// builtinTools stands for its tools, and the shape of their replies.
	builtinTools = "builtin-tools"
	// inputArguments stands for the later arguments that serve a person at a keyboard, such as quick and submit.
	inputArguments = "hand-tools"
)

// abilitiesOf asks a connection what its bridge has declared.
func abilitiesOf(conn session.Caller) []string {
	if declaring, can := conn.(interface{ Abilities() []string }); can {
		return declaring.Abilities()
	}
	return nil
}

// methodOf names the built-in bridge's method for each verb that has one.
var methodOf = map[Verb]string{
	Take:          "cic/adopt",
	Release:       "cic/release",
	listOpenTabs:  "cic/openTabs",
	subscribe:     "cic/subscribe",
	unwatchPage:   "cic/unwatch",
	ReadDownloads: "cic/downloads",
	watchPage:     "cic/watch",
	readDocument:  "cic/document",
	locate:        "cic/locate",
	feedConsole:   "cic/console",
	feedNetwork:   "cic/network",
	readPatch:     "cic/patch",
	readPoint:     "cic/point",
	sendStrokes:   "cic/type",
	ReadField:     "cic/field",
	ReadValue:     "cic/value",
	ReadFrame:     "cic/frame",
	ReadImage:     "cic/image",
	ScrollOn:      "cic/scroll",
	CancelUpload:  "cic/cancelUpload",
	Search:        "cic/search",
	startFetch:    "cic/fetch",
	readFetched:   "cic/fetchBody",
}

// standIn makes the subject of a method that of the tool which it stands for.
func (s *Subject) standIn(name string) error {
	if slices.Contains(session.ProtocolMethods(), name) { // MCP's own, which a rule names as it would a tool
		s.Tools[0], s.OnPage, s.reads = name, false, name != session.CancelTask("").Method
		return nil
	}
	m, _ := method.Named(name)
	if m.StandsFor == "" {
		return fmt.Errorf("cic does not know what the method %s does", name)
	}
	s.Tools[0], s.OnPage, s.reads = m.StandsFor, m.OnPage, m.Reads
	s.ForPerson, s.Pictures = m.ForPerson, m.Pictures
	if m.AlsoFor != "" {
		s.Tools = append(s.Tools, m.AlsoFor)
	}
	return nil
}

// Shareable reports whether a server in front of the built-in bridge may declare one of its abilities and pass it on,
// given the tools that the server offers.
func Shareable(ability string, offers func(tool string) bool) bool {
	if m, isMethod := method.Named(ability); isMethod {
		return !m.Local && offers(m.StandsFor)
	}
	return ability == builtinTools || ability == inputArguments || ability == target.Ability
}

// builtinCalls returns nil where the built-in bridge does as Claude's does, and for what the bridge has not declared.
func (c claude) builtinCalls(a Action) []session.Call {
	if name, isMethod := methodOf[a.Verb]; isMethod && slices.Contains(c.offer.abilities, name) {
		return []session.Call{{Method: name, Args: one("", methodArguments(a))[0].Args}}
	}
	tool, arguments := "", args(nil)
	if slices.Contains(c.offer.abilities, inputArguments) {
		tool, arguments = inputCall(a)
	}
	switch {
	case tool != "":
	case a.Verb == Reload && c.builtin:
		tool, arguments = "navigate", args{"url": "reload"}
	case a.Verb == ReadRequest:
		tool, arguments = "network_request", args{"requestId": a.Ref}
	case a.Verb == AcceptDialog:
		tool, arguments = "handle_dialog", args{"action": "accept", "text": a.Text}
	case a.Verb == DismissDialog:
		tool, arguments = "handle_dialog", args{"action": "dismiss"}
	case a.Verb == ReadPageTools:
		tool, arguments = "list_page_tools", args{}
	case a.Verb == ReadPrompt:
		tool, arguments = "handle_dialog", args{"action": "status"}
	default:
		return nil
	}
	// A server in front of the built-in bridge may list its tools and declare nothing.
	if listed := c.offer.listed && c.offer.tool(tool); !listed && !c.builtin {
		return nil
	}
	arguments["tabId"] = a.Tab
	return one(tool, arguments)
}

func methodArguments(a Action) args {
	switch a.Verb {
	case listOpenTabs, ReadDownloads:
		return args{}
	case subscribe, unwatchPage:
		return args{"watcher": a.watcher}
	case ReadField, ReadValue:
		return args{"tabId": a.Tab, "ref": a.Ref}
	case readDocument:
		return args{"tabId": a.Tab, "limit": a.Limit}
	case locate:
		return args{"tabId": a.Tab, "target": a.Text}
	case feedConsole, feedNetwork:
		return a.log.arguments(a.Tab)
	case readPoint:
		return args{"tabId": a.Tab, "id": a.cell.ID, "text": a.cell.Text, "index": a.cell.Index}
	case sendStrokes:
		return args{"tabId": a.Tab, "ref": a.Ref, "password": a.Private, "strokes": a.strokes}
	case readPatch:
		f := a.following
		return args{"tabId": a.Tab, "known": f.known, "reader": f.reader, "since": f.since, "version": f.version, "shown": append([]int64{}, f.Shown...), "thorough": f.Thorough}
	case ReadFrame:
		return args{"tabId": a.Tab, "png": a.image.PNG, "maxWidth": a.image.MaxWidth, "maxHeight": a.image.MaxHeight}
	case ReadImage:
		return args{"tabId": a.Tab, "ref": a.Ref, "png": a.image.PNG, "maxWidth": a.image.MaxWidth, "maxHeight": a.image.MaxHeight}
	case ScrollOn:
		return args{"tabId": a.Tab, "ref": a.Ref, "to": a.Text}
	case Search:
		return args{"tabId": a.Tab, "text": a.Text}
	default:
		return args{"tabId": a.Tab}
	}
}

// inputCall spells what a person types or points at. These stay tools, so that an exported log plays again.
func inputCall(a Action) (tool string, arguments args) {
	if a.Offset != nil || a.Verb == DragOnto {
		return "computer", pointerArguments(a)
	}
	switch a.Verb {
	case Type:
		return "computer", args{"action": "type", "text": a.Text, "quick": true}
	case Press:
		return "computer", args{"action": "key", "text": a.Text, "quick": true}
	case Focus:
		return "computer", args{"action": "focus", "ref": a.Ref}
	case Wheel:
		return "computer", args{"action": "scroll", "coordinate": []int{a.X, a.Y}, "scroll_pixels": []int{a.DX, a.DY}, "quick": true}
	case Submit:
		return "form_input", args{"ref": a.Ref, "value": a.Text, "submit": true}
	case ChooseMany:
		return "form_input", args{"ref": a.Ref, "value": linesOf(a.Text)}
	case Edit:
		return "form_input", args{"ref": a.Ref, "value": a.Text, "previous": a.Previous}
	default:
		return "", nil
	}
}

func (b *Browser) takesTargets() bool {
	d, is := b.dialect.(claude)
	return is && slices.Contains(d.offer.abilities, target.Ability)
}

// Effects is what the built-in bridge says that an action caused, in _meta["cic/effects"].
type Effects struct {
	URL         string `json:"url,omitempty"`
	NewTabs     []int  `json:"newTabs,omitempty"`
	Download    string `json:"download,omitempty"`
	FileChooser bool   `json:"fileChooser,omitempty"`
	Password    bool   `json:"password,omitempty"`
}

// readEffects fills the report in from a reply's Effects and dialog.
func readEffects(result *session.Result, report *Report) {
	var effects Effects
	_ = json.Unmarshal(result.Meta["cic/dialog"], &report.Dialog)
	_ = json.Unmarshal(result.Meta["cic/effects"], &effects)
	report.URL, report.Download, report.WantsFile, report.Password = effects.URL, effects.Download, effects.FileChooser, effects.Password
	if n := len(effects.NewTabs); n > 0 {
		report.NewTab = int64(effects.NewTabs[n-1])
	}
}
