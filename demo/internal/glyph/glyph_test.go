package glyph

import (
	"image"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"unicode"

	"cic/demo/internal/screen"
)

func maskOf(s *Set, text string, attributes screen.Attributes) *image.Alpha {
	return s.Mask(screen.CellsOf(text, screen.Style{Attributes: attributes})[0])
}

// marksOfTheCockpit gathers the symbols in its source.
func marksOfTheCockpit(t *testing.T) (marks string) {
	err := filepath.WalkDir("../../../ui", func(path string, _ fs.DirEntry, err error) error {
		if err != nil || !strings.HasSuffix(path, ".go") || strings.HasSuffix(path, "_test.go") {
			return err
		}
		source, err := os.ReadFile(path)
		for _, r := range string(source) {
			if r > unicode.MaxASCII && unicode.IsSymbol(r) && !strings.ContainsRune(marks, r) {
				marks += string(r)
			}
		}
		return err
	})
	if err != nil || !strings.Contains(marks, "▸") {
		t.Fatalf("found %q: %v", marks, err)
	}
	return marks + "•·…‹›“”"
}

func TestEverySymbolOfTheCockpitHasAGlyphOfItsOwn(t *testing.T) {
	s, marks := NewSet(15, image.Pt(9, 20), nil), marksOfTheCockpit(t)
	for _, attributes := range []screen.Attributes{0, screen.Bold, screen.Italic} {
		seen := map[string]rune{}
		// The first three are what no symbol may look like: nothing, and the boxes for a missing glyph.
		for _, r := range " \U0010fffd\U0003fffd" + marks + "仕事한😀" {
			pixels := string(maskOf(s, string(r), attributes).Pix)
			if other, same := seen[pixels]; same {
				t.Errorf("%q looks like %q", r, other)
			}
			seen[pixels] = r
		}
	}
	wide := maskOf(s, "事", 0)
	if wide.Rect.Dx() != 18 || !slices.Contains(edge(wide, image.Rect(14, 0, 15, 20)), true) || !slices.Contains(edge(wide, image.Rect(4, 0, 5, 20)), true) {
		t.Error("a wide character does not fill two cells")
	}
}

func edge(mask *image.Alpha, area image.Rectangle) (inked []bool) {
	for y := area.Min.Y; y < area.Max.Y; y++ {
		for x := area.Min.X; x < area.Max.X; x++ {
			inked = append(inked, mask.AlphaAt(x, y).A >= 128)
		}
	}
	return inked
}

func TestBoxLinesJoinAtEverySize(t *testing.T) {
	for width := 6; width <= 30; width++ {
		cell := image.Pt(width, 2*width+2)
		sides := map[byte]image.Rectangle{
			'u': image.Rect(0, 0, cell.X, 1), 'd': image.Rect(0, cell.Y-1, cell.X, cell.Y),
			'l': image.Rect(0, 0, 1, cell.Y), 'r': image.Rect(cell.X-1, 0, cell.X, cell.Y),
		}
		for r, arms := range map[rune]string{'╭': "rd", '╮': "ld", '╰': "ur", '╯': "ul", '┼': "udlr", '├': "udr", '┐': "ld"} {
			for _, arm := range []byte(arms) {
				straight := Shape(map[byte]rune{'u': '│', 'd': '│', 'l': '─', 'r': '─'}[arm], cell)
				if want := edge(straight, sides[arm]); !slices.Contains(want, true) || !slices.Equal(edge(Shape(r, cell), sides[arm]), want) {
					t.Errorf("%c does not meet its neighbour on side %c in a cell of %v", r, arm, cell)
				}
			}
		}
	}
}
