// Package dom holds a page as a tree: what its elements are, where the browser drew them, and how they look.
// Every string in it comes from the page, and is not yet safe for a terminal.
package dom

import (
	"iter"
	"strings"
)

// Node is an element or a run of text. Shadow roots, slots and frames are already in their places.
type Node struct {
	Parent   *Node
	Children []*Node
	// ID is the same for one element in every reading of one document. It is 0 for text.
	ID int64
	// Tag is an element's name in lower case, and is empty for text.
	Tag string
	// Text is a run of text, with its white space as it was written.
	Text string
	// Role and Name are what a screen reader would say. Something that merely takes a click has the role "generic".
	Role, Name string
	// Ref names the element in actions. Controls, lines of the outline, large pictures and boxes that scroll have one.
	Ref   string
	State State
	// Href is a link's target as it was written, and URL is the absolute one.
	Href, URL string
	// Level is a heading's. On text that comes without boxes, it is the depth in a thread or a tree.
	Level int
	// Box is empty where the bridge tells no geometry.
	Box Rect
	// Fine is what a patch needs to move the Box.
	Fine Fine
	// Style is never nil. Nodes that look alike share one.
	Style *Style
	// Details is never nil. Nodes without any share one.
	*Details
}

// Details are what few nodes have.
type Details struct {
	// Anchors are the names by which a #fragment finds the element.
	Anchors []string
	// States are those that State has no bit for, as the outline tells them: "collapsed", or "sort=ascending".
	States []string
	// Type is an input's.
	Type string
	// Value is "[redacted]" for a password that is not empty.
	Value, Placeholder string
	Min, Max, Step     string
	Options            []Option
	// Suggestions are those of the focused input's datalist that fit its text.
	Suggestions []Option
	// Caret is its place in the Value of the focused input or text area, in characters. The other end of what is
	// selected lies Selection characters further on, or back.
	Caret, Selection int
	// Diagram marks an SVG that is worked with the mouse. Path is a wire in one: x and y by turns, from its Box's corner.
	Diagram bool
	Path    []int
	// Marker is a list item's bullet or number.
	Marker string
	// Hint is a guess at what the icon on a control shows. On an icon itself it is "check" for a tick.
	Hint string
	// Picture is set for an image, a canvas or a video that carries content. It changes when an image does.
	Picture string
	// Notation is set for text whose place on the line has a meaning. Opening and Closing say that on a plain line.
	Notation         Notation
	Opening, Closing string
	// TeX is a formula's source, if the page has it, and Language is that of a listing.
	TeX, Language string
	// ColSpan and RowSpan are 0 for a cell that spans nothing.
	ColSpan, RowSpan int
	// For is the ID of a label's field.
	For int64
	// Content is set for a box that scrolls. X and Y say how far it is scrolled, and W and H are its content's size.
	Content Rect
	// Stack holds the stacking contexts that a positioned element is in or is, the outermost first.
	Stack []Stacked
}

// Notation is a way to set text apart from its line.
type Notation string

// The notations.
const (
	Raised  Notation = "raised"
	Lowered Notation = "lowered"
	Reading Notation = "reading" // ruby
	Initial Notation = "initial" // a drop cap
	Formula Notation = "formula" // its only child has it on one line
)

// Stacked is a stacking context: its element's ID, and its z-index in the context around it.
type Stacked struct{ ID, Z int64 }

// Fine tells where exactly a box lies, so that after a move it is rounded as a new reading would round it.
type Fine struct {
	// X and Y are what rounding took off the corner, in 64ths of a pixel.
	X, Y int8
	// Measured is false for a node whose box is only that of its content.
	Measured bool
}

// Option is one choice of a drop-down list.
type Option struct {
	Label, Value       string
	Selected, Disabled bool
}

// Rect is in CSS pixels from the corner of the page. What is fixed to the window lies where it does before any scrolling.
type Rect struct{ X, Y, W, H int }

// State is a set of facts about a node.
type State uint32

// The states. The page agent sends these same bits.
const (
	Focused State = 1 << iota
	Checked
	Mixed
	Selected
	Pressed
	Expanded
	Expandable // opens something, whether or not it is open now
	Current    // the current page or step among its like
	Required
	ReadOnly
	Disabled
	Invalid
	Multiline
	Multiple
	Truncated // the Value was too long to send whole
	Control   // takes a click or input
	Clickable // only a click operates it, though its role does not say so
	Editable  // the root of rich text, whose children are its content
	Caret     // an empty text node that stands where the caret is in rich text
	Modal     // blocks the rest of the page
	Popup     // lies in the browser's top layer
	Generated // text that a style sheet adds
	Unseen    // neither it nor anything in it can be seen
	Invisible // cannot be seen, though something in it may

	Listed   // has a line in the outline
	Unlisted // left out of the outline with all that is in it, as hidden from screen readers or said by a name

	LineNumber // text that only numbers the lines of a listing
	Spacer     // an empty element that draws nothing

	MaybeChecked // the bridge does not tell whether it is
)

// Has reports whether the node is in any of the states.
func (n *Node) Has(states State) bool { return n.State&states != 0 }

// All yields the node and everything in it, in document order.
func (n *Node) All() iter.Seq[*Node] {
	return func(yield func(*Node) bool) { n.each(yield) }
}

// Contains reports whether inner is the node itself or lies in it.
func (n *Node) Contains(inner *Node) bool {
	for inner != nil && inner != n {
		inner = inner.Parent
	}
	return inner != nil
}

func (n *Node) each(yield func(*Node) bool) bool {
	if !yield(n) {
		return false
	}
	for _, child := range n.Children {
		if !child.each(yield) {
			return false
		}
	}
	return true
}

// Style is the part of an element's computed style that carries meaning. Its strings are CSS keywords.
type Style struct {
	Display, WhiteSpace string
	// Position and Float are empty for "static" and "none".
	Position, Float string
	// Color is the text's. Background is the element's own, and is often transparent.
	Color, Background, BorderColor Color
	// Borders are the widths of the top, right, bottom and left ones, in pixels.
	Borders  [4]int
	FontSize int

	Bold, Italic, Monospace, Underline, Strike bool
	// Padded says that an inline box keeps its neighbours at a distance.
	Padded bool
	// Clips says that what overflows the box is not drawn.
	Clips  bool
	Shadow bool
}

// Inline reports whether an element lies in the lines of the one around it.
func (s *Style) Inline() bool {
	return strings.HasPrefix(s.Display, "inline") || strings.HasPrefix(s.Display, "ruby") || s.Display == "contents"
}

// Color is 0xRRGGBBAA.
type Color uint32
