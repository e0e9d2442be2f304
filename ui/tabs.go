package ui

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"net"
	"slices"
	"strings"

	"cic/session/browser"
	"cic/session/guard"
	"cic/ui/internal/draw"
	"cic/ui/internal/history"
	"cic/ui/internal/overlay"
	"cic/ui/internal/tabs"
)

// currentTab has the id 0 when there is none.
func (m *model) currentTab() browser.Tab {
	tab, _ := m.group.Selected()
	return tab
}

func (m *model) showGroup(group browser.Group) {
	if adopter := m.link.adopter; adopter != nil {
		delete(m.group.Notes, adopter.Anchor())
		if anchor, found := group.Find(adopter.Anchor()); found && anchor.Blank() {
			m.group.Notes[anchor.ID] = "anchor"
		}
	}
	// Where tabs are numbered by position, closing one hands its number to the next.
	renumbered := !m.link.browser.Grouped() && len(group) < len(m.group.Tabs())
	maps.DeleteFunc(m.link.ours, func(id int64, _ bool) bool {
		_, present := group.Find(id)
		return renumbered || !present
	})
	m.group.Set(group)
	if !m.link.browser.Grouped() {
		group = nil // its tab numbers are its own, and not the browser's ids
	}
	m.open.Join(group)
}

func tabName(tab browser.Tab) string {
	return draw.Cut(tabs.Name(draw.Frame{}, tab.Title, tab.URL), 60)
}

// ask opens a prompt that remembers its answers under a name.
func (m *model) ask(name string, prompt *overlay.Prompt) {
	submit := prompt.Submit
	prompt.History = m.typed[name]
	prompt.Submit = func(answer string) error {
		err := submit(answer)
		if err == nil && answer != "" && (prompt.Private == nil || !prompt.Private(answer)) {
			earlier := slices.DeleteFunc(slices.Clone(m.typed[name]), func(s string) bool { return s == answer })
			m.typed[name] = append(earlier[max(0, len(earlier)-200):], answer)
		}
		return err
	}
	m.push(prompt.Ready(""))
}

// askAddress completes from the open tabs, and adds the scheme that people leave out.
func (m *model) askAddress(title string, load func(url string, private bool)) {
	offered := map[string]bool{}
	private := func(text string) bool { return offered[text] && guard.ShortURL(text) != text }
	m.ask("address", &overlay.Prompt{
		Title: title, Verb: "open", Private: private, Placeholder: "a URL, or a word from an open tab",
		Suggest: func(text string) (suggestions []overlay.Suggestion) {
			f := m.frame(m.width, 1)
			for _, entry := range m.open.Like(text, 30) {
				name, address := m.open.Describe(f, entry)
				if !f.Masked && isWebURL(entry.URL) && entry.URL != text {
					suggestions, offered[entry.URL] = append(suggestions, overlay.Suggestion{Text: entry.URL, Label: name, Note: address}), true
				}
			}
			return suggestions
		},
		Submit: func(text string) error {
			url, err := withScheme(strings.TrimSpace(text))
			if err == nil {
				load(url, private(text))
			}
			return err
		},
	})
}

func isWebURL(url string) bool {
	return strings.HasPrefix(url, "http://") || strings.HasPrefix(url, "https://")
}

func withScheme(address string) (string, error) {
	scheme, _, _ := strings.Cut(address, ":")
	if strings.Contains(address, "://") && !strings.ContainsAny(scheme, "/?#") || scheme == "about" || scheme == "data" {
		return address, nil
	}
	host, _, _ := strings.Cut(address, "/")
	if name, _, err := net.SplitHostPort(host); err == nil {
		host = name
	}
	switch {
	case host == "" || strings.Contains(host, " "):
		return "", errors.New("that is no address; type one such as example.com, or choose an open tab with Tab")
	case host == "localhost" || strings.HasSuffix(host, ".localhost") || net.ParseIP(strings.Trim(host, "[]")) != nil:
		return "http://" + address, nil
	}
	return "https://" + address, nil
}

func (m *model) askToOpen() {
	m.askAddress("Open in a new tab", func(url string, private bool) { m.openTab(url, private, "") })
}

func (m *model) openTab(url string, private bool, remark string) {
	l, b, adopter := m.link, m.link.browser, m.link.adopter
	address := draw.Frame{}.Address(url)
	if m.recording.masks() && private {
		address = "the tab"
	}
	m.do("Opening "+address, func(ctx context.Context) func() {
		var records []*history.Record
		opened := adopter.Disregard()
		id, report, err := b.Open(occasion{records: &records}.in(ctx), url, private)
		opened(id)
		showGroup, _ := m.readGroup(ctx, l, b)
		return func() {
			if showGroup(); id != 0 {
				l.ours[id] = true
				m.group.MakeCurrent(id)
				for i, record := range records {
					record.Replay, record.Preparing = &browser.Replay{Opens: id}, i < len(records)-1
				}
			}
			if private {
				err = without(err, url, guard.ShortURL(url))
			}
			m.report(err, "Opened "+address+remark)
			m.answerDialog(id, report.Dialog)
		}
	})
}

func (m *model) selectedEntry() *tabs.Entry {
	entry, _ := m.open.Selected()
	return entry
}

func (m *model) cannotReopen() string {
	switch entry := m.selectedEntry(); {
	case entry == nil:
		return "no open tab is selected"
	case entry.URL == "":
		return "Chromium did not save this tab's URL"
	case !isWebURL(entry.URL):
		return "only http and https pages can be reopened"
	}
	return m.needs(browser.NewTab)()
}

func (m *model) reopen() {
	m.openTab(m.selectedEntry().URL, true, " afresh: form contents and scroll position are not carried over")
}

func (m *model) selectedURL() string {
	if m.focused() != openPane {
		return m.currentTab().URL
	}
	if entry := m.selectedEntry(); entry != nil {
		return entry.URL
	}
	return ""
}

func (m *model) needsURL() string { return unless(m.selectedURL() != "", "there is no URL to copy") }

func (m *model) copyURL() { m.copyText(m.selectedURL(), "the full URL") }

// tabMenu is what Enter does on an open tab. It asks, because moving someone's tab should never be a slip.
func (m *model) tabMenu() {
	entry := m.selectedEntry()
	if m.open.InGroup(entry) {
		m.group.MakeCurrent(entry.ID)
		m.view = pageView
		return
	}
	name, address := m.open.Describe(m.frame(m.width, 1), entry)
	menu, key := &overlay.Menu{Title: name, Message: address + "\n" + entry.Place}, m.open.SelectedKey()
	for _, id := range []string{"adopt", "reopen", "copy-url"} {
		a := m.actions.Get(id)
		menu.Choices = append(menu.Choices, overlay.Choice{Key: a.Keys[0], Label: a.Label, Run: func() {
			if m.open.Select(key) {
				m.run(a)
			} else {
				m.warn("that tab has been closed")
			}
		}})
	}
	m.push(menu)
}

func (m *model) cannotClose() string {
	if reason := m.needsTab(browser.CloseTab)(); reason != "" {
		return reason
	}
	return m.link.browser.CloseHazard(m.group.Tabs(), m.currentTab().ID)
}

func (m *model) closeTab() {
	l, b, tab := m.link, m.link.browser, m.currentTab()
	closeIt := func() {
		m.do("Closing the tab", func(ctx context.Context) func() {
			// The group may have grown since the last poll.
			group, err := b.Group(ctx)
			if hazard := b.CloseHazard(group, tab.ID); hazard != "" {
				return func() { m.warn(hazard) }
			}
			if err == nil {
				_, err = b.Do(ctx, browser.Action{Verb: browser.CloseTab, Tab: tab.ID, PageURL: tab.URL})
			}
			showGroup, _ := m.readGroup(ctx, l, b)
			return func() {
				showGroup()
				m.report(err, "Closed "+tabName(tab))
			}
		})
	}
	if l.ours[tab.ID] || tab.Blank() {
		closeIt()
		return
	}
	m.push(overlay.Confirm("Close this tab?",
		fmt.Sprintf("“%s” was not opened here. Anything unsaved in it will be lost.", tabName(tab)), "Yes, close it", closeIt))
}

func (m *model) stepTab(direction int) func() {
	return func() {
		group := m.group.Tabs()
		at := slices.Index(group, m.currentTab())
		m.group.MakeCurrent(group[(at+direction+len(group))%len(group)].ID)
	}
}

func (m *model) showFullURLs(full bool) {
	if m.fullURLs && !full { // until they are laid out again, these hold what must now be hidden
		m.result.Stale, m.entry.Stale = true, true
		m.text.Show(nil)
	}
	m.fullURLs = full
	m.prepare(&m.result)
	m.prepare(&m.entry)
}

func (m *model) toggleFullURLs() {
	m.showFullURLs(!m.fullURLs)
	if url := m.selectedURL(); m.fullURLs && m.focused()&tabPanes != 0 && !m.recording.masks() {
		m.inform(url)
	}
}
