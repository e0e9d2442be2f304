// Package picture draws images in a terminal: always as half-blocks, and over those by a graphics protocol where the
// terminal has one.
package picture

import (
	"bytes"
	"image"
	_ "image/gif" // tools may answer with any of these
	"math"
	"os"
	"sync"
	"sync/atomic"

	_ "golang.org/x/image/webp"

	"cic/session/browser"
	"cic/ui/internal/display/draw"
	"cic/ui/internal/display/terminal"
)

// Size is a space to draw in, in cells.
type Size struct{ W, H int }

// Request is how an image is wanted.
type Request struct {
	Size
	// Blocks asks for half-blocks even where a graphics protocol will cover them.
	Blocks bool
	// Live is for a frame of a stream, and Recorded for a screen that is being recorded.
	Live, Recorded bool
}

// Rendering is an image drawn for one request.
type Rendering struct {
	Request
	For Terminal
	// Rows are half-blocks, or placeholders for a Graphic that is Virtual.
	Rows []string
	// Cells is the part of the space that the image covers.
	Cells Size
	// Graphic draws the image over those cells. It is empty if the terminal has no protocol.
	Graphic terminal.Graphic
	// Outdated marks the rendering of an earlier image, which stands in until the new one is drawn.
	Outdated bool
	// small has the half-blocks' pixels.
	small *image.RGBA
}

// Serves reports whether the rendering is all that the request asks for.
func (r Rendering) Serves(t Terminal, wanted Request) bool {
	sameScreen := r.For == t && r.Size == wanted.Size && r.Recorded == wanted.Recorded
	hasBlocks := r.Blocks || !wanted.Blocks
	return !r.Outdated && sameScreen && hasBlocks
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

// lastNumber counts slots and versions.
var lastNumber atomic.Int64

// nextNumber keeps clear of the images of another cockpit in the same terminal.
func nextNumber() int { return os.Getpid()%4096*7919 + int(lastNumber.Add(1)) }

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
	inside = image.Pt(column, row).In(image.Rectangle{Max: image.Pt(cells.W, cells.H)})
	column, row = max(0, min(column, cells.W-1)), max(0, min(row, cells.H-1))
	return image.Pt((2*column+1)*frame.X/(2*cells.W), (2*row+1)*frame.Y/(2*cells.H)), inside
}

// fit is the size at which a picture is drawn.
type fit struct {
	cells  Size
	pixels image.Point
}

// fit is as large as the space allows, but gives a pixel of the picture no more than the width of a cell.
func (t Terminal) fit(size image.Point, wanted Request) fit {
	cell, space := t.Cell(), t.usable(wanted.Size)
	largest, round := float64(cell.X), math.Round
	if t.Protocol == Sixel { // which the terminal does not stretch over its cells
		round = math.Ceil
		if wanted.Live { // and which is quicker and sharper as it came
			largest = 1
		}
	}
	scale := min(float64(space.W*cell.X)/float64(size.X), float64(space.H*cell.Y)/float64(size.Y), largest)
	pixels := image.Pt(max(1, int(float64(size.X)*scale)), max(1, int(float64(size.Y)*scale)))
	count := func(pixels, cell int) int { return max(1, int(round(float64(pixels)/float64(cell)))) }
	return fit{Size{count(pixels.X, cell.X), count(pixels.Y, cell.Y)}, pixels}
}

// Render draws the picture as large as fits. It is slow, so call it outside Update.
func (t Terminal) Render(source Source, wanted Request) Rendering {
	rendering := Rendering{Request: wanted, For: t}
	if min(wanted.W, wanted.H, source.Pixels.X, source.Pixels.Y) < 1 {
		rendering.Blocks = true
		return rendering
	}
	place, decoded := t.fit(source.Pixels, wanted), sync.OnceValue(source.decode)
	rendering.Cells = place.cells
	// A recorder would keep the placeholders as they are, and needs half-blocks to lay the picture over.
	if !t.usesPlaceholders() || !wanted.Recorded {
		rendering.Graphic = t.graphic(source, decoded, place)
	}
	switch {
	case rendering.Graphic.Virtual:
		rendering.Blocks, rendering.Rows = true, placeholders(source.slot, place.cells)
	case wanted.Blocks || rendering.Graphic.Draw == "":
		rendering.Blocks, rendering.small = true, scaled(decoded(), place.cells.W, 2*place.cells.H)
		rendering.Rows = t.blocks(rendering.small)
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
