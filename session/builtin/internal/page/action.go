package page

import (
	"context"
	"slices"
	"time"

	"cic/session/builtin/internal/chrome"
)

// action is the one that is under way in a tab: whether it has reached the page, and what the page has done since.
type action struct {
	*conn
	frames *Frames
	logs   *Logs

	// The turn guards these.
	acted bool
	// quick says that the action is not to wait for the requests that it begins.
	quick bool
	// flushing is a flush that was sent early. flushed says that the next one is not needed.
	flushing *chrome.Pending
	flushed  bool

	// seen is guarded by mu.
	seen observed
}

func (a *action) start() {
	a.acted = false
	a.flushAgain()
	a.update(func() {
		a.seen = observed{}
		a.logs.startAction()
	})
}

// flushAgain forgets a flush that was sent early, since the page has more to do.
func (a *action) flushAgain() { a.flushing, a.flushed = nil, false }

// observed is what the tab has done since the current action began.
type observed struct {
	// requested frames are about to navigate, and frames holds those of them, below the top, that now load.
	requested, frames []string
	// replaced says that the navigation brought a new document.
	navigated, replaced, unreachable bool
	// stayed says that a navigation ended with no new document.
	stayed, chooser        bool
	download, downloadFrom string
	opening                int
	opened                 []int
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

// input sends a command that acts on the page. From then on, a dialog or a closed tab is a result and no failure.
func (a *action) input(session, method string, params object) chrome.Pending {
	a.acted, a.flushed = true, false
	return a.send(session, method, params)
}

// settle waits for the page to react: for its queued tasks, then for any navigation, new tab or request they began.
func (a *action) settle(ctx context.Context) {
	if !peek(a.conn, func() bool { return a.seen.replaced || a.main.leaving }) {
		a.flush(ctx)
	}
	a.awaitNavigation(ctx)
	if peek(a.conn, func() bool { return a.seen.navigated && !a.seen.replaced }) {
		a.flush(ctx) // a change of route looks at first like leaving, which cut the last one short
		a.awaitNavigation(ctx)
	}
	// A link that turns out to be a download ends its navigation before the download is told of.
	a.await(ctx, requestLimit, func() bool { return !a.seen.stayed || a.seen.navigated || a.seen.download != "" })
	a.await(ctx, startLimit, func() bool { return len(a.seen.opened) >= a.seen.opening && len(a.seen.frames) == 0 })
	if !a.quick && peek(a.conn, func() bool { return a.logs.network.fetchedSince(a.logs.recent.firstRequest) }) {
		a.await(ctx, requestLimit, func() bool { return !a.logs.network.fetchingSince(a.logs.recent.firstRequest) || a.main.leaving })
		// One turn hands the page its answer, and the next shows what it made of that.
		a.flush(ctx)
		a.flush(ctx)
		a.awaitNavigation(ctx)
	}
}

// flush lets the page run what it has queued. Its events arrive before the answer does.
func (a *action) flush(ctx context.Context) {
	if a.flushed {
		a.flushed = false
		return
	}
	ctx, cancel := a.untilLeaving(ctx, startLimit)
	defer cancel()
	if a.flushing == nil {
		top, err := a.frames.top(ctx)
		if err != nil {
			return
		}
		a.flushing = new(a.startFlush(top))
	}
	_ = a.flushing.Wait(ctx, nil) // a page that has gone has nothing queued
	a.flushing = nil
}

func (a *action) startFlush(top *document) chrome.Pending {
	return a.frames.onAgent(top, "function() { return this.afterQueuedTasks() }", object{"awaitPromise": true})
}

func (a *action) awaitNavigation(ctx context.Context) {
	deadline := time.Now().Add(navigationLimit)
	for again := true; again && time.Now().Before(deadline); {
		if !a.await(ctx, startLimit, func() bool { return len(a.seen.requested) == 0 }) {
			a.update(func() { a.seen.requested = nil })
		}
		readable := a.await(ctx, time.Until(deadline), func() bool { return !a.main.leaving && (!a.seen.navigated || !a.main.parsing) })
		// A page may send the tab onwards while it loads.
		onwards := func() bool { return a.main.leaving || slices.Contains(a.seen.requested, a.main.id) }
		a.await(ctx, loadLimit, func() bool { return !readable || !a.seen.navigated || !a.main.loading || onwards() })
		again = readable && ctx.Err() == nil && peek(a.conn, onwards)
	}
}
