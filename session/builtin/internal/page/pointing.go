package page

import (
	"context"
	"math"
	"strings"
)

// Pointed is a place in a page. The agent's pointing.js says what each member means.
type Pointed struct {
	Ref       string `json:"ref"`
	Selector  string `json:"selector"`
	Offset    *Point `json:"offset"`
	Draggable bool   `json:"draggable,omitempty"`
}

// Point finds the element with an id from a tree, and in it a character of a piece of its text.
func (r *Reader) Point(ctx context.Context, id int64, text string, index int) (pointed Pointed, err error) {
	var found struct {
		Ref       int
		Selector  string
		Offset    *Point
		Draggable bool
	}
	owner := refName(int(id >> 32))
	err = r.frames.read(ctx, owner, func(e element) (err error) {
		if owner != "" {
			if e.doc, err = r.frames.inside(ctx, e); err != nil {
				return err
			}
		}
		err = r.frames.ask(ctx, e.doc, &found, "pointIn", id&math.MaxUint32, text, index)
		for frame := e.doc.owner; frame.doc != nil && err == nil; frame = frame.doc.owner {
			var around string
			err = r.frames.askAbout(ctx, frame, &around, "pathOf")
			found.Selector = around + " >>> " + strings.TrimPrefix(found.Selector, ">>> ")
		}
		return err
	})
	return Pointed{refName(found.Ref), found.Selector, found.Offset, found.Draggable}, err
}
