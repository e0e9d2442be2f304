package page

import (
	"cmp"
	"context"
	"encoding/base64"
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"time"

	"cic/session/internal/privacy"
)

const (
	maxPostData = 64 << 10
	maxEarly    = 50
	// blockedByClient is the failure of a request that an extension, such as an ad blocker, has stopped.
	blockedByClient = "net::ERR_BLOCKED_BY_CLIENT"
)

// Response is what a server answered. Timing holds milliseconds after its requestTime, which is in seconds.
type Response struct {
	Status                                          int
	StatusText, MimeType, Protocol, RemoteIPAddress string
	Headers                                         map[string]string
	Timing                                          map[string]float64
}

// Request is one exchange. Each hop of a redirect is a request of its own.
type Request struct {
	ID                          int
	URL, Method, Type, PostData string
	Headers                     map[string]string
	Started                     time.Time
	Response                    Response
	// Failure is the browser's reason for having no answer.
	Failure    string
	Done       bool
	Duration   time.Duration
	Size       int
	Redirected bool

	// from holds the addresses of the documents that made the request.
	from                                  []string
	browserID, loaderID, frameID, session string
	clock                                 float64
	sentOnWire, answeredOnWire            bool
}

func (r *Request) hiddenBy(s *privacy.Filter) bool {
	return s.Hides(r.from...) || s.Hides(r.URL, r.Headers["referer"], strings.TrimPrefix(r.Headers["origin"], "null"))
}

type networkLog struct {
	lastID   int
	requests []*Request
	// stopped holds the browser's ids of the last requests that a mock aborted.
	stopped []string
	// early holds headers whose request has not been announced yet.
	early []wireHeaders
	// active is when a request last began or ended.
	active time.Time
}

// withRoom drops the oldest entries so that one more fits. Reslicing would keep them in memory.
func withRoom[T any](log []T, limit int) []T { return slices.Delete(log, 0, max(0, len(log)+1-limit)) }

func (n *networkLog) find(browserID string) *Request {
	for _, r := range slices.Backward(n.requests) {
		if r.browserID == browserID {
			return r
		}
	}
	return nil
}

func (n *networkLog) since(id int) []*Request {
	return n.requests[max(0, len(n.requests)-(n.lastID+1-id)):]
}

func scripted(r *Request) bool { return r.Type == "XHR" || r.Type == "Fetch" }

func (n *networkLog) fetchedSince(id int) bool { return slices.ContainsFunc(n.since(id), scripted) }

func (n *networkLog) fetchingSince(id int) bool {
	return slices.ContainsFunc(n.since(id), func(r *Request) bool { return scripted(r) && !r.Done && r.Response.Status < 204 })
}

func (n *networkLog) failures(s *privacy.Filter, id int) (lines []string) {
	for _, r := range n.since(id) {
		outcome := r.Failure
		if r.Response.Status >= 400 {
			outcome = fmt.Sprint(r.Response.Status)
		}
		url, _, _ := strings.Cut(r.URL, "?")
		wanted := outcome == "net::ERR_ABORTED" || strings.HasPrefix(outcome, blockedByClient) || slices.Contains(n.stopped, r.browserID)
		unexpected := outcome != "" && !wanted && !strings.HasSuffix(url, "/favicon.ico")
		if unexpected && !r.hiddenBy(s) && len(lines) < maxReported {
			lines = append(lines, fmt.Sprintf("%s %s (%s)", r.Method, Clip(s.Scrub(url), 300), outcome))
		}
	}
	return lines
}

// abandon ends the requests of earlier documents, which the browser does not always do.
func (n *networkLog) abandon(keepLoader string) {
	for _, r := range n.requests {
		if !r.Done && r.loaderID != keepLoader {
			r.Done = true
			if r.Response.Status == 0 {
				r.Failure = "net::ERR_ABORTED"
			}
		}
	}
}

// merged makes a new map, so that a copy of a Request never changes. Later names win, whatever their case.
func merged(sets ...map[string]string) map[string]string {
	all := map[string]string{}
	for _, headers := range sets {
		for name, value := range headers {
			all[strings.ToLower(name)] = Clip(value, maxLogText)
		}
	}
	return all
}

// wireHeaders are the headers as they were sent or received, with cookies. They come from another process, so they
// are in order only among themselves.
type wireHeaders struct {
	browserID string
	response  bool
	headers   map[string]string
}

// placeWireHeaders gives each set to the first hop of its request that lacks one.
func (n *networkLog) placeWireHeaders() {
	n.early = slices.DeleteFunc(n.early, func(w wireHeaders) bool {
		for _, r := range n.requests {
			switch {
			case r.browserID != w.browserID:
			case w.response && !r.answeredOnWire:
				r.answeredOnWire, r.Response.Headers = true, merged(r.Response.Headers, w.headers)
				return true
			case !w.response && !r.sentOnWire:
				r.sentOnWire, r.Headers = true, merged(r.Headers, w.headers)
				return true
			}
		}
		return false
	})
}

type networkEvent struct {
	RequestID, NetworkID, LoaderID, FrameID, Type, ErrorText, DocumentURL string
	Timestamp, WallTime, EncodedDataLength                                float64
	RedirectHasExtraInfo                                                  bool
	Headers                                                               map[string]string
	Request                                                               struct {
		URL, Method, PostData string
		Headers               map[string]string
	}
	Response, RedirectResponse *Response
}

func (r *Request) answered(response Response) {
	response.Headers = merged(response.Headers, r.Response.Headers)
	r.Response = response
}

func (r *Request) end(clock float64) {
	r.Done, r.Duration = true, time.Duration((clock-r.clock)*float64(time.Second))
}

func (l *Logs) handleNetwork(session, name string, params json.RawMessage) {
	if name == "dataReceived" || name == "policyUpdated" {
		return
	}
	n, event := &l.network, decode[networkEvent](params)
	r := n.find(event.RequestID)
	l.announce(LogsChanged)
	switch {
	case name == "requestWillBeSent":
		if r != nil && event.RedirectResponse != nil {
			r.answered(*event.RedirectResponse)
			r.end(event.Timestamp)
			r.Redirected = true
			if !event.RedirectHasExtraInfo {
				r.sentOnWire, r.answeredOnWire = true, true
			}
		}
		from := []string{event.DocumentURL}
		if event.Type != "Document" || event.FrameID != l.main.id {
			from = append(from, l.main.url)
		}
		n.begin(session, event, from)
	case name == "requestWillBeSentExtraInfo" || name == "responseReceivedExtraInfo":
		n.early = append(withRoom(n.early, maxEarly), wireHeaders{event.RequestID, name == "responseReceivedExtraInfo", event.Headers})
		n.placeWireHeaders()
	case r == nil:
	case name == "responseReceived" && event.Response != nil:
		r.answered(*event.Response)
	case name == "loadingFinished" || name == "loadingFailed":
		// A frame's document is asked for in its parent's session and arrives in its own.
		r.session, r.Size, r.Failure, n.active = session, int(event.EncodedDataLength), event.ErrorText, time.Now()
		r.end(event.Timestamp)
		if r.Type == "Document" && r.frameID == l.main.id {
			l.recent.netError = cmp.Or(event.ErrorText, l.recent.netError)
		}
	}
}

func (n *networkLog) begin(session string, event networkEvent, from []string) {
	sent := event.Request
	if strings.HasPrefix(sent.URL, "data:") {
		return
	}
	n.lastID++
	n.active = time.Now()
	n.requests = append(withRoom(n.requests, MaxLogEntries), &Request{
		ID: n.lastID, URL: Clip(sent.URL, maxLogText), Method: sent.Method, Type: event.Type, PostData: Clip(sent.PostData, maxPostData),
		Headers: merged(sent.Headers), Started: time.UnixMicro(int64(event.WallTime * 1e6)),
		browserID: event.RequestID, loaderID: event.LoaderID, frameID: event.FrameID, session: session, clock: event.Timestamp, from: from,
	})
	n.placeWireHeaders()
}

// Requests returns what the filter lets through of the log, oldest first, and empties it if asked. It may be called at
// any time.
func (l *Logs) Requests(s *privacy.Filter, empty bool) (requests []Request) {
	l.mu.Lock()
	for _, r := range l.network.requests {
		requests = append(requests, *r)
	}
	if empty {
		l.network.requests = nil
	}
	l.mu.Unlock()
	if s == nil {
		return requests
	}
	requests = slices.DeleteFunc(requests, func(r Request) bool { return r.hiddenBy(s) })
	for i := range requests {
		r := &requests[i]
		r.URL, r.PostData, r.Response.StatusText = s.Scrub(r.URL), s.Scrub(r.PostData), s.Scrub(r.Response.StatusText)
		r.Headers, r.Response.Headers = scrubbed(s, r.Headers), scrubbed(s, r.Response.Headers)
	}
	return requests
}

func scrubbed(s *privacy.Filter, headers map[string]string) map[string]string {
	clean := make(map[string]string, len(headers))
	for name, value := range headers {
		clean[name] = s.Scrub(value)
	}
	return clean
}

// Body is a response's content.
type Body struct {
	Text   string `json:"body"`
	Base64 bool   `json:"base64Encoded"`
}

// Body fetches what the browser still has of a response. It keeps none from earlier documents.
func (l *Logs) Body(ctx context.Context, r Request) (body Body, available bool) {
	available = !r.Redirected && l.call(ctx, r.session, "Network.getResponseBody", object{"requestId": r.browserID}, &body) == nil
	if s := privacy.From(ctx); body.Base64 {
		data, _ := base64.StdEncoding.DecodeString(body.Text) // the browser encoded it
		body.Text = base64.StdEncoding.EncodeToString([]byte(s.Scrub(string(data))))
	} else {
		body.Text = s.Scrub(body.Text)
	}
	return body, available
}

// AwaitNetworkIdle reports whether, within the limit, no request was under way for a quiet spell. It is called outside Do.
func (l *Logs) AwaitNetworkIdle(ctx context.Context, quiet, limit time.Duration) (bool, error) {
	return poll(ctx, limit, func() (bool, error) {
		l.mu.Lock()
		defer l.mu.Unlock()
		if l.dialog != nil {
			return false, l.dialog
		}
		busy := slices.ContainsFunc(l.network.requests, func(r *Request) bool { return !r.Done && r.Type != "EventSource" })
		return !busy && time.Since(l.network.active) >= quiet, nil
	})
}
