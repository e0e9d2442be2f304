package pdf

import (
	"math"
	"slices"
	"strings"
	"unicode"
)

// These are in heights of a line's text.
const (
	// paragraphGap is how much more than the usual leading parts paragraphs.
	paragraphGap = 0.25
	// mostLeading is the gap in double-spaced text.
	mostLeading = 1.3
	// sizeSlack is how much the text of one paragraph may differ, by its fonts.
	sizeSlack = 0.12
	// mostHang is how far the first line of a paragraph or an item may stand in or out.
	mostHang = 3
	// leastProse is the width of a line that can have been wrapped.
	leastProse = 12
)

// block is a paragraph, or a row of cells.
type block struct {
	lines []line
	// margin is the left of its column, and apart says that a gap comes before it.
	margin float64
	apart  bool
}

// blocksOf joins a page's lines where they were only broken to fit.
func blocksOf(lines []line) (blocks []block) {
	for len(lines) > 0 {
		end := 1
		for end < len(lines) && lines[end].bottom > lines[end-1].top {
			end++
		}
		blocks, lines = append(blocks, blocksOfColumn(lines[:end])...), lines[end:]
	}
	return blocks
}

func blocksOfColumn(lines []line) (blocks []block) {
	margin, leading := lines[0].left, usualLeading(lines)
	for _, l := range lines {
		margin = min(margin, l.left)
	}
	for i, l := range lines {
		apart := i == 0 || l.top-lines[i-1].bottom > leading+paragraphGap*l.height()
		if !apart && goesOn(lines, i) {
			last := &blocks[len(blocks)-1]
			last.lines = append(last.lines, l)
		} else {
			blocks = append(blocks, block{[]line{l}, margin, apart})
		}
	}
	return blocks
}

// usualLeading is a gap between lines of prose that only a quarter of them fall below.
func usualLeading(lines []line) float64 {
	var gaps []float64
	for i, l := range lines[1:] {
		if gap := l.top - lines[i].bottom; gap < mostLeading*l.height() && !l.isCode {
			gaps = append(gaps, max(0, gap))
		}
	}
	slices.Sort(gaps)
	if len(gaps) == 0 {
		return 0
	}
	return gaps[len(gaps)/4]
}

// goesOn reports whether a line is more of the code above, or of the prose in which its first word had no room.
func goesOn(lines []line, i int) bool {
	above, l := lines[i-1], lines[i]
	if above.isCode || l.isCode {
		return above.isCode == l.isCode
	}
	const around = 3
	edge := above.right
	for _, near := range lines[max(0, i-around):min(len(lines), i+around)] {
		edge = max(edge, near.right)
	}
	isProse := len(above.cells) == 1 && len(l.cells) == 1 && above.width() > leastProse*above.height()
	isAlike := math.Abs(l.height()-above.height()) <= sizeSlack*l.height() && math.Abs(l.left-above.left) <= mostHang*l.height()
	hadNoRoom := above.right+l.height()/2+l.firstWord > edge
	splitsWord := above.hyphenated && len(l.cells) == 1
	wrapped := isProse && isAlike && hadNoRoom
	return splitsWord || wrapped && !startsItem(l)
}

// startsItem tells a line that starts with a bullet or a number.
func startsItem(l line) bool {
	word, _, _ := strings.Cut(l.cells[0].runs[0].text, " ")
	number := strings.TrimRight(word, ".)")
	const mostDigits = 2
	isNumber := number != word && len(number) <= mostDigits && strings.TrimFunc(number, unicode.IsDigit) == ""
	return isNumber || slices.Contains([]string{"•", "◦", "▪", "‣", "*", "-", "–"}, word)
}

// vocabulary holds a file's words, in lower case.
type vocabulary map[string]bool

func isNoLetter(r rune) bool { return !unicode.IsLetter(r) }

func vocabularyOf(pages [][]line) vocabulary {
	words := vocabulary{}
	for _, l := range slices.Concat(pages...) {
		for _, c := range l.cells {
			for _, r := range c.runs {
				for word := range strings.FieldsFuncSeq(r.text, isNoLetter) {
					words[strings.ToLower(word)] = true
				}
			}
		}
	}
	return words
}

// runs returns the text of a paragraph. A hyphen at a line's end stays, unless the file has the word without it.
func (v vocabulary) runs(lines []line) (runs []run) {
	for i, l := range lines {
		own := l.cells[len(l.cells)-1].runs
		switch {
		case i == 0:
		case !lines[i-1].hyphenated:
			runs = append(runs, run{text: " "})
		case v.joins(runs[len(runs)-1].text, own[0].text):
			runs[len(runs)-1].text = strings.TrimSuffix(runs[len(runs)-1].text, "-")
		}
		runs = append(runs, own...)
	}
	return runs
}

func (v vocabulary) joins(before, after string) bool {
	heads, tails := strings.FieldsFunc(before, isNoLetter), strings.FieldsFunc(after, isNoLetter)
	return len(heads) > 0 && len(tails) > 0 && v[strings.ToLower(heads[len(heads)-1]+tails[0])]
}
