package page

import (
	"bytes"
	"context"
	"time"

	"cic/session/internal/screen"
)

// streamLag is longer than a stream's frame is on its way, once a picture has shown that the browser keeps up.
const streamLag = 300 * time.Millisecond

// Frame returns what the tab shows now, from its stream. It is called outside Do.
func (t *Tab) Frame(ctx context.Context, options ImageOptions) (picture []byte, view View, err error) {
	if screen.From(ctx).Covers() {
		return t.coveredFrame(ctx, options)
	}
	err = t.Do(ctx, func(ctx context.Context) (err error) {
		if picture, view, err = t.Pictures.liveFrame(ctx, options); err == nil {
			picture, err = t.Pictures.screened(ctx, view.area(), func() ([]byte, error) { return picture, nil })
		}
		return err
	})
	return picture, view, err
}

// coveredFrame takes the stream's frame if all that must be covered has stood still since well before it, and otherwise a
// picture of its own. It has the tab's turn only to survey, so that it holds up no action.
func (t *Tab) coveredFrame(ctx context.Context, options ImageOptions) (picture []byte, view View, err error) {
	p := t.Pictures
	var c *cover
	var now survey
	var streamed []byte
	var steady bool
	err = t.Do(ctx, func(ctx context.Context) (err error) {
		if streamed, view, err = p.liveFrame(ctx, options); err != nil {
			return err
		}
		arrived := peek(t.conn, func() time.Time {
			if !bytes.Equal(streamed, p.streamed.latest) {
				return time.Time{}
			}
			return p.streamed.arrived
		})
		c, now, err = p.lookOver(ctx, view.area())
		steady = err == nil && !c.drawnAt.IsZero() && arrived.After(c.drawnAt.Add(streamLag))
		return err
	})
	if err != nil {
		return nil, view, err
	}
	if last := c.lastFrame.Load(); last != nil && last.changes == now.changes && bytes.Equal(last.streamed, streamed) {
		return last.picture, view, nil
	}
	picture, err = p.screened(ctx, view.area(), func() (taken []byte, err error) {
		if taken = streamed; !steady {
			if taken, now, err = t.captureSteadily(ctx, view, options, now); err != nil {
				return nil, err
			}
		}
		return paintOver(taken, view.area(), now.boxes, muted)
	})
	if err != nil {
		return nil, view, err
	}
	c.lastFrame.Store(&coveredFrame{now.changes, streamed, picture})
	return picture, view, nil
}

// coveredFrame is the picture that was given for a frame of the stream.
type coveredFrame struct {
	changes           int
	streamed, picture []byte
}

// captureSteadily takes pictures until the survey after one is the same as that before it.
func (t *Tab) captureSteadily(ctx context.Context, view View, options ImageOptions, before survey) (picture []byte, after survey, err error) {
	p := t.Pictures
	ctx, cancel := context.WithTimeout(ctx, pictureLimit)
	defer cancel()
	for range coverTries {
		picture, err = p.capture(ctx, object{"format": options.format(), "quality": jpegQuality})
		if err != nil {
			return nil, after, err
		}
		err = t.Do(ctx, func(ctx context.Context) (err error) {
			var c *cover
			if c, after, err = p.lookOver(ctx, view.area()); err == nil && after.changes == before.changes && c.drawnAt.IsZero() {
				c.drawnAt = time.Now()
			}
			return err
		})
		if err != nil {
			return nil, after, err
		}
		if after.changes == before.changes {
			if view.Width*view.PixelRatio > float64(options.MaxWidth) || view.Height*view.PixelRatio > float64(options.MaxHeight) {
				picture, err = cropped(picture, view, view.area(), options)
			}
			return picture, after, err
		}
		before = after
	}
	return nil, after, errInMotion
}
