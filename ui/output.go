package ui

import (
	"bytes"
	"image"
	"io"
	"os"
	"sync"
	"sync/atomic"

	"github.com/atotto/clipboard"
	"github.com/charmbracelet/x/ansi"
	"github.com/creack/pty"
)

// recorder takes a copy of the frames that go to the terminal.
type recorder interface {
	io.WriteCloser
	Resize(columns, rows int) error
}

// output is the terminal. It stays a file, so that Bubble Tea can ask for its size.
type output struct {
	*os.File
	frame atomic.Pointer[string]
	stale chan struct{}

	mu     sync.Mutex
	copy   recorder
	canvas canvas
}

func (o *output) Write(p []byte) (int, error) {
	o.mu.Lock()
	defer o.mu.Unlock()
	// Bubble Tea erases the cursor's row as it stops, which would leave a gap in the last frame of a recording.
	if bytes.Contains(p, []byte(frameMarker)) || o.canvas.ours && string(p) == ansi.EraseEntireLine {
		return len(p), nil
	}
	if o.canvas.follow(p) {
		nudge(o.stale)
	}
	return o.File.Write(p)
}

func (o *output) WriteString(s string) (int, error) { return o.Write([]byte(s)) }

// aside writes a control sequence between frames.
func (o *output) aside(sequence string) {
	o.mu.Lock()
	defer o.mu.Unlock()
	_, _ = o.File.WriteString(sequence)
}

// startCopy gives r every frame from the next one on. One that is waiting to be painted is dropped, as it is not masked.
func (o *output) startCopy(r recorder) {
	o.mu.Lock()
	defer o.mu.Unlock()
	o.frame.Store(nil)
	o.copy, o.canvas.actual = r, nil
}

// endCopy leaves the recorder with the latest frame, even if the terminal never got it.
func (o *output) endCopy() {
	o.mu.Lock()
	defer o.mu.Unlock()
	if frame := o.frame.Load(); frame != nil {
		blank := canvas{width: o.canvas.width}
		_, _ = o.copy.Write(blank.changeTo(*frame)) // a recorder keeps its first error for Close
	}
	o.copy = nil
}

// resized passes a new size on, and returns the size of a cell in pixels if the terminal tells it.
func (o *output) resized(columns, rows int) (cell image.Point) {
	o.mu.Lock()
	defer o.mu.Unlock()
	// The frame for the old size must not be painted on the new one.
	o.frame.Store(nil)
	o.canvas.width, o.canvas.actual = columns, nil
	if o.copy != nil {
		_ = o.copy.Resize(columns, rows)
	}
	if size, err := pty.GetsizeFull(o.File); err == nil && size.Cols > 0 && size.Rows > 0 {
		cell = image.Pt(int(size.X/size.Cols), int(size.Y/size.Rows))
	}
	return cell
}

// copyText tries both ways to a clipboard, since neither reports whether it reached the user: the terminal's, which
// works over ssh, and the desktop's.
func (m *model) copyText(text, what string) {
	m.screen.aside(ansi.SetSystemClipboard(text))
	m.succeed("Copied " + what)
	m.spawn(func() func() {
		if os.Getenv("SSH_CONNECTION") == "" {
			_ = clipboard.WriteAll(text)
		}
		return nil
	})
}
