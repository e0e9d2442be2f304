// Package terminal sets the terminal's modes, reads its input and paints its frames.
package terminal

import (
	"image"
	"io"
	"os"
	"sync"
	"sync/atomic"

	tea "github.com/charmbracelet/bubbletea"
	"github.com/creack/pty"
)

// Recorder takes a copy of the frames that go to the terminal.
type Recorder interface {
	io.WriteCloser
	Resize(columns, rows int) error
}

// Screen is the terminal: its modes, its input, and what it shows.
type Screen struct {
	out       *os.File
	frame     atomic.Pointer[frame]
	stale     chan struct{}
	inbox     chan tea.Msg
	questions questions
	quit      func()

	// turn is held while the terminal changes hands. giveBack is nil while it is not the cockpit's.
	turn     sync.Mutex
	giveBack func()
	lent     atomic.Bool

	mu     sync.Mutex
	copy   Recorder
	canvas canvas
	// conversing says that the terminal is only asked, and not drawn on.
	conversing bool
}

// NewScreen draws on a terminal.
func NewScreen(out *os.File) *Screen {
	return &Screen{out: out, stale: make(chan struct{}, 1), inbox: make(chan tea.Msg, 1024)}
}

// Aside writes a control sequence between frames.
func (s *Screen) Aside(sequence string) {
	s.mu.Lock()
	defer s.mu.Unlock()
	_, _ = s.out.WriteString(sequence)
}

// Repaint has the next frame painted whole, with its images.
func (s *Screen) Repaint() {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.canvas.forget()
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
	if size, err := pty.GetsizeFull(s.out); err == nil && size.Cols > 0 && size.Rows > 0 {
		cell = image.Pt(int(size.X/size.Cols), int(size.Y/size.Rows))
	}
	return cell
}
