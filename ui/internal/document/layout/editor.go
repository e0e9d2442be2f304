package layout

import (
	"cmp"
	"math"
	"slices"
	"strings"

	"cic/session/browser/dom"
)

const (
	// maxEditorColumn and maxEditorGap bound the spaces and the empty lines that a far-off box can ask for.
	maxEditorColumn, maxEditorGap = 4096, 100
	// mostCaretWidth and leastCaretHeight, in pixels, tell a caret from other marks.
	mostCaretWidth, leastCaretHeight = 3, 10
	// editorLeading is the distance between lines, in percent of their height, where no two lines tell it.
	editorLeading = 120
)

// drawnEditor shows an editor that places its own lines, in any order, and keeps a hidden field where its caret is.
// Its text is of one pitch, so a place in pixels gives a line and a column.
func (b *builder) drawnEditor(n *dom.Node, ctx context) *box {
	input := b.editors[n]
	texts, pitch, leading := editorTexts(n)
	if len(texts) == 0 {
		return b.textArea(input, context{control: input})
	}
	var ink rect
	for _, text := range texts {
		ink = ink.union(rectOf(text))
	}
	place := func(n *dom.Node) (line, col int) {
		middle := n.Box.Y + min(n.Box.H, leading)/2
		return max(0, middle-ink.top) / leading, max(0, min(int(math.Round(float64(n.Box.X-ink.left)/pitch)), maxEditorColumn))
	}
	cursor := cursorIn(n, input)
	if input.Has(dom.Focused) && !rectOf(cursor).empty() {
		texts = append(texts, cursor)
	}
	slices.SortStableFunc(texts, func(a, b *dom.Node) int {
		lineA, colA := place(a)
		lineB, colB := place(b)
		return cmp.Or(lineA-lineB, colA-colB)
	})
	e := editorLines{paragraph: new(paragraph), blank: run{node: n, control: input, kind: verbatim}}
	for _, text := range texts {
		line, col := place(text)
		e.moveTo(line, col)
		if text == cursor {
			e.addCaret(col)
			continue
		}
		r := run{text: strings.NewReplacer("\u00a0", " ", "\n", "", "\t", " ").Replace(safe(text.Text)), node: text.Parent, control: input, kind: verbatim, style: b.palette.textStyle(text.Style, ctx)}
		e.add(r)
		e.col += cells(r.text)
	}
	return b.fieldFrame(n, input, b.atom(n, e.paragraph))
}

// cursorIn finds the thin bar that an editor draws as its caret, though it may be blinking. Failing that, the hidden
// field is usually in the same place.
func cursorIn(editor, input *dom.Node) *dom.Node {
	cursor := input
	for n := range editor.All() {

		if n != input && !isText(n) && looksLikeCaret(n) {
			cursor = n
		}
	}
	return cursor
}

func looksLikeCaret(n *dom.Node) bool {
	isDrawn := n.Style.Position == "absolute" && (opaque(n.Style.Background) || n.Style.Borders[leftSide] > 0)
	isThin := n.Box.W > 0 && n.Box.W <= mostCaretWidth
	isLineHigh := n.Box.H >= leastCaretHeight && n.Box.H <= 2*linePixels
	return isDrawn && isThin && isLineHigh
}

// editorTexts finds an editor's runs of text, the width of a character and the distance between lines.
func editorTexts(n *dom.Node) (texts []*dom.Node, pitch float64, leading int) {
	var tops []int
	pixels, characters := 1, 0
	for text := range n.All() {
		if text.Tag == "" && !rectOf(text).empty() && !text.Has(dom.Unseen) {
			texts, tops = append(texts, text), append(tops, text.Box.Y)
			leading = max(leading, min(text.Box.H, 2*lineHeight(text)))
			if text.Box.X+text.Box.W < n.Box.X+n.Box.W-2*cellPixels { // not cut off at the edge
				pixels, characters = pixels+text.Box.W, characters+cells(safe(text.Text))
			}
		}
	}
	slices.Sort(tops)
	step := 2 * leading
	for i := 1; i < len(tops); i++ {
		if gap := tops[i] - tops[i-1]; gap > leading/2 {
			step = min(step, gap)
		}
	}
	if step == 2*leading {
		step = percent(leading, editorLeading)
	}
	pitch = cellPixels
	if characters > 0 {
		pitch = max(1, float64(pixels)/float64(characters))
	}
	return texts, pitch, max(1, step)
}

type editorLines struct {
	*paragraph
	blank     run
	line, col int
}

func (e *editorLines) moveTo(line, col int) {
	for range min(line-e.line, maxEditorGap) {
		e.add(run{kind: newline, node: e.blank.node})
		e.col = 0
	}
	e.line = line
	if col > e.col {
		e.blank.text = strings.Repeat(" ", col-e.col)
		e.add(e.blank)
		e.col = col
	}
}

// addCaret puts the caret at a column that the last run may already have passed.
func (e *editorLines) addCaret(col int) {
	mark := run{kind: caret, node: e.blank.node, control: e.blank.control}
	if col >= e.col || len(e.runs) == 0 {
		e.add(mark)
		return
	}
	last := &e.runs[len(e.runs)-1]
	tail := *last
	last.text, _ = cutCells(last.text, cells(last.text)-(e.col-col))
	tail.text = tail.text[len(last.text):]
	e.add(mark)
	e.add(tail)
}
