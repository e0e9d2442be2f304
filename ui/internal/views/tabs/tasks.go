package tabs

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"cic/ui/internal/connection/hosts"
	"cic/ui/internal/core/status"
	"cic/ui/internal/display/draw"
)

// task is something that the user asked of the hosts, such as closing tabs.
type task struct {
	label string
	// plan runs in Update when the task's turn comes. work, unless it is nil, then runs in the background, and apply
	// in Update again.
	plan func() (work func(context.Context) (apply func()))
}

// tasks run one at a time, so that keys pressed in a row act in that order. They do not go through the link's
// queue of jobs, since they need no bridge.
type tasks struct {
	v *View
	// queue begins with the one that is running, which cancel ends.
	queue  []task
	cancel context.CancelFunc
}

func (t *tasks) add(label string, plan func() func(context.Context) func()) {
	t.queue = append(t.queue, task{label, plan})
	if len(t.queue) == 1 {
		t.start()
	}
}

func (t *tasks) start() {
	if len(t.queue) == 0 {
		return
	}
	work := t.queue[0].plan()
	if work == nil {
		t.next()
		return
	}
	ctx, cancel := context.WithCancel(t.v.env.Loop.Context())
	t.cancel = cancel
	t.v.env.Loop.Spawn(func() func() {
		defer cancel()
		apply := work(ctx)
		return func() {
			apply()
			t.next()
		}
	})
}

func (t *tasks) next() {
	t.queue = t.queue[1:]
	t.start()
}

func (t *tasks) progress() string {
	if len(t.queue) == 0 {
		return ""
	}
	return draw.Spinner() + " " + t.queue[0].label + "…"
}

func (t *tasks) abandon() bool {
	if len(t.queue) == 0 {
		return false
	}
	t.queue = t.queue[:1]
	t.cancel()
	return true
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
func (v *View) shares(entries []*tabEntry) (shares []share) {
	for _, entry := range entries {
		i := slices.IndexFunc(shares, func(s share) bool { return s.entries[0].Live().Device == entry.Live().Device })
		if i < 0 {
			i, shares = len(shares), append(shares, share{host: v.sources.hosts.Of(entry.Live().Device)})
		}
		shares[i].entries = append(shares[i].entries, entry)
	}
	return shares
}

// needsLive says why the tabs cannot be acted on, and is empty if they can.
func (v *View) needsLive(entries ...*tabEntry) string {
	i := slices.IndexFunc(entries, func(entry *tabEntry) bool { return entry == nil || entry.Live() == nil })
	switch {
	case len(entries) == 0 || i >= 0 && entries[i] == nil:
		return "no open tab is selected"
	case i < 0:
		return ""
	case v.options.Paused():
		return v.env.Say("cic is paused; {pause} resumes")
	}
	which := "that tab"
	if len(v.open.marked) > 0 {
		which = "a marked tab"
	}
	if !entries[i].Running() {
		return v.env.Say(which + " belongs to a profile that is not running; {reopen} reopens its URL, and {restore} its whole session")
	}
	return fmt.Sprintf("%s is known only from disk; this needs cic's extension in %s, which `cic setup` installs", which, profileName(entries[i].Window.Profile))
}

func (v *View) cannotChange() string { return v.needsLive(v.open.Chosen()...) }

// nameOf is one tab's name in quotes, or a count of several.
func (v *View) nameOf(entries []*tabEntry) string {
	if len(entries) != 1 {
		return draw.Count(len(entries), "tab")
	}
	name, _ := v.open.Describe(v.frame(), entries[0])
	return "“" + draw.Cut(name, 50) + "”"
}

// remark is something to add to a report, if its count is above 0.
type remark struct {
	count int
	text  string
}

// report says what was done, and what was left.
func (v *View) report(err error, done string, remarks ...remark) {
	var left []string
	for _, r := range remarks {
		if r.count > 0 {
			left = append(left, draw.Count(r.count, "tab")+" "+r.text)
		}
	}
	switch {
	case err != nil:
		v.env.Status.Fail(err)
	case left != nil:
		v.env.Status.Warn(done + "; " + status.Reworded(strings.Join(left, "; ")))
	default:
		v.env.Status.Succeed(done)
	}
}
