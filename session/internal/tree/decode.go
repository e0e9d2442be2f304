package tree

import (
	"errors"
	"fmt"
	"net/url"
	"regexp"
	"strconv"
	"strings"
	"sync"
	"unicode/utf16"

	"cic/session/browser/dom"
)

// maxDepth is far past what a browser can lay out. It bounds the recursion of whatever walks the tree.
const maxDepth = 20_000

var errDamaged = errors.New("the page's tree is damaged")

// Decode builds the tree, with each frame's content under its element.
func Decode(wire Wire[Frame]) (*dom.Node, error) { return new(decoder).decode(wire) }

func (d *decoder) decode(wire Wire[Frame]) (*dom.Node, error) {
	if wire.Version != Version {
		return nil, fmt.Errorf("the bridge sent version %d of the page's tree, and this cic reads version %d", wire.Version, Version)
	}
	if len(wire.Frames) == 0 || len(wire.Owners) != len(wire.Frames) {
		return nil, errDamaged
	}
	d.none, d.frames = new(dom.Details), map[string]*dom.Node{}
	root, err := d.frame(&wire.Frames[0], nil, 0)
	for i := 1; i < len(wire.Frames) && err == nil; i++ {
		ref := refName(int32(wire.Owners[i]))
		owner := d.frames[ref]
		if owner == nil {
			return nil, errDamaged
		}
		delete(d.frames, ref)
		_, err = d.frame(&wire.Frames[i], owner, int64(wire.Owners[i])<<32)
	}
	return root, err
}

func refName(ref int32) string { return "ref_" + strconv.Itoa(int(ref)) }

type decoder struct {
	none *dom.Details
	// frames holds the elements that wait for a document, by ref.
	frames map[string]*dom.Node
	// spare is a block of nodes, which spares the allocator a call for each.
	spare []dom.Node
	// patch is nil unless the tree is a Mirror's.
	patch *Patch

	// These belong to the frame that is being read.
	*Frame
	base       *url.URL
	origin     dom.Rect
	firstID    int64
	open, last *dom.Node
	depth      int
	paragraph  string
	runs       []run
	damaged    bool
}

type run struct {
	node   *dom.Node
	length int
}

func (d *decoder) frame(frame *Frame, owner *dom.Node, firstID int64) (*dom.Node, error) {
	holder := &dom.Node{Style: new(dom.Style)}
	d.Frame, d.firstID, d.origin, d.open, d.last, d.depth = frame, firstID, dom.Rect{}, holder, holder, 0
	d.base = nil
	if frame.Base != "" {
		d.base, _ = url.Parse(frame.Base) // without one, such links have no URL
	}
	if owner != nil {
		d.origin = dom.Rect{X: owner.Box.X - frame.Viewport.X, Y: owner.Box.Y - frame.Viewport.Y}
	}
	d.patch.enter(firstID, d.origin)
	for above := owner; above != nil; above = above.Parent {
		d.depth++
	}
	for rest := frame.Ops; len(rest) > 0 && !d.damaged; {
		code := rest[0]
		isWhole := code >= 0 && int(code) < len(operands) && len(rest) > operands[code]
		if !isWhole || d.last == holder && code != opOpen {
			return nil, errDamaged
		}
		d.apply(code, rest[1:])
		rest = rest[1+operands[code]:]
	}
	d.endParagraph()
	if d.damaged || d.open != holder || len(holder.Children) > 1 {
		return nil, errDamaged
	}
	if len(holder.Children) == 0 {
		d.open = d.add("body", &dom.Style{Display: "block"})
	}
	root := holder.Children[0]
	if frame.Failure != "" {
		d.add("", root.Style).Text = "(this frame could not be read: " + frame.Failure + ")"
	}
	root.Parent = owner
	if owner != nil {
		owner.Children = []*dom.Node{root}
	}
	return root, nil
}

func (d *decoder) apply(code int32, a []int32) {
	switch n := d.last; code {
	case opOpen:
		d.open = d.add(*lookUp(d, d.Strings, a[0]), lookUp(d, d.Styles, a[1]))
		d.depth++
		d.damaged = d.damaged || d.depth > maxDepth || d.open.Tag == ""
	case opClose:
		d.close()
	case opParagraph:
		d.endParagraph()
		d.paragraph = *lookUp(d, d.Strings, a[0])
	case opText:
		d.damaged = d.damaged || d.open.Parent == nil
		d.runs = append(d.runs, run{d.add("", d.open.Style), int(a[0])})
	case opState:
		n.State = dom.State(a[0])
	case opRole:
		n.Role, n.Name = *lookUp(d, d.Strings, a[0]), *lookUp(d, d.Strings, a[1])
	case opRef:
		n.Ref = refName(a[0])
		if isFrame(n) {
			d.frames[n.Ref] = n
		}
	case opID:
		n.ID = d.firstID + int64(a[0])
		d.patch.add(n)
	case opBox:
		n.Box = dom.Rect{X: d.origin.X + int(a[0]), Y: d.origin.Y + int(a[1]), W: max(0, int(a[2])), H: max(0, int(a[3]))}
		n.Fine.Measured = true
	case opFine:
		n.Fine.X, n.Fine.Y = int8(a[0]), int8(a[1])
	case opKeep:
		d.endParagraph()
		kept := d.patch != nil && d.open.Parent != nil && d.patch.keep(d.open, d.firstID+int64(a[0]), int(a[1]), point{int(a[2]), int(a[3])})
		d.damaged = d.damaged || !kept
	case opLevel:
		n.Level = int(a[0])
	case opDetails:
		n.Details = lookUp(d, d.Details, a[0])
		if n.For != 0 {
			n.For += d.firstID
		}
		for i := range n.Stack {
			n.Stack[i].ID += d.firstID
		}
	case opLink:
		n.Href, n.URL = *lookUp(d, d.Strings, a[0]), *lookUp(d, d.Strings, a[1])
		unresolved := n.URL == "" && n.Href != "" && d.base != nil
		if unresolved && !strings.Contains(n.Href, ":") {
			n.URL = resolve(d.base, n.Href)
		}
	case opStyle:
		n.Style = lookUp(d, d.Styles, a[0])
	}
}

func resolve(base *url.URL, href string) string {
	target, err := base.Parse(href)
	if err != nil {
		return ""
	}
	if strings.HasSuffix(href, "#") && target.Fragment == "" {
		return target.String() + "#" // which net/url drops
	}
	return target.String()
}

func isFrame(n *dom.Node) bool { return n.Tag == "iframe" || n.Tag == "frame" }

func lookUp[T any](d *decoder, table []T, index int32) *T {
	if index < 0 || int(index) >= len(table) {
		d.damaged = true
		return new(T)
	}
	return &table[index]
}

func (d *decoder) add(tag string, style *dom.Style) *dom.Node {
	switch {
	case d.patch != nil: // a node that is kept would keep its whole block, and all that those nodes once held
		d.spare = make([]dom.Node, 1)
	case len(d.spare) == 0:
		d.spare = make([]dom.Node, 128)
	}
	d.last, d.spare = &d.spare[0], d.spare[1:]
	*d.last = dom.Node{Parent: d.open, Tag: tag, Style: style, Details: d.none}
	d.open.Children = append(d.open.Children, d.last)
	return d.last
}

func (d *decoder) close() {
	n := d.open
	if n.Parent == nil {
		d.damaged = true
		return
	}
	if d.patch == nil { // in a patch, the content has yet to move
		wrapContent(n)
	}
	d.open = n.Parent
	d.depth--
}

// wrapContent gives an element that the agent has not measured, such as an inline one with text, the box of its content.
func wrapContent(n *dom.Node) {
	if n.Fine.Measured {
		return
	}
	n.Box = dom.Rect{}
	for _, child := range n.Children {
		n.Box = union(n.Box, child.Box)
	}
}

func union(a, b dom.Rect) dom.Rect {
	if b.W == 0 || b.H == 0 {
		return a
	}
	if a.W == 0 || a.H == 0 {
		return b
	}
	x, y := min(a.X, b.X), min(a.Y, b.Y)
	return dom.Rect{X: x, Y: y, W: max(a.X+a.W, b.X+b.W) - x, H: max(a.Y+a.H, b.Y+b.H) - y}
}

// endParagraph deals the paragraph's text out to its runs. If the guard has replaced a part of it, the runs from the one
// in which the replacement starts take up the difference in length.
func (d *decoder) endParagraph() {
	text, surplus := d.paragraph, 0
	if len(d.runs) > 1 {
		surplus = units(text)
		for _, r := range d.runs {
			surplus -= r.length
		}
	}
	from, to := 0, 0
	if surplus != 0 {
		from, to = firstReplacement(text)
	}
	for i, r := range d.runs {
		end := offsetOf(text, r.length)
		if from < end && surplus != 0 {
			end = max(to, offsetOf(text, r.length+surplus))
			surplus -= units(text[:end]) - r.length
		}
		if i == len(d.runs)-1 {
			end = len(text)
		}
		r.node.Text, text, from, to = text[:end], text[end:], from-end, to-end
	}
	d.paragraph, d.runs = "", d.runs[:0]
}

var replacement = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`\{\{secret:[^{}]*\}\}|\[masked\]`) })

func firstReplacement(text string) (from, to int) {
	if at := replacement().FindStringIndex(text); at != nil {
		return at[0], at[1]
	}
	return 0, 0
}

// units is a text's length as JavaScript counts it.
func units(text string) (count int) {
	for _, r := range text {
		count += utf16.RuneLen(r)
	}
	return count
}

// offsetOf finds the byte that follows so many UTF-16 units.
func offsetOf(text string, count int) int {
	for at, r := range text {
		if count <= 0 {
			return at
		}
		count -= utf16.RuneLen(r)
	}
	return len(text)
}
