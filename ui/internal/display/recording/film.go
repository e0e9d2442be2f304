package recording

import (
	"context"
	"image"
	"slices"

	"cic/demo"
	"cic/session/browser"
	"cic/ui/internal/display/picture"
)

// Film shows the browser's tab until ctx ends.
type Film func(ctx context.Context, show func(demo.Page))

// startFilm returns the function that ends it.
func (r *Recorder) startFilm(to *demo.Recorder) (stop func()) {
	ctx, cancel := context.WithCancel(r.env.Loop.Context())
	r.env.Loop.Go(func() { r.options.Film(ctx, to.ShowPage) })
	// A film shows only a tab that is used after it has begun.
	r.env.Loop.After(repaint, func() {
		b, tab := r.env.Link.Browser(), r.env.Link.Current().ID
		if tab != 0 && b.Lacks(browser.ReadPrompt) == "" {
			r.env.Loop.Go(func() { _, _ = b.Prompt(ctx, tab) })
		}
	})
	return cancel
}

// shownPicture tells whether a picture has changed without a look at its bytes.
type shownPicture struct {
	image *picture.Image
	cells image.Rectangle
}

// passPictures gives the recorders the real pictures behind the half-blocks on the screen.
func (r *Recorder) passPictures() {
	if !r.env.Display.Recording {
		r.passed = nil
		return
	}
	var shown []shownPicture
	var pictures []demo.Picture
	for _, placed := range r.env.Pictures() {
		at, size := placed.Space, placed.Rendering.Cells
		if cells := image.Rect(at.X, at.Y, at.X+size.W, at.Y+size.H); !cells.Empty() && placed.Data != nil {
			shown, pictures = append(shown, shownPicture{placed.Image, cells}), append(pictures, demo.Picture{Data: placed.Data, Cells: cells})
		}
	}
	if slices.Equal(shown, r.passed) {
		return
	}
	r.passed = shown
	r.mailbox.ShowPictures(pictures)
	if r.own != nil {
		r.own.ShowPictures(pictures)
	}
}
