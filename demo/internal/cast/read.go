// Package cast reads asciicast files of versions 1 to 3, and writes version 2.
package cast

import (
	"bufio"
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"time"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"cic/demo/internal/screen"
)

const (
	maxLine = 16 << 20
	// maxWhole bounds a cast of version 1, which is read at once.
	maxWhole = 64 << 20
	// MaxLength bounds the time of an event.
	MaxLength = 1000 * time.Hour
)

// Theme is a header's colours, as "#rrggbb". The palette has 8 or 16 of them, parted by colons.
type Theme struct {
	Foreground string `json:"fg"`
	Background string `json:"bg"`
	Palette    string `json:"palette"`
}

// Header is a cast's first line, as version 2 spells it.
type Header struct {
	Version   int               `json:"version"`
	Columns   int               `json:"width"`
	Rows      int               `json:"height"`
	Timestamp int64             `json:"timestamp,omitempty"`
	IdleLimit float64           `json:"idle_time_limit,omitempty"`
	Title     string            `json:"title,omitempty"`
	Env       map[string]string `json:"env,omitempty"`
	Theme     *Theme            `json:"theme,omitempty"`
}

// The kinds of event that change what is shown.
const (
	Output = "o"
	Resize = "r"
	Marker = "m"
)

// Event is a line after the header.
type Event struct {
	// At counts from the start, in either version.
	At         time.Duration
	Kind, Data string
	// Columns and Rows are set for a Resize.
	Columns, Rows int
}

// Reader reads a cast line by line.
type Reader struct {
	Header Header
	// CutShort is set once the file has ended in the middle of a line, as after a crash.
	CutShort bool

	lines *bufio.Scanner
	line  int
	at    time.Duration
	// frames is what is left of a cast of version 1.
	frames []json.RawMessage
}

// NewReader reads the header.
func NewReader(source io.Reader) (*Reader, error) {
	r := &Reader{lines: bufio.NewScanner(transform.NewReader(source, unicode.BOMOverride(transform.Nop)))}
	r.lines.Buffer(nil, maxLine)
	line, err := r.nextLine()
	if errors.Is(err, io.EOF) {
		return nil, errors.New("the file is empty")
	} else if err != nil {
		return nil, err
	}
	var header struct {
		Header
		Timestamp float64 `json:"timestamp"`
		Stdout    []json.RawMessage
		Term      struct {
			Cols, Rows int
			Theme      *Theme
		}
	}
	err = json.Unmarshal(line, &header)
	if err != nil {
		err = r.errorf("this is no asciicast header: %v", err)
	}
	// Version 1 is one object, which may run over many lines.
	if err != nil && (line[0] != '{' || json.Unmarshal(r.withRest(line), &header) != nil || header.Version != 1) {
		return nil, err
	}
	r.frames = header.Stdout
	h := &r.Header
	*h = header.Header
	h.Timestamp = int64(header.Timestamp)
	// A recorder that had no terminal, as in a build, gives 0 for the size.
	h.Columns, h.Rows, h.Theme = cmp.Or(h.Columns, header.Term.Cols, 80), cmp.Or(h.Rows, header.Term.Rows, 24), cmp.Or(h.Theme, header.Term.Theme)
	if h.Version < 1 || h.Version > 3 {
		return nil, r.errorf("only asciicast versions 1 to 3 can be read, and this is version %d", h.Version)
	}
	return r, r.checkSize(h.Columns, h.Rows)
}

// withRest returns the line and all that follow it, up to a limit.
func (r *Reader) withRest(line []byte) []byte {
	whole := bytes.Clone(line)
	for len(whole) <= maxWhole && r.lines.Scan() {
		whole = append(whole, r.lines.Bytes()...)
	}
	return whole
}

// nextFrame reads [delay, text].
func (r *Reader) nextFrame() (Event, error) {
	if len(r.frames) == 0 {
		return Event{}, io.EOF
	}
	var delay float64
	event := Event{Kind: Output}
	if json.Unmarshal(r.frames[0], &[]any{&delay, &event.Data}) != nil || delay < 0 || delay+r.at.Seconds() > MaxLength.Seconds() {
		return event, fmt.Errorf("each of stdout must be [delay, text], and %.40s is not", r.frames[0])
	}
	r.frames, r.at = r.frames[1:], r.at+time.Duration(delay*float64(time.Second)).Round(time.Microsecond)
	event.At = r.at
	return event, nil
}

func (r *Reader) errorf(format string, args ...any) error {
	return fmt.Errorf("line %d: %s", r.line, fmt.Sprintf(format, args...))
}

func (r *Reader) checkSize(columns, rows int) error {
	if min(columns, rows) < 1 || columns > screen.MaxColumns || rows > screen.MaxRows {
		return r.errorf("the size %d×%d is not between 1×1 and %d×%d", columns, rows, screen.MaxColumns, screen.MaxRows)
	}
	return nil
}

func (r *Reader) nextLine() ([]byte, error) {
	for r.lines.Scan() {
		r.line++
		if line := bytes.TrimSpace(r.lines.Bytes()); len(line) > 0 && line[0] != '#' {
			return line, nil
		}
	}
	if errors.Is(r.lines.Err(), bufio.ErrTooLong) {
		return nil, fmt.Errorf("line %d is over the limit of 16 MiB", r.line+1)
	}
	return nil, cmp.Or(r.lines.Err(), io.EOF)
}

// Next returns the next event, or io.EOF.
func (r *Reader) Next() (Event, error) {
	if r.Header.Version == 1 {
		return r.nextFrame()
	}
	line, err := r.nextLine()
	if err != nil {
		return Event{}, err
	}
	var event Event
	var seconds float64
	var data json.RawMessage
	fields := []any{&seconds, &event.Kind, &data}
	if err := json.Unmarshal(line, &fields); err != nil || len(fields) < 3 {
		malformed := r.errorf("an event must be [time, code, data]")
		if errors.Is(json.NewDecoder(bytes.NewReader(line)).Decode(&data), io.ErrUnexpectedEOF) {
			if _, err := r.nextLine(); errors.Is(err, io.EOF) {
				r.CutShort = true
				return Event{}, io.EOF
			}
		}
		return Event{}, malformed
	}
	if json.Unmarshal(data, &event.Data) != nil && event.Kind == Output {
		return Event{}, r.errorf("the output must be a string")
	}
	if r.Header.Version == 3 {
		seconds += r.at.Seconds()
	}
	if seconds < 0 || seconds > MaxLength.Seconds() {
		return Event{}, r.errorf("the time is not between 0 and %.0f hours", MaxLength.Hours())
	}
	r.at = max(r.at, time.Duration(seconds*float64(time.Second)).Round(time.Microsecond))
	event.At = r.at
	if event.Kind != Resize {
		return event, nil
	}
	if _, err := fmt.Sscanf(event.Data, "%dx%d", &event.Columns, &event.Rows); err != nil {
		return Event{}, r.errorf("a size must be COLUMNSxROWS")
	}
	event.Columns, event.Rows = cmp.Or(event.Columns, r.Header.Columns), cmp.Or(event.Rows, r.Header.Rows)
	return event, r.checkSize(event.Columns, event.Rows)
}
