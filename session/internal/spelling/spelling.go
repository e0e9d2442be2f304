// Package spelling finds a value in text however it is escaped. Encoders differ in which characters they leave alone,
// so each character is matched by itself, in any of its forms.
package spelling

import (
	"encoding/base64"
	"encoding/json"
	"regexp"
	"slices"
	"strings"
	"sync"
	"unicode"
	"unicode/utf8"
)

const (
	// A value with fewer characters than long turns up by chance inside other words and numbers.
	long = 8
	// shortestStart is how much of a value must stand before a cut to be taken for it.
	shortestStart = 4
	escapeStarts  = `%&\+`
)

// Set holds values and what stands in for each. It never changes, and its zero value is empty.
type Set struct {
	values []value
	// starts lets a search pass quickly over nearly all of a text.
	starts *pairs
}

// pairs is a set of two bytes in a row.
type pairs [1 << 16 / 8]byte

func (p *pairs) has(a, b byte) bool { return p[int(a)<<5|int(b>>3)]&(1<<(b&7)) != 0 }

// add takes in how a text starts, in either case. Any byte may follow a text of one.
func (p *pairs) add(text string) {
	for b := range 256 {
		if len(text) == 1 || byte(b)|0x20 == text[1]|0x20 {
			p[int(text[0])<<5|b>>3] |= 1 << (b & 7)
		}
	}
}

func (p *pairs) addStartsOf(v value) {
	p.add(v.standIn)
	p.add(v.text)
	for _, escape := range v.chars[0].escapes {
		p.add(escape)
	}
	for _, start := range escapeStarts {
		p.add(v.chars[0].plain + string(start))
	}
}

type value struct {
	text, standIn string
	chars         []char
}

// With returns a set that also holds the value.
func (s Set) With(text, standIn string) Set {
	values := slices.Clone(s.values)
	for _, variant := range variants(text) {
		if variant != "" && !slices.ContainsFunc(values, func(v value) bool { return v.text == variant }) {
			values = append(values, value{variant, standIn, charsOf(variant)})
		}
	}
	slices.SortStableFunc(values, func(a, b value) int { return len(b.text) - len(a.text) })
	starts := new(pairs)
	for _, v := range values {
		starts.addStartsOf(v)
	}
	return Set{values, starts}
}

// Empty reports whether there is nothing to look for.
func (s Set) Empty() bool { return len(s.values) == 0 }

// variants are the ways in which pages rewrite a value as a whole.
func variants(text string) []string {
	all := []string{text}
	if len(text) < long {
		return all
	}
	all = append(all, strings.Join(strings.Fields(text), " "))
	if len(text) == 16 && strings.Trim(text, "0123456789") == "" {
		groups := []string{text[:4], text[4:8], text[8:12], text[12:]}
		all = append(all, strings.Join(groups, " "), strings.Join(groups, "-"))
	}
	// In base64 a value can start at three places, and shares its first and last letters with its neighbours.
	for offset := range 3 {
		for _, encoding := range []*base64.Encoding{base64.RawStdEncoding, base64.RawURLEncoding} {
			encoded := encoding.EncodeToString(append(make([]byte, offset), text...))
			all = append(all, encoded[(offset*8+5)/6:(offset+len(text))*8/6])
		}
	}
	return all
}

// Replace puts each value's stand-in in its place. A short value counts only as a word of its own, and a long one also
// where a cut has left just its start. JSON stays JSON.
func (s Set) Replace(text string) string {
	var out strings.Builder
	if s.Empty() {
		return text
	}
	copied := 0
	for at := 0; at < len(text); at++ {
		if at+1 < len(text) && !s.starts.has(text[at], text[at+1]) {
			continue
		}
		if end, standIn := s.find(text, at); end > at {
			out.WriteString(text[copied:at] + standIn)
			copied, at = end, end-1
		}
	}
	if copied == 0 {
		return text
	}
	return KeepJSON(text, out.String()+text[copied:])
}

// find returns where the longest value that starts here ends. A stand-in is left whole, so that replacing twice is safe.
func (s Set) find(text string, at int) (end int, standIn string) {
	for _, v := range s.values {
		if strings.HasPrefix(text[at:], v.standIn) && len(v.standIn) > end-at {
			end, standIn = at+len(v.standIn), v.standIn
		}
		if found := v.end(text, at); found > end {
			end, standIn = found, v.standIn
		}
	}
	return end, standIn
}

// end is where the value ends if it starts here, and otherwise 0.
func (v value) end(text string, start int) int {
	var buffers [2][4]int
	ends := append(buffers[0][:0], start)
	for i, c := range v.chars {
		next := buffers[(i+1)%2][:0]
		for _, at := range ends {
			next = c.appendEnds(next, text, at)
		}
		if len(next) == 0 && i >= shortestStart && len(v.chars) >= long && !joinedBefore(text[:start]) {
			return cutAt(text, slices.Max(ends))
		}
		if len(next) == 0 {
			return 0
		}
		ends = next
	}
	end := slices.Max(ends)
	if len(v.chars) < long && (joinedBefore(text[:start]) || joinedAfter(text[end:])) {
		return 0
	}
	return end
}

// cutAt finds the mark of a cut here, or just after half an escape. It returns 0 if there is none.
func cutAt(text string, at int) int {
	last := at
	if at < len(text) && strings.IndexByte(escapeStarts, text[at]) >= 0 {
		last = min(len(text), at+long)
	}
	for ; at <= last; at++ {
		for _, mark := range []string{"…", "...", "[truncated", "\n[output truncated", "\n\n[output truncated"} {
			if strings.HasPrefix(text[at:], mark) {
				return at
			}
		}
	}
	return 0
}

func inWord(r rune) bool {
	return r == '_' || unicode.IsDigit(r) || unicode.In(r, unicode.Latin, unicode.Greek, unicode.Cyrillic)
}

var endsInEscape = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`(?:%(?:25)*[[:xdigit:]]{2}|\\[nrt]|\\u[[:xdigit:]]{4})$`)
})

// joinedBefore reports whether what follows the text would go on with its last word or number.
func joinedBefore(text string) bool {
	last, size := utf8.DecodeLastRuneInString(text)
	if last == '.' {
		last, _ = utf8.DecodeLastRuneInString(text[:len(text)-size])
		return unicode.IsDigit(last)
	}
	return inWord(last) && !endsInEscape().MatchString(text[max(0, len(text)-long):])
}

func joinedAfter(text string) bool {
	rest, pointed := strings.CutPrefix(text, ".")
	first, _ := utf8.DecodeRuneInString(rest)
	return unicode.IsDigit(first) || !pointed && inWord(first)
}

var stringOrStandIn = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`"(?:[^"\\]|\\.)*"|[-+.\deE]*(?:\[masked\]|\[hidden\]|\{\{secret:[^{}"]*\}\})[-+.\deE]*`)
})

// KeepJSON puts quotes around each stand-in that has taken the place of a number, if the text was JSON before.
func KeepJSON(before, after string) string {
	start := strings.TrimSpace(before)
	if before == after || !strings.HasPrefix(start, "{") && !strings.HasPrefix(start, "[") || !json.Valid([]byte(before)) || json.Valid([]byte(after)) {
		return after
	}
	return stringOrStandIn().ReplaceAllStringFunc(after, func(found string) string {
		if found[0] == '"' {
			return found
		}
		return `"` + found + `"`
	})
}
