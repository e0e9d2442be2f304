package browser

import (
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"cic/session"
	"cic/session/schema"
)

// claude is the dialect of Claude in Chrome, and of the built-in bridge, which adds to it in builtin.go.
type claude struct {
	builtin bool
	offer   offer
}

func (claude) matches(o offer) dialect {
	if !o.tool("tabs_context_mcp") {
		return nil
	}
	return claude{slices.Contains(o.abilities, builtinTools), o}
}

const batchTool = "browser_batch"

// wholePage is a size that no outline or text reaches, to switch the bridge's own cut off.
const wholePage = 5_000_000

func (c claude) traits() traits {
	return traits{tabKey: "tabId", grouped: true, losesGroup: !c.builtin, makesGroup: c.builtin, uniqueRefs: c.builtin}
}

func (claude) typing() []typing {
	return []typing{{tool: "form_input", argument: "value"}, {"computer", "type", "text", false}, {"computer", "key", "text", true}}
}

func (claude) vocabulary() vocabulary {
	const adoptFirst = "The bridge drives only the tabs in its group. Adopt the tab first."
	const ownPages = "No extension may drive the browser's own pages. Go to a web page first."
	return vocabulary{
		tools: strings.Fields(`computer form_input file_upload upload_image handle_dialog screenshot save_pdf gif_creator tabs_context_mcp tabs_create_mcp
			tabs_close_mcp navigate resize_window list_connected_browsers select_browser switch_browser read_page find get_page_text
			javascript_tool inspect_element read_performance list_frames read_console_messages read_network_requests network_request
			export_har mock_requests read_storage write_storage emulate wait_for browser_batch list_page_tools call_page_tool
			request_tab ask_person read_table clear_site_data`),
		offPage: strings.Fields("tabs_context_mcp tabs_create_mcp list_connected_browsers select_browser switch_browser browser_batch list_open_tabs request_tab"),
		reading: strings.Fields("read_page read_table find get_page_text list_connected_browsers list_open_tabs inspect_element list_frames network_request read_performance read_storage list_page_tools"),
		refKeys: []string{"ref", "ref_id", "start_ref"}, pathKeys: []string{"paths", "path"},
		refine: func(call session.Call, action string, s *Subject) {
			switch call.Tool {
			case "read_table":
				s.Tools = append(s.Tools, "read_page") // it shows what that does
			case "clear_site_data":
				s.Tools = append(s.Tools, "write_storage") // it does all that that can clear
			case "mock_requests":
				s.Targets = nil // its url is a pattern
			case "wait_for":
				s.Targets, s.reads = nil, len(s.Tools) == 1 // only an expression, which counts as a script, can do more than read
			case "computer":
				s.reads = action == "screenshot" || action == "zoom" || action == "wait"
				s.Pictures = action == "screenshot" || action == "zoom"
			case "gif_creator":
				s.Pictures = action == "export"
			}
		},
		hints: [][2]string{
			{"is not in Claude's tab group", adoptFirst},
			{"is not in the same group", adoptFirst},
			{"tab group no longer exists", "The group is gone. Opening a page makes a new one."},
			{"no longer exists", "The tab has been closed."},
			{"may have already been closed", "The tab has been closed."},
			{"No tab available", "There is no tab to act on. Open a page first."},
			{"Cannot access a chrome:// URL", ownPages},
			{"browser-internal or unparseable", ownPages},
			{"chrome-extension:// URL of different extension", "Another extension, often a password manager, has put a frame in this page. Turn it off for this site."},
			{"Permission denied by user", "The extension asked for permission in the browser and got no yes. Its prompt denies itself after 30 s."},
			{"this domain", "Claude's extension blocks this site. Its site permissions are in the extension's settings."},
			{"permission_required", "A batch cannot ask for permission. Make one single call on this site first."},
			{"No element found with reference", "Refs last for one document only. Read the page again."},
			{"JavaScript execution error", "The script ran in the page, and threw."},
			{`"Page.captureScreenshot" timed out`, "Claude's bridge cannot photograph a hidden tab. Bring the tab to the front."},
			{"Page still loading", "Claude's bridge waits for the page to go idle, and this one never does. A screenshot or a script may still work."},
			{"Multiple Chrome browsers are connected", "Choose one of the browsers first."},
		},
	}
}

func (c claude) calls(a Action) []session.Call {
	onTab := func(tool string, arguments args) []session.Call {
		arguments["tabId"] = a.Tab
		return one(tool, arguments)
	}
	if calls := c.builtinCalls(a); calls != nil {
		return calls
	}
	switch a.Verb {
	case listTabs:
		return one("tabs_context_mcp", args{})
	case ensureGroup:
		return one("tabs_context_mcp", args{"createIfEmpty": true})
	case NewTab:
		return one("tabs_create_mcp", args{})
	case CloseTab:
		return onTab("tabs_close_mcp", args{})
	case Navigate:
		return onTab("navigate", args{"url": a.Text})
	case Back:
		return onTab("navigate", args{"url": "back"})
	case Forward:
		return onTab("navigate", args{"url": "forward"})
	case Reload:
		return onTab("javascript_tool", args{"action": "javascript_exec", "text": "location.reload()"})
	case ReadOutline:
		return onTab("read_page", args{"filter": "all", "depth": 200, "max_chars": wholePage})
	case ReadText:
		return onTab("get_page_text", args{"max_chars": wholePage})
	case Screenshot:
		return onTab("computer", args{"action": "screenshot"})
	case Evaluate:
		return onTab("javascript_tool", args{"action": "javascript_exec", "text": a.Text})
	case ReadConsole:
		return onTab("read_console_messages", args{"limit": 500})
	case ReadNetwork:
		return onTab("read_network_requests", args{"limit": 500})
	case Click:
		return onTab("computer", args{"action": "left_click", "ref": a.Ref})
	case DoubleClick:
		return onTab("computer", args{"action": "double_click", "ref": a.Ref})
	case RightClick:
		return onTab("computer", args{"action": "right_click", "ref": a.Ref})
	case Tick:
		return onTab("form_input", args{"ref": a.Ref, "value": a.Text == "true"})
	case ClickAt:
		return onTab("computer", args{"action": "left_click", "coordinate": []int{a.X, a.Y}})
	case Hover:
		return onTab("computer", args{"action": "hover", "ref": a.Ref})
	case Fill, Choose:
		return onTab("form_input", args{"ref": a.Ref, "value": a.Text})
	case Upload:
		return onTab("file_upload", args{"ref": a.Ref, "paths": []string{a.Text}})
	case Scroll:
		return onTab("computer", args{"action": "scroll", "scroll_direction": a.Text, "scroll_amount": 5, "coordinate": []int{a.X, a.Y}})
	case Type:
		return onTab("computer", args{"action": "type", "text": a.Text})
	case Press:
		return onTab("computer", args{"action": "key", "text": a.Text})
	case Reveal:
		return onTab("computer", args{"action": "scroll_to", "ref": a.Ref})
	case Drag:
		return onTab("computer", args{"action": "left_click_drag", "start_coordinate": []int{a.X, a.Y}, "coordinate": []int{a.X + a.DX, a.Y + a.DY}})
	case ListBrowsers:
		return one("list_connected_browsers", args{})
	case SelectBrowser:
		return one("select_browser", args{"deviceId": a.Ref})
	default:
		return nil
	}
}

func (claude) report(a Action, result *session.Result) (Report, error) {
	answer, _ := Fold(result)
	report := Report{Text: (&session.Result{Content: answer}).Text()}
	readEffects(result, &report)
	if _, body, found := strings.Cut(report.Text, "\n---\n"); found && a.Verb == ReadText {
		report.Text = body
	}
	return report, nil
}

func saysNoGroup(text string) bool {
	for _, start := range []string{
		"No MCP tab group", "No tab group exists", "This session has no tab group",
		"This session's tab group no longer exists", "The MCP tab group no longer exists",
	} {
		if strings.HasPrefix(text, start) {
			return true
		}
	}
	return false
}

func (claude) group(text string) (Group, error) {
	if saysNoGroup(text) {
		return nil, nil
	}
	var reply struct {
		Tabs Group `json:"availableTabs"`
	}
	if json.NewDecoder(strings.NewReader(text)).Decode(&reply) != nil || reply.Tabs == nil {
		return nil, errors.New("it is neither a list of tabs nor a statement that there is no group")
	}
	if _, anonymous := reply.Tabs.Find(0); anonymous {
		return nil, errors.New("it lists a tab without an id")
	}
	if len(reply.Tabs) > 0 {
		reply.Tabs[0].Current = true
	}
	return reply.Tabs, nil
}

func (claude) created(text string) (int64, bool) {
	var id int64
	_, rest, _ := strings.Cut(text, "Tab ID:")
	_, err := fmt.Sscanf(rest, "%d", &id)
	return id, err == nil && id > 0
}

func (claude) entries(verb Verb, text string) []Entry {
	opening := func(n int) string { return fmt.Sprintf("\n[%d] ", n) }
	read := consoleEntry
	if verb == ReadNetwork {
		opening, read = func(n int) string { return fmt.Sprintf("\n%d. url: ", n) }, networkEntry
	}
	// A message may span lines, so only the next number in the sequence ends it.
	var entries []Entry
	_, text, more := strings.Cut(text, opening(1))
	for more {
		var block string
		block, text, more = strings.Cut(text, opening(len(entries)+2))
		entries = append(entries, read(strings.TrimSpace(block)))
	}
	return entries
}

func consoleEntry(block string) Entry {
	head, message, _ := strings.Cut(block, "\n")
	head, place, _ := strings.Cut(head, " (")
	if place != "" {
		message += "  (" + place
	}
	return Entry{Text: head + " " + message, Failed: strings.Contains(head, "[ERROR]") || strings.Contains(head, "[EXCEPTION]")}
}

func networkEntry(block string) Entry {
	url, rest, _ := strings.Cut(block, "\n")
	fields := map[string]string{}
	for line := range strings.Lines(rest) {
		key, value, _ := strings.Cut(strings.TrimSpace(line), ": ")
		fields[key] = value
	}
	status, err := strconv.Atoi(fields["statusCode"])
	return Entry{
		ID:     fields["id"],
		Text:   fmt.Sprintf("%-4s %-6s %s", fields["statusCode"], fields["method"], url),
		Failed: status >= 400 || err != nil && fields["statusCode"] != "pending",
	}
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
		optional = []string{"ref", "coordinate", "modifiers", "target"}
	case "mouse_down", "mouse_up":
		optional = []string{"ref", "coordinate", "target", "button", "modifiers"}
	case "hover", "mouse_move":
		optional = []string{"ref", "coordinate", "target"}
	case "type":
		required = []string{"text"}
	case "key":
		required, optional = []string{"text"}, []string{"repeat"}
	case "screenshot":
		optional = []string{"scale", "save_to_disk", "refs", "format"}
	case "zoom":
		required, optional = []string{"region"}, []string{"scale", "save_to_disk"}
	case "wait":
		required = []string{"duration"}
	case "scroll":
		required, optional = []string{"scroll_direction"}, []string{"coordinate", "scroll_amount"}
	case "scroll_to", "focus":
		optional = []string{"ref", "target"}
	case "left_click_drag":
		required = []string{"start_coordinate", "coordinate"}
	default:
		return nil, nil, false
	}
	return append([]string{"action", "tabId"}, required...), optional, true
}

// NeedsElement reports whether the tool must be given a ref or a target, which its schema cannot say.
func NeedsElement(tool string) bool { return tool == "form_input" }

// Steps splits a batch into its calls. It returns nil for any other call.
func Steps(call session.Call) ([]session.Call, error) {
	if call.Tool != batchTool {
		return nil, nil
	}
	var batch struct{ Actions []json.RawMessage }
	if err := json.Unmarshal(call.Args, &batch); err != nil {
		return nil, errors.New("the batch's actions are not a list")
	}
	var steps []session.Call
	for i, action := range batch.Actions {
		members, err := unambiguous(action, "name", "input")
		step := session.Call{Timeout: call.Timeout, Private: call.Private}
		for _, member := range members {
			switch member.Key {
			case "name":
				step.Tool = schema.Plain(member.Value)
			case "input":
				step.Args = member.Value
			}
		}
		if err != nil || step.Tool == "" || step.Tool == call.Tool {
			return nil, errors.Join(fmt.Errorf("actions[%d] does not name one tool other than a batch", i), err)
		}
		steps = append(steps, step)
	}
	return steps, nil
}

// GoesOn reports whether a batch asks for its later steps to be run after one has failed.
func GoesOn(call session.Call) bool {
	var batch struct {
		ContinueOnError bool `json:"continueOnError"`
	}
	return call.Tool == batchTool && json.Unmarshal(call.Args, &batch) == nil && batch.ContinueOnError
}

// AddressIn reads a tab's URL from a result's trailer, which costs no call. It is empty if there is none.
func AddressIn(result *session.Result, tab int64) string {
	if result == nil || len(result.Content) < 2 {
		return ""
	}
	_, trailers := Fold(result)
	for _, trailer := range trailers {
		if _, rest, found := strings.Cut(trailer.Text, "\n  • tabId "+strconv.FormatInt(tab, 10)+": "); found {
			line, _, _ := strings.Cut(rest, "\n")
			return strings.Trim(line[strings.LastIndex(line, `" (`)+1:], ` ()"`)
		}
	}
	return ""
}

// ErrNotConnected is Claude's bridge saying that it reaches no browser.
var ErrNotConnected = errors.New("the Claude browser extension is not connected")

// saysNotConnected recognises that reply, which Claude's bridge does not flag as an error.
func saysNotConnected(result *session.Result) bool {
	return result.Meta["com.anthropic/chrome-not-connected"] != nil ||
		len(result.Content) == 1 && strings.HasPrefix(result.Content[0].Text, "Browser extension is not connected.")
}
