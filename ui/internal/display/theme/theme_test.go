package theme

import (
	"image/color"
	"strings"
	"testing"

	uv "github.com/charmbracelet/ultraviolet"
	"github.com/charmbracelet/x/ansi"
	"github.com/charmbracelet/x/vt"
)

// usual gives the text, the background and the 16 colours of terminals as they come, and of themes that many choose.
const usual = `xterm: 000000 ffffff 000000 cd0000 00cd00 cdcd00 0000ee cd00cd 00cdcd e5e5e5 7f7f7f ff0000 00ff00 ffff00 5c5cff ff00ff 00ffff ffffff
xterm reversed: ffffff 000000 000000 cd0000 00cd00 cdcd00 0000ee cd00cd 00cdcd e5e5e5 7f7f7f ff0000 00ff00 ffff00 5c5cff ff00ff 00ffff ffffff
kitty: dddddd 000000 000000 cc0403 19cb00 cecb00 0d73cc cb1ed1 0dcdcd dddddd 767676 f2201f 23fd00 fffd00 1a8fff fd28ff 14ffff ffffff
Apple's Terminal: 000000 ffffff 000000 990000 00a600 999900 0000b2 b200b2 00a6b2 bfbfbf 666666 e50000 00d900 e5e500 0000ff e500e5 00e5e5 e5e5e5
Windows Terminal: cccccc 0c0c0c 0c0c0c c50f1f 13a10e c19c00 0037da 881798 3a96dd cccccc 767676 e74856 16c60c f9f1a5 3b78ff b4009e 61d6d6 f2f2f2
Ubuntu: ffffff 300a24 2e3436 cc0000 4e9a06 c4a000 3465a4 75507b 06989a d3d7cf 555753 ef2929 8ae234 fce94f 729fcf ad7fa8 34e2e2 eeeeec
Solarized Dark: 839496 002b36 073642 dc322f 859900 b58900 268bd2 d33682 2aa198 eee8d5 002b36 cb4b16 586e75 657b83 839496 6c71c4 93a1a1 fdf6e3
Solarized Light: 657b83 fdf6e3 073642 dc322f 859900 b58900 268bd2 d33682 2aa198 eee8d5 002b36 cb4b16 586e75 657b83 839496 6c71c4 93a1a1 fdf6e3
Nord: d8dee9 2e3440 3b4252 bf616a a3be8c ebcb8b 81a1c1 b48ead 88c0d0 e5e9f0 4c566a bf616a a3be8c ebcb8b 81a1c1 b48ead 8fbcbb eceff4
Gruvbox Light: 282828 fbf1c7 fbf1c7 9d0006 79740e b57614 076678 8f3f71 427b58 3c3836 9d8374 cc241d 98971a d79921 458588 b16186 689d69 7c6f64
Catppuccin Latte: 4c4f69 eff1f5 5c5f77 d20f39 40a02b df8e1d 1e66f5 ea76cb 179299 acb0be 6c6f85 d20f39 40a02b df8e1d 1e66f5 ea76cb 179299 bcc0cc`

// worstContrast paints in an emulator, and takes bold text both in its own colour and in the bright one.
func worstContrast(painted string, p Palette) float64 {
	terminal := vt.NewEmulator(2, 1)
	_, _ = terminal.WriteString(painted)
	style := terminal.CellAt(0, 0).Style
	resolve := func(c, otherwise color.Color, brighten ansi.BasicColor) color.Color {
		if basic, is := c.(ansi.BasicColor); is {
			return p.Basic[basic|brighten]
		} else if c == nil {
			return otherwise
		}
		return c
	}
	ground := resolve(style.Bg, p.Background, 0)
	worst := contrast(resolve(style.Fg, p.Foreground, 0), ground)
	if style.Attrs&uv.AttrBold != 0 {
		worst = min(worst, contrast(resolve(style.Fg, p.Foreground, 8), ground))
	}
	return worst
}

func TestEveryRoleCanBeReadOnTheUsualPalettes(t *testing.T) {
	for line := range strings.Lines(usual) {
		name, listed, _ := strings.Cut(line, ":")
		var colours []color.Color
		for hex := range strings.FieldsSeq(listed) {
			colours = append(colours, parseColour("#"+hex))
		}
		real := Palette{colours[0], colours[1], [16]color.Color(colours[2:])}
		mode := map[bool]string{true: light, false: dark}[isLight(real.Background)]
		for known, c := range map[string]struct {
			told  Palette
			mode  string
			least float64
		}{
			"all": {real, "", legible}, "the background": {Palette{Background: real.Background}, "", legible},
			"the mode": {Palette{}, mode, legible}, "nothing": {Palette{}, "", 3},
		} {
			theme := New(true, Choices{mode: c.mode})
			theme.Adapt(c.told)
			for role, l := range looks {
				if got := worstContrast(theme.Paint(Role(role), "x"), real); l.hue != 0 && got < min(c.least, l.hue.leastContrast()) {
					t.Errorf("%s, with %s known: %s has a contrast of %.1f", name, known, l.name, got)
				}
			}
		}
	}
}

func TestChoicesAreTakenInAnySpelling(t *testing.T) {
	var choices Choices
	for key, value := range map[string]string{"Link": "#F80", "focused-border": "Bright Red", "muted": "240", "selected": "#000080", "MODE": "Light"} {
		if err := choices.Set(key, value); err != nil {
			t.Fatal(err)
		}
	}
	theme := New(true, choices)
	for role, want := range map[Role]string{Link: "38;2;255;136;0", FocusedBorder: "91", Muted: "38;5;240", Selected: "38;5;231;48;2;0;0;128", Key: "38;5;24"} {
		if got := theme.Codes(role); got != want {
			t.Errorf("%s is %s, want %s", looks[role].name, got, want)
		}
	}
	if got := New(false, choices).Paint(Selected, "x"); got != "\x1b[7mx\x1b[0m" {
		t.Errorf("without colour: %q", got)
	}
	for _, bad := range [][2]string{{"link", "256"}, {"link", "#12"}, {"link", ""}, {"link", "bright"}, {"lnik", "red"}, {"mode", "dim"}} {
		if choices.Set(bad[0], bad[1]) == nil {
			t.Errorf("%s = %q was taken", bad[0], bad[1])
		}
	}
}
