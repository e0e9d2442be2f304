package terminal

import (
	"context"
	"io"
	"os"

	tea "github.com/charmbracelet/bubbletea"
	uv "github.com/charmbracelet/ultraviolet"
	"golang.org/x/term"
)

// read delivers the input's messages until it ends. The console is asked for the characters that a terminal would send, so
// AltGr gives its character and a paste is marked.
func (s *Screen) read(ctx context.Context, input io.Reader, deliver func(tea.Msg)) {
	events := make(chan uv.Event)
	go func() {
		defer close(events)
		_ = uv.NewTerminalReader(input, os.Getenv("TERM")).StreamEvents(ctx, events) // the caller acts on the input's end
	}()
	for event := range events {
		message := messageOf(event)
		// A key that has no character, such as a bare Alt, comes as a zero.
		if key, isKey := message.(tea.KeyMsg); message != nil && (!isKey || key.Type != tea.KeyNull) {
			deliver(message)
		}
	}
}

// followSignals has nothing to do: a new size comes with the keys.
func (s *Screen) followSignals(context.Context) {}

func inForeground(keyboard int) bool { return term.IsTerminal(keyboard) }

func ignoreJobControl() {}
