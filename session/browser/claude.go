package browser

import (
	"encoding/json"
	"errors"
	"fmt"
	"strconv"
	"strings"

	"cic/session"
)

// claude is the dialect of Claude in Chrome, and of the built-in bridge, which adds to it.
type claude struct{ builtin bool }

// wholePage is a size that no outline or text reaches, to switch the bridge's own cut off.
const wholePage = 5_000_000

func (c claude) traits() traits {
	return traits{tabKey: "tabId", grouped: true, losesGroup: !c.builtin}
}

func (c claude) calls(a Action) []session.Call {
	onTab := func(tool string, arguments args) []session.Call {
		arguments["tabId"] = a.Tab
		return one(tool, arguments)
	}
	if calls := c.builtinCalls(a, onTab); c.builtin && calls != nil {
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
	case ListBrowsers:
		return one("list_connected_browsers", args{})
	case SelectBrowser:
		return one("select_browser", args{"deviceId": a.Ref})
	default:
		return nil
	}
}

func (claude) builtinCalls(a Action, onTab func(string, args) []session.Call) []session.Call {
	// These are no tools, so that no agent can reach a tab outside its group.
	method := func(name string) []session.Call {
		return []session.Call{{Method: name, Args: fmt.Appendf(nil, `{"tabId":%d}`, a.Tab)}}
	}
	switch a.Verb {
	case Take:
		return method("cic/adopt")
	case Release:
		return method("cic/release")
	case listOpenTabs:
		return []session.Call{{Method: "cic/openTabs"}}
	case ReadField:
		call := onTab("", args{"ref": a.Ref})[0]
		return []session.Call{{Method: "cic/field", Args: call.Args}}
	case Reload:
		return onTab("navigate", args{"url": "reload"})
	case ReadRequest:
		return onTab("network_request", args{"requestId": a.Ref})
	case AcceptDialog:
		return onTab("handle_dialog", args{"action": "accept", "text": a.Text})
	case DismissDialog:
		return onTab("handle_dialog", args{"action": "dismiss"})
	default:
		return nil
	}
}

func (claude) report(a Action, result *session.Result) (Report, error) {
	answer, _ := Fold(result)
	report := Report{Text: (&session.Result{Content: answer}).Text()}
	_ = json.Unmarshal(result.Meta["cic/dialog"], &report.Dialog) // absent unless one is open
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
