package page

import (
	"bytes"
	"context"
	"fmt"
	"time"

	"cic/session/browser"
	"cic/session/internal/privacy"
)

const (
	// streamLag is longer than a stream's frame is on its way, once a picture has shown that the browser keeps up.
	streamLag = 300 * time.Millisecond
	// resurvey is how often a page that draws nothing new is surveyed, which keeps its watch going.
	resurvey = time.Second
	// An action is often two calls, so a covered frame waits until the tab has been free for lull, but not beyond longestYield.
	lull, longestYield = 30 * time.Millisecond, 300 * time.Millisecond
)

// Frame returns what the tab shows now, from its stream. It is called outside Do.
func (t *Tab) Frame(ctx context.Context, options browser.ImageOptions) (picture []byte, view View, err error) {
	if privacy.From(ctx).Covers() {
		return t.coveredFrame(ctx, options)
	}
	err = t.Do(ctx, func(ctx context.Context) (err error) {
		if picture, view, err = t.Pictures.liveFrame(ctx, options); err == nil {
			picture, err = t.Pictures.blackedOut(ctx, view.area(), func() ([]byte, error) { return picture, nil })
		}
		return err
	})
	if privacy.From(ctx).Covers() { // the first password was typed while this waited for its turn
		return t.coveredFrame(ctx, options)
	}
	return picture, view, err
}

// coveredFrame takes the stream's frame if all that must be covered has stood still since well before it, and otherwise a
// picture of its own. It has the tab's turn only to survey, so that it holds up no action.
func (t *Tab) coveredFrame(ctx context.Context, options browser.ImageOptions) (picture []byte, view View, err error) {
	p, key := t.Pictures, fmt.Sprint(coverKey(privacy.From(ctx)), options, t.pool.Typed.Revision())
	last := p.lastCovered.Load()
	isLast := func(streamed []byte) bool {
		return last != nil && last.key == key && bytes.Equal(last.streamed, streamed)
	}
	t.mu.Lock()
	unchanged := isLast(p.streamed.latest) && time.Since(last.surveyed) < resurvey
	if unchanged {
		p.streamed.unreadSince = time.Time{}
	}
	t.mu.Unlock()
	if unchanged {
		return last.picture, last.view, t.admitTab(ctx)
	}
	t.awaitLull(ctx)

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
		c, now, err = p.scanForCover(ctx, view.area())
		steady = err == nil && !c.drawnAt.IsZero() && arrived.After(c.drawnAt.Add(streamLag))
		return err
	})
	if err != nil {
		return nil, view, err
	}
	picture, err = p.blackedOut(ctx, view.area(), func() (taken []byte, err error) {
		if isLast(streamed) && last.changes == now.changes {
			return last.picture, nil
		}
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
	p.lastCovered.Store(&coveredFrame{key, now.changes, time.Now(), view, streamed, picture})
	return picture, view, nil
}

// coveredFrame is the picture that was given for a frame of the stream.
type coveredFrame struct {
	// key stands for what was sought and asked for.
	key               string
	changes           int
	surveyed          time.Time
	view              View
	streamed, picture []byte
}

func (t *Tab) awaitLull(ctx context.Context) {
	const step = 5 * time.Millisecond
	began := time.Now()
	for free, tick := began, time.Tick(step); time.Since(free) < lull && time.Since(began) < longestYield && ctx.Err() == nil; <-tick {
		if len(t.turn) > 0 {
			free = time.Now()
		}
	}
}

// captureSteadily takes pictures until the survey after one is the same as that before it.
func (t *Tab) captureSteadily(ctx context.Context, view View, options browser.ImageOptions, before survey) (picture []byte, after survey, err error) {
	p := t.Pictures
	ctx, cancel := context.WithTimeout(ctx, pictureLimit)
	defer cancel()
	for range coverTries {
		picture, err = p.capture(ctx, object{"format": formatOf(options), "quality": jpegQuality})
		if err != nil {
			return nil, after, err
		}
		err = t.Do(ctx, func(ctx context.Context) (err error) {
			var c *cover
			if c, after, err = p.scanForCover(ctx, view.area()); err == nil && after.changes == before.changes && c.drawnAt.IsZero() {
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
