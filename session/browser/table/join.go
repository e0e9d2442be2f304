package table

import (
	"cmp"
	"maps"
	"slices"

	"cic/session/browser/dom"
)

// join makes one list of like lists in an element's children: cards in lines of three, or results under the letters
// of the alphabet. The best comes first.
func (f *finder) join(n *dom.Node, children []*dom.Node, inner []*List) (joined []*List) {
	if len(children) < 2 {
		return nil
	}
	var kinds [][]*List
	for _, l := range inner {
		i := slices.IndexFunc(kinds, func(kind []*List) bool { return kind[0].isLike(l) })
		if i >= 0 {
			kinds[i] = append(kinds[i], l)
		} else if len(kinds) < mostKinds {
			kinds = append(kinds, []*List{l})
		}
	}
	for _, parts := range kinds {
		parts = f.withLoneItems(n, children, parts)
		if len(parts) < 2 || !f.arePeers(n, parts) {
			continue
		}
		whole := &List{holder: n, shape: maps.Clone(parts[0].shape), grid: parts[0].grid.joined(parts[1:])}
		for _, part := range parts {
			whole.items, whole.parts = append(whole.items, part.items...), append(whole.parts, part)
		}
		f.rate(whole)
		joined = append(joined, whole)
	}
	slices.SortStableFunc(joined, func(a, b *List) int { return cmp.Compare(b.score, a.score) })
	return joined
}

// childAround returns the child of an element that holds a node.
func childAround(outer, n *dom.Node) *dom.Node {
	for n.Parent != outer {
		n = n.Parent
	}
	return n
}

// withLoneItems adds the groups that have only one item, as the last line of cards may.
func (f *finder) withLoneItems(n *dom.Node, children []*dom.Node, parts []*List) (all []*List) {
	model := slices.MaxFunc(parts, func(a, b *List) int { return cmp.Compare(a.Len(), b.Len()) })
	if model.grid != nil || len(model.items[0]) > 1 || model.Len() < 2 {
		return parts
	}
	var way []string
	for at := model.items[0][0]; at != n; at = at.Parent {
		way = append(way, at.Tag)
	}
	byGroup, first := map[*dom.Node]*List{}, model.items[0][0]
	for _, part := range parts {
		byGroup[childAround(n, part.holder)] = part
	}
	for _, group := range children {
		if part := byGroup[group]; part != nil {
			all = append(all, part)
			continue
		}
		for _, lone := range f.along(group, way) {
			isLaidOutAlike := lone.Box.W == first.Box.W && lone.Style.Display == first.Style.Display
			if s := shapeOf(item{lone}); isLaidOutAlike && s.likeness(model.shape) >= alike {
				all = append(all, &List{Kind: model.Kind, items: []item{{lone}}, holder: lone.Parent, shape: s, path: model.path})
			}
		}
	}
	return all
}

// along returns the elements that some tags lead to, the last of which is n's own.
func (f *finder) along(n *dom.Node, way []string) (found []*dom.Node) {
	last := len(way) - 1
	if n.Tag != way[last] {
		return nil
	}
	if last == 0 {
		return []*dom.Node{n}
	}
	for _, child := range f.childrenOf(n) {
		found = append(found, f.along(child, way[:last])...)
	}
	return found
}

// arePeers tells the parts of one list from the fields of several items, as a card's lines are: rows look the same,
// and are most of what their groups hold.
func (f *finder) arePeers(n *dom.Node, parts []*List) bool {
	if parts[0].grid != nil && parts[0].grid.named {
		return true
	}
	inRows, inGroups, rows, unlike, plain, linking := 0, 0, 0, 0, 0, 0
	for _, part := range parts {
		inGroups += f.sizes[childAround(n, part.holder)].letters - f.lettersInCaption(part.holder)
		for _, it := range part.items {
			s := f.sizeOf(it)
			inRows, rows, linking = inRows+s.letters, rows+1, linking+min(1, s.links)
			first := part.items[0][0]
			isOtherWidth := isBlock(first) && (it[0].Box.W > first.Box.W+2 || it[0].Box.W < first.Box.W-2)
			if isOtherWidth || it[0].Style.FontSize != first.Style.FontSize || it[0].Style.Bold != first.Style.Bold {
				unlike++
			}
			if s.links == 0 && (s.blocks < 2 || isLabelled(it)) {
				plain++
			}
		}
	}
	linksAlike := linking == 0 || isMost(linking, rows)
	areAlike := unlike*5 <= rows && plain*3 <= rows && linksAlike
	return areAlike && isMost(inRows, inGroups) && rows > len(parts)
}

func (f *finder) lettersInCaption(table *dom.Node) (letters int) {
	for _, child := range table.Children {
		if child.Tag == "caption" {
			letters += f.sizes[child].letters
		}
	}
	return letters
}

// onlyGroups reports whether a run's items are merely the groups of a joined list.
func (f *finder) onlyGroups(run, joined *List) bool {
	return joined.score > 0 && run.has(joined.items[0][0]) && run.Len() < joined.Len()
}
