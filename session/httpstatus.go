package session

import (
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"slices"
	"strings"

	"cic/session/internal/rpc"
)

const (
	longestErrorBody = 64 << 10
	longestExcerpt   = 200
	maxRedirects     = 5
)

func newRoundTripper() http.RoundTripper {
	return &http.Transport{
		Proxy: http.ProxyFromEnvironment, DialContext: (&net.Dialer{Timeout: connectLimit}).DialContext,
		TLSHandshakeTimeout: connectLimit, IdleConnTimeout: idleLimit, ForceAttemptHTTP2: true,
	}
}

// staysOnTheServer follows a redirect such as the one from /mcp to /mcp/. The headers go to no other origin, and a
// redirect that would turn the POST into a GET leads to no MCP server.
func staysOnTheServer(next *http.Request, earlier []*http.Request) error {
	first := earlier[0]
	sameOrigin := next.URL.Scheme == first.URL.Scheme && next.URL.Host == first.URL.Host
	if !sameOrigin || next.Method != first.Method || len(earlier) > maxRedirects {
		return http.ErrUseLastResponse
	}
	return nil
}

// statusError is a response whose status is not success, and which holds no reply to the request.
type statusError struct {
	code int
	text string
}

func (e *statusError) Error() string { return e.text }

func (e *statusError) deniesAccess() bool {
	return e.code == http.StatusUnauthorized || e.code == http.StatusForbidden
}

// outcome is NotSent only for a status that turns a request away before it is looked at.
func (e *statusError) outcome() Outcome {
	if slices.Contains([]int{301, 307, 308, 400, 401, 403, 404, 405, 406, 407, 411, 413, 414, 415, 429, 431}, e.code) {
		return NotSent
	}
	return Unknown
}

// refused deals with a response whose status is not success. It may still hold the reply.
func (t *httpTransport) refused(id string, response *http.Response) error {
	body, _ := io.ReadAll(io.LimitReader(response.Body, longestErrorBody)) // the status says enough without it
	failure := &statusError{code: response.StatusCode}
	inSession := response.Request.Header.Get(sessionHeader) != ""
	expired := inSession && failure.code == http.StatusNotFound
	if repliesTo(id, body) && !failure.deniesAccess() && !expired {
		t.deliver(received{message: body})
		return nil
	}
	failure.text = fmt.Sprintf("the server answered %d %s", failure.code, http.StatusText(failure.code))
	if excerpt := excerptOf(t.credentials.now().Replace(string(body))); excerpt != "" {
		failure.text += " (" + excerpt + ")"
	}
	if expired {
		t.deliver(received{err: &requestError{id, NotSent.Errorf("%w: it has ended the session", failure)}})
		t.deliver(received{err: errors.New("the server has ended the session")})
		return nil
	}
	if t.account != nil && wantsSignIn(response) {
		challenges := response.Header.Values(challengeHeader)
		if challenges == nil { // that may be a server with keys of its own, or one of 2025-03-26
			return NotSent.Errorf("%w. Give it a token in the bridge's headers; or if it has OAuth, %w", failure, t.account.Refused(nil))
		}
		return NotSent.Errorf("%w, so %w", failure, t.account.Refused(challenges))
	}
	failure.text += advice(response)
	return failure.outcome().Errorf("%w", failure)
}

// excerptOf gives the gist of an error's body, and nothing of a web page.
func excerptOf(body string) string {
	message, _ := rpc.Parse([]byte(body))
	if text, ok := asObject(message.Error).text("message"); ok {
		body = text
	} else if text, ok := asObject([]byte(body)).text("error_description"); ok { // as OAuth has it
		body = text
	}
	runes := []rune(strings.Join(strings.Fields(body), " "))
	if len(runes) > 0 && runes[0] == '<' {
		return ""
	}
	return string(runes[:min(len(runes), longestExcerpt)])
}

func advice(response *http.Response) string {
	switch code := response.StatusCode; {
	case code == http.StatusUnauthorized || code == http.StatusForbidden:
		return ". Check the token in the bridge's headers, and what its account may do"
	case code == http.StatusNotFound || code == http.StatusMethodNotAllowed:
		return ". Check the URL, which often ends in /mcp. A server of the old HTTP+SSE kind needs a stdio proxy, as in --bridge-cmd 'npx mcp-remote URL'"
	case code/100 == 3:
		if target, err := response.Location(); err == nil {
			return fmt.Sprintf(". It points to %s://%s%s, which cic does not follow", target.Scheme, target.Host, target.EscapedPath())
		}
	}
	return ""
}
