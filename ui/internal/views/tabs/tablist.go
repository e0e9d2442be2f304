package tabs

import (
	"fmt"
	"slices"
	"strings"

	"cic/session/opentabs"
	"cic/ui/internal/connection/hosts"
	"cic/ui/internal/core/status"
	"cic/ui/internal/core/view"
	"cic/ui/internal/display/draw"
	"cic/ui/internal/widgets/overlay"
)

// tabList is what every action on open tabs works with: the list and its choice of tabs, the hosts behind it, and the
// queue of tasks for them. It knows none of those actions.
type tabList struct {
	env     view.Env
	open    openPane
	sources sources
	tasks   tasks
	paused  func() bool
	// private is the last overlay that names things outside the group.
	private overlay.Overlay
}

func newTabList(env view.Env, options Options) *tabList {
	l := &tabList{env: env, tasks: tasks{loop: env.Loop}, paused: options.Paused}
	l.open.Strict, l.open.marked = true, map[string]bool{}
	l.sources = sources{loop: env.Loop, namedOnly: options.NamedOnly, show: l.open.Set}
	return l
}

func (l *tabList) frame() draw.Frame { return l.env.Display.Frame(l.env.Panes.Width, 1) }

// pushPrivate opens an overlay that names things outside the group. It closes if a recording begins.
func (l *tabList) pushPrivate(o overlay.Overlay) {
	l.private = o
	l.env.Overlays.Push(o)
}

// selected is the open tab under the cursor, or nil.
func (l *tabList) selected() *tabEntry {
	entry, _ := l.open.Selected()
	return entry
}

func (l *tabList) selectedURL() string {
	if l.env.Panes.Focused() != view.OpenPane {
		return l.env.Link.Current().URL
	}
	if entry := l.selected(); entry != nil {
		return entry.URL
	}
	return ""
}

// share is the tabs of one profile among some chosen ones.
type share struct {
	host    *hosts.Host
	entries []*tabEntry
}

func (s share) ids() (ids []int64) {
	for _, entry := range s.entries {
		ids = append(ids, entry.ID)
	}
	return ids
}

func (s share) among(ids []int64) []*tabEntry {
	return slices.DeleteFunc(slices.Clone(s.entries), func(entry *tabEntry) bool { return !slices.Contains(ids, entry.ID) })
}

// shares groups live tabs by their profiles.
func (l *tabList) shares(entries []*tabEntry) (shares []share) {
	for _, entry := range entries {
		i := slices.IndexFunc(shares, func(s share) bool { return s.entries[0].Live().Device == entry.Live().Device })
		if i < 0 {
			i, shares = len(shares), append(shares, share{host: l.sources.hosts.Of(entry.Live().Device)})
		}
		shares[i].entries = append(shares[i].entries, entry)
	}
	return shares
}

// needsLive says why the tabs cannot be acted on, and is empty if they can.
func (l *tabList) needsLive(entries ...*tabEntry) string {
	i := slices.IndexFunc(entries, func(entry *tabEntry) bool { return entry == nil || entry.Live() == nil })
	switch {
	case len(entries) == 0 || i >= 0 && entries[i] == nil:
		return "no open tab is selected"
	case i < 0:
		return ""
	case l.paused():
		return l.env.Say("cic is paused; {pause} resumes")
	}
	which := "that tab"
	if len(l.open.marked) > 0 {
		which = "a marked tab"
	}
	if !entries[i].Running() {
		return l.env.Say(which + " belongs to a profile that is not running; {reopen} reopens its URL, and {restore} its whole session")
	}
	return fmt.Sprintf("%s is known only from disk; this needs cic's extension in %s, which `cic setup` installs", which, profileName(entries[i].Window.Profile))
}

func (l *tabList) cannotChange() string { return l.needsLive(l.open.Chosen()...) }

// nameOf is one tab's name in quotes, or a count of several.
func (l *tabList) nameOf(entries []*tabEntry) string {
	if len(entries) != 1 {
		return draw.Count(len(entries), "tab")
	}
	name, _ := l.open.Describe(l.frame(), entries[0])
	return "“" + draw.Cut(name, 50) + "”"
}

// remark is something to add to a report, if its count is above 0.
type remark struct {
	count int
	text  string
}

// report says what was done, and what was left.
func (l *tabList) report(err error, done string, remarks ...remark) {
	var left []string
	for _, r := range remarks {
		if r.count > 0 {
			left = append(left, draw.Count(r.count, "tab")+" "+r.text)
		}
	}
	switch {
	case err != nil:
		l.env.Status.Fail(err)
	case left != nil:
		l.env.Status.Warn(done + "; " + status.Reworded(strings.Join(left, "; ")))
	default:
		l.env.Status.Succeed(done)
	}
}

func (l *tabList) reportReopened(err error, done string, all opentabs.Reopened) {
	l.report(err, done, remark{all.Afresh, "came back with no history"}, remark{all.Refused, "had a URL that the browser refuses to open"},
		remark{all.Gone, "had been closed since"})
}
