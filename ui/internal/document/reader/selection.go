package reader

import (
	"slices"
	"strings"
	"unicode"

	"github.com/rivo/uniseg"

	"cic/session/browser/dom"
	"cic/ui/internal/document/layout"
)

// selection is the text between two cells of one block. It takes in only what belongs to the element around both, so a
// sidebar that shares its lines stays out.
type selection struct {
	anchor, head spot
	wholeLines   bool
}

func (s *selection) ends() (first, last spot) {
	first, last = s.anchor, s.head
	if first.compare(last) > 0 {
		first, last = last, first
	}
	if s.wholeLines {
		first.col, last.col = 0, far
	}
	return first, last
}

func isBlock(n *dom.Node) bool {
	return n.Tag != "" && !strings.HasPrefix(n.Style.Display, "inline") && n.Style.Display != "contents"
}

func isCode(n *dom.Node) bool {
	return n.Style.Monospace && n.Style.WhiteSpace != "normal" && n.Style.WhiteSpace != "nowrap"
}

// holder is the nearest block around both ends.
func (s *selection) holder(c *Content) *dom.Node {
	head := c.spanAt(s.head).Node
	return ancestor(c.spanAt(s.anchor).Node, func(n *dom.Node) bool { return isBlock(n) && inside(head, n) })
}

// spans returns the selected part of a line.
func (s *selection) spans(c *Content, block, line int) (spans layout.Line) {
	first, last := s.ends()
	if block != first.block || line < first.line || line > last.line {
		return nil
	}
	from, to, holder := 0, far, s.holder(c)
	if line == first.line {
		from = first.col
	}
	if line == last.line {
		to = last.col + 1
		if at := c.spanAt(last); at.Width > 0 { // to the end of a wide character
			to = max(to, at.Cut(to, far).Col)
		}
	}
	return slices.DeleteFunc(cut(c.line(block, line), from, to), func(s layout.Span) bool {
		outside := holder != nil && s.Node != nil && !inside(s.Node, holder)
		return s.Decoration || s.Node == nil || outside
	})
}

// text joins wrapped lines again, and keeps the lines of code.
func (s *selection) text(c *Content) string {
	var out strings.Builder
	first, last := s.ends()
	var before layout.Span
	beforeLine := first.line
	for line := first.line; line <= last.line; line++ {
		for _, span := range s.spans(c, first.block, line) {
			switch gap := span.Col - before.Col - before.Width; {
			case before.Node == nil:
			case line == beforeLine && isCode(span.Node):
				out.WriteString(strings.Repeat(" ", max(0, gap)))
			case line == beforeLine:
				out.WriteString(strings.Repeat(" ", max(0, min(gap, 1))))
			case !isCode(span.Node) && ancestor(span.Node, isBlock) == ancestor(before.Node, isBlock):
				out.WriteByte(' ')
			default:
				out.WriteString(strings.Repeat("\n", line-beforeLine))
			}
			out.WriteString(span.Text)
			before, beforeLine = span, line
		}
	}
	return out.String()
}

// StartSelection begins one at the cursor, and reports false if there is no text there.
func (p *Pane) StartSelection(wholeLines bool) bool {
	if p.content == nil {
		return false
	}
	characters := p.content.characters(p.cursor.block, p.cursor.line)
	if len(characters) == 0 {
		return false
	}
	at := characters[max(0, slices.IndexFunc(characters, func(c character) bool { return c.col >= p.cursor.col }))].spot
	p.places.settle()
	p.selection = &selection{at, at, wholeLines}
	return true
}

// Selecting reports whether a selection is being made.
func (p *Pane) Selecting() bool { return p.selection != nil }

// EndSelection returns the selected text.
func (p *Pane) EndSelection() (text string) {
	if p.selection != nil {
		text = p.selection.text(p.content)
	}
	p.selection = nil
	return text
}

// character is one cell of text, or two.
type character struct {
	spot
	blank bool
	// starts and ends are set for the first and the last character of a word.
	starts, ends bool
}

func (c *Content) characters(block, line int) (all []character) {
	eachWord(c.line(block, line), func(s layout.Span, spaced bool) {
		col := s.Col
		for clusters := uniseg.NewGraphemes(s.Text); clusters.Next(); spaced = false {
			blank := unicode.IsSpace(clusters.Runes()[0])
			afterBlank := len(all) == 0 || all[len(all)-1].blank
			starts := !blank && (spaced || afterBlank)
			if len(all) > 0 && !blank && !starts {
				all[len(all)-1].ends = false
			}
			all = append(all, character{spot{block, line, col}, blank, starts, !blank})
			col += clusters.Width()
		}
	})
	return all
}

// Extend moves the selection's free end by one of vi's keys: h j k l w b e 0 $, and o for the other end.
func (p *Pane) Extend(key string) {
	s := p.selection
	if s == nil {
		return
	}
	all := func(character) bool { return true }
	// The line's ends are those of this column of the page.
	block := ancestor(p.content.spanAt(s.head).Node, isBlock)
	here := slices.DeleteFunc(p.content.characters(s.head.block, s.head.line), func(c character) bool {
		return block != nil && !inside(p.content.spanAt(c.spot).Node, block)
	})
	switch key {
	case "o":
		s.anchor, s.head = s.head, s.anchor
	case "v", "V":
		s.wholeLines = key == "V"
	case "0", "home":
		s.head = here[0].spot
	case "$", "end":
		s.head = here[len(here)-1].spot
	case "l", "right":
		s.head = p.content.nextCharacter(s.head, 1, all)
	case "h", "left":
		s.head = p.content.nextCharacter(s.head, -1, all)
	case "w":
		s.head = p.content.nextCharacter(s.head, 1, func(c character) bool { return c.starts })
	case "e":
		s.head = p.content.nextCharacter(s.head, 1, func(c character) bool { return c.ends })
	case "b":
		s.head = p.content.nextCharacter(s.head, -1, func(c character) bool { return c.starts })
	case "j", "down":
		s.head = p.content.nextLine(s.head, 1)
	case "k", "up":
		s.head = p.content.nextLine(s.head, -1)
	}
	p.cursor = cursor{spot: s.head}
	p.reveal()
}

func (c *Content) nextCharacter(from spot, direction int, wanted func(character) bool) spot {
	for line := from.line; line >= 0 && line < len(c.blocks[from.block].Lines); line += direction {
		characters := c.characters(from.block, line)
		if direction < 0 {
			slices.Reverse(characters)
		}
		for _, k := range characters {
			if k.compare(from)*direction > 0 && wanted(k) {
				return k.spot
			}
		}
	}
	return from
}

// nextLine goes to the next line that has text in the same column of the page.
func (c *Content) nextLine(from spot, direction int) spot {
	box := ancestor(c.spanAt(from).Node, isBlock)
	if box == nil {
		return from
	}
	for line := from.line + direction; line >= 0 && line < len(c.blocks[from.block].Lines); line += direction {
		characters := slices.DeleteFunc(c.characters(from.block, line), func(k character) bool {
			other := ancestor(c.spanAt(k.spot).Node, isBlock)
			return other == nil || other.Box.X > box.Box.X+box.Box.W || other.Box.X+other.Box.W < box.Box.X
		})
		if len(characters) > 0 {
			return nearestCharacter(characters, from.col)
		}
	}
	return from
}

func nearestCharacter(characters []character, col int) spot {
	distance := func(c character) int { return max(c.col-col, col-c.col) }
	return slices.MinFunc(characters, func(a, b character) int { return distance(a) - distance(b) }).spot
}
