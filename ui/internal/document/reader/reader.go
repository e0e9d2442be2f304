// Package reader is the pane that shows a laid-out page: its cursor, scrolling, search, labels and selection. It does
// no I/O. What it wants of the browser, it asks for through Hooks.
package reader

import (
	"cic/session/browser"
	"cic/session/browser/dom"
	"cic/ui/internal/display/draw"
	"cic/ui/internal/display/picture"
	"cic/ui/internal/widgets/labels"
)

// Hooks are what the pane asks of its view. All but Point must be set.
type Hooks struct {
	// Scroll moves the real page, or with a ref a box in it: down, up, or to its end or start.
	Scroll func(ref, to string)
	// Act does what Enter does, and Copy takes what the mouse has selected.
	Act  func()
	Copy func(text string)
	// Point, if set, takes the mouse's right clicks, and its single and double clicks on what is no link, button or field.
	Point func(verb browser.Verb)
	// Grab and Release are set with it. The first tells that a drag has begun at the cursor, forced if with Alt or Ctrl.
	// The second takes the text that it has passed over, and a function that puts the cursor at its end, if it can.
	Grab    func(forced bool)
	Release func(text string, rest func() bool)
	// EnterHint says what Enter would do to the control under the cursor.
	EnterHint func() string
}

// Pane is ready to use once its Hooks are set.
type Pane struct {
	Hooks
	// Title draws the name of the page, and Advice stands in for the page when there is none.
	Title  func(draw.Frame) string
	Advice string
	// Remark says what the reader should know of the page as a whole, such as that it is stale.
	Remark string
	// Typing is set while keys go to the page, whose own caret then shows.
	Typing bool
	// Images holds the pixels that have been fetched, by the ID of their node. It has nil for those that have none.
	Images map[int64]*picture.Image
	// pictured holds the version of each that was asked for.
	pictured map[int64]string

	window
	places     places
	search     search
	selection  *selection
	labels     labels.Set[*dom.Node]
	pointer    pointer
	suggester  suggester
	lazyLoader lazyLoader
}

// Content is what is shown, or nil.
func (p *Pane) Content() *Content { return p.content }

// Selected is the control under the cursor, or nil.
func (p *Pane) Selected() *dom.Node { return p.cursor.control }

// Fit implements view.Pane.
func (p *Pane) Fit(width, height int) {
	resized := p.width != width || p.height != height
	p.width, p.height = width, height
	if resized && p.content != nil {
		p.arrange()
		p.reveal()
	}
}
