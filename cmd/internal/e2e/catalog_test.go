//go:build unix

package e2e

import (
	"context"
	"encoding/json"
	"fmt"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/modelcontextprotocol/go-sdk/mcp"
)

type kitchenServer struct {
	url string
	// Its tool "bake" is scripted, since the SDK has no tasks. It is done once ready is set, and answers no more while lost is.
	ready, lost   atomic.Bool
	baked, halted atomic.Int32
}

// kitchen is a server of the official SDK, with instructions, resources, a prompt, completions and a task.
func kitchen(t *testing.T) *kitchenServer {
	server := mcp.NewServer(&mcp.Implementation{Name: "kitchen", Version: "2.5"}, &mcp.ServerOptions{
		Instructions: "Wash your hands.",
		CompletionHandler: func(_ context.Context, r *mcp.CompleteRequest) (*mcp.CompleteResult, error) {
			values := slices.DeleteFunc([]string{"scone", "stollen", "tart"}, func(v string) bool { return !strings.HasPrefix(v, r.Params.Argument.Value) })
			return &mcp.CompleteResult{Completion: mcp.CompletionResultDetails{Values: values}}, nil
		},
	})
	server.AddTool(&mcp.Tool{Name: "bake", InputSchema: json.RawMessage(`{"type":"object"}`)}, nil)
	server.AddResource(&mcp.Resource{Name: "logo", URI: "kitchen://logo"}, func(context.Context, *mcp.ReadResourceRequest) (*mcp.ReadResourceResult, error) {
		return &mcp.ReadResourceResult{Contents: []*mcp.ResourceContents{{Blob: []byte("\x89\x00\r")}}}, nil
	})
	server.AddResourceTemplate(&mcp.ResourceTemplate{Name: "shelf", URITemplate: "kitchen://shelf/{n}"}, nil)
	recipe := &mcp.Prompt{Name: "recipe", Description: "How to bake it", Arguments: []*mcp.PromptArgument{{Name: "cake", Required: true}}}
	server.AddPrompt(recipe, func(_ context.Context, r *mcp.GetPromptRequest) (*mcp.GetPromptResult, error) {
		return &mcp.GetPromptResult{Messages: []*mcp.PromptMessage{{Role: "user", Content: &mcp.TextContent{Text: "Bake a " + r.Params.Arguments["cake"]}}}}, nil
	})
	k := &kitchenServer{}
	sdk := mcp.NewStreamableHTTPHandler(func(*http.Request) *mcp.Server { return server }, &mcp.StreamableHTTPOptions{Stateless: true})
	web := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		result := `{"resultType":"task","taskId":"oven-1","status":"working","statusMessage":"rising","pollIntervalMs":20}`
		switch method := r.Header.Get("Mcp-Method"); {
		case method == "tools/call":
			k.baked.Add(1)
		case method == "tasks/cancel":
			k.halted.Add(1)
		case method != "tasks/get":
			sdk.ServeHTTP(w, r)
			return
		case k.lost.Load():
			result = "{}"
		case k.ready.Load():
			result = `{"status":"completed","result":{"content":[{"type":"text","text":"golden"}]}}`
		}
		var request struct{ ID int }
		_ = json.NewDecoder(r.Body).Decode(&request)
		w.Header().Set("Content-Type", "application/json")
		fmt.Fprintf(w, `{"jsonrpc":"2.0","id":%d,"result":%s}`, request.ID, result)
	}))
	t.Cleanup(web.Close)
	k.url = web.URL
	return k
}

func TestScriptsReachAllThatAServerOffers(t *testing.T) {
	t.Parallel()
	s, k := newSandbox(t), kitchen(t)
	run := func(args ...string) output { return s.run(append(args, "--bridge-url", k.url)...) }
	run("info").expect(t, 0, "Version   2.5\nProtocol  2026-07-28", "").expect(t, 0, "completions", "").expect(t, 0, "\n\nWash your hands.\n", "")
	run("info", "--json").expect(t, 0, `{"serverInfo":{"name":"kitchen","version":"2.5"},"protocolVersion":"2026-07-28","capabilities":{`, "")
	run("resources").expect(t, 0, "- kitchen://logo :: logo\n- kitchen://shelf/{n} :: shelf\n", "")
	same(t, "the resource", run("resources", "kitchen://logo").stdout, "\x89\x00\r")
	run("resources", "kitchen://nothing").expect(t, 1, "", "not found")
	run("prompts").expect(t, 0, "- recipe cake= :: How to bake it\n", "")
	run("prompts", "recipe", "cake=007").expect(t, 0, "[user]\nBake a 007\n", "")
	run("prompts", "recipe", "tart").expect(t, 64, "", "KEY=VALUE")

	k.lost.Store(true)
	run("call", "bake").expect(t, 2, "", `the task "oven-1" may still be running`)
	k.lost.Store(false)
	k.ready.Store(true)
	run("task", "oven-1").expect(t, 0, "golden", "")
	run("task", "oven-1", "--cancel").expect(t, 0, "", "")
	same(t, "calls and cancellations", [2]int32{k.baked.Load(), k.halted.Load()}, [2]int32{1, 1})

	s.write("cic/config.toml", "[[rules]]\neffect = 'deny'\ntools = ['resources/read', 'tasks/result']")
	run("resources", "kitchen://logo").expect(t, 1, "BLOCKED_BY_POLICY", "")
	run("task", "oven-1").expect(t, 1, "BLOCKED_BY_POLICY", "")
}

func TestTheCockpitCompletesArgumentsAndPicksATaskUpAgain(t *testing.T) {
	t.Parallel()
	s, k := newSandbox(t), kitchen(t)
	term := s.terminal(120, 40, "--bridge-url", k.url)
	term.see("no browser tools")
	term.press("3")
	term.see("Prompts")
	term.press("i")
	term.see("Wash your hands.")
	term.press("q/recipe" + enter)
	term.see("scone · stollen · tart")
	term.press("st")
	term.seeGone("scone")
	term.press("\x06")
	term.see("Pick a value")
	term.press(enter + enter)
	term.see("Bake a stollen")

	term.press(":bake" + enter)
	term.see("rising")
	k.lost.Store(true)
	term.see("press R to reconnect")
	k.lost.Store(false)
	k.ready.Store(true)
	term.press("R")
	term.see("golden")
	same(t, "calls", k.baked.Load(), 1)

	k.ready.Store(false)
	term.press(":bake" + enter)
	term.see("Calling bake", "rising")
	term.press("\x03")
	term.see("told to stop the task")
	same(t, "cancellations", k.halted.Load(), 1)
}

func TestAServerOfCodexsTakesNoNameFromAnother(t *testing.T) {
	t.Parallel()
	s := newSandbox(t)
	s.write(".cursor/mcp.json", fmt.Sprintf(`{"mcpServers":{"cakes":{"url":%q}}}`, kitchen(t).url))
	s.write(".codex/config.toml", "[mcp_servers.cakes]\n[mcp_servers.teas]")
	s.run("info", "--bridge", "cakes").expect(t, 0, "kitchen", "")
	s.run("info", "--bridge", "none").expect(t, 64, "", "cakes, codex:cakes, teas")
}
