package bridges

import (
	"context"
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"

	"cic/session/browser"
	"cic/session/guard"
	"cic/session/schema"
	"cic/ui/internal/core/action"
	"cic/ui/internal/core/view"
	"cic/ui/internal/widgets/overlay"
)

// Guard is the cockpit's side of the guard: the pause, the questions of rules that ask, and the calls of other clients.
type Guard struct {
	env    view.Env
	home   guard.Home
	paused bool
	// stopped names the agents that Cancel on the debugging bar has paused.
	stopped []string
}

// NewGuard follows nothing until Watch is called.
func NewGuard(env view.Env, home guard.Home) *Guard { return &Guard{env: env, home: home} }

// Actions are the keys for the guard.
func (g *Guard) Actions() []action.Action {
	return action.Section(action.Everywhere,
		action.Action{ID: "pause", Keys: action.Keys("P"), Label: "Pause or resume every cic client", Scope: view.NotTyping, Run: g.togglePause},
		action.Action{ID: "resume-client", Label: "Resume an agent that Cancel in the browser has paused", Scope: view.NotTyping, Run: g.askWhomToResume,
			Disabled: func() string { return action.Unless(len(g.stopped) > 0, "no agent is paused by itself") }})
}

// Paused reports whether every client's calls are refused.
func (g *Guard) Paused() bool { return g.paused }

// Watch follows the pause, takes the questions of rules that ask, and passes other clients' calls to logOthers.
func (g *Guard) Watch(logOthers func([]guard.Entry)) {
	work := g.env.Loop
	follow := func(failure string, run func() error) {
		work.Go(func() {
			if err := run(); err != nil {
				work.Post(func() { g.env.Status.Warn(failure + ": " + err.Error()) })
			}
		})
	}
	follow("other clients' calls cannot be shown", func() error {
		var entries []guard.Entry
		var wasStopped []string
		wasPaused := false
		return g.home.ReadAudit(true).Follow(work.Context(), func(entry guard.Entry) {
			if entry.PID != os.Getpid() {
				entries = append(entries, entry)
			}
		}, func() {
			stopped := slices.DeleteFunc(g.home.PausedGroups(), func(group string) bool { return group == guard.SharedGroup })
			if paused, fresh := g.home.Paused(), entries; paused != wasPaused || fresh != nil || !slices.Equal(stopped, wasStopped) {
				wasPaused, wasStopped, entries = paused, stopped, nil
				work.Post(func() {
					g.stopped = stopped
					g.setPaused(paused)
					logOthers(fresh)
				})
			}
		})
	})
	follow("rules that ask will deny, because questions cannot reach this cockpit", func() error {
		return g.home.AnswerQuestions(work.Context(), g.decide)
	})
}

// decide puts a question on screen and waits, in the background, for the answer.
func (g *Guard) decide(ctx context.Context, q guard.Question) guard.Answer {
	answers := make(chan guard.Answer, 1)
	answer := func(a guard.Answer) func() { return func() { answers <- a } }
	where := ""
	if q.Site != "" {
		where = " on " + q.Site
	}
	arguments := ""
	members, _ := schema.Members(q.Arguments)
	for _, member := range members {
		arguments += "\n" + guard.Line(member.Key+": "+schema.Plain(member.Value))
	}
	menu := &overlay.Menu{
		Title: "Allow this call?", Cancel: answer(guard.Deny),
		Message: fmt.Sprintf("%s wants to call %s%s.\nAsked by %s.\n%s", q.Client, q.Tool, where, q.Rule, arguments),
		// The box may appear in a pause of typing, so no letter or editing key allows anything.
		Choices: []overlay.Choice{
			{Key: "ctrl+n", Label: "Deny", Run: answer(guard.Deny)},
			{Key: "ctrl+y", Label: "Allow once", Run: answer(guard.AllowOnce)},
			{Key: "ctrl+t", Label: "Allow such calls until this client disconnects", Run: answer(guard.AllowForNow)},
		},
		ArrowsOnly: true,
	}
	g.env.Loop.Post(func() { g.env.Overlays.PushWhenIdle(menu, false) })
	select {
	case a := <-answers:
		return a
	case <-ctx.Done():
		g.env.Loop.Post(func() { g.env.Overlays.Dismiss(menu) })
		return guard.Deny
	}
}

func (g *Guard) setPaused(paused bool) {
	if g.paused != paused { // so that the views learn of it, or catch up
		g.env.Link.Notices().Add(browser.TabsChanged, browser.PageChanged, browser.PageToolsChanged)
	}
	g.paused = paused
}

func (g *Guard) togglePause() {
	change := g.home.Pause
	if g.paused {
		change = func() error { return errors.Join(g.home.Resume(""), g.home.Resume(guard.SharedGroup)) }
	}
	if err := change(); err != nil {
		g.env.Status.Warn(err.Error())
		return
	}
	g.setPaused(!g.paused)
	if g.paused {
		g.env.Status.Inform(g.env.Say("Paused: every cic client's calls are refused. {pause} resumes."))
	} else {
		g.env.Status.Succeed("Resumed")
	}
}

// Reminder is for the status line, and is empty unless an agent is paused by itself.
func (g *Guard) Reminder() string {
	if len(g.stopped) == 0 || g.paused {
		return ""
	}
	return "Cancel in the browser has paused " + strings.Join(g.stopped, ", ") + g.env.Say(". To resume, press {palette} and type resume.")
}

func (g *Guard) askWhomToResume() {
	var items []overlay.Item
	for _, name := range g.stopped {
		items = append(items, overlay.Item{Label: guard.Line(name), Run: func() { g.env.Link.Report(g.home.Resume(name), "Resumed "+name) }})
	}
	g.env.Overlays.Push(overlay.NewPicker("Resume", items))
}
