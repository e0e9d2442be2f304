package overlay

import (
	"slices"
	"time"

	tea "github.com/charmbracelet/bubbletea"

	"cic/ui/internal/display/draw"
)

const (
	// typingPause is how long the keyboard must have been still before a question appears unasked.
	typingPause    = 400 * time.Millisecond
	longestHistory = 200
)

// Stack is the open overlays, of which the top one shows. Its zero value is ready to use.
type Stack struct {
	open []Overlay
	// waiting holds the questions that wait for a pause in the typing.
	waiting   []question
	lastInput time.Time
	// held is the keys that wait for a Mode.
	held []tea.KeyMsg
	// answers holds the earlier answers of each named prompt.
	answers map[string][]string
}

type question struct {
	Overlay
	dropsKeys bool
}

// Push opens an overlay.
func (s *Stack) Push(o Overlay) { s.open = append(s.open, o) }

// PushWhenIdle opens a question that the user did not ask for. It waits for a pause, so that keys already on their way
// cannot answer it. With dropKeys, those keys do nothing else either.
func (s *Stack) PushWhenIdle(o Overlay, dropKeys bool) {
	s.waiting = append(s.waiting, question{o, dropKeys})
}

// Ask opens a prompt that remembers its answers under a name.
func (s *Stack) Ask(name string, prompt *Prompt) {
	submit := prompt.Submit
	prompt.History = s.answers[name]
	prompt.Submit = func(answer string) error {
		err := submit(answer)
		taken := err == nil && answer != ""
		if taken && (prompt.Private == nil || !prompt.Private(answer)) {
			s.remember(name, answer)
		}
		return err
	}
	s.Push(prompt.Ready(""))
}

func (s *Stack) remember(name, answer string) {
	if s.answers == nil {
		s.answers = map[string][]string{}
	}
	earlier := slices.DeleteFunc(slices.Clone(s.answers[name]), func(other string) bool { return other == answer })
	s.answers[name] = append(earlier[max(0, len(earlier)-longestHistory):], answer)
}

// Dismiss closes an overlay, wherever it is.
func (s *Stack) Dismiss(o Overlay) {
	s.open = slices.DeleteFunc(s.open, func(other Overlay) bool { return other == o })
	s.waiting = slices.DeleteFunc(s.waiting, func(q question) bool { return q.Overlay == o })
}

// Top is the overlay that has the keyboard, or nil.
func (s *Stack) Top() Overlay {
	if len(s.open) == 0 {
		return nil
	}
	return s.open[len(s.open)-1]
}

// Covers reports whether the top overlay has a box, and does not merely take the keyboard.
func (s *Stack) Covers() bool {
	switch s.Top().(type) {
	case nil, *Mode, *Filter:
		return false
	}
	return true
}

// Raw reports whether the top overlay wants every key as it was pressed.
func (s *Stack) Raw() bool {
	mode, isMode := s.Top().(*Mode)
	return isMode && mode.Raw
}

// LetsCommandsRun reports whether the keys of the user's own commands pass the top overlay.
func (s *Stack) LetsCommandsRun() bool {
	mode, isMode := s.Top().(*Mode)
	return isMode && mode.Commands
}

// TakesChords reports whether the top overlay has a use for any chord.
func (s *Stack) TakesChords() bool {
	mode, isMode := s.Top().(*Mode)
	return isMode && (mode.Raw || mode.Chords)
}

// Holding reports whether keys have to wait.
func (s *Stack) Holding() bool {
	mode, isMode := s.Top().(*Mode)
	return isMode && mode.Holding
}

// Hold keeps a key for Release.
func (s *Stack) Hold(key tea.KeyMsg) { s.held = append(s.held, key) }

// Release returns the next key that has waited, if it need wait no longer.
func (s *Stack) Release() (key tea.KeyMsg, found bool) {
	holds := func(o Overlay) bool { // also under a question, which they must not answer
		mode, isMode := o.(*Mode)
		return isMode && mode.Holding
	}
	if len(s.held) == 0 || slices.ContainsFunc(s.open, holds) {
		return key, false
	}
	key, s.held = s.held[0], s.held[1:]
	return key, true
}

// DropHeld forgets the keys that wait, because what they assumed is no longer so.
func (s *Stack) DropHeld() { s.held = nil }

// Holds reports whether the overlay is open or waiting.
func (s *Stack) Holds(o Overlay) bool {
	return slices.Contains(s.open, o) || slices.ContainsFunc(s.waiting, func(q question) bool { return q.Overlay == o })
}

// Waiting reports whether a question waits for a pause.
func (s *Stack) Waiting() bool { return len(s.waiting) > 0 }

// DropsKeys reports whether a key must be ignored, because what it was meant for is blocked by a waiting question.
func (s *Stack) DropsKeys() bool {
	return slices.ContainsFunc(s.waiting, func(q question) bool { return q.dropsKeys })
}

// NoteInput records that the user has just pressed a key or a button.
func (s *Stack) NoteInput() { s.lastInput = time.Now() }

// Idle reports whether the keyboard has been still for long enough that a question may appear unasked.
func (s *Stack) Idle() bool { return time.Since(s.lastInput) >= typingPause }

// Update opens the questions whose moment has come, and fits the top overlay to the frame.
func (s *Stack) Update(f draw.Frame) {
	if s.Idle() {
		for _, q := range s.waiting {
			s.Push(q.Overlay)
		}
		s.waiting = nil
	}
	if top, scrolls := s.Top().(fitter); scrolls {
		top.fit(f)
	}
}
