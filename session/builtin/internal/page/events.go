package page

import (
	"cmp"
	"encoding/json"
	"maps"
	"strings"
	"time"

	fastjson "github.com/go-json-experiment/json/v1"
)

type frame struct {
	ID, ParentID, LoaderID, MimeType string
	URL, URLFragment, UnreachableURL string
}

func (f frame) address() string { return cmp.Or(f.UnreachableURL, f.URL+f.URLFragment) }

// mainFrame is the state of the tab's top document.
type mainFrame struct {
	id, url, mimeType string
	// failed is set while the browser shows an error page in its place.
	failed bool
	// leaving is set from the start of a navigation to its commit or its end. Then parsing and loading run out in turn.
	leaving, parsing, loading bool
}

func decode[T any](params json.RawMessage) (event T) {
	_ = fastjson.Unmarshal(params, &event) // a member of an unexpected type stays empty
	return event
}

// handle applies a DevTools event, with the tab's state locked.
func (t *Tab) handle(session, method string, params json.RawMessage) {
	switch domain, name, _ := strings.Cut(method, "."); domain {
	case "Page":
		t.handlePage(session, name, params)
		t.announcePageEvent(name)
	case "Network":
		t.handleNetwork(session, name, params)
	case "Runtime":
		if name == "bindingCalled" {
			t.heard(decode[struct{ Payload string }](params).Payload)
		} else {
			t.handleRuntime(session, name, params)
		}
	case "Target":
		t.handleTarget(name, params)
	case "WebMCP":
		t.handleWebMCP(session, name, params)
	case "Fetch":
		t.answerPaused(session, params)
	case "Input":
		t.seen.drag = decode[struct{ Data json.RawMessage }](params).Data
	case "Inspector":
		if session == "" && name != "detached" {
			t.crashed = name == "targetCrashed"
			if t.crashed {
				clear(t.documents)
				t.interrupt(errCrashed)
				t.announce(ContentChanged)
			}
		}
	}
}

func (t *Tab) handleTarget(name string, params json.RawMessage) {
	event := decode[struct {
		SessionID  string
		TargetInfo struct{ TargetID, Type string }
	}](params)
	switch name {
	case "attachedToTarget":
		switch event.TargetInfo.Type {
		case "iframe":
			t.sessions[event.TargetInfo.TargetID] = event.SessionID
			delete(t.documents, event.TargetInfo.TargetID)
			t.prepare(event.SessionID)
		case "worker":
			t.send(event.SessionID, "Runtime.enable", nil)
			t.send(event.SessionID, "Network.enable", nil)
		}
		t.send(event.SessionID, "Runtime.runIfWaitingForDebugger", nil)
	case "detachedFromTarget":
		maps.DeleteFunc(t.sessions, func(_, session string) bool { return session == event.SessionID })
		maps.DeleteFunc(t.origins, func(w world, _ string) bool { return w.session == event.SessionID })
		maps.DeleteFunc(t.documents, func(_ string, d *document) bool { return d.session == event.SessionID })
	}
}

func (t *Tab) handlePage(session, name string, params json.RawMessage) {
	event := decode[struct {
		FrameID, URL, Type, Reason, Disposition, SuggestedFilename string
		Data                                                       []byte
		Frame                                                      frame
		Result                                                     bool
		SessionID                                                  int
	}](params)
	main := event.FrameID == t.main.id
	switch name {
	case "javascriptDialogOpening":
		t.dialog = new(decode[Dialog](params))
		t.dialog.from = event.URL
		t.interrupt(t.dialog)
	case "javascriptDialogClosed":
		if t.dialog != nil && t.dialog.Type == "beforeunload" {
			t.main.leaving = t.main.leaving && event.Result
			t.seen.expect(t.main.id, event.Result)
		}
		t.dialog = nil
	case "frameRequestedNavigation":
		t.seen.expect(event.FrameID, event.Disposition == "currentTab" && loads(event.URL))
		if strings.HasPrefix(event.Disposition, "new") {
			t.seen.opening = max(1, t.seen.opening)
		}
	case "frameStartedNavigating", "frameStartedLoading":
		t.main.leaving = t.main.leaving || main && (name == "frameStartedNavigating" || !t.main.loading)
		t.seen.started(event.FrameID, main)
	case "frameNavigated":
		t.committed(event.Frame, event.Type == "BackForwardCacheRestore")
	case "navigatedWithinDocument":
		t.seen.finished(event.FrameID)
		if main {
			t.seen.navigated = t.seen.navigated || t.main.leaving || t.main.url != event.URL
			t.main.url, t.main.leaving = event.URL, false
		}
	case "domContentEventFired":
		t.main.parsing = t.main.parsing && session != ""
	case "loadEventFired":
		t.main.loading = t.main.loading && session != ""
	case "frameStoppedLoading":
		t.seen.stopped(event.FrameID)
		if main {
			t.seen.stayed = t.main.leaving
			t.main.leaving, t.main.parsing, t.main.loading = false, false, false
		}
	case "frameDetached":
		if event.Reason != "swap" {
			t.seen.finished(event.FrameID)
			delete(t.documents, event.FrameID)
			delete(t.worlds, event.FrameID)
			t.dropTools(event.FrameID)
		}
	case "downloadWillBegin":
		t.seen.download, t.seen.downloadFrom = event.SuggestedFilename, event.URL
		t.expectDownload(event.URL, event.SuggestedFilename)
		t.seen.finished(event.FrameID)
		t.main.leaving = t.main.leaving && !main
	case "windowOpen":
		t.seen.opening++
		t.expectDownload(event.URL, "")
	case "downloadProgress":
		t.announce(DownloadsChanged)
	case "screencastFrame":
		t.takeFrame(event.Data, event.SessionID)
	case "fileChooserOpened":
		t.chooserOpened(session, params)
	}
}

// loads reports whether going to the URL loads something, rather than run a script or start another program.
func loads(url string) bool {
	scheme, _, _ := strings.Cut(url, ":")
	return scheme == "http" || scheme == "https" || scheme == "about" || scheme == "blob"
}

func (t *Tab) committed(f frame, restored bool) {
	delete(t.documents, f.ID)
	t.restartTools(f, restored)
	if f.ParentID != "" {
		return
	}
	clear(t.documents)
	if t.main.url == "about:blank" {
		t.announce(BlankLeft)
	}
	t.film.left, t.film.leftAt = t.main.url, time.Now()
	t.main = mainFrame{id: f.ID, url: f.address(), mimeType: f.MimeType, failed: f.UnreachableURL != "", parsing: !restored, loading: !restored}
	t.crashed, t.printing, t.printStarted = false, false, time.Time{}
	t.unmute()
	t.closeChooser()
	t.seen.navigated, t.seen.replaced, t.seen.unreachable = true, true, f.UnreachableURL != ""
	t.seen.requested, t.seen.frames = nil, nil
	t.network.abandon(f.LoaderID)
}
