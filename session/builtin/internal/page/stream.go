package page

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"image"
	"time"
)

// unreadLimit is how long a stream goes on drawing frames that nobody fetches.
const unreadLimit = 2 * time.Second

// frames is the state of a tab's stream of pictures.
type frames struct {
	latest []byte
	// unreadSince is when the first frame after the last fetch came. It is zero until one has.
	unreadSince time.Time
}

// LiveFrame returns the newest frame of the tab's stream, which it starts if need be. Each later frame is announced.
func (t *Tab) LiveFrame(ctx context.Context, options ImageOptions) (picture []byte, view View, err error) {
	view, err = t.View(ctx)
	if err != nil {
		return nil, view, err
	}
	options.MaxWidth, options.MaxHeight = max(2*tinyCastSide, options.MaxWidth), max(2*tinyCastSide, options.MaxHeight)
	t.update(func() {
		if running := t.stream.Load(); running == nil || *running != options {
			t.frames = frames{}
			t.stream.Store(&options)
			t.resumeCast()
		}
	})
	drawn := t.await(ctx, pictureLimit, func() bool {
		picture, t.frames.unreadSince = t.frames.latest, time.Time{}
		return picture != nil
	})
	if !drawn {
		return nil, view, cmp.Or(context.Cause(ctx), errors.New("the browser drew no picture of the tab"))
	}
	picture, err = t.screened(ctx, Box{Width: view.Width, Height: view.Height}, func() ([]byte, error) { return picture, nil })
	return picture, view, err
}

// takeFrame takes in a frame of any screencast, with the tab's state locked. One of the last may still be on its way.
func (t *Tab) takeFrame(picture []byte, castID int) {
	size, format, err := image.DecodeConfig(bytes.NewReader(picture))
	tiny := err != nil || max(size.Width, size.Height) <= tinyCastSide
	stream := t.stream.Load()
	switch {
	case stream == nil:
		if !tiny && format == "jpeg" {
			t.seen.picture = picture
		}
	case !t.frames.unreadSince.IsZero() && time.Since(t.frames.unreadSince) > unreadLimit:
		t.endStream()
	default:
		t.send("", "Page.screencastFrameAck", object{"sessionId": castID}) // the browser sends only a few ahead
		if !tiny && format == stream.format() && size.Width <= stream.MaxWidth+1 && size.Height <= stream.MaxHeight+1 {
			t.frames = frames{picture, cmp.Or(t.frames.unreadSince, time.Now())}
			t.announce(FrameDrawn)
		}
	}
}

// endStream is called with the tab's state locked.
func (t *Tab) endStream() {
	t.frames = frames{}
	if t.stream.Swap(nil) != nil && t.painting {
		t.resumeCast()
	}
}
