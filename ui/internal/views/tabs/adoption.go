package tabs

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"cic/adopt"
	"cic/session/browser"
	"cic/ui/internal/connection/link"
	"cic/ui/internal/core/action"
	"cic/ui/internal/core/status"
	"cic/ui/internal/core/view"
	"cic/ui/internal/display/draw"
	"cic/ui/internal/display/theme"
)

// The notes beside an adopted tab in the group's pane.
const (
	adoptedNote    = "adopted"
	adoptedInPlace = "adopted in place"
)

// adoption is a wait for a tab, and the pane that tells of it. It is no job, so that everything else stays usable.
type adoption struct {
	cancel context.CancelFunc
	// wanted is the id of the tab that was selected, or 0.
	wanted int64
	// rest is the marked tabs that are to follow it.
	rest []*tabEntry
	// describe names that tab and its window, as far as the frame allows.
	describe func(draw.Frame) string
	// taking is set when the bridge moves the tab itself.
	taking bool
	// stays is set when it will take the tab where it stands.
	stays     bool
	event     adopt.Event
	cancelKey string
}

func (a *adoption) progress() string {
	return fmt.Sprintf("%s %s  poll %d · %s cancels", draw.Spinner(), status.Reworded(a.event.String()), a.event.Polls, a.cancelKey)
}

func (*adoption) Fit(_, _ int) {}

func (*adoption) Move(int) {}

func (a *adoption) View(f draw.Frame) (title, note string, lines []string) {
	role := theme.Accent
	if a.event.Stage > adopt.Sighted {
		role = theme.Warning
	}
	lines = f.Paragraph(role, f.Safe(a.progress()))
	verb, advice := "Move ", adopt.HowTo+" "+adopt.Grant
	if a.taking && a.stays {
		verb, advice = "Taking ", adopt.GrantInPlace
	} else if a.taking {
		verb, advice = "Moving ", adopt.Grant
	}
	if a.wanted != 0 {
		lines = append(lines, draw.Cut(f.Paint(theme.Strong, verb+a.describe(f)), f.W))
	}
	lines = append(lines, f.Paragraph(theme.Plain, advice)...)
	return f.Paint(theme.Strong, "Adopting a tab"), "", lines
}

// Progress implements view.Worker.
func (v *View) Progress() (line string, working bool) {
	if v.adoption != nil && !v.env.Panes.OnScreen(view.AdoptionPane) {
		line = v.adoption.progress()
	}
	return cmp.Or(line, v.tasks.progress()), v.adoption != nil || len(v.tasks.queue) > 0
}

func (v *View) cannotWaitForTab() string {
	switch l := v.env.Link; {
	case l.NeedsBridge() != "":
		return l.NeedsBridge()
	case !l.Browser().Grouped():
		return "this bridge has no tab group: it drives all of its own tabs, and no others"
	case v.adoption != nil:
		return v.env.Say("an adoption is under way; {cancel} cancels it")
	}
	return ""
}

func (v *View) cannotAdopt() string {
	if reason := v.cannotWaitForTab(); reason != "" || v.env.Panes.Focused() != view.OpenPane {
		return reason
	}
	entries := v.open.Chosen()
	if len(entries) > 1 && v.env.Link.Browser().Lacks(browser.Take) != "" {
		return "this bridge adopts one tab at a time, which you move by hand"
	}
	for _, entry := range entries {
		switch {
		case !entry.Running():
			return v.env.Say("that tab belongs to a profile that is not running; {reopen} reopens its URL")
		case v.open.inGroup(entry):
			return "that tab is in the group already"
		case entry.URL != "" && (browser.Tab{URL: entry.URL}).Internal():
			return "no bridge can drive the browser's own pages"
		}
	}
	return ""
}

func (v *View) adoptChosen() {
	switch entries := v.open.Chosen(); {
	case len(entries) == 0 || v.env.Panes.Focused() != view.OpenPane:
		v.adopt(&adoption{})
	case len(entries) == 1 && len(v.open.unseen(entries)) == 0:
		v.adoptInTurn(entries)
	default:
		grant := adopt.Grant
		if slices.ContainsFunc(entries, staysInPlace) && v.env.Link.Browser().Lacks(browser.Take) == "" {
			grant = adopt.GrantInPlace
		}
		v.env.Overlays.Push(v.review("Adopt "+draw.Count(len(entries), "tab")+"?", grant, entries, "Yes, adopt", func() { v.adoptInTurn(entries) }))
	}
}

func staysInPlace(entry *tabEntry) bool {
	return entry.Pinned || entry.Group != nil && !entry.inClientsGroup()
}

// adoptInTurn stops at the first tab that does not come.
func (v *View) adoptInTurn(entries []*tabEntry) {
	entry := entries[0]
	delete(v.open.marked, entry.Key)
	v.adopt(&adoption{wanted: entry.ID, rest: entries[1:], stays: staysInPlace(entry), taking: v.env.Link.Browser().Lacks(browser.Take) == "", describe: func(f draw.Frame) string {
		name, _ := v.open.Describe(f, entry)
		return fmt.Sprintf("“%s”, tab %d of %s", draw.Cut(name, f.W/3), entry.Index+1, entry.Window.Place(f))
	}})
}

func (v *View) adoptAndShow(a *adoption) {
	v.arrivals.tab = a.wanted
	v.adopt(a)
}

func (v *View) adopt(a *adoption) {
	l := v.env.Link
	adopter, readGroup := l.Adopter(), l.GroupReader()
	ctx, cancel := context.WithCancel(l.Context())
	a.cancel, a.cancelKey = cancel, v.env.Say("{cancel}")
	v.adoption = a
	v.env.Panes.Activate(view.Tabs)
	report := func(event adopt.Event) {
		v.env.Loop.Post(func() {
			a.event = event
			if event.Polls == 0 {
				l.Notices().Add(browser.TabsChanged) // to show the anchor
			}
		})
	}
	l.Spawn(func(context.Context) func() {
		defer cancel()
		var tab browser.Tab
		var err error
		if a.taking {
			tab, err = adopter.Take(ctx, a.wanted, report)
		} else {
			tab, err = adopter.Wait(ctx, report)
		}
		showGroup, _ := readGroup(ctx)
		return func() {
			if v.adoption == a {
				v.adoption = nil
				showGroup()
				v.adopted(a, tab, err)
			}
		}
	})
}

func (v *View) adopted(a *adoption, tab browser.Tab, err error) {
	if err != nil {
		v.env.Link.Fail(err)
		return
	}
	v.group.Notes[tab.ID] = cmp.Or(v.group.Notes[tab.ID], adoptedNote)
	v.env.Link.MakeCurrent(tab.ID)
	v.open.SetFilter("")
	text := fmt.Sprintf("Adopted “%s” · %s", tabName(tab), draw.Frame{}.Address(tab.URL))
	if tab.InPlace {
		text += ", where it stands"
	}
	if a.wanted != 0 && a.wanted != tab.ID {
		v.env.Status.Warn(text + v.env.Say(", which is not the tab that you selected; {release} puts it back"))
	} else {
		v.env.Status.Succeed(text)
	}
	if len(a.rest) > 0 {
		v.adoptInTurn(a.rest)
	}
}

// Cancel implements view.Canceller.
func (v *View) Cancel() bool { return v.tasks.abandon() || v.cancelAdoption() }

func (v *View) cancelAdoption() bool {
	if v.adoption == nil {
		return false
	}
	v.adoption.cancel()
	if v.adoption.taking {
		v.env.Status.Inform(v.env.Say("Cancelled. If the tab has moved already, {release} puts it back."))
	} else {
		v.env.Status.Inform("Cancelled. No page was touched.")
	}
	v.adoption = nil
	return true
}

// StillAdopted is what to tell the user on quitting, and is empty if no tab is.
func (v *View) StillAdopted() string {
	var names []string
	for _, tab := range v.env.Link.Group() {
		if note := v.group.Notes[tab.ID]; note == adoptedNote || note == adoptedInPlace {
			names = append(names, "“"+tabName(tab)+"”")
		}
	}
	for _, tab := range v.holds.held {
		names = append(names, "“"+tabName(browser.Tab{Title: tab.Title, URL: tab.URL})+"”, which "+tab.HeldFrom+" waits for")
	}
	if state, _ := v.env.Link.State(); names == nil || state != link.Ready && state != link.Held {
		return ""
	}
	return fmt.Sprintf("Still adopted: %s. ", strings.Join(names, ", ")) + v.env.Say("To end that, run `cic release`, or start cic and press {release}.")
}

func (v *View) release() {
	tab := v.env.Link.Current()
	v.env.Link.Perform(browser.Action{Verb: browser.Release, Tab: tab.ID}, "Releasing the tab", "Released "+tabName(tab))
}

func (v *View) cannotRelease() string {
	l := v.env.Link
	if reason := l.NeedsTab(browser.Release)(); reason != "" {
		return reason
	}
	return action.Unless(!l.OpenedHere(l.Current().ID), v.env.Say("this tab was opened here, and has no place to go back to; {close} closes it"))
}
