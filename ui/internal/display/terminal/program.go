package terminal

import (
	"context"
	"fmt"
	"os"
	"os/signal"
	"runtime/debug"
	"syscall"

	tea "github.com/charmbracelet/bubbletea"
	"golang.org/x/term"

	"cic/ui/internal/core/loop"
)

// Run shows a model on the screen until it quits, or the process is told to end. The model's View must call Show.
// Bubble Tea runs the model and touches no terminal: version 1 knows few keys, and paints on a ticker that never rests.
func Run(model tea.Model, screen *Screen, work *loop.Loop) (err error) {
	program := tea.NewProgram(model, tea.WithInput(nil), tea.WithoutRenderer(), tea.WithoutSignalHandler(), tea.WithoutCatchPanics())
	work.Send = program.Send
	ctx, quit := context.WithCancel(work.Context())
	defer quit()
	screen.quit = quit
	defer context.AfterFunc(ctx, program.Quit)()

	endings := make(chan os.Signal, 1)
	signal.Notify(endings, os.Interrupt, syscall.SIGTERM, syscall.SIGHUP, syscall.SIGQUIT)
	defer signal.Stop(endings)

	screen.turn.Lock()
	err = screen.take()
	screen.turn.Unlock()
	if err != nil {
		program.Kill() // so that Send never blocks
		return err
	}
	defer func() {
		screen.lent.Store(true) // to the shell, for good
		ignoreJobControl()
		screen.release()
		if cause := recover(); cause != nil {
			err = fmt.Errorf("%w: %v\n%s", tea.ErrProgramPanic, cause, debug.Stack())
		}
	}()
	work.Go(func() { screen.paint(ctx) })
	work.Go(func() { screen.followSignals(ctx) })
	work.Go(func() { screen.awaitEnding(ctx, endings) })
	work.Go(func() { screen.forward(ctx, program.Send) })
	_, err = program.Run()
	return err
}

func (s *Screen) awaitEnding(ctx context.Context, endings <-chan os.Signal) {
	for {
		select {
		case <-ctx.Done():
			return
		case got := <-endings:
			// In an editor, Ctrl-C and Ctrl-\ are meant for that.
			if fromKeyboard := got == os.Interrupt || got == syscall.SIGQUIT; !fromKeyboard || !s.lent.Load() {
				s.quit()
			}
		}
	}
}

// forward stands between the reader and Update, so that Update can stop the reader and wait for it.
func (s *Screen) forward(ctx context.Context, send func(tea.Msg)) {
	for {
		select {
		case <-ctx.Done():
			return
		case message := <-s.inbox:
			if _, is := message.(resized); is {
				width, height, _ := term.GetSize(int(s.out.Fd())) // the model has a size for a terminal that tells none
				message = tea.WindowSizeMsg{Width: width, Height: height}
			}
			send(message)
		}
	}
}
