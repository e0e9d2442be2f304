package page

import (
	"context"
	"errors"
	"fmt"

	"cic/session/builtin/internal/chrome"
)

// maxMisses is how often a click is aimed again, at an element that the mouse's arrival has moved or covered.
const maxMisses = 3

// ErrUncertain marks the failure of an action that may have had an effect all the same.
var ErrUncertain = errors.New("may or may not have taken effect")

// Click is how a button of the mouse is pressed.
type Click struct {
	// Button is "left" or "right".
	Button string
	Count  int
	Held   Modifiers
	// Offset is the place in an element, from its corner, or nil for any.
	Offset *Point
}

func leftClick() Click { return Click{Button: "left", Count: 1} }

// ClickAt clicks whatever is at a point.
func (in *Input) ClickAt(ctx context.Context, at Point, click Click) error {
	// A move alone would be held back until the next paint. The press that follows flushes it.
	events := burst{in.mouse("mouseMoved", at, object{"modifiers": click.Held})}
	for n := 1; n <= click.Count; n++ {
		for _, kind := range []string{"mousePressed", "mouseReleased"} {
			events = append(events, in.mouse(kind, at, object{"button": click.Button, "clickCount": n, "modifiers": click.Held}))
		}
	}
	return events.wait(ctx)
}

// ClickOn clicks an element and no other, and returns where.
func (in *Input) ClickOn(ctx context.Context, ref string, click Click) (Point, error) {
	e, err := in.frames.resolve(ref)
	if err != nil {
		return Point{}, err
	}
	return in.clickOn(ctx, e, click)
}

func (in *Input) clickOn(ctx context.Context, e element, click Click) (Point, error) {
	for misses := 1; ; misses++ {
		at, err := in.reach(ctx, e, needs{Enabled: true, Press: true, Offset: click.Offset})
		if err == nil {
			err = in.ClickAt(ctx, at, click)
		}
		verdict := in.pressCheck(ctx, e.doc)
		switch {
		case err != nil || verdict.Hit:
			return at, err
		case verdict.Missed == "":
			return at, fmt.Errorf("the page did not show where the press on element %s landed, so the click %w", refName(e.ref), ErrUncertain)
		case misses == maxMisses:
			return at, fmt.Errorf("element %s gives way to %s when the mouse arrives, so the click was stopped", refName(e.ref), verdict.Missed)
		}
		// The page never saw that press, so another repeats nothing.
		in.action.flushAgain()
		in.frames.awaitPaint(ctx, e.doc)
	}
}

type pressCheck struct {
	Hit, StillThere, Flushed bool
	Missed                   string
}

// pressCheck asks the element's document and those around it where the press landed, which ends their check.
func (in *Input) pressCheck(ctx context.Context, doc *document) pressCheck {
	var answers []chrome.Pending
	// Outside frames, one call also does the flush that follows a hit.
	if doc.owner.doc == nil {
		answers = append(answers, in.frames.onAgent(doc, "function() { return this.settledVerdict() }", object{"returnByValue": true, "awaitPromise": true}))
		doc = nil
	}
	for ; doc != nil; doc = doc.owner.doc {
		answers = append(answers, in.frames.onAgent(doc, "function() { return this.pressCheck() }", object{"returnByValue": true}))
		if doc.owner.doc == nil {
			in.action.flushing = new(in.action.startFlush(doc)) // right behind, which saves a round trip
		}
	}
	ctx, cancel := in.untilLeaving(ctx, startLimit)
	defer cancel()
	stillThere := true
	for _, pending := range answers {
		answer, err := evaluated(ctx, pending)
		if err != nil {
			// A press that was stopped cannot have ended the document, or kept it busy.
			return pressCheck{Hit: true}
		}
		verdict := decode[pressCheck](answer.Value)
		in.action.flushed = verdict.Flushed
		if verdict.Hit || verdict.Missed != "" {
			return verdict
		}
		stillThere = stillThere && verdict.StillThere
	}
	return pressCheck{Hit: stillThere}
}
