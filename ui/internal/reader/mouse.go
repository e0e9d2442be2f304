package reader

import (
	"time"

	tea "github.com/charmbracelet/bubbletea"
)

// doubleClick is how soon a second click counts as part of the first, and so does not act again.
const doubleClick = 400 * time.Millisecond

// pointer is what the mouse is in the middle of.
type pointer struct {
	// down is set while the button is, and row and col say where it went down.
	down     bool
	row, col int
	// pressed is the ID of the control that it went down on, or 0.
	pressed int64
	clicked int64
	when    time.Time
}

// Mouse implements view.Pointed. A click acts, a drag selects and copies, and the wheel scrolls.
func (p *Pane) Mouse(event tea.MouseMsg) {
	if p.content == nil {
		return
	}
	p.places.settle()
	row := p.top + event.Y
	switch {
	case event.Shift && event.Button == tea.MouseButtonWheelUp:
		p.Sideways(-1)
	case event.Shift && event.Button == tea.MouseButtonWheelDown:
		p.Sideways(1)
	case event.Button == tea.MouseButtonWheelUp:
		p.wheel(-3)
	case event.Button == tea.MouseButtonWheelDown:
		p.wheel(3)
	case event.Action == tea.MouseActionPress:
		p.pointer.press(&p.window, row, event.X)
	case !p.pointer.down:
	case event.Action == tea.MouseActionMotion:
		p.dragTo(row, event.X)
	default:
		p.release()
	}
}

// wheel moves the window, and the cursor only if it would be left behind.
func (p *Pane) wheel(rows int) {
	before := p.top
	p.scrollTo(p.top + rows)
	row := p.row(p.cursor.spot)
	switch {
	case p.top == before:
		p.restNear(row+rows, rows/3)
		p.Move(rows / 3)
	case row < p.top:
		p.restNear(p.top, 1)
	case row >= p.top+p.height:
		p.restNear(p.top+p.height-1, -1)
	}
}

func (m *pointer) press(w *window, row, col int) {
	m.down, m.row, m.col, m.pressed = true, row, col, 0
	stops := w.stops(row)
	for _, s := range stops {
		if s.distance(col) == 0 {
			w.rest(s)
			w.goal = col
			if s.Control != nil {
				m.pressed = s.Control.ID
			}
			return
		}
	}
	// The gap between two words of one control is part of it.
	for i := 1; i < len(stops); i++ {
		if left, right := stops[i-1], stops[i]; left.Control != nil && left.Control == right.Control && left.x < col && col < right.x {
			w.rest(left)
			m.pressed = left.Control.ID
		}
	}
}

// characterAt finds the text nearest to a cell, on its line and in one block.
func (w *window) characterAt(block, row, col int) (spot, bool) {
	line := row - w.origins[block].line
	characters := w.characters(block, line)
	if len(characters) == 0 {
		return spot{}, false
	}
	col -= w.origins[block].col
	for _, s := range w.visible(block, line) {
		if s.Region != 0 {
			return nearestCharacter(characters, col+w.offset(block, s.Region)), true
		}
	}
	return nearestCharacter(characters, col), true
}

func (p *Pane) dragTo(row, col int) {
	block := p.blockAt(p.pointer.row, p.pointer.col)
	if row == p.pointer.row && col == p.pointer.col && p.selection == nil {
		return
	}
	p.pointer.pressed = 0
	head, found := p.characterAt(block, row, col)
	switch {
	case !found:
	case p.selection != nil:
		p.selection.head = head
	default:
		anchor, onText := p.characterAt(block, p.pointer.row, p.pointer.col)
		if !onText {
			anchor = head
		}
		p.selection = &selection{anchor: anchor, head: head}
	}
	if row < p.top || row >= p.top+p.height {
		p.scrollTo(p.top + max(-1, min(row-p.top, 1)))
	}
}

func (p *Pane) release() {
	m, n := &p.pointer, p.cursor.control
	m.down = false
	switch {
	case p.selection != nil:
		p.Copy(p.EndSelection())
	case n == nil || n.ID != m.pressed: // the page may have changed while the button was down
	case m.clicked != n.ID || time.Since(m.when) > doubleClick:
		m.clicked, m.when = n.ID, time.Now()
		p.Act()
	}
}
