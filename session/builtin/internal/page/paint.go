package page

import (
	"cmp"
	"context"
	"time"
)

// The browser gives a tab that nobody sees one frame a second, which slows the page's animations and the mouse, and
// makes captures hang. A screencast counts as being seen, so a tiny one runs while the tab is in use.
const (
	tinyCastSide = 8
	// paintLinger is how long after its last use a tab may rest.
	paintLinger = 15 * time.Second
)

// keepPainting keeps the tab painting for a while.
func (t *Tab) keepPainting() {
	t.mu.Lock()
	defer t.mu.Unlock()
	t.used = time.Now()
	if !t.painting {
		t.painting, t.changedSinceShot = true, true
		t.resumeCast()
		time.AfterFunc(paintLinger, t.stopPaintingIfIdle)
	}
}

func (t *Tab) stopPaintingIfIdle() {
	t.turn <- struct{}{}
	defer func() { <-t.turn }()
	t.mu.Lock()
	defer t.mu.Unlock()
	if t.watched {
		t.used = time.Now()
	}
	if left := paintLinger - time.Since(t.used); t.painting && left > 0 {
		time.AfterFunc(left, t.stopPaintingIfIdle)
	} else if t.painting {
		t.painting = false
		t.stream.Store(nil)
		t.send("", "Page.stopScreencast", nil)
	}
}

// screencast starts one afresh, which makes the browser draw at once.
func (t *Tab) screencast(o ImageOptions) {
	t.send("", "Page.stopScreencast", nil)
	t.send("", "Page.startScreencast", object{"format": o.format(), "quality": jpegQuality, "maxWidth": o.MaxWidth, "maxHeight": o.MaxHeight})
}

// resumeCast goes back to the screencast that runs between screenshots: the stream, or else the tiny one.
func (t *Tab) resumeCast() {
	t.screencast(*cmp.Or(t.stream.Load(), &ImageOptions{MaxWidth: tinyCastSide, MaxHeight: tinyCastSide}))
}

func (t *Tab) awaitPaint(ctx context.Context, doc *document) {
	for ; doc != nil; doc = doc.owner.doc {
		_ = t.ask(ctx, doc, nil, "afterPaint") // the next question to a document that has gone fails too
	}
}
