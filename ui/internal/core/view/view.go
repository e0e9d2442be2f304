// Package view says what a view and a pane are, and what the cockpit gives them to work with.
package view

import (
	tea "github.com/charmbracelet/bubbletea"

	"cic/ui/internal/core/action"
	"cic/ui/internal/display/draw"
	"cic/ui/internal/display/picture"
)

// ID is a view's place in the header.
type ID int

// The views.
const (
	Tabs ID = iota
	Page
	Tools
	Log
)

// PaneID is one bit, so that a set of panes is an action's scope.
type PaneID = action.Scope

// The panes. The scopes in testdata/promised-keys.txt count on these bits, so a new pane goes at the end.
const (
	GroupPane PaneID = 1 << iota
	OpenPane
	// PagePane is the laid-out page, or the outline in its place.
	PagePane
	TextPane
	PicturePane
	DrawerPane
	ToolsPane
	DetailPane
	FormPane
	LogPane
	EntryPane
	StderrPane
	ResultPane
	AdoptionPane
	// WatchPane is another client's page.
	WatchPane

	Everywhere  = WatchPane<<1 - 1
	NotTyping   = Everywhere &^ FormPane
	TabPanes    = GroupPane | OpenPane
	PagePanes   = PagePane | TextPane | PicturePane | DrawerPane
	ToolPanes   = ToolsPane | DetailPane
	ResultPanes = ResultPane | EntryPane
)

// View is one screenful of the cockpit, with its own state and actions. Views never import each other.
type View interface {
	Name() string
	Actions() []action.Action
	// Start comes once, when the keys are bound and before the link connects.
	Start()
	// Arrange lists the panes in the order of the Tab key, as a full-sized terminal shows them.
	Arrange(area draw.Rect, focus PaneID) []Placed
	// Update runs after every message, before the panes are fitted and drawn.
	Update()
}

// Closer is a view that has things of its own for Esc to close.
type Closer interface {
	// Close closes the innermost one, and reports whether there was any.
	Close() bool
}

// Canceller is a view that has things of its own for Ctrl-C to cancel. It is asked whichever view is showing.
type Canceller interface {
	// Cancel cancels the innermost one, and reports whether there was any.
	Cancel() bool
}

// Worker is a view with work of its own, which is no job of the link's.
type Worker interface {
	// Progress reports whether work is going on, and gives a line about it if the view is not showing that itself.
	Progress() (line string, working bool)
}

// Pane is anything with a box on the screen.
type Pane interface {
	// Fit tells the pane its size. It comes before every drawing, and is where scrolling and wrapping are settled.
	Fit(width, height int)
	// View draws the pane, and changes nothing.
	View(draw.Frame) (title, note string, lines []string)
	Move(rows int)
}

// Placed is a pane and the rectangle of its box.
type Placed struct {
	ID   PaneID
	Pane Pane
	draw.Rect
}

// Rows is a pane in which a click selects a row.
type Rows interface {
	// Click reports whether the row was selected already.
	Click(line int) (again bool)
}

// Pointed is a pane that takes the mouse itself.
type Pointed interface {
	// Mouse takes an event whose position counts from the corner of the pane's content.
	Mouse(tea.MouseMsg)
}

// Stepper is a pane that takes the keys for the next and the previous pane, when there is no other.
type Stepper interface{ Step(direction int) }

// Marked is a pane whose selected line is marked in the margin of its box.
type Marked interface{ Marked() (line int, shown bool) }

// Typed is a pane that takes the keys which no action has.
type Typed interface{ Key(tea.KeyMsg) }

// Pictured is a pane that may show images.
type Pictured interface {
	Pictures(width, height int) []picture.Placed
}

// LowerHeight is the height of a pane under the others: most of the area when it has the focus, and otherwise usual.
func LowerHeight(area draw.Rect, focused bool, usual int) int {
	if focused {
		return area.H * 3 / 5
	}
	return usual
}

// LeastHeight is the height of a lower pane that has little to say.
func LeastHeight(area draw.Rect) int { return max(4, area.H/8) }

// General reports whether an action works in every pane, or in all but the form.
func General(a action.Action) bool { return a.Scope&NotTyping == NotTyping }

// Wheel is the direction in which an event turns the wheel, and 0 if it does not.
func Wheel(event tea.MouseMsg) int {
	return map[tea.MouseButton]int{tea.MouseButtonWheelUp: -1, tea.MouseButtonWheelDown: 1}[event.Button]
}
