package guard

import (
	"cmp"
	"errors"
	"fmt"
	"path"
	"regexp"
	"slices"
	"strings"

	"cic/session/internal/site"
)

// Policy is the guard's part of the configuration. Its zero value allows every call and keeps an audit log.
type Policy struct {
	Rules   []Rule            `toml:"rules"`
	Secrets map[string]Secret `toml:"secrets"`
	Serve   ServeLimits       `toml:"serve"`
	Audit   AuditSettings     `toml:"audit"`
}

// Rule allows, asks about or denies the calls that match all of its lists. An absent list matches everything.
type Rule struct {
	Name    string   `toml:"name"`
	Effect  string   `toml:"effect"`
	Sites   []string `toml:"sites"`
	Tools   []string `toml:"tools"`
	Clients []string `toml:"clients"`
}

// Secret says where a value comes from and which sites it may be typed into.
type Secret struct {
	Env     string   `toml:"env"`
	Command []string `toml:"command"`
	Sites   []string `toml:"sites"`
}

// ServeLimits lifts or adds to the limits on agents behind `cic serve`.
type ServeLimits struct {
	AllowInternalPages   bool `toml:"allow_internal_pages"`
	AllowSensitiveFields bool `toml:"allow_sensitive_fields"`
	AllowAnyPath         bool `toml:"allow_any_path"`
	AllowTokensInResults bool `toml:"allow_tokens_in_results"`
	// Mask holds regular expressions to hide in results.
	Mask []string `toml:"mask"`
}

// AuditSettings are the settings of the audit log.
type AuditSettings struct {
	Off bool `toml:"off"`
	// KeepDays is 30 if zero.
	KeepDays uint `toml:"keep_days"`
}

const (
	allow = "allow"
	ask   = "ask"
	deny  = "deny"
)

// Check reports the first mistake in the policy.
func (p Policy) Check() error {
	for i, rule := range p.Rules {
		if err := rule.check(); err != nil {
			return fmt.Errorf("rule %d: %w", i+1, err)
		}
	}
	for name, secret := range p.Secrets {
		if err := secret.check(); err != nil {
			return fmt.Errorf("secrets.%s: %w", name, err)
		}
	}
	for _, pattern := range p.Serve.Mask {
		if _, err := regexp.Compile(pattern); err != nil {
			return fmt.Errorf("serve.mask: %w", err)
		}
	}
	return nil
}

func (r Rule) check() error {
	if !slices.Contains([]string{allow, ask, deny}, r.Effect) {
		return fmt.Errorf("effect is %q, and must be allow, ask or deny", r.Effect)
	}
	for _, list := range [][]string{r.Sites, r.Tools, r.Clients} {
		if list != nil && len(list) == 0 {
			return errors.New("an empty list could mean everything or nothing; leave it out to mean everything")
		}
	}
	for _, glob := range slices.Concat(r.Tools, r.Clients) {
		if _, err := path.Match(glob, ""); err != nil {
			return fmt.Errorf("%q: %w", glob, err)
		}
	}
	return checkSites(r.Sites)
}

func (s Secret) check() error {
	if (s.Env == "") == (len(s.Command) == 0) {
		return errors.New("it needs either env or command")
	}
	if len(s.Sites) == 0 {
		return errors.New("it needs sites: the only ones that it may be typed into")
	}
	return checkSites(s.Sites)
}

func checkSites(patterns []string) error {
	for _, pattern := range patterns {
		if _, err := site.Pattern(pattern); err != nil {
			return err
		}
	}
	return nil
}

// verdict is a rule's effect, and words that name the rule.
type verdict struct{ effect, rule string }

func matchesAny(globs []string, name string) bool {
	return globs == nil || slices.ContainsFunc(globs, func(glob string) bool {
		matched, _ := path.Match(glob, name)
		return matched
	})
}

// use is a client's use of some tools, or of a method that stands for them.
type use struct {
	client, method string
	tools          []string
}

// applies matches tools by either of their names, since some bridges answer to both. A rule may also name a method.
func (r Rule) applies(u use, tool string) bool {
	short := strings.TrimSuffix(strings.TrimSuffix(tool, "_mcp"), "_tool")
	names := []string{tool, short, short + "_mcp", short + "_tool", cmp.Or(u.method, tool)}
	return matchesAny(r.Clients, u.client) && slices.ContainsFunc(names, func(name string) bool { return matchesAny(r.Tools, name) })
}

// siteMatters reports whether a site rule comes before any rule that decides the call wherever it is.
func (p Policy) siteMatters(u use) bool {
	return slices.ContainsFunc(u.tools, func(tool string) bool {
		first := slices.IndexFunc(p.Rules, func(r Rule) bool { return r.applies(u, tool) })
		return first >= 0 && p.Rules[first].Sites != nil
	})
}

// judge takes the first matching rule for each tool on each host. It returns one that denies, or else all that ask.
func (p Policy) judge(u use, hosts []string) (objections []verdict) {
	if len(hosts) == 0 {
		hosts = []string{""}
	}
	for _, tool := range u.tools {
		for _, host := range hosts {
			if v := p.firstMatch(u, tool, host); v.effect == deny {
				return []verdict{v}
			} else if v.effect == ask && !slices.Contains(objections, v) {
				objections = append(objections, v)
			}
		}
	}
	return objections
}

func (p Policy) firstMatch(u use, tool, host string) verdict {
	for i, rule := range p.Rules {
		if !rule.applies(u, tool) || rule.Sites != nil && !site.Matches(rule.Sites, host) {
			continue
		}
		v := verdict{rule.Effect, fmt.Sprintf("rule %d", i+1)}
		if rule.Name != "" {
			v.rule += fmt.Sprintf(" (%s)", rule.Name)
		}
		if rule.Sites != nil {
			v.rule += " on " + host
		}
		return v
	}
	return verdict{effect: allow}
}
