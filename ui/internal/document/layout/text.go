package layout

import (
	"strings"

	"cic/session/browser/dom"
)

// Text is what a node shows, as safe plain text to copy: not wrapped, with code exactly as it is written, and
// without what style sheets add, such as the numbers of lines.
func Text(n *dom.Node) string {
	var p paragraph
	addPlain(&p, n)
	var out strings.Builder
	for _, r := range p.runs {
		if r.spaced {
			out.WriteByte(' ')
		}
		if r.kind == newline {
			out.WriteByte('\n')
		}
		out.WriteString(r.text)
	}
	return strings.Trim(out.String(), "\n")
}

// tallRow is the height, in pixels, from which things side by side are columns, and no longer one line.
const tallRow = 3 * linePixels

func addPlain(p *paragraph, n *dom.Node) {
	endLine := func() {
		if len(p.runs) > 0 && p.runs[len(p.runs)-1].kind != newline {
			p.add(run{kind: newline})
		}
	}
	switch display := n.Style.Display; {
	case n.Has(dom.Unseen | dom.Generated | dom.LineNumber):
	case n.Tag == "":
		p.addText(n.Text, n.Style.WhiteSpace, run{})
	case n.Tag == "br":
		p.add(run{kind: newline})
	case n.Tag == "select":
		p.addText(chosen(n), "normal", run{})
	case isField(n) && n.Type != "password":
		p.addText(n.Value, "pre", run{})
	default:
		inRow := n.Parent != nil && strings.HasSuffix(n.Parent.Style.Display, "flex") && n.Parent.Box.H < tallRow
		beside := display == "table-cell" || inRow
		block := !beside && !n.Style.Inline()
		if block {
			endLine()
		}
		before := len(p.runs)
		p.space = p.space || beside
		p.addFlowing(safe(n.Opening), run{})
		for _, child := range n.Children {
			addPlain(p, child)
		}
		p.addFlowing(safe(n.Closing), run{})
		if isRow(n) && len(p.runs) == before && before > 0 {
			p.add(run{kind: newline}) // an empty line of a listing
		}
		if block {
			endLine()
		}
	}
}

// Cells returns the text of the table that a node is in, by row and column, or nil if it is in none. A cell that spans
// others leaves them empty. Grids whose rows line up count as tables.
func (p *Page) Cells(n *dom.Node) (rows [][]string) {
	t := p.tableAround(n)
	if t == nil {
		return nil
	}
	for _, row := range t.rows {
		texts := make([]string, len(t.columns))
		for _, cell := range row {
			texts[cell.col] = wordsOf(cell.box)
		}
		rows = append(rows, texts)
	}
	return rows
}

// tableAround finds the innermost table with a cell that shows the node, or else the first that the node holds.
func (p *Page) tableAround(n *dom.Node) (found *table) {
	var held *table
	var visit func(b *box, in *table)
	visit = func(b *box, in *table) {
		if b.text != nil && in != nil {
			for _, r := range b.text.runs {
				if r.node == n && found == nil {
					found = in
				} else if held == nil && n.Contains(r.node) {
					held = in
				}
			}
		}
		for _, kid := range b.parts() {
			if b.table != nil {
				in = b.table
			}
			visit(kid, in)
		}
	}
	for _, b := range p.boxes {
		visit(b, nil)
	}
	if found == nil {
		return held
	}
	return found
}

// parts are the boxes directly inside one, the cells of a table included.
func (b *box) parts() (parts []*box) {
	if b.table == nil {
		return b.kids
	}
	for _, row := range b.table.rows {
		for _, cell := range row {
			if cell.box != nil {
				parts = append(parts, cell.box)
			}
		}
	}
	return parts
}

// wordsOf is a box's text on one line, without decoration.
func wordsOf(b *box) string {
	if b == nil {
		return ""
	}
	var out strings.Builder
	for _, part := range b.parts() {
		out.WriteString(wordsOf(part) + " ")
	}
	if b.text != nil {
		for _, r := range b.text.runs {
			if r.spaced || r.kind == newline {
				out.WriteByte(' ')
			}
			if !r.decoration || r.notation != plain {
				out.WriteString(r.text)
			}
		}
	}
	return squeeze(out.String())
}
