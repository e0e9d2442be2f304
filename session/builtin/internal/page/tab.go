package page

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"cic/session/builtin/internal/chrome"
	"cic/session/internal/screen"
)

const attachLimit = 10 * time.Second

var (
	errLeft     = errors.New("the tab was closed, or left the group")
	errDetached = errors.New("the browser ended cic's control of the tab; the next call takes it up again")
	errCutOff   = errors.New("the browser ended cic's control of the tab, as it does when a password manager adds a frame; the next call takes it up again")
	errFlooded  = errors.New("the page wrote more to its console than can be passed on, so cic stopped listening; the next call takes the tab up again")
	errPrinting = errors.New("the page waits for the browser's print dialog, which only a person can answer; navigating closes it, and save_pdf prints without it")
	errCrashed  = errors.New("the page has crashed; reload it or go elsewhere")
	errSilent   = errors.New("the page does not answer: it is busy, or shows a dialog that opened before cic attached")
)

// Dialog is an open alert, confirm, prompt or beforeunload box. As an error, it is the reason a call cannot go on.
type Dialog struct {
	Type          string `json:"type"`
	Message       string `json:"message"`
	DefaultPrompt string `json:"defaultPrompt"`

	// from is the address of the frame that opened it.
	from string
}

// Screened returns the dialog, without its words if the screen hides the site that opened it.
func (d *Dialog) Screened(s *screen.Screen) *Dialog {
	if d == nil || !s.Hides(d.from) {
		return d
	}
	return &Dialog{Type: d.Type, Message: "[withheld]"}
}

func (d *Dialog) Error() string {
	return fmt.Sprintf("A dialog is open (%s): %q. Answer it with handle_dialog.", d.Type, d.Message)
}

// Tab drives one tab. Methods that take a context are called inside Do or Act, unless they say otherwise.
type Tab struct {
	pool *Pool
	id   int
	// secret lets an agent pass its refs on to the next.
	secret     string
	group      atomic.Int64
	groupTitle atomic.Pointer[string]
	// stream is set while the tab draws frames for a reader.
	stream  atomic.Pointer[ImageOptions]
	inFront atomic.Bool

	// turn is held by the one call that uses the page. It guards the members down to mu.
	turn    chan struct{}
	nextRef int
	spans   []refSpan
	acted   bool
	// quick says that the action under way is not to wait for the requests that it begins.
	quick     bool
	emulation Emulation
	// flushing is a flush that was sent early. flushed says that the next one is not needed.
	flushing *chrome.Pending
	flushed  bool
	// changedSinceShot says that we may have changed the page since its last screenshot.
	changedSinceShot bool
	// plainPixels says that a CSS pixel was one of the screen's at the last screenshot.
	plainPixels bool

	mu sync.Mutex
	// changed is closed, and replaced, whenever something below has changed.
	changed chan struct{}
	// interrupt ends the call whose turn it is.
	interrupt       context.CancelCauseFunc
	attached, ready bool
	crashed         bool
	// watched says that a client wants to hear of changes to the page.
	watched bool
	// painting says that a screencast keeps the tab painting, and used when the page last needed it.
	painting bool
	used     time.Time
	dialog   *Dialog
	chooser  *chooser
	// catchUntil is when file choosers go back to the desktop. It is zero while they do.
	catchUntil time.Time
	frames     frames
	film       filming
	// sessions maps each frame that runs in a process of its own to its DevTools session.
	sessions  map[string]string
	documents map[string]*document
	// orphans are the documents of the last attachment, until the next has taken over their refs.
	orphans map[string]*document
	// muted says that the console is not listened to, because the page has flooded it or, if hushed, a script may.
	muted, hushed bool
	// printing says that the page waits for the browser's print dialog.
	printing, savingPDF bool
	printStarted        time.Time
	// blanked says that another extension's frame was emptied, which no reply has told yet.
	blanked bool
	// worlds maps a frame to the context in which the page's own scripts run.
	worlds  map[string]pageWorld
	origins map[world]string
	main    mainFrame
	seen    observed
	console []ConsoleMessage
	// heardUntil is when the last attachment ended. The page repeats its messages to the next.
	heardUntil time.Time
	// lastHeard is the time of the last message, which is as far as a flood was listened to.
	lastHeard time.Time
	network   networkLog
	webMCP    webMCP
	mocks     []*Mock
	settings  []setting
}

func newTab(pool *Pool, id, firstRef int) *Tab {
	t := &Tab{pool: pool, id: id, secret: rand.Text(), nextRef: firstRef, turn: make(chan struct{}, 1), changed: make(chan struct{}), interrupt: func(error) {}}
	t.forgetPage()
	return t
}

// ID is the browser's id for the tab.
func (t *Tab) ID() int { return t.id }

// update changes the tab's state and wakes whoever awaits it.
func (t *Tab) update(change func()) {
	t.mu.Lock()
	defer t.mu.Unlock()
	change()
	close(t.changed)
	t.changed = make(chan struct{})
}

// peek reads the tab's state.
func peek[T any](t *Tab, read func() T) T {
	t.mu.Lock()
	defer t.mu.Unlock()
	return read()
}

// await reports whether the condition, which may read the tab's state, came true before the limit or the context's end.
func (t *Tab) await(ctx context.Context, limit time.Duration, condition func() bool) bool {
	timer := time.NewTimer(limit)
	defer timer.Stop()
	for {
		t.mu.Lock()
		met, changed := condition(), t.changed
		t.mu.Unlock()
		if met {
			return true
		}
		select {
		case <-changed:
		case <-timer.C:
			return false
		case <-ctx.Done():
			return false
		}
	}
}

// send starts a DevTools command. The empty session is the tab's own.
func (t *Tab) send(session, method string, params object) chrome.Pending {
	target := object{"tabId": t.id}
	if session != "" {
		target["sessionId"] = session
	}
	return t.pool.link.Send("debugger.sendCommand", target, method, params)
}

func (t *Tab) call(ctx context.Context, session, method string, params object, result any) error {
	if ctx.Err() != nil {
		return context.Cause(ctx)
	}
	return t.send(session, method, params).Wait(ctx, result)
}

func (t *Tab) describe(ctx context.Context) (tab chrome.Tab, err error) {
	err = t.pool.link.Call(ctx, &tab, "tabs.get", t.id)
	return tab, err
}

// hold waits for the tab's turn, and runs work with a context that a dialog, a crash or a detachment ends.
func (t *Tab) hold(ctx context.Context, work func(context.Context) error) error {
	select {
	case t.turn <- struct{}{}:
		defer func() { <-t.turn }()
	case <-ctx.Done():
		return context.Cause(ctx)
	}
	try := func() error {
		ctx, interrupt := context.WithCancelCause(ctx)
		defer interrupt(nil)
		t.update(func() { t.interrupt = interrupt })
		t.acted, t.quick = false, false
		return work(ctx)
	}
	err := try()
	refusal, _ := errors.AsType[chrome.Refusal](err)
	switch {
	case t.acted:
		// Work that has sent input is not repeated, since only its last command is known to have been refused.
		if strings.HasPrefix(string(refusal), "Debugger is not attached") {
			t.detached(errDetached)
			return fmt.Errorf("the browser ended cic's control of the tab, and the call %w", ErrUncertain)
		}
	case lostControl(refusal), errors.Is(err, errCutOff), errors.Is(err, errFlooded):
		t.letGo()
		return try()
	}
	return err
}

// usable attaches, and says why the page cannot be used if it cannot.
func (t *Tab) usable(ctx context.Context) error {
	if err := t.attach(ctx); err != nil {
		return err
	}
	answers := t.await(ctx, attachLimit, func() bool { return t.ready || t.crashed || t.dialog != nil || t.printing })
	return peek(t, func() error {
		switch {
		case t.dialog != nil:
			return t.dialog
		case t.crashed:
			return errCrashed
		case t.printing:
			return errPrinting
		case ctx.Err() == nil && !answers:
			return errSilent
		}
		return context.Cause(ctx)
	})
}

// Do runs work that needs a page able to answer. An open dialog is returned as a *Dialog error.
func (t *Tab) Do(ctx context.Context, work func(context.Context) error) error {
	return t.hold(ctx, func(ctx context.Context) error {
		if err := t.usable(ctx); err != nil {
			return err
		}
		if err := t.admitTab(ctx); err != nil {
			return err
		}
		t.adoptOrphans(ctx)
		t.keepPainting()
		return work(ctx)
	})
}

// StartLogs starts recording the console and the network, if that has not begun. It is called outside Do.
func (t *Tab) StartLogs(ctx context.Context) error {
	if peek(t, func() bool { return t.attached && !t.muted }) {
		return nil
	}
	return t.hold(ctx, func(ctx context.Context) error {
		if err := t.usable(ctx); err != nil {
			return err
		}
		return t.listen(ctx)
	})
}

// Dialog returns the open dialog, or nil. It may be called at any time.
func (t *Tab) Dialog() *Dialog { return peek(t, func() *Dialog { return t.dialog }) }

// Close closes the tab, unless the page asks its user first. It is called outside Do.
func (t *Tab) Close(ctx context.Context) error {
	ctx, cancel := context.WithCancelCause(ctx)
	defer cancel(nil)
	earlier := t.Dialog()
	go func() {
		var asking *Dialog
		if t.await(ctx, attachLimit, func() bool { asking = t.dialog; return asking != nil && asking != earlier }) {
			cancel(asking)
		}
		cancel(errors.New("the tab has not closed; it may be asking for confirmation"))
	}()
	return t.pool.link.Call(ctx, nil, "tabs.remove", t.id)
}
