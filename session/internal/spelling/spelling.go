// Package spelling finds a value in text however it is escaped. Encoders differ in which characters they leave alone,
// so each character is matched by itself, in any of its forms.
package spelling

import (
	"encoding/base64"
	"encoding/hex"
	"encoding/json"
	"iter"
	"regexp"
	"slices"
	"strings"
	"sync"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"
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
	for _, escape := range v.chars[0].escapes {
		p.add(escape)
	}
	for _, first := range []string{v.chars[0].plain, v.chars[0].otherCase} {
		if len(v.chars) == 1 {
			p.add(first)
			continue
		}
		p.add(first + v.chars[1].plain)
		p.add(first + v.chars[1].otherCase)
		for _, next := range []byte(escapeStarts + gapStarts) {
			p.add(first + string([]byte{next}))
		}
	}
}

type value struct {
	text, standIn string
	chars         []char
}

// With returns a set that also holds the value.
func (s Set) With(text, standIn string) Set {
	with := Set{slices.Clone(s.values), new(pairs)}
	if s.starts != nil {
		*with.starts = *s.starts
	}
	for _, variant := range variants(text) {
		if variant != "" && !slices.ContainsFunc(with.values, func(v value) bool { return v.text == variant }) {
			added := value{variant, standIn, charsOf(variant, utf8.RuneCountInString(text) >= long)}
			with.values = append(with.values, added)
			with.starts.addStartsOf(added)
		}
	}
	return with
}

// Empty reports whether there is nothing to look for.
func (s Set) Empty() bool { return len(s.values) == 0 }

// variants are the ways in which pages rewrite a value as a whole.
func variants(text string) []string {
	all := []string{text}
	if len(text) < long {
		return all
	}
	all = append(all, norm.NFC.String(text), norm.NFD.String(text), hex.EncodeToString([]byte(text)), strings.Join(strings.Fields(text), " "))
	// Space between pieces is passed over, so this also finds the value with any other space.
	if packed := strings.Join(strings.Fields(text), ""); len(packed) >= long {
		all = append(all, packed)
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

// Replace puts each value's stand-in in its place. A short value counts only as a word of its own, and a long one also in
// another case, and where a cut has left just its start. JSON stays JSON.
func (s Set) Replace(text string) string { return KeepJSON(text, s.replace(text)) }

func (s Set) replace(text string) string {
	var out strings.Builder
	copied := 0
	for pieces, standIn := range s.matches(text) {
		for i, piece := range pieces {
			// Markup between the pieces stays, and space within a line goes.
			if gap := text[copied:piece.Start]; i == 0 || strings.ContainsAny(gap, "\n\t|\"<\\") || strings.Contains(gap, between) {
				out.WriteString(gap)
			}
			out.WriteString(standIn)
			copied, standIn = piece.End, ""
		}
	}
	if copied == 0 {
		return text
	}
	return out.String() + text[copied:]
}

// Find returns the places of all that Replace would hide.
func (s Set) Find(text string) (found []Span) {
	for pieces, standIn := range s.matches(text) {
		if text[pieces[0].Start:pieces[0].End] != standIn {
			found = append(found, pieces...)
		}
	}
	return found
}

// matches yields the pieces of each value in the text, and its stand-in.
func (s Set) matches(text string) iter.Seq2[[]Span, string] {
	return func(yield func([]Span, string) bool) {
		for at := 0; at < len(text) && !s.Empty(); at++ {
			if at+1 < len(text) && !s.starts.has(text[at], text[at+1]) {
				continue
			}
			if pieces, standIn := s.longestAt(text, at); pieces != nil {
				if !yield(pieces, standIn) {
					return
				}
				at = endOf(pieces) - 1
			}
		}
	}
}

func endOf(pieces []Span) int {
	if pieces == nil {
		return 0
	}
	return pieces[len(pieces)-1].End
}

// longestAt leaves a stand-in whole, so that replacing twice is safe.
func (s Set) longestAt(text string, at int) (pieces []Span, standIn string) {
	for _, v := range s.values {
		if strings.HasPrefix(text[at:], v.standIn) && at+len(v.standIn) > endOf(pieces) {
			pieces, standIn = []Span{{at, at + len(v.standIn)}}, v.standIn
		}
		if found := v.at(text, at); endOf(found) > endOf(pieces) {
			pieces, standIn = found, v.standIn
		}
	}
	return pieces, standIn
}

// at returns the value's pieces if it starts here.
func (v value) at(text string, start int) []Span {
	end, matched := v.match(text, start, 0)
	var pieces []Span
	switch {
	case matched == 0:
		return nil
	case matched == len(v.chars):
		pieces = []Span{{start, end}}
	case len(v.chars) >= shortestSplit && end < len(text) && strings.IndexByte(gapStarts, text[end]) >= 0:
		pieces = (&splitSearch{v, text, 2 * mostPlaces * len(v.chars)}).from(start, 0)
	}
	if pieces == nil {
		isLongStart := matched >= shortestStart && len(v.chars) >= long
		if cut := cutAt(text, end); cut > 0 && isLongStart && !joinedBefore(text[:start]) {
			return []Span{{start, cut}}
		}
		return nil
	}
	before, after := text[:start], text[endOf(pieces):]
	inLongerWord := len(v.chars) < long && (joinedBefore(before) || joinedAfter(after))
	if inLongerWord || v.namesSite(before, after) {
		return nil
	}
	return pieces
}

// match follows the characters from the given one for as long as the text has them.
func (v value) match(text string, start, first int) (end, matched int) {
	var buffers [2][4]int
	ends := append(buffers[first%2][:0], start)
	for matched = first; matched < len(v.chars); matched++ {
		next := buffers[(matched+1)%2][:0]
		for _, at := range ends {
			next = v.chars[matched].appendEnds(next, text, at)
		}
		if len(next) == 0 {
			break
		}
		ends = next
	}
	return slices.Max(ends), matched
}

// namesSite is true of a plain word in an address's scheme or host, as "gitea" is in https://gitea.example. Rules judge a
// tab by those, and the site had its name before it had the password.
func (v value) namesSite(before, after string) bool {
	const letters = "abcdefghijklmnopqrstuvwxyz"
	inHost := strings.HasSuffix(strings.TrimRight(before[max(0, len(before)-widestGap):], letters+"0123456789.-"), "://")
	isUser := strings.HasPrefix(after, "@") || strings.HasPrefix(after, ":") && strings.Contains(strings.SplitN(after[:min(len(after), widestGap)], "/", 2)[0], "@")
	isSite := inHost && !isUser || strings.HasPrefix(after, "://")
	return strings.Trim(v.text, letters) == "" && isSite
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
	looksLikeJSON := strings.HasPrefix(start, "{") || strings.HasPrefix(start, "[")
	mayBeBroken := before != after && looksLikeJSON
	if !mayBeBroken || !json.Valid([]byte(before)) || json.Valid([]byte(after)) {
		return after
	}
	return stringOrStandIn().ReplaceAllStringFunc(after, func(found string) string {
		if found[0] == '"' {
			return found
		}
		return `"` + found + `"`
	})
}
