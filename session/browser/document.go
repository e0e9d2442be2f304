package browser

import (
	"cmp"
	"context"
	"slices"

	fastjson "github.com/go-json-experiment/json/v1"

	"cic/session"
	"cic/session/browser/dom"
	"cic/session/internal/tree"
)

// Document is a tab's page as a tree. Nothing changes it once it is read, but for a Follower's next patch.
type Document struct {
	Tab Tab
	// Key changes when the tab loads another document, and Entry when it moves in its history. Where the bridge tells
	// neither, both are the URL.
	Key, Entry string
	// Loading says that more may come, and Cut that the reading stopped before the page's end.
	Loading, Cut bool
	// Viewport is the part of the page that the window shows, and Size is the whole. Both are empty where the bridge
	// tells no geometry.
	Viewport, Size dom.Rect
	// Root is never nil.
	Root *dom.Node

	// lifted is the outline that Root was made from, on a bridge that sends no tree.
	lifted []Element
}

// Document reads the page of the action's tab, whatever its verb. The report tells of a dialog that is in the way.
func (b *Browser) Document(ctx context.Context, action Action) (*Document, Report, error) {
	if b.Lacks(readDocument) != "" {
		page, report, err := b.Outline(ctx, action)
		if err != nil {
			return nil, report, err
		}
		return page.lift(), report, nil
	}
	action.Verb = readDocument
	report, err := b.Do(ctx, action)
	if err != nil {
		return nil, report, err
	}
	wire, err := wireOf(report)
	if err != nil {
		return nil, report, err
	}
	root, err := tree.Decode(wire)
	if err != nil {
		return nil, report, session.ToolError.Errorf("%w", err)
	}
	return newDocument(action.Tab, wire, root), report, nil
}

func wireOf(report Report) (wire tree.Wire[tree.Frame], err error) {
	if err := fastjson.Unmarshal(report.Result.Structured, &wire); err != nil {
		return wire, session.ToolError.Errorf("the bridge sent no tree of the page: %w", err)
	}
	return wire, nil
}

func newDocument(tab int64, wire tree.Wire[tree.Frame], root *dom.Node) *Document {
	top := wire.Frames[0]
	doc := &Document{
		Tab: Tab{ID: tab, Title: top.Title, URL: top.URL}, Key: top.Key, Entry: cmp.Or(top.Entry, top.URL),
		Loading: top.Loading, Viewport: top.Viewport, Size: top.Size, Root: root,
	}
	for _, frame := range wire.Frames {
		doc.Cut = doc.Cut || frame.Cut
	}
	return doc
}

// Page is the document's outline.
func (d *Document) Page() Page {
	page := Page{Tab: d.Tab, Elements: d.lifted, Truncated: d.Cut}
	if d.lifted != nil {
		return page
	}
	for line := range tree.Lines(d.Root) {
		page.Elements = append(page.Elements, elementOf(line))
	}
	return page
}

// Alike is as much of the outline as it takes to tell an element from others: those of its role and name, the frames and
// the file inputs. On a long page that is far quicker than the whole.
func (d *Document) Alike(e Element) Page {
	if d.lifted != nil {
		return d.Page()
	}
	page := Page{Tab: d.Tab}
	var visit func(n *dom.Node, depth int)
	visit = func(n *dom.Node, depth int) {
		if n.Has(dom.Listed) {
			same := n.Role == e.Role && n.Name == e.Name
			if same || n.Role == "iframe" || n.Type == "file" {
				page.Elements = append(page.Elements, elementOf(tree.Line{Depth: depth, Role: n.Role, Name: n.Name, Ref: n.Ref, Node: n}))
			}
		}
		if n.Role == "iframe" { // with the other elements left out, only frames tell what lies in what
			depth++
		}
		for _, child := range n.Children {
			if child.Tag != "" && !child.Has(dom.Unlisted) {
				visit(child, depth)
			}
		}
	}
	visit(d.Root, 0)
	return page
}

// Element is what an outline would say of one of the document's nodes, at depth 0.
func (d *Document) Element(n *dom.Node) Element {
	if i := slices.IndexFunc(d.lifted, func(e Element) bool { return e.Ref == n.Ref }); i >= 0 && n.Ref != "" {
		e := d.lifted[i]
		e.Depth = 0
		return e
	}
	return elementOf(tree.Line{Role: n.Role, Name: n.Name, Ref: n.Ref, Node: n})
}

func elementOf(line tree.Line) Element {
	e := Element{Depth: line.Depth, Role: line.Role, Name: line.Name, Ref: line.Ref}
	for key, value := range line.Attributes() {
		if value == "" {
			e.States = append(e.States, key)
		}
		e.setAttribute(key, value)
	}
	if line.Node != nil {
		for _, option := range line.Node.Options {
			e.Options = append(e.Options, Option{option.Label, option.Value, option.Selected})
		}
	}
	return withUnchecked(e)
}
