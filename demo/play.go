package demo

import (
	"context"
	"fmt"
	"os"
	"time"

	"github.com/charmbracelet/x/ansi"
	"golang.org/x/term"

	"cic/demo/internal/screen"
)

// Play replays a cast on a terminal. The cast goes through the emulator first, so all that reaches the terminal is
// text, colours and cursor moves. A terminal that is too small shows the top left part.
func Play(ctx context.Context, path string, display *os.File, o Options) error {
	f, err := openCast(ctx, path, o)
	if err != nil {
		return err
	}
	defer f.close()
	var shown *screen.Frame
	defer func() {
		if shown != nil {
			fmt.Fprint(display, ansi.CursorPosition(1, usedRows(shown)), "\r\n", ansi.ShowCursor)
		}
	}()
	start := time.Now()
	err = f.eachFrame(ctx, nil, func(at time.Duration, frame *screen.Frame) error {
		if err := sleep(ctx, at-time.Since(start)); err != nil {
			return err
		}
		if columns, rows, err := term.GetSize(int(display.Fd())); err == nil && columns > 0 && rows > 0 {
			frame = frame.Resized(min(columns, frame.Columns), min(rows, frame.Rows))
		}
		_, err := display.Write(screen.Changes(shown, frame))
		shown = frame
		return err
	})
	if err != nil {
		return err
	}
	return sleep(ctx, f.length-time.Since(start))
}

func usedRows(frame *screen.Frame) int {
	rows := frame.Rows
	for rows > 1 && frame.Line(rows-1) == "" {
		rows--
	}
	return rows
}
