package page

import (
	"cmp"
	"context"
	"crypto/rand"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"net/http"
	"slices"
	"strings"
	"time"

	"cic/session/internal/fetch"
	"cic/session/internal/privacy"
)

var errNoWebPage = errors.New("the tab shows no web page to make the request from; open a page of the site first")

// Fetch is one request that a tab makes for a client. A content script begins it, which gives it the page's cookies. The
// debugger then stops it twice: to make it the client's request, and to see the answer before the page's rules can
// refuse that or follow a redirect.
type Fetch struct {
	tab     *Tab
	id      string
	request fetch.Request
	filter  *privacy.Filter

	// mu guards these. networkID is set once the request has been let go.
	networkID, interceptionID, requestOrigin string
	head                                     *fetch.Head
	failure                                  error
}

// StartFetch makes a request, and waits for the head of its answer. It follows no redirect. It is called outside Do.
func (t *Tab) StartFetch(ctx context.Context, request fetch.Request) (*Fetch, fetch.Head, error) {
	f := &Fetch{tab: t, id: "cic/" + rand.Text(), request: request, filter: privacy.From(ctx)}
	defer f.stopIntercepting()
	err := t.Do(ctx, f.begin)
	if err == nil {
		err = f.awaitHead(ctx)
	}
	if err != nil {
		defer f.End() // any sooner, it would be the reason
		return nil, fetch.Head{}, f.explain(ctx, err)
	}
	head := *f.head
	head.Headers = append(head.Headers.Without("set-cookie"), f.cookiesSet(ctx)...)
	return f, head, nil
}

// cookiesSet come apart from the answer, and reach only the network log.
func (f *Fetch) cookiesSet(ctx context.Context) (headers fetch.Headers) {
	f.tab.await(ctx, startLimit, func() bool {
		logged := f.tab.Logs.network.find(f.networkID)
		if logged == nil || !logged.answeredOnWire {
			return false
		}
		for line := range strings.Lines(logged.Response.Headers["set-cookie"]) {
			headers = append(headers, fetch.Header{Name: "Set-Cookie", Value: strings.TrimSpace(line)})
		}
		return true
	})
	return headers
}

func (f *Fetch) begin(ctx context.Context) error {
	t := f.tab
	origin := fetch.Origin(t.URL())
	if origin == "" || peek(t.conn, func() bool { return t.main.failed }) {
		return errNoWebPage
	}
	t.update(func() { t.fetches = append(t.fetches, f) })
	if err := t.apply(ctx, t.interception()); err != nil {
		return err
	}
	method := f.request.Method
	if !fetch.OnlyAsks(method) {
		method = http.MethodPost // which needs no preflight
	}
	_, ownCookie := f.request.Headers.Get("cookie")
	t.action.acted = true
	_, err := f.inPage(ctx, object{"url": f.request.URL, "method": method, "origin": origin, "cookies": !ownCookie})
	return err
}

// stopIntercepting waits for the tab's turn in the background.
func (f *Fetch) stopIntercepting() {
	t := f.tab
	go func() {
		_ = t.hold(context.Background(), func(ctx context.Context) error { // a tab that has gone intercepts nothing
			t.update(func() { t.fetches = slices.DeleteFunc(t.fetches, func(other *Fetch) bool { return other == f }) })
			return t.apply(ctx, t.interception())
		})
	}()
}

func (f *Fetch) awaitHead(ctx context.Context) error {
	const step = 100 * time.Millisecond
	t := f.tab
	settled := func() bool { return f.head != nil || f.failure != nil }
	for !t.await(ctx, step, settled) {
		if ctx.Err() != nil {
			return context.Cause(ctx)
		}
		// Only the page knows of a request that the browser has refused to make.
		if _, err := f.inPage(ctx, "check"); err != nil && !peek(t.conn, settled) {
			return err
		}
		if !peek(t.conn, func() bool { return t.attached }) {
			return errDetached
		}
	}
	return peek(t.conn, func() error { return f.failure })
}

// explain says whether the server may have had a request that failed.
func (f *Fetch) explain(ctx context.Context, err error) error {
	var refused pageFailure
	sent := peek(f.tab.conn, func() bool { return f.networkID != "" })
	switch {
	case !sent && errors.As(err, &refused) && strings.HasPrefix(string(refused), "Failed to fetch"):
		return errors.New("the browser does not let this page make that request, as with http: from an https: page; open a page of that site first")
	case !sent:
		return err
	}
	reason := f.reason(ctx, err)
	if failsToConnect(reason) && !f.mayBeWritten() {
		return fmt.Errorf("the server was not reached: %s", reason)
	}
	return fmt.Errorf("no answer came (%s), and the request %w", reason, ErrUncertain)
}

func failsToConnect(reason string) bool {
	kinds := strings.Fields("NAME_ CONNECTION_REFUSED CONNECTION_TIMED_OUT ADDRESS_ INTERNET_ CERT_ UNSAFE_PORT BLOCKED_BY_CLIENT BLOCKED_BY_ADMIN PROXY_ TUNNEL_ INVALID_ARG")
	return slices.ContainsFunc(kinds, func(kind string) bool { return strings.HasPrefix(reason, "net::ERR_"+kind) })
}

// mayBeWritten reports whether the request got as far as a connection. If that was an old one and broke, the browser tries
// another, and tells only how that try ended.
func (f *Fetch) mayBeWritten() bool {
	return peek(f.tab.conn, func() bool {
		logged := f.tab.Logs.network.find(f.networkID)
		return logged == nil || logged.sentOnWire
	})
}

// reason prefers the network's own words.
func (f *Fetch) reason(ctx context.Context, err error) (reason string) {
	f.tab.await(ctx, reachLimit, func() bool {
		logged := f.tab.Logs.network.find(f.networkID)
		if logged != nil {
			reason = logged.Failure
		}
		return logged != nil && logged.Done || !f.tab.attached
	})
	if reason == "net::ERR_ABORTED" {
		reason = ""
	}
	return cmp.Or(reason, err.Error())
}

// pageFailure is what the content script says has gone wrong.
type pageFailure string

func (p pageFailure) Error() string { return string(p) }

// FetchPart is some of a body. It is empty if nothing has come for a while.
type FetchPart struct {
	Data    []byte
	Done    bool
	Failure pageFailure
}

func (f *Fetch) inPage(ctx context.Context, step any) (part FetchPart, err error) {
	err = f.tab.pool.link.Call(ctx, &part, "frames.fetch", f.tab.id, f.id, step)
	if err == nil && part.Failure != "" {
		err = part.Failure
	}
	return part, err
}

// Read returns the next part of the body. It does not take the tab's turn.
func (f *Fetch) Read(ctx context.Context) (FetchPart, error) {
	part, err := f.inPage(ctx, "read")
	if err != nil {
		return part, fmt.Errorf("the body was cut short: %s", f.reason(ctx, err))
	}
	return part, nil
}

// End drops the request and what is left of its body.
func (f *Fetch) End() { f.tab.pool.link.Send("frames.fetch", f.tab.id, f.id, "end") }

type pausedEvent struct {
	RequestID, NetworkID string
	Request              struct {
		URL     string
		Headers map[string]string
	}
	ResponseStatusCode                      int
	ResponseStatusText, ResponseErrorReason string
	ResponseHeaders                         fetch.Headers
}

// handleFetch takes in an event of the domain Fetch, with the tab's state locked.
func (t *Tab) handleFetch(session, name string, params json.RawMessage) {
	event := decode[pausedEvent](params)
	accept := merged(event.Request.Headers)["accept"]
	var own *Fetch
	for _, f := range t.fetches {
		if f.id == accept || f.interceptionID == event.RequestID {
			own = f
		}
	}
	answer := func(command string, params object) {
		params["requestId"] = event.RequestID
		t.send(session, command, params)
	}
	switch {
	case name == "authRequired" && own == nil:
		answer("Fetch.continueWithAuth", object{"authChallengeResponse": object{"response": "Default"}})
	case name == "authRequired": // or the browser would ask its user for a password
		answer("Fetch.continueWithAuth", object{"authChallengeResponse": object{"response": "CancelAuth"}})
	case own == nil:
		t.answerPaused(session, params)
	case event.ResponseStatusCode == 0 && event.ResponseErrorReason == "":
		answer(own.letGo(event))
	default:
		answer(own.takeAnswer(event))
	}
}

func (f *Fetch) letGo(event pausedEvent) (command string, params object) {
	// The browser may read an address in another way than the guard did.
	if f.filter.Hides(event.Request.URL) {
		f.failure = errors.New("BLOCKED_BY_POLICY: a rule covers the site of that address")
		return "Fetch.failRequest", object{"errorReason": "Aborted"}
	}
	headers := merged(event.Request.Headers, map[string]string{"accept": "*/*"})
	delete(headers, "cookie") // the network adds them
	f.networkID, f.interceptionID, f.requestOrigin = event.NetworkID, event.RequestID, headers["origin"]
	given := map[string]string{}
	for _, h := range f.request.Headers {
		name := strings.ToLower(h.Name)
		given[name] = strings.TrimPrefix(given[name]+", ", ", ") + h.Value
	}
	maps.Copy(headers, given)
	list := fetch.Headers{}
	for name, value := range headers {
		if value != "" {
			list = append(list, fetch.Header{Name: name, Value: value})
		}
	}
	params = object{"method": f.request.Method, "headers": list, "interceptResponse": true}
	if len(f.request.Body) > 0 {
		params["postData"] = f.request.Body
	}
	return "Fetch.continueRequest", params
}

func (f *Fetch) takeAnswer(event pausedEvent) (command string, params object) {
	if event.ResponseErrorReason != "" {
		f.failure = errors.New(event.ResponseErrorReason)
		return "Fetch.continueRequest", object{}
	}
	f.head = &fetch.Head{URL: event.Request.URL, Status: event.ResponseStatusCode, StatusText: event.ResponseStatusText, Headers: event.ResponseHeaders}
	if _, leads := f.head.Headers.Get("location"); leads && fetch.Redirects(f.head.Status) {
		return "Fetch.failRequest", object{"errorReason": "Aborted"}
	}
	// These let the script read an answer of any origin, and keep the page from gathering it all in memory.
	opening := fetch.Headers{
		{Name: "access-control-allow-origin", Value: cmp.Or(f.requestOrigin, "null")}, {Name: "access-control-allow-credentials", Value: "true"},
		{Name: "cache-control", Value: "no-store"},
	}
	headers := f.head.Headers.Without("access-control-allow-origin", "access-control-allow-credentials", "cache-control", "set-cookie")
	status := f.head.Status
	if fetch.Redirects(status) { // it leads nowhere, and a script would not be shown its body
		status = http.StatusOK
	}
	return "Fetch.continueResponse", object{"responseCode": status, "responsePhrase": cmp.Or(f.head.StatusText, "Unnamed"), "responseHeaders": append(headers, opening...)}
}
