package demo

import (
	"bytes"
	"image"
	"slices"

	"cic/demo/internal/screen"
)

// Page is the browser's tab at one moment.
type Page struct {
	// Picture is a JPEG or a PNG. Without one, Missing says why.
	Picture          []byte
	Address, Missing string
	// Click, if set, is where the page has just been clicked, in shares of the picture's width and height.
	Click *[2]float64
}

// Picture is the real picture behind some cells of half-blocks.
type Picture struct {
	Data  []byte
	Cells image.Rectangle
}

// ShowPage takes the browser's tab as it is now.
func (r *Recorder) ShowPage(page Page) {
	_ = r.locked(func() { // the error is kept for Close
		shown := screen.Page{Address: screen.Printable(page.Address), Missing: screen.Printable(page.Missing)}
		if page.Picture != nil {
			shown.Picture = reuse(page.Picture, r.extras.Page.Picture)
		}
		if recording := r.hiddenSince.IsZero() && r.err == nil; recording && page.Click != nil {
			r.err = r.pictures.Click(r.elapsed(), screen.Spot{X: page.Click[0], Y: page.Click[1]})
		}
		r.extras.Page = shown
		r.saveExtras()
	})
}

// ShowPictures takes all the pictures that are on the screen now.
func (r *Recorder) ShowPictures(pictures []Picture) {
	_ = r.locked(func() { // the error is kept for Close
		var earlier []*screen.Picture
		for _, inlay := range r.extras.Inlays {
			earlier = append(earlier, inlay.Picture)
		}
		r.extras.Inlays = nil
		for _, picture := range pictures {
			r.extras.Inlays = append(r.extras.Inlays, screen.Inlay{Picture: reuse(picture.Data, earlier...), Cells: picture.Cells})
		}
		r.saveExtras()
	})
}

// reuse keeps a picture that has not changed from being written again.
func reuse(data []byte, earlier ...*screen.Picture) *screen.Picture {
	if i := slices.IndexFunc(earlier, func(p *screen.Picture) bool { return p != nil && bytes.Equal(p.Data, data) }); i >= 0 {
		return earlier[i]
	}
	return &screen.Picture{Data: data}
}

func (r *Recorder) saveExtras() {
	if r.hiddenSince.IsZero() && r.err == nil {
		shown := *r.extras
		shown.Page.Address = r.redactor.Text(shown.Page.Address)
		r.err = r.pictures.Add(r.elapsed(), shown)
	}
}
