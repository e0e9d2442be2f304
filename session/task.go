package session

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"time"

	"cic/session/internal/rpc"
	"cic/session/schema"
)

const (
	tasksExtension   = "io.modelcontextprotocol/tasks"
	taskResultMethod = "tasks/result"
	cancelTaskMethod = "tasks/cancel"
	// A task is asked about as often as its server suggests, within these bounds.
	usualPoll, quickestPoll, slowestPoll = time.Second, 20 * time.Millisecond, 15 * time.Second
	// cancelLimit bounds the wait for a server to take a task's cancellation.
	cancelLimit = 3 * time.Second
)

// FollowTask is the call that picks a task up again, and ends as the call that began it would have.
func FollowTask(id string) Call {
	return Call{Method: taskResultMethod, Args: taskParams(id), Reads: true}
}

// CancelTask is the call that asks a server to stop a task.
func CancelTask(id string) Call { return Call{Method: cancelTaskMethod, Args: taskParams(id)} }

func taskParams(id string) json.RawMessage { return fmt.Appendf(nil, `{"taskId":%s}`, quote(id)) }

// LeftTaskError is in the error of a call whose task may still be running.
type LeftTaskError struct{ ID string }

func (e *LeftTaskError) Error() string {
	return fmt.Sprintf("the task %q may still be running", e.ID)
}

// task is how a server says that a task stands, in either version of the protocol.
type task struct {
	ID            string `json:"taskId"`
	Status        string
	StatusMessage string
	// PollInterval is the older version's name. Both are in milliseconds.
	PollInterval, PollIntervalMs float64
	// These are only the newer version's.
	Result, Error, InputRequests json.RawMessage
}

func (t task) interval() time.Duration {
	milliseconds := min(cmp.Or(t.PollIntervalMs, t.PollInterval), float64(slowestPoll.Milliseconds()))
	return max(quickestPoll, cmp.Or(time.Duration(milliseconds)*time.Millisecond, usualPoll))
}

// takesTaskRequests reports whether the server is an older one, which makes a task only of a call that asks for it.
func (s *Session) takesTaskRequests() bool {
	requests := asObject(asObject(s.capabilities["tasks"])["requests"])
	return s.envelope.Version == "" && asObject(requests["tools"])["call"] != nil
}

func (s *Session) noteTaskTools(tools []Tool) {
	if !s.takesTaskRequests() {
		return
	}
	names := map[string]bool{}
	for _, tool := range tools {
		support, _ := asObject(asObject(tool.Raw)["execution"]).text("taskSupport")
		names[tool.Name] = support == "required" || support == "optional"
	}
	s.taskTools.Store(&names)
}

func (s *Session) runsAsTask(tool string) bool {
	names := s.taskTools.Load()
	return names != nil && (*names)[tool]
}

// carryOut gives a request's final result, through any task that the server makes of it.
func (s *Session) carryOut(ctx context.Context, call Call, limit *limit) (json.RawMessage, error) {
	var begun task
	if call.Method == taskResultMethod {
		_ = json.Unmarshal(call.Args, &begun) // the server will refuse a missing id
	} else {
		raw, err := s.converse(ctx, call, limit)
		switch {
		case err != nil:
		case s.isOfType(raw, "task"):
			_ = json.Unmarshal(raw, &begun) // without an id it is an unusable result
		case call.Method == "tools/call" && s.takesTaskRequests():
			_ = json.Unmarshal(asObject(raw)["task"], &begun)
		}
		if begun.ID == "" {
			return raw, err
		}
	}
	s.following.Store(&pending{id: strconv.FormatInt(s.lastID, 10), call: call, ctx: ctx, limit: limit})
	defer s.following.Store(nil)
	f := follower{Session: s, task: begun, call: call, limit: limit}
	result, err := f.follow(ctx)
	if OutcomeOf(err) == OK || OutcomeOf(err) == ToolError && f.ended() {
		return result, err
	}
	if refusal, refused := errors.AsType[*rpc.Refusal](err); refused && refusal.Code == rpc.CodeInvalidParams {
		return nil, Unknown.Errorf("the server does not know the task %q, or no longer does: %w", begun.ID, err)
	}
	return nil, f.leave(ctx, err)
}

// follower asks about a task until it has ended. It has the session's turn all that time.
type follower struct {
	*Session
	task  task
	call  Call
	limit *limit
	// shown is the last word of progress, and answered holds the keys of the task's questions.
	shown    string
	answered []string
}

// ended tells the refusal with which a task has ended from a refusal to tell of it, after which its outcome is unknown.
func (f *follower) ended() bool {
	return slices.Contains([]string{"completed", "failed", "cancelled"}, f.task.Status) || f.task.Status == inputRequired && f.envelope.Version == ""
}

func (f *follower) send(ctx context.Context, method string, params json.RawMessage) (json.RawMessage, error) {
	return f.exchange(ctx, Call{Method: method, Args: params, Private: f.call.Private}, f.limit)
}

// follow goes on through a network's faults, since asking about a task repeats nothing.
func (f *follower) follow(ctx context.Context) (json.RawMessage, error) {
	for {
		raw, err := f.send(ctx, "tasks/get", taskParams(f.task.ID))
		if err == nil {
			raw, err = f.step(ctx, raw)
		}
		refused := OutcomeOf(err) == ToolError || errors.Is(err, ErrSignIn)
		lasting := refused || errors.Is(err, ErrUnusable) || f.Err() != nil
		if raw != nil || err != nil && lasting {
			return raw, err
		}
		if !pause(ctx, f.task.interval()) {
			return nil, context.Cause(ctx)
		}
	}
}

// step acts on how the task stands. It returns neither a result nor an error while the task goes on.
func (f *follower) step(ctx context.Context, raw json.RawMessage) (json.RawMessage, error) {
	var now task
	if json.Unmarshal(raw, &now) != nil || now.Status == "" {
		return nil, fmt.Errorf("%w: it does not say how the task stands", ErrUnusable)
	}
	now.ID = f.task.ID
	f.task = now
	f.show()
	switch {
	case now.Status == "working":
		return nil, nil
	case now.Status == "cancelled":
		return nil, ToolError.Errorf("the task was cancelled before its end: %s", cmp.Or(now.StatusMessage, "no reason was given"))
	case f.envelope.Version == "": // an older server puts its questions while this request waits
		return f.send(ctx, taskResultMethod, taskParams(now.ID))
	case now.Status == inputRequired:
		return nil, f.answer(ctx)
	}
	outcome := judge(rpc.Message{Version: quote("2.0"), Result: now.Result, Error: now.Error})
	return outcome.result, outcome.err
}

func (f *follower) show() {
	if f.person.Ask != nil {
		f.limit.renew()
	}
	word := cmp.Or(f.task.StatusMessage, "running as a task")
	if f.person.Progress != nil && word != f.shown && f.task.Status == "working" {
		f.person.Progress(Progress{Message: word})
	}
	f.shown = word
}

// answer puts the task's new questions. The server may go on listing one for a while after its answer.
func (f *follower) answer(ctx context.Context) error {
	questions, _ := schema.Members(f.task.InputRequests)
	questions = slices.DeleteFunc(questions, func(q schema.Member) bool { return slices.Contains(f.answered, q.Key) })
	if len(questions) == 0 {
		return nil
	}
	answers, err := f.gather(ctx, schema.Object(questions), f.limit)
	if err != nil {
		return fmt.Errorf("%w: %w", ErrUnusable, err)
	}
	if _, err := f.send(ctx, "tasks/update", rpc.With(taskParams(f.task.ID), "inputResponses", answers)); err != nil {
		return err
	}
	for _, question := range questions {
		f.answered = append(f.answered, question.Key)
	}
	return nil
}

// leave gives the error of a task that is no longer followed. Only one that the caller has cancelled is stopped.
func (f *follower) leave(ctx context.Context, cause error) error {
	if ctx.Err() != nil && !errors.Is(context.Cause(ctx), context.DeadlineExceeded) {
		ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), cancelLimit)
		defer cancel()
		if _, err := f.send(ctx, cancelTaskMethod, taskParams(f.task.ID)); err == nil {
			return Unknown.Errorf("%w; the server was told to stop the task, and may have done a part", cause)
		}
	}
	if web := f.overHTTP(); web != nil {
		web.leftTask.Store(true)
	}
	return Unknown.Errorf("%w; %w", cause, &LeftTaskError{f.task.ID})
}
