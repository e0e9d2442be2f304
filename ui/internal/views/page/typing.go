package page

import (
	"cmp"
	"context"
	"crypto/rand"
	"errors"
	"strings"

	"cic/session"
	"cic/session/browser"
	"cic/session/browser/stroke"
	"cic/session/guard"
	"cic/ui/internal/connection/link"
	"cic/ui/internal/core/view"
	"cic/ui/internal/widgets/input"
	"cic/ui/internal/widgets/overlay"
)

const secretOpening = "{{secret:"

var errDropped = session.NotSent.Errorf("an earlier action failed")

// typing is one visit to a text field, whose keys reach the page as they are pressed. typingkeys.go says what each does.
type typing struct {
	env   view.Env
	panes *panes
	actor *actor
	feed  *feed
	hooks typingHooks

	mode *overlay.Mode
	// field is the one that was entered, and fill the action that would set it.
	field target
	fill  operation
	// focus is where the keys go now. A page may move it on.
	focus stroke.Field
	// draft follows the keys. It is shown where the browser tells no caret, and offered if the keys do not arrive.
	draft *input.Editor
	// swapped is the text that Ctrl-Z brings back.
	swapped string
	offers  offers
	log     fieldLog
	stepID  string

	// waiting is the strokes whose job has not begun, so that more can join them. jobs counts those not yet ended.
	waiting *[]stroke.Stroke
	jobs    int
	// literal is set after Ctrl-V, and over once no more strokes may be sent.
	literal, over bool
	// ended says that the last key was one that often ends a field, such as Enter.
	ended bool
}

// typingHooks are the ways out of a field.
type typingHooks struct {
	// goOn moves to the form's next control or its last.
	goOn func(direction int)
	// failed takes a text that may not have reached the page. open says that the user is still typing it.
	failed func(text string, open bool, err error)
}

// start focuses the field. at is as in a stroke.
func (t *typing) start(at int) {
	t.stepID, t.focus = rand.Text(), stroke.Field{Ref: t.field.Ref, Value: t.field.Value, Password: t.field.IsPassword()}
	t.draft = input.New(t.field.Value)
	if t.focus.Password {
		t.draft.SetText("")
	}
	t.draft.Masked, t.swapped = t.focus.Password, t.draft.Text()
	t.log.start(t.fill, t.draft.Text())
	// What the guard has hidden in the text is a password, and editing may uncover a part of it.
	t.log.private = t.focus.Password || strings.Contains(t.field.Value, guard.HiddenPassword)
	t.mode = &overlay.Mode{Name: "EDIT", Handle: t.key, Box: t.box, Chords: true, LeftByMouse: true, Private: t.focus.Password}
	t.env.Overlays.Push(t.mode)
	t.send(stroke.Stroke{Kind: stroke.Focus, At: at})
}

func (t *typing) open() bool { return t != nil && t.env.Overlays.Holds(t.mode) }

// send joins what is typed while the bridge is busy into one call, so that typing keeps up.
func (t *typing) send(s stroke.Stroke) {
	if t.waiting == nil {
		strokes := []stroke.Stroke{s}
		t.waiting = &strokes
		t.enqueue(func() []stroke.Stroke {
			if t.waiting == &strokes {
				t.waiting = nil
			}
			return strokes
		}, nil)
		return
	}
	strokes := *t.waiting
	if last := &strokes[len(strokes)-1]; last.Kind == stroke.Type && s.Kind == stroke.Type {
		last.Text += s.Text
	} else {
		*t.waiting = append(strokes, s)
	}
}

// withoutPlaceholders parts each one, so that the guard leaves it as it is. The field is set whole when it is left.
func withoutPlaceholders(strokes []stroke.Stroke) (parted []stroke.Stroke) {
	for _, s := range strokes {
		for at := strings.Index(s.Text, secretOpening); at >= 0; at = strings.Index(s.Text, secretOpening) {
			parted, s.Text = append(parted, stroke.Stroke{Kind: s.Kind, Text: s.Text[:at+1]}), s.Text[at+1:]
		}
		parted = append(parted, s)
	}
	return parted
}

// enqueue makes a job of the strokes that plan gives when its turn has come. then follows if they have worked.
func (t *typing) enqueue(plan func() []stroke.Stroke, then func(browser.Report)) {
	l := t.env.Link
	if reason := l.NeedsBridge(); reason != "" {
		t.fail(session.NotSent.Errorf("%s", reason))
		return
	}
	var run func(context.Context) func()
	t.jobs++
	l.Jobs().Enqueue(&link.Job{
		Label: "Typing", Dropped: func() { t.fail(errDropped) }, Run: func(ctx context.Context) func() { return run(ctx) },
		Check: func() error {
			run = t.prepare(withoutPlaceholders(plan()), then)
			return nil
		},
	})
}

func (t *typing) prepare(strokes []stroke.Stroke, then func(browser.Report)) func(context.Context) func() {
	if t.over || strokes == nil {
		return func(context.Context) func() { return func() { t.done(then, browser.Report{}) } }
	}
	b, kind := t.env.Link.Browser(), strokes[len(strokes)-1].Kind
	acts := kind == stroke.Commit || kind == stroke.Submit || kind == stroke.Pick
	step := &session.Step{ID: t.stepID, As: b.CallFor(t.log.summary(t.draft.Text(), kind == stroke.Submit)), Last: acts && kind != stroke.Pick || kind == stroke.Leave}
	action := browser.Action{Tab: t.fill.Tab, Ref: cmp.Or(t.focus.Ref, t.field.Ref), PageURL: t.fill.PageURL, Private: t.focus.Password, Step: step}
	read := t.feed.reader(!acts, acts)
	t.feed.actions++
	return func(ctx context.Context) func() {
		field, report, err := b.Stroke(ctx, action, strokes)
		r := reading{version: version{dialog: report.Dialog}}
		if err == nil && report.Dialog == nil && !report.WantsFile {
			r = read(ctx)
		}
		return func() {
			if err == nil {
				t.follow(field, report)
			}
			t.show(r, step.Last)
			t.actor.asked(action.Tab, r.dialog, report.WantsFile)
			if err != nil && report.Dialog == nil {
				t.fail(err)
				return
			}
			t.done(then, report)
		}
	}
}

func (t *typing) done(then func(browser.Report), report browser.Report) {
	t.jobs--
	if then != nil && !t.over {
		then(report)
	}
}

// follow takes in where the keys have gone, and what the page has made of them.
func (t *typing) follow(field stroke.Field, report browser.Report) {
	t.log.reply = report.Result
	t.log.moved = t.log.moved || field.Ref != "" && field.Ref != t.field.Ref
	t.log.private = t.log.private || field.Password
	t.mode.Private = t.mode.Private || field.Password
	t.focus = field
	caughtUp := t.waiting == nil && field.Ref == t.field.Ref && !t.log.moved
	if caughtUp && !field.Password && !keepsAs(t.field.Type, t.draft.Text(), field.Value) {
		t.draft.SetText(field.Value)
	}
}

func (t *typing) show(r reading, last bool) {
	t.panes.reader.Typing = t.open() && !last
	t.panes.reader.Acted(t.field.Ref)
	t.feed.throttle.reset()
	if r.number != 0 {
		t.feed.show(r)
	}
}

// fail ends the visit. The keyboard goes to a prompt with the text, so that nothing is lost or runs as commands.
func (t *typing) fail(err error) {
	if t.over {
		return
	}
	wasOpen := t.open()
	t.over = true
	t.env.Overlays.Dismiss(t.mode)
	t.env.Overlays.DropHeld()
	if !errors.Is(err, errDropped) {
		t.env.Link.Jobs().DropWaiting()
	}
	t.log.failed(t.env.Link.Browser(), t.draft.Text(), err)
	t.hooks.failed(t.draft.Text(), wasOpen, err)
}

// leave ends the visit with a stroke, once the keys before it have arrived. then, if set, follows.
func (t *typing) leave(kind stroke.Kind, then func()) {
	before, tabsBefore := t.panes.url(), len(t.env.Link.Group())
	t.waiting = nil
	if t.mustSetWhole() {
		t.setWhole(kind, t.draft.Text(), then)
		return
	}
	var text string
	t.enqueue(func() []stroke.Stroke {
		end := stroke.Stroke{Kind: kind}
		if text = t.draft.Text(); t.field.IsPassword() && !strings.Contains(text, secretOpening) {
			end.Text = text
		}
		return []stroke.Stroke{end}
	}, func(report browser.Report) {
		t.over = true
		t.log.note(t.env.Link.Browser(), text, kind == stroke.Submit)
		if done := doneBy(kind); done != "" {
			t.env.Link.Report(nil, done+t.field.name()+t.actor.consequences(report, before, tabsBefore))
		}
		if then != nil {
			then()
		}
	})
}

func doneBy(kind stroke.Kind) string {
	return map[stroke.Kind]string{stroke.Commit: "Set ", stroke.Submit: "Set and submitted "}[kind]
}

// mustSetWhole reports whether the text names a secret, which the guard fills in only when it is sent whole.
func (t *typing) mustSetWhole() bool {
	_, rest, opens := strings.Cut(t.draft.Text(), secretOpening)
	return opens && strings.Contains(rest, "}}")
}

// setWhole ends the visit by replacing the field's text.
func (t *typing) setWhole(kind stroke.Kind, text string, then func()) {
	op := t.fill
	op.Action, op.done = t.log.summary(text, kind == stroke.Submit), cmp.Or(doneBy(kind), "Set ")+t.field.name()
	t.afterKeys(func() operation {
		t.draft.SetText(text)
		op.Step = &session.Step{ID: t.stepID, As: t.env.Link.Browser().CallFor(op.Action), Last: true}
		return op
	}, func() {
		t.over = true
		t.log.add(t.env.Link.Browser(), op, nil)
		if then != nil {
			then()
		}
	})
}

// afterKeys carries out an ordinary action once the keys before it have arrived.
func (t *typing) afterKeys(plan func() operation, then func()) {
	t.waiting = nil
	t.enqueue(func() []stroke.Stroke { return nil }, func(browser.Report) {
		op := plan()
		t.jobs++
		op.then, op.failed = func() { t.done(func(browser.Report) { then() }, browser.Report{}) }, t.fail
		t.actor.doNext(op)
	})
}
