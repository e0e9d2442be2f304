package reader

import (
	"cmp"
	"slices"
	"strings"

	"cic/session/browser/dom"
	"cic/ui/internal/document/layout"
)

// describe names a control, by what stands in it or near it if the page gives it no name.
func describe(line layout.Line, n *dom.Node) control {
	title := cmp.Or(n.Name, n.Placeholder)
	if title == "" && !TakesText(n) {
		title = wordsOf(line, n)
	}
	if n.Name == "" && n.Placeholder == "" && IsField(n) {
		title = cmp.Or(columnHeader(n), wordsBefore(line, n), title)
	}
	name := strings.TrimSpace(cmp.Or(n.Name, title) + " " + n.Hint)
	if n.Name != "" && n.Placeholder != "" {
		name += " " + n.Placeholder
	}
	if name == "" && n.Type != "password" { // an editor often has no name, and is known by its text
		name = n.Value
	}
	return control{node: n, title: cmp.Or(title, n.Hint, n.Role), name: lower(name[:min(len(name), 300)])}
}

// wordsOf is the text that a control has on a line.
func wordsOf(line layout.Line, n *dom.Node) string {
	var words []string
	for _, s := range line {
		if s.Control == n && !s.Decoration {
			words = append(words, s.Text)
		}
	}
	return strings.Join(words, " ")
}

// wordsBefore is the text that stands before a field on its line, which a person takes for its label.
func wordsBefore(line layout.Line, n *dom.Node) string {
	at := slices.IndexFunc(line, func(s layout.Span) bool { return s.Control == n })
	if at < 1 || !isOwnWords(line[at-1]) {
		return ""
	}
	return strings.TrimSpace(line[at-1].Text)
}

// columnHeader is the heading of the table's column in which a field stands alone.
func columnHeader(n *dom.Node) string {
	isCell := func(n *dom.Node) bool { return (n.Tag == "td" || n.Tag == "th") && !n.Has(dom.Unseen) }
	cellsOf := func(row *dom.Node) []*dom.Node {
		return slices.DeleteFunc(slices.Clone(row.Children), func(n *dom.Node) bool { return !isCell(n) })
	}
	cell, table := ancestor(n, isCell), ancestor(n, func(a *dom.Node) bool { return a.Tag == "table" })
	if cell == nil || table == nil {
		return ""
	}
	for row := range table.All() {
		if row.Tag != "tr" {
			continue
		}
		headers, column := cellsOf(row), slices.Index(cellsOf(cell.Parent), cell)
		if row == cell.Parent || column >= len(headers) || headers[column].Tag != "th" {
			return ""
		}
		var words []string
		for text := range headers[column].All() {
			words = append(words, strings.Fields(text.Text)...)
		}
		return strings.Join(words, " ")
	}
	return ""
}

// isOwnWords reports whether a span is text or a label, and no part of another control.
func isOwnWords(s layout.Span) bool {
	isText := !s.Decoration && s.Node != nil
	return isText && (s.Control == nil || s.Node.Tag == "label")
}
