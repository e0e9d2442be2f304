package page

import (
	"context"
	"encoding/json"
	"errors"
	"slices"
	"sort"
	"strings"
	"unicode/utf16"

	fastjson "github.com/go-json-experiment/json/v1"

	"cic/session/internal/privacy"
	"cic/session/internal/spelling"
)

// survey is what must be covered in a document and its frames.
type survey struct {
	// trail is where the boxes were while a picture had the window at another size.
	boxes, trail []Box
	// marked says that there is something to hide, in sight or not, and holdsSecret that some of it is a secret.
	marked, holdsSecret bool
	// unsteady says that a picture from before the survey may show something outside the boxes, and unplaced that any may.
	unsteady, unplaced bool
	view               View
	// changes counts the surveys after which earlier pictures were no good.
	changes int
}

// matches is what was found in a document's text.
type matches struct {
	places []place
	secret bool
	// revision is that of the host's memory at the time.
	revision int
}

// place is a part of one piece of a document's text, in UTF-16 units.
type place struct {
	Piece int `json:"piece"`
	From  int `json:"from"`
	To    int `json:"to"`
}

// scan is the agent's answer to scanForCover.
type scan struct {
	Fresh, Moved, Suspects, HasOwn bool
	Pieces                         []string
	Passing                        string
	Trail                          []Box
	Frames                         []framePlace
	Offset                         Point
	View                           View
}

// framePlace is where a frame shows its document. A frame that is turned has no Scale.
type framePlace struct {
	Ref           int
	Shown         Box
	Corner, Scale Point
}

func (f framePlace) lift(boxes []Box) (lifted []Box) {
	for _, b := range boxes {
		if f.Scale.X == 0 {
			return []Box{f.Shown}
		}
		b = Box{Point{f.Corner.X + b.X*f.Scale.X, f.Corner.Y + b.Y*f.Scale.Y}, b.Width * f.Scale.X, b.Height * f.Scale.Y}.intersect(f.Shown)
		if b.Width > 0 && b.Height > 0 {
			lifted = append(lifted, b)
		}
	}
	return lifted
}

// coverScan makes one survey.
type coverScan struct {
	*Frames
	filter *privacy.Filter
	cover  *cover
	// area is that of the picture. A PDF has none.
	area Box
	seen map[*document]*matches
}

func (w coverScan) document(ctx context.Context, doc *document, nesting int) (survey, error) {
	seen, found, err := w.search(ctx, doc)
	if err != nil {
		return survey{}, err
	}
	secrets, masked := w.filter.Find(seen.Passing)
	now := survey{view: seen.View, trail: seen.Trail, unsteady: seen.Fresh || seen.Moved || len(secrets)+len(masked) > 0}
	tracked := []int{}
	for _, frame := range seen.Frames {
		inner := w.frame(ctx, element{doc, frame.Ref}, frame, nesting)
		if inner.boxes != nil {
			tracked = append(tracked, frame.Ref)
		}
		now.boxes, now.trail = append(now.boxes, inner.boxes...), append(now.trail, inner.trail...)
		now.marked, now.holdsSecret = now.marked || inner.marked, now.holdsSecret || inner.holdsSecret
		now.unsteady = now.unsteady || inner.unsteady
	}
	if seen.HasOwn || len(found.places)+len(tracked) > 0 {
		var own struct {
			Boxes                         []Box
			Unplaced, Marked, HoldsSecret bool
		}
		err = w.ask(ctx, doc, &own, "markPlaces", w.cover.id, object{
			"places": append([]place{}, found.places...), "frames": tracked,
			"secret": found.secret, "thorough": w.filter.Seeks(), "typing": len(w.filter.Redact) > 0,
		})
		now.boxes, now.unplaced = append(now.boxes, own.Boxes...), own.Unplaced
		now.marked, now.holdsSecret = now.marked || own.Marked, now.holdsSecret || own.HoldsSecret
	}
	for i := 0; nesting == 0 && i < len(now.boxes); i++ {
		now.boxes[i].Point = Point{now.boxes[i].X - seen.Offset.X, now.boxes[i].Y - seen.Offset.Y}
	}
	return now, errors.Join(err, context.Cause(ctx))
}

// frame surveys a frame in its parent's measures. One that cannot be looked into is covered whole.
func (w coverScan) frame(ctx context.Context, owner element, at framePlace, nesting int) (inner survey) {
	onPaper, part := w.area == Box{}, at.Shown.intersect(w.area)
	if isUnseen := at.Shown == (Box{}) || nesting == 0 && part.Width*part.Height == 0; isUnseen && !onPaper {
		return survey{}
	}
	err := errors.New("it lies too deep")
	if nesting < maxFrameDepth {
		err = w.inFrame(ctx, owner, func(ctx context.Context, doc *document) (err error) {
			inner, err = w.document(ctx, doc, nesting+1)
			return err
		})
	}
	if err != nil || inner.unplaced {
		return survey{boxes: []Box{at.Shown}, marked: true}
	}
	inner.boxes, inner.trail = at.lift(inner.boxes), at.lift(inner.trail)
	return inner
}

// search has the agent scan a document, and searches its text if that or the host's memory has changed.
func (w coverScan) search(ctx context.Context, doc *document) (seen scan, found *matches, err error) {
	found, revision := w.cover.docs[doc], w.pool.Typed.Revision()
	again := found == nil || found.revision != revision
	for depth := 0; ; depth++ {
		var text string
		var now scan
		request := object{"thorough": w.filter.Seeks(), "again": again, "settle": doc.session != ""}
		if err := w.ask(ctx, doc, &text, "scanForCover", w.cover.id, request); err != nil {
			return seen, nil, err
		}
		if err := fastjson.Unmarshal(json.RawMessage(text), &now); err != nil {
			return seen, nil, err
		}
		// What a closed root held until now has not been watched.
		now.Fresh, now.Moved = now.Fresh || depth > 0 || found == nil, now.Moved || seen.Moved
		seen = now
		if again = seen.Suspects && depth < maxFrameDepth && w.openClosedRoots(ctx, doc); !again {
			break
		}
	}
	if seen.Pieces != nil || found == nil {
		found = findPlaces(w.filter, seen.Pieces)
		found.revision = revision
	}
	w.seen[doc] = found
	return seen, found, nil
}

// findPlaces searches the pieces run together, and each by itself, since only their styles tell which they are drawn as.
func findPlaces(s *privacy.Filter, pieces []string) *matches {
	found, known := &matches{}, map[place]bool{}
	for _, between := range []string{"", "\n"} {
		starts := make([]int, len(pieces)+1)
		for i, piece := range pieces {
			starts[i+1] = starts[i] + len(piece) + len(between)
		}
		secrets, masked := s.Find(strings.Join(pieces, between))
		found.secret = found.secret || secrets != nil
		for _, span := range slices.Concat(secrets, masked) {
			for _, p := range placesOf(span, pieces, starts) {
				if !known[p] {
					known[p], found.places = true, append(found.places, p)
				}
			}
		}
	}
	return found
}

func placesOf(span spelling.Span, pieces []string, starts []int) (places []place) {
	units := func(text string) int { return len(utf16.Encode([]rune(text))) }
	for i := sort.SearchInts(starts, span.Start+1) - 1; i < len(pieces) && starts[i] < span.End; i++ {
		if from, to := max(0, span.Start-starts[i]), min(len(pieces[i]), span.End-starts[i]); from < to {
			places = append(places, place{i, units(pieces[i][:from]), units(pieces[i][:to])})
		}
	}
	return places
}
