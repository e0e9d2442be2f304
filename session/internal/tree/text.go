package tree

import (
	"strings"
	"unicode/utf8"

	"cic/session/browser/dom"
)

// gap is what goes before the next text. Of two that meet, the greater stays.
type gap int

const (
	noGap gap = iota
	space
	tab
	newLine
	blankLine
)

// Text writes the text of get_page_text.
func Text(root *dom.Node) string {
	var w textWriter
	w.visit(root)
	return strings.TrimSpace(w.out.String())
}

type textWriter struct {
	out strings.Builder
	gap gap
	// due is what has to be written right before the next text: an item's number, or the mark of a power.
	due string
}

func (w *textWriter) visit(n *dom.Node) {
	if n.Tag == "" {
		w.add(n.Text, strings.HasPrefix(n.Style.WhiteSpace, "pre"), n.Level)
		return
	}
	around := gapAround(n)
	w.gap = max(w.gap, around)
	written, wasDue := w.out.Len(), w.due
	w.due += n.Opening
	if isNumbered(n) {
		w.due += n.Marker + " "
	}
	for _, child := range n.Children {
		if !isFrame(n) {
			w.visit(child)
			continue
		}
		outer := w.gap
		w.gap = noGap
		w.visit(child)
		w.gap = outer
	}
	if w.out.Len() == written {
		w.due = wasDue
	} else {
		w.out.WriteString(n.Closing)
	}
	w.gap = max(w.gap, around)
}

func gapAround(n *dom.Node) gap {
	switch inline := isInline(n) && !isFrame(n); {
	case n.Style.Display == "table-cell":
		return tab
	case inline && gapBeside(n) != "":
		return space
	case inline:
		return noGap
	case n.Tag == "p":
		return blankLine
	}
	return newLine
}

func (w *textWriter) add(text string, verbatim bool, indent int) {
	core, after := text, noGap
	if !verbatim {
		core = squeeze(text)
		if first, _ := utf8.DecodeRuneInString(text); isSpace(first) {
			w.gap = max(w.gap, space)
		}
		if last, _ := utf8.DecodeLastRuneInString(text); isSpace(last) {
			after = space
		}
	}
	if core != "" {
		w.out.WriteString([...]string{"", " ", "\t", "\n", "\n\n"}[w.gap])
		if w.gap >= newLine {
			w.out.WriteString(strings.Repeat("  ", min(max(indent, 0), maxDepth)))
		}
		w.out.WriteString(w.due)
		w.out.WriteString(core)
		w.gap, w.due = after, ""
	}
}
