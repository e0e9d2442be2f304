package page

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math"
)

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
func (v View) Holds(p Point) bool { return Box{Width: v.Width, Height: v.Height}.holds(p) }

func (b Box) holds(p Point) bool {
	return min(p.X-b.X, p.Y-b.Y) >= 0 && p.X < b.X+b.Width && p.Y < b.Y+b.Height
}

func (v View) area() Box { return Box{Width: v.Width, Height: v.Height} }

func (p Point) towards(goal Point, share float64) Point {
	return Point{p.X + (goal.X-p.X)*share, p.Y + (goal.Y-p.Y)*share}
}

// lift turns a point of a document into one of the top document.
func (f *Frames) lift(ctx context.Context, doc *document, p Point, need needs) (at aim, err error) {
	for at.Point = p; doc.owner.doc != nil && err == nil && at.Problem == ""; doc = doc.owner.doc {
		err = f.askAbout(ctx, doc.owner, &at, "lift", at.Point, need)
	}
	return at, err
}

// View measures the viewport.
func (f *Frames) View(ctx context.Context) (view View, err error) {
	err = f.askTop(ctx, &view, "view")
	return view, err
}

// Box is a rectangle in CSS pixels, from the corner of the viewport.
type Box struct {
	Point
	Width  float64 `json:"width"`
	Height float64 `json:"height"`
}

// Box measures an element, or without a ref the whole page.
func (f *Frames) Box(ctx context.Context, ref string) (box Box, err error) {
	err = f.read(ctx, ref, func(e element) error {
		if err := f.askAbout(ctx, e, &box, "box"); err != nil {
			return err
		}
		box, err = f.liftBox(ctx, e.doc, box)
		return err
	})
	return box, err
}

// Unclipped returns the part of an element that the boxes and frames around it let be seen. by names the innermost of
// them that hides some, and is empty if none does.
func (f *Frames) Unclipped(ctx context.Context, ref string) (part Box, by string, err error) {
	e, err := f.resolve(ref)
	if err == nil {
		part, err = f.Box(ctx, ref)
	}
	for inner := true; err == nil && e.doc != nil; e, inner = e.doc.owner, false {
		var shown struct {
			Box
			By int
		}
		if err = f.askAbout(ctx, e, &shown, "unclippedPart"); err == nil {
			shown.Box, err = f.liftBox(ctx, e.doc, shown.Box)
		}
		if !inner && shown.By == 0 {
			shown.By = e.ref // the frame itself
		}
		if both := part.intersect(shown.Box); part.Width+part.Height-both.Width-both.Height > 1 {
			part, by = both, cmp.Or(by, refName(shown.By))
		}
	}
	return part, by, err
}

func (b Box) intersect(o Box) Box {
	corner := Point{max(b.X, o.X), max(b.Y, o.Y)}
	return Box{corner, max(0, min(b.X+b.Width, o.X+o.Width)-corner.X), max(0, min(b.Y+b.Height, o.Y+o.Height)-corner.Y)}
}

// liftBox turns a box of a document into one of the top document.
func (f *Frames) liftBox(ctx context.Context, doc *document, box Box) (Box, error) {
	near, nearErr := f.lift(ctx, doc, box.Point, needs{})
	far, farErr := f.lift(ctx, doc, Point{box.X + box.Width, box.Y + box.Height}, needs{})
	return Box{Point{min(near.X, far.X), min(near.Y, far.Y)}, math.Abs(far.X - near.X), math.Abs(far.Y - near.Y)}, errors.Join(nearErr, farErr)
}
