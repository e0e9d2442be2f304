package setup

import (
	"cmp"
	"errors"
	"strconv"
	"strings"

	"cic/session/builtin"
	"cic/ui/internal/connection/link"
	"cic/ui/internal/desktop/clip"
	"cic/ui/internal/widgets/overlay"
)

const (
	title   = "Connect your own browser"
	preface = "cic drives your browser through a small extension, and controls only the tabs that you give it.\n\n" +
		"Setting up registers cic with your browsers, opens the one that you choose and copies the extension's path. " +
		"`cic setup --remove` undoes it."
	// mostChoices is how many there are digits for.
	mostChoices = 9
)

// ask takes up the offer on screen, if that can mean only one browser. Otherwise it opens the menu, and nothing is changed
// until the user has chosen.
func (s *Setup) ask() {
	offered := s.Offer()
	s.look(func() {
		choices := s.choices()
		if offered != "" && offered == s.Offer() && s.seen.isClear() {
			choices[0].Run()
			return
		}
		if len(choices) == 0 {
			s.env.Status.Warn(cmp.Or(s.seen.obstacle, "no Chrome, Chromium, Edge or Brave was found; install one first"))
			return
		}
		if s.env.Overlays.Top() == nil {
			s.env.Overlays.Push(&overlay.Menu{Title: title, Message: preface, Choices: choices})
		}
	})
}

// choices has the likeliest first.
func (s *Setup) choices() (choices []overlay.Choice) {
	add := func(label string, run func()) {
		if len(choices) < mostChoices {
			choices = append(choices, overlay.Choice{Key: strconv.Itoa(len(choices) + 1), Label: label, Run: run})
		}
	}
	if connected := s.seen.connected; len(connected) > 0 && !s.chromeIs(link.Ready) {
		add("Use "+strings.Join(connected, ", "), func() { s.env.Link.Connect(chromeBridge) })
	}
	for _, b := range s.seen.closed() {
		add("Start "+b.Browser, func() { s.start(b.Browser) })
	}
	for _, b := range s.seen.browsers {
		add("Set up "+b.Browser, func() { s.setUp(b.Browser) })
	}
	return choices
}

func (s *Setup) show(p *progress) *progress {
	s.progress = p
	s.env.Overlays.Push(p)
	return p
}

// open starts the browser in the background, and adds the outcome to the progress.
func (s *Setup) open(p *progress, browser string, forSetup bool, done string) {
	s.env.Loop.Spawn(func() func() {
		err := builtin.StartBrowser(s.cfg, browser, forSetup)
		return func() { p.report(done, err) }
	})
}

func (s *Setup) start(browser string) {
	p := s.show(&progress{
		advice: "If nothing happens, this profile has no cic extension, or it is turned off.",
		keys:   []overlay.Choice{{Key: "s", Label: "set it up", Run: func() { s.setUpInstead(browser) }}},
	})
	s.open(p, browser, false, "Started "+browser)
}

func (s *Setup) setUpInstead(browser string) {
	s.env.Overlays.Dismiss(s.progress)
	s.setUp(browser)
}

func (s *Setup) setUp(browser string) {
	copyPath := func() { clip.Copy(s.env, builtin.ExtensionDir(s.cfg), "the extension's path") }
	p := s.show(&progress{setsUp: true, advice: builtin.SetupSteps(s.cfg), keys: []overlay.Choice{{Key: "c", Label: "copy the path again", Run: copyPath}}})
	s.env.Loop.Spawn(func() func() {
		err := builtin.Setup(s.cfg)
		// The failure may be another browser's.
		var now builtin.Registration
		for _, b := range builtin.Registrations(s.cfg) {
			if b.Browser == browser {
				now = b
			}
		}
		return func() {
			if err != nil && !now.Registered {
				s.env.Overlays.Dismiss(p)
				s.env.Status.Warn(browser + " was not set up: " + err.Error())
				return
			}
			p.report("Registered cic with "+browser+", which `cic setup --remove` undoes", nil)
			if now.Policy != "" {
				p.report("", errors.New(now.Policy))
			}
			copyPath()
			s.open(p, browser, true, "Opened these steps in "+browser)
		}
	})
}
