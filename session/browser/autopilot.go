package browser

import (
	"encoding/json"
	"errors"
	"slices"
	"strings"

	"cic/session"
)

// autopilot is the dialect of Autopilot, which is Claude's with other names and with replies in JSON.
type autopilot struct{ claude }

func (autopilot) matches(o offer) dialect {
	if o.tool("tabs_context") && o.tool("read_page") {
		return autopilot{}
	}
	return nil
}

func (autopilot) traits() traits { return traits{tabKey: "tabId", grouped: true} }

func (autopilot) vocabulary() vocabulary {
	return vocabulary{
		tools:   strings.Fields(`page_state wait_for_page quick declare_plan shortcuts_list shortcuts_execute`),
		offPage: []string{"tabs_context", "tabs_create"}, opaque: []string{"quick"},
	}
}

func (d autopilot) calls(a Action) []session.Call {
	switch a.Verb {
	case Evaluate:
		return one("javascript", args{"tabId": a.Tab, "code": a.Text})
	case Reload:
		return one("javascript", args{"tabId": a.Tab, "code": "location.reload()"})
	case ListBrowsers, SelectBrowser:
		return nil // their replies are not in Claude's shape; the Tools view has them
	default:
	}
	calls := d.claude.calls(a)
	for i := range calls {
		calls[i].Tool = strings.TrimSuffix(calls[i].Tool, "_mcp")
	}
	return calls
}

func (autopilot) group(text string) (Group, error) {
	var reply struct{ Tabs Group }
	if json.NewDecoder(strings.NewReader(text)).Decode(&reply) != nil || reply.Tabs == nil {
		return nil, errors.New("it is no list of tabs; with several browsers connected, call select_browser first")
	}
	return reply.Tabs, nil
}

func (autopilot) created(text string) (int64, bool) {
	var tab Tab
	err := json.NewDecoder(strings.NewReader(text)).Decode(&tab)
	return tab.ID, err == nil && tab.ID > 0
}

func (d autopilot) outline(text string) []Element {
	// The header's lines read "url: …" and the like.
	return slices.DeleteFunc(d.claude.outline(text), func(e Element) bool { return strings.HasSuffix(e.Role, ":") })
}

func (autopilot) entries(_ Verb, text string) []Entry {
	return lineEntries(text, func(line string) (Entry, bool) { return Entry{Text: line}, true })
}
