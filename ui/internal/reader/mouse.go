package reader

import (
	"time"

	tea "github.com/charmbracelet/bubbletea"

	"cic/session/browser"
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
	// onText says that it went down on words of no control, and right that it was the right button.
	onText, right bool
	// clicked is the ID of the element that was clicked last.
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
		p.pointer.right = event.Button == tea.MouseButtonRight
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
	m.down, m.row, m.col, m.pressed, m.onText = true, row, col, 0, false
	stops := w.stops(row)
	for _, s := range stops {
		if s.distance(col) == 0 {
			w.rest(s)
			w.goal = col
			if s.Control != nil {
				m.pressed = s.Control.ID
			} else {
				w.cursor.col, m.onText = s.at.col+col-s.x, true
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
	p.pointer.pressed, p.pointer.onText = 0, false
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
	case p.Point != nil && m.right && (m.onText || n != nil && n.ID == m.pressed):
		p.Point(browser.RightClick)
	case p.Point != nil && m.onText && n == nil:
		p.clickText()
	case n == nil || n.ID != m.pressed: // the page may have changed while the button was down
	case m.clicked != n.ID || time.Since(m.when) > doubleClick:
		m.clicked, m.when = n.ID, time.Now()
		p.Act()
	}
}

// clickText passes on a double click. A single one only moves the cursor, as it must to start a selection.
func (p *Pane) clickText() {
	m := &p.pointer
	pointed, _ := p.Pointed()
	second := m.clicked == pointed.ID && time.Since(m.when) <= doubleClick
	m.clicked, m.when = pointed.ID, time.Now()
	if second {
		m.clicked = 0
		p.Point(browser.DoubleClick)
	}
}
