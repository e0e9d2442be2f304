package layout

import (
	"slices"
	"strings"
)

// holdsData tells a table that Markdown can have from one that only places blocks.
func holdsData(t *table) bool {
	if t.bands != nil {
		return t.bands[0].single
	}
	var needsBlocks func(b *box) bool
	needsBlocks = func(b *box) bool {
		return b.level > 0 || b.listing != nil || slices.ContainsFunc(b.parts(), needsBlocks)
	}
	placesBlocks := slices.ContainsFunc(t.rows, func(row []cell) bool {
		return slices.ContainsFunc(row, func(c cell) bool { return c.box != nil && (needsBlocks(c.box) || c.box.ink.height() > tallCell) })
	})
	return t.headers > 0 || t.ruled || !placesBlocks
}

// tallCell is the height, in pixels, past which a cell is a part of the page and no datum.
const tallCell = 20 * linePixels

func markdownTable(t *table) string {
	var lines []string
	line := func(texts []string) { lines = append(lines, "| "+strings.Join(texts, " | ")+" |") }
	rule := slices.Repeat([]string{"---"}, len(t.columns))
	if t.headers == 0 {
		line(make([]string, len(t.columns)))
		line(rule)
	}
	t.indentCells()
	for i, row := range t.rows {
		var implied Attrs
		if i == 0 && t.headers > 0 {
			implied = Bold
		}
		texts := make([]string, len(t.columns))
		for _, cell := range row {
			if cell.box != nil {
				texts[cell.col] = strings.Repeat("&nbsp;", cell.indent) + inlineMarkdown(flattened(cell.box), implied, inCell)
			}
		}
		line(texts)
		if implied != 0 {
			line(rule)
		}
	}
	return strings.Join(lines, "\n")
}

// flattened returns all the runs of a box, with the marks of its controls and items. What lies below something else
// starts a new line.
func flattened(b *box) (runs []run) {
	add := func(more []run, between run) {
		if len(more) == 0 {
			return
		}
		if len(runs) > 0 && between.node != nil {
			runs = append(runs, between)
		}
		first := len(runs)
		runs = append(runs, more...)
		runs[first].spaced = first > 0 && runs[first-1].kind != newline
	}
	lineBreak := run{kind: newline, node: b.first}
	switch {
	case b.text != nil:
		return b.text.runs
	case b.table != nil:
		for _, row := range b.table.rows {
			between := lineBreak
			for _, cell := range row {
				if cell.box != nil {
					add(flattened(cell.box), between)
					between = run{text: "|", node: b.first, decoration: true, spaced: true}
				}
			}
		}
		return runs
	case b.kind == markedBox && markMatters(b):
		runs = append(runs, b.mark)
	}
	for i, kid := range b.kids {
		if b.kind == stackBox && i > 0 {
			add(flattened(kid), lineBreak)
		} else {
			add(flattened(kid), run{})
		}
	}
	return runs
}

// markMatters tells the mark of a control, an item or the page's own from a bar.
func markMatters(b *box) bool { return b.mark.control == b.node || isItem(b) || !b.mark.decoration }
