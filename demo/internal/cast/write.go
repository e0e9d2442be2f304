package cast

import (
	"bytes"
	"encoding/json"
	"fmt"
	"io"
	"time"

	"cic/demo/internal/screen"
)

// Writer writes frames as a cast. Each line is one write, so a cast can be played at any moment.
type Writer struct {
	to   io.Writer
	last *screen.Frame
	// size and caption are what a player takes them to be so far.
	size, caption string
}

// NewWriter writes the header.
func NewWriter(to io.Writer, header Header) (*Writer, error) {
	w := &Writer{to: to, size: fmt.Sprintf("%dx%d", header.Columns, header.Rows)}
	header.Version, header.Env = 2, map[string]string{"TERM": "xterm-256color"}
	return w, writeLine(to, header)
}

func writeLine[T any](to io.Writer, value T) error {
	var line bytes.Buffer
	encoder := json.NewEncoder(&line)
	encoder.SetEscapeHTML(false)
	if err := encoder.Encode(value); err != nil {
		return err
	}
	_, err := to.Write(line.Bytes())
	return err
}

func (w *Writer) event(at time.Duration, kind, data string) error {
	return writeLine(w.to, []any{json.Number(fmt.Sprintf("%.6f", at.Seconds())), kind, data})
}

// note writes an event if what it tells has changed.
func (w *Writer) note(at time.Duration, kind string, told *string, value string) error {
	if *told == value {
		return nil
	}
	*told = value
	return w.event(at, kind, value)
}

// Add writes how a frame differs from the last. Its caption becomes a marker.
func (w *Writer) Add(at time.Duration, frame *screen.Frame) error {
	if err := w.note(at, Resize, &w.size, fmt.Sprintf("%dx%d", frame.Columns, frame.Rows)); err != nil {
		return err
	}
	if err := w.note(at, Marker, &w.caption, frame.Caption); err != nil {
		return err
	}
	changes := screen.Changes(w.last, frame)
	w.last = frame
	if len(changes) == 0 {
		return nil
	}
	return w.event(at, Output, string(changes))
}

// Finish marks the end, so that the last frame stays as long as it did.
func (w *Writer) Finish(at time.Duration) error { return w.event(at, Output, "") }
