// Package probe asks the terminal what it is and what it can draw. Nothing in it waits for an answer.
package probe

import (
	"fmt"
	"image"
	"slices"
	"strings"

	uv "github.com/charmbracelet/ultraviolet"
	"github.com/charmbracelet/x/ansi"

	"cic/ui/internal/display/theme"
)

// Facts are what the terminal has told.
type Facts struct {
	// Answered is set once it has answered at all. Name may be empty, or is like "kitty(0.26.5)".
	Answered bool
	Name     string
	Palette  theme.Palette
	// Cell is in pixels.
	Cell         image.Point
	Kitty, Sixel bool
	// SixelColours and SixelSize are the most that one sixel may have.
	SixelColours int
	SixelSize    image.Point
	// Tmux is nil unless the terminal is a tmux that could be asked about its own.
	Tmux      *Tmux
	AskedTmux bool
}

// InTmux reports whether the terminal is tmux, here or beyond ssh.
func (f Facts) InTmux() bool { return strings.HasPrefix(f.Name, "tmux") }

// Probe holds the conversation.
type Probe struct {
	Facts
	// Ask sends questions, followed by the one for the device's attributes. AskTmux is called when tmux should be asked.
	Ask     func(sequences string)
	AskTmux func()
	Getenv  func(string) string

	askedOfGraphics bool
}

const cellQuestion = "\x1b[16t"

// kittyQuestion asks whether a picture of one pixel would be taken.
const kittyQuestion = "\x1b_Gi=31,s=1,v=1,a=q,t=d,f=24;AAAA\x1b\\"

// Start asks the questions that do no harm anywhere. It may be called again, when the answers may have changed.
func (p *Probe) Start() {
	questions := ansi.RequestNameVersion + cellQuestion + ansi.RequestForegroundColor + ansi.RequestBackgroundColor
	for number := range len(p.Palette.Basic) {
		questions += fmt.Sprintf("\x1b]4;%d;?\a", number)
	}
	p.askedOfGraphics = false
	p.Ask(questions)
}

// Take notes an answer.
func (p *Probe) Take(answer uv.Event) {
	switch answer := answer.(type) {
	case uv.TerminalVersionEvent:
		p.Name = answer.Name
	case uv.CellSizeEvent:
		if isCell(image.Pt(answer.Width, answer.Height)) {
			p.Cell = image.Pt(answer.Width, answer.Height)
		}
	case uv.ForegroundColorEvent:
		p.Palette.Foreground = answer.Color
	case uv.BackgroundColorEvent:
		p.Palette.Background = answer.Color
	case uv.UnknownOscEvent:
		p.takeColour(string(answer))
	case uv.KittyGraphicsEvent:
		p.Kitty = p.Kitty || string(answer.Payload) == "OK"
	case uv.UnknownCsiEvent:
		p.takeSixelLimit(string(answer))
	case uv.DarkColorSchemeEvent, uv.LightColorSchemeEvent:
		p.Start()
	case uv.PrimaryDeviceAttributesEvent:
		const sixel = 4
		p.Answered, p.Sixel = true, slices.Contains(answer[min(1, len(answer)):], sixel)
		p.askOfGraphics()
	}
}

// isCell keeps a wild answer from making pictures of a wild size.
func isCell(size image.Point) bool { return size.In(image.Rect(2, 2, 128, 256)) }

// SetCell takes the size that the system tells, which is empty over some links.
func (p *Probe) SetCell(size image.Point) {
	if isCell(size) {
		p.Cell = size
	}
}

// askOfGraphics waits for the terminal's name, because tmux and screen take kitty's question for a new title, and some
// terminals without sixels take the questions about those for an order to scroll.
func (p *Probe) askOfGraphics() {
	if p.Name == "" && p.Getenv("TMUX") != "" { // one that is too old to tell its name
		p.Name = "tmux"
	}
	if p.InTmux() {
		p.AskTmux()
		return
	}
	if p.askedOfGraphics || strings.HasPrefix(p.Getenv("TERM"), "screen") {
		return
	}
	p.askedOfGraphics = true
	questions := kittyQuestion
	if p.Sixel {
		questions += "\x1b[?1;1;0S\x1b[?2;1;0S"
	}
	p.Ask(questions)
}

func (p *Probe) takeColour(answer string) {
	var number uint
	var spelled string
	if _, err := fmt.Sscanf(strings.TrimRight(answer, "\a\x1b\\"), "\x1b]4;%d;%s", &number, &spelled); err == nil && number < uint(len(p.Palette.Basic)) {
		p.Palette.Basic[number] = ansi.XParseColor(spelled)
	}
}

func (p *Probe) takeSixelLimit(answer string) {
	var colours int
	var size image.Point
	if _, err := fmt.Sscanf(answer, "\x1b[?1;0;%dS", &colours); err == nil {
		p.SixelColours = colours
	}
	if _, err := fmt.Sscanf(answer, "\x1b[?2;0;%d;%dS", &size.X, &size.Y); err == nil {
		p.SixelSize = size
	}
}
