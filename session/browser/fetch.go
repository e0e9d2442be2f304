package browser

import (
	"context"
	"encoding/base64"
	"encoding/json"
	"io"
	"time"

	fastjson "github.com/go-json-experiment/json/v1"

	"cic/session"
	"cic/session/internal/fetch"
)

// These are the parts of a Fetch.
type (
	FetchRequest = fetch.Request
	FetchHead    = fetch.Head
	Header       = fetch.Header
)

// MaxFetchBody is the most that a Fetch can send.
const MaxFetchBody = fetch.MaxBody

// Fetch is a request that is made from a tab, with its cookies. A connection has one at a time.
type Fetch struct {
	Browser *Browser
	Tab     int64
	// Patience is how long the body may stand still.
	Patience time.Duration
	// Progress is that of the body.
	Progress fetch.Progress
}

// CanFetch fails with the reason if the bridge cannot.
func (b *Browser) CanFetch() error {
	if b.Lacks(startFetch) != "" {
		return session.ToolError.Errorf("only the built-in bridge can fetch: no other lets cic judge a redirect before it is followed")
	}
	return nil
}

// Send makes the request, and follows no redirect.
func (f *Fetch) Send(ctx context.Context, r FetchRequest) (FetchHead, error) {
	return f.start(ctx, args{"url": r.URL, "method": r.Method, "headers": append(fetch.Headers{}, r.Headers...), "body": base64.StdEncoding.EncodeToString(r.Body)})
}

// Follow makes the request that the last answer has redirected to. It is a call of its own, so the guard judges it.
func (f *Fetch) Follow(ctx context.Context, last FetchHead) (FetchHead, error) {
	return f.start(ctx, args{"url": last.Location, "follow": true})
}

func (f *Fetch) start(ctx context.Context, arguments args) (head FetchHead, err error) {
	arguments["tabId"] = f.Tab
	report, err := f.Browser.send(ctx, Action{Verb: startFetch}, []session.Call{{Method: "cic/fetch", Args: one("", arguments)[0].Args}})
	if err == nil && json.Unmarshal([]byte(report.Text), &head) != nil {
		err = session.Unknown.Errorf("the bridge's answer cannot be read")
	}
	return head, err
}

// Body reads that of the last answer. Only a whole one ends with io.EOF.
func (f *Fetch) Body(ctx context.Context) io.Reader { return &fetchBody{ctx: ctx, fetch: f} }

type fetchBody struct {
	ctx    context.Context //nolint:containedctx // an io.Reader takes none
	fetch  *Fetch
	unread []byte
}

func (b *fetchBody) Read(into []byte) (int, error) {
	f := b.fetch
	for lastHeard := time.Now(); len(b.unread) == 0; {
		if f.Progress.Done {
			return 0, io.EOF
		}
		before := f.Progress.Received
		if err := b.next(); err != nil {
			return 0, err
		}
		if f.Progress.Received > before || f.Progress.Done {
			lastHeard = time.Now()
		} else if time.Since(lastHeard) > f.Patience {
			return 0, session.ToolError.Errorf("the body was cut short: nothing came for %v", f.Patience)
		}
	}
	n := copy(into, b.unread)
	b.unread = b.unread[n:]
	return n, nil
}

func (b *fetchBody) next() error {
	report, err := b.fetch.Browser.Do(b.ctx, Action{Verb: readFetched, Tab: b.fetch.Tab, Poll: true})
	if err == nil {
		err = json.Unmarshal([]byte(report.Text), &b.fetch.Progress)
	}
	if err == nil && report.Result.Meta[fetch.BodyKey] != nil {
		err = fastjson.Unmarshal(report.Result.Meta[fetch.BodyKey], &b.unread)
	}
	if err != nil {
		return session.ToolError.Errorf("%v", err) //nolint:errorlint // the server has answered, so the request is neither in doubt nor to be repeated
	}
	return nil
}
