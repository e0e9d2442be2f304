package undo

import (
	"slices"

	"cic/session/builtin/internal/chrome"
)

// Move takes a tab, or else a whole group, to an index in its window.
type Move struct{ Tab, Group, Index int }

// block is what moves as one: a tab, or a group among the tabs around it.
type block struct{ tab, group int }

// row is blocks that can change places with each other: the pinned tabs, the rest of the strip, or one group's tabs.
type row struct {
	start  int
	blocks []block
}

// Rows have their group's id, or one of these.
const (
	pinnedRow = -1
	looseRow  = -2
)

// strip sorts a window's tabs into rows.
type strip map[int]*row

func (s strip) add(id, group, index int, pinned bool) {
	put := func(name int, b block) {
		if s[name] == nil {
			s[name] = &row{start: index}
		}
		if r := s[name]; len(r.blocks) == 0 || r.blocks[len(r.blocks)-1] != b {
			r.blocks = append(r.blocks, b)
		}
	}
	switch {
	case pinned:
		put(pinnedRow, block{tab: id})
	case group > 0:
		put(looseRow, block{group: group})
		put(group, block{tab: id})
	default:
		put(looseRow, block{tab: id})
	}
}

// Order gives the moves that put each changed tab behind the neighbour that it had. The tabs must have their windows,
// pins and groups again. No move touches another tab, or takes one through a group, which would edit the saved group.
func (w Window) Order(m Match, open Open) (moves []Move) {
	before, now, changed := strip{}, strip{}, map[int]bool{}
	for _, tab := range w.Tabs {
		if id := m.Tabs[tab.ID].ID; id != 0 && (tab.Group == 0 || m.Groups[tab.Group] != 0) {
			before.add(id, m.Groups[tab.Group], 0, tab.Pinned)
			changed[id] = tab.Changed
		}
	}
	sizes, fixed := map[block]int{}, map[block]bool{}
	for _, tab := range open.Tabs {
		if tab.WindowID == m.Windows[w.ID] {
			now.add(tab.ID, tab.GroupID, tab.Index, tab.Pinned)
			for _, b := range blocksOf(tab) {
				sizes[b]++
				fixed[b] = fixed[b] || !changed[tab.ID]
			}
		}
	}
	var outer []Move
	for name, r := range now {
		if before[name] == nil {
			continue
		}
		within := r.moves(r.wanted(before[name].blocks, fixed), fixed, sizes)
		if name == looseRow { // these go last, since they shift the groups
			outer = within
		} else {
			moves = append(moves, within...)
		}
	}
	return append(moves, outer...)
}

func blocksOf(tab chrome.Tab) []block {
	if tab.GroupID == chrome.NoGroup {
		return []block{{tab: tab.ID}}
	}
	return []block{{tab: tab.ID}, {group: tab.GroupID}}
}

// wanted keeps the fixed blocks in their order, and puts each of the others behind the last fixed one that was before it.
func (r *row) wanted(before []block, fixed map[block]bool) []block {
	present, placed := map[block]bool{}, map[block]bool{}
	for _, b := range r.blocks {
		present[b] = true
	}
	behind, anchor := map[block][]block{}, block{}
	for _, b := range before {
		switch {
		case !present[b] || placed[b]:
		case fixed[b]:
			anchor = b
		default:
			behind[anchor], placed[b] = append(behind[anchor], b), true
		}
	}
	wanted := behind[block{}]
	for _, b := range r.blocks {
		if !placed[b] {
			wanted = append(append(wanted, b), behind[b]...)
		}
	}
	return wanted
}

// moves works from the left. A block that is in the way goes to the end, and is fetched from there in its turn.
func (r *row) moves(wanted []block, fixed map[block]bool, sizes map[block]int) (moves []Move) {
	rest, index, end := slices.Clone(r.blocks), r.start, r.start
	for _, b := range rest {
		end += sizes[b]
	}
	for _, b := range wanted {
		for fixed[b] && rest[0] != b {
			moves = append(moves, Move{rest[0].tab, rest[0].group, end - sizes[rest[0]]})
			rest = append(rest[1:], rest[0])
		}
		at := slices.Index(rest, b)
		if at > 0 {
			moves = append(moves, Move{b.tab, b.group, index})
		}
		rest, index = slices.Delete(rest, at, at+1), index+sizes[b]
	}
	return moves
}
