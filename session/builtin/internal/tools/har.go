package tools

import (
	"context"
	"encoding/json"
	"fmt"
	"net/url"
	"strings"
	"time"

	"cic/session/builtin/internal/chrome"
	"cic/session/builtin/internal/extension"
	"cic/session/builtin/internal/page"
	"cic/session/internal/jsontext"
	"cic/session/internal/mask"
	"cic/session/internal/privacy"
)

// maxHARBodies keeps an export within what a client will read.
const maxHARBodies = 20 << 20

type harPair struct {
	Name  string `json:"name"`
	Value string `json:"value"`
}

// harTimings are milliseconds, and -1 for a phase that did not happen.
type harTimings struct {
	Blocked float64 `json:"blocked"`
	DNS     float64 `json:"dns"`
	Connect float64 `json:"connect"`
	Send    float64 `json:"send"`
	Wait    float64 `json:"wait"`
	Receive float64 `json:"receive"`
}

func (t harTimings) total() float64 {
	return t.Blocked + max(0, t.DNS) + max(0, t.Connect) + t.Send + t.Wait + t.Receive
}

func timingsOf(r page.Request) harTimings {
	marks := r.Response.Timing
	span := func(phase string) float64 {
		if start, found := marks[phase+"Start"]; found && start >= 0 {
			return marks[phase+"End"] - start
		}
		return -1
	}
	t := harTimings{DNS: span("dns"), Connect: span("connect"), Send: max(0, span("send")), Wait: max(0, marks["receiveHeadersEnd"]-marks["sendEnd"])}
	t.Blocked = max(0, marks["sendStart"]-max(0, t.DNS)-max(0, t.Connect))
	t.Receive = max(0, float64(r.Duration)/float64(time.Millisecond)-t.total())
	return t
}

func harEntry(r page.Request, body page.Body, m mask.Masker) chrome.Object {
	address, query := m.Text(r.URL), []harPair{}
	if _, raw, found := strings.Cut(address, "?"); found {
		for pair := range strings.SplitSeq(raw, "&") {
			values, _ := url.ParseQuery(pair) // a malformed pair is still in the URL
			for name := range values {
				query = append(query, harPair{name, values.Get(name)})
			}
		}
	}
	message := func(headers map[string]string, bodySize int) chrome.Object {
		return chrome.Object{"httpVersion": r.Response.Protocol, "headers": headersOf(headers, m), "cookies": []harPair{}, "headersSize": -1, "bodySize": bodySize}
	}
	request, response := message(r.Headers, len(r.PostData)), message(r.Response.Headers, -1)
	request["method"], request["url"], request["queryString"] = r.Method, asURI(address), query
	if r.PostData != "" {
		request["postData"] = chrome.Object{"mimeType": r.Headers["content-type"], "text": m.Text(r.PostData)}
	}
	content := chrome.Object{"mimeType": r.Response.MimeType, "size": len(body.Text)}
	if body.Base64 {
		content["text"], content["encoding"], content["size"] = body.Text, "base64", len(strings.TrimRight(body.Text, "="))*3/4
	} else if body.Text != "" {
		content["text"] = m.Text(body.Text)
	}
	response["status"], response["statusText"], response["content"] = r.Response.Status, r.Response.StatusText, content
	response["redirectURL"], response["_transferSize"], response["_error"] = m.Text(r.Response.Headers["location"]), r.Size, r.Failure
	timings := timingsOf(r)
	entry := chrome.Object{
		"startedDateTime": r.Started, "time": timings.total(), "timings": timings, "request": request, "response": response,
		"cache": chrome.Object{}, "_resourceType": strings.ToLower(r.Type),
	}
	if server := strings.Trim(r.Response.RemoteIPAddress, "[]"); server != "" {
		entry["serverIPAddress"] = server
	}
	return entry
}

// asURI escapes what a browser leaves in a URL and the standard for URIs does not allow, such as the brackets of a mask.
func asURI(address string) string {
	scheme, rest, _ := strings.Cut(address, "://")
	host := strings.IndexAny(rest+"/", "/?#")
	var escaped strings.Builder
	for i, b := range []byte(rest[host:]) {
		_, badEscape := url.PathUnescape(rest[host+i : min(host+i+3, len(rest))])
		isPrintable := b > ' ' && b <= '~'
		strayPercent := b == '%' && badEscape != nil
		if !isPrintable || strings.IndexByte("\"<>[\\]^`{|}", b) >= 0 || strayPercent {
			fmt.Fprintf(&escaped, "%%%02X", b)
		} else {
			escaped.WriteByte(b)
		}
	}
	return strings.TrimSuffix(scheme+"://"+rest[:host]+escaped.String(), "://")
}

type harArgs struct {
	onTab
	urlFilter
	Bodies bool `json:"bodies" doc:"Include the response bodies that the browser still has, up to 20 MB in all."`
	revealing
	saved
}

func exportHAR(ctx context.Context, c *call, a harArgs) error {
	return c.tab.Do(ctx, func(ctx context.Context) error {
		requests, err := c.requests(ctx, a.urlFilter, false)
		if err != nil {
			return err
		}
		entries, room := []chrome.Object{}, maxHARBodies
		for _, r := range requests {
			var body page.Body
			if a.Bodies {
				body, _ = c.tab.Logs.Body(ctx, r)
				if len(body.Text) > room {
					body = page.Body{}
				}
				room -= len(body.Text)
			}
			entries = append(entries, harEntry(r, body, a.masker()))
		}
		creator := chrome.Object{"name": "cic", "version": extension.Build()}
		har, err := json.MarshalIndent(chrome.Object{"log": chrome.Object{"version": "1.2", "creator": creator, "entries": entries}}, "", " ")
		if err != nil {
			return err
		}
		har = jsontext.Rewrite(har, func(_, text string) string { return privacy.From(ctx).Mask(text) })
		return c.deliver(a.saved, "a HAR of "+count(len(entries), "request"), "network.har", "application/json", har)
	})
}
