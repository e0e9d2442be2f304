// Package fetch is a request that is made from a tab, and its answer, as they pass between a client and the host.
package fetch

import (
	"net/http"
	"net/url"
	"slices"
	"strings"
)

// BodyKey is the member of a result's _meta that holds a part of a body in base64. The host has searched those bytes for
// what must be hidden, and nobody may rewrite them as text.
const BodyKey = "cic/body"

// MaxBody is the most that a request can send.
const MaxBody = 16 << 20

// Header is one line of a request's or an answer's head. In a request, one with no value removes the browser's.
type Header struct {
	Name  string `json:"name" required:"true"`
	Value string `json:"value"`
}

// Headers may repeat a name.
type Headers []Header

// Get returns the first value of a name, whatever its case.
func (hs Headers) Get(name string) (value string, found bool) {
	for _, h := range hs {
		if strings.EqualFold(h.Name, name) {
			return h.Value, true
		}
	}
	return "", false
}

// Without returns a copy that lacks those names.
func (hs Headers) Without(names ...string) Headers {
	return slices.DeleteFunc(slices.Clone(hs), func(h Header) bool {
		return slices.ContainsFunc(names, func(name string) bool { return strings.EqualFold(name, h.Name) })
	})
}

// Request has an absolute URL.
type Request struct {
	URL, Method string
	Headers     Headers
	Body        []byte
}

// Head is an answer without its body.
type Head struct {
	URL        string  `json:"url"`
	Status     int     `json:"status"`
	StatusText string  `json:"statusText"`
	Headers    Headers `json:"headers"`
	// Location is where a redirect leads. The host has not gone there.
	Location string `json:"location,omitempty"`
}

// Progress goes with each part of a body.
type Progress struct {
	Done bool `json:"done"`
	// Received counts the bytes that have come so far, and Hidden the places in them that were replaced.
	Received int64 `json:"received"`
	Hidden   int   `json:"hidden"`
}

// Redirects reports whether an answer with this status sends its client on, if it names a place.
func Redirects(status int) bool {
	return slices.Contains([]int{http.StatusMovedPermanently, http.StatusFound, http.StatusSeeOther, http.StatusTemporaryRedirect, http.StatusPermanentRedirect}, status)
}

// OnlyAsks reports whether a method is one that has no body and changes nothing.
func OnlyAsks(method string) bool { return method == http.MethodGet || method == http.MethodHead }

// Origin is empty for an address that is not the web's.
func Origin(address string) string {
	// The rest may hold what net/url refuses and a browser does not.
	scheme, rest, _ := strings.Cut(address, "://")
	parsed, err := url.Parse(scheme + "://" + rest[:strings.IndexAny(rest+"/", `/\?#`)])
	if err != nil || parsed.Host == "" || parsed.Scheme != "http" && parsed.Scheme != "https" {
		return ""
	}
	return parsed.Scheme + "://" + strings.ToLower(parsed.Host)
}

// Redirected is the request that follows a redirect, by the rules of a browser.
func (r Request) Redirected(status int, location string) Request {
	leaves := Origin(location) != Origin(r.URL)
	r.URL = location
	keepsMethod := status >= http.StatusTemporaryRedirect || status != http.StatusSeeOther && r.Method != http.MethodPost
	if !keepsMethod && r.Method != http.MethodHead {
		r.Method, r.Body = http.MethodGet, nil
		r.Headers = r.Headers.Without("content-type", "content-encoding", "content-language", "content-location")
	}
	if leaves {
		r.Headers = r.Headers.Without("authorization", "cookie", "origin")
	}
	if leaves && !OnlyAsks(r.Method) { // or one site could have another take its request for the tab's own
		r.Headers = append(r.Headers, Header{"Origin", "null"})
	}
	return r
}
