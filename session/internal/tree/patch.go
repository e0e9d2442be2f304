package tree

import (
	"slices"

	"cic/session/browser/dom"
)

// fine is how many parts of a pixel a move is given in.
const fine = 64

type point struct{ x, y int }

// Mirror is a tree that patches keep like the page. Its zero value is empty.
type Mirror struct {
	root     *dom.Node
	elements map[int64]*dom.Node
	// origins holds where each frame's coordinates start, by its first ID.
	origins map[int64]point
}

// Patch is the next version of a mirror's tree. It has new nodes for all that has changed and for each element around
// that. The rest it takes over from the old tree, which is whole until Apply is called.
type Patch struct {
	Root *dom.Node
	// Dropped holds the elements of the old tree that are not in the new. Apply sets it.
	Dropped []*dom.Node

	mirror  *Mirror
	origins map[int64]point
	added   []*dom.Node
	moves   []move
	// moved is how far the frame that is being decoded has, in pixels.
	moved point
	// searched is how far the children of each old element have been looked through.
	searched map[*dom.Node]int
}

// move takes old siblings to a new parent.
type move struct {
	nodes []*dom.Node
	to    *dom.Node
	by    point
}

// Decode reads a patch, or a whole tree. It changes nothing, so others may be reading the old tree meanwhile.
func (m *Mirror) Decode(wire Wire[Frame]) (*Patch, error) {
	p := &Patch{mirror: m, origins: map[int64]point{}, searched: map[*dom.Node]int{}}
	var err error
	p.Root, err = (&decoder{patch: p}).decode(wire)
	return p, err
}

// enter, like add, may be called on a nil patch.
func (p *Patch) enter(firstID int64, origin dom.Rect) {
	if p != nil {
		before := p.mirror.origins[firstID]
		p.origins[firstID], p.moved = point{origin.X, origin.Y}, point{origin.X - before.x, origin.Y - before.y}
	}
}

func (p *Patch) add(n *dom.Node) {
	if p != nil {
		p.added = append(p.added, n)
	}
}

// keep appends old siblings to a new element's children, and reports whether the old tree has them.
func (p *Patch) keep(to *dom.Node, firstID int64, count int, by point) bool {
	first := p.mirror.elements[firstID]
	if first == nil || first.Parent == nil {
		return false
	}
	// Going on from the last place also keeps a node from being taken twice.
	rest := first.Parent.Children[p.searched[first.Parent]:]
	at := slices.Index(rest, first)
	if at < 0 || count < 1 || count > len(rest)-at {
		return false
	}
	p.searched[first.Parent] += at + count
	nodes := rest[at : at+count]
	to.Children = append(to.Children, nodes...)
	p.moves = append(p.moves, move{nodes, to, point{by.x + fine*p.moved.x, by.y + fine*p.moved.y}})
	return true
}

// Apply makes the patch its mirror's tree. The nodes that it keeps get their new parents and places, so nobody may be
// reading them meanwhile.
func (p *Patch) Apply() {
	for _, m := range p.moves {
		for _, n := range m.nodes {
			n.Parent = m.to
			if m.by != (point{}) {
				shift(n, m.by)
			}
		}
	}
	m := p.mirror
	if m.root != nil {
		p.drop(m.root)
	}
	if m.elements == nil {
		m.elements = map[int64]*dom.Node{}
	}
	for _, n := range slices.Backward(p.added) {
		wrapContent(n)
		m.elements[n.ID] = n
	}
	m.root, m.origins = p.Root, p.origins
}

func (p *Patch) drop(n *dom.Node) {
	delete(p.mirror.elements, n.ID)
	p.Dropped = append(p.Dropped, n)
	for _, child := range n.Children {
		if child.Parent == n && child.Tag != "" {
			p.drop(child)
		}
	}
}

func shift(n *dom.Node, by point) {
	for _, child := range n.Children {
		shift(child, by)
	}
	if n.Fine.Measured {
		n.Box.X, n.Fine.X = moveFinely(n.Box.X, n.Fine.X, by.x)
		n.Box.Y, n.Fine.Y = moveFinely(n.Box.Y, n.Fine.Y, by.y)
	}
	wrapContent(n)
}

func moveFinely(whole int, part int8, by int) (int, int8) {
	exact := whole*fine + int(part) + by
	whole = (exact + fine/2) >> 6 // rounds halves up, below zero too, as the agent does
	return whole, int8(exact - whole*fine)
}
