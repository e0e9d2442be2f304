package session

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"strings"

	"cic/session/internal/rpc"
	"cic/session/schema"
)

const (
	questionMethod = "elicitation/create"
	// maxRounds bounds how often a server may ask for more input in one call.
	maxRounds = 20
)

// Person is whoever attends a session. Each function may be nil, and only Ask may block.
type Person struct {
	// Ask puts a server's question, and waits for the answer or the end of ctx. A call's timeout does not run meanwhile,
	// and where there is someone to ask, who can also cancel, progress starts the timeout afresh.
	Ask func(context.Context, Question) Answer
	// Progress hears how far the call in flight has come.
	Progress func(Progress)
	// Trace sees the messages in both directions, except those of polls and notices. A private call's are left empty.
	Trace func(sent bool, message []byte)
}

// Question is a server's request for input (an elicitation). It has either a Schema to fill in or a URL to visit.
type Question struct {
	Message string          `json:"message"`
	Schema  json.RawMessage `json:"requestedSchema"`
	URL     string          `json:"url"`
}

// Answer is the reply to a Question.
type Answer struct {
	// Action is accept, decline or cancel.
	Action  string          `json:"action"`
	Content json.RawMessage `json:"content,omitempty"`
}

// Progress is a server's word on a call that takes a while. Total is 0 if it is not known.
type Progress struct {
	Done    float64 `json:"progress"`
	Total   float64 `json:"total"`
	Message string  `json:"message"`
}

func (p Progress) String() string {
	amount := fmt.Sprintf("%.10g", p.Done)
	if p.Total > 0 {
		amount = fmt.Sprintf("%.0f%%", 100*max(0, min(1, p.Done/p.Total)))
	}
	return strings.TrimSpace(amount + " " + p.Message)
}

type personKey struct{}

// In returns a context with which Open makes a session that the person attends.
func (p Person) In(ctx context.Context) context.Context {
	return context.WithValue(ctx, personKey{}, p)
}

// PersonIn returns the context's person, or one who attends to nothing.
func PersonIn(ctx context.Context) Person {
	person, _ := ctx.Value(personKey{}).(Person)
	return person
}

// trace passes a message on. of is the request that it is, or answers.
func (s *Session) trace(sent bool, message []byte, of *pending) {
	switch {
	case s.person.Trace == nil, of != nil && of.call.Step != nil: // a key may turn out to be part of a password
	case of != nil && of.call.Private:
		s.person.Trace(sent, nil)
	case of == nil || !of.call.Poll || strings.HasSuffix(of.call.Method, "/list"):
		s.person.Trace(sent, message)
	}
}

// takesAWhile reports whether a server may have progress to tell of a request.
func takesAWhile(method string) bool {
	return method == "tools/call" || method == "resources/read" || method == "prompts/get"
}

func (s *Session) showProgress(params json.RawMessage, p *pending) {
	var progress Progress
	if p == nil || s.person.Progress == nil || schema.Plain(asObject(params)["progressToken"]) != p.id || json.Unmarshal(params, &progress) != nil {
		return
	}
	if s.person.Ask != nil {
		p.limit.renew()
	}
	s.person.Progress(progress)
}

// ask gives the JSON of the person's answer.
func (s *Session) ask(ctx context.Context, params json.RawMessage) json.RawMessage {
	answer := Answer{Action: "cancel"}
	var question Question
	if json.Unmarshal(params, &question) == nil {
		answer = s.person.Ask(ctx, question)
	}
	encoded, _ := json.Marshal(answer) // a form's content is JSON
	return encoded
}

// answerRequest answers a question that an older server has sent as a request of its own, perhaps during a call.
func (s *Session) answerRequest(request rpc.Message, during *pending) {
	ctx, cancel := context.WithCancel(s.life)
	defer cancel()
	if during != nil && !during.call.Poll {
		defer during.limit.pause()()
		defer context.AfterFunc(during.ctx, cancel)()
	}
	s.post(fmt.Appendf(nil, `{"jsonrpc":"2.0","id":%s,"result":%s}`, request.ID, s.ask(ctx, request.Params)))
}

// converse makes one exchange, and another for as long as a newer server answers that it needs input. Such an answer
// asks for the request again, so sending it repeats nothing.
func (s *Session) converse(ctx context.Context, call Call, limit *limit) (json.RawMessage, error) {
	const inputRequired = "input_required"
	for range maxRounds {
		raw, err := s.exchange(ctx, call, limit)
		if err != nil || s.envelope.Version == "" || !bytes.Contains(raw, []byte(inputRequired)) {
			return raw, err
		}
		result := asObject(raw)
		if kind, _ := result.text("resultType"); kind != inputRequired {
			return raw, nil
		}
		inputs, err := s.gather(ctx, result["inputRequests"], limit)
		if err != nil {
			return nil, ToolError.Errorf("the call was left unfinished: %w", err)
		}
		call.Args = rpc.With(rpc.With(call.Args, "inputResponses", inputs), "requestState", result["requestState"])
	}
	return nil, ToolError.Errorf("the call was left unfinished: the server still wants input after %d rounds", maxRounds)
}

// gather answers each of a server's requests for input. It returns nil if there are none.
func (s *Session) gather(ctx context.Context, requests json.RawMessage, limit *limit) (json.RawMessage, error) {
	members, _ := schema.Members(requests)
	if members == nil {
		return nil, nil
	}
	defer limit.pause()()
	ctx, cancel := context.WithCancelCause(ctx)
	defer cancel(nil)
	defer context.AfterFunc(s.life, func() { cancel(s.Err()) })()
	for i, member := range members {
		request := asObject(member.Value)
		switch method, _ := request.text("method"); {
		case method == "roots/list":
			members[i].Value = json.RawMessage(`{"roots":[]}`)
		case method != questionMethod:
			return nil, fmt.Errorf("the server wants %s, which cic does not offer", method)
		case s.person.Ask == nil:
			message, _ := asObject(request["params"]).text("message")
			return nil, fmt.Errorf("the server has a question, which only the cockpit can answer: %s", message)
		default:
			members[i].Value = s.ask(ctx, request["params"])
		}
		if err := context.Cause(ctx); err != nil {
			return nil, err
		}
	}
	return schema.Object(members), nil
}
