package page

import (
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"unicode/utf16"
)

func TestChangesTurnOneTextIntoTheOther(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	pieces := []string{"tea", "team", " ", " ", "\n", "🍵", "茶", ",", "é"}
	text := func() string {
		var b strings.Builder
		for range random.IntN(12) {
			b.WriteString(pieces[random.IntN(len(pieces))])
		}
		return b.String()
	}
	for range 2000 {
		before, after := text(), text()
		for _, changes := range [][]change{wordChanges(before, after), {oneChange(before, after)}} {
			now := utf16.Encode([]rune(before))
			for _, c := range slices.Backward(changes) {
				now = slices.Replace(now, c.Start, c.End, utf16.Encode([]rune(c.Text))...)
			}
			if got := string(utf16.Decode(now)); got != after {
				t.Fatalf("%+v made %q of %q, want %q", changes, got, before, after)
			}
		}
	}
}
