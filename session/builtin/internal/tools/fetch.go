package tools

import (
	"context"
	"encoding/base64"
	"errors"
	"fmt"
	"net/url"
	"strings"
	"sync"

	"cic/session/builtin/internal/page"
	"cic/session/internal/fetch"
	"cic/session/internal/mask"
	"cic/session/internal/privacy"
)

func fetchMethods() []*tool {
	start := handle("cic/fetch", startFetch)
	start.unlimited = true // its client says how long a server may take
	return []*tool{start, handle("cic/fetchBody", fetchBody)}
}

// openFetch is a connection's last request.
type openFetch struct {
	mu sync.Mutex
	// redirect is the request that would follow. Its address stays here, since a client may be shown it masked.
	redirect *fetch.Request
	body     *page.Fetch
	stream   *privacy.Stream
	received int64
}

func (o *openFetch) end() {
	o.mu.Lock()
	defer o.mu.Unlock()
	o.drop()
}

func (o *openFetch) drop() {
	if o.body != nil {
		o.body.End()
	}
	o.redirect, o.body, o.stream, o.received = nil, nil, nil, 0
}

type fetchArgs struct {
	onTab
	URL     string        `json:"url" required:"true"`
	Method  string        `json:"method" default:"\"GET\""`
	Headers fetch.Headers `json:"headers"`
	Body    string        `json:"body"`
	// Follow asks for the request that the last answer has redirected to.
	Follow bool `json:"follow"`
}

func (a fetchArgs) request(redirect *fetch.Request) (fetch.Request, error) {
	body, err := base64.StdEncoding.DecodeString(a.Body)
	switch {
	case fetch.Origin(a.URL) == "":
		return fetch.Request{}, errors.New("only an http: or https: address can be fetched")
	case !a.Follow:
		return fetch.Request{URL: a.URL, Method: a.Method, Headers: a.Headers, Body: body}, err
	case redirect == nil || fetch.Origin(redirect.URL) != fetch.Origin(a.URL):
		return fetch.Request{}, errors.New("no redirect leads to that site")
	}
	return *redirect, nil
}

func startFetch(ctx context.Context, c *call, a fetchArgs) error {
	open, s := &c.Subscriber.fetch, privacy.From(ctx)
	open.mu.Lock()
	defer open.mu.Unlock()
	request, err := a.request(open.redirect)
	open.drop()
	if err != nil {
		return err
	}
	if _, inPieces := request.Headers.Get("range"); inPieces && s.Masks.Tokens {
		return errors.New("BLOCKED_BY_POLICY: agents may not ask for a range, in which a credential could not be recognised (serve.allow_tokens_in_results)")
	}
	body, head, err := c.tab.StartFetch(ctx, request)
	if err != nil {
		return err
	}
	if location, leads := head.Headers.Get("location"); leads && fetch.Redirects(head.Status) {
		body.End()
		head.Location, err = resolve(head.URL, location)
		if err != nil {
			return fmt.Errorf("the server redirects to no valid address: %w", err)
		}
		open.redirect = new(request.Redirected(head.Status, head.Location))
	} else {
		contentType, _ := head.Headers.Get("content-type")
		open.body, open.stream = body, s.NewStream(contentType)
	}
	shown := fetch.Headers{}
	for _, h := range head.Headers {
		shown = append(shown, fetch.Header{Name: h.Name, Value: mask.Masker{Reveal: !s.Masks.Tokens}.Header(strings.ToLower(h.Name), s.Mask(h.Value))})
	}
	head.Headers = shown
	return c.sayJSON(head)
}

func resolve(base, location string) (string, error) {
	if fetch.Origin(location) != "" {
		return location, nil
	}
	from, err := url.Parse(base)
	if err == nil {
		from, err = from.Parse(location)
	}
	if err != nil {
		return "", err
	}
	return from.String(), nil
}

// fetchBody hides what the filter of the request does.
func fetchBody(ctx context.Context, c *call, _ onTab) error {
	open := &c.Subscriber.fetch
	open.mu.Lock()
	defer open.mu.Unlock()
	if open.body == nil {
		return errors.New("no answer is being read")
	}
	part, err := open.body.Read(ctx)
	if err == nil {
		open.received += int64(len(part.Data))
		c.result.Meta.Body, err = open.stream.Pass(part.Data, part.Done)
	}
	if err == nil {
		err = c.sayJSON(fetch.Progress{Done: part.Done, Received: open.received, Hidden: open.stream.Hidden})
	}
	if err != nil || part.Done {
		open.drop()
	}
	return err
}
