package tools

import (
	"context"
	"slices"
	"sync"
	"sync/atomic"

	"cic/session"
	"cic/session/browser"
	"cic/session/builtin/internal/chrome"
	"cic/session/builtin/internal/consent"
	"cic/session/builtin/internal/groups"
	"cic/session/builtin/internal/page"
	"cic/session/handover"
)

// The kinds of notice. Those of a tab are the names of its page.Change.
const (
	noticeTabs      = string(browser.TabsChanged)
	noticeOpenTabs  = string(browser.OpenTabsChanged)
	noticeHandovers = handover.Notice
	noticeReset     = "reset"
	noticePage      = string(page.ContentChanged)
	noticeLogs      = string(page.LogsChanged)
	noticeFrame     = string(page.FrameDrawn)
	noticeDialog    = string(page.DialogChanged)
	noticeDownloads = string(page.DownloadsChanged)
	noticePageTools = string(page.ToolsChanged)
)

// maxWaitingNotices is far more than a client that reads its socket can be owed.
const maxWaitingNotices = 256

// noticeAnswered names the kind of notice that a tool or method is the answer to, if any.
func noticeAnswered(tool string) string {
	switch tool {
	case "cic/openTabs", "cic/listTabs":
		return noticeOpenTabs
	case "cic/handovers":
		return noticeHandovers
	case "cic/document", "cic/patch", "read_page", "get_page_text":
		return noticePage
	case "read_console_messages", "read_network_requests":
		return noticeLogs
	case "cic/frame":
		return noticeFrame
	case "cic/downloads":
		return noticeDownloads
	case "list_page_tools":
		return noticePageTools
	}
	return ""
}

// Subscriber is one client's share of the notices. It gets one of each kind, and the next only after it has read
// what the last was about, so a page that never rests costs no more than its reader can take.
type Subscriber struct {
	runner *Runner
	peer   consent.Peer
	outbox chan session.Notice
	// compare wakes the goroutine that looks whether the group has changed.
	compare chan struct{}
	zoomed  zoomedTabs
	fetch   openFetch
	// peeked is the one tab that a visitor reads in place of the group, or 0.
	peeked atomic.Int64

	mu         sync.Mutex
	subscribed bool
	// watcher is the client's own number for its subscription, and tab the one whose page it watches.
	watcher, tab int
	// due holds the kinds of which a notice may be sent.
	due map[string]bool
	// seen is the group as the client last read it.
	seen groups.Group
}

// subscribers holds those of all clients.
type subscribers struct {
	mu  sync.Mutex
	all []*Subscriber
}

func (s *subscribers) list() []*Subscriber {
	s.mu.Lock()
	defer s.mu.Unlock()
	return slices.Clone(s.all)
}

func (s *subscribers) add(subscriber *Subscriber) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.all = append(s.all, subscriber)
}

func (s *subscribers) remove(subscriber *Subscriber) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.all = slices.DeleteFunc(s.all, func(other *Subscriber) bool { return other == subscriber })
}

// NewSubscriber lasts until ctx ends. It sends nothing before its client has called cic/subscribe.
func (r *Runner) NewSubscriber(ctx context.Context, peer consent.Peer, send func(session.Notice)) *Subscriber {
	s := &Subscriber{runner: r, peer: peer, outbox: make(chan session.Notice, maxWaitingNotices), compare: make(chan struct{}, 1), due: map[string]bool{}}
	r.subscribers.add(s)
	go func() {
		defer s.watch(0)
		defer s.zoomed.end()
		defer s.endPeek()
		defer s.fetch.end()
		defer r.subscribers.remove(s)
		for {
			select {
			case <-ctx.Done():
				return
			case notice := <-s.outbox:
				send(notice)
			case <-s.compare:
				s.compareGroup(ctx)
			}
		}
	}()
	return s
}

// post is called with the lock held. It never waits, because the browser's events must not.
func (s *Subscriber) post(kind string, tab int) {
	select {
	case s.outbox <- session.Notice{Kind: kind, Tab: int64(tab)}:
	default:
	}
}

func (s *Subscriber) postIfDue(kind string, tab int) {
	if s.due[kind] {
		s.due[kind] = false
		s.post(kind, tab)
	}
}

// Reset ends the subscription, as when the client has selected another browser. If it had one, here or with the
// host that served it meanwhile, it is told to make another.
func (s *Subscriber) Reset(subscribedElsewhere bool) {
	s.watch(0)
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.subscribed || subscribedElsewhere {
		s.post(noticeReset, 0)
	}
	s.subscribed = false
	clear(s.due)
}

// watch moves the client's watch to a tab, or with 0 ends it.
func (s *Subscriber) watch(tab int) {
	s.mu.Lock()
	last := s.tab
	s.tab = tab
	s.due[noticePage], s.due[noticeLogs], s.due[noticeFrame] = false, false, false
	s.mu.Unlock()
	if last != 0 && !slices.ContainsFunc(s.runner.subscribers.list(), func(other *Subscriber) bool { return other.watched() == last }) {
		s.runner.pages.Unwatch(last)
	}
}

func (s *Subscriber) watched() int {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.tab
}

// reading is called before the client reads something, so that no change after the read began can be missed.
func (s *Subscriber) reading(kind string, tab *page.Tab) {
	if kind == noticePageTools { // it is for any tab of the group, watched or not
		tab = nil
	}
	s.mu.Lock()
	isWatched := tab == nil || tab.ID() == s.tab
	wanted := kind != "" && s.subscribed && isWatched
	if wanted {
		s.due[kind] = true
	}
	s.mu.Unlock()
	if wanted && tab != nil {
		tab.Frames.Watch(kind == noticePage)
	}
}

// sawGroup takes note of a list that the client has read. Several parts of a client read it, so a change that one of
// them comes upon by chance is still told.
func (s *Subscriber) sawGroup(group groups.Group) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.due[noticeTabs] && !sameTabs(group, s.seen) {
		s.postIfDue(noticeTabs, 0)
	} else {
		s.due[noticeTabs] = s.subscribed
	}
	s.seen = group
	s.compareSoon() // a tab may have changed between the browser's answer and now
}

func sameTabs(a, b groups.Group) bool {
	return slices.EqualFunc(a.Tabs, b.Tabs, func(a, b chrome.Tab) bool { return a.ID == b.ID && a.Title == b.Title && a.Address() == b.Address() })
}

func (s *Subscriber) compareSoon() {
	select {
	case s.compare <- struct{}{}:
	default:
	}
}

func (s *Subscriber) compareGroup(ctx context.Context) {
	s.mu.Lock()
	due := s.due[noticeTabs]
	s.mu.Unlock()
	if !due {
		return
	}
	now, err := s.runner.groups.Recent(ctx, s.peer.Group)
	s.mu.Lock()
	defer s.mu.Unlock()
	if err == nil && !sameTabs(now, s.seen) {
		s.postIfDue(noticeTabs, 0)
	}
}

func (r *Runner) groupsArranged() {
	for _, s := range r.subscribers.list() {
		s.compareSoon()
	}
}

func (r *Runner) openTabsChanged() { r.tellAll(noticeOpenTabs) }

func (r *Runner) handoversChanged() { r.tellAll(noticeHandovers) }

func (r *Runner) tellAll(kind string) {
	for _, s := range r.subscribers.list() {
		s.mu.Lock()
		s.postIfDue(kind, 0)
		s.mu.Unlock()
	}
}

// tabChanged takes in an event of chrome.tabs.
func (r *Runner) tabChanged(event chrome.Event) {
	var id int
	var change struct {
		Title, URL *string
		GroupID    *int
	}
	event.Decode(&id, &change)
	if event.Name == "tabs.onRemoved" {
		r.actions.forget(id)
	}
	mayBeUnseen := event.Name == "tabs.onUpdated" || event.Name == "tabs.onActivated"
	shown := change.Title != nil || change.URL != nil || !mayBeUnseen
	for _, s := range r.subscribers.list() {
		s.mu.Lock()
		_, member := s.seen.Find(id)
		s.mu.Unlock()
		mayJoin := change.GroupID != nil || event.Name == "tabs.onCreated" || event.Name == "tabs.onReplaced"
		if shown && member || mayJoin {
			s.compareSoon()
		}
	}
}

// pageChanged is called with the tab's state locked.
func (r *Runner) pageChanged(group string, tab int, change page.Change) {
	for _, s := range r.subscribers.list() {
		s.mu.Lock()
		switch kind, inGroup := string(change), s.subscribed && group == s.peer.Group; {
		case !inGroup:
		case kind == noticeDialog:
			s.post(kind, tab)
		case kind == noticeDownloads || kind == noticePageTools:
			s.postIfDue(kind, 0)
		case tab != s.tab:
		case change == page.BlankLeft: // a reader has no reason to read a blank tab, so none may be due
			s.due[noticePage] = false
			s.post(noticePage, tab)
		default:
			s.postIfDue(kind, tab)
		}
		s.mu.Unlock()
	}
}

type watcherArgs struct {
	Watcher int `json:"watcher"`
}

func subscribe(_ context.Context, c *call, a watcherArgs) error {
	s := c.Subscriber
	s.watch(0)
	s.mu.Lock()
	defer s.mu.Unlock()
	s.subscribed, s.watcher, s.due[noticeDownloads] = true, a.Watcher, true
	c.say("Subscribed.")
	return nil
}

func watch(_ context.Context, c *call, a onTab) error {
	c.Subscriber.watch(a.TabID)
	c.say("Watching tab %d.", a.TabID)
	return nil
}

func unwatch(_ context.Context, c *call, a watcherArgs) error {
	s := c.Subscriber
	s.mu.Lock()
	current := s.watcher == a.Watcher
	s.mu.Unlock()
	if current {
		s.watch(0)
	}
	c.say("Watching no tab.")
	return nil
}
