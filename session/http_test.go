package session

import (
	"context"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"
)

const testToken = "tok-5ecret-value"

// olderServer makes the handshake in the older way, and leaves calls and streams to the handler.
func olderServer(t *testing.T, handle func(w http.ResponseWriter, r *http.Request, id json.RawMessage)) *Session {
	web := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		var in incoming
		_ = json.NewDecoder(r.Body).Decode(&in)
		switch {
		case r.URL.Path == "/mcp":
			http.Redirect(w, r, "/mcp/", http.StatusTemporaryRedirect)
		case in.Method == "initialize":
			w.Header().Set(sessionHeader, "one")
			w.Header().Set("Content-Type", "application/json")
			fmt.Fprint(w, reply(in.ID, initialized))
		case r.Header.Get(sessionHeader) != "one" || r.Header.Get(versionHeader) != "2025-06-18":
			http.Error(w, "no session", http.StatusBadRequest)
		case in.Method == "tools/call" || r.Method == http.MethodGet:
			handle(w, r, in.ID)
		}
	}))
	t.Cleanup(web.Close)
	s, err := Open(t.Context(), HTTP(web.URL+"/mcp", map[string]string{"Authorization": "Bearer " + testToken}, []string{testToken}, nil), Options{})
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = s.Close() })
	return s
}

func TestOutcomesOverHTTP(t *testing.T) {
	type handler = func(http.ResponseWriter, *http.Request, json.RawMessage)
	answer := func(status int, kind, body string) handler {
		return func(w http.ResponseWriter, r *http.Request, id json.RawMessage) {
			w.Header().Set("Content-Type", kind)
			w.Header().Set("Location", "http://127.0.0.1:1/other?key=1")
			w.WriteHeader(status)
			_, _ = io.WriteString(w, strings.NewReplacer("ID", string(id), "TOKEN", r.Header.Get("Authorization")).Replace(body))
		}
	}
	cut := func(first handler) handler {
		return func(w http.ResponseWriter, r *http.Request, id json.RawMessage) {
			first(w, r, id)
			_ = http.NewResponseController(w).Flush()
			panic(http.ErrAbortHandler)
		}
	}
	endless := func(kind, start string) handler {
		return func(w http.ResponseWriter, r *http.Request, id json.RawMessage) {
			answer(200, kind, start)(w, r, id)
			for block, err := strings.Repeat("x", 1<<20), error(nil); err == nil; {
				_, err = io.WriteString(w, block)
			}
		}
	}
	const plain, refusal = "application/json", `{"jsonrpc":"2.0","id":ID,"error":{"code":-32602,"message":"no such tea"}}`
	for name, c := range map[string]struct {
		handle  handler
		outcome Outcome
		says    string
	}{
		"events in pieces": {answer(200, eventStream+"; charset=utf-8",
			": hello\r\nid: 1\r\ndata:\r\n\r\nevent: message\r\ndata: {\"jsonrpc\":\"2.0\",\r\ndata: \"id\":ID,\"result\":{\"content\":[{\"type\":\"text\",\"text\":\"TOKEN\"}]}}\r\n\r\n"), OK, "Bearer [hidden]"},
		"a refusal":            {answer(400, plain, refusal), ToolError, "no such tea"},
		"a bad token":          {answer(401, "text/plain", "TOKEN is wrong"), NotSent, "401 Unauthorized (Bearer [hidden] is wrong)"},
		"a lost session":       {answer(404, plain, refusal), NotSent, "ended the session"},
		"another origin":       {answer(307, "", ""), NotSent, "http://127.0.0.1:1/other, which"},
		"a gateway's timeout":  {answer(504, "text/html", "<html>"), Unknown, "504 Gateway Timeout"},
		"a web page":           {answer(200, "text/html", "<html>"), Unknown, "check the URL"},
		"accepted and no more": {answer(202, "", ""), Unknown, "202 Accepted"},
		"other JSON":           {answer(200, plain, "{}"), Unknown, "no JSON-RPC reply"},
		"a closed stream":      {answer(200, eventStream, "id: 1\ndata:\n\n"), Unknown, "closed the stream"},
		"a cut stream":         {cut(answer(200, eventStream, `data: {"jsonrpc"`)), Unknown, "stream was cut"},
		"a cut reply":          {cut(answer(200, plain, `{"jsonrpc"`)), Unknown, "cut off"},
		"no answer":            {func(http.ResponseWriter, *http.Request, json.RawMessage) { panic(http.ErrAbortHandler) }, Unknown, "connection was lost"},
		"an endless reply":     {endless(plain, ""), Unknown, "over the limit of 64 MiB"},
		"an endless event":     {endless(eventStream, "data: "), Unknown, "over the limit of 64 MiB"},
	} {
		t.Run(name, func(t *testing.T) {
			var arrived atomic.Int32
			s := olderServer(t, func(w http.ResponseWriter, r *http.Request, id json.RawMessage) {
				if r.Method == http.MethodPost { // asking for the rest of a stream sends no call
					arrived.Add(1)
				}
				c.handle(w, r, id)
			})
			result, err := s.Call(t.Context(), Call{Tool: "order"})
			said := fmt.Sprint(err)
			if err == nil {
				said = result.Text()
			}
			if OutcomeOf(err) != c.outcome || !strings.Contains(said, c.says) || arrived.Load() != 1 {
				t.Errorf("after %d requests: %s: %s", arrived.Load(), OutcomeOf(err), said)
			}
		})
	}
}

func TestAStreamClosedOnPurposeIsTakenUpAgain(t *testing.T) {
	asked := make(chan json.RawMessage, 1)
	s := olderServer(t, func(w http.ResponseWriter, r *http.Request, id json.RawMessage) {
		w.Header().Set("Content-Type", eventStream)
		if r.Header.Get("Last-Event-ID") == "7" {
			fmt.Fprintf(w, "data: %s\n", textReply(<-asked, "the rest"))
			return
		}
		asked <- id
		fmt.Fprint(w, "id: 7\nretry: 1\ndata:\n\n")
	})
	if result, err := s.Call(t.Context(), Call{Tool: "order"}); err != nil || result.Text() != "the rest" {
		t.Errorf("got %v, %v", result, err)
	}
}

func TestCancellingClosesTheResponse(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	closed := make(chan struct{})
	s := olderServer(t, func(_ http.ResponseWriter, r *http.Request, _ json.RawMessage) {
		cancel()
		<-r.Context().Done()
		close(closed)
	})
	if _, err := s.Call(ctx, Call{Tool: "order"}); OutcomeOf(err) != Unknown {
		t.Errorf("got %v", err)
	}
	<-closed
}

func TestAHandshakeOverHTTPSaysWhyItFailed(t *testing.T) {
	web := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		var in incoming
		_ = json.NewDecoder(r.Body).Decode(&in)
		switch r.URL.Path {
		case "/oauth":
			w.Header().Set("WWW-Authenticate", `Bearer resource_metadata="/.well-known/oauth-protected-resource"`)
			w.WriteHeader(http.StatusUnauthorized)
		case "/future":
			w.WriteHeader(http.StatusBadRequest)
			fmt.Fprintf(w, `{"jsonrpc":"2.0","id":%s,"error":{"code":-32022,"message":"no","data":{"supported":["2099-01-01"]}}}`, in.ID)
		default:
			http.NotFound(w, r)
		}
	}))
	defer web.Close()
	gone := httptest.NewServer(nil)
	gone.Close()
	for address, says := range map[string]string{
		web.URL + "/oauth": "401 Unauthorized", web.URL + "/future": "it offers 2099-01-01", web.URL + "/typo": "Check the URL", gone.URL: "cannot reach",
	} {
		_, err := Open(t.Context(), HTTP(address+"?key="+testToken, nil, nil, nil), Options{})
		if OutcomeOf(err) != NotSent || !strings.Contains(err.Error(), says) || strings.Contains(err.Error(), testToken) {
			t.Errorf("%s: %v", address, err)
		}
	}
}

func TestALimitWaitsForAPerson(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		ctx, limit := withLimit(t.Context(), time.Second)
		defer limit.end()
		start := time.Now()
		time.AfterFunc(time.Hour, limit.pause())
		limit.renew()
		<-ctx.Done()
		if took := time.Since(start); took != time.Hour+time.Second {
			t.Errorf("it ended after %s", took)
		}
	})
}
