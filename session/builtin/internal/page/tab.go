package page

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"strings"
	"time"

	"cic/session/browser"
	"cic/session/builtin/internal/chrome"
	"cic/session/internal/privacy"
)

const attachLimit = 10 * time.Second

var (
	errLeft      = errors.New("the tab was closed, or left the group")
	errDetached  = errors.New("the browser ended cic's control of the tab; the next call takes it up again")
	errCancelled = errors.New("the person has pressed Cancel on the browser's debugging bar, which pauses this client until they resume it")
	errCutOff    = errors.New("the browser ended cic's control of the tab, as it does when a password manager adds a frame; the next call takes it up again")
	errFlooded   = errors.New("the page wrote more to its console than can be passed on, so cic stopped listening; the next call takes the tab up again")
	errPrinting  = errors.New("the page waits for the browser's print dialog, which only a person can answer; navigating closes it, and save_pdf prints without it")
	errCrashed   = errors.New("the page has crashed; reload it or go elsewhere")
	errSilent    = errors.New("the page does not answer: it is busy, or shows a dialog that opened before cic attached")
)

// Dialog is an open alert, confirm, prompt or beforeunload box. As an error, it is the reason a call cannot go on.
type Dialog struct {
	browser.Dialog

	// from is the address of the frame that opened it.
	from string
}

// Filtered returns the dialog, without its words if the filter hides the site that opened it.
func (d *Dialog) Filtered(s *privacy.Filter) *Dialog {
	if d == nil || !s.Hides(d.from) {
		return d
	}
	return &Dialog{Dialog: browser.Dialog{Type: d.Type, Message: "[withheld]"}}
}

func (d *Dialog) Error() string {
	return fmt.Sprintf("A dialog is open (%s): %q. Answer it with handle_dialog.", d.Type, d.Message)
}

// Tab drives one tab. It attaches, takes turns, navigates and runs scripts, and leaves the rest to its parts. Their
// methods that take a context are called inside Do or Act, like its own, unless they say otherwise.
type Tab struct {
	*conn
	Frames    *Frames
	Reader    *Reader
	Input     *Input
	Logs      *Logs
	Pictures  *Pictures
	PageTools *PageTools
	Standing  *Standing
	action    *action

	// emulation is guarded by the turn, and the rest by mu.
	emulation Emulation
	// printing says that the page waits for the browser's print dialog.
	printing, savingPDF bool
	printStarted        time.Time
	// blanked says that another extension's frame was emptied, which no reply has told yet.
	blanked  bool
	mocks    []*Mock
	fetches  []*Fetch
	settings []setting
}

func newTab(pool *Pool, id, firstRef int) *Tab {
	c := &conn{pool: pool, id: id, turn: make(chan struct{}, 1), changed: make(chan struct{}), interrupt: func(error) {}}
	frames, logs := &Frames{conn: c, secret: rand.Text(), nextRef: firstRef}, &Logs{conn: c}
	pictures, action := &Pictures{conn: c, frames: frames}, &action{conn: c, frames: frames, logs: logs}
	t := &Tab{
		conn: c, Frames: frames, Logs: logs, Pictures: pictures, action: action,
		Reader:    &Reader{conn: c, frames: frames},
		Input:     &Input{conn: c, frames: frames, action: action, pictures: pictures},
		Standing:  &Standing{conn: c},
		PageTools: &PageTools{conn: c, frames: frames, action: action},
	}
	t.forgetPage()
	return t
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
		t.action.acted, t.action.quick = false, false
		return work(ctx)
	}
	err := try()
	refusal, _ := errors.AsType[chrome.Refusal](err)
	switch {
	case t.action.acted:
		// Work that has sent input is not repeated, since only its last command is known to have been refused.
		if strings.HasPrefix(string(refusal), "Debugger is not attached") {
			t.detached(errDetached)
			return fmt.Errorf("the browser ended cic's control of the tab, and the call %w", ErrUncertain)
		}
		if strings.HasPrefix(string(refusal), noAttaching) {
			return t.explainRefusal(ctx, err)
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
	return peek(t.conn, func() error {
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
		t.Frames.adoptOrphans(ctx)
		t.Pictures.keepPainting()
		return work(ctx)
	})
}

// StartLogs starts recording the console and the network, if that has not begun. It is called outside Do.
func (t *Tab) StartLogs(ctx context.Context) error {
	if peek(t.conn, func() bool { return t.attached && !t.muted }) {
		return nil
	}
	return t.hold(ctx, func(ctx context.Context) error {
		if err := t.usable(ctx); err != nil {
			return err
		}
		return t.Logs.listen(ctx)
	})
}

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
