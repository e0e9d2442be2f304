package tabs

import (
	"time"

	"cic/session/browser"
	"cic/ui/internal/connection/hosts"
	"cic/ui/internal/core/view"
)

// arrivalLimit is how long a connected bridge may take to list a tab that it has been handed.
const arrivalLimit = 5 * time.Second

// arrivals shows a page as soon as it can: one that the command line names, or that a person hands over in the browser.
type arrivals struct {
	env view.Env
	// tab is the one to show once the group has it, or 0. timed is set while its limit runs.
	tab   int64
	timed bool
	// opening is a page to open once the bridge is connected, and showOpened says to show that too.
	opening    *browser.Action
	showOpened bool
}

// show brings up a tab of that host's browser, whose bridge it takes if the present one has no tab to lose.
func (a *arrivals) show(host *hosts.Host, tab int64) {
	l := a.env.Link
	if l.Name() != host.Bridge() && len(l.Group()) > 0 {
		a.env.Status.Warn(a.env.Say("That tab is on the " + host.Bridge() + " bridge. {bridge} switches to it."))
		return
	}
	if l.Name() != host.Bridge() || l.Idle() {
		l.Connect(host.Bridge())
	}
	a.tab, a.timed = tab, false
}

func (a *arrivals) cannotOpen() string {
	if a.env.Link.Idle() {
		return ""
	}
	return a.env.Link.Needs(browser.NewTab)()
}

// open starts an idle bridge, since the user has now asked for a page.
func (a *arrivals) open(action browser.Action) {
	a.opening = &action
	if a.env.Link.Idle() {
		a.env.Link.Connect(a.env.Link.Name())
	}
}

func (a *arrivals) update() {
	env := a.env
	if a.opening != nil {
		a.open(*a.opening)
	}
	if env.Link.NeedsBridge() != "" {
		return
	}
	if action := a.opening; action != nil {
		a.opening = nil
		a.openTab(*action, false, "")
	}
	switch _, arrived := env.Link.Group().Find(a.tab); {
	case a.tab == 0:
	case !arrived && !a.timed:
		a.giveUpLater(a.tab)
	case arrived && env.Overlays.Top() == nil: // what is being typed must not go to another page
		env.Link.MakeCurrent(a.tab)
		env.Panes.Show(view.Page, view.PagePane)
		a.tab, a.timed = 0, false
	}
}

func (a *arrivals) giveUpLater(tab int64) {
	env := a.env
	a.timed = true
	env.Loop.After(arrivalLimit, func() {
		if _, arrived := env.Link.Group().Find(tab); a.tab == tab && !arrived {
			a.tab, a.timed = 0, false
			env.Status.Warn(env.Say("That tab has not come to this browser's group. If it is in another profile, {browser} chooses that."))
		}
	})
}
