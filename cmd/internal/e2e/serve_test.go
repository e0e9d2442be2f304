//go:build unix

package e2e

import (
	"context"
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/modelcontextprotocol/go-sdk/mcp"
)

// mcpAgent is the official SDK's client, connected to `cic serve`.
type mcpAgent struct {
	*sandbox
	session *mcp.ClientSession
	changes atomic.Int32
}

func (s *sandbox) serve(args ...string) *mcpAgent {
	s.t.Helper()
	a := &mcpAgent{sandbox: s}
	client := mcp.NewClient(&mcp.Implementation{Name: "test", Version: "1"}, &mcp.ClientOptions{
		ToolListChangedHandler: func(context.Context, *mcp.ToolListChangedRequest) { a.changes.Add(1) },
	})
	var err error
	a.session, err = client.Connect(s.t.Context(), &mcp.CommandTransport{Command: s.command(append([]string{"serve"}, args...)...)}, nil)
	s.check(err)
	s.t.Cleanup(func() { _ = a.session.Close() })
	return a
}

func (a *mcpAgent) tools() (names []string) {
	a.t.Helper()
	list, err := a.session.ListTools(a.t.Context(), nil)
	a.check(err)
	for _, tool := range list.Tools {
		names = append(names, tool.Name)
	}
	return names
}

// call checks how the reply starts ("ok: ", "error: " or "refused: "), and that it contains each text.
func (a *mcpAgent) call(tool, arguments, start string, texts ...string) string {
	a.t.Helper()
	reply := "ok: "
	result, err := a.session.CallTool(a.t.Context(), &mcp.CallToolParams{Name: tool, Arguments: json.RawMessage(arguments)})
	if err != nil {
		reply, result = "refused: "+err.Error(), &mcp.CallToolResult{}
	} else if result.IsError {
		reply = "error: "
	}
	for _, part := range result.Content {
		if text, ok := part.(*mcp.TextContent); ok {
			reply += text.Text
		}
	}
	if !strings.HasPrefix(reply, start) || slices.ContainsFunc(texts, func(text string) bool { return !strings.Contains(reply, text) }) {
		a.t.Errorf("%s %s gave %q, want %q with %q", tool, arguments, reply, start, texts)
	}
	return reply
}

func TestServePassesCallsThrough(t *testing.T) {
	s, b := scriptedSandbox(t)
	a := s.serve()
	s.check(a.session.Ping(t.Context(), nil))
	same(t, "bridges started before need", len(b.children()), 0)
	names := a.tools()
	same(t, "first and last tool", names[0]+" "+names[len(names)-1], "tabs_context_mcp list_open_tabs")
	a.call("t", `{"z":9007199254740993,"a":1}`, `ok: t got {"z":9007199254740993,"a":1}`)
	b.on("t", func(r *request) { r.fail("it said no") })
	a.call("t", `{}`, "error: it said no")
	b.on("t", func(r *request) { r.text("Browser extension is not connected.") })
	a.call("t", `{}`, "error: ", "cic doctor")

	b.on("die", (*request).die)
	a.call("die", `{}`, "error: Unknown outcome", "may have acted")
	a.call("next", `{}`, "ok: next got")
	same(t, "calls", len(b.received("die")), 1)

	b.on("t", func(r *request) {
		r.raw(`{"jsonrpc":"2.0","method":"notifications/tools/list_changed"}` + "\n")
		r.text()
	})
	a.call("t", `{}`, "ok: ")
	if !eventually(func() bool { return a.changes.Load() > 0 }) {
		t.Error("the changed list was not announced")
	}
	s.check(a.session.Close())
	s.checkReaped(b)
}

func TestServeCancelsACall(t *testing.T) {
	s, b := scriptedSandbox(t)
	ctx, cancel := context.WithCancel(t.Context())
	b.on("stall", func(*request) { cancel() })
	a := s.serve("--timeout", "600")
	if _, err := a.session.CallTool(ctx, &mcp.CallToolParams{Name: "stall"}); err == nil {
		t.Error("the cancelled call succeeded")
	}
	a.call("next", `{}`, "ok: next got")
}

func TestServeHidesTools(t *testing.T) {
	s, b := scriptedSandbox(t)
	b.addTool(`{"name":"browser_batch","inputSchema":{"type":"object"}},{"name":"quick","inputSchema":{"type":"object"}}`)
	a := s.serve("--include", "browser_*,read_*,java*,q*", "--include", "navigate", "--exclude", "java*,read_*_*")
	same(t, "tools", strings.Join(a.tools(), " "), "navigate read_page browser_batch")
	for _, tool := range []string{"javascript_tool", "computer", "list_open_tabs", "read_alias", "quick"} {
		a.call(tool, `{}`, "refused: ", "does not offer")
	}
	const hidden = `{"name":"javascript_tool","input":{}}`
	for _, arguments := range []string{
		`{"actions":[{"name":"navigate","input":{}},` + hidden + `]}`,
		`{"actions":[{"name":"browser_batch","input":{"actions":[` + hidden + `]}}]}`,
		`{"actions":[{"name":"javascript_tool","name":"navigate"}]}`,
		`{"actions":[],"Actions":[{"NAME":"javascript\u005ftool"}]}`,
		`{"actions":[{"name":["javascript_tool"]}]}`,
		`{"actions":"[{\"name\":\"javascript_tool\"}]"}`,
		`{"steps":[{"tool":"read_alias"}]}`,
	} {
		a.call("browser_batch", arguments, "error: No step was run", "does not offer")
	}
	same(t, "sent", b.methods(), "initialize notifications/initialized tools/list")
	a.call("browser_batch", `{"actions":[{"name":"read_page","input":{"name":"javascript_tool"}}]}`, "ok: browser_batch got")
}

func TestServeTabsOnly(t *testing.T) {
	s, b := scriptedSandbox(t)
	s.install("basic")
	a := s.serve("--tabs-only")
	same(t, "tools", strings.Join(a.tools(), " "), "list_open_tabs")
	same(t, "the text", a.call("list_open_tabs", `{}`, "ok: "), "ok: "+s.run("tabs").stdout)
	a.call("list_open_tabs", `{"full_urls":true,"profile":"Default"}`, "ok: ", "cart?item=42")
	if reply := a.call("list_open_tabs", `{"include_urls":false,"full_urls":true}`, "ok: ", "shop.example (1)"); strings.Contains(reply, "cart") {
		t.Errorf("more than hosts is shown: %s", reply)
	}
	a.call("list_open_tabs", `{"profile":"nobody"}`, "error: ", "Default")
	a.call("list_open_tabs", `{"full_urls":"yes"}`, "error: ", "true or false")
	a.call("navigate", `{}`, "refused: ")
	s.run("pause")
	a.call("list_open_tabs", `{}`, "error: BLOCKED_BY_POLICY", "paused")
	s.run("log").expect(t, 0, "list_open_tabs", "")
	s.run("resume")
	s.write("cic/config.toml", "[[rules]]\neffect = 'deny'\nsites = ['bank.example']\n")
	a.call("list_open_tabs", `{}`, "ok: ", "shop.example")
	s.write("cic/config.toml", "[[rules]]\neffect = 'deny'\nsites = ['shop.example']\n")
	if reply := a.call("list_open_tabs", `{"full_urls":true}`, "ok: ", "[withheld]"); strings.Contains(reply, "shop.example") {
		t.Errorf("a denied site is listed: %s", reply)
	}
	same(t, "bridges started", len(b.children()), 0)
}

func TestServeStartsWithoutItsBridge(t *testing.T) {
	s, b := scriptedSandbox(t)
	b.on("initialize", (*request).die)
	a := s.serve()
	same(t, "tools", strings.Join(a.tools(), " "), "bridge_status list_open_tabs")
	a.call("bridge_status", `{}`, "error: Nothing was sent to the claude bridge", "handshake")
	b.on("initialize", nil)
	a.call("bridge_status", `{}`, "ok: ")
	if !eventually(func() bool { return a.changes.Load() > 0 }) || !slices.Contains(a.tools(), "navigate") {
		t.Error("the bridge's tools did not arrive")
	}
}

func TestServeStartsWithoutABrowser(t *testing.T) {
	t.Parallel()
	s := newSandbox(t)
	for bridge, missing := range map[string]string{"chrome": "cic setup", "private": "CIC_BROWSER"} {
		s.setenv("CIC_BROWSER=" + s.path("no-browser"))
		a := s.serve("--bridge", bridge)
		if !slices.Contains(a.tools(), "navigate") {
			t.Errorf("%s lists %v", bridge, a.tools())
		}
		a.call("tabs_context_mcp", `{}`, "error: Nothing was sent", missing)
	}
}

func TestServeAnswersBadLinesAndGoesOn(t *testing.T) {
	s, _ := scriptedSandbox(t)
	out := s.runWithInput(`not JSON
[]
{"jsonrpc":"2.0","id":1,"method":"resources/list"}
{"jsonrpc":"2.0","id":2,"method":"tools/call","params":{"name":5}}
{"jsonrpc":"2.0","id":3,"method":"tools/call","params":{"name":"t","arguments":[]}}
{"jsonrpc":"2.0","id":"last","method":"tools/call","params":{"name":"t"}}`, "serve")
	for _, text := range []string{
		`null,"error":{"code":-32700`, `null,"error":{"code":-32600`, `1,"error":{"code":-32601`,
		`2,"error":{"code":-32602`, `3,"error":{"code":-32602`, `"last","result":`,
	} {
		out.expect(t, 0, `{"jsonrpc":"2.0","id":`+text, "")
	}
}

// A cic at the far end of ssh must not turn "may have acted" into a plain no.
func TestOutcomesSurviveServe(t *testing.T) {
	s, b := scriptedSandbox(t)
	b.on("die", (*request).die)
	s.run("with-tab", scriptedPage, "t", "--bridge-cmd", "cic serve").expect(t, 0, "t got", "")
	s.bothWays(2, "may have acted", "call", "die", "--bridge-cmd", "cic serve")
}

// The SDK's client, which the other tests use, speaks the version that has no initialize.
func TestServeSpeaksEachProtocolVersion(t *testing.T) {
	s, _ := scriptedSandbox(t)
	client := mcp.NewClient(&mcp.Implementation{Name: "test", Version: "1"}, nil)
	for _, version := range []string{"2026-07-28", "2025-11-25", "2024-11-05"} {
		served, err := client.Connect(t.Context(), &mcp.CommandTransport{Command: s.command("serve")}, &mcp.ClientSessionOptions{ProtocolVersion: version})
		s.check(err)
		same(t, "the version", served.InitializeResult().ProtocolVersion, version)
		(&mcpAgent{sandbox: s, session: served}).call("find", `{}`, "ok: find got {}")
		s.check(served.Close())
	}
	const request = `{"jsonrpc":"2.0","id":%d,"method":"tools/list","params":{"_meta":{"io.modelcontextprotocol/protocolVersion":%q%s}}}` + "\n"
	const able = `,"io.modelcontextprotocol/clientCapabilities":{}`
	out := s.runWithInput(fmt.Sprintf(request+request+request, 1, "2099-01-01", able, 2, "2026-07-28", "", 3, "2026-07-28", able), "serve")
	for _, text := range []string{
		`1,"error":{"code":-32022`, `"supported":["2026-07-28","2025-11-25"`, `2,"error":{"code":-32602`, `3,"result":{"resultType":"complete","ttlMs":0,`,
	} {
		out.expect(t, 0, text, "")
	}
}
