// Package words writes a page's own words over its picture of half-blocks, where the browser drew them. It does no I/O.
//
// A cell is wider than most letters, so a text takes the free cells to its right, and ends in … where those run out.
package words

import (
	"image"
	"strings"

	"github.com/rivo/uniseg"

	"cic/session/browser"
	"cic/session/browser/dom"
	"cic/session/guard"
)

// Options say what the words are laid over.
type Options struct {
	// Window is the size of what the picture shows, in the page's pixels, and Cells that of the picture.
	Window, Cells image.Point
	ShortURLs     bool
}

// Sheet is the words that are in sight, cell by cell.
type Sheet struct {
	Options
	cells []cell
}

type cell struct {
	// text is one character. It is empty where the picture shows, and in the second half of a wide character.
	text string
	// run is set in the cells of a text, and index counts the characters before this one in it, spaces apart.
	run   *run
	index int
	// owner has the cell, whether or not it has written in it.
	owner *piece
}

// Lay places the words of what the window shows.
func Lay(doc *browser.Document, options Options) *Sheet {
	s := &Sheet{Options: options, cells: make([]cell, options.Cells.X*options.Cells.Y)}
	pieces := gather(doc.Root, image.Pt(doc.Viewport.X, doc.Viewport.Y), image.Rectangle{Max: options.Window})
	// Those of one depth claim their places before any of them spreads.
	for len(pieces) > 0 {
		count := 1
		for count < len(pieces) && !pieces[count].cover && !pieces[0].cover {
			count++
		}
		places := make([]image.Rectangle, count)
		for i, p := range pieces[:count] {
			places[i] = s.claim(p)
		}
		for i, p := range pieces[:count] {
			s.write(p, places[i])
		}
		for _, p := range pieces[:count] {
			s.hideBlur(p)
		}
		pieces = pieces[count:]
	}
	return s
}

func (s *Sheet) bounds() image.Rectangle { return image.Rectangle{Max: s.Cells} }

func (s *Sheet) at(x, y int) *cell { return &s.cells[y*s.Cells.X+x] }

// cellsOf rounds a box to the nearest edges of cells.
func (s *Sheet) cellsOf(box image.Rectangle) image.Rectangle {
	round := func(p image.Point) image.Point {
		return image.Pt((2*p.X*s.Cells.X+s.Window.X)/(2*s.Window.X), (2*p.Y*s.Cells.Y+s.Window.Y)/(2*s.Window.Y))
	}
	return image.Rectangle{round(box.Min), round(box.Max)}
}

func (s *Sheet) each(area image.Rectangle, do func(*cell)) {
	area = area.Intersect(s.bounds())
	for y := area.Min.Y; y < area.Max.Y; y++ {
		for x := area.Min.X; x < area.Max.X; x++ {
			do(s.at(x, y))
		}
	}
}

// isFree reports whether no other text has any of the cells.
func (s *Sheet) isFree(area image.Rectangle, p *piece) bool {
	free := true
	s.each(area, func(c *cell) {
		blanked := c.run != nil && c.run.node == nil
		takeable := c.owner == nil || c.owner == p || c.owner.bare != nil
		free = free && (takeable || blanked)
	})
	return free
}

// claim gives a piece the cells of its box. A line whose row is taken goes to the next.
func (s *Sheet) claim(p *piece) image.Rectangle {
	seen := p.box.Intersect(p.clip)
	place := s.cellsOf(image.Rect(seen.Min.X, p.box.Min.Y, seen.Max.X, p.box.Max.Y))
	if p.cover {
		s.each(s.cellsOf(seen), func(c *cell) { *c = cell{} })
		return place
	}
	place.Max.X = max(place.Max.X, place.Min.X+1)
	if !p.wraps || place.Empty() {
		place.Min.Y = (seen.Min.Y + seen.Max.Y) * s.Cells.Y / (2 * s.Window.Y)
		place.Max.Y = place.Min.Y + 1
	}
	firstRow := image.Rect(place.Min.X+1, place.Min.Y, max(place.Min.X+2, place.Max.X-1), place.Min.Y+1)
	if p.bare == nil && !s.isFree(firstRow, p) && s.isFree(firstRow.Add(image.Pt(0, 1)), p) {
		place.Min.Y++
		place.Max.Y = max(place.Max.Y, place.Min.Y+1)
	}
	s.each(place.Intersect(s.roomOf(p)), func(c *cell) {
		if c.owner == nil || c.owner.bare != nil && p.bare == nil {
			c.owner = p
		}
	})
	return place
}

// roomOf is the rows that a piece may use.
func (s *Sheet) roomOf(p *piece) image.Rectangle {
	if !p.wraps {
		return s.bounds()
	}
	clip := s.cellsOf(p.clip)
	return image.Rect(0, clip.Min.Y, s.Cells.X, clip.Max.Y).Intersect(s.bounds())
}

// letter is one character, or a line break.
type letter struct {
	cell
	width int
}

func (s *Sheet) lettersOf(p *piece) (letters []letter) {
	for i := range p.runs {
		r := &p.runs[i]
		text, index := r.text, 0
		if s.ShortURLs {
			text = guard.ShortURLs(text)
		}
		for rest, state := guard.Text(text), -1; rest != "" && len(letters) < 2*len(s.cells); {
			l := letter{cell: cell{run: r, index: index, owner: p}}
			l.text, rest, l.width, state = uniseg.FirstGraphemeClusterInString(rest, state)
			kept := keepsLines(r.style) && p.wraps
			switch blank := strings.TrimSpace(l.text) == ""; {
			case !blank:
				index += len([]rune(l.text))
			case kept && l.text == "\n":
			case !kept && (len(letters) == 0 || letters[len(letters)-1].text == " "):
				continue
			default:
				l.text, l.width = " ", 1
			}
			if l.width > 0 || l.text == "\n" {
				letters = append(letters, l)
			}
		}
	}
	for len(letters) > 0 && strings.TrimSpace(letters[len(letters)-1].text) == "" {
		letters = letters[:len(letters)-1]
	}
	return letters
}

// wrap breaks at spaces, or within a word that is longer than a line.
func wrap(letters []letter, width int) (lines [][]letter) {
	for len(letters) > 0 {
		end, used, space := 0, 0, 0
		for ; end < len(letters) && letters[end].text != "\n" && used+letters[end].width <= width; end++ {
			if used += letters[end].width; letters[end].text == " " {
				space = end
			}
		}
		next := end
		switch {
		case end == len(letters):
		case strings.TrimSpace(letters[end].text) == "":
			next++
		case space > 0:
			end, next = space, space+1
		case end == 0:
			next++
		}
		lines, letters = append(lines, letters[:end]), letters[next:]
	}
	return lines
}

// spread widens a place until the letters fit: to the right, a little to the left, and then by a row.
func (s *Sheet) spread(p *piece, place image.Rectangle, letters []letter) image.Rectangle {
	// A cell stays free before the next text.
	const gap, mostLeft = 1, 3
	fits := func() bool { return len(wrap(letters, place.Dx())) <= place.Dy() }
	columnsFree := func(from, to int) bool { return s.isFree(image.Rect(from, place.Min.Y, to, place.Max.Y), p) }
	if place.Dx() > 1 && !columnsFree(place.Min.X-gap, place.Min.X+1) {
		place.Min.X++
	}
	for !fits() && place.Max.X < s.Cells.X && columnsFree(place.Max.X, place.Max.X+1+gap) {
		place.Max.X++
	}
	roomOnLeft := func() bool { return place.Min.X > 0 && columnsFree(place.Min.X-1-gap, place.Min.X) }
	for left := 0; left < mostLeft && !fits() && roomOnLeft(); left++ {
		place.Min.X--
	}
	below := image.Rect(place.Min.X, place.Max.Y, place.Max.X, place.Max.Y+1)
	needsRow := (p.wraps || place.Dx() > leastWrapped) && !fits()
	if needsRow && below.In(s.roomOf(p)) && s.isFree(below, p) {
		place.Max.Y++
	}
	return place
}

// leastWrapped is the width under which a single line is rather cut than continued below.
const leastWrapped = 12

func (s *Sheet) write(p *piece, box image.Rectangle) {
	letters := s.lettersOf(p)
	if len(letters) == 0 {
		return
	}
	room := s.roomOf(p)
	put := func(x, y int, c cell) {
		if image.Pt(x, y).In(room) && s.isFree(image.Rect(x, y, x+1, y+1), p) {
			*s.at(x, y) = c
		}
	}
	place := s.spread(p, box, letters)
	lines := wrap(letters, place.Dx())
	if len(lines) > place.Dy() {
		lines = cutShort(lines, place.Size())
	}
	for row, line := range lines {
		x, y := place.Min.X, place.Min.Y+row
		for _, l := range line {
			if whole := image.Rect(x, y, x+l.width, y+1); whole.In(room) && s.isFree(whole, p) {
				put(x, y, l.cell)
				l.text = ""
				for more := 1; more < l.width; more++ {
					put(x+more, y, l.cell)
				}
			}
			x += l.width
		}
	}
}

// hideBlur blanks the cells in which the picture has a piece's words too.
func (s *Sheet) hideBlur(p *piece) {
	if len(p.runs) == 0 {
		return
	}
	// Rounding then takes in each row that the letters reach well into.
	margin := image.Pt(0, s.Window.Y/s.Cells.Y/4)
	area := s.cellsOf(image.Rectangle{p.box.Min.Sub(margin), p.box.Max.Add(margin)}.Intersect(p.clip))
	blank := &run{style: &dom.Style{}, paper: p.runs[0].paper}
	s.each(area, func(c *cell) {
		if c.run == nil && (c.owner == nil || c.owner == p) {
			*c = cell{text: " ", run: blank, owner: p}
		}
	})
}

// cutShort fills the last line that there is room for, and marks its end.
func cutShort(lines [][]letter, size image.Point) [][]letter {
	var last []letter
	used := 0
	for _, line := range lines[size.Y-1:] {
		for i, l := range line {
			if i == 0 && used > 0 && used+1 < size.X {
				last, used = append(last, letter{cell{" ", l.run, l.index, l.owner}, 1}), used+1
			}
			if used += l.width; used >= size.X {
				l.text, l.width = "…", 1
				return append(lines[:size.Y-1], append(last, l))
			}
			last = append(last, l)
		}
	}
	return append(lines[:size.Y-1], last)
}
