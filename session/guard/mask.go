package guard

import (
	"encoding/json"
	"regexp"
	"slices"
	"strings"
	"sync"

	"cic/session"
	"cic/session/guard/internal/jsontext"
	"cic/session/internal/spelling"
	"cic/session/schema"
)

const masked = "[masked]"

// masker hides tokens, keys and card numbers.
type masker struct {
	// whole holds the user's own patterns, which may span lines.
	whole             []*regexp.Regexp
	tokens            []tokenShape
	privateKey, cards func() *regexp.Regexp
}

// tokenShape is a pattern, and words of which every match holds one.
type tokenShape struct {
	clues   []string
	pattern func() *regexp.Regexp
	// ordinary tells a match that is only a word or code, given what stands on each side of it.
	ordinary func(before, value, after string) bool
}

// lazily compiles a pattern only once a text has its clue, which most commands never meet.
func lazily(pattern string) func() *regexp.Regexp {
	return sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(pattern) })
}

func newMasker(limits ServeLimits) *masker {
	m := &masker{}
	add := func(clues, pattern string, ordinary func(before, value, after string) bool) {
		m.tokens = append(m.tokens, tokenShape{strings.Fields(clues), lazily(pattern), ordinary})
	}
	for _, pattern := range limits.Mask {
		m.whole = append(m.whole, regexp.MustCompile("(?P<hide>"+pattern+")"))
	}
	if limits.AllowTokensInResults {
		return m
	}
	add("eyj", `\b(?P<hide>eyJ[\w-]{8,}\.[\w-]{8,}\.[\w-]*)`, nil)
	add("sk- sk_ rk_ ghp_ gho_ ghu_ ghs_ ghr_ glpat- xox aiza akia asia npm_ github_pat_",
		`\b(?P<hide>(?:sk-|[sr]k_(?:live|test)_|gh[pousr]_|github_pat_|glpat-|xox[abprs]-|AIza|npm_)[\w-]{16,}|(?:AKIA|ASIA)[A-Z0-9]{16})`, isWords)
	add("bearer", `(?i)\bbearer +(?P<hide>[\w.~+/=-]{16,})`, isWords)
	add("token key secret passw", `(?i)(?:token|api[_-]?key|secret|password)\\?"? ?[=:] ?\\?"?(?P<hide>[\w.~+/%-]{12,}=*)`, isCode)
	m.privateKey = lazily(`(?s)(?P<hide>-----BEGIN [A-Z ]*PRIVATE KEY-----.*?-----END [A-Z ]*PRIVATE KEY-----)`)
	m.cards = lazily(`\b(?P<hide>[2-6]\d{3}(?:\d{9,15}|(?:[ -]\d{4}){3}|[ -]\d{6}[ -]\d{4,5}))\b`)
	return m
}

func (m *masker) mask(text string) string { return spelling.KeepJSON(text, m.maskText(text)) }

func (m *masker) maskText(text string) string {
	for _, pattern := range m.whole {
		text = hide(pattern, text, nil)
	}
	if m.cards == nil {
		return text
	}
	if strings.Contains(text, "PRIVATE KEY") {
		text = hide(m.privateKey(), text, nil)
	}
	// Go's regular expressions are slow on a whole page, and few of its lines hold a clue.
	var out strings.Builder
	for line := range strings.Lines(text) {
		out.WriteString(m.maskLine(line))
	}
	return out.String()
}

func (m *masker) maskLine(line string) string {
	lower := strings.ToLower(line)
	for _, shape := range m.tokens {
		if slices.ContainsFunc(shape.clues, func(clue string) bool { return strings.Contains(lower, clue) }) {
			line = hide(shape.pattern(), line, shape.ordinary)
		}
	}
	if !hasLongNumber(line) {
		return line
	}
	return hide(m.cards(), line, isPlainNumber)
}

// hide masks the group named hide in each match that is not ordinary.
func hide(pattern *regexp.Regexp, text string, ordinary func(before, value, after string) bool) string {
	group, copied := 2*pattern.SubexpIndex("hide"), 0
	var out strings.Builder
	for _, match := range pattern.FindAllStringSubmatchIndex(text, -1) {
		start, end := match[group], match[group+1]
		if start < end && (ordinary == nil || !ordinary(text[:start], text[start:end], text[end:])) {
			out.WriteString(text[copied:start] + masked)
			copied = end
		}
	}
	return out.String() + text[copied:]
}

// cleaned applies clean to every text of a reply and of its error. Image data is left alone.
func cleaned(result *session.Result, err error, clean func(string) string) (*session.Result, error) {
	if result != nil {
		raw := jsontext.Rewrite(result.Raw, func(key, value string) string {
			if key == "type" || key == "mimeType" || slices.ContainsFunc(result.Content, func(p session.Part) bool { return p.Data == value }) {
				return value
			}
			return clean(value)
		})
		if string(raw) != string(result.Raw) {
			isError := result.IsError
			result, _ = session.ParseResult(raw) // only strings have changed
			result.IsError = isError
		}
	}
	if err != nil {
		if text := clean(err.Error()); text != err.Error() {
			err = session.OutcomeOf(err).Errorf("%s", text)
		}
	}
	return result, err
}

const (
	longestLoggedString    = 500
	longestLoggedArguments = 16 << 10
)

// redacted is a call's arguments as a log may hold them: without typed text, secrets, or the ends of URLs.
func (g *Guard) redacted(call session.Call) json.RawMessage {
	if !json.Valid(call.Args) {
		return json.RawMessage("{}")
	}
	// A script is no typed text, and is what an audit most needs to show. In a batch it cannot be told from the rest.
	isScript := strings.HasPrefix(call.Tool, "javascript")
	out := jsontext.RewriteScalars(withoutPageArguments(call), func(key string, raw json.RawMessage) json.RawMessage {
		value := schema.Plain(raw)
		switch {
		case holdsTypedText(key) && !isScript:
			if onlySecrets(raw) {
				return nil
			}
			value = masked
		case raw[0] != '"':
			return nil
		case key == "url":
			value = ShortURL(g.secrets.scrub(value))
		case len(value) > 24:
			value = g.inForce.masker().mask(ShortURLs(g.secrets.scrub(value[:min(len(value), 4*longestLoggedString)])))
		default:
			value = g.secrets.scrub(value)
		}
		if len(value) > longestLoggedString {
			value = strings.ToValidUTF8(value[:longestLoggedString], "") + "…"
		}
		return schema.String(value)
	})
	if len(out) > longestLoggedArguments {
		return json.RawMessage(`{"…":"too long to log"}`)
	}
	return out
}

func holdsTypedText(key string) bool {
	return slices.Contains([]string{"text", "value", "values", "previous", "prompttext", "key", "body", "password", "token", "authorization", "cookie"}, strings.ToLower(key))
}
