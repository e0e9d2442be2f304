package session

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"strings"

	"cic/session/internal/rpc"
	"cic/session/schema"
)

const (
	questionMethod = "elicitation/create"
	inputRequired  = "input_required"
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
	if p.Done == 0 && p.Total == 0 && p.Message != "" { // a task tells how it stands in words alone
		return p.Message
	}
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
	p = cmp.Or(s.following.Load(), p)
	awaited := p != nil && s.person.Progress != nil && schema.Plain(asObject(params)["progressToken"]) == p.id
	if !awaited || json.Unmarshal(params, &progress) != nil {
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
	if answer.Action == "accept" && question.URL == "" {
		answer.Content = withDefaults(answer.Content, question.Schema)
	}
	encoded, _ := json.Marshal(answer) // a form's content is JSON
	return encoded
}

// withDefaults fills in what the person has left as the form offered it, which a server does not do for a question.
func withDefaults(content, form json.RawMessage) json.RawMessage {
	members, _ := schema.Members(content)
	given := asObject(content)
	for _, property := range schema.Parse(form).Properties {
		if property.Default != nil && given[property.Name] == nil {
			var value bytes.Buffer
			_ = json.Compact(&value, property.Default) // it was read from JSON
			members = append(members, schema.Member{Key: property.Name, Value: value.Bytes()})
		}
	}
	return schema.Object(members)
}

// answerRequest begins to answer a question that an older server has sent as a request of its own, perhaps during a call.
func (s *Session) answerRequest(request rpc.Message, during *pending) {
	ctx, cancel := context.WithCancel(s.life)
	s.mu.Lock()
	s.questions[string(request.ID)] = cancel
	s.mu.Unlock()
	during = cmp.Or(s.following.Load(), during)
	s.loops.Go(func() {
		if during != nil && !during.call.Poll {
			defer during.limit.pause()()
			defer context.AfterFunc(during.ctx, cancel)()
		}
		answer := s.ask(ctx, request.Params)
		if s.withdraw(string(request.ID)) {
			s.post(fmt.Appendf(nil, `{"jsonrpc":"2.0","id":%s,"result":%s}`, request.ID, answer))
		}
	})
}

// withdraw ends a question, and reports whether the server was still waiting for its answer.
func (s *Session) withdraw(id string) bool {
	s.mu.Lock()
	defer s.mu.Unlock()
	cancel, waiting := s.questions[id]
	if waiting {
		cancel()
		delete(s.questions, id)
	}
	return waiting
}

// showVisits deals with a refusal that lasts until the user has visited some URLs. It passes any other error on.
func (s *Session) showVisits(ctx context.Context, err error, limit *limit) error {
	refusal, refused := errors.AsType[*rpc.Refusal](err)
	if !refused || refusal.Code != rpc.CodeVisitFirst {
		return err
	}
	var data struct{ Elicitations []Question }
	_ = json.Unmarshal(refusal.Data, &data) // without them, the refusal says all that is known
	defer limit.pause()()
	var visits []string
	for _, visit := range data.Elicitations {
		visits = append(visits, fmt.Sprintf("%s (%s)", visit.URL, visit.Message))
		if s.person.Ask != nil && ctx.Err() == nil {
			s.person.Ask(ctx, visit)
		}
	}
	if visits == nil {
		return err
	}
	return fmt.Errorf("%w. Visit %s, and then send the call again", err, strings.Join(visits, " and "))
}

// isOfType reports whether a newer server has marked its result as being of that type.
func (s *Session) isOfType(raw json.RawMessage, kind string) bool {
	if s.envelope.Version == "" || !bytes.Contains(raw, quote(kind)) { // this spares a picture another parsing
		return false
	}
	named, _ := asObject(raw).text("resultType")
	return named == kind
}

// converse makes one exchange, and another for as long as a newer server answers that it needs input. Such an answer
// asks for the request again, so sending it repeats nothing.
func (s *Session) converse(ctx context.Context, call Call, limit *limit) (json.RawMessage, error) {
	for range maxRounds {
		raw, err := s.exchange(ctx, call, limit)
		if err != nil || !s.isOfType(raw, inputRequired) {
			return raw, s.showVisits(ctx, err, limit)
		}
		result := asObject(raw)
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
