package browser

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"cic/session"
	"cic/session/schema"
)

// Subject is what a call, made by anyone, would touch.
type Subject struct {
	// OnPage is false for a call that touches no existing page, such as one that lists tabs.
	OnPage bool
	// Tab is 0 if the call leaves the choice of tab to the bridge.
	Tab int64
	// Targets are the addresses that the call names.
	Targets []string
	// Ref names the element that the call acts on, if it does.
	Ref string
	// Types is set when the call puts text into a field, and Keys when it presses keys that might.
	Types, Keys bool
	// Tools is the call's tool, and then any whose power it borrows, so that a rule for that one covers it too.
	Tools []string
	// Reveals is set when the call asks for credentials unmasked.
	Reveals bool

	// tabKey is the argument from which Tab was read.
	tabKey string
}

// SubjectOf reads a call's arguments. It refuses those that a bridge might read differently than it does.
func SubjectOf(call session.Call) (Subject, error) {
	s := Subject{OnPage: !slices.Contains([]string{
		"tabs_context_mcp", "tabs_create_mcp", "tabs_context", "tabs_create", "tabs_list", "tabs_open", "list_pages", "new_page",
		"list_connected_browsers", "select_browser", "switch_browser", "browser_status", "browser_tabs", "browser_batch", "list_open_tabs",
	}, call.Tool), Tools: []string{call.Tool}}
	members, err := unambiguous(call.Args, "tabId", "pageId", "url", "domain", "ref", "action", "actions", "text", "value", "paths", "path",
		"expression", "reveal", "filename")
	action, tabKeys, refKeys := "", 0, 0
	for _, member := range members {
		if isRef := member.Key == "ref" || member.Key == "uid" || member.Key == "target" && member.Value[0] == '"'; isRef {
			refKeys++
		} else if member.Key == "tabId" || member.Key == "pageId" || member.Key == "target" {
			s.tabKey, tabKeys = member.Key, tabKeys+1
		}
		switch value := schema.Plain(member.Value); member.Key {
		case "tabId", "pageId":
			var bad error
			if s.Tab, bad = strconv.ParseInt(string(member.Value), 10, 64); bad != nil {
				err = fmt.Errorf("%s is not a whole number", member.Key)
			}
		case "target":
			var target struct{ Tab int64 }
			if member.Value[0] == '"' {
				s.Ref = value
			} else if json.Unmarshal(member.Value, &target) == nil {
				s.Tab = target.Tab
			} else {
				s.Tab = anyTab
			}
		case "expression":
			s.Tools = append(s.Tools, "javascript_tool")
		case "reveal":
			s.Reveals = value != "false"
		case "browser":
			err = errors.New("it is routed to another browser")
		case "url", "domain":
			isPattern := call.Tool == "wait_for" || call.Tool == "mock_requests"
			if value != "" && !isPattern && !slices.Contains([]string{"back", "forward", "reload"}, value) {
				s.Targets = append(s.Targets, value)
			}
			if strings.HasPrefix(strings.ToLower(strings.Join(strings.Fields(value), "")), "javascript:") {
				s.Tools = append(s.Tools, "javascript_tool")
			}
		case "ref", "uid":
			s.Ref = value
		case "action":
			action = value
		}
	}
	if call.Tool == "browser_tabs" && action == "close" {
		s.OnPage, s.Tab = true, anyTab
	}
	if tabKeys > 1 || refKeys > 1 {
		err = errors.New("it names its tab or its element in two ways")
	}
	if call.Tool == "quick" || call.Tool == "run_sequence" {
		err = errors.New("its steps are in a form that cic does not read")
	}
	s.Keys = call.Tool == "computer" && action == "key"
	s.Types = (typedKey(call.Tool, "value") || typedKey(call.Tool, "text")) && (call.Tool != "computer" || action == "type")
	return s, err
}

// anyTab stands for a tab that is named in a way that cannot be followed.
const anyTab = -1

// unambiguous lists an object's members, unless a name repeats or is one of the given ones in another case:
// JSON readers disagree about both.
func unambiguous(object json.RawMessage, names ...string) ([]schema.Member, error) {
	members, _ := schema.Members(object)
	for i, member := range members {
		if slices.ContainsFunc(members[:i], func(m schema.Member) bool { return strings.EqualFold(m.Key, member.Key) }) {
			return members, fmt.Errorf("%s is given twice", member.Key)
		}
		if at := slices.IndexFunc(names, func(name string) bool { return strings.EqualFold(name, member.Key) }); at >= 0 && names[at] != member.Key {
			return members, fmt.Errorf("%s must be spelt %s", member.Key, names[at])
		}
	}
	return members, nil
}

// Steps splits a batch into its calls. It returns nil for any other call.
func Steps(call session.Call) ([]session.Call, error) {
	if call.Tool != "browser_batch" {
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

// ErrNoSuchTab is a call that names a tab which the group does not hold.
var ErrNoSuchTab = errors.New("the tab is not in the group")

// Touched reads the group, as a poll, and returns the tabs that a call on that subject could act on.
func (b *Browser) Touched(ctx context.Context, s Subject) ([]Tab, error) {
	group, err := b.Group(ctx)
	if err != nil {
		return nil, err
	}
	// A bridge may ignore an argument that is another's way to name a tab.
	_, byTarget := b.dialect.(extensionUse)
	understood := s.tabKey == "" || s.tabKey == b.TabKey() || byTarget && (s.tabKey == "target") != slices.Contains(s.Tools, "tabs_close")
	current := slices.DeleteFunc(slices.Clone(group), func(t Tab) bool { return !t.Current })
	switch tab, found := group.Find(s.Tab); {
	case !understood || s.Tab == anyTab:
	case found:
		group = Group{tab}
	case s.Tab != 0:
		return nil, ErrNoSuchTab
	case len(current) > 0:
		group = current
	}
	if slices.ContainsFunc(group, func(t Tab) bool { return t.doubtful }) {
		return nil, errors.New("the bridge's reply does not show where the tab's title ends and its address begins")
	}
	return group, nil
}

// Field is what the built-in bridge knows of a form field.
type Field struct {
	Type         string `json:"type"`
	Autocomplete string `json:"autocomplete"`
	Name         string `json:"name"`
	// URL is that of the frame which holds the field.
	URL string `json:"url"`
}

// Field describes the element with that ref or, without one, the focused element, as a poll.
func (b *Browser) Field(ctx context.Context, tab int64, ref string) (field Field, err error) {
	report, err := b.Do(ctx, Action{Verb: ReadField, Tab: tab, Ref: ref, Poll: true})
	if err == nil {
		err = json.Unmarshal([]byte(report.Text), &field)
	}
	return field, err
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
