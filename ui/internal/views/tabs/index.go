package tabs

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"cic/session/browser"
	"cic/snss"
	"cic/ui/internal/draw"
	"cic/ui/internal/list"
	"cic/ui/internal/theme"
)

// privateBrowser is what the browser that cic starts is called. It has one profile, whose name says nothing.
const privateBrowser = "Private"

// Entry is a tab read from disk, or a heading among them.
type Entry struct {
	snss.Tab
	// Place names the tab's profile and window.
	Place string
	// Running is false for a tab of a closed profile's last session.
	Running   bool
	Duplicate bool

	heading string
	role    theme.Role
}

// Index is the open tabs, prepared for drawing and filtering.
type Index struct {
	byWindow, byUse []list.Row[*Entry]
	open            []*Entry
}

// NewIndex prepares the profiles' tabs, with titles and URLs from live where it has them.
// It takes some milliseconds for thousands of tabs, so call it outside Update.
func NewIndex(profiles []snss.Profile, live map[int64]browser.Tab) Index {
	var x Index
	for _, running := range []bool{true, false} {
		for _, profile := range profiles {
			if profile.Running == running {
				x.addProfile(profile, live)
			}
		}
	}
	copies := make(map[string]int, len(x.open))
	for _, entry := range x.open {
		copies[entry.URL]++
	}
	for _, entry := range x.open {
		entry.Duplicate = copies[entry.URL] > 1 && !(browser.Tab{URL: entry.URL}).Blank()
	}
	x.sortByUse()
	return x
}

func (x *Index) addProfile(profile snss.Profile, live map[int64]browser.Tab) {
	name := profile.Browser + " · " + cmp.Or(profile.Name, profile.Dir)
	if profile.Browser == privateBrowser {
		name = "Private browser"
	}
	role := theme.Heading
	if !profile.Running {
		role = theme.Muted
	}
	if profile.Status != snss.StatusOK {
		x.byWindow = append(x.byWindow, heading(theme.Warning, fmt.Sprintf("⚠ %s is %s: %s", name, profile.Status, profile.Detail)))
	}
	for i, window := range profile.Windows {
		kind := "window"
		if window.App {
			kind = "app"
		}
		place := fmt.Sprintf("%s · %s %d", name, kind, i+1)
		if window.Name != "" {
			place += " “" + window.Name + "”"
		}
		title := place
		if !profile.Running {
			title = "Last session of " + place
		}
		x.byWindow = append(x.byWindow, heading(role, title))
		for _, tab := range window.Tabs {
			if now, known := live[tab.ID]; known && profile.Running {
				tab.Title, tab.URL = now.Title, cmp.Or(now.URL, tab.URL)
			}
			x.addTab(&Entry{Tab: tab, Place: place, Running: profile.Running}, profile)
		}
	}
}

func (x *Index) addTab(entry *Entry, profile snss.Profile) {
	row := list.Row[*Entry]{Key: profile.UserDataDir + profile.Dir + "/" + key(entry.ID), Value: entry}
	row.Search = entry.Title[:min(len(entry.Title), 300)] + " " + draw.Host(entry.URL)
	if entry.Group != nil {
		row.Search += " " + entry.Group.Title
	}
	row.Search = strings.ToLower(row.Search)
	if entry.Running {
		x.open, row.Boost = append(x.open, entry), 10_000
	}
	x.byWindow = append(x.byWindow, row)
}

func heading(role theme.Role, text string) list.Row[*Entry] {
	return list.Row[*Entry]{Heading: true, Value: &Entry{heading: text, role: role}}
}

func (x *Index) sortByUse() {
	var problems, open, closed []list.Row[*Entry]
	for _, row := range x.byWindow {
		switch {
		case row.Value.role == theme.Warning:
			problems = append(problems, row)
		case row.Heading:
		case row.Value.Running:
			open = append(open, row)
		default:
			closed = append(closed, row)
		}
	}
	for _, rows := range [][]list.Row[*Entry]{open, closed} {
		slices.SortStableFunc(rows, func(a, b list.Row[*Entry]) int { return b.Value.LastActive.Compare(a.Value.LastActive) })
	}
	if closed != nil {
		open = append(open, heading(theme.Muted, "Last sessions of closed profiles"))
	}
	x.byUse = slices.Concat(problems, open, closed)
}
