// Package chrome calls the browser's extension APIs through the native messaging port, and its debugger.
package chrome

import (
	"bufio"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"sync"
	"time"
	"unicode/utf8"

	fastjson "github.com/go-json-experiment/json/v1"

	"cic/session/internal/frame"
)

const (
	// The browser drops a host that sends more than 1 MB at once.
	maxOutgoing = 1_000_000
	// Quoting a part can make it six times as long.
	partSize    = maxOutgoing / 7
	maxIncoming = 256 << 20
)

// errClosed is the end of the connection to the extension.
var errClosed = errors.New("the browser has closed its connection to cic")

// Object is a JSON object on its way to the browser.
type Object = map[string]any

// Event is an event of an extension API, with its listener's arguments.
type Event struct {
	Name string
	Args []json.RawMessage
}

// Decode fills the targets from the event's arguments, in order. Those without an argument stay as they are.
func (e Event) Decode(targets ...any) {
	for i, arg := range e.Args[:min(len(targets), len(e.Args))] {
		_ = json.Unmarshal(arg, targets[i]) // a member of an unexpected type stays empty
	}
}

// Raw returns an argument without reading it again, or nil if the event has none there.
func (e Event) Raw(i int) json.RawMessage {
	if i >= len(e.Args) {
		return nil
	}
	return e.Args[i]
}

// Link is the connection to the extension.
type Link struct {
	in       *bufio.Reader
	debugger debugger
	// pipe is set if it is the debugger.
	pipe *pipe

	writing sync.Mutex
	out     io.Writer

	mu      sync.Mutex
	lastID  int
	waiting map[int]func(message)

	closed chan struct{}
	end    func()
}

type message struct {
	ID     int               `json:"id"`
	Result json.RawMessage   `json:"result"`
	Error  *string           `json:"error"`
	Event  string            `json:"event"`
	Args   []json.RawMessage `json:"args"`
	Part   string            `json:"part"`
	Last   bool              `json:"last"`
}

// Open reads the extension's hello. Nothing more is read until Run.
func Open(in io.Reader, out io.Writer) (*Link, Hello, error) {
	l := &Link{in: bufio.NewReaderSize(in, 64<<10), out: out, waiting: map[int]func(message){}, closed: make(chan struct{})}
	l.debugger, l.end = extensionDebugger{l}, sync.OnceFunc(func() { close(l.closed) })
	var hello Hello
	payload, err := frame.Read(l.in, maxIncoming)
	if err == nil {
		err = json.Unmarshal(payload, &hello)
	}
	return l, hello, err
}

// Run delivers replies and events, in order, until the browser closes the port. The handler must not wait for a reply.
func (l *Link) Run(handle func(Event)) error {
	defer l.end()
	var handling sync.Mutex
	oneAtATime := func(event Event) {
		handling.Lock()
		defer handling.Unlock()
		handle(event)
	}
	ended := make(chan error, 2)
	go func() { ended <- l.runPort(oneAtATime) }()
	if l.pipe != nil {
		go func() { ended <- l.pipe.run(oneAtATime) }()
	}
	select {
	case err := <-ended:
		if !errors.Is(err, io.EOF) {
			return fmt.Errorf("reading from the browser: %w", err)
		}
	case <-l.closed: // a write has failed
	}
	return nil
}

// Ended reports whether the browser has gone. It is true before any call fails for that reason.
func (l *Link) Ended() bool {
	select {
	case <-l.closed:
		return true
	default:
		return false
	}
}

func (l *Link) runPort(handle func(Event)) error {
	for {
		m, err := l.read()
		if err != nil {
			return err
		}
		if m.Event == "" {
			l.deliver(m)
			continue
		}
		event := Event{m.Event, m.Args}
		if l.pipe != nil && event.Name == "debugger.onDetach" {
			var source struct{ TabID int }
			event.Decode(&source)
			l.pipe.forget(source.TabID)
		}
		handle(event)
	}
}

func (l *Link) read() (message, error) {
	var parts []byte
	for {
		var m, whole message
		payload, err := frame.Read(l.in, maxIncoming)
		if err == nil {
			err = fastjson.Unmarshal(payload, &m)
		}
		if err != nil || m.Part == "" {
			return m, err
		}
		parts = append(parts, m.Part...)
		if m.Last {
			err = fastjson.Unmarshal(parts, &whole)
			return whole, err
		}
	}
}

// expect returns a new id, whose reply goes to take.
func (l *Link) expect(take func(message)) int {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.lastID++
	l.waiting[l.lastID] = take
	return l.lastID
}

func (l *Link) forget(id int) (take func(message)) {
	l.mu.Lock()
	defer l.mu.Unlock()
	take = l.waiting[id]
	delete(l.waiting, id)
	return take
}

func (l *Link) deliver(reply message) {
	if take := l.forget(reply.ID); take != nil {
		take(reply)
	}
}

func (l *Link) refuse(id int, why string) { l.deliver(message{ID: id, Error: &why}) }

// Pending is a call that has been sent. Nobody has to wait for it.
type Pending struct {
	link  *Link
	id    int
	reply chan message
}

func (l *Link) start(send func(id int)) Pending {
	reply := make(chan message, 1)
	id := l.expect(func(m message) { reply <- m })
	send(id)
	return Pending{l, id, reply}
}

// Send starts a call. Calls reach the browser in the order they were sent.
func (l *Link) Send(call string, args ...any) Pending {
	return l.start(func(id int) { l.post(id, call, args...) })
}

func (l *Link) post(id int, call string, args ...any) {
	payload, err := json.Marshal(Object{"id": id, "call": call, "args": append([]any{}, args...)})
	if err != nil {
		go l.refuse(id, err.Error()) // whoever awaits it may need a lock that the sender holds
	} else if l.write(payload) != nil {
		l.end()
	}
}

func (l *Link) write(payload []byte) error {
	l.writing.Lock()
	defer l.writing.Unlock()
	if len(payload) <= maxOutgoing {
		return frame.Write(l.out, payload)
	}
	for len(payload) > 0 {
		end := min(partSize, len(payload))
		for end < len(payload) && !utf8.RuneStart(payload[end]) {
			end++
		}
		part, _ := json.Marshal(Object{"part": string(payload[:end]), "last": end == len(payload)})
		if err := frame.Write(l.out, part); err != nil {
			return err
		}
		payload = payload[end:]
	}
	return nil
}

// Wait decodes the reply into result, which may be nil.
func (p Pending) Wait(ctx context.Context, result any) error {
	select {
	case <-ctx.Done():
		p.link.forget(p.id)
		return context.Cause(ctx)
	case <-p.link.closed:
		return errClosed
	case m := <-p.reply:
		if m.Error != nil {
			return refusal(*m.Error)
		}
		if result == nil || m.Result == nil {
			return nil
		}
		return fastjson.Unmarshal(m.Result, result)
	}
}

// WaitUntil is Wait with a deadline, which does not count against a reply that has come already.
func (p Pending) WaitUntil(ctx context.Context, deadline time.Time, result any) error {
	if len(p.reply) > 0 {
		return p.Wait(ctx, result)
	}
	ctx, cancel := context.WithDeadline(ctx, deadline)
	defer cancel()
	return p.Wait(ctx, result)
}

// Call sends a call and waits for it, unless the context has already ended.
func (l *Link) Call(ctx context.Context, result any, call string, args ...any) error {
	if ctx.Err() != nil {
		return context.Cause(ctx)
	}
	return l.Send(call, args...).Wait(ctx, result)
}

// Refusal is an error that the browser answered with.
type Refusal string

func (r Refusal) Error() string { return string(r) }

// refusal unwraps a DevTools error, which arrives as JSON inside the message.
func refusal(text string) Refusal {
	var inner struct{ Message string }
	if json.Unmarshal([]byte(text), &inner) == nil && inner.Message != "" {
		return Refusal(inner.Message)
	}
	return Refusal(text)
}

// Burst is calls that are sent at once. The browser runs them in order.
type Burst []Pending

// Wait waits for all of them, and returns the first error.
func (b Burst) Wait(ctx context.Context) (first error) {
	for _, call := range b {
		err := call.Wait(ctx, nil)
		first = cmp.Or(first, err)
	}
	return first
}
