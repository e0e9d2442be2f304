package page

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"image"
	"time"

	"cic/session/browser"
)

// unreadLimit is how long a stream goes on drawing frames that nobody fetches.
const unreadLimit = 2 * time.Second

// streamed is the state of a tab's stream of pictures.
type streamed struct {
	latest  []byte
	arrived time.Time
	// unreadSince is when the first frame after the last fetch came. It is zero until one has.
	unreadSince time.Time
}

// liveFrame returns the newest frame of the tab's stream, which it starts if need be. Each later frame is announced.
func (p *Pictures) liveFrame(ctx context.Context, options browser.ImageOptions) (picture []byte, view View, err error) {
	view, err = p.frames.View(ctx)
	if err != nil {
		return nil, view, err
	}
	options.MaxWidth, options.MaxHeight = max(2*tinyCastSide, options.MaxWidth), max(2*tinyCastSide, options.MaxHeight)
	p.update(func() {
		if running := p.stream.Load(); running == nil || *running != options {
			p.streamed = streamed{}
			p.stream.Store(&options)
			p.resumeCast()
		}
	})
	drawn := p.await(ctx, pictureLimit, func() bool {
		picture, p.streamed.unreadSince = p.streamed.latest, time.Time{}
		return picture != nil
	})
	if !drawn {
		return nil, view, cmp.Or(context.Cause(ctx), errors.New("the browser drew no picture of the tab"))
	}
	return picture, view, nil
}

// takeFrame takes in a frame of any screencast, with the tab's state locked. One of the last may still be on its way.
func (p *Pictures) takeFrame(picture []byte, castID int) {
	size, format, err := image.DecodeConfig(bytes.NewReader(picture))
	tiny := err != nil || max(size.Width, size.Height) <= tinyCastSide
	stream := p.stream.Load()
	switch {
	case stream == nil:
		if !tiny && format == "jpeg" {
			p.cast = picture
		}
	case !p.streamed.unreadSince.IsZero() && time.Since(p.streamed.unreadSince) > unreadLimit:
		p.endStream()
	default:
		p.send("", "Page.screencastFrameAck", object{"sessionId": castID}) // the browser sends only a few ahead
		fits := size.Width <= stream.MaxWidth+1 && size.Height <= stream.MaxHeight+1
		if !tiny && format == formatOf(*stream) && fits {
			p.streamed = streamed{picture, time.Now(), cmp.Or(p.streamed.unreadSince, time.Now())}
			p.announce(FrameDrawn)
		}
	}
}

// endStream is called with the tab's state locked.
func (p *Pictures) endStream() {
	p.streamed = streamed{}
	if p.stream.Swap(nil) != nil && p.painting {
		p.resumeCast()
	}
}
