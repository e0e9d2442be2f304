package demo

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/signal"
	"sync/atomic"
	"syscall"

	"github.com/charmbracelet/x/ansi"
	"golang.org/x/term"

	"cic/demo/internal/tape"
)

const pushTitle, popTitle = "\x1b[22;2t", "\x1b[23;2t"

// Record runs a command under a pty that is joined to the terminal, and returns its exit code. The program cic is this
// one. An output that ends in .tape gets a script that repeats what was typed, less any password.
//
// A closed terminal or SIGTERM ends the command, and every output is still written. Only ctx stops the rendering.
//
// A read of keyboard may still be under way when Record returns.
func Record(ctx context.Context, command []string, keyboard, display *os.File, o Options) (exit int, err error) {
	if len(command) == 0 {
		return 0, InputError{errors.New("there is no command to record")}
	}
	l, err := o.apply(tape.Standard())
	if err != nil {
		return 0, err
	}
	live := &liveSession{display: display, columns: l.Columns, rows: l.Rows}
	width, height, err := term.GetSize(int(display.Fd()))
	if known := err == nil && width > 0; known && (l.Columns > width || l.Rows > height) {
		return 0, InputError{fmt.Errorf("this terminal has only %d columns and %d rows", width, height)}
	}
	columns, rows := live.size()
	if _, err := o.fit(l, columns, rows); err != nil {
		return 0, err
	}
	if o.PauseKey != "" {
		live.pauseKey, err = tape.KeyBytes(o.PauseKey)
		if err != nil {
			return 0, InputError{err}
		}
	}
	s, err := newEnvironment(l.Browser != "")
	if err != nil {
		return 0, err
	}
	defer s.remove()
	cmd, err := s.command(command...)
	if err != nil {
		return 0, InputError{err}
	}
	if err := CheckOutputs(o.Outputs); err != nil {
		return 0, err
	}
	if err := s.mailbox.setPatterns(o.Redact); err != nil {
		return 0, err
	}
	withTapes := o
	o.Outputs = withoutTapes(o.Outputs)

	closed := make(chan os.Signal, 1)
	notifyOfClosing(closed)
	defer signal.Stop(closed)
	live.child, err = startChild(cmd, columns, rows)
	if err != nil {
		return 0, err
	}
	// The person's terminal answers the program's queries, so the emulator must not.
	live.recording, err = startRecording(columns, rows, l.Look, o, o.redactor(), io.Discard)
	if err != nil {
		live.child.watch(io.Discard)
		live.child.stop()
		return 0, err
	}
	live.keys = newKeyLog(live.child, live.recording.Recorder)
	live.keys.Transcript = tape.Transcript{Columns: columns, Rows: rows, Command: command, Redact: o.Redact}
	told := toldColours{}
	live.keys.Answer = told.note
	stopFilming, err := s.film(live.recording.Recorder, l)
	if err != nil {
		tell(o.Warn, fmt.Sprintf("the browser cannot be filmed: %v", err))
	}
	exit = live.run(ctx, keyboard, closed)
	signal.Ignore(syscall.SIGHUP) // ffmpeg inherits this, and so outlives the terminal too
	stopFilming()
	s.learnTyped(live.recording)
	if live.paused.Load() {
		_, _ = display.WriteString(popTitle)
	}
	if l.ShowKeys {
		live.keys.show()
	}

	var script string
	_ = live.recording.locked(func() {
		script = live.keys.Text(live.recording.elapsed(), live.recording.redactor)
		if theme, known := told.theme(); known && !o.sets("Theme") {
			l.Theme, live.recording.lateTheme = theme, &theme
		}
	})
	live.recording.look = l.Look
	live.recording.fit = func(columns, rows int) (tape.Settings, error) { return o.fit(l, columns, rows) }
	err = errors.Join(live.recording.finish(ctx, nil), writeTapes(withTapes, script))
	return cmp.Or(exit, live.child.exitCode()), err
}

// size is the terminal's, as far as none is chosen.
func (s *liveSession) size() (columns, rows int) {
	columns, rows, err := term.GetSize(int(s.display.Fd()))
	if err != nil || columns == 0 || rows == 0 {
		columns, rows = tape.DefaultColumns, tape.DefaultRows
	}
	return clampSize(cmp.Or(s.columns, columns), cmp.Or(s.rows, rows))
}

// liveSession joins a person to a program.
type liveSession struct {
	child     *child
	recording *recording
	display   *os.File
	keys      *keyLog
	// columns and rows are 0 where they follow the display.
	columns, rows int
	// pauseKey is what that key sends, if there is one.
	pauseKey string
	paused   atomic.Bool
}

// notifyOfClosing leaves alone a signal that is ignored, as under nohup.
func notifyOfClosing(closed chan<- os.Signal) {
	for _, s := range []os.Signal{syscall.SIGHUP, syscall.SIGTERM} {
		if !signal.Ignored(s) {
			signal.Notify(closed, s)
		}
	}
}

// run returns the exit code of the signal that ended the session, if one did.
func (s *liveSession) run(ctx context.Context, keyboard *os.File, closed <-chan os.Signal) int {
	if state, err := term.MakeRaw(int(keyboard.Fd())); err == nil {
		defer func() { _ = term.Restore(int(keyboard.Fd()), state) }()
	}
	resized := make(chan os.Signal, 1)
	notifyOfResize(resized)
	defer signal.Stop(resized)
	s.child.watch(s)
	defer s.child.stop()
	go s.passKeys(keyboard)
	for {
		select {
		case <-resized:
			columns, rows := s.size()
			_ = s.recording.Resize(columns, rows)
			s.child.resize(columns, rows)
		case received := <-closed:
			number, _ := received.(syscall.Signal)
			return 128 + int(number)
		case <-s.child.ended:
			return 0
		case <-ctx.Done():
			return 0
		}
	}
}

// Write takes the program's output. The recorder sees it first, so that it knows of a password prompt before the
// person can answer it. If the cast cannot be written, the session goes on and the error is told at its end.
func (s *liveSession) Write(output []byte) (int, error) {
	_, _ = s.keys.Write(output)
	return s.display.Write(output)
}

func (s *liveSession) passKeys(keyboard io.Reader) {
	buffer := make([]byte, 4096)
	for {
		n, err := keyboard.Read(buffer)
		if err != nil {
			_, _ = s.child.pty.WriteString("\x04") // the end of the input, as a terminal tells it
			return
		}
		for i, keys := range tape.SplitAt(string(buffer[:n]), s.pauseKey) {
			if i > 0 {
				s.setPaused(!s.paused.Load())
			}
			s.keys.typed([]byte(keys))
			if _, err := s.child.pty.WriteString(keys); err != nil {
				return
			}
		}
	}
}

// setPaused tells the person in the window's title, since the screen is the program's.
func (s *liveSession) setPaused(paused bool) {
	s.paused.Store(paused)
	_ = s.recording.SetHidden(paused) // an error comes again at the end
	if paused {
		_, _ = s.display.WriteString(pushTitle + ansi.SetWindowTitle("recording paused") + "\a")
	} else {
		_, _ = s.display.WriteString(popTitle)
	}
}
