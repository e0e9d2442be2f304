package page

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"time"

	"cic/session/builtin/internal/chrome"
)

const pollInterval = 20 * time.Millisecond

// poll calls try until it is done or fails, and reports false if the limit passes first.
func poll(ctx context.Context, limit time.Duration, try func() (bool, error)) (bool, error) {
	deadline := time.Now().Add(limit)
	for tick := time.Tick(pollInterval); ; {
		if done, err := try(); done || err != nil || time.Now().After(deadline) {
			return done, err
		}
		select {
		case <-ctx.Done():
			return false, context.Cause(ctx)
		case <-tick:
		}
	}
}

// Navigate goes to a URL, "back", "forward" or "reload". With force, no dialog holds it up. It is called outside Do.
func (t *Tab) Navigate(ctx context.Context, target string, force bool) (Effects, error) {
	if force && t.Dialog() != nil {
		if _, _, err := t.AnswerDialog(ctx, false, nil); err != nil {
			return Effects{}, err
		}
	}
	var effects Effects
	err := t.hold(ctx, func(ctx context.Context) (err error) {
		if dialog := t.Dialog(); dialog != nil {
			return dialog
		}
		effects, err = t.navigate(ctx, target)
		return err
	})
	if err == nil && effects.Dialog != nil && effects.Dialog.Type == "beforeunload" {
		if !force {
			return Effects{}, fmt.Errorf("the page asks before it is left. %w", effects.Dialog)
		}
		_, effects, err = t.AnswerDialog(ctx, true, nil)
	}
	return effects, err
}

// Search looks words up with the browser's own search engine. It is called outside Do.
func (t *Tab) Search(ctx context.Context, words string) (effects Effects, err error) {
	err = t.hold(ctx, func(ctx context.Context) error {
		if dialog := t.Dialog(); dialog != nil {
			return dialog
		}
		if err := t.attachToLeave(ctx, true); err != nil {
			return err
		}
		effects, err = t.observe(ctx, func(ctx context.Context) error {
			t.action.acted = true
			t.update(func() { t.action.seen.expect(t.main.id, true) })
			err := t.pool.link.Call(ctx, nil, "search.query", object{"text": words, "tabId": t.id})
			if err == nil {
				t.action.awaitNavigation(ctx)
			}
			return err
		})
		return err
	})
	return effects, err
}

// attachToLeave takes control of a tab that is about to navigate. If no extension may attach to the page that it
// shows, then with stepOff set it goes to a blank one first.
func (t *Tab) attachToLeave(ctx context.Context, stepOff bool) error {
	// On one of its warning pages the browser refuses every command, though the tab still counts as attached.
	if peek(t.conn, func() bool { return t.main.failed }) && t.call(ctx, "", "Page.getNavigationHistory", nil, nil) != nil {
		t.letGo()
	}
	err := t.attach(ctx)
	if _, refused := errors.AsType[chrome.Refusal](err); refused && stepOff {
		_, err = t.load(ctx, "about:blank")
		if err == nil {
			err = t.attach(ctx)
		}
	}
	if err == nil {
		t.await(ctx, startLimit, func() bool { return t.ready || t.crashed }) // a page that hangs can still be left
	}
	return err
}

// browserPage reports whether the debugger may not navigate to the URL.
func browserPage(url string) bool {
	scheme, _, found := strings.Cut(url, ":")
	isAboutPage := scheme == "about" && !strings.HasPrefix(url, "about:blank")
	return found && scheme != "file" && (!loads(url) || isAboutPage)
}

func (t *Tab) navigate(ctx context.Context, target string) (Effects, error) {
	if browserPage(target) {
		return t.load(ctx, target)
	}
	err := t.attachToLeave(ctx, strings.Contains(target, ":"))
	_, refused := errors.AsType[chrome.Refusal](err)
	steps := map[string]int{"back": -1, "forward": 1}[target]
	switch {
	case refused && target == "back":
		// The extension API's Back passes over pages that no person has touched. Stepping off adds an entry instead.
		steps, err = -2, t.attachToLeave(ctx, true)
	case refused && !strings.Contains(target, ":"):
		return t.load(ctx, target)
	}
	if err != nil {
		return Effects{}, err
	}
	return t.observe(ctx, func(ctx context.Context) error {
		switch target {
		case "reload":
			return t.startNavigation(ctx, "Page.reload", nil)
		case "back", "forward":
			return t.traverse(ctx, target, steps)
		default:
			return t.goTo(ctx, target)
		}
	})
}

func (t *Tab) goTo(ctx context.Context, url string) error {
	limited, cancel := context.WithTimeoutCause(ctx, navigationLimit, &NavigationError{url, fmt.Sprintf("no answer within %v", navigationLimit)})
	defer cancel()
	var reply struct {
		ErrorText, LoaderID string
		IsDownload          bool
	}
	err := t.action.input("", "Page.navigate", object{"url": url, "transitionType": "typed"}).Wait(limited, &reply)
	if _, refused := errors.AsType[chrome.Refusal](err); refused {
		return &NavigationError{url, err.Error()}
	}
	if err != nil {
		if ctx.Err() == nil {
			t.send("", "Page.stopLoading", nil) // until then, the old page would not answer either
		}
		return err
	}
	// The answer comes before the commit. An aborted navigation has none, and a jump within the document no loader.
	if reply.ErrorText != "net::ERR_ABORTED" || reply.IsDownload {
		t.await(ctx, attachLimit, func() bool {
			inDocument := reply.LoaderID == "" && t.main.url == url
			return t.action.seen.navigated || t.action.seen.download != "" || inDocument
		})
	}
	if reply.ErrorText != "" && !reply.IsDownload {
		return &NavigationError{url, reply.ErrorText}
	}
	return nil
}

func (t *Tab) traverse(ctx context.Context, direction string, steps int) error {
	var history struct {
		CurrentIndex int
		Entries      []struct{ ID int }
	}
	if err := t.call(ctx, "", "Page.getNavigationHistory", nil, &history); err != nil {
		return err
	}
	i := history.CurrentIndex + steps
	if i < 0 || i >= len(history.Entries) {
		return fmt.Errorf("there is no page to go %s to", direction)
	}
	return t.startNavigation(ctx, "Page.navigateToHistoryEntry", object{"entryId": history.Entries[i].ID})
}

// startNavigation sends a command that answers before the navigation it causes has begun.
func (t *Tab) startNavigation(ctx context.Context, method string, params object) error {
	t.update(func() { t.action.seen.expect(t.main.id, true) })
	err := t.action.input("", method, params).Wait(ctx, nil)
	if err == nil {
		t.action.awaitNavigation(ctx)
	}
	return err
}

// load navigates without the debugger, to or from a page that it may not see.
func (t *Tab) load(ctx context.Context, url string) (Effects, error) {
	t.update(func() { t.interrupt = func(error) {} }) // losing the debugger is expected
	before, _ := t.describe(ctx)                      // if the tab has gone, the next call says so
	call, args := "tabs.update", []any{t.id, object{"url": url}}
	step, isStep := map[string]string{"forward": "tabs.goForward", "reload": "tabs.reload"}[url]
	if isStep {
		call, args = step, args[:1]
	}
	if err := t.pool.link.Call(ctx, nil, call, args...); err != nil {
		return Effects{}, &NavigationError{url, err.Error()}
	}
	var tab chrome.Tab
	arrived, err := poll(ctx, attachLimit, func() (done bool, err error) {
		tab, err = t.describe(ctx)
		return t.Dialog() != nil || tab.Status == "complete" && tab.PendingURL == "", err
	})
	if effects := (Effects{Dialog: t.Dialog()}); effects.Dialog != nil {
		return effects, err
	}
	stayed := tab.URL == before.URL && !strings.HasPrefix(tab.URL, url)
	wentOn := err == nil && arrived && !isStep
	if wentOn && stayed {
		err = &NavigationError{url, "the browser stayed where it was"}
	}
	return Effects{URL: tab.Address(), StillLoading: !arrived}, err
}
