package page

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"cic/session/builtin/internal/chrome"
	"cic/session/internal/screen"
)

// How long an action waits for what it set off. Each wait ends as soon as that has happened.
const (
	startLimit      = 2 * time.Second // for a requested navigation to start, or a tab to open
	navigationLimit = 25 * time.Second
	loadLimit       = 1500 * time.Millisecond // for images and frames, once the document is readable
	requestLimit    = time.Second
	maxReported     = 5
)

// observed is what the tab has done since the current action began.
type observed struct {
	// requested frames are about to navigate, and frames holds those of them, below the top, that now load.
	requested, frames []string
	// replaced says that the navigation brought a new document.
	navigated, replaced, unreachable bool
	// stayed says that a navigation ended with no new document.
	stayed, chooser    bool
	netError, download string
	opening            int
	opened             []int
	downloadFrom       string
	errors             []ConsoleMessage
	firstRequest       int
	drag               json.RawMessage
	picture            []byte
}

func without(list []string, item string) []string {
	return slices.DeleteFunc(list, func(s string) bool { return s == item })
}

func (o *observed) expect(frameID string, navigation bool) {
	o.requested = without(o.requested, frameID)
	if navigation && len(o.requested) < maxReported {
		o.requested = append(o.requested, frameID)
	}
}

func (o *observed) started(frameID string, main bool) {
	if !main && slices.Contains(o.requested, frameID) && len(o.frames) < maxReported {
		o.frames = append(o.frames, frameID)
	}
	o.expect(frameID, false)
}

func (o *observed) stopped(frameID string) { o.frames = without(o.frames, frameID) }

func (o *observed) finished(frameID string) {
	o.expect(frameID, false)
	o.stopped(frameID)
}

// Effects is what an action caused.
type Effects struct {
	// URL is where the tab went, if it did.
	URL          string
	StillLoading bool
	Download     string
	NewTabs      []int
	// WantsFile says that the action opened a file chooser, which is still open.
	WantsFile bool
	// ConsoleErrors and FailedRequests hold the first few.
	ConsoleErrors, FailedRequests []string
	Dialog                        *Dialog
	// Ended says why the page can no longer be watched.
	Ended error
}

// NavigationError is a navigation that ended on the browser's error page.
type NavigationError struct{ URL, Reason string }

func (e *NavigationError) Error() string {
	text := fmt.Sprintf("Failed to navigate to %s: %s", e.URL, e.Reason)
	if e.Reason == blockedByClient {
		text += ". An extension blocks the address, or the browser is set to use only HTTPS"
	}
	return text
}

// ErrNotBegun marks an action that was given up before anything had been sent to the page.
var ErrNotBegun = errors.New("nothing was done")

// Act is Do for work that changes the page. It waits for what the work set off, and reports that.
func (t *Tab) Act(ctx context.Context, work func(context.Context) error) (effects Effects, err error) {
	acted := false
	err = t.Do(ctx, func(ctx context.Context) error {
		effects, err = t.observe(ctx, work)
		acted = t.acted
		return err
	})
	if err != nil && !acted && ctx.Err() != nil {
		err = fmt.Errorf("%w: %w", ErrNotBegun, err)
	}
	if acted && errors.Is(err, ErrStale) {
		err = errors.New(err.Error()) // it must not be tried again on another element
	}
	return effects, err
}

// Hurry has the action under way return without waiting for the requests that it begins.
func (t *Tab) Hurry() { t.quick = true }

// input sends a command that acts on the page. From then on, a dialog or a closed tab is a result and no failure.
func (t *Tab) input(session, method string, params object) chrome.Pending {
	t.acted, t.flushed = true, false
	return t.send(session, method, params)
}

func (t *Tab) observe(ctx context.Context, work func(context.Context) error) (Effects, error) {
	t.acted, t.flushing, t.flushed, t.changedSinceShot = false, nil, false, true
	t.update(func() { t.seen = observed{firstRequest: t.network.lastID + 1} })
	done := t.catchChoosers()
	defer done()
	err := work(ctx)
	defer t.update(func() { t.announce(ContentChanged) }) // no observer sees what the mouse merely hovers over
	if err == nil {
		t.settle(ctx)
	} else if _, refused := errors.AsType[chrome.Refusal](err); refused && t.acted && strings.Contains(err.Error(), "Detached") {
		t.await(ctx, startLimit, func() bool { return false }) // the reason is on its way
		err = cmp.Or(context.Cause(ctx), err)
	}
	cause := context.Cause(ctx)
	if t.acted && errors.Is(cause, errCutOff) && t.hasClosed(ctx) {
		cause, err = errLeft, nil // the browser detaches before it tells of a tab that an action has closed
	}
	dialog, _ := errors.AsType[*Dialog](cause)
	// What the action caused may keep the browser from confirming it.
	caused := dialog != nil || errors.Is(cause, errLeft) || errors.Is(cause, errPrinting)
	cutOff := errors.Is(cause, errDetached) || errors.Is(cause, errCutOff) || errors.Is(cause, errFlooded) || errors.Is(cause, errCrashed)
	switch {
	case err == nil || t.acted && caused && errors.Is(err, cause):
	case t.acted && cutOff && errors.Is(err, cause):
		return Effects{}, fmt.Errorf("%v. So the action %w", cause, ErrUncertain) //nolint:errorlint // the cause would have it repeated
	default:
		return Effects{}, err
	}

	t.mu.Lock()
	defer t.mu.Unlock()
	s := screen.From(ctx)
	effects := Effects{
		Download: t.seen.download, WantsFile: t.seen.chooser && t.chooser != nil, NewTabs: t.seen.opened, Dialog: t.dialog,
		FailedRequests: t.network.failures(s, t.seen.firstRequest), StillLoading: t.dialog == nil && (t.main.leaving || t.seen.navigated && t.main.parsing),
	}
	for _, message := range screenedMessages(s, t.seen.errors) {
		firstLine, _, _ := strings.Cut(message.Text, "\n")
		effects.ConsoleErrors = append(effects.ConsoleErrors, Clip(firstLine, 300))
	}
	if s.Hides(t.seen.downloadFrom) {
		effects.Download = ""
	}
	if dialog == nil {
		effects.Ended = cause
	}
	if t.seen.unreachable {
		return Effects{}, &NavigationError{t.main.url, cmp.Or(t.seen.netError, "the page could not be loaded")}
	}
	if t.seen.navigated {
		effects.URL = t.main.url
	}
	return effects, nil
}

func (t *Tab) hasClosed(ctx context.Context) bool {
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), startLimit)
	defer cancel()
	_, err := t.describe(ctx)
	_, refused := errors.AsType[chrome.Refusal](err)
	return refused
}

// settle waits for the page to react: for its queued tasks, then for any navigation, new tab or request they began.
func (t *Tab) settle(ctx context.Context) {
	if !peek(t, func() bool { return t.seen.replaced || t.main.leaving }) {
		t.flush(ctx)
	}
	t.awaitNavigation(ctx)
	if peek(t, func() bool { return t.seen.navigated && !t.seen.replaced }) {
		t.flush(ctx) // a change of route looks at first like leaving, which cut the last one short
		t.awaitNavigation(ctx)
	}
	// A link that turns out to be a download ends its navigation before the download is told of.
	t.await(ctx, requestLimit, func() bool { return !t.seen.stayed || t.seen.navigated || t.seen.download != "" })
	t.await(ctx, startLimit, func() bool { return len(t.seen.opened) >= t.seen.opening && len(t.seen.frames) == 0 })
	if !t.quick && peek(t, func() bool { return t.network.fetchedSince(t.seen.firstRequest) }) {
		t.await(ctx, requestLimit, func() bool { return !t.network.fetchingSince(t.seen.firstRequest) || t.main.leaving })
		// One turn hands the page its answer, and the next shows what it made of that.
		t.flush(ctx)
		t.flush(ctx)
		t.awaitNavigation(ctx)
	}
}

// untilLeaving bounds a question to the page, since one that is being left may never answer.
func (t *Tab) untilLeaving(ctx context.Context) (context.Context, context.CancelFunc) {
	ctx, cancel := context.WithTimeout(ctx, startLimit)
	go func() {
		t.await(ctx, startLimit, func() bool { return t.main.leaving })
		cancel()
	}()
	return ctx, cancel
}

// flush lets the page run what it has queued. Its events arrive before the answer does.
func (t *Tab) flush(ctx context.Context) {
	if t.flushed {
		t.flushed = false
		return
	}
	ctx, cancel := t.untilLeaving(ctx)
	defer cancel()
	if t.flushing == nil {
		top, err := t.top(ctx)
		if err != nil {
			return
		}
		t.flushing = new(t.startFlush(top))
	}
	_ = t.flushing.Wait(ctx, nil) // a page that has gone has nothing queued
	t.flushing = nil
}

func (t *Tab) startFlush(top *document) chrome.Pending {
	return t.onAgent(top, "function() { return this.afterQueuedTasks() }", object{"awaitPromise": true})
}

func (t *Tab) awaitNavigation(ctx context.Context) {
	deadline := time.Now().Add(navigationLimit)
	for again := true; again && time.Now().Before(deadline); {
		if !t.await(ctx, startLimit, func() bool { return len(t.seen.requested) == 0 }) {
			t.update(func() { t.seen.requested = nil })
		}
		readable := t.await(ctx, time.Until(deadline), func() bool { return !t.main.leaving && (!t.seen.navigated || !t.main.parsing) })
		// A page may send the tab onwards while it loads.
		onwards := func() bool { return t.main.leaving || slices.Contains(t.seen.requested, t.main.id) }
		t.await(ctx, loadLimit, func() bool { return !readable || !t.seen.navigated || !t.main.loading || onwards() })
		again = readable && ctx.Err() == nil && peek(t, onwards)
	}
}

// AnswerDialog accepts or dismisses the open dialog, and returns it. It is called outside Do.
func (t *Tab) AnswerDialog(ctx context.Context, accept bool, text *string) (dialog *Dialog, effects Effects, err error) {
	err = t.hold(ctx, func(ctx context.Context) error {
		dialog = t.Dialog()
		if dialog == nil {
			return errors.New("no dialog is open in this tab")
		}
		effects, err = t.observe(ctx, func(ctx context.Context) error {
			answer := object{"accept": accept, "promptText": *cmp.Or(text, &dialog.DefaultPrompt)}
			err := t.input("", "Page.handleJavaScriptDialog", answer).Wait(ctx, nil)
			t.await(ctx, startLimit, func() bool { return err != nil || t.dialog != dialog })
			return err
		})
		return err
	})
	return dialog, effects, err
}
