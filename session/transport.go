package session

import (
	"bufio"
	"errors"
	"fmt"
	"io"
)

// maxMessage is the size of the largest reply that a session reads.
const maxMessage = 64 << 20

// Transport carries whole JSON-RPC messages to a bridge and back.
type Transport interface {
	// Send writes one message. Its error has the outcome NotSent if, and only if, nothing was written.
	Send(message []byte) error
	// Receive waits for one message. An error that wraps ErrUnusable fails the call in flight;
	// any other error ends the session.
	Receive() ([]byte, error)
	// Close unblocks Send and Receive, and waits for whatever the transport started.
	Close() error
}

// ErrUnusable marks a reply that came but cannot be trusted.
var ErrUnusable = errors.New("unusable reply")

func errTooLong() error {
	return fmt.Errorf("%w: it is over the limit of %d MiB", ErrUnusable, maxMessage>>20)
}

// Stream speaks one message per line over a socket or a pair of pipes.
func Stream(conn io.ReadWriteCloser) Transport {
	return &stream{ReadWriteCloser: conn, lines: bufio.NewReaderSize(conn, 64<<10)}
}

type stream struct {
	io.ReadWriteCloser
	lines    *bufio.Reader
	skipping bool // inside a line that was refused for its size
}

func (s *stream) Send(message []byte) error {
	written, err := s.Write(append(message, '\n'))
	if err != nil && written == 0 {
		return NotSent.Errorf("%w", err)
	}
	return err
}

func (s *stream) Receive() ([]byte, error) {
	var line []byte
	for {
		chunk, err := s.lines.ReadSlice('\n')
		unfinished := errors.Is(err, bufio.ErrBufferFull)
		if s.skipping {
			s.skipping = unfinished
			if err == nil || unfinished {
				continue
			}
			return nil, err
		}
		line = append(line, chunk...)
		switch {
		case len(line) > maxMessage:
			s.skipping = unfinished
			return nil, errTooLong()
		case unfinished:
		case len(line) > 0:
			// A last line needs no newline; the next read meets the error again.
			return line, nil
		default:
			return nil, err
		}
	}
}
