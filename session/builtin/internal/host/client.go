package host

import (
	"bufio"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net"
	"slices"
	"sync"

	"cic/session/builtin/internal/endpoint"
	"cic/session/builtin/internal/tools"
)

// JSON-RPC's error codes.
const (
	parseError     = -32700
	invalidRequest = -32600
	unknownMethod  = -32601
	invalidParams  = -32602
)

type request struct {
	ID     json.RawMessage `json:"id"`
	Method string          `json:"method"`
	Params json.RawMessage `json:"params"`
}

// params holds the members of every request that the host reads itself.
type params struct {
	Name            string          `json:"name"`
	Arguments       json.RawMessage `json:"arguments"`
	RequestID       json.RawMessage `json:"requestId"`
	ProtocolVersion string          `json:"protocolVersion"`
}

type refusal struct {
	Code    int    `json:"code"`
	Message string `json:"message"`
}

type response struct {
	Version string          `json:"jsonrpc"`
	ID      json.RawMessage `json:"id"`
	Result  any             `json:"result,omitempty"`
	Error   *refusal        `json:"error,omitempty"`
}

// client is one connection that speaks MCP.
type client struct {
	host  *host
	conn  net.Conn
	group string

	mu      sync.Mutex
	running map[string]context.CancelFunc
	// undecided and elsewhere say which browser the client drives: none yet, or that of another host.
	undecided bool
	elsewhere *relay
}

func newClient(h *host, conn net.Conn, greeting endpoint.Greeting) *client {
	return &client{host: h, conn: conn, group: greeting.Group, undecided: greeting.Undecided, running: map[string]context.CancelFunc{}}
}

func (c *client) serve(ctx context.Context, requests *bufio.Scanner) {
	var calls sync.WaitGroup
	ctx, cancel := context.WithCancel(ctx)
	for requests.Scan() {
		var r request
		var p params
		line := requests.Bytes()
		if len(line) == 0 {
			continue
		}
		if err := json.Unmarshal(line, &r); err != nil {
			c.refuse(nil, parseError, "the line is no JSON-RPC request: %v", err)
		} else if r.Params != nil && json.Unmarshal(r.Params, &p) != nil {
			c.refuse(r.ID, invalidParams, "the params of %s have the wrong shape", r.Method)
		} else if !c.relayed(line, r, p) {
			c.dispatch(ctx, &calls, r, p)
		}
	}
	if errors.Is(requests.Err(), bufio.ErrTooLong) {
		c.refuse(nil, invalidRequest, "a request may not pass %d MB", maxRequest>>20)
	}
	cancel()
	c.conn.Close()
	calls.Wait()
	c.use(nil)
}

func (c *client) dispatch(ctx context.Context, calls *sync.WaitGroup, r request, p params) {
	start := func(run func(context.Context, tools.Caller) tools.Result) {
		ctx, cancel := context.WithCancel(ctx)
		c.mu.Lock()
		c.running[string(r.ID)] = cancel
		caller := tools.Caller{Group: c.group, Undecided: c.undecided, Browsers: c}
		c.mu.Unlock()
		calls.Go(func() {
			result := run(ctx, caller)
			cancelled := ctx.Err() != nil
			c.cancel(r.ID)
			if !cancelled {
				c.reply(response{ID: r.ID, Result: result})
			}
		})
	}
	switch box := c.host.box; {
	case r.Method == "notifications/cancelled":
		c.cancel(p.RequestID)
	case r.ID == nil || r.Method == "": // other notifications, and replies, need no answer
	case r.Method == "initialize":
		c.reply(response{ID: r.ID, Result: c.host.introduction(p.ProtocolVersion)})
	case r.Method == "ping":
		c.reply(response{ID: r.ID, Result: struct{}{}})
	case r.Method == "tools/list":
		c.reply(response{ID: r.ID, Result: tools.List()})
	case r.Method == "tools/call":
		start(func(ctx context.Context, caller tools.Caller) tools.Result {
			return box.Call(ctx, caller, p.Name, p.Arguments)
		})
	case tools.IsMethod(r.Method):
		start(func(ctx context.Context, caller tools.Caller) tools.Result {
			return box.Method(ctx, caller, r.Method, r.Params)
		})
	default:
		c.refuse(r.ID, unknownMethod, "there is no method %q", r.Method)
	}
}

func (c *client) cancel(id json.RawMessage) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if cancel := c.running[string(id)]; cancel != nil {
		cancel()
		delete(c.running, string(id))
	}
}

func (h *host) introduction(protocol string) map[string]any {
	if known := []string{"2025-11-25", "2025-06-18", "2025-03-26", "2024-11-05"}; !slices.Contains(known, protocol) {
		protocol = known[0]
	}
	return map[string]any{
		"protocolVersion": protocol,
		"capabilities":    map[string]struct{}{"tools": {}},
		"serverInfo":      map[string]string{"name": "cic-builtin", "title": h.welcome.Product, "version": h.version.Build},
	}
}

func (c *client) refuse(id json.RawMessage, code int, format string, args ...any) {
	c.reply(response{ID: id, Error: &refusal{code, fmt.Sprintf(format, args...)}})
}

// reply needs no lock: the encoder writes once, and a connection does not interleave writes.
func (c *client) reply(r response) {
	r.Version = "2.0"
	encoder := json.NewEncoder(c.conn)
	encoder.SetEscapeHTML(false)
	_ = encoder.Encode(r) // a client that has gone is noticed by the reader
}
