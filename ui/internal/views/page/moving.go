package page

import (
	"strings"

	tea "github.com/charmbracelet/bubbletea"

	"cic/session/browser/dom"
	"cic/ui/internal/clip"
	"cic/ui/internal/draw"
	"cic/ui/internal/overlay"
)

// These are the keys that work on the laid-out page alone, and ask nothing of the browser.

func (v *View) needsLayout() string {
	switch {
	case v.asOutline:
		return v.env.Say("this is the outline; {outline} shows the page")
	case v.reader.Content() == nil:
		return "there is no page"
	}
	return ""
}

func (v *View) stepTo(direction int, what string, test func(*dom.Node) bool) func() {
	return func() {
		if !v.reader.StepTo(direction, test) {
			v.env.Status.Inform("There is no " + what + " here.")
		}
	}
}

func (v *View) stepHeading(direction int) func() {
	return func() {
		if !v.reader.StepHeading(direction) {
			v.env.Status.Inform("There is no heading that way.")
		}
	}
}

func (v *View) sideways(direction int) func() {
	return func() {
		if !v.reader.Sideways(direction) {
			v.env.Status.Inform("Nothing in sight is wider than the pane.")
		}
	}
}

func (v *View) showContents() {
	headings, current := v.reader.Headings()
	if len(headings) == 0 {
		v.env.Status.Inform("There is no heading here.")
		return
	}
	highest := headings[0].Level
	for _, h := range headings {
		highest = min(highest, h.Level)
	}
	var items []overlay.Item
	for i, h := range headings {
		label := strings.Repeat("  ", min(h.Level-highest, 6)) + h.Text
		items = append(items, overlay.Item{Label: label, Current: i == current, Run: func() { v.reader.ShowHeading(h) }})
	}
	v.env.Overlays.Push(overlay.NewPicker("Contents", items))
}

func (v *View) copyBlock() {
	text, what := v.reader.Block()
	if text == "" {
		v.env.Status.Warn("there is no text at the cursor")
		return
	}
	clip.Copy(v.env, text, what)
}

func (v *View) copySelection(text string) {
	if text != "" {
		clip.Copy(v.env, text, "the selection")
	}
}

func (v *View) selectText(wholeLines bool) func() {
	return func() {
		if !v.reader.StartSelection(wholeLines) {
			v.env.Status.Warn("there is no text on this line")
			return
		}
		v.env.Overlays.Push(&overlay.Mode{
			Name: "SELECT", Message: "Move to the other end of the text.",
			Hints: []draw.Hint{{Key: "y", Does: "copy"}, {Key: "h j k l w b e 0 $", Does: "move"}, {Key: "V", Does: "whole lines"}, {Key: "Esc", Does: "cancel"}},
			Handle: func(key tea.KeyMsg) bool {
				switch key.String() {
				case "y", "enter":
					v.copySelection(v.reader.EndSelection())
				case "esc":
					v.reader.EndSelection()
				default:
					v.reader.Extend(key.String())
					return false
				}
				return true
			},
		})
	}
}
