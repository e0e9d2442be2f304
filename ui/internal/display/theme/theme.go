// Package theme names the cockpit's styles by role. A role takes the terminal's own colour where that can be read on the
// terminal's background, and otherwise one that can.
package theme

import "strings"

// Role is what a piece of text is for.
type Role uint8

// The roles.
const (
	Plain Role = iota
	Strong
	Muted
	Accent
	Key
	Good
	Warning
	Bad
	Link
	Heading
	Border
	FocusedBorder
	Selected
	Badge
	Label
	Match
	Cursor
	Literal
	roleCount
)

// roleStyle is how a role is drawn.
type roleStyle struct {
	// name is the role's in the config.
	name string
	hue  hue
	bold bool
	// block puts the colour behind the text.
	block bool
	// bare is the attribute that stands in when the role has no colour.
	bare string
}

const faint, reverse = "2", "7"

var looks = [roleCount]roleStyle{
	Plain: {name: "plain"}, Strong: {name: "strong", bold: true}, Muted: {name: "muted", hue: grey, bare: faint},
	Accent: {name: "accent", hue: cyan}, Key: {name: "key", hue: cyan, bold: true}, Literal: {name: "literal", hue: yellow},
	Good: {name: "good", hue: green}, Warning: {name: "warning", hue: yellow}, Bad: {name: "bad", hue: red, bold: true},
	Link: {name: "link", hue: blue}, Heading: {name: "heading", hue: magenta, bold: true},
	Border: {name: "border", hue: paleGrey, bare: faint}, FocusedBorder: {name: "focused_border", hue: cyan, bold: true},
	Selected: {name: "selected", hue: cyan, block: true, bare: reverse},
	Badge:    {name: "badge", hue: cyan, block: true, bold: true, bare: reverse},
	Label:    {name: "label", hue: yellow, block: true, bold: true, bare: reverse},
	Match:    {name: "match", hue: yellow, block: true, bare: reverse},
	Cursor:   {name: "cursor", block: true, bare: reverse},
}

// Theme paints text.
type Theme struct {
	colour  bool
	choices Choices
	// colours holds each role's SGR codes for its colours, and starts the whole sequence that begins its text.
	colours, starts [roleCount]string
}

// New returns the theme for a terminal of which nothing is known yet. Without colour it keeps bold, faint, underline and
// reverse, as NO_COLOR allows.
func New(colour bool, choices Choices) *Theme {
	t := &Theme{colour: colour, choices: choices}
	t.Adapt(Palette{})
	return t
}

// Adapt chooses the colours again, for what the terminal has told of its own.
func (t *Theme) Adapt(terminal Palette) {
	ground := terminal.ground(t.choices.mode)
	for role, l := range looks {
		ink := t.choices.colours[role]
		if ink == nil {
			ink = ground.choose(l)
		}
		var codes []string
		if l.bold {
			codes = append(codes, "1")
		}
		switch {
		case t.colour && ink != nil:
			t.colours[role] = terminal.codes(ink, l.block)
			codes = append(codes, t.colours[role])
		case l.bare != "":
			t.colours[role] = l.bare
			codes = append(codes, l.bare)
		}
		if codes != nil {
			t.starts[role] = "\x1b[" + strings.Join(codes, ";") + "m"
		}
	}
}

// Colour reports whether colours are in use.
func (t *Theme) Colour() bool { return t.colour }

// Codes is the SGR codes for a role's colours, or for what stands in for them. It may be empty.
func (t *Theme) Codes(role Role) string { return t.colours[role] }

// Paint styles one line of text, which must be free of control characters.
func (t *Theme) Paint(role Role, text string) string {
	if text == "" || t.starts[role] == "" {
		return text
	}
	return t.starts[role] + text + "\x1b[0m"
}

// GroupRole is the nearest role to the colour of a browser's tab group.
func GroupRole(colour string) Role {
	return map[string]Role{
		"blue": Link, "red": Bad, "yellow": Warning, "orange": Warning, "green": Good,
		"pink": Heading, "purple": Heading, "cyan": Accent,
	}[colour]
}
