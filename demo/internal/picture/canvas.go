package picture

import (
	"image"
	"image/color"
	"image/png"
	"io"
	"math"

	"cic/demo/internal/glyph"
	"cic/demo/internal/look"
	"cic/demo/internal/screen"
)

// canvas is a window in pixels.
type canvas struct {
	*image.NRGBA
	window *Window
	glyphs *glyph.Set
	shown  []strip
}

func newCanvas(w *Window) (*canvas, error) {
	if err := w.checkSize(); err != nil {
		return nil, err
	}
	c := &canvas{NRGBA: image.NewNRGBA(image.Rectangle{Max: w.size()}), window: w, glyphs: glyph.NewSet(w.FontSize, w.Cell())}
	bars, buttons, bar, edge := w.bars(), w.buttons(), w.barColour(), w.edgeColour()
	halfWidth, halfHeight := float64(c.Rect.Dx())/2, float64(c.Rect.Dy())/2
	for y := range c.Rect.Dy() {
		for x := range c.Rect.Dx() {
			colour, px, py := w.Theme.Background, float64(x)+0.5, float64(y)+0.5
			if at := image.Pt(x, y); at.In(bars[0]) || at.In(bars[1]) {
				colour = bar
				for _, b := range buttons {
					colour = look.Mix(colour, b.colour, glyph.Coverage(math.Hypot(px-float64(b.centre.X), py-float64(b.centre.Y))-float64(b.radius)))
				}
			}
			if u, v := math.Abs(px-halfWidth)-halfWidth+cornerRadius, math.Abs(py-halfHeight)-halfHeight+cornerRadius; u > 0 || v > 0 {
				outside := math.Hypot(max(u, 0), max(v, 0)) - cornerRadius
				colour = look.Mix(edge, colour, glyph.Coverage(outside+1))
				colour.A = glyph.Coverage(outside)
			}
			c.SetNRGBA(x, y, colour)
		}
	}
	return c, nil
}

// paint draws the cells that differ from those shown, and returns their areas.
func (c *canvas) paint(frame *screen.Frame) (changed []image.Rectangle) {
	strips, width := c.window.strips(frame), c.window.Cell().X
	for i, s := range strips {
		for x, cell := range s.cells {
			shown := screen.Blank
			if c.shown != nil {
				shown = c.shown[i].cells[x]
			}
			if cell.Width > 0 && cell != shown {
				ink, ground := s.theme.Colours(cell.Style)
				changed = append(changed, c.stamp(c.glyphs.Mask(cell), s.corner.Add(image.Pt(x*width, 0)), ink, ground))
			}
		}
	}
	c.shown = strips
	return changed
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
