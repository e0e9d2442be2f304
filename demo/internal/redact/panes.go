package redact

import (
	"slices"
	"strings"

	"cic/demo/internal/screen"
)

// A program such as the cockpit wraps text within a pane, and cuts it short at the pane's edge. Neither leaves a match on
// any one row.

const (
	borders = "│┃║"
	cutMark = "…"
	// mostRemembered bounds the matches whose starts are looked for before the mark of a cut.
	mostRemembered = 1000
)

// stretch is the cells of one row between two borders, less the blanks at each end.
type stretch struct {
	// from and to index the frame's cells.
	from, to int
	// full says that the text reaches the pane's edge, so that a word may go on in the next row.
	full bool
}

// panesOf returns the stretches of each pane, which are those of adjoining rows between the same two columns.
func panesOf(frame *screen.Frame) (panes [][]stretch) {
	const padding = 2
	open := map[[2]int]int{}
	for y := range frame.Rows {
		row, left, now := frame.Row(y), -1, map[[2]int]int{}
		for x, cell := range row {
			if cell.Text == "" || !strings.Contains(borders, cell.Text) {
				continue
			}
			from, to := left+1, x
			for ; from < to && row[from].Text == " "; from++ {
			}
			for ; from < to && row[to-1].Text == " "; to-- {
			}
			if edges := [2]int{left, x}; left >= 0 && from < to {
				pane, goesOn := open[edges]
				if !goesOn {
					pane, panes = len(panes), append(panes, nil)
				}
				now[edges], panes[pane] = pane, append(panes[pane], stretch{y*frame.Columns + from, y*frame.Columns + to, x-to <= padding})
			}
			left = x
		}
		open = now
	}
	return panes
}

// searchPanes marks the matches that run on from one row of a pane into the next.
func (r *Redactor) searchPanes(frame *screen.Frame, hidden []bool) {
	for _, pane := range panesOf(frame) {
		// A row that is full may have been broken within a word or between two.
		for _, afterFull := range []string{" ", ""} {
			var text strings.Builder
			var cells []int
			for _, s := range pane {
				for i := s.from; i < s.to; i++ {
					text.WriteString(frame.Cells[i].Text)
					cells = append(cells, slices.Repeat([]int{i}, len(frame.Cells[i].Text))...)
				}
				between := afterFull
				if !s.full && hidden[s.to-1] {
					between = "\n" // or a pattern that ends in .* would take the rest of the pane
				} else if !s.full {
					between = " "
				}
				text.WriteString(between)
				cells = append(cells, slices.Repeat([]int{-1}, len(between))...)
			}
			for at, found := range r.Find(text.String()) {
				for half := 0; found && cells[at] >= 0 && half < int(frame.Cells[cells[at]].Width); half++ {
					hidden[cells[at]+half] = true
				}
			}
			if !slices.ContainsFunc(pane, func(s stretch) bool { return s.full }) {
				break
			}
		}
	}
}

// remember keeps a match, so that its start is known where it is cut short.
func (r *Redactor) remember(match string) {
	if len(match) > convincing && len(r.remembered) < mostRemembered && !slices.Contains(r.remembered, match) {
		r.remembered = append(r.remembered, match)
	}
}

// findCut marks the start of a known match before each mark of a cut.
func (r *Redactor) findCut(text string, hidden []bool) {
	for end := 0; ; end += len(cutMark) {
		next := strings.Index(text[end:], cutMark)
		if next < 0 {
			return
		}
		end, r.sawCut = end+next, true
		for _, match := range r.remembered {
			for size := min(len(match), end); size >= convincing; size-- {
				if strings.HasSuffix(text[:end], match[:size]) {
					copy(hidden[end-size:end], slices.Repeat([]bool{true}, size))
					break
				}
			}
		}
	}
}
