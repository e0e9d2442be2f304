package page

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"sync"
	"sync/atomic"
	"time"

	"cic/session/browser"
	"cic/session/internal/privacy"
)

const (
	pictureLimit  = 10 * time.Second
	nudgeInterval = 150 * time.Millisecond
	jpegQuality   = 80
	// MaxPictureSide is the longest side that the browser's compositor can draw.
	MaxPictureSide = 16000
)

// Pictures takes screenshots of a tab, streams it, and keeps it painting.
type Pictures struct {
	*conn
	frames *Frames
	// lastCovered is the covered picture that was last given for a frame of the stream.
	lastCovered atomic.Pointer[coveredFrame]
	// stream is set while the tab draws frames for a reader.
	stream atomic.Pointer[browser.ImageOptions]

	// changedSinceShot says that we may have changed the page since its last screenshot. The turn guards it.
	changedSinceShot bool
	// plainPixels says that a CSS pixel was one of the filter's at the last screenshot. The turn guards it.
	plainPixels bool

	// casting says that a screencast runs for a screenshot. The turn guards it.
	casting bool
	// covers holds one for each set of things to hide. The turn guards it.
	covers map[string]*cover

	// mu guards the rest. painting says that a screencast keeps the tab painting, and used when the page last needed it.
	painting bool
	used     time.Time
	streamed streamed
	// cast is the frame that a screenshot has asked a screencast for.
	cast []byte
	film filming
}

func (p *Pictures) pageChanged() { p.changedSinceShot = true }

// forgetPage is called with the tab's state locked.
func (p *Pictures) forgetPage() {
	p.painting, p.streamed = false, streamed{}
	p.stream.Store(nil)
}

// Screenshot returns the viewport as a JPEG of at most scale times its size in CSS pixels.
func (p *Pictures) Screenshot(ctx context.Context, scale float64) (picture []byte, view View, err error) {
	defer func() { // only at the end, since the page would answer a survey after drawing for the next screencast
		if p.casting {
			p.casting = false
			p.resumeCast()
		}
	}()
	if picture, view := p.takeWatched(ctx, scale); picture != nil {
		return picture, view, nil
	}
	// The usual picture needs the view only to be checked by, so both are asked for at once.
	var early sync.WaitGroup
	var earlyErr error
	unscaled := scale == 1 && p.plainPixels
	undisturbed := p.stream.Load() == nil && !privacy.From(ctx).Covers()
	hopeful := unscaled && p.changedSinceShot && undisturbed
	if hopeful {
		early.Go(func() { picture, earlyErr = p.capture(ctx, object{"format": "jpeg", "quality": jpegQuality}) })
	}
	view, err = p.frames.View(ctx)
	early.Wait()
	p.plainPixels = view.PixelRatio == 1
	if err != nil {
		return nil, view, err
	}
	if hopeful && p.plainPixels && earlyErr == nil {
		p.changedSinceShot = false
		return picture, view, nil
	}
	picture, err = p.covered(ctx, view.area(), func(drawn bool) ([]byte, error) {
		p.changedSinceShot = p.changedSinceShot || !drawn
		return p.viewport(ctx, &view, scale)
	})
	return picture, view, err
}

func (p *Pictures) viewport(ctx context.Context, view *View, scale float64) (picture []byte, err error) {
	// A screencast is the quickest, but may lag behind an action. A capture never does, but cannot scale without resizing the page.
	switch {
	case p.stream.Load() != nil: // its frames could be taken for ours
		picture, err = p.captureScaled(ctx, *view, scale)
	case !p.changedSinceShot:
		picture, err = p.castFrame(ctx, *view, scale)
	case scale == 1 && view.PixelRatio == 1:
		picture, err = p.capture(ctx, object{"format": "jpeg", "quality": jpegQuality})
	default:
		err = p.frames.askTop(ctx, view, "drawnView")
		if err == nil {
			picture, err = p.castFrame(ctx, *view, scale)
		}
	}
	p.changedSinceShot = p.changedSinceShot && err != nil
	return picture, err
}

// castFrame leaves its screencast running, for Screenshot to end.
func (p *Pictures) castFrame(ctx context.Context, view View, scale float64) ([]byte, error) {
	p.casting = true
	p.update(func() { p.cast = nil })
	p.screencast(browser.ImageOptions{MaxWidth: max(2*tinyCastSide, int(view.Width*scale)), MaxHeight: max(2*tinyCastSide, int(view.Height*scale))})
	var picture []byte
	if !p.await(ctx, pictureLimit, func() bool { picture = p.cast; return picture != nil }) {
		return nil, cmp.Or(context.Cause(ctx), errors.New("the browser drew no picture of the tab"))
	}
	return picture, nil
}

func (p *Pictures) captureScaled(ctx context.Context, view View, scale float64) ([]byte, error) {
	picture, err := p.capture(ctx, object{"format": "jpeg", "quality": jpegQuality})
	if err != nil || scale == 1 && view.PixelRatio == 1 {
		return picture, err
	}
	return cropped(picture, view, Box{Width: view.Width, Height: view.Height}, browser.ImageOptions{MaxWidth: int(view.Width * scale), MaxHeight: int(view.Height * scale)})
}

// Capture draws any part of the page, in sight or not, at scale times its size in CSS pixels.
func (p *Pictures) Capture(ctx context.Context, box Box, scale float64, format string) ([]byte, error) {
	if box.Width < 1 || box.Height < 1 {
		return nil, fmt.Errorf("an area of %.0fx%.0f has nothing to show", box.Width, box.Height)
	}
	var metrics struct{ CSSVisualViewport struct{ Zoom float64 } }
	view, err := p.frames.View(ctx)
	if err == nil {
		err = p.call(ctx, "", "Page.getLayoutMetrics", nil, &metrics)
	}
	if err != nil {
		return nil, err
	}
	zoom := cmp.Or(metrics.CSSVisualViewport.Zoom, 1)
	endsInside := box.X+box.Width <= view.Width && box.Y+box.Height <= view.Height
	inSight := box.X >= 0 && box.Y >= 0 && endsInside
	clip := object{
		"x": (box.X + view.PageLeft) * zoom, "y": (box.Y + view.PageTop) * zoom,
		"width": box.Width * zoom, "height": box.Height * zoom, "scale": scale / view.PixelRatio,
	}
	p.changedSinceShot = true // the browser resizes the page for a clip
	return p.covered(ctx, box, func(bool) ([]byte, error) {
		return p.capture(ctx, object{"format": format, "quality": jpegQuality, "clip": clip, "captureBeyondViewport": !inSight})
	})
}

func (p *Pictures) capture(ctx context.Context, params object) ([]byte, error) {
	// A background tab is captured only when it is next drawn, and a page at rest has no reason to be.
	captured := make(chan struct{})
	var nudging sync.WaitGroup
	nudging.Go(func() {
		for tick := time.Tick(nudgeInterval); ; {
			select {
			case <-tick:
				p.resumeCast()
			case <-captured:
				return
			}
		}
	})
	var reply struct{ Data []byte }
	err := p.call(ctx, "", "Page.captureScreenshot", params, &reply)
	close(captured)
	nudging.Wait()
	return reply.Data, err
}

// HiddenByScroller names the box that scrolls inside an element, or without a ref in the page, and says how many pixels
// of its content a picture leaves out. The ref is empty if there is none.
func (p *Pictures) HiddenByScroller(ctx context.Context, ref string) (scroller string, pixels int, err error) {
	var hidden struct{ Ref, Pixels int }
	err = p.frames.read(ctx, ref, func(e element) error { return p.frames.askAbout(ctx, e, &hidden, "hiddenByScroller") })
	return refName(hidden.Ref), hidden.Pixels, err
}
