package ui

import (
	"context"
	"fmt"

	"cic/adopt"
	"cic/session/browser"
	"cic/ui/internal/draw"
	"cic/ui/internal/history"
	"cic/ui/internal/theme"
)

// adoption is a wait for a tab. It is no job, so that everything else stays usable meanwhile.
type adoption struct {
	cancel context.CancelFunc
	// wanted is the id of the tab that was selected, or 0.
	wanted int64
	// describe names that tab and its window, as far as the frame allows.
	describe func(draw.Frame) string
	// taking is set when the bridge moves the tab itself.
	taking bool
	event  adopt.Event
	stop   string
}

func (a *adoption) progress() string {
	return fmt.Sprintf("%s %s  poll %d · %s cancels", history.Spinner(), a.event, a.event.Polls, a.stop)
}

func (*adoption) Move(int) {}

func (a *adoption) View(f draw.Frame) (title, note string, lines []string) {
	role := theme.Accent
	if a.event.Stage > adopt.Sighted {
		role = theme.Warning
	}
	lines = f.Paragraph(role, f.Safe(a.progress()))
	verb, advice := "Move ", adopt.HowTo+" "+adopt.Grant
	if a.taking {
		verb, advice = "Moving ", adopt.Grant
	}
	if a.wanted != 0 {
		lines = append(lines, draw.Cut(f.Paint(theme.Strong, verb+a.describe(f)), f.W))
	}
	lines = append(lines, f.Paragraph(theme.Plain, advice)...)
	return f.Paint(theme.Strong, "Adopting a tab"), "", lines
}

func (m *model) cannotWaitForTab() string {
	switch {
	case m.needsBridge() != "":
		return m.needsBridge()
	case !m.link.browser.Grouped():
		return "this bridge has no tab group: it drives all of its own tabs, and no others"
	case m.adoption != nil:
		return m.say("an adoption is under way; {cancel} cancels it")
	}
	return ""
}

func (m *model) cannotAdopt() string {
	entry := m.selectedEntry()
	switch reason := m.cannotWaitForTab(); {
	case reason != "" || entry == nil || m.focused() != openPane:
		return reason
	case !entry.Running:
		return m.say("that tab belongs to a profile that is not running; {reopen} reopens its URL")
	case m.open.InGroup(entry):
		return "that tab is in the group already"
	case entry.URL != "" && (browser.Tab{URL: entry.URL}).Internal():
		return "no bridge can drive the browser's own pages"
	}
	return ""
}

func (m *model) adoptSelected() {
	entry := m.selectedEntry()
	if entry == nil || m.focused() != openPane {
		m.adopt(&adoption{})
		return
	}
	m.adopt(&adoption{wanted: entry.ID, taking: m.link.browser.Lacks(browser.Take) == "", describe: func(f draw.Frame) string {
		name, _ := m.open.Describe(f, entry)
		return fmt.Sprintf("“%s”, tab %d of %s", draw.Cut(name, f.W/3), entry.Index+1, f.Safe(entry.Place))
	}})
}

func (m *model) adopt(a *adoption) {
	l, b, adopter := m.link, m.link.browser, m.link.adopter
	ctx, cancel := context.WithCancel(l.ctx)
	a.cancel, a.stop = cancel, m.actions.Get("cancel").KeyName()
	m.adoption, m.view = a, tabsView
	report := func(event adopt.Event) {
		if m.post(func() { a.event = event }); event.Polls == 0 {
			l.pollNow()
		}
	}
	m.spawn(func() func() {
		defer cancel()
		var tab browser.Tab
		var err error
		if a.taking {
			tab, err = adopter.Take(ctx, a.wanted, report)
		} else {
			tab, err = adopter.Wait(ctx, report)
		}
		showGroup, _ := m.readGroup(ctx, l, b)
		return func() {
			if m.adoption == a {
				m.adoption = nil
				showGroup()
				m.adopted(a, tab, err)
			}
		}
	})
}

func (m *model) adopted(a *adoption, tab browser.Tab, err error) {
	if err != nil {
		m.fail(err)
		return
	}
	m.group.Notes[tab.ID] = "adopted"
	m.group.MakeCurrent(tab.ID)
	m.open.SetFilter("")
	text := fmt.Sprintf("Adopted “%s” · %s", tabName(tab), draw.Frame{}.Address(tab.URL))
	if m.succeed(text); a.wanted != 0 && a.wanted != tab.ID {
		m.warn(text + ", which is not the tab that you selected")
	}
}

func (m *model) cancelAdoption() {
	if m.adoption == nil {
		return
	}
	m.adoption.cancel()
	if m.inform("Cancelled. No page was touched."); m.adoption.taking {
		m.inform(m.say("Cancelled. If the tab has moved already, {release} puts it back."))
	}
	m.adoption = nil
}

func (m *model) releaseTab() {
	tab := m.currentTab()
	m.perform(browser.Action{Verb: browser.Release, Tab: tab.ID}, "Releasing the tab", "Released "+tabName(tab))
}

func (m *model) cannotRelease() string {
	if reason := m.needsTab(browser.Release)(); reason != "" {
		return reason
	}
	return unless(!m.link.ours[m.currentTab().ID], "this tab was opened here, and has no place to go back to")
}
