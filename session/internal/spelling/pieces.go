package spelling

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"
)

// A page may spread a value over several elements. Its pieces then stand in a reply with space between them, or with
// markup: the rest of an outline's line, tags, or other strings of the same JSON.

const (
	// shortestSplit is the length of a one-time code, which pages often show a digit to a box.
	shortestSplit = 6
	// widestGap and mostPlaces bound the search for the next piece.
	widestGap, mostPlaces = 240, 12
	// between joins the strings of one reply. No text holds it, since it is no UTF-8.
	between = "\xff"
	// closers end a piece and openers start one, with markup between the two.
	closers, openers = "\"<\\" + between, "\">" + between
	// spacers stand between pieces by themselves, as white space does.
	spacers = "-*|`^_()·│\u00ad\u200b\u200c\u200d\u2060\ufeff"
)

// Span is a range of bytes.
type Span struct{ Start, End int }

// splitSearch looks for the rest of a value whose start has been found.
type splitSearch struct {
	value
	text string
	// tries bounds the search, on a text that repeats the value's letters.
	tries int
}

// from returns the pieces of the value's characters from the given one on, if they start here.
func (s *splitSearch) from(start, first int) []Span {
	s.tries--
	end, matched := s.match(s.text, start, first)
	switch {
	case matched == len(s.chars):
		return []Span{{start, end}}
	case matched == first:
		return nil
	}
	for _, next := range placesAfter(s.text, end) {
		if s.tries < 0 {
			return nil
		}
		if rest := s.from(next, matched); rest != nil {
			return slices.Insert(rest, 0, Span{start, end})
		}
	}
	return nil
}

// placesAfter lists where a piece could start, if one ends here.
func placesAfter(text string, end int) []int {
	places := appendPastSpace(nil, text, end)
	at, limit := places[len(places)-1], min(len(text), end+widestGap)
	places = slices.DeleteFunc(places, func(place int) bool { return place == end })
	if at == len(text) || strings.IndexByte(closers, text[at]) < 0 {
		return places
	}
	for ; at < limit && len(places) < mostPlaces; at++ {
		if strings.IndexByte(openers, text[at]) >= 0 {
			places = appendPastSpace(places, text, at+1)
		}
	}
	return places
}

// appendPastSpace adds the end of the space that starts here, and before that each spacer in it, which may be the value's own.
func appendPastSpace(places []int, text string, at int) []int {
	for limit := min(len(text), at+widestGap); at < limit; {
		r, size := utf8.DecodeRuneInString(text[at:])
		switch marker := markerAt(text, at); {
		case marker > 0 && len(places) < mostPlaces:
			places, size = append(places, at), marker
		case r == '\\' && at+1 < len(text) && strings.IndexByte("nrt", text[at+1]) >= 0:
			size = 2
		case strings.ContainsRune(spacers, r) && r != utf8.RuneError:
			if len(places) < mostPlaces {
				places = append(places, at)
			}
		case !unicode.IsSpace(r):
			return append(places, at)
		}
		at += size
	}
	return append(places, at)
}

// markerAt returns the length of an item's number, such as "12." or "iv.", if a line starts with one here.
func markerAt(text string, at int) int {
	const longest = 8
	before := strings.TrimRight(text[max(0, at-widestGap):at], " ")
	if !strings.HasSuffix(before, "\n") && !strings.HasSuffix(before, `\n`) {
		return 0
	}
	number, _, found := strings.Cut(text[at:min(len(text), at+longest)], ". ")
	if !found || strings.ContainsFunc(number, func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) }) {
		return 0
	}
	return len(number) + 1
}

// gapStarts holds the first byte of all that may follow a piece.
const gapStarts = " \t\r\n-*|`^_()\xc2\xe2\xef" + closers

// ReplaceAll is Replace for the strings of one reply, in their order. It also finds a value that is spread over several.
// It returns nil if none has changed.
func (s Set) ReplaceAll(texts []string) []string {
	if s.Empty() {
		return nil
	}
	joined := strings.Join(texts, between)
	replaced := s.replace(joined)
	if replaced == joined {
		return nil
	}
	parts := strings.Split(replaced, between)
	for i := range parts {
		parts[i] = KeepJSON(texts[i], parts[i])
	}
	return parts
}
