package page

import (
	"context"
	"encoding/json"
	"strings"

	"cic/session/builtin/internal/chrome"
)

// axNode is an element as the browser's accessibility tree has it.
type axNode struct {
	Role struct{ Value string }
	Name struct {
		Sources []struct {
			Attribute string
			Value     struct{ Value string }
		}
	}
	Value      axValue
	Properties []struct {
		Name  string
		Value axValue
	}
}

// axValue holds a string, a number or a boolean.
type axValue struct{ Value json.RawMessage }

func (v axValue) String() string { return strings.Trim(string(v.Value), `"`) }

// attributes are those that would give an element this role and these states.
func (n axNode) attributes() map[string]string {
	stated := map[string]string{"role": n.Role.Value}
	for _, property := range n.Properties {
		switch property.Name {
		case "checked", "pressed", "selected", "expanded", "disabled", "required", "readonly", "invalid", "valuemin", "valuemax":
			stated["aria-"+property.Name] = property.Value.String()
		}
	}
	if stated["aria-valuemax"] != "" {
		stated["aria-valuenow"] = n.Value.String()
	}
	// Any other source of a name is in the page, where the agent reads it and leaves passwords out.
	for _, source := range n.Name.Sources {
		if source.Attribute == "aria-label" && source.Value.Value != "" {
			stated["aria-label"] = source.Value.Value
		}
	}
	return stated
}

// noteInternals tells the agent what custom elements state through ElementInternals, which no script but their own can
// read, and reports whether that is news. If it fails, they are read as any other element is.
func (r *Reader) noteInternals(ctx context.Context, doc *document, refs []int) (changed bool) {
	const group = "internals"
	defer r.send(doc.session, "Runtime.releaseObjectGroup", object{"objectGroup": group})
	elements, trees := map[int]chrome.Pending{}, map[int]chrome.Pending{}
	for _, ref := range refs {
		elements[ref] = r.frames.onAgent(doc, "function(ref) { return this.node(ref) }", object{"arguments": []object{{"value": ref}}, "objectGroup": group})
	}
	for ref, reply := range elements {
		if node, err := evaluated(ctx, reply); err == nil {
			trees[ref] = r.send(doc.session, "Accessibility.getPartialAXTree", object{"objectId": node.ObjectID, "fetchRelatives": false})
		}
	}
	stated := map[int]map[string]string{}
	for ref, reply := range trees {
		var found struct{ Nodes []axNode }
		if reply.Wait(ctx, &found) == nil && len(found.Nodes) > 0 {
			stated[ref] = found.Nodes[0].attributes()
		}
	}
	return r.frames.ask(ctx, doc, &changed, "noteInternals", stated) == nil && changed
}
