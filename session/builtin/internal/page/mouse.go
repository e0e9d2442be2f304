package page

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"time"

	"cic/session/builtin/internal/chrome"
)

const reachLimit = 5 * time.Second

// Point is in CSS pixels from the corner of the viewport, as in a screenshot.
type Point struct {
	X float64 `json:"x"`
	Y float64 `json:"y"`
}

func (p Point) String() string { return fmt.Sprintf("(%.0f, %.0f)", p.X, p.Y) }

// View is the part of the page that is shown.
type View struct {
	Width, Height     float64
	PageLeft, PageTop float64
	PixelRatio        float64
}

// View measures the viewport.
func (t *Tab) View(ctx context.Context) (view View, err error) {
	err = t.askTop(ctx, &view, "view")
	return view, err
}

type aim struct {
	Point
	Problem  string
	Scrolled bool
}

// Reach waits until the mouse can get at the element, scrolling if need be, and returns where.
func (t *Tab) Reach(ctx context.Context, ref string, mustBeEnabled bool) (Point, error) {
	e, err := t.resolve(ref)
	if err != nil {
		return Point{}, err
	}
	return t.reach(ctx, e, mustBeEnabled)
}

func (t *Tab) reach(ctx context.Context, e element, mustBeEnabled bool) (Point, error) {
	var at aim
	scroll := false
	reached, err := poll(ctx, reachLimit, func() (bool, error) {
		at = aim{}
		err := t.askAbout(ctx, e, &at, "aim", object{"enabled": mustBeEnabled, "scroll": scroll})
		if err == nil && at.Problem == "" && e.doc.owner.doc != nil {
			// The browser routes the mouse into another process by what it last painted.
			if at.Scrolled || e.doc.session != "" {
				t.awaitPaint(ctx, e.doc)
			}
			at, err = t.lift(ctx, e.doc, at.Point, true)
			scroll = true // the element may be in sight within a frame that is not
		}
		return at.Problem == "", err
	})
	if err == nil && !reached {
		err = fmt.Errorf("element %s %s, after waiting %v", refName(e.ref), at.Problem, reachLimit)
	}
	return at.Point, err
}

// lift turns a point of a document into one of the top document.
func (t *Tab) lift(ctx context.Context, doc *document, p Point, mustReach bool) (at aim, err error) {
	for at.Point = p; doc.owner.doc != nil && err == nil && at.Problem == ""; doc = doc.owner.doc {
		err = t.askAbout(ctx, doc.owner, &at, "lift", at.Point, mustReach)
	}
	return at, err
}

// Reveal scrolls the element to the middle of the viewport.
func (t *Tab) Reveal(ctx context.Context, ref string) error {
	return t.read(ctx, ref, func(e element) error {
		shown, err := poll(ctx, reachLimit, func() (shown bool, err error) {
			err = t.askAbout(ctx, e, &shown, "reveal")
			return shown, err
		})
		if err == nil && !shown {
			return fmt.Errorf("element %s is not visible, after waiting %v", ref, reachLimit)
		}
		t.awaitPaint(ctx, e.doc)
		return err
	})
}

// burst is input sent without waiting in between. The browser keeps its order.
type burst []chrome.Pending

func (b burst) wait(ctx context.Context) (first error) {
	for _, pending := range b {
		first = cmp.Or(first, pending.Wait(ctx, nil))
	}
	return documentError(first)
}

func (t *Tab) mouse(kind string, at Point, params object) chrome.Pending {
	params["type"], params["x"], params["y"] = kind, at.X, at.Y
	return t.input("", "Input.dispatchMouseEvent", params)
}

// Click presses and releases the "left" or "right" button, count times.
func (t *Tab) Click(ctx context.Context, at Point, button string, count int, held Modifiers) error {
	// A move alone would be held back until the next paint. The press that follows flushes it.
	events := burst{t.mouse("mouseMoved", at, object{"modifiers": held})}
	for n := 1; n <= count; n++ {
		for _, kind := range []string{"mousePressed", "mouseReleased"} {
			events = append(events, t.mouse(kind, at, object{"button": button, "clickCount": n, "modifiers": held}))
		}
	}
	return events.wait(ctx)
}

// Hover moves the mouse.
func (t *Tab) Hover(ctx context.Context, at Point) error {
	return t.mouse("mouseMoved", at, object{}).Wait(ctx, nil)
}

// Wheel turns the wheel by some pixels, and waits for the page to come to rest.
func (t *Tab) Wheel(ctx context.Context, at, by Point) error {
	return t.read(ctx, "", func(top element) error {
		t.awaitPaint(ctx, top.doc) // until its first paint, a page has nothing to scroll
		if err := t.mouse("mouseWheel", at, object{"deltaX": by.X, "deltaY": by.Y}).Wait(ctx, nil); err != nil {
			return err
		}
		_ = t.ask(ctx, top.doc, nil, "afterScroll") // failing here would turn the wheel again
		return nil
	})
}

// Drag moves the mouse with its button down, which also serves HTML drag and drop.
func (t *Tab) Drag(ctx context.Context, from, to Point) error {
	const steps = 5
	// Left to itself, the browser would hand a drag over to the desktop.
	t.send("", "Input.setInterceptDrags", object{"enabled": true})
	defer t.send("", "Input.setInterceptDrags", object{"enabled": false})
	err := burst{t.mouse("mouseMoved", from, object{}), t.mouse("mousePressed", from, object{"button": "left", "clickCount": 1})}.wait(ctx)
	for step := 1.0; step <= steps && err == nil; step++ {
		at := Point{from.X + (to.X-from.X)*step/steps, from.Y + (to.Y-from.Y)*step/steps}
		err = t.mouse("mouseMoved", at, object{"button": "left", "buttons": 1}).Wait(ctx, nil)
	}
	t.flush(ctx)
	if data := peek(t, func() json.RawMessage { return t.seen.drag }); data != nil && err == nil {
		err = t.drop(ctx, to, data)
	}
	return cmp.Or(err, t.mouse("mouseReleased", to, object{"button": "left", "clickCount": 1}).Wait(ctx, nil))
}

// DropFile drops a file on the page, as if from the desktop.
func (t *Tab) DropFile(ctx context.Context, at Point, path string) error {
	data, _ := json.Marshal(object{"items": []object{}, "files": []string{path}, "dragOperationsMask": 1})
	return t.drop(ctx, at, data)
}

func (t *Tab) drop(ctx context.Context, at Point, data json.RawMessage) error {
	for _, kind := range []string{"dragEnter", "dragOver", "drop"} {
		if err := t.input("", "Input.dispatchDragEvent", object{"type": kind, "x": at.X, "y": at.Y, "data": data}).Wait(ctx, nil); err != nil {
			return err
		}
	}
	return nil
}
