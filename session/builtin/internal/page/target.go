package page

import (
	"context"
	"slices"
	"time"

	"cic/session/browser/dom"
	"cic/session/internal/privacy"
	"cic/session/internal/target"
	"cic/session/internal/tree"
)

// Find waits for the one element that a target stands for. It is called outside Do.
func (t *Tab) Find(ctx context.Context, text string, want target.Want, limit time.Duration) (e target.Element, err error) {
	search, err := target.New(text, want, limit)
	if err != nil {
		return e, err
	}
	found, err := t.Until(ctx, limit, func(ctx context.Context) (found bool, err error) {
		e, found, err = search.Look(ctx, searched{t.Reader})
		return found, err
	})
	if err == nil && !found {
		err = search.Missing()
	}
	return e, err
}

// Has reports whether anything matches a target now.
func (r *Reader) Has(ctx context.Context, text string) (bool, error) {
	search, err := target.New(text, target.Sign, 0)
	if err != nil {
		return false, err
	}
	_, found, err := search.Look(ctx, searched{r})
	return found, err
}

// searched is a tab as a search sees it. Secrets leave the names first, or matching would tell what they are.
type searched struct{ *Reader }

func (t searched) Outline(ctx context.Context) (elements []target.Element, err error) {
	content, err := t.Tree(ctx, "", TreeOptions{Roles: true, TextRefs: true})
	if err != nil {
		return nil, err
	}
	s := privacy.From(ctx)
	for line := range tree.Lines(content.Root) {
		e := target.Element{Depth: line.Depth, Role: line.Role, Name: s.Scrub(line.Name), Ref: line.Ref}
		if n := line.Node; n != nil {
			e.Type, e.Placeholder, e.Clickable = n.Type, s.Scrub(n.Placeholder), n.Has(dom.Clickable)
			e.Modal = slices.Contains(n.States, "modal")
		}
		elements = append(elements, e)
	}
	return elements, nil
}

func (t searched) Select(ctx context.Context, selector string) (shown []target.Element, hidden int, err error) {
	var search func(ctx context.Context, doc *document, selector string, nesting int) error
	search = func(ctx context.Context, doc *document, selector string, nesting int) error {
		var found struct {
			Invalid bool
			Hidden  int
			// Frames may hold more matches, each of its own selector.
			Frames []struct {
				Ref      int
				Selector string
			}
			Shown []struct {
				Ref        int
				Role, Name string
			}
		}
		if err := t.frames.ask(ctx, doc, &found, "selectAll", selector); err != nil {
			return err
		}
		if found.Invalid {
			return target.ErrNoSelector
		}
		hidden += found.Hidden
		for _, e := range found.Shown {
			shown = append(shown, target.Element{Role: e.Role, Name: privacy.From(ctx).Scrub(e.Name), Ref: refName(e.Ref)})
		}
		for _, frame := range found.Frames {
			if nesting < maxFrameDepth { // a frame that is denied, or hangs, has no matches
				_ = t.frames.inFrame(ctx, element{doc, frame.Ref}, func(ctx context.Context, inner *document) error {
					return search(ctx, inner, frame.Selector, nesting+1)
				})
			}
		}
		return context.Cause(ctx)
	}
	err = t.frames.read(ctx, "", func(top element) error {
		shown, hidden = nil, 0
		return search(ctx, top.doc, selector, 0)
	})
	return shown, hidden, err
}
