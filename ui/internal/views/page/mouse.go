package page

import (
	"context"

	"cic/session/browser"
	"cic/ui/internal/core/view"
	"cic/ui/internal/document/reader"
)

// mouse passes on what the terminal's mouse does in the laid-out page, through the pointer.
type mouse struct {
	env     view.Env
	panes   *panes
	pointer *pointer

	// clicks counts them, so that a second one can take the place of a first that waits.
	clicks int
	drag   *drag
}

// drag is one of the mouse. It moves something if the page would, and otherwise selects text.
type drag struct {
	from         pointed
	known, moves bool
	// released is set if the button came up before the page had answered.
	released func()
}

func (m *mouse) click(verb browser.Verb) {
	m.clicks++
	id := map[browser.Verb]string{browser.Click: "click-here", browser.DoubleClick: "double-click", browser.RightClick: "right-click"}[verb]
	action := m.env.Actions.Get(id)
	t, _ := m.panes.selected()
	switch {
	case verb != browser.Click:
		m.env.Run(action)
	case action.Reason() == "":
		clicks, op := m.clicks, m.pointer.operation(verb)
		m.env.Loop.After(reader.DoubleClickTime, func() {
			if clicks == m.clicks {
				m.pointer.actor.do(op)
			}
		})
	case t.Ref != "": // text that a bridge cannot point at needs no word
		m.env.Run(action)
	}
}

// grab asks the page whether what the drag has begun on can be dragged. forced spares the question.
func (m *mouse) grab(forced bool) {
	m.drag = nil
	if m.pointer.cannotPoint() != "" {
		return
	}
	d, b := &drag{from: m.pointer.here()}, m.env.Link.Browser()
	m.drag = d
	answer := func(moves bool) {
		d.known, d.moves = true, moves
		if d.released != nil {
			d.released()
		} else if moves && m.drag == d {
			m.pointer.carried = &d.from
			m.panes.reader.Carry()
			m.env.Status.Inform("Dragging " + d.from.name + ". Let go where it belongs.")
		}
	}
	if forced {
		answer(true)
		return
	}
	m.env.Link.Spawn(func(ctx context.Context) func() {
		place, _ := b.Point(ctx, d.from.tab.ID, d.from.Cell) // if that fails, the text is copied
		return func() { answer(place.Draggable) }
	})
}

// release ends a drag. text is what it has passed over, and rest puts the cursor where it has ended.
func (m *mouse) release(text string, rest func() bool) {
	d := m.drag
	m.drag = nil
	end := func() {
		switch {
		case d == nil || !d.moves:
			m.panes.copySelection(text)
		case rest() && m.pointer.cannotPoint() == "":
			m.pointer.drag(&d.from, m.pointer.here())
		default:
			m.pointer.carried = nil
			m.env.Status.Warn("there is nothing of the page there, so " + d.from.name + " stays where it is")
		}
	}
	if d != nil && !d.known {
		d.released = end
	} else {
		end()
	}
}
