package page

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"image"
	"image/draw"
	"image/jpeg"
	"image/png"
	"math"
	"slices"
	"strings"

	"cic/session/builtin/internal/chrome"
	"cic/session/internal/screen"
)

// ErrHiddenFrame is the answer for a frame on a site that the call's screen hides.
var ErrHiddenFrame = errors.New("BLOCKED_BY_POLICY: a rule covers the site of a frame in this page")

var errMovedOn = errors.New("BLOCKED_BY_POLICY: the tab has gone to a site that a rule covers")

// address says whose a document is. A blank or srcdoc one belongs to whoever made it.
func (t *Tab) address(ctx context.Context, doc *document) (string, error) {
	if doc.address != "" {
		return doc.address, nil
	}
	answer, err := evaluated(ctx, t.onAgent(doc, "function() { return [location.href, origin] }", object{"returnByValue": true}))
	if err != nil {
		return "", err
	}
	both := decode[[2]string](answer.Value)
	switch url, origin := both[0], both[1]; {
	case !strings.HasPrefix(url, "about:"):
		doc.address = url
	case origin != "null":
		doc.address = origin
	case doc.owner.doc != nil:
		return t.address(ctx, doc.owner.doc)
	default:
		doc.address = url
	}
	return doc.address, nil
}

// admitTab fails if the tab has gone to a hidden site since the guard judged the call.
func (t *Tab) admitTab(ctx context.Context) error {
	if screen.From(ctx).Hides(t.URL()) {
		return errMovedOn
	}
	return nil
}

// admit fails for a document that the screen hides, or that lies in one.
func (t *Tab) admit(ctx context.Context, doc *document) error {
	s := screen.From(ctx)
	for ; s.HasRules() && doc != nil; doc = doc.owner.doc {
		if doc.owner.doc == nil && !strings.HasPrefix(t.URL(), "about:") {
			return t.admitTab(ctx)
		}
		address, err := t.address(ctx, doc)
		if err != nil {
			return err
		}
		if s.Hides(address) {
			return ErrHiddenFrame
		}
	}
	return nil
}

// pageWorld is the context in which a document's own scripts run. No other ever has its id.
type pageWorld struct{ uniqueID, origin string }

// admitWorld returns the id of a frame's present world, unless the screen hides that. A script has to name it, because
// the browser holds commands back during a navigation, and then hands them to the next document.
func (t *Tab) admitWorld(ctx context.Context, frameID string) (uniqueID string, err error) {
	world := func() pageWorld { return t.worlds[frameID] }
	if peek(t, world) == (pageWorld{}) {
		if err := t.listen(ctx); err != nil { // the browser tells of worlds only along with the console
			return "", err
		}
	}
	found := peek(t, world)
	switch {
	case found.uniqueID == "":
		return "", errDocumentGone
	case screen.From(ctx).Hides(found.origin):
		return "", errMovedOn
	}
	return found.uniqueID, t.admitTab(ctx)
}

// pinToTop keeps a script for the top document from running in a later one, if that could be on a hidden site.
func (t *Tab) pinToTop(ctx context.Context, params object) (err error) {
	if screen.From(ctx).HasRules() {
		params["uniqueContextId"], err = t.admitWorld(ctx, peek(t, func() string { return t.main.id }))
	}
	return err
}

// placedFrame is a frame, and the session whose process draws it.
type placedFrame struct {
	frame
	session string
}

type frameTree struct {
	Frame       frame
	ChildFrames []frameTree
}

// allFrames asks the browser, which also knows the frames that hang or lie in closed shadow roots.
func (t *Tab) allFrames(ctx context.Context) (map[string]placedFrame, error) {
	all := map[string]placedFrame{}
	var add func(tree frameTree, session string)
	add = func(tree frameTree, session string) {
		all[tree.Frame.ID] = placedFrame{tree.Frame, session}
		for _, child := range tree.ChildFrames {
			add(child, session)
		}
	}
	for _, session := range peek(t, t.allSessions) {
		var reply struct{ FrameTree frameTree }
		err := documentError(t.call(ctx, session, "Page.getFrameTree", nil, &reply))
		if err == nil {
			add(reply.FrameTree, session)
		} else if session == "" || !errors.Is(err, errDocumentGone) {
			return nil, err
		}
	}
	return all, nil
}

// Pictured lists the addresses of what a picture of the tab shows: the page, and its frames but for those blacked out.
func (t *Tab) Pictured(ctx context.Context) (addresses []string, err error) {
	frames, err := t.allFrames(ctx)
	for _, f := range frames {
		if f.ParentID == "" || !screen.From(ctx).Hides(f.URL) {
			addresses = append(addresses, f.URL)
		}
	}
	return addresses, err
}

// hiddenBoxes measures the frames that the screen hides. One inside a frame of another process counts as all of that frame.
func (t *Tab) hiddenBoxes(ctx context.Context) (boxes []Box, err error) {
	s := screen.From(ctx)
	if !s.HasRules() {
		return nil, nil
	}
	frames, err := t.allFrames(ctx)
	if err != nil {
		return nil, err
	}
	for _, f := range frames {
		if f.ParentID == "" || !s.Hides(f.URL) {
			continue
		}
		for frames[f.ParentID].session != "" {
			f = frames[f.ParentID]
		}
		box, err := t.frameBox(ctx, f.ID)
		if refusal, _ := errors.AsType[chrome.Refusal](err); strings.Contains(string(refusal), "Could not compute box model") {
			continue // it is not drawn
		}
		if err != nil {
			return nil, err
		}
		boxes = append(boxes, box)
	}
	return boxes, nil
}

func (t *Tab) frameBox(ctx context.Context, frameID string) (Box, error) {
	var owner struct{ BackendNodeID int }
	if err := t.call(ctx, "", "DOM.getFrameOwner", object{"frameId": frameID}, &owner); err != nil {
		return Box{}, err
	}
	var reply struct{ Model struct{ Border [8]float64 } }
	err := t.call(ctx, "", "DOM.getBoxModel", object{"backendNodeId": owner.BackendNodeID}, &reply)
	q := reply.Model.Border
	corner := Point{min(q[0], q[2], q[4], q[6]), min(q[1], q[3], q[5], q[7])}
	return Box{corner, max(q[0], q[2], q[4], q[6]) - corner.X, max(q[1], q[3], q[5], q[7]) - corner.Y}, err
}

// AdmitPoint fails for a point on a frame that the screen hides.
func (t *Tab) AdmitPoint(ctx context.Context, p Point) error {
	boxes, err := t.hiddenBoxes(ctx)
	if slices.ContainsFunc(boxes, func(b Box) bool { return p.X >= b.X && p.Y >= b.Y && p.X < b.X+b.Width && p.Y < b.Y+b.Height }) {
		return ErrHiddenFrame
	}
	return err
}

// screened takes a picture of an area, with the hidden frames black where they were before it and after.
func (t *Tab) screened(ctx context.Context, area Box, take func() ([]byte, error)) ([]byte, error) {
	before, err := t.hiddenBoxes(ctx)
	if err != nil {
		return nil, err
	}
	picture, err := take()
	if err != nil {
		return nil, err
	}
	after, err := t.hiddenBoxes(ctx)
	if err != nil {
		return nil, err
	}
	if boxes := append(before, after...); boxes != nil {
		return blackOut(picture, area, boxes)
	}
	return picture, nil
}

func blackOut(picture []byte, area Box, boxes []Box) ([]byte, error) {
	whole, format, err := image.Decode(bytes.NewReader(picture))
	if err != nil {
		return nil, err
	}
	canvas := image.NewRGBA(whole.Bounds())
	draw.Draw(canvas, canvas.Bounds(), whole, image.Point{}, draw.Src)
	for _, b := range boxes {
		draw.Draw(canvas, b.within(area, canvas.Bounds()).Inset(-1), image.Black, image.Point{}, draw.Src)
	}
	return encodeImage(canvas, format == "png")
}

// within finds the box in a picture of an area.
func (b Box) within(area Box, picture image.Rectangle) image.Rectangle {
	pixel := func(length float64) int {
		return int(math.Round(length * float64(picture.Dx()) / cmp.Or(area.Width, 1)))
	}
	x, y := b.X-area.X, b.Y-area.Y
	return image.Rect(pixel(x), pixel(y), pixel(x+b.Width), pixel(y+b.Height))
}

func encodeImage(picture image.Image, asPNG bool) ([]byte, error) {
	var encoded bytes.Buffer
	var err error
	if asPNG {
		err = png.Encode(&encoded, picture)
	} else {
		err = jpeg.Encode(&encoded, picture, &jpeg.Options{Quality: jpegQuality})
	}
	return encoded.Bytes(), err
}
