package mask

import (
	"net/url"
	"regexp"
	"strings"
	"sync"

	"cic/session/internal/password"
)

var patterns = sync.OnceValue(func() (p struct{ name, ordinary, token, member, pair, part *regexp.Regexp }) {
	p.name = regexp.MustCompile(`(?i)auth(?:$|[^o]|ori[sz])|token|secret|sess|cookie|credential|[cx]srf|jwt|bearer|signature|hmac|saml|assertion|(?:api|access|private).?key|(?:^|[^a-z])(?:sid|key|sig|otp|code|cv[vc])(?:$|[^a-z])|^ticket$|oobcode`)
	p.ordinary = regexp.MustCompile(`(?i)^(?:country|zip|post|postal|area|lang|language|locale|currency|product|status|error|sort|order|project|issue).?(?:code|key)$`)
	p.token = regexp.MustCompile(`eyJ[\w-]{8,}\.[\w-]+\.[\w-]*|[\w+-]{24,}={0,2}`)
	// Each of these has three groups: what leads up to the name, the name, and after that the value.
	p.member = regexp.MustCompile(`(")([^"\\]{1,100})"\s*:\s*(?:"((?:[^"\\]|\\.)*)|(-?\d+))`)
	p.pair = regexp.MustCompile(`(^|[?&#])([^=&?#\s"<>]{1,100})=([^&#\s"]*)`)
	p.part = regexp.MustCompile(`(form-data; name=")([^"]*)"\r\n\r\n([^\r]*)`)
	return p
})

// Masker hides credentials by their names, or with Reveal only passwords, which are never shown.
type Masker struct {
	Reveal bool
}

func (m Masker) hides(name string) bool {
	return password.Name(name) || !m.Reveal && patterns().name.MatchString(name) && !patterns().ordinary.MatchString(name)
}

// Value masks a cookie or a storage entry, by its name or else by what it holds.
func (m Masker) Value(name, value string) string {
	if value != "" && m.hides(name) {
		return Masked
	}
	value = m.Text(value)
	if m.Reveal {
		return value
	}
	return patterns().token.ReplaceAllStringFunc(value, func(word string) string {
		if strings.ContainsAny(word, "0123456789") {
			return Masked
		}
		return word
	})
}

// Header masks a header's value by its name, and any URL in it.
func (m Masker) Header(name, value string) string {
	if m.hides(name) && !strings.HasPrefix(name, "access-control-") && !strings.HasSuffix(name, "-authenticate") {
		return Masked
	}
	return m.Text(value)
}

// Text masks the values of credential-like names in a URL, a form or JSON, and leaves the rest as it is.
func (m Masker) Text(text string) string {
	for _, pattern := range []*regexp.Regexp{patterns().member, patterns().pair, patterns().part} {
		var out strings.Builder
		copied := 0
		for _, at := range pattern.FindAllStringSubmatchIndex(text, -1) {
			name, start, end, stand := text[at[4]:at[5]], at[6], at[7], Masked
			if start < 0 {
				start, end, stand = at[8], at[9], `"`+Masked+`"` // a JSON number
			}
			if decoded, err := url.QueryUnescape(name); err == nil {
				name = decoded
			}
			if end > start && m.hides(name) {
				out.WriteString(text[copied:start] + stand)
				copied = end
			}
		}
		text = out.String() + text[copied:]
	}
	return hide(text, m.inURLs(text))
}
