// Package tape reads and writes scripts in the language of VHS.
package tape

import (
	"fmt"
	"regexp"
	"time"
)

// Place is where a command stands.
type Place struct {
	File string
	Line int
}

func (p Place) String() string { return fmt.Sprintf("%s: line %d", p.File, p.Line) }

// Named is a file or program that a command names.
type Named struct {
	Place
	Name string
}

// Tape is a whole script, with the tapes that it sources.
type Tape struct {
	Settings
	Outputs, Required []Named
	// Env holds NAME=value pairs.
	Env      []string
	Redact   []*regexp.Regexp
	Steps    []Step
	Warnings []string
	// sizeSet is where a size in pixels was last set.
	sizeSet Place
}

// Action is what a step does.
type Action uint8

// The actions.
const (
	Press Action = iota
	Sleep
	WaitForLine
	WaitForScreen
	Hide
	Show
	Screenshot
	Caption
	WaitForStill
	Scroll
)

// Step is one thing that happens during a run.
type Step struct {
	Place
	Action Action
	// Keys holds what each key of a Press sends, and Repeat how often they are all pressed.
	// A Scroll goes back by Repeat lines, or if that is below 0, forward.
	Keys   []string
	Repeat int
	// Time is the pause after each key, the length of a Sleep, or the limit of a wait.
	Time    time.Duration
	Pattern *regexp.Regexp
	// Still is how long the screen must stay as it is for a WaitForStill.
	Still time.Duration
	// Text is a caption, or a screenshot's path.
	Text string
}
