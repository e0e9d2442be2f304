package session

import (
	"context"
	"errors"
	"net/http"
	"slices"
	"strings"
	"sync"

	"cic/session/internal/spelling"
)

const challengeHeader = "Www-Authenticate"

// ErrSignIn is wrapped in the error of a request that a server will take only after a sign-in.
var ErrSignIn = errors.New("you need to sign in")

// Account holds a user's sign-in to one server. It is safe for concurrent use.
type Account interface {
	// Token gives the token to send, or "", and all the values that must be hidden if the server repeats them. If
	// refused is not empty, the server has turned that token away, and another is wanted.
	Token(ctx context.Context, refused string) (token string, secrets []string, err error)
	// Refused takes the WWW-Authenticate headers of a refusal that stands. Its error says what to do, and wraps ErrSignIn.
	Refused(challenges []string) error
}

// do makes an HTTP request with the account's token. A 401 turns a request away unread, so after one, and nothing else,
// it is made once more if there is a new token.
func (t *httpTransport) do(ctx context.Context, method string, header http.Header, body []byte) (*http.Response, error) {
	token, err := t.token(ctx, "")
	if err != nil {
		return nil, err
	}
	response, err := t.doOnce(ctx, method, bearing(header, token), body)
	if err != nil || response.StatusCode != http.StatusUnauthorized || token == "" {
		return response, err
	}
	fresh, err := t.token(ctx, token)
	if err == nil && (fresh == "" || fresh == token) {
		return response, nil
	}
	_ = response.Body.Close()
	if err != nil {
		return nil, err
	}
	return t.doOnce(ctx, method, bearing(header, fresh), body)
}

func (t *httpTransport) token(ctx context.Context, refused string) (string, error) {
	if t.account == nil {
		return "", nil
	}
	token, secrets, err := t.account.Token(ctx, refused)
	t.credentials.add(secrets)
	if err != nil {
		return "", NotSent.Errorf("%w", err)
	}
	return token, nil
}

func bearing(header http.Header, token string) http.Header {
	if token != "" {
		header = header.Clone()
		header.Set("Authorization", "Bearer "+token)
	}
	return header
}

func wantsSignIn(response *http.Response) bool {
	lacksScope := strings.Contains(strings.Join(response.Header.Values(challengeHeader), ","), "insufficient_scope")
	return response.StatusCode == http.StatusUnauthorized || response.StatusCode == http.StatusForbidden && lacksScope
}

// hiddenValues are the credentials that a server has been given. They grow with each new token.
type hiddenValues struct {
	mu     sync.Mutex
	values []string
	set    spelling.Set
}

func (h *hiddenValues) add(values []string) {
	h.mu.Lock()
	defer h.mu.Unlock()
	for _, value := range values {
		if value != "" && !slices.Contains(h.values, value) {
			h.values, h.set = append(h.values, value), h.set.With(value, "[hidden]")
		}
	}
}

func (h *hiddenValues) now() spelling.Set {
	h.mu.Lock()
	defer h.mu.Unlock()
	return h.set
}
