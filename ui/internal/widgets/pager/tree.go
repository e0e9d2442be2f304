package pager

import (
	"slices"
	"strings"

	"cic/ui/internal/display/draw"
	"cic/ui/internal/display/theme"
)

// roomyTree is the most lines of a tree that starts wholly unfolded.
const roomyTree = 200

// Foldable is Pretty, with each object and array marked so that a Tree can fold it.
func Foldable(role theme.Role, text string, fullURLs bool) []Line {
	lines := Pretty(role, text, fullURLs)
	var open []int
	for i, line := range lines {
		value := strings.Trim(line.Text[line.Head:], " ,")
		if (value == "}" || value == "]") && len(open) > 0 {
			opener := open[len(open)-1]
			lines[opener].span, open = i-opener, open[:len(open)-1]
			continue
		}
		if len(open) > 0 && strings.HasPrefix(line.Text, " ") {
			lines[open[len(open)-1]].entries++
		}
		if value == "{" || value == "[" {
			lines[i].depth, open = len(open), append(open, i)
		}
	}
	return lines
}

// Tree is a Pager with a cursor, at which objects and arrays fold. With nothing to fold, it is a plain Pager.
type Tree struct {
	Pager
	all    []Line
	folded map[int]bool
	// shown holds the index in all of each of the Pager's lines, and cursor is a place in it.
	shown  []int
	cursor int
}

// Show replaces the text and goes to its top.
func (t *Tree) Show(lines []Line) {
	t.Pager.Show(lines)
	t.all, t.folded, t.shown, t.cursor = lines, nil, nil, 0
	if !slices.ContainsFunc(lines, func(line Line) bool { return line.span > 0 }) {
		return
	}
	if len(lines) > roomyTree {
		t.foldFrom(2)
	} else {
		t.Unfold()
	}
}

// Folds reports whether there is anything to fold.
func (t *Tree) Folds() bool { return t.folded != nil }

// Rows counts the rows of the unfolded text, so that folding does not resize the pane.
func (t *Tree) Rows(width, limit int) int { return (&Pager{lines: t.all}).Rows(width, limit) }

// Toggle folds or unfolds the value at the cursor, or else folds the one that holds it.
func (t *Tree) Toggle() {
	at := t.shown[t.cursor]
	for i := at; i >= 0; i-- {
		if span := t.all[i].span; span > 0 && i+span >= at {
			t.folded[i] = !t.folded[i]
			t.arrange(i)
			return
		}
	}
}

// Fold leaves only the outermost members in sight.
func (t *Tree) Fold() { t.foldFrom(1) }

// Unfold shows everything.
func (t *Tree) Unfold() { t.foldFrom(len(t.all)) }

func (t *Tree) foldFrom(depth int) {
	at := 0
	if t.shown != nil {
		at = t.shown[t.cursor]
	}
	t.folded = map[int]bool{}
	for i, line := range t.all {
		if line.span > 0 && line.depth >= depth {
			t.folded[i] = true
		}
	}
	t.arrange(at)
}

// arrange works out the lines, and puts the cursor on one of all, or on the fold that hides it.
func (t *Tree) arrange(cursor int) {
	var lines []Line
	t.shown = nil
	for i := 0; i < len(t.all); i++ {
		if i <= cursor {
			t.cursor = len(t.shown)
		}
		line := t.all[i]
		t.shown = append(t.shown, i)
		if t.folded[i] {
			i += line.span
			line.Text, line.Role = line.Text+line.summary()+strings.TrimSpace(t.all[i].Text), theme.Muted
		}
		lines = append(lines, line)
	}
	t.Refresh(lines)
	t.reveal()
}

func (l Line) summary() string {
	noun := "member"
	if strings.HasSuffix(l.Text, "[") {
		noun = "item"
	}
	return " … " + draw.Count(l.entries, noun) + " "
}

// Marked gives the cursor's row in the window.
func (t *Tree) Marked() (row int, shown bool) {
	if !t.Folds() || t.cursor < t.top.line {
		return 0, false
	}
	row = -t.top.row
	for line := t.top.line; line < t.cursor && row < t.height; line++ {
		row += len(t.rows(line))
	}
	return max(0, row), row < t.height
}

// reveal scrolls just enough to show the cursor's line.
func (t *Tree) reveal() {
	if t.height == 0 {
		return
	}
	rows := len(t.rows(t.cursor))
	if row, shown := t.Marked(); t.cursor <= t.top.line || rows >= t.height {
		t.top = position{line: t.cursor}
	} else if !shown || row+rows > t.height {
		t.top = t.step(position{t.cursor, rows - 1}, 1-t.height)
	}
}

// Move moves the cursor by lines, after scrolling through one that is taller than the window.
func (t *Tree) Move(rows int) {
	inTallLine := func() bool { return t.top.line == t.cursor && len(t.rows(t.cursor))-t.top.row > t.height }
	if !t.Folds() || rows == 1 && inTallLine() {
		t.Pager.Move(rows)
		return
	}
	t.cursor = max(0, min(t.cursor+rows, len(t.shown)-1))
	t.reveal()
}

// Click puts the cursor on a row's line, and folds there if it was there already.
func (t *Tree) Click(row int) bool {
	if !t.Folds() {
		return false
	}
	line := t.step(t.top, row).line
	if line == t.cursor {
		t.Toggle()
	} else {
		t.cursor = line
	}
	return false
}

// SetFilter searches in what is folded too.
func (t *Tree) SetFilter(query string) {
	if len(t.folded) > 0 && query != "" {
		t.Unfold()
	}
	t.Pager.SetFilter(query)
	t.followMatch()
}

// Next takes the cursor along to the match.
func (t *Tree) Next(direction int) {
	t.Pager.Next(direction)
	t.followMatch()
}

func (t *Tree) followMatch() {
	if t.Folds() && t.match >= 0 {
		t.cursor = t.match
	}
}
