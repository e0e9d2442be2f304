package session

import (
	"bufio"
	"bytes"
	"cmp"
	"context"
	"errors"
	"io"
	"net/http"
	"strconv"
	"time"

	"cic/session/internal/rpc"
)

const (
	eventStream = "text/event-stream"
	// reopenDelay is the pause before a stream that has ended is opened again, unless the server has named another.
	reopenDelay = time.Second
	// resumeTries is how often the rest of a reply is asked of a server that cannot be reached.
	resumeTries = 3
	// unreachableDelay is the pause before such a server is asked again for its notifications.
	unreachableDelay = 10 * time.Second
)

// events reads server-sent events.
type events struct {
	// lastID and retry say from where, and how soon, the server would have a stream that ends opened again.
	lastID string
	retry  time.Duration
}

// read hands over each message until the stream ends, or until take returns false.
func (e *events) read(body io.Reader, take func(data []byte) (more bool)) error {
	lines := stream{lines: bufio.NewReaderSize(&lineFeeds{Reader: body}, 64<<10)}
	var data []byte
	id, isMessage := e.lastID, true
	for {
		line, err := lines.Receive()
		if errors.Is(err, io.EOF) {
			return nil
		}
		if err != nil {
			return err
		}
		line = bytes.TrimPrefix(bytes.TrimSuffix(line, []byte("\n")), []byte("\uFEFF")) // a stream may begin with a byte-order mark
		field, value, _ := bytes.Cut(line, []byte(":"))
		value = bytes.TrimPrefix(value, []byte(" "))
		switch {
		case len(line) == 0:
			e.lastID = id // only now, or an event that was cut off would never be sent again
			if message := bytes.TrimSpace(data); len(message) > 0 && isMessage && !take(message) {
				return nil
			}
			data, isMessage = nil, true
		case string(field) == "data":
			data = append(append(data, value...), '\n')
			if len(data) > maxMessage {
				return errTooLong()
			}
		case string(field) == "event":
			isMessage = len(value) == 0 || string(value) == "message"
		case string(field) == "id":
			id = string(value)
		case string(field) == "retry":
			if milliseconds, err := strconv.ParseUint(string(value), 10, 31); err == nil {
				e.retry = time.Duration(milliseconds) * time.Millisecond
			}
		}
	}
}

// wait is the pause before the stream is opened again. It reports false if ctx ended first.
func (e *events) wait(ctx context.Context) bool { return pause(ctx, cmp.Or(e.retry, reopenDelay)) }

// from gives the headers that ask for the events after the last one.
func (e *events) from(header http.Header) http.Header {
	header = header.Clone()
	if e.lastID != "" {
		header.Set("Last-Event-ID", e.lastID)
	}
	return header
}

// lineFeeds turns CR and CRLF into LF, without waiting to see what follows a CR.
type lineFeeds struct {
	io.Reader
	afterCR bool
}

func (l *lineFeeds) Read(buffer []byte) (int, error) {
	count, err := l.Reader.Read(buffer)
	if !l.afterCR && bytes.IndexByte(buffer[:count], '\r') < 0 {
		return count, err
	}
	kept := buffer[:0]
	for _, b := range buffer[:count] {
		if b == '\r' {
			kept = append(kept, '\n')
		} else if b != '\n' || !l.afterCR {
			kept = append(kept, b)
		}
		l.afterCR = b == '\r'
	}
	return len(kept), err
}

// follow delivers a request's events up to its reply. If the stream of an older server ends first, on purpose or not,
// the rest is fetched from the last event's id, which sends nothing twice.
func (t *httpTransport) follow(ctx context.Context, id string, header http.Header, body io.ReadCloser) error {
	var e events
	for {
		answered, from := false, e.lastID
		err := e.read(body, func(message []byte) bool {
			answered = repliesTo(id, message)
			t.deliver(received{message: message})
			return !answered
		})
		_ = body.Close()
		if answered {
			return nil
		}
		if errors.Is(err, ErrUnusable) {
			return err
		}
		body = nil
		if e.lastID != from || e.retry > 0 { // a stream that brings nothing, and names no time to come back, is over
			body = t.resume(ctx, header, &e)
		}
		switch {
		case body != nil:
		case err != nil:
			return Unknown.Errorf("the stream was cut before the reply came: %w", err)
		default:
			return Unknown.Errorf("the server closed the stream before the reply came")
		}
	}
}

// resume returns nil if the stream cannot be taken up again.
func (t *httpTransport) resume(ctx context.Context, header http.Header, e *events) io.ReadCloser {
	if e.lastID == "" || header.Get(versionHeader) == rpc.StatelessVersion {
		return nil
	}
	header = e.from(header)
	t.mu.Lock()
	if t.sessionID != "" { // it may have come with this very stream
		header.Set(sessionHeader, t.sessionID)
	}
	t.mu.Unlock()
	for tries := 0; tries < resumeTries && e.wait(ctx); tries++ {
		if body, answered := t.openStream(ctx, http.MethodGet, header, nil); answered {
			return body
		}
	}
	return nil
}

// openStream returns nil if the server offers none, or has not answered.
func (t *httpTransport) openStream(ctx context.Context, method string, header http.Header, body []byte) (stream io.ReadCloser, answered bool) {
	response, err := t.do(ctx, method, header, body)
	if err != nil {
		return nil, false
	}
	if response.StatusCode != http.StatusOK || mediaType(response) != eventStream {
		_ = response.Body.Close()
		return nil, true
	}
	return response.Body, true
}

// keepListening delivers what the server sends outside any call, for as long as it offers a stream for that.
func (t *httpTransport) keepListening(ctx context.Context, method string, header http.Header, request []byte) {
	var e events
	for {
		body, answered := t.openStream(ctx, method, e.from(header), request)
		if !answered && pause(ctx, unreachableDelay) {
			continue
		}
		if body == nil {
			return
		}
		_ = e.read(body, func(message []byte) bool { // however it ends, it is opened again
			t.deliver(received{message: message})
			return true
		})
		_ = body.Close()
		if !e.wait(ctx) {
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
