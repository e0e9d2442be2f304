//go:build unix

package e2e

import (
	"bytes"
	"io"
	"os"
	"os/exec"
	"strings"
	"sync"
	"syscall"
	"time"

	uv "github.com/charmbracelet/ultraviolet"
	"github.com/charmbracelet/x/vt"
	"github.com/creack/pty"
)

// Keys, as a terminal sends them.
const (
	enter = "\r"
	tab   = "\t"
	esc   = "\x1b"
	down  = "\x1b[B"
	right = "\x1b[C"
	up    = "\x1b[A"
	ctrlA = "\x01"
	ctrlC = "\x03"
	ctrlD = "\x04"
	ctrlO = "\x0f"
	ctrlU = "\x15"
)

// terminal runs cic under a real pty and emulates its screen. It never answers a query.
type terminal struct {
	*sandbox
	cmd     *exec.Cmd
	pty     *os.File
	exited  chan struct{}
	started time.Time
	// painted is signalled after each write to the screen.
	painted chan struct{}

	mu       sync.Mutex
	emulator *vt.Emulator
	stream   bytes.Buffer
	arrived  time.Time
	// raw stops the emulation, for a stream of pictures that it could not keep up with.
	raw bool
}

func (s *sandbox) terminal(columns, rows int, args ...string) *terminal {
	s.t.Helper()
	return s.terminalWith(columns, rows, s.command(args...))
}

func (s *sandbox) terminalWith(columns, rows int, cmd *exec.Cmd) *terminal {
	s.t.Helper()
	term := &terminal{sandbox: s, cmd: cmd, exited: make(chan struct{}), emulator: vt.NewEmulator(columns, rows)}
	var err error
	term.started, term.painted = time.Now(), make(chan struct{}, 1)
	term.pty, err = pty.StartWithSize(term.cmd, &pty.Winsize{Cols: uint16(columns), Rows: uint16(rows)})
	s.check(err)
	go func() { _, _ = io.Copy(io.Discard, term.emulator) }()
	go func() {
		_, _ = io.Copy(term, term.pty)
		_ = term.cmd.Wait()
		close(term.exited)
	}()
	s.t.Cleanup(func() {
		_ = term.cmd.Process.Signal(syscall.SIGTERM)
		<-term.exited
		_ = term.pty.Close()
		if replies, ok := term.emulator.InputPipe().(io.Closer); ok {
			_ = replies.Close()
		}
	})
	return term
}

func (t *terminal) Write(p []byte) (int, error) {
	now := time.Now()
	t.mu.Lock()
	defer t.mu.Unlock()
	select {
	case t.painted <- struct{}{}:
	default:
	}
	t.arrived = now
	t.stream.Write(p)
	if t.raw {
		return len(p), nil
	}
	return t.emulator.Write(p)
}

func (t *terminal) screen() string {
	t.mu.Lock()
	defer t.mu.Unlock()
	return t.emulator.String()
}

// standsOut reports whether a cell is reversed, or has a background. It counts as cellOf does.
func (t *terminal) standsOut(x, y int) bool {
	t.mu.Lock()
	defer t.mu.Unlock()
	style := t.emulator.CellAt(x-1, y-1).Style
	return style.Bg != nil || style.Attrs&uv.AttrReverse != 0
}

// written is every byte that the program has sent to the terminal.
func (t *terminal) written() string {
	t.mu.Lock()
	defer t.mu.Unlock()
	return t.stream.String()
}

// forget empties what written returns.
func (t *terminal) forget() {
	t.mu.Lock()
	defer t.mu.Unlock()
	t.stream.Reset()
}

func (t *terminal) press(keys string) {
	t.t.Helper()
	_, err := t.pty.WriteString(keys)
	t.check(err)
}

func (t *terminal) resize(columns, rows int) {
	t.t.Helper()
	t.mu.Lock()
	t.emulator.Resize(columns, rows)
	t.mu.Unlock()
	t.check(pty.Setsize(t.pty, &pty.Winsize{Cols: uint16(columns), Rows: uint16(rows)}))
}

// see waits until the screen shows all the texts at once.
func (t *terminal) see(texts ...string) {
	t.t.Helper()
	if !eventually(func() bool {
		screen := t.screen()
		for _, text := range texts {
			if !strings.Contains(screen, text) {
				return false
			}
		}
		return true
	}) {
		t.t.Fatalf("the screen never showed %q:\n%s", texts, t.screen())
	}
}

// seeGone waits until the screen no longer shows the text.
func (t *terminal) seeGone(text string) {
	t.t.Helper()
	if !eventually(func() bool { return !strings.Contains(t.screen(), text) }) {
		t.t.Fatalf("the screen still shows %q:\n%s", text, t.screen())
	}
}

// wait waits for the program to end, and returns its exit code.
func (t *terminal) wait() int {
	<-t.exited
	return t.cmd.ProcessState.ExitCode()
}
