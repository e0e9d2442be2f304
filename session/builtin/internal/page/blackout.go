package page

import (
	"bytes"
	"cmp"
	"context"
	"image"
	"image/color"
	"image/draw"
	"image/jpeg"
	"image/png"
	"math"
	"slices"

	"cic/session/internal/privacy"
)

// Pictured lists the addresses of what a picture of the tab shows: the page, and its frames but for those blacked out.
func (p *Pictures) Pictured(ctx context.Context) (addresses []string, err error) {
	frames, err := p.frames.allFrames(ctx)
	for _, f := range frames {
		if f.ParentID == "" || !privacy.From(ctx).Hides(f.URL) {
			addresses = append(addresses, f.URL)
		}
	}
	return addresses, err
}

// blackedOut takes a picture of an area, with the hidden frames black where they were before it and after.
func (p *Pictures) blackedOut(ctx context.Context, area Box, take func() ([]byte, error)) ([]byte, error) {
	before, err := p.frames.hiddenBoxes(ctx)
	if err != nil {
		return nil, err
	}
	picture, err := take()
	if err != nil {
		return nil, err
	}
	after, err := p.frames.hiddenBoxes(ctx)
	if err != nil {
		return nil, err
	}
	return paintOver(picture, area, append(before, after...), black)
}

// A shade chooses the grey for a box, given how light the picture is there.
type shade func(lightness uint8) uint8

func black(uint8) uint8 { return 0 }

// muted stands out from a light page or a dark one, and no more, so that the words around it stay easy to read.
func muted(lightness uint8) uint8 {
	const onLight, onDark = 0xe4, 0x3c
	if lightness >= 0x80 {
		return onLight
	}
	return onDark
}

// paintOver fills the boxes in a picture of an area.
func paintOver(picture []byte, area Box, boxes []Box, grey shade) ([]byte, error) {
	boxes = slices.DeleteFunc(slices.Clone(boxes), func(b Box) bool { return b.intersect(area).Width == 0 || b.intersect(area).Height == 0 })
	if len(boxes) == 0 {
		return picture, nil
	}
	whole, format, err := image.Decode(bytes.NewReader(picture))
	if err != nil {
		return nil, err
	}
	// A film cannot afford to turn every pixel of a JPEG into RGB and back.
	planes, isJPEG := whole.(*image.YCbCr)
	var canvas *image.RGBA
	if !isJPEG {
		canvas = image.NewRGBA(whole.Bounds())
		draw.Draw(canvas, canvas.Bounds(), whole, image.Point{}, draw.Src)
		whole = canvas
	}
	for _, b := range boxes {
		r := b.within(area, whole.Bounds()).Inset(-1).Intersect(whole.Bounds())
		y := grey(color.GrayModel.Convert(whole.At(r.Min.X, r.Min.Y)).(color.Gray).Y)
		if isJPEG {
			fillPlanes(planes, r, y)
		} else {
			draw.Draw(canvas, r, image.NewUniform(color.Gray{Y: y}), image.Point{}, draw.Src)
		}
	}
	return encodeImage(whole, format == "png")
}

func fillPlanes(picture *image.YCbCr, r image.Rectangle, grey uint8) {
	const noColour = 128
	for y := r.Min.Y; y < r.Max.Y; y++ {
		for x := r.Min.X; x < r.Max.X; x++ {
			colour := picture.COffset(x, y)
			picture.Y[picture.YOffset(x, y)], picture.Cb[colour], picture.Cr[colour] = grey, noColour, noColour
		}
	}
}

// within finds the box in a picture of an area.
func (b Box) within(area Box, picture image.Rectangle) image.Rectangle {
	pixel := func(length float64) int {
		return int(math.Round(length * float64(picture.Dx()) / cmp.Or(area.Width, 1)))
	}
	x, y := b.X-area.X, b.Y-area.Y
	return image.Rect(pixel(x), pixel(y), pixel(x+b.Width), pixel(y+b.Height))
}

func encodeImage(picture image.Image, asPNG bool) ([]byte, error) {
	var encoded bytes.Buffer
	var err error
	if asPNG {
		err = png.Encode(&encoded, picture)
	} else {
		err = jpeg.Encode(&encoded, picture, &jpeg.Options{Quality: jpegQuality})
	}
	return encoded.Bytes(), err
}
