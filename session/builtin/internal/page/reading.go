package page

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"time"
)

const (
	maxFrameDepth = 8
	frameLimit    = 3 * time.Second
	// Closed shadow roots are found one level of nesting at a time.
	maxProbes = 5
)

// reading is the agent's account of one document: text, with a frame to splice in after each part but the last.
type reading struct {
	Parts  []string
	Frames []struct{ Ref, Depth int }
	// Suspects counts elements that may hide a closed shadow root.
	Suspects      int
	Title, URL    string
	Width, Height int
}

// Content is a page read as text.
type Content struct {
	Text, Title, URL string
	Width, Height    int
}

// OutlineOptions choose what an outline holds.
type OutlineOptions struct {
	InteractiveOnly bool `json:"interactiveOnly"`
	MaxDepth        int  `json:"maxDepth"`
	// TextRefs gives each line of plain text the ref of the element around it.
	TextRefs bool `json:"textRefs"`
}

// Outline lists the page's elements, or those from a ref down, one a line.
func (t *Tab) Outline(ctx context.Context, ref string, options OutlineOptions) (Content, error) {
	return t.content(ctx, ref, "outline", options)
}

// Text returns the page's visible text.
func (t *Tab) Text(ctx context.Context) (Content, error) {
	content, err := t.content(ctx, "", "text", OutlineOptions{})
	content.Text = strings.TrimSpace(content.Text)
	return content, err
}

func (t *Tab) content(ctx context.Context, ref, command string, options OutlineOptions) (content Content, err error) {
	err = t.read(ctx, ref, func(root element) error {
		var text strings.Builder
		top, err := t.splice(ctx, &text, root, command, options, 0, 0)
		content = Content{text.String(), top.Title, top.URL, top.Width, top.Height}
		return err
	})
	return content, err
}

func (t *Tab) splice(ctx context.Context, text *strings.Builder, root element, command string, options OutlineOptions, depth, nesting int) (reading, error) {
	var r reading
	for probes := 0; ; probes++ {
		if err := t.askAbout(ctx, root, &r, command, options, depth); err != nil {
			return r, err
		}
		if r.Suspects == 0 || probes == maxProbes || !t.openClosedRoots(ctx, root.doc) {
			break
		}
	}
	for i, part := range r.Parts {
		text.WriteString(part)
		if i == len(r.Frames) || nesting == maxFrameDepth {
			continue
		}
		err := t.inFrame(ctx, element{root.doc, r.Frames[i].Ref}, func(ctx context.Context, doc *document) error {
			_, err := t.splice(ctx, text, element{doc: doc}, command, options, r.Frames[i].Depth, nesting+1)
			return err
		})
		if ctx.Err() != nil {
			return r, context.Cause(ctx)
		}
		if err != nil && command == "outline" {
			fmt.Fprintf(text, "%*stext %q\n", r.Frames[i].Depth, "", "(this frame could not be read: "+err.Error()+")")
		}
	}
	return r, nil
}

// inFrame runs work in a frame's document. A frame that hangs must not hold up the page around it.
func (t *Tab) inFrame(ctx context.Context, owner element, work func(context.Context, *document) error) error {
	ctx, cancel := context.WithTimeoutCause(ctx, frameLimit, errors.New("it does not answer"))
	defer cancel()
	doc, err := t.inside(ctx, owner)
	if err != nil {
		return err
	}
	return work(ctx, doc)
}

// openClosedRoots hands the agent the closed shadow roots of its suspects, which only the debugger can see.
func (t *Tab) openClosedRoots(ctx context.Context, doc *document) (found bool) {
	const group = "closed-roots"
	defer t.send(doc.session, "Runtime.releaseObjectGroup", object{"objectGroup": group})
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
	_ = t.onAgent(doc, "function() { return this.takeSuspects() }", object{"serializationOptions": deep, "objectGroup": group}).Wait(ctx, &suspects)
	var roots []object
	for _, suspect := range suspects.Result.DeepSerializedValue.Value {
		var resolved struct{ Object remote }
		if root := suspect.Value.ShadowRoot; root != nil && t.call(ctx, doc.session, "DOM.resolveNode",
			object{"backendNodeId": root.Value.BackendNodeID, "executionContextId": doc.world, "objectGroup": group}, &resolved) == nil {
			roots = append(roots, object{"objectId": resolved.Object.ObjectID})
		}
	}
	return len(roots) > 0 && t.onAgent(doc, "function(...roots) { this.addRoots(roots) }", object{"arguments": roots}).Wait(ctx, nil) == nil
}

// Frame is one document of the page.
type Frame struct {
	// Ref names the frame's element. The top document has none.
	Ref          string `json:"ref,omitempty"`
	ParentRef    string `json:"parentRef,omitempty"`
	URL          string `json:"url"`
	Name         string `json:"name,omitempty"`
	OutOfProcess bool   `json:"outOfProcess"`
}

// Frames lists the page's documents, each before those inside it.
func (t *Tab) Frames(ctx context.Context) (frames []Frame, err error) {
	err = t.read(ctx, "", func(top element) error {
		frames = nil
		return t.eachDocument(ctx, top.doc, 0, func(_ context.Context, doc *document, about Frame) error {
			about.Ref, about.OutOfProcess = refName(doc.owner.ref), doc.session != ""
			if doc.owner.doc != nil {
				about.ParentRef = refName(doc.owner.doc.owner.ref)
			}
			frames = append(frames, about)
			return nil
		})
	})
	return frames, err
}

func refName(ref int) string {
	if ref == 0 {
		return ""
	}
	return fmt.Sprintf("ref_%d", ref)
}

// eachDocument visits a document and those inside it, apart from frames that cannot be read.
func (t *Tab) eachDocument(ctx context.Context, doc *document, nesting int, visit func(context.Context, *document, Frame) error) error {
	var about struct {
		Frame
		Frames []int
	}
	if err := t.ask(ctx, doc, &about, "frames"); err != nil {
		return err
	}
	if err := visit(ctx, doc, about.Frame); err != nil || nesting == maxFrameDepth {
		return err
	}
	for _, ref := range about.Frames {
		_ = t.inFrame(ctx, element{doc, ref}, func(ctx context.Context, inner *document) error {
			return t.eachDocument(ctx, inner, nesting+1, visit)
		})
	}
	return context.Cause(ctx)
}
