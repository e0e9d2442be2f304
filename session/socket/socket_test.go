//go:build unix

package socket

import (
	"context"
	"encoding/json"
	"fmt"
	"io"
	"net"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"

	"cic/session"
	"cic/session/internal/frame"
)

// host stands in for Claude's native host. `make interop` tests against the real one.
type host struct {
	t         *testing.T
	conn      net.Conn
	session   *session.Session
	transport session.Transport
	warnings  *io.PipeReader
}

// listen makes a socket in the newer layout, for a user that exists only in this test.
func listen(t *testing.T) (net.Listener, string) {
	t.Helper()
	temp, err := os.MkdirTemp("", "s")
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = os.RemoveAll(temp) })
	t.Setenv("TMPDIR", temp)
	t.Setenv("USER", filepath.Base(temp))
	directory := filepath.Join(temp, prefix+filepath.Base(temp))
	_ = os.Mkdir(directory, 0o700)
	listener, err := net.Listen("unix", filepath.Join(directory, "1.sock"))
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = listener.Close() })
	return listener, directory
}

func connect(t *testing.T) *host {
	t.Helper()
	listener, directory := listen(t)
	if dead, err := net.Listen("unix", filepath.Join(directory, "2.sock")); err == nil {
		dead.(*net.UnixListener).SetUnlinkOnClose(false)
		_ = dead.Close()
	}
	warnings, stderr := io.Pipe()
	transport, err := Dial(t.Context(), []session.Tool{{Name: "navigate", Raw: []byte(`{"name":"navigate"}`)}, {Name: "save_pdf"}}, stderr)
	if err != nil {
		t.Fatal(err)
	}
	h := &host{t: t, warnings: warnings, transport: transport}
	h.conn, err = listener.Accept()
	if err == nil {
		h.session, err = session.Open(t.Context(), transport, session.Options{})
	}
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = h.session.Close() })
	return h
}

// call answers with the frames, in which ID stands for the request's tool_use_id. Without any, the call is given up on.
func (h *host) call(frames ...string) (*session.Result, error) {
	ctx, giveUp := context.WithCancel(h.t.Context())
	defer giveUp()
	go func() {
		payload, _ := frame.Read(h.conn, maxReply)
		var request struct {
			Params struct {
				UseID string `json:"tool_use_id"`
			}
		}
		_ = json.Unmarshal(payload, &request)
		if frames == nil {
			giveUp()
		}
		for _, text := range frames {
			_ = frame.Write(h.conn, []byte(strings.ReplaceAll(text, "ID", request.Params.UseID)))
		}
	}()
	return h.session.Call(ctx, session.Call{Tool: "navigate", Poll: true})
}

func TestRepliesAreMatchedByIDAndConverted(t *testing.T) {
	h := connect(t)
	if tools, err := h.session.Tools(t.Context()); err != nil || len(tools) != 1 {
		t.Errorf("tools: %v, %v", tools, err)
	}
	result, err := h.call(`{"method":"notice"}`, `{"tool_use_id":"another","result":{"content":"theirs"}}`,
		`{"result":{"tool_use_id":"ID","content":[{"type":"text","text":"ours"},{"type":"image","source":{"media_type":"image/png","data":"AA=="}}]}}`)
	if err != nil || result.Text() != "ours" || result.Content[1] != (session.Part{Type: "image", MIMEType: "image/png", Data: "AA=="}) {
		t.Errorf("got %+v, %v", result, err)
	}
	_, err = h.call(`{"result":{"content":"from a client that sends no id"}}`, `{"tool_use_id":"ID","error":{"content":"Permission denied by user"}}`)
	if session.OutcomeOf(err) != session.ToolError || err.Error() != "Permission denied by user" {
		t.Errorf("got %v", err)
	}
}

func TestASharedSocketWithoutIDsGivesUnknownOutcomes(t *testing.T) {
	h := connect(t)
	const anonymous = `{"result":{"content":[{"type":"text","text":"someone's"}]}}`
	if _, err := h.call(anonymous); err != nil {
		t.Fatal(err)
	}
	_ = frame.Write(h.conn, []byte(anonymous))
	warning := make([]byte, 200)
	_, _ = h.warnings.Read(warning)
	if !strings.Contains(string(warning), "another client shares") {
		t.Errorf("the warning is %q", warning)
	}
	if result, err := h.call(anonymous); result != nil || session.OutcomeOf(err) != session.Unknown {
		t.Errorf("got %+v, %v", result, err)
	}
}

func TestALateReplyIsNotTakenForTheNext(t *testing.T) {
	h := connect(t)
	_, _ = h.call()
	transport := h.transport.(*transport)
	for owed := 0; owed == 0; runtime.Gosched() { // the session passes the cancellation on in the background
		transport.mu.Lock()
		owed = transport.owed
		transport.mu.Unlock()
	}
	go func() { _ = frame.Write(h.conn, []byte(`{"result":{"content":"late"}}`)) }()
	if result, err := h.call(`{"result":{"content":"fresh"}}`); err != nil || result.Text() != "fresh" {
		t.Errorf("after a late reply that came in time: %+v, %v", result, err)
	}
	_, _ = h.call()
	if result, err := h.call(`{"result":{"content":"late"}}`); result != nil || session.OutcomeOf(err) != session.Unknown {
		t.Errorf("got %+v, %v", result, err)
	}
}

func TestAnOversizedRequestIsNotSent(t *testing.T) {
	h := connect(t)
	_, err := h.session.Call(t.Context(), session.Call{Tool: "navigate", Args: fmt.Appendf(nil, `{"url":%q}`, strings.Repeat("x", 1<<20))})
	if session.OutcomeOf(err) != session.NotSent || !strings.Contains(err.Error(), "1 MiB") {
		t.Errorf("got %v", err)
	}
	if _, err := h.call(`{"result":{"content":[]}}`); err != nil {
		t.Errorf("the next call: %v", err)
	}
}

func TestASocketThatOthersCouldReachIsRefused(t *testing.T) {
	_, directory := listen(t)
	_ = os.Chmod(directory, 0o755)
	if _, err := Dial(t.Context(), nil, nil); err == nil || !strings.Contains(err.Error(), "open to others") {
		t.Errorf("got %v", err)
	}
	// Only root can give a file away.
	_ = os.Chmod(directory, 0o700)
	if os.Chown(filepath.Join(directory, "1.sock"), os.Getuid()+1, -1) == nil {
		if _, err := Dial(t.Context(), nil, nil); err == nil || !strings.Contains(err.Error(), "another user") {
			t.Errorf("got %v", err)
		}
	}
}

func FuzzReply(f *testing.F) {
	f.Add(`{"error":"no","result":{"content":[{"type":"image","source":{"media_type":"a","data":"b"}}]}}`)
	f.Fuzz(func(t *testing.T, payload string) {
		var r reply
		if json.Unmarshal([]byte(payload), &r) == nil && !json.Valid(r.result()) {
			t.Errorf("made %s", r.result())
		}
	})
}
