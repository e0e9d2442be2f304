package layout

import (
	"cmp"
	"slices"

	"cic/session/browser/dom"
)

const (
	// maxColumns is how far a cell may span.
	maxColumns = 1000
	// pageCell is the height, in pixels, from which a cell holds a part of the page, and no datum.
	pageCell = 400
)

type table struct {
	rows    [][]cell
	columns []column
	// headers counts the rows above the body.
	headers int
	// ruled says that the page draws lines between its cells.
	ruled bool
	// bands are the rows that a table was found in, if its markup is not a table's.
	bands    []*box
	measured bool
	// nesting is as in a box.
	nesting int
}

type cell struct {
	// box is nil for an empty cell.
	box             *box
	col, cols, rows int
	// indent is that of an item of a tree, in cells.
	indent int
}

type column struct {
	least, want, natural, pixels int
	right                        bool
}

func isRow(n *dom.Node) bool { return n.Style.Display == "table-row" }

func isRowGroup(n *dom.Node) bool {
	switch n.Style.Display {
	case "table-row-group", "table-header-group", "table-footer-group":
		return true
	}
	return false
}

// hasRows tells a table by its children, since pages give tables a display of "block" to let them scroll.
func hasRows(n *dom.Node) bool {
	return slices.ContainsFunc(n.Children, func(child *dom.Node) bool { return isRow(child) || isRowGroup(child) && hasRows(child) })
}

// grid gives cells their columns, around those that reach down from the rows above.
type grid struct {
	// busyUntil holds, for each column, the first row in which it is free.
	busyUntil []int
	row, col  int
}

func (g *grid) place(n *dom.Node) cell {
	for g.col < len(g.busyUntil) && g.busyUntil[g.col] > g.row {
		g.col++
	}
	made := cell{col: g.col, cols: 1, rows: max(1, n.RowSpan)}
	for made.cols < min(n.ColSpan, maxColumns-g.col) && (g.col+made.cols >= len(g.busyUntil) || g.busyUntil[g.col+made.cols] <= g.row) {
		made.cols++
	}
	for range made.cols {
		if g.col == len(g.busyUntil) {
			g.busyUntil = append(g.busyUntil, 0)
		}
		g.busyUntil[g.col] = g.row + made.rows
		g.col++
	}
	return made
}

func (g *grid) endRow() { g.row, g.col = g.row+1, 0 }

// tableBuilder gathers a table's rows. What is no row, such as a caption, goes to the container.
type tableBuilder struct {
	*builder
	grid
	table  table
	others container
}

func (b *builder) table(n *dom.Node, ctx context) *box {
	t := tableBuilder{builder: b, others: b.container(n, ctx)}
	t.addRows(n, ctx)
	b.flush(&t.others)
	var filled []*box
	for _, row := range t.table.rows {
		for _, cell := range row {
			if cell.box != nil {
				filled = append(filled, cell.box)
			}
		}
	}
	switch {
	case len(filled) == 0:
	case t.onlyPlaces(filled) && !filled[0].ink.empty():
		t.others.boxes = append(t.others.boxes, filled...)
	default:
		whole := group(stackBox, filled)
		t.table.columns = make([]column, len(t.busyUntil))
		made := &box{kind: tableBox, node: n, table: &t.table, ink: whole.ink, outer: whole.outer, order: whole.order, first: whole.first, lead: whole.lead, hang: whole.hang}
		if t.table.ruled {
			made.ink = made.ink.union(made.outer)
		}
		t.others.boxes = append(t.others.boxes, made)
	}
	return arrange(t.others.boxes)
}

// onlyPlaces tells a table that is a page's way to put things beside or below each other, or to indent them.
func (t *tableBuilder) onlyPlaces(filled []*box) bool {
	if t.table.headers > 0 || t.table.ruled {
		return false
	}
	if slices.ContainsFunc(filled, func(b *box) bool { return b.ink.height() >= pageCell }) {
		return true
	}
	isIndented := func(row []cell) bool {
		first := slices.IndexFunc(row, func(c cell) bool { return c.box != nil })
		return first > 0 && row[len(row)-1].cols > 1
	}
	isAlone := func(row []cell) bool {
		first := slices.IndexFunc(row, func(c cell) bool { return c.box != nil })
		return !slices.ContainsFunc(row[first+1:], func(c cell) bool { return c.box != nil })
	}
	rows := t.table.rows
	isTree := all(rows, endsInSpan) && slices.ContainsFunc(rows, isIndented)
	return len(rows) == 1 || all(rows, isAlone) || isTree
}

// endsInSpan reports whether the last cell of a row reaches over others, or has only empty ones before it.
func endsInSpan(row []cell) bool {
	return len(row) == 0 || row[len(row)-1].cols > 1 || row[0].box == nil
}

func all[T any](list []T, test func(T) bool) bool {
	return !slices.ContainsFunc(list, func(item T) bool { return !test(item) })
}

// indentCells gives their indents to the cells of each column that holds a tree.
func (t *table) indentCells() {
	body := t.rows[t.headers:]
	firsts, uneven := make([]*box, len(t.columns)), make([]bool, len(t.columns))
	for _, row := range body {
		for _, c := range row {
			if c.box != nil {
				firsts[c.col] = cmp.Or(firsts[c.col], c.box)
				uneven[c.col] = uneven[c.col] || abs(c.box.ink.left-firsts[c.col].ink.left) >= leastAlikeIndent
			}
		}
	}
	for col := range t.columns {
		if uneven[col] {
			indentColumn(body, col)
		}
	}
}

func indentColumn(rows [][]cell, col int) {
	var boxes []*box
	var cells []*cell
	for _, row := range rows {
		if at := slices.IndexFunc(row, func(c cell) bool { return c.col == col && c.box != nil }); at >= 0 {
			boxes, cells = append(boxes, row[at].box), append(cells, &row[at])
		}
	}
	// In a column that is set to the right or centred, it is the length of a text that moves its start.
	lines := slices.DeleteFunc(slices.Clone(boxes), func(b *box) bool { return !b.single })
	isAligned := func(b *box) bool {
		first := lines[0].ink
		return abs(b.ink.right-first.right) <= cellPixels || abs(b.ink.left+b.ink.right-first.left-first.right) <= 2*slack
	}
	if len(lines) > 0 && all(lines, isAligned) {
		return
	}
	for i, level := range levelsOf(boxes) {
		if level.threaded {
			cells[i].indent = min(level.cells(), readable)
		}
	}
}

func (t *tableBuilder) addRows(n *dom.Node, ctx context) {
	for _, child := range n.Children {
		switch {
		case t.skips(child):
		case child.Tag == "":
			t.addText(&t.others, child, ctx)
		case isRow(child):
			t.addRow(child, t.enter(child, ctx))
		case isRowGroup(child) || child.Style.Display == "contents":
			t.addRows(child, t.enter(child, ctx))
			clear(t.busyUntil) // a span ends with its group
		default:
			t.addElement(&t.others, child, ctx)
		}
	}
}

func (t *tableBuilder) addRow(n *dom.Node, ctx context) {
	var row []cell
	header := true
	for _, child := range n.Children {
		c := t.container(n, ctx)
		switch {
		case t.skips(child):
			continue
		case child.Tag == "":
			t.addText(&c, child, ctx)
		default:
			t.addElement(&c, child, ctx)
		}
		t.flush(&c)
		content := arrange(c.boxes)
		if content != nil && content.kind == iconSpaceBox {
			content = nil
		}
		if content == nil && child.Style.Display != "table-cell" {
			continue
		}
		made := t.place(child)
		made.box = content
		row = append(row, made)
		mayHead := child.Tag == "th" || content == nil || n.Parent.Tag == "thead"
		header = header && mayHead
		t.table.ruled = t.table.ruled || hasBorder(child)
	}
	if ctx.control == n && !t.reached[n] && !passesClicksOn(n) {
		made := t.place(n)
		made.box = t.iconControl(n, ctx)
		row = append(row, made)
	}
	if header && t.table.headers == len(t.table.rows) && slices.ContainsFunc(row, func(c cell) bool { return c.box != nil }) {
		t.table.headers++
	}
	t.table.rows = append(t.table.rows, row)
	t.endRow()
}

// findTables makes a table of each series of rows whose cells line up, whatever their markup.
func findTables(bands []*box) (found []*box) {
	for i := 0; i < len(bands); {
		model, end := bands[i], i+1
		for ; model.kind == rowBox && end < len(bands) && bands[end].kind == rowBox; end++ {
			if next := bands[end]; len(next.kids) > len(model.kids) && cellsUnder(next, model) != nil {
				model = next
			} else if cellsUnder(model, next) == nil {
				break
			}
		}
		if made := tableOf(bands[i:end], model); made != nil {
			found = append(found, made)
		} else {
			found = append(found, bands[i:end]...)
		}
		i = end
	}
	return found
}

// cellsUnder puts the boxes of a row into the columns of another. It returns nil if they do not line up.
func cellsUnder(model, row *box) (cells []cell) {
	// Any two rows that fill the page end at the same place, so an edge on the right counts only between like cells.
	linesUp := func(a, b *box) bool {
		if areLevel(a.outer.left, b.outer.left) {
			return true
		}
		sameTag := a.node != nil && b.node != nil && a.node.Tag == b.node.Tag
		isAlike := sameTag && *a.node.Style == *b.node.Style
		return isAlike && len(model.kids) > 2 && areLevel(a.outer.right, b.outer.right)
	}
	col, cells := 0, make([]cell, 0, len(row.kids))
	for _, kid := range row.kids {
		for col < len(model.kids) && !linesUp(model.kids[col], kid) {
			col++
		}
		if col == len(model.kids) {
			return nil
		}
		made := cell{box: kid, col: col, cols: 1, rows: 1}
		for col++; col < len(model.kids) && model.kids[col].outer.left < kid.outer.right-mostOverlap; col++ {
			made.cols++
		}
		cells = append(cells, made)
	}
	return cells
}

func tableOf(bands []*box, model *box) *box {
	if len(bands) < 2 {
		return nil
	}
	// The rows of a thread end alike too, but each needs the width that its depth leaves it.
	if !bands[0].single && slices.ContainsFunc(levelsOf(bands), func(l level) bool { return l.threaded }) {
		return nil
	}
	t := &table{bands: bands, rows: make([][]cell, 0, len(bands)), columns: make([]column, len(model.kids))}
	for _, band := range bands {
		row := cellsUnder(model, band)
		if 2*len(row) <= len(model.kids) || slices.ContainsFunc(band.kids, startsWithFrame) {
			return nil
		}
		// Two rows of two line up by chance too often.
		isUnevenPair := len(row) == 2 && !areLevel(row[0].box.outer.right, model.kids[0].outer.right)
		if len(bands) == 2 && (len(row) < len(model.kids) || isUnevenPair) {
			return nil
		}
		t.rows = append(t.rows, row)
	}
	if isHeader(bands[0]) && !isHeader(bands[1]) {
		t.headers = 1
	}
	made := *group(stackBox, bands)
	made.kind, made.table, made.kids = tableBox, t, nil
	return &made
}

// isHeader reports whether all the words in a box are bold.
func isHeader(b *box) bool {
	plain := b.text != nil && slices.ContainsFunc(b.text.runs, func(r run) bool { return r.text != "" && !r.decoration && r.style.Attrs&Bold == 0 })
	return !plain && b.table == nil && !slices.ContainsFunc(b.kids, func(kid *box) bool { return !isHeader(kid) })
}
