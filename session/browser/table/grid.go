package table

import (
	"cmp"
	"maps"
	"slices"
	"strconv"
	"strings"

	"cic/session/browser/dom"
)

// mostColumns bounds what spans can make of a table, as browsers do.
const mostColumns = 1000

// grid is a table of the markup, with its spans undone.
type grid struct {
	names []string
	// named says that the names are the page's own.
	named bool
	// cells holds each row's, by column. A cell that spans rows stands in each.
	cells map[*dom.Node][]*dom.Node
}

func isTable(n *dom.Node) bool {
	return n.Tag == "table" || slices.Contains([]string{"table", "grid", "treegrid"}, n.Role)
}

func isRow(n *dom.Node) bool { return n.Tag == "tr" || n.Role == "row" }

func isRowGroup(n *dom.Node) bool {
	return slices.Contains([]string{"tbody", "thead", "tfoot"}, n.Tag) || n.Role == "rowgroup"
}

func isCell(n *dom.Node) bool {
	byRole := strings.HasSuffix(n.Role, "cell") || n.Role == "columnheader" || n.Role == "rowheader"
	return n.Tag == "td" || n.Tag == "th" || byRole
}

// within returns the outermost shown elements in n that pass a test, without those of other tables.
func within(n *dom.Node, test func(*dom.Node) bool, found []*dom.Node) []*dom.Node {
	for _, child := range n.Children {
		switch {
		case child.Tag == "" || child.Has(dom.Unseen) && !isEmptyCell(child):
		case test(child):
			found = append(found, child)
		case !isTable(child) || n.Tag != "td" && child.Role != "table" && child.Role != "grid":
			found = within(child, test, found)
		}
	}
	return found
}

// isEmptyCell is true of one that keeps its place, though there is nothing to see of it.
func isEmptyCell(n *dom.Node) bool { return isCell(n) && n.Style.Display != "none" && n.Box.W > 1 }

// spread places each cell in the columns and rows that it spans.
func spread(rows []item) [][]*dom.Node {
	placed := make([][]*dom.Node, len(rows))
	for y, row := range rows {
		x := 0
		for _, cell := range cellsOf(row) {
			for x < len(placed[y]) && placed[y][x] != nil {
				x++
			}
			end := min(x+max(1, cell.ColSpan), mostColumns)
			for below := y; below < min(y+max(1, cell.RowSpan), len(rows)) && rows[below][0].Parent == row[0].Parent; below++ {
				placed[below] = append(placed[below], make([]*dom.Node, max(0, end-len(placed[below])))...)
				for column := x; column < end; column++ {
					placed[below][column] = cell
				}
			}
			x = end
		}
	}
	return placed
}

func cellsOf(row item) (cells []*dom.Node) {
	for _, part := range row {
		own := within(part, isCell, nil)
		if len(own) > 0 && own[0].Style.Position == "absolute" { // a virtual grid reuses its cells in any order
			slices.SortStableFunc(own, func(a, b *dom.Node) int { return cmp.Compare(a.Box.X, b.Box.X) })
		}
		cells = append(cells, own...)
	}
	return cells
}

// rowsOf joins the parts of each row, where a grid draws its pinned columns apart from the others.
func rowsOf(table *dom.Node) (rows []item) {
	atHeight := map[int]int{}
	for _, n := range within(table, isRow, nil) {
		// Only a header's parts are siblings, and a row may have scrolled under that.
		clashes := func(part *dom.Node) bool {
			heads := isHead(n, cellsOf(item{n}))
			return part.Parent == n.Parent && !heads || isHead(part, cellsOf(item{part})) != heads
		}
		y, found := atHeight[n.Box.Y]
		isLevel := found && n.Box.H > 0 && n.Box.H == rows[y][0].Box.H
		if isLevel && !slices.ContainsFunc(rows[y], clashes) {
			rows[y] = append(rows[y], n)
		} else {
			atHeight[n.Box.Y], rows = len(rows), append(rows, item{n})
		}
	}
	return rows
}

// headsOf counts the rows that head a table.
func headsOf(rows []item, placed [][]*dom.Node) (heads int) {
	for heads < len(rows) && isHead(rows[heads][0], placed[heads]) {
		heads++
	}
	if heads > 0 || len(rows) <= 2 {
		return heads
	}
	named := slices.DeleteFunc(slices.Compact(slices.Clone(placed[0])), func(cell *dom.Node) bool { return cell == nil || textOf(cell) == "" })
	if len(named) > 1 && looksLikeHead(rows[0], rows[1], rows[2]) {
		return 1
	}
	return 0
}

// headsBefore returns those of a table with no other rows that stands just before one, so that its header stays in sight.
func headsBefore(table *dom.Node) [][]*dom.Node {
	before := elementBefore(table)
	if before != nil && !isTable(before) {
		before = append(within(before, isTable, nil), nil)[0]
	}
	if before == nil {
		return nil
	}
	rows := rowsOf(before)
	if placed := spread(rows); headsOf(rows, placed) == len(rows) {
		return placed
	}
	return nil
}

// laysOutPage reports whether a few rows only hold a page's head, content and foot.
func laysOutPage(rows []item) bool {
	const mostParts = 4
	holders := 0
	for _, row := range rows[:min(len(rows), mostParts)] {
		for n := range row[0].All() {
			if isTable(n) && len(within(n, isRow, nil)) > 1 {
				holders++
				break
			}
		}
	}
	return len(rows) <= mostParts && holders == 1
}

func (f *finder) tableIn(n *dom.Node) []*List {
	rows := rowsOf(n)
	placed := spread(rows)
	heads, width := headsOf(rows, placed), 0
	for _, cells := range placed {
		width = max(width, len(cells))
	}
	above := placed[:heads]
	if heads == 0 {
		above = slices.DeleteFunc(headsBefore(n), func(cells []*dom.Node) bool { return len(cells) < width })
	}
	g := &grid{cells: map[*dom.Node][]*dom.Node{}}
	if g.names, g.named = namesOf(above, width); !g.named && laysOutPage(rows) {
		return nil
	}
	f.subject.hasTable = f.subject.hasTable || g.named
	l := &List{holder: n, grid: g}
	for y := heads; y < len(rows); y++ {
		row, cells := rows[y], placed[y]
		isRepeatedHead := heads > 0 && isHead(row[0], cells) && textOf(row...) == textOf(rows[heads-1]...)
		isEmpty := f.sizeOf(row) == (size{}) || len(cells) == 0
		if isEmpty || isRepeatedHead || row[0].Parent.Tag == "tfoot" {
			continue
		}
		l.items, g.cells[row[0]] = append(l.items, row), cells
	}
	if l.Len() > 0 && l.items[0][0].Style.Position == "absolute" {
		sortByPlace(l.items)
	}
	if period := periodOf(l.items, g); !g.named && (period > 1 || width == 1) { // the table only lays out cards
		l.items, l.grid = chunks(l.items, period), nil
	} else {
		l.items = slices.DeleteFunc(l.items, func(row item) bool {
			cells := g.cells[row[0]]
			isBanner := width > 1 && len(cells) == width && cells[0] == cells[width-1]
			return isBanner && (g.named || f.sizeOf(row).links == 0)
		})
	}
	if l.Len() == 0 {
		return nil
	}
	l.shape = shapeOf(l.items[0])
	return []*List{l}
}

func isHead(row *dom.Node, cells []*dom.Node) bool {
	isData := func(cell *dom.Node) bool {
		isPlainCell := cell != nil && cell.Tag != "th" && cell.Role != "columnheader"
		return isPlainCell && textOf(cell) != ""
	}
	isHeader := func(cell *dom.Node) bool { return cell != nil && (cell.Tag == "th" || cell.Role == "columnheader") }
	return row.Parent.Tag == "thead" || slices.ContainsFunc(cells, isHeader) && !slices.ContainsFunc(cells, isData)
}

// looksLikeHead reports whether a first row is set apart from the next two as a header is.
func looksLikeHead(first, second, third item) bool {
	if isAllBold(first) && !isAllBold(second) && !isAllBold(third) {
		return true
	}
	text := textOf(first...)
	onlyOthersLink := len(linksOf(first)) == 0 && len(linksOf(second)) > 0 && len(linksOf(third)) > 0
	isShaded := first[0].Style.Background != second[0].Style.Background && first[0].Style.Background != third[0].Style.Background
	inCapitals := strings.ToLower(text) != text && strings.ToUpper(text) == text
	standsOut := isShaded || inCapitals
	return onlyOthersLink && !strings.ContainsAny(text, "0123456789") && standsOut
}

func isAllBold(nodes []*dom.Node) bool {
	for _, outer := range nodes {
		for n := range outer.All() {
			if n.Tag == "" && lettersIn(n) > 0 && !n.Style.Bold {
				return false
			}
		}
	}
	return true
}

// namesOf names each column by the headers above it.
func namesOf(heads [][]*dom.Node, width int) (names []string, named bool) {
	for x := range width {
		var words []string
		for _, cells := range heads {
			isOneCell := len(cells) == width && width > 1 && cells[0] == cells[width-1]
			isTitle := len(heads) > 1 && isOneCell
			if x < len(cells) && cells[x] != nil && !isTitle {
				words = append(words, headerText(cells[x]))
			}
		}
		name := strings.TrimSpace(strings.Join(slices.Compact(words), " "))
		names, named = append(names, name), named || name != ""
	}
	return names, named
}

// headerText leaves out the arrow that says how a column is sorted, and the fields that filter it.
func headerText(cell *dom.Node) string {
	hasWords := false
	for n := range cell.All() {
		isWords := n.Tag == "" && lettersIn(n) > 0 && n.Parent.Tag != "option"
		hasWords = hasWords || isWords
	}
	if !hasWords {
		return cell.Name
	}
	return strings.Trim(textOf(cell), " ▲▼△▽▴▾↑↓↕⇅⬍")
}

// periodOf is the number of rows that one item takes, where rows of different kinds take turns.
func periodOf(rows []item, g *grid) int {
	const longestPeriod, leastRepeats = 3, 3
	kind := func(i int) int { return len(slices.Compact(slices.Clone(g.cells[rows[i][0]]))) }
	for period := 1; period <= longestPeriod && period*leastRepeats <= len(rows); period++ {
		same := 0
		for i := period; i < len(rows); i++ {
			if kind(i) == kind(i-period) {
				same++
			}
		}
		if same*10 >= (len(rows)-period)*9 {
			return period
		}
	}
	return 1
}

func chunks(rows []item, period int) (items []item) {
	for chunk := range slices.Chunk(rows, period) {
		items = append(items, slices.Concat(chunk...))
	}
	return items
}

// joined is the grid with the rows of other tables too. It is nil for a list that is no table.
func (g *grid) joined(others []*List) *grid {
	if g == nil {
		return nil
	}
	whole := &grid{g.names, g.named, maps.Clone(g.cells)}
	for _, other := range others {
		if other.grid != nil {
			maps.Copy(whole.cells, other.grid.cells)
		}
	}
	return whole
}

func (g *grid) fieldsOf(row *dom.Node) []field {
	cells := g.cells[row]
	fields := make([]field, len(g.names))
	for x := range fields {
		fields[x] = field{key: strconv.Itoa(x), label: g.names[x], isCell: true}
		hasCell := x < len(cells) && cells[x] != nil
		if hasCell && (x == 0 || cells[x] != cells[x-1]) {
			fields[x].text, fields[x].box = textOf(cells[x]), cells[x].Box
		}
		fields[x].kind = cmp.Or(kindOf(fields[x].text), plainText)
	}
	return fields
}
