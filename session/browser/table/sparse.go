package table

import (
	"slices"
	"strings"
	"unicode/utf8"

	"cic/session/browser/dom"
)

// The functions here keep what varies from card to card from making columns of its own.

// isChip reports whether an element is a word on a ground of its own, as a tag or a badge is.
func isChip(n *dom.Node) bool {
	const tallest, padding = 40, 40 // pixels
	isShaded := n.Tag != "" && n.Style.Background&0xff != 0
	isOtherKind := n.Tag == "mark" || n.Role == "button"
	if !isShaded || n.Box.H > tallest || isOtherKind {
		return false
	}
	return n.Box.W <= utf8.RuneCountInString(textInside(n))*n.Style.FontSize*3/4+padding
}

func textInside(outer *dom.Node) (text string) {
	for n := range outer.All() {
		text += strings.TrimSpace(n.Text)
	}
	return text
}

func inChip(n *dom.Node) bool {
	if isChip(n) || n.Parent != nil && isChip(n.Parent) {
		return true
	}
	return len(n.Children) == 1 && isChip(n.Children[0])
}

func isSentence(text string) bool {
	last, _ := utf8.DecodeLastRuneInString(text)
	return len(text) > leastParagraph || strings.ContainsRune(".!?。！？", last)
}

// joinRuns makes one value of the tags that stand together, and of the paragraphs, unless every row has as many.
func joinRuns(records []record) {
	continues := func(before, f field) bool {
		unlabelled := before.label == "" && f.label == ""
		isBare := unlabelled && !f.isCell && before.key == f.key
		bothChips, bothText := before.isChip && f.isChip, f.kind == plainText && before.kind == plainText
		bothSentences := bothText && isSentence(before.text) && isSentence(f.text)
		return isBare && (bothChips || bothSentences)
	}
	// rowsBy counts, for each key, the rows that have so many fields which continue another.
	rowsBy := map[string]map[int]int{}
	for _, r := range records {
		counts := map[string]int{}
		for i := 1; i < len(r.fields); i++ {
			if continues(r.fields[i-1], r.fields[i]) {
				counts[r.fields[i].key]++
			}
		}
		for key, count := range counts {
			if rowsBy[key] == nil {
				rowsBy[key] = map[int]int{}
			}
			rowsBy[key][count]++
		}
	}
	if len(rowsBy) == 0 {
		return
	}
	isSteady := func(key string) bool {
		for _, rows := range rowsBy[key] {
			if isMost(rows, len(records)) {
				return true
			}
		}
		return false
	}
	for y, r := range records {
		var fields []field
		for i, f := range r.fields {
			if i == 0 || !continues(r.fields[i-1], f) || isSteady(f.key) {
				fields = append(fields, f)
			} else {
				fields[len(fields)-1].text += map[bool]string{true: ", ", false: " "}[f.isChip] + f.text
			}
		}
		records[y].fields = fields
	}
}

// undoLoneLabels takes a row's labels for values if no other row has any of them, as with the text beside a checkbox.
func undoLoneLabels(records []record) {
	rowsWith := map[string]int{}
	for _, r := range records {
		for _, f := range r.fields {
			if f.unlabelled != nil {
				rowsWith[f.label]++
			}
		}
	}
	if len(rowsWith) == 0 || len(records) < 2 {
		return
	}
	for y, r := range records {
		if slices.ContainsFunc(r.fields, func(f field) bool { return rowsWith[f.label] > 1 }) {
			continue
		}
		var fields []field
		for _, f := range r.fields {
			if f.unlabelled == nil || f.isCell {
				fields = append(fields, f)
			} else {
				fields = append(fields, f.unlabelled...)
			}
		}
		records[y].fields = fields
	}
}

// foldColumns makes one column of those that hold the same kind of value in the same place, but never in the same row.
func foldColumns(columns []*column) []*column {
	for right := 1; right < len(columns); right++ {
		for left := right - 1; left >= 0; left-- {
			a, b, between := columns[left], columns[right], columns[left+1:right]
			if !a.couldBe(b) || a.sharesRowWith(b) {
				continue
			}
			into, from := a, right
			if slices.ContainsFunc(between, b.sharesRowWith) {
				into, from = b, left
			}
			if into == b && slices.ContainsFunc(between, a.sharesRowWith) {
				continue
			}
			for y, text := range columns[from].cells {
				into.cells[y] += text
			}
			columns, right = slices.Delete(columns, from, from+1), right-1
			break
		}
	}
	return columns
}

func (c *column) couldBe(other *column) bool {
	isFree := func(c *column) bool { return c.label == "" && !c.isCell }
	sameKind := c.kind == other.kind && c.isChip == other.isChip
	return isFree(c) && isFree(other) && sameKind
}

func (c *column) sharesRowWith(other *column) bool {
	for y, text := range c.cells {
		if text != "" && other.cells[y] != "" {
			return true
		}
	}
	return false
}
