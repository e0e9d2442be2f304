package table

import (
	"slices"
	"strings"
)

// reading is the rows that a list had at one time.
type reading struct {
	records []record
	// keys are their identities, and middles where they lie in what scrolls.
	keys      []string
	middles   []int
	rowHeight int
}

func (r record) identity() string {
	var key strings.Builder
	for _, f := range r.fields {
		key.WriteString(f.text + "\x00")
	}
	return key.String() + strings.Join(r.links, "\x00")
}

// isPlaceholder reports whether a row only says that its content is on the way.
func isPlaceholder(identity string) bool {
	return strings.Trim(strings.ReplaceAll(strings.ToLower(identity), "loading", ""), "\x00 .…") == ""
}

func readingOf(l *List) (r reading) {
	records, origin := l.records(), 0
	if s := l.scroller(); s != nil {
		origin = s.Box.Y - s.Content.Y
	}
	items := l.items[l.Len()-len(records):] // the first may have been a header
	for i, row := range records {
		if key, box := row.identity(), items[i][0].Box; !isPlaceholder(key) {
			r.records, r.keys, r.middles = append(r.records, row), append(r.keys, key), append(r.middles, box.Y+box.H/2-origin)
			r.rowHeight = box.H
		}
	}
	return r
}

// hasIDs reports whether each row has a link of its own, or begins with a number or a code of its own. Only then are
// equal rows the same row: two equal payments are two.
func (r reading) hasIDs(ignoreRepeats bool) bool {
	rowsWith, counted := map[string]int{}, map[string]bool{}
	for i, row := range r.records {
		if !ignoreRepeats || !counted[r.keys[i]] {
			for _, id := range row.possibleIDs() {
				rowsWith[id]++
			}
		}
		counted[r.keys[i]] = true
	}
	return !slices.ContainsFunc(r.records, func(row record) bool {
		return !slices.ContainsFunc(row.possibleIDs(), func(id string) bool { return rowsWith[id] == 1 })
	})
}

func (r record) possibleIDs() []string {
	for _, f := range r.fields {
		switch {
		case f.text == "" || f.text == "yes" || f.text == "no": // a box that selects the row
		case strings.ContainsAny(f.text, "0123456789") && f.kind != "date" && f.kind != "price":
			return append(slices.Clone(r.links), f.text)
		default:
			return r.links
		}
	}
	return r.links
}

// history tells the rows of a reading that have been gathered from those that have not.
type history struct {
	last reading
	// seen counts the rows by their identities, and pages holds all those of each reading.
	seen  map[string]int
	pages map[string]bool
	// hasIDs holds for all readings so far.
	hasIDs bool
}

func newHistory(first reading) *history {
	h := &history{seen: map[string]int{}, pages: map[string]bool{}, hasIDs: first.hasIDs(false)}
	h.add(first, first.records)
	return h
}

func (h *history) add(r reading, fresh []record) {
	for _, row := range fresh {
		h.seen[row.identity()]++
	}
	h.last, h.pages[strings.Join(r.keys, "\n")], h.hasIDs = r, true, h.hasIDs && r.hasIDs(true)
}

// unseen is for a reading that follows a click, or else a scroll.
func (h *history) unseen(r reading, clicked bool) (fresh []record) {
	last := h.last.keys
	hasGrown := len(r.keys) > len(last) && slices.Equal(r.keys[:len(last)], last)
	switch {
	case h.hasIDs && r.hasIDs(true):
		return slices.DeleteFunc(slices.Clone(r.records), func(row record) bool { return h.seen[row.identity()] > 0 })
	case hasGrown:
		return r.records[len(last):]
	case clicked && h.pages[strings.Join(r.keys, "\n")]:
		return nil
	case clicked:
		return r.records[overlap(last, r.keys):]
	}
	// A virtual list has moved on. What lies below the last row that was gathered is new, whatever it says.
	counts := map[string]int{}
	for i, key := range r.keys {
		isBelow := len(last) > 0 && r.middles[i] > h.last.middles[len(last)-1]+h.last.rowHeight/2
		if counts[key]++; isBelow || counts[key] > h.seen[key] {
			fresh = append(fresh, r.records[i])
		}
	}
	return fresh
}

// overlap counts the rows that end one page and begin the next, as when new ones have pushed them there. One alone may
// be chance.
func overlap(last, next []string) int {
	for n := min(len(last), len(next)); n > 1; n-- {
		if slices.Equal(last[len(last)-n:], next[:n]) {
			return n
		}
	}
	return 0
}

// mayBeLastPage reports whether a reading is so like the last that it may be that page still, with a clock moved on.
func (h *history) mayBeLastPage(r reading) bool {
	same := 0
	for i := range min(len(r.keys), len(h.last.keys)) {
		if r.keys[i] == h.last.keys[i] {
			same++
		}
	}
	return len(r.keys) == len(h.last.keys) && same*2 > len(r.keys)
}
