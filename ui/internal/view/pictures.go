package view

import (
	"fmt"
	"hash/crc32"
	"strings"

	"github.com/charmbracelet/x/ansi"

	"cic/ui/internal/picture"
)

// pictures lists the images on screen, each with its space on the screen.
func (e Env) pictures() (all []picture.Placed) {
	for _, p := range e.Panes.Shown() {
		pane, pictured := p.Pane.(Pictured)
		if !pictured {
			continue
		}
		inner := p.Inner()
		for _, placed := range pane.Pictures(inner.W, inner.H) {
			placed.Space.X, placed.Space.Y = placed.Space.X+inner.X, placed.Space.Y+inner.Y
			all = append(all, placed)
		}
	}
	return all
}

// RenderPictures draws, in the background, each image that is not yet drawn at the size of its space.
func (e Env) RenderPictures() {
	for _, placed := range e.pictures() {
		image, size, terminal := placed.Image, picture.Size{W: placed.Space.W, H: placed.Space.H}, e.Display.Terminal
		if image.Rendering.For == size || image.Busy {
			continue
		}
		image.Busy = true
		source := image.Picture
		e.Loop.Spawn(func() func() {
			rendering := terminal.Render(source, size)
			return func() { image.Rendering, image.Busy = rendering, false }
		})
	}
}

// PlaceGraphics lays a graphics protocol's image over its half-blocks. The sequence rides on the row below the image,
// because a row is painted only when it has changed, and only after the rows above it.
func (e Env) PlaceGraphics(rows []string, covered bool) {
	terminal := e.Display.Terminal
	if terminal.Protocol == picture.Blocks {
		return
	}
	for _, placed := range e.pictures() {
		r, space := placed.Rendering, placed.Space
		below := space.Y + r.Cells.H
		if covered || e.Display.Recording || r.Graphics == "" || r.For != (picture.Size{W: space.W, H: space.H}) || below >= len(rows) {
			continue
		}
		rows[below] += ansi.SaveCursor + ansi.CursorPosition(space.X+1, space.Y+1) + r.Graphics + ansi.RestoreCursor
		if terminal.Protocol != picture.Kitty {
			// Text paints over these images, so the row must change whenever one above it does. Terminals ignore the string.
			rows[below] += fmt.Sprintf("\x1b_cic%x\x1b\\", crc32.ChecksumIEEE([]byte(strings.Join(rows[space.Y:below], ""))))
		}
		return
	}
	rows[0] += terminal.Erase()
}
