// Package terminal holds all that leans on how Bubble Tea 1 works inside: how it writes frames, and how it reads keys.
package terminal

import (
	"bytes"
	"image"
	"io"
	"os"
	"sync"
	"sync/atomic"

	"github.com/charmbracelet/x/ansi"
	"github.com/creack/pty"

	"cic/ui/internal/loop"
)

// Recorder takes a copy of the frames that go to the terminal.
type Recorder interface {
	io.WriteCloser
	Resize(columns, rows int) error
}

// Screen is the terminal's output. It stays a file, so that Bubble Tea can ask for its size.
type Screen struct {
	*os.File
	frame atomic.Pointer[frame]
	stale chan struct{}

	mu     sync.Mutex
	copy   Recorder
	canvas canvas
	// chords says that the terminal has been asked to report them.
	chords bool
}

// NewScreen draws on a terminal.
func NewScreen(file *os.File) *Screen { return &Screen{File: file, stale: make(chan struct{}, 1)} }

// Write takes what Bubble Tea writes, and passes on all but its frames.
func (s *Screen) Write(p []byte) (int, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	// Bubble Tea erases the cursor's row as it stops, which would leave a gap in the last frame of a recording.
	if bytes.Contains(p, []byte(frameMarker)) || s.canvas.ours && string(p) == ansi.EraseEntireLine {
		return len(p), nil
	}
	if s.canvas.follow(p) {
		loop.Wake(s.stale)
	}
	s.askForChords(s.chords && s.canvas.ours)
	return s.File.Write(p)
}

func (s *Screen) WriteString(text string) (int, error) { return s.Write([]byte(text)) }

// Aside writes a control sequence between frames.
func (s *Screen) Aside(sequence string) {
	s.mu.Lock()
	defer s.mu.Unlock()
	_, _ = s.File.WriteString(sequence)
}

// HideGraphics takes the images away, as the cockpit ends.
func (s *Screen) HideGraphics() {
	s.mu.Lock()
	defer s.mu.Unlock()
	_, _ = s.File.Write(s.canvas.changeGraphics(nil, nil))
}

// StartCopy gives r every frame from the next one on. One that is waiting to be painted is dropped, as it is not masked.
func (s *Screen) StartCopy(r Recorder) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.frame.Store(nil)
	s.copy, s.canvas.actual = r, nil
}

// EndCopy leaves the recorder with the latest frame, even if the terminal never got it.
func (s *Screen) EndCopy() {
	s.mu.Lock()
	defer s.mu.Unlock()
	if last := s.frame.Load(); last != nil {
		whole, _ := (&canvas{width: s.canvas.width}).changeTo(last.text)
		_, _ = s.copy.Write(whole) // a recorder keeps its first error for Close
	}
	s.copy = nil
}

// Resize passes a new size on, and returns the size of a cell in pixels if the terminal tells it.
func (s *Screen) Resize(columns, rows int) (cell image.Point) {
	s.mu.Lock()
	defer s.mu.Unlock()
	// The frame for the old size must not be painted on the new one.
	s.frame.Store(nil)
	s.canvas.width = columns
	s.canvas.forget()
	if s.copy != nil {
		_ = s.copy.Resize(columns, rows)
	}
	if size, err := pty.GetsizeFull(s.File); err == nil && size.Cols > 0 && size.Rows > 0 {
		cell = image.Pt(int(size.X/size.Cols), int(size.Y/size.Rows))
	}
	return cell
}
