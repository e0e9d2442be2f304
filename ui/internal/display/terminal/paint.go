package terminal

import (
	"context"
	"slices"
	"strings"
	"time"

	"github.com/charmbracelet/x/ansi"

	"cic/ui/internal/core/loop"
)

// frameGap merges a burst of frames into few paintings.
const frameGap = 8 * time.Millisecond

// resendAfter is when a picture or a deletion that went through tmux is sent once more. tmux drops it while it has a pane to redraw.
const resendAfter = 400 * time.Millisecond

type frame struct {
	text     string
	graphics []Graphic
}

// canvas is the record of what the terminal shows.
type canvas struct {
	// ours is false while the terminal is someone else's: before the start, after the end, and during an editor.
	ours     bool
	width    int
	actual   []string
	graphics []Graphic
	// deleted holds the virtual images whose deletion has been sent only once.
	deleted []Graphic
}

// changeTo returns what turns the actual screen into the frame, row by row from the top, and which rows those are.
func (c *canvas) changeTo(text string) (out []byte, repainted []int) {
	wanted := strings.Split(text, "\n")
	for y, row := range wanted {
		if y < len(c.actual) && c.actual[y] == row {
			continue
		}
		row = ansi.Truncate(row, c.width, "")
		if ansi.StringWidth(row) < c.width {
			row += ansi.EraseLineRight
		}
		out, repainted = append(out, ansi.CursorPosition(1, y+1)+pinBorders(row)...), append(repainted, y)
	}
	c.actual = wanted
	return out, repainted
}

// Show hands a frame over, and never waits for the terminal.
func (s *Screen) Show(text string, graphics []Graphic) {
	s.frame.Store(&frame{text, graphics})
	loop.Wake(s.stale)
}

// paint keeps the terminal showing the latest frame until ctx ends.
func (s *Screen) paint(ctx context.Context) {
	var resend <-chan time.Time
	for {
		select {
		case <-ctx.Done():
			return
		case <-resend:
			s.resendVirtual()
			continue
		case <-s.stale:
		}
		painted, sentVirtual := s.paintOnce()
		if sentVirtual {
			resend = time.After(resendAfter)
		}
		if painted {
			loop.Sleep(ctx, frameGap)
		}
	}
}

func (s *Screen) resendVirtual() {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.canvas.ours {
		_, _ = s.out.Write(s.canvas.repeatVirtual()) // as in paintOnce
	}
}

func (s *Screen) paintOnce() (painted, sentVirtual bool) {
	s.mu.Lock()
	defer s.mu.Unlock()
	next := s.frame.Load()
	if next == nil || next.text == "" || !s.canvas.ours {
		return false, false
	}
	s.canvas.uncover(next.graphics)
	changes, repainted := s.canvas.changeTo(next.text)
	if s.copy != nil && changes != nil {
		_, _ = s.copy.Write(changes) // a recorder keeps its first error for Close
	}
	// These go first, since a screenful of placeholders makes tmux skip what follows, and redraw.
	virtual := s.canvas.sendVirtual(next.graphics)
	changes = slices.Concat(virtual, changes, s.canvas.changeGraphics(next.graphics, repainted))
	if len(changes) == 0 {
		return false, false
	}
	_, _ = s.out.Write(changes) // a terminal that has gone ends the program through its input
	return true, virtual != nil
}
