package picture

import (
	"image"
	"image/color"
	"image/png"
	"io"
	"math"

	"golang.org/x/image/draw"

	"cic/demo/internal/glyph"
	"cic/demo/internal/look"
	"cic/demo/internal/screen"
)

// canvas is a window in pixels.
type canvas struct {
	*image.NRGBA
	window *Window
	glyphs *glyph.Set
	shown  []textRow
	// page and pointer are what the browser's area shows.
	page    *screen.Picture
	pointer screen.Pointer
	// fittedInto holds the pictures of the last frame, at their sizes.
	fittedInto map[sized]*image.RGBA
}

type sized struct {
	picture *screen.Picture
	size    image.Point
}

// changes is the areas that a frame has painted: with text, and with pictures.
type changes struct{ text, photos []image.Rectangle }

func (c changes) none() bool { return len(c.text)+len(c.photos) == 0 }

func newCanvas(w *Window) (*canvas, error) {
	if err := w.checkSize(); err != nil {
		return nil, err
	}
	c := &canvas{NRGBA: image.NewNRGBA(image.Rectangle{Max: w.size()}), window: w, glyphs: glyph.NewSet(w.FontSize, w.Cell(), w.Font)}
	if w.Margin > 0 {
		draw.Draw(c, c.Rect, image.NewUniform(w.marginColour()), image.Point{}, draw.Src)
	}
	if size, _ := measure(w.MarginPicture); w.Margin > 0 && size.X > 0 {
		grow := max(float64(c.Rect.Dx())/float64(size.X), float64(c.Rect.Dy())/float64(size.Y))
		cover := image.Rect(0, 0, int(float64(size.X)*grow)+1, int(float64(size.Y)*grow)+1)
		draw.Draw(c, c.Rect, fittedInto(w.MarginPicture, cover, w.marginColour()), cover.Max.Sub(c.Rect.Max).Div(2), draw.Src)
	}
	c.drawWindow()
	return c, nil
}

func (c *canvas) drawWindow() {
	w := c.window
	frame, address, bars, buttons, bar, edge := w.frame(), w.addressBox(), w.bars(), w.buttons(), w.barColour(), w.edgeColour()
	for y := frame.Min.Y; y < frame.Max.Y; y++ {
		for x := frame.Min.X; x < frame.Max.X; x++ {
			at, colour, px, py := image.Pt(x, y), w.Theme.Background, float64(x)+0.5, float64(y)+0.5
			switch {
			case at.In(address):
				colour = look.Mix(bar, colour, glyph.Coverage(outside(address, 6, px, py)))
			case at.In(bars[0]):
				colour = bar
				for _, b := range buttons {
					colour = look.Mix(colour, b.colour, glyph.Coverage(math.Hypot(px-float64(b.centre.X), py-float64(b.centre.Y))-float64(b.radius)))
				}
			case at.In(bars[1]) || at.In(bars[2]):
				colour = bar
			}
			if distance := outside(frame, w.radius(), px, py); distance > -2 {
				colour = look.Mix(edge, colour, glyph.Coverage(distance+1))
				if w.Margin > 0 {
					colour = look.Mix(c.NRGBAAt(x, y), colour, glyph.Coverage(distance))
				} else {
					colour.A = glyph.Coverage(distance)
				}
			}
			c.SetNRGBA(x, y, colour)
		}
	}
}

// outside is how far a point lies outside a rectangle with round corners. It is below 0 inside.
func outside(r image.Rectangle, radius int, x, y float64) float64 {
	halfWidth, halfHeight, round := float64(r.Dx())/2, float64(r.Dy())/2, float64(radius)
	u, v := math.Abs(x-float64(r.Min.X)-halfWidth)-halfWidth+round, math.Abs(y-float64(r.Min.Y)-halfHeight)-halfHeight+round
	if u <= 0 || v <= 0 {
		return max(u, v) - round
	}
	return math.Hypot(u, v) - round
}

// underPhoto stands in the cells that a picture covers. It has no width, so it is not drawn.
var underPhoto = screen.Cell{Text: "photo"}

// paint draws what differs from the frame before.
func (c *canvas) paint(frame *screen.Frame) (changed changes) {
	w, earlier := c.window, c.fittedInto
	textRows, width := w.textRows(frame), w.Cell().X
	inlays := w.inlays(frame, textRows, underPhoto)
	for i, s := range textRows {
		for x, cell := range s.cells {
			shown := screen.Blank
			if c.shown != nil {
				shown = c.shown[i].cells[x]
			}
			if cell.Width > 0 && cell != shown {
				ink, ground := s.theme.Colours(cell.Style)
				changed.text = append(changed.text, c.stamp(c.glyphs.Mask(cell), s.corner.Add(image.Pt(x*width, 0)), ink, ground))
			}
		}
	}
	c.shown, c.fittedInto = textRows, map[sized]*image.RGBA{}
	develop := func(p *screen.Picture, area image.Rectangle, ground color.NRGBA) *image.RGBA {
		key := sized{p, area.Size()}
		c.fittedInto[key] = earlier[key]
		if earlier[key] == nil {
			c.fittedInto[key] = fittedInto(p, area, ground)
		}
		return &image.RGBA{Pix: c.fittedInto[key].Pix, Stride: c.fittedInto[key].Stride, Rect: area}
	}
	for _, inlay := range inlays {
		pixels := develop(inlay.picture, inlay.area, w.Theme.Background)
		for _, part := range inlay.parts {
			changed.photos = append(changed.photos, c.copyChanges(pixels, part)...)
		}
	}
	if area := w.page(); !area.Empty() {
		pixels := develop(frame.Page.Picture, area, w.barColour())
		if frame.Page.Picture != c.page || frame.Pointer != c.pointer {
			if frame.Pointer.Shown && frame.Page.Picture != nil {
				pixels = w.withPointer(pixels, tipOf(frame.Pointer, fitted(frame.Page.Picture, area)), frame.Pointer)
			}
			changed.photos = append(changed.photos, c.copyChanges(pixels, area)...)
		}
		c.page, c.pointer = frame.Page.Picture, frame.Pointer
	}
	return changed
}

// copyChanges copies the tiles of an area that differ by more than a JPEG's noise, and returns them.
func (c *canvas) copyChanges(source *image.RGBA, area image.Rectangle) (tiles []image.Rectangle) {
	const side = 8
	for top := area.Min.Y; top < area.Max.Y; top += side {
		for left := area.Min.X; left < area.Max.X; left += side {
			if tile := image.Rect(left, top, left+side, top+side).Intersect(area); c.differs(source, tile) {
				for y := tile.Min.Y; y < tile.Max.Y; y++ {
					copy(c.Pix[c.PixOffset(left, y):][:4*tile.Dx()], source.Pix[source.PixOffset(left, y):])
				}
				tiles = append(tiles, tile)
			}
		}
	}
	return tiles
}

// differs counts a faint change too if it goes the same way all over the tile, as noise does not.
func (c *canvas) differs(source *image.RGBA, tile image.Rectangle) bool {
	drift := 0
	for y := tile.Min.Y; y < tile.Max.Y; y++ {
		shown, wanted := c.Pix[c.PixOffset(tile.Min.X, y):][:4*tile.Dx()], source.Pix[source.PixOffset(tile.Min.X, y):]
		for i := 0; i < len(shown); i += 4 {
			if !alike(shown[i:], wanted[i:]) {
				return true
			}
			drift += int(shown[i]) + int(shown[i+1]) + int(shown[i+2]) - int(wanted[i]) - int(wanted[i+1]) - int(wanted[i+2])
		}
	}
	return max(drift, -drift) > 2*tile.Dx()*tile.Dy()
}

func (c *canvas) stamp(mask *image.Alpha, corner image.Point, ink, ground color.NRGBA) image.Rectangle {
	for y := range mask.Rect.Dy() {
		pixels := c.Pix[c.PixOffset(corner.X, corner.Y+y):]
		for x, opacity := range mask.Pix[y*mask.Stride:][:mask.Rect.Dx()] {
			colour := ground
			if opacity > 0 {
				colour = look.Mix(ground, ink, opacity)
			}
			*(*[4]uint8)(pixels[4*x:]) = [4]uint8{colour.R, colour.G, colour.B, 255}
		}
	}
	return mask.Rect.Add(corner)
}

// PNG writes one frame.
func PNG(to io.Writer, w *Window, frame *screen.Frame) error {
	c, err := newCanvas(w)
	if err != nil {
		return err
	}
	c.paint(frame)
	return png.Encode(to, c.NRGBA)
}
