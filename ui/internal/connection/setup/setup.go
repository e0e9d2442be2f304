// Package setup leads from a cockpit without the user's own browser to one with it. It offers the set-up, or to start
// the browser, and connects once the extension has.
package setup

import (
	"cmp"
	"context"
	"slices"
	"time"

	"cic/session/builtin"
	"cic/ui/internal/connection/link"
	"cic/ui/internal/core/action"
	"cic/ui/internal/core/view"
)

const (
	chromeBridge = "chrome"
	// lookInterval is the pause between two looks for the extension. There are none unless it is being waited for.
	lookInterval = 500 * time.Millisecond
)

// machine is how the user's browsers stand at one moment.
type machine struct {
	// browsers are those that could start the host, the last used first. obstacle says why another could not.
	browsers []builtin.Registration
	obstacle string
	// connected names a browser for each profile whose extension is connected, and wasConnected is set if one ever was.
	connected    []string
	wasConnected bool
}

func inspect(ctx context.Context, cfg builtin.Config) machine {
	m := machine{connected: builtin.Connected(ctx, cfg), wasConnected: builtin.HasConnected(cfg)}
	for _, b := range builtin.Registrations(cfg) {
		if b.Obstacle == "" {
			m.browsers = append(m.browsers, b)
		} else {
			m.obstacle = cmp.Or(m.obstacle, "cic cannot drive "+b.Browser+": "+b.Obstacle)
		}
	}
	slices.SortStableFunc(m.browsers, func(a, b builtin.Registration) int { return b.LastUsed.Compare(a.LastUsed) })
	return m
}

// closed lists the browsers that may need nothing but to be started.
func (m machine) closed() []builtin.Registration {
	return slices.DeleteFunc(slices.Clone(m.browsers), func(b builtin.Registration) bool {
		startable := b.Registered && b.Startable && !b.Running
		return !m.wasConnected || !startable
	})
}

// isClear reports whether the browser of the offer is the only one, or the only one that is open.
func (m machine) isClear() bool {
	closed := m.closed()
	offerIsFirstChoice := len(closed) == 0 || closed[0] == m.browsers[0]
	othersRun := slices.ContainsFunc(m.browsers[1:], func(b builtin.Registration) bool { return b.Running })
	isOnlyOpen := !othersRun && (m.browsers[0].Running || len(closed) == 1)
	return offerIsFirstChoice && (len(m.browsers) == 1 || isOnlyOpen)
}

// offer says what the set-up key would do. It is empty if there is nothing to offer.
func (m machine) offer() string {
	switch closed := m.closed(); {
	case len(m.connected) > 0 || len(m.browsers) == 0:
		return ""
	case len(closed) > 0 && closed[0] == m.browsers[0]:
		return closed[0].Browser + " is closed. Press {setup} to start it."
	case m.wasConnected:
		return "cic's extension is not connected. Press {setup} to set it up again."
	}
	return "Your tabs are listed, but " + m.browsers[0].Browser + " is not connected yet. Press {setup} to connect it."
}

// Setup is the offer, and the set-up that follows it.
type Setup struct {
	env view.Env
	cfg builtin.Config
	// fallback is the bridge that was taken for want of the user's browser, or empty.
	fallback string

	seen machine
	// looked is set once seen has been filled, and looking while a look is due or under way.
	looked, looking bool
	// served is set once the chrome bridge has worked. From then on the link waits for that same browser, because
	// the next may be signed in as someone else.
	served bool
	// progress is the last set-up or start that the user asked for.
	progress *progress
	// setUpDone is called once a set-up has led to a connection.
	setUpDone func()
}

// New starts nothing. With a zero cfg, nothing is offered.
func New(env view.Env, cfg builtin.Config, firstBridge string, fellThrough bool, setUpDone func()) *Setup {
	s := &Setup{env: env, cfg: cfg, setUpDone: setUpDone}
	if fellThrough {
		s.fallback = firstBridge
	}
	return s
}

// Actions is the key that takes the offer up, and that works without one too.
func (s *Setup) Actions() []action.Action {
	return action.Section(action.Everywhere, action.Action{
		ID: "setup", Keys: action.Keys("I"), Label: "Set up your own browser, or start it", Scope: view.NotTyping, Run: s.ask,
		Disabled: func() string {
			return action.Unless(s.cfg.StateDir != "", "the config gives the name chrome to another bridge")
		},
	})
}

// Offer is for the status line, and is empty if there is none. It takes no key, so a tape plays the same beside it.
func (s *Setup) Offer() string {
	l := s.env.Link
	state, _ := l.State()
	unusedFallback := l.Name() == s.fallback && state != link.Connecting && len(l.Group()) == 0
	canStart := slices.ContainsFunc(s.seen.browsers, func(b builtin.Registration) bool { return b.Startable })
	idleOnFallback := unusedFallback && canStart && !s.env.Display.Recording
	if s.env.Overlays.Top() != nil || !s.chromeIs(link.Down) && !idleOnFallback {
		return ""
	}
	return s.env.Say(s.seen.offer())
}

func (s *Setup) chromeIs(wanted link.State) bool {
	state, _ := s.env.Link.State()
	return s.env.Link.Name() == chromeBridge && state == wanted
}

func (s *Setup) waiting() bool { return s.progress != nil && s.env.Overlays.Holds(s.progress) }

// Update runs after every message. It looks at the browsers for as long as the cockpit waits for one.
func (s *Setup) Update() {
	s.served = s.served || s.chromeIs(link.Ready)
	unconnected := s.waiting() || s.chromeIs(link.Down) || s.env.Link.Idle()
	wanted := unconnected || s.fallback != "" && !s.looked
	if s.looking || !wanted || s.cfg.StateDir == "" {
		return
	}
	s.looking = true
	s.look(func() { s.env.Loop.After(lookInterval, func() { s.looking = false }) })
}

// look reads how things stand, in the background, and calls then in Update.
func (s *Setup) look(then func()) {
	s.env.Loop.Spawn(func() func() {
		now := inspect(s.env.Loop.Context(), s.cfg)
		return func() {
			s.notice(now)
			then()
		}
	})
}

// notice connects to a browser that has just come, if the cockpit was waiting for one.
func (s *Setup) notice(now machine) {
	arrived := len(now.connected) > len(s.seen.connected)
	s.seen, s.looked = now, true
	neverServed := s.chromeIs(link.Down) && !s.served
	if arrived && (s.waiting() || s.env.Link.Idle() || neverServed) {
		s.connect()
	}
}

func (s *Setup) connect() {
	if s.waiting() && s.progress.setsUp {
		s.setUpDone()
	}
	s.env.Overlays.Dismiss(s.progress)
	if !s.chromeIs(link.Ready) && !s.chromeIs(link.Held) {
		s.env.Link.Connect(chromeBridge)
	}
	if len(s.seen.connected) > 1 {
		s.env.Status.Succeed(s.env.Say("Several browsers are connected. {browser} chooses among them."))
		return
	}
	s.env.Status.Succeed("Connected to " + s.seen.connected[0] + s.env.Say(". {adopt} adopts one of its tabs, and {open} opens a new one."))
}
