// Package layout turns a document and a width into lines of cells. It does no I/O.
//
// The browser has already laid the page out, so the structure is read from its boxes, whatever CSS placed them, and
// only the text is flowed again. Lay works in three steps: it builds boxes from the nodes (build.go) and sorts them
// into stacks, rows and tables by their geometry (arrange.go); it measures what each needs (measure.go); and it draws
// them (draw.go). A Cache spares all three for the nodes that a patch has kept (cache.go, drawing.go).
package layout

import (
	"slices"
	"strings"
	"sync"

	"cic/session/browser"
	"cic/session/browser/dom"
)

// Options choose how a page is laid out.
type Options struct {
	// Width is in cells.
	Width int
	// Height is that of the pane. Without one, no panel is bounded and no column folds.
	Height int
	// Only is the element that has the whole pane, if the document has it.
	Only Element
	// Article shows the main content alone, no wider than is comfortable to read. Page.Width tells how wide that is.
	Article bool
	// Pictures says how the terminal can draw images, for each of which a rectangle is then left blank.
	Pictures Pictures
	// ShortURLs leaves out the query and the fragment of each URL in the text, except where it is being edited.
	ShortURLs bool
	// Print is for output that cannot scroll sideways: a wide table is continued below itself.
	Print bool
	// DropSpots marks the empty areas, so that what is being dragged can be put there.
	DropSpots bool
	// Bare is for output without styles: struck text gets marks around it.
	Bare bool
}

// Element names one in a document: by the document's Key, and its own ID.
type Element struct {
	Document string
	ID       int64
}

// Page is a document, laid out. Its Block is the page's own flow.
type Page struct {
	Block
	// Layers lie over the flow, the topmost last.
	Layers []*Layer
	// Parts holds the flow, the layers and all their panels, the topmost last.
	Parts []Part
	// Only is the element that is shown alone, or nil.
	Only *dom.Node

	root *dom.Node
	// boxes are those of the flow and of each layer.
	boxes []*box
	index func() *index
}

// Block is lines of one width. All its text is safe for a terminal.
type Block struct {
	Width   int
	Lines   []Line
	Regions []Region
	Images  []Image
	Panels  []Panel
	// Caret is the cell before which typed text would go, if the focused field is in this block.
	Caret *Caret
}

// Line is spans from left to right. Cells that no span covers are blank.
type Line []Span

// Span is text of one style and origin.
type Span struct {
	// Col and Width are in cells. In a region, Col is as before any scrolling, and may lie past the block's width.
	Col, Width int
	Text       string
	Style      Style
	// Node is the element whose text this is, or that the decoration belongs to. It is nil for rules and borders that
	// belong to none.
	Node *dom.Node
	// Control is what a click here operates, or nil. It has a Ref. A control's spans need not be next to each other.
	Control *dom.Node
	// Decoration marks borders, bullets, brackets and whatever else is not the page's own words.
	Decoration bool
	// Fold marks the line of a column that is folded. Its Node is that of the panel.
	Fold bool
	// Region is 0, or one more than the index of the region that the span scrolls with.
	Region int
}

// Layer is a menu, a pop-up or a dialog. Its lines include its border, and its blank cells hide what is under them.
type Layer struct {
	Block
	Node *dom.Node
	// Modal says that the page under it takes no input.
	Modal bool
	// Opener is the control that the layer hangs from, or nil for one that floats free, as dialogs do.
	Opener *dom.Node
	// Line and Col are where its corner belongs: just under the opener, in the block that Over names.
	Line, Col int
	// Over is the index of a part.
	Over int
}

// Region is a part of a block that scrolls sideways.
type Region struct {
	Node *dom.Node
	// Line, Col, Height and Width are the window through which it is seen.
	Line, Col, Height, Width int
	// Full is the width of its content.
	Full int
}

// Image is a rectangle left blank for a node's pixels. The node has a Ref.
type Image struct {
	Node                     *dom.Node
	Line, Col, Height, Width int
}

// Caret is a place in a field. Col and Region are as in a Span.
type Caret struct {
	Line, Col, Region int
	Control           *dom.Node
}

const (
	minWidth = 8
	// articleWidth is a comfortable length for a line of prose, and holds a line of most code.
	articleWidth = 84
)

// Lay lays a document out.
func Lay(doc *browser.Document, options Options) *Page { return (*Cache)(nil).Lay(doc, options) }

// Lay lays out the next version of a document. The pages that it has returned before stay as they are. A nil cache
// keeps nothing.
func (c *Cache) Lay(doc *browser.Document, options Options) *Page {
	options.Width = max(options.Width, minWidth)
	b := newBuilder(doc, options, c)
	page := &Page{root: doc.Root, Only: b.only}
	page.index = sync.OnceValue(page.buildIndex)
	width := options.Width
	if options.Article {
		width = min(width, articleWidth)
	}
	flow := b.page()
	if flow != nil {
		page.boxes = append(page.boxes, flow)
	}
	page.Block = drawBlock(flow, width, b.view())
	page.addParts(Part{Block: &page.Block})
	for _, found := range b.layers {
		page.addLayer(b, found)
	}
	return page
}

// Visible returns what a line shows when each region is scrolled by so many cells. offsets goes by the index of the
// region, and may be short. A mark at a region's edge says that there is more on that side.
func (b *Block) Visible(line int, offsets []int) Line {
	spans := b.Lines[line]
	if len(b.Regions) == 0 {
		return spans
	}
	shown := slices.DeleteFunc(slices.Clone(spans), func(s Span) bool { return s.Region != 0 })
	for i, region := range b.Regions {
		if line < region.Line || line >= region.Line+region.Height {
			continue
		}
		offset := 0
		if i < len(offsets) {
			offset = region.Clamp(offsets[i])
		}
		shown = region.appendVisible(shown, spans, i+1, offset)
	}
	slices.SortStableFunc(shown, func(a, b Span) int { return a.Col - b.Col })
	return shown
}

func (r Region) appendVisible(shown, spans Line, number, offset int) Line {
	left, right := r.Col, r.Col+r.Width
	mark := func(col int, text string) {
		shown = append(shown, Span{Col: col, Width: 1, Text: text, Style: Style{Colour: controlColour}, Node: r.Node, Decoration: true})
	}
	if offset > 0 {
		mark(left, "‹")
		left++
	}
	if offset < r.Full-r.Width {
		right--
		mark(right, "›")
	}
	for _, s := range spans {
		s.Col -= offset
		s = s.Cut(left, right)
		if s.Region == number && s.Width > 0 {
			shown = append(shown, s)
		}
	}
	return shown
}

// Clamp limits an offset to what the region can scroll.
func (r Region) Clamp(offset int) int { return max(0, min(offset, r.Full-r.Width)) }

// Reveal returns the offset nearest to the given one at which a span of the region is in view.
func (r Region) Reveal(offset int, s Span) int {
	return r.Clamp(min(max(offset, s.Col+s.Width+1-r.Col-r.Width), s.Col-r.Col-1))
}

// Cut returns the part of a span that lies from column left up to column right. It never halves a wide character.
func (s Span) Cut(left, right int) Span {
	if s.Col < left {
		head, width := cutCells(s.Text, left-s.Col)
		if width < left-s.Col && len(head) < len(s.Text) {
			head, width = cutCells(s.Text, left-s.Col+1)
		}
		s.Text, s.Col, s.Width = s.Text[len(head):], s.Col+width, s.Width-width
	}
	if s.Col+s.Width > right {
		s.Text, s.Width = cutCells(s.Text, right-s.Col)
	}
	return s
}

// String is the line's text, with spaces between its spans.
func (l Line) String() string { return l.join(func(s Span) string { return s.Text }) }

func (l Line) join(text func(Span) string) string {
	var out strings.Builder
	col := 0
	for _, s := range l {
		out.WriteString(strings.Repeat(" ", max(0, s.Col-col)))
		out.WriteString(text(s))
		col = s.Col + s.Width
	}
	return out.String()
}
