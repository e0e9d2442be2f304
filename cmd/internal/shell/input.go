package shell

import (
	"bytes"
	"context"
	"io"
	"os"
	"slices"

	"cic/cmd/internal/console"
)

const (
	keyCtrlC = 0x03
	keyCtrlD = 0x04
	// keyAbandon stands in for Ctrl-C at the prompt, where the line editor would take the real key for the end of input.
	keyAbandon = 0x07
)

// input is stdin, which must be read both for lines and, while something runs, for a reason to stop it.
// One goroutine uses it at a time.
type input struct {
	life       context.Context
	terminal   bool
	chunks     chan []byte
	interrupts chan os.Signal
	// pending was read while something ran, and belongs to later lines.
	pending []byte
	ended   bool
}

// pump ends with the input or with the process: a read of stdin cannot be cancelled.
func (in *input) pump(from io.Reader) {
	defer close(in.chunks)
	for buffer := make([]byte, 4096); ; {
		n, err := from.Read(buffer)
		if n > 0 {
			in.chunks <- bytes.Clone(buffer[:n])
		}
		if err != nil {
			return
		}
	}
}

func (in *input) Read(p []byte) (int, error) {
	for len(in.pending) == 0 && !in.ended {
		select {
		case chunk, open := <-in.chunks:
			in.pending, in.ended = chunk, !open
		case <-in.interrupts:
			in.ended = true
		case <-in.life.Done():
			return 0, context.Cause(in.life)
		}
	}
	if len(in.pending) == 0 {
		return 0, io.EOF
	}
	// Handing over no more than a line leaves a Ctrl-C that follows it where watch can find it.
	size := len(in.pending)
	if end := bytes.IndexAny(in.pending, "\r\n"); end >= 0 {
		size = end + 1
	}
	n := copy(p, in.pending[:size])
	in.pending = in.pending[n:]
	if in.terminal {
		copy(p, bytes.ReplaceAll(p[:n], []byte{keyCtrlC}, []byte{keyAbandon}))
	}
	return n, nil
}

// watch returns a context that Ctrl-C ends, as a key or as a signal. Call done before reading again.
// With onEnd set it looks ahead in a pipe too, and tells of the end of input.
func (in *input) watch(onEnd func()) (ctx context.Context, done func()) {
	ctx, cancel := context.WithCancel(in.life)
	stopped := make(chan struct{})
	go func() {
		defer close(stopped)
		defer cancel()
		for looking := in.terminal || onEnd != nil; ; {
			if looking && in.takeCtrlC() {
				return
			}
			typedEnd := in.terminal && slices.Contains(in.pending, keyCtrlD)
			if onEnd != nil && (in.ended || typedEnd) {
				onEnd()
				onEnd = nil
			}
			chunks := in.chunks
			if !looking || in.ended || len(in.pending) > console.MaxInput {
				chunks = nil
			}
			select {
			case chunk, open := <-chunks:
				in.pending, in.ended = append(in.pending, chunk...), !open
			case <-in.interrupts:
				return
			case <-ctx.Done():
				return
			}
		}
	}()
	return ctx, func() { cancel(); <-stopped }
}

// takeCtrlC removes the key, and on a terminal what was typed ahead of it, as the terminal itself would.
func (in *input) takeCtrlC() bool {
	at := bytes.IndexByte(in.pending, keyCtrlC)
	switch {
	case at < 0:
		return false
	case in.terminal:
		in.pending = in.pending[at+1:]
	default:
		in.pending = slices.Delete(in.pending, at, at+1)
	}
	return true
}
