// Package shell is the prompt behind `cic shell`.
package shell

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/signal"
	"slices"
	"strings"
	"sync/atomic"
	"time"
	"unicode/utf8"

	"golang.org/x/term"

	"cic/adopt"
	"cic/cmd/internal/bridge"
	"cic/cmd/internal/console"
	"cic/session"
	"cic/session/browser"
	"cic/session/callline"
)

const prompt = "cic> "

// Help lists what a line may hold.
const Help = `  TOOL {JSON}          call a tool
  TOOL KEY=VALUE ...   the same, typed by the tool's schema
  .adopt               hand over a tab that is already open
  .help                show this list
  .exit, .quit         leave`

// Bridge is what a shell drives.
type Bridge struct {
	Name          string
	Conn          *bridge.Conn
	Browser       func(context.Context) (*browser.Browser, error)
	AdoptInterval time.Duration
}

// Ended is the outcome of the call after which the shell could not go on.
type Ended session.Outcome

func (e Ended) Error() string {
	if session.Outcome(e) == session.Unknown {
		return "the shell ends here, because the outcome of that call is unknown"
	}
	return "the shell ends here, because the bridge cannot be reached"
}

// Shell owns the standard streams from Open to Close.
type Shell struct {
	input *input
	out   *console.Output
	// On a terminal there is an editor and a state to restore; otherwise there are lines.
	editor *term.Terminal
	cooked *term.State
	lines  *console.Lines

	bridge  Bridge
	tools   atomic.Pointer[[]session.Tool]
	adopter *adopt.Adopter
}

// Open starts reading stdin. The shell stops when ctx ends.
func Open(ctx context.Context) (*Shell, error) {
	s := &Shell{out: console.Stdout(), input: &input{life: ctx, chunks: make(chan []byte), interrupts: make(chan os.Signal, 1)}}
	signal.Notify(s.input.interrupts, os.Interrupt)
	if !s.out.Terminal || !console.IsTerminal(os.Stdin) {
		s.lines = console.NewLines(s.input)
		go s.input.pump(console.Decode(os.Stdin))
		return s, nil
	}
	var err error
	s.cooked, err = term.MakeRaw(int(os.Stdin.Fd()))
	if err != nil {
		return nil, fmt.Errorf("cannot set the terminal up: %w", err)
	}
	s.editor = term.NewTerminal(struct {
		io.Reader
		io.Writer
	}{s.input, os.Stdout}, prompt)
	s.editor.AutoCompleteCallback = s.onKey
	s.input.terminal, s.out.To = true, s.editor
	go s.input.pump(os.Stdin)
	return s, nil
}

// Close gives the terminal back.
func (s *Shell) Close() {
	if s.cooked != nil {
		_ = term.Restore(int(os.Stdin.Fd()), s.cooked) // it fails only if the terminal has gone
	}
}

// Stderr is where a bridge can write without garbling the prompt.
func (s *Shell) Stderr() io.Writer {
	if s.editor != nil && console.IsTerminal(os.Stderr) {
		return s.editor
	}
	return os.Stderr
}

// Interruptible returns a context that Ctrl-C ends until done is called.
func (s *Shell) Interruptible() (ctx context.Context, done func()) { return s.input.watch(nil) }

// ForgetTools drops the tool list, for when the bridge says that it has changed.
func (s *Shell) ForgetTools() { s.tools.Store(nil) }

func (s *Shell) listTools(ctx context.Context) ([]session.Tool, error) {
	if known := s.tools.Load(); known != nil {
		return *known, nil
	}
	tools, err := s.bridge.Conn.Tools(ctx)
	if err == nil {
		s.tools.Store(&tools)
	}
	return tools, err
}

// Run answers lines until the user leaves, or a call ends the shell with an Ended.
func (s *Shell) Run(b Bridge) (err error) {
	s.bridge = b
	defer func() { s.leaveAnchor(err) }()
	if s.editor != nil {
		s.out.Line("Connected. This is the " + b.Name + " bridge. Tab completes; .help says more.")
	}
	for !s.out.Closed() && s.input.life.Err() == nil {
		line, err := s.readLine()
		line = strings.TrimSpace(line)
		switch {
		case errors.Is(err, console.ErrTooLong), errors.Is(err, errEditorFull):
			err = s.usage(err)
		case errors.Is(err, io.EOF):
			s.out.Line("")
			return nil
		case err != nil, line == "":
		case line == ".exit", line == ".quit":
			return nil
		case line == ".help":
			s.out.Line(Help)
		case line == ".adopt":
			err = s.adopt()
		case line[0] == '.':
			err = s.usage(fmt.Errorf("there is no command %s; .help lists them", line))
		default:
			err = s.call(line)
		}
		if err != nil {
			return err
		}
	}
	return s.out.Err()
}

func (s *Shell) readLine() (string, error) {
	if s.editor != nil {
		return s.editLine()
	}
	s.out.Print(prompt)
	line, err := s.lines.Wait()
	return string(line), err
}

func (s *Shell) usage(err error) error {
	s.out.Line("usage: " + err.Error())
	return s.out.Err()
}

func (s *Shell) call(line string) error {
	ctx, done := s.Interruptible()
	defer done()
	call, err := s.parse(ctx, line)
	if lost := s.bridge.Conn.Err(); lost != nil {
		return s.failed(session.NotSent.Errorf("%w", lost))
	}
	if err != nil {
		return s.usage(err)
	}
	result, err := s.bridge.Conn.Call(ctx, call)
	if err == nil {
		s.out.Result(result)
		return nil
	}
	return s.failed(err)
}

// failed prints a call's error, and returns one if the shell cannot go on.
func (s *Shell) failed(err error) error {
	outcome := session.OutcomeOf(err)
	kind := outcome.String()
	if outcome == session.Unknown {
		kind = "unknown outcome"
	}
	s.out.Line(kind + ": " + console.Explain(err))
	if outcome == session.Unknown || outcome == session.NotSent && s.bridge.Conn.Err() != nil {
		return Ended(outcome)
	}
	return nil
}

func (s *Shell) parse(ctx context.Context, line string) (call session.Call, err error) {
	var arguments string
	call.Tool, arguments = callline.Split(line)
	switch {
	case call.Tool == "":
		return call, errors.New("a line starts with the name of a tool")
	case !utf8.ValidString(line):
		return call, errors.New("the line is not valid UTF-8")
	}
	// JSON, and text that is wrong under any schema, need no tool list.
	call.Args, err = callline.Parse(arguments, nil)
	if err != nil || arguments == "" || arguments[0] == '{' {
		return call, err
	}
	tools, err := s.listTools(ctx)
	at := slices.IndexFunc(tools, func(t session.Tool) bool { return t.Name == call.Tool })
	if at < 0 {
		return call, fmt.Errorf("no schema for %s: %w", call.Tool, cmp.Or(err, errors.New("the bridge lists no such tool")))
	}
	call.Args, err = callline.Parse(arguments, tools[at].InputSchema)
	return call, err
}
