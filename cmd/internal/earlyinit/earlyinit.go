// Package earlyinit stops Bubble Tea's init from asking the terminal for its background colour. A terminal that does
// not answer would stall every command for five seconds and lose the keys typed meanwhile.
//
// It works because Go initialises ready packages in the order of their paths, and this one sorts before Bubble Tea's.
// It must therefore never import Bubble Tea.
package earlyinit

import "github.com/charmbracelet/lipgloss"

func init() { lipgloss.SetHasDarkBackground(true) }
