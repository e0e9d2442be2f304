package pdf

import (
	"cmp"
	"regexp"
	"slices"
	"sync"
	"unicode"
	"unicode/utf16"

	"cic/session/browser/dom"
)

// These are in heights of a line's text.
const (
	// cellGap parts the cells of a table, and is more than any space between words.
	cellGap = 1.1
	// smallText is the most that a power or an index has, and leastShift how far its middle lies from the line's.
	smallText  = 0.88
	leastShift = 0.12
)

// lineEndHyphen is what PDFium makes of a hyphen after which a word goes on in the next line.
const lineEndHyphen = 2

// rect is in points, downwards.
type rect struct{ left, top, right, bottom float64 }

func (r rect) width() float64  { return r.right - r.left }
func (r rect) height() float64 { return r.bottom - r.top }
func (r rect) middle() float64 { return (r.top + r.bottom) / 2 }

// character has no rect if it is a space.
type character struct {
	rect
	code rune
}

func (c character) isSpace() bool { return c.code != lineEndHyphen && unicode.IsSpace(c.code) }

// line has the top and the bottom of its ordinary text.
type line struct {
	rect
	cells []cell
	// firstWord is a width, and length a number of characters.
	firstWord  float64
	length     int
	hyphenated bool
	// pitch is set if all its characters have one width, and typed is then its text.
	pitch  float64
	typed  string
	isCode bool
}

// cell is text that no wide gap parts.
type cell struct {
	left, right float64
	runs        []run
}

type run struct {
	text     string
	notation dom.Notation
}

func linesOf(characters []character) (lines []line) {
	var open []character
	var first, last character
	broken := false
	for _, c := range characters {
		if c.isSpace() {
			broken = broken || c.code == '\n'
			if len(open) > 0 {
				open = append(open, character{code: ' '})
			}
			continue
		}
		// PDFium also breaks a line at a power, and at some gaps.
		goesOn := c.left >= last.left && c.top < first.bottom-c.height()/4 && c.bottom > first.top+c.height()/4
		if len(open) > 0 && (broken && !goesOn || last.code == lineEndHyphen) {
			lines, open = append(lines, lineOf(open)), open[:0]
		}
		if len(open) == 0 || c.height() > first.height() {
			first = c
		}
		open, last, broken = append(open, c), c, false
	}
	if len(open) > 0 {
		lines = append(lines, lineOf(open))
	}
	lines = inOrder(lines)
	markCode(lines)
	return lines
}

// ordinary finds a character of the size that most of a line has. In a short line, such as "10¹²³", that is the first.
func ordinary(characters []character) character {
	drawn := slices.DeleteFunc(slices.Clone(characters), character.isSpace)
	first := drawn[0]
	slices.SortStableFunc(drawn, func(a, b character) int { return cmp.Compare(a.height(), b.height()) })
	const shortLine = 8
	if median := drawn[len(drawn)/2]; len(drawn) > shortLine || median.height() > first.height() {
		return median
	}
	return first
}

func notationOf(c character, line rect) dom.Notation {
	switch shift := (line.middle() - c.middle()) / line.height(); {
	case c.height() == 0 || c.height() > smallText*line.height():
		return ""
	case shift > leastShift:
		return dom.Raised
	case shift < -leastShift && c.bottom > line.bottom:
		return dom.Lowered
	}
	return ""
}

// lineOf takes characters that do not start with a space.
func lineOf(characters []character) line {
	l := line{rect: ordinary(characters).rect, length: len(characters)}
	l.left, l.right = characters[0].left, characters[0].right
	if l.pitch, l.isCode = pitchOf(characters); l.pitch > 0 {
		l.typed = typed(characters, l.pitch)
	}
	var text []rune
	var notation dom.Notation
	endRun := func() {
		if len(text) > 0 {
			last := &l.cells[len(l.cells)-1]
			last.runs, text = append(last.runs, run{withShortLeaders(string(text)), notation}), text[:0]
		}
	}
	spaced, inFirstWord := false, true
	for _, c := range characters {
		if c.isSpace() {
			spaced, inFirstWord = true, false
			continue
		}
		own := notationOf(c, l.rect)
		isApart := c.left-l.right > cellGap*l.height() && spaced
		switch {
		case len(l.cells) == 0 || isApart:
			endRun()
			l.cells = append(l.cells, cell{left: c.left})
		case spaced && notation != "" && own != notation:
			endRun()
			text, notation = append(text, ' '), ""
		case spaced && (own == "" || own == notation || c.left-l.right > leastShift*l.height()):
			text = append(text, ' ')
		}
		if own != notation {
			endRun()
		}
		text, notation, spaced = appendCode(text, c.code), own, false
		l.right, l.hyphenated = max(l.right, c.right), c.code == lineEndHyphen
		l.cells[len(l.cells)-1].right = l.right
		if inFirstWord {
			l.firstWord = l.right - l.left
		}
	}
	endRun()
	return l
}

var leader = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`(?: ?\.){8,} ?`) })

// withShortLeaders shortens the rows of dots in a table of contents, which would wrap.
func withShortLeaders(text string) string { return leader().ReplaceAllString(text, " … ") }

func appendCode(text []rune, code rune) []rune {
	last := len(text) - 1
	switch {
	case code == lineEndHyphen:
		code = '-'
	case last >= 0 && utf16.IsSurrogate(text[last]) && utf16.IsSurrogate(code):
		text, code = text[:last], utf16.DecodeRune(text[last], code)
	case unicode.IsControl(code): // the font does not say which letter it draws
		code = unicode.ReplacementChar
	}
	return append(text, code)
}
