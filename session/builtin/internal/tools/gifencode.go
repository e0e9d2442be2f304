package tools

import (
	"bytes"
	"context"
	"image"
	"image/color"
	"image/color/palette"
	"image/gif"
	"image/jpeg"
	"math"

	"golang.org/x/image/draw"
	"golang.org/x/image/font"
	"golang.org/x/image/font/basicfont"
	"golang.org/x/image/math/fixed"
)

// gifFrame is the page after one action.
type gifFrame struct {
	JPEG  []byte
	Label string
	// Path holds the point of a click, or the two ends of a drag, as fractions of the picture's sides.
	Path [][2]float64
}

// gifOptions choose what is drawn over the frames.
type gifOptions struct {
	Clicks, Drags, Labels, Progress, Watermark bool
	// MaxWidth bounds the GIF's width.
	MaxWidth int
}

// encodeGIF makes a GIF in the shape of the first frame.
func encodeGIF(ctx context.Context, frames []gifFrame, options gifOptions) ([]byte, error) {
	var animation gif.GIF
	var bounds image.Rectangle
	for i, frame := range frames {
		picture, err := jpeg.Decode(bytes.NewReader(frame.JPEG))
		if err != nil {
			return nil, err
		}
		if ctx.Err() != nil {
			return nil, context.Cause(ctx)
		}
		if size := picture.Bounds().Size(); i == 0 {
			width := min(size.X, options.MaxWidth)
			bounds = image.Rect(0, 0, width, max(1, size.Y*width/size.X))
		}
		canvas := image.NewRGBA(bounds)
		draw.ApproxBiLinear.Scale(canvas, bounds, picture, picture.Bounds(), draw.Src, nil)
		annotate(canvas, frame, options, float64(i+1)/float64(len(frames)))
		animation.Image, animation.Delay = append(animation.Image, reduce(canvas)), append(animation.Delay, 100)
	}
	var out bytes.Buffer
	err := gif.EncodeAll(&out, &animation)
	return out.Bytes(), err
}

func annotate(canvas *image.RGBA, frame gifFrame, options gifOptions, progress float64) {
	size := canvas.Bounds().Size()
	accent := image.NewUniform(color.RGBA{0xff, 0x33, 0x00, 0xff})
	dot := func(x, y float64) {
		draw.Draw(canvas, image.Rect(-1, -1, 2, 2).Add(image.Pt(int(x), int(y))), accent, image.Point{}, draw.Src)
	}
	caption := func(text string, at image.Point) {
		draw.Draw(canvas, image.Rect(0, 0, font.MeasureString(basicfont.Face7x13, text).Ceil()+12, 21).Add(at), image.Black, image.Point{}, draw.Src)
		(&font.Drawer{Dst: canvas, Src: image.White, Face: basicfont.Face7x13, Dot: fixed.P(at.X+6, at.Y+15)}).DrawString(text)
	}
	width, height := float64(size.X), float64(size.Y)
	for t := 0.0; t <= 1; t += 1.0 / 512 {
		if p := frame.Path; len(p) == 1 && options.Clicks {
			dot(p[0][0]*width+14*math.Cos(2*math.Pi*t), p[0][1]*height+14*math.Sin(2*math.Pi*t))
		} else if len(p) == 2 && options.Drags {
			dot((p[0][0]+t*(p[1][0]-p[0][0]))*width, (p[0][1]+t*(p[1][1]-p[0][1]))*height)
		}
	}
	if options.Labels && frame.Label != "" {
		caption(frame.Label, image.Pt(8, size.Y-35))
	}
	if options.Watermark {
		caption("cic", image.Pt(size.X-41, size.Y-35))
	}
	if options.Progress {
		draw.Draw(canvas, image.Rect(0, size.Y-4, int(progress*width), size.Y), accent, image.Point{}, draw.Src)
	}
}

// reduce maps to the web-safe cube, and to 40 greys for text. Arithmetic is far quicker than searching a palette.
func reduce(canvas *image.RGBA) *image.Paletted {
	const greys = 40
	colors := append(color.Palette{}, palette.WebSafe...)
	for i := range greys {
		colors = append(colors, color.Gray{uint8(i * 255 / (greys - 1))})
	}
	out := image.NewPaletted(canvas.Bounds(), colors)
	for i := range out.Pix {
		r, g, b := int(canvas.Pix[4*i]), int(canvas.Pix[4*i+1]), int(canvas.Pix[4*i+2])
		if max(r, g, b)-min(r, g, b) < 20 {
			out.Pix[i] = uint8(len(palette.WebSafe) + (g*(greys-1)+127)/255)
		} else {
			out.Pix[i] = uint8((r+25)/51*36 + (g+25)/51*6 + (b+25)/51)
		}
	}
	return out
}
