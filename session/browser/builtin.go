package browser

import (
	"encoding/json"
	"fmt"
	"slices"

	"cic/session"
	"cic/session/internal/target"
)

// The built-in bridge has Claude's tools, and more. It declares the rest as abilities: these two,
// target.Ability, and its methods.
const (
	// builtinTools stands for its tools, and the shape of their replies.
	builtinTools = "builtin-tools"
	// handTools stands for the later arguments that serve a person at a keyboard, such as quick and submit.
	handTools = "hand-tools"
)

// abilitiesOf asks a connection what its bridge has declared.
func abilitiesOf(conn session.Caller) []string {
	if declaring, can := conn.(interface{ Abilities() []string }); can {
		return declaring.Abilities()
	}
	return nil
}

// method is one of the built-in bridge's JSON-RPC methods. They are no tools, so that no batch and no model meets them.
type method struct {
	name string
	verb Verb
	// standsFor is the tool whose rules cover the method.
	standsFor string
	// alsoFor is a second one. If such a method shows a page that it does not name, the host applies their site rules.
	alsoFor string
	onPage  bool
	// local methods are not passed on by `cic serve`. They reach outside the group, or would flood the audit log.
	local bool
	// forPerson methods are refused to an agent in a shell too.
	forPerson bool
}

// methods is the one list of them. A method that is not here cannot be spelled, and the guard refuses it.
func methods() []method {
	return []method{
		{name: "cic/adopt", verb: Take, standsFor: "tabs_create_mcp", local: true, forPerson: true},
		{name: "cic/release", verb: Release, standsFor: "tabs_create_mcp", local: true},
		{name: "cic/openTabs", verb: listOpenTabs, standsFor: "list_open_tabs", local: true},
		{name: "cic/subscribe", verb: subscribe, standsFor: "tabs_context_mcp"},
		{name: "cic/unwatch", verb: unwatchPage, standsFor: "tabs_context_mcp"},
		{name: "cic/downloads", verb: ReadDownloads, standsFor: "tabs_context_mcp"},
		{name: "cic/watch", verb: watchPage, standsFor: "read_page", onPage: true},
		{name: "cic/document", verb: readDocument, standsFor: "read_page", onPage: true},
		{name: "cic/locate", verb: locate, standsFor: "read_page", onPage: true},
		{name: "cic/console", verb: feedConsole, standsFor: "read_console_messages", onPage: true},
		{name: "cic/network", verb: feedNetwork, standsFor: "read_network_requests", onPage: true},
		{name: "cic/patch", verb: readPatch, standsFor: "read_page", onPage: true},
		// Whether a text is found would tell an agent what a secret starts with.
		{name: "cic/point", verb: readPoint, standsFor: "read_page", onPage: true, local: true, forPerson: true},
		{name: "cic/type", verb: sendStrokes, standsFor: "form_input", onPage: true, local: true},
		{name: "cic/field", verb: ReadField, standsFor: "read_page", onPage: true},
		{name: "cic/value", verb: ReadValue, standsFor: "read_page", onPage: true},
		{name: "cic/frame", verb: ReadFrame, standsFor: "computer", onPage: true, local: true},
		{name: "cic/image", verb: ReadImage, standsFor: "computer", onPage: true},
		{name: "cic/scroll", verb: ScrollOn, standsFor: "computer", onPage: true},
		{name: "cic/cancelUpload", verb: CancelUpload, standsFor: "file_upload", onPage: true},
		{name: "cic/search", verb: Search, standsFor: "navigate", onPage: true},
		{name: "cic/fetch", verb: startFetch, standsFor: "javascript_tool", alsoFor: "read_page", onPage: true, local: true},
		// The body is that of a request which has been judged, and the host keeps that call's filter for it.
		{name: "cic/fetchBody", verb: readFetched, standsFor: "tabs_context_mcp", local: true},
		{name: "cic/listTabs", verb: readAsVisitor, standsFor: "list_open_tabs", local: true},
		{name: "cic/suggest", verb: readAsVisitor, standsFor: "list_open_tabs", local: true, forPerson: true},
		{name: "cic/searchTabs", verb: readAsVisitor, standsFor: "get_page_text", local: true, forPerson: true},
		{name: "cic/lastAction", verb: readAsVisitor, standsFor: "read_page", onPage: true, local: true},
		{name: "cic/film", verb: readAsVisitor, standsFor: "computer", alsoFor: "read_page", local: true},
		{name: "cic/handovers", verb: readAsVisitor, standsFor: "list_open_tabs", local: true, forPerson: true},
		{name: "cic/peek", verb: readAsVisitor, standsFor: "list_open_tabs", local: true, forPerson: true},
		{name: "cic/answer", verb: actAsVisitor, standsFor: "tabs_create_mcp", local: true, forPerson: true},
		{name: "cic/takeOver", verb: actAsVisitor, standsFor: "tabs_create_mcp", local: true, forPerson: true},
		{name: "cic/giveBack", verb: actAsVisitor, standsFor: "tabs_create_mcp", local: true, forPerson: true},
		{name: "cic/cleanUp", verb: actAsVisitor, standsFor: "tabs_close_mcp", local: true, forPerson: true},
		{name: "cic/focusTab", verb: actAsVisitor, standsFor: "list_open_tabs", local: true},
		{name: "cic/changeTabs", verb: actAsVisitor, standsFor: "list_open_tabs", local: true, forPerson: true},
		{name: "cic/closeTabs", verb: actAsVisitor, standsFor: "tabs_close_mcp", local: true, forPerson: true},
		{name: "cic/undoClosing", verb: actAsVisitor, standsFor: "tabs_create_mcp", local: true, forPerson: true},
		{name: "cic/restoreTabs", verb: actAsVisitor, standsFor: "tabs_create_mcp", local: true, forPerson: true},
	}
}

func findMethod(matches func(method) bool) (method, bool) {
	all := methods()
	if i := slices.IndexFunc(all, matches); i >= 0 {
		return all[i], true
	}
	return method{}, false
}

// standIn makes the subject of a method that of the tool which it stands for.
func (s *Subject) standIn(name string) error {
	if slices.Contains(session.ProtocolMethods(), name) { // MCP's own, which a rule names as it would a tool
		s.Tools[0], s.OnPage, s.reads = name, false, name != session.CancelTask("").Method
		return nil
	}
	m, known := findMethod(func(m method) bool { return m.name == name })
	if !known {
		return fmt.Errorf("cic does not know what the method %s does", name)
	}
	s.Tools[0], s.OnPage, s.reads = m.standsFor, m.onPage, m.verb.onlyReads()
	s.ForPerson, s.Pictures = m.forPerson, m.verb == ReadFrame || m.verb == ReadImage || m.name == "cic/film"
	if m.alsoFor != "" {
		s.Tools = append(s.Tools, m.alsoFor)
	}
	return nil
}

// Shareable reports whether a server in front of the built-in bridge may declare one of its abilities and pass it on,
// given the tools that the server offers.
func Shareable(ability string, offers func(tool string) bool) bool {
	m, isMethod := findMethod(func(m method) bool { return m.name == ability })
	return ability == builtinTools || ability == handTools || ability == target.Ability || isMethod && !m.local && offers(m.standsFor)
}

// builtinCalls returns nil where the built-in bridge does as Claude's does, and for what the bridge has not declared.
func (c claude) builtinCalls(a Action) []session.Call {
	if m, isMethod := findMethod(func(m method) bool { return m.verb == a.Verb }); isMethod && slices.Contains(c.offer.abilities, m.name) {
		return []session.Call{{Method: m.name, Args: one("", methodArguments(a))[0].Args}}
	}
	tool, arguments := "", args(nil)
	if slices.Contains(c.offer.abilities, handTools) {
		tool, arguments = handCall(a)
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

// handCall spells what a person does by hand. These stay tools, so that an exported log plays again.
func handCall(a Action) (tool string, arguments args) {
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

// readEffects fills in what the built-in bridge says that an action caused. Each member is absent unless it applies.
func readEffects(result *session.Result, report *Report) {
	var effects struct {
		URL, Download         string
		NewTabs               []int64
		FileChooser, Password bool
	}
	_ = json.Unmarshal(result.Meta["cic/dialog"], &report.Dialog)
	_ = json.Unmarshal(result.Meta["cic/effects"], &effects)
	report.URL, report.Download, report.WantsFile, report.Password = effects.URL, effects.Download, effects.FileChooser, effects.Password
	if n := len(effects.NewTabs); n > 0 {
		report.NewTab = effects.NewTabs[n-1]
	}
}
