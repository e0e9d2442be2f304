// Package mcpserver is the server's side of MCP, for the built-in bridge's host and for `cic serve`. Results pass
// through as they were written, so the order of properties and large numbers survive.
package mcpserver

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"slices"
	"sync"
	"sync/atomic"

	"cic/session"
	"cic/session/internal/privacy"
	"cic/session/internal/rpc"
)

// maxWaiting is how many requests may queue in a serial server before it stops reading.
const maxWaiting = 64

// Answer works out the JSON of a result. Its error is sent as a refusal of the request's parameters.
type Answer func(context.Context) (json.RawMessage, error)

// Server serves one client. It answers initialize, server/discover, subscriptions/listen and ping itself, and gives a
// cancelled request no reply.
type Server struct {
	Info session.Server
	// Abilities are declared in initialize, where session.Session.Abilities finds them.
	Abilities []string
	// ToolsMayChange declares that ToolsChanged may be called.
	ToolsMayChange bool
	// Serial answers requests one at a time, in order of arrival.
	Serial bool
	// Lanes, if set, lets a serial server's requests overlap unless they share a lane. One with no lane runs alone.
	Lanes func(session.Call) []int64
	// Route finds the answer to tools/list, a call of a tool, or another method. It returns nil for an unknown method.
	Route func(session.Call) Answer
	// Write sends one message, which has no line ending. It is never called twice at once.
	Write func(message []byte)

	writing sync.Mutex
	// cancels holds the context.CancelFunc of each unanswered request, by its id.
	cancels sync.Map
	// stateless is set once a request has named its own version. Such a client hears only of what it listens for.
	stateless atomic.Bool
	// listeners holds the id of each subscriptions/listen that asked for changes to the tools.
	listeners sync.Map
	// takesBatches is Serve's own.
	takesBatches bool
}

// ErrTooLong, wrapped in the error of Serve's next, refuses one line. Reading goes on after it.
var ErrTooLong = errors.New("the request is too long")

// starter runs the job that answers a call, now or in its turn.
type starter func(session.Call, func())

// Serve takes lines from next until that fails, and returns when every request has been answered or ctx has ended.
func (s *Server) Serve(ctx context.Context, next func() ([]byte, error)) error {
	queue := newOrder()
	defer queue.running.Wait()
	start := func(call session.Call, job func()) {
		switch {
		case !s.Serial:
			queue.running.Go(job)
		case s.Lanes == nil:
			queue.start(nil, job)
		default:
			queue.start(s.Lanes(call), job)
		}
	}
	for {
		line, err := next()
		switch {
		case errors.Is(err, ErrTooLong):
			responder(s.send).refuse(nil, rpc.CodeInvalidRequest, err.Error())
		case errors.Is(err, io.EOF):
			return nil
		case err != nil:
			return err
		case len(bytes.TrimSpace(line)) > 0:
			s.dispatchLine(ctx, line, start)
		}
	}
}

// params holds the members of a request's parameters that the server reads itself.
type params struct {
	Name            string          `json:"name"`
	Arguments       json.RawMessage `json:"arguments"`
	ProtocolVersion string          `json:"protocolVersion"`
	RequestID       json.RawMessage `json:"requestId"`
	Meta            rpc.Meta        `json:"_meta"`
	Notifications   struct {
		Tools bool `json:"toolsListChanged"`
	} `json:"notifications"`
}

func (s *Server) dispatch(ctx context.Context, line []byte, start starter, respond responder) {
	var request rpc.Message
	var p params
	err := json.Unmarshal(line, &request)
	if err == nil && request.Params != nil {
		err = json.Unmarshal(request.Params, &p)
	}
	if slices.Contains(s.Abilities, privacy.Ability) {
		ctx = p.Meta.Filter.In(ctx)
	}
	_, unparsed := errors.AsType[*json.SyntaxError](err)
	switch {
	case unparsed:
		respond.refuse(nil, rpc.CodeParse, "the line is not JSON: "+err.Error())
	case err != nil && request.Method == "":
		respond.refuse(request.ID, rpc.CodeInvalidRequest, "a request is one JSON object with a method")
	case request.Method == "notifications/cancelled":
		s.listeners.Delete(string(p.RequestID))
		if cancel, found := s.cancels.Load(string(p.RequestID)); found {
			cancel.(context.CancelFunc)()
		}
		respond(nil)
	case request.ID == nil || request.Method == "": // other notifications, and replies, need no answer
		respond(nil)
	case bytes.IndexByte([]byte(`"-0123456789`), request.ID[0]) < 0:
		respond.refuse(nil, rpc.CodeInvalidRequest, "a request's id is a string or a number")
	case err != nil:
		respond.refuse(request.ID, rpc.CodeInvalidParams, "the parameters have the wrong shape: "+err.Error())
	case request.Method == "initialize":
		s.stateless.Store(false)
		s.takesBatches = p.ProtocolVersion == batchVersion
		respond.reply(request.ID, s.introduce(p.ProtocolVersion))
	case p.Meta.Version != "" && !slices.Contains(rpc.Versions(), p.Meta.Version), request.Method == "server/discover":
		s.dispatchStateless(ctx, request, p, start, respond)
	case request.Method == "ping":
		respond.reply(request.ID, []byte("{}"))
	default:
		s.answer(ctx, request.ID, callOf(request, p), s.Route, start, respond)
	}
}

func callOf(request rpc.Message, p params) session.Call {
	if request.Method == "tools/call" {
		return session.Call{Tool: p.Name, Args: p.Arguments, ID: p.Meta.CallID}
	}
	return session.Call{Method: request.Method, Args: request.Params}
}

func (s *Server) answer(ctx context.Context, id json.RawMessage, call session.Call, route func(session.Call) Answer, start starter, respond responder) {
	if call.Args == nil || string(call.Args) == "null" {
		call.Args = json.RawMessage("{}")
	}
	if call.Args[0] != '{' {
		respond.refuse(id, rpc.CodeInvalidParams, "the arguments must be a JSON object")
		return
	}
	answer := route(call)
	if answer == nil {
		respond.refuse(id, rpc.CodeNoMethod, fmt.Sprintf("cic does not offer the method %q", call.Method))
		return
	}
	ctx, cancel := context.WithCancel(ctx)
	s.cancels.Store(string(id), cancel)
	start(call, func() {
		defer cancel()
		var result json.RawMessage
		err := ctx.Err()
		if err == nil {
			result, err = answer(ctx)
		}
		s.cancels.Delete(string(id))
		switch {
		case ctx.Err() != nil:
			respond(nil)
		case err != nil:
			respond.refuse(id, rpc.CodeInvalidParams, err.Error())
		default:
			respond.reply(id, result)
		}
	})
}

func (s *Server) introduce(version string) []byte {
	if !slices.Contains(rpc.Versions(), version) {
		version = rpc.Versions()[0]
	}
	capabilities, info := s.describe()
	return fmt.Appendf(nil, `{"protocolVersion":%q,"capabilities":%s,"serverInfo":%s}`, version, capabilities, info)
}

// describe gives the JSON of what the server can do, and of who it is.
func (s *Server) describe() (capabilities, info []byte) {
	var can rpc.Capabilities
	can.Tools.ListChanged = s.ToolsMayChange
	can.Experimental.Cic.Abilities = s.Abilities
	capabilities, _ = json.Marshal(can) // strings always encode
	info, _ = json.Marshal(s.Info)
	return capabilities, info
}

// Notify tells the client that something has changed.
func (s *Server) Notify(notice session.Notice) {
	params, _ := json.Marshal(notice) // a string and a number always encode
	s.send(rpc.Notification(rpc.NoticeMethod, string(params)))
}

// ToolsChanged tells the client to list the tools again.
func (s *Server) ToolsChanged() {
	const method = "notifications/tools/list_changed"
	if !s.stateless.Load() {
		s.send(rpc.Notification(method, "{}"))
	}
	for id := range s.listeners.Range {
		s.send(rpc.Notification(method, "{"+subscription(id.(string))+"}"))
	}
}

// send writes a message, unless that is nil.
func (s *Server) send(message []byte) {
	if message == nil {
		return
	}
	s.writing.Lock()
	defer s.writing.Unlock()
	s.Write(message)
}
