package terminal

import (
	"strings"

	tea "github.com/charmbracelet/bubbletea"
	uv "github.com/charmbracelet/ultraviolet"
)

// Answer is something that the terminal says of itself.
type Answer struct{ Event uv.Event }

// messageOf gives an event the shape that the cockpit knows, or nil if it has no use for it.
func messageOf(event uv.Event) tea.Msg {
	switch event := event.(type) {
	case uv.KeyPressEvent:
		return keyOf(uv.Key(event))
	case uv.PasteEvent:
		if event.Content == "" {
			return nil
		}
		return tea.KeyMsg{Type: tea.KeyRunes, Runes: []rune(strings.ToValidUTF8(event.Content, "")), Paste: true}
	case uv.MouseClickEvent:
		return mouseOf(event.Mouse(), tea.MouseActionPress)
	case uv.MouseWheelEvent:
		return mouseOf(event.Mouse(), tea.MouseActionPress)
	case uv.MouseReleaseEvent:
		return mouseOf(event.Mouse(), tea.MouseActionRelease)
	case uv.MouseMotionEvent:
		return mouseOf(event.Mouse(), tea.MouseActionMotion)
	case uv.MultiEvent: // F3 with a modifier, which is also a report of the cursor's place
		return messageOf(event[0])
	case uv.WindowSizeEvent:
		return resized{}
	case nil, uv.UnknownEvent, uv.KeyReleaseEvent, uv.PasteStartEvent, uv.PasteEndEvent:
		return nil
	}
	return Answer{event}
}

// mouseOf relies on both libraries numbering the buttons as X11 does.
func mouseOf(mouse uv.Mouse, action tea.MouseAction) tea.MouseMsg {
	return tea.MouseMsg{
		X: mouse.X, Y: mouse.Y, Action: action, Button: tea.MouseButton(mouse.Button),
		Shift: mouse.Mod&uv.ModShift != 0, Alt: mouse.Mod&uv.ModAlt != 0, Ctrl: mouse.Mod&uv.ModCtrl != 0,
	}
}
