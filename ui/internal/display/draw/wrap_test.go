package draw

import (
	"strings"
	"testing"

	"cic/session/guard"
)

func FuzzWrap(f *testing.F) {
	f.Add("  two words 日本語のテキスト and-one-that-is-too-long 🍵 ", 9)
	f.Fuzz(func(t *testing.T, text string, width int) {
		text, width = guard.Line(text), 2+int(uint(width)%40)
		joined := ""
		for _, span := range Wrap(text, width, 0) {
			row := text[span.From:span.To]
			if joined += row; len(row) == len([]rune(row)) && len(row) > width {
				t.Errorf("%q is wider than %d", row, width)
			}
		}
		if strings.ReplaceAll(joined, " ", "") != strings.ReplaceAll(text, " ", "") {
			t.Errorf("%q became %q", text, joined)
		}
	})
}
