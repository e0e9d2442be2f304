package page

import (
	"context"
	"sync"
	"time"

	"cic/session/browser"
	"cic/ui/internal/core/loop"
	"cic/ui/internal/document/layout"
	"cic/ui/internal/document/reader"
)

// follower reads a page by patches, and lays each version out. Its methods are for background work, and take turns.
type follower struct {
	mu       sync.Mutex
	pages    browser.Follower
	versions reader.Versions
	// count is that of the readings so far.
	count int64
}

// version is one reading of a page. content is nil if that failed.
type version struct {
	number  int64
	content *reader.Content
	// partial says that the next reading will bring more of the page.
	partial bool
	// laying is how long the layout took.
	laying time.Duration
	dialog *browser.Dialog
	err    error
}

func (f *follower) read(ctx context.Context, work *loop.Loop, b *browser.Browser, action browser.Action, look browser.Look, options layout.Options) version {
	f.mu.Lock()
	defer f.mu.Unlock()
	f.count++
	update, report, err := f.pages.Read(ctx, b, action, look)
	if err == nil && update.Shares() {
		err = work.Do(update.Apply) // Update reads the nodes that this changes
	}
	read := version{number: f.count, partial: update.Partial, dialog: report.Dialog, err: err}
	if err == nil {
		started := time.Now()
		read.content = f.versions.Lay(update, options)
		read.laying = time.Since(started)
	}
	return read
}

// layAgain lays the last version out in another way, without asking the browser.
func (f *follower) layAgain(options layout.Options) *reader.Content {
	f.mu.Lock()
	defer f.mu.Unlock()
	return f.versions.Again(options)
}
