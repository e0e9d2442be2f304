package reader

import (
	"cmp"
	"slices"
	"time"

	tea "github.com/charmbracelet/bubbletea"

	"cic/session/browser"
	"cic/session/browser/dom"
)

// DoubleClickTime is how soon a second click counts as part of the first.
const DoubleClickTime = 300 * time.Millisecond

// pointer is what the mouse is in the middle of.
type pointer struct {
	// down is set while the button is, and row and col say where it went down.
	down     bool
	row, col int
	// pressed is the ID of the control that it went down on, or 0.
	pressed int64
	// onText says that it went down on words of no control, and right that it was the right button.
	onText, right bool
	// dragging is set once it has moved, and carrying if that moves something in the page and selects nothing.
	dragging, carrying bool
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
	case event.Button == tea.MouseButtonWheelUp && p.wheelPanel(row, event.X, -3):
	case event.Button == tea.MouseButtonWheelDown && p.wheelPanel(row, event.X, 3):
	case event.Button == tea.MouseButtonWheelUp:
		p.wheel(-3)
	case event.Button == tea.MouseButtonWheelDown:
		p.wheel(3)
	case event.Action == tea.MouseActionPress:
		p.pointer.press(&p.window, row, event.X)
		p.pointer.right = event.Button == tea.MouseButtonRight
	case !p.pointer.down:
	case event.Action == tea.MouseActionMotion:
		p.dragTo(row, event.X, event.Alt || event.Ctrl)
	default:
		p.release(row, event.X)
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
	m.down, m.row, m.col, m.dragging, m.carrying = true, row, col, false, false
	m.pressed, m.onText = w.restAt(row, col)
}

// restAt puts the cursor on what a cell shows. It returns the ID of that if it is a control, or tells that it is text.
func (w *window) restAt(row, col int) (control int64, onText bool) {
	stops := w.stops(row)
	for _, s := range stops {
		if s.distance(col) == 0 {
			w.rest(s)
			w.goal = col
			if s.Control != nil {
				control = s.Control.ID
			}
			w.cursor.col = s.at.col + col - s.x
			return control, s.Control == nil
		}
	}
	// The gap between two words of one control is part of it.
	for i := 1; i < len(stops); i++ {
		left, right := stops[i-1], stops[i]
		oneControl := left.Control != nil && left.Control == right.Control
		if oneControl && left.x < col && col < right.x {
			w.rest(left)
			control = left.Control.ID
		}
	}
	return control, false
}

// characterAt finds the text nearest to a cell, on its line and in one block.
func (v *viewport) characterAt(block, row, col int) (spot, bool) {
	line := row - v.origins[block].line
	characters := v.content.characters(block, line)
	if len(characters) == 0 {
		return spot{}, false
	}
	col -= v.origins[block].col
	for _, s := range v.visible(block, line) {
		if s.Region != 0 {
			return nearestCharacter(characters, col+v.offset(block, s.Region)), true
		}
	}
	return nearestCharacter(characters, col), true
}

func (p *Pane) dragTo(row, col int, forced bool) {
	block := p.blockAt(p.pointer.row, p.pointer.col)
	if row == p.pointer.row && col == p.pointer.col && !p.pointer.dragging {
		return
	}
	if onSomething := p.pointer.pressed != 0 || p.pointer.onText; onSomething && p.Grab != nil {
		p.Grab(forced)
	}
	p.pointer.pressed, p.pointer.onText, p.pointer.dragging = 0, false, true
	head, found := p.characterAt(block, row, col)
	switch {
	case p.pointer.carrying:
		p.restAt(row, col)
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

// Carry has the drag under way move the cursor, and select nothing.
func (p *Pane) Carry() { p.pointer.carrying, p.selection = true, nil }

func (p *Pane) release(row, col int) {
	m, n := &p.pointer, p.cursor.control
	m.down = false
	onSameControl := n != nil && n.ID == m.pressed
	onPressed := m.onText && n == nil || onSameControl // the page may have changed while the button was down
	switch {
	case m.dragging:
		p.endDrag(row, col)
	case !onPressed:
	case p.FoldTitle() != "":
		p.OpenFold()
	case m.right && p.Point != nil:
		p.Point(browser.RightClick)
	case m.right:
	default:
		p.click(n)
	}
}

func (p *Pane) endDrag(row, col int) {
	text := ""
	if p.selection != nil {
		text = p.EndSelection()
	}
	if p.Release == nil {
		p.Copy(text)
		return
	}
	p.Release(text, func() bool {
		if p.content == nil {
			return false
		}
		control, onText := p.restAt(row, col)
		return control != 0 || onText
	})
}

// click acts on a link, a button or a field at once. To anything else, a double click may mean something of its own.
func (p *Pane) click(n *dom.Node) {
	m := &p.pointer
	pointed, _ := p.Pointed()
	id := cmp.Or(m.pressed, pointed.ID)
	second := m.clicked == id && time.Since(m.when) <= DoubleClickTime
	m.clicked, m.when = id, time.Now()
	isRow := n == nil || slices.Contains([]string{"generic", "listitem", "row", "cell", "gridcell", "treeitem"}, n.Role)
	switch {
	case isRow && p.Point != nil && second:
		m.clicked = 0
		p.Point(browser.DoubleClick)
	case isRow && p.Point != nil:
		p.Point(browser.Click)
	case n != nil && !second:
		p.Act()
	}
}
