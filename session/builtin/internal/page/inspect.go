package page

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"time"
)

// Match returns the ref of the first element that a CSS selector matches, in any frame or shadow root.
func (r *Reader) Match(ctx context.Context, selector string) (string, error) {
	ref := 0
	err := r.frames.askAll(ctx, func(ctx context.Context, doc *document) error {
		if ref != 0 {
			return nil
		}
		return r.frames.ask(ctx, doc, &ref, "firstMatch", selector)
	})
	if err == nil && ref == 0 {
		err = fmt.Errorf("no element matches %q", selector)
	}
	return refName(ref), err
}

// Shows reports whether any element that the selector matches is visible.
func (r *Reader) Shows(ctx context.Context, selector string) (shown bool, err error) {
	err = r.frames.askAll(ctx, func(ctx context.Context, doc *document) error {
		if shown {
			return nil
		}
		return r.frames.ask(ctx, doc, &shown, "isShown", selector)
	})
	return shown, err
}

// Holds reports whether an expression is true among the page's own scripts. One that throws is not true yet.
func (t *Tab) Holds(ctx context.Context, expression string) (bool, error) {
	script := fmt.Sprintf("(async () => { try { return !!await (%s\n) } catch { return false } })()", expression)
	params := object{"expression": script, "awaitPromise": true}
	var value remote
	err := t.Logs.pinToTop(ctx, params)
	if err == nil {
		value, err = evaluated(ctx, t.send("", "Runtime.evaluate", params))
	}
	if errors.Is(err, errDocumentGone) {
		return false, nil
	}
	return string(value.Value) == "true", err
}

// Until reports whether the condition came true within the limit. Between tries, other calls may use the tab.
// It is called outside Do.
func (t *Tab) Until(ctx context.Context, limit time.Duration, condition func(context.Context) (bool, error)) (bool, error) {
	return poll(ctx, limit, func() (met bool, err error) {
		err = t.Do(ctx, func(ctx context.Context) error {
			met, err = condition(ctx)
			return err
		})
		return met, err
	})
}

// Inspection is what an element is made of.
type Inspection struct {
	Ref     string            `json:"ref"`
	Visible bool              `json:"visible"`
	Box     Box               `json:"box"`
	Styles  map[string]string `json:"styles"`
	HTML    string            `json:"html"`
}

// Inspect describes an element, with the computed values of the given CSS properties.
func (r *Reader) Inspect(ctx context.Context, ref string, properties []string) (found Inspection, err error) {
	found.Box, err = r.frames.Box(ctx, ref)
	if err == nil {
		err = r.frames.read(ctx, ref, func(e element) error { return r.frames.askAbout(ctx, e, &found, "inspect", properties) })
	}
	found.Ref = ref
	return found, err
}

// Timings returns the top document's performance figures, as a JSON object.
func (r *Reader) Timings(ctx context.Context) (figures json.RawMessage, err error) {
	err = r.frames.askTop(ctx, &figures, "timings")
	return figures, err
}
