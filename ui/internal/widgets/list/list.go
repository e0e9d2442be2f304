// Package list keeps a selection, a scroll position and a fuzzy filter over rows.
package list

import (
	"fmt"
	"slices"
	"strings"

	"cic/ui/internal/display/draw"
	"cic/ui/internal/display/theme"
)

// Row is one item of a list.
type Row[T any] struct {
	// Key holds the selection in place when the rows are replaced.
	Key string
	// Search is the lower-case text that a filter looks in.
	Search string
	// Heading rows cannot be selected, and go away under a filter.
	Heading bool
	// Boost is added to the score of a match. 500 ranks a row above others that match in the same way.
	Boost int
	Value T
}

// List is ready to use as its zero value.
type List[T any] struct {
	// Strict leaves out loose matches while any row holds the filter's words as they were typed.
	Strict bool

	rows   []Row[T]
	shown  []int // indexes into rows
	filter string
	cursor int // an index into shown, as is top
	top    int
}

// SetRows replaces the rows. The selection stays on its key, or near its place if that is gone.
func (l *List[T]) SetRows(rows []Row[T]) {
	l.keepSelection(func() { l.rows = rows })
}

// SetRowsFromTop is SetRows, except that a window at the top of the list stays there.
func (l *List[T]) SetRowsFromTop(rows []Row[T]) {
	atTop := l.top == 0
	l.SetRows(rows)
	if atTop {
		l.top = 0
	}
}

func (l *List[T]) keepSelection(change func()) {
	key, place, onScreen := l.SelectedKey(), l.cursor, l.cursor-l.top
	change()
	l.narrow()
	if key == "" || !l.Select(key) {
		l.land(place, 1)
		return
	}
	l.top = max(0, l.cursor-onScreen)
}

// Filter returns the filter's text.
func (l *List[T]) Filter() string { return l.filter }

// SetFilter ranks the rows that match and selects the best. Clearing the filter keeps the selection.
func (l *List[T]) SetFilter(filter string) {
	l.keepSelection(func() { l.filter = filter })
	if strings.TrimSpace(filter) != "" {
		l.cursor, l.top = 0, 0
	}
}

func (l *List[T]) narrow() {
	words := strings.Fields(strings.ToLower(l.filter))
	l.shown = l.shown[:0]
	scores := make([]int, len(l.rows))
	exact := func(row Row[T]) bool {
		return !slices.ContainsFunc(words, func(word string) bool { return !strings.Contains(row.Search, word) })
	}
	onlyExact := l.Strict && slices.ContainsFunc(l.rows, exact)
	for i := range l.rows {
		row := &l.rows[i]
		if onlyExact && !exact(*row) {
			continue
		}
		if points, ok := Score(row.Search, words); ok && (!row.Heading || len(words) == 0) {
			l.shown, scores[i] = append(l.shown, i), points+row.Boost
		}
	}
	if len(words) > 0 {
		slices.SortFunc(l.shown, func(a, b int) int {
			if scores[a] == scores[b] {
				return a - b
			}
			return scores[b] - scores[a]
		})
	}
}

// Len counts the rows that pass the filter.
func (l *List[T]) Len() int { return len(l.shown) }

// Shown returns the values of the rows that pass the filter, without headings.
func (l *List[T]) Shown() (values []T) {
	for place := range l.shown {
		if row := l.at(place); row != nil {
			values = append(values, row.Value)
		}
	}
	return values
}

func (l *List[T]) at(place int) *Row[T] {
	if place < 0 || place >= len(l.shown) || l.rows[l.shown[place]].Heading {
		return nil
	}
	return &l.rows[l.shown[place]]
}

// Selected returns the selected row's value.
func (l *List[T]) Selected() (value T, ok bool) {
	if row := l.at(l.cursor); row != nil {
		return row.Value, true
	}
	return value, false
}

// SelectedKey is empty when nothing is selected.
func (l *List[T]) SelectedKey() string {
	if row := l.at(l.cursor); row != nil {
		return row.Key
	}
	return ""
}

// Select moves to the row with that key, if it is shown.
func (l *List[T]) Select(key string) bool {
	place := slices.IndexFunc(l.shown, func(i int) bool { return l.rows[i].Key == key })
	if place >= 0 {
		l.cursor = place
	}
	return place >= 0
}

// SelectNearest moves to the nearest row that passes the test. With none, nothing is selected until the next move.
func (l *List[T]) SelectNearest(test func(T) bool) {
	for distance := range len(l.shown) {
		for _, place := range [2]int{l.cursor - distance, l.cursor + distance} {
			if row := l.at(place); row != nil && test(row.Value) {
				l.cursor = place
				return
			}
		}
	}
	l.cursor = -1
}

// Move shifts the selection, stopping at the ends.
func (l *List[T]) Move(rows int) {
	direction := 1
	if rows < 0 {
		direction = -1
	}
	l.land(l.cursor+rows, direction)
}

func (l *List[T]) land(place, direction int) {
	l.cursor = max(0, min(place, len(l.shown)-1))
	for _, step := range []int{direction, -direction} {
		for at := l.cursor; at >= 0 && at < len(l.shown); at += step {
			if l.at(at) != nil {
				l.cursor = at
				return
			}
		}
	}
}

// Click selects the row at that distance from the top of the window, and reports whether it was selected already.
func (l *List[T]) Click(row int) (again bool) {
	if l.at(l.top+row) == nil {
		return false
	}
	again, l.cursor = l.cursor == l.top+row, l.top+row
	return again
}

// Fit scrolls just enough to show the selection in a pane of that size.
func (l *List[T]) Fit(_, height int) { l.top = l.topFor(height) }

func (l *List[T]) topFor(height int) int {
	margin := min(2, max(0, height-1)/2)
	top := max(min(l.top, l.cursor-margin), l.cursor+margin-height+1)
	return max(0, min(top, len(l.shown)-height))
}

// Window calls visit for each of at most height rows around the selection.
func (l *List[T]) Window(height int, visit func(value T, selected bool)) {
	top := l.topFor(height)
	for place := top; place < min(top+height, len(l.shown)); place++ {
		visit(l.rows[l.shown[place]].Value, place == l.cursor && l.at(place) != nil)
	}
}

// Draw renders the window with one line for each row. text has two cells less than the frame, which go to the marker.
func (l *List[T]) Draw(f draw.Frame, text func(T) string) []string {
	lines := l.NoMatch(f)
	l.Window(f.H, func(value T, selected bool) { lines = append(lines, f.Row(text(value), selected)) })
	return lines
}

// NoMatch is the line for a filter that leaves no row, and otherwise nil.
func (l *List[T]) NoMatch(f draw.Frame) []string {
	if l.filter == "" || len(l.shown) > 0 {
		return nil
	}
	return []string{f.Paint(theme.Muted, "  Nothing matches.")}
}

// Note describes the filter, or the position in a list that is longer than height.
func (l *List[T]) Note(f draw.Frame, height int) string {
	switch {
	case l.filter != "":
		return fmt.Sprintf("/%s · %d found", f.Safe(l.filter), len(l.shown))
	case len(l.shown) > height:
		return fmt.Sprintf("%d%%", (l.cursor+1)*100/len(l.shown))
	}
	return ""
}
