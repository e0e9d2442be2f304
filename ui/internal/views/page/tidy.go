package page

import (
	"slices"
	"strings"
	"unicode"

	"cic/session/browser"
	"cic/session/guard"
	"cic/ui/internal/display/draw"
	"cic/ui/internal/document/element"
)

const widestColumn = 32

// tidy turns a bridge's outline into one for reading: table rows become lines, and what says nothing goes.
// Depths then count only what is left.
func tidy(all []browser.Element) []browser.Element {
	var kept []browser.Element
	var widths []int
	column, joining := 0, false
	var open []int // the depths of the kept elements that hold the next one
	keep := func(e browser.Element) {
		open, e.Depth = append(open, e.Depth), len(open)
		kept = append(kept, e)
	}
	for i, e := range all {
		for len(open) > 0 && open[len(open)-1] >= e.Depth {
			open = open[:len(open)-1]
		}
		isLeaf := i+1 == len(all) || all[i+1].Depth <= e.Depth
		switch {
		case e.Role == "table" || e.Role == "grid":
			widths = columnWidths(all[i:])
		case e.Role == "row":
			column, joining = 0, false
			continue
		case wrapsAControl(all[i:]):
			continue
		case isCell(e) && e.Name != "" && isLeaf:
			text := guard.Line(e.Name)
			if column < len(widths) {
				text += strings.Repeat(" ", max(0, widths[column]-draw.Width(text)))
			}
			column++
			if joining {
				kept[len(kept)-1].Name += " │ " + text
				continue
			}
			e.Name, joining = text, true
			keep(e)
			continue
		case isCell(e):
			column++
			e.Name = "" // its children say it
		}
		joining = false
		ownWords := hasWords(e.Name) && !repeats(all, i)
		if element.UseOf(e) != element.Read || landmark(e.Role) || ownWords {
			keep(e)
		}
	}
	return kept
}

// wrapsAControl spots a clickable box that adds nothing to the one control inside it, as component libraries make.
func wrapsAControl(from []browser.Element) bool {
	box := from[0]
	hasChild := len(from) >= 2 && from[1].Depth > box.Depth
	hasMore := len(from) > 2 && from[2].Depth > box.Depth
	if box.Role != "generic" || !hasChild || hasMore {
		return false
	}
	return element.UseOf(from[1]) != element.Read && (box.Name == "" || box.Name == from[1].Name)
}

func isCell(e browser.Element) bool {
	return slices.Contains([]string{"cell", "gridcell", "columnheader", "rowheader"}, e.Role)
}

// columnWidths measures the table that the elements start with, as far as any table inside it.
func columnWidths(table []browser.Element) (widths []int) {
	column := 0
	for _, e := range table[1:] {
		switch {
		case e.Depth <= table[0].Depth || e.Role == table[0].Role:
			return widths
		case e.Role == "row":
			column = 0
		case isCell(e):
			column++
			if column > len(widths) {
				widths = append(widths, 0)
			}
			widths[column-1] = min(widestColumn, max(widths[column-1], draw.Width(e.Name)))
		}
	}
	return widths
}

func hasWords(text string) bool {
	return strings.ContainsFunc(text, func(r rune) bool { return !unicode.IsPunct(r) && !unicode.IsSpace(r) })
}

// repeats spots a label or a legend whose text is also the name of the control or group beside it.
func repeats(all []browser.Element, i int) bool {
	sameName := func(near int) bool { return near >= 0 && near < len(all) && all[near].Name == all[i].Name }
	namesNext := sameName(i+1) && element.UseOf(all[i+1]) != element.Read
	namesPrevious := sameName(i-1) && (element.UseOf(all[i-1]) != element.Read || all[i-1].Depth < all[i].Depth)
	return all[i].Role != "heading" && (namesNext || namesPrevious)
}
