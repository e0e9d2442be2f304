package tabs

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"cic/ui/internal/draw"
	"cic/ui/internal/hosts"
	"cic/ui/internal/overlay"
)

// chore is something that the user asked of the hosts. plan runs in Update when its turn comes, and returns the work
// for the background, or nil. That returns what Update then runs.
type chore struct {
	label string
	plan  func() (work func(context.Context) (apply func()))
}

// chores run one at a time, so that keys pressed in a row act in that order. They are no jobs of the link's, since they
// need no bridge.
type chores struct {
	v *View
	// queue begins with the one that is running, which cancel ends.
	queue  []chore
	cancel context.CancelFunc
}

func (c *chores) add(label string, plan func() func(context.Context) func()) {
	c.queue = append(c.queue, chore{label, plan})
	if len(c.queue) == 1 {
		c.start()
	}
}

func (c *chores) start() {
	if len(c.queue) == 0 {
		return
	}
	work := c.queue[0].plan()
	if work == nil {
		c.next()
		return
	}
	ctx, cancel := context.WithCancel(c.v.env.Loop.Context())
	c.cancel = cancel
	c.v.env.Loop.Spawn(func() func() {
		defer cancel()
		apply := work(ctx)
		return func() {
			apply()
			c.next()
		}
	})
}

func (c *chores) next() {
	c.queue = c.queue[1:]
	c.start()
}

func (c *chores) progress() string {
	if len(c.queue) == 0 {
		return ""
	}
	return draw.Spinner() + " " + c.queue[0].label + "…"
}

func (c *chores) abandon() bool {
	if len(c.queue) == 0 {
		return false
	}
	c.queue = c.queue[:1]
	c.cancel()
	return true
}

// share is the tabs of one profile among some chosen ones.
type share struct {
	host    *hosts.Host
	entries []*Entry
}

func (s share) ids() (ids []int64) {
	for _, entry := range s.entries {
		ids = append(ids, entry.ID)
	}
	return ids
}

// shares parts live tabs by their profiles.
func (v *View) shares(entries []*Entry) (shares []share) {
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
func (v *View) needsLive(entries ...*Entry) string {
	i := slices.IndexFunc(entries, func(entry *Entry) bool { return entry == nil || entry.Live() == nil })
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
func (v *View) nameOf(entries []*Entry) string {
	if len(entries) != 1 {
		return counted(len(entries), "tab")
	}
	name, _ := v.open.Describe(v.frame(), entries[0])
	return "“" + draw.Cut(name, 50) + "”"
}

// review asks before something is done to the tabs.
func (v *View) review(title, message string, entries []*Entry, yes string, run func()) *overlay.Review {
	return &overlay.Review{Title: title, Message: message, Count: len(entries), Yes: yes, No: "No", Run: run, Row: func(f draw.Frame, i int) string {
		name, address := v.open.Describe(f, entries[i])
		return columns(f, f.W, name, address, v.open.tags(f, entries[i]))
	}}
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
			left = append(left, counted(r.count, "tab")+" "+r.text)
		}
	}
	switch {
	case err != nil:
		v.env.Status.Fail(err)
	case left != nil:
		v.env.Status.Warn(done + "; " + strings.Join(left, "; "))
	default:
		v.env.Status.Succeed(done)
	}
}
