package reader

import (
	"slices"

	"cic/session/browser/dom"
	"cic/ui/internal/document/layout"
)

// drawLabels puts each label just before its control. Where no blanks are free for it, the rest of the line makes room.
func (p *painter) drawLabels(line layout.Line, row int) layout.Line {
	type placed struct {
		x     int
		label string
	}
	var labels []placed
	for _, s := range slices.SortedFunc(slices.Values(p.stops(row)), func(a, b stop) int { return a.x - b.x }) {
		if label := p.labels.Of(s.Control); label != "" && !p.labelled[s.Control] {
			p.labelled[s.Control], labels = true, append(labels, placed{s.x, label})
		}
	}
	for _, l := range slices.Backward(labels) {
		before, rest := cut(line, 0, l.x), cut(line, l.x, far)
		from := max(0, l.x-len(l.label))
		if last := len(before) - 1; last >= 0 {
			end := before[last].Col + before[last].Width
			from = max(from, min(l.x, end+1)) // a space stays between it and the words before
		}
		line = slices.Concat(before, layout.Line{{Col: from, Width: len(l.label), Text: l.label, Style: labelStyle}}, pushedTo(rest, from+len(l.label)))
	}
	return squeezed(line, p.width)
}

// pushedTo moves spans along until the first starts at a column. Wide gaps take the move up.
func pushedTo(spans layout.Line, col int) layout.Line {
	end := 0
	for i := range spans {
		s := &spans[i]
		if i > 0 && s.Col > end {
			col++
		}
		end = s.Col + s.Width
		s.Col = max(s.Col, col)
		col = s.Col + s.Width
	}
	return spans
}

// squeezed closes the gaps of a line that has grown too long, from its end, so that no word falls off.
func squeezed(line layout.Line, width int) layout.Line {
	for i := len(line) - 1; i >= 0; i-- {
		line[i].Col = min(line[i].Col, width-line[i].Width)
		width = line[i].Col
	}
	for i, over := 0, -width; over > 0 && i < len(line); i++ {
		line[i].Col += over
	}
	return line
}

// Label gives a short label to each control in sight, or only to each link, and counts them.
func (p *Pane) Label(linksOnly bool) int {
	var controls []*dom.Node
	seen := map[*dom.Node]bool{nil: true}
	for row := p.top; p.content != nil && row < p.top+p.height; row++ {
		for _, s := range p.stops(row) {
			if !seen[s.Control] && (s.Control.URL != "" || !linksOnly) {
				controls = append(controls, s.Control)
			}
			seen[s.Control] = true
		}
	}
	// Those of a menu come first, and so get the shortest labels.
	slices.SortStableFunc(controls, func(a, b *dom.Node) int {
		return p.content.sheet(p.content.controls[p.content.byID[b.ID]].block) - p.content.sheet(p.content.controls[p.content.byID[a.ID]].block)
	})
	p.labels.Assign(controls)
	return len(controls)
}

// Labelled reports whether labels are showing.
func (p *Pane) Labelled() bool { return p.labels.Showing() }

// TypeLabel takes one letter of a label, and reports whether that has put the cursor on a control.
func (p *Pane) TypeLabel(letter string) bool {
	n, whole := p.labels.Type(letter)
	if whole {
		top := p.top
		p.Select(n)
		if line, _ := p.Marked(); line+p.top-top >= 0 && line+p.top-top < p.height {
			p.top = top // it was in sight, so nothing need move
		}
	}
	return whole
}
