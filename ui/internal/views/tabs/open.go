package tabs

import (
	"fmt"
	"strings"
	"time"

	"cic/session/browser"
	"cic/ui/internal/draw"
	"cic/ui/internal/list"
	"cic/ui/internal/theme"
)

// Open lists every tab read from disk, joined to the group by tab id.
type Open struct {
	list.List[*Entry]

	index   Index
	loaded  bool
	byUse   bool
	moved   bool
	inGroup map[int64]browser.Tab
	outside int
}

// Set replaces the tabs.
func (o *Open) Set(index Index) {
	firstOpen := len(o.index.open) == 0 && len(index.open) > 0
	o.index, o.loaded = index, true
	o.arrange()
	// A selection that is only on an old session for want of anything open goes to what is open.
	if firstOpen && !o.moved && o.Filter() == "" {
		o.List.Move(-o.Len())
	}
	o.count()
}

// Move shifts the selection.
func (o *Open) Move(rows int) {
	o.moved = true
	o.List.Move(rows)
}

// Join marks the tabs that are in the group. With nil, the bridge has none to join.
func (o *Open) Join(group browser.Group) {
	o.inGroup = map[int64]browser.Tab{}
	for _, tab := range group {
		o.inGroup[tab.ID] = tab
	}
	o.count()
}

func (o *Open) count() {
	o.outside = 0
	for _, entry := range o.index.open {
		if !o.InGroup(entry) {
			o.outside++
		}
	}
}

// InGroup reports whether the bridge may drive the tab.
func (o *Open) InGroup(entry *Entry) bool {
	_, found := o.inGroup[entry.ID]
	return found && entry.Running
}

// ToggleOrder switches between the order of the tab strips and that of last use.
func (o *Open) ToggleOrder() {
	o.byUse = !o.byUse
	o.arrange()
}

func (o *Open) arrange() {
	if o.byUse {
		o.SetRows(o.index.byUse)
	} else {
		o.SetRows(o.index.byWindow)
	}
}

// Describe gives a tab's name and address as the frame allows them to be seen.
func (o *Open) Describe(f draw.Frame, entry *Entry) (name, address string) {
	if o.InGroup(entry) {
		// The disk lags the browser by some seconds.
		live := o.inGroup[entry.ID]
		return f.TabName(live.Title, live.URL), f.Address(live.URL)
	}
	if f.Masked && (entry.URL == "" || !(browser.Tab{URL: entry.URL}).Blank()) {
		site, _, _ := strings.Cut(draw.Host(entry.URL), "/")
		return "░░░░ hidden", f.Safe(site) + "/░░░"
	}
	return f.TabName(entry.Title, entry.URL), f.Address(entry.URL)
}

// View draws the pane.
func (o *Open) View(f draw.Frame) (title, note string, lines []string) {
	title = f.Paint(theme.Strong, fmt.Sprintf("Open tabs (%d)", len(o.index.open)))
	if o.outside > 0 {
		title += f.Paint(theme.Muted, fmt.Sprintf(" · %d outside the group", o.outside))
	}
	switch {
	case !o.loaded:
		return f.Paint(theme.Strong, "Open tabs"), "", f.Paragraph(theme.Muted, "Reading the browsers' session files…")
	case len(o.index.byWindow) == 0:
		return title, "", f.Paragraph(theme.Muted, "No tabs on disk yet. Open Chrome, Chromium, Edge, Brave, Vivaldi or Opera, and its tabs show here within three seconds.")
	case o.Len() == 0:
		lines = f.Paragraph(theme.Muted, "No tab matches. Esc clears the filter.")
	}
	o.Window(f.H, func(entry *Entry, selected bool) {
		if entry.heading != "" {
			lines = append(lines, f.Paint(entry.role, f.Safe(entry.heading)))
		} else {
			lines = append(lines, f.Row(o.row(f, entry), selected))
		}
	})
	note = o.Note(f, f.H)
	if o.byUse {
		note = strings.TrimSuffix("by last use · "+note, " · ")
	}
	return title, note, lines
}

func (o *Open) row(f draw.Frame, entry *Entry) string {
	name, address := o.Describe(f, entry)
	mark, role := "  ", theme.Plain
	var tags []string
	tag := func(applies bool, role theme.Role, word string) {
		if applies {
			tags = append(tags, f.Paint(role, word))
		}
	}
	switch {
	case o.InGroup(entry):
		mark = f.Paint(theme.Good, "● ")
		tag(true, theme.Good, "in group")
	case entry.Group != nil && !f.Masked:
		tag(true, theme.GroupRole(entry.Group.Color), "■ "+draw.Cut(f.Safe(entry.Group.Title), max(10, f.W/6)))
	}
	if !entry.Running {
		role = theme.Muted
	} else if entry.Active && !o.InGroup(entry) {
		mark, role = f.Paint(theme.Muted, "○ "), theme.Strong
	}
	tag(entry.Pinned, theme.Accent, "pinned")
	tag(entry.Duplicate, theme.Warning, "duplicate")
	tag(!entry.Running && (o.Filter() != "" || o.byUse), theme.Muted, "closed")
	tag(o.byUse && !entry.LastActive.IsZero(), theme.Muted, age(time.Since(entry.LastActive)))
	width := f.W - 4
	nameWidth := min(width*2/5, 48)
	return mark + draw.Spread(f.Paint(role, draw.Fit(name, nameWidth))+"  "+f.Paint(theme.Muted, address), strings.Join(tags, " "), width)
}

func age(d time.Duration) string {
	switch {
	case d < time.Minute:
		return "now"
	case d < time.Hour:
		return fmt.Sprintf("%dm", int(d.Minutes()))
	case d < 48*time.Hour:
		return fmt.Sprintf("%dh", int(d.Hours()))
	}
	return fmt.Sprintf("%dd", int(d.Hours()/24))
}

// Like returns up to limit open tabs that match a text, best first, and no two with the same URL.
func (o *Open) Like(text string, limit int) []*Entry {
	if strings.TrimSpace(text) == "" {
		return nil
	}
	var matches list.List[*Entry]
	matches.SetRows(o.index.byUse)
	matches.SetFilter(strings.TrimPrefix(strings.TrimPrefix(text, "https://"), "http://"))
	var entries []*Entry
	seen := map[string]bool{}
	matches.Window(limit, func(entry *Entry, _ bool) {
		if !seen[entry.URL] {
			entries, seen[entry.URL] = append(entries, entry), true
		}
	})
	return entries
}
