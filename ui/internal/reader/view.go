package reader

import (
	"fmt"
	"slices"
	"strings"

	"cic/session/browser/dom"
	"cic/session/guard"
	"cic/ui/internal/draw"
	"cic/ui/internal/layout"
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
		lines = append(lines, cut(line, 0, f.W).Paint(f.Theme, f.Links))
	}
	p.drawImages(lines, p.Images)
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
func (w *window) target(f draw.Frame, url string) string {
	here, _, _ := strings.Cut(w.content.Doc.Tab.URL, "#")
	if there, fragment, found := strings.Cut(url, "#"); found && there == here && !strings.Contains(fragment, "=") {
		return guard.Line("#" + fragment)
	}
	return f.Address(url)
}

// drawRow lays the blocks that reach a row over one another.
func (p *Pane) drawRow(row int, f draw.Frame, labelled map[*dom.Node]bool) (drawn layout.Line) {
	for b, origin := range p.origins {
		block, y := p.content.blocks[b], row-origin.line
		if !p.shows(b, row, noBlock) {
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
		line = append(line, p.scrollBar(b, row)...)
		for i := range line {
			line[i].Col += origin.col
			// The layout shortens URLs too, but not those being edited, and only once it has run again.
			if !f.FullURLs && (f.Masked || !p.content.Options.ShortURLs) {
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
	} else if s := c.spanAt(p.cursor.spot); showsCursor && onCursor && s.Fold {
		paint(s.Col, s.Col+s.Width, cursorStyle)
	} else if showsCursor && onCursor && s.Width > 0 {
		paint(p.cursor.col, p.cursor.col+1, caretStyle)
	}
	if p.selection != nil {
		for _, s := range p.selection.spans(c, at.block, at.line) {
			paint(s.Col, s.Col+s.Width, caretStyle)
		}
	}
	line = p.highlightSuggestion(line)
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
func (w *window) highlightControl(line layout.Line, at spot) layout.Line {
	n, end := w.cursor.control, -columnGap
	distance := at.line - w.cursor.line
	near := at.block == w.cursor.block && (distance == 0 || distance*distance == 1 && !n.Has(dom.Multiline|dom.Editable))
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

// FieldPlace is the cells, within the pane, of the field under the cursor. They are empty if it is out of sight, and
// otherwise widened to leastWidth.
func (w *window) FieldPlace(id int64, leastWidth int) (place draw.Rect) {
	for row := w.top; w.content != nil && row < w.top+w.height; row++ {
		for _, s := range w.stops(row) {
			if s.Node == nil || s.Node.ID != id || s.Control == nil || s.Control.ID != id || place.W == 0 && !s.Decoration {
				continue
			}
			if place.W == 0 {
				place = draw.Rect{X: s.x, Y: row - w.top}
			}
			place.W, place.H = max(place.W, s.x+s.Width-place.X), row-w.top-place.Y+1
		}
	}
	if place.W > 0 {
		place.W = min(max(place.W, leastWidth), w.width)
		place.X = min(place.X, w.width-place.W)
	}
	return place
}
