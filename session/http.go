package session

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"io"
	"mime"
	"net/http"
	"net/http/httptrace"
	"net/url"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"cic/session/internal/rpc"
	"cic/session/internal/spelling"
)

const (
	// connectLimit bounds the wait for a host that does not answer at all.
	connectLimit = 8 * time.Second
	// idleLimit is below any common server's, because a request that meets a closing connection has an unknown outcome.
	idleLimit = time.Second
	// noteLimit bounds a message that gets no answer, and farewellLimit the end of the server's session.
	noteLimit, farewellLimit = 10 * time.Second, time.Second
)

// HTTP speaks Streamable HTTP to the server at address, and sends the headers with every request. Wherever the server
// repeats one of the credentials, "[hidden]" takes its place. The account may be nil.
func HTTP(address string, headers map[string]string, credentials []string, account Account) Transport {
	t := &httpTransport{address: address, headers: headers, account: account, inbox: make(chan received), cancels: map[string]context.CancelFunc{}}
	t.credentials.add(credentials)
	t.client = &http.Client{Transport: newRoundTripper(), CheckRedirect: staysOnTheServer}
	t.life, t.end = context.WithCancel(context.Background())
	return t
}

// httpTransport posts each message by itself, and gathers what comes back on all the responses into one inbox.
type httpTransport struct {
	address     string
	headers     map[string]string
	credentials hiddenValues
	account     Account
	client      *http.Client
	inbox       chan received
	life        context.Context
	end         context.CancelFunc
	streams     sync.WaitGroup
	// tools is the latest list, which says what arguments go into headers too. It is nil while that is unknown.
	tools atomic.Pointer[[]Tool]
	// leftTask is set once a task has been left running, which the end of the server's session could stop.
	leftTask atomic.Bool

	mu sync.Mutex
	// version, sessionID and listens are what initialize has settled.
	version, sessionID string
	listens            bool
	// cancels closes the response of each unanswered request, by its id.
	cancels map[string]context.CancelFunc
}

type received struct {
	message []byte
	err     error
}

// requestError fails one request, and leaves the session as it is.
type requestError struct {
	id  string
	err error
}

func (e *requestError) Error() string { return e.err.Error() }

func (s *Session) overHTTP() *httpTransport {
	web, _ := s.transport.(*httpTransport)
	return web
}

// agree notes the version that initialize has settled, and whether to open a stream for the server's own messages.
func (t *httpTransport) agree(version string, listens bool) {
	t.mu.Lock()
	defer t.mu.Unlock()
	t.version, t.listens = version, listens
}

// Send does not wait for a request's response, during which the server may want answers of its own.
func (t *httpTransport) Send(body []byte) error {
	message, _ := rpc.Parse(body)
	header, err := t.headersFor(message)
	if err != nil {
		return NotSent.Errorf("%w", err)
	}
	if message.ID == nil || message.Method == "" {
		t.sendNote(message, header, body)
		return nil
	}
	id := string(message.ID)
	ctx, cancel := context.WithCancel(t.life)
	t.mu.Lock()
	defer t.mu.Unlock()
	t.cancels[id] = cancel
	return t.start(func() {
		defer t.abandon(id)
		if message.Method == listenMethod {
			t.keepListening(ctx, http.MethodPost, header, body)
		} else if err := t.exchange(ctx, id, header, body); err != nil {
			t.deliver(received{err: &requestError{id, OutcomeOf(err).Errorf("%w", hiddenError{err, t.credentials.now()})}})
		}
	})
}

// start runs a stream, unless the transport is closed. The caller holds mu.
func (t *httpTransport) start(stream func()) error {
	if t.life.Err() != nil {
		return NotSent.Errorf("the connection is closed")
	}
	t.streams.Go(stream)
	return nil
}

// sendNote posts a notification or an answer, and waits, so that the next message cannot overtake it.
func (t *httpTransport) sendNote(message rpc.Message, header http.Header, body []byte) {
	t.mu.Lock()
	stateless, listens := t.version == "", t.listens
	t.mu.Unlock()
	if message.Method == "notifications/cancelled" {
		t.abandon(string(asObject(message.Params)["requestId"]))
	}
	if stateless { // there, closing the response is what cancels
		return
	}
	ctx, cancel := context.WithTimeout(t.life, noteLimit)
	defer cancel()
	if response, err := t.do(ctx, http.MethodPost, header, body); err == nil {
		_ = response.Body.Close()
	}
	if message.Method == "notifications/initialized" && listens {
		t.mu.Lock()
		defer t.mu.Unlock()
		_ = t.start(func() { t.keepListening(t.life, http.MethodGet, header, nil) })
	}
}

func (t *httpTransport) abandon(id string) {
	t.mu.Lock()
	defer t.mu.Unlock()
	if cancel := t.cancels[id]; cancel != nil {
		cancel()
		delete(t.cancels, id)
	}
}

// doOnce makes one HTTP request. Its error is NotSent if no connection was ever made.
func (t *httpTransport) doOnce(ctx context.Context, method string, header http.Header, body []byte) (*http.Response, error) {
	var connected atomic.Bool
	ctx = httptrace.WithClientTrace(ctx, &httptrace.ClientTrace{GotConn: func(httptrace.GotConnInfo) { connected.Store(true) }})
	request, err := http.NewRequestWithContext(ctx, method, t.address, bytes.NewReader(body))
	if err != nil {
		return nil, NotSent.Errorf("the server's URL is not valid")
	}
	request.Header = header
	response, err := t.client.Do(request)
	if named, ok := errors.AsType[*url.Error](err); ok {
		err = named.Err // the URL may hold a key
	}
	switch {
	case err == nil:
		return response, nil
	case connected.Load():
		return nil, Unknown.Errorf("the connection was lost before the server answered: %w", err)
	}
	return nil, NotSent.Errorf("cannot reach the server: %w", err)
}

// exchange posts a request, and delivers what comes back up to its reply.
func (t *httpTransport) exchange(ctx context.Context, id string, header http.Header, body []byte) error {
	response, err := t.do(ctx, http.MethodPost, header, body)
	if err != nil {
		return err
	}
	defer response.Body.Close()
	if response.StatusCode/100 != 2 {
		return t.refused(id, response)
	}
	if sessionID := response.Header.Get(sessionHeader); sessionID != "" {
		t.mu.Lock()
		t.sessionID = sessionID
		t.mu.Unlock()
	}
	switch kind := mediaType(response); kind {
	case eventStream:
		return t.follow(ctx, id, header, response.Body)
	case "application/json":
		return t.readReply(id, response)
	default:
		return Unknown.Errorf("%w: the server answered %s with %q, and not with MCP; check the URL", ErrUnusable, response.Status, kind)
	}
}

func mediaType(response *http.Response) string {
	kind, _, _ := mime.ParseMediaType(response.Header.Get("Content-Type"))
	return kind
}

func (t *httpTransport) readReply(id string, response *http.Response) error {
	if response.ContentLength > maxMessage {
		return errTooLong()
	}
	body, err := io.ReadAll(io.LimitReader(response.Body, maxMessage+1))
	switch {
	case err != nil:
		return Unknown.Errorf("the reply was cut off: %w", err)
	case len(body) > maxMessage:
		return errTooLong()
	case !repliesTo(id, body):
		return Unknown.Errorf("%w: it is no JSON-RPC reply to the request; check the URL", ErrUnusable)
	}
	t.deliver(received{message: body})
	return nil
}

func repliesTo(id string, body []byte) bool {
	return slices.ContainsFunc(rpc.Split(body), func(one json.RawMessage) bool {
		message, ok := rpc.Parse(one)
		return ok && message.Method == "" && string(message.ID) == id
	})
}

func (t *httpTransport) deliver(r received) {
	if credentials := t.credentials.now(); r.message != nil && !credentials.Empty() {
		r.message = []byte(credentials.Replace(string(r.message)))
	}
	select {
	case t.inbox <- r:
	case <-t.life.Done():
	}
}

func (t *httpTransport) Receive() ([]byte, error) {
	select {
	case r := <-t.inbox:
		return r.message, r.err
	case <-t.life.Done():
		return nil, io.EOF
	}
}

// Close tells a server that keeps a session that it is over.
func (t *httpTransport) Close() error {
	header, _ := t.headersFor(rpc.Message{}) // only a call's arguments can be wrong
	t.mu.Lock()
	t.end()
	t.sessionID = ""
	t.mu.Unlock()
	t.streams.Wait()
	if header.Get(sessionHeader) != "" && !t.leftTask.Load() {
		ctx, cancel := context.WithTimeout(context.Background(), farewellLimit)
		defer cancel()
		if response, err := t.do(ctx, http.MethodDelete, header, nil); err == nil {
			_ = response.Body.Close()
		}
	}
	t.client.CloseIdleConnections()
	return nil
}

// hiddenError words an error without the credentials that a server may have put into it.
type hiddenError struct {
	error
	credentials spelling.Set
}

func (e hiddenError) Error() string { return e.credentials.Replace(e.error.Error()) }
func (e hiddenError) Unwrap() error { return e.error }
