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

// searchListeners tells the agent which elements listen for clicks, which only the debugger can see. The agent says
// where to look. If the search fails, the reading merely lacks those that show no other sign of it.
func (r *Reader) searchListeners(ctx context.Context, doc *document, most int) {
	defer r.send(doc.session, "Runtime.releaseObjectGroup", object{"objectGroup": listenersGroup})
	scopes := r.frames.nodesFrom(ctx, doc, "takeScopes", listenersGroup)
	whole := len(scopes) > 0 && scopes[0].Value.NodeType == documentNode
	found := r.listeningIn(ctx, doc, scopes)

	var lost []int
	if whole {
		still := map[int]bool{}
		for _, id := range found {
			still[id] = true
		}
		for id := range doc.listening {
			if !still[id] {
				lost = append(lost, id)
				delete(doc.listening, id)
			}
		}
	}
	gained := slices.DeleteFunc(found, func(id int) bool { return doc.listening[id] })
	if len(gained) > manyListeners {
		gained = r.withoutNativeControls(ctx, doc, gained)
	}
	unfinished := len(gained) > most
	gained = gained[:min(len(gained), most)]
	gaining, losing := r.resolveAll(doc, gained, doc.world), r.resolveAll(doc, lost[:min(len(lost), most)], doc.world)
	nodes := resolved(ctx, gaining)
	outcome := object{"whole": whole, "unfinished": unfinished, "gained": len(nodes)}
	arguments := []object{{"value": outcome}}
	for _, id := range append(nodes, resolved(ctx, losing)...) {
		arguments = append(arguments, object{"objectId": id})
	}
	// It runs before the reading.
	r.frames.onAgent(doc, "function(outcome, ...nodes) { this.noteListeners(outcome, nodes) }", object{"arguments": arguments})
	for _, id := range gained {
		doc.listening[id] = ctx.Err() == nil // a search that was cut short has to be made again
	}
}

// listeningIn returns the browser's ids of the nodes that listen for clicks. Each scope has to be the page's own object,
// and the search must not pierce: asked across worlds, Chromium 156 mixes up their objects and then crashes.
func (r *Reader) listeningIn(ctx context.Context, doc *document, scopes []serializedNode) (ids []int) {
	for _, scope := range scopes {
		ids = append(ids, scope.Value.BackendNodeID)
	}
	var searches []chrome.Pending
	for _, scope := range resolved(ctx, r.resolveAll(doc, ids, 0)) {
		searches = append(searches, r.send(doc.session, "DOMDebugger.getEventListeners", object{"objectId": scope, "depth": -1}))
		r.send(doc.session, "Runtime.releaseObject", object{"objectId": scope})
	}
	ids = nil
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
		doc.listening[id] = native[id]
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
