package terminal

import (
	"context"
	"fmt"
	"os"
	"os/exec"

	tea "github.com/charmbracelet/bubbletea"
	uv "github.com/charmbracelet/ultraviolet"
	"github.com/charmbracelet/x/ansi"
	"github.com/muesli/termenv"
	"golang.org/x/term"
)

// Chords are asked for in both ways, xterm's and kitty's. The second keeps its state for each screen, so it comes after
// the switch, and goes before it.
const (
	enter = ansi.SetModeAltScreenSaveCursor + ansi.EraseEntireScreen + ansi.HideCursor + ansi.SetModeBracketedPaste +
		ansi.SetModeMouseButtonEvent + ansi.SetModeMouseExtSgr + ansi.SetModeFocusEvent + ansi.SetModeLightDark +
		ansi.SetModifyOtherKeys2 + "\x1b[>5u"
	leave = "\x1b[<1u" + ansi.ResetModifyOtherKeys + ansi.ResetModeMouseExtSgr + ansi.ResetModeMouseButtonEvent +
		ansi.ResetModeLightDark + ansi.ResetModeFocusEvent +
		ansi.ResetModeBracketedPaste + ansi.ResetStyle + ansi.ShowCursor + ansi.ResetModeAltScreenSaveCursor
)

// Taken tells Update that the terminal has become the cockpit's: at the start, after an editor, and after a suspension.
type Taken struct{}

// resized stands for the size that the window has when the message's turn comes.
type resized struct{}

// take makes the terminal the cockpit's. The caller holds s.turn.
func (s *Screen) take() error {
	s.mu.Lock() // so that Update finds the screen ready, however soon it hears of it
	defer s.mu.Unlock()
	stop, err := s.listen()
	if err != nil {
		return err
	}
	_, _ = s.out.WriteString(enter)
	s.canvas.ours = true
	s.canvas.forget()
	s.giveBack = func() {
		s.mu.Lock()
		_, _ = s.out.Write(append(s.canvas.changeGraphics(nil, nil), leave...))
		s.canvas.ours = false
		s.mu.Unlock()
		stop()
	}
	return nil
}

// listen reads the terminal key by key into the inbox, until stop is called.
func (s *Screen) listen() (stop func(), err error) {
	keyboard := int(os.Stdin.Fd())
	cooked, err := term.MakeRaw(keyboard)
	if err != nil {
		return nil, fmt.Errorf("the terminal cannot be read key by key: %w", err)
	}
	input, err := uv.NewCancelReader(os.Stdin)
	if err != nil {
		_ = term.Restore(keyboard, cooked)
		return nil, fmt.Errorf("the terminal cannot be read: %w", err)
	}
	restoreOutput, _ := termenv.EnableVirtualTerminalProcessing(termenv.NewOutput(s.out)) // fails only where nothing could be drawn
	ctx, cancel := context.WithCancel(context.Background())
	ended := make(chan struct{})
	go func() {
		defer close(ended)
		s.deliver(ctx, resized{})
		s.deliver(ctx, Taken{})
		s.read(ctx, input, func(message tea.Msg) { s.deliver(ctx, message) })
		if ctx.Err() == nil { // the terminal has gone
			s.deliver(ctx, tea.QuitMsg{})
		}
	}()
	return func() {
		s.questions.await()
		cancel()
		input.Cancel()
		<-ended
		// A terminal that has gone cannot be restored, and need not be.
		_, _, _ = input.Close(), restoreOutput(), term.Restore(keyboard, cooked)
	}, nil
}

// deliver queues a message for Update.
func (s *Screen) deliver(ctx context.Context, message tea.Msg) {
	select {
	case s.inbox <- message:
	case <-ctx.Done():
	}
	if answer, is := message.(Answer); is {
		s.questions.note(answer)
	}
}

// release leaves the terminal as it was found.
func (s *Screen) release() {
	s.turn.Lock()
	defer s.turn.Unlock()
	if s.giveBack != nil {
		s.giveBack()
		s.giveBack = nil
	}
}

// retake takes the terminal again, unless it is someone else's now. If that fails, the cockpit ends.
func (s *Screen) retake() {
	s.turn.Lock()
	defer s.turn.Unlock()
	if s.giveBack == nil && !s.lent.Load() && s.take() != nil {
		s.quit()
	}
}

// Borrow asks Update for the screen, in order to Lend it.
type Borrow func(*Screen)

// Lend runs a program that needs the terminal, and waits for it.
func (s *Screen) Lend(command *exec.Cmd) error {
	s.lent.Store(true)
	s.release()
	command.Stdin, command.Stdout, command.Stderr = os.Stdin, s.out, os.Stderr
	err := command.Run()
	s.lent.Store(false)
	s.retake()
	return err
}
