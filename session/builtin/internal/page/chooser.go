package page

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"sync"
	"time"
)

// A page may open its file chooser some time after the click, so choosers are caught for a while after each action:
// for as long as the browser would allow one, unless the tab is in front, where the next click may be a person's own.
const (
	catchLinger        = 5 * time.Second
	catchLingerInFront = time.Second
)

// chooser is a file chooser that an action opened, and that the desktop never showed.
type chooser struct {
	session  string
	multiple bool
	// input waits for the id of the file input, which also keeps alive one that is in no document. It is empty for a
	// chooser that has none.
	input func() string
}

// catchChoosers keeps file choosers from the desktop, and returns what to call at the end of the action.
func (in *Input) catchChoosers() (done func()) {
	in.update(func() {
		in.intercept(true)
		in.catchUntil = time.Now().Add(time.Hour)
	})
	return func() {
		in.update(func() {
			in.catchUntil = time.Now().Add(catchLinger)
			in.limitCatching()
		})
	}
}

// limitCatching plans the end of the catching. Like intercept, it is called with the tab's state locked.
func (in *Input) limitCatching() {
	left := time.Until(in.catchUntil)
	if in.catchUntil.IsZero() || left > catchLinger {
		return
	}
	if in.inFront.Load() {
		left = min(left, catchLingerInFront)
	}
	until := time.Now().Add(left)
	in.catchUntil = until
	time.AfterFunc(left, func() {
		in.update(func() {
			if in.catchUntil.Equal(until) {
				in.intercept(false)
				in.catchUntil = time.Time{}
			}
		})
	})
}

func (in *Input) intercept(enabled bool) {
	for _, session := range in.allSessions() {
		// The tab's own session remembers. A frame's may be new.
		if session != "" || !enabled || in.catchUntil.IsZero() {
			in.send(session, "Page.setInterceptFileChooserDialog", object{"enabled": enabled})
		}
	}
}

func (in *Input) chooserOpened(session string, params json.RawMessage) {
	event := decode[struct {
		Mode          string
		BackendNodeID int
	}](params)
	resolving := in.send(session, "DOM.resolveNode", object{"backendNodeId": event.BackendNodeID})
	in.closeChooser()
	in.action.seen.chooser = true
	in.chooser = &chooser{session, event.Mode == "selectMultiple", sync.OnceValue(func() string {
		ctx, cancel := context.WithTimeout(context.Background(), attachLimit)
		defer cancel()
		var resolved struct{ Object remote }
		_ = resolving.Wait(ctx, &resolved)
		return resolved.Object.ObjectID
	})}
	in.announce(DialogChanged)
}

// closeChooser is called with the tab's state locked.
func (in *Input) closeChooser() {
	if in.chooser != nil {
		in.chooser = nil
		in.announce(DialogChanged)
	}
}

// WantsFile reports whether a file chooser waits for an answer. It may be called at any time.
func (in *Input) WantsFile() bool { return peek(in.conn, func() bool { return in.chooser != nil }) }

// Upload gives files to a file input, or to the chooser that a click on the element opens. Without a ref, it answers
// the chooser that is open.
func (in *Input) Upload(ctx context.Context, ref string, paths []string) error {
	if ref == "" {
		return in.answerChooser(ctx, paths)
	}
	field, err := in.Field(ctx, ref)
	if err == nil && field.FileInput != 0 {
		field, err = in.Field(ctx, refName(field.FileInput))
	}
	switch {
	case err != nil:
		return err
	case field.Kind == "":
		return in.uploadByClick(ctx, field.element, paths)
	case field.Kind != "file":
		return fmt.Errorf("element %s is no file input, and no button that could open a file chooser", ref)
	case len(paths) > 1 && !field.Multiple:
		return fmt.Errorf("element %s takes only one file", ref)
	}
	in.action.acted = true
	in.update(in.closeChooser)
	return in.frames.withNode(ctx, field.element, "DOM.setFileInputFiles", object{"files": paths}, nil)
}

func (in *Input) uploadByClick(ctx context.Context, button element, paths []string) error {
	if _, err := in.clickOn(ctx, button, leftClick()); err != nil {
		return err
	}
	in.action.flushAgain() // the page has yet to see the files
	if !in.await(ctx, catchLinger, func() bool { return in.action.seen.chooser || in.action.seen.replaced }) || !in.WantsFile() {
		return cmp.Or(context.Cause(ctx), fmt.Errorf("element %s is no file input; it was clicked, and opened no file chooser", refName(button.ref)))
	}
	return in.answerChooser(ctx, paths)
}

// CancelUpload closes the open file chooser, and tells the page so.
func (in *Input) CancelUpload(ctx context.Context) error { return in.answerChooser(ctx, nil) }

func (in *Input) answerChooser(ctx context.Context, paths []string) error {
	open := peek(in.conn, func() *chooser { return in.chooser })
	switch {
	case open == nil:
		return errors.New("no file chooser is open in this tab")
	case len(paths) > 1 && !open.multiple:
		return errors.New("the file chooser takes only one file")
	}
	in.update(in.closeChooser)
	input := open.input()
	if input == "" && paths != nil {
		return errors.New("the page asks for a file handle, which only the desktop's own chooser can give")
	}
	if input == "" {
		return nil
	}
	defer in.send(open.session, "Runtime.releaseObject", object{"objectId": input})
	if paths == nil {
		const cancel = "function() { this.dispatchEvent(new Event('cancel', {bubbles: true})) }"
		return in.action.input(open.session, "Runtime.callFunctionOn", object{"objectId": input, "functionDeclaration": cancel}).Wait(ctx, nil)
	}
	return in.action.input(open.session, "DOM.setFileInputFiles", object{"objectId": input, "files": paths}).Wait(ctx, nil)
}
