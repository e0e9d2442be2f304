package guard

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"regexp"
	"slices"
	"strings"
	"sync"
	"time"

	"cic/session"
	"cic/session/browser"
	"cic/session/internal/jsontext"
	"cic/session/internal/privacy"
	"cic/session/internal/site"
	"cic/session/internal/spelling"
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

// HiddenPassword stands in a reply for a password that has been typed.
const HiddenPassword = privacy.Hidden

// Hidden holds values that must not be shown, and finds them however they are escaped. Its zero value is empty, and
// it never changes.
type Hidden struct{ set spelling.Set }

// With returns the values and one more.
func (h Hidden) With(value string) Hidden { return Hidden{h.set.With(value, privacy.Hidden)} }

// Scrub returns the result with "[hidden]" for each value, or the very same result if it holds none.
func (h Hidden) Scrub(result *session.Result) *session.Result {
	if !h.set.Empty() && result != nil {
		result, _ = cleaned(result, nil, h.set, nil)
	}
	return result
}

// Replace is Scrub for a text.
func (h Hidden) Replace(text string) string { return h.set.Replace(text) }

// secrets remembers the values that must not come back in any reply.
type secrets struct {
	mu    sync.Mutex
	known []privacy.Secret
	set   spelling.Set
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

func (s *secrets) learn(name, value string) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if secret := (privacy.Secret{Name: name, Value: value}); !slices.Contains(s.known, secret) {
		s.known, s.set = append(s.known, secret), s.set.With(value, secret.Placeholder())
	}
}

func (s *secrets) all() ([]privacy.Secret, spelling.Set) {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.known, s.set
}

func (s *secrets) knows(name string) bool {
	known, _ := s.all()
	return slices.ContainsFunc(known, func(secret privacy.Secret) bool { return secret.Name == name })
}

func (s *secrets) scrub(text string) string {
	_, set := s.all()
	return set.Replace(text)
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
func (g *Guard) fillSecrets(ctx context.Context, r *request, call session.Call) (session.Call, error) {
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
			mayType := r.Types || r.pageTool.name != ""
			if err == nil && (!mayType || b.MeaningOf(call.Tool, key) != browser.TypedText) {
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
	r.typed = append(r.typed, privacy.Typed{Secret: privacy.Secret{Name: name, Value: value}, Sites: secret.Sites})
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
	if err == nil && r.pageTool.name == "" && b.Lacks(browser.ReadField) == "" {
		var field browser.Field
		field, err = b.Field(ctx, r.Tab, r.fieldRef())
		if err == nil {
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

// Scrub puts its placeholder in the place of each secret that the guard has learned.
func (g *Guard) Scrub(text string) string { return g.secrets.scrub(text) }
