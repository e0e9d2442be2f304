// Package session holds one persistent MCP connection to a bridge. It runs one call at a time and ends each in one
// of four outcomes. It knows no tool by name.
package session

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"sync"
	"sync/atomic"
	"time"

	"cic/session/internal/privacy"
	"cic/session/internal/rpc"
)

const defaultTimeout = 30 * time.Second

// Call is one request to a bridge.
type Call struct {
	Tool string
	// Args is a JSON object, sent unchanged but for white space. Nil means {}.
	Args json.RawMessage
	// Method, when set, is sent in place of tools/call, with Args as its parameters. It must answer like a tool,
	// unless it is one of ProtocolMethods.
	Method string
	// Timeout is a ceiling on the whole call. Zero means the session's own.
	Timeout time.Duration
	// Poll marks a background read: it waits behind other calls, and losing its reply holds nothing up.
	Poll bool
	// Private marks a call whose full URL or typed value must stay out of every log.
	Private bool
	// Reads marks a call that changes nothing, so that losing its reply holds nothing up either.
	Reads bool
	// ID, if set, goes with a tool's call as _meta["cic/callId"], so that a bridge can be asked later what became of it.
	ID string
	// Step, if set, makes the call a part of one.
	Step *Step
}

// Step is several calls that the logs keep as one, such as those that carry the keys of a field. Each is still judged.
type Step struct {
	ID string
	// As is the call that stands for them all so far.
	As   Call
	Last bool
}

// Caller is a Session, or a layer over one. A result may come with an error: a tool error has both.
type Caller interface {
	Call(ctx context.Context, call Call) (*Result, error)
}

// Options are the optional settings of a session.
type Options struct {
	// Version is the client's version, as told to the bridge.
	Version string
	// Timeout bounds the handshake, and each call that has no timeout of its own. Zero means 30 seconds.
	Timeout time.Duration
	// ToolsChanged is called when the bridge says that its tools, resources or prompts have changed. It must not block.
	ToolsChanged func()
}

// Server is how a bridge introduces itself.
type Server struct {
	Name    string `json:"name"`
	Title   string `json:"title,omitempty"`
	Version string `json:"version"`
	// Protocol is the version of MCP in use, and Instructions the server's advice to a model.
	Protocol     string `json:"-"`
	Instructions string `json:"-"`
	// Capabilities is the JSON object that it declared.
	Capabilities string `json:"-"`
}

// Session is a connection to a bridge, safe for concurrent use. After a call with an unknown outcome it sends only
// polls and reads: whoever wants to act again must open another session, on purpose.
type Session struct {
	transport Transport
	options   Options
	person    Person
	terms
	queue      queue
	outbox     chan outgoing
	writerGone chan struct{}
	loops      sync.WaitGroup
	life       context.Context // ends with the connection; its cause says why
	end        context.CancelCauseFunc

	held atomic.Bool
	// lastID is guarded by the queue.
	lastID int64
	// taskTools holds the tools that an older server runs as tasks. It is nil until they have been listed.
	taskTools atomic.Pointer[map[string]bool]
	// following is the request whose task is being followed, and which its progress still names.
	following atomic.Pointer[pending]

	mu        sync.Mutex
	pending   *pending
	listeners []*func(Notice)
	// questions withdraws each that waits for the person, by its id.
	questions map[string]context.CancelFunc
}

// Open makes the handshake over the transport, which it owns from then on, even if it fails. A failure is always NotSent.
func Open(ctx context.Context, transport Transport, options Options) (*Session, error) {
	options.Timeout = cmp.Or(options.Timeout, defaultTimeout)
	s := &Session{transport: transport, options: options, outbox: make(chan outgoing, 64), writerGone: make(chan struct{})}
	s.person, s.questions = PersonIn(ctx), map[string]context.CancelFunc{}
	s.life, s.end = context.WithCancelCause(context.Background())
	s.loops.Go(s.readLoop)
	s.loops.Go(s.writeLoop)
	if err := s.handshake(ctx); err != nil {
		_ = s.Close()
		return nil, NotSent.Errorf("the bridge did not complete its handshake: %w", err)
	}
	return s, nil
}

// Server returns the bridge's own account of itself.
func (s *Session) Server() Server { return s.server }

// Abilities lists what the bridge declared that it can do beside its tools. Only cic's own servers declare any.
func (s *Session) Abilities() []string { return slices.Clone(s.abilities) }

// Settled lets the session act again, once what became of a call with an unknown outcome has been learned.
func (s *Session) Settled() { s.held.Store(false) }

// Done is closed when the connection has ended.
func (s *Session) Done() <-chan struct{} { return s.life.Done() }

// Err says why the connection ended, and is nil while it lasts.
func (s *Session) Err() error { return context.Cause(s.life) }

// Close ends the connection and waits for its goroutines and any child process.
func (s *Session) Close() error {
	s.end(errors.New("the connection is closed"))
	err := s.transport.Close()
	s.loops.Wait()
	return err
}

// Call sends one call and waits for its end. OutcomeOf tells what the error means.
func (s *Session) Call(ctx context.Context, call Call) (*Result, error) {
	args := bytes.NewBufferString("{}")
	if call.Args != nil {
		args.Reset()
		if err := json.Compact(args, call.Args); err != nil {
			return nil, NotSent.Errorf("the arguments are not JSON: %w", err)
		}
	}
	call.Args = args.Bytes()
	if call.Method == "" {
		if err := s.learnTools(ctx); err != nil {
			return nil, err
		}
		call.Method, call.Args = "tools/call", fmt.Appendf(nil, `{"name":%s,"arguments":%s}`, quote(call.Tool), call.Args)
		if s.runsAsTask(call.Tool) {
			call.Args = rpc.With(call.Args, "task", json.RawMessage("{}"))
		}
	}
	var result *Result
	err := s.request(ctx, call, func(raw json.RawMessage) (err error) {
		result, err = parserFor(call.Method)(raw)
		return err
	})
	if err == nil && result.IsError {
		err = ToolError.Errorf("%s", cmp.Or(result.Text(), "the tool failed and gave no reason"))
	}
	return result, err
}

// withMeta adds what cic and the protocol have to say to a request's parameters, in place of any _meta of the caller's.
func (s *Session) withMeta(ctx context.Context, call Call) json.RawMessage {
	meta := s.envelope
	if s.person.Progress != nil && s.abilities == nil && !call.Poll && takesAWhile(call.Method) {
		meta.ProgressToken = new(json.RawMessage(strconv.FormatInt(s.lastID, 10)))
	}
	if call.Method == "tools/call" {
		meta.CallID = call.ID
	}
	if slices.Contains(s.abilities, privacy.Ability) {
		meta.Filter = privacy.From(ctx)
	}
	if meta == (rpc.Meta{}) {
		return call.Args
	}
	encoded, _ := json.Marshal(meta) // strings always encode
	return rpc.With(call.Args, "_meta", encoded)
}

func quote(s string) []byte {
	quoted, _ := json.Marshal(s) // a string always encodes
	return quoted
}
