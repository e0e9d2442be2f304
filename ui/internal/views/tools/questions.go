package tools

import (
	"encoding/json"
	"slices"

	"cic/session"
	"cic/session/schema"
	"cic/ui/internal/connection/link"
	"cic/ui/internal/core/view"
	"cic/ui/internal/desktop/clip"
	"cic/ui/internal/display/theme"
	"cic/ui/internal/widgets/form"
	"cic/ui/internal/widgets/form/assist"
	"cic/ui/internal/widgets/overlay"
	"cic/ui/internal/widgets/pager"
)

// questions puts a server's questions to the user, one at a time.
type questions struct {
	waiting []*link.Question
	// open is the one being asked, in a form or, if it is about a URL, in box.
	open *link.Question
	box  overlay.Overlay
	// What the form has taken the place of comes back afterwards.
	covered *draft
	view    view.ID
	focus   view.PaneID
}

// asking reports whether the form is a question's.
func (v *View) asking() bool { return v.questions.open != nil && v.questions.box == nil }

// updateQuestions waits for a pause in the typing, so that keys already on their way cannot answer.
func (v *View) updateQuestions() {
	q := &v.questions
	dismissed := q.box != nil && !v.env.Overlays.Holds(q.box)
	if q.open != nil && (q.open.Withdrawn || dismissed) {
		v.answer("cancel", nil)
	}
	q.waiting = slices.DeleteFunc(q.waiting, func(waiting *link.Question) bool { return waiting.Withdrawn })
	if q.open != nil || len(q.waiting) == 0 || !v.env.Overlays.Idle() {
		return
	}
	q.open, q.waiting = q.waiting[0], q.waiting[1:]
	if q.open.URL != "" {
		v.askToVisit()
	} else {
		v.askInForm()
	}
}

func (v *View) askInForm() {
	q := &v.questions
	q.covered, q.view, q.focus = v.form, v.env.Panes.Active(), v.env.Panes.Focused()
	var defaults []schema.Member
	for _, property := range schema.Parse(q.open.Schema).Properties {
		if property.Default != nil {
			defaults = append(defaults, schema.Member{Key: property.Name, Value: property.Default})
		}
	}
	tool := session.Tool{Name: v.env.Link.Name() + " asks", InputSchema: q.open.Schema}
	// An answer does not pass the guard, which is what fills secrets in, so none is offered.
	assistant := assist.New("", func() assist.Surroundings { return assist.Surroundings{Browser: v.env.Link.Browser()} })
	v.form = &draft{Form: form.New(tool, schema.Object(defaults), assistant), assistant: assistant}
	v.form.Preface = q.open.Message
	v.env.Panes.Show(view.Tools, view.FormPane)
}

// askToVisit shows the whole URL, and never opens it: the browser that cic drives can be read by its agents.
func (v *View) askToVisit() {
	q := &v.questions
	lines := append(pager.Lines(theme.Plain, q.open.Message+"\n", true), pager.Lines(theme.Link, q.open.URL, true)...)
	q.box = overlay.NewText(v.env.Link.Name()+" asks you to open a page", lines).Agreeing("copy the address, and go on", func() {
		clip.Copy(v.env, q.open.URL, "the address")
		v.answer("accept", nil)
	})
	v.env.Overlays.Push(q.box)
}

func (v *View) answer(action string, content json.RawMessage) {
	q := &v.questions
	q.open.Answer(session.Answer{Action: action, Content: content})
	if q.box != nil {
		v.env.Overlays.Dismiss(q.box)
	} else {
		v.form = q.covered
		v.env.Panes.Show(q.view, q.focus)
	}
	q.open, q.box, q.covered = nil, nil, nil
}

// Progress implements view.Worker, which keeps Update coming while a question waits for its moment.
func (v *View) Progress() (line string, working bool) { return "", len(v.questions.waiting) > 0 }
