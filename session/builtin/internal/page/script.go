package page

import (
	"context"
	_ "embed"
	"errors"
	"fmt"
	"time"
)

//go:embed present.js
var presentScript string

// Evaluate runs a script among the page's own, in the top document or in a frame, and returns its last value as text.
func (t *Tab) Evaluate(ctx context.Context, frameRef, script string) (string, error) {
	const group = "script"
	session := ""
	params := object{"expression": script, "replMode": true, "awaitPromise": true, "objectGroup": group, "allowUnsafeEvalBlockedByCSP": true}
	if frameRef != "" {
		owner, err := t.resolve(frameRef)
		if err != nil {
			return "", err
		}
		doc, err := t.inside(ctx, owner)
		if err != nil {
			return "", err
		}
		session, params["contextId"] = doc.session, peek(t, func() int { return t.worlds[doc.frameID] })
	}
	value, err := evaluated(ctx, t.input(session, "Runtime.evaluate", params))
	if err != nil || value.ObjectID != "" {
		defer t.send(session, "Runtime.releaseObjectGroup", object{"objectGroup": group})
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
	if ctx.Err() != nil && t.Dialog() == nil {
		t.stopRunaway(session)
	}
	return value.String(), err
}

// stopRunaway ends a script that still keeps the page from answering after its caller has given up.
func (t *Tab) stopRunaway(session string) {
	ctx, cancel := context.WithTimeout(context.Background(), 500*time.Millisecond)
	defer cancel()
	if errors.Is(t.call(ctx, session, "Runtime.evaluate", object{"expression": "0"}, nil), context.DeadlineExceeded) {
		t.send(session, "Runtime.terminateExecution", nil)
	}
}
