package tabs

import (
	"fmt"
	"strconv"
	"strings"

	"cic/session/browser"
	"cic/ui/internal/display/draw"
	"cic/ui/internal/display/theme"
	"cic/ui/internal/widgets/list"
)

// groupPane lists the tabs that the bridge may drive. Its selection and the link's current tab follow each other.
type groupPane struct {
	list.List[browser.Tab]
	// Notes holds a word for some tabs, such as "anchor".
	Notes map[int64]string
	// Ungrouped is set for a bridge that has no group and shows all its tabs.
	Ungrouped bool
	// Advice is shown while there are no tabs.
	Advice string

	tabs   browser.Group
	choose func(id int64)
}

// Set replaces the tabs.
func (g *groupPane) Set(tabs browser.Group) {
	rows := make([]list.Row[browser.Tab], len(tabs))
	for i, tab := range tabs {
		rows[i] = list.Row[browser.Tab]{Key: key(tab.ID), Search: strings.ToLower(tab.Title + " " + draw.Host(tab.URL)), Value: tab}
	}
	g.tabs = tabs
	g.SetRows(rows)
}

// follow selects the current tab, and drops a filter that hides it. One that leaves no row at all is still being typed.
func (g *groupPane) follow(current int64) {
	if !g.Select(key(current)) && g.Len() > 0 {
		g.List.SetFilter("")
		g.Select(key(current))
	}
}

func (g *groupPane) chooseSelected() {
	if tab, found := g.Selected(); found {
		g.choose(tab.ID)
	}
}

// Move makes another tab current.
func (g *groupPane) Move(rows int) {
	g.List.Move(rows)
	g.chooseSelected()
}

// SetFilter makes the best match current.
func (g *groupPane) SetFilter(filter string) {
	g.List.SetFilter(filter)
	g.chooseSelected()
}

// Height is how many lines the pane can fill at a width.
func (g *groupPane) Height(width int) int {
	if len(g.tabs) == 0 {
		return len(draw.Wrap(g.advice(), width, 0))
	}
	return len(g.tabs)
}

// advice is Advice as one paragraph.
func (g *groupPane) advice() string {
	return strings.Join(strings.FieldsFunc(strings.ReplaceAll(g.Advice, "  ", " "), func(r rune) bool { return r == '\n' }), "   ")
}

func key(id int64) string { return strconv.FormatInt(id, 10) }

// Click makes a tab current.
func (g *groupPane) Click(line int) bool {
	again := g.List.Click(line)
	g.chooseSelected()
	return again
}

// View draws the pane.
func (g *groupPane) View(f draw.Frame) (title, note string, lines []string) {
	title = f.Paint(theme.Strong, fmt.Sprintf("Group (%d)", len(g.tabs)))
	if g.Ungrouped {
		title = f.Paint(theme.Strong, fmt.Sprintf("All its tabs (%d)", len(g.tabs))) + f.Paint(theme.Muted, " · no group")
	}
	if len(g.tabs) == 0 {
		return title, "", f.Paragraph(theme.Muted, g.advice())
	}
	lines = g.Draw(f, func(tab browser.Tab) string {
		return columns(f, f.W-4, f.TabName(tab.Title, tab.URL), f.Address(tab.URL), f.Paint(theme.Good, g.Notes[tab.ID]))
	})
	return title, g.Note(f, f.H), lines
}
