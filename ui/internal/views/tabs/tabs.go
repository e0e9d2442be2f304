// Package tabs is the Tabs view: the bridge's group, and every open tab under it.
package tabs

import (
	"context"
	"fmt"
	"time"

	"cic/session/browser"
	"cic/snss"
	"cic/ui/internal/calls"
	"cic/ui/internal/calls/history"
	"cic/ui/internal/connection/hosts"
	"cic/ui/internal/connection/link"
	"cic/ui/internal/core/view"
	"cic/ui/internal/display/draw"
	"cic/ui/internal/display/theme"
	"cic/ui/internal/widgets/overlay"
)

// Options are what the view needs beside the usual.
type Options struct {
	Calls *calls.Calls
	// FirstURL is a page to open, and FirstTab one of the group to show, once the bridge is connected.
	FirstURL string
	FirstTab int64
	// SearchURL is a search engine, with %s for the words. Without one, the browser's own is used.
	SearchURL string
	// WatchDisk reports the profiles on disk, at once and after each change, until ctx ends.
	WatchDisk func(ctx context.Context, changed func([]snss.Profile))
	Hosts     hosts.Options
	// NamedOnly leaves out the hosts of profiles that WatchDisk does not report.
	NamedOnly bool
	Paused    func() bool
	PutAway   SetStore
	// Watch shows another client's tab.
	Watch func(hosts.Watched)
}

// View is the Tabs view.
type View struct {
	*tabList
	options Options

	group    groupPane
	adoption *adoption
	address  addressBox
	arrivals arrivals
	requests requests
	holds    holds
	// These are as they were at the last Update.
	fullURLs, masked bool
	current          int64
	// byHand is the last call that the person wrote out. It follows the latest while calling is set.
	byHand  *history.Record
	calling bool
}

// New returns the view.
func New(env view.Env, options Options) *View {
	v := &View{tabList: newTabList(env, options), options: options, group: groupPane{Notes: map[int64]string{}, choose: env.Link.MakeCurrent}}
	v.address = addressBox{tabList: v.tabList}
	v.arrivals = arrivals{env: env, tab: options.FirstTab, showOpened: options.FirstURL != ""}
	v.holds = holds{tabList: v.tabList, notes: v.group.Notes, show: v.arrivals.show, watch: options.Watch, handedAt: time.Now()}
	v.requests = requests{tabList: v.tabList, takeOver: v.holds.takeOver, begin: v.adoptAndShow, asked: map[requestKey]overlay.Overlay{}}
	if address, _ := withScheme(options.FirstURL); options.FirstURL != "" {
		v.arrivals.opening = &browser.Action{Verb: browser.Navigate, Text: address}
	}
	return v
}

// Start implements view.View.
func (v *View) Start() {
	v.sources.start(v.options)
	v.env.Link.Subscribe(func(event link.Event) {
		switch event.Kind {
		case link.Switching:
			clear(v.group.Notes)
		case link.ToolsChanged:
			v.sources.hosts.LookNow()
		case link.Restarted:
			v.cancelAdoption()
		case link.GroupChanged:
			v.showGroup()
		case link.CalledByHand:
			v.calling = true
		default:
		}
	})
}

// Name implements view.View.
func (*View) Name() string { return "Tabs" }

// Arrange implements view.View. The open tabs have all the room that the others cannot fill.
func (v *View) Arrange(area draw.Rect, focus view.PaneID) []view.Placed {
	top, lower := v.options.Calls.PlaceLatest(area, focus, area.H*2/5)
	if v.adoption != nil {
		lower = view.Placed{ID: view.AdoptionPane, Pane: v.adoption}
		top, lower.Rect = area.Above(max(view.LeastHeight(area), min(7, area.H*4/7)))
	} else if latest := &v.options.Calls.Latest; latest.Record == nil || latest.Record != v.byHand && focus != view.ResultPane {
		top, lower.Rect = area.Above(3)
		lower.Pane = noResult{latest.Advice}
	}
	group, open := top.Above(top.H - min(v.group.Height(top.Inner().W)+2, max(3, top.H/3)))
	return []view.Placed{{ID: view.GroupPane, Pane: &v.group, Rect: group}, {ID: view.OpenPane, Pane: &v.open, Rect: open}, lower}
}

// noResult stands for the result of the cockpit's own calls, which is worded for programs. The status line has told of those.
type noResult struct{ advice string }

func (noResult) Fit(_, _ int) {}

func (noResult) Move(int) {}

func (n noResult) View(f draw.Frame) (title, note string, lines []string) {
	return f.Paint(theme.Strong, "Result"), "", f.Paragraph(theme.Muted, n.advice)
}

// Close implements view.Closer.
func (v *View) Close() bool {
	switch {
	case v.env.Panes.Focused() != view.OpenPane || v.adoption != nil:
		return false
	case v.open.searched != "":
		v.open.showHits("", nil)
	case len(v.open.marked) > 0:
		clear(v.open.marked)
	default:
		return false
	}
	return true
}

// Update implements view.View.
func (v *View) Update() {
	if v.calling {
		v.byHand, v.calling = v.options.Calls.Latest.Record, v.env.Link.Jobs().Running() != nil
	}
	l, display := v.env.Link, v.env.Display
	if v.group.Filter() != "" && v.env.Panes.Focused() != view.GroupPane {
		v.group.List.SetFilter("")
	}
	if display.Masked() && !v.masked {
		v.env.Overlays.Dismiss(v.private)
		if v.address.prompt != nil {
			v.address.prompt.SuggestAgain()
		}
	}
	v.address.update()
	connected := v.sources.hosts.Connected()
	v.requests.update(connected)
	v.holds.update(connected)
	v.arrivals.update()
	v.sources.update(v.paused(), v.env.Panes.Active() == view.Tabs || v.address.prompt != nil || v.requests.wantsTabs())
	v.open.choosing = v.open.choosing && l.Current().ID == v.current
	v.group.follow(l.Current().ID)
	v.group.Ungrouped = l.Browser().Recognised() && !l.Browser().Grouped()
	if len(l.Group()) == 0 {
		v.group.Advice = l.Advice()
	}
	// A row has too little room for a full URL.
	justRevealed := display.FullURLs && !v.fullURLs
	if justRevealed && v.env.Panes.Focused()&view.TabPanes != 0 && !display.Masked() {
		v.env.Status.Inform(v.selectedURL())
	}
	v.fullURLs, v.masked, v.current = display.FullURLs, display.Masked(), l.Current().ID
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
	for _, tab := range group {
		if tab.InPlace {
			v.group.Notes[tab.ID] = adoptedInPlace
		} else if tab.Adopted {
			v.group.Notes[tab.ID] = adoptedNote
		}
	}
	v.group.Set(group)
	if !l.Browser().Grouped() {
		group = nil // its tab numbers are its own, and not the browser's ids
	}
	v.open.Join(group)
}

func tabName(tab browser.Tab) string { return draw.Cut(draw.Frame{}.TabName(tab.Title, tab.URL), 60) }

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
		l.Jobs().Do("Closing the tab", func(ctx context.Context) func() {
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
