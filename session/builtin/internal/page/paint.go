package page

import (
	"context"
	"time"
)

// The browser gives a tab that nobody sees one frame a second, which slows the page's animations and the mouse, and
// makes captures hang. A screencast counts as being seen, so a tiny one runs while the tab is in use.
const (
	spotlightSide = 8
	// spotlightLinger is how long after its last use a tab may rest.
	spotlightLinger = 15 * time.Second
)

// spotlight keeps the tab painting for a while.
func (t *Tab) spotlight() {
	t.mu.Lock()
	defer t.mu.Unlock()
	if t.used = time.Now(); !t.lit {
		t.lit, t.unpictured = true, true
		t.screencast(spotlightSide, spotlightSide)
		time.AfterFunc(spotlightLinger, t.dim)
	}
}

func (t *Tab) dim() {
	t.turn <- struct{}{}
	defer func() { <-t.turn }()
	t.mu.Lock()
	defer t.mu.Unlock()
	if left := spotlightLinger - time.Since(t.used); t.lit && left > 0 {
		time.AfterFunc(left, t.dim)
	} else if t.lit {
		t.lit = false
		t.send("", "Page.stopScreencast", nil)
	}
}

// screencast starts one afresh, which makes the browser draw at once.
func (t *Tab) screencast(maxWidth, maxHeight int) {
	t.send("", "Page.stopScreencast", nil)
	t.send("", "Page.startScreencast", object{"format": "jpeg", "quality": jpegQuality, "maxWidth": maxWidth, "maxHeight": maxHeight})
}

func (t *Tab) awaitPaint(ctx context.Context, doc *document) {
	for ; doc != nil; doc = doc.owner.doc {
		_ = t.ask(ctx, doc, nil, "afterPaint") // the next question to a document that has gone fails too
	}
}
