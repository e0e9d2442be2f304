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
	// Offset is the place in the element, from its corner. Without one, any will do.
	Offset *Point `json:"offset,omitempty"`
}

// Reach waits until the mouse can get at the element, scrolling if need be, and returns where.
func (in *Input) Reach(ctx context.Context, ref string, offset *Point) (Point, error) {
	e, err := in.frames.resolve(ref)
	if err != nil {
		return Point{}, err
	}
	return in.reach(ctx, e, needs{Offset: offset})
}

func (in *Input) reach(ctx context.Context, e element, need needs) (Point, error) {
	var at aim
	onFrame := false
	need.Reach = true
	reached, err := poll(ctx, reachLimit, func() (bool, error) {
		at = aim{}
		err := in.frames.askAbout(ctx, e, &at, "aim", need)
		onFrame = at.OnFrame
		if err == nil && at.Problem == "" && e.doc.owner.doc != nil {
			// The browser routes the mouse into another process by what it last painted.
			if at.Scrolled || e.doc.session != "" {
				in.frames.awaitPaint(ctx, e.doc)
			}
			if e.doc.session != "" {
				_ = in.frames.askTop(ctx, nil, "afterFramesPlaced") // if the page has gone, lift says so
			}
			at, err = in.frames.lift(ctx, e.doc, at.Point, need)
			need.Scroll = true // the element may be in sight within a frame that is not
		}
		return at.Problem == "", err
	})
	if err == nil && !reached {
		err = fmt.Errorf("element %s %s, after waiting %v", refName(e.ref), at.Problem, reachLimit)
	}
	if err == nil && onFrame {
		err = in.frames.AdmitPoint(ctx, at.Point)
	}
	return at.Point, err
}

// Reveal scrolls the element to the middle of the viewport.
func (in *Input) Reveal(ctx context.Context, ref string) error {
	return in.frames.read(ctx, ref, func(e element) error {
		shown, err := poll(ctx, reachLimit, func() (shown bool, err error) {
			err = in.frames.askAbout(ctx, e, &shown, "reveal")
			return shown, err
		})
		if err == nil && !shown {
			return fmt.Errorf("element %s is not visible, after waiting %v", ref, reachLimit)
		}
		in.frames.awaitPaint(ctx, e.doc)
		return err
	})
}

func (in *Input) mouse(kind string, at Point, params object) chrome.Pending {
	params["type"], params["x"], params["y"] = kind, at.X, at.Y
	in.mu.Lock()
	in.pointer.track(kind, at, params)
	in.mu.Unlock()
	if kind == "mousePressed" {
		in.pictures.noteClick(at)
	}
	return in.action.input("", "Input.dispatchMouseEvent", params)
}

// Hover moves the mouse.
func (in *Input) Hover(ctx context.Context, at Point) error {
	return in.mouse("mouseMoved", at, object{}).Wait(ctx, nil)
}

// ScrollOn scrolls the box around an element, or without a ref the page, "down" or "up" by a viewport or to its "end" or
// "start". It reports whether anything moved.
func (in *Input) ScrollOn(ctx context.Context, ref, to string) (moved bool, err error) {
	err = in.frames.read(ctx, ref, func(e element) error {
		in.pictures.pageChanged()
		for outcome := ""; ; e = e.doc.owner {
			err := in.frames.askAbout(ctx, e, &outcome, "scrollOn", to)
			moved = outcome == "moved"
			if err != nil || outcome != "nothing" || e.doc.owner.doc == nil {
				return err
			}
		}
	})
	return moved, err
}

// Wheel turns the wheel by some pixels. Unless the action is quick, it waits for the page to come to rest.
func (in *Input) Wheel(ctx context.Context, at, by Point) error {
	if in.action.quick {
		return in.mouse("mouseWheel", at, object{"deltaX": by.X, "deltaY": by.Y}).Wait(ctx, nil)
	}
	return in.frames.read(ctx, "", func(top element) error {
		in.frames.awaitPaint(ctx, top.doc) // until its first paint, a page has nothing to scroll
		if err := in.mouse("mouseWheel", at, object{"deltaX": by.X, "deltaY": by.Y}).Wait(ctx, nil); err != nil {
			return err
		}
		_ = in.frames.ask(ctx, top.doc, nil, "afterScroll") // failing here would turn the wheel again
		return nil
	})
}

// Drag moves the mouse with its button down, which also serves HTML drag and drop. The end is asked for once the drag
// is under way, because a page may make room for what is dragged.
func (in *Input) Drag(ctx context.Context, from Point, end func() (Point, error)) (to Point, err error) {
	const steps = 8
	// Left to itself, the browser would hand a drag over to the desktop.
	in.send("", "Input.setInterceptDrags", object{"enabled": true})
	defer in.send("", "Input.setInterceptDrags", object{"enabled": false})
	to = from
	move := func(at Point) {
		if err == nil {
			to, err = at, in.mouse("mouseMoved", at, object{}).Wait(ctx, nil)
		}
	}
	goal, err := end()
	if err != nil {
		return from, err
	}
	in.update(func() { in.pointer.drag = nil }) // the browser may have told of an earlier one late
	err = burst{in.mouse("mouseMoved", from, object{}), in.mouse("mousePressed", from, object{"button": "left", "clickCount": 1})}.wait(ctx)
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
	in.action.flush(ctx)
	if data := in.pointerNow().drag; data != nil && err == nil {
		err = in.drop(ctx, to, data)
	}
	// The button must not stay down after a failure.
	releaseErr := in.mouse("mouseReleased", to, object{"button": "left", "clickCount": 1}).Wait(ctx, nil)
	return to, cmp.Or(err, releaseErr)
}

// Middle returns the middle of an element or the place at an offset in it, covered or not. With reveal set, one that is out of sight is scrolled to.
func (in *Input) Middle(ctx context.Context, ref string, offset *Point, reveal bool) (Point, error) {
	box, err := in.frames.Box(ctx, ref)
	middle := Point{box.X + box.Width/2, box.Y + box.Height/2}
	if offset != nil {
		middle = Point{box.X + offset.X, box.Y + offset.Y}
	}
	if err != nil || !reveal {
		return middle, err
	}
	view, err := in.frames.View(ctx)
	if err != nil || view.Holds(middle) {
		return middle, err
	}
	if err := in.Reveal(ctx, ref); err != nil {
		return middle, err
	}
	if middle, err = in.Middle(ctx, ref, offset, false); err == nil && !view.Holds(middle) {
		err = fmt.Errorf("that place in element %s cannot be brought into view", ref)
	}
	return middle, err
}

// DropFile drops a file on the page, as if from the desktop.
func (in *Input) DropFile(ctx context.Context, at Point, path string) error {
	data, _ := json.Marshal(object{"items": []object{}, "files": []string{path}, "dragOperationsMask": 1})
	return in.drop(ctx, at, data)
}

func (in *Input) drop(ctx context.Context, at Point, data json.RawMessage) error {
	// A sortable list makes room at the first "dragOver", and takes a drop only where it has allowed the last.
	return in.sendDrag(ctx, at, data, "dragEnter", "dragOver", "dragOver", "drop")
}

func (in *Input) sendDrag(ctx context.Context, at Point, data json.RawMessage, kinds ...string) error {
	for _, kind := range kinds {
		in.action.flush(ctx)
		if err := in.action.input("", "Input.dispatchDragEvent", object{"type": kind, "x": at.X, "y": at.Y, "data": data}).Wait(ctx, nil); err != nil {
			return err
		}
	}
	return nil
}
