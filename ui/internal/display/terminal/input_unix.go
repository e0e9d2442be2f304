//go:build unix

package terminal

import (
	"context"
	"io"
	"os"
	"os/signal"
	"syscall"
	"time"

	tea "github.com/charmbracelet/bubbletea"
	"golang.org/x/sys/unix"

	"cic/ui/internal/core/loop"
)

const (
	// escapeWait is how long an Esc waits for the rest of a sequence, and sequenceWait how long what can be no key does.
	escapeWait   = 10 * time.Millisecond
	sequenceWait = 5 * time.Second
	// endingWait is how long a cockpit that is continued in the background waits for a signal to end.
	endingWait = 250 * time.Millisecond
)

// read delivers the input's messages until it ends.
func (s *Screen) read(_ context.Context, input io.Reader, deliver func(tea.Msg)) {
	reads := make(chan []byte)
	go func() {
		defer close(reads)
		for {
			read := make([]byte, 4096)
			n, err := input.Read(read)
			if err != nil {
				return
			}
			reads <- read[:n]
		}
	}()
	var keys scanner
	var giveUp <-chan time.Time
	for {
		var messages []tea.Msg
		var left unfinished
		select {
		case read, open := <-reads:
			if !open {
				return
			}
			messages, left = keys.scan(read, false)
		case <-giveUp:
			messages, left = keys.scan(nil, true)
		}
		for _, message := range messages {
			deliver(message)
		}
		switch left {
		case keyOrSequence:
			giveUp = time.After(max(escapeWait, s.questions.timeLeft()))
		case sequence:
			giveUp = time.After(sequenceWait)
		default:
			giveUp = nil
		}
	}
}

// followSignals sees to the window's size and to the shell's job control, until ctx ends.
func (s *Screen) followSignals(ctx context.Context) {
	signals := make(chan os.Signal, 8)
	signal.Notify(signals, syscall.SIGWINCH, syscall.SIGTSTP, syscall.SIGCONT)
	defer signal.Stop(signals)
	for {
		select {
		case <-ctx.Done():
			return
		case got := <-signals:
			switch got {
			case syscall.SIGWINCH:
				s.deliver(ctx, resized{})
			case syscall.SIGTSTP:
				s.release()
				_ = syscall.Kill(os.Getpid(), syscall.SIGSTOP) // a process may always signal itself
			case syscall.SIGCONT:
				// A shell may continue a job only to end it. Touching the terminal would stop the job again.
				if !inForeground(int(os.Stdin.Fd())) && !loop.Sleep(ctx, endingWait) {
					return
				}
				s.release() // after a SIGSTOP, the shell has changed the modes
				s.retake()
			}
		}
	}
}

// ignoreJobControl lets a cockpit end after its shell has taken the terminal back, as one does that is hung up on.
func ignoreJobControl() { signal.Ignore(syscall.SIGTTOU, syscall.SIGTTIN) }

// inForeground reports whether this process may read the terminal without being stopped.
func inForeground(keyboard int) bool {
	group, err := unix.IoctlGetInt(keyboard, unix.TIOCGPGRP)
	return err == nil && group == syscall.Getpgrp()
}
