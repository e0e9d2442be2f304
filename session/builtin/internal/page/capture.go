package page

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math"
	"sync"
	"time"

	"cic/session/internal/screen"
)

const (
	pictureLimit  = 10 * time.Second
	nudgeInterval = 150 * time.Millisecond
	jpegQuality   = 80
	// MaxPictureSide is the longest side that the browser's compositor can draw.
	MaxPictureSide = 16000
)

// Box is a rectangle in CSS pixels, from the corner of the viewport.
type Box struct {
	Point
	Width  float64 `json:"width"`
	Height float64 `json:"height"`
}

// Screenshot returns the viewport as a JPEG of at most scale times its size in CSS pixels.
func (t *Tab) Screenshot(ctx context.Context, scale float64) (picture []byte, view View, err error) {
	// The usual picture needs the view only to be checked by, so both are asked for at once.
	var early sync.WaitGroup
	var earlyErr error
	hopeful := scale == 1 && t.changedSinceShot && t.plainPixels && t.stream.Load() == nil && !screen.From(ctx).HasRules()
	if hopeful {
		early.Go(func() { picture, earlyErr = t.capture(ctx, object{"format": "jpeg", "quality": jpegQuality}) })
	}
	view, err = t.View(ctx)
	early.Wait()
	t.plainPixels = view.PixelRatio == 1
	if err != nil {
		return nil, view, err
	}
	if hopeful && t.plainPixels && earlyErr == nil {
		t.changedSinceShot = false
		return picture, view, nil
	}
	picture, err = t.screened(ctx, Box{Width: view.Width, Height: view.Height}, func() ([]byte, error) { return t.viewport(ctx, &view, scale) })
	return picture, view, err
}

func (t *Tab) viewport(ctx context.Context, view *View, scale float64) (picture []byte, err error) {
	// A screencast is the quickest, but may lag behind an action. A capture never does, but cannot scale without resizing the page.
	switch {
	case t.stream.Load() != nil: // its frames could be taken for ours
		picture, err = t.captureScaled(ctx, *view, scale)
	case !t.changedSinceShot:
		picture, err = t.castFrame(ctx, *view, scale)
	case scale == 1 && view.PixelRatio == 1:
		picture, err = t.capture(ctx, object{"format": "jpeg", "quality": jpegQuality})
	default:
		err = t.askTop(ctx, view, "drawnView")
		if err == nil {
			picture, err = t.castFrame(ctx, *view, scale)
		}
	}
	t.changedSinceShot = t.changedSinceShot && err != nil
	return picture, err
}

func (t *Tab) castFrame(ctx context.Context, view View, scale float64) ([]byte, error) {
	t.update(func() { t.seen.picture = nil })
	t.screencast(ImageOptions{MaxWidth: max(2*tinyCastSide, int(view.Width*scale)), MaxHeight: max(2*tinyCastSide, int(view.Height*scale))})
	defer t.resumeCast()
	var picture []byte
	if !t.await(ctx, pictureLimit, func() bool { picture = t.seen.picture; return picture != nil }) {
		return nil, cmp.Or(context.Cause(ctx), errors.New("the browser drew no picture of the tab"))
	}
	return picture, nil
}

func (t *Tab) captureScaled(ctx context.Context, view View, scale float64) ([]byte, error) {
	picture, err := t.capture(ctx, object{"format": "jpeg", "quality": jpegQuality})
	if err != nil || scale == 1 && view.PixelRatio == 1 {
		return picture, err
	}
	return cropped(picture, view, Box{Width: view.Width, Height: view.Height}, ImageOptions{MaxWidth: int(view.Width * scale), MaxHeight: int(view.Height * scale)})
}

// Capture draws any part of the page, in sight or not, at scale times its size in CSS pixels.
func (t *Tab) Capture(ctx context.Context, box Box, scale float64, format string) ([]byte, error) {
	if box.Width < 1 || box.Height < 1 {
		return nil, fmt.Errorf("an area of %.0fx%.0f has nothing to show", box.Width, box.Height)
	}
	var metrics struct{ CSSVisualViewport struct{ Zoom float64 } }
	view, err := t.View(ctx)
	if err == nil {
		err = t.call(ctx, "", "Page.getLayoutMetrics", nil, &metrics)
	}
	if err != nil {
		return nil, err
	}
	zoom := cmp.Or(metrics.CSSVisualViewport.Zoom, 1)
	inSight := box.X >= 0 && box.Y >= 0 && box.X+box.Width <= view.Width && box.Y+box.Height <= view.Height
	clip := object{
		"x": (box.X + view.PageLeft) * zoom, "y": (box.Y + view.PageTop) * zoom,
		"width": box.Width * zoom, "height": box.Height * zoom, "scale": scale / view.PixelRatio,
	}
	t.changedSinceShot = true // the browser resizes the page for a clip
	return t.screened(ctx, box, func() ([]byte, error) {
		return t.capture(ctx, object{"format": format, "quality": jpegQuality, "clip": clip, "captureBeyondViewport": !inSight})
	})
}

func (t *Tab) capture(ctx context.Context, params object) ([]byte, error) {
	// A background tab is captured only when it is next drawn, and a page at rest has no reason to be.
	captured := make(chan struct{})
	var nudging sync.WaitGroup
	nudging.Go(func() {
		for tick := time.Tick(nudgeInterval); ; {
			select {
			case <-tick:
				t.resumeCast()
			case <-captured:
				return
			}
		}
	})
	var reply struct{ Data []byte }
	err := t.call(ctx, "", "Page.captureScreenshot", params, &reply)
	close(captured)
	nudging.Wait()
	return reply.Data, err
}

// Box measures an element, or without a ref the whole page.
func (t *Tab) Box(ctx context.Context, ref string) (box Box, err error) {
	err = t.read(ctx, ref, func(e element) error {
		if err := t.askAbout(ctx, e, &box, "box"); err != nil {
			return err
		}
		near, nearErr := t.lift(ctx, e.doc, box.Point, needs{})
		far, farErr := t.lift(ctx, e.doc, Point{box.X + box.Width, box.Y + box.Height}, needs{})
		box = Box{Point{min(near.X, far.X), min(near.Y, far.Y)}, math.Abs(far.X - near.X), math.Abs(far.Y - near.Y)}
		return errors.Join(nearErr, farErr)
	})
	return box, err
}

// HiddenByScroller names the box that scrolls inside an element, or without a ref in the page, and says how many pixels
// of its content a picture leaves out. The ref is empty if there is none.
func (t *Tab) HiddenByScroller(ctx context.Context, ref string) (scroller string, pixels int, err error) {
	var hidden struct{ Ref, Pixels int }
	err = t.read(ctx, ref, func(e element) error { return t.askAbout(ctx, e, &hidden, "hiddenByScroller") })
	return refName(hidden.Ref), hidden.Pixels, err
}

// Paper is a sheet, in inches.
type Paper struct {
	Width, Height float64
	Landscape     bool
}

// PDF prints the page.
func (t *Tab) PDF(ctx context.Context, paper Paper) ([]byte, error) {
	// On paper a frame lies somewhere else, and may be shown though the screen does not show it.
	if s := screen.From(ctx); s.HasRules() {
		frames, err := t.allFrames(ctx)
		if err != nil {
			return nil, err
		}
		for _, f := range frames {
			if s.Hides(f.URL) {
				return nil, ErrHiddenFrame
			}
		}
	}
	var reply struct{ Data []byte }
	t.update(func() { t.savingPDF = true })
	defer t.update(func() { t.savingPDF = false })
	err := t.call(ctx, "", "Page.printToPDF", object{"paperWidth": paper.Width, "paperHeight": paper.Height, "landscape": paper.Landscape, "printBackground": true}, &reply)
	return reply.Data, err
}
