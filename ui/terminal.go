package ui

import (
	"context"
	"os"

	"cic/ui/internal/display/picture"
	"cic/ui/internal/display/probe"
	"cic/ui/internal/display/terminal"
)

// Terminal is what a terminal can show.
type Terminal struct {
	picture.Terminal
	// Background is "light" or "dark", or empty if the terminal does not tell.
	Background string
}

func describe(facts probe.Facts, getenv func(string) string) Terminal {
	t := Terminal{Terminal: picture.Choose(facts, getenv)}
	if facts.Palette.Light() {
		t.Background = "light"
	} else if facts.Palette.Background != nil {
		t.Background = "dark"
	}
	return t
}

// AskTerminal asks the process's terminal, if it has one, as the cockpit would. It waits for the answers.
func AskTerminal() Terminal {
	screen := terminal.NewScreen(os.Stdout)
	p := probe.Probe{Ask: screen.Ask, Getenv: os.Getenv}
	p.AskTmux = func() { p.Tmux, p.AskedTmux = probe.AskTmux(context.Background(), os.Getenv), true }
	screen.Exchange(p.Start, p.Take)
	return describe(p.Facts, os.Getenv)
}
