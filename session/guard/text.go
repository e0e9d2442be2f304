package guard

import (
	"regexp"
	"strings"
	"sync"
	"unicode"
)

// Text drops the control and direction characters with which a page could drive a terminal or disguise a name.
// Line breaks and tabs stay.
func Text(s string) string {
	return strings.Map(func(r rune) rune {
		switch {
		case r == '\n', r == '\t', r >= ' ' && r < 0x7f:
			return r
		case r == '\u2028' || r == '\u2029':
			return '\n'
		case unicode.IsControl(r) || unicode.Is(unicode.Bidi_Control, r):
			return -1
		}
		return r
	}, s)
}

// Line is Text for something that must stay on one line: line breaks and tabs become spaces.
func Line(s string) string {
	return strings.Map(func(r rune) rune {
		if r == '\n' || r == '\t' {
			return ' '
		}
		return r
	}, Text(s))
}

// ShortURL cuts a URL down to scheme, host and path, since the rest often holds credentials. A data: URL keeps its
// media type, and an unfamiliar scheme only its name. It cuts by hand, because net/url refuses URLs that browsers hold.
func ShortURL(url string) string {
	scheme, rest, found := strings.Cut(url, ":")
	if !found || strings.ContainsAny(scheme, "/?#") {
		return before(url, "?#")
	}
	scheme = strings.ToLower(scheme)
	switch scheme {
	case "http", "https", "chrome", "chrome-extension", "file", "about":
	case "data":
		mediaType := before(rest, ";,?#")
		if len(mediaType) > 100 {
			mediaType = ""
		}
		return "data:" + mediaType + ",[redacted]"
	default:
		return scheme + ":"
	}
	rest, hasHost := strings.CutPrefix(before(rest, "?#"), "//")
	if !hasHost {
		return scheme + ":" + rest
	}
	return scheme + "://" + rest[strings.LastIndex(before(rest, "/"), "@")+1:]
}

func before(s, stops string) string {
	if i := strings.IndexAny(s, stops); i >= 0 {
		return s[:i]
	}
	return s
}

var embeddedURL = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`^(?i:(?:https?|chrome|chrome-extension|file)://|data:[a-z]+/)[^\s"<>\\]+`)
})

// ShortURLs applies ShortURL to each URL inside a text. It is safe on JSON: it never cuts at or past a quote.
func ShortURLs(text string) string { return shortenBare(shortenWithScheme(text)) }

var bareAddress = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`^(?:localhost|[\w-]+(?:\.[\w-]+)+)(?::\d+)?/`)
})

// shortenBare finds addresses without a scheme, as Chromium writes them in the title of an untitled page.
func shortenBare(text string) string {
	const delimiters = " \t\n\"<>\\()'"
	var out strings.Builder
	for {
		mark := strings.IndexAny(text, "?#")
		if mark < 0 && out.Len() == 0 {
			return text
		} else if mark < 0 {
			return out.String() + text
		}
		start, end := strings.LastIndexAny(text[:mark], delimiters)+1, mark+len(before(text[mark:], delimiters))
		if word := text[start:mark]; end > mark+1 && strings.Contains(word, "/") && bareAddress().MatchString(word) {
			out.WriteString(text[:mark])
		} else {
			out.WriteString(text[:end])
		}
		text = text[end:]
	}
}

func shortenWithScheme(text string) string {
	var out strings.Builder
	copied := 0
	// Jumping from colon to colon keeps this fast on megabytes of text.
	for at := 0; at < len(text); {
		colon := strings.IndexByte(text[at:], ':')
		if colon < 0 {
			break
		}
		colon += at
		start := schemeStart(text[copied:colon])
		at = colon + 1
		if start < 0 {
			continue
		}
		start += copied
		url := strings.TrimRight(embeddedURL().FindString(text[start:]), ").,;'")
		if url == "" {
			continue
		}
		out.WriteString(text[copied:start])
		out.WriteString(ShortURL(url))
		copied = start + len(url)
		at = max(at, copied)
	}
	if copied == 0 {
		return text
	}
	return out.String() + text[copied:]
}

// schemeStart finds where a scheme that ShortURLs knows begins at the end of s, or returns -1.
func schemeStart(s string) int {
	for _, scheme := range [...]string{"https", "http", "chrome-extension", "chrome", "file", "data"} {
		if start := len(s) - len(scheme); start >= 0 && strings.EqualFold(s[start:], scheme) {
			return start
		}
	}
	return -1
}
