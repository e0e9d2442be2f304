package picture

import (
	"cmp"
	"fmt"
	"image"
	"math"
	"slices"
	"strconv"

	"github.com/charmbracelet/x/ansi"
	xdraw "golang.org/x/image/draw"
)

// The encoder in x/ansi takes over half a second for a small picture, so it cannot follow a page.

const (
	// band is how many pixels high a row of sixels is.
	band = 6
	// Colours are sorted into bins by the first four bits of each channel.
	bins = 1 << 12
)

// sixel is empty if the picture cannot be sent.
func (t Terminal) sixel(source image.Image, place fit) string {
	// A part of a band would spill into the next row.
	size := image.Pt(place.cells.W*t.Cell().X, place.cells.H*t.Cell().Y/band*band)
	if size.Y == 0 {
		return ""
	}
	pixels := image.NewRGBA(image.Rectangle{Max: size})
	if area := (image.Rectangle{Max: place.pixels}); place.pixels == source.Bounds().Size() {
		xdraw.Draw(pixels, area, source, source.Bounds().Min, xdraw.Src)
	} else if place.pixels.X < source.Bounds().Dx()*3/4 {
		xdraw.BiLinear.Scale(pixels, area, source, source.Bounds(), xdraw.Src, nil)
	} else {
		xdraw.ApproxBiLinear.Scale(pixels, area, source, source.Bounds(), xdraw.Src, nil)
	}
	extendEdges(pixels, place.pixels)
	for colours := min(cmp.Or(t.sixelColours, 256), 256); colours >= 2; colours /= 4 {
		if sequence := encodeSixel(pixels, colours); !t.InTmux || len(sequence) <= longestSequence {
			return sequence
		}
	}
	return ""
}

// extendEdges fills the rest of the last cells with the picture's own edges.
func extendEdges(p *image.RGBA, drawn image.Point) {
	for y := range p.Rect.Dy() {
		row := p.Pix[y*p.Stride:][:p.Stride]
		if y >= drawn.Y {
			copy(row, p.Pix[(y-1)*p.Stride:])
			continue
		}
		for x := 4 * drawn.X; x < len(row); x++ {
			row[x] = row[x-4]
		}
	}
}

func binOf(pixel []uint8) int { return int(pixel[0]>>4)<<8 | int(pixel[1]>>4)<<4 | int(pixel[2]>>4) }

// bin is the mean of the pixels that fall into it.
type bin struct{ number, count, r, g, b int }

// quantize picks colours one by one: each time the one that is most missed, by how common it is and how far from the others.
func quantize(p *image.RGBA, most int) (palette []bin, index *[bins]uint8) {
	all := make([]bin, bins)
	for i := 0; i < len(p.Pix); i += 4 {
		pixel := p.Pix[i : i+3 : i+3]
		b := &all[binOf(pixel)]
		b.count, b.r, b.g, b.b = b.count+1, b.r+int(pixel[0]), b.g+int(pixel[1]), b.b+int(pixel[2])
	}
	var used []bin
	for number, b := range all {
		if b.count > 0 {
			used = append(used, bin{number, b.count, b.r / b.count, b.g / b.count, b.b / b.count})
		}
	}
	index, distances := new([bins]uint8), slices.Repeat([]int{math.MaxInt}, len(used))
	next := slices.MaxFunc(used, func(a, b bin) int { return a.count - b.count })
	for missed := 1.0; missed > 0 && len(palette) < most; {
		picked := next
		palette, missed = append(palette, picked), 0
		for i, b := range used {
			dr, dg, db := b.r-picked.r, b.g-picked.g, b.b-picked.b
			if distance := 2*dr*dr + 4*dg*dg + db*db; distance < distances[i] {
				distances[i], index[b.number] = distance, uint8(len(palette)-1)
			}
			if lack := float64(distances[i]) * float64(b.count); lack > missed {
				next, missed = b, lack
			}
		}
	}
	return palette, index
}

func encodeSixel(p *image.RGBA, colours int) string {
	palette, index := quantize(p, colours)
	width := p.Rect.Dx()
	out := fmt.Appendf(nil, `"1;1;%d;%d`, width, p.Rect.Dy())
	percent := func(channel int) int { return (channel*100 + 127) / 255 }
	for i, c := range palette {
		out = fmt.Appendf(out, "#%d;2;%d;%d;%d", i, percent(c.r), percent(c.g), percent(c.b))
	}
	// For each colour, sixels holds the bits of each column of a band, and ends how far those reach.
	sixels, ends := make([]byte, len(palette)*width), make([]int, len(palette))
	for top := 0; top < p.Rect.Dy(); top += band {
		if top > 0 {
			out = append(out, '-')
		}
		for y := range band {
			row := p.Pix[(top+y)*p.Stride:]
			for x := range width {
				colour := int(index[binOf(row[4*x:4*x+3:4*x+3])])
				sixels[colour*width+x] |= 1 << y
				ends[colour] = max(ends[colour], x+1)
			}
		}
		for colour, end := range ends {
			if columns := sixels[colour*width:][:end]; end > 0 {
				out = append(appendRuns(strconv.AppendInt(append(out, '#'), int64(colour), 10), columns), '$')
				clear(columns)
			}
		}
		clear(ends)
	}
	return ansi.SixelGraphics(0, 1, 0, out)
}

func appendRuns(out, columns []byte) []byte {
	for len(columns) > 0 {
		run := 1
		for run < len(columns) && columns[run] == columns[0] {
			run++
		}
		if run > 3 {
			out = append(strconv.AppendInt(append(out, '!'), int64(run), 10), '?'+columns[0])
		} else {
			for range run {
				out = append(out, '?'+columns[0])
			}
		}
		columns = columns[run:]
	}
	return out
}
