package tabs

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"

	"cic/session/opentabs"
	"cic/ui/internal/connection/hosts"
	"cic/ui/internal/desktop/clip"
	"cic/ui/internal/display/draw"
	"cic/ui/internal/widgets/overlay"
)

// putAway puts tabs away under a name, and restores them.
type putAway struct {
	*tabList
	store SetStore
}

// windowsOf keeps the tabs' order, pins and groups. A client's group is not kept, since restoring it would hand tabs over.
func windowsOf(entries []*tabEntry) (windows []setWindow) {
	var groups map[int64]int
	for i, entry := range entries {
		if i == 0 || entry.Window != entries[i-1].Window {
			window := setWindow{Profile: profileName(entry.Window.Profile)}
			if entry.Live() != nil {
				window.Device = entry.Live().Device
			}
			windows, groups = append(windows, window), map[int64]int{}
		}
		window := &windows[len(windows)-1]
		if entry.Group != nil && !entry.inClientsGroup() && groups[entry.GroupID] == 0 {
			window.Groups = append(window.Groups, opentabs.SavedGroup{Title: entry.Group.Title, Color: entry.Group.Color})
			groups[entry.GroupID] = len(window.Groups)
		}
		window.Tabs = append(window.Tabs, opentabs.SavedTab{URL: entry.URL, Title: entry.Title, Pinned: entry.Pinned, Group: groups[entry.GroupID]})
	}
	return windows
}

func withURLs(entries []*tabEntry) []*tabEntry {
	return slices.DeleteFunc(entries, func(entry *tabEntry) bool { return entry.URL == "" })
}

func (s putAway) askForName() {
	entries := withURLs(s.open.Chosen())
	if len(entries) == 0 {
		s.env.Status.Warn("that tab has no URL yet; try again once it has loaded")
		return
	}
	prompt := &overlay.Prompt{
		Title: "Put " + draw.Count(len(entries), "tab") + " away", Verb: "save and close", Placeholder: "a name",
		Message: s.hiddenNote(entries) + s.env.Say("All are saved with their groups, and then closed. {restore} restores them."),
		Submit: func(typed string) error {
			name := strings.TrimSpace(typed)
			if name == "" {
				return errors.New("type a name to find them by")
			}
			if err := s.store.Save(name, windowsOf(entries)); err != nil {
				return fmt.Errorf("nothing was closed: %w", err)
			}
			closer{s.tabList}.close(entries, "Put away")
			return nil
		},
	}
	s.env.Overlays.Push(&overlay.ListPrompt{Prompt: prompt.Ready(""), Count: len(entries), Row: s.rowsOf(entries)})
}

// lastSessions gives each closed profile's tabs the form of a set that was put away.
func (s putAway) lastSessions() (sets []savedSet) {
	index := &s.open.index
	for i := range index.profiles {
		var entries []*tabEntry
		for _, r := range index.byWindow {
			if !r.Heading && !r.Value.Running() && r.Value.Window.Profile == &index.profiles[i] {
				entries = append(entries, r.Value)
			}
		}
		if windows := windowsOf(withURLs(entries)); windows != nil {
			sets = append(sets, savedSet{Name: "Last session of " + windows[0].Profile, Windows: windows})
		}
	}
	return sets
}

func (s putAway) askWhich() {
	sets, err := s.store.List()
	if err != nil {
		s.env.Status.Fail(err)
		return
	}
	var items []overlay.Item
	for _, set := range append(sets, s.lastSessions()...) {
		if s.env.Display.Masked() && set.Path != "" {
			set.Name = hidden
		}
		item := overlay.Item{Label: set.Name, Note: draw.Count(len(set.Tabs()), "tab"), Run: func() { s.askWhat(set) }}
		if set.Err != nil {
			item.Note, item.Dim, item.Run = "cannot be read", true, func() { s.env.Status.Fail(set.Err) }
		} else if set.Path != "" {
			item.Note += " · " + set.Saved.Local().Format("2 Jan 2006, 15:04")
		}
		items = append(items, item)
	}
	if items == nil {
		s.env.Status.Warn(s.env.Say("nothing has been put away; {put-away} does that with the marked tabs"))
		return
	}
	s.pushPrivate(overlay.NewPicker("Restore tabs", items))
}

func (s putAway) askWhat(set savedSet) {
	const named = 8
	tabs := set.Tabs()
	var lines []string
	for _, tab := range tabs[:min(named, len(tabs))] {
		name, _ := describeOutside(s.frame(), tab.Title, tab.URL)
		lines = append(lines, draw.Cut(name, 60))
	}
	if len(tabs) > named {
		lines = append(lines, fmt.Sprintf("and %d more", len(tabs)-named))
	}
	menu := &overlay.Menu{Title: set.Name, Message: strings.Join(lines, "\n"), Choices: []overlay.Choice{
		{Key: "r", Label: "Restore " + draw.Count(len(tabs), "tab"), Run: func() { s.askWhere(set) }},
		{Key: "Y", Label: "Copy as Markdown links", Run: func() { clip.Copy(s.env, markdownLinks(tabs), draw.Count(len(tabs), "link")) }},
	}}
	if set.Path != "" {
		menu.Choices = append(menu.Choices, overlay.Choice{Key: "d", Label: "Delete the set", Run: func() {
			s.pushPrivate(overlay.Confirm("Delete this set?", fmt.Sprintf("“%s” holds %s. This cannot be undone.", set.Name, draw.Count(len(tabs), "tab")),
				"Yes, delete it", func() { s.report(os.Remove(set.Path), "Deleted the set") }))
		}})
	}
	s.pushPrivate(menu)
}

// askWhere sends each window back to its own profile. Where that is not running it asks, since another is signed in as
// someone else.
func (s putAway) askWhere(set savedSet) {
	away := slices.IndexFunc(set.Windows, func(w setWindow) bool { return s.sources.hosts.Of(w.Device) == nil })
	if away < 0 {
		s.restore(set, "")
		return
	}
	var items []overlay.Item
	for _, profile := range s.open.index.profiles {
		if profile.Live != nil {
			items = append(items, overlay.Item{Label: profileName(&profile), Run: func() { s.restore(set, profile.Live.Device) }})
		}
	}
	if items == nil {
		s.env.Status.Warn("restoring needs a running browser with cic's extension, which `cic setup` installs")
		return
	}
	s.env.Overlays.Push(overlay.NewPicker(set.Windows[away].Profile+" is not connected. Restore its tabs in", items))
}

func (s putAway) restore(set savedSet, elsewhere string) {
	s.tasks.add("Restoring "+draw.Count(len(set.Tabs()), "tab"), func() func(context.Context) func() {
		windows := map[*hosts.Host][]opentabs.SavedWindow{}
		for _, window := range set.Windows {
			host := cmp.Or(s.sources.hosts.Of(window.Device), s.sources.hosts.Of(elsewhere))
			windows[host] = append(windows[host], window.SavedWindow)
		}
		return func(ctx context.Context) func() {
			var all opentabs.Reopened
			var failure error
			for host := range windows {
				reopened, err := host.Restore(ctx, windows[host])
				all, failure = all.Plus(reopened), cmp.Or(failure, err)
			}
			return func() { s.reportReopened(failure, "Restored "+draw.Count(all.Count, "tab"), all) }
		}
	})
}
