package page

import (
	"strings"
	"unicode"
	"unicode/utf16"

	"github.com/aymanbagabas/go-udiff/lcs"
)

// change replaces a range of a text. Its offsets count UTF-16 units, as a page does.
type change struct {
	Start int    `json:"start"`
	End   int    `json:"end"`
	Text  string `json:"text"`
}

func units(text []rune) int { return len(utf16.Encode(text)) }

// oneChange spans all that differs between two texts.
func oneChange(before, after string) change {
	from, to := []rune(before), []rune(after)
	start := 0
	for start < min(len(from), len(to)) && from[start] == to[start] {
		start++
	}
	for min(len(from), len(to)) > start && from[len(from)-1] == to[len(to)-1] {
		from, to = from[:len(from)-1], to[:len(to)-1]
	}
	return change{units(from[:start]), units(from), string(to[start:])}
}

// wordChanges lists, in order, each stretch of words that differs. What lies between them is not touched, and so
// keeps its formatting.
func wordChanges(before, after string) []change {
	from, to := words(before), words(after)
	var changes []change
	add := func(start, end int, text []string) {
		offset := units([]rune(strings.Join(from[:start], "")))
		c := oneChange(strings.Join(from[start:end], ""), strings.Join(text, ""))
		c.Start, c.End = offset+c.Start, offset+c.End
		switch {
		case c.Start < c.End && strings.ContainsAny(c.Text, " \t\n"):
			// Typed over the old text, several words would take the formatting of whatever stands before it.
			changes = append(changes, change{c.Start, c.End, ""}, change{c.End, c.End, c.Text})
		case c.Start < c.End || c.Text != "":
			changes = append(changes, c)
		}
	}
	for _, d := range lcs.DiffLines(from, to) {
		// Formatting often ends with the first word, so that is changed by itself.
		if d.End-d.Start > 1 && d.ReplEnd-d.ReplStart > 1 {
			add(d.Start, d.Start+1, to[d.ReplStart:d.ReplStart+1])
			d.Start, d.ReplStart = d.Start+1, d.ReplStart+1
		}
		add(d.Start, d.End, to[d.ReplStart:d.ReplEnd])
	}
	return changes
}

// words cuts a text into runs of letters and digits, and single other characters. Scripts that are written without
// spaces are cut at each character.
func words(text string) (list []string) {
	start, inWord := 0, false
	for i, r := range text {
		letter := (unicode.IsLetter(r) || unicode.IsDigit(r)) && !unicode.In(r, unicode.Han, unicode.Hiragana, unicode.Katakana, unicode.Thai)
		if i > 0 && (!letter || !inWord) {
			list, start = append(list, text[start:i]), i
		}
		inWord = letter
	}
	return append(list, text[start:])
}
