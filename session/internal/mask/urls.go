package mask

import (
	"cmp"
	"net/url"
	"slices"
	"strings"

	"cic/session/internal/spelling"
)

// urlEnds holds what cannot stand in a URL that is part of a text.
const urlEnds = " \t\r\n\"<>`"

// inURLs finds the credentials of each address in a text, with a scheme or without: its user and password, and the values of
// its parameters that are named like one. It jumps from sign to sign, which keeps it fast on megabytes.
func (m Masker) inURLs(text string) (found []spelling.Span) {
	if !strings.ContainsAny(text, "=@%") {
		return nil
	}
	// A page's links repeat the same few names.
	known := map[string]bool{}
	hides := func(name string) bool {
		hidden, isKnown := known[name]
		if !isKnown {
			decoded, _ := url.QueryUnescape(name)
			hidden = m.hides(cmp.Or(decoded, name))
			known[name] = hidden
		}
		return hidden
	}
	for at := 0; ; {
		sign := strings.IndexAny(text[at:], "?#;@")
		if sign < 0 {
			return found
		}
		sign += at
		start, end := at+strings.LastIndexAny(text[at:sign], urlEnds)+1, len(text)
		if length := strings.IndexAny(text[sign:], urlEnds); length >= 0 {
			end = sign + length
		}
		for _, span := range inURL(strings.TrimRight(text[start:end], `\).,;'`), nestings, hides) {
			found = append(found, spelling.Span{Start: start + span.Start, End: start + span.End})
		}
		at = end
	}
}

// nestings is how deep an address is followed in the parameters of others, as on the way back from a sign-in.
const nestings = 3

func inURL(address string, depth int, hides func(name string) bool) []spelling.Span {
	found := userInfo(address)
	at := strings.IndexAny(address, "?#;")
	// Code has those signs too, but no path before them.
	if at < 0 || at > 0 && address[at] != '?' && !strings.Contains(address[:at], "/") {
		return found
	}
	for at < len(address) {
		at += separatorAt(address[at:])
		end := at
		for end < len(address) && separatorAt(address[end:]) == 0 {
			end++
		}
		name, value, _ := strings.Cut(address[at:end], "=")
		start := end - len(value)
		if value != "" && hides(name) && !isStandIn(value) {
			found = append(found, spelling.Span{Start: start, End: end})
		} else if depth > 0 && strings.Contains(value, "%") {
			inner, offsets := unescaped(value)
			for _, span := range inURL(inner, depth-1, hides) {
				found = append(found, spelling.Span{Start: start + offsets[span.Start], End: start + offsets[span.End]})
			}
		}
		at = end
	}
	return found
}

// separatorAt is the length of what parts two parameters here, also as HTML and JSON write it.
func separatorAt(text string) int {
	if strings.IndexByte(`&?#;\`, text[0]) < 0 {
		return 0
	}
	for _, separator := range []string{"&amp;", `\u0026`, "&", "?", "#", ";"} {
		if strings.HasPrefix(text, separator) {
			return len(separator)
		}
	}
	return 0
}

// unescaped takes one layer of escapes off, and tells for each byte and for the end where it stood.
func unescaped(text string) (plain string, offsets []int) {
	var out strings.Builder
	for at := 0; at < len(text); at++ {
		offsets = append(offsets, at)
		if char, err := url.PathUnescape(text[at:min(len(text), at+3)]); text[at] == '%' && err == nil {
			out.WriteString(char)
			at += 2
		} else {
			out.WriteByte(text[at])
		}
	}
	return out.String(), append(offsets, len(text))
}

// userInfo leaves a short name with no password, as in ssh://git@host. A long one is a token.
func userInfo(address string) (found []spelling.Span) {
	const longestName = 15
	for at := 0; ; {
		slashes := strings.Index(address[at:], "//")
		if slashes < 0 {
			return found
		}
		at += slashes + len("//")
		authority := address[at:]
		if end := strings.IndexAny(authority, "/?#"); end >= 0 {
			authority = authority[:end]
		}
		user := authority[:max(0, strings.LastIndexByte(authority, '@'))]
		if strings.Contains(user, ":") || len(user) > longestName {
			found = append(found, spelling.Span{Start: at, End: at + len(user)})
		}
	}
}

// isStandIn is true of a value that has been hidden already.
func isStandIn(value string) bool {
	if decoded, err := url.PathUnescape(value); err == nil {
		value = decoded
	}
	name, isSecret := strings.CutPrefix(value, "{{secret:")
	return slices.Contains([]string{Masked, "[hidden]"}, value) || isSecret && strings.Index(name, "}}") == len(name)-len("}}")
}
