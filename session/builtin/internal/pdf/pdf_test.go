package pdf

import (
	"strings"
	"testing"

	"cic/session/internal/tree"
)

// set makes the characters of lines in a font whose letters differ in width. A "~" is a hyphen at a line's end.
func set(lines ...string) (characters []character) {
	for i, text := range lines {
		x, y := 0.0, float64(12*i)
		for _, r := range text {
			c := character{rect{x, y, x + 4 + float64(r%5)/2, y + 10}, r}
			if r == '~' {
				c.code = lineEndHyphen
			}
			characters, x = append(characters, c), c.right
		}
		if !strings.HasSuffix(text, "~") {
			characters = append(characters, character{code: '\n'})
		}
	}
	return characters
}

func TestLinesBecomeText(t *testing.T) {
	const full = "This line runs on to the far edge of it"
	for want, lines := range map[string][]string{
		full + " and ends.\n\nA short one\nAnother": {full, "and ends.", "A short one", "Another"},
		full + "\n2. An item":                       {full, "2. An item"},
		"A kettle, a kettle and a well-known lid":   {"A kettle, a ket~", "tle and a well~", "known lid"},
		"Lids … 7":         {"Lids . . . . . . . . . . 7"},
		"Nails 10\nGlue 4": {"Nails     10", "Glue      4"},
	} {
		if got := tree.Text((&File{pages: [][]line{linesOf(set(lines...))}, count: 1}).Nodes()); got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}

func TestWhatIsLeftOutIsSaid(t *testing.T) {
	if got := tree.Text((&File{pages: [][]line{linesOf(set("One"))}, count: 9}).Nodes()); !strings.HasSuffix(got, "Only 1 of its 9 pages could be read.") {
		t.Errorf("got %q", got)
	}
	for want, data := range map[string][]byte{"larger than 32 MiB": make([]byte, MaxBytes+1), "damaged": []byte("%PDF-1.4 and no more")} {
		if _, err := Read(t.Context(), data); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}
