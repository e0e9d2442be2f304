package picture

import (
	"bytes"
	"image"
	"image/color"
	"image/jpeg"
	"math"

	"golang.org/x/image/draw"
	"golang.org/x/image/vector"

	"cic/demo/internal/glyph"
	"cic/demo/internal/look"
	"cic/demo/internal/screen"
)

// measure returns a picture's size and format. The size is empty for one that cannot be drawn.
func measure(p *screen.Picture) (size image.Point, format string) {
	if p == nil {
		return size, ""
	}
	config, format, err := image.DecodeConfig(bytes.NewReader(p.Data))
	if err != nil || min(config.Width, config.Height) < 1 || config.Width > maxPixels/config.Height {
		return size, ""
	}
	return image.Pt(config.Width, config.Height), format
}

// Shape is a picture's width over its height, or 0 if it cannot be drawn.
func Shape(p *screen.Picture) float64 {
	size, _ := measure(p)
	return float64(size.X) / float64(max(1, size.Y))
}

// Magnified is the upper left part of a picture that fills its place when it is so many times as large.
func Magnified(p *screen.Picture, times float64) *screen.Picture {
	if times <= 1 || Shape(p) == 0 {
		return p
	}
	whole, _, err := image.Decode(bytes.NewReader(p.Data))
	if err != nil {
		return p
	}
	part := image.NewRGBA(image.Rect(0, 0, max(1, int(float64(whole.Bounds().Dx())/times)), max(1, int(float64(whole.Bounds().Dy())/times))))
	draw.Draw(part, part.Rect, whole, whole.Bounds().Min, draw.Src)
	var encoded bytes.Buffer
	_ = jpeg.Encode(&encoded, part, &jpeg.Options{Quality: 95}) // a buffer takes everything
	return &screen.Picture{Data: encoded.Bytes()}
}

// fitted is the largest place for a picture at the top of an area. It is empty for one that cannot be drawn.
func fitted(p *screen.Picture, area image.Rectangle) image.Rectangle {
	size, _ := measure(p)
	if size.X == 0 {
		return image.Rectangle{}
	}
	scale := min(float64(area.Dx())/float64(size.X), float64(area.Dy())/float64(size.Y))
	size = image.Pt(int(math.Round(float64(size.X)*scale)), int(math.Round(float64(size.Y)*scale)))
	return image.Rectangle{Max: size}.Add(area.Min).Add(image.Pt((area.Dx()-size.X)/2, 0))
}

// photo is a picture in its area of the window. Only the parts show.
type photo struct {
	picture *screen.Picture
	area    image.Rectangle
	parts   []image.Rectangle
}

// inlays finds the cells that still show each inlay's half-blocks, and are not under a menu or scrolled away. It puts
// another cell in their place.
func (w *Window) inlays(frame *screen.Frame, textRows []textRow, replacement screen.Cell) (photos []photo) {
	cell, corner := w.Cell(), textRows[0].corner
	inPixels := func(r image.Rectangle) image.Rectangle {
		return image.Rect(r.Min.X*cell.X, r.Min.Y*cell.Y, r.Max.X*cell.X, r.Max.Y*cell.Y).Add(corner)
	}
	for _, inlay := range frame.Inlays {
		if Shape(inlay.Picture) == 0 || inlay.Cells.Dx() > screen.MaxColumns || inlay.Cells.Dy() > screen.MaxRows {
			continue
		}
		p, within := photo{picture: inlay.Picture, area: inPixels(inlay.Cells)}, inlay.Cells.Intersect(image.Rect(0, 0, w.Columns, w.Rows))
		for y := within.Min.Y; y < within.Max.Y; y++ {
			for x, row := within.Min.X, textRows[y].cells; x < within.Max.X; x++ {
				start := x
				for ; x < within.Max.X && row[x].Text == "▀"; x++ {
					row[x] = replacement
				}
				if x > start {
					p.parts = append(p.parts, inPixels(image.Rect(start, y, x, y+1)))
				}
			}
		}
		if p.parts != nil {
			photos = append(photos, p)
		}
	}
	return photos
}

// fittedInto returns the area filled with a ground, and the picture fitted into it.
func fittedInto(p *screen.Picture, area image.Rectangle, ground color.NRGBA) *image.RGBA {
	target := image.NewRGBA(area)
	draw.Draw(target, area, image.NewUniform(ground), image.Point{}, draw.Src)
	place := fitted(p, area)
	if place.Empty() {
		return target
	}
	if decoded, _, err := image.Decode(bytes.NewReader(p.Data)); err == nil { // or else the ground will do
		source := image.NewRGBA(decoded.Bounds()) // which scales several times as fast as a JPEG's own form
		draw.Draw(source, source.Rect, image.White, image.Point{}, draw.Src)
		draw.Draw(source, source.Rect, decoded, source.Rect.Min, draw.Over)
		if source.Rect.Size() == place.Size() {
			draw.Copy(target, place.Min, source, source.Rect, draw.Src, nil)
		} else {
			draw.CatmullRom.Scale(target, place, source, source.Rect, draw.Src, nil)
		}
		flatten(target)
	}
	return target
}

// noise is how far a JPEG moves a channel where the page has not changed.
const noise = 5

func alike(a, b []uint8) bool {
	near := func(a, b uint8) bool { return max(a, b)-min(a, b) <= noise }
	return near(a[0], b[0]) && near(a[1], b[1]) && near(a[2], b[2])
}

// flatten gives a page's plain grounds back the one colour that a JPEG has blurred. A GIF then takes half the room.
func flatten(picture *image.RGBA) {
	const stride = 4 * 13
	counts := map[rgb]int{}
	for i := 0; i < len(picture.Pix); i += stride {
		counts[rgb(picture.Pix[i:])]++
	}
	var grounds []rgb
	for colour, count := range counts {
		if count*stride > len(picture.Pix)/12 { // no band of a gradient is so large
			grounds = append(grounds, colour)
		}
	}
	for i := 0; i < len(picture.Pix); i += 4 {
		pixel, matches, match := picture.Pix[i:i+3], 0, rgb{}
		for _, ground := range grounds {
			if alike(pixel, ground[:]) {
				matches, match = matches+1, ground
			}
		}
		if matches == 1 {
			copy(pixel, match[:])
		}
	}
}

// arrow is the pointer's outline, from its tip, in pixels.
var arrow = [...][2]float32{{0, 0}, {0, 21}, {5, 16.5}, {8.5, 24}, {12, 22.5}, {8.5, 15}, {15, 15}}

// rippleRadius is that of the ring around a click.
func rippleRadius(pointer screen.Pointer) float64 { return 6 + 18*pointer.Ripple }

func tipOf(pointer screen.Pointer, page image.Rectangle) image.Point {
	return page.Min.Add(image.Pt(int(pointer.X*float64(page.Dx())), int(pointer.Y*float64(page.Dy()))))
}

func (w *Window) rippleColour() color.NRGBA { return w.Theme.Palette[1] }

// withPointer returns a copy of the page's area with the pointer in it.
func (w *Window) withPointer(page *image.RGBA, tip image.Point, pointer screen.Pointer) *image.RGBA {
	out := &image.RGBA{Pix: bytes.Clone(page.Pix), Stride: page.Stride, Rect: page.Rect}
	around := image.Rect(-28, -28, 28, 28).Add(tip).Intersect(out.Rect)
	for y := around.Min.Y; y < around.Max.Y && pointer.Ripple > 0; y++ {
		for x := around.Min.X; x < around.Max.X; x++ {
			ring := glyph.Coverage(math.Abs(math.Hypot(float64(x-tip.X), float64(y-tip.Y))-rippleRadius(pointer)) - 1.5)
			out.Set(x, y, look.Mix(color.NRGBA(out.RGBAAt(x, y)), w.rippleColour(), ring))
		}
	}
	mask := image.NewAlpha(image.Rect(0, 0, 16, 25))
	shape := vector.NewRasterizer(16, 25)
	for _, corner := range arrow {
		shape.LineTo(corner[0], corner[1])
	}
	shape.ClosePath()
	shape.Draw(mask, mask.Rect, image.Opaque, image.Point{})
	for _, edge := range []image.Point{{-1, 0}, {1, 0}, {0, -1}, {0, 1}, {1, 1}, {-1, -1}, {1, -1}, {-1, 1}} {
		draw.DrawMask(out, mask.Rect.Add(tip).Add(edge), image.White, image.Point{}, mask, image.Point{}, draw.Over)
	}
	draw.DrawMask(out, mask.Rect.Add(tip), image.Black, image.Point{}, mask, image.Point{}, draw.Over)
	return out
}
