package pager

import (
	"slices"
	"strings"
	"testing"

	"cic/ui/internal/display/theme"
)

func TestATreeFoldsAtItsCursor(t *testing.T) {
	var tree Tree
	tree.Show(append(Lines(theme.Plain, "Heading", true), Foldable(theme.Plain, `{"a":[{"b":"{"},[]],"c":{"d":1}}`, true)...))
	tree.Fit(40, 4)
	for _, step := range []struct {
		do   func()
		want string
	}{
		{tree.Toggle, `▸Heading { "a": [ { "b": "{" }, [] ], "c": { "d": 1 } }`},
		{func() { tree.Move(4); tree.Toggle() }, `Heading { "a": [ ▸{ … 1 member }, [] ], "c": { "d": 1 } }`},
		{tree.Fold, `Heading { ▸"a": [ … 2 items ], "c": { … 1 member } }`},
		{func() { tree.Move(1); tree.Toggle() }, `Heading { "a": [ … 2 items ], ▸"c": { "d": 1 } }`},
		{func() { tree.SetFilter(`"b"`) }, `Heading { "a": [ { ▸"b": "{" }, [] ], "c": { "d": 1 } }`},
		{func() { tree.Move(99) }, `Heading { "a": [ { "b": "{" }, [] ], "c": { "d": 1 } ▸}`},
	} {
		step.do()
		tree.Fit(40, 4)
		row, shown := tree.Marked()
		var lines []string
		for _, line := range tree.lines {
			lines = append(lines, strings.TrimSpace(line.Text))
		}
		lines[tree.top.line+row] = "▸" + lines[tree.top.line+row]
		if got := strings.Join(lines, " "); got != step.want || !shown {
			t.Errorf("got  %s\nwant %s", got, step.want)
		}
	}
}

// FuzzTree checks that folding loses no line, wherever the cursor is.
func FuzzTree(f *testing.F) {
	f.Add(`{"a":[{"b":"{"},[]],"c":{"d":"http://localhost/?x]"}}`, uint8(2))
	f.Add("{\n[\n}\n]\n]", uint8(1))
	f.Fuzz(func(t *testing.T, text string, cursor uint8) {
		var tree Tree
		lines := Foldable(theme.Plain, text, false)
		tree.Show(lines)
		tree.Fit(20, 4)
		if !tree.Folds() {
			return
		}
		tree.Move(int(cursor))
		for _, step := range []func(){tree.Toggle, tree.Fold, tree.Toggle, tree.Unfold} {
			step()
			tree.Fit(20, 4)
			if _, shown := tree.Marked(); !shown {
				t.Errorf("the cursor has left the window")
			}
		}
		if !slices.Equal(tree.lines, lines) {
			t.Errorf("%v became %v", lines, tree.lines)
		}
	})
}
