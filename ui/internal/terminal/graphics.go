package terminal

import (
	"slices"

	"github.com/charmbracelet/x/ansi"
)

// Graphic is an image that a graphics protocol draws over the text.
type Graphic struct {
	// ID tells the images on screen apart, and Version changes whenever the pixels do.
	ID, Version int
	X, Y        int
	Rows        int
	// Draw sends the image and shows it at the cursor.
	Draw string
	// Place shows it again without sending it, and Hide takes it off the screen. Both are empty for a protocol whose
	// images are like text, which other text paints over.
	Place, Hide string
}

// changeGraphics returns what turns the images on screen into the wanted ones. repainted lists the rows of text that
// have just been written.
func (c *canvas) changeGraphics(wanted []Graphic, repainted []int) (out []byte) {
	for _, old := range c.graphics {
		if !slices.ContainsFunc(wanted, func(g Graphic) bool { return g.ID == old.ID }) {
			out = append(out, old.Hide...)
		}
	}
	for _, g := range wanted {
		var old Graphic
		if at := slices.IndexFunc(c.graphics, func(other Graphic) bool { return other.ID == g.ID }); at >= 0 {
			old = c.graphics[at]
		}
		paintedOver := g.Place == "" && slices.ContainsFunc(repainted, func(y int) bool { return y >= g.Y && y < g.Y+g.Rows })
		moved := old.X != g.X || old.Y != g.Y
		switch {
		case old.Version != g.Version || paintedOver || moved && g.Place == "":
			out = append(append(out, ansi.CursorPosition(g.X+1, g.Y+1)...), g.Draw...)
		case moved:
			out = append(append(out, ansi.CursorPosition(g.X+1, g.Y+1)...), g.Place...)
		}
	}
	c.graphics = wanted
	if out == nil {
		return nil
	}
	// Without this, a terminal may show the moment between one image's going and the next one's coming.
	return slices.Concat([]byte(ansi.SetModeSynchronizedOutput), out, []byte(ansi.ResetModeSynchronizedOutput))
}

// uncover has the rows under each image that has gone or moved painted again, where only text can remove it.
func (c *canvas) uncover(wanted []Graphic) {
	for _, old := range c.graphics {
		stays := slices.ContainsFunc(wanted, func(g Graphic) bool { return g.ID == old.ID && g.X == old.X && g.Y == old.Y && g.Rows == old.Rows })
		for y := old.Y; !stays && old.Hide == "" && y < min(old.Y+old.Rows, len(c.actual)); y++ {
			c.actual[y] = unknownRow
		}
	}
}

// unknownRow differs from every row that a frame can have.
const unknownRow = "\n"

// forget is for a screen that has been cleared or resized.
func (c *canvas) forget() {
	c.actual = nil
	c.graphics = slices.Clone(c.graphics)
	for i := range c.graphics {
		c.graphics[i].Version = 0
	}
}
