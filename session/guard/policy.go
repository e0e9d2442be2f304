package guard

import (
	"fmt"
	"slices"

	"cic/session/internal/site"
)

// Policy is the guard's part of the configuration. Its zero value allows every call and keeps an audit log.
type Policy struct {
	Rules   []Rule            `toml:"rules"`
	Secrets map[string]Secret `toml:"secrets"`
	Serve   ServeLimits       `toml:"serve"`
	Audit   AuditSettings     `toml:"audit"`

	// Lines gives the line in the file of each place, such as "rules.0.sites.1".
	Lines map[string]int `toml:"-"`
	// HasOtherServers says that a rule's tools may be those of a server that is not the bridge in use.
	HasOtherServers bool `toml:"-"`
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

// ServeLimits lifts or adds to the limits on agents, behind `cic serve` or in a shell.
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

// verdict is a rule's effect, and words that name the rule.
type verdict struct{ effect, rule string }

// use is a client's use of some tools, or of a method that stands for them.
type use struct {
	// clients are the names that the client answers to.
	clients []string
	// also are other names of the call: its method, and "screenshot" for any picture.
	also  []string
	tools []string
}

// applies matches tools by either of their names, since some bridges answer to both.
func (r Rule) applies(u use, tool string) bool {
	return matchesAny(r.Clients, u.clients) && matchesAny(r.Tools, append(namesOfTool(tool), u.also...))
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
		v := verdict{rule.Effect, p.ruleName(i)}
		if rule.Sites != nil {
			v.rule += " on " + host
		}
		return v
	}
	return verdict{effect: allow}
}

func (p Policy) ruleName(i int) string {
	if name := p.Rules[i].Name; name != "" {
		return fmt.Sprintf("rule %d (%s)", i+1, name)
	}
	return fmt.Sprintf("rule %d", i+1)
}
