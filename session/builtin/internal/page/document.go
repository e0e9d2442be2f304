package page

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"

	fastjson "github.com/go-json-experiment/json/v1"

	"cic/session/builtin/internal/chrome"
)

const readyLimit = 200 * time.Millisecond

// document is one frame's current document, with the agent in it.
type document struct {
	frameID, session string
	world            int
	agent            string
	// address is empty until Tab.address has been asked.
	address string
	// owner is the frame's element. The top document has none.
	owner element
	// knownRef is the first ref that the agent had not given out when it last answered.
	knownRef int
	// node waits for the top document's own, and listening holds the nodes that the agent knows to listen for clicks.
	node                func(context.Context) string
	listening           map[int]bool
	listenersFreshUntil time.Time
}

// element is what a ref names.
type element struct {
	doc *document
	ref int
}

// refSpan says that the refs from first up to end belong to a document. No number is ever used twice in a tab.
type refSpan struct {
	first, end int
	doc        *document
}

var errDocumentGone = errors.New("the page changed while it was being read; try again")

var (
	// ErrStale matches the error for a ref whose element has gone, as long as nothing has been sent to the page.
	ErrStale = errors.New("the ref's element has gone")
	// ErrOldDocument matches the error for a ref whose document has been replaced.
	ErrOldDocument = errors.New("the ref is from an earlier document")
)

// staleRef is the error for a ref, in Claude's wording, which clients match.
type staleRef int

func (ref staleRef) Error() string {
	return fmt.Sprintf(`No element found with reference: "ref_%d". It was removed, or is from an earlier document. Read the page again`, int(ref))
}

func (staleRef) Is(target error) bool { return target == ErrStale }

type oldRef struct{ staleRef }

func (oldRef) Is(target error) bool { return target == ErrOldDocument || target == ErrStale }

// remote is a value in the page.
type remote struct {
	Type, Subtype, Description, ObjectID string
	Value                                json.RawMessage
	Preview                              *preview
}

type exception struct {
	Text, URL                string
	LineNumber, ColumnNumber int
	ExecutionContextID       int
	Exception                *remote
}

func (e *exception) Error() string {
	if e.Exception == nil {
		return e.Text
	}
	return e.Exception.String()
}

type evaluation struct {
	Result           remote
	ExceptionDetails *exception
}

// evaluated waits for Runtime.evaluate or Runtime.callFunctionOn.
func evaluated(ctx context.Context, pending chrome.Pending) (remote, error) {
	var reply evaluation
	err := pending.Wait(ctx, &reply)
	if err == nil && reply.ExceptionDetails != nil {
		err = reply.ExceptionDetails
	}
	return reply.Result, documentError(err)
}

// documentError recognises the browser's ways of saying that a document has gone.
func documentError(err error) error {
	refusal, _ := errors.AsType[chrome.Refusal](err)
	for _, phrase := range []string{"Cannot find context", "Could not find object", "navigated or closed", "context was destroyed", "No frame", "Session with given id", "Promise was collected", "Cannot find default", "uniqueContextId not found"} {
		if strings.Contains(string(refusal), phrase) {
			return errDocumentGone
		}
	}
	return err
}

func (t *Tab) top(ctx context.Context) (*document, error) {
	return t.enter(ctx, peek(t, func() string { return t.main.id }), element{})
}

// GetReady puts the agent into a page that has just loaded, while the client is still taking in the reply. It is called
// outside Do, and gives way soon if the page is busy.
func (t *Tab) GetReady() {
	ctx, cancel := context.WithTimeout(context.Background(), readyLimit)
	defer cancel()
	select {
	case t.turn <- struct{}{}:
		defer func() { <-t.turn }()
	default: // the next call has come, and does it itself
		return
	}
	if peek(t, func() bool { return t.ready && t.dialog == nil && t.orphans == nil && !t.crashed && !t.main.leaving }) {
		_, _ = t.top(ctx) // whoever needs the agent tries again
	}
}

// enter returns a frame's document, and puts the agent in it the first time.
func (t *Tab) enter(ctx context.Context, frameID string, owner element) (*document, error) {
	doc := &document{frameID: frameID, owner: owner}
	t.mu.Lock()
	if known := t.documents[frameID]; known != nil && known.agent != "" && known.owner == owner {
		t.mu.Unlock()
		return known, nil
	}
	if orphan := t.orphans[frameID]; orphan != nil && orphan.owner == owner {
		doc = orphan // so that its refs lead here again
		doc.agent, doc.address = "", ""
	}
	if owner.doc != nil {
		doc.session = cmp.Or(t.sessions[frameID], owner.doc.session)
	}
	t.documents[frameID] = doc // from now on, a navigation removes it
	t.mu.Unlock()

	var world struct{ ExecutionContextID int }
	if err := t.call(ctx, doc.session, "Page.createIsolatedWorld", object{"frameId": frameID, "worldName": agentWorld}, &world); err != nil {
		return nil, documentError(err)
	}
	making := t.send(doc.session, "Runtime.evaluate", object{"expression": fmt.Sprintf("%s.createAgent(%q)", agentScript(), t.secret), "contextId": world.ExecutionContextID})
	if owner.doc == nil {
		t.askForNode(doc)
	}
	agent, err := evaluated(ctx, making)
	if err == nil {
		t.update(func() {
			doc.world, doc.agent = world.ExecutionContextID, agent.ObjectID
			if t.muted {
				t.addBinding(doc.session) // only an enabled Runtime does so for each new world
			}
			t.observeChanges(doc)
		})
	}
	return doc, err
}

// inside returns the document of a frame's element.
func (t *Tab) inside(ctx context.Context, owner element) (*document, error) {
	var described struct{ Node struct{ FrameID string } }
	frameID := peek(t, func() string {
		for id, doc := range t.documents {
			if doc.owner == owner {
				return id
			}
		}
		return ""
	})
	if frameID == "" {
		if err := t.withNode(ctx, owner, "DOM.describeNode", object{}, &described); err != nil {
			return nil, err
		}
		frameID = described.Node.FrameID
		if frameID == "" {
			return nil, fmt.Errorf("ref_%d is no frame", owner.ref)
		}
	}
	doc, err := t.enter(ctx, frameID, owner)
	if err != nil {
		return nil, err
	}
	return doc, t.admit(ctx, doc)
}

func (t *Tab) onAgent(doc *document, function string, params object) chrome.Pending {
	params["objectId"], params["functionDeclaration"] = doc.agent, function
	return t.send(doc.session, "Runtime.callFunctionOn", params)
}

// withNode calls a DOM command on an element.
func (t *Tab) withNode(ctx context.Context, e element, method string, params object, result any) error {
	node, err := evaluated(ctx, t.onAgent(e.doc, fmt.Sprintf("function() { return this.node(%d) }", e.ref), object{}))
	if err != nil || node.ObjectID == "" {
		return cmp.Or[error](err, staleRef(e.ref))
	}
	defer t.send(e.doc.session, "Runtime.releaseObject", object{"objectId": node.ObjectID})
	params["objectId"] = node.ObjectID
	return t.call(ctx, e.doc.session, method, params, result)
}

// ask calls one of the agent's commands, and keeps account of the refs that it gave out.
func (t *Tab) ask(ctx context.Context, doc *document, result any, command string, args ...any) error {
	if ctx.Err() != nil {
		return context.Cause(ctx)
	}
	if err := t.admit(ctx, doc); err != nil {
		return err
	}
	request := object{"command": command, "args": append([]any{}, args...), "knownRef": doc.knownRef, "nextRef": t.nextRef}
	answer, err := evaluated(ctx, t.onAgent(doc, "function(request) { return this.run(request) }",
		object{"arguments": []object{{"value": request}}, "returnByValue": true, "awaitPromise": true}))
	if errors.Is(err, errDocumentGone) {
		t.update(func() {
			if t.documents[doc.frameID] == doc {
				delete(t.documents, doc.frameID)
			}
		})
	}
	if err != nil {
		return err
	}
	reply := decode[struct {
		Value             json.RawMessage
		NextRef, StaleRef int
		Refusal           string
	}](answer.Value)
	doc.knownRef = reply.NextRef
	if reply.NextRef > t.nextRef {
		t.spans = append(slices.DeleteFunc(t.spans, func(s refSpan) bool { return !t.current(s.doc) }), refSpan{t.nextRef, reply.NextRef, doc})
		t.nextRef = reply.NextRef
		t.pool.reserveRefs(t.id, t.nextRef)
	}
	switch {
	case reply.StaleRef != 0:
		return staleRef(reply.StaleRef)
	case reply.Refusal != "":
		return errors.New(reply.Refusal)
	case result == nil || reply.Value == nil:
		return nil
	}
	return fastjson.Unmarshal(reply.Value, result)
}

// askAbout is ask for a command whose first argument is an element.
func (t *Tab) askAbout(ctx context.Context, e element, result any, command string, args ...any) error {
	err := t.ask(ctx, e.doc, result, command, append([]any{e.ref}, args...)...)
	if errors.Is(err, errDocumentGone) && e.ref != 0 {
		return staleRef(e.ref)
	}
	return err
}

func (t *Tab) current(doc *document) bool {
	return peek(t, func() bool { return t.documents[doc.frameID] == doc })
}

func (t *Tab) resolve(ref string) (element, error) {
	digits, prefixed := strings.CutPrefix(ref, "ref_")
	n, err := strconv.Atoi(digits)
	if !prefixed || err != nil {
		return element{}, fmt.Errorf("%q is no ref: read_page and find give them, as in ref_12. A name or a selector goes in target", ref)
	}
	for _, span := range t.spans {
		if span.first <= n && n < span.end && t.current(span.doc) {
			return element{span.doc, n}, nil
		}
	}
	return element{}, oldRef{staleRef(n)}
}

// read runs a reader on the element, or without a ref on the whole top document, again if that is replaced meanwhile.
func (t *Tab) read(ctx context.Context, ref string, reader func(element) error) error {
	if ref != "" {
		e, err := t.resolve(ref)
		if err != nil {
			return err
		}
		return reader(e)
	}
	var err error
	try := func() (bool, error) {
		var top *document
		top, err = t.top(ctx)
		if err == nil {
			err = reader(element{doc: top})
		}
		return !errors.Is(err, errDocumentGone), nil
	}
	// The first try stays outside the limit, since it may have waited for all of a slow navigation.
	if done, _ := try(); done {
		return err
	}
	_, ended := poll(ctx, startLimit, try)
	return cmp.Or(ended, err)
}
