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
	// Virtual says that Draw only sends the image, which then shows wherever the text has placeholders for it.
	Virtual bool

	// unconfirmed says that it has been sent only once.
	unconfirmed bool
}

// shown is the zero Graphic if there is none of that ID.
func (c *canvas) shown(id int) Graphic {
	if at := slices.IndexFunc(c.graphics, func(g Graphic) bool { return g.ID == id }); at >= 0 {
		return c.graphics[at]
	}
	return Graphic{}
}

func holds(graphics []Graphic, id int) bool {
	return slices.ContainsFunc(graphics, func(g Graphic) bool { return g.ID == id })
}

// sendVirtual returns the virtual images that the terminal lacks, and the deletions of those that have gone.
func (c *canvas) sendVirtual(wanted []Graphic) (out []byte) {
	c.deleted = slices.DeleteFunc(c.deleted, func(g Graphic) bool { return holds(wanted, g.ID) })
	for _, old := range c.graphics {
		if old.Virtual && !holds(wanted, old.ID) {
			out, c.deleted = append(out, old.Hide...), append(c.deleted, Graphic{ID: old.ID, Hide: old.Hide})
		}
	}
	for i, g := range wanted {
		old := c.shown(g.ID)
		wanted[i].unconfirmed = old.unconfirmed
		if g.Virtual && old.Version != g.Version {
			out, wanted[i].unconfirmed = append(out, g.Draw...), true
		}
	}
	return out
}

// repeatVirtual returns what sendVirtual has sent only once.
func (c *canvas) repeatVirtual() (out []byte) {
	for _, g := range c.deleted {
		out = append(out, g.Hide...)
	}
	c.deleted = nil
	for i, g := range c.graphics {
		if g.Virtual && g.unconfirmed {
			out, c.graphics[i].unconfirmed = append(out, g.Draw...), false
		}
	}
	return out
}

// changeGraphics returns what turns the images on screen into the wanted ones. repainted lists the rows of text that
// have just been written.
func (c *canvas) changeGraphics(wanted []Graphic, repainted []int) (out []byte) {
	for _, old := range c.graphics {
		if !old.Virtual && !holds(wanted, old.ID) {
			out = append(out, old.Hide...)
		}
	}
	for _, g := range wanted {
		old := c.shown(g.ID)
		paintedOver := g.Place == "" && slices.ContainsFunc(repainted, func(y int) bool { return y >= g.Y && y < g.Y+g.Rows })
		moved := old.X != g.X || old.Y != g.Y
		leftBehind := moved && g.Place == ""
		switch {
		case g.Virtual:
		case old.Version != g.Version || paintedOver || leftBehind:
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
		stays := slices.ContainsFunc(wanted, func(g Graphic) bool {
			samePlace := g.X == old.X && g.Y == old.Y && g.Rows == old.Rows
			return g.ID == old.ID && samePlace
		})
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
