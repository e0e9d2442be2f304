package page

import (
	"image"
	"slices"

	"cic/session/browser/dom"
	"cic/ui/internal/display/theme"
	"cic/ui/internal/document/reader"
	"cic/ui/internal/document/words"
	"cic/ui/internal/widgets/labels"
)

// pictureWords is the page's words over its picture of half-blocks, with a cursor, labels and a search of their own.
type pictureWords struct {
	// sheet is nil while the picture has no words.
	sheet   *words.Sheet
	content *reader.Content
	// cursor has no Node while there is none.
	cursor  words.Spot
	query   string
	matches []words.Spot
	labels  labels.Set[*dom.Node]
	// enterHint says what Enter would do to the control under the cursor.
	enterHint func() string
}

// lay follows the page and the picture's size. The cursor stays on its element, or goes.
func (w *pictureWords) lay(content *reader.Content, options words.Options) {
	if w.sheet != nil && w.content == content && w.sheet.Options == options {
		return
	}
	if w.content == nil || w.content.Doc.Key != content.Doc.Key {
		w.clear()
	}
	w.content, w.sheet = content, words.Lay(content.Doc, options)
	w.matches = w.sheet.Find(w.query)
	before := w.cursor
	w.cursor = words.Spot{}
	here, _ := w.sheet.At(before.Cells.Min)
	for _, spot := range slices.Concat(w.matches, w.sheet.Controls(), []words.Spot{here}) {
		sameControl := spot.Control != nil && before.Control != nil && spot.Control.ID == before.Control.ID
		if sameControl || spot.Node != nil && spot.Cell == before.Cell {
			w.cursor = spot
			return
		}
	}
}

func (w *pictureWords) clear() { *w = pictureWords{enterHint: w.enterHint} }

func (w *pictureWords) controls() []words.Spot {
	if w.sheet == nil {
		return nil
	}
	return w.sheet.Controls()
}

func (w *pictureWords) marks() (marks []words.Mark) {
	for _, match := range w.matches {
		marks = append(marks, words.Mark{Cells: match.Cells, Role: theme.Match})
	}
	if !w.labels.Showing() {
		return append(marks, words.Mark{Cells: w.cursor.Cells, Role: theme.Selected})
	}
	for _, spot := range slices.Backward(w.controls()) {
		if label := w.labels.Of(spot.Control); label != "" {
			marks = append(marks, words.Mark{Cells: spot.Cells, Role: theme.Label, Label: label})
		}
	}
	return marks
}

// step goes to the next or the previous of some spots, around the ends.
func (w *pictureWords) step(among []words.Spot, direction int) bool {
	if len(among) == 0 {
		return false
	}
	at := slices.IndexFunc(among, func(spot words.Spot) bool { return spot.Cells == w.cursor.Cells })
	if at < 0 {
		at = min(0, -direction)
	}
	w.cursor = among[(at+direction+len(among))%len(among)]
	return true
}

// StepTo is the laid-out page's, for the controls in sight.
func (w *pictureWords) StepTo(direction int, test func(*dom.Node) bool) bool {
	return w.step(slices.DeleteFunc(w.controls(), func(spot words.Spot) bool { return !test(spot.Control) }), direction)
}

// rest puts the cursor on what is in a cell, and reports whether there is anything.
func (w *pictureWords) rest(at image.Point) (found bool) {
	if w.sheet == nil {
		return false
	}
	spot, found := w.sheet.At(at)
	if found {
		w.cursor = spot
	}
	return found
}

// Pointed is what the cursor is on, if that is anything.
func (w *pictureWords) Pointed() (reader.Pointed, bool) {
	return reader.Pointed{Cell: w.cursor.Cell, Node: w.cursor.Node, Words: w.cursor.Words}, w.cursor.Node != nil
}

// Label implements labelled.
func (w *pictureWords) Label(linksOnly bool) int {
	var controls []*dom.Node
	for _, spot := range w.controls() {
		if spot.Control.URL != "" || !linksOnly {
			controls = append(controls, spot.Control)
		}
	}
	w.labels.Assign(controls)
	return len(controls)
}

// Labelled implements labelled.
func (w *pictureWords) Labelled() bool { return w.labels.Showing() }

// TypeLabel implements labelled.
func (w *pictureWords) TypeLabel(letter string) bool {
	chosen, whole := w.labels.Type(letter)
	w.cursor = words.Spot{}
	return whole && w.StepTo(1, func(n *dom.Node) bool { return n == chosen })
}

// Filter implements overlay.Filterable.
func (w *pictureWords) Filter() string { return w.query }

// SetFilter searches what is in sight, and puts the cursor on the first match.
func (w *pictureWords) SetFilter(query string) {
	w.query, w.matches = query, nil
	if w.sheet != nil && query != "" {
		w.cursor, w.matches = words.Spot{}, w.sheet.Find(query)
		w.step(w.matches, 1)
	}
}

// Len is 0 if the search has found nothing.
func (w *pictureWords) Len() int { return len(w.matches) }

// Next implements overlay.Finder.
func (w *pictureWords) Next(direction int) { w.step(w.matches, direction) }

// OnControl implements overlay.Finder.
func (w *pictureWords) OnControl() bool { return w.cursor.Control != nil }

// EnterHint implements overlay.Finder.
func (w *pictureWords) EnterHint() string {
	switch {
	case len(w.matches) == 0:
		return ""
	case !w.OnControl():
		return "go there"
	}
	return w.enterHint()
}

// Abandon implements overlay.Finder.
func (w *pictureWords) Abandon() {
	w.SetFilter("")
	w.cursor = words.Spot{}
}
