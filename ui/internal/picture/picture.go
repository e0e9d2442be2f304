// Package picture draws images in a terminal: always as half-blocks, and over those by a graphics protocol where the
// terminal has one.
package picture

import (
	"fmt"
	"image"
	"image/color"
	_ "image/gif" // tools may answer with any of these
	"strings"

	"github.com/charmbracelet/x/ansi"
	xdraw "golang.org/x/image/draw"
	_ "golang.org/x/image/webp"

	"cic/session/browser"
	"cic/ui/internal/draw"
)

// Size is a space to draw in, in cells.
type Size struct{ W, H int }

// Rendering is an image drawn for one size.
type Rendering struct {
	For  Size
	Rows []string
	// Cells is the part of For that the image covers.
	Cells Size
	// Graphics draws the image at the cursor over those cells. It is empty if the terminal has no protocol.
	Graphics string
}

// Image is a picture and its latest rendering.
type Image struct {
	browser.Picture
	Rendering Rendering
	// Busy is set while a new rendering is being made.
	Busy bool
}

// Placed is an image and the space that it has within a pane.
type Placed struct {
	*Image
	Space draw.Rect
}

// View returns as many of the rendering's rows as fit.
func (i *Image) View(height int) []string {
	return i.Rendering.Rows[:max(0, min(height, len(i.Rendering.Rows)))]
}

// Pixel converts a cell of the rendering to the pixel at its centre.
func (i *Image) Pixel(column, row int) (x, y int, inside bool) {
	cells, size := i.Rendering.Cells, i.Bounds().Size()
	if column < 0 || row < 0 || column >= cells.W || row >= cells.H {
		return 0, 0, false
	}
	return (2*column + 1) * size.X / (2 * cells.W), (2*row + 1) * size.Y / (2 * cells.H), true
}

// Render draws the picture as large as fits. It is slow, so call it outside Update.
func (t Terminal) Render(p browser.Picture, space Size) Rendering {
	size := p.Bounds().Size()
	if space.W < 1 || space.H < 1 || size.X < 1 || size.Y < 1 {
		return Rendering{For: space}
	}
	// A cell is about twice as high as it is wide, and holds two pixels.
	scale := min(float64(space.W)/float64(size.X), float64(2*space.H)/float64(size.Y), 1)
	cells := Size{max(1, int(float64(size.X)*scale)), max(1, int(float64(size.Y)*scale/2))}
	small := scaled(p, cells.W, 2*cells.H)
	rendering := Rendering{For: space, Cells: cells, Graphics: t.graphics(p, cells)}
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
		rendering.Rows = append(rendering.Rows, row.String()+ansi.ResetStyle)
	}
	return rendering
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
