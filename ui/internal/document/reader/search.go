package reader

import (
	"fmt"
	"slices"
	"strings"
	"unicode/utf8"

	"cic/session/browser/dom"
	"cic/ui/internal/display/draw"
	"cic/ui/internal/document/layout"
	"cic/ui/internal/widgets/list"
)

// search finds text in place, and controls by their names.
type search struct {
	query string
	// needle is what lines are searched for, in lower case.
	needle string
	// lines holds those that have the needle, in order. Their columns are 0.
	lines []spot
	// controls holds those whose names match.
	controls []ranked
	// began is the window as it was before the search.
	began struct {
		top    int
		cursor mark
	}
}

type ranked struct {
	*control
	score int
}

// searchText is a line's own words in lower case, with one space for each gap.
func searchText(line layout.Line) string {
	var text strings.Builder
	eachWord(line, func(s layout.Span, spaced bool) {
		if spaced {
			text.WriteByte(' ')
		}
		text.WriteString(s.Text)
	})
	return lower(text.String())
}

// eachWord visits the spans that are no decoration. spaced says that something parts one from the last.
func eachWord(line layout.Line, visit func(s layout.Span, spaced bool)) {
	end := -1
	for _, s := range line {
		if !s.Decoration {
			visit(s, end >= 0 && s.Col != end)
			end = s.Col + s.Width
		}
	}
}

// hit is the cells from one column up to another that a match takes.
type hit struct{ from, to int }

// hits finds the needle in a line, given that line's searchText.
func hits(line layout.Line, text, needle string) (found []hit) {
	for start := 0; needle != ""; {
		at := strings.Index(text[start:], needle)
		if at < 0 {
			break
		}
		first := utf8.RuneCountInString(text[:start+at])
		last := first + utf8.RuneCountInString(needle) - 1
		from, _ := cellsOf(line, first)
		_, to := cellsOf(line, last)
		found, start = append(found, hit{from, to}), start+at+len(needle)
	}
	return found
}

// cellsOf finds the cells of one character of a line's searchText.
func cellsOf(line layout.Line, index int) (from, to int) {
	eachWord(line, func(s layout.Span, spaced bool) {
		if spaced {
			index--
		}
		runes := []rune(s.Text)
		switch {
		case spaced && index == -1:
			from, to = s.Col-1, s.Col
		case index >= 0 && index < len(runes):
			from, to = s.Col+draw.Width(string(runes[:index])), s.Col+draw.Width(string(runes[:index+1]))
		}
		index -= len(runes)
	})
	return from, to
}

func (s *search) refresh(c *Content) {
	s.needle, s.lines, s.controls = lower(strings.TrimSpace(s.query)), s.lines[:0], s.controls[:0]
	if s.needle == "" || c == nil {
		return
	}
	for b := c.firstOpen; b < len(c.texts); b++ {
		for y, text := range c.texts[b] {
			if strings.Contains(text, s.needle) {
				s.lines = append(s.lines, spot{b, y, 0})
			}
		}
	}
	words := strings.Fields(s.needle)
	s.rank(c, words, func(name, role string) bool {
		return !slices.ContainsFunc(words, func(word string) bool { return !strings.Contains(name, word) && !strings.HasPrefix(role, word) })
	})
	if s.count() == 0 {
		s.findWrapped(c, words)
	}
	if s.count() == 0 { // scattered letters are the last resort
		s.rank(c, words, func(string, string) bool { return true })
	}
}

func (s *search) count() int { return len(s.lines) + len(s.controls) }

func (s *search) rank(c *Content, words []string, possible func(name, role string) bool) {
	for i := range c.controls {
		control := &c.controls[i]
		if control.block < c.firstOpen || !possible(control.name, control.node.Role) {
			continue
		}
		score, matches := list.Score(control.name, words)
		if !matches {
			const byRole = 300
			score, matches = list.Score(control.name+" "+control.node.Role, words)
			score -= byRole
		}
		if control.name == s.needle {
			score += 100
		}
		if matches {
			s.controls = append(s.controls, ranked{control, score})
		}
	}
}

// findWrapped looks for a phrase that runs from one line into the next, and then searches for its first part.
func (s *search) findWrapped(c *Content, words []string) {
	for split := len(words) - 1; split > 0 && len(s.lines) == 0; split-- {
		head, tail := strings.Join(words[:split], " "), strings.Join(words[split:], " ")
		for b := c.firstOpen; b < len(c.texts); b++ {
			for y := 1; y < len(c.texts[b]); y++ {
				if strings.Contains(c.texts[b][y-1], head) && strings.Contains(c.texts[b][y], tail) {
					s.lines, s.needle = append(s.lines, spot{b, y - 1, 0}), head
				}
			}
		}
	}
}

// Filter implements overlay.Filterable.
func (p *Pane) Filter() string { return p.search.query }

// Len is 0 if the search has found nothing.
func (p *Pane) Len() int { return p.search.count() }

// SetFilter searches, and puts the cursor on the best match. Ending the search leaves the cursor where it is.
func (p *Pane) SetFilter(query string) {
	if p.content != nil && p.search.query == "" {
		p.search.began.top, p.search.began.cursor = p.top, p.mark(p.cursor)
	}
	p.search.query = query
	p.search.refresh(p.content)
	if p.search.needle == "" || p.content == nil {
		return
	}
	p.places.settle()
	p.search.goBack(&p.window)
	if len(p.search.controls) > 0 {
		best := p.bestOf(p.search.controls, p.places.form)
		p.jump(best.cursor())
		// An editor with no name is known by its text, and is entered at the match.
		if best.node.Name == "" && p.content.IsEditor(best.node) && len(p.search.lines) > 0 {
			if match := p.search.matchFrom(&p.window, spot{best.block, best.line, -1}, 1); match.control == best.node {
				p.jump(match)
			}
		}
	} else if len(p.search.lines) > 0 {
		p.jump(p.search.matchFrom(&p.window, spot{p.cursor.block, p.cursor.line, -1}, 1))
	}
}

// goBack returns to where the search began.
func (s *search) goBack(w *window) {
	m := s.began.cursor
	w.scrollTo(s.began.top)
	if m.control != nil {
		if c, found := w.content.same(m.control); found {
			w.cursor = c.cursor()
			return
		}
	}
	if at, found := w.content.locate(m); found && at.block >= w.content.firstOpen {
		w.cursor = cursor{spot: at}
		return
	}
	w.restOnText(w.top)
}

// Abandon implements overlay.Finder.
func (p *Pane) Abandon() {
	if p.content != nil && p.search.query != "" {
		p.search.goBack(&p.window)
	}
	p.SetFilter("")
}

// OnControl implements overlay.Finder.
func (p *Pane) OnControl() bool { return p.cursor.control != nil }

// EnterHint implements overlay.Finder.
func (p *Pane) EnterHint() string {
	switch {
	case p.Len() == 0:
		return ""
	case p.cursor.control == nil:
		return "go there"
	}
	return p.Hooks.EnterHint()
}

// Next goes to the next or the previous match, around the ends.
func (p *Pane) Next(direction int) {
	if p.content != nil && p.Len() > 0 {
		p.places.settle()
		p.jump(p.search.matchFrom(&p.window, p.cursor.spot, direction))
	}
}

// matchFrom finds the nearest match past a spot, in text or in the name of a control other than the cursor's.
func (s *search) matchFrom(w *window, from spot, direction int) cursor {
	c, lines := w.content, s.lines
	var matches []cursor
	for _, r := range s.controls {
		matches = append(matches, r.cursor())
	}
	at, _ := slices.BinarySearchFunc(lines, spot{from.block, from.line, 0}, spot.compare)
	// Only the lines around the spot, and the two ends, can hold the next match.
	for _, i := range []int{0, at - 2, at - 1, at, at + 1, at + 2, len(lines) - 1} {
		if i < 0 || i >= len(lines) {
			continue
		}
		line := lines[i]
		for _, h := range hits(c.line(line.block, line.line), c.texts[line.block][line.line], s.needle) {
			line.col = h.from
			matches = append(matches, cursor{line, c.spanAt(line).Control})
		}
	}
	slices.SortFunc(matches, func(a, b cursor) int { return a.compare(b.spot) * direction })
	for _, match := range matches {
		atCursor := match.control != nil && match.control == w.cursor.control
		again := atCursor && from.col >= 0 && !match.control.Has(dom.Multiline)
		if match.compare(from)*direction > 0 && !again {
			return match
		}
	}
	return matches[0]
}

func (s *search) note(f draw.Frame) string {
	switch {
	case s.query == "":
		return ""
	case s.count() == 0:
		return "/" + f.Safe(s.query) + " · not found"
	}
	return fmt.Sprintf("/%s · %d found", f.Safe(s.query), max(len(s.lines), len(s.controls)))
}
