package tabs

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"

	"cic/session/browser"
	"cic/session/opentabs"
	"cic/snss"
	"cic/ui/internal/display/draw"
	"cic/ui/internal/display/theme"
	"cic/ui/internal/widgets/list"
)

const (
	// privateBrowser is what the browser that cic starts is called. It has one profile, whose name says nothing.
	privateBrowser = "Private"
	unusedAfter    = 7 * 24 * time.Hour
)

// tabEntry is a tab, or a heading among them.
type tabEntry struct {
	opentabs.Tab
	// Key tells the tab from every other, in every profile.
	Key               string
	Window            *tabWindow
	Duplicate, Unused bool

	// heading is set for a heading that is not a window's.
	heading string
	role    theme.Role
}

// tabWindow is where a tab stands.
type tabWindow struct {
	opentabs.Window
	Profile *opentabs.Profile
	// Number counts from 1 within the profile.
	Number int
}

// Running is false for a tab of a closed profile's last session.
func (e *tabEntry) Running() bool { return e.Window.Profile.Running }

// Live is nil for a tab that is known only from disk.
func (e *tabEntry) Live() *opentabs.Live { return e.Window.Profile.Live }

func (e *tabEntry) inClientsGroup() bool { return e.Client != "" && !e.InPlace }

func profileName(profile *opentabs.Profile) string {
	if profile.Browser == privateBrowser {
		return "Private browser"
	}
	return profile.Browser + " · " + cmp.Or(profile.Name, profile.Dir)
}

// Place names the window and its profile.
func (w *tabWindow) Place(f draw.Frame) string {
	kind := "window"
	if w.App {
		kind = "app"
	}
	place := fmt.Sprintf("%s · %s %d", profileName(w.Profile), kind, w.Number)
	if w.Name != "" && !f.Masked {
		place += " “" + w.Name + "”"
	}
	return f.Safe(place)
}

type row = list.Row[*tabEntry]

// tabIndex is the open tabs, prepared for drawing and filtering.
type tabIndex struct {
	profiles                []opentabs.Profile
	byWindow, byUse, bySite []row
	// open is the tabs of the running profiles, and byKey all of them.
	open  []*tabEntry
	byKey map[string]*tabEntry
}

// newIndex takes some milliseconds for thousands of tabs, so call it outside Update.
func newIndex(profiles []opentabs.Profile) tabIndex {
	x := tabIndex{profiles: profiles, byKey: map[string]*tabEntry{}}
	for _, running := range []bool{true, false} {
		for i := range profiles {
			if profiles[i].Running == running {
				x.addProfile(&profiles[i])
			}
		}
	}
	x.sort()
	return x
}

func (x *tabIndex) addProfile(profile *opentabs.Profile) {
	if profile.Status != snss.StatusOK {
		x.byWindow = append(x.byWindow, heading(theme.Warning, fmt.Sprintf("⚠ %s is %s: %s", profileName(profile), profile.Status, profile.Detail)))
	}
	// Another profile's copy of a page is signed in as someone else, and so is no duplicate.
	copies := map[string]int{}
	for _, window := range profile.Windows {
		for _, tab := range window.Tabs {
			copies[tab.URL]++
		}
	}
	for i := range profile.Windows {
		window := &tabWindow{profile.Windows[i], profile, i + 1}
		x.byWindow = append(x.byWindow, row{Heading: true, Value: &tabEntry{Window: window, role: theme.Heading}})
		for _, tab := range window.Tabs {
			entry := &tabEntry{Tab: tab, Window: window, Key: keyIn(profile, tab.ID)}
			entry.Duplicate = profile.Running && copies[tab.URL] > 1 && !(browser.Tab{URL: tab.URL}).Blank()
			longAgo := !tab.LastActive.IsZero() && time.Since(tab.LastActive) > unusedAfter
			entry.Unused = profile.Running && !tab.Active && longAgo
			x.addTab(entry)
		}
	}
}

func keyIn(profile *opentabs.Profile, tab int64) string {
	return profile.UserDataDir + profile.Dir + profile.Name + "/" + key(tab)
}

func (x *tabIndex) addTab(entry *tabEntry) {
	address := draw.Frame{}.Address(entry.URL)
	words := []string{entry.Title[:min(len(entry.Title), 300)], address[:min(len(address), 300)]}
	if entry.Group != nil {
		words = append(words, entry.Group.Title)
	}
	if entry.InPlace {
		words = append(words, "adopted", entry.Client)
	}
	for _, badge := range entry.badges() {
		words = append(words, badge.word)
	}
	r := row{Key: entry.Key, Value: entry, Search: strings.ToLower(strings.Join(words, " "))}
	if entry.Running() {
		x.open, r.Boost = append(x.open, entry), 10_000
	}
	x.byWindow, x.byKey[entry.Key] = append(x.byWindow, r), entry
}

type badge struct {
	word string
	role theme.Role
}

func (e *tabEntry) badges() (badges []badge) {
	add := func(applies bool, word string, role theme.Role) {
		if applies {
			badges = append(badges, badge{word, role})
		}
	}
	add(e.Playing, "playing", theme.Good)
	add(e.Muted, "muted", theme.Muted)
	add(e.Pinned, "pinned", theme.Accent)
	add(e.Duplicate, "duplicate", theme.Warning)
	add(e.Asleep, "asleep", theme.Muted)
	add(e.Unused, "unused", theme.Muted)
	return badges
}

func heading(role theme.Role, text string) row {
	return row{Heading: true, Value: &tabEntry{heading: text, role: role}}
}

func (x *tabIndex) sort() {
	var problems, open, closed []row
	for _, r := range x.byWindow {
		switch {
		case r.Value.role == theme.Warning:
			problems = append(problems, r)
		case r.Heading:
		case r.Value.Running():
			open = append(open, r)
		default:
			closed = append(closed, r)
		}
	}
	bySite := underSites(open)
	for _, rows := range [][]row{open, closed} {
		slices.SortStableFunc(rows, func(a, b row) int { return b.Value.LastActive.Compare(a.Value.LastActive) })
	}
	if closed != nil {
		closed = slices.Insert(closed, 0, heading(theme.Muted, "Last sessions of closed profiles"))
	}
	x.byUse, x.bySite = slices.Concat(problems, open, closed), slices.Concat(problems, bySite, closed)
}

// underSites puts the site with the most tabs first.
func underSites(tabs []row) (rows []row) {
	sites := map[string][]row{}
	for _, r := range tabs {
		site := siteOf(r.Value.URL)
		sites[site] = append(sites[site], r)
	}
	for _, site := range slices.SortedFunc(maps.Keys(sites), func(a, b string) int { return cmp.Or(len(sites[b])-len(sites[a]), cmp.Compare(a, b)) }) {
		rows = append(rows, heading(theme.Heading, fmt.Sprintf("%s (%d)", cmp.Or(site, "No address"), len(sites[site]))))
		rows = append(rows, sites[site]...)
	}
	return rows
}

// siteOf is the host without www, or the scheme of a URL that is not the web's.
func siteOf(url string) string {
	if scheme, _, found := strings.Cut(url, ":"); found && !isWebURL(url) {
		return scheme + ":"
	}
	return strings.TrimPrefix(draw.Host(url), "www.")
}
