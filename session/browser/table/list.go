// Package table finds the lists of a page, whether they are tables, grids, cards or search results, and makes rows of
// them. Its text comes from the page, and is not yet safe for a terminal.
package table

import (
	"errors"
	"fmt"
	"slices"

	"cic/session/browser/dom"
)

// ErrNoList says that a page has nothing to make rows of, but for its menus.
var ErrNoList = errors.New("the page has no list or table")

// List is one run of things that are alike.
type List struct {
	// Kind is "table", "list" or "menu".
	Kind string

	items []item
	// parts are the lists that this one was joined from.
	parts []*List
	// holder is the innermost element around all items.
	holder *dom.Node
	// grid is set for a table in the markup, whose items are its rows.
	grid *grid
	// path is the tags that lead to the first item, by which the list is known on another page.
	path  string
	shape shape
	score float64
	// incidental is set for one that is not what its page is about, such as a few points in an article.
	incidental bool
}

// rank puts first the lists that can be a page's main one.
func (l *List) rank() int {
	switch {
	case l.Kind == menu:
		return 2
	case l.incidental:
		return 1
	}
	return 0
}

// item is the siblings that make one row. Most often that is one element.
type item []*dom.Node

// Len is the number of rows.
func (l *List) Len() int { return len(l.items) }

// Find returns a page's lists, the likeliest to be its main one first.
func Find(root *dom.Node) []*List { return newFinder(root, nil).lists() }

// Pick returns a list by its number, which counts from 1, or the main one for 0.
func Pick(lists []*List, number int) (*List, error) {
	switch {
	case len(lists) == 0:
		return nil, ErrNoList
	case number > len(lists):
		return nil, fmt.Errorf("there is no list %d: the page has %d", number, len(lists))
	case number > 0:
		return lists[number-1], nil
	case lists[0].Kind == menu:
		return nil, fmt.Errorf("%w, only menus", ErrNoList)
	case lists[0].incidental:
		return nil, fmt.Errorf("%w, but for small ones beside its text or its form", ErrNoList)
	}
	return lists[0], nil
}

// At returns the innermost list that a node is in, or else the likeliest one in the node. It is nil if there is neither.
func At(lists []*List, n *dom.Node) *List {
	var around *List
	for _, l := range lists {
		if l.has(n) && (around == nil || around.holder.Contains(l.holder)) {
			around = l
		}
	}
	if around != nil {
		return around
	}
	for _, l := range lists {
		if n.Contains(l.holder) {
			return l
		}
		if part := At(l.parts, n); part != nil {
			return part
		}
	}
	for _, l := range lists {
		if l.holder.Contains(n) && l.grid != nil { // in its heading or caption
			return l
		}
	}
	return nil
}

func (l *List) has(n *dom.Node) bool {
	around := map[*dom.Node]bool{}
	for ; n != nil; n = n.Parent {
		around[n] = true
	}
	return slices.ContainsFunc(l.items, func(it item) bool {
		return slices.ContainsFunc(it, func(part *dom.Node) bool { return around[part] })
	})
}

// Again finds the same list in a later reading, or on the next page, where it may have only one row. It is nil if the
// list is gone.
func (l *List) Again(root *dom.Node) *List {
	var best *List
	for _, other := range newFinder(root, l).lists() {
		if !l.isLike(other) {
			continue
		}
		sameHolder := other.holder.ID == l.holder.ID && other.holder.ID != 0
		if best == nil || sameHolder && other.title() == l.title() {
			best = other
		}
	}
	return best
}

func (l *List) isLike(other *List) bool {
	if l.grid != nil && other.grid != nil {
		return slices.Equal(l.grid.names, other.grid.names) && (l.grid.named || l.path == other.path)
	}
	return l.path == other.path && l.shape.likeness(other.shape) >= alike
}

// title is the heading that stands last before the list.
func (l *List) title() string {
	for n := l.items[0][0]; n.Parent != nil; n = n.Parent {
		before := n.Parent.Children[:slices.Index(n.Parent.Children, n)]
		for _, sibling := range slices.Backward(before) {
			if isShown(sibling) && (isHeading(sibling) || sibling.Tag == "caption") {
				return textOf(sibling)
			}
		}
	}
	return ""
}

const menu = "menu"
