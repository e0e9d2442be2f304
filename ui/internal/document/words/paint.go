package words

import (
	"image"
	"image/color"
	"slices"
	"strings"

	"github.com/charmbracelet/x/ansi"

	"cic/session/browser/dom"
	"cic/ui/internal/display/picture"
	"cic/ui/internal/display/theme"
)

// Mark is cells in one of the cockpit's own colours.
type Mark struct {
	Cells image.Rectangle
	Role  theme.Role
	// Label, if set, is written before the cells, which keep their look. Give labels from right to left.
	Label string
}

// marked is a cell as it is painted.
type marked struct {
	cell
	mark *Mark
}

// Paint draws the picture with the words over it. Later marks lie over earlier ones.
func (s *Sheet) Paint(t *theme.Theme, blocks picture.Rendering, marks []Mark) (rows []string) {
	papers, line := s.papers(blocks), make([]marked, s.Cells.X)
	for y := range s.Cells.Y {
		for x := range line {
			line[x] = marked{cell: *s.at(x, y)}
		}
		for i := range marks {
			if marks[i].Cells.Min.Y == y {
				applyMark(line, &marks[i])
			}
		}
		mendWide(line)
		var out []byte
		for x := 0; x < len(line); {
			first, end := line[x], x
			var text strings.Builder
			for ; end < len(line) && line[end].run == first.run && line[end].mark == first.mark; end++ {
				text.WriteString(line[end].text)
			}
			switch {
			case first.mark != nil:
				out = append(out, t.Paint(first.mark.Role, text.String())...)
			case first.run == nil:
				out = blocks.AppendBlocks(out, y, x, end)
			default:
				out = appendWords(out, blocks.For, first.run, papers(first, x, y), text.String())
			}
			x = end
		}
		rows = append(rows, string(out))
	}
	return rows
}

func applyMark(line []marked, mark *Mark) {
	from, to := mark.Cells.Min.X, min(mark.Cells.Max.X, len(line))
	if mark.Label == "" {
		for x := from; x < to; x++ {
			if line[x].mark = mark; line[x].run == nil {
				line[x].text = " "
			}
		}
		return
	}
	// A label hides no words: those after it move along, as far as the nearest free cells.
	isFree := func(c marked) bool { return c.mark == nil && (c.run == nil || c.run.node == nil) }
	for _, letter := range mark.Label {
		label := marked{cell{text: string(letter)}, mark}
		if from > 0 && isFree(line[from-1]) && len(mark.Label) == 1 {
			line[from-1] = label
			return
		}
		if from >= len(line) {
			return
		}
		free := slices.IndexFunc(line[from:], isFree)
		if free < 0 {
			free = len(line) - 1 - from
		}
		copy(line[from+1:], line[from:from+free])
		line[from] = label
		from++
	}
}

// mendWide blanks what is left of a wide character whose other half has been written over.
func mendWide(line []marked) {
	for x := 0; x < len(line); x++ {
		c := &line[x]
		if c.run == nil || len(c.text) == 1 {
			continue
		}
		roomAfter := x+1 < len(line) && line[x+1].run == c.run && line[x+1].text == ""
		switch width := ansi.StringWidth(c.text); {
		case width == 1:
		case width == 2 && roomAfter:
			x++
			line[x].mark = c.mark
		default:
			c.text = " "
		}
	}
}

func appendWords(out []byte, terminal picture.Terminal, r *run, paper color.RGBA, text string) []byte {
	out = append(out, "\x1b[0"...)
	for _, attribute := range []struct {
		applies bool
		code    string
	}{{r.style.Bold, ";1"}, {r.style.Italic, ";3"}, {r.control != nil && r.own, ";4"}, {r.style.Strike, ";9"}} {
		if attribute.applies {
			out = append(out, attribute.code...)
		}
	}
	if terminal.Colours > 0 {
		out = terminal.AppendColour(append(out, ";38"...), theme.LegibleOn(paper, rgb(r.style.Color)))
		out = terminal.AppendColour(append(out, ";48"...), paper)
	} else if terminal.Shade(paper) > 127 { // like the shades around it
		out = append(out, ";7"...)
	}
	return append(append(append(out, 'm'), text...), ansi.ResetStyle...)
}

func rgb(c dom.Color) color.RGBA {
	return color.RGBA{uint8(c >> 24), uint8(c >> 16), uint8(c >> 8), 0xff}
}

func distance(a, b color.RGBA) int {
	apart := func(a, b uint8) int { return int(max(a, b) - min(a, b)) }
	return apart(a.R, b.R) + apart(a.G, b.G) + apart(a.B, b.B)
}

// papers returns the function that finds the colour behind some words. That is the page's own if the picture has it
// there. Over an image or under a veil, it is the picture's colour that is least like the ink.
func (s *Sheet) papers(blocks picture.Rendering) func(c marked, x, y int) color.RGBA {
	// alike allows for the blur of the words themselves.
	const alike = 75
	known := map[*piece]color.RGBA{}
	return func(c marked, x, y int) color.RGBA {
		first := c.owner.runs[0]
		if c.run.paper != first.paper {
			return rgb(c.run.paper)
		}
		paper, found := known[c.owner]
		if found {
			return paper
		}
		named, ink := rgb(first.paper), rgb(first.style.Color)
		area := s.cellsOf(c.owner.box).Inset(-1).Union(image.Rect(x, y, x+1, y+1)).Intersect(s.bounds())
		paper = ink
		for i := 0; i < 2*area.Dx()*area.Dy() && paper != named; i++ {
			if pixel := blocks.Pixel(area.Min.X+i%area.Dx(), 2*area.Min.Y+i/area.Dx()); distance(pixel, named) < alike {
				paper = named
			} else if distance(pixel, ink) > distance(paper, ink) {
				paper = pixel
			}
		}
		known[c.owner] = paper
		return paper
	}
}
