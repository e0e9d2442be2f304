package page

import (
	"context"
	_ "embed"
	"errors"
	"fmt"
	"regexp"
	"strings"
	"sync"
	"time"

	"cic/session/builtin/internal/chrome"
)

const loopLimit = 5 * time.Second

var hasLoop = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`\b(for|while)\s*\(`) })

var repeats = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`\b(for|while|forEach|map|from)\s*\(`) })

// HushFor stops listening to the console if the script looks able to flood it, since cutting a flood off would lose the
// script's value. Evaluate listens again, and the page then repeats its last lines. It is called outside Do.
func (t *Tab) HushFor(ctx context.Context, script string) error {
	if !strings.Contains(script, "console") || !repeats().MatchString(script) {
		return nil
	}
	return t.hold(ctx, func(context.Context) error {
		// Detaching would leave a dialog with nobody to answer it.
		if peek(t.conn, func() bool { return t.muted || t.dialog != nil }) {
			return nil
		}
		if peek(t.conn, func() bool { return t.attached }) {
			t.mute()
		}
		t.update(func() { t.muted, t.Logs.mutedForScript = true, true })
		return nil
	})
}

//go:embed present.js
var presentScript string

// Evaluate runs a script among the page's own, in the top document or in a frame, and returns its last value as text.
func (t *Tab) Evaluate(ctx context.Context, frameRef, script string) (string, error) {
	const group = "script"
	params := object{"expression": script, "replMode": true, "awaitPromise": true, "objectGroup": group, "allowUnsafeEvalBlockedByCSP": true}
	// An extension cannot stop a script once it runs. The limit also counts time spent in a dialog, so only a script
	// that can run away gets it.
	if hasLoop().MatchString(script) {
		params["timeout"] = loopLimit.Milliseconds()
	}
	session, err := t.placeScript(ctx, frameRef, params)
	if err != nil {
		return "", err
	}
	var top *document
	readOnly := isReadOnly(script)
	if !readOnly {
		top, _ = t.Frames.top(ctx) // without an agent, there is no flush to send early
	}
	if ctx.Err() != nil {
		return "", context.Cause(ctx)
	}
	start, running := time.Now(), t.action.input(session, "Runtime.evaluate", params)
	t.action.flushed = readOnly
	hasAgent := top != nil && top.agent != ""
	if hasAgent && session == "" && !strings.Contains(script, "await") {
		t.action.flushing = new(t.action.startFlush(top)) // right behind the script, which saves a round trip
	}
	value, err := evaluated(ctx, running)
	var listening burst
	t.update(func() {
		if t.Logs.mutedForScript {
			listening = t.Logs.unmute()
		}
	})
	_ = listening.wait(ctx) // the script's own outcome matters more
	if err != nil || value.ObjectID != "" {
		defer t.send(session, "Runtime.releaseObjectGroup", object{"objectGroup": group})
	}
	if value.Subtype == "promise" {
		t.action.flushAgain() // it has run before the script's end
	}
	if err == nil && value.Type == "object" && value.ObjectID != "" {
		value, err = evaluated(ctx, t.send(session, "Runtime.callFunctionOn", object{
			"objectId": value.ObjectID, "functionDeclaration": "function() {\n" + presentScript + "return present(this) }", "awaitPromise": true,
		}))
	}
	if _, threw := errors.AsType[*exception](err); threw {
		return "", fmt.Errorf("JavaScript execution error: %w", err)
	}
	if errors.Is(err, errDocumentGone) {
		return "", errors.New("the page was left before the script had finished")
	}
	if _, refused := errors.AsType[chrome.Refusal](err); refused && params["timeout"] != nil && time.Since(start) >= loopLimit {
		return "", fmt.Errorf("the script was stopped after blocking the page for %v", loopLimit)
	}
	return value.String(), err
}

// placeScript adds to a script's params where it is to run, and returns the session to send it to.
func (t *Tab) placeScript(ctx context.Context, frameRef string, params object) (session string, err error) {
	if frameRef == "" {
		return "", t.Logs.pinToTop(ctx, params)
	}
	owner, err := t.Frames.resolve(frameRef)
	if err != nil {
		return "", err
	}
	doc, err := t.Frames.inside(ctx, owner)
	if err != nil {
		return "", err
	}
	if err := t.Logs.listen(ctx); err != nil { // the frame may have had a new world since the console was muted
		return "", err
	}
	params["uniqueContextId"], err = t.Logs.admitWorld(ctx, doc.frameID)
	return doc.session, err
}
