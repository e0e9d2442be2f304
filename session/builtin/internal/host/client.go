package host

import (
	"bufio"
	"bytes"
	"cmp"
	"context"
	"crypto/rand"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net"
	"sync"

	fastjson "github.com/go-json-experiment/json/v1"

	"cic/session"
	"cic/session/builtin/internal/consent"
	"cic/session/builtin/internal/endpoint"
	"cic/session/builtin/internal/tools"
	"cic/session/mcpserver"
)

// client is one connection that speaks MCP.
type client struct {
	host       *host
	conn       net.Conn
	id         string
	peer       consent.Peer
	subscriber *tools.Subscriber

	mu sync.Mutex
	// undecided and elsewhere say which browser the client drives: none yet, or that of another host.
	undecided bool
	elsewhere *relay
}

func newClient(h *host, conn net.Conn, hello endpoint.Hello) *client {
	peer := consent.Peer{
		Group: hello.Group, Name: cmp.Or(hello.Name, hello.Group), Owner: hello.Owner, Cockpit: hello.Cockpit, Visitor: hello.Purpose == endpoint.Visit,
	}
	return &client{host: h, conn: conn, id: cmp.Or(hello.Client, rand.Text()), peer: peer, undecided: hello.Undecided}
}

func (c *client) serve(ctx context.Context, requests *bufio.Scanner) {
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	defer c.host.runner.Join(c.peer)()
	server := &mcpserver.Server{
		Info:      session.Server{Name: "cic-builtin", Title: c.host.welcome.Product, Version: c.host.version.Build},
		Abilities: tools.Abilities(), Route: c.route, Write: c.write,
	}
	c.subscriber = c.host.runner.NewSubscriber(ctx, c.peer, server.Notify)
	tooLong := false
	_ = server.Serve(ctx, func() ([]byte, error) { // it ends only with io.EOF
		for !tooLong && requests.Scan() {
			if !c.relayed(requests.Bytes()) {
				return requests.Bytes(), nil
			}
		}
		if !tooLong && errors.Is(requests.Err(), bufio.ErrTooLong) {
			tooLong = true
			return nil, fmt.Errorf("%w: it may not pass %d MB", mcpserver.ErrTooLong, maxRequest>>20)
		}
		cancel() // nobody is left to take the answers
		c.conn.Close()
		return nil, io.EOF
	})
	c.use(nil)
}

// write needs no lock, because a connection does not interleave writes.
func (c *client) write(message []byte) {
	_, _ = c.conn.Write(append(message, '\n')) // a client that has gone is noticed by the reader
}

func (c *client) route(call session.Call) mcpserver.Answer {
	run := c.host.runner.Call
	switch {
	case call.Method == "tools/list":
		return func(context.Context) (json.RawMessage, error) { return tools.List(), nil }
	case call.Method == "cic/outcome":
		return func(ctx context.Context) (json.RawMessage, error) {
			return c.encode(c.host.replies.outcome(ctx, c.peer.Group, call.Args))
		}
	case tools.IsMethod(call.Method, c.peer.Visitor):
		run = c.host.runner.Method
	case call.Method != "":
		return nil
	}
	c.mu.Lock()
	caller := tools.Caller{Client: c.id, Peer: c.peer, Undecided: c.undecided, Browsers: c, Subscriber: c.subscriber}
	c.mu.Unlock()
	kept := c.host.replies.expect(c.peer.Group, call.ID)
	return func(ctx context.Context) (json.RawMessage, error) {
		return c.encode(kept.run(ctx, func(ctx context.Context) tools.Result {
			return run(ctx, caller, cmp.Or(call.Method, call.Tool), call.Args)
		}))
	}
}

// encode is the one way out for a result, whichever client asked and whatever it knows.
func (c *client) encode(result tools.Result) (json.RawMessage, error) {
	// A browser that has gone may have acted first. Hanging up says so, where the failure would pass for a certain one.
	if result.IsError && c.host.link.Ended() {
		c.conn.Close()
	}
	var encoded bytes.Buffer
	encoder := fastjson.NewEncoder(&encoded)
	encoder.SetEscapeHTML(false)
	err := encoder.Encode(result)
	return c.host.runner.Scrub(c.peer, bytes.TrimSpace(encoded.Bytes())), err
}
