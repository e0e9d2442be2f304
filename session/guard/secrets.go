package guard

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"html"
	"net/url"
	"os"
	"os/exec"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"cic/session"
	"cic/session/browser"
	"cic/session/guard/internal/jsontext"
	"cic/session/guard/internal/site"
)

const secretCommandTimeout = 2 * time.Minute

var placeholder = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`\{\{secret:([^{}]*)\}\}`) })

func mentionsSecret(arguments json.RawMessage) bool {
	// The second test is for a writer that escapes more than it needs to.
	found := bytes.Contains(arguments, []byte("{{secret:"))
	if !found && bytes.Contains(arguments, []byte(`\u`)) {
		jsontext.Rewrite(arguments, func(_, value string) string {
			found = found || strings.Contains(value, "{{secret:")
			return value
		})
	}
	return found
}

// secrets remembers the values that must not come back in any reply.
type secrets struct {
	// spellings pairs each way of writing a value with its placeholder. It is replaced, never changed.
	spellings atomic.Pointer[[][2]string]
}

// learnFromEnvironment takes in the secrets that cost nothing to know, since another process may have typed them.
// Those from commands are not fetched until they are needed.
func (s *secrets) learnFromEnvironment(all map[string]Secret) {
	for name, secret := range all {
		if value := os.Getenv(secret.Env); value != "" {
			s.learn(name, value)
		}
	}
}

func (s *secrets) any() bool { return s.spellings.Load() != nil }

func (s *secrets) learn(name, value string) {
	var all [][2]string
	if known := s.spellings.Load(); known != nil {
		all = slices.Clone(*known)
	}
	asJSON, _ := json.Marshal(value)
	unquote := func(quoted string) string { return quoted[1 : len(quoted)-1] }
	for _, spelling := range []string{
		value, unquote(string(asJSON)), unquote(strconv.Quote(value)), strings.ReplaceAll(value, `"`, `\"`), html.EscapeString(value),
		url.QueryEscape(value), url.PathEscape(value), strings.ReplaceAll(url.QueryEscape(value), "+", "%20"),
		strings.NewReplacer("%2A", "*", "~", "%7E").Replace(url.QueryEscape(value)), // as a browser submits a form
	} {
		if pair := [2]string{spelling, "{{secret:" + name + "}}"}; !slices.Contains(all, pair) {
			all = append(all, pair)
		}
	}
	slices.SortFunc(all, func(a, b [2]string) int { return len(b[0]) - len(a[0]) })
	s.spellings.Store(&all)
}

func (s *secrets) scrub(text string) string {
	if known := s.spellings.Load(); known != nil {
		for _, pair := range *known {
			text = strings.ReplaceAll(text, pair[0], pair[1])
		}
	}
	return text
}

func (s Secret) fetch(ctx context.Context) (string, error) {
	if s.Env != "" {
		if value := os.Getenv(s.Env); value != "" {
			return value, nil
		}
		return "", fmt.Errorf("$%s is not set", s.Env)
	}
	ctx, cancel := context.WithTimeout(ctx, secretCommandTimeout)
	defer cancel()
	cmd := exec.CommandContext(ctx, s.Command[0], s.Command[1:]...)
	cmd.WaitDelay = time.Second
	out, err := cmd.Output()
	// Password stores put the secret on the first line, and notes after it.
	line, _, _ := strings.Cut(string(out), "\n")
	line = strings.TrimSuffix(line, "\r")
	if err != nil || line == "" {
		return "", fmt.Errorf("%s: %w", s.Command[0], cmp.Or(err, errors.New("it printed nothing")))
	}
	return line, nil
}

// fillSecrets replaces the placeholders, as the last step before the call is sent.
func (g *Guard) fillSecrets(ctx context.Context, r *request) (session.Call, error) {
	call := r.call
	if !mentionsSecret(call.Args) {
		return call, nil
	}
	b, err := g.bridge(ctx)
	if err != nil {
		return call, refuse("a secret cannot be used without the bridge's tool list: %v", err)
	}
	call.Args = jsontext.Rewrite(call.Args, func(key, value string) string {
		return placeholder().ReplaceAllStringFunc(value, func(written string) (filled string) {
			name := placeholder().FindStringSubmatch(written)[1]
			if err == nil && (!r.Types || b.MeaningOf(call.Tool, key) != browser.TypedText) {
				err = refuse("secret %s may stand only in a value to fill or type, and %s is none", name, key)
			}
			if err == nil {
				filled, err = g.resolve(ctx, b, r, name)
			}
			return filled
		})
	})
	return call, err
}

func (g *Guard) resolve(ctx context.Context, b *browser.Browser, r *request, name string) (string, error) {
	secret, known := g.Policy.Secrets[name]
	if !known {
		return "", refuse("the config has no secret named %q", name)
	}
	if err := g.checkSecretSite(ctx, b, r, name); err != nil {
		return "", err
	}
	value, err := secret.fetch(ctx)
	if err != nil {
		return "", refuse("secret %s cannot be read: %v", name, err)
	}
	g.secrets.learn(name, value)
	if secret.Env == "" {
		// The command may have waited for a passphrase, and the tab moved on meanwhile.
		err = g.checkSecretSite(ctx, b, r, name)
	}
	return value, err
}

func (g *Guard) checkSecretSite(ctx context.Context, b *browser.Browser, r *request, name string) error {
	now := r.tabOnly()
	err := g.locate(ctx, now)
	// A field may sit in a frame of another site.
	if err == nil && b.Lacks(browser.ReadField) == "" {
		var field browser.Field
		field, err = b.Field(ctx, r.Tab, r.fieldRef())
		if err == nil && !strings.HasPrefix(field.URL, "about:") {
			frame, _ := site.Parse(field.URL)
			now.hosts = append(now.hosts, frame.Host)
		}
	}
	if err != nil {
		return refuse("secret %s is tied to its sites, and the site cannot be learned: %v", name, err)
	}
	sites := g.Policy.Secrets[name].Sites
	r.hosts = slices.Compact(slices.Clone(now.hosts))
	if now.hosts == nil || slices.ContainsFunc(now.hosts, func(host string) bool { return !site.Matches(sites, host) }) {
		return refuse("secret %s may be typed only into %s", name, strings.Join(sites, ", "))
	}
	return nil
}
