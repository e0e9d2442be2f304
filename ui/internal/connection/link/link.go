// Package link is the cockpit's connection to a bridge: its state, its group and current tab, and the jobs that run on
// it. It draws nothing. Its methods are for Update, unless they say otherwise.
package link

import (
	"context"
	"io"
	"regexp"
	"slices"
	"sync/atomic"
	"time"

	"cic/adopt"
	"cic/session"
	"cic/session/browser"
	"cic/ui/internal/core/action"
	"cic/ui/internal/core/loop"
	"cic/ui/internal/core/status"
)

const leaveTimeout = 3 * time.Second

// Conn is an open session, behind whatever layers its calls must pass.
type Conn interface {
	session.Caller
	Tools(context.Context) ([]session.Tool, error)
	Server() session.Server
	Done() <-chan struct{}
	Err() error
	Close() error
}

// State is how the connection stands.
type State int

// The states.
const (
	Connecting State = iota
	Ready
	// Held follows an unknown outcome: reading goes on, and actions wait for the user to reconnect.
	Held
	// NoBrowser is a bridge that runs but reaches no browser.
	NoBrowser
	Down
	// Idle is a bridge that will be started only when the user asks.
	Idle
)

// Options are what a link needs from the rest of the cockpit.
type Options struct {
	Loop    *loop.Loop
	Status  *status.Line
	Actions *action.Table
	// Dial opens a bridge by name, in the background.
	Dial func(ctx context.Context, bridge string, stderr io.Writer, toolsChanged func()) (Conn, error)
	// Returning is called in the background once a bridge is open. Its function, which may be nil, tells later whether the
	// same browser is back.
	Returning func(bridge string) func(context.Context) bool
	// Record is the layer that logs calls.
	Record func(session.Caller) session.Caller
	// Stderr gives the writer for a new child's stderr.
	Stderr func() io.Writer
	// Trace takes the raw messages, in the background.
	Trace         func(sent bool, message []byte)
	AdoptInterval time.Duration
	// TabUsed is called in the background. It may be nil.
	TabUsed func(bridge string, tab browser.Tab, among browser.Group)
}

// Link lasts as long as the cockpit. Reconnecting replaces the connection inside it.
type Link struct {
	// Elements returns those of the last page read, by any route. It is never nil.
	Elements func() []browser.Element

	options Options
	now     *connection
	tools   []session.Tool
	group   browser.Group
	// current is the id of the current tab, and previous that of the one before.
	current, previous int64
	// opened is a tab that the current one has just opened, or 0.
	opened      int64
	subscribers []func(Event)
	uses        uses
}

// connection is one attempt to use a bridge, from dialling to its end.
type connection struct {
	name  string
	state State
	// err says why the connection is held or down, and readErr why the group could not be read.
	err, readErr error
	server       session.Server

	conn    Conn
	caller  session.Caller
	browser *browser.Browser
	adopter *adopt.Adopter
	// opened holds the tabs that the cockpit itself opened.
	opened   map[int64]bool
	jobs     Jobs
	progress atomic.Pointer[session.Progress]
	offers   Offers
	watch
	// reads numbers the readings of the group, and shownRead is the latest applied.
	reads     atomic.Int64
	shownRead int64
	// calling counts the calls under way that are no polls.
	calling     atomic.Int32
	reconnector reconnector
	looking     bool

	ctx    context.Context
	cancel context.CancelFunc
}

// New returns a link that is not yet connected.
func New(options Options) *Link {
	l := &Link{Elements: noElements, options: options}
	l.now = newConnection(l, "")
	return l
}

func newConnection(l *Link, name string) *connection {
	return &connection{name: name, browser: noBrowser(), opened: map[int64]bool{}, jobs: Jobs{link: l}, offers: Offers{link: l}, watch: watch{notices: newNotices()}}
}

func noBrowser() *browser.Browser { return browser.New(nil, []session.Tool{}) }

// Name is the bridge's.
func (l *Link) Name() string { return l.now.name }

// State says how the connection stands, and why if it is not ready.
func (l *Link) State() (State, error) { return l.now.state, l.now.err }

// Idle reports whether the bridge waits for the user to ask for it.
func (l *Link) Idle() bool { return l.now.state == Idle }

// Server is the bridge's own account of itself.
func (l *Link) Server() session.Server { return l.now.server }

// Browser is never nil. Background work must take it before it starts, because reconnecting replaces it.
func (l *Link) Browser() *browser.Browser { return l.now.browser }

// Caller sends a call as it is written.
func (l *Link) Caller() session.Caller { return l.now.caller }

// Adopter is nil until the bridge has listed its tools.
func (l *Link) Adopter() *adopt.Adopter { return l.now.adopter }

// Tools is what the bridge offers.
func (l *Link) Tools() []session.Tool { return l.tools }

// Context ends with the present connection.
func (l *Link) Context() context.Context { return l.now.ctx }

// Begin makes the first connection, or with wait only names its bridge.
func (l *Link) Begin(name string, wait bool) {
	if wait {
		l.now.name, l.now.state, l.now.ctx = name, Idle, l.options.Loop.Context()
	} else {
		l.Connect(name)
	}
}

// Connect replaces the connection. It never picks a bridge itself, because each may be signed in as someone else.
func (l *Link) Connect(name string) {
	old := l.now
	switching := name != old.name
	if switching {
		l.Tell(Event{Kind: Switching})
	}
	l.Jobs().Abandon()
	old.stopWatching()
	c := newConnection(l, name)
	c.ctx, c.cancel = context.WithCancel(l.options.Loop.Context())
	l.now = c
	switch {
	case old.cancel == nil:
	case switching:
		l.Elements, l.tools = noElements, nil
		l.Tell(Event{Kind: ToolsChanged})
		l.setGroup(nil)
		l.options.Loop.Spawn(func() func() {
			defer old.cancel()
			note := old.leave()
			return func() {
				l.options.Status.Warn(regexp.MustCompile(`The anchor tab \d+`).ReplaceAllString(note, "The empty tab that held the group"))
			}
		})
	default:
		c.adopter, c.reconnector = old.adopter, old.reconnector
		if old.browser.Grouped() {
			c.opened = old.opened
		}
		old.cancel()
	}
	l.Tell(Event{Kind: Restarted})
	l.options.Status.Clear()
	l.Spawn(func(context.Context) func() {
		err := c.serve(l)
		return func() { l.setState(Down, err) }
	})
}

// Leave tidies the anchor away as the cockpit ends, and returns a note if it had to stay.
func (l *Link) Leave() string { return l.now.leave() }

func (c *connection) leave() string {
	if c.adopter == nil {
		return ""
	}
	ctx, cancel := context.WithTimeout(c.ctx, leaveTimeout)
	defer cancel()
	return c.adopter.Leave(ctx)
}

// Spawn runs work in the background. The function that it returns runs in Update, unless the connection has been replaced.
func (l *Link) Spawn(work func(context.Context) (apply func())) {
	c := l.now
	l.options.Loop.Go(func() { l.post(c, work(c.ctx)) })
}

// post is for background work.
func (l *Link) post(c *connection, apply func()) {
	l.options.Loop.Post(func() {
		if l.now == c {
			apply()
		}
	})
}

// serve owns the connection from its start to its end, and returns why it ended.
func (c *connection) serve(l *Link) error {
	changed := make(chan struct{}, 1)
	conn, err := l.options.Dial(c.person(l).In(c.ctx), c.name, l.options.Stderr(), func() { loop.Wake(changed) })
	if err != nil {
		return err
	}
	defer conn.Close()
	tools, err := conn.Tools(c.ctx)
	if err != nil {
		return err
	}
	var back reconnector
	if l.options.Returning != nil {
		back.returned = l.options.Returning(c.name)
	}
	l.post(c, func() {
		c.reconnector = back
		c.conn, c.caller, c.server = conn, outcomeWatcher{l, c, l.options.Record(conn)}, conn.Server()
		c.setTools(l, tools)
		l.setState(Ready, nil)
	})
	for {
		select {
		case <-changed:
			l.post(c, l.ListTools)
		case <-conn.Done():
			return conn.Err()
		case <-c.ctx.Done():
			return c.ctx.Err()
		}
	}
}

// ListTools asks the bridge for its tools, resources and prompts again.
func (l *Link) ListTools() {
	conn := l.now.conn
	l.Spawn(func(ctx context.Context) func() {
		tools, err := conn.Tools(ctx)
		if err != nil {
			return func() { l.Fail(err) }
		}
		return func() { l.now.setTools(l, tools) }
	})
}

func (c *connection) setTools(l *Link, tools []session.Tool) {
	sameNames := slices.EqualFunc(tools, l.tools, func(a, b session.Tool) bool { return a.Name == b.Name })
	l.tools = tools
	if !sameNames || !c.browser.Recognised() {
		earlier := c.adopter
		c.browser = browser.For(c.conn, c.caller, append([]session.Tool{}, tools...))
		c.adopter = adopt.New(c.browser, l.options.AdoptInterval)
		if earlier != nil {
			c.adopter.Inherit(earlier.Anchor())
		}
		c.startWatching(l)
	}
	l.Tell(Event{Kind: ToolsChanged})
	c.offers.listCatalog()
}

func noElements() []browser.Element { return nil }
