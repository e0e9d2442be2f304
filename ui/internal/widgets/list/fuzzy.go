package list

import (
	"strings"
	"unicode"
	"unicode/utf8"
)

// Score rates how well lower-case text matches all the words of a query, and reports false if it does not.
func Score(text string, words []string) (int, bool) {
	total := 0
	for _, word := range words {
		points, ok := scoreWord(text, word)
		if !ok {
			return 0, false
		}
		total += points
	}
	return total - min(len(text), 200)/10, true
}

func scoreWord(text, word string) (int, bool) {
	if at := strings.Index(text, word); at >= 0 {
		points, end := 1000-min(at, 50), at+len(word)
		if at == 0 || !isLetter(text[at-1]) {
			points += 200
		}
		if end == len(text) || !isLetter(text[end]) {
			points += 60
		}
		return points, true
	}
	// Letters scattered over a long text match almost anything, so they must lie fairly close together.
	first := string([]rune(word)[0])
	for from := 0; ; {
		at := strings.Index(text[from:], first)
		if at < 0 {
			return 0, false
		}
		length, found := stretch(text[from+at:], word)
		if !found {
			return 0, false
		}
		if length <= 2*len(word)+2 {
			return 300 - length, true
		}
		from += at + 1
	}
}

// stretch is how much of text it takes to find the word's letters in order.
func stretch(text, word string) (int, bool) {
	length := 0
	for _, letter := range word {
		at := strings.IndexRune(text[length:], letter)
		if at < 0 {
			return 0, false
		}
		length += at + 1
	}
	return length, true
}

func isLetter(b byte) bool {
	return b >= utf8.RuneSelf || unicode.IsLower(rune(b)) || unicode.IsDigit(rune(b))
}
