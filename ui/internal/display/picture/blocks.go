package picture

import (
	"image"
	"image/color"
	"strconv"

	"github.com/charmbracelet/x/ansi"
	xdraw "golang.org/x/image/draw"
)

func scaled(source image.Image, width, height int) *image.RGBA {
	target := image.NewRGBA(image.Rect(0, 0, width, height))
	xdraw.BiLinear.Scale(target, target.Bounds(), source, source.Bounds(), xdraw.Src, nil)
	return target
}

// blocks draws two pixels to a cell.
func (t Terminal) blocks(small *image.RGBA) (rows []string) {
	for y := range small.Rect.Dy() / 2 {
		rows = append(rows, string(t.appendBlocks(nil, small, y, 0, small.Rect.Dx())))
	}
	return rows
}

// appendBlocks draws some columns of one row of cells.
func (t Terminal) appendBlocks(out []byte, small *image.RGBA, y, from, to int) []byte {
	var lastTop, lastBottom color.RGBA
	for x := from; x < to; x++ {
		top, bottom := small.RGBAAt(x, 2*y), small.RGBAAt(x, 2*y+1)
		if t.Colours == 0 {
			out = append(out, []string{" ", "░", "▒", "▓", "█"}[(t.Shade(top)+t.Shade(bottom))*5/512]...)
			continue
		}
		if x == from || top != lastTop || bottom != lastBottom {
			out = append(t.AppendColour(append(t.AppendColour(append(out, "\x1b[38"...), top), ";48"...), bottom), 'm')
		}
		out, lastTop, lastBottom = append(out, "▀"...), top, bottom
	}
	return append(out, ansi.ResetStyle...)
}

// AppendColour adds what follows 38 or 48 in a style.
func (t Terminal) AppendColour(out []byte, c color.RGBA) []byte {
	if t.Colours == 256 {
		return strconv.AppendInt(append(out, ";5;"...), int64(ansi.Convert256(c)), 10)
	}
	out = append(out, ";2"...)
	for _, channel := range [...]uint8{c.R, c.G, c.B} {
		out = strconv.AppendInt(append(out, ';'), int64(channel), 10)
	}
	return out
}

// AppendBlocks draws some columns of one row of a rendering's half-blocks.
func (r Rendering) AppendBlocks(out []byte, y, from, to int) []byte {
	return r.For.appendBlocks(out, r.small, y, from, to)
}

// Pixel is the colour of one half of a cell.
func (r Rendering) Pixel(x, y int) color.RGBA { return r.small.RGBAAt(x, y) }

// OnlyBlocks reports whether half-blocks are all that the terminal will show.
func (r Rendering) OnlyBlocks() bool { return r.small != nil && r.For.Protocol == Blocks }

// Shade is how much of the text's colour stands for a colour where there are none, from 0 to 255.
func (t Terminal) Shade(c color.RGBA) int {
	brightness := (int(c.R) + 2*int(c.G) + int(c.B)) / 4
	if t.light {
		return 255 - brightness
	}
	return brightness
}
