package reader

import (
	"slices"

	"cic/session/browser/dom"
	"cic/ui/internal/layout"
)

// drawLabels puts each label just before its control, moving the line along for one at its very start.
// Where there is no room for that, the label covers the start of the control.
func (p *Pane) drawLabels(line layout.Line, row int, labelled map[*dom.Node]bool) layout.Line {
	free, shift := 0, 0
	for _, s := range slices.SortedFunc(slices.Values(p.stops(row)), func(a, b stop) int { return a.x - b.x }) {
		label := p.labels.Of(s.Control)
		if label == "" || labelled[s.Control] {
			continue
		}
		labelled[s.Control] = true
		if s.x < len(label) && len(line) > 0 && line[len(line)-1].Col+line[len(line)-1].Width+len(label) <= p.width && free == 0 {
			shift = len(label) - s.x
			for i := range line {
				line[i].Col += shift
			}
		}
		from := min(max(s.x+shift-len(label), free), p.width-len(label))
		free = from + len(label)
		line = slices.Concat(cut(line, 0, from), layout.Line{{Col: from, Width: len(label), Text: label, Style: labelStyle}}, cut(line, free, far))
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
		return p.content.controls[p.content.byID[b.ID]].block - p.content.controls[p.content.byID[a.ID]].block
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
