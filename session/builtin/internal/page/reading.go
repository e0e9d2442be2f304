package page

import (
	"cmp"
	"context"
	"encoding/json"
	"math"
	"slices"
	"time"

	fastjson "github.com/go-json-experiment/json/v1"

	"cic/session/browser/dom"
	"cic/session/internal/tree"
)

const (
	maxFrameDepth = 8
	frameLimit    = 3 * time.Second
	// Closed shadow roots are found one level of nesting at a time.
	maxProbes = 5
)

// maxElements is the most that one reading with geometry holds.
const maxElements = 200_000

// Reader reads a tab's page as a tree, and looks for elements in it.
type Reader struct {
	*conn
	frames *Frames
}

// TreeOptions choose what a tree holds. The agent's reading.js says what each means.
type TreeOptions struct {
	Roles           bool `json:"roles"`
	Geometry        bool `json:"geometry"`
	InteractiveOnly bool `json:"interactiveOnly"`
	TextRefs        bool `json:"textRefs"`
	// MaxDepth and MaxElements are 0 for no limit.
	MaxDepth    int `json:"maxDepth"`
	MaxElements int `json:"maxElements"`
	// Sight is nil for all of the page.
	Sight *Sight `json:"sight"`
}

// Content is a page read as a tree.
type Content struct {
	Root *dom.Node
	// Text is set only by Tab.Text.
	Text, Title, URL string
	Width, Height    int
	// Key is another for each document.
	Key   string
	Marks []Mark
}

// Tree reads the page, or the part from a ref down.
func (r *Reader) Tree(ctx context.Context, ref string, options TreeOptions) (Content, error) {
	read, err := r.readTree(ctx, ref, options)
	if err != nil {
		return Content{}, err
	}
	raw := read.wire
	wire := tree.Wire[tree.Frame]{Version: raw.Version, Owners: raw.Owners, Frames: make([]tree.Frame, len(raw.Frames))}
	for i, frame := range raw.Frames {
		if err := fastjson.Unmarshal(frame, &wire.Frames[i]); err != nil {
			return Content{}, err
		}
	}
	root, err := tree.Decode(wire)
	top := wire.Frames[0]
	return Content{root, "", top.Title, top.URL, top.Viewport.W, top.Viewport.H, top.Key, read.marks}, err
}

// Text returns the page's visible text.
func (r *Reader) Text(ctx context.Context) (Content, error) {
	content, err := r.Tree(ctx, "", TreeOptions{})
	if err == nil {
		content.Text = tree.Text(content.Root)
	}
	return content, err
}

// Document reads all that it takes to lay the page out, up to so many elements, and leaves it to a client to decode.
func (r *Reader) Document(ctx context.Context, limit int) (tree.Wire[json.RawMessage], error) {
	read, err := r.readTree(ctx, "", TreeOptions{Roles: true, Geometry: true, MaxElements: min(cmp.Or(limit, maxElements), maxElements)})
	return read.wire, err
}

// treeReader gathers the trees of a document and its frames.
type treeReader struct {
	*Reader
	options TreeOptions
	// whole is false for a quick look at the start of a page.
	whole bool
	wire  tree.Wire[json.RawMessage]
	marks []Mark
}

func (r *Reader) readTree(ctx context.Context, ref string, options TreeOptions) (treeReader, error) {
	options.MaxDepth, options.MaxElements = cmp.Or(options.MaxDepth, math.MaxInt32), cmp.Or(options.MaxElements, math.MaxInt32)
	var read treeReader
	err := r.frames.read(ctx, ref, func(root element) error {
		read = treeReader{r, options, options.MaxElements >= maxElements, tree.Wire[json.RawMessage]{Version: tree.Version}, nil}
		return read.add(ctx, root, 0, 0, 0)
	})
	return read, err
}

// add reads one document, and then the frames in it. depth is in levels of the outline.
func (r *treeReader) add(ctx context.Context, root element, owner, depth, nesting int) error {
	var reading struct {
		Frame  string
		Frames []struct {
			Ref, Depth int
			Sight      *Sight
		}
		Marks []Mark
		// Custom holds the refs of custom elements that may state a role of their own.
		Custom []int
		// Suspects counts elements that may hide a closed shadow root.
		Elements, Suspects int
		Loading            bool
	}
	if r.options.Roles && r.whole && root.doc.owner.doc == nil {
		r.noteListeners(ctx, root.doc)
	}
	for probes := 0; ; probes++ {
		if err := r.frames.askAbout(ctx, root, &reading, "tree", r.options, depth); err != nil {
			return err
		}
		if probes == maxProbes {
			break
		}
		opened := reading.Suspects > 0 && r.frames.openClosedRoots(ctx, root.doc)
		stated := len(reading.Custom) > 0 && r.noteInternals(ctx, root.doc, reading.Custom)
		if !opened && !stated {
			break
		}
	}
	r.wire.Frames, r.wire.Owners = append(r.wire.Frames, json.RawMessage(reading.Frame)), append(r.wire.Owners, owner)
	r.options.MaxElements -= reading.Elements
	r.marks = append(r.marks, reading.Marks...)
	if reading.Loading {
		root.doc.listenersFreshUntil = time.Time{} // its scripts have yet to add theirs
	}
	if nesting == maxFrameDepth {
		return nil
	}
	for _, frame := range reading.Frames {
		r.options.Sight = frame.Sight
		err := r.frames.inFrame(ctx, element{root.doc, frame.Ref}, func(ctx context.Context, doc *document) error {
			return r.add(ctx, element{doc: doc}, frame.Ref, frame.Depth, nesting+1)
		})
		if ctx.Err() != nil {
			return context.Cause(ctx)
		}
		if err != nil && r.options.Roles && !slices.Contains(r.wire.Owners, frame.Ref) {
			failure, _ := json.Marshal(map[string]string{"failure": err.Error()})
			r.wire.Frames, r.wire.Owners = append(r.wire.Frames, failure), append(r.wire.Owners, frame.Ref)
		}
	}
	return nil
}

// openClosedRoots hands the agent the closed shadow roots of its suspects, which only the debugger can see.
func (f *Frames) openClosedRoots(ctx context.Context, doc *document) (found bool) {
	const group = "closed-roots"
	defer f.send(doc.session, "Runtime.releaseObjectGroup", object{"objectGroup": group})
	type node struct {
		Value struct {
			BackendNodeID int
			ShadowRoot    *node
		}
	}
	var suspects struct {
		Result struct{ DeepSerializedValue struct{ Value []node } }
	}
	deep := object{"serialization": "deep", "additionalParameters": object{"maxNodeDepth": 0, "includeShadowTree": "all"}}
	// If this fails there is nothing to add to what has been read.
	_ = f.onAgent(doc, "function() { return this.takeSuspects() }", object{"serializationOptions": deep, "objectGroup": group}).Wait(ctx, &suspects)
	var roots []object
	for _, suspect := range suspects.Result.DeepSerializedValue.Value {
		var resolved struct{ Object remote }
		if root := suspect.Value.ShadowRoot; root != nil && f.call(ctx, doc.session, "DOM.resolveNode",
			object{"backendNodeId": root.Value.BackendNodeID, "executionContextId": doc.world, "objectGroup": group}, &resolved) == nil {
			roots = append(roots, object{"objectId": resolved.Object.ObjectID})
		}
	}
	return len(roots) > 0 && f.onAgent(doc, "function(...roots) { this.addRoots(roots) }", object{"arguments": roots}).Wait(ctx, nil) == nil
}
