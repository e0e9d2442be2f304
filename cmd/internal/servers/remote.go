package servers

import (
	"errors"
	"fmt"
	"net/url"
	"slices"
	"strings"
)

// Values shorter than these are not hidden, since they would also match ordinary words in a server's replies.
const (
	shortestCredential = 6
	shortestUnnamed    = 12
)

// Remote is a server behind a URL, with its variables filled in. None of its fields may be shown.
type Remote struct {
	URL     string
	Headers map[string]string
	// Credentials are the values that must be hidden if the server repeats them.
	Credentials []string
}

// NewRemote fills in each ${NAME} from the environment, and checks the result.
func NewRemote(address string, headers map[string]string) (*Remote, error) {
	return newRemote(address, headers, fromEnvironment)
}

func newRemote(address string, headers map[string]string, lookUp func(string) (string, error)) (*Remote, error) {
	r := &Remote{Headers: map[string]string{}}
	vars := expander{lookUp: func(name string) (string, error) {
		value, err := lookUp(name)
		if namesCredential(name) || len(value) >= shortestUnnamed && !strings.Contains(value, "://") {
			r.hide(value)
		}
		return value, err
	}}
	r.URL = strings.TrimSpace(vars.expand(address))
	for name, written := range headers {
		value := strings.TrimSpace(vars.expand(written))
		if strings.ContainsFunc(value, func(r rune) bool { return r < ' ' && r != '\t' }) {
			return nil, fmt.Errorf("the value of its header %s holds a line break or a control character", name)
		}
		r.Headers[name] = value
		if namesCredential(name) {
			r.hide(value)
		}
	}
	if vars.err != nil {
		return nil, vars.err
	}
	parsed, err := url.Parse(r.URL)
	isWeb := err == nil && (parsed.Scheme == "http" || parsed.Scheme == "https")
	if !isWeb || parsed.Host == "" {
		return nil, errors.New("its URL must be whole, and begin with http:// or https://")
	}
	password, _ := parsed.User.Password()
	r.hide(password)
	for key := range parsed.Query() {
		if namesCredential(key) {
			r.hide(parsed.Query().Get(key))
		}
	}
	return r, nil
}

// hide takes the token without a scheme such as Bearer.
func (r *Remote) hide(value string) {
	value = strings.TrimSpace(value)
	token := value[strings.LastIndexByte(value, ' ')+1:]
	if len(token) >= shortestCredential {
		r.Credentials = append(r.Credentials, token)
	}
}

func namesCredential(name string) bool {
	return slices.ContainsFunc([]string{"auth", "key", "token", "secret", "pass", "cookie", "credential"}, func(word string) bool {
		return strings.Contains(strings.ToLower(name), word)
	})
}
