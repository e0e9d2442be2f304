package page

import (
	"context"
	"slices"

	"cic/session/builtin/internal/chrome"
)

const (
	// Each element that has gained or lost a listener costs a command. A patch leaves some to the next, so that keys get a turn.
	maxListeners        = 20_000
	maxListenersInPatch = 500
	// From this many on, it is quicker to ask first which are links and buttons, and so need not be told.
	manyListeners = 100

	listenersGroup = "listeners"
	documentNode   = 9
)

// listeners is what is known of those in one document.
type listeners struct {
	// known holds the browser's ids of the nodes that the agent has been told of.
	known map[int]bool
	// root waits for the page's own object for the document. It is nil where the agent has to say where to look: in a
	// frame, and once a reading has met a shadow root.
	root func(context.Context) string
	// unfinished says that the last search has left some to the next.
	searched, unfinished bool
}

// askForRoot asks right behind the agent, which saves a round trip.
func (f *Frames) askForRoot(doc *document) {
	pending := f.send(doc.session, "Runtime.evaluate", object{"expression": "document"})
	var root *remote
	doc.listeners.root = func(ctx context.Context) string {
		if root == nil {
			answer, _ := evaluated(ctx, pending)
			root = &answer
		}
		return root.ObjectID
	}
}

// readWithListeners runs a reading of a whole document once its listeners are known. After the first search few change,
// so the reading then goes along with the search, and is made again if that has news.
func (r *Reader) readWithListeners(ctx context.Context, doc *document, read func() (sawShadows bool, err error)) error {
	if doc.listeners.root == nil {
		r.searchListeners(ctx, doc, maxListeners)
		_, err := read()
		return err
	}
	search := []chrome.Pending{r.startSearch(doc, doc.listeners.root(ctx))}
	finish := func() (news bool) { return r.noteListeners(ctx, doc, listeningIn(ctx, search), true, maxListeners) }
	first := !doc.listeners.searched
	if first {
		finish()
	}
	sawShadows, err := read()
	news := false
	switch {
	case err != nil:
	case sawShadows:
		doc.listeners.root = nil
		news = r.searchListeners(ctx, doc, maxListeners)
	case !first:
		news = finish()
	}
	if news {
		_, err = read()
	}
	return err
}

// searchListeners looks where the agent says, and reports whether it has found news. Only the debugger can see listeners.
// If the search fails, the reading merely lacks those elements that show no other sign of taking clicks.
func (r *Reader) searchListeners(ctx context.Context, doc *document, most int) (news bool) {
	defer r.send(doc.session, "Runtime.releaseObjectGroup", object{"objectGroup": listenersGroup})
	scopes := r.frames.nodesFrom(ctx, doc, "takeScopes", listenersGroup)
	var ids []int
	for _, scope := range scopes {
		ids = append(ids, scope.Value.BackendNodeID)
	}
	var searches []chrome.Pending
	for _, scope := range resolved(ctx, r.resolveAll(doc, ids, 0)) {
		searches = append(searches, r.startSearch(doc, scope))
		r.send(doc.session, "Runtime.releaseObject", object{"objectId": scope})
	}
	whole := len(scopes) > 0 && scopes[0].Value.NodeType == documentNode
	news = r.noteListeners(ctx, doc, listeningIn(ctx, searches), whole, most)
	r.frames.onAgent(doc, "function(whole, unfinished) { this.endSearch(whole, unfinished) }", object{"arguments": []object{{"value": whole}, {"value": doc.listeners.unfinished}}})
	return news
}

// noteListeners tells the agent which of the nodes that were found are new, and after a whole search which have stopped listening.
func (r *Reader) noteListeners(ctx context.Context, doc *document, found []int, whole bool, most int) (news bool) {
	var lost []int
	if whole {
		still := map[int]bool{}
		for _, id := range found {
			still[id] = true
		}
		for id := range doc.listeners.known {
			if !still[id] {
				lost = append(lost, id)
				delete(doc.listeners.known, id)
			}
		}
	}
	gained := slices.DeleteFunc(found, func(id int) bool { return doc.listeners.known[id] })
	doc.listeners.searched, doc.listeners.unfinished = true, false
	if len(gained)+len(lost) == 0 {
		return false
	}
	defer r.send(doc.session, "Runtime.releaseObjectGroup", object{"objectGroup": listenersGroup})
	if len(gained) > manyListeners {
		gained = r.withoutNativeControls(ctx, doc, gained)
	}
	gained, doc.listeners.unfinished = gained[:min(len(gained), most)], len(gained) > most
	gaining, losing := r.resolveAll(doc, gained, doc.world), r.resolveAll(doc, lost[:min(len(lost), most)], doc.world)
	nodes := resolved(ctx, gaining)
	arguments := []object{{"value": len(nodes)}}
	for _, id := range append(nodes, resolved(ctx, losing)...) {
		arguments = append(arguments, object{"objectId": id})
	}
	// It runs before the reading.
	r.frames.onAgent(doc, "function(gained, ...nodes) { this.noteListeners(gained, nodes) }", object{"arguments": arguments})
	for _, id := range gained {
		doc.listeners.known[id] = ctx.Err() == nil // a search that was cut short has to be made again
	}
	return len(arguments) > 1
}

// startSearch takes the page's own object, and must not pierce: asked across worlds, Chromium 156 mixes up their objects
// and then crashes.
func (r *Reader) startSearch(doc *document, scope string) chrome.Pending {
	return r.send(doc.session, "DOMDebugger.getEventListeners", object{"objectId": scope, "depth": -1})
}

// listeningIn returns the browser's ids of the nodes that listen for clicks.
func listeningIn(ctx context.Context, searches []chrome.Pending) (ids []int) {
	for _, search := range searches {
		var found struct {
			Listeners []struct {
				Type          string
				BackendNodeID int
			}
		}
		_ = search.Wait(ctx, &found)
		for _, listener := range found.Listeners {
			if listener.Type == "click" || listener.Type == "mousedown" || listener.Type == "pointerdown" {
				ids = append(ids, listener.BackendNodeID)
			}
		}
	}
	return slices.Compact(ids)
}

func (r *Reader) withoutNativeControls(ctx context.Context, doc *document, ids []int) []int {
	native := map[int]bool{}
	for _, control := range r.frames.nodesFrom(ctx, doc, "nativeControls", listenersGroup) {
		native[control.Value.BackendNodeID] = true
	}
	return slices.DeleteFunc(ids, func(id int) bool {
		doc.listeners.known[id] = native[id]
		return native[id]
	})
}

// resolveAll asks for nodes as objects of a world, or with 0 of the page's own. Those get no group, since in one the
// browser would describe every listener's function too.
func (r *Reader) resolveAll(doc *document, ids []int, world int) (pending []chrome.Pending) {
	for _, id := range ids {
		params := object{"backendNodeId": id}
		if world != 0 {
			params["executionContextId"], params["objectGroup"] = world, listenersGroup
		}
		pending = append(pending, r.send(doc.session, "DOM.resolveNode", params))
	}
	return pending
}

// resolved returns the ids of the objects, but for nodes that have gone.
func resolved(ctx context.Context, pending []chrome.Pending) (objects []string) {
	for _, reply := range pending {
		var node struct{ Object remote }
		if reply.Wait(ctx, &node) == nil && node.Object.ObjectID != "" {
			objects = append(objects, node.Object.ObjectID)
		}
	}
	return objects
}
