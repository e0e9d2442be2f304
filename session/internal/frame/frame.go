// Package frame reads and writes the messages of Chrome's native messaging: a 32-bit little-endian length, then the payload.
package frame

import (
	"encoding/binary"
	"errors"
	"fmt"
	"io"
)

// ErrTooLarge is a frame that announces more than the reader's limit.
var ErrTooLarge = errors.New("the message is too large")

// Read returns the next payload. It returns io.EOF only between frames.
func Read(r io.Reader, limit int) ([]byte, error) {
	var header [4]byte
	if _, err := io.ReadFull(r, header[:]); err != nil {
		return nil, err
	}
	size := binary.LittleEndian.Uint32(header[:])
	if int64(size) > int64(limit) {
		return nil, fmt.Errorf("%w: %d bytes, where the limit is %d", ErrTooLarge, size, limit)
	}
	payload := make([]byte, size)
	if _, err := io.ReadFull(r, payload); errors.Is(err, io.EOF) {
		return nil, io.ErrUnexpectedEOF
	} else if err != nil {
		return nil, err
	}
	return payload, nil
}

// Write sends one frame in a single write.
func Write(w io.Writer, payload []byte) error {
	framed := binary.LittleEndian.AppendUint32(make([]byte, 0, 4+len(payload)), uint32(len(payload)))
	_, err := w.Write(append(framed, payload...))
	return err
}
