// Package socket talks straight to the native host of Claude in Chrome, and makes it look like an MCP server.
package socket

import (
	"context"
	"crypto/rand"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"
	"sync"
	"time"

	"cic/session"
	"cic/session/internal/frame"
	"cic/session/internal/rpc"
	"cic/session/schema"
)

const (
	// maxRequest is the host's own limit, past which it drops the client, less room for the wrapping that it adds.
	maxRequest = 1<<20 - 256
	maxReply   = 64 << 20
	// lateReplyWait is how long a call waits for the reply to one that was given up on, so as not to be mixed up with it.
	lateReplyWait = 5 * time.Second
)

var errShared = fmt.Errorf("%w: another client shares Claude's socket and replies carry no id, so this one may not be ours", session.ErrUnusable)

// Dial connects to the newest live host. The host has no tool list, so those of tools that it is known to have are
// offered. A warning goes to stderr once the socket turns out to be shared.
func Dial(ctx context.Context, tools []session.Tool, stderr io.Writer) (session.Transport, error) {
	var problems []error
	for _, candidate := range Find() {
		conn, err := candidate.Connect(ctx)
		if err == nil {
			t := &transport{conn: conn, tools: tools, stderr: stderr, inbox: make(chan delivery, 4), closed: make(chan struct{}),
				idPrefix: "cic-" + rand.Text()[:12] + "-", settled: make(chan struct{}, 1)}
			t.reader.Go(t.read)
			return t, nil
		}
		problems = append(problems, err)
	}
	if problems == nil {
		return nil, errors.New("there is no socket of Claude's native host; is Chrome open, with the Claude extension?")
	}
	return nil, errors.Join(problems...)
}

type delivery struct {
	message []byte
	err     error
}

type transport struct {
	conn     io.ReadWriteCloser
	tools    []session.Tool
	stderr   io.Writer
	inbox    chan delivery
	closed   chan struct{}
	closing  sync.Once
	reader   sync.WaitGroup
	idPrefix string
	// settled is signalled at each reply, which may be one that was owed.
	settled chan struct{}

	mu sync.Mutex
	// requestID is the session's id for the call in flight, and useID ours. Both are empty while idle.
	requestID, useID string
	// echoes is set once a reply has carried one of our ids.
	echoes bool
	shared bool
	// owed counts the calls that were given up on, whose replies may still come.
	owed int
}

func (t *transport) deliver(d delivery) {
	select {
	case t.inbox <- d:
	case <-t.closed:
	}
}

func response(id string, result []byte) delivery {
	return delivery{message: fmt.Appendf(nil, `{"jsonrpc":"2.0","id":%s,"result":%s}`, id, result)}
}

func (t *transport) Send(message []byte) error {
	var request struct {
		ID     json.RawMessage
		Method string
		Params struct {
			Name      string
			Arguments json.RawMessage
			RequestID json.RawMessage
		}
	}
	if err := json.Unmarshal(message, &request); err != nil {
		return session.NotSent.Errorf("%w", err)
	}
	switch id := string(request.ID); request.Method {
	case "initialize":
		t.deliver(response(id, []byte(`{"protocolVersion":"`+rpc.OfferedVersion+`","serverInfo":{"name":"claude-native-host","title":"Claude's native host"}}`)))
	case "tools/list":
		t.deliver(response(id, t.toolList()))
	case "tools/call":
		return t.call(id, request.Params.Name, request.Params.Arguments)
	case "notifications/cancelled":
		t.mu.Lock()
		defer t.mu.Unlock()
		if t.requestID == string(request.Params.RequestID) {
			t.requestID, t.useID, t.owed = "", "", t.owed+1
		}
	default:
		return session.NotSent.Errorf("there is no %s on Claude's native host", request.Method)
	}
	return nil
}

func (t *transport) toolList() []byte {
	known := strings.Fields(`tabs_context_mcp tabs_create_mcp tabs_close_mcp navigate read_page find form_input computer
		javascript_tool get_page_text read_console_messages read_network_requests file_upload upload_image resize_window
		gif_creator browser_batch`)
	var entries []string
	for _, tool := range t.tools {
		if slices.Contains(known, tool.Name) {
			entries = append(entries, string(tool.Raw))
		}
	}
	return []byte(`{"tools":[` + strings.Join(entries, ",") + `]}`)
}

func (t *transport) call(id, tool string, arguments json.RawMessage) error {
	useID := t.idPrefix + id
	payload := fmt.Appendf(nil, `{"type":"tool_request","method":"execute_tool","params":{"client_id":"cic","tool":%s,"args":%s,"tool_use_id":%q}}`,
		schema.String(tool), arguments, useID)
	if len(payload) > maxRequest {
		return session.NotSent.Errorf("the request is %d bytes, and Claude's native host takes at most 1 MiB", len(payload))
	}
	t.awaitOwed()
	t.mu.Lock()
	t.requestID, t.useID = id, useID
	t.mu.Unlock()
	return frame.Write(t.conn, payload)
}

func (t *transport) awaitOwed() {
	for deadline := time.After(lateReplyWait); ; {
		t.mu.Lock()
		settled := t.owed == 0 || t.echoes
		t.mu.Unlock()
		if settled {
			return
		}
		select {
		case <-t.settled:
		case <-t.closed:
			return
		case <-deadline:
			return
		}
	}
}

func (t *transport) Receive() ([]byte, error) {
	select {
	case d := <-t.inbox:
		return d.message, d.err
	case <-t.closed:
		return nil, io.EOF
	}
}

func (t *transport) Close() (err error) {
	t.closing.Do(func() {
		close(t.closed)
		err = t.conn.Close()
	})
	t.reader.Wait()
	return err
}

func (t *transport) read() {
	for {
		payload, err := frame.Read(t.conn, maxReply)
		if err != nil {
			t.deliver(delivery{err: err})
			return
		}
		var r reply
		if json.Unmarshal(payload, &r) != nil || r.Method != "" {
			continue
		}
		if d, ours := t.match(r); ours {
			t.deliver(d)
		}
	}
}

// match decides whose reply this is. The host sends every reply to every client.
func (t *transport) match(r reply) (delivery, bool) {
	t.mu.Lock()
	defer t.mu.Unlock()
	id := t.requestID
	select {
	case t.settled <- struct{}{}:
	default:
	}
	t.echoes = t.echoes || strings.HasPrefix(r.useID(), t.idPrefix)
	switch useID := r.useID(); {
	case useID != "" && useID == t.useID:
	case useID != "" || t.echoes:
		return delivery{}, false
	case id == "" && t.owed > 0:
		t.owed--
		return delivery{}, false
	case id == "":
		if !t.shared && t.stderr != nil {
			_, _ = fmt.Fprintln(t.stderr, "cic: another client shares Claude's socket, and its replies cannot be told from ours; from now on, outcomes are unknown")
		}
		t.shared = true
		return delivery{}, false
	case t.shared:
		t.requestID, t.useID = "", ""
		return delivery{err: errShared}, true
	case t.owed > 0:
		t.requestID, t.useID = "", ""
		return delivery{err: fmt.Errorf("%w: it may answer an earlier call that was given up on", session.ErrUnusable)}, true
	}
	t.requestID, t.useID = "", ""
	return response(id, r.result()), true
}
