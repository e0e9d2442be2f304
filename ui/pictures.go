package ui

import (
	"fmt"
	"hash/crc32"
	"strings"

	"github.com/charmbracelet/x/ansi"

	"cic/ui/internal/draw"
	"cic/ui/internal/picture"
)

// pictured is a pane that may show an image, from some line of it down.
type pictured interface {
	Picture(width, height int) (image *picture.Image, line int)
}

// pictures calls visit with each image on screen and the space that it has.
func (m *model) pictures(visit func(*picture.Image, draw.Rect)) {
	for _, p := range m.arrangement().shown() {
		pane, ok := m.pane(p.id).(pictured)
		if !ok {
			continue
		}
		space := p.Inner()
		if image, line := pane.Picture(space.W, space.H); image != nil {
			space.Y, space.H = space.Y+line, space.H-line
			visit(image, space)
		}
	}
}

// renderPictures draws, in the background, each image that is not yet drawn at the size of its pane.
func (m *model) renderPictures() {
	m.pictures(func(image *picture.Image, space draw.Rect) {
		size, terminal, source := picture.Size{W: space.W, H: space.H}, m.terminal, image.Picture
		if image.Rendering.For == size || image.Busy {
			return
		}
		image.Busy = true
		m.spawn(func() func() {
			rendering := terminal.Render(source, size)
			return func() { image.Rendering, image.Busy = rendering, false }
		})
	})
}

// placeGraphics lays a graphics protocol's image over its half-blocks. The sequence rides on the row below the image,
// because a row is painted only when it has changed, and only after the rows above it.
func (m *model) placeGraphics(rows []string, covered bool) {
	if m.terminal.Protocol == picture.Blocks {
		return
	}
	drawn := false
	m.pictures(func(image *picture.Image, space draw.Rect) {
		r := image.Rendering
		below := space.Y + r.Cells.H
		if drawn || covered || m.recording.active() || r.Graphics == "" || r.For != (picture.Size{W: space.W, H: space.H}) || below >= len(rows) {
			return
		}
		drawn = true
		rows[below] += ansi.SaveCursor + ansi.CursorPosition(space.X+1, space.Y+1) + r.Graphics + ansi.RestoreCursor
		if m.terminal.Protocol != picture.Kitty {
			// Text paints over these images, so the row must change whenever one above it does. Terminals ignore the string.
			rows[below] += fmt.Sprintf("\x1b_cic%x\x1b\\", crc32.ChecksumIEEE([]byte(strings.Join(rows[space.Y:below], ""))))
		}
	})
	if !drawn {
		rows[0] += m.terminal.Erase()
	}
}
