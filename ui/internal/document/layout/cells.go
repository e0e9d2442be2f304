package layout

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/charmbracelet/x/ansi"

	"cic/session/guard"
)

func isASCII(text string) bool {
	for i := range len(text) {
		if text[i] < ' ' || text[i] > '~' {
			return false
		}
	}
	return true
}

// cells is the width of safe text on one line.
func cells(text string) int {
	if isASCII(text) {
		return len(text)
	}
	return ansi.StringWidth(text)
}

// firstCharacter is what a terminal draws as one character, with all its marks.
func firstCharacter(text string) (character string, width int) {
	if text[0] < utf8.RuneSelf && (len(text) == 1 || text[1] < utf8.RuneSelf) {
		return text[:1], 1
	}
	return ansi.FirstGraphemeCluster(text, ansi.GraphemeWidth)
}

// cutCells returns as much of the text's start as fits.
func cutCells(text string, room int) (head string, width int) {
	end := 0
	for end < len(text) {
		character, w := firstCharacter(text[end:])
		if width+w > room {
			break
		}
		end, width = end+len(character), width+w
	}
	return text[:end], width
}

// shorten cuts text to a width, at the end of a word if one is near, and marks the cut.
func shorten(text string, room int) string {
	if cells(text) <= room {
		return text
	}
	head, _ := cutCells(text, room-1)
	if space := strings.LastIndexByte(text[:len(head)+1], ' '); space >= len(head)/2 {
		head = head[:space]
	}
	return head + "…"
}

// safe drops what could drive a terminal, and what it cannot draw: soft hyphens, zero-width spaces and the private
// characters of icon fonts. Line breaks and tabs stay.
func safe(text string) string {
	if isASCII(text) {
		return text
	}
	return strings.Map(func(r rune) rune {
		if takesNoRoom := r == '\u00ad' || r == '\u200b' || r == '\ufeff'; takesNoRoom || unicode.Is(unicode.Co, r) {
			return -1
		}
		return r
	}, guard.Text(text))
}

func isSpace(r rune) bool { return r == ' ' || r == '\n' || r == '\t' }

// oneLine is safe text with each stretch of white space as one space, and none at its ends.
func oneLine(text string) string { return squeeze(safe(text)) }

func squeeze(text string) string {
	text = strings.TrimFunc(text, isSpace)
	if !strings.ContainsAny(text, "\n\t") && !strings.Contains(text, "  ") {
		return text
	}
	return strings.Join(strings.FieldsFunc(text, isSpace), " ")
}
