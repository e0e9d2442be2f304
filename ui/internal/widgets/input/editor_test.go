package input

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	tea "github.com/charmbracelet/bubbletea"

	"cic/ui/internal/display/draw"
	"cic/ui/internal/display/theme"
)

func TestAnyTextIsKeptAndNoControlCharacterIsDrawn(t *testing.T) {
	const text = "a\tb\x1b[31m\ufffd\u202e\n二"
	e := New(text)
	e.Insert("end")
	e.Key(tea.KeyMsg{Type: tea.KeyRunes, Runes: []rune("\r\nx\ry"), Paste: true})
	if e.Text() != text+"end\nx\ny" {
		t.Errorf("%q", e.Text())
	}
	drawn := strings.Join(e.View(draw.Frame{Theme: theme.New(false, theme.Choices{}), W: 40, H: 9}), "|")
	if drawn != "a→b·[31m\ufffd· |二end |x |y " {
		t.Errorf("%q", drawn)
	}
}

func TestPasswordsAreDrawnAsDots(t *testing.T) {
	e := New("pin géheim ok")
	e.Passwords = func(string) [][2]int { return [][2]int{{4, 11}} }
	if e.shown() != "pin •••••• ok" || !e.Secret() {
		t.Error(e.shown())
	}
}

func TestMovingByLinesKeepsTheColumnWhereItCan(t *testing.T) {
	e := New("first\nab\nlast")
	for _, step := range []struct{ direction, cursor int }{{1, 13}, {-1, 8}, {-1, 2}, {-1, 2}, {1, 8}} {
		before := e.Cursor()
		if moved := e.MoveLine(step.direction); e.Cursor() != step.cursor || moved != (before != step.cursor) {
			t.Fatal(step, moved, e.Cursor())
		}
	}
}

func TestPathsCompleteWithoutHiddenFilesUnlessAsked(t *testing.T) {
	dir := filepath.ToSlash(t.TempDir()) + "/"
	for _, name := range []string{".hidden", "docs"} {
		if err := os.Mkdir(dir+name, 0o700); err != nil {
			t.Fatal(err)
		}
	}
	for typed, want := range map[string][]string{"": {dir + "docs/"}, ".": {dir + ".hidden/"}, "x": nil} {
		if got := CompletePath(dir + typed); !slices.Equal(got, want) {
			t.Errorf("%q: %v", typed, got)
		}
	}
}
