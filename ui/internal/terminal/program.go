package terminal

import (
	"context"
	"errors"
	"os"
	"os/signal"
	"syscall"

	tea "github.com/charmbracelet/bubbletea"

	"cic/ui/internal/loop"
)

// Run shows a model on the screen until it quits, or the process is told to end. The model's View must go through Show.
func Run(model tea.Model, screen *Screen, work *loop.Loop) error {
	program := tea.NewProgram(model, tea.WithAltScreen(), tea.WithMouseCellMotion(), tea.WithFPS(1),
		tea.WithInput(keyboard{os.Stdin}), tea.WithOutput(screen), tea.WithFilter(decodeChords))
	work.Send = program.Send
	work.Go(func() { screen.paint(work.Context()) })

	// Bubble Tea sees to SIGINT and SIGTERM.
	hungUp, stop := signal.NotifyContext(context.Background(), syscall.SIGHUP)
	defer stop()
	defer context.AfterFunc(hungUp, program.Quit)()

	_, err := program.Run()
	if errors.Is(err, tea.ErrInterrupted) || hungUp.Err() != nil {
		return nil
	}
	return err
}
