package page

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"math"
)

// buttonBits are the values of MouseEvent.buttons.
var buttonBits = map[string]int{"left": 1, "right": 2, "middle": 4}

// pointer is where the mouse is in the present document, and what it holds there.
type pointer struct {
	at      *Point
	buttons int
	// drag is what the page has begun to drag, and entered says that the page has been told of its arrival.
	drag    json.RawMessage
	entered bool
}

// track takes in an event that is about to be sent, and adds the buttons that are down.
func (p *pointer) track(kind string, at Point, params object) {
	button, _ := params["button"].(string)
	switch kind {
	case "mousePressed":
		p.buttons |= buttonBits[button]
	case "mouseReleased":
		p.buttons &^= buttonBits[button]
		if button == "left" {
			p.drag, p.entered = nil, false
		}
	case "mouseMoved":
		for _, held := range []string{"middle", "right", "left"} {
			if p.buttons&buttonBits[held] != 0 {
				params["button"] = held
			}
		}
	}
	p.at, params["buttons"] = &at, p.buttons
}

func (in *Input) pointerNow() pointer { return peek(in.conn, func() pointer { return in.pointer }) }

// Holds reports whether a button of the mouse is down.
func (in *Input) Holds() bool { return in.pointerNow().buttons != 0 }

// MouseAt returns where the mouse last was.
func (in *Input) MouseAt(ctx context.Context) (Point, error) {
	at := in.pointerNow().at
	if at == nil {
		return Point{}, errors.New("the mouse has not been in this page yet, so it needs a place")
	}
	return *at, in.frames.AdmitPoint(ctx, *at)
}

// Expect fails unless a button is down, or up.
func (in *Input) Expect(button string, down bool) error {
	switch is := in.pointerNow().buttons&buttonBits[button] != 0; {
	case is && !down:
		return fmt.Errorf("the %s button is down already", button)
	case !is && down:
		return fmt.Errorf("the %s button is not down", button)
	}
	return nil
}

// ButtonDown presses a button, which stays down until ButtonUp, a click with it, or the next document.
func (in *Input) ButtonDown(ctx context.Context, at Point, click Click) error {
	// Left to itself, the browser would hand a drag over to the desktop.
	in.send("", "Input.setInterceptDrags", object{"enabled": true})
	return burst{
		in.mouse("mouseMoved", at, object{"modifiers": click.Held}),
		in.mouse("mousePressed", at, object{"button": click.Button, "clickCount": 1, "modifiers": click.Held}),
	}.wait(ctx)
}

// ButtonDownOn presses a button on an element and no other, and returns where.
func (in *Input) ButtonDownOn(ctx context.Context, ref string, click Click) (Point, error) {
	e, err := in.frames.resolve(ref)
	if err != nil {
		return Point{}, err
	}
	at, err := in.reach(ctx, e, needs{Enabled: true, Offset: click.Offset})
	if err == nil { // the element may move as the mouse arrives
		err = in.Hover(ctx, at)
	}
	if err == nil {
		at, err = in.reach(ctx, e, needs{Enabled: true, Press: true, Offset: click.Offset})
	}
	if err != nil {
		return at, err
	}
	err = in.ButtonDown(ctx, at, click)
	switch verdict := in.pressCheck(ctx, e.doc); {
	case err != nil || verdict.Hit:
		return at, err
	case verdict.Missed == "":
		return at, fmt.Errorf("the page did not show where the press on element %s landed, so it %w", ref, ErrUncertain)
	default:
		return at, errors.Join(fmt.Errorf("element %s gives way to %s when the mouse arrives, so the press was stopped", ref, verdict.Missed), in.ButtonUp(ctx, at, click))
	}
}

// MoveTo moves the mouse. With a button down it passes through some points on the way, as a hand does.
func (in *Input) MoveTo(ctx context.Context, to Point, held Modifiers) error {
	path, now := []Point{to}, in.pointerNow()
	if now.buttons != 0 && *now.at != to {
		// Pages begin a drag only after a few pixels.
		start := min(6/math.Hypot(to.X-now.at.X, to.Y-now.at.Y), 0.1)
		path = []Point{now.at.towards(to, start), now.at.towards(to, 2*start), now.at.towards(to, 0.5), to}
	}
	for _, at := range path {
		if err := in.mouse("mouseMoved", at, object{"modifiers": held}).Wait(ctx, nil); err != nil {
			return err
		}
	}
	if now.buttons == 0 {
		return nil
	}
	in.action.flush(ctx)
	return in.dragEvents(ctx, to, "dragOver")
}

// dragEvents does nothing unless the page has begun an HTML drag.
func (in *Input) dragEvents(ctx context.Context, at Point, kinds ...string) error {
	now := in.pointerNow()
	if now.drag == nil {
		return nil
	}
	if !now.entered {
		kinds = append([]string{"dragEnter", "dragOver"}, kinds...)
		in.update(func() { in.pointer.entered = true })
	}
	return in.sendDrag(ctx, at, now.drag, kinds...)
}

// ButtonUp lets a button go, which drops what it drags.
func (in *Input) ButtonUp(ctx context.Context, at Point, click Click) (err error) {
	if now := in.pointerNow(); now.at != nil && *now.at != at {
		err = in.MoveTo(ctx, at, click.Held)
	}
	if err == nil && click.Button == "left" {
		err = in.dragEvents(ctx, at, "dragOver", "drop")
	}
	// The button must not stay down after a failure.
	released := in.mouse("mouseReleased", at, object{"button": click.Button, "clickCount": 1, "modifiers": click.Held})
	if !in.Holds() {
		in.send("", "Input.setInterceptDrags", object{"enabled": false})
	}
	if err != nil {
		return err
	}
	return burst{released}.wait(ctx)
}

// dropPointer is for a new document, and is called with the tab's state locked.
func (in *Input) dropPointer() {
	if in.pointer.buttons != 0 {
		in.send("", "Input.cancelDragging", nil)
		in.send("", "Input.setInterceptDrags", object{"enabled": false})
	}
	in.pointer = pointer{}
}
