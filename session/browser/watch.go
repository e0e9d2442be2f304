package browser

import (
	"context"
	"errors"
	"math/rand/v2"
	"sync"
	"sync/atomic"
	"time"

	"cic/session"
)

// NoticeKind says what to read again.
type NoticeKind string

// The kinds of notice. Each comment names the read that answers it.
const (
	TabsChanged      NoticeKind = "tabs"      // Group
	OpenTabsChanged  NoticeKind = "openTabs"  // OpenTabs
	PageChanged      NoticeKind = "page"      // Document, Outline, Picture, or the verb ReadText
	LogsChanged      NoticeKind = "logs"      // Entries
	FrameChanged     NoticeKind = "frame"     // Frame
	DialogChanged    NoticeKind = "dialog"    // Prompt
	DownloadsChanged NoticeKind = "downloads" // Downloads
	PageToolsChanged NoticeKind = "pageTools" // PageTools
	ToolsChanged     NoticeKind = "tools"     // the connection's tool list, for a new Browser

	// subscriptionLost comes from a bridge that now serves another browser, or has lost its own connection.
	subscriptionLost NoticeKind = "reset"
	// reminder names the timer that repeats PageChanged.
	reminder NoticeKind = "reminder"
)

// Notice says that something may have changed. Tab is 0 for the kinds that concern no single tab.
type Notice struct {
	Kind NoticeKind
	Tab  int64
}

type notifier interface {
	Notices(receive func(session.Notice)) (stop func())
}

const (
	pollInterval = time.Second
	// pollShare keeps a slow bridge free: the pause before a poll is at least this many times the last one's length.
	pollShare    = 3
	longestRetry = 10 * time.Second
	// reminderInterval repeats a notice of a polled page that no read has followed, as when its tab was blank.
	reminderInterval = 3 * time.Second
)

// Watcher tells when to read again, on a bridge that sends notices and on one that must be polled alike.
//
// The reader sets the pace: after a notice, the next of its kind comes only once that has been read through the same
// Browser. Notices of open tabs, logs and frames begin after the first such read. A read that fails is followed by
// another notice, later each time.
type Watcher struct {
	browser *Browser
	ctx     context.Context
	// id keeps the last call of a watcher that has ended from undoing its successor's.
	id     int32
	pushed bool
	// changed wakes run, which tells the bridge what to watch.
	changed chan struct{}
	// lost says that the bridge has forgotten the subscription, and moved that Page has been given another tab.
	lost, moved atomic.Bool
	tab         atomic.Int64
	done        chan struct{}

	notifying sync.Mutex
	notify    func(Notice)

	mu sync.Mutex
	// timers holds the notice of each kind that is waiting to be sent.
	timers map[NoticeKind]*time.Timer
	// retries holds the last pause of each kind whose reads are failing.
	retries map[NoticeKind]time.Duration
}

// Watch calls notify, which must not block, until ctx ends. It begins with TabsChanged. A browser has one watcher at a time.
func (b *Browser) Watch(ctx context.Context, notify func(Notice)) *Watcher {
	w := &Watcher{
		browser: b, ctx: ctx, notify: notify, id: rand.Int32(), pushed: b.notifier != nil && b.Lacks(subscribe) == "",
		changed: make(chan struct{}, 1), done: make(chan struct{}),
		timers: map[NoticeKind]*time.Timer{}, retries: map[NoticeKind]time.Duration{},
	}
	b.watcher.Store(w)
	go w.run()
	return w
}

// Page watches one tab's page in place of the last, or with 0 none. PageChanged follows, for the first read.
func (w *Watcher) Page(tab int64) {
	if w.tab.Swap(tab) != tab {
		w.moved.Store(true)
		w.wake()
	}
}

// Wait returns once the watcher's context has ended and notify will not be called again.
func (w *Watcher) Wait() { <-w.done }

func (w *Watcher) wake() {
	select {
	case w.changed <- struct{}{}:
	default:
	}
}

func (w *Watcher) run() {
	defer close(w.done)
	defer w.stop()
	if w.browser.awaitsBrowser() {
		w.awaitBrowser()
	}
	if !w.browser.Recognised() {
		return
	}
	if w.pushed {
		stop := w.browser.notifier.Notices(w.receive)
		defer stop()
	}
	var told watching
	defer w.unwatch(&told)
	w.lost.Store(true)
	for pause := time.Duration(0); ; {
		var retry <-chan time.Time
		if err := w.tell(&told); err != nil {
			pause = nextRetry(pause)
			retry = time.After(pause)
		}
		select {
		case <-w.ctx.Done():
			return
		case <-w.changed:
			pause = 0
		case <-retry:
		}
	}
}

func nextRetry(last time.Duration) time.Duration {
	return min(2*max(last, pollInterval/2), longestRetry)
}

func (w *Watcher) awaitBrowser() {
	for tick := time.Tick(3 * pollInterval); w.ctx.Err() == nil; {
		if w.browser.Arrived(w.ctx) {
			w.send(ToolsChanged, 0)
		}
		select {
		case <-w.ctx.Done():
		case <-tick:
		}
	}
}

// watching is what the bridge has been told.
type watching struct {
	subscribed bool
	tab        int64
}

// tell brings the bridge up to date. It asks for a read even if that fails, so that the reader learns why.
func (w *Watcher) tell(told *watching) (err error) {
	if w.lost.Swap(false) {
		*told = watching{}
	}
	if !told.subscribed {
		err = w.call(w.ctx, Action{Verb: subscribe})
		told.subscribed = err == nil
		w.send(TabsChanged, 0)
		if w.pushed && err == nil {
			w.send(OpenTabsChanged, 0) // a reading from before the subscription is followed by no notice
		}
	}
	moved := w.moved.Swap(false) // perhaps there and back
	tab := w.tab.Load()
	if tab == told.tab && !moved {
		return err
	}
	action := Action{Verb: watchPage, Tab: tab}
	if tab == 0 {
		action.Verb = unwatchPage
	}
	err = errors.Join(err, w.call(w.ctx, action))
	if err == nil {
		told.tab = tab
	}
	w.send(PageChanged, tab)
	return err
}

func (w *Watcher) call(ctx context.Context, action Action) error {
	if !w.pushed || w.browser.Lacks(action.Verb) != "" {
		return nil
	}
	action.Poll, action.watcher = true, w.id
	_, err := w.browser.do(ctx, action)
	return err
}

func (w *Watcher) unwatch(told *watching) {
	if told.tab == 0 {
		return
	}
	ctx, cancel := context.WithTimeout(context.WithoutCancel(w.ctx), pollInterval)
	defer cancel()
	_ = w.call(ctx, Action{Verb: unwatchPage}) // the end of the connection does the same
}

func (w *Watcher) stop() {
	w.browser.watcher.CompareAndSwap(w, nil)
	w.notifying.Lock()
	w.notify = func(Notice) {}
	w.notifying.Unlock()
	w.mu.Lock()
	defer w.mu.Unlock()
	for _, timer := range w.timers {
		timer.Stop()
	}
}

func (w *Watcher) receive(notice session.Notice) {
	if kind := NoticeKind(notice.Kind); kind == subscriptionLost {
		w.lost.Store(true)
		w.wake()
	} else {
		w.send(kind, notice.Tab)
	}
}

func (k NoticeKind) ofPage() bool { return k == PageChanged || k == LogsChanged || k == FrameChanged }

func (w *Watcher) send(kind NoticeKind, tab int64) {
	otherPage := kind.ofPage() && (tab == 0 || tab != w.tab.Load())
	if w.ctx.Err() != nil || otherPage {
		return
	}
	w.mu.Lock()
	w.dropTimer(kind)
	if kind == PageChanged && !w.pushes(kind) {
		w.sendLater(reminder, tab, reminderInterval)
	}
	w.mu.Unlock()
	w.notifying.Lock()
	defer w.notifying.Unlock()
	w.notify(Notice{kind, tab})
}

// sendLater replaces the timer of that kind. Like dropTimer, it is called with mu held.
func (w *Watcher) sendLater(kind NoticeKind, tab int64, delay time.Duration) {
	w.dropTimer(kind)
	sent := kind
	if kind == reminder {
		sent = PageChanged
	}
	w.timers[kind] = time.AfterFunc(delay, func() { w.send(sent, tab) })
}

func (w *Watcher) dropTimer(kind NoticeKind) {
	if timer := w.timers[kind]; timer != nil {
		timer.Stop()
		delete(w.timers, kind)
	}
}

// pushes reports whether the bridge itself sends notices of that kind.
func (w *Watcher) pushes(kind NoticeKind) bool {
	switch {
	case kind == FrameChanged:
		return w.pushed && w.browser.Lacks(ReadFrame) == ""
	case kind.ofPage():
		return w.pushed && w.browser.Lacks(watchPage) == ""
	default:
		return w.pushed
	}
}

func kindReadBy(verb Verb) NoticeKind {
	switch verb {
	case listTabs:
		return TabsChanged
	case listOpenTabs:
		return OpenTabsChanged
	case readDocument, readPatch, ReadOutline, ReadText, Screenshot:
		return PageChanged
	case ReadConsole, ReadNetwork:
		return LogsChanged
	case ReadFrame:
		return FrameChanged
	case ReadDownloads:
		return DownloadsChanged
	case ReadPageTools:
		return PageToolsChanged
	default:
		return ""
	}
}

// begin is told of each action, and returns what to call at its end. It may be called on a nil watcher.
func (w *Watcher) begin(action Action) (finished func(error)) {
	kind, started := kindReadBy(action.Verb), time.Now()
	switch {
	case w == nil:
	case !action.Verb.onlyReads():
		return func(error) { w.acted(action.Tab) }
	case kind != "" && (!kind.ofPage() || action.Tab == w.tab.Load()):
		if kind == PageChanged {
			w.mu.Lock()
			defer w.mu.Unlock()
			w.dropTimer(reminder)
		}
		return func(err error) { w.finishedRead(Notice{kind, action.Tab}, time.Since(started), err) }
	}
	return func(error) {}
}

// acted stands in for the notices that a polled bridge does not send.
func (w *Watcher) acted(tab int64) {
	for _, notice := range []Notice{{TabsChanged, 0}, {PageChanged, tab}} {
		if !w.pushes(notice.Kind) {
			w.send(notice.Kind, notice.Tab)
		}
	}
}

// finishedRead plans the next notice, unless the bridge will send it.
func (w *Watcher) finishedRead(read Notice, took time.Duration, err error) {
	w.mu.Lock()
	defer w.mu.Unlock()
	pause := max(pollInterval, pollShare*took)
	if err != nil {
		pause = nextRetry(w.retries[read.Kind])
		w.retries[read.Kind] = pause
	} else {
		delete(w.retries, read.Kind)
	}
	// Others read the tabs too, as an adoption does, and must not put off the notice for ever.
	planned := !read.Kind.ofPage() && w.timers[read.Kind] != nil
	if !planned && (err != nil || !w.pushes(read.Kind)) {
		w.sendLater(read.Kind, read.Tab, pause)
	}
}
