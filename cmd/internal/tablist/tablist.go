// Package tablist reports the open tabs, for `cic tabs` and the list_open_tabs tool.
package tablist

import (
	"fmt"
	"slices"
	"strings"

	"cic/session"
	"cic/session/guard"
	"cic/session/opentabs"
	"cic/snss"
)

// Select keeps the profiles with that directory or display name. Case counts only where it tells two apart.
func Select(profiles []opentabs.Profile, name string) ([]opentabs.Profile, error) {
	if name == "" {
		return profiles, nil
	}
	for _, same := range []func(a, b string) bool{func(a, b string) bool { return a == b }, strings.EqualFold} {
		chosen := slices.DeleteFunc(slices.Clone(profiles), func(p opentabs.Profile) bool { return !same(p.Dir, name) && !same(p.Name, name) })
		if len(chosen) > 0 {
			return chosen, nil
		}
	}
	if len(profiles) == 0 {
		return nil, fmt.Errorf("no profile is named %q; none was found at all", name)
	}
	var names []string
	for _, profile := range profiles {
		names = append(names, label(profile))
	}
	return nil, fmt.Errorf("no profile is named %q; there are: %s", name, strings.Join(names, ", "))
}

// Holder finds the live profile in which a tab is open.
func Holder(profiles []opentabs.Profile, id int64) (opentabs.Profile, error) {
	holders := slices.DeleteFunc(slices.Clone(profiles), func(p opentabs.Profile) bool {
		return !p.Running || !slices.ContainsFunc(p.Windows, func(w opentabs.Window) bool {
			return slices.ContainsFunc(w.Tabs, func(t opentabs.Tab) bool { return t.ID == id })
		})
	})
	switch {
	case len(holders) == 0:
		return opentabs.Profile{}, session.ToolError.Errorf("no open tab has the id %d", id)
	case len(holders) > 1:
		return opentabs.Profile{}, session.ToolError.Errorf("both %s and %s have a tab %d; choose with --profile or --user-data-dir", label(holders[0]), label(holders[1]), id)
	case holders[0].Live == nil:
		return opentabs.Profile{}, session.NotSent.Errorf("tab %d is known only from disk; this needs cic's extension in %s, which `cic setup` installs", id, label(holders[0]))
	}
	return holders[0], nil
}

func source(profile opentabs.Profile) string {
	if profile.Live != nil {
		return "live"
	}
	return "disk"
}

func label(profile opentabs.Profile) string {
	if profile.Name == profile.Dir || profile.Dir == "." {
		return guard.Line(profile.Browser + " · " + profile.Name)
	}
	return guard.Line(fmt.Sprintf("%s · %s (%s)", profile.Browser, profile.Name, profile.Dir))
}

func address(url string, full bool) string {
	if full {
		return url
	}
	return guard.ShortURL(url)
}

func tabCount(profile opentabs.Profile) (count int) {
	for _, window := range profile.Windows {
		count += len(window.Tabs)
	}
	return count
}

// Report is the JSON form.
type Report struct {
	Groups []group `json:"groups"`
}

type group struct {
	UserDataDir string      `json:"user_data_dir"`
	Profile     string      `json:"profile"`
	SessionFile *string     `json:"session_file"`
	Source      string      `json:"source"`
	Status      snss.Status `json:"status"`
	Detail      string      `json:"detail,omitempty"`
	Browser     string      `json:"browser"`
	ProfileName string      `json:"profile_name"`
	Running     bool        `json:"running"`
	Tabs        []tab       `json:"tabs"`
}

type tab struct {
	ID         int64   `json:"tab_id"`
	WindowID   int64   `json:"window_id"`
	URL        string  `json:"url"`
	Title      string  `json:"title"`
	Index      int     `json:"index"`
	Active     bool    `json:"active"`
	Pinned     bool    `json:"pinned"`
	GroupTitle *string `json:"group_title"`
	Playing    bool    `json:"playing,omitempty"`
	Muted      bool    `json:"muted,omitempty"`
	Asleep     bool    `json:"asleep,omitempty"`
	Client     string  `json:"client,omitempty"`
}

// NewReport builds the JSON form.
func NewReport(profiles []opentabs.Profile, fullURLs bool) Report {
	report := Report{Groups: []group{}}
	for _, p := range profiles {
		g := group{p.UserDataDir, p.Dir, nil, source(p), p.Status, p.Detail, p.Browser, p.Name, p.Running, make([]tab, 0, tabCount(p))}
		if p.SessionFile != "" {
			g.SessionFile = &p.SessionFile
		}
		for _, window := range p.Windows {
			for _, t := range window.Tabs {
				entry := tab{t.ID, t.WindowID, address(t.URL, fullURLs), title(t, fullURLs), t.Index, t.Active, t.Pinned, nil, t.Playing, t.Muted, t.Asleep, t.Client}
				if t.Group != nil {
					entry.GroupTitle = &t.Group.Title
				}
				g.Tabs = append(g.Tabs, entry)
			}
		}
		report.Groups = append(report.Groups, g)
	}
	return report
}

// title redacts one that only repeats the URL, as a page without a title of its own can have.
func title(t opentabs.Tab, fullURLs bool) string {
	_, bare, _ := strings.Cut(t.URL, "://")
	isAddress := t.Title == t.URL || t.Title == bare && strings.ContainsAny(bare, "?#@")
	if t.Title != "" && isAddress {
		return address(t.URL, fullURLs)
	}
	return t.Title
}
