package page

import (
	"context"
	"time"

	"cic/session/builtin/internal/chrome"
)

// Input works a tab's page with the mouse and the keyboard, fills its fields and answers its file choosers.
type Input struct {
	*conn
	frames   *Frames
	action   *action
	pictures *Pictures

	// mu guards these.
	pointer pointer
	chooser *chooser
	// catchUntil is when file choosers go back to the desktop. It is zero while they do.
	catchUntil time.Time
}

// forgetPage is called with the tab's state locked.
func (in *Input) forgetPage() { in.pointer, in.chooser, in.catchUntil = pointer{}, nil, time.Time{} }

// Hurry has the action under way return without waiting for the requests that it begins.
func (in *Input) Hurry() { in.action.quick = true }

// burst is input sent without waiting in between. The browser keeps its order.
type burst chrome.Burst

func (b burst) wait(ctx context.Context) error { return documentError(chrome.Burst(b).Wait(ctx)) }
