package page

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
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

var errTooDeep = errors.New("it lies in too many other frames")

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
	// Region is nil for all of the page.
	Region *Region `json:"region"`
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
	// Cut says that the reading stopped before the page's end.
	Cut bool
}

// Whole reads the page with its geometry.
func (r *Reader) Whole(ctx context.Context) (Content, error) {
	return r.Tree(ctx, "", documentOptions(0))
}

// Tree reads the page, or the part from a ref down.
func (r *Reader) Tree(ctx context.Context, ref string, options TreeOptions) (Content, error) {
	read, err := r.readTree(ctx, ref, options, nil)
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
	isCut := slices.ContainsFunc(wire.Frames, func(frame tree.Frame) bool { return frame.Cut })
	return Content{root, "", top.Title, top.URL, top.Viewport.W, top.Viewport.H, top.Key, read.marks, isCut}, err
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
	read, err := r.readTree(ctx, "", documentOptions(limit), nil)
	return read.wire, err
}

// ID is the one that a ref's element has in the tree of the whole page.
func (r *Reader) ID(ctx context.Context, ref string) (id int64, err error) {
	err = r.frames.read(ctx, ref, func(e element) error {
		err := r.frames.ask(ctx, e.doc, &id, "idOfRef", e.ref)
		id += int64(e.doc.owner.ref) << 32
		return err
	})
	return id, err
}

func documentOptions(limit int) TreeOptions {
	return TreeOptions{Roles: true, Geometry: true, MaxElements: min(cmp.Or(limit, maxElements), maxElements)}
}

// Following is what a reader of patches asks for. The agent's mirror.js says what each member means.
type Following struct {
	Reader  int    `json:"reader"`
	Since   int    `json:"since"`
	Version int    `json:"version"`
	Known   string `json:"known"`
	// Secrets is set by Patch.
	Secrets  int     `json:"secrets"`
	Shown    []int64 `json:"shown"`
	Thorough bool    `json:"thorough"`
}

// in returns what concerns the document in one frame, whose ids a client counts on from its ref's.
func (f Following) in(owner int) Following {
	shown := []int64{}
	for _, id := range f.Shown {
		if id>>32 == int64(owner) {
			shown = append(shown, id&math.MaxUint32)
		}
	}
	f.Shown = shown
	return f
}

// Patch is Document without what the reader has already. A document that does not know its version is given whole.
func (r *Reader) Patch(ctx context.Context, following Following) (tree.Wire[json.RawMessage], error) {
	following.Secrets = r.pool.Typed.Kept()
	read, err := r.readTree(ctx, "", documentOptions(0), &following)
	return read.wire, err
}

// treeReader gathers the trees of a document and its frames.
type treeReader struct {
	*Reader
	options TreeOptions
	// following is nil unless the trees are patches.
	following *Following
	wire      tree.Wire[json.RawMessage]
	marks     []Mark
}

func (r *Reader) readTree(ctx context.Context, ref string, options TreeOptions, following *Following) (treeReader, error) {
	options.MaxDepth, options.MaxElements = cmp.Or(options.MaxDepth, math.MaxInt32), cmp.Or(options.MaxElements, math.MaxInt32)
	var read treeReader
	err := r.frames.read(ctx, ref, func(root element) error {
		read = treeReader{Reader: r, options: options, following: following, wire: tree.Wire[json.RawMessage]{Version: tree.Version}}
		return read.add(ctx, root, 0, 0, 0)
	})
	return read, err
}

// reading is the agent's answer.
type reading struct {
	// Search comes alone, and asks for a search for listeners before the next try.
	Search bool
	// Shadows says that the document has shadow roots.
	Shadows bool
	// PDF says that the document is the browser's viewer of one.
	PDF    bool
	Frame  string
	Frames []struct {
		Ref, Depth int
		Region     *Region
	}
	Marks []Mark
	// Custom holds the refs of custom elements that may state a role of their own.
	Custom []int
	// Suspects counts elements that may hide a closed shadow root.
	Elements, Suspects int
}

// ask has the agent read a document, after a search for listeners where one is due.
func (r *treeReader) ask(ctx context.Context, root element, owner, depth int) (read reading, err error) {
	whole := func() (sawShadows bool, err error) {
		err = r.frames.askAbout(ctx, root, &read, "tree", r.options, depth)
		return read.Shadows, err
	}
	if r.following == nil {
		if r.options.Roles {
			err = r.readWithListeners(ctx, root.doc, whole)
		} else {
			_, err = whole()
		}
		return read, err
	}
	err = r.frames.ask(ctx, root.doc, &read, "patch", r.following.in(owner), r.options, false)
	if err == nil && read.Search {
		root.doc.listeners.root = nil // a search that knows of no shadow roots would take their listeners for lost
		r.searchListeners(ctx, root.doc, maxListenersInPatch)
		err = r.frames.ask(ctx, root.doc, &read, "patch", r.following.in(owner), r.options, true)
	}
	return read, err
}

// add reads one document, and then the frames in it. depth is in levels of the outline.
func (r *treeReader) add(ctx context.Context, root element, owner, depth, nesting int) error {
	read, err := r.ask(ctx, root, owner, depth)
	for probes := 0; err == nil && probes < maxProbes; probes++ {
		opened := read.Suspects > 0 && r.frames.openClosedRoots(ctx, root.doc)
		stated := len(read.Custom) > 0 && r.noteInternals(ctx, root.doc, read.Custom)
		if !opened && !stated {
			break
		}
		read, err = r.ask(ctx, root, owner, depth)
	}
	if err == nil && read.PDF && root.ref == 0 {
		read, err = r.withPDFText(ctx, root.doc, read)
	}
	if err != nil {
		return err
	}
	r.wire.Frames, r.wire.Owners = append(r.wire.Frames, json.RawMessage(read.Frame)), append(r.wire.Owners, owner)
	r.options.MaxElements -= read.Elements
	r.marks = append(r.marks, read.Marks...)
	for _, frame := range read.Frames {
		r.options.Region, err = frame.Region, errTooDeep
		if nesting < maxFrameDepth {
			err = r.frames.inFrame(ctx, element{root.doc, frame.Ref}, func(ctx context.Context, doc *document) error {
				return r.add(ctx, element{doc: doc}, frame.Ref, frame.Depth, nesting+1)
			})
		}
		if ctx.Err() != nil {
			return context.Cause(ctx)
		}
		told := r.options.Roles || errors.Is(err, errTooDeep)
		if err != nil && told && !slices.Contains(r.wire.Owners, frame.Ref) {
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
	var roots []object
	for _, suspect := range f.nodesFrom(ctx, doc, "takeSuspects", group) {
		var resolved struct{ Object remote }
		if root := suspect.Value.ShadowRoot; root != nil && f.call(ctx, doc.session, "DOM.resolveNode",
			object{"backendNodeId": root.Value.BackendNodeID, "executionContextId": doc.world, "objectGroup": group}, &resolved) == nil {
			roots = append(roots, object{"objectId": resolved.Object.ObjectID})
		}
	}
	return len(roots) > 0 && f.onAgent(doc, "function(...roots) { this.addRoots(roots) }", object{"arguments": roots}).Wait(ctx, nil) == nil
}

// serializedNode is a node as the debugger describes it.
type serializedNode struct {
	Value struct {
		BackendNodeID, NodeType int
		ShadowRoot              *serializedNode
	}
}

// nodesFrom describes the nodes that a method of the agent returns. If that fails, there is merely nothing to add to a reading.
func (f *Frames) nodesFrom(ctx context.Context, doc *document, method, group string) []serializedNode {
	var reply struct {
		Result struct {
			DeepSerializedValue struct{ Value []serializedNode }
		}
	}
	deep := object{"serialization": "deep", "additionalParameters": object{"maxNodeDepth": 0, "includeShadowTree": "all"}}
	_ = f.onAgent(doc, "function() { return this."+method+"() }", object{"serializationOptions": deep, "objectGroup": group}).Wait(ctx, &reply)
	return reply.Result.DeepSerializedValue.Value
}
