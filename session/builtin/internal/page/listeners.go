package page

import (
	"context"
	"time"

	"cic/session/builtin/internal/chrome"
)

const (
	// maxListeners is how many elements one reading learns of. Each costs a command.
	maxListeners = 200
	// listenersShare keeps the search for listeners to one part in so many of the time.
	listenersShare = 50
)

// askForNode asks for what noteListeners will need, right behind the agent, which saves a round trip. It has to be the
// page's own object, and the search must not pierce: asked across worlds, Chromium 156 mixes up their objects and then crashes.
func (f *Frames) askForNode(doc *document) {
	pending := f.send(doc.session, "Runtime.evaluate", object{"expression": "document"})
	var node *remote
	doc.listening, doc.node = map[int]bool{}, func(ctx context.Context) string {
		if node == nil {
			answer, _ := evaluated(ctx, pending)
			node = &answer
		}
		return node.ObjectID
	}
}

// noteListeners tells the agent which elements of the top document listen for clicks, which only the debugger can see. If that fails, the
// reading merely lacks those that show no other sign of it.
func (r *Reader) noteListeners(ctx context.Context, doc *document) {
	const group = "listeners"
	started := time.Now()
	if started.Before(doc.listenersFreshUntil) {
		return
	}
	// On an application the search costs more than the reading, so a page that keeps changing is searched less often.
	defer func() { doc.listenersFreshUntil = started.Add(min(listenersShare*time.Since(started), 5*time.Second)) }()
	var found struct {
		Listeners []struct {
			Type          string
			BackendNodeID int
		}
	}
	_ = r.call(ctx, doc.session, "DOMDebugger.getEventListeners", object{"objectId": doc.node(ctx), "depth": -1}, &found)
	var pending []chrome.Pending
	for _, listener := range found.Listeners {
		takesClicks := listener.Type == "click" || listener.Type == "mousedown" || listener.Type == "pointerdown"
		if id := listener.BackendNodeID; takesClicks && !doc.listening[id] && len(pending) < maxListeners {
			doc.listening[id] = true
			pending = append(pending, r.send(doc.session, "DOM.resolveNode", object{"backendNodeId": id, "executionContextId": doc.world, "objectGroup": group}))
		}
	}
	var nodes []object
	for _, reply := range pending {
		var resolved struct{ Object remote }
		if reply.Wait(ctx, &resolved) == nil && resolved.Object.ObjectID != "" {
			nodes = append(nodes, object{"objectId": resolved.Object.ObjectID})
		}
	}
	if len(nodes) > 0 {
		r.frames.onAgent(doc, "function(...nodes) { this.addListening(nodes) }", object{"arguments": nodes}) // it runs before the reading
		r.send(doc.session, "Runtime.releaseObjectGroup", object{"objectGroup": group})
	}
}
