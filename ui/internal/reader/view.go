package reader

import (
	"fmt"
	"slices"
	"strings"

	"cic/session/browser/dom"
	"cic/session/guard"
	"cic/ui/internal/draw"
	"cic/ui/internal/layout"
	"cic/ui/internal/picture"
	"cic/ui/internal/theme"
)

// What the pane lays over the page. Each is reversed, so that it shows without colour too.
var (
	cursorStyle = layout.Style{Colour: layout.Cyan, Attrs: layout.Reverse}
	matchStyle  = layout.Style{Colour: layout.Yellow, Attrs: layout.Reverse}
	labelStyle  = layout.Style{Colour: layout.Yellow, Attrs: layout.Reverse | layout.Bold}
	caretStyle  = layout.Style{Attrs: layout.Reverse}
)

// View implements view.Pane.
func (p *Pane) View(f draw.Frame) (title, note string, lines []string) {
	title = p.Title(f)
	if p.content == nil || p.length() == 0 {
		return title, p.Remark, f.Paragraph(theme.Muted, guard.Text(guard.ShortURLs(p.Advice)))
	}
	labelled := map[*dom.Node]bool{}
	for row := p.top; row < min(p.top+f.H, p.length()); row++ {
		line := p.drawRow(row, f, labelled)
		lines = append(lines, cut(line, 0, f.W).Paint(f.Colour()))
	}
	p.drawImages(lines, f)
	return title, p.note(f), lines
}

// Marked implements view.Marked.
func (p *Pane) Marked() (line int, shown bool) {
	if p.content == nil || p.length() == 0 {
		return 0, false
	}
	return p.row(p.cursor.spot) - p.top, true
}

func (p *Pane) note(f draw.Frame) string {
	position := ""
	if length := p.length(); length > p.height {
		position = fmt.Sprintf("%d%%", min(p.top+p.height, length)*100/length)
	}
	notes := slices.DeleteFunc([]string{p.search.note(f), p.Remark, position}, func(note string) bool { return note == "" })
	if n := p.cursor.control; n != nil && n.URL != "" {
		room := f.W - draw.Width(strings.Join(notes, " · ")) - 5
		notes = append([]string{draw.Cut("→ "+p.target(f, n.URL), room)}, notes...)
	}
	return strings.Join(notes, " · ")
}

// target tells where a link leads.
func (p *Pane) target(f draw.Frame, url string) string {
	here, _, _ := strings.Cut(p.content.Doc.Tab.URL, "#")
	if there, fragment, found := strings.Cut(url, "#"); found && there == here && !strings.Contains(fragment, "=") {
		return guard.Line("#" + fragment)
	}
	return f.Address(url)
}

// drawRow lays the blocks that reach a row over one another.
func (p *Pane) drawRow(row int, f draw.Frame, labelled map[*dom.Node]bool) (drawn layout.Line) {
	for b, origin := range p.origins {
		block, y := p.content.blocks[b], row-origin.line
		if y < 0 || y >= len(block.Lines) {
			continue
		}
		line := slices.Clone(p.visible(b, y))
		if b < p.content.firstOpen {
			for i := range line {
				line[i].Style = layout.Style{Attrs: layout.Faint}
			}
		} else {
			line = p.highlight(line, spot{b, y, 0})
		}
		for i := range line {
			line[i].Col += origin.col
			if !f.FullURLs {
				line[i].Text = withoutQueries(line[i].Text)
			}
		}
		drawn = slices.Concat(cut(drawn, 0, origin.col), line, cut(drawn, origin.col+block.Width, far))
	}
	if p.labels.Showing() {
		drawn = p.drawLabels(drawn, row, labelled)
	}
	return drawn
}

// withoutQueries hides what URLs in a text have after their paths, and keeps the text's width.
func withoutQueries(text string) string {
	if !strings.Contains(text, "://") {
		return text
	}
	if short := guard.ShortURLs(text); short != text {
		return draw.Fit(short, draw.Width(text))
	}
	return text
}

// highlight marks the matches, the cursor, the selection and the caret in a line of a block.
func (p *Pane) highlight(line layout.Line, at spot) layout.Line {
	c := p.content
	// paint takes columns as they are before scrolling.
	paint := func(from, to int, style layout.Style) {
		offset := p.offset(at.block, regionAt(c.line(at.block, at.line), from))
		line = restyle(line, max(0, from-offset), min(to-offset, c.blocks[at.block].Width), style)
	}
	onCursor := at.block == p.cursor.block && at.line == p.cursor.line
	showsCursor := !p.Typing && !p.labels.Showing() && p.selection == nil
	for _, h := range hits(c.line(at.block, at.line), c.texts[at.block][at.line], p.search.needle) {
		if onCursor && h.from == p.cursor.col {
			paint(h.from, h.to, cursorStyle)
			showsCursor = showsCursor && p.cursor.control != nil
		} else {
			paint(h.from, h.to, matchStyle)
		}
	}
	if showsCursor && p.cursor.control != nil {
		line = p.highlightControl(line, at)
	} else if showsCursor && onCursor && c.spanAt(p.cursor.spot).Width > 0 {
		paint(p.cursor.col, p.cursor.col+1, caretStyle)
	}
	if p.selection != nil {
		for _, s := range p.selection.spans(c, at.block, at.line) {
			paint(s.Col, s.Col+s.Width, caretStyle)
		}
	}
	if caret := c.blocks[at.block].Caret; p.Typing && caret != nil && caret.Line == at.line {
		col := caret.Col - p.offset(at.block, caret.Region)
		line = restyle(line, col, col+1, caretStyle)
	}
	return line
}

func regionAt(line layout.Line, col int) int {
	for _, s := range line {
		if !s.Decoration && col >= s.Col && col < s.Col+s.Width {
			return s.Region
		}
	}
	return 0
}

// highlightControl marks the spans of the cursor's control. Of a tall one, it marks only the cursor's line.
func (p *Pane) highlightControl(line layout.Line, at spot) layout.Line {
	n, end := p.cursor.control, -columnGap
	distance := at.line - p.cursor.line
	near := at.block == p.cursor.block && (distance == 0 || distance*distance == 1 && !n.Has(dom.Multiline|dom.Editable))
	for _, s := range slices.Clone(line) {
		switch {
		case s.Control != n:
			end = -columnGap
		case near:
			from := s.Col
			if from-end < columnGap {
				from = end
			}
			end = s.Col + s.Width
			line = restyle(line, from, end, cursorStyle)
		case s.Decoration:
			line = restyle(line, s.Col, s.Col+s.Width, layout.Style{Colour: layout.Cyan, Attrs: layout.Bold})
		}
	}
	return line
}

// cut returns the part of a line from one column up to another.
func cut(line layout.Line, from, to int) (part layout.Line) {
	for _, s := range line {
		if s.Col+s.Width <= from || s.Col >= to {
			continue
		}
		if inside := s.Cut(from, to); inside.Width > 0 {
			part = append(part, inside)
		}
	}
	return part
}

// restyle gives a style to some cells of a line, blank ones too. It never halves a wide character.
func restyle(line layout.Line, from, to int, style layout.Style) layout.Line {
	if from >= to {
		return line
	}
	for _, s := range line {
		if s.Col < from && from < s.Col+s.Width {
			from = s.Col + s.Cut(s.Col, from).Width
		}
		if s.Col < to && to < s.Col+s.Width {
			to = s.Cut(to, s.Col+s.Width).Col
		}
	}
	out, col := cut(line, 0, from), from
	blank := func(upTo int) {
		if upTo > col {
			out = append(out, layout.Span{Col: col, Width: upTo - col, Text: strings.Repeat(" ", upTo-col), Style: style, Decoration: true})
		}
	}
	for _, s := range cut(line, from, to) {
		blank(s.Col)
		struck := s.Style.Attrs & layout.Strike
		s.Style, col = style, s.Col+s.Width
		s.Style.Attrs |= struck
		out = append(out, s)
	}
	blank(to)
	return append(out, cut(line, to, far)...)
}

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

// FieldPlace is the cells, within the pane, of the field under the cursor. They are empty if it is out of sight.
func (p *Pane) FieldPlace(id int64) (place draw.Rect) {
	const leastWidth = 24
	for row := p.top; p.content != nil && row < p.top+p.height; row++ {
		for _, s := range p.stops(row) {
			if s.Node == nil || s.Node.ID != id || s.Control == nil || s.Control.ID != id || place.W == 0 && !s.Decoration {
				continue
			}
			if place.W == 0 {
				place = draw.Rect{X: s.x, Y: row - p.top}
			}
			place.W, place.H = max(place.W, s.x+s.Width-place.X), row-p.top-place.Y+1
		}
	}
	if place.H > 2 { // it has a border above and below
		place.Y, place.H = place.Y+1, place.H-2
	}
	if place.W > 0 {
		place.W = min(max(place.W, leastWidth), p.width)
		place.X = min(place.X, p.width-place.W)
	}
	return place
}

// imagesInSight lists the flow's images that reach into the window, with their places in the pane.
func (p *Pane) imagesInSight(visit func(n *dom.Node, at draw.Rect)) {
	if p.content == nil || p.content.firstOpen > 0 {
		return
	}
	for _, image := range p.content.page.Images {
		at := draw.Rect{X: p.origins[0].col + image.Col, Y: image.Line - p.top, W: image.Width, H: image.Height}
		covered := false
		for b := 1; b < len(p.origins); b++ {
			block := p.content.blocks[b]
			covered = covered || at.Overlaps(draw.Rect{X: p.origins[b].col, Y: p.origins[b].line - p.top, W: block.Width, H: len(block.Lines)})
		}
		if !covered && at.Overlaps(draw.Rect{W: p.width, H: p.height}) {
			visit(image.Node, at)
		}
	}
}

// MissingImage is an image in sight whose pixels have not been asked for, with the cells that it has. It may be nil.
func (p *Pane) MissingImage() (missing *dom.Node, cells picture.Size) {
	p.imagesInSight(func(n *dom.Node, at draw.Rect) {
		if _, asked := p.Images[n.ID]; !asked && missing == nil {
			missing, cells = n, picture.Size{W: at.W, H: at.H}
		}
	})
	return missing, cells
}

// Pictures implements view.Pictured.
func (p *Pane) Pictures(_, height int) (placed []picture.Placed) {
	p.imagesInSight(func(n *dom.Node, at draw.Rect) {
		if image := p.Images[n.ID]; image != nil {
			placed = append(placed, picture.Placed{Image: image, Space: at, Cut: at.Y < 0 || at.Y+at.H > height})
		}
	})
	return placed
}

func (p *Pane) drawImages(lines []string, f draw.Frame) {
	for _, image := range p.Pictures(f.W, f.H) {
		if image.Rendering.Size == (picture.Size{W: image.Space.W, H: image.Space.H}) {
			draw.Over(lines, image.Rendering.Rows, image.Space.X, image.Space.Y)
		}
	}
}
