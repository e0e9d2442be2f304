package link

import (
	"context"
	"errors"
	"sync"

	"cic/session/browser"
	"cic/session/guard"
	"cic/ui/internal/core/loop"
)

// Notices holds what the bridge has said should be read again. A view looks at it in Update, which every notice brings
// about. It is safe for background work.
type Notices struct {
	mu      sync.Mutex
	pending map[browser.NoticeKind]bool
	arrived chan struct{}
}

func newNotices() *Notices {
	return &Notices{pending: map[browser.NoticeKind]bool{}, arrived: make(chan struct{}, 1)}
}

// Add asks for a reading, as a notice from the bridge does.
func (n *Notices) Add(kinds ...browser.NoticeKind) {
	n.mu.Lock()
	defer n.mu.Unlock()
	for _, kind := range kinds {
		n.pending[kind] = true
	}
	loop.Wake(n.arrived)
}

// Pending reports whether a notice of that kind waits for its reading.
func (n *Notices) Pending(kind browser.NoticeKind) bool {
	n.mu.Lock()
	defer n.mu.Unlock()
	return n.pending[kind]
}

// Clear is called just before a reading, which answers every notice up to then.
func (n *Notices) Clear(kind browser.NoticeKind) {
	n.mu.Lock()
	defer n.mu.Unlock()
	delete(n.pending, kind)
}

// watch is the state of following one Browser.
type watch struct {
	notices *Notices
	watcher *browser.Watcher
	stop    context.CancelFunc
	// page is the tab whose page is watched, or 0.
	page         int64
	readingGroup bool
}

// Notices is never nil. Background work must take it before it starts.
func (l *Link) Notices() *Notices { return l.now.notices }

// startWatching follows the connection's Browser, in place of any earlier one.
func (c *connection) startWatching(l *Link) {
	c.stopWatching()
	ctx, stop := context.WithCancel(c.ctx)
	notices := c.notices
	watcher := c.browser.Watch(ctx, func(notice browser.Notice) { notices.Add(notice.Kind) })
	c.watcher, c.stop, c.page = watcher, stop, 0
	l.options.Loop.Go(func() {
		defer watcher.Wait()
		for {
			select {
			case <-ctx.Done():
				return
			case <-notices.arrived:
				l.post(c, func() {})
			}
		}
	})
}

func (c *connection) stopWatching() {
	if c.watcher != nil {
		c.stop()
		c.watcher = nil
	}
}

// WatchPage asks for notices of one tab's page, or with 0 of none.
func (l *Link) WatchPage(tab int64) {
	if c := l.now; c.watcher != nil && c.page != tab {
		c.page = tab
		c.watcher.Page(tab)
	}
}

// CanRead reports whether background reads may be made. They go on while actions are held.
func (l *Link) CanRead() bool { return l.now.watcher != nil && l.now.browser.Recognised() }

// Update answers the notices that are the link's own.
func (l *Link) Update() {
	c := l.now
	c.awaitReturn(l)
	if c.watcher != nil && c.notices.Pending(browser.ToolsChanged) {
		c.notices.Clear(browser.ToolsChanged)
		l.ListTools()
	}
	if !l.CanRead() || c.readingGroup || !c.notices.Pending(browser.TabsChanged) {
		return
	}
	c.readingGroup = true
	readGroup := l.GroupReader()
	l.Spawn(func(ctx context.Context) func() {
		show, err := readGroup(ctx)
		return func() {
			c.readingGroup, c.readErr = false, err
			show()
			if errors.Is(err, browser.ErrNotConnected) {
				l.setState(NoBrowser, err)
			}
		}
	})
}

// ReadError says why the group could not be read the last time. It is nil if it could, or if the pause was why.
func (l *Link) ReadError() error {
	if errors.Is(l.now.readErr, guard.ErrPaused) {
		return nil
	}
	return l.now.readErr
}

// CanPoll reports whether a view may read in the background now, which it leaves while a job runs.
func (l *Link) CanPoll() bool { return l.CanRead() && l.Jobs().Running() == nil }

// CanPollPage is CanPoll for the current tab.
func (l *Link) CanPollPage() bool { return l.CanPoll() && l.Current().ID != 0 }
