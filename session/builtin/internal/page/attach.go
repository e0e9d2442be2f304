package page

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"

	"cic/session/builtin/internal/chrome"
)

func (t *Tab) detached(why error) {
	t.update(func() {
		if t.Frames.orphans == nil {
			t.Frames.orphans = t.Frames.documents
		}
		t.forgetPage()
		t.interrupt(why)
	})
	t.pool.showControl(t.id, false)
}

// attach takes control of the tab. It does not wait for the page, which may be unable to answer.
func (t *Tab) attach(ctx context.Context) error {
	if peek(t.conn, func() bool { return t.attached }) {
		return nil
	}
	if t.pool.find(t.id) != t {
		return errLeft
	}
	ctx, cancel := context.WithTimeoutCause(context.WithoutCancel(ctx), attachLimit, errSilent)
	defer cancel()
	link := t.pool.link
	described := link.Send("tabs.get", t.id)
	err := link.Attach(t.id).Wait(ctx, nil)
	if err != nil && strings.Contains(err.Error(), "already attached") {
		_ = link.Detach(t.id).Wait(ctx, nil) // if this fails, so does the next
		err = link.Attach(t.id).Wait(ctx, nil)
	}
	if err != nil && strings.Contains(err.Error(), "chrome-extension://") {
		err = t.attachPastExtensions(ctx, err)
	}
	if err != nil {
		return t.explainRefusal(ctx, err)
	}
	t.update(func() {
		t.attached = true
		t.prepare("")
	})
	tree := t.send("", "Page.getFrameTree", nil)
	// A hidden tab neither paints nor takes input promptly unless it believes that it has the focus.
	t.send("", "Emulation.setFocusEmulationEnabled", object{"enabled": true})
	t.send("", "Page.setWebLifecycleState", object{"state": "active"})
	t.pool.showControl(t.id, true)
	var tab chrome.Tab
	if described.Wait(ctx, &tab) == nil && tab.Discarded {
		link.Send("tabs.reload", t.id) // as the browser would on showing it
	}
	go t.learnMainFrame(tree)
	return nil
}

// explainRefusal tells a company policy from a page that nobody may drive, for which older browsers have the same words.
func (t *Tab) explainRefusal(ctx context.Context, err error) error {
	unexplained := strings.HasPrefix(err.Error(), noAttaching)
	var probe error
	if unexplained {
		probe = t.pool.link.Call(ctx, nil, "frames.holdWork", t.id) // no script runs in a warning
	}
	switch {
	case strings.Contains(fmt.Sprint(err, probe), "policy") || unexplained && probe == nil:
		return fmt.Errorf("a company policy keeps cic out of this page, and only the browser's administrator can allow it (%w)", err)
	case unexplained:
		return fmt.Errorf("the tab shows a page that no extension may drive, such as the warning of a bad certificate, which only a person can pass; go elsewhere (%w)", err)
	}
	return err
}

func (t *Tab) learnMainFrame(tree chrome.Pending) {
	var reply struct{ FrameTree struct{ Frame frame } }
	if tree.Wait(context.Background(), &reply) == nil {
		t.update(func() {
			t.ready = t.attached
			if t.main.id == "" {
				top := reply.FrameTree.Frame
				t.main.id, t.main.url, t.main.mimeType = top.ID, top.address(), top.MimeType
			}
		})
	}
}

// prepare turns on events, mocks and emulation in the session of the tab or of a frame.
func (t *Tab) prepare(session string) {
	t.send(session, "Page.enable", nil)
	if !t.muted {
		t.send(session, "Runtime.enable", nil)
	}
	t.addBinding(session)
	t.send(session, "Page.addScriptToEvaluateOnNewDocument", object{"source": printScript, "worldName": agentWorld, "runImmediately": true})
	t.send(session, "Network.enable", object{"maxTotalBufferSize": 50 << 20, "maxResourceBufferSize": 10 << 20, "maxPostDataSize": maxPostData})
	t.send(session, "WebMCP.enable", nil)
	t.send(session, "Target.setAutoAttach", object{"autoAttach": true, "waitForDebuggerOnStart": true, "flatten": true})
	for _, s := range t.settings {
		t.send(session, s.method, s.params)
	}
}

func (t *Tab) forgetPage() {
	t.sessions, t.Frames.documents = map[string]string{}, map[string]*document{}
	t.attached, t.ready, t.crashed, t.printing, t.dialog, t.main = false, false, false, false, nil, mainFrame{}
	t.Logs.forgetPage()
	t.Input.forgetPage()
	t.Pictures.forgetPage()
	t.PageTools.forgetPage()
}

// noAttaching begins the browser's refusal on one of its warning pages.
const noAttaching = "Cannot attach to this target"

// lostControl recognises the refusals after which the tab has to be attached to afresh.
func lostControl(refusal chrome.Refusal) bool {
	return slices.ContainsFunc([]string{"Debugger is not attached", "Detached while", noAttaching, "Cannot access a chrome-extension://"},
		func(start string) bool { return strings.HasPrefix(string(refusal), start) })
}

// letGo detaches, without ending the call whose turn it is.
func (t *Tab) letGo() {
	t.pool.link.Detach(t.id)
	t.update(func() { t.interrupt = func(error) {} })
	t.detached(errDetached)
}

// attachPastExtensions empties the frames of other extensions, which keep the debugger out of the whole tab.
func (t *Tab) attachPastExtensions(ctx context.Context, refused error) error {
	_, _ = poll(ctx, startLimit, func() (bool, error) { // the last refusal is the one to tell
		var frames []struct{ Result int }
		if err := t.pool.link.Call(ctx, &frames, "frames.blankExtensions", t.id); err != nil {
			return false, err
		}
		if slices.ContainsFunc(frames, func(frame struct{ Result int }) bool { return frame.Result > 0 }) {
			t.update(func() { t.blanked = true })
		}
		refused = t.pool.link.Attach(t.id).Wait(ctx, nil)
		return refused == nil, nil
	})
	return refused
}

// BlankedAFrame reports, once, that another extension's frame had to be emptied. It may be called at any time.
func (t *Tab) BlankedAFrame() (blanked bool) {
	t.update(func() { blanked, t.blanked = t.blanked, false })
	return blanked
}

// adoptOrphans puts an agent into each document of the last attachment, which takes over the refs given out there.
func (f *Frames) adoptOrphans(ctx context.Context) {
	orphans := peek(f.conn, func() []*document { return slices.Collect(maps.Values(f.orphans)) })
	if orphans == nil {
		return
	}
	ctx, cancel := context.WithTimeout(ctx, frameLimit)
	defer cancel()
	for _, doc := range orphans {
		_, _ = f.enter(ctx, doc.frameID, doc.owner) // a document that has gone has no refs to keep
	}
	f.update(func() {
		if f.attached {
			f.orphans = nil
		}
	})
}

// cutOff takes in the browser's word that it has detached, and why.
func (t *Tab) cutOff(reason string) {
	switch reason {
	case "canceled_by_user":
		t.detached(errCancelled)
	case "console_flood":
		t.detached(errFlooded)
		t.update(t.Logs.noteFlood)
		// Mocks and emulation last only while the debugger is attached.
		go func() { _ = t.hold(context.Background(), t.attach) }()
	default:
		t.detached(errCutOff)
	}
	t.update(func() { t.announce(ContentChanged) })
}
