package spelling

import (
	"fmt"
	"html"
	"net/url"
	"slices"
	"strings"
	"sync"
	"unicode"
	"unicode/utf16"
	"unicode/utf8"
)

// char is one character of a value, and the escapes that stand for it.
type char struct {
	// otherCase is the plain form again where case counts.
	plain, otherCase string
	escapes          []string
}

// knownEscapes spares each key of a password the making of all its characters' escapes again.
var knownEscapes sync.Map

func charsOf(text string, anyCase bool) (chars []char) {
	escapes := func(r rune) []string {
		all, known := knownEscapes.Load(r)
		if !known {
			all, _ = knownEscapes.LoadOrStore(r, escapesOf(r))
		}
		return all.([]string)
	}
	for len(text) > 0 {
		r, size := utf8.DecodeRuneInString(text)
		c, other := char{text[:size], text[:size], escapes(r)}, unicode.ToUpper(r)
		if other == r {
			other = unicode.ToLower(r)
		}
		if anyCase && other != r {
			c.otherCase, c.escapes = string(other), slices.Concat(c.escapes, escapes(other))
		}
		chars, text = append(chars, c), text[size:]
	}
	return chars
}

// escapesOf lists a character's forms in URLs, scripts and HTML. Letters and digits are seldom escaped at all. The rest
// are listed up to three layers deep, as in a URL inside JSON inside JSON.
func escapesOf(r rune) []string {
	var percent, script strings.Builder
	for _, b := range []byte(string(r)) {
		fmt.Fprintf(&percent, "%%%02x", b)
	}
	for _, unit := range utf16.AppendRune(nil, r) {
		fmt.Fprintf(&script, `\u%04x`, unit)
	}
	all := []string{percent.String(), script.String(), fmt.Sprintf("&#%d;", r), fmt.Sprintf("&#%03d;", r), fmt.Sprintf("&#x%x;", r)}
	if r <= 0xff {
		all = append(all, fmt.Sprintf(`\x%02x`, r), fmt.Sprintf("%%%02x", r))
	}
	if r < utf8.RuneSelf && (unicode.IsLetter(r) || unicode.IsDigit(r)) {
		return all
	}
	all = append(all, strings.Fields(map[rune]string{
		' ': "+", '"': `\" &quot;`, '\'': `\' &apos;`, '\\': `\\`, '/': `\/`, '&': "&amp;", '<': "&lt;", '>': "&gt;",
		'\t': `\t`, '\n': `\n %0d%0a`, '\r': `\r`, '\u00a0': "&nbsp;",
	}[r])...)
	for range 2 {
		for _, form := range slices.Clone(all) {
			quoted := strings.ReplaceAll(strings.ReplaceAll(form, `\`, `\\`), `"`, `\"`)
			inHTML := html.EscapeString(form)
			all = append(all, url.QueryEscape(form), url.PathEscape(form), quoted, strings.ReplaceAll(quoted, "&", `\u0026`), inHTML)
			all = append(all, strings.ReplaceAll(inHTML, "&#34;", "&quot;"), strings.ReplaceAll(form, `"`, "%22"))
		}
		slices.Sort(all)
		all = slices.Compact(all)
	}
	return all
}

// appendEnds adds each place where the character could end, if it starts here. There can be several: %25 may be a
// percent sign, or that and two digits.
func (c char) appendEnds(ends []int, text string, at int) []int {
	rest := text[at:]
	for _, form := range [...]string{c.plain, c.otherCase} {
		if strings.HasPrefix(rest, form) && !slices.Contains(ends, at+len(form)) {
			ends = append(ends, at+len(form))
		}
	}
	if rest == "" || strings.IndexByte(escapeStarts, rest[0]) < 0 {
		return ends
	}
	for _, escape := range c.escapes {
		size := len(escape)
		if size <= len(rest) && escape[0] == rest[0] && strings.EqualFold(rest[:size], escape) && !slices.Contains(ends, at+size) {
			ends = append(ends, at+size)
		}
	}
	return ends
}
