package page

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"cic/session/builtin/internal/chrome"
	"cic/session/internal/privacy"
)

// How long an action waits for what it set off. Each wait ends as soon as that has happened.
const (
	startLimit      = 2 * time.Second // for a requested navigation to start, or a tab to open
	navigationLimit = 25 * time.Second
	loadLimit       = 1500 * time.Millisecond // for images and frames, once the document is readable
	requestLimit    = time.Second
	maxReported     = 5
)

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
	// ConsoleGap says that there may have been errors that nobody heard.
	ConsoleGap bool
	Dialog     *Dialog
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
		acted = t.action.acted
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

func (t *Tab) observe(ctx context.Context, work func(context.Context) error) (Effects, error) {
	t.action.start()
	t.Pictures.pageChanged()
	done := t.Input.catchChoosers()
	defer done()
	flooding := false
	defer func() {
		if flooding { // being cut off would spoil the next action
			t.mute()
			_ = t.attach(ctx) // for mocks and emulation; the next call tries again
		}
	}()
	err := work(ctx)
	defer t.update(func() { t.announce(ContentChanged) }) // no observer sees what the mouse merely hovers over
	if err == nil {
		t.action.settle(ctx)
		flooding = t.Logs.catchUp(ctx)
	} else if _, refused := errors.AsType[chrome.Refusal](err); refused && t.action.acted && strings.Contains(err.Error(), "Detached") {
		t.await(ctx, startLimit, func() bool { return false }) // the reason is on its way
		err = cmp.Or(context.Cause(ctx), err)
	}
	cause := context.Cause(ctx)
	if t.action.acted && errors.Is(cause, errCutOff) && t.hasClosed(ctx) {
		cause, err = errLeft, nil // the browser detaches before it tells of a tab that an action has closed
	}
	dialog, _ := errors.AsType[*Dialog](cause)
	// What the action caused may keep the browser from confirming it.
	caused := dialog != nil || errors.Is(cause, errLeft) || errors.Is(cause, errPrinting)
	cutOff := slices.ContainsFunc([]error{errDetached, errCancelled, errCutOff, errFlooded, errCrashed}, func(known error) bool { return errors.Is(cause, known) })
	switch {
	case err == nil || t.action.acted && caused && errors.Is(err, cause):
	case t.action.acted && cutOff && errors.Is(err, cause):
		return Effects{}, fmt.Errorf("%v. So the action %w", cause, ErrUncertain) //nolint:errorlint // the cause would have it repeated
	default:
		return Effects{}, err
	}

	t.mu.Lock()
	defer t.mu.Unlock()
	s := privacy.From(ctx)
	effects := Effects{
		Download: t.action.seen.download, WantsFile: t.action.seen.chooser && t.Input.chooser != nil, NewTabs: t.action.seen.opened, Dialog: t.dialog,
		FailedRequests: t.Logs.network.failures(s, t.Logs.recent.firstRequest), StillLoading: t.dialog == nil && (t.main.leaving || t.action.seen.navigated && t.main.parsing),
	}
	for _, message := range filteredMessages(s, t.Logs.recent.errors) {
		firstLine, _, _ := strings.Cut(message.Text, "\n")
		effects.ConsoleErrors = append(effects.ConsoleErrors, Clip(firstLine, 300))
	}
	effects.ConsoleGap = t.Logs.recent.incomplete
	if s.Hides(t.action.seen.downloadFrom) {
		effects.Download = ""
	}
	if dialog == nil {
		effects.Ended = cause
	}
	if t.action.seen.unreachable {
		return Effects{}, &NavigationError{t.main.url, cmp.Or(t.Logs.recent.netError, "the page could not be loaded")}
	}
	if t.action.seen.navigated {
		effects.URL = t.main.url
	}
	return effects, nil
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
			err := t.action.input("", "Page.handleJavaScriptDialog", answer).Wait(ctx, nil)
			t.await(ctx, startLimit, func() bool { return err != nil || t.dialog != dialog })
			return err
		})
		return err
	})
	return dialog, effects, err
}
