package words

import (
	"image"
	"strings"

	"cic/session/browser"
	"cic/session/browser/dom"
)

// Spot is some cells of a row, and what of the page they stand for.
type Spot struct {
	Cells image.Rectangle
	// Node is the element, and Control what a click there operates, or nil.
	Node, Control *dom.Node
	// Cell is the place in the element's text, and Words are what a person would call it.
	Cell  browser.Cell
	Words string
}

// At returns what has been written in a cell, or the control without words that lies there.
func (s *Sheet) At(at image.Point) (Spot, bool) {
	if !at.In(s.bounds()) {
		return Spot{}, false
	}
	spot := Spot{Cells: image.Rectangle{at, at.Add(image.Pt(1, 1))}}
	switch c := s.at(at.X, at.Y); {
	case c.run != nil && c.run.node != nil:
		spot.Node, spot.Control, spot.Words = c.run.node, c.run.control, strings.Join(strings.Fields(c.run.text), " ")
		if c.run.own {
			spot.Cell.Text, spot.Cell.Index = c.run.text, c.index
		}
	case c.owner != nil && c.owner.bare != nil:
		spot.Node, spot.Control, spot.Words = c.owner.bare, c.owner.bare, c.owner.bare.Name
	default:
		return spot, false
	}
	spot.Cell.ID = spot.Node.ID
	return spot, true
}

// Aim moves a click in a cell onto the control whose words are there, since they may have spread from where the page
// has them. The click is in the window's pixels.
func (s *Sheet) Aim(at, click image.Point) image.Point {
	c := s.at(at.X, at.Y)
	if c.run == nil || c.run.control == nil {
		return click
	}
	box := c.run.box.Intersect(c.owner.clip)
	if wrapped := c.run.own && box.Dy() > 2*c.run.style.FontSize; wrapped || box.Empty() {
		return click
	}
	return box.Min.Add(box.Max).Div(2)
}

// Controls lists the first cells of each control in sight, from the top.
func (s *Sheet) Controls() (spots []Spot) {
	places := map[*dom.Node]int{}
	for i := range s.cells {
		spot, _ := s.At(image.Pt(i%s.Cells.X, i/s.Cells.X))
		place, known := places[spot.Control]
		switch {
		case spot.Control == nil:
		case known && spots[place].Cells.Max == spot.Cells.Min.Add(image.Pt(0, 1)):
			spots[place].Cells.Max.X++
		case !known && s.cells[i].text != " ":
			places[spot.Control], spots = len(spots), append(spots, spot)
		}
	}
	return spots
}

// Find lists the controls whose names hold the text, and then the other places that show it, in any case.
func (s *Sheet) Find(text string) (spots []Spot) {
	needle := strings.ToLower(strings.TrimSpace(text))
	if needle == "" {
		return nil
	}
	named := map[*dom.Node]bool{}
	for _, spot := range s.Controls() {
		if strings.Contains(strings.ToLower(spot.Control.Name+"\n"+spot.Control.Placeholder+"\n"+spot.Words), needle) {
			named[spot.Control], spots = true, append(spots, spot)
		}
	}
	for y := range s.Cells.Y {
		line, columns := s.row(y)
		for from := 0; strings.Contains(line[from:], needle); {
			from += strings.Index(line[from:], needle)
			spot, found := s.At(image.Pt(columns[from], y))
			from += len(needle)
			spot.Cells.Max.X = columns[from]
			if found && !named[spot.Control] {
				spots = append(spots, spot)
			}
		}
	}
	return spots
}

// row is the text of one, in lower case, with the column of each byte and of its end.
func (s *Sheet) row(y int) (text string, columns []int) {
	var line []byte
	for x := range s.Cells.X {
		c := s.at(x, y)
		if c.run == nil {
			line = append(line, 0)
		}
		for line = append(line, strings.ToLower(c.text)...); len(columns) < len(line); {
			columns = append(columns, x)
		}
	}
	return string(line), append(columns, s.Cells.X)
}
