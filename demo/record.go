package demo

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/signal"
	"slices"
	"sync/atomic"
	"syscall"

	"github.com/charmbracelet/x/ansi"
	"golang.org/x/term"

	"cic/demo/internal/look"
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
	l, err := o.apply(look.Standard())
	if err != nil {
		return 0, err
	}
	live := &liveSession{display: display}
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
	if err := checkOutputs(o.Outputs, ".tape"); err != nil {
		return 0, err
	}
	if err := s.mailbox.setPatterns(o.Redact); err != nil {
		return 0, err
	}
	outputs := o.Outputs
	o.Outputs = slices.DeleteFunc(slices.Clone(outputs), func(path string) bool { return formatOf(path) == ".tape" })

	closed := make(chan os.Signal, 1)
	notifyOfClosing(closed)
	defer signal.Stop(closed)
	columns, rows := sizeOf(display)
	live.child, err = startChild(cmd, columns, rows)
	if err != nil {
		return 0, err
	}
	// The person's terminal answers the program's queries, so the emulator must not.
	live.recording, err = startRecording(columns, rows, l, o, o.redactor(), io.Discard)
	if err != nil {
		live.child.watch(io.Discard)
		live.child.stop()
		return 0, err
	}
	live.keys = newKeyLog(live.child, live.recording.Recorder)
	live.keys.Transcript = tape.Transcript{Columns: columns, Rows: rows, Command: command, Redact: o.Redact}
	stopFilming, err := s.film(live.recording.Recorder, l.Browser != "")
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
	if o.ShowKeys {
		live.keys.show()
	}

	var script string
	_ = live.recording.locked(func() { script = live.keys.Text(live.recording.elapsed(), live.recording.redactor) })
	err = live.recording.finish(ctx, nil)
	for _, path := range outputs {
		if formatOf(path) == ".tape" {
			err = errors.Join(err, writeWhole(path, func(to io.Writer) error { _, err := io.WriteString(to, script); return err }, o.Wrote))
		}
	}
	return cmp.Or(exit, live.child.exitCode()), err
}

func sizeOf(display *os.File) (columns, rows int) {
	columns, rows, err := term.GetSize(int(display.Fd()))
	if err != nil || columns == 0 || rows == 0 {
		return tape.DefaultColumns, tape.DefaultRows
	}
	return clampSize(columns, rows)
}

// liveSession joins a person to a program.
type liveSession struct {
	child     *child
	recording *recording
	display   *os.File
	keys      *keyLog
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
			columns, rows := sizeOf(s.display)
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
		for i, keys := range s.splitAtPauses(buffer[:n]) {
			if i > 0 {
				s.setPaused(!s.paused.Load())
			}
			s.keys.typed(keys)
			if _, err := s.child.pty.Write(keys); err != nil {
				return
			}
		}
	}
}

func (s *liveSession) splitAtPauses(input []byte) [][]byte {
	if s.pauseKey == "" {
		return [][]byte{input}
	}
	return bytes.Split(input, []byte(s.pauseKey))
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
