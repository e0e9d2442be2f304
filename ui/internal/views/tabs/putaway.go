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

// shelf puts tabs away under a name, and restores them.
type shelf struct{ v *View }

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

func (s shelf) askForName() {
	v := s.v
	entries := withURLs(v.open.Chosen())
	if len(entries) == 0 {
		v.env.Status.Warn("that tab has no URL yet; try again once it has loaded")
		return
	}
	prompt := &overlay.Prompt{
		Title: "Put " + draw.Count(len(entries), "tab") + " away", Verb: "save and close", Placeholder: "a name",
		Message: v.reviewer.hiddenNote(entries) + v.env.Say("All are saved with their groups, and then closed. {restore} restores them."),
		Submit: func(typed string) error {
			name := strings.TrimSpace(typed)
			if name == "" {
				return errors.New("type a name to find them by")
			}
			if err := v.options.PutAway.Save(name, windowsOf(entries)); err != nil {
				return fmt.Errorf("nothing was closed: %w", err)
			}
			closer{v}.close(entries, "Put away")
			return nil
		},
	}
	v.env.Overlays.Push(&overlay.ListPrompt{Prompt: prompt.Ready(""), Count: len(entries), Row: v.reviewer.rowsOf(entries)})
}

// lastSessions gives each closed profile's tabs the form of a set that was put away.
func (s shelf) lastSessions() (sets []savedSet) {
	index := &s.v.open.index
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

func (s shelf) askWhich() {
	v := s.v
	sets, err := v.options.PutAway.List()
	if err != nil {
		v.env.Status.Fail(err)
		return
	}
	var items []overlay.Item
	for _, set := range append(sets, s.lastSessions()...) {
		if v.env.Display.Masked() && set.Path != "" {
			set.Name = hidden
		}
		item := overlay.Item{Label: set.Name, Note: draw.Count(len(set.Tabs()), "tab"), Run: func() { s.askWhat(set) }}
		if set.Err != nil {
			item.Note, item.Dim, item.Run = "cannot be read", true, func() { v.env.Status.Fail(set.Err) }
		} else if set.Path != "" {
			item.Note += " · " + set.Saved.Local().Format("2 Jan 2006, 15:04")
		}
		items = append(items, item)
	}
	if items == nil {
		v.env.Status.Warn(v.env.Say("nothing has been put away; {put-away} does that with the marked tabs"))
		return
	}
	v.pushPrivate(overlay.NewPicker("Restore tabs", items))
}

func (s shelf) askWhat(set savedSet) {
	const named = 8
	v, tabs := s.v, set.Tabs()
	var lines []string
	for _, tab := range tabs[:min(named, len(tabs))] {
		name, _ := describeOutside(v.frame(), tab.Title, tab.URL)
		lines = append(lines, draw.Cut(name, 60))
	}
	if len(tabs) > named {
		lines = append(lines, fmt.Sprintf("and %d more", len(tabs)-named))
	}
	menu := &overlay.Menu{Title: set.Name, Message: strings.Join(lines, "\n"), Choices: []overlay.Choice{
		{Key: "r", Label: "Restore " + draw.Count(len(tabs), "tab"), Run: func() { s.askWhere(set) }},
		{Key: "Y", Label: "Copy as Markdown links", Run: func() { clip.Copy(v.env, markdownLinks(tabs), draw.Count(len(tabs), "link")) }},
	}}
	if set.Path != "" {
		menu.Choices = append(menu.Choices, overlay.Choice{Key: "d", Label: "Delete the set", Run: func() {
			v.pushPrivate(overlay.Confirm("Delete this set?", fmt.Sprintf("“%s” holds %s. This cannot be undone.", set.Name, draw.Count(len(tabs), "tab")),
				"Yes, delete it", func() { v.report(os.Remove(set.Path), "Deleted the set") }))
		}})
	}
	v.pushPrivate(menu)
}

// askWhere sends each window back to its own profile. Where that is not running it asks, since another is signed in as
// someone else.
func (s shelf) askWhere(set savedSet) {
	v := s.v
	away := slices.IndexFunc(set.Windows, func(w setWindow) bool { return v.sources.hosts.Of(w.Device) == nil })
	if away < 0 {
		s.restore(set, "")
		return
	}
	var items []overlay.Item
	for _, profile := range v.open.index.profiles {
		if profile.Live != nil {
			items = append(items, overlay.Item{Label: profileName(&profile), Run: func() { s.restore(set, profile.Live.Device) }})
		}
	}
	if items == nil {
		v.env.Status.Warn("restoring needs a running browser with cic's extension, which `cic setup` installs")
		return
	}
	v.env.Overlays.Push(overlay.NewPicker(set.Windows[away].Profile+" is not connected. Restore its tabs in", items))
}

func (s shelf) restore(set savedSet, elsewhere string) {
	v := s.v
	v.tasks.add("Restoring "+draw.Count(len(set.Tabs()), "tab"), func() func(context.Context) func() {
		windows := map[*hosts.Host][]opentabs.SavedWindow{}
		for _, window := range set.Windows {
			host := cmp.Or(v.sources.hosts.Of(window.Device), v.sources.hosts.Of(elsewhere))
			windows[host] = append(windows[host], window.SavedWindow)
		}
		return func(ctx context.Context) func() {
			var all opentabs.Reopened
			var failure error
			for host := range windows {
				reopened, err := host.Restore(ctx, windows[host])
				all, failure = all.Plus(reopened), cmp.Or(failure, err)
			}
			return func() { v.reportReopened(failure, "Restored "+draw.Count(all.Count, "tab"), all) }
		}
	})
}
