// Package tabs draws the bridge's group, and every open tab beside it.
package tabs

import (
	"cmp"
	"fmt"
	"strconv"
	"strings"

	"cic/session/browser"
	"cic/ui/internal/draw"
	"cic/ui/internal/list"
	"cic/ui/internal/theme"
)

// Group lists the tabs that the bridge may drive. Its selection is the cockpit's current tab.
type Group struct {
	list.List[browser.Tab]
	// Notes holds a word for some tabs, such as "anchor".
	Notes map[int64]string
	// Ungrouped is set for a bridge that has no group and shows all its tabs.
	Ungrouped bool
	// Advice is shown while there are no tabs.
	Advice string

	tabs browser.Group
}

// Set replaces the tabs.
func (g *Group) Set(tabs browser.Group) {
	rows := make([]list.Row[browser.Tab], len(tabs))
	for i, tab := range tabs {
		rows[i] = list.Row[browser.Tab]{Key: key(tab.ID), Search: strings.ToLower(tab.Title + " " + host(tab.URL)), Value: tab}
	}
	g.tabs = tabs
	g.SetRows(rows)
}

// Tabs returns all the tabs, whatever the filter.
func (g *Group) Tabs() browser.Group { return g.tabs }

// MakeCurrent selects a tab.
func (g *Group) MakeCurrent(id int64) {
	g.SetFilter("")
	g.Select(key(id))
}

func key(id int64) string { return strconv.FormatInt(id, 10) }

// Click takes a line of the pane, where each tab has two.
func (g *Group) Click(line int) bool { return g.List.Click(line / 2) }

// View draws the pane.
func (g *Group) View(f draw.Frame) (title, note string, lines []string) {
	title = f.Paint(theme.Strong, fmt.Sprintf("Group (%d)", len(g.tabs)))
	if g.Ungrouped {
		title = f.Paint(theme.Strong, fmt.Sprintf("All its tabs (%d)", len(g.tabs))) + f.Paint(theme.Muted, " · no group")
	}
	if len(g.tabs) == 0 {
		return title, "", f.Paragraph(theme.Muted, g.Advice)
	}
	lines = g.NoMatch(f)
	g.Window(max(1, f.H/2), func(tab browser.Tab, selected bool) {
		name, address := Name(f, tab.Title, tab.URL), f.Address(tab.URL)
		if selected {
			name = f.Paint(theme.Strong, name)
		}
		lines = append(lines,
			f.Row(draw.Spread(name, f.Paint(theme.Good, g.Notes[tab.ID]), f.W-2), selected),
			"  "+f.Paint(theme.Muted, address))
	})
	return title, g.Note(f, f.H/2), lines
}

// Name is a tab's title, or its host where it has none.
func Name(f draw.Frame, title, url string) string {
	if url != "" && (browser.Tab{URL: url}).Blank() {
		return "New Tab"
	}
	// Chromium calls an untitled page by its address, query and all.
	if end := strings.IndexAny(title, "?#"); end > 0 && strings.Contains(url, title[:end+1]) {
		title = ""
	}
	return cmp.Or(strings.TrimSpace(f.Safe(title)), f.Safe(host(url)), "(untitled)")
}

func host(url string) string {
	address := draw.Frame{}.Address(url)
	if strings.Contains(address, "://") {
		return address
	}
	name, _, _ := strings.Cut(address, "/")
	return name
}
