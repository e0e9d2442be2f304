// Package pager scrolls and searches text of any size. It wraps only the lines on screen.
package pager

import (
	"fmt"
	"slices"
	"strings"

	"cic/ui/internal/display/draw"
	"cic/ui/internal/display/theme"
)

// Pager is ready to use as its zero value.
type Pager struct {
	lines         []Line
	top           position
	width, height int
	query         string
	match         int // the line of the current match, or -1
	atEnd         bool
}

// position is a row of a wrapped line.
type position struct{ line, row int }

// Show replaces the text and goes to its top.
func (v *Pager) Show(lines []Line) { *v = Pager{lines: lines, width: v.width, height: v.height} }

// Refresh replaces the text and stays in place.
func (v *Pager) Refresh(lines []Line) {
	v.lines, v.top = lines, position{line: max(0, min(v.top.line, len(lines)-1))}
}

// Follow replaces the text, and stays at its end if it was there.
func (v *Pager) Follow(lines []Line) {
	follow := v.atEnd || v.height == 0
	v.Refresh(lines)
	if follow {
		v.top.line = max(0, len(lines)-1)
	}
}

// Empty reports whether there is no text.
func (v *Pager) Empty() bool { return len(v.lines) == 0 }

// AtEnd reports whether the last row was in the window when that was last fitted.
func (v *Pager) AtEnd() bool { return v.atEnd }

func (v *Pager) indent(line Line) int {
	indent := len(line.Text) - len(strings.TrimLeft(line.Text, " "))
	if line.Hang {
		indent = draw.Width(line.Text[:line.Head])
	}
	return min(indent, v.width/2)
}

func (v *Pager) rows(line int) []draw.Span {
	return draw.Wrap(v.lines[line].Text, v.width, v.indent(v.lines[line]))
}

// Rows counts the rows that the text takes at a width, up to limit.
func (v *Pager) Rows(width, limit int) int {
	if len(v.lines) >= limit {
		return limit
	}
	sized := Pager{lines: v.lines, width: width}
	count := 0
	for line := 0; line < len(v.lines) && count < limit; line++ {
		count += len(sized.rows(line))
	}
	return min(count, limit)
}

// Move scrolls by rows.
func (v *Pager) Move(rows int) {
	switch far := 1 << 20; {
	case v.Empty():
	case rows <= -far:
		v.top = position{}
	case rows >= far:
		v.top = v.lastTop()
	default:
		v.top = v.step(v.top, rows)
	}
}

func (v *Pager) step(p position, rows int) position {
	p.row += rows
	for p.row < 0 && p.line > 0 {
		p.line--
		p.row += len(v.rows(p.line))
	}
	for count := len(v.rows(p.line)); p.row >= count; count = len(v.rows(p.line)) {
		if p.line == len(v.lines)-1 {
			return position{p.line, count - 1}
		}
		p = position{p.line + 1, p.row - count}
	}
	return position{p.line, max(0, p.row)}
}

// lastTop is the position from which the last row ends up at the bottom.
func (v *Pager) lastTop() position {
	last := len(v.lines) - 1
	return v.step(position{last, len(v.rows(last)) - 1}, 1-max(1, v.height))
}

// Filter returns what is being searched for.
func (v *Pager) Filter() string { return v.query }

// SetFilter searches from the top of the window, whatever the case.
func (v *Pager) SetFilter(query string) {
	from := max(v.top.line, v.match)
	if v.query == "" {
		from = v.top.line
	}
	v.query, v.match = query, from-1
	v.Next(1)
}

// Next goes to the next or the previous line that matches, around the ends.
func (v *Pager) Next(direction int) {
	query, from := strings.ToLower(v.query), v.match
	v.match = -1
	for i := 1; i <= len(v.lines) && query != ""; i++ {
		line := (from + direction*i + 2*len(v.lines)) % len(v.lines)
		if at := strings.Index(strings.ToLower(v.lines[line].Text), query); at >= 0 {
			row := max(0, slices.IndexFunc(v.rows(line), func(s draw.Span) bool { return s.To > at }))
			v.match, v.top = line, v.step(position{line, row}, -v.height/3)
			return
		}
	}
}

// Fit sets the size of the window, and keeps the window within the text.
func (v *Pager) Fit(width, height int) {
	v.width, v.height = width, height
	if v.Empty() {
		return
	}
	last := v.lastTop()
	v.top = v.step(v.top, 0)
	v.atEnd = v.top.line > last.line || v.top.line == last.line && v.top.row >= last.row
	if v.atEnd {
		v.top = last
	}
}

// View draws the window. Call Fit first.
func (v *Pager) View(f draw.Frame) []string {
	var rows []string
	for at := v.top; at.line < len(v.lines) && len(rows) < f.H; at = (position{line: at.line + 1}) {
		line := v.lines[at.line]
		for _, span := range v.rows(at.line)[at.row:] {
			margin := ""
			if span.From > 0 {
				margin = strings.Repeat(" ", v.indent(line))
			}
			head := min(max(line.Head, span.From), span.To)
			rows = append(rows, margin+v.paint(f, line.HeadRole, line.Text[span.From:head])+v.paint(f, line.Role, line.Text[head:span.To]))
		}
	}
	return rows[:min(len(rows), f.H)]
}

func (v *Pager) paint(f draw.Frame, role theme.Role, text string) string {
	query, lower := strings.ToLower(v.query), strings.ToLower(text)
	at := strings.Index(lower, query)
	if query == "" || at < 0 || len(lower) != len(text) {
		return f.Paint(role, text)
	}
	end := at + len(query)
	return f.Paint(role, text[:at]) + f.Paint(theme.Match, text[at:end]) + v.paint(f, role, text[end:])
}

// Note describes the search, or the position in a text that does not fit.
func (v *Pager) Note(f draw.Frame) string {
	switch {
	case v.query != "" && v.match < 0:
		return "/" + f.Safe(v.query) + " · not found"
	case v.query != "":
		return fmt.Sprintf("/%s · line %d", f.Safe(v.query), v.match+1)
	case v.Empty() || v.atEnd && v.top == position{}:
		return ""
	case v.atEnd:
		return "end"
	}
	return fmt.Sprintf("line %d of %d ↓", v.top.line+1, len(v.lines))
}
