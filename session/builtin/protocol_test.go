//go:build unix

package builtin

import (
	"encoding/json"
	"fmt"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"cic/session"
	"cic/session/browser"
)

func TestAnIndependentMCPClient(t *testing.T) {
	conn := join(t, "").another().conn
	session, err := mcp.NewClient(&mcp.Implementation{Name: "test"}, nil).Connect(t.Context(), &mcp.IOTransport{Reader: conn, Writer: conn}, nil)
	check(t, err)
	defer session.Close()
	if info := session.InitializeResult().ServerInfo; info.Name != "cic-builtin" || !strings.Contains(info.Title, " 1") {
		t.Errorf("the server is %+v", info)
	}
	check(t, session.Ping(t.Context(), nil))
	listed, err := session.ListTools(t.Context(), nil)
	check(t, err)
	var offline mcp.ListToolsResult
	check(t, json.Unmarshal(ToolList(), &offline))
	if !reflect.DeepEqual(listed.Tools, offline.Tools) {
		t.Error("ToolList differs from tools/list")
	}
	result, err := session.CallTool(t.Context(), &mcp.CallToolParams{Name: "tabs_create_mcp"})
	check(t, err)
	if result.IsError || !strings.HasPrefix(result.Content[0].(*mcp.TextContent).Text, "Created new tab.") {
		t.Errorf("%+v", result.Content[0])
	}
}

// another connects a second client to the same group and tab of the shared browser.
func (c *client) another() *client {
	cfg := shared
	cfg.Group = c.Name()
	other := connect(c.TB, DialPrivate, cfg)
	other.tab = c.tab
	return other
}

func TestBadRequests(t *testing.T) {
	c := show(t, "")
	for why, a := range map[string]args{
		"action is required": {}, "action must be one of": {"action": "tap"}, "tabId must be of type integer": {"action": "wait", "tabId": "1"},
		"duration must be from 0 to 10": {"action": "wait", "duration": 11}, `"TabId" is unknown`: {"action": "wait", "TabId": 1},
		"length of coordinate must be from 2": {"action": "hover", "coordinate": []int{1}},
	} {
		c.fails("computer", a, why)
	}
	c.fails("cic/openTabs", nil, "Unknown tool")
	c.lacks(string(ToolList()), `"cic/`)
	c.send("resources/list", nil)
	_, err := fmt.Fprint(c.conn, "noise\r\n")
	check(t, err)
	if c.receive(nil) != -32601 || c.receive(nil) != -32700 {
		t.Error("wrong error codes")
	}
	c.is("1", "1")
}

func TestAbandonedCallsDoNotWedgeTheTab(t *testing.T) {
	t.Parallel()
	c := show(t, "")
	c.fails("javascript_tool", args{"text": "for (;;);"}, "stopped after blocking the page")
	for _, politely := range []bool{true, false} {
		other, mark := c.another(), fmt.Sprint("started ", politely)
		other.send("tools/call", other.callParams("javascript_tool", args{"text": fmt.Sprintf("console.log(%q); await new Promise(() => {})", mark)}))
		eventually(t, "the script runs", func() bool { return strings.Contains(c.do("read_console_messages", nil), mark) })
		if politely {
			check(t, json.NewEncoder(other.conn).Encode(args{"jsonrpc": "2.0", "method": "notifications/cancelled", "params": args{"requestId": other.lastID}}))
			other.is("'no reply to the cancelled call'", "no reply to the cancelled call")
		}
		other.conn.Close()
		c.is("1", "1")
	}
}

func TestAdoptAndRelease(t *testing.T) {
	s := serve(t, map[string]string{"/": "<title>Form</title><input id=a title=A>"})
	person, c := open(t, s.url), join(t, " cockpit")
	left := person.tab
	tab := person.newTab(s.url)
	person.do("form_input", args{"ref": person.ref("A"), "value": "half"})
	right := person.newTab(s.url)
	order := func() (ids []int) {
		var open []struct{ TabID int }
		check(t, json.Unmarshal([]byte(c.method("cic/openTabs", nil).text()), &open))
		for _, o := range open {
			ids = append(ids, o.TabID)
		}
		return ids
	}
	before := order()
	c.holds(c.method("cic/openTabs", nil).text(), `"title":"Form","url":"`+s.url+`/"`)
	c.holds(c.method("cic/adopt", args{"tabId": 1}).text(), "another browser or profile")
	c.holds(c.method("cic/release", args{"tabId": tab}).text(), "is not in the same group")

	c.method("cic/adopt", args{"tabId": tab})
	c.tab = tab
	c.is("a.value", "half")
	person.fails("get_page_text", args{"tabId": tab}, "is not in the same group")
	c.holds(c.method("cic/release", args{"tabId": tab}).text(), "back where it was")
	if got := person.tabs(); !slices.Equal(got, []int{left, tab, right}) || !slices.Equal(order(), before) || c.tabs() != nil {
		t.Errorf("the former group holds %v, and the strip %v, which was %v", got, order(), before)
	}
	person.tab = tab
	person.is("a.value", "half")
}

// A rule that names a tool which package browser does not know is a config error.
func TestRulesMayNameEveryTool(t *testing.T) {
	tools, _, err := session.ParseTools(ToolList())
	check(t, err)
	var names []string
	for _, tool := range tools {
		names = append(names, tool.Name)
	}
	if known := browser.BuiltinTools(); !slices.Equal(slices.Sorted(slices.Values(names)), slices.Sorted(slices.Values(known))) {
		t.Errorf("the host has %q, and rules know %q", names, known)
	}
}
