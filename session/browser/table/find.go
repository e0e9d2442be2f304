package table

import (
	"cmp"
	"slices"

	"cic/session/browser/dom"
)

// size is how much a node holds. linked and code count some of its letters.
type size struct{ letters, linked, code, links, blocks int }

func (s size) plus(o size) size {
	return size{s.letters + o.letters, s.linked + o.linked, s.code + o.code, s.links + o.links, s.blocks + o.blocks}
}

type finder struct {
	sizes map[*dom.Node]size
	// sought is the list that is looked for again, if any.
	sought  *List
	found   []*List
	root    *dom.Node
	subject subject
}

func newFinder(root *dom.Node, sought *List) *finder {
	f := &finder{sizes: map[*dom.Node]size{}, sought: sought, root: root}
	f.measure(root)
	f.visit(root)
	return f
}

func (f *finder) measure(n *dom.Node) (s size) {
	if !isShown(n) {
		return s
	}
	if n.Tag == "" {
		return size{letters: lettersIn(n)}
	}
	hasText := false
	for _, child := range n.Children {
		inner := f.measure(child)
		s, hasText = s.plus(inner), hasText || child.Tag == "" && inner.letters > 0
	}
	if s.letters == 0 {
		s.letters = len(standIn(n))
		hasText = s.letters > 0
	}
	if hasText {
		s.blocks++
	}
	if n.Tag == "pre" {
		s.code = s.letters
	}
	if addressOf(n) != "" {
		s.links, s.linked = s.links+1, s.letters
	}
	if s != (size{}) {
		f.sizes[n] = s
	}
	return s
}

func (f *finder) sizeOf(it item) (s size) {
	for _, n := range it {
		if n.Tag == "" {
			s.letters += lettersIn(n)
		} else {
			s = s.plus(f.sizes[n])
		}
	}
	return s
}

// visit returns the best run of siblings in a node, which its cousins may continue.
func (f *finder) visit(n *dom.Node) *List {
	children := f.childrenOf(n)
	var inner []*List
	for _, child := range children {
		if l := f.visit(child); l != nil {
			inner = append(inner, l)
		}
	}
	var own []*List
	switch {
	case isTable(n):
		own = f.tableIn(n)
	case isRow(n) || isRowGroup(n):
	default:
		own = f.runsIn(n, children)
	}
	for _, l := range own {
		f.rate(l)
	}
	joined := f.join(n, children, inner)
	if len(joined) > 0 {
		own = slices.DeleteFunc(own, func(l *List) bool { return f.onlyGroups(l, joined[0]) })
	}
	f.found = append(append(f.found, own...), joined...)
	all := slices.Concat(own, joined, inner)
	if len(all) == 0 {
		return nil
	}
	return slices.MaxFunc(all, func(a, b *List) int { return cmp.Compare(a.score, b.score) })
}

// childrenOf returns the elements in a node that show something, as they are laid out.
func (f *finder) childrenOf(n *dom.Node) (children []*dom.Node) {
	for _, child := range n.Children {
		if _, shows := f.sizes[child]; shows {
			children = append(children, child)
		}
	}
	return children
}

func (f *finder) lists() []*List {
	lists := slices.DeleteFunc(f.found, func(l *List) bool { return l.score == 0 || !f.isLongEnough(l) })
	if f.sought == nil {
		f.markIncidental(lists)
	}
	slices.SortStableFunc(lists, func(a, b *List) int { return cmp.Or(a.rank()-b.rank(), cmp.Compare(b.score, a.score)) })
	// What repeats inside the rows of a better list is a part of those rows.
	taken := map[*dom.Node]bool{}
	return slices.DeleteFunc(lists, func(l *List) bool {
		for n := l.holder; n != nil; n = n.Parent {
			if taken[n] && (l.grid == nil || !l.grid.named) {
				return true
			}
		}
		if taken[l.items[0][0]] {
			return true
		}
		for _, it := range l.items {
			for _, n := range it {
				taken[n] = true
			}
		}
		return false
	})
}
