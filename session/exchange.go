package session

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"io"
	"strconv"
	"strings"
	"time"

	"cic/session/internal/rpc"
)

// lastWriteGrace bounds the wait for a write into a pipe that a dead bridge's child holds open and never reads.
const lastWriteGrace = time.Second

// pending is the request in flight.
type pending struct {
	id     string
	call   Call
	answer chan answer
	// ctx ends with the call, and limit is what ends it when its time is up.
	ctx   context.Context
	limit *limit
	// tried is the writer's, until that has gone.
	tried bool
}

type answer struct {
	result json.RawMessage
	err    error
}

// settle keeps the first answer and drops any later one.
func (p *pending) settle(a answer) {
	select {
	case p.answer <- a:
	default:
	}
}

type outgoing struct {
	message []byte
	request *pending // nil when nobody waits for an answer
}

// request takes its turn, makes one exchange, and hands the result to read, whose error makes the reply unusable.
func (s *Session) request(ctx context.Context, call Call, read func(json.RawMessage) error) error {
	ctx, limit := withLimit(ctx, cmp.Or(call.Timeout, s.options.Timeout))
	defer limit.end()
	if err := s.queue.acquire(ctx, call.Poll); err != nil {
		return NotSent.Errorf("%w while waiting for an earlier call", err)
	}
	defer s.queue.release()
	if err := cmp.Or(s.Err(), context.Cause(ctx)); err != nil {
		return NotSent.Errorf("%w", err)
	}
	acts := !call.Poll && !call.Reads
	if s.held.Load() && acts {
		return NotSent.Errorf("an earlier call has an unknown outcome; reconnect to go on")
	}
	raw, err := s.carryOut(ctx, call, limit)
	if err == nil {
		err = read(raw)
		if err != nil {
			err = Unknown.Errorf("%w: %w", ErrUnusable, err)
		}
	}
	if acts && OutcomeOf(err) == Unknown {
		s.held.Store(true)
	}
	return err
}

func (s *Session) exchange(ctx context.Context, call Call, limit *limit) (json.RawMessage, error) {
	s.lastID++
	p := &pending{id: strconv.FormatInt(s.lastID, 10), call: call, answer: make(chan answer, 1), ctx: ctx, limit: limit}
	s.setPending(p)
	defer s.setPending(nil)
	select {
	case s.outbox <- outgoing{rpc.Request(s.lastID, call.Method, s.withMeta(ctx, call)), p}:
	default:
		return nil, NotSent.Errorf("the bridge has stopped reading")
	}

	// From here on the request counts as sent, unless the transport swears that it wrote nothing.
	var cause error
	select {
	case a := <-p.answer:
		return a.result, a.err
	case <-s.Done():
		cause = s.Err()
		if !s.reachedWriter(p) {
			return nil, NotSent.Errorf("%w", cause)
		}
	case <-ctx.Done():
		cause = context.Cause(ctx)
		if call.Method != "initialize" {
			s.post(rpc.Notification("notifications/cancelled", `{"requestId":`+p.id+`}`))
		}
	}
	select {
	case a := <-p.answer:
		return a.result, a.err
	default:
		return nil, Unknown.Errorf("no reply: %w", cause)
	}
}

// reachedWriter is for a connection that has ended. It lets a write that is under way say how far it got.
func (s *Session) reachedWriter(p *pending) bool {
	select {
	case <-s.writerGone:
		return p.tried
	case <-time.After(lastWriteGrace):
		return true
	}
}

func (s *Session) setPending(p *pending) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.pending = p
}

func (s *Session) inFlight() *pending {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.pending
}

// post queues a message that needs no answer. It is dropped if the bridge has stopped reading.
func (s *Session) post(message []byte) {
	select {
	case s.outbox <- outgoing{message: message}:
	default:
	}
}

// writeLoop exists so that a bridge that never reads can block neither a caller nor the reader.
func (s *Session) writeLoop() {
	defer close(s.writerGone)
	for {
		select {
		case <-s.Done():
			return
		case out := <-s.outbox:
			s.trace(true, out.message, out.request)
			err := s.transport.Send(out.message)
			if out.request == nil {
				continue
			}
			out.request.tried = true
			if err != nil {
				out.request.settle(answer{err: OutcomeOf(err).Errorf("cannot write to the bridge: %w", err)})
			}
		}
	}
}

func (s *Session) readLoop() {
	for {
		line, err := s.transport.Receive()
		failed, ofOneRequest := errors.AsType[*requestError](err)
		switch {
		case err == nil:
			for _, message := range rpc.Split(line) {
				s.dispatch(message)
			}
		case ofOneRequest:
			if p := s.inFlight(); p != nil && p.id == failed.id {
				p.settle(answer{err: failed.err})
			}
		case errors.Is(err, ErrUnusable):
			if p := s.inFlight(); p != nil {
				p.settle(answer{err: Unknown.Errorf("%w", err)})
			}
		case errors.Is(err, io.EOF):
			s.end(errors.New("the bridge closed the connection"))
			return
		default:
			s.end(err)
			return
		}
	}
}

func (s *Session) dispatch(line []byte) {
	message, ok := rpc.Parse(line)
	if !ok {
		return
	}
	p := s.inFlight()
	if message.Method == "" {
		if p != nil && p.id == string(message.ID) {
			s.trace(false, line, p)
			p.settle(judge(message))
		}
		return
	}
	if message.Method == rpc.NoticeMethod {
		s.deliverNotice(message.Params)
		return
	}
	s.trace(false, line, nil)
	switch {
	case message.Method == questionMethod && message.ID != nil && s.person.Ask != nil:
		s.answerRequest(message, p)
	case message.ID != nil:
		s.post(rpc.Respond(message))
	case message.Method == "notifications/cancelled":
		s.withdraw(string(asObject(message.Params)["requestId"]))
	case message.Method == "notifications/progress":
		s.showProgress(message.Params, p)
	case strings.HasSuffix(message.Method, "/list_changed"):
		s.forgetTools()
		if s.options.ToolsChanged != nil {
			s.options.ToolsChanged()
		}
	}
}

func judge(reply rpc.Message) answer {
	result, err := reply.Answer()
	if _, refused := errors.AsType[*rpc.Refusal](err); refused {
		return answer{err: ToolError.Errorf("%w", err)}
	}
	if err != nil {
		return answer{err: Unknown.Errorf("%w: %w", ErrUnusable, err)}
	}
	return answer{result: result}
}
