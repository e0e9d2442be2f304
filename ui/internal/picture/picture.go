// Package picture draws images in a terminal: always as half-blocks, and over those by a graphics protocol where the
// terminal has one.
package picture

import (
	"bytes"
	"fmt"
	"image"
	"image/color"
	_ "image/gif" // tools may answer with any of these
	"strings"
	"sync"
	"sync/atomic"

	"github.com/charmbracelet/x/ansi"
	xdraw "golang.org/x/image/draw"
	_ "golang.org/x/image/webp"

	"cic/session/browser"
	"cic/ui/internal/draw"
	"cic/ui/internal/terminal"
)

// Size is a space to draw in, in cells.
type Size struct{ W, H int }

// Request is how an image is wanted.
type Request struct {
	Size
	// Blocks asks for half-blocks even where a graphics protocol will cover them.
	Blocks bool
}

// Rendering is an image drawn for one request.
type Rendering struct {
	Request
	Rows []string
	// Cells is the part of the space that the image covers.
	Cells Size
	// Graphic draws the image over those cells. It is empty if the terminal has no protocol.
	Graphic terminal.Graphic
	// Outdated marks the rendering of an earlier image, which stands in until the new one is drawn.
	Outdated bool
}

// Serves reports whether the rendering is all that the request asks for.
func (r Rendering) Serves(wanted Request) bool {
	return !r.Outdated && r.Size == wanted.Size && (r.Blocks || !wanted.Blocks)
}

// Source is an encoded image.
type Source struct {
	Data []byte
	// Pixels is its size.
	Pixels image.Point
	// Decoded may be nil.
	Decoded image.Image
	// slot is its id in the terminal. An image that takes another's place has the same.
	slot int
}

// Image is a picture and its latest rendering.
type Image struct {
	Source
	Rendering Rendering
	// Busy is set while a new rendering is being made, and Live for a frame of a stream.
	Busy, Live bool
}

// lastNumber counts slots and versions. It starts high, to keep clear of other programs' images in the same terminal.
var lastNumber atomic.Int64

const firstNumber = 7300

func nextNumber() int { return firstNumber + int(lastNumber.Add(1)) }

// New returns an image that is yet to be drawn.
func New(source Source) *Image {
	source.slot = nextNumber()
	return &Image{Source: source}
}

// FromPicture is New for an image that has been decoded.
func FromPicture(p browser.Picture) *Image {
	return New(Source{Data: p.Data, Pixels: p.Bounds().Size(), Decoded: p.Image})
}

// Replace makes the image take an older one's place, without a flash between them.
func (i *Image) Replace(old *Image) {
	i.slot, i.Rendering = old.slot, old.Rendering
	i.Rendering.Outdated = true
}

// Placed is an image and the space that it has within a pane.
type Placed struct {
	*Image
	Space draw.Rect
	// Cut is set when only a part of the space shows, so that only half-blocks will do.
	Cut bool
}

// View returns as many of the rendering's rows as fit.
func (i *Image) View(height int) []string {
	return i.Rendering.Rows[:max(0, min(height, len(i.Rendering.Rows)))]
}

// Point converts a cell of the rendering to the point at its centre, in a frame of the given size.
func (i *Image) Point(column, row int, frame image.Point) (at image.Point, inside bool) {
	cells := i.Rendering.Cells
	if cells.W == 0 || cells.H == 0 {
		return at, false
	}
	inside = column >= 0 && row >= 0 && column < cells.W && row < cells.H
	column, row = max(0, min(column, cells.W-1)), max(0, min(row, cells.H-1))
	return image.Pt((2*column+1)*frame.X/(2*cells.W), (2*row+1)*frame.Y/(2*cells.H)), inside
}

// Render draws the picture as large as fits. It is slow, so call it outside Update.
func (t Terminal) Render(source Source, wanted Request) Rendering {
	size := source.Pixels
	if wanted.W < 1 || wanted.H < 1 || size.X < 1 || size.Y < 1 {
		return Rendering{Request: wanted}
	}
	// A cell is about twice as high as it is wide, and holds two pixels.
	scale := min(float64(wanted.W)/float64(size.X), float64(2*wanted.H)/float64(size.Y), 1)
	cells := Size{max(1, int(float64(size.X)*scale)), max(1, int(float64(size.Y)*scale/2))}
	decoded := sync.OnceValue(source.decode)
	rendering := Rendering{Request: wanted, Cells: cells, Graphic: t.graphic(source, decoded, cells)}
	if wanted.Blocks || t.windowsTerminal || rendering.Graphic.Draw == "" {
		rendering.Blocks, rendering.Rows = true, t.blocks(decoded(), cells)
	}
	return rendering
}

const maxPixels = 100 << 20

// decode gives a grey image for data that cannot be read.
func (s Source) decode() image.Image {
	if s.Decoded != nil {
		return s.Decoded
	}
	if size, _, err := image.DecodeConfig(bytes.NewReader(s.Data)); err == nil && size.Width*size.Height <= maxPixels {
		if decoded, _, err := image.Decode(bytes.NewReader(s.Data)); err == nil {
			return decoded
		}
	}
	return &image.Gray{Pix: []uint8{128}, Stride: 1, Rect: image.Rect(0, 0, 1, 1)}
}

func (t Terminal) blocks(source image.Image, cells Size) (rows []string) {
	small := scaled(source, cells.W, 2*cells.H)
	for y := range cells.H {
		var row strings.Builder
		last := ""
		for x := range cells.W {
			style, glyph := t.cell(small.RGBAAt(x, 2*y), small.RGBAAt(x, 2*y+1))
			if style != last {
				row.WriteString(style)
			}
			row.WriteString(glyph)
			last = style
		}
		rows = append(rows, row.String()+ansi.ResetStyle)
	}
	return rows
}

func scaled(source image.Image, width, height int) *image.RGBA {
	target := image.NewRGBA(image.Rect(0, 0, width, height))
	xdraw.BiLinear.Scale(target, target.Bounds(), source, source.Bounds(), xdraw.Src, nil)
	return target
}

func (t Terminal) cell(top, bottom color.RGBA) (style, glyph string) {
	switch t.Colours {
	case 0:
		brightness := (int(top.R) + 2*int(top.G) + int(top.B) + int(bottom.R) + 2*int(bottom.G) + int(bottom.B)) / 8
		return "", []string{" ", "░", "▒", "▓", "█"}[brightness*5/256]
	case 256:
		return fmt.Sprintf("\x1b[38;5;%d;48;5;%dm", ansi.Convert256(top), ansi.Convert256(bottom)), "▀"
	}
	return fmt.Sprintf("\x1b[38;2;%d;%d;%d;48;2;%d;%d;%dm", top.R, top.G, top.B, bottom.R, bottom.G, bottom.B), "▀"
}
