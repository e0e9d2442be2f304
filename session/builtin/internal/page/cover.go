package page

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"cic/session/internal/privacy"
)

// A picture is covered by where things were both before it and after it. The agent watches in between, and if anything
// to be covered has moved, come or gone, the picture is taken again or left out.

// coverTries is how often a picture is taken before it is given up.
const coverTries = 4

// ErrLeftOut is wrapped in the error for a picture in which something that must be hidden may be legible.
var ErrLeftOut = errors.New("the picture is left out")

func leftOut(reason string) error { return fmt.Errorf("%w: %s", ErrLeftOut, reason) }

var errInMotion = leftOut("something that must be hidden is moving or changing")

// cover is the watch over a tab for the calls that hide the same things. The turn guards it.
type cover struct {
	// id names the watch to each document's agent.
	id   string
	docs map[*document]*matches
	last survey
	// area is that of the last survey.
	area Box
	// drawnAt is when a picture showed that the browser has drawn the page as it was last surveyed. It is zero until one has.
	drawnAt time.Time
}

func coverKey(s *privacy.Filter) string {
	return fmt.Sprint(s.Sought(), s.Seeks(), s.Rules, s.Approved)
}

// coverFor is called with the turn.
func (p *Pictures) coverFor(s *privacy.Filter) *cover {
	const most = 8
	key := coverKey(s)
	if p.covers[key] == nil {
		if len(p.covers) >= most || p.covers == nil {
			p.covers = map[string]*cover{}
		}
		p.covers[key] = &cover{id: rand.Text()}
	}
	return p.covers[key]
}

// scanForCover surveys the page, and notes whether pictures from before are still good.
func (p *Pictures) scanForCover(ctx context.Context, area Box) (*cover, survey, error) {
	s := privacy.From(ctx)
	if p.showsPDF() && s.Seeks() {
		return nil, survey{}, leftOut("the tab shows a PDF, in which cic cannot look for what must be hidden")
	}
	c := p.coverFor(s)
	var now survey
	err := p.frames.read(ctx, "", func(top element) (err error) {
		walk := coverScan{Frames: p.frames, filter: s, cover: c, area: area, seen: map[*document]*matches{}}
		now, err = walk.document(ctx, top.doc, 0)
		c.docs = walk.seen
		return err
	})
	now.changes = c.last.changes
	if err != nil || now.unsteady || !slices.Equal(now.boxes, c.last.boxes) {
		now.changes, c.drawnAt = now.changes+1, time.Time{}
	}
	c.last, c.area = now, area
	if err == nil && now.unplaced {
		err = leftOut("a style sheet shows something that must be hidden, and the browser does not tell where")
	}
	return c, now, err
}

// covered takes a picture of an area with all that the filter hides painted over. take is told whether the browser is known to have
// drawn the page as it is, so that a frame which may lag will do.
func (p *Pictures) covered(ctx context.Context, area Box, take func(drawn bool) ([]byte, error)) ([]byte, error) {
	return p.blackedOut(ctx, area, func() ([]byte, error) {
		if !privacy.From(ctx).Covers() {
			return take(true)
		}
		return p.takeSteadily(ctx, area, take)
	})
}

func (p *Pictures) takeSteadily(ctx context.Context, area Box, take func(drawn bool) ([]byte, error)) ([]byte, error) {
	c, before, err := p.scanForCover(ctx, area)
	for try := 0; err == nil && try < coverTries; try++ {
		var picture []byte
		picture, err = take(!c.drawnAt.IsZero())
		if err != nil {
			return nil, err
		}
		var after survey
		_, after, err = p.scanForCover(ctx, area)
		if err == nil && after.changes == before.changes {
			c.drawnAt = time.Now()
			return paintOver(picture, area, slices.Concat(after.boxes, after.trail), muted)
		}
		before = after
	}
	if err != nil {
		return nil, err
	}
	return nil, errInMotion
}

// takeWatched is the quick way to a screenshot of a page that has been watched since a survey which found nothing. The one
// survey after the picture tells whether that is still so, and measures the view. It returns nil if not.
func (p *Pictures) takeWatched(ctx context.Context, scale float64) ([]byte, View) {
	const withinWatch = 2 * time.Second
	s := privacy.From(ctx)
	if !s.Covers() || s.HasRules() {
		return nil, View{}
	}
	c := p.coverFor(s)
	before, view := c.last, c.last.view
	if time.Since(c.drawnAt) > withinWatch || before.marked || c.area != view.area() {
		return nil, view
	}
	for doc := range c.docs {
		if !p.frames.current(doc) {
			return nil, view
		}
	}
	picture, err := p.viewport(ctx, &view, scale)
	if err != nil {
		return nil, view
	}
	_, after, err := p.scanForCover(ctx, c.area)
	if err != nil || after.changes != before.changes || after.view.area() != c.area || after.view.PixelRatio != before.view.PixelRatio {
		return nil, view
	}
	c.drawnAt = time.Now()
	return picture, after.view
}

// admitPDF refuses a page that holds anything to be hidden, since on paper that lies somewhere else.
func (p *Pictures) admitPDF(ctx context.Context) error {
	if !privacy.From(ctx).Covers() {
		return nil
	}
	_, now, err := p.scanForCover(ctx, Box{})
	if errors.Is(err, ErrLeftOut) || err == nil && now.marked {
		return errors.New("the PDF is left out: the page holds something that must be hidden, which cannot be covered on paper; a screenshot covers it")
	}
	return err
}

// Reason is why a picture was left out, in a few words.
func Reason(err error) string { return strings.TrimPrefix(err.Error(), "the picture is ") }
