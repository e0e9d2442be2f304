package words_test

import (
	"image"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/charmbracelet/x/ansi"

	"cic/session/browser"
	"cic/session/browser/dom"
	"cic/ui/internal/display/picture"
	"cic/ui/internal/display/theme"
	"cic/ui/internal/document/words"
)

func randomPage(random *rand.Rand) *browser.Document {
	texts := []string{"tea", "日本茶 の 葉", "a\x1b]0;title\a\u202eb", "e\u0301 🍵", "one\n\n  two\t", "\u200b", strings.Repeat("many words ", 40)}
	root := &dom.Node{Tag: "body", Style: &dom.Style{}, Details: &dom.Details{}}
	for id := range 30 {
		box := dom.Rect{X: random.IntN(900) - 100, Y: random.IntN(500) - 100, W: random.IntN(300), H: random.IntN(80)}
		style := &dom.Style{Display: []string{"inline", "block"}[random.IntN(2)], WhiteSpace: []string{"normal", "pre"}[random.IntN(2)], FontSize: 14}
		n := &dom.Node{ID: int64(id + 1), Tag: "a", Ref: "ref", State: dom.Control, Box: box, Style: style, Details: &dom.Details{}}
		if random.IntN(5) == 0 {
			n.Stack, style.Background = []dom.Stacked{{Z: 1}}, 0x336699ff
		}
		n.Children = []*dom.Node{{Text: texts[random.IntN(len(texts))], Box: box, Style: style, Details: &dom.Details{}}}
		root.Children = append(root.Children, n)
	}
	return &browser.Document{Root: root}
}

func TestRowsKeepTheirWidthAndHoldNoControlOfThePages(t *testing.T) {
	window := image.Pt(800, 400)
	source := picture.Source{Pixels: window, Decoded: image.NewRGBA(image.Rect(0, 0, 8, 4))}
	for seed := range uint64(200) {
		random := rand.New(rand.NewPCG(seed, 0))
		space := picture.Size{W: 1 + random.IntN(80), H: 1 + random.IntN(20)}
		blocks := picture.Terminal{Protocol: picture.Blocks, Colours: 1 << 24}.Render(source, picture.Request{Size: space})
		sheet := words.Lay(randomPage(random), words.Options{Window: window, Cells: image.Pt(blocks.Cells.W, blocks.Cells.H)})
		var marks []words.Mark
		for _, spot := range sheet.Find("茶") {
			marks = append(marks, words.Mark{Cells: spot.Cells, Role: theme.Match})
		}
		for _, spot := range sheet.Controls() {
			marks = append(marks, words.Mark{Cells: spot.Cells, Role: theme.Label, Label: "as"[random.IntN(2):]})
		}
		for _, row := range sheet.Paint(theme.New(true, theme.Choices{}), blocks, marks) {
			if ansi.StringWidth(row) != blocks.Cells.W || strings.ContainsAny(row, "\a\u202e\n\t") || strings.Contains(row, "\x1b]") {
				t.Fatalf("seed %d: a row of %d cells is %q", seed, blocks.Cells.W, ansi.Strip(row))
			}
		}
	}
}
