// Package theme names the cockpit's styles by role. It uses only the terminal's own 16 colours, so that light and
// dark terminals both look right without being asked which they are.
package theme

import (
	"io"
	"strings"

	"github.com/charmbracelet/lipgloss"
	"github.com/muesli/termenv"
)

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

// Theme paints text.
type Theme struct {
	colour bool
	wraps  [roleCount][2]string
}

// New returns the theme. Without colour it keeps bold, faint, underline and reverse, as NO_COLOR allows.
func New(colour bool) *Theme {
	renderer := lipgloss.NewRenderer(io.Discard)
	renderer.SetColorProfile(termenv.ANSI)
	plain := renderer.NewStyle()
	ink := func(code string) lipgloss.Style {
		if !colour {
			return plain
		}
		return plain.Foreground(lipgloss.Color(code))
	}
	block := func(foreground, background string) lipgloss.Style {
		if !colour {
			return plain.Reverse(true)
		}
		return ink(foreground).Background(lipgloss.Color(background))
	}
	t := &Theme{colour: colour}
	for role, style := range map[Role]lipgloss.Style{
		Strong: plain.Bold(true), Muted: plain.Faint(true), Accent: ink("6"), Key: ink("6").Bold(true),
		Good: ink("2"), Warning: ink("3"), Bad: ink("1").Bold(true), Link: ink("12"), Heading: ink("5").Bold(true),
		Border: plain.Faint(true), FocusedBorder: ink("6").Bold(true), Selected: block("0", "6"),
		Badge: block("0", "6").Bold(true), Label: block("0", "11").Bold(true), Match: block("0", "3"),
		Cursor: plain.Reverse(true), Literal: ink("3"),
	} {
		// Rendering each style once, around a marker, makes painting a row a matter of joining strings.
		t.wraps[role][0], t.wraps[role][1], _ = strings.Cut(style.Render("|"), "|")
	}
	return t
}

// Colour reports whether colours are in use.
func (t *Theme) Colour() bool { return t.colour }

// Paint styles one line of text, which must be free of control characters.
func (t *Theme) Paint(role Role, text string) string {
	if text == "" {
		return ""
	}
	return t.wraps[role][0] + text + t.wraps[role][1]
}

// GroupRole is the nearest role to the colour of a browser's tab group.
func GroupRole(colour string) Role {
	return map[string]Role{
		"blue": Link, "red": Bad, "yellow": Warning, "orange": Warning, "green": Good,
		"pink": Heading, "purple": Heading, "cyan": Accent,
	}[colour]
}
