// Package tools holds the built-in bridge's tools: their table, their arguments and their replies.
package tools

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"path/filepath"
	"strings"
	"time"

	"cic/session/builtin/internal/alltabs"
	"cic/session/builtin/internal/chrome"
	"cic/session/builtin/internal/consent"
	"cic/session/builtin/internal/groups"
	"cic/session/builtin/internal/page"
	"cic/session/guard"
	"cic/session/handover"
	"cic/session/internal/jsontext"
	"cic/session/internal/target"
)

// callLimit bounds every tool that states no limit of its own.
const callLimit = 30 * time.Second

// Runner runs tools on one browser profile.
type Runner struct {
	link        *chrome.Link
	groups      *groups.Groups
	pages       *page.Pool
	allTabs     *alltabs.Manager
	consent     *consent.Consent
	actions     lastActions
	uses        lastUses
	stateDir    string
	screenshots screenshotStore
	recordings  recordings
	readings    lastReadings
	subscribers subscribers
}

// NewRunner is called before the link runs.
func NewRunner(link *chrome.Link, hello chrome.Hello, stateDir string) *Runner {
	r := &Runner{link: link, stateDir: stateDir, recordings: recordings{byGroup: map[string]recording{}}, actions: lastActions{byTab: map[int]handover.Action{}}}
	r.groups = groups.New(link, hello.Session.Clients, r.groupsArranged, func(tab int) { r.pages.Release(tab) })
	r.allTabs = alltabs.New(link, hello, r.groups, filepath.Join(stateDir, "undo"), r.openTabsChanged)
	r.pages, r.allTabs.Scrub = page.NewPool(link, hello, r.pageChanged), func(record json.RawMessage) json.RawMessage { return r.Scrub(consent.Peer{}, record) }
	r.consent = consent.New(consent.Options{
		Link: link, Hello: hello, Groups: r.groups, AllTabs: r.allTabs, Pages: r.pages, StateDir: stateDir, LastAction: r.actions.of, Changed: r.handoversChanged,
	})
	return r
}

// Handle takes in an event of the browser.
func (r *Runner) Handle(event chrome.Event) {
	r.consent.Handle(event)
	if strings.HasPrefix(event.Name, "tabs.") {
		r.groups.Handle(event)
		r.tabChanged(event)
	}
	if strings.HasPrefix(event.Name, "tab") || strings.HasPrefix(event.Name, "windows.") {
		r.allTabs.Handle(event)
	}
	if !r.regroupsInPlace(event) {
		r.pages.Handle(event)
	}
}

// regroupsInPlace reports whether a tab that is adopted in place has changed its group, which does not end control.
func (r *Runner) regroupsInPlace(event chrome.Event) bool {
	if event.Name != "tabs.onUpdated" {
		return false
	}
	var id int
	var change struct{ GroupID *int }
	event.Decode(&id, &change)
	return change.GroupID != nil && r.groups.AdoptionOf(id).InPlace
}

// Start does the runner's own work until ctx ends. It is for the one host that has the profile's socket.
func (r *Runner) Start(ctx context.Context) {
	go r.consent.Start(ctx)
	r.allTabs.Start(ctx)
}

// Join notes who is behind a connection, until leave is called.
func (r *Runner) Join(peer consent.Peer) (leave func()) { return r.consent.Join(peer) }

// Scrub takes all that has been typed and that the peer may not see out of an encoded result.
func (r *Runner) Scrub(peer consent.Peer, reply json.RawMessage) json.RawMessage {
	if typed := r.pages.Typed.Values(); !typed.Empty() {
		reply = jsontext.RewriteReply(reply, typed.ReplaceAll)
	}
	if answers := r.consent.Typed.Values(); !answers.Empty() && !peer.Cockpit {
		reply = jsontext.RewriteReply(reply, answers.ReplaceAll)
	}
	return reply
}

// withFilter gives a call's filter the same to hide.
func (r *Runner) withFilter(ctx context.Context, peer consent.Peer) context.Context {
	ctx = r.pages.Typed.In(ctx)
	if !peer.Cockpit {
		r.consent.Typed.AlsoIn(ctx)
	}
	return ctx
}

// Ungroup undoes the groups of all clients, and leaves their tabs open.
func (r *Runner) Ungroup(ctx context.Context) { r.groups.Dissolve(ctx) }

// Close removes the runner's temporary files.
func (r *Runner) Close() { r.screenshots.close() }

// Caller is the client on whose behalf a tool runs.
type Caller struct {
	consent.Peer
	// Client is the same for all connections of one reader of pages.
	Client string
	// Undecided says that the caller must select a browser before it can use one.
	Undecided  bool
	Browsers   Browsers
	Subscriber *Subscriber
}

// call is one run of a tool, and the reply that it builds.
type call struct {
	*Runner
	Caller
	result Result
	// info and tab are set once the call has named a tab of the caller's group.
	info chrome.Tab
	tab  *page.Tab
	// moved says that the call has changed the group, and navigated its own tab. The browser's events may not have told yet.
	moved, navigated bool
	// found holds what the call's targets stand for.
	found []target.Element
	// password says that the call's keys went into one.
	password bool
	// path is where the mouse clicked or dragged, and afterwards a JPEG that follows the action's text.
	path       []page.Point
	afterwards []byte
}

// Call runs a tool.
func (r *Runner) Call(ctx context.Context, caller Caller, name string, arguments json.RawMessage) Result {
	ctx, c := r.withFilter(ctx, caller.Peer), &call{Runner: r, Caller: caller}
	t, work, err := prepare(name, arguments)
	if err == nil {
		err = c.run(ctx, t, work)
	}
	if c.tab != nil && t.impact != reads && !c.Visitor {
		c.noteAction(name, arguments, err != nil)
	}
	if err != nil {
		c.fail(err)
	} else if !t.choosesBrowser {
		c.addNotes(ctx)
		c.addTrailer(ctx)
	}
	c.filterDialog(ctx)
	if c.navigated && c.tab != nil {
		go c.tab.GetReady()
	}
	return c.result
}

func (c *call) run(ctx context.Context, t *tool, work work) error {
	if c.Undecided && !t.choosesBrowser {
		return errors.New("multiple Chrome browsers are connected, or the one selected before is not. Pick one from list_connected_browsers with select_browser")
	}
	// The guard has refused this already, unless the client has none. A recording must know what to hide meanwhile.
	if t.name != "cic/findTyped" && c.consent.Paused(c.Group) {
		return guard.ErrPaused
	}
	if c.Visitor && !visitorMay(t) {
		return errOnlyWatches
	}
	if t.unlimited {
		return work(ctx, c)
	}
	tooSlow := fmt.Errorf("the call did not finish within %v", callLimit)
	ctx, cancel := context.WithTimeoutCause(ctx, callLimit, tooSlow)
	defer cancel()
	err := work(ctx, c)
	if err != nil && t.impact != reads && !errors.Is(err, page.ErrNotBegun) && errors.Is(context.Cause(ctx), tooSlow) {
		return fmt.Errorf("%w, and %w", tooSlow, page.ErrUncertain)
	}
	return err
}

// act runs an action and says what it did and what that caused. The action's text is used even if a dialog cut it short.
func (c *call) act(ctx context.Context, action func(context.Context) (string, error)) error {
	var text string
	effects, err := c.tab.Act(ctx, func(ctx context.Context) (err error) {
		text, err = action(ctx)
		return err
	})
	if _, failed := errors.AsType[*page.NavigationError](err); failed {
		return fmt.Errorf("%s\n%w", text, err)
	}
	if err == nil {
		c.tell(ctx, text, effects)
	}
	return err
}
