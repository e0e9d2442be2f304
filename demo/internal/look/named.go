package look

import (
	"fmt"
	"strings"
	"unicode"

	"cic/demo/internal/cast"
)

// themes gives each name, and then the text, the ground and the 16 colours. NOTICES.md says whose they are.
const themes = `dark: dde2ec 161a23 11141b f47680 8fd694 edc77a 6ea8f5 c99bf0 5ccfdc c5ccd9 6b7488 ff949c a9e6ad ffdc94 8fbcff dcb6ff 86e3ed ffffff
light: 232833 fcfcfa 0c0f14 c62f3e 23803a b07d08 2360c4 8a43c2 1498a8 c9ced6 6a7282 dd4856 2f9a4a d9a520 2f6fd8 a05bd8 2bb0c0 ffffff
Catppuccin Frappe: c6d0f5 303446 51576d e78284 a6d189 e5c890 8caaee f4b8e4 81c8be b5bfe2 626880 e78284 a6d189 e5c890 8caaee f4b8e4 81c8be a5adce
Catppuccin Latte: 4c4f69 eff1f5 5c5f77 d20f39 40a02b df8e1d 1e66f5 ea76cb 179299 acb0be 6c6f85 d20f39 40a02b df8e1d 1e66f5 ea76cb 179299 bcc0cc
Catppuccin Macchiato: cad3f5 24273a 494d64 ed8796 a6da95 eed49f 8aadf4 f5bde6 8bd5ca b8c0e0 5b6078 ed8796 a6da95 eed49f 8aadf4 f5bde6 8bd5ca b8c0e0
Catppuccin Mocha: cdd6f4 1e1e2e 45475a f38ba8 a6e3a1 f9e2af 89b4fa f5c2e7 94e2d5 bac2de 585b70 f38ba8 a6e3a1 f9e2af 89b4fa f5c2e7 94e2d5 a6adc8
Dracula: f8f8f2 1e1f29 000000 ff5555 50fa7b f1fa8c bd93f9 ff79c6 8be9fd bbbbbb 555555 ff5555 50fa7b f1fa8c bd93f9 ff79c6 8be9fd ffffff
GitHub Dark: 8b949e 101216 000000 f78166 56d364 e3b341 6ca4f8 db61a2 2b7489 ffffff 4d4d4d f78166 56d364 e3b341 6ca4f8 db61a2 2b7489 ffffff
Gruvbox Dark: ebdbb2 282828 282828 cc241d 98971a d79921 458588 b16286 689d6a a89984 928374 fb4934 b8bb26 fabd2f 83a598 d3869b 8ec07c ebdbb2
Gruvbox Light: 282828 fbf1c7 fbf1c7 9d0006 79740e b57614 076678 8f3f71 427b58 3c3836 9d8374 cc241d 98971a d79921 458588 b16186 689d69 7c6f64
Molokai: bbbbbb 121212 121212 fa2573 98e123 dfd460 1080d0 8700ff 43a8d0 bbbbbb 555555 f6669d b1e05f fff26d 00afff af87ff 51ceff ffffff
Nord: d8dee9 2e3440 3b4252 bf616a a3be8c ebcb8b 81a1c1 b48ead 88c0d0 e5e9f0 4c566a bf616a a3be8c ebcb8b 81a1c1 b48ead 8fbcbb eceff4
One Dark: abb2bf 1e2127 1e2127 e06c75 98c379 d19a66 61afef c678dd 56b6c2 abb2bf 5c6370 e06c75 98c379 d19a66 61afef c678dd 56b6c2 ffffff
Rose Pine: e0def4 191724 26233a eb6f92 9ccfd8 f6c177 31748f c4a7e7 ebbcba e0def4 6e6a86 eb6f92 9ccfd8 f6c177 31748f c4a7e7 ebbcba e0def4
Solarized Dark: 839496 002b36 073642 dc322f 859900 b58900 268bd2 d33682 2aa198 eee8d5 586e75 cb4b16 586e75 657b83 839496 6c71c4 93a1a1 fdf6e3
Solarized Light: 657b83 fdf6e3 073642 dc322f 859900 b58900 268bd2 d33682 2aa198 eee8d5 002b36 cb4b16 586e75 657b83 839496 6c71c4 93a1a1 fdf6e3
Tokyo Night: c0caf5 1a1b26 15161e f7768e 9ece6a e0af68 7aa2f7 bb9af7 7dcfff a9b1d6 414868 f7768e 9ece6a e0af68 7aa2f7 bb9af7 7dcfff c0caf5`

// Names lists the themes.
func Names() (names []string) {
	for line := range strings.Lines(themes) {
		name, _, _ := strings.Cut(line, ":")
		names = append(names, name)
	}
	return names
}

// Named returns a theme by its name, in any case and with any spaces or dashes.
func Named(name string) (Theme, error) {
	letters := func(text string) string {
		text = strings.NewReplacer("é", "e", "builtin", "").Replace(strings.ToLower(text))
		return strings.Join(strings.FieldsFunc(text, func(r rune) bool { return !unicode.IsLetter(r) }), "")
	}
	for line := range strings.Lines(themes) {
		if known, listed, _ := strings.Cut(line, ":"); letters(known) == letters(name) {
			colours := strings.Fields(listed)
			return FromCast(cast.Theme{Foreground: colours[0], Background: colours[1], Palette: strings.Join(colours[2:], ":")})
		}
	}
	return Theme{}, fmt.Errorf("there is no theme %q, only %s", name, strings.Join(Names(), ", "))
}
