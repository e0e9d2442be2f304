package reader

import (
	"slices"
	"strings"
	"unicode"

	"cic/session/browser"
	"cic/session/browser/dom"
	"cic/ui/internal/document/layout"
)

// Content is a document, laid out and indexed. Nothing changes it once it is made, though a later patch may move
// its nodes.
type Content struct {
	Doc     *browser.Document
	Options layout.Options

	page *layout.Page
	// blocks is the page's flow, and then each panel and layer.
	blocks []layout.Part
	// controls is in reading order, block by block, and byID gives their places in it.
	controls []control
	byID     map[int64]int
	// drawn holds the text areas that only take the keys for an editor which draws its text itself.
	drawn map[int64]bool
	// texts holds each line of each block in lower case, for searching.
	texts      [][]string
	textFields []*dom.Node
	// firstOpen is the topmost modal layer's block, or 0. The blocks before it take no input.
	firstOpen int
}

// spot is a cell of a block, as it is before any sideways scrolling.
type spot struct{ block, line, col int }

func (s spot) compare(other spot) int {
	switch {
	case s.block != other.block:
		return s.block - other.block
	case s.line != other.line:
		return s.line - other.line
	}
	return s.col - other.col
}

// control is something to act on, and where it starts.
type control struct {
	spot
	node *dom.Node
	// title is for a person, and name is what a search looks in, in lower case.
	title, name string
}

// longPage is the number of lines from which a page is not indexed again after every change.
const longPage = 1000

// index finds a page's controls and words. It takes what it can from the content before.
func index(doc *browser.Document, options layout.Options, page *layout.Page, before *Content) *Content {
	c := &Content{Doc: doc, Options: options, page: page, blocks: page.Parts, drawn: map[int64]bool{}}
	c.controls, c.byID = make([]control, 0, len(before.controls)+1), make(map[int64]int, len(before.controls))
	for b, block := range c.blocks {
		if layer := c.layer(b); layer != nil && layer.Modal {
			c.firstOpen = b
		}
		texts, known := make([]string, len(block.Lines)), before.knownTexts(b)
		for y, line := range block.Lines {
			texts[y] = known.of(line)
			for i := range line {
				if s := &line[i]; s.Control != nil {
					c.note(line, s, spot{b, y, s.Col}, before)
				}
			}
		}
		c.texts = append(c.texts, texts)
	}
	if arriving := before.Doc == nil || before.Doc.Key != doc.Key || !before.settled(); arriving {
		page.Main() // builds the page's index here, and not in Update
	}
	return c
}

// settled reports whether so much of a page has come that the place to start at will not change.
func (c *Content) settled() bool {
	isLong := slices.ContainsFunc(c.blocks, func(b layout.Part) bool { return len(b.Lines) >= longPage })
	return isLong && !c.Doc.Loading && !c.Doc.Cut
}

// note lists a span's control, the first time that it is seen.
func (c *Content) note(line layout.Line, s *layout.Span, at spot, before *Content) {
	n := s.Control
	if n.Tag == "textarea" && s.Node != n && !s.Decoration {
		c.drawn[n.ID] = true
	}
	if last := len(c.controls) - 1; last >= 0 && c.controls[last].node == n {
		return
	}
	if _, known := c.byID[n.ID]; known {
		return
	}
	found, _ := before.control(n.ID)
	if found.node != n || n.Name == "" {
		found = describe(line, n)
	}
	if TakesText(n) {
		c.textFields = append(c.textFields, n)
	}
	found.spot, c.byID[n.ID] = at, len(c.controls)
	c.controls = append(c.controls, found)
}

// Title names a control for a person, by what it shows if the page gives it no name.
func (c *Content) Title(n *dom.Node) string {
	control, _ := c.control(n.ID)
	return control.title
}

// lower keeps the number of characters, so that a place in its result is a place in the text.
func lower(text string) string { return strings.Map(unicode.ToLower, text) }

func (c *Content) control(id int64) (control, bool) {
	if i, found := c.byID[id]; found {
		return c.controls[i], true
	}
	return control{}, false
}

// layer returns the layer that a block is, or nil for the flow and for a panel.
func (c *Content) layer(block int) *layout.Layer {
	if c.panel(block) != nil {
		return nil
	}
	return c.blocks[block].Layer
}

// layerID is that of the layer that a block is or lies in, or 0.
func (c *Content) layerID(block int) int64 {
	if layer := c.blocks[block].Layer; layer != nil {
		return layer.Node.ID
	}
	return 0
}

func (c *Content) blockOf(layerID int64) (block int, found bool) {
	for b := range c.blocks {
		if c.layerID(b) == layerID {
			return b, true
		}
	}
	return 0, false
}

func (c *Content) line(block, y int) layout.Line {
	if lines := c.blocks[block].Lines; y >= 0 && y < len(lines) {
		return lines[y]
	}
	return nil
}

// spanAt returns the span that covers a spot, or the zero span.
func (c *Content) spanAt(at spot) layout.Span {
	for _, s := range c.line(at.block, at.line) {
		if at.col >= s.Col && at.col < s.Col+s.Width && isStop(s) {
			return s
		}
	}
	return layout.Span{}
}

// isStop reports whether the cursor can rest on a span.
func isStop(s layout.Span) bool {
	isText := !s.Decoration && s.Node != nil
	return s.Control != nil || s.Fold || isText
}

// Lifted reports whether the document was made from another bridge's outline, whose refs may be used again.
func (c *Content) Lifted() bool { return c.Doc.Viewport == dom.Rect{} }

// Focused is the control that has the page's own focus, or nil.
func (c *Content) Focused() *dom.Node {
	for _, block := range c.blocks {
		if block.Caret != nil && block.Caret.Control != nil {
			return block.Caret.Control
		}
	}
	for _, control := range c.controls {
		if control.node.Has(dom.Focused) {
			return control.node
		}
	}
	return nil
}

// TextFields returns the controls that are typed into.
func (c *Content) TextFields() []*dom.Node { return c.textFields }

// Control finds a control by its ref, or returns nil.
func (c *Content) Control(ref string) *dom.Node {
	for _, control := range c.controls {
		if control.node.Ref == ref {
			return control.node
		}
	}
	return nil
}

// IsEditor reports whether a field is rich text or a code editor, whose value is not all that it holds.
func (c *Content) IsEditor(n *dom.Node) bool {
	if c.Lifted() { // an outline tells only by giving the field parts
		return n.Role == "textbox" && slices.ContainsFunc(n.Children, func(part *dom.Node) bool { return part.Tag != "" })
	}
	return n.Has(dom.Editable) || c.drawn[n.ID]
}

// TakesText reports whether a control is typed into.
func TakesText(n *dom.Node) bool {
	switch n.Role {
	case "textbox", "searchbox", "spinbutton":
		return true
	case "combobox":
		return n.Tag != "select" && !n.Has(dom.Clickable|dom.ReadOnly)
	}
	return n.Has(dom.Editable)
}

// IsField reports whether a control holds a value of any kind.
func IsField(n *dom.Node) bool {
	switch n.Role {
	case "combobox", "listbox", "slider", "checkbox", "radio", "switch":
		return true
	}
	return TakesText(n) || n.Type == "file"
}

// ancestor returns the nearest node around n, or n itself, that passes the test. It returns nil if none does.
func ancestor(n *dom.Node, test func(*dom.Node) bool) *dom.Node {
	for n != nil && !test(n) {
		n = n.Parent
	}
	return n
}

func inside(n, outer *dom.Node) bool {
	// While the screen is held, a patch may have given the element around n a new node.
	return ancestor(n, func(a *dom.Node) bool {
		sameID := outer != nil && a.ID != 0 && a.ID == outer.ID
		return a == outer || sameID
	}) != nil
}
