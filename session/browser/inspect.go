package browser

import (
	"cmp"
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
	// Pictures is set when the call asks for a picture of the page, or for a PDF or a GIF.
	Pictures bool
	// ForPerson is set when the call reaches beyond the group in a way that only a person may.
	ForPerson bool

	// tabKey is the argument from which Tab was read.
	tabKey string
	reads  bool
}

// SubjectOf reads a call's arguments. It refuses those that a bridge might read differently than it does.
func SubjectOf(call session.Call) (Subject, error) {
	all, ways := allFamilies()
	s := Subject{OnPage: !slices.Contains(all.offPage, call.Tool), Tools: []string{call.Tool}, reads: slices.Contains(all.reading, call.Tool)}
	action, err := s.readArguments(call.Args)
	if call.Method != "" {
		return s, cmp.Or(s.standIn(call.Method), err)
	}
	for _, family := range families() {
		if refine := family.vocabulary().refine; refine != nil {
			refine(call, action, &s)
		}
	}
	for _, way := range ways {
		if way.tool == call.Tool && (way.action == "" || way.action == action) {
			s.Types, s.Keys = !way.keys, way.keys
		}
	}
	s.Pictures = s.Pictures || slices.Contains(ToolsOfCommand("screenshot"), call.Tool) ||
		slices.Contains([]string{"save_pdf", "browser_pdf_save", "screencast_start"}, call.Tool)
	if call.Tool == CallPageTool {
		_, unclear := unambiguous(call.Args, "name", "frame", "arguments")
		err = cmp.Or(err, unclear)
	}
	if slices.Contains(all.opaque, call.Tool) {
		err = errors.New("its steps are in a form that cic does not read")
	}
	return s, err
}

// OnlyReads reports whether a call is known to change nothing, so that losing its reply need not hold anything up.
func OnlyReads(call session.Call) bool {
	if call.Poll || call.Reads {
		return true
	}
	subject, err := SubjectOf(call)
	return err == nil && subject.reads
}

// readArguments takes in the arguments that mean the same on every bridge that has them, and returns the action.
func (s *Subject) readArguments(arguments json.RawMessage) (action string, err error) {
	members, err := unambiguous(arguments, "tabId", "pageId", "url", "domain", "ref", "action", "actions", "text", "value", "paths", "path",
		"expression", "reveal", "filename")
	tabKeys, refKeys := 0, 0
	for _, member := range members {
		value := schema.Plain(member.Value)
		switch key := member.Key; {
		case key == "ref" || key == "uid" || key == "target" && member.Value[0] == '"':
			s.Ref = value
			refKeys++
		case key == "locator":
			s.Ref = refInLocator(member.Value)
			refKeys++
		case key == "target":
			s.Tab, s.tabKey = tabInTarget(member.Value), key
			tabKeys++
		case key == "tabId" || key == "pageId":
			tab, bad := strconv.ParseInt(string(member.Value), 10, 64)
			if bad != nil {
				err = fmt.Errorf("%s is not a whole number", key)
			}
			s.Tab, s.tabKey = tab, key
			tabKeys++
		case key == "expression":
			s.Tools = append(s.Tools, "javascript_tool")
		case key == "reveal":
			s.Reveals = value != "false"
		case key == "browser":
			err = errors.New("it is routed to another browser")
		case key == "url" || key == "domain":
			s.addTarget(value)
		case key == "action":
			action = value
		}
	}
	if tabKeys > 1 || refKeys > 1 {
		err = errors.New("it names its tab or its element in two ways")
	}
	return action, err
}

func (s *Subject) addTarget(address string) {
	if !slices.Contains([]string{"", "back", "forward", "reload"}, address) {
		s.Targets = append(s.Targets, address)
	}
	if strings.HasPrefix(strings.ToLower(strings.Join(strings.Fields(address), "")), "javascript:") {
		s.Tools = append(s.Tools, "javascript_tool")
	}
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

// ErrNoSuchTab is a call that names a tab which the group does not hold.
var ErrNoSuchTab = errors.New("the tab is not in the group")

// Touched reads the group, as a poll, and returns the tabs that a call on that subject could act on.
func (b *Browser) Touched(ctx context.Context, s Subject) ([]Tab, error) {
	group, err := b.Group(ctx)
	if err != nil {
		return nil, err
	}
	// A bridge may ignore an argument that is another's way to name a tab.
	key := b.TabKey()
	if argument := b.traits().tabArgument; argument != nil && len(s.Tools) > 0 {
		key = argument(s.Tools[0])
	}
	understood := s.tabKey == "" || s.tabKey == key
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
	// Ref is empty for the focused element.
	Ref          string `json:"ref,omitempty"`
	Autocomplete string `json:"autocomplete"`
	Name         string `json:"name"`
	Type         string `json:"type"`
	// URL is that of the frame which holds the field or, for a blank or srcdoc one, of whoever made it.
	URL string `json:"url"`
	// Labels holds the field's label, placeholder and id, one a line.
	Labels string `json:"labels"`
}

// Field describes the element with that ref or, without one, the focused element, as a poll.
func (b *Browser) Field(ctx context.Context, tab int64, ref string) (field Field, err error) {
	report, err := b.Do(ctx, Action{Verb: ReadField, Tab: tab, Ref: ref, Poll: true})
	if err == nil {
		err = json.Unmarshal([]byte(report.Text), &field)
	}
	return field, err
}
