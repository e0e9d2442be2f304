package pdf

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"cic/session/browser/dom"
)

// The nodes lie on a made-up page of text of one size. These are in its pixels.
const (
	pageWidth  = 1000
	fontSize   = 16
	lineHeight = 18
)

const (
	// headingSize and titleSize are the least, in heights of the file's ordinary text.
	headingSize = 1.17
	titleSize   = 1.6
	// headingLines is the most that one takes.
	headingLines = 3
)

// Notice is a page that has only one sentence.
func Notice(text string) *dom.Node {
	w := newWriter()
	w.note(text)
	return w.root
}

// Nodes returns the text as a page, with its blocks in the order of reading, one below the other.
func (f *File) Nodes() *dom.Node {
	if !f.Cut() && !slices.ContainsFunc(f.pages, func(lines []line) bool { return len(lines) > 0 }) {
		return Notice("This PDF holds no text. Its pages are pictures, as a scan's are.")
	}
	w := newWriter()
	w.size, w.words = ordinarySize(f.pages), vocabularyOf(f.pages)
	for i, lines := range f.pages {
		if f.count > 1 {
			w.startPage(i+1, f.count)
		}
		if len(lines) == 0 {
			w.note("This page holds no text. It is blank, or a picture.")
		}
		for _, b := range blocksOf(lines) {
			w.block(b)
		}
	}
	if f.Cut() {
		w.note(fmt.Sprintf("The PDF goes on. Only %d of its %d pages could be read.", len(f.pages), f.count))
	}
	return w.root
}

// ordinarySize is the height of the prose that a file has most of.
func ordinarySize(pages [][]line) (size float64) {
	lengths := map[float64]int{}
	for _, l := range slices.Concat(pages...) {
		if l.isCode {
			continue
		}
		height := math.Round(l.height())
		if lengths[height] += l.length; lengths[height] > lengths[size] {
			size = height
		}
	}
	const usualSize = 12
	return cmp.Or(size, usualSize)
}

type writer struct {
	root  *dom.Node
	size  float64
	words vocabulary
	// y is where the next block goes.
	y int
}

func newWriter() *writer {
	return &writer{root: element(nil, "body", "block", dom.Rect{W: pageWidth})}
}

func element(parent *dom.Node, tag, display string, box dom.Rect) *dom.Node {
	const black = 0xff
	n := &dom.Node{Parent: parent, Tag: tag, Box: box, Details: new(dom.Details)}
	n.Style = &dom.Style{Display: display, WhiteSpace: "normal", FontSize: fontSize, Color: black}
	if parent != nil {
		parent.Children = append(parent.Children, n)
	}
	return n
}

// add puts a block of so many lines below the last.
func (w *writer) add(tag string, x, width, lines int, apart bool) *dom.Node {
	if apart && w.y > 0 {
		w.y += lineHeight
	}
	n := element(w.root, tag, "block", dom.Rect{X: x, Y: w.y, W: max(1, width), H: lines * lineHeight})
	w.y += n.Box.H
	w.root.Box.H = w.y
	return n
}

func (w *writer) note(text string) *dom.Node {
	n := w.add("p", 0, pageWidth, 1, true)
	n.Style.Italic = true
	addRuns(n, []run{{text: text}})
	return n
}

func (w *writer) startPage(number, count int) {
	n := w.note(fmt.Sprintf("Page %d of %d", number, count))
	n.Anchors, n.Style.Borders[0] = []string{fmt.Sprint("page=", number)}, 1
}

func (w *writer) pixels(points float64) int { return int(points * lineHeight / w.size) }

func (w *writer) block(b block) {
	first := b.lines[0]
	left, right := first.left, first.right
	for _, l := range b.lines {
		left, right = min(left, l.left), max(right, l.right)
	}
	n := w.add("div", w.pixels(left-b.margin), w.pixels(right-left), len(b.lines), b.apart)
	if first.isCode {
		n.Tag, n.Style.WhiteSpace, n.Style.Monospace = "pre", "pre", true
		addRuns(n, []run{{text: listing(b.lines, left)}})
		return
	}
	if len(first.cells) > 1 && len(b.lines) == 1 {
		n.Style.Display = "flex"
		for _, c := range first.cells {
			box := dom.Rect{X: w.pixels(c.left - b.margin), Y: n.Box.Y, W: max(1, w.pixels(c.right-c.left)), H: lineHeight}
			inner := element(n, "span", "inline-block", box)
			inner.Style.Padded = true
			addRuns(inner, c.runs)
		}
		return
	}
	var runs []run
	for _, c := range first.cells[:len(first.cells)-1] {
		runs = append(append(runs, c.runs...), run{text: " "})
	}
	addRuns(n, append(runs, w.words.runs(b.lines)...))
	switch size := first.height() / w.size; {
	case size >= headingSize && len(b.lines) <= headingLines && slices.ContainsFunc(n.Children, hasLetters):
		makeHeading(n, size >= titleSize)
	case len(b.lines) > 1:
		n.Tag = "p"
	}
}

func hasLetters(n *dom.Node) bool { return strings.ContainsFunc(n.Text, unicode.IsLetter) }

func makeHeading(n *dom.Node, isTitle bool) {
	n.Tag, n.Level = "h2", 2
	if isTitle {
		n.Tag, n.Level = "h1", 1
	}
	n.Style.Bold = true
}

// addRuns fills an element with text. What is raised or lowered gets the marks that the page agent would give it.
func addRuns(n *dom.Node, runs []run) {
	for _, r := range runs {
		holder := n
		if sign := map[dom.Notation]string{dom.Raised: "^", dom.Lowered: "_"}[r.notation]; sign != "" {
			holder = element(n, "span", "inline", n.Box)
			holder.Notation, holder.Opening = r.notation, sign
			if isNumber := strings.Trim(r.text, "0123456789") == ""; !isNumber && utf8.RuneCountInString(r.text) > 1 {
				holder.Opening, holder.Closing = sign+"(", ")"
			}
		}
		if last := len(holder.Children) - 1; last >= 0 && holder.Children[last].Tag == "" {
			holder.Children[last].Text += r.text
		} else {
			holder.Children = append(holder.Children, &dom.Node{Parent: holder, Text: r.text, Box: n.Box, Style: holder.Style, Details: new(dom.Details)})
		}
	}
}
