package session

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"testing"

	"cic/session/internal/rpc"
)

// script gives the answers to each method in turn, and the last one ever after. An answer is a result, "!" and an error,
// or "cut".
type script map[string][]string

type scripted struct {
	url string
	mu  sync.Mutex
	// heard holds each request's method and parameters.
	heard []string
}

func (s *scripted) count(text string) int {
	s.mu.Lock()
	defer s.mu.Unlock()
	return strings.Count(strings.Join(s.heard, "\n"), text)
}

func (s *scripted) open(t *testing.T, person Person) *Session {
	opened, err := Open(person.In(t.Context()), HTTP(s.url, nil, nil, nil), Options{})
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = opened.Close() })
	return opened
}

func play(t *testing.T, answers script) *scripted {
	s := &scripted{}
	web := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		body, _ := io.ReadAll(r.Body)
		in, _ := rpc.Parse(body)
		s.mu.Lock()
		defer s.mu.Unlock()
		s.heard = append(s.heard, in.Method+" "+string(rpc.With(in.Params, "_meta", nil)))
		next := append(slices.Clone(answers[in.Method]), `!{"code":-32601,"message":"no such method"}`)[0]
		if len(answers[in.Method]) > 1 {
			answers[in.Method] = answers[in.Method][1:]
		}
		w.Header().Set("Content-Type", "application/json")
		if refusal, refuses := strings.CutPrefix(next, "!"); refuses {
			fmt.Fprintf(w, `{"jsonrpc":"2.0","id":%s,"error":%s}`, in.ID, refusal)
		} else if next == "cut" {
			panic(http.ErrAbortHandler)
		} else {
			fmt.Fprint(w, reply(in.ID, next))
		}
	}))
	t.Cleanup(web.Close)
	s.url = web.URL
	return s
}

const (
	newer   = `{"supportedVersions":["2026-07-28"],"capabilities":{"tools":{}}}`
	noTools = `{"tools":[]}`
	brewed  = `{"content":[{"type":"text","text":"brewed"}]}`
	working = `{"taskId":"t1","status":"working","statusMessage":"steeping","pollInterval":1,"pollIntervalMs":1}`
)

func TestAnEmptyCursorIsFollowed(t *testing.T) {
	const first = `{"tools":[{"name":"a"}],"nextCursor":""}`
	for second, want := range map[string]int{`{"tools":[{"name":"b"}]}`: 2, first: 1, `!{"code":-32602,"message":"bad cursor"}`: 1} {
		server := play(t, script{"server/discover": {newer}, "tools/list": {first, second}})
		tools, err := server.open(t, Person{}).Tools(t.Context())
		if err != nil || len(tools) != want || server.count(`{"cursor":""}`) != 1 {
			t.Errorf("%s: %d tools, %v", second, len(tools), err)
		}
	}
}

func TestARefusalShowsTheURLToVisitFirst(t *testing.T) {
	server := play(t, script{"server/discover": {newer}, "tools/list": {noTools},
		"tools/call": {`!{"code":-32042,"message":"not yet","data":{"elicitations":[{"mode":"url","url":"http://localhost/link","message":"Link it"}]}}`}})
	var asked Question
	s := server.open(t, Person{Ask: func(_ context.Context, q Question) Answer { asked = q; return Answer{Action: "accept"} }})
	_, err := s.Call(t.Context(), Call{Tool: "order"})
	if OutcomeOf(err) != ToolError || !strings.Contains(err.Error(), "Visit http://localhost/link (Link it)") || asked.URL == "" || server.count("tools/call") != 1 {
		t.Errorf("got %v after %+v", err, asked)
	}
}

func TestAStreamWithBareCRIsResumedAfterACutFromItsLastWholeEvent(t *testing.T) {
	asked := make(chan json.RawMessage, 1)
	s := olderServer(t, func(w http.ResponseWriter, r *http.Request, id json.RawMessage) {
		w.Header().Set("Content-Type", eventStream)
		if r.Method == http.MethodGet {
			fmt.Fprintf(w, "data: %s\r\r", strings.TrimSpace(textReply(<-asked, "after "+r.Header.Get("Last-Event-ID"))))
			return
		}
		asked <- id
		fmt.Fprint(w, "id: 7\rdata:\r\rid: 8\rdata: {")
		_ = http.NewResponseController(w).Flush()
		panic(http.ErrAbortHandler)
	})
	if result, err := s.Call(t.Context(), Call{Tool: "order"}); err != nil || result.Text() != "after 7" {
		t.Errorf("got %v, %v", result, err)
	}
}

func TestAReplyMayComeInABatch(t *testing.T) {
	s := olderServer(t, func(w http.ResponseWriter, _ *http.Request, id json.RawMessage) {
		w.Header().Set("Content-Type", "application/json")
		fmt.Fprintf(w, `[{"jsonrpc":"2.0","method":"notifications/message"},%s]`, reply(id, brewed))
	})
	if result, err := s.Call(t.Context(), Call{Tool: "order"}); err != nil || result.Text() != "brewed" {
		t.Errorf("got %v, %v", result, err)
	}
}

// renewing is an account whose every refused token has a successor.
type renewing struct{}

func (renewing) Token(_ context.Context, refused string) (string, []string, error) {
	return refused + "t", nil, nil
}
func (renewing) Refused([]string) error { return ErrSignIn }

func TestOnlyA401IsSentAgainAndOnlyOnce(t *testing.T) {
	for status, want := range map[int]int32{401: 2, 403: 1, 400: 1, 500: 1} {
		var arrived atomic.Int32
		s := olderServer(t, func(w http.ResponseWriter, _ *http.Request, _ json.RawMessage) {
			arrived.Add(1)
			w.WriteHeader(status)
		})
		s, _ = Open(t.Context(), HTTP(s.overHTTP().address, nil, nil, renewing{}), Options{})
		_, err := s.Call(t.Context(), Call{Tool: "order"})
		if arrived.Load() != want || errors.Is(err, ErrSignIn) != (status == 401) {
			t.Errorf("%d: %v after %d requests", status, err, arrived.Load())
		}
		_ = s.Close()
	}
}

// taskScripts play a call that becomes a task, in both versions. states are the answers to tasks/get before its end.
func taskScripts(states ...string) map[string]script {
	return map[string]script{
		"older": {
			"initialize": {`{"protocolVersion":"2025-11-25","capabilities":{"tasks":{"requests":{"tools":{"call":{}}}}}}`},
			"tools/list": {`{"tools":[{"name":"brew","execution":{"taskSupport":"required"}}]}`}, "tools/call": {`{"task":` + working + `}`},
			"tasks/get": append(slices.Clone(states), `{"status":"completed"}`), "tasks/result": {brewed}, "tasks/cancel": {"{}"},
		},
		"newer": {
			"server/discover": {newer}, "tools/list": {noTools}, "tools/call": {`{"resultType":"task",` + working[1:]},
			"tasks/get": append(slices.Clone(states), `{"status":"completed","result":`+brewed+`}`), "tasks/cancel": {"{}"}, "tasks/update": {"{}"},
		},
	}
}

func TestATaskIsFollowedThroughALostConnection(t *testing.T) {
	for version, answers := range taskScripts(working, "cut", working) {
		var shown []string
		server := play(t, answers)
		result, err := server.open(t, Person{Progress: func(p Progress) { shown = append(shown, p.String()) }}).Call(t.Context(), Call{Tool: "brew"})
		if err != nil || result.Text() != "brewed" || !slices.Equal(shown, []string{"steeping"}) || server.count("tools/call") != 1 {
			t.Errorf("%s: got %v, %v, after %q", version, result, err, shown)
		}
		if asked := server.count(`"task":{}`) == 1; asked != (version == "older") {
			t.Errorf("%s: %q", version, server.heard)
		}
	}
}

func TestATaskIsCancelledByItsCallerAndLeftByATimeout(t *testing.T) {
	for cause, cancels := range map[error]int{context.Canceled: 1, context.DeadlineExceeded: 0} {
		for version, answers := range taskScripts(working) {
			server := play(t, answers)
			ctx, stop := context.WithCancelCause(t.Context())
			_, err := server.open(t, Person{Progress: func(Progress) { stop(cause) }}).Call(ctx, Call{Tool: "brew"})
			stop(nil)
			left, isLeft := errors.AsType[*LeftTaskError](err)
			if OutcomeOf(err) != Unknown || server.count(`tasks/cancel {"taskId":"t1"}`) != cancels || isLeft != (cancels == 0) {
				t.Fatalf("%s, %v: got %v", version, cause, err)
			}
			if !isLeft {
				continue
			}
			if result, err := server.open(t, Person{}).Call(t.Context(), FollowTask(left.ID)); err != nil || result.Text() != "brewed" || server.count("tools/call") != 1 {
				t.Errorf("%s: picking it up gave %v, %v", version, result, err)
			}
		}
	}
}

func TestATaskThatTheServerHasLostHasAnUnknownOutcome(t *testing.T) {
	for state, want := range map[string]Outcome{
		`!{"code":-32602,"message":"expired"}`: Unknown, `{"status":"failed","error":{"code":-32602,"message":"no tea"}}`: ToolError,
	} {
		if _, err := play(t, taskScripts(state)["newer"]).open(t, Person{}).Call(t.Context(), Call{Tool: "brew"}); OutcomeOf(err) != want {
			t.Errorf("%s: got %v", state, err)
		}
	}
}

func TestATasksQuestionIsAskedOnceAndGetsItsDefaults(t *testing.T) {
	const asking = `{"status":"input_required","pollIntervalMs":1,"inputRequests":{"q":{"method":"elicitation/create",
		"params":{"message":"How?","requestedSchema":{"properties":{"cups":{"default":2},"tea":{"default":"black"}}}}}}}`
	server := play(t, taskScripts(asking, asking)["newer"])
	s := server.open(t, Person{Ask: func(context.Context, Question) Answer { return Answer{"accept", json.RawMessage(`{"tea":"green"}`)} }})
	if _, err := s.Call(t.Context(), Call{Tool: "brew"}); err != nil || server.count(`{"q":{"action":"accept","content":{"tea":"green","cups":2}}}`) != 1 {
		t.Errorf("got %v after %q", err, server.heard)
	}
}

func TestAQuestionThatTheServerCancelsIsWithdrawn(t *testing.T) {
	withdrawn := make(chan struct{})
	s := olderServer(t, func(w http.ResponseWriter, _ *http.Request, id json.RawMessage) {
		w.Header().Set("Content-Type", eventStream)
		fmt.Fprint(w, `data: {"jsonrpc":"2.0","id":"q","method":"elicitation/create","params":{}}`+"\n\n")
		fmt.Fprint(w, `data: {"jsonrpc":"2.0","method":"notifications/cancelled","params":{"requestId":"q"}}`+"\n\n")
		_ = http.NewResponseController(w).Flush()
		<-withdrawn
		fmt.Fprintf(w, "data: %s\n", textReply(id, "without it"))
	})
	server := scripted{url: s.overHTTP().address}
	s = server.open(t, Person{Ask: func(ctx context.Context, _ Question) Answer {
		<-ctx.Done()
		close(withdrawn)
		return Answer{Action: "cancel"}
	}})
	if result, err := s.Call(t.Context(), Call{Tool: "order"}); err != nil || result.Text() != "without it" {
		t.Errorf("got %v, %v", result, err)
	}
}
