package page

import (
	"context"
	"errors"
	"fmt"
)

// inFrame runs work in a frame's document. A frame that hangs must not hold up the page around it.
func (f *Frames) inFrame(ctx context.Context, owner element, work func(context.Context, *document) error) error {
	ctx, cancel := context.WithTimeoutCause(ctx, frameLimit, errors.New("it does not answer"))
	defer cancel()
	doc, err := f.inside(ctx, owner)
	if err != nil {
		return err
	}
	return work(ctx, doc)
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

func refName(ref int) string {
	if ref == 0 {
		return ""
	}
	return fmt.Sprintf("ref_%d", ref)
}

// eachDocument visits a document and those inside it, apart from frames that cannot be read.
func (f *Frames) eachDocument(ctx context.Context, doc *document, nesting int, visit func(context.Context, *document, Frame) error) error {
	var about struct {
		Frame
		Frames []int
	}
	if err := f.ask(ctx, doc, &about, "frames"); err != nil {
		return err
	}
	if err := visit(ctx, doc, about.Frame); err != nil || nesting == maxFrameDepth {
		return err
	}
	for _, ref := range about.Frames {
		_ = f.inFrame(ctx, element{doc, ref}, func(ctx context.Context, inner *document) error {
			return f.eachDocument(ctx, inner, nesting+1, visit)
		})
	}
	return context.Cause(ctx)
}

func (f *Frames) askAll(ctx context.Context, visit func(context.Context, *document) error) error {
	return f.read(ctx, "", func(top element) error {
		return f.eachDocument(ctx, top.doc, 0, func(ctx context.Context, doc *document, _ Frame) error { return visit(ctx, doc) })
	})
}

func (f *Frames) askTop(ctx context.Context, result any, command string, args ...any) error {
	return f.read(ctx, "", func(top element) error { return f.ask(ctx, top.doc, result, command, args...) })
}

// List lists the page's documents, each before those inside it.
func (f *Frames) List(ctx context.Context) (frames []Frame, err error) {
	err = f.read(ctx, "", func(top element) error {
		frames = nil
		return f.eachDocument(ctx, top.doc, 0, func(_ context.Context, doc *document, about Frame) error {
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
