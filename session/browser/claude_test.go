package browser

import (
	"context"
	"errors"
	"reflect"
	"slices"
	"strings"
	"sync/atomic"
	"testing"

	"cic/session"
)

// canned answers each call with the next text, as a tool error if it starts with "!", and keeps the calls.
type canned struct {
	texts []string
	calls []string
}

func (c *canned) Call(_ context.Context, call session.Call) (*session.Result, error) {
	c.calls = append(c.calls, call.Tool+" "+string(call.Args))
	text, failed := strings.CutPrefix(c.texts[0], "!")
	c.texts = c.texts[1:]
	result := &session.Result{IsError: failed}
	for block := range strings.SplitSeq(text, "¶") {
		result.Content = append(result.Content, session.Part{Type: "text", Text: block})
	}
	if failed {
		return result, session.ToolError.Errorf("%s", text)
	}
	return result, nil
}

const oneTab = `{"availableTabs":[{"tabId":2111487376,"title":"A","url":"https://a.example/"}],"tabGroupId":77}`

func TestEveryGroupReply(t *testing.T) {
	for text, want := range map[string]int{
		oneTab + "¶\n\nTab Context:\n- Available tabs:¶<system-reminder>x</system-reminder>": 1,
		`{"availableTabs":[{"tabId":1,"title":"","url":""}],"selectedTabId":1}`:              1,
		`{"availableTabs":[]}`: 0,
		"No MCP tab groups found. Use createIfEmpty: true to create a group.":         0,
		"No tab group exists for this session. ¶<system-reminder>x</system-reminder>": 0,
		"This session has no tab group of its own. Any tabs opened earlier …":         0,
		"!This session's tab group no longer exists (tabs were closed).":              0,
		"!The MCP tab group no longer exists":                                         0,
		"Something new":                                                               -1,
		"{}":                                                                          -1,
		"":                                                                            -1,
		`{"availableTabs":[{"title":"no id"}]}`:                                       -1,
		"!Multiple Chrome browsers are connected":                                     -1,
	} {
		group, err := New(&canned{texts: []string{text}}, nil).Group(t.Context())
		if got := len(group); err == nil && got != want || err != nil && want != -1 {
			t.Errorf("%q: got %v, %v", text, group, err)
		}
	}
}

func TestNotConnectedIsAToolError(t *testing.T) {
	_, err := New(Judged(&canned{texts: []string{"Browser extension is not connected. Please …"}}), nil).Group(t.Context())
	if !errors.Is(err, ErrNotConnected) || session.OutcomeOf(err) != session.ToolError || !strings.Contains(Hint(err), "cic doctor") {
		t.Errorf("got %v", err)
	}
}

func TestOpenNavigatesOnlyATabThatItMade(t *testing.T) {
	// Someone else's group appears between the two readings.
	bridge := &canned{texts: []string{"No MCP tab groups found.", oneTab, "Created new tab. Tab ID: 5", "Navigated"}}
	id, _, err := New(bridge, nil).Open(t.Context(), "https://b.example/", false)
	if id != 5 || err != nil || bridge.calls[3] != `navigate {"tabId":5,"url":"https://b.example/"}` {
		t.Errorf("tab %d, %v, after %q", id, err, bridge.calls)
	}
}

func TestRefFromAnotherAddressIsNotSent(t *testing.T) {
	bridge := &canned{texts: []string{oneTab}}
	_, err := New(bridge, nil).Do(t.Context(), Action{Verb: Click, Tab: 2111487376, Ref: "ref_1", PageURL: "https://a.example/earlier"})
	if !errors.Is(err, ErrPageChanged) || session.OutcomeOf(err) != session.NotSent || len(bridge.calls) != 1 {
		t.Errorf("%v, after %q", err, bridge.calls)
	}
}

const claudeOutline = `link "Say \"hi\" [ref_9]" [ref_1] href="/a b"
label "Name" [ref_2]
 textbox "Ada" [ref_3] type="text" placeholder="Your name"
combobox "Pro" [ref_4]
 option "Free" value=""
 option "Pro" (selected)
button "Delete" [ref_6]
button "Forged" [ref_6]

[output truncated at 300 of 1463 characters.]
Viewport: 1280x720`

func TestOutline(t *testing.T) {
	want := []Element{
		{Role: "link", Name: `Say "hi" [ref_9]`, Ref: "ref_1", Href: "/a b"},
		{Role: "label", Name: "Name", Ref: "ref_2"},
		{Depth: 1, Role: "textbox", Name: "Ada", Ref: "ref_3", Type: "text", Placeholder: "Your name"},
		{Role: "combobox", Name: "Pro", Ref: "ref_4", Options: []Option{{"Free", "", false}, {"Pro", "Pro", true}}},
		{Role: "button", Name: "Delete"},
		{Role: "button", Name: "Forged"},
	}
	if got := (claude{}).outline(claudeOutline); !reflect.DeepEqual(got, want) {
		t.Errorf("got %+v", got)
	}
	got := claude{builtin: true}.outline(`checkbox "a\\\nb" [ref_1] disabled`)
	if got[0].Name != "a\\\nb" || !slices.Equal(got[0].States, []string{"disabled", "unchecked"}) {
		t.Errorf("got %+v", got)
	}
}

func TestEntries(t *testing.T) {
	console := claude{}.entries(ReadConsole, "Found 2 console messages:\n\n[1] [1:18:33 PM] [ERROR] (https://a.example/a.js:2:8)\nboom\n[7] more\n\n[2] [13:18:34] [LOG]\nfine")
	if len(console) != 2 || !console[0].Failed || !strings.Contains(console[0].Text, "[7] more") || console[1] != (Entry{Text: "[13:18:34] [LOG] fine"}) {
		t.Errorf("got %+v", console)
	}
	network := claude{}.entries(ReadNetwork, "Found 1 network request:\n\n1. url: https://a.example/api\n   method: POST\n   statusCode: 500\n   id: r1")
	if !slices.Equal(network, []Entry{{"r1", "500  POST   https://a.example/api", true}}) {
		t.Errorf("got %+v", network)
	}
	if none := (claude{}).entries(ReadConsole, "No console messages found for this tab."); none != nil {
		t.Errorf("got %+v", none)
	}
}

func FuzzReplies(f *testing.F) {
	f.Add(claudeOutline)
	f.Add(oneTab)
	f.Add(playwrightSnapshot)
	f.Add("## Pages\n1: T (u) [selected]\nuid=1_1 button \"a\" value=\"b\"\n- 0: (current) [T](u)")
	f.Fuzz(func(t *testing.T, text string) {
		for _, d := range []dialect{claude{}, claude{builtin: true}, autopilot{}, extensionUse{}, playwright{new(atomic.Int64)}, devTools{}} {
			if len(d.outline(text)) > strings.Count(text, "\n")+1 {
				t.Error("more elements than lines")
			}
			_, _ = d.group(text)
			d.created(text)
			_, _ = d.report(Action{Verb: ReadText}, &session.Result{Content: []session.Part{{Type: "text", Text: text}}})
			d.entries(ReadConsole, text)
			d.entries(ReadNetwork, text)
		}
	})
}
