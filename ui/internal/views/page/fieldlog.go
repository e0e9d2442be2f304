package page

import (
	"strings"
	"time"

	"cic/session"
	"cic/session/browser"
	"cic/ui/internal/calls"
	"cic/ui/internal/widgets/form/assist"
)

// fieldLog writes a visit to a field into the log as the steps that would repeat it: most often one, which sets the text.
type fieldLog struct {
	calls *calls.Calls
	// purpose describes an action for a replay and a script.
	purpose func(operation) calls.Purpose

	fill operation
	// page is where the tab was at the start.
	page    string
	started time.Time
	// reply is the bridge's latest, and is nil until a call has worked.
	reply *session.Result
	// logged is the text that the steps so far would leave, and written says that there is such a step.
	logged  string
	written bool
	// moved says that the page has moved the focus to another field, as a row of boxes for a code does.
	private, moved bool
	// arrows are the keys that have chosen in a list since the text was query, and row would click what they chose.
	arrows []string
	query  string
	row    *operation
}

func (l *fieldLog) start(fill operation, text string) {
	l.fill, l.page, l.logged, l.started = fill, l.purpose(fill).Replay.Page, text, time.Now()
}

func (l *fieldLog) arrow(key, text string) {
	if l.arrows == nil {
		l.query = text
	}
	l.arrows = append(l.arrows, key)
}

// summary is the one action that stands for the visit.
func (l *fieldLog) summary(text string, submit bool) browser.Action {
	action := l.fill.Action
	action.Text, action.Private = text, l.private && !assist.NamesSecret(text)
	if submit {
		action.Verb = browser.Submit
	}
	return action
}

func (l *fieldLog) add(b *browser.Browser, op operation, err error) {
	op.Tab = l.fill.Tab
	purpose := l.purpose(op)
	purpose.Replay.Page, purpose.Step.Page = l.page, l.page
	l.calls.Add(b.CallFor(op.Action), purpose, l.started, l.reply, err)
	l.started, l.written = time.Now(), true
}

func (l *fieldLog) press(b *browser.Browser, keys ...string) {
	l.add(b, operation{Action: browser.Action{Verb: browser.Press, Text: strings.Join(keys, " ")}}, nil)
}

// note logs what has been typed since the last step.
func (l *fieldLog) note(b *browser.Browser, text string, submit bool) {
	op := l.fill
	op.Action = l.summary(text, submit)
	switch unchanged := text == l.logged; {
	case l.moved && !unchanged:
		focus := l.fill
		focus.Verb = browser.Focus
		l.add(b, focus, nil)
		l.add(b, operation{Action: browser.Action{Verb: browser.Type, Text: strings.TrimPrefix(text, l.logged), Private: op.Private}}, nil)
	case !unchanged, !l.written && !op.Private:
		l.add(b, op, nil)
		submit = false
	case !l.written: // a password that was there already is not known
		op.Action = l.fill.Action
		op.Verb = browser.Focus
		l.add(b, op, nil)
	}
	if submit {
		l.press(b, "Enter")
	}
	l.logged = text
}

// picked logs the choice of a suggestion, which took the text from one thing to another.
func (l *fieldLog) picked(b *browser.Browser, from, to string) {
	if l.arrows != nil {
		from = l.query
	}
	l.note(b, from, false)
	if l.row != nil { // a click waits for the list to come
		l.add(b, *l.row, nil)
	} else {
		l.press(b, append(l.arrows, "Enter")...)
	}
	l.logged = to
}

func (l *fieldLog) failed(b *browser.Browser, text string, err error) {
	op := l.fill
	op.Action = l.summary(text, false)
	l.add(b, op, err)
}
