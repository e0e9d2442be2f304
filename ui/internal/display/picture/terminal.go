package picture

import (
	"cmp"
	"fmt"
	"image"
	"slices"
	"strings"

	"cic/ui/internal/display/probe"
)

// The ways to draw, as CIC_IMAGES names them.
const (
	Blocks = "blocks"
	Kitty  = "kitty"
	ITerm2 = "iterm2"
	Sixel  = "sixel"
)

// Terminal is what a terminal can show.
type Terminal struct {
	Protocol string
	// InTmux says that the pictures pass through tmux.
	InTmux bool
	// Advice says, for Blocks, how to get real pixels, if a way is known.
	Advice string
	// Colours is 0, 256 or 1<<24.
	Colours int
	// cell is zero if the terminal does not tell, and so are its limits for a sixel.
	cell, sixelSize image.Point
	sixelColours    int
	// light turns the shades round that stand in for colours.
	light bool
}

// Cell is the size of a cell in pixels, or the usual one.
func (t Terminal) Cell() image.Point { return cmp.Or(t.cell, image.Pt(10, 20)) }

// Pixels is the most that are worth having for a picture in so many cells.
func (t Terminal) Pixels(cells Size) image.Point {
	cell := t.Cell()
	if t.Protocol == Blocks {
		cell = image.Pt(3, 6) // more than the two that a cell shows, since the browser scales coarsely
	}
	cells = t.usable(cells)
	return image.Pt(cells.W*cell.X, cells.H*cell.Y)
}

// usable is as much of a space as the protocol can fill.
func (t Terminal) usable(space Size) Size {
	switch limit := t.sixelSize; {
	case t.usesPlaceholders():
		return Size{min(space.W, mostPlaceholders), min(space.H, mostPlaceholders)}
	case t.Protocol == Sixel && limit.X > 0 && limit.Y > 0:
		return Size{min(space.W, max(1, limit.X/t.Cell().X)), min(space.H, max(1, limit.Y/t.Cell().Y))}
	}
	return space
}

// Choose picks the best way to draw that the terminal has told of, or the one that CIC_IMAGES names.
func Choose(facts probe.Facts, getenv func(string) string) Terminal {
	t := Terminal{Protocol: Blocks, Colours: 256, cell: facts.Cell, sixelSize: facts.SixelSize, sixelColours: facts.SixelColours}
	t.light = facts.Palette.Light()
	// Every terminal that is new enough to tell its name takes true colour, though ssh does not pass COLORTERM on.
	depth := getenv("COLORTERM")
	declared, modern := depth == "truecolor" || depth == "24bit", facts.Name != "" || getenv("WT_SESSION") != ""
	if declared || modern {
		t.Colours = 1 << 24
	}
	if getenv("NO_COLOR") != "" {
		t.Colours = 0
	}
	chosen := strings.ToLower(getenv("CIC_IMAGES"))
	if !slices.Contains([]string{Blocks, Kitty, ITerm2, Sixel}, chosen) {
		chosen = ""
	}
	switch {
	case chosen == Blocks, !facts.Answered && getenv("TMUX") != "", facts.InTmux() && !facts.AskedTmux:
	case facts.InTmux():
		t.InTmux = true
		t.chooseInTmux(facts, chosen)
	case chosen != "":
		t.Protocol = chosen
	// These two take the browser's own JPEG, and have no question for that.
	case strings.HasPrefix(facts.Name, "iTerm2") || strings.HasPrefix(facts.Name, "WezTerm"):
		t.Protocol = ITerm2
	case facts.Kitty:
		t.Protocol = Kitty
	case facts.Sixel && t.cell.X > 0:
		t.Protocol = Sixel
	}
	return t
}

func (t *Terminal) chooseInTmux(facts probe.Facts, chosen string) {
	tmux := facts.Tmux
	if tmux == nil { // so only the user can know
		if chosen == Kitty || chosen == Sixel && facts.Sixel {
			t.Protocol = chosen
		} else {
			t.Advice = "For real pixels, try CIC_IMAGES=kitty or sixel"
		}
		return
	}
	t.cell = cmp.Or(tmux.Cell, t.cell)
	if strings.HasPrefix(tmux.Outer, "XTerm") { // which draws nothing of a larger one, and tmux does not pass its limit on
		t.sixelSize = image.Pt(1000, 1000)
	}
	var major, minor int
	_, err := fmt.Sscanf(tmux.Outer, "kitty(%d.%d", &major, &minor)
	lacksPlaceholders := err == nil && major == 0 && minor < 28
	speaksKitty := strings.Contains(tmux.Outer, "kitty") || strings.Contains(tmux.Outer, "ghostty")
	wantsKitty, wantsSixel := chosen == Kitty || chosen == "" && speaksKitty, chosen == Sixel || tmux.Sixel && tmux.Cell.X > 0
	switch {
	case wantsKitty && !tmux.Passthrough:
		t.Advice = "For real pixels, run: tmux set -g allow-passthrough on"
	case wantsKitty && lacksPlaceholders:
		t.Advice = "For real pixels in tmux, use kitty 0.28 or later"
	case wantsKitty:
		t.Protocol = Kitty
	case wantsSixel && facts.Sixel:
		t.Protocol = Sixel
	case wantsSixel || chosen == ITerm2:
		t.Advice = "For real pixels, use tmux 3.4 or later, with sixel"
	}
}
