// Package tabs is the Tabs view: the bridge's group, and every open tab beside it.
package tabs

import (
	"context"
	"fmt"

	"cic/session/browser"
	"cic/snss"
	"cic/ui/internal/action"
	"cic/ui/internal/calls"
	"cic/ui/internal/clip"
	"cic/ui/internal/draw"
	"cic/ui/internal/link"
	"cic/ui/internal/overlay"
	"cic/ui/internal/view"
)

// Options are what the view needs beside the usual.
type Options struct {
	Calls *calls.Calls
	// SearchURL is a search engine, with %s for the words. Without one, the browser's own is used.
	SearchURL string
	// WatchDisk reports the profiles on disk, at once and after each change, until ctx ends.
	WatchDisk func(ctx context.Context, changed func([]snss.Profile))
}

// View is the Tabs view.
type View struct {
	env     view.Env
	options Options

	group    Group
	open     Open
	sources  sources
	adoption *adoption
	// fullURLs is how URLs were shown at the last Update.
	fullURLs bool
}

// New returns the view.
func New(env view.Env, options Options) *View {
	return &View{env: env, options: options, group: Group{Notes: map[int64]string{}, choose: env.Link.MakeCurrent}}
}

// Start implements view.View.
func (v *View) Start() {
	v.watchDisk()
	v.env.Link.Subscribe(func(event link.Event) {
		switch event.Kind {
		case link.Switching:
			clear(v.group.Notes)
			v.showLiveTabs(nil)
		case link.ToolsChanged:
			v.env.Link.Notices().Add(browser.OpenTabsChanged)
		case link.Restarted:
			v.sources.reading = false
			v.Cancel()
		case link.GroupChanged:
			v.showGroup()
		default:
		}
	})
}

// Name implements view.View.
func (*View) Name() string { return "Tabs" }

// Arrange implements view.View.
func (v *View) Arrange(area draw.Rect, focus view.PaneID) []view.Placed {
	top, lower := v.options.Calls.PlaceLatest(area, focus, area.H*4/7)
	if v.adoption != nil {
		lower = view.Placed{ID: view.AdoptionPane, Pane: v.adoption}
		top, lower.Rect = area.Above(max(view.LeastHeight(area), min(7, area.H*4/7)))
	}
	group, open := top.Beside(min(top.W/3, 48))
	return []view.Placed{{ID: view.GroupPane, Pane: &v.group, Rect: group}, {ID: view.OpenPane, Pane: &v.open, Rect: open}, lower}
}

// Update implements view.View.
func (v *View) Update() {
	l, display := v.env.Link, v.env.Display
	if v.group.Filter() != "" && v.env.Panes.Focused() != view.GroupPane {
		v.group.List.SetFilter("")
	}
	v.readLiveTabs()
	v.group.follow(l.Current().ID)
	v.group.Ungrouped = l.Browser().Recognised() && !l.Browser().Grouped()
	if len(l.Group()) == 0 {
		v.group.Advice = l.Advice()
	}
	// A row has too little room for a full URL.
	if display.FullURLs && !v.fullURLs && v.env.Panes.Focused()&view.TabPanes != 0 && !display.Masked() {
		v.env.Status.Inform(v.selectedURL())
	}
	v.fullURLs = display.FullURLs
}

func (v *View) showGroup() {
	l := v.env.Link
	group := l.Group()
	if adopter := l.Adopter(); adopter != nil {
		delete(v.group.Notes, adopter.Anchor())
		if anchor, found := group.Find(adopter.Anchor()); found && anchor.Blank() {
			v.group.Notes[anchor.ID] = "anchor"
		}
	}
	v.group.Set(group)
	if !l.Browser().Grouped() {
		group = nil // its tab numbers are its own, and not the browser's ids
	}
	v.open.Join(group)
}

// Actions implements view.View.
func (v *View) Actions() []action.Action {
	l := v.env.Link
	hasEntry := func() string { return action.Unless(v.selected() != nil, "no open tab is selected") }
	hasTab := func() string { return action.Unless(l.Current().ID != 0, "the group is empty") }
	hasURL := func() string { return action.Unless(v.selectedURL() != "", "there is no URL to copy") }
	// Adopting and reopening are what the view is for, so they show even while the selected tab does not suit them.
	chief := func(word string) func() (string, action.Place) {
		return func() (string, action.Place) {
			if v.cannotWaitForTab() == "" {
				return word, action.Always
			}
			return word, action.Usual
		}
	}
	openHint := func() (string, action.Place) {
		if v.env.Panes.Active() == view.Tabs || l.Current().ID == 0 {
			return "open", action.First
		}
		return "open", action.Usual
	}
	return append(action.Section(action.Tabs,
		action.Action{ID: "browse", Keys: action.Keys("enter"), Short: "browse", Label: "Browse the current tab", Scope: view.GroupPane,
			Activates: view.GroupPane, Disabled: hasTab, Run: func() { v.env.Panes.Activate(view.Page) }},
		action.Action{ID: "tab-menu", Keys: action.Keys("enter"), Label: "Choose what to do with the selected tab", Scope: view.OpenPane,
			Activates: view.OpenPane, Disabled: hasEntry, Run: v.tabMenu},
		action.Action{ID: "adopt", Keys: action.Keys("a"), Hint: chief("adopt"), Label: "Adopt the tab, with its state", Scope: view.TabPanes,
			Disabled: v.cannotAdopt, Run: v.adoptSelected},
		action.Action{ID: "wait-for-tab", Label: "Wait for a tab to be moved into the group", Scope: view.NotTyping,
			Disabled: v.cannotWaitForTab, Run: func() { v.adopt(&adoption{}) }},
		action.Action{ID: "reopen", Keys: action.Keys("r"), Hint: chief("reopen"), Label: "Reopen its URL in the group", Scope: view.OpenPane,
			Disabled: v.cannotReopen, Run: v.reopen},
		action.Action{ID: "close", Keys: action.Keys("x"), Short: "close", Label: "Close the current tab", Scope: view.GroupPane | view.PagePanes,
			Disabled: v.cannotClose, Run: v.closeCurrent},
		action.Action{ID: "release", Keys: action.Keys("d"), Short: "release", Label: "Put the current tab back where it was", Scope: view.TabPanes | view.PagePanes,
			Disabled: v.cannotRelease, Run: v.release},
		action.Action{ID: "copy-url", Keys: action.Keys("y"), Label: "Copy the full URL", Scope: view.TabPanes | view.PagePanes,
			Disabled: hasURL, Run: func() { clip.Copy(v.env, v.selectedURL(), "the full URL") }},
		action.Action{ID: "sort", Keys: action.Keys("s"), Short: "sort", Label: "Sort by last use, or by window", Scope: view.OpenPane, Run: v.open.ToggleOrder},
		action.Action{ID: "next-tab", Keys: action.Keys("]"), Label: "Make the next tab current", Scope: view.NotTyping, Disabled: hasTab, Run: func() { l.Step(1) }},
		action.Action{ID: "previous-tab", Keys: action.Keys("["), Label: "Make the previous tab current", Scope: view.NotTyping, Disabled: hasTab, Run: func() { l.Step(-1) }},
		action.Action{ID: "last-tab", Keys: action.Keys("^"), Label: "Go back to the tab that was current before", Scope: view.NotTyping,
			Disabled: func() string { return action.Unless(l.Previous().ID != 0, "no other tab has been current") }, Run: func() { l.MakeCurrent(l.Previous().ID) }},
	), action.Action{ID: "open", Keys: action.Keys("o"), Hint: openHint, Label: "Open a URL in a new group tab", Section: action.Everywhere, Scope: view.NotTyping,
		Disabled: l.Needs(browser.NewTab), Run: v.askToOpen})
}

func tabName(tab browser.Tab) string { return draw.Cut(draw.Frame{}.TabName(tab.Title, tab.URL), 60) }

// selected is the open tab under the cursor, or nil.
func (v *View) selected() *Entry {
	entry, _ := v.open.Selected()
	return entry
}

func (v *View) selectedURL() string {
	if v.env.Panes.Focused() != view.OpenPane {
		return v.env.Link.Current().URL
	}
	if entry := v.selected(); entry != nil {
		return entry.URL
	}
	return ""
}

// tabMenu is what Enter does on an open tab. It asks, because moving someone's tab should never be a slip.
func (v *View) tabMenu() {
	entry := v.selected()
	if v.open.InGroup(entry) {
		v.env.Link.MakeCurrent(entry.ID)
		v.env.Panes.Activate(view.Page)
		return
	}
	name, address := v.open.Describe(v.env.Display.Frame(v.env.Panes.Width, 1), entry)
	menu, key := &overlay.Menu{Title: name, Message: address + "\n" + entry.Place}, v.open.SelectedKey()
	for _, id := range []string{"adopt", "reopen", "copy-url"} {
		a := v.env.Actions.Get(id)
		menu.Choices = append(menu.Choices, overlay.Choice{Key: a.Keys[0], Label: a.Label, Run: func() {
			if v.open.Select(key) {
				v.env.Run(a)
			} else {
				v.env.Status.Warn("that tab has been closed")
			}
		}})
	}
	v.env.Overlays.Push(menu)
}

func (v *View) cannotClose() string {
	l := v.env.Link
	if reason := l.NeedsTab(browser.CloseTab)(); reason != "" {
		return reason
	}
	return l.Browser().CloseHazard(l.Group(), l.Current().ID)
}

func (v *View) closeCurrent() {
	l := v.env.Link
	b, tab, readGroup := l.Browser(), l.Current(), l.GroupReader()
	closeIt := func() {
		l.Do("Closing the tab", func(ctx context.Context) func() {
			// The group may have grown since it was last read.
			group, err := b.Group(ctx)
			if hazard := b.CloseHazard(group, tab.ID); hazard != "" {
				return func() { v.env.Status.Warn(hazard) }
			}
			if err == nil {
				_, err = b.Do(ctx, browser.Action{Verb: browser.CloseTab, Tab: tab.ID, PageURL: tab.URL})
			}
			showGroup, _ := readGroup(ctx)
			return func() {
				showGroup()
				l.Report(err, "Closed "+tabName(tab))
			}
		})
	}
	if l.OpenedHere(tab.ID) || tab.Blank() {
		closeIt()
		return
	}
	v.env.Overlays.Push(overlay.Confirm("Close this tab?",
		fmt.Sprintf("“%s” was not opened here. Anything unsaved in it will be lost.", tabName(tab)), "Yes, close it", closeIt))
}
