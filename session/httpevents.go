package session

import (
	"bufio"
	"bytes"
	"context"
	"errors"
	"io"
	"net/http"
	"strconv"
	"time"
)

const (
	eventStream = "text/event-stream"
	// reopenDelay is the pause before a stream of notifications that has ended is opened again.
	reopenDelay = time.Second
)

// events reads server-sent events.
type events struct {
	// lastID and retry say from where, and how soon, the server would have a stream that it closes opened again.
	lastID string
	retry  time.Duration
}

// read hands over each event's data until the stream ends, or until take returns false.
func (e *events) read(body io.Reader, take func(data []byte) (more bool)) error {
	lines := stream{lines: bufio.NewReaderSize(body, 64<<10)}
	var data []byte
	for {
		line, err := lines.Receive()
		if errors.Is(err, io.EOF) {
			return nil
		}
		if err != nil {
			return err
		}
		line = bytes.TrimPrefix(bytes.TrimRight(line, "\r\n"), []byte("\uFEFF")) // a stream may begin with a byte-order mark
		field, value, _ := bytes.Cut(line, []byte(":"))
		value = bytes.TrimPrefix(value, []byte(" "))
		switch {
		case len(line) == 0:
			if message := bytes.TrimSpace(data); len(message) > 0 && !take(message) {
				return nil
			}
			data = nil
		case string(field) == "data":
			data = append(append(data, value...), '\n')
			if len(data) > maxMessage {
				return errTooLong()
			}
		case string(field) == "id":
			e.lastID = string(value)
		case string(field) == "retry":
			milliseconds, _ := strconv.ParseUint(string(value), 10, 31)
			e.retry = time.Duration(milliseconds) * time.Millisecond
		}
	}
}

// follow delivers a request's events up to its reply. An older server may close the stream on purpose and say when to
// fetch the rest, which sends nothing twice.
func (t *httpTransport) follow(ctx context.Context, id string, header http.Header, body io.ReadCloser) error {
	var e events
	for {
		answered := false
		err := e.read(body, func(message []byte) bool {
			answered = repliesTo(id, message)
			t.deliver(received{message: message})
			return !answered
		})
		_ = body.Close()
		switch {
		case answered:
			return nil
		case errors.Is(err, ErrUnusable):
			return err
		case err != nil:
			return Unknown.Errorf("the stream was cut before the reply came: %w", err)
		}
		body = t.resume(ctx, header, e)
		if body == nil {
			return Unknown.Errorf("the server closed the stream before the reply came")
		}
	}
}

// resume returns nil if the stream cannot be taken up again.
func (t *httpTransport) resume(ctx context.Context, header http.Header, e events) io.ReadCloser {
	if e.lastID == "" || e.retry == 0 || header.Get(sessionHeader) == "" || !pause(ctx, e.retry) {
		return nil
	}
	header = header.Clone()
	header.Set("Last-Event-ID", e.lastID)
	return t.openStream(ctx, http.MethodGet, header, nil)
}

// openStream returns nil if the server offers none.
func (t *httpTransport) openStream(ctx context.Context, method string, header http.Header, body []byte) io.ReadCloser {
	response, err := t.do(ctx, method, header, body)
	if err != nil {
		return nil
	}
	if response.StatusCode != http.StatusOK || mediaType(response) != eventStream {
		_ = response.Body.Close()
		return nil
	}
	return response.Body
}

// keepListening delivers what the server sends outside any call, for as long as it offers a stream for that.
func (t *httpTransport) keepListening(ctx context.Context, method string, header http.Header, request []byte) {
	for {
		body := t.openStream(ctx, method, header, request)
		if body == nil {
			return
		}
		_ = new(events).read(body, func(message []byte) bool { // however it ends, it is opened again
			t.deliver(received{message: message})
			return true
		})
		_ = body.Close()
		if !pause(ctx, reopenDelay) {
			return
		}
	}
}

// pause reports false if ctx ended first.
func pause(ctx context.Context, length time.Duration) bool {
	select {
	case <-ctx.Done():
		return false
	case <-time.After(length):
		return true
	}
}
