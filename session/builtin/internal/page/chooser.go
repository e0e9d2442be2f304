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
func (t *Tab) catchChoosers() (done func()) {
	t.update(func() {
		t.intercept(true)
		t.catchUntil = time.Now().Add(time.Hour)
	})
	return func() {
		t.update(func() {
			t.catchUntil = time.Now().Add(catchLinger)
			t.limitCatching()
		})
	}
}

// limitCatching plans the end of the catching. Like intercept, it is called with the tab's state locked.
func (t *Tab) limitCatching() {
	left := time.Until(t.catchUntil)
	if t.catchUntil.IsZero() || left > catchLinger {
		return
	}
	if t.inFront.Load() {
		left = min(left, catchLingerInFront)
	}
	until := time.Now().Add(left)
	t.catchUntil = until
	time.AfterFunc(left, func() {
		t.update(func() {
			if t.catchUntil.Equal(until) {
				t.intercept(false)
				t.catchUntil = time.Time{}
			}
		})
	})
}

func (t *Tab) intercept(enabled bool) {
	for _, session := range t.allSessions() {
		// The tab's own session remembers. A frame's may be new.
		if session != "" || !enabled || t.catchUntil.IsZero() {
			t.send(session, "Page.setInterceptFileChooserDialog", object{"enabled": enabled})
		}
	}
}

func (t *Tab) chooserOpened(session string, params json.RawMessage) {
	event := decode[struct {
		Mode          string
		BackendNodeID int
	}](params)
	resolving := t.send(session, "DOM.resolveNode", object{"backendNodeId": event.BackendNodeID})
	t.closeChooser()
	t.seen.chooser = true
	t.chooser = &chooser{session, event.Mode == "selectMultiple", sync.OnceValue(func() string {
		ctx, cancel := context.WithTimeout(context.Background(), attachLimit)
		defer cancel()
		var resolved struct{ Object remote }
		_ = resolving.Wait(ctx, &resolved)
		return resolved.Object.ObjectID
	})}
	t.announce(DialogChanged)
}

// closeChooser is called with the tab's state locked.
func (t *Tab) closeChooser() {
	if t.chooser != nil {
		t.chooser = nil
		t.announce(DialogChanged)
	}
}

// WantsFile reports whether a file chooser waits for an answer. It may be called at any time.
func (t *Tab) WantsFile() bool { return peek(t, func() bool { return t.chooser != nil }) }

// Upload gives files to a file input, or to the chooser that a click on the element opens. Without a ref, it answers
// the chooser that is open.
func (t *Tab) Upload(ctx context.Context, ref string, paths []string) error {
	if ref == "" {
		return t.answerChooser(ctx, paths)
	}
	field, err := t.Field(ctx, ref)
	if err == nil && field.FileInput != 0 {
		field, err = t.Field(ctx, refName(field.FileInput))
	}
	switch {
	case err != nil:
		return err
	case field.Kind == "":
		return t.uploadByClick(ctx, field.element, paths)
	case field.Kind != "file":
		return fmt.Errorf("element %s is no file input, and no button that could open a file chooser", ref)
	case len(paths) > 1 && !field.Multiple:
		return fmt.Errorf("element %s takes only one file", ref)
	}
	t.acted = true
	t.update(t.closeChooser)
	return t.withNode(ctx, field.element, "DOM.setFileInputFiles", object{"files": paths}, nil)
}

func (t *Tab) uploadByClick(ctx context.Context, button element, paths []string) error {
	if _, err := t.clickOn(ctx, button, leftClick()); err != nil {
		return err
	}
	t.flushing, t.flushed = nil, false // the page has yet to see the files
	if !t.await(ctx, catchLinger, func() bool { return t.seen.chooser || t.seen.replaced }) || !t.WantsFile() {
		return cmp.Or(context.Cause(ctx), fmt.Errorf("element %s is no file input; it was clicked, and opened no file chooser", refName(button.ref)))
	}
	return t.answerChooser(ctx, paths)
}

// CancelUpload closes the open file chooser, and tells the page so.
func (t *Tab) CancelUpload(ctx context.Context) error { return t.answerChooser(ctx, nil) }

func (t *Tab) answerChooser(ctx context.Context, paths []string) error {
	open := peek(t, func() *chooser { return t.chooser })
	switch {
	case open == nil:
		return errors.New("no file chooser is open in this tab")
	case len(paths) > 1 && !open.multiple:
		return errors.New("the file chooser takes only one file")
	}
	t.update(t.closeChooser)
	input := open.input()
	if input == "" && paths != nil {
		return errors.New("the page asks for a file handle, which only the desktop's own chooser can give")
	}
	if input == "" {
		return nil
	}
	defer t.send(open.session, "Runtime.releaseObject", object{"objectId": input})
	if paths == nil {
		const cancel = "function() { this.dispatchEvent(new Event('cancel', {bubbles: true})) }"
		return t.input(open.session, "Runtime.callFunctionOn", object{"objectId": input, "functionDeclaration": cancel}).Wait(ctx, nil)
	}
	return t.input(open.session, "DOM.setFileInputFiles", object{"objectId": input, "files": paths}).Wait(ctx, nil)
}
