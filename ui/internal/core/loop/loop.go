// Package loop runs work in the background and hands its results to Update, the only place where state changes.
package loop

import (
	"context"
	"fmt"
	"runtime/debug"
	"sync"
	"time"

	tea "github.com/charmbracelet/bubbletea"
)

// Posted is a function from the background, for Update to run.
type Posted func()

// Loop owns the cockpit's goroutines.
type Loop struct {
	// Send delivers a message to Update. It must be set before any work starts.
	Send func(tea.Msg)

	ctx      context.Context
	cancel   context.CancelFunc
	workers  sync.WaitGroup
	commands []tea.Cmd
	crash    error
}

// New returns a loop with no work.
func New() *Loop {
	l := &Loop{}
	l.ctx, l.cancel = context.WithCancel(context.Background())
	return l
}

// Context ends when the cockpit does.
func (l *Loop) Context() context.Context { return l.ctx }

// Post hands a function to Update. It blocks until Update takes it, so Update itself must never call it.
func (l *Loop) Post(apply func()) { l.Send(Posted(apply)) }

// Do is Post that waits until the function has run. It fails if the cockpit ends first.
func (l *Loop) Do(apply func()) error {
	done := make(chan struct{})
	l.Post(func() {
		defer close(done)
		apply()
	})
	select {
	case <-done:
		return nil
	case <-l.ctx.Done():
		return l.ctx.Err()
	}
}

// Go runs work in a goroutine that Stop waits for. A panic in it ends the cockpit.
func (l *Loop) Go(work func()) {
	l.workers.Go(func() {
		defer func() {
			// Quitting restores the terminal.
			if cause := recover(); cause != nil {
				crash := fmt.Errorf("%w: %v\n%s", tea.ErrProgramPanic, cause, debug.Stack())
				l.Post(func() {
					l.crash = crash
					l.Quit()
				})
			}
		}()
		work()
	})
}

// Spawn runs work in the background, and then runs the function that it returns in Update.
func (l *Loop) Spawn(work func() (apply func())) {
	l.Go(func() { l.Post(work()) })
}

// After runs a function in Update once the delay has passed.
func (l *Loop) After(delay time.Duration, apply func()) {
	l.Go(func() {
		if Sleep(l.ctx, delay) {
			l.Post(apply)
		}
	})
}

// Command asks something of Bubble Tea when the present Update ends.
func (l *Loop) Command(command tea.Cmd) { l.commands = append(l.commands, command) }

// Quit ends the cockpit.
func (l *Loop) Quit() { l.Command(tea.Quit) }

// TakeCommands is what Update returns.
func (l *Loop) TakeCommands() tea.Cmd {
	commands := l.commands
	l.commands = nil
	return tea.Batch(commands...)
}

// Stop ends all work and waits for it. It returns the panic that ended the cockpit, if one did.
func (l *Loop) Stop() error {
	l.cancel()
	l.workers.Wait()
	return l.crash
}

// Wake signals a channel that has room for one, and never blocks.
func Wake(signal chan<- struct{}) {
	select {
	case signal <- struct{}{}:
	default:
	}
}

// Sleep reports false if ctx ended first.
func Sleep(ctx context.Context, delay time.Duration) bool {
	select {
	case <-ctx.Done():
		return false
	case <-time.After(delay):
		return true
	}
}
