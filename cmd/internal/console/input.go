package console

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"io"
	"os"

	"golang.org/x/term"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// MaxInput is the size of the longest line or argument that cic reads.
const MaxInput = 16 << 20

// ErrTooLong refuses input over MaxInput.
var ErrTooLong = fmt.Errorf("the input is over the limit of %d MiB", MaxInput>>20)

// ErrStopped is a read given up because its context ended.
var ErrStopped = errors.New("stopped while waiting for input")

// Decode makes a file from a Windows editor read like any other.
func Decode(r io.Reader) io.Reader {
	return transform.NewReader(r, unicode.BOMOverride(transform.Nop))
}

// ReadAll reads to the end, or gives up when ctx does.
func ReadAll(ctx context.Context, r io.Reader) ([]byte, error) {
	return interruptibly(ctx, func() ([]byte, error) {
		data, err := io.ReadAll(io.LimitReader(Decode(r), MaxInput+1))
		if len(data) > MaxInput {
			return nil, ErrTooLong
		}
		return data, err
	})
}

// ReadHidden asks the person at stdin for one line, which the terminal does not show.
func ReadHidden(ctx context.Context, prompt string) ([]byte, error) {
	stdin := int(os.Stdin.Fd())
	cooked, err := term.MakeRaw(stdin)
	if err != nil {
		return nil, err
	}
	defer func() { _ = term.Restore(stdin, cooked) }() // it fails only if the terminal has gone
	editor := term.NewTerminal(struct {
		io.Reader
		io.Writer
	}{os.Stdin, os.Stderr}, "")
	return interruptibly(ctx, func() ([]byte, error) {
		line, err := editor.ReadPassword(prompt)
		if errors.Is(err, io.EOF) {
			err = errors.New("no value was given")
		}
		return []byte(line), err
	})
}

// interruptibly abandons read when ctx ends, since a read of stdin cannot be cancelled.
func interruptibly(ctx context.Context, read func() ([]byte, error)) ([]byte, error) {
	if ctx.Err() != nil {
		return nil, ErrStopped
	}
	var data []byte
	done := make(chan error, 1)
	go func() {
		var err error
		data, err = read()
		done <- err
	}()
	select {
	case err := <-done:
		return data, err
	case <-ctx.Done():
		return nil, ErrStopped
	}
}

// Lines reads a line only when asked for one.
type Lines struct {
	reader   *bufio.Reader
	skipping bool // inside a line that was refused
}

// NewLines reads lines from r.
func NewLines(r io.Reader) *Lines { return &Lines{reader: bufio.NewReader(r)} }

// Next returns a line with its line ending, if it has one. ErrTooLong comes as soon as a line
// passes the limit, and reading may go on after it. Any other error is the end.
func (l *Lines) Next(ctx context.Context) ([]byte, error) { return interruptibly(ctx, l.Wait) }

// Wait is Next for a reader that gives up by itself.
func (l *Lines) Wait() ([]byte, error) {
	var line []byte
	for {
		chunk, err := l.reader.ReadSlice('\n')
		unfinished := errors.Is(err, bufio.ErrBufferFull)
		if l.skipping && (err == nil || unfinished) {
			l.skipping = unfinished
			continue
		}
		if !l.skipping {
			line = append(line, chunk...)
		}
		switch {
		case len(line) > MaxInput:
			l.skipping = unfinished
			return nil, ErrTooLong
		case unfinished:
		case err == nil, errors.Is(err, io.EOF) && len(line) > 0:
			return line, nil
		default:
			return nil, err
		}
	}
}
