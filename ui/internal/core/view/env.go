package view

import (
	"cic/ui/internal/connection/link"
	"cic/ui/internal/core/action"
	"cic/ui/internal/core/loop"
	"cic/ui/internal/core/status"
	"cic/ui/internal/display/draw"
	"cic/ui/internal/display/picture"
	"cic/ui/internal/display/probe"
	"cic/ui/internal/display/terminal"
	"cic/ui/internal/display/theme"
	"cic/ui/internal/widgets/overlay"
)

// Env is the services that views share. Each keeps its own state.
type Env struct {
	Loop     *loop.Loop
	Link     *link.Link
	Panes    *Manager
	Overlays *overlay.Stack
	Status   *status.Line
	Actions  *action.Table
	Display  *Display
	Screen   *terminal.Screen
	Getenv   func(string) string
}

// Say fills in the key of each {action-id}.
func (e Env) Say(text string) string { return e.Actions.Say(text) }

// Run runs an action, or says why it cannot run.
func (e Env) Run(a action.Action) {
	if reason := a.Reason(); reason != "" {
		e.Status.Warn(a.Label + ": " + reason)
		return
	}
	a.Run()
}

// Display is how things are shown, in every view.
type Display struct {
	Theme    *theme.Theme
	Probe    probe.Probe
	Terminal picture.Terminal
	FullURLs bool
	// Recording is set while any recorder takes the screen. Unmasked then shows the tabs outside the group all the same.
	Recording, Unmasked bool
	// Filming is set while a recorder shows the browser too.
	Filming bool

	// pictured says that a picture was on screen a moment ago.
	pictured bool
}

// Masked reports whether the tabs outside the group must be hidden.
func (d *Display) Masked() bool { return d.Recording && !d.Unmasked }

// Frame is a space of that size to draw in.
func (d *Display) Frame(width, height int) draw.Frame {
	return draw.Frame{Theme: d.Theme, W: width, H: height, FullURLs: d.FullURLs, Masked: d.Masked(), Links: !d.Recording}
}
