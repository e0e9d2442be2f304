package reader

import (
	"slices"
	"strings"

	"cic/session/browser/dom"
	"cic/session/guard"
	"cic/ui/internal/display/draw"
	"cic/ui/internal/document/layout"
	"cic/ui/internal/widgets/labels"
)

// What the pane lays over the page. Each is reversed, so that it shows without colour too.
var (
	cursorStyle = layout.Style{Colour: layout.Cyan, Attrs: layout.Reverse}
	matchStyle  = layout.Style{Colour: layout.Yellow, Attrs: layout.Reverse}
	labelStyle  = layout.Style{Colour: layout.Yellow, Attrs: layout.Reverse | layout.Bold}
	caretStyle  = layout.Style{Attrs: layout.Reverse}
)

// painter draws the rows of one frame, with all that the pane lays over the page.
type painter struct {
	*viewport
	frame     draw.Frame
	typing    bool
	needle    string
	selection *selection
	// suggestion is the active row of the page's list, or nil.
	suggestion *dom.Node
	labels     *labels.Set[*dom.Node]
	// labelled holds the controls whose labels have been drawn.
	labelled map[*dom.Node]bool
}

// drawRow lays the blocks that reach a row over one another.
func (p *painter) drawRow(row int) (drawn layout.Line) {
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
			if !p.frame.FullURLs && (p.frame.Masked || !p.content.Options.ShortURLs) {
				line[i].Text = withoutQueries(line[i].Text)
			}
		}
		drawn = slices.Concat(cut(drawn, 0, origin.col), line, cut(drawn, origin.col+block.Width, far))
	}
	if p.labels.Showing() {
		drawn = p.drawLabels(drawn, row)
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
func (p *painter) highlight(line layout.Line, at spot) layout.Line {
	c := p.content
	// paint takes columns as they are before scrolling.
	paint := func(from, to int, style layout.Style) {
		offset := p.offset(at.block, regionAt(c.line(at.block, at.line), from))
		line = restyle(line, max(0, from-offset), min(to-offset, c.blocks[at.block].Width), style)
	}
	onCursor := at.block == p.cursor.block && at.line == p.cursor.line
	showsCursor := !p.typing && !p.labels.Showing() && p.selection == nil
	for _, h := range hits(c.line(at.block, at.line), c.texts[at.block][at.line], p.needle) {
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
	if caret := c.blocks[at.block].Caret; p.typing && caret != nil && caret.Line == at.line {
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
func (p *painter) highlightControl(line layout.Line, at spot) layout.Line {
	n, end := p.cursor.control, -columnGap
	distance := at.line - p.cursor.line
	isTall := n.Has(dom.Multiline|dom.Editable) || n.Role == "listbox"
	adjacent := distance*distance == 1 && !isTall
	near := at.block == p.cursor.block && (distance == 0 || adjacent)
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

// highlightSuggestion marks the spans of the active row.
func (p *painter) highlightSuggestion(line layout.Line) layout.Line {
	active := p.suggestion
	from, to := far, 0
	for _, s := range line {
		if active != nil && inside(s.Node, active) {
			from, to = min(from, s.Col), s.Col+s.Width
		}
	}
	return restyle(line, from, to, cursorStyle)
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
