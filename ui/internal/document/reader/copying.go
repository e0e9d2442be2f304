package reader

import (
	"fmt"
	"regexp"
	"strings"
	"sync"

	"cic/session/browser/dom"
	"cic/ui/internal/document/layout"
)

// Block returns the block of code, the table or the paragraph at the cursor, as text to copy, and says which it is.
func (w *window) Block() (text, what string) {
	if w.content == nil {
		return "", ""
	}
	n := w.content.spanAt(w.cursor.spot).Node
	if n == nil {
		return "", ""
	}
	code := ancestor(n, func(a *dom.Node) bool { return a.Tag == "pre" })
	if code == nil && isCode(n) { // listings are often tables, with a row for each line
		code = ancestor(n, func(a *dom.Node) bool {
			isTallBlock := isBlock(a) && a.Box.H > 2*n.Box.H
			return a.Tag == "table" || isTallBlock && !strings.HasPrefix(a.Style.Display, "table")
		})
	}
	if code != nil {
		return layout.Text(code), "the code"
	}
	if rows := w.content.page.Cells(n); rows != nil {
		return tsv(rows), fmt.Sprintf("the table (%d rows)", len(rows))
	}
	if paragraph := ancestor(n, isBlock); paragraph != nil {
		return layout.Text(paragraph), "the paragraph"
	}
	return "", ""
}

var plainNumber = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`^[-+]?\d+([.,]\d+)*%?$`) })

// tsv writes a table for a spreadsheet. A cell that would be taken for a formula gets an apostrophe, which marks text.
func tsv(rows [][]string) string {
	var out strings.Builder
	for _, row := range rows {
		for i, cell := range row {
			cell = strings.Join(strings.Fields(cell), " ")
			// A spreadsheet takes a leading quote away, and may then find a formula behind it.
			if strings.IndexAny(cell, `=+-@"＝＋－＠`) == 0 && !plainNumber().MatchString(cell) {
				cell = "'" + cell
			}
			if i > 0 {
				out.WriteByte('\t')
			}
			out.WriteString(cell)
		}
		out.WriteByte('\n')
	}
	return out.String()
}
