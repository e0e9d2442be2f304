package page

import (
	"cmp"
	"context"
	"time"

	"cic/session/browser"
)

// The browser gives a tab that nobody sees one frame a second, which slows the page's animations and the mouse, and
// makes captures hang. A screencast counts as being seen, so a tiny one runs while the tab is in use.
const (
	tinyCastSide = 8
	// paintLinger is how long after its last use a tab may rest.
	paintLinger = 15 * time.Second
)

// keepPainting keeps the tab painting for a while.
func (p *Pictures) keepPainting() {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.used = time.Now()
	if !p.painting {
		p.painting, p.changedSinceShot = true, true
		p.resumeCast()
		time.AfterFunc(paintLinger, p.stopPaintingIfIdle)
	}
}

func (p *Pictures) stopPaintingIfIdle() {
	p.turn <- struct{}{}
	defer func() { <-p.turn }()
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.watched {
		p.used = time.Now()
	}
	if left := paintLinger - time.Since(p.used); p.painting && left > 0 {
		time.AfterFunc(left, p.stopPaintingIfIdle)
	} else if p.painting {
		p.painting = false
		p.stream.Store(nil)
		p.send("", "Page.stopScreencast", nil)
	}
}

// screencast starts one afresh, which makes the browser draw at once.
func (p *Pictures) screencast(o browser.ImageOptions) {
	p.send("", "Page.stopScreencast", nil)
	p.send("", "Page.startScreencast", object{"format": formatOf(o), "quality": jpegQuality, "maxWidth": o.MaxWidth, "maxHeight": o.MaxHeight})
}

// resumeCast goes back to the screencast that runs between screenshots: the stream, or else the tiny one.
func (p *Pictures) resumeCast() {
	p.screencast(*cmp.Or(p.stream.Load(), &browser.ImageOptions{MaxWidth: tinyCastSide, MaxHeight: tinyCastSide}))
}

func (f *Frames) awaitPaint(ctx context.Context, doc *document) {
	for ; doc != nil; doc = doc.owner.doc {
		_ = f.ask(ctx, doc, nil, "afterPaint") // the next question to a document that has gone fails too
	}
}
