package browser

import (
	"context"
	"encoding/json"

	"cic/session"
)

// Cell is a place in a Document: an element, and perhaps a character of its own text.
type Cell struct {
	ID int64
	// Text is a piece of that text, and Index counts the characters in it before the place, spaces apart.
	Text  string
	Index int
}

// Offset is in pixels, from an element's corner.
type Offset struct{ X, Y int }

// Place is where the mouse can be sent.
type Place struct {
	Ref string
	// Offset is nil for the element's middle.
	Offset *Offset
	// Selector finds the element another day, as a target does.
	Selector string
	// Draggable says that dragging it moves something, as far as the page shows that.
	Draggable bool
}

// CannotPoint says why Point does not work on this bridge, and is empty if it does.
func (b *Browser) CannotPoint() string {
	if b.Lacks(readPoint) != "" {
		return "this bridge can point only at controls"
	}
	return ""
}

// Point finds the place of a cell, whether or not its element is a control.
func (b *Browser) Point(ctx context.Context, tab int64, cell Cell) (place Place, err error) {
	report, err := b.Do(ctx, Action{Verb: readPoint, Tab: tab, Poll: true, cell: cell})
	if err == nil && json.Unmarshal([]byte(report.Text), &place) != nil {
		err = session.ToolError.Errorf("the bridge named no place: %s", report.Text)
	}
	return place, err
}

// PointerAction is the built-in bridge's name for what a verb does with the mouse, or is empty.
func PointerAction(verb Verb) string {
	return map[Verb]string{Click: "left_click", DoubleClick: "double_click", RightClick: "right_click", Hover: "hover", DragOnto: "left_click_drag"}[verb]
}

func pointerArguments(a Action) args {
	arguments := args{"action": PointerAction(a.Verb), "ref": a.Ref}
	if a.Offset != nil {
		arguments["offset"] = []int{a.Offset.X, a.Offset.Y}
	}
	if a.Verb == DragOnto {
		arguments["start_ref"] = a.From.Ref
	}
	if from := a.From.Offset; from != nil {
		arguments["start_offset"] = []int{from.X, from.Y}
	}
	return arguments
}
