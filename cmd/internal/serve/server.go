// Package serve offers a bridge, and the open tabs, as a stdio MCP server. Tools and results pass through as the
// bridge wrote them, so the order of properties and large numbers survive.
package serve

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"slices"
	"sync"

	"cic/cmd/internal/bridge"
	"cic/cmd/internal/console"
	"cic/session"
	"cic/session/schema"
)

// Options say what a server offers.
type Options struct {
	Version string
	Filter  Filter
	// OpenTabs answers list_open_tabs: an OpenTabs behind the guard.
	OpenTabs session.Caller
	// Connect reaches the bridge called Bridge. Without it, only the open tabs are offered.
	Bridge  string
	Connect func(ctx context.Context, toolsChanged func()) (*bridge.Conn, error)
	// Tools is the bridge's list, if that is known without connecting.
	Tools []session.Tool
}

// JSON-RPC error codes.
const (
	codeParse          = -32700
	codeInvalidRequest = -32600
	codeNoMethod       = -32601
	codeInvalidParams  = -32602
)

// maxWaiting is how many requests may queue for the bridge before the server stops reading.
const maxWaiting = 64

type request struct {
	ID     json.RawMessage `json:"id"`
	Method string          `json:"method"`
	Params struct {
		Name            string          `json:"name"`
		Arguments       json.RawMessage `json:"arguments"`
		ProtocolVersion string          `json:"protocolVersion"`
		RequestID       json.RawMessage `json:"requestId"`
	} `json:"params"`
}

type rpcError struct {
	Code    int    `json:"code"`
	Message string `json:"message"`
}

type message struct {
	Version string          `json:"jsonrpc"`
	ID      json.RawMessage `json:"id,omitempty"`
	Method  string          `json:"method,omitempty"`
	Result  json.RawMessage `json:"result,omitempty"`
	Error   *rpcError       `json:"error,omitempty"`
}

func failure(code int, format string, args ...any) message {
	return message{Error: &rpcError{code, fmt.Sprintf(format, args...)}}
}

type server struct {
	Options
	stop context.CancelFunc
	// jobs run one at a time, in order of arrival, and alone use the upstream.
	jobs     chan func()
	upstream upstream
	// cancels holds the context.CancelFunc of each unanswered job, by request id.
	cancels sync.Map

	writing sync.Mutex
	out     *console.Output
}

// Run serves until ctx ends, or until input has ended and every request in it is answered.
func Run(ctx context.Context, in io.Reader, out *console.Output, options Options) error {
	ctx, stop := context.WithCancel(ctx)
	defer stop()
	s := &server{Options: options, stop: stop, out: out, jobs: make(chan func(), maxWaiting)}
	var workers sync.WaitGroup
	changes := make(chan struct{}, 1)
	s.upstream = upstream{connect: options.Connect, fixed: options.Tools, changes: changes}
	workers.Go(func() {
		defer stop()
		defer s.upstream.close()
		for job := range s.jobs {
			job()
		}
	})
	workers.Go(func() {
		for {
			select {
			case <-ctx.Done():
				return
			case <-changes:
				s.send(message{Method: "notifications/tools/list_changed"})
			}
		}
	})
	err := s.read(ctx, console.NewLines(console.Decode(in)))
	close(s.jobs)
	workers.Wait()
	return errors.Join(err, out.Err())
}

func (s *server) read(ctx context.Context, lines *console.Lines) error {
	for {
		line, err := lines.Next(ctx)
		switch {
		case errors.Is(err, io.EOF), errors.Is(err, console.ErrStopped):
			return nil
		case errors.Is(err, console.ErrTooLong):
			s.reply(nil, failure(codeInvalidRequest, "%v", err))
		case err != nil:
			return err
		case len(bytes.TrimSpace(line)) > 0:
			s.dispatch(ctx, line)
		}
	}
}

func (s *server) send(m message) {
	s.writing.Lock()
	defer s.writing.Unlock()
	m.Version = "2.0"
	if console.JSON(s.out, m); s.out.Closed() {
		s.stop()
	}
}

func (s *server) reply(id json.RawMessage, m message) {
	if m.ID = id; id == nil {
		m.ID = json.RawMessage("null")
	}
	s.send(m)
}

func (s *server) dispatch(ctx context.Context, line []byte) {
	var r request
	err := json.Unmarshal(line, &r)
	_, unparsed := errors.AsType[*json.SyntaxError](err)
	switch {
	case unparsed:
		s.reply(nil, failure(codeParse, "the line is not JSON: %v", err))
	case err != nil && r.Method == "":
		s.reply(r.ID, failure(codeInvalidRequest, "a request is one JSON object with a method"))
	case r.Method == "notifications/cancelled":
		if stored, found := s.cancels.Load(string(r.Params.RequestID)); found {
			stored.(context.CancelFunc)()
		}
	case r.ID == nil || r.Method == "": // other notifications, and replies, need no answer
	case err != nil:
		s.reply(r.ID, failure(codeInvalidParams, "the parameters have the wrong shape: %v", err))
	case r.Method == "initialize":
		s.reply(r.ID, s.initialize(r.Params.ProtocolVersion))
	case r.Method == "ping":
		s.reply(r.ID, message{Result: json.RawMessage("{}")})
	case r.Method == "tools/list":
		s.enqueue(ctx, r.ID, s.listTools)
	case r.Method == "tools/call":
		s.dispatchCall(ctx, r)
	default:
		s.reply(r.ID, failure(codeNoMethod, "cic does not offer the method %q", r.Method))
	}
}

func (s *server) dispatchCall(ctx context.Context, r request) {
	call := session.Call{Tool: r.Params.Name, Args: r.Params.Arguments}
	if call.Args == nil || string(call.Args) == "null" {
		call.Args = json.RawMessage("{}")
	}
	switch {
	case call.Args[0] != '{':
		s.reply(r.ID, failure(codeInvalidParams, "the arguments must be a JSON object"))
	case call.Tool == openTabsName && s.Filter.shows(call.Tool):
		s.enqueue(ctx, r.ID, func(ctx context.Context) message { return s.answer(s.OpenTabs.Call(ctx, call)) })
	case call.Tool == statusName && s.Connect != nil:
		s.enqueue(ctx, r.ID, s.status)
	case s.Connect == nil || call.Tool == "" || !s.Filter.shows(call.Tool):
		s.reply(r.ID, notOffered(call.Tool))
	default:
		s.enqueue(ctx, r.ID, func(ctx context.Context) message { return s.callTool(ctx, call) })
	}
}

// enqueue gives a cancelled request no reply, as MCP asks.
func (s *server) enqueue(ctx context.Context, id json.RawMessage, answer func(context.Context) message) {
	ctx, cancel := context.WithCancel(ctx)
	s.cancels.Store(string(id), cancel)
	s.jobs <- func() {
		defer cancel()
		var m message
		if ctx.Err() == nil {
			m = answer(ctx)
		}
		s.cancels.Delete(string(id))
		if ctx.Err() == nil {
			s.reply(id, m)
		}
	}
}

func (s *server) initialize(version string) message {
	const newest = "2025-11-25"
	if !slices.Contains([]string{"2024-11-05", "2025-03-26", "2025-06-18"}, version) {
		version = newest
	}
	return message{Result: fmt.Appendf(nil,
		`{"protocolVersion":%q,"capabilities":{"tools":{"listChanged":true}},"serverInfo":{"name":"cic","version":%s}}`,
		version, schema.String(s.Version))}
}
