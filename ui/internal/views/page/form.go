package page

import (
	"slices"

	tea "github.com/charmbracelet/bubbletea"

	"cic/session/browser/dom"
	"cic/ui/internal/core/view"
	"cic/ui/internal/display/draw"
	"cic/ui/internal/document/element"
	"cic/ui/internal/document/reader"
	"cic/ui/internal/widgets/overlay"
)

// form keeps the keys in a form while the cursor is on a control that takes no text. What is typed there was meant for
// a field, and may be a password, so it must never run as commands.
type form struct {
	env   view.Env
	panes *panes
	// edit opens a field for typing.
	edit func(target)

	mode *overlay.Mode
	// strays is set once text has gone nowhere. A space or an Enter may then be a part of it.
	strays bool
}

// goOn moves to the next control or the last, and opens it if it takes text.
func (f *form) goOn(direction int) {
	f.panes.reader.StepTo(direction, isFormStop)
	f.strays = false
	if !f.openField() && !f.env.Overlays.Holds(f.mode) {
		f.mode = &overlay.Mode{Name: "FORM", Private: true, LeftByMouse: true, Handle: f.key}
		f.env.Overlays.Push(f.mode)
	}
}

// isFormStop passes over the buttons of a toolbar, which would stand between one field and the next.
func isFormStop(n *dom.Node) bool {
	for around := n; around != nil && n.Role == "button"; around = around.Parent {
		if around.Role == "toolbar" || around.Role == "tablist" {
			return false
		}
	}
	return !n.Has(dom.Disabled) && (reader.IsField(n) || n.Role == "button")
}

// openField reports whether the cursor is on a plain field, which it then opens.
func (f *form) openField() bool {
	t, _ := f.panes.selected()
	if t.use() != element.Edit || f.panes.isEditor(t) || slices.Contains(t.States, "readonly") {
		return false
	}
	f.env.Overlays.Dismiss(f.mode)
	f.edit(t)
	return true
}

func (f *form) key(key tea.KeyMsg) (done bool) {
	t, _ := f.panes.selected()
	ticks := slices.Contains([]string{"checkbox", "radio", "switch"}, t.Role)
	switch {
	case key.Type == tea.KeyEsc:
		return true
	case key.Type == tea.KeyTab:
		f.goOn(1)
	case key.Type == tea.KeyShiftTab:
		f.goOn(-1)
	case key.Type == tea.KeyUp && f.panes.reader.Layer() != nil:
		f.panes.reader.Move(-1)
	case key.Type == tea.KeyDown && f.panes.reader.Layer() != nil:
		f.panes.reader.Move(1)
	case key.Type == tea.KeyRunes && f.panes.isEditor(t):
		f.env.Run(f.env.Actions.Get("act"))
		f.env.Overlays.Hold(key)
	case key.Type == tea.KeyRunes:
		f.strays = true
	case key.Type == tea.KeyEnter && f.strays:
		f.strays = false
	case key.Type == tea.KeyEnter, key.Type == tea.KeySpace && ticks && !f.strays:
		f.env.Run(f.env.Actions.Get("act"))
		// A list that opens may focus a search box, which the next keys are then for.
		f.mode.Holding = f.env.Link.Jobs().Running() != nil
		opens := t.node != nil && t.node.Has(dom.Expandable)
		return t.Role == "button" && t.Type != "file" && !opens // which most often ends the form
	}
	return false
}

func (f *form) update() {
	if !f.env.Overlays.Holds(f.mode) {
		return
	}
	if f.mode.Holding && f.env.Link.Jobs().Running() == nil {
		f.mode.Holding = false
		if f.env.Overlays.Top() == f.mode && f.panes.reader.Layer() != nil && f.openField() {
			return
		}
	}
	t, _ := f.panes.selected()
	f.mode.Hints = []draw.Hint{{Key: "Enter", Does: f.panes.enterHint()}, {Key: "Tab", Does: "next"}, {Key: "Shift-Tab", Does: "back"}, {Key: "Esc", Does: "leave the form"}}
	switch {
	case t.Ref == "":
		f.mode.Message, f.mode.Hints = "Letters go nowhere here.", f.mode.Hints[1:]
	case f.panes.isEditor(t):
		f.mode.Message = "What you type goes to " + t.name() + "."
	case f.strays:
		f.mode.Message = t.name() + " takes no text, so that went nowhere. Tab goes on."
	default:
		f.mode.Message = "On " + t.name() + ", which takes no text."
	}
}
