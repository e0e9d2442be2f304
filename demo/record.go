package demo

import (
	"context"
	"errors"
	"io"
	"os"
	"os/signal"
	"regexp"
	"slices"

	"golang.org/x/term"

	"cic/demo/internal/look"
	"cic/demo/internal/tape"
)

// Record runs a command under a pty that is joined to the terminal, and returns its exit code. The program cic is this
// one. An output that ends in .tape gets a script that repeats what was typed, less any password.
//
// A read of keyboard may still be under way when Record returns.
func Record(ctx context.Context, command []string, keyboard, display *os.File, o Options) (exit int, err error) {
	if len(command) == 0 {
		return 0, InputError{errors.New("there is no command to record")}
	}
	s, err := newEnvironment()
	if err != nil {
		return 0, err
	}
	defer s.remove()
	cmd, err := s.command(command...)
	if err != nil {
		return 0, InputError{err}
	}
	l, err := o.apply(look.Standard())
	if err != nil {
		return 0, err
	}
	if err := checkOutputs(o.Outputs, ".tape"); err != nil {
		return 0, err
	}
	outputs := o.Outputs
	o.Outputs = slices.DeleteFunc(slices.Clone(outputs), func(path string) bool { return formatOf(path) == ".tape" })

	columns, rows := sizeOf(display)
	live := &liveSession{display: display, transcript: tape.Transcript{Columns: columns, Rows: rows, Command: command, Redact: o.Redact}}
	live.passwordPrompt = regexp.MustCompile(`(?i)\b(password|passphrase|passcode|pin)\b[^:]*:[ *•]*$`)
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
	live.run(ctx, keyboard)

	var script string
	_ = live.recording.locked(func() { script = live.transcript.Text(live.recording.elapsed(), live.recording.redactor) })
	err = live.recording.finish(ctx, nil)
	for _, path := range outputs {
		if formatOf(path) == ".tape" {
			err = errors.Join(err, writeWhole(path, func(to io.Writer) error { _, err := io.WriteString(to, script); return err }, o.Wrote))
		}
	}
	return live.child.exitCode(), err
}

func sizeOf(display *os.File) (columns, rows int) {
	columns, rows, err := term.GetSize(int(display.Fd()))
	if err != nil || columns == 0 || rows == 0 {
		return tape.DefaultColumns, tape.DefaultRows
	}
	return clampSize(columns, rows)
}

// liveSession joins a person to a program. The recorder's lock guards transcript and secret.
type liveSession struct {
	child      *child
	recording  *recording
	display    *os.File
	transcript tape.Transcript
	// secret is set while the cockpit says that keys are a password.
	secret bool
	// passwordPrompt finds the prompts of programs that read keys one by one, or run on another machine.
	passwordPrompt *regexp.Regexp
}

func (s *liveSession) run(ctx context.Context, keyboard *os.File) {
	if state, err := term.MakeRaw(int(keyboard.Fd())); err == nil {
		defer func() { _ = term.Restore(int(keyboard.Fd()), state) }()
	}
	s.recording.terminal.OnCommand = func(text string) {
		switch text {
		case "7301;secret=1":
			s.secret = true
			s.transcript.HideTypedAhead()
		case "7301;secret=0":
			s.secret = false
		}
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
		case <-s.child.ended:
			return
		case <-ctx.Done():
			return
		}
	}
}

// Write takes the program's output. The recorder sees it first, so that it knows of a password prompt before the
// person can answer it. If the cast cannot be written, the session goes on and the error is told at its end.
func (s *liveSession) Write(output []byte) (int, error) {
	_, _ = s.recording.Write(output)
	_ = s.recording.locked(s.transcript.Answered)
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
		_ = s.recording.locked(func() {
			frame := s.recording.terminal.Frame()
			secret := s.secret || s.child.readsPassword() || frame.CursorShown && s.passwordPrompt.MatchString(frame.Line(frame.Cursor.Y))
			s.transcript.Add(s.recording.elapsed(), buffer[:n], secret)
		})
		if _, err := s.child.pty.Write(buffer[:n]); err != nil {
			return
		}
	}
}
