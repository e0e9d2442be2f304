package page

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"math"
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

// Holds reports whether the point is in sight.
func (v View) Holds(p Point) bool { return p.X >= 0 && p.Y >= 0 && p.X < v.Width && p.Y < v.Height }

// View measures the viewport.
func (t *Tab) View(ctx context.Context) (view View, err error) {
	err = t.askTop(ctx, &view, "view")
	return view, err
}

type aim struct {
	Point
	Problem  string
	Scrolled bool
	// OnFrame says that the mouse would go into a frame, which is the element or lies in it.
	OnFrame bool
}

// needs are what must hold of an element for the mouse to go to it.
type needs struct {
	Enabled bool `json:"enabled"`
	Scroll  bool `json:"scroll"`
	// Reach is for a frame: the mouse has to get through to it.
	Reach bool `json:"reach"`
	// Press has the page stop the next press, unless it lands on the element.
	Press bool `json:"press"`
}

// Reach waits until the mouse can get at the element, scrolling if need be, and returns where.
func (t *Tab) Reach(ctx context.Context, ref string) (Point, error) {
	e, err := t.resolve(ref)
	if err != nil {
		return Point{}, err
	}
	return t.reach(ctx, e, needs{})
}

func (t *Tab) reach(ctx context.Context, e element, need needs) (Point, error) {
	var at aim
	onFrame := false
	need.Reach = true
	reached, err := poll(ctx, reachLimit, func() (bool, error) {
		at = aim{}
		err := t.askAbout(ctx, e, &at, "aim", need)
		onFrame = at.OnFrame
		if err == nil && at.Problem == "" && e.doc.owner.doc != nil {
			// The browser routes the mouse into another process by what it last painted.
			if at.Scrolled || e.doc.session != "" {
				t.awaitPaint(ctx, e.doc)
			}
			if e.doc.session != "" {
				_ = t.askTop(ctx, nil, "afterFramesPlaced") // if the page has gone, lift says so
			}
			at, err = t.lift(ctx, e.doc, at.Point, need)
			need.Scroll = true // the element may be in sight within a frame that is not
		}
		return at.Problem == "", err
	})
	if err == nil && !reached {
		err = fmt.Errorf("element %s %s, after waiting %v", refName(e.ref), at.Problem, reachLimit)
	}
	if err == nil && onFrame {
		err = t.AdmitPoint(ctx, at.Point)
	}
	return at.Point, err
}

// lift turns a point of a document into one of the top document.
func (t *Tab) lift(ctx context.Context, doc *document, p Point, need needs) (at aim, err error) {
	for at.Point = p; doc.owner.doc != nil && err == nil && at.Problem == ""; doc = doc.owner.doc {
		err = t.askAbout(ctx, doc.owner, &at, "lift", at.Point, need)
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
	if kind == "mousePressed" {
		t.update(func() { t.film.click, t.film.clicks = at, t.film.clicks+1 })
	}
	return t.input("", "Input.dispatchMouseEvent", params)
}

// Hover moves the mouse.
func (t *Tab) Hover(ctx context.Context, at Point) error {
	return t.mouse("mouseMoved", at, object{}).Wait(ctx, nil)
}

// ScrollOn scrolls the box around an element, or without a ref the page, "down" or "up" by a screen or to its "end" or
// "start". It reports whether anything moved.
func (t *Tab) ScrollOn(ctx context.Context, ref, to string) (moved bool, err error) {
	err = t.read(ctx, ref, func(e element) error {
		t.changedSinceShot = true
		for outcome := ""; ; e = e.doc.owner {
			err := t.askAbout(ctx, e, &outcome, "scrollOn", to)
			moved = outcome == "moved"
			if err != nil || outcome != "nothing" || e.doc.owner.doc == nil {
				return err
			}
		}
	})
	return moved, err
}

// Wheel turns the wheel by some pixels. Unless the action is quick, it waits for the page to come to rest.
func (t *Tab) Wheel(ctx context.Context, at, by Point) error {
	if t.quick {
		return t.mouse("mouseWheel", at, object{"deltaX": by.X, "deltaY": by.Y}).Wait(ctx, nil)
	}
	return t.read(ctx, "", func(top element) error {
		t.awaitPaint(ctx, top.doc) // until its first paint, a page has nothing to scroll
		if err := t.mouse("mouseWheel", at, object{"deltaX": by.X, "deltaY": by.Y}).Wait(ctx, nil); err != nil {
			return err
		}
		_ = t.ask(ctx, top.doc, nil, "afterScroll") // failing here would turn the wheel again
		return nil
	})
}

// Drag moves the mouse with its button down, which also serves HTML drag and drop. The end is asked for once the drag
// is under way, because a page may make room for what is dragged.
func (t *Tab) Drag(ctx context.Context, from Point, end func() (Point, error)) (to Point, err error) {
	const steps = 8
	// Left to itself, the browser would hand a drag over to the desktop.
	t.send("", "Input.setInterceptDrags", object{"enabled": true})
	defer t.send("", "Input.setInterceptDrags", object{"enabled": false})
	to = from
	move := func(at Point) {
		if err == nil {
			to, err = at, t.mouse("mouseMoved", at, object{"button": "left", "buttons": 1}).Wait(ctx, nil)
		}
	}
	goal, err := end()
	if err != nil {
		return from, err
	}
	err = burst{t.mouse("mouseMoved", from, object{}), t.mouse("mousePressed", from, object{"button": "left", "clickCount": 1})}.wait(ctx)
	// Pages begin a drag only after a few pixels, and count from there, so the first moves are short.
	distance := math.Hypot(goal.X-from.X, goal.Y-from.Y)
	for _, pixels := range []float64{3, 6, 9, 12, 17} {
		if pixels < distance {
			move(from.towards(goal, pixels/distance))
		}
	}
	if err == nil {
		goal, err = end()
	}
	for start, step := to, 1.0; step <= steps; step++ {
		move(start.towards(goal, step/steps))
	}
	t.flush(ctx)
	if data := peek(t, func() json.RawMessage { return t.seen.drag }); data != nil && err == nil {
		err = t.drop(ctx, to, data)
	}
	// The button must not stay down after a failure.
	releaseErr := t.mouse("mouseReleased", to, object{"button": "left", "clickCount": 1}).Wait(ctx, nil)
	return to, cmp.Or(err, releaseErr)
}

func (p Point) towards(goal Point, share float64) Point {
	return Point{p.X + (goal.X-p.X)*share, p.Y + (goal.Y-p.Y)*share}
}

// Middle returns the middle of an element, covered or not. With reveal set, one that is out of sight is scrolled to.
func (t *Tab) Middle(ctx context.Context, ref string, reveal bool) (Point, error) {
	box, err := t.Box(ctx, ref)
	middle := Point{box.X + box.Width/2, box.Y + box.Height/2}
	if err != nil || !reveal {
		return middle, err
	}
	view, err := t.View(ctx)
	if err != nil || view.Holds(middle) {
		return middle, err
	}
	if err := t.Reveal(ctx, ref); err != nil {
		return middle, err
	}
	return t.Middle(ctx, ref, false)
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
