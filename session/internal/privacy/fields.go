package privacy

import (
	"regexp"
	"strings"
	"sync"

	"cic/session/internal/password"
	"cic/session/internal/site"
)

// SensitiveField is the refusal of an agent's typing.
const SensitiveField = "agents may type into a password or payment field only through {{secret:NAME}} (serve.allow_sensitive_fields)"

var cardWords = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`(?i)(?:card|\bcc)[\W_]*(?:num|no\b|nr\b|#|verification)|(?:credit|debit)[\W_]*card\W*$|cv[vc]|\b(?:csc|cvn)\b|` +
		`(?:security|card)[\W_]*code|karten(?:prüf)?nummer|num[eé]ro de (?:la )?(?:carte|tarjeta)`)
})

// Sensitive reports whether a field takes a password or a payment card. names are what the page calls it: its name, id,
// label and placeholder.
func Sensitive(fieldType, autocomplete string, names ...string) bool {
	for _, name := range names {
		if cardWords().MatchString(name) {
			return true
		}
	}
	if fieldType == "textarea" { // it never hides its text, and may yet ask for a passphrase
		fieldType = "text"
	}
	return password.Field(fieldType, autocomplete, names...) || strings.Contains(autocomplete, "cc-")
}

// WatchesKeys reports whether it matters which field each character goes to.
func (s *Filter) WatchesKeys() bool {
	if s == nil {
		return false
	}
	return s.NoSensitiveFields || s.Typed != nil || s.HasRules()
}

// SecretsIn tells, for each byte of a typed text, the secret that it is a part of, or nil.
func (s *Filter) SecretsIn(text string) []*Typed {
	parts := make([]*Typed, len(text))
	for at := 0; s != nil && at < len(text); at++ {
		for i, typed := range s.Typed {
			if strings.HasPrefix(text[at:], typed.Value) {
				for n := range len(typed.Value) {
					parts[at+n] = &s.Typed[i]
				}
			}
		}
	}
	return parts
}

// MayGoTo reports whether the address is on one of the secret's sites.
func (t Typed) MayGoTo(address string) bool {
	parsed, err := site.Parse(address)
	return err == nil && site.Matches(t.Sites, parsed.Host)
}
