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
		t.Logs.handleNetwork(session, name, params)
	case "Runtime":
		if name == "bindingCalled" {
			t.heard(decode[struct{ Payload string }](params).Payload)
		} else {
			t.Logs.handleRuntime(session, name, params)
		}
	case "Target":
		t.handleTarget(name, params)
	case "WebMCP":
		t.PageTools.handleWebMCP(session, name, params)
	case "Fetch":
		t.handleFetch(session, name, params)
	case "Input":
		t.Input.pointer.drag = decode[struct{ Data json.RawMessage }](params).Data
	case "Inspector":
		if session == "" && name != "detached" {
			t.crashed = name == "targetCrashed"
			if t.crashed {
				clear(t.Frames.documents)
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
			delete(t.Frames.documents, event.TargetInfo.TargetID)
			t.prepare(event.SessionID)
		case "worker":
			t.send(event.SessionID, "Runtime.enable", nil)
			t.send(event.SessionID, "Network.enable", nil)
		}
		t.send(event.SessionID, "Runtime.runIfWaitingForDebugger", nil)
	case "detachedFromTarget":
		maps.DeleteFunc(t.sessions, func(_, session string) bool { return session == event.SessionID })
		maps.DeleteFunc(t.Logs.origins, func(w world, _ string) bool { return w.session == event.SessionID })
		maps.DeleteFunc(t.Frames.documents, func(_ string, d *document) bool { return d.session == event.SessionID })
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
		dialog := new(decode[Dialog](params))
		dialog.from = event.URL
		if !t.Standing.answers(dialog) {
			t.dialog = dialog
			t.interrupt(dialog)
		}
	case "javascriptDialogClosed":
		if t.dialog != nil && t.dialog.Type == "beforeunload" {
			t.main.leaving = t.main.leaving && event.Result
			t.action.seen.expect(t.main.id, event.Result)
		}
		t.dialog = nil
	case "frameRequestedNavigation":
		t.action.seen.expect(event.FrameID, event.Disposition == "currentTab" && loads(event.URL))
		if strings.HasPrefix(event.Disposition, "new") {
			t.action.seen.opening = max(1, t.action.seen.opening)
		}
	case "frameStartedNavigating", "frameStartedLoading":
		t.main.leaving = t.main.leaving || main && (name == "frameStartedNavigating" || !t.main.loading)
		t.action.seen.started(event.FrameID, main)
	case "frameNavigated":
		t.committed(event.Frame, event.Type == "BackForwardCacheRestore")
	case "navigatedWithinDocument":
		t.action.seen.finished(event.FrameID)
		if main {
			t.action.seen.navigated = t.action.seen.navigated || t.main.leaving || t.main.url != event.URL
			t.main.url, t.main.leaving = event.URL, false
		}
	case "domContentEventFired":
		t.main.parsing = t.main.parsing && session != ""
	case "loadEventFired":
		t.main.loading = t.main.loading && session != ""
	case "frameStoppedLoading":
		t.action.seen.stopped(event.FrameID)
		if main {
			t.action.seen.stayed = t.main.leaving
			t.main.leaving, t.main.parsing, t.main.loading = false, false, false
		}
	case "frameDetached":
		if event.Reason != "swap" {
			t.action.seen.finished(event.FrameID)
			delete(t.Frames.documents, event.FrameID)
			delete(t.Logs.worlds, event.FrameID)
			t.PageTools.dropTools(event.FrameID)
		}
	case "downloadWillBegin":
		t.action.seen.download, t.action.seen.downloadFrom = event.SuggestedFilename, event.URL
		t.expectDownload(event.URL, event.SuggestedFilename)
		t.action.seen.finished(event.FrameID)
		t.main.leaving = t.main.leaving && !main
	case "windowOpen":
		t.action.seen.opening++
		t.expectDownload(event.URL, "")
	case "downloadProgress":
		t.announce(DownloadsChanged)
	case "screencastFrame":
		t.Pictures.takeFrame(event.Data, event.SessionID)
	case "fileChooserOpened":
		t.Input.chooserOpened(session, params)
	}
}

// loads reports whether going to the URL loads something, rather than run a script or start another program.
func loads(url string) bool {
	scheme, _, _ := strings.Cut(url, ":")
	return scheme == "http" || scheme == "https" || scheme == "about" || scheme == "blob"
}

func (t *Tab) committed(f frame, restored bool) {
	delete(t.Frames.documents, f.ID)
	t.PageTools.restartTools(f, restored)
	if f.ParentID != "" {
		return
	}
	clear(t.Frames.documents)
	if t.main.url == "about:blank" {
		t.announce(BlankLeft)
	}
	t.Pictures.film.left, t.Pictures.film.leftAt = t.main.url, time.Now()
	t.main = mainFrame{id: f.ID, url: f.address(), mimeType: f.MimeType, failed: f.UnreachableURL != "", parsing: !restored, loading: !restored}
	t.crashed, t.printing, t.printStarted = false, false, time.Time{}
	t.Logs.unmute()
	t.Input.closeChooser()
	t.Input.dropPointer()
	t.action.seen.navigated, t.action.seen.replaced, t.action.seen.unreachable = true, true, f.UnreachableURL != ""
	t.action.seen.requested, t.action.seen.frames = nil, nil
	t.Logs.network.abandon(f.LoaderID)
}
