package page

import (
	"cmp"
	"fmt"

	"cic/session/internal/privacy"
)

// StandingAnswer is given to a tab's dialogs as they open.
type StandingAnswer struct {
	Accept bool
	// Text is for a prompt, which otherwise gets its default.
	Text *string
	// Leave also accepts the question whether to leave a page, which loses what is unsaved there.
	Leave bool
	// Filter is that of the call which gave the answer. The dialogs of sites that it hides are left open.
	Filter *privacy.Filter
	// Paused reports whether the client is, and so answers nothing.
	Paused func() bool
}

// Covers reports whether the answer is for that dialog.
func (a *StandingAnswer) Covers(d *Dialog) bool {
	return a != nil && (d.Type != "beforeunload" || a.Leave) && !a.Filter.Hides(d.from) && !a.Paused()
}

// Answered is a dialog that got the standing answer.
type Answered struct {
	Dialog   *Dialog
	Accepted bool
}

// Standing keeps a tab's standing answer, and what that has answered since a reply last told. Its methods may be called at
// any time.
type Standing struct {
	*conn
	// mu guards these.
	answer   *StandingAnswer
	answered []Answered
	more     int
}

// Set replaces the answer, or with nil takes it back.
func (s *Standing) Set(answer *StandingAnswer) { s.update(func() { s.answer = answer }) }

// String is empty if there is no answer.
func (s *Standing) String() string {
	answer := peek(s.conn, func() *StandingAnswer { return s.answer })
	if answer == nil {
		return ""
	}
	verb, leaving := "dismissed", "A question whether to leave the page is left open."
	if answer.Accept {
		verb = "accepted"
	}
	if answer.Leave {
		leaving = "So is a question whether to leave the page, which loses unsaved work."
	}
	return fmt.Sprintf("This tab's dialogs are %s as they open. %s", verb, leaving)
}

// Take returns the first few of the dialogs that have been answered, and counts the rest.
func (s *Standing) Take() (answered []Answered, more int) {
	s.mu.Lock()
	defer s.mu.Unlock()
	answered, more, s.answered, s.more = s.answered, s.more, nil, 0
	return answered, more
}

// answers is called with the tab's state locked, and reports whether it has answered the dialog.
func (s *Standing) answers(d *Dialog) bool {
	if !s.answer.Covers(d) || s.answer.Filter.Hides(s.main.url) {
		return false
	}
	s.send("", "Page.handleJavaScriptDialog", object{"accept": s.answer.Accept, "promptText": *cmp.Or(s.answer.Text, &d.DefaultPrompt)})
	if len(s.answered) < maxReported {
		s.answered = append(s.answered, Answered{d, s.answer.Accept})
	} else {
		s.more++
	}
	return true
}
