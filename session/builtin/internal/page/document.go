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

// Frames keeps an agent in each of a tab's documents, and knows which document a ref belongs to.
type Frames struct {
	*conn
	// secret lets an agent pass its refs on to the next.
	secret string
	// nextRef and spans are guarded by the turn, and the rest by mu.
	nextRef   int
	spans     []refSpan
	documents map[string]*document
	// orphans are the documents of the last attachment, until the next has taken over their refs.
	orphans map[string]*document
}

// document is one frame's current document, with the agent in it.
type document struct {
	frameID, session string
	world            int
	agent            string
	// address is empty until Frames.address has been asked.
	address string
	// owner is the frame's element. The top document has none.
	owner element
	// knownRef is the first ref that the agent had not given out when it last answered.
	knownRef  int
	listeners listeners
	// pdf is nil unless the document is one, and has been read.
	pdf *pdfText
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

func (f *Frames) top(ctx context.Context) (*document, error) {
	return f.enter(ctx, peek(f.conn, func() string { return f.main.id }), element{})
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
	if peek(t.conn, func() bool {
		responsive := t.ready && t.dialog == nil && !t.crashed
		return responsive && t.Frames.orphans == nil && !t.main.leaving
	}) {
		_, _ = t.Frames.top(ctx) // whoever needs the agent tries again
	}
}

// enter returns a frame's document, and puts the agent in it the first time.
func (f *Frames) enter(ctx context.Context, frameID string, owner element) (*document, error) {
	doc := &document{frameID: frameID, owner: owner}
	f.mu.Lock()
	if known := f.documents[frameID]; known != nil && known.agent != "" && known.owner == owner {
		f.mu.Unlock()
		return known, nil
	}
	if orphan := f.orphans[frameID]; orphan != nil && orphan.owner == owner {
		doc = orphan // so that its refs lead here again
		doc.agent, doc.address = "", ""
	}
	if owner.doc != nil {
		doc.session = cmp.Or(f.sessions[frameID], owner.doc.session)
	}
	f.documents[frameID] = doc // from now on, a navigation removes it
	f.mu.Unlock()

	var world struct{ ExecutionContextID int }
	if err := f.call(ctx, doc.session, "Page.createIsolatedWorld", object{"frameId": frameID, "worldName": agentWorld}, &world); err != nil {
		return nil, documentError(err)
	}
	making := f.send(doc.session, "Runtime.evaluate", object{"expression": fmt.Sprintf("%s.createAgent(%q)", agentScript(), f.secret), "contextId": world.ExecutionContextID})
	doc.listeners = listeners{known: map[int]bool{}}
	if owner.doc == nil {
		f.askForRoot(doc)
	}
	agent, err := evaluated(ctx, making)
	if err == nil {
		f.update(func() {
			doc.world, doc.agent = world.ExecutionContextID, agent.ObjectID
			if f.muted {
				f.addBinding(doc.session) // only an enabled Runtime does so for each new world
			}
			f.observeChanges(doc)
		})
	}
	return doc, err
}

// inside returns the document of a frame's element.
func (f *Frames) inside(ctx context.Context, owner element) (*document, error) {
	var described struct{ Node struct{ FrameID string } }
	frameID := peek(f.conn, func() string {
		for id, doc := range f.documents {
			if doc.owner == owner {
				return id
			}
		}
		return ""
	})
	if frameID == "" {
		if err := f.withNode(ctx, owner, "DOM.describeNode", object{}, &described); err != nil {
			return nil, err
		}
		frameID = described.Node.FrameID
		if frameID == "" {
			return nil, fmt.Errorf("ref_%d is no frame", owner.ref)
		}
	}
	doc, err := f.enter(ctx, frameID, owner)
	if err != nil {
		return nil, err
	}
	return doc, f.admit(ctx, doc)
}

func (f *Frames) onAgent(doc *document, function string, params object) chrome.Pending {
	params["objectId"], params["functionDeclaration"] = doc.agent, function
	return f.send(doc.session, "Runtime.callFunctionOn", params)
}

// withNode calls a DOM command on an element.
func (f *Frames) withNode(ctx context.Context, e element, method string, params object, result any) error {
	node, err := evaluated(ctx, f.onAgent(e.doc, fmt.Sprintf("function() { return this.node(%d) }", e.ref), object{}))
	if err != nil || node.ObjectID == "" {
		return cmp.Or[error](err, staleRef(e.ref))
	}
	defer f.send(e.doc.session, "Runtime.releaseObject", object{"objectId": node.ObjectID})
	params["objectId"] = node.ObjectID
	return f.call(ctx, e.doc.session, method, params, result)
}

// ask calls one of the agent's commands, and keeps account of the refs that it gave out.
func (f *Frames) ask(ctx context.Context, doc *document, result any, command string, args ...any) error {
	if ctx.Err() != nil {
		return context.Cause(ctx)
	}
	if err := f.admit(ctx, doc); err != nil {
		return err
	}
	request := object{"command": command, "args": append([]any{}, args...), "knownRef": doc.knownRef, "nextRef": f.nextRef}
	answer, err := evaluated(ctx, f.onAgent(doc, "function(request) { return this.run(request) }",
		object{"arguments": []object{{"value": request}}, "returnByValue": true, "awaitPromise": true}))
	if errors.Is(err, errDocumentGone) {
		f.update(func() {
			if f.documents[doc.frameID] == doc {
				delete(f.documents, doc.frameID)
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
	if reply.NextRef > f.nextRef {
		f.noteRefs(refSpan{f.nextRef, reply.NextRef, doc})
		f.nextRef = reply.NextRef
		f.pool.reserveRefs(f.id, f.nextRef)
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

// noteRefs lengthens the last span if it can, or a live page would add one with each patch.
func (f *Frames) noteRefs(span refSpan) {
	if last := len(f.spans) - 1; last >= 0 && f.spans[last].doc == span.doc {
		f.spans[last].end = span.end
		return
	}
	f.spans = append(slices.DeleteFunc(f.spans, func(s refSpan) bool { return !f.current(s.doc) }), span)
}

// askAbout is ask for a command whose first argument is an element.
func (f *Frames) askAbout(ctx context.Context, e element, result any, command string, args ...any) error {
	err := f.ask(ctx, e.doc, result, command, append([]any{e.ref}, args...)...)
	if errors.Is(err, errDocumentGone) && e.ref != 0 {
		return staleRef(e.ref)
	}
	return err
}

func (f *Frames) current(doc *document) bool {
	return peek(f.conn, func() bool { return f.documents[doc.frameID] == doc })
}

func (f *Frames) resolve(ref string) (element, error) {
	digits, prefixed := strings.CutPrefix(ref, "ref_")
	n, err := strconv.Atoi(digits)
	if !prefixed || err != nil {
		return element{}, fmt.Errorf("%q is no ref: read_page and find give them, as in ref_12. A name or a selector goes in target", ref)
	}
	for _, span := range f.spans {
		if span.first <= n && n < span.end && f.current(span.doc) {
			return element{span.doc, n}, nil
		}
	}
	return element{}, oldRef{staleRef(n)}
}

// read runs a reader on the element, or without a ref on the whole top document, again if that is replaced meanwhile.
func (f *Frames) read(ctx context.Context, ref string, reader func(element) error) error {
	if ref != "" {
		e, err := f.resolve(ref)
		if err != nil {
			return err
		}
		return reader(e)
	}
	var err error
	try := func() (bool, error) {
		var top *document
		top, err = f.top(ctx)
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
