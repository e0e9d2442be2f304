// Package mask hides what looks like a credential: by its name in headers, cookies, storage, URLs and bodies, and by its
// shape in any text.
package mask

import (
	"regexp"
	"slices"
	"strings"
	"sync"

	"cic/session/internal/spelling"
)

// Masked stands for a hidden value.
const Masked = "[masked]"

// Shapes finds tokens, keys, card numbers and the credentials in URLs, and what the user's own patterns match. A nil one
// finds nothing.
type Shapes struct {
	tokens bool
	own    []*regexp.Regexp
}

// NewShapes passes over a pattern that does not compile, which the config and a tape have refused already.
func NewShapes(tokens bool, patterns []string) *Shapes {
	s := &Shapes{tokens: tokens}
	for _, pattern := range patterns {
		if compiled, err := regexp.Compile(pattern); err == nil {
			s.own = append(s.own, compiled)
		}
	}
	return s
}

// shape is a pattern whose first group is to be hidden, and words of which every match holds one.
type shape struct {
	clues   []string
	pattern func() *regexp.Regexp
	// ordinary tells a match that is only a word or code, given what stands on each side of it.
	ordinary func(before, value, after string) bool
}

// lazily compiles a pattern only once a text has its clue, which most commands never meet.
func lazily(pattern string) func() *regexp.Regexp {
	return sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(pattern) })
}

var known = sync.OnceValue(func() (k struct {
	tokens           []shape
	privateKey, card shape
},
) {
	add := func(clues, pattern string, ordinary func(before, value, after string) bool) {
		k.tokens = append(k.tokens, shape{strings.Fields(clues), lazily(pattern), ordinary})
	}
	add("eyj", `\b(eyJ[\w-]{8,}\.[\w-]{8,}\.[\w-]*)`, nil)
	add("sk- sk_ rk_ ghp_ gho_ ghu_ ghs_ ghr_ glpat- xox aiza akia asia npm_ github_pat_",
		`\b((?:sk-|[sr]k_(?:live|test)_|gh[pousr]_|github_pat_|glpat-|xox[abprs]-|AIza|npm_)[\w-]{16,}|(?:AKIA|ASIA)[A-Z0-9]{16})`, isWords)
	add("bearer", `(?i)\bbearer +([\w.~+/=-]{16,})`, isWords)
	add("token key secret passw", `(?i)(?:token|api[_-]?key|secret|password)\\?"? ?[=:] ?\\?"?([\w.~+/%-]{12,}=*)`, isCode)
	k.privateKey.pattern = lazily(`(?s)(-----BEGIN [A-Z ]*PRIVATE KEY-----.*?-----END [A-Z ]*PRIVATE KEY-----)`)
	k.card = shape{nil, lazily(`\b([2-6]\d{3}(?:\d{9,15}|(?:[ -]\d{4}){3}|[ -]\d{6}[ -]\d{4,5}))\b`), isPlainNumber}
	return k
})

// Find returns the places to hide, which may overlap.
func (s *Shapes) Find(text string) (found []spelling.Span) {
	if s == nil {
		return nil
	}
	for _, pattern := range s.own {
		for _, match := range pattern.FindAllStringIndex(text, -1) {
			if match[0] < match[1] {
				found = append(found, spelling.Span{Start: match[0], End: match[1]})
			}
		}
	}
	if !s.tokens {
		return found
	}
	if strings.Contains(text, "PRIVATE KEY") {
		found = known().privateKey.find(found, text, 0)
	}
	// Go's regular expressions are slow on a whole page, and few of its lines hold a clue.
	offset := 0
	for line := range strings.Lines(text) {
		lower := strings.ToLower(line)
		for _, token := range known().tokens {
			if slices.ContainsFunc(token.clues, func(clue string) bool { return strings.Contains(lower, clue) }) {
				found = token.find(found, line, offset)
			}
		}
		if hasLongNumber(line) {
			found = known().card.find(found, line, offset)
		}
		offset += len(line)
	}
	return append(found, Masker{}.inURLs(text)...)
}

func (s shape) find(found []spelling.Span, text string, offset int) []spelling.Span {
	for _, match := range s.pattern().FindAllStringSubmatchIndex(text, -1) {
		start, end := match[2], match[3]
		if !isStandIn(text[start:end]) && (s.ordinary == nil || !s.ordinary(text[:start], text[start:end], text[end:])) {
			found = append(found, spelling.Span{Start: offset + start, End: offset + end})
		}
	}
	return found
}

// Mask puts Masked in each place that Find returns. JSON stays JSON.
func (s *Shapes) Mask(text string) string { return spelling.KeepJSON(text, hide(text, s.Find(text))) }

func hide(text string, spans []spelling.Span) string {
	if spans == nil {
		return text
	}
	slices.SortFunc(spans, func(a, b spelling.Span) int { return a.Start - b.Start })
	var out strings.Builder
	copied := 0
	for _, span := range spans {
		if span.Start >= copied {
			out.WriteString(text[copied:span.Start] + Masked)
		}
		copied = max(copied, span.End)
	}
	return out.String() + text[copied:]
}
