package page

import (
	"bytes"
	"cmp"
	"context"
	"image"
	"image/draw"
	"image/jpeg"
	"image/png"
	"math"
	"slices"

	"cic/session/internal/screen"
)

// Pictured lists the addresses of what a picture of the tab shows: the page, and its frames but for those blacked out.
func (p *Pictures) Pictured(ctx context.Context) (addresses []string, err error) {
	frames, err := p.frames.allFrames(ctx)
	for _, f := range frames {
		if f.ParentID == "" || !screen.From(ctx).Hides(f.URL) {
			addresses = append(addresses, f.URL)
		}
	}
	return addresses, err
}

// screened takes a picture of an area, with the hidden frames black where they were before it and after.
func (p *Pictures) screened(ctx context.Context, area Box, take func() ([]byte, error)) ([]byte, error) {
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
	return blackOut(picture, area, append(before, after...))
}

func blackOut(picture []byte, area Box, boxes []Box) ([]byte, error) {
	boxes = slices.DeleteFunc(slices.Clone(boxes), func(b Box) bool { return b.intersect(area).Width == 0 || b.intersect(area).Height == 0 })
	if len(boxes) == 0 {
		return picture, nil
	}
	whole, format, err := image.Decode(bytes.NewReader(picture))
	if err != nil {
		return nil, err
	}
	if planes, isJPEG := whole.(*image.YCbCr); isJPEG { // a film cannot afford to turn every pixel into RGB and back
		for _, b := range boxes {
			blacken(planes, b.within(area, planes.Rect).Inset(-1).Intersect(planes.Rect))
		}
		return encodeImage(planes, false)
	}
	canvas := image.NewRGBA(whole.Bounds())
	draw.Draw(canvas, canvas.Bounds(), whole, image.Point{}, draw.Src)
	for _, b := range boxes {
		draw.Draw(canvas, b.within(area, canvas.Bounds()).Inset(-1), image.Black, image.Point{}, draw.Src)
	}
	return encodeImage(canvas, format == "png")
}

func blacken(picture *image.YCbCr, r image.Rectangle) {
	const noColour = 128
	for y := r.Min.Y; y < r.Max.Y; y++ {
		for x := r.Min.X; x < r.Max.X; x++ {
			colour := picture.COffset(x, y)
			picture.Y[picture.YOffset(x, y)], picture.Cb[colour], picture.Cr[colour] = 0, noColour, noColour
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
