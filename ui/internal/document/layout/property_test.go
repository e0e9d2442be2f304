package layout

import (
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"

	"cic/session/browser"
	"cic/session/browser/dom"
)

func oneOf[T any](r *rand.Rand, choices ...T) T { return choices[r.IntN(len(choices))] }

func randomWords(r *rand.Rand) string {
	var words []string
	for range oneOf(r, 1, 1, 2, 5, 30) {
		words = append(words, oneOf(r, "a", "the", "kettle", "boils", "日本語", "e\u0301te\u0301", "שלום", "👩‍👩‍👧", "x\ty", "\x1b[31m", "\u202eevil", "two\nlines", strings.Repeat("long", 12)))
	}
	return strings.Join(words, " ")
}

// inventor makes trees that no browser would: any element in any other, with boxes that may overlap in any way.
type inventor struct {
	*rand.Rand
	made int
}

func (v *inventor) node(parent *dom.Node, tag, display string, box dom.Rect) *dom.Node {
	v.made++
	n := &dom.Node{Parent: parent, ID: int64(v.made), Tag: tag, Box: box, Details: new(dom.Details)}
	n.Style = &dom.Style{Display: display, WhiteSpace: oneOf(v.Rand, "normal", "normal", "pre", "pre-line"), FontSize: 16, Monospace: v.IntN(9) == 0}
	if parent != nil {
		parent.Children = append(parent.Children, n)
	}
	return n
}

func (v *inventor) operable(n *dom.Node, role string) {
	n.Role, n.Name, n.Ref = role, randomWords(v.Rand), fmt.Sprint("ref_", n.ID)
	n.State = dom.Control | oneOf(v.Rand, 0, dom.Checked, dom.Expandable, dom.Disabled, dom.Focused, dom.Multiline)
}

// part picks one of so many slices of a box, across or down, or any place at all.
func (v *inventor) part(whole dom.Rect, way, i, count int) dom.Rect {
	switch way {
	case 0:
		return dom.Rect{X: whole.X + i*whole.W/count, Y: whole.Y, W: max(1, whole.W/count-v.IntN(60)), H: whole.H}
	case 1:
		return dom.Rect{X: whole.X + v.IntN(3)*20, Y: whole.Y + i*whole.H/count, W: whole.W, H: max(1, whole.H/count-v.IntN(20))}
	}
	return dom.Rect{X: v.IntN(1200), Y: v.IntN(800), W: 1 + v.IntN(600), H: 1 + v.IntN(200)}
}

func (v *inventor) fill(parent *dom.Node, depth int) {
	count, way := 1+v.IntN(4), oneOf(v.Rand, 0, 0, 1, 1, 2)
	for i := range count {
		box := v.part(parent.Box, way, i, count)
		switch kind := v.IntN(12); {
		case kind < 3 || depth == 0:
			box.H = oneOf(v.Rand, 18, box.H)
			span := v.node(parent, "span", "inline", box)
			span.Children = []*dom.Node{{Parent: span, Text: randomWords(v.Rand), Box: box, Style: span.Style, Details: span.Details}}
		case kind == 3:
			field := v.node(parent, oneOf(v.Rand, "input", "input", "textarea", "select"), "inline-block", box)
			v.operable(field, oneOf(v.Rand, "textbox", "checkbox", "slider", "button"))
			field.Value, field.Caret = oneOf(v.Rand, "", randomWords(v.Rand)), v.IntN(9)
		case kind == 4:
			v.table(v.node(parent, "table", "table", box), depth-1)
		default:
			v.fill(v.element(parent, box), depth-1)
		}
	}
}

func (v *inventor) element(parent *dom.Node, box dom.Rect) *dom.Node {
	n := v.node(parent, oneOf(v.Rand, "div", "div", "p", "pre", "blockquote"), oneOf(v.Rand, "block", "block", "flex", "inline", "inline-block", "contents"), box)
	switch v.IntN(12) {
	case 0, 1:
		v.operable(n, oneOf(v.Rand, "link", "button", "tab", "menuitem", "generic", "checkbox"))
	case 2:
		n.Marker = oneOf(v.Rand, "•", "10.")
	case 3:
		n.Level = 1 + v.IntN(6)
	case 4, 5:
		n.Style.Borders = [4]int{1, v.IntN(2), 1, 1}
	case 6:
		n.Style.Display, n.Style.Position, n.Style.Background = "block", oneOf(v.Rand, "absolute", "fixed", "sticky"), oneOf[dom.Color](v.Rand, 0, 0xffffffff, 0xff0000ff)
	case 7:
		n.Style.Display, n.Style.Float = "block", oneOf(v.Rand, "left", "right")
	case 8:
		n.State = oneOf(v.Rand, 0, dom.Unseen)
	}
	return n
}

func (v *inventor) table(table *dom.Node, depth int) {
	rows, columns := 1+v.IntN(3), 1+v.IntN(6)
	for i := range rows {
		row := v.node(table, "tr", "table-row", v.part(table.Box, 1, i, rows))
		for j := range columns {
			cell := v.node(row, oneOf(v.Rand, "td", "th"), "table-cell", v.part(row.Box, 0, j, columns))
			cell.ColSpan, cell.RowSpan = oneOf(v.Rand, 0, 0, 0, 2, 9), oneOf(v.Rand, 0, 0, 0, 2, 9)
			cell.Style.Borders = [4]int{1, v.IntN(2), 1, 1}
			if v.IntN(5) > 0 {
				v.fill(cell, depth/2)
			}
		}
	}
}

func inventedDocument(seed uint64) *browser.Document {
	v := inventor{Rand: rand.New(rand.NewPCG(seed, 0))}
	root := v.node(nil, "body", "block", dom.Rect{W: 1280, H: 900})
	v.fill(root, 4)
	return &browser.Document{Root: root, Viewport: dom.Rect{W: 1280, H: 720}}
}

func checkInvented(t *testing.T, seed uint64, width int) {
	doc := inventedDocument(seed)
	page := Lay(doc, Options{Width: width, Pictures: Pictures(seed % 3), Height: 12 * int(seed%4)})
	checkCells(t, page, width)
	checkContent(t, page, doc.Root)
	checkCells(t, Lay(doc, Options{Width: width, Print: true, Bare: true, Article: seed%2 == 0}), width)
	page.Headings()
	Markdown(doc, false)
}

func TestAnyTreeFitsAndLosesNothing(t *testing.T) {
	for seed := range uint64(50) {
		for _, width := range []int{20, 60, 200} {
			t.Run(fmt.Sprint(seed, "/", width), func(t *testing.T) { checkInvented(t, seed, width) })
		}
	}
}

func FuzzLay(f *testing.F) {
	f.Add(uint64(1000), uint8(60))
	f.Fuzz(func(t *testing.T, seed uint64, width uint8) { checkInvented(t, seed, 20+int(width)) })
}
