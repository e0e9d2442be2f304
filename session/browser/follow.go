package browser

import (
	"cmp"
	"context"
	"math/rand/v2"
	"slices"

	"cic/session"
	"cic/session/browser/dom"
	"cic/session/internal/tree"
)

// Follower reads one tab's page again and again, by patches where the bridge has them. A long page comes in parts.
// One goroutine uses it at a time, and its zero value is ready.
type Follower struct {
	id, version int32
	// has is the version that mirror holds, of that tab.
	has    int32
	tab    int64
	mirror tree.Mirror
	// known is the key of the document, once all of it has come.
	known string
}

// Look says what matters most to the reader.
type Look struct {
	// Shown holds the IDs of the elements on screen, and of all around them.
	Shown []int64
	// Thorough follows an action, whose results may have left no trace that a page can observe.
	Thorough bool
}

type following struct {
	Look
	reader, since, version int32
	known                  string
}

// Update is the page's next version.
type Update struct {
	// Doc may be used once Apply has been called.
	Doc *Document
	// Partial says that the next reading will bring more of the page.
	Partial bool

	patch *tree.Patch
}

// Apply has to be called before the follower is used again. It hands nodes on from the last document to this one, and
// changes their parents and boxes, so nobody may be reading them meanwhile.
func (u Update) Apply() {
	if u.patch != nil {
		u.patch.Apply()
	}
}

// Shares reports whether the document is made of nodes that later ones may take over.
func (u Update) Shares() bool { return u.patch != nil }

// Dropped returns the elements of the last document that this one does not have, once Apply has been called.
func (u Update) Dropped() []*dom.Node {
	if u.patch == nil {
		return nil
	}
	return u.patch.Dropped
}

// Read reads the page of the action's tab. The report tells of a dialog that is in the way.
func (f *Follower) Read(ctx context.Context, b *Browser, action Action, look Look) (Update, Report, error) {
	if b.Lacks(readPatch) != "" {
		doc, report, err := b.Document(ctx, action)
		return Update{Doc: doc}, report, err
	}
	if f.tab != action.Tab {
		f.tab, f.has, f.known, f.id = action.Tab, 0, "", cmp.Or(f.id, 1+rand.Int32N(1<<30))
	}
	f.version++
	action.Verb, action.following = readPatch, following{look, f.id, f.has, f.version, f.known}
	report, err := b.Do(ctx, action)
	if err != nil {
		return Update{}, report, err
	}
	wire, err := wireOf(report)
	if err != nil {
		return Update{}, report, err
	}
	patch, err := f.mirror.Decode(wire)
	switch {
	case err != nil && f.has != 0: // a frame has answered too late for one version, and builds on it all the same
		f.has, action.Poll = 0, true
		return f.Read(ctx, b, action, look)
	case err != nil:
		return Update{}, report, session.ToolError.Errorf("%w", err)
	}
	update := Update{Doc: newDocument(action.Tab, wire, patch.Root), patch: patch}
	update.Partial = slices.ContainsFunc(wire.Frames, func(frame tree.Frame) bool { return frame.Partial })
	f.has = f.version
	if !update.Partial {
		f.known = update.Doc.Key
	}
	return update, report, nil
}
