package tools

import (
	"context"
	"errors"
	"hash/crc32"
	"slices"
	"sync"
	"time"

	"cic/session/browser"
	"cic/session/builtin/internal/page"
)

// lastUses holds the tab that each group's clients used last, which is the one that a recording shows.
type lastUses struct {
	mu      sync.Mutex
	byGroup map[string]lastUse
}

type lastUse struct {
	tab int
	at  time.Time
}

func (l *lastUses) note(group string, tab int) {
	l.mu.Lock()
	defer l.mu.Unlock()
	if l.byGroup == nil {
		l.byGroup = map[string]lastUse{}
	}
	l.byGroup[group] = lastUse{tab, time.Now()}
}

func (l *lastUses) of(group string) lastUse {
	l.mu.Lock()
	defer l.mu.Unlock()
	return l.byGroup[group]
}

const leastZoom, mostZoom = 0.25, 5

// zoomedTabs are those that one client's film has zoomed.
type zoomedTabs struct {
	mu    sync.Mutex
	tabs  []*page.Tab
	ended bool
}

func (z *zoomedTabs) note(tab *page.Tab) {
	z.mu.Lock()
	defer z.mu.Unlock()
	if z.ended { // the client has gone in the middle of its call
		tab.Unzoom()
	} else if !slices.Contains(z.tabs, tab) {
		z.tabs = append(z.tabs, tab)
	}
}

func (z *zoomedTabs) end() {
	z.mu.Lock()
	defer z.mu.Unlock()
	z.ended = true
	for _, tab := range z.tabs {
		tab.Unzoom()
	}
}

type filmArgs struct {
	// Since is in milliseconds from 1970. A tab that has not been used since then is not filmed.
	Since float64 `json:"since" required:"true"`
	// Have is the Sum of the picture that the caller has, which is then not sent again.
	Have float64 `json:"have"`
	// Zoom draws the filmed pages larger, for as long as the caller stays connected.
	Zoom float64 `json:"zoom"`
}

func film(ctx context.Context, c *call, a filmArgs) error {
	var answer browser.Still
	last := c.uses.of(c.Group)
	if float64(last.at.UnixMilli()) < a.Since {
		return c.sayJSON(answer)
	}
	answer.Used, answer.TabID = last.at.UnixMilli(), last.tab
	if c.use(ctx, last.tab) != nil {
		answer.Missing = "no tab"
		return c.sayJSON(answer)
	}
	if a.Zoom >= leastZoom && a.Zoom <= mostZoom && a.Zoom != 1 {
		_ = c.tab.Zoom(ctx, a.Zoom) // what keeps a page from that keeps it from being filmed too, and is told then
		c.Subscriber.zoomed.note(c.tab)
	}
	still, err := c.tab.Film(ctx, c.info.Address())
	if errors.Is(err, page.ErrNotFilmed) {
		answer.Missing = err.Error()
	} else if errors.Is(err, page.ErrLeftOut) {
		answer.Missing = page.Reason(err)
	} else if err != nil {
		return err
	}
	answer.URL, answer.Sum, answer.Clicks, answer.Click = still.URL, crc32.ChecksumIEEE(still.Picture), still.Clicks, still.Click
	err = c.sayJSON(answer)
	if still.Picture != nil && float64(answer.Sum) != a.Have {
		c.show("image/jpeg", still.Picture)
	}
	return err
}
