package page

import (
	"context"
	"errors"
	"time"

	"cic/session/browser"
	"cic/session/internal/privacy"
)

const (
	// filmSide bounds a filmed picture. The cockpit asks for the same while it is recorded, so the two share a stream.
	filmSide = 1600
	// refilm is how often a film takes the tab's turn, which keeps it painting and learns its size again.
	refilm = 3 * time.Second
	// The browser goes on showing the page before for up to half a second.
	paintHolding = 700 * time.Millisecond
)

// ErrNotFilmed is why a site that the filter hides has no picture.
var ErrNotFilmed = errors.New("a rule keeps this site out of the recording")

// filming is what a film needs to know of a tab.
type filming struct {
	view     View
	measured time.Time
	// click is where the mouse last went down, and clicks how often it has.
	click  Point
	clicks int
	// left is the URL that the tab had before leftAt.
	left   string
	leftAt time.Time
	// zoom is 0 unless the page is drawn larger, and unzoomed is then the way back.
	zoom     float64
	unzoomed setting
}

func (p *Pictures) noteClick(at Point) {
	p.update(func() { p.film.click, p.film.clicks = at, p.film.clicks+1 })
}

// Still is one moment of a film.
type Still struct {
	Picture []byte
	URL     string
	// Clicks counts those in the tab. The last was at Click, in shares of the picture's size.
	Clicks int
	Click  [2]float64
}

// Film returns what the tab shows now. It is called outside Do, and unless something must be covered, it seldom waits for
// the tab's turn: the film goes on during an action, and does not hold the next one up.
func (t *Tab) Film(ctx context.Context, url string) (still Still, err error) {
	rules, options := privacy.From(ctx), browser.ImageOptions{MaxWidth: filmSide, MaxHeight: filmSide}
	hidden := func() bool {
		return rules.Hides(url, t.main.url) || time.Since(t.Pictures.film.leftAt) < paintHolding && rules.Hides(t.Pictures.film.left)
	}
	if peek(t.conn, hidden) {
		return still, ErrNotFilmed
	}
	t.mu.Lock()
	stream := t.Pictures.stream.Load()
	streams := stream != nil && *stream == options && !rules.Covers()
	if streams && (time.Since(t.Pictures.film.measured) < refilm || len(t.turn) > 0) {
		still.Picture, t.Pictures.streamed.unreadSince = t.Pictures.streamed.latest, time.Time{}
	}
	t.mu.Unlock()
	if still.Picture == nil {
		var view View
		if still.Picture, view, err = t.Frame(ctx, options); err == nil {
			t.update(func() { t.Pictures.film.view, t.Pictures.film.measured = view, time.Now() })
		}
	}
	t.mu.Lock()
	defer t.mu.Unlock()
	if hidden() {
		return Still{}, ErrNotFilmed
	}
	still.URL, still.Clicks = t.main.url, t.Pictures.film.clicks
	still.Click = [2]float64{t.Pictures.film.click.X / max(1, t.Pictures.film.view.Width), t.Pictures.film.click.Y / max(1, t.Pictures.film.view.Height)}
	return still, err
}
