//go:build unix

package e2e

import (
	"context"
	"encoding/json"
	"fmt"
	"io/fs"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/modelcontextprotocol/go-sdk/mcp"
)

const cafeToken = "cafe-t0ken-value"

// cafe serves the official SDK over HTTP, in the protocol that has no initialize, to those who have the token.
func (s *sandbox) cafe() (url string) {
	server := mcp.NewServer(&mcp.Implementation{Name: "cafe", Version: "1"}, nil)
	say := func(text string) *mcp.CallToolResult {
		return &mcp.CallToolResult{Content: []mcp.Content{&mcp.TextContent{Text: text}}}
	}
	server.AddTool(&mcp.Tool{
		Name: "bill", InputSchema: json.RawMessage(`{"type":"object"}`), OutputSchema: json.RawMessage(`{"type":"object","properties":{"lines":{"type":"array"}}}`),
	}, func(_ context.Context, r *mcp.CallToolRequest) (*mcp.CallToolResult, error) {
		return &mcp.CallToolResult{StructuredContent: map[string]any{"lines": []string{"sencha", "scone"}, "payer": r.Extra.Header.Get("Authorization")}}, nil
	})
	mcp.AddTool(server, &mcp.Tool{Name: "seat"}, func(_ context.Context, r *mcp.CallToolRequest, _ struct{}) (*mcp.CallToolResult, any, error) {
		if answer, answered := r.Params.InputResponses["where"].(*mcp.ElicitResult); answered {
			return say(fmt.Sprint("you chose: ", answer.Action, answer.Content)), nil, nil
		}
		const where = `{"type":"object","properties":{"table":{"type":"integer"},"window":{"type":"boolean","default":true}},"required":["table"]}`
		question := &mcp.ElicitParams{Message: "Which \x1b]0;pwned\atable?", RequestedSchema: json.RawMessage(where)}
		return &mcp.CallToolResult{InputRequests: mcp.InputRequestMap{"where": question}}, nil, nil
	})
	mcp.AddTool(server, &mcp.Tool{Name: "brew"}, func(ctx context.Context, r *mcp.CallToolRequest, _ struct{}) (*mcp.CallToolResult, any, error) {
		err := r.Session.NotifyProgress(ctx, &mcp.ProgressNotificationParams{ProgressToken: r.Params.GetProgressToken(), Progress: 3, Total: 4, Message: "steeping"})
		select {
		case <-ctx.Done():
		case <-s.t.Context().Done():
		}
		return say("brewed"), nil, err
	})
	read := func(_ context.Context, r *mcp.ReadResourceRequest) (*mcp.ReadResourceResult, error) {
		return &mcp.ReadResourceResult{Contents: []*mcp.ResourceContents{{Text: "you read " + r.Params.URI}}}, nil
	}
	server.AddResourceTemplate(&mcp.ResourceTemplate{Name: "leaf", URITemplate: "cafe://teas/{name}{?year}"}, read)
	server.AddPrompt(&mcp.Prompt{Name: "review", Arguments: []*mcp.PromptArgument{{Name: "tea", Required: true}}},
		func(_ context.Context, r *mcp.GetPromptRequest) (*mcp.GetPromptResult, error) {
			return &mcp.GetPromptResult{Messages: []*mcp.PromptMessage{{Role: "user", Content: &mcp.TextContent{Text: "Praise " + r.Params.Arguments["tea"]}}}}, nil
		})
	handler := mcp.NewStreamableHTTPHandler(func(*http.Request) *mcp.Server { return server }, &mcp.StreamableHTTPOptions{Stateless: true})
	web := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if given := r.Header.Get("Authorization"); given != "Bearer "+cafeToken {
			http.Error(w, "not "+given, http.StatusUnauthorized)
			return
		}
		handler.ServeHTTP(w, r)
	}))
	s.t.Cleanup(func() {
		web.CloseClientConnections()
		web.Close()
	})
	s.write("cic/config.toml", fmt.Sprintf("[bridges.cafe]\nurl = %q\nheaders = { Authorization = \"Bearer ${CAFE}\" }\n", web.URL))
	return web.URL
}

func TestAServerBehindAURLNeverHasItsTokenShown(t *testing.T) {
	t.Parallel()
	s := newSandbox(t)
	url := s.cafe()
	s.run("list", "--bridge", "cafe").expect(t, 64, "", "$CAFE is not set")
	s.run("list", "--bridge-url", "localhost:1/mcp").expect(t, 64, "", "http:// or https://")
	s.run("list", "--bridge-url", url).expect(t, 3, "", "401 Unauthorized (not). Give it a token")
	s.setenv("CAFE=a-stale-token")
	s.run("doctor", "--bridge", "cafe").expect(t, 1, "401 Unauthorized (not Bearer [hidden]). Check the token", "")
	s.setenv("CAFE="+cafeToken, "CIC_BRIDGE=cafe")
	same(t, "a result without text", s.run("call", "bill").stdout, `{"lines":["sencha","scone"],"payer":"Bearer [hidden]"}`+"\n")
	s.run("schema", "bill").expect(t, 0, "Returns object\nlines  list of any\n\nIts definition has 1", "")
	s.serve().call("bill", `{}`, "ok: ")
	s.check(filepath.WalkDir(s.home, func(path string, entry fs.DirEntry, err error) error {
		if err == nil && entry.Type().IsRegular() {
			text, _ := os.ReadFile(path)
			same(t, "the token in "+path, strings.Contains(string(text), cafeToken), false)
		}
		return err
	}))
}

func TestTheCockpitExploresAnyServer(t *testing.T) {
	t.Parallel()
	s := newSandbox(t)
	s.cafe()
	s.setenv("CAFE=" + cafeToken)
	term := s.terminal(110, 40, "--bridge", "cafe")
	term.see("no browser tools")
	term.press("3")
	term.see("Resources", "Prompts", "Returns object")
	term.press(enter + enter)
	term.see("Structured content", `"scone"`)
	term.press("jj ")
	term.see(`"lines": [ … 2 items ],`)
	term.press("+")
	term.see(`"scone"`)

	term.press(esc + esc + "/leaf" + enter + "earl grey" + enter)
	term.see("you read cafe://teas/earl%20grey")
	term.press(esc + esc + "/review" + enter + "matcha" + enter)
	term.see("prompts/get · ok", "Praise matcha")
	for keys, chosen := range map[string]string{"4" + enter: "acceptmap[table:4 window:true]", "\x1bn": "declinemap[]", esc: "cancelmap[]"} {
		term.press(":seat" + enter)
		term.see("cafe asks", "table?")
		term.press(keys)
		term.see("you chose: " + chosen)
	}
	term.press("4m")
	term.see("Raw messages", `"inputResponses"`)
	term.press("3:brew" + enter)
	term.see("75% steeping")
	term.press("\x03")
	term.see("brew may or may not have happened")
	same(t, "a server's escape sequence or the token on the terminal", strings.Contains(term.written(), "\x1b]0;") || strings.Contains(term.written(), cafeToken), false)
	s.run("log").expect(t, 0, "resources/read", "")
}

func TestAProjectsServerIsShownBeforeItFirstRuns(t *testing.T) {
	s, b := scriptedSandbox(t)
	define := func(file, name, note string) {
		s.write(file, fmt.Sprintf(`{"mcpServers":{%q:{"command":"relay","args":[%q],"env":{"NOTE":%q}}}}`, name, s.path("scripted.sock"), note))
	}
	define(".mcp.json", "$(tea)", "odd")
	same(t, "an odd name among the completions", strings.Contains(s.run("__complete", "list", "--bridge", "").stdout, "tea"), false)
	define(".mcp.json", "tea", "first")
	s.run("__complete", "list", "--bridge", "").expect(t, 0, "\ntea\n", "")
	s.run("list", "--bridge", "tea").expect(t, 64, "", "NOTE=first")
	s.run("doctor", "--bridge", "tea").expect(t, 1, "--approve", "")
	asked := s.terminal(120, 30, "list", "--bridge", "tea")
	asked.see("command   relay", "[y/N]")
	asked.press(enter)
	same(t, "the exit code of a no", asked.wait(), 64)
	same(t, "the servers started so far", len(b.children()), 0)
	s.run("list", "--bridge", "tea", "--approve").expect(t, 0, "navigate", "NOTE=first")
	s.run("list", "--bridge", "tea").expect(t, 0, "navigate", "")

	define(".mcp.json", "tea", "second")
	define(".cursor/mcp.json", "tea", "the user's own")
	s.run("list", "--bridge", "tea").expect(t, 64, "", "choose among cursor:tea, claude-code-project:tea")
	term := s.terminal(120, 30, "--bridge", "cursor:tea")
	term.see("● cursor:tea")
	term.press("B")
	term.see("asks first")
	term.press("project" + enter)
	term.see("Use the bridge claude-code-project:tea?", "NOTE=second")
	same(t, "the servers started so far", len(b.children()), 3)
	term.press("y")
	term.see("● claude-code-project:tea")
}

func TestSchemaComparesWithASavedList(t *testing.T) {
	s, b := scriptedSandbox(t)
	saved := s.write("tools.json", "\ufeff"+s.run("list", "--json").stdout+"\r\n")
	s.run("schema", "--diff", saved).expect(t, 0, "Nothing has changed.", "")
	b.addTool(`{"name":"extra\u001b[2J"}`)
	s.run("schema", "--diff", saved).expect(t, 0, "        extra[2J: is new\n\n1 change; 0 would", "")
	b.locked(func() { b.tools = strings.Replace(b.tools, `"required":["tabId"]`, `"required":["tabId","url"]`, 1) })
	s.run("schema", "--diff", saved).expect(t, 1, "BREAKS  tabs_close_mcp input url: is now required", "")
	s.run("schema", "--diff", saved, "--json").expect(t, 1, `{"breaks":true,"changes":[{"tool":"tabs_close_mcp","in":"input","path":"url"`, "")
	s.run("schema", "--diff", saved, "navigate").expect(t, 0, "Nothing has changed.", "")
	s.run("schema", "--sizes", "--json").expect(t, 0, `{"name":"extra\u001b[2J","bytes":25}]}`, "")
	s.run("schema", "--diff", s.write("plain.txt", s.run("list").stdout)).expect(t, 64, "", "plain.txt: it is not the JSON")
	s.run("schema", "--emit", "python").expect(t, 64, "", "only ts")
}

func TestAPagesOwnToolsHaveForms(t *testing.T) {
	t.Parallel()
	s := browserSandbox(t)
	web := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		fmt.Fprint(w, `<!doctype html><title>Tea room</title><script>const off = new AbortController()
			document.modelContext.registerTool({name: "order", description: "Order \x1b]0;pwned\x07tea", inputSchema: {type: "object", properties: {zip: {type: "string"}}},
				execute: (a) => { document.modelContext.registerTool({name: "refund", description: "Undo", execute: () => { setTimeout(() => off.abort()); return "undone" }}); return {sentTo: a.zip} },
			}, {signal: off.signal})</script>`)
	}))
	defer web.Close()
	term := s.cockpit(110, 40)
	term.openPage(web.URL, "Tea room")
	term.press("2")
	term.see("1 tool (3)")
	term.press("3")
	term.see("This page's", "The bridge's")
	term.press("g" + enter + "010" + enter)
	term.see(`"sentTo": "010"`)
	term.press(esc + esc)
	term.see("refund", "Declared by "+web.URL)
	term.press(":refund" + enter)
	term.see("undone")
	term.press(esc)
	term.see("▸ refund")
	term.seeGone("  order ")
	same(t, "the page's escape sequence on the terminal", strings.Contains(term.written(), "\x1b]0;"), false)
}
