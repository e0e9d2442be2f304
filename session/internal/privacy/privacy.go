// Package privacy is what the guard tells the built-in bridge with a call: what to keep out of its answer, and where its
// keys may not go. The guard sees only a tab's address and the finished reply. The host knows where each frame, log
// line and picture came from, and it cuts and writes them.
package privacy

import (
	"context"
	"slices"
	"sync"

	"cic/session/internal/mask"
	"cic/session/internal/site"
	"cic/session/internal/spelling"
)

// Ability is declared by a bridge that obeys a filter. No other is sent one.
const Ability = "screens"

// Filter goes with one call. A nil one hides nothing.
type Filter struct {
	// Rules holds a list for each tool that the call stands for. In each, the first rule that matches a site decides.
	Rules [][]Rule `json:"rules,omitempty"`
	// Approved are the hosts to which a person has said yes.
	Approved []string `json:"approved,omitempty"`
	Secrets  []Secret `json:"secrets,omitempty"`
	// Typed are the secrets that the call types.
	Typed []Typed `json:"typed,omitempty"`
	// NoSensitiveFields keeps all other characters out of password and payment fields.
	NoSensitiveFields bool `json:"noSensitiveFields,omitempty"`
	// Masks is what an agent is not shown, and Redact what a recording is not. The guard masks a reply's text itself, and
	// the host its pictures and files.
	Masks  Masks    `json:"masks,omitzero"`
	Redact []string `json:"redact,omitempty"`
	// Live says that a picture is for a person's own eyes, and so is not covered.
	Live bool `json:"live,omitempty"`
	// ByPerson says that the call is no agent's, so the host need not ask for it.
	ByPerson bool `json:"byPerson,omitempty"`

	// memory is the host's, and answers what a person has typed that this caller may not see.
	memory, answers *Memory
	once            sync.Once
	spellings       spelling.Set
	shapes          *mask.Shapes
}

// Rule is one of the user's. Without sites it matches every site.
type Rule struct {
	Sites  []string `json:"sites,omitempty"`
	Effect string   `json:"effect"`
}

// Masks says whether tokens, keys and card numbers are hidden, and which regular expressions.
type Masks struct {
	Tokens   bool     `json:"tokens,omitempty"`
	Patterns []string `json:"patterns,omitempty"`
}

// Secret is a value that must not come back.
type Secret struct {
	Name  string `json:"name"`
	Value string `json:"value"`
}

// Placeholder is what stands for the secret in calls and replies.
func (s Secret) Placeholder() string { return "{{secret:" + s.Name + "}}" }

// Typed is a secret, and the only sites that it may go to.
type Typed struct {
	Secret
	Sites []string `json:"sites"`
}

type key struct{}

// In returns a context that carries the filter.
func (s *Filter) In(ctx context.Context) context.Context { return context.WithValue(ctx, key{}, s) }

// From returns the context's filter, or nil.
func From(ctx context.Context) *Filter {
	s, _ := ctx.Value(key{}).(*Filter)
	return s
}

// HasRules reports whether any site could be hidden.
func (s *Filter) HasRules() bool { return s != nil && len(s.Rules) > 0 }

// Hides reports whether any of the addresses is on a site that the call may not read.
func (s *Filter) Hides(addresses ...string) bool {
	return s.HasRules() && slices.ContainsFunc(addresses, func(address string) bool {
		if address == "" {
			return false
		}
		parsed, err := site.Parse(address)
		return err != nil || parsed.Host != "" && s.hidesHost(parsed.Host)
	})
}

func (s *Filter) hidesHost(host string) bool {
	return slices.ContainsFunc(s.Rules, func(rules []Rule) bool {
		i := slices.IndexFunc(rules, func(r Rule) bool { return r.Sites == nil || site.Matches(r.Sites, host) })
		return i >= 0 && (rules[i].Effect == "deny" || rules[i].Effect == "ask" && !slices.Contains(s.Approved, host))
	})
}
