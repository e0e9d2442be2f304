package session

import (
	"bufio"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net"
	"os"
	"os/exec"
	"os/signal"
	"slices"
	"strings"
	"sync"
	"syscall"
	"testing"
	"testing/synctest"
	"time"

	"go.uber.org/goleak"
)

const (
	childVariable = "CIC_TEST_CHILD"
	initialized   = `{"protocolVersion":"2025-06-18","serverInfo":{"name":"child"}}`
)

func TestMain(m *testing.M) {
	if mode := os.Getenv(childVariable); mode != "" {
		serveAsChild(mode)
		os.Exit(0)
	}
	goleak.VerifyTestMain(m)
}

type incoming struct {
	ID     json.RawMessage
	Method string
	Result json.RawMessage
	Params struct {
		Name, Cursor string
		Arguments    json.RawMessage
	}
}

func reply(id json.RawMessage, result string) string {
	return fmt.Sprintf(`{"jsonrpc":"2.0","id":%s,"result":%s}`+"\n", id, result)
}

func textReply(id json.RawMessage, text string) string {
	return reply(id, fmt.Sprintf(`{"content":[{"type":"text","text":%s}]}`, quote(text)))
}

// serveAsChild is a real child process whose tools misbehave as their names say.
func serveAsChild(mode string) {
	if mode == "stubborn" {
		signal.Ignore(syscall.SIGTERM)
		defer time.Sleep(time.Hour)
	}
	fmt.Fprintln(os.Stderr, "child is up")
	initialised := false
	for lines := bufio.NewScanner(os.Stdin); lines.Scan(); {
		var in incoming
		_ = json.Unmarshal(lines.Bytes(), &in)
		switch {
		case in.Method == "initialize" && mode == "future":
			fmt.Print(reply(in.ID, `{"protocolVersion":"2999-01-01"}`))
		case in.Method == "initialize" && mode == "stillborn":
			os.Exit(9)
		case in.Method == "initialize":
			fmt.Print(reply(in.ID, initialized))
		case in.Method == "notifications/initialized":
			initialised = true
		case !initialised:
			os.Exit(10)
		case in.Method == "tools/list" && in.Params.Cursor == "":
			fmt.Print(reply(in.ID, `{"tools":[{"name":"one"}],"nextCursor":"more"}`))
		case in.Method == "tools/list":
			fmt.Print(reply(in.ID, `{"tools":[{"name":"two","description":"Second."}]}`))
		case in.Method == "tools/call":
			misbehave(in, lines)
		}
	}
}

func misbehave(in incoming, lines *bufio.Scanner) {
	switch in.Params.Name {
	case "echo":
		fmt.Print(textReply(in.ID, string(in.Params.Arguments)))
	case "raw":
		var line struct{ Line string }
		_ = json.Unmarshal(in.Params.Arguments, &line)
		fmt.Println(strings.ReplaceAll(line.Line, "ID", string(in.ID)))
	case "noise":
		fmt.Print("starting up…\n\n[1,2]\n", textReply([]byte("9999"), "another's"), textReply(quote(string(in.ID)), "a string id"), textReply(in.ID, "ours"))
	case "split":
		for _, b := range []byte(textReply(in.ID, "日本語 🙂")) {
			_, _ = os.Stdout.Write([]byte{b})
		}
	case "big":
		fmt.Print(textReply(in.ID, strings.Repeat("x", 20<<20)))
	case "huge":
		fmt.Print(strings.Repeat("x", maxMessage+1<<20)) // and no newline until the next request
	case "newline":
		fmt.Print("\n", textReply(in.ID, "back"))
	case "ask":
		fmt.Printf(`{"jsonrpc":"2.0","id":%s,"method":"ping"}`+"\n"+`{"jsonrpc":"2.0","id":"s","method":"sampling/createMessage"}`+"\n", in.ID)
		answers := ""
		for range 2 {
			lines.Scan()
			answers += lines.Text()
		}
		fmt.Print(`{"jsonrpc":"2.0","method":"notifications/tools/list_changed"}`+"\n", textReply(in.ID, answers))
	case "last":
		fmt.Print(strings.TrimSpace(textReply(in.ID, "last words")))
		os.Exit(0)
	case "orphan":
		// The grandchild keeps our stdout open until it finds that nobody reads it.
		grandchild := exec.Command("sh", "-c", "trap '' TERM; echo >&2; while echo; do sleep 1; done")
		grandchild.Stdout = os.Stdout
		ready, _ := grandchild.StderrPipe()
		_ = grandchild.Start()
		_, _ = ready.Read(make([]byte, 1))
		fallthrough
	case "die":
		os.Exit(3)
	}
}

type lockedText struct {
	sync.Mutex
	text string
}

func (l *lockedText) Write(p []byte) (int, error) {
	l.Lock()
	defer l.Unlock()
	l.text += string(p)
	return len(p), nil
}

func startChild(t *testing.T, mode string, stderr io.Writer) Transport {
	t.Helper()
	transport, err := Start("", []string{os.Args[0]}, []string{childVariable + "=" + mode, "GORACE=atexit_sleep_ms=0"}, stderr)
	if err != nil {
		t.Fatal(err)
	}
	return transport
}

func open(t *testing.T, transport Transport, options Options) *Session {
	t.Helper()
	s, err := Open(t.Context(), transport, options)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = s.Close() })
	return s
}

func openChild(t *testing.T) *Session {
	t.Helper()
	return open(t, startChild(t, "plain", nil), Options{})
}

func mustCall(t *testing.T, s *Session, call Call) string {
	t.Helper()
	result, err := s.Call(t.Context(), call)
	if err != nil {
		t.Fatalf("%s: %v", call.Tool, err)
	}
	return result.Text()
}

func TestAwkwardButGoodReplies(t *testing.T) {
	s := openChild(t)
	for _, c := range []struct{ tool, args, want string }{
		{"echo", "{\n \"z\": 9007199254740993, \"a\": \"<é>\"}", `{"z":9007199254740993,"a":"<é>"}`},
		{"noise", "{}", "ours"},
		{"split", "{}", "日本語 🙂"},
		{"big", "{}", strings.Repeat("x", 20<<20)},
		{"raw", `{"line":"{\"jsonrpc\":\"2.0\",\"id\":ID,\"result\":{\"content\":[]}}\r"}`, ""},
		{"last", "{}", "last words"},
	} {
		if got := mustCall(t, s, Call{Tool: c.tool, Args: []byte(c.args)}); got != c.want {
			t.Errorf("%s gave %.80q, want %.80q", c.tool, got, c.want)
		}
	}
}

func TestOutcomeOfEachReply(t *testing.T) {
	s := openChild(t)
	for body, want := range map[string]Outcome{
		`"jsonrpc":"2.0","result":{"content":[],"isError":true}`:                   ToolError,
		`"jsonrpc":"2.0","error":{"code":-1,"message":"no"}`:                       ToolError,
		`"result":{"content":[]}`:                                                  Unknown,
		`"jsonrpc":"2.0"`:                                                          Unknown,
		`"jsonrpc":"2.0","result":{"content":[]},"error":{"code":1,"message":"x"}`: Unknown,
		`"jsonrpc":"2.0","error":{"code":1.5,"message":"no"}`:                      Unknown,
		`"jsonrpc":"2.0","error":{"code":1}`:                                       Unknown,
		`"jsonrpc":"2.0","result":{}`:                                              Unknown,
		`"jsonrpc":"2.0","result":null`:                                            Unknown,
		`"jsonrpc":"2.0","result":{"content":[{"text":"x"}]}`:                      Unknown,
		`"jsonrpc":"2.0","result":{"content":[{"type":"text","text":null}]}`:       Unknown,
		`"jsonrpc":"2.0","result":{"content":[],"isError":"true"}`:                 Unknown,
	} {
		args := fmt.Appendf(nil, `{"line":%s}`, quote(`{"id":ID,`+body+`}`))
		_, err := s.Call(t.Context(), Call{Tool: "raw", Args: args, Poll: true})
		if OutcomeOf(err) != want || want == Unknown && !errors.Is(err, ErrUnusable) {
			t.Errorf("%s: got %v (%v), want %v", body, OutcomeOf(err), err, want)
		}
	}
}

func TestOversizedReplyIsRefusedBeforeItEnds(t *testing.T) {
	s := openChild(t)
	_, err := s.Call(t.Context(), Call{Tool: "huge", Poll: true})
	if !errors.Is(err, ErrUnusable) || !strings.Contains(err.Error(), "64 MiB") {
		t.Fatalf("got %v", err)
	}
	if got := mustCall(t, s, Call{Tool: "newline"}); got != "back" {
		t.Errorf("the next call got %q", got)
	}
}

func TestServerRequestsAndNotifications(t *testing.T) {
	changed, stderr := make(chan struct{}, 1), &lockedText{}
	s := open(t, startChild(t, "plain", stderr), Options{ToolsChanged: func() { changed <- struct{}{} }})
	if got := mustCall(t, s, Call{Tool: "ask"}); !strings.Contains(got, `"result":{}`) || !strings.Contains(got, `"id":"s","error":{"code":-32601`) {
		t.Errorf("the server was answered %s", got)
	}
	<-changed
	tools, err := s.Tools(t.Context())
	if err != nil || len(tools) != 2 || tools[1].Description != "Second." {
		t.Errorf("tools: %v, %v", tools, err)
	}
	_ = s.Close()
	if stderr.text != "child is up\n" || s.Server().Name != "child" {
		t.Errorf("stderr %q, server %v", stderr.text, s.Server())
	}
}

func TestFailureToOpenIsNotSent(t *testing.T) {
	for mode, want := range map[string]string{"future": "2999-01-01", "stillborn": "exit status 9"} {
		_, err := Open(t.Context(), startChild(t, mode, nil), Options{})
		if OutcomeOf(err) != NotSent || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: %v", mode, err)
		}
	}
	if _, err := Start("", []string{"/no/such/bridge"}, nil, nil); OutcomeOf(err) != NotSent {
		t.Errorf("a missing program: %v", err)
	}
}

func TestDeathIsUnknownAndThenNotSent(t *testing.T) {
	for _, tool := range []string{"die", "orphan"} {
		s := openChild(t)
		if _, err := s.Call(t.Context(), Call{Tool: tool}); OutcomeOf(err) != Unknown || !strings.Contains(err.Error(), "exit status 3") {
			t.Errorf("%s: %v", tool, err)
		}
		<-s.Done()
		if _, err := s.Call(t.Context(), Call{Tool: "echo"}); OutcomeOf(err) != NotSent {
			t.Errorf("after %s: %v", tool, err)
		}
	}
}

func TestChildThatIgnoresTermIsKilledAndReaped(t *testing.T) {
	transport := startChild(t, "stubborn", nil)
	_ = open(t, transport, Options{}).Close()
	if state := transport.(*stream).ReadWriteCloser.(*child).cmd.ProcessState; state == nil || state.Success() {
		t.Errorf("the child's state is %v", state)
	}
}

// pipeServer answers the handshake, and hands every call to the test.
func pipeServer(t *testing.T) (*Session, <-chan incoming, io.Writer) {
	t.Helper()
	ours, theirs := net.Pipe()
	calls := make(chan incoming, 16)
	go func() {
		for lines := bufio.NewScanner(theirs); lines.Scan(); {
			var in incoming
			_ = json.Unmarshal(lines.Bytes(), &in)
			switch in.Method {
			case "initialize":
				_, _ = io.WriteString(theirs, reply(in.ID, initialized))
			case "tools/call":
				calls <- in
			}
		}
	}()
	return open(t, Stream(ours), Options{}), calls, theirs
}

func TestPersonGoesAheadOfQueuedPolls(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		s, calls, out := pipeServer(t)
		for _, name := range []string{"running", "poll 1", "poll 2", "click 1", "click 2"} {
			go func() { _, _ = s.Call(t.Context(), Call{Tool: name, Poll: strings.HasPrefix(name, "poll")}) }()
			synctest.Wait()
		}
		var order []string
		for range 5 {
			synctest.Wait()
			if len(calls) != 1 {
				t.Fatalf("%d calls are in flight", len(calls))
			}
			in := <-calls
			order = append(order, in.Params.Name)
			_, _ = io.WriteString(out, textReply(in.ID, ""))
		}
		if want := []string{"running", "click 1", "click 2", "poll 1", "poll 2"}; !slices.Equal(order, want) {
			t.Errorf("order %q", order)
		}
	})
}

func TestLostReplyHoldsActionsOnlyIfItWasAnAction(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		s, calls, out := pipeServer(t)
		if _, err := s.Call(t.Context(), Call{Tool: "poll", Poll: true}); OutcomeOf(err) != Unknown {
			t.Fatalf("a stalled poll: %v", err)
		}
		late := <-calls
		go func() {
			next := <-calls
			_, _ = io.WriteString(out, textReply(late.ID, "late")+textReply(next.ID, "fresh"))
		}()
		if got := mustCall(t, s, Call{Tool: "click"}); got != "fresh" {
			t.Errorf("got %q", got)
		}

		ctx, cancel := context.WithCancel(t.Context())
		go func() {
			<-calls
			if _, err := s.Call(t.Context(), Call{Tool: "queued", Timeout: time.Second}); OutcomeOf(err) != NotSent {
				t.Errorf("a call that timed out in the queue: %v", err)
			}
			cancel()
		}()
		if _, err := s.Call(ctx, Call{Tool: "click"}); OutcomeOf(err) != Unknown {
			t.Errorf("a cancelled call: %v", err)
		}
		if _, err := s.Call(t.Context(), Call{Tool: "click"}); OutcomeOf(err) != NotSent || len(calls) != 0 {
			t.Errorf("a call after an unknown outcome: %v", err)
		}
	})
}

func FuzzParseResult(f *testing.F) {
	f.Add(`{"content":[{"type":"text","text":"a"},{"type":"resource","resource":{"uri":"x","blob":"AA=="}}],"isError":true}`)
	f.Add(`{"tools":[{"name":"a","description":"b"}],"nextCursor":"c"}`)
	f.Fuzz(func(t *testing.T, raw string) {
		if result, err := ParseResult([]byte(raw)); err == nil && slices.ContainsFunc(result.Content, func(p Part) bool { return p.Type == "" }) {
			t.Error("a part without a type was accepted")
		}
		if tools, _, _ := ParseTools([]byte(raw)); slices.ContainsFunc(tools, func(tool Tool) bool { return tool.Name == "" }) {
			t.Error("a tool without a name was accepted")
		}
	})
}

// brokenPipe is a connection whose end reaches the reader before the writer has told how far it got.
type brokenPipe struct {
	net.Conn
	far     net.Conn
	written int
}

func (b brokenPipe) Write(p []byte) (int, error) {
	if !strings.Contains(string(p), "tools/call") {
		return b.Conn.Write(p)
	}
	_ = b.far.Close()
	synctest.Wait()
	return b.written, io.ErrClosedPipe
}

func TestTheWriterDecidesTheOutcomeWhenTheConnectionEndsUnderIt(t *testing.T) {
	for written, want := range []Outcome{NotSent, Unknown} {
		synctest.Test(t, func(t *testing.T) {
			near, far := net.Pipe()
			go func() {
				for lines := bufio.NewScanner(far); lines.Scan(); {
					if strings.Contains(lines.Text(), `"initialize"`) {
						_, _ = io.WriteString(far, reply([]byte("1"), initialized))
					}
				}
			}()
			s, err := Open(t.Context(), Stream(brokenPipe{near, far, written}), Options{})
			if err != nil {
				t.Fatal(err)
			}
			defer s.Close()
			if _, err := s.Call(t.Context(), Call{Tool: "click"}); OutcomeOf(err) != want {
				t.Errorf("after %d bytes: %v (%v)", written, OutcomeOf(err), err)
			}
		})
	}
}
