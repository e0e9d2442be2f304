package page

import (
	"bytes"
	"image"
	"image/color"
	"image/draw"
	"slices"
	"strconv"

	"golang.org/x/image/font"
	"golang.org/x/image/font/basicfont"
	"golang.org/x/image/math/fixed"
)

// Region limits a reading to a part of the window.
type Region struct {
	// Area is nil for the viewport.
	Area   *Box  `json:"area"`
	Corner Point `json:"corner"`
	// Marks asks where the controls are.
	Marks bool `json:"marks"`
}

// Mark is where a control is seen.
type Mark struct {
	Box
	Ref int
}

// DrawMarks frames each mark in a picture of an area, and labels it with the number of its ref. The page itself is
// not drawn on.
func DrawMarks(picture []byte, area Box, marks []Mark) ([]byte, error) {
	whole, format, err := image.Decode(bytes.NewReader(picture))
	if err != nil {
		return nil, err
	}
	canvas := image.NewRGBA(whole.Bounds())
	draw.Draw(canvas, canvas.Bounds(), whole, image.Point{}, draw.Src)
	ink, face := image.NewUniform(color.RGBA{R: 0xc0, A: 0xff}), basicfont.Face7x13
	for _, mark := range marks {
		r := mark.within(area, canvas.Bounds())
		for _, side := range []image.Rectangle{
			image.Rect(r.Min.X, r.Min.Y, r.Max.X, r.Min.Y+1), image.Rect(r.Min.X, r.Max.Y-1, r.Max.X, r.Max.Y),
			image.Rect(r.Min.X, r.Min.Y, r.Min.X+1, r.Max.Y), image.Rect(r.Max.X-1, r.Min.Y, r.Max.X, r.Max.Y),
		} {
			draw.Draw(canvas, side, ink, image.Point{}, draw.Src)
		}
	}
	var labels []image.Rectangle
	for _, mark := range marks {
		number := strconv.Itoa(mark.Ref)
		label := placeLabel(image.Pt(len(number)*face.Advance+3, face.Height), mark.within(area, canvas.Bounds()), canvas.Bounds(), labels)
		labels = append(labels, label)
		draw.Draw(canvas, label, ink, image.Point{}, draw.Src)
		for bolder := range 2 { // thin strokes do not survive a JPEG
			pen := font.Drawer{Dst: canvas, Src: image.White, Face: face, Dot: fixed.P(label.Min.X+1+bolder, label.Min.Y+face.Ascent)}
			pen.DrawString(number)
		}
	}
	return encodeImage(canvas, format == "png")
}

// placeLabel takes the first place at a corner of the frame that is in the picture, and that no earlier label has.
func placeLabel(size image.Point, frame, picture image.Rectangle, taken []image.Rectangle) (label image.Rectangle) {
	for _, corner := range []image.Point{
		frame.Min.Sub(image.Pt(0, size.Y-2)), frame.Min, {frame.Min.X, frame.Max.Y - size.Y}, frame.Max.Sub(size), frame.Min,
	} {
		label = image.Rectangle{corner, corner.Add(size)}
		if label.In(picture) && !slices.ContainsFunc(taken, label.Overlaps) {
			break
		}
	}
	return label
}
