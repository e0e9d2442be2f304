package page

import (
	"strings"

	tea "github.com/charmbracelet/bubbletea"

	"cic/session/browser/dom"
	"cic/ui/internal/core/view"
	"cic/ui/internal/desktop/clip"
	"cic/ui/internal/display/draw"
	"cic/ui/internal/widgets/overlay"
)

// These are the keys that work on the laid-out page alone, and ask nothing of the browser.

func (p *panes) needsLayout() string {
	switch {
	case p.onWords():
	case p.asOutline:
		return p.env.Say("this is the outline; {outline} shows the page")
	case p.reader.Content() == nil:
		return "there is no page"
	}
	return ""
}

func (p *panes) stepTo(direction int, what string, test func(*dom.Node) bool) func() {
	return func() {
		step := p.reader.StepTo
		if p.covering == view.PicturePane {
			step = p.words.StepTo
		}
		if !step(direction, test) {
			p.env.Status.Inform("There is no " + what + " here.")
		}
	}
}

func (p *panes) stepWord(direction int) func() {
	return func() {
		if !p.reader.StepWord(direction) {
			p.env.Status.Inform("The line has nothing more that way.")
		}
	}
}

func (p *panes) stepHeading(direction int) func() {
	return func() {
		if !p.reader.StepHeading(direction) {
			p.env.Status.Inform("There is no heading that way.")
		}
	}
}

func (p *panes) sideways(direction int) func() {
	return func() {
		if !p.reader.Sideways(direction) {
			p.env.Status.Inform("There is no wide table in sight, and no panel that way.")
		}
	}
}

func (p *panes) showContents() {
	headings, current := p.reader.Headings()
	if len(headings) == 0 {
		p.env.Status.Inform("There is no heading here.")
		return
	}
	highest := headings[0].Level
	for _, h := range headings {
		highest = min(highest, h.Level)
	}
	var items []overlay.Item
	for i, h := range headings {
		label := strings.Repeat("  ", min(h.Level-highest, 6)) + h.Text
		items = append(items, overlay.Item{Label: label, Current: i == current, Run: func() { p.reader.ShowHeading(h) }})
	}
	p.env.Overlays.Push(overlay.NewPicker("Contents", items))
}

func (p *panes) copyBlock() {
	text, what := p.reader.Block()
	if text == "" {
		p.env.Status.Warn("there is no text at the cursor")
		return
	}
	clip.Copy(p.env, text, what)
}

func (p *panes) copySelection(text string) {
	if text != "" {
		clip.Copy(p.env, text, "the selection")
	}
}

func (p *panes) selectText(wholeLines bool) func() {
	return func() {
		if !p.reader.StartSelection(wholeLines) {
			p.env.Status.Warn("there is no text on this line")
			return
		}
		p.env.Overlays.Push(&overlay.Mode{
			Name: "SELECT", Message: "Move to the other end of the text.", Commands: true,
			Hints: []draw.Hint{{Key: "y", Does: "copy"}, {Key: "h j k l w b e 0 $", Does: "move"}, {Key: "V", Does: "whole lines"}, {Key: "Esc", Does: "cancel"}},
			Handle: func(key tea.KeyMsg) bool {
				switch key.String() {
				case "y", "enter":
					p.copySelection(p.reader.EndSelection())
				case "esc":
					p.reader.EndSelection()
				default:
					p.reader.Extend(key.String())
					return false
				}
				return true
			},
		})
	}
}
