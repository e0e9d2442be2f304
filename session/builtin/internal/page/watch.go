package page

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
	ContentChanged Change = "page"
	LogsChanged    Change = "logs"
	FrameDrawn     Change = "frame"
	// DialogChanged is a dialog or a file chooser that has opened or closed.
	DialogChanged    Change = "dialog"
	DownloadsChanged Change = "downloads"
	ToolsChanged     Change = "pageTools"
	// BlankLeft is the first document of a tab that was blank.
	BlankLeft Change = "blankLeft"
)

// announce is called with the tab's state locked.
func (t *Tab) announce(change Change) { t.pool.onChange(*t.groupTitle.Load(), t.id, change) }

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
func (t *Tab) Watch(content bool) {
	t.mu.Lock()
	defer t.mu.Unlock()
	t.watched = true
	for _, doc := range t.documents {
		if content {
			t.observeChanges(doc)
		}
	}
}

// observeChanges is called with the tab's state locked. It need not wait, because a document runs commands in order.
func (t *Tab) observeChanges(doc *document) {
	if t.watched && doc.agent != "" {
		t.onAgent(doc, "function() { this.observeChanges() }", object{})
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
	t.endStream()
	for _, doc := range t.documents {
		if doc.agent != "" {
			t.onAgent(doc, "function() { this.stopObserving() }", object{})
		}
	}
}
