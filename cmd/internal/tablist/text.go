package tablist

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"cic/session/guard"
	"cic/session/opentabs"
	"cic/snss"
)

// Detail is how much the text form says of each tab.
type Detail int

// The levels of detail.
const (
	ShortURLs Detail = iota
	FullURLs
	HostsOnly
)

// Text is the form for people. A tab takes one line whatever its title holds, so a page cannot forge a row.
func Text(profiles []opentabs.Profile, detail Detail) string {
	if len(profiles) == 0 {
		return "No browser profile was found. For one in an unusual place, use `cic tabs --user-data-dir DIR`.\n"
	}
	var open, past strings.Builder
	var openTabs, openProfiles, pastTabs, pastProfiles, unread int
	for _, profile := range profiles {
		section := &past
		if profile.Running {
			section = &open
		}
		writeProfile(section, profile, detail)
		switch {
		case profile.Status == snss.StatusEncrypted || profile.Status == snss.StatusUnreadable:
			unread++
		case profile.Running:
			openTabs, openProfiles = openTabs+tabCount(profile), openProfiles+1
		default:
			pastTabs, pastProfiles = pastTabs+tabCount(profile), pastProfiles+1
		}
	}
	totals := fmt.Sprintf("%s in %s", counted(openTabs, "open tab"), counted(openProfiles, "running profile"))
	if pastProfiles > 0 {
		totals += fmt.Sprintf("; %s in the last session of %s", counted(pastTabs, "tab"), counted(pastProfiles, "closed profile"))
	}
	if unread > 0 {
		totals += fmt.Sprintf("; %s could not be read", counted(unread, "profile"))
	}
	return totals + "\n" + open.String() + past.String()
}

func counted(n int, noun string) string {
	if n != 1 {
		noun += "s"
	}
	return fmt.Sprintf("%d %s", n, noun)
}

func writeProfile(out *strings.Builder, profile opentabs.Profile, detail Detail) {
	summary := counted(tabCount(profile), "tab") + " in " + counted(len(profile.Windows), "window")
	switch {
	case profile.Live != nil:
		summary += ", live"
	case profile.Status == snss.StatusEncrypted || profile.Status == snss.StatusUnreadable:
		summary = "tabs unknown"
	case profile.SessionFile == "":
		summary = "no saved session"
	case !profile.Running:
		summary = "not running; its last session had " + summary
	default:
		summary += ", from disk"
	}
	fmt.Fprintf(out, "\n%s: %s\n", label(profile), summary)
	if profile.Status != snss.StatusOK {
		fmt.Fprintf(out, "  %s: %s\n", profile.Status, guard.Line(profile.Detail))
	}
	if profile.Status == snss.StatusEncrypted || profile.Status == snss.StatusUnreadable {
		out.WriteString("  With cic's extension, the browser tells its tabs itself: `cic setup` installs that.\n")
	}
	if len(profile.Windows) > 0 {
		fmt.Fprintf(out, "  hosts: %s\n", hostCounts(profile))
	}
	if detail == HostsOnly {
		return
	}
	for i, window := range profile.Windows {
		fmt.Fprintf(out, "  window %d", i+1)
		if window.Name != "" {
			fmt.Fprintf(out, " \"%s\"", guard.Line(window.Name))
		}
		if window.App {
			out.WriteString(" (app)")
		}
		out.WriteByte('\n')
		for _, t := range window.Tabs {
			out.WriteString(guard.Line(tabLine(t, detail == FullURLs)) + "\n")
		}
	}
}

func tabLine(t opentabs.Tab, fullURLs bool) string {
	mark := " "
	if t.Active {
		mark = "*"
	}
	line := fmt.Sprintf("  %s %d  %s  %s", mark, t.ID, cmp.Or(title(t, fullURLs), host(t.URL)), address(t.URL, fullURLs))
	for _, badge := range []struct {
		applies bool
		word    string
	}{{t.Pinned, "pinned"}, {t.Playing, "playing"}, {t.Muted, "muted"}, {t.Asleep, "asleep"}} {
		if badge.applies {
			line += "  [" + badge.word + "]"
		}
	}
	if t.Group != nil {
		line += "  [group: " + cmp.Or(t.Group.Title, t.Group.Color) + "]"
	}
	if t.InPlace {
		line += "  [adopted by " + t.Client + "]"
	}
	return strings.TrimRight(line, " ")
}

// host is the scheme for a URL that has none.
func host(url string) string {
	scheme, rest, found := strings.Cut(guard.ShortURL(url), ":")
	name, _, _ := strings.Cut(strings.TrimPrefix(rest, "//"), "/")
	switch {
	case !found:
		return "(no address saved)"
	case scheme == "http" || scheme == "https":
		return name
	case strings.HasPrefix(rest, "//") && name != "":
		return scheme + "://" + name
	}
	return scheme + ":"
}

func hostCounts(profile opentabs.Profile) string {
	counts := map[string]int{}
	for _, window := range profile.Windows {
		for _, t := range window.Tabs {
			counts[host(t.URL)]++
		}
	}
	hosts := slices.SortedFunc(maps.Keys(counts), func(a, b string) int { return cmp.Or(counts[b]-counts[a], cmp.Compare(a, b)) })
	for i, name := range hosts {
		hosts[i] = fmt.Sprintf("%s (%d)", name, counts[name])
	}
	return guard.Line(strings.Join(hosts, ", "))
}
