package table

import (
	"cmp"
	"maps"
	"slices"

	"cic/session/browser/dom"
)

// join makes one list of like lists in an element's children: cards in lines of three, or results under the letters
// of the alphabet. The best comes first.
func (f *finder) join(n *dom.Node, inner []*List) (joined []*List) {
	if len(inner) < 2 {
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

// arePeers tells the parts of one list from the fields of several items, as a card's lines are: rows look the same,
// and are most of what their groups hold.
func (f *finder) arePeers(n *dom.Node, parts []*List) bool {
	if parts[0].grid != nil && parts[0].grid.named {
		return true
	}
	inRows, inGroups, rows, unlike, plain, linking := 0, 0, 0, 0, 0, 0
	for _, part := range parts {
		group := part.holder
		for group.Parent != n {
			group = group.Parent
		}
		inGroups += f.sizes[group].letters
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
	areAlike := unlike*5 <= rows && plain*3 <= rows && (linking == 0 || isMost(linking, rows))
	return areAlike && isMost(inRows, inGroups) && rows > len(parts)
}

// onlyGroups reports whether a run's items are merely the groups of a joined list.
func (f *finder) onlyGroups(run, joined *List) bool {
	return joined.score > 0 && run.has(joined.items[0][0]) && run.Len() < joined.Len()
}
