package words

import (
	"cmp"
	"image"
	"slices"
	"strings"

	"cic/session/browser/dom"
)

// run is text of one look and origin.
type run struct {
	text string
	// node is the element that has the text, and control what a click on it operates, or nil.
	node, control *dom.Node
	style         *dom.Style
	// paper is the nearest background that the page names.
	paper dom.Color
	// box is in the window's pixels.
	box image.Rectangle
	// own is false for a field's value and the like, which are no text of the element.
	own bool
}

// piece is what the browser drew in one place: a line of text, a paragraph that wraps, or a cover.
type piece struct {
	runs []run
	// box and clip are in the window's pixels.
	box, clip image.Rectangle
	wraps     bool
	// depth orders the pieces as they were painted.
	depth []int64
	// cover is a background that hides what is under it, and bare a control that has no words.
	cover bool
	bare  *dom.Node
}

// surroundings is what an element hands down.
type surroundings struct {
	// scroll turns the page's pixels into the window's.
	scroll  image.Point
	clip    image.Rectangle
	depth   []int64
	control *dom.Node
	paper   dom.Color
}

type gatherer struct {
	window image.Rectangle
	pieces []*piece
	// open is the piece that the next text may continue, and spaced says that white space lies between them.
	open   *piece
	spaced bool
	runs   int
}

const (
	white dom.Color = 0xffffffff
	// opaque is the alpha from which a background hides what is under it.
	opaque = 200
	// topLayer is deeper than any z-index.
	topLayer = 1 << 40
)

// gather lists what the window shows, the lowest first.
func gather(root *dom.Node, scroll image.Point, window image.Rectangle) []*piece {
	g := gatherer{window: window}
	g.element(root, surroundings{scroll: scroll, clip: window, depth: []int64{0}, paper: white})
	slices.SortStableFunc(g.pieces, func(a, b *piece) int { return slices.Compare(a.depth, b.depth) })
	return g.pieces
}

// depthOf doubles each z-index, so that a context's own content, at 0, lies between the negative ones and the rest.
func depthOf(n *dom.Node) (depth []int64) {
	if n.Has(dom.Popup) {
		depth = append(depth, topLayer)
	}
	for _, context := range n.Stack {
		depth = append(depth, 2*context.Z+1)
	}
	return append(depth, 0)
}

func (s surroundings) boxOf(n *dom.Node) image.Rectangle {
	return image.Rect(n.Box.X, n.Box.Y, n.Box.X+n.Box.W, n.Box.Y+n.Box.H).Sub(s.scroll)
}

// enter is what holds for an element itself.
func (g *gatherer) enter(n *dom.Node, s surroundings) surroundings {
	if n.Style.Position == "fixed" {
		s.scroll, s.clip = image.Point{}, g.window
	}
	if inPopup := s.depth[0] == topLayer; n.Has(dom.Popup) || len(n.Stack) > 0 && !inPopup {
		s.depth = depthOf(n)
	}
	// What is out of the flow lies over it, though it be no stacking context.
	isContext := len(n.Stack) > 0 && n.Stack[len(n.Stack)-1].ID == n.ID
	if outOfFlow := n.Style.Position == "absolute" || n.Style.Position == "fixed"; outOfFlow && !isContext {
		s.depth = append(slices.Clone(s.depth[:len(s.depth)-1]), 1, 0)
	}
	if n.Has(dom.Popup) {
		s.clip = g.window
	}
	if n.Has(dom.Control) && n.Ref != "" {
		s.control = n
	}
	if n.Style.Background&0xff >= opaque {
		s.paper = n.Style.Background
	}
	return s
}

func (g *gatherer) element(n *dom.Node, around surroundings) {
	if n.Has(dom.Unseen) {
		return
	}
	s := g.enter(n, around)
	box, flows := s.boxOf(n), n.Style.Display == "inline" && n.Tag != "br" || n.Style.Display == "contents"
	shown := !n.Has(dom.Invisible) && box.Overlaps(s.clip)
	if !flows {
		g.open = nil
	}
	lifted, covers := len(s.depth) > 1, !flows && n.Style.Background&0xff >= opaque
	if shown && lifted && covers {
		g.pieces = append(g.pieces, &piece{box: box, clip: s.clip, depth: s.depth, cover: true})
	}
	runsBefore := g.runs
	if n.Style.Clips && !box.Empty() {
		s.clip = s.clip.Intersect(box)
	}
	if text, isField := fieldText(n); !isField {
		g.children(n, s)
	} else if shown && text != "" {
		g.open = nil
		inner := box.Inset(min(4, box.Dy()/4))
		g.add(run{text: text, node: n, control: s.control, style: n.Style, paper: s.paper, box: inner}, s, n.Tag == "textarea")
	}
	if s.control == n && g.runs == runsBefore && shown {
		g.pieces = append(g.pieces, &piece{box: box, clip: s.clip, depth: s.depth, bare: n})
	}
	if !flows {
		g.open = nil
	}
}

func (g *gatherer) children(n *dom.Node, s surroundings) {
	for _, child := range n.Children {
		switch box := s.boxOf(child); {
		case child.Tag != "":
			g.element(child, s)
		case strings.TrimSpace(child.Text) == "":
			g.spaced = g.spaced || child.Text != ""
			if keepsLines(n.Style) && strings.Contains(child.Text, "\n") {
				g.open = nil
			}
		case !child.Has(dom.Unseen|dom.Invisible) && !n.Has(dom.Invisible) && box.Overlaps(s.clip):
			wraps := box.Dy() > 2*n.Style.FontSize
			g.add(run{text: child.Text, node: n, control: s.control, style: n.Style, paper: s.paper, box: box, own: true}, s, wraps)
		}
	}
}

func keepsLines(style *dom.Style) bool {
	return strings.HasPrefix(style.WhiteSpace, "pre") || style.WhiteSpace == "break-spaces"
}

func (g *gatherer) add(r run, s surroundings, wraps bool) {
	if !g.continues(r, wraps) {
		g.open = &piece{box: r.box, clip: s.clip, depth: s.depth}
		g.pieces = append(g.pieces, g.open)
	} else if last := g.open.runs[len(g.open.runs)-1]; g.spaced || r.box.Min.X-last.box.Max.X > r.style.FontSize/5 {
		r.text = " " + r.text
	}
	p := g.open
	p.wraps = p.wraps || wraps || r.box.Min.Y >= p.box.Max.Y-r.box.Dy()/3
	p.runs, p.box = append(p.runs, r), p.box.Union(r.box)
	g.spaced = false
	g.runs++
}

// continues reports whether a run goes on where the open piece has stopped.
func (g *gatherer) continues(r run, wraps bool) bool {
	if g.open == nil {
		return false
	}
	last, size := g.open.runs[len(g.open.runs)-1].box, r.style.FontSize
	onNextLine := r.box.Min.Y >= last.Max.Y-r.box.Dy()/3
	if onNextLine || wraps || g.open.wraps {
		return r.box.Min.Y-last.Max.Y < size
	}
	gap := r.box.Min.X - last.Max.X
	return gap > -size && gap < size
}

// fieldText is what a field shows.
func fieldText(n *dom.Node) (text string, isField bool) {
	switch {
	case n.Tag == "select":
		for _, option := range n.Options {
			if option.Selected {
				return option.Label, true
			}
		}
		return "", true
	case n.Tag != "input" && n.Tag != "textarea":
		return "", false
	case slices.Contains([]string{"checkbox", "radio", "range", "color", "image", "file"}, n.Type):
		return map[bool]string{true: "✓"}[n.Has(dom.Checked)], true
	case n.Role == "button":
		return cmp.Or(n.Value, n.Name), true
	case n.Value == "[redacted]":
		return "••••••••", true
	}
	return cmp.Or(n.Value, n.Placeholder), true
}
