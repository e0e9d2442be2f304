package layout

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"cic/session/browser/dom"
	"cic/session/guard"
)

func blocksOf(p *Page) (blocks []*Block) {
	for _, part := range p.Parts {
		blocks = append(blocks, part.Block)
	}
	return blocks
}

func spansOf(p *Page) (spans []Span) {
	for _, block := range blocksOf(p) {
		spans = append(spans, slices.Concat(block.Lines...)...)
	}
	return spans
}

func textOf(b *Block) string {
	var lines []string
	for i := range b.Lines {
		lines = append(lines, strings.TrimRight(b.Visible(i, nil).String(), " "))
	}
	return strings.Join(lines, "\n")
}

// checkCells fails if a line is too wide, wherever its regions are scrolled to, or if its spans are not what they say.
func checkCells(t testing.TB, p *Page, width int) {
	t.Helper()
	for _, block := range blocksOf(p) {
		for _, offset := range []int{0, 3, 1 << 20} {
			offsets := slices.Repeat([]int{offset}, len(block.Regions))
			for i := range block.Lines {
				if problem := lineProblem(block.Visible(i, offsets), min(width, block.Width)); problem != "" {
					t.Fatalf("line %d %s:\n%s", i, problem, textOf(block))
				}
			}
		}
	}
}

func lineProblem(line Line, width int) string {
	end := 0
	for _, s := range line {
		switch {
		case s.Col < end:
			return fmt.Sprintf("has %q on top of another span", s.Text)
		case s.Width != cells(s.Text):
			return fmt.Sprintf("takes %q for %d cells", s.Text, s.Width)
		case guard.Line(s.Text) != s.Text:
			return fmt.Sprintf("has the unsafe text %q", s.Text)
		}
		end = s.Col + s.Width
	}
	if end > width {
		return fmt.Sprintf("is %d cells wide, of %d", end, width)
	}
	return ""
}

// checkContent fails unless each word that can be seen appears once, and each control can be reached. It expects every
// run of text in an element of its own.
func checkContent(t testing.TB, p *Page, root *dom.Node) {
	t.Helper()
	shown, reached := map[*dom.Node]string{}, map[*dom.Node]bool{}
	for _, s := range spansOf(p) {
		reached[s.Control] = true
		if !s.Decoration {
			shown[s.Node] += s.Text
		}
	}
	letters := func(text string) string { return strings.Join(strings.Fields(safe(text)), "") }
	var visit func(n *dom.Node)
	visit = func(n *dom.Node) {
		switch {
		case n.Has(dom.Unseen):
			return
		case n.Tag == "" && letters(n.Text) != "" && letters(shown[n.Parent]) != letters(n.Text):
			t.Fatalf("%q is shown as %q:\n%s", n.Text, shown[n.Parent], textOf(&p.Block))
		case isControl(n) && !reached[n] && !passesClicksOn(n) && !isBlank(n):
			t.Fatalf("the %s %q cannot be reached:\n%s", n.Role, n.Name, textOf(&p.Block))
		}
		for _, child := range n.Children {
			visit(child)
		}
	}
	visit(root)
}
