package session

import (
	"bufio"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"cic/session/internal/rpc"
)

// sdkServer is a server of the official Go SDK, which speaks only the one version.
func sdkServer(version string) *mcp.Server {
	server := mcp.NewServer(&mcp.Implementation{Name: "official", Version: "1"}, &mcp.ServerOptions{SupportedProtocolVersions: []string{version}, PageSize: 2})
	say := func(text string) *mcp.CallToolResult {
		return &mcp.CallToolResult{Content: []mcp.Content{&mcp.TextContent{Text: text}}}
	}
	const routed = `{"type":"object","properties":{"region":{"type":"string","x-mcp-header":"Region"}}}`
	server.AddTool(&mcp.Tool{Name: "route", InputSchema: json.RawMessage(routed)}, func(_ context.Context, r *mcp.CallToolRequest) (*mcp.CallToolResult, error) {
		return say(string(r.Params.Arguments)), nil
	})
	mcp.AddTool(server, &mcp.Tool{Name: "greet"}, func(_ context.Context, r *mcp.CallToolRequest, _ struct{}) (*mcp.CallToolResult, *struct{}, error) {
		if answer, answered := r.Params.InputResponses["who"].(*mcp.ElicitResult); answered {
			return say(fmt.Sprint(answer.Action, " ", answer.Content["name"], " ", r.Params.RequestState)), nil, nil
		}
		question := &mcp.ElicitParams{Message: "Who?", RequestedSchema: json.RawMessage(`{"type":"object","properties":{"name":{"type":"string"}}}`)}
		return &mcp.CallToolResult{InputRequests: mcp.InputRequestMap{"who": question}, RequestState: "kept"}, nil, nil
	})
	mcp.AddTool(server, &mcp.Tool{Name: "work"}, func(ctx context.Context, r *mcp.CallToolRequest, _ struct{}) (*mcp.CallToolResult, *struct{}, error) {
		err := r.Session.NotifyProgress(ctx, &mcp.ProgressNotificationParams{ProgressToken: r.Params.GetProgressToken(), Progress: 1, Total: 4, Message: "mixing"})
		return say("done"), nil, err
	})
	server.AddResource(&mcp.Resource{Name: "menu", URI: "cafe://tea/menu"}, func(context.Context, *mcp.ReadResourceRequest) (*mcp.ReadResourceResult, error) {
		return &mcp.ReadResourceResult{Contents: []*mcp.ResourceContents{{Text: "sencha"}}}, nil
	})
	server.AddPrompt(&mcp.Prompt{Name: "order"}, func(_ context.Context, r *mcp.GetPromptRequest) (*mcp.GetPromptResult, error) {
		return &mcp.GetPromptResult{Messages: []*mcp.PromptMessage{{Role: "user", Content: &mcp.TextContent{Text: r.Params.Arguments["tea"]}}}}, nil
	})
	return server
}

func sdkOverHTTP(t *testing.T, server *mcp.Server, version string) Transport {
	options := &mcp.StreamableHTTPOptions{Stateless: version == rpc.StatelessVersion}
	web := httptest.NewServer(mcp.NewStreamableHTTPHandler(func(*http.Request) *mcp.Server { return server }, options))
	t.Cleanup(web.Close)
	return HTTP(web.URL, nil, nil, nil)
}

func sdkOverPipe(t *testing.T, server *mcp.Server, version string) Transport {
	// Left to itself, the SDK accepts initialize on a pipe whatever versions it has been given.
	server.AddReceivingMiddleware(func(next mcp.MethodHandler) mcp.MethodHandler {
		return func(ctx context.Context, method string, request mcp.Request) (mcp.Result, error) {
			if method == "initialize" && version == rpc.StatelessVersion {
				return nil, errors.New("there is no such method")
			}
			return next(ctx, method, request)
		}
	})
	ours, theirs := net.Pipe()
	served, err := server.Connect(context.Background(), &mcp.IOTransport{Reader: theirs, Writer: theirs}, nil)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = served.Close() })
	return Stream(ours)
}

func TestOfficialServerInEachVersionOverEachTransport(t *testing.T) {
	for name, dial := range map[string]func(*testing.T, *mcp.Server, string) Transport{"http": sdkOverHTTP, "pipe": sdkOverPipe} {
		for _, version := range []string{rpc.StatelessVersion, rpc.OfferedVersion, "2025-06-18"} {
			t.Run(name+" "+version, func(t *testing.T) {
				t.Parallel()
				server := sdkServer(version)
				progress, changed := make(chan Progress, 1), make(chan struct{}, 100)
				person := Person{
					Ask: func(_ context.Context, q Question) Answer {
						return Answer{"accept", fmt.Appendf(nil, `{"name":%q}`, q.Message+" Ada")}
					},
					Progress: func(p Progress) { progress <- p },
				}
				s, err := Open(person.In(t.Context()), dial(t, server, version), Options{ToolsChanged: func() { changed <- struct{}{} }})
				if err != nil {
					t.Fatal(err)
				}
				defer s.Close()
				if stateless := s.envelope.Version != ""; stateless != (version == rpc.StatelessVersion) || s.Server().Name != "official" {
					t.Errorf("the handshake settled %+v", s.terms)
				}
				useEverything(t, s)
				if got := (<-progress).String(); got != "25% mixing" {
					t.Errorf("the progress is %q", got)
				}
				// The stream for changes opens in the background, so the change is made until it is heard of.
				for heard := false; !heard; {
					server.AddPrompt(&mcp.Prompt{Name: "later"}, nil)
					select {
					case <-changed:
						heard = true
					case <-time.After(50 * time.Millisecond):
					}
				}
			})
		}
	}
}

func useEverything(t *testing.T, s *Session) {
	t.Helper()
	for want, call := range map[string]Call{
		`{"region":" süd\n"}`:  {Tool: "route", Args: []byte(`{"region":" süd\n"}`)},
		"accept Who? Ada kept": {Tool: "greet"},
		"done":                 {Tool: "work"},
		"sencha":               {Method: "resources/read", Args: []byte(`{"uri":"cafe://tea/menu"}`)},
		"user matcha":          {Method: "prompts/get", Args: []byte(`{"name":"order","arguments":{"tea":"matcha"}}`)},
	} {
		result, err := s.Call(t.Context(), call)
		if err != nil {
			t.Fatalf("%s%s: %v", call.Tool, call.Method, err)
		}
		if got := strings.TrimSpace(result.Content[0].Role + " " + result.Content[0].Text); got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
	if tools, err := s.Tools(t.Context()); len(tools) != 3 {
		t.Errorf("the tools are %v, %v", tools, err)
	}
	for method, want := range map[string]int{"resources/list": 1, "resources/templates/list": 0, "prompts/list": 1} {
		if entries, err := s.List(t.Context(), method); len(entries) != want || err != nil {
			t.Errorf("%s gives %s, %v", method, entries, err)
		}
	}
}

func TestAQuestionWithNobodyToAskIsAToolError(t *testing.T) {
	s, err := Open(t.Context(), sdkOverHTTP(t, sdkServer(rpc.StatelessVersion), rpc.StatelessVersion), Options{})
	if err != nil {
		t.Fatal(err)
	}
	defer s.Close()
	if _, err := s.Call(t.Context(), Call{Tool: "greet"}); OutcomeOf(err) != ToolError {
		t.Errorf("got %v", err)
	}
}

func TestAServerThatRefusesInitializeAndIgnoresTheRestIsHeardQuickly(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		ours, theirs := net.Pipe()
		go func() {
			lines := bufio.NewScanner(theirs)
			lines.Scan()
			fmt.Fprintln(theirs, `{"jsonrpc":"2.0","id":1,"error":{"code":-32000,"message":"no key"}}`)
			_, _ = io.Copy(io.Discard, theirs)
		}()
		start := time.Now()
		if _, err := Open(t.Context(), Stream(ours), Options{}); !strings.Contains(fmt.Sprint(err), "no key") || time.Since(start) != discoverLimit {
			t.Errorf("after %s: %v", time.Since(start), err)
		}
	})
}
