package page

import (
	"context"
	"errors"
	"slices"
	"strings"

	"cic/session/builtin/internal/chrome"
	"cic/session/internal/privacy"
)

// ErrHiddenFrame is the answer for a frame on a site that the call's filter hides.
var ErrHiddenFrame = errors.New("BLOCKED_BY_POLICY: a rule covers the site of a frame in this page")

var errMovedOn = errors.New("BLOCKED_BY_POLICY: the tab has gone to a site that a rule covers")

// address says whose a document is. A blank or srcdoc one belongs to whoever made it.
func (f *Frames) address(ctx context.Context, doc *document) (string, error) {
	if doc.address != "" {
		return doc.address, nil
	}
	answer, err := evaluated(ctx, f.onAgent(doc, "function() { return [location.href, origin] }", object{"returnByValue": true}))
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
		return f.address(ctx, doc.owner.doc)
	default:
		doc.address = url
	}
	return doc.address, nil
}

// admit fails for a document that the filter hides, or that lies in one.
func (f *Frames) admit(ctx context.Context, doc *document) error {
	s := privacy.From(ctx)
	for ; s.HasRules() && doc != nil; doc = doc.owner.doc {
		if doc.owner.doc == nil && !strings.HasPrefix(f.URL(), "about:") {
			return f.admitTab(ctx)
		}
		address, err := f.address(ctx, doc)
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

// admitWorld returns the id of a frame's present world, unless the filter hides that. A script has to name it, because
// the browser holds commands back during a navigation, and then hands them to the next document.
func (l *Logs) admitWorld(ctx context.Context, frameID string) (uniqueID string, err error) {
	world := func() pageWorld { return l.worlds[frameID] }
	if peek(l.conn, world) == (pageWorld{}) {
		if err := l.listen(ctx); err != nil { // the browser tells of worlds only along with the console
			return "", err
		}
	}
	found := peek(l.conn, world)
	switch {
	case found.uniqueID == "":
		return "", errDocumentGone
	case privacy.From(ctx).Hides(found.origin):
		return "", errMovedOn
	}
	return found.uniqueID, l.admitTab(ctx)
}

// pinToTop keeps a script for the top document from running in a later one, if that could be on a hidden site.
func (l *Logs) pinToTop(ctx context.Context, params object) (err error) {
	if privacy.From(ctx).HasRules() {
		params["uniqueContextId"], err = l.admitWorld(ctx, peek(l.conn, func() string { return l.main.id }))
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
func (f *Frames) allFrames(ctx context.Context) (map[string]placedFrame, error) {
	all := map[string]placedFrame{}
	var add func(tree frameTree, session string)
	add = func(tree frameTree, session string) {
		all[tree.Frame.ID] = placedFrame{tree.Frame, session}
		for _, child := range tree.ChildFrames {
			add(child, session)
		}
	}
	for _, session := range peek(f.conn, f.allSessions) {
		var reply struct{ FrameTree frameTree }
		err := documentError(f.call(ctx, session, "Page.getFrameTree", nil, &reply))
		if err == nil {
			add(reply.FrameTree, session)
		} else if session == "" || !errors.Is(err, errDocumentGone) {
			return nil, err
		}
	}
	return all, nil
}

// hiddenBoxes measures the frames that the filter hides. One inside a frame of another process counts as all of that frame.
func (f *Frames) hiddenBoxes(ctx context.Context) (boxes []Box, err error) {
	s := privacy.From(ctx)
	if !s.HasRules() {
		return nil, nil
	}
	frames, err := f.allFrames(ctx)
	if err != nil {
		return nil, err
	}
	for _, frame := range frames {
		if frame.ParentID == "" || !s.Hides(frame.URL) {
			continue
		}
		for frames[frame.ParentID].session != "" {
			frame = frames[frame.ParentID]
		}
		box, err := f.frameBox(ctx, frame.ID)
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

func (f *Frames) frameBox(ctx context.Context, frameID string) (Box, error) {
	var owner struct{ BackendNodeID int }
	if err := f.call(ctx, "", "DOM.getFrameOwner", object{"frameId": frameID}, &owner); err != nil {
		return Box{}, err
	}
	var reply struct{ Model struct{ Border [8]float64 } }
	err := f.call(ctx, "", "DOM.getBoxModel", object{"backendNodeId": owner.BackendNodeID}, &reply)
	q := reply.Model.Border
	corner := Point{min(q[0], q[2], q[4], q[6]), min(q[1], q[3], q[5], q[7])}
	return Box{corner, max(q[0], q[2], q[4], q[6]) - corner.X, max(q[1], q[3], q[5], q[7]) - corner.Y}, err
}

// AdmitPoint fails for a point on a frame that the filter hides.
func (f *Frames) AdmitPoint(ctx context.Context, p Point) error {
	boxes, err := f.hiddenBoxes(ctx)
	if slices.ContainsFunc(boxes, func(b Box) bool { return b.holds(p) }) {
		return ErrHiddenFrame
	}
	return err
}
