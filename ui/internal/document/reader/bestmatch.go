package reader

import (
	"cmp"
	"slices"
	"strings"
	"unicode"

	"cic/session/browser/dom"
	"cic/ui/internal/document/layout"
)

// bestOf picks a match. Among names that match alike, it goes by what the user is in the middle of.
func (w *window) bestOf(matches []ranked, form int64) ranked {
	score := func(r ranked) int {
		const disabled, inMenu = -400, 150
		score := r.score
		if r.node.Has(dom.Disabled) {
			score += disabled
		}
		if w.content.base(r.block) > 0 && !w.aside[w.content.layerID(r.block)] {
			score += inMenu
		}
		return score
	}
	top := score(slices.MaxFunc(matches, func(a, b ranked) int { return score(a) - score(b) }))
	twins := slices.DeleteFunc(slices.Clone(matches), func(r ranked) bool { return score(r) < top })
	if len(twins) == 1 {
		return twins[0]
	}
	levels := w.levelsAroundCursor()
	here := w.row(w.cursor.spot)
	// The form that is being filled in still counts after a look elsewhere, but not from inside another form or a row.
	if ancestor(cmp.Or(w.cursor.control, w.content.spanAt(w.cursor.spot).Node), func(a *dom.Node) bool { return isRow(a) || a.Tag == "form" }) != nil {
		form = 0
	}
	from, to := w.content.sectionAround(here)
	// Less is nearer, and an earlier figure decides before a later one.
	distance := func(r ranked) []int {
		own, row := formOf(r.node), w.row(r.spot)
		inForm, inSection := own != nil && own.ID == form, row >= from && row < to
		shared := ancestor(r.node, func(a *dom.Node) bool { return levels[a] > 0 })
		return []int{zeroIf(inForm), levels[shared], zeroIf(inSection), max(row-here, here-row), zeroIf(row >= here)}
	}
	return slices.MinFunc(twins, func(a, b ranked) int { return slices.Compare(distance(a), distance(b)) })
}

func isRow(n *dom.Node) bool { return n.Role == "row" || n.Role == "listitem" || n.Role == "article" }

func zeroIf(condition bool) int {
	if condition {
		return 0
	}
	return 1
}

// levelsAroundCursor numbers the elements around the cursor, from 1 for the innermost.
func (w *window) levelsAroundCursor() map[*dom.Node]int {
	levels := map[*dom.Node]int{}
	for n := cmp.Or(w.cursor.control, w.content.spanAt(w.cursor.spot).Node); n != nil; n = n.Parent {
		levels[n] = len(levels) + 1
	}
	return levels
}

// sectionLines is how far a section's heading is looked for.
const sectionLines = 300

// sectionAround returns the line of the heading at or above a row, and that of the next.
func (c *Content) sectionAround(row int) (from, to int) {
	for from = row; from > max(0, row-sectionLines) && c.headingOn(0, from) == nil; {
		from--
	}
	for to = row + 1; to < row+sectionLines && c.headingOn(0, to) == nil; {
		to++
	}
	return from, to
}

func (c *Content) headingOn(block, line int) *dom.Node {
	for _, s := range c.line(block, line) {
		if heading := ancestor(s.Node, func(a *dom.Node) bool { return a.Level > 0 }); heading != nil {
			return heading
		}
	}
	return nil
}

// Context names the row or the section of the control under the cursor, if others have its name.
func (w *window) Context() string {
	n := w.cursor.control
	isTwin := func(c control) bool { return c.node.Name == n.Name && c.node != n }
	if n == nil || n.Name == "" || !slices.ContainsFunc(w.content.controls, isTwin) {
		return ""
	}
	block := w.cursor.block
	if words := wordsBeside(w.content.line(block, w.cursor.line), n); words != "" {
		return words
	}
	if row := ancestor(n, isRow); row != nil {
		if first, _, _ := strings.Cut(layout.Text(row), "\n"); first != n.Name {
			return first
		}
	}
	for line := w.cursor.line; line >= max(0, w.cursor.line-sectionLines); line-- {
		if heading := w.content.headingOn(block, line); heading != nil {
			return strings.Join(strings.Fields(layout.Text(heading)), " ")
		}
	}
	return ""
}

// wordsBeside is the first text on a line that is no button's, and no mere separator.
func wordsBeside(line layout.Line, n *dom.Node) string {
	for _, s := range line {
		names := s.Control == nil || s.Control != n && s.Control.Role == "link"
		hasWord := strings.ContainsFunc(s.Text, func(r rune) bool { return unicode.IsLetter(r) || unicode.IsNumber(r) })
		if names && hasWord && !s.Decoration {
			return strings.TrimSpace(s.Text)
		}
	}
	return ""
}
