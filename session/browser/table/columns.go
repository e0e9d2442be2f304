package table

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
)

// Table is a list as rows and columns.
type Table struct {
	// Columns are the names, which all differ, and none of which is "links".
	Columns []string
	Rows    []Row
}

// Row has a cell for each column, and the absolute addresses of its links.
type Row struct{ Cells, Links []string }

// record is a row before the columns are known.
type record struct {
	fields []field
	links  []string
}

// Table makes rows and columns of the list.
func (l *List) Table() Table { return tableOf(l.records()) }

func (l *List) records() []record {
	records := make([]record, len(l.items))
	for i, it := range l.items {
		records[i].links = linksOf(it)
		if l.grid != nil {
			records[i].fields = l.grid.fieldsOf(it[0])
		} else {
			records[i].fields = fieldsOf(it)
		}
	}
	if l.grid != nil && l.grid.named {
		return records
	}
	if len(records) > 2 && looksLikeHead(l.items[0], l.items[1], l.items[2]) && nameByPlace(records[0].fields, records[1:]) {
		return records[1:]
	}
	if above := elementBefore(l.items[0][0]); above != nil {
		nameByPlace(fieldsOf(item{above}), records)
	}
	return records
}

// column is known by the field that began it, and by the keys and texts that it has had.
type column struct {
	field
	keys, texts map[string]bool
	cells       []string
}

// mostTexts bounds what a column remembers.
const mostTexts = 64

func tableOf(records []record) Table {
	records = slices.Clone(records)
	undoLoneLabels(records)
	findCaptions(records)
	findLabels(records)
	joinRuns(records)
	// The fullest rows go first, so that they lay down the columns.
	order := make([]int, len(records))
	for i := range order {
		order[i] = i
	}
	slices.SortStableFunc(order, func(a, b int) int { return cmp.Compare(len(records[b].fields), len(records[a].fields)) })
	var columns []*column
	for _, y := range order {
		fields := records[y].fields
		var homes []*column
		columns, homes = align(columns, fields)
		for i, c := range homes {
			if c.cells == nil {
				c.cells = make([]string, len(records))
			}
			c.cells[y] = strings.TrimSpace(c.cells[y] + " " + fields[i].text)
			if len(c.texts) < mostTexts {
				c.texts[fields[i].text], c.keys[fields[i].key] = true, true
			}
		}
	}
	columns = foldColumns(withoutNoise(columns))
	t := Table{Columns: names(columns), Rows: make([]Row, len(records))}
	for y, r := range records {
		t.Rows[y] = Row{make([]string, len(columns)), r.links}
		for x, c := range columns {
			t.Rows[y].Cells[x] = c.cells[y]
		}
	}
	return t
}

// fit is how well a field suits a column, and 0 if it cannot be in it.
func (c *column) fit(f field) int {
	switch {
	case c.label != f.label, c.isCell != f.isCell, c.isCell && c.key != f.key:
		return 0
	case c.label != "" || c.isCell:
		return 20
	case !c.keys[f.key] && (c.kind != f.kind || c.kind == plainText || c.kind == "link"):
		return 0
	}
	score := 1
	for _, sign := range []struct {
		holds  bool
		weight int
	}{{c.keys[f.key], 4}, {c.kind == f.kind, 4}, {c.texts[f.text], 3}, {withoutDigits(c.text) == withoutDigits(f.text), 3}, {c.box.X == f.box.X, 2}, {c.color == f.color, 3}} {
		if sign.holds {
			score += sign.weight
		}
	}
	return score
}

func withoutDigits(text string) string {
	return strings.Map(func(r rune) rune {
		if r >= '0' && r <= '9' {
			return -1
		}
		return r
	}, text[:min(len(text), longestAmount)])
}

// mostFields bounds the columns of a list that is no table. What comes after them joins the last.
const mostFields = 60

// align finds each field's column, keeping the order of both, and adds columns for the fields that have none.
func align(columns []*column, fields []field) (all, homes []*column) {
	homes = make([]*column, len(fields))
	if slices.EqualFunc(columns, fields, func(c *column, f field) bool { return c.key == f.key && c.label == f.label }) {
		copy(homes, columns)
		return columns, homes
	}
	if len(fields) > 0 && !fields[0].isCell {
		fields = fields[:min(len(fields), mostFields)]
	}
	// best[x][i] is the best fit of the fields from i on to the columns from x on.
	best := make([][]int, len(columns)+1)
	for x := len(columns); x >= 0; x-- {
		best[x] = make([]int, len(fields)+1)
		for i := len(fields) - 1; i >= 0 && x < len(columns); i-- {
			best[x][i] = max(best[x+1][i], best[x][i+1], best[x+1][i+1]+columns[x].fit(fields[i]))
		}
	}
	x := 0
	for i := 0; i < len(fields); {
		f := fields[i]
		switch {
		case x < len(columns) && columns[x].fit(f) > 0 && best[x][i] == best[x+1][i+1]+columns[x].fit(f):
			all, homes[i], x, i = append(all, columns[x]), columns[x], x+1, i+1
		case x < len(columns) && best[x][i] != best[x][i+1]:
			all, x = append(all, columns[x]), x+1
		default:
			all, homes[i] = place(all, columns, f)
			i++
		}
	}
	for i := len(fields); i < len(homes); i++ {
		homes[i] = homes[i-1]
	}
	return append(all, columns[x:]...), homes
}

// place finds a column for a field that is out of order: that of its label, or else a new one.
func place(all, old []*column, f field) ([]*column, *column) {
	if i := slices.IndexFunc(old, func(c *column) bool { return f.label != "" && c.fit(f) > 0 }); i >= 0 {
		return all, old[i]
	}
	if !f.isCell && len(old) >= 2*mostFields {
		return all, old[len(old)-1]
	}
	c := &column{field: f, keys: map[string]bool{f.key: true}, texts: map[string]bool{}}
	return append(all, c), c
}

// withoutNoise drops unnamed columns that are empty, and pictures that only repeat another column.
func withoutNoise(columns []*column) []*column {
	return slices.DeleteFunc(slices.Clone(columns), func(c *column) bool {
		isEmpty := !slices.ContainsFunc(c.cells, func(text string) bool { return text != "" })
		repeats := func(other *column) bool { return other.kind != c.kind && slices.Equal(other.cells, c.cells) }
		repeatedPicture := c.kind == "picture" && slices.ContainsFunc(columns, repeats)
		return c.label == "" && (isEmpty || repeatedPicture)
	})
}

func names(columns []*column) (names []string) {
	hasTitle := slices.ContainsFunc(columns, func(c *column) bool { return c.kind == title && c.label == "" })
	taken := map[string]bool{linksName: true}
	for _, c := range columns {
		base := c.kind
		if base == "link" {
			base = map[bool]string{true: plainText, false: title}[hasTitle]
			hasTitle = hasTitle || c.label == ""
		}
		if c.isChip && base == plainText {
			base = "tags"
		}
		base = cmp.Or(c.label, base)
		name := base
		for n := 2; taken[name]; n++ {
			name = fmt.Sprint(base, " ", n)
		}
		names, taken[name] = append(names, name), true
	}
	return names
}
