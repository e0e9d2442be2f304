package view

import (
	uv "github.com/charmbracelet/ultraviolet"

	"cic/ui/internal/display/picture"
	"cic/ui/internal/display/probe"
)

// AskTerminal asks what the terminal can show. The display follows as the answers come.
func (e Env) AskTerminal() {
	e.Display.Probe.Ask, e.Display.Probe.AskTmux, e.Display.Probe.Getenv = e.Screen.Ask, e.askTmux, e.Getenv
	e.Display.Probe.Start()
}

// TakeAnswer notes something that the terminal has said.
func (e Env) TakeAnswer(answer uv.Event) {
	if _, returned := answer.(uv.FocusEvent); returned && e.Display.Terminal.InTmux {
		e.Screen.Repaint() // tmux passes on no picture while its pane is out of sight
		e.askTmux()
	}
	e.Display.Probe.Take(answer)
	// tmux may pass a colour on after its own last answer, so each one counts.
	e.Display.Theme.Adapt(e.Display.Probe.Palette)
	e.followTerminal()
}

// Resize gives the screen its new size. The font may have changed with it, or tmux may have moved to another terminal.
func (e Env) Resize(columns, rows int) {
	e.Display.Probe.SetCell(e.Screen.Resize(columns, rows))
	e.followTerminal()
	if e.Display.Probe.Answered {
		e.AskTerminal()
	}
}

func (e Env) askTmux() {
	e.Loop.Spawn(func() func() {
		told := probe.AskTmux(e.Loop.Context(), e.Getenv)
		return func() {
			e.Display.Probe.Tmux, e.Display.Probe.AskedTmux = told, true
			e.followTerminal()
		}
	})
}

func (e Env) followTerminal() { e.Display.Terminal = picture.Choose(e.Display.Probe.Facts, e.Getenv) }
