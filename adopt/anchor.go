package adopt

import (
	"context"
	"fmt"

	"cic/session/browser"
)

// Anchor returns the id of the blank tab that was opened to hold the group, or 0.
func (a *Adopter) Anchor() int64 { return a.anchor.Load() }

// Inherit takes over the anchor of an earlier connection to the same bridge.
func (a *Adopter) Inherit(anchor int64) { a.anchor.Store(anchor) }

func (a *Adopter) openGroup(ctx context.Context) (browser.Group, error) {
	var group browser.Group
	if err := finish(ctx, func(ctx context.Context) (err error) {
		group, err = a.browser.EnsureGroup(ctx)
		// Anything but one blank tab was opened by someone else, and is not ours to close.
		if members := group.Members(); len(members) == 1 && members[0].Blank() {
			a.anchor.Store(members[0].ID)
		}
		return err
	}); err != nil {
		return nil, err
	}
	return group, nil
}

// Leave closes the anchor if the live group holds nothing else. Closing a group's first tab makes Claude's bridge
// lose the whole group, so in any doubt the anchor stays, and the returned note says why.
func (a *Adopter) Leave(ctx context.Context) (note string) {
	id := a.anchor.Swap(0)
	if id == 0 {
		return ""
	}
	left := func(why string) string { return fmt.Sprintf("The anchor tab %d was left open: %s.", id, why) }
	group, err := a.browser.Group(ctx)
	anchor, present := group.Find(id)
	switch {
	case err != nil:
		return left(fmt.Sprintf("the group could not be read (%v)", err))
	case !present:
		return ""
	case len(group.Members()) > 1:
		return left("the group holds other tabs, which closing it could lose")
	case !anchor.Blank():
		return left("it now shows a page")
	}
	if _, err := a.browser.Do(ctx, browser.Action{Verb: browser.CloseTab, Tab: id}); err != nil {
		return fmt.Sprintf("The anchor tab %d may still be open: %v.", id, err)
	}
	return ""
}
