package page

import "cic/session/browser"

// agentWorld names the isolated world of our agent, and changeBinding the function by which it tells of a change.
// The page's own scripts can reach neither.
const (
	agentWorld    = "cic"
	changeBinding = "cicChanged"
)

// Change is what a tab announces. It may be announced when nothing has changed, but never the other way round.
type Change string

// The changes.
const (
	ContentChanged = Change(browser.PageChanged)
	LogsChanged    = Change(browser.LogsChanged)
	FrameDrawn     = Change(browser.FrameChanged)
	// DialogChanged is a dialog or a file chooser that has opened or closed.
	DialogChanged    = Change(browser.DialogChanged)
	DownloadsChanged = Change(browser.DownloadsChanged)
	ToolsChanged     = Change(browser.PageToolsChanged)
	// BlankLeft is the first document of a tab that was blank.
	BlankLeft Change = "blankLeft"
)

func (t *Tab) announcePageEvent(name string) {
	switch name {
	case "javascriptDialogOpening":
		t.announce(DialogChanged)
	case "javascriptDialogClosed":
		t.announce(DialogChanged)
		t.announce(ContentChanged)
	case "frameStartedLoading", "frameNavigated", "navigatedWithinDocument", "domContentEventFired", "frameStoppedLoading":
		t.announce(ContentChanged)
	}
}

// Watch keeps the tab running in the background until Unwatch. With content set, each of its documents announces
// its next change, once. It may be called at any time.
func (f *Frames) Watch(content bool) {
	f.mu.Lock()
	defer f.mu.Unlock()
	f.watched = true
	for _, doc := range f.documents {
		if content {
			f.observeChanges(doc)
		}
	}
}

// observeChanges is called with the tab's state locked. It need not wait, because a document runs commands in order.
func (f *Frames) observeChanges(doc *document) {
	if f.watched && doc.agent != "" {
		f.onAgent(doc, "function() { this.observeChanges() }", object{})
	}
}

// Unwatch takes the observers out of a tab's documents, and lets it rest.
func (p *Pool) Unwatch(id int) {
	t := p.find(id)
	if t == nil {
		return
	}
	t.mu.Lock()
	defer t.mu.Unlock()
	t.watched = false
	t.Pictures.endStream()
	for _, doc := range t.Frames.documents {
		if doc.agent != "" {
			t.Frames.onAgent(doc, "function() { this.stopObserving() }", object{})
		}
	}
}
