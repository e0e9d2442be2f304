package pdf

import (
	"cmp"
	"math"
	"slices"
	"strings"
)

const (
	// pitchSlack is how much the widths of a typewriter's letters differ, by rounding.
	pitchSlack = 0.03
	// leastPitch and mostPitch, in heights of the text, tell such letters from dots, and from Chinese ones.
	leastPitch = 0.4
	mostPitch  = 0.7
	// mostSpaces bounds those that one gap stands for.
	mostSpaces = 200
	// narrow holds the characters that any other font makes narrower than the rest.
	narrow = "ijltfrI.,:;'()[]/|!"
)

// pitchOf is the width that the characters of a line have, or else 0. It is sure if some are narrow ones and some not.
func pitchOf(characters []character) (pitch float64, sure bool) {
	drawn := slices.DeleteFunc(slices.Clone(characters), character.isSpace)
	// A letter that overhangs is wider than its place, so the narrowest tells.
	pitch = slices.MinFunc(drawn, func(a, b character) int { return cmp.Compare(a.width(), b.width()) }).width()
	narrows, others := 0, 0
	for _, c := range drawn {
		switch {
		case c.width() > pitch*(1+pitchSlack):
		case strings.ContainsRune(narrow, c.code):
			narrows++
		default:
			others++
		}
	}
	if pitch <= 0 || pitch > mostPitch*drawn[0].height() || 2*(narrows+others) <= len(drawn) {
		return 0, false
	}
	return pitch, narrows > 0 && others > 1 && pitch >= leastPitch*drawn[0].height()
}

func spaces(width, pitch float64) string {
	return strings.Repeat(" ", int(max(0, min(math.Round(width/pitch), mostSpaces))))
}

// typed is the text of a line of one pitch, with all its spaces.
func typed(characters []character, pitch float64) string {
	var text []rune
	right := characters[0].left
	for _, c := range characters {
		if !c.isSpace() {
			text, right = appendCode(append(text, []rune(spaces(c.left-right, pitch))...), c.code), c.right
		}
	}
	return string(text)
}

// markCode takes a short line for code too, if it has the pitch of a line of code next to it.
func markCode(lines []line) {
	spread := func(to, from *line) {
		to.isCode = to.isCode || from.isCode && math.Abs(to.pitch-from.pitch) <= pitchSlack*from.pitch
	}
	for i := 1; i < len(lines); i++ {
		spread(&lines[i], &lines[i-1])
	}
	for i := len(lines) - 1; i > 0; i-- {
		spread(&lines[i-1], &lines[i])
	}
}

// listing is the text of lines of code, with their indents.
func listing(lines []line, margin float64) string {
	texts := make([]string, len(lines))
	for i, l := range lines {
		texts[i] = spaces(l.left-margin, l.pitch) + l.typed
	}
	return strings.Join(texts, "\n")
}
