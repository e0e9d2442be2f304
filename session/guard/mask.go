package guard

import (
	"encoding/json"
	"regexp"
	"slices"
	"strings"

	"cic/session"
	"cic/session/guard/internal/jsontext"
	"cic/session/schema"
)

const masked = "[masked]"

// masker hides tokens, keys and card numbers.
type masker struct {
	tokens []tokenShape
	cards  *regexp.Regexp
}

// tokenShape is a pattern whose group "hide" is hidden. Its clues spare most texts the slow search.
type tokenShape struct {
	clues   []string
	pattern *regexp.Regexp
}

func newMasker(limits ServeLimits) *masker {
	m := &masker{}
	add := func(clues, pattern string) {
		m.tokens = append(m.tokens, tokenShape{strings.Fields(clues), regexp.MustCompile(pattern)})
	}
	for _, pattern := range limits.Mask {
		add("", "(?P<hide>"+pattern+")")
	}
	if limits.AllowTokensInResults {
		return m
	}
	add("eyj", `\b(?P<hide>eyJ[\w-]{8,}\.[\w-]{8,}\.[\w-]*)`)
	add("sk- sk_ rk_ gh glpat- xox aiza akia asia npm_ github_pat_",
		`\b(?P<hide>(?:sk-|[sr]k_(?:live|test)_|gh[pousr]_|github_pat_|glpat-|xox[abprs]-|AIza|npm_)[\w-]{16,}|(?:AKIA|ASIA)[A-Z0-9]{16})`)
	add("bearer", `(?i)\bbearer +(?P<hide>[\w.~+/=-]{16,})`)
	add("token key secret passw", `(?i)(?:token|api[_-]?key|secret|password)\\?"? ?[=:] ?\\?"?(?P<hide>[\w.~+/%-]{12,}=*)`)
	add("private", `(?s)(?P<hide>-----BEGIN [A-Z ]*PRIVATE KEY-----.*?-----END [A-Z ]*PRIVATE KEY-----)`)
	m.cards = regexp.MustCompile(`\b[2-6]\d{3}(?:\d{9,15}|(?:[ -]\d{4}){3}|[ -]\d{6}[ -]\d{4,5})\b`)
	return m
}

func (m *masker) mask(text string) string {
	lower := strings.ToLower(text)
	for _, shape := range m.tokens {
		if len(shape.clues) > 0 && !slices.ContainsFunc(shape.clues, func(clue string) bool { return strings.Contains(lower, clue) }) {
			continue
		}
		group, copied := 2*shape.pattern.SubexpIndex("hide"), 0
		var out strings.Builder
		for _, match := range shape.pattern.FindAllStringSubmatchIndex(text, -1) {
			if match[group] < match[group+1] {
				out.WriteString(text[copied:match[group]] + masked)
				copied = match[group+1]
			}
		}
		text = out.String() + text[copied:]
	}
	if m.cards == nil {
		return text
	}
	return m.cards.ReplaceAllStringFunc(text, func(number string) string {
		if passesLuhn(number) {
			return masked
		}
		return number
	})
}

func passesLuhn(number string) bool {
	sum, double := 0, false
	for _, char := range slices.Backward([]byte(number)) {
		if digit := int(char - '0'); digit <= 9 {
			if double {
				digit = digit*2%10 + digit/5
			}
			sum, double = sum+digit, !double
		}
	}
	return sum%10 == 0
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
	out := jsontext.RewriteScalars(call.Args, func(key string, raw json.RawMessage) json.RawMessage {
		value := schema.Plain(raw)
		switch {
		case holdsTypedText(key) && !isScript:
			if mentionsSecret(raw) && placeholder().ReplaceAllString(value, "") == "" {
				return nil
			}
			value = masked
		case raw[0] != '"':
			return nil
		case key == "url":
			value = ShortURL(g.secrets.scrub(value))
		case len(value) > 24:
			value = g.masker().mask(ShortURLs(g.secrets.scrub(value[:min(len(value), 4*longestLoggedString)])))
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
	return slices.Contains([]string{"text", "value", "values", "prompttext", "key", "body", "password", "token", "authorization", "cookie"}, strings.ToLower(key))
}
