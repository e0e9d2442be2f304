package overlay

import (
	"errors"
	"slices"
	"testing"
	"testing/synctest"
	"time"

	tea "github.com/charmbracelet/bubbletea"

	"cic/ui/internal/display/draw"
)

func typed(text string) tea.KeyMsg { return tea.KeyMsg{Type: tea.KeyRunes, Runes: []rune(text)} }

func TestAQuestionWaitsForAPauseInTheTyping(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var s Stack
		asked, withdrawn := new(Menu), new(Menu)
		s.PushWhenIdle(asked, true)
		s.PushWhenIdle(withdrawn, false)
		s.Dismiss(withdrawn)
		for range 3 {
			s.NoteInput()
			time.Sleep(typingPause - time.Millisecond) // on the test's own clock
			if s.Update(draw.Frame{}); s.Top() != nil || !s.DropsKeys() {
				t.Fatal("the question came during the typing")
			}
		}
		time.Sleep(time.Millisecond)
		if s.Update(draw.Frame{}); s.Top() != asked || s.DropsKeys() {
			t.Error(s.Top())
		}
	})
}

func TestHeldKeysDoNotAnswerAQuestionOverTheirMode(t *testing.T) {
	var s Stack
	mode := &Mode{Holding: true}
	s.Push(mode)
	s.Hold(typed("y"))
	s.Push(new(Menu))
	if key, found := s.Release(); found {
		t.Fatal(key, "was released")
	}
	mode.Holding = false
	if key, _ := s.Release(); key.String() != "y" {
		t.Error(key)
	}
}

func TestOnlyAYesConfirms(t *testing.T) {
	for key, want := range map[*tea.KeyMsg]bool{{Type: tea.KeyEnter}: false, {Type: tea.KeyEsc}: false, new(typed("n")): false, new(typed("y")): true} {
		ran := false
		if closed := Confirm("Close?", "", "Yes", func() { ran = true }).Key(*key); !closed || ran != want {
			t.Errorf("%s: closed %v, ran %v", key, closed, ran)
		}
	}
}

func TestAPromptRemembersNeitherPrivateNorRefusedAnswers(t *testing.T) {
	var s Stack
	ask := func() *Prompt {
		p := &Prompt{Private: func(text string) bool { return text == "secret" }, Submit: func(text string) error {
			if text == "wrong" {
				return errors.New("no")
			}
			return nil
		}}
		s.Ask("address", p)
		return p
	}
	for _, answer := range []string{"a", "secret", "b", "wrong", "a"} {
		p := ask()
		p.Key(typed(answer))
		if closed := p.Key(tea.KeyMsg{Type: tea.KeyEnter}); closed == (answer == "wrong") {
			t.Errorf("%s: closed is %v", answer, closed)
		}
	}
	if history := ask().History; !slices.Equal(history, []string{"b", "a"}) {
		t.Error(history)
	}
}

func TestTabCompletesOnlyATextThatIsShown(t *testing.T) {
	for label, want := range map[string]string{"report?key=1": "report?key=1", "A report": "r"} {
		p := &Prompt{Suggest: func(string) []Suggestion { return []Suggestion{{Text: "report?key=1", Label: label}} }}
		if p.Ready("r").Key(tea.KeyMsg{Type: tea.KeyTab}); p.Editor.Text() != want {
			t.Errorf("under the label %q, the text became %q", label, p.Editor.Text())
		}
	}
}
