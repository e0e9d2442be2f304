package table

import (
	"encoding/csv"
	"fmt"
	"slices"
	"strings"

	"cic/session/schema"
)

const linksName = "links"

// CSV has a line of names, and the rows' links in a last column if there are any.
func (t Table) CSV() string { return t.delimited(',') }

// TSV is CSV with tabs, as spreadsheets take it from the clipboard.
func (t Table) TSV() string { return t.delimited('\t') }

func (t Table) delimited(comma rune) string {
	var out strings.Builder
	w := csv.NewWriter(&out)
	w.Comma = comma
	hasLinks := slices.ContainsFunc(t.Rows, func(r Row) bool { return len(r.Links) > 0 })
	for _, row := range slices.Concat([]Row{{t.Columns, []string{linksName}}}, t.Rows) {
		cells := slices.Clone(row.Cells)
		if hasLinks {
			cells = append(cells, strings.Join(row.Links, " "))
		}
		for i, cell := range cells {
			cells[i] = inert(cell)
		}
		_ = w.Write(cells) // a strings.Builder takes everything
	}
	w.Flush()
	return out.String()
}

// inert puts an apostrophe before what a spreadsheet would take for a formula. A plain number is none. Where lists are
// parted by semicolons, a spreadsheet begins a cell after each.
func inert(cell string) string {
	parts := strings.Split(cell, ";")
	for i, part := range parts {
		bare := strings.TrimLeft(part, " \"\u3000")
		if strings.IndexAny(bare, "=+-@＝＋－＠") == 0 && bare != "-" && kindOf(bare) != "number" {
			parts[i] = "'" + part
		}
	}
	return strings.Join(parts, ";")
}

// JSON is one array with an object for each row, whose members are in the order of the columns. A missing value is null.
func (t Table) JSON() []byte {
	keys := make([][]byte, len(t.Columns))
	for x, name := range t.Columns {
		keys[x] = append(schema.String(name), ':')
	}
	out := []byte{'['}
	for y, row := range t.Rows {
		if y > 0 {
			out = append(out, ',')
		}
		out = append(out, '{')
		for x, cell := range row.Cells {
			value := []byte("null")
			if cell != "" {
				value = schema.String(cell)
			}
			out = append(append(append(out, keys[x]...), value...), ',')
		}
		out = append(out, `"`+linksName+`":[`...)
		for i, link := range row.Links {
			if i > 0 {
				out = append(out, ',')
			}
			out = append(out, schema.String(link)...)
		}
		out = append(out, "]}"...)
	}
	return append(out, ']')
}

// Summary describes a list, so that it can be told from the others.
type Summary struct {
	Number  int      `json:"number"`
	Kind    string   `json:"kind"`
	Heading string   `json:"heading"`
	Rows    int      `json:"rows"`
	Columns []string `json:"columns"`
	First   string   `json:"first"`
}

// Summaries describes each list, with the number that Pick takes.
func Summaries(lists []*List) (summaries []Summary) {
	for i, l := range lists {
		t := l.Table()
		filled := slices.DeleteFunc(t.Rows[0].Cells, func(cell string) bool { return cell == "" })
		summaries = append(summaries, Summary{i + 1, l.Kind, l.title(), len(t.Rows), append([]string{}, t.Columns...), strings.Join(filled, " · ")})
	}
	return summaries
}

// Overview is the summaries as a table.
func Overview(summaries []Summary) Table {
	t := Table{Columns: []string{"list", "kind", "rows", "heading", "columns", "first row"}}
	for _, s := range summaries {
		t.Rows = append(t.Rows, Row{Cells: []string{fmt.Sprint(s.Number), s.Kind, fmt.Sprint(s.Rows), s.Heading, strings.Join(s.Columns, ", "), s.First}})
	}
	return t
}
