package reader

import (
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"

	tea "github.com/charmbracelet/bubbletea"
	"github.com/charmbracelet/x/ansi"

	"cic/session/browser"
	"cic/session/browser/dom"
	"cic/ui/internal/display/draw"
	"cic/ui/internal/display/theme"
	"cic/ui/internal/document/layout"
)

// builder makes documents as the built-in bridge would send them, with each block under the last.
type builder struct {
	root *dom.Node
	y    int
	// height is that of the pane, or 0.
	height int
}

var blockStyle, inlineStyle = &dom.Style{Display: "block", WhiteSpace: "normal", FontSize: 16}, &dom.Style{Display: "inline", WhiteSpace: "normal", FontSize: 16}

func add(parent *dom.Node, n dom.Node) *dom.Node {
	n.Parent, n.Details = parent, new(dom.Details)
	if n.Style == nil {
		n.Style = inlineStyle
	}
	parent.Children = append(parent.Children, &n)
	return &n
}

func newBuilder() *builder {
	return &builder{root: &dom.Node{ID: 1, Tag: "body", Style: blockStyle, Details: new(dom.Details), Box: dom.Rect{W: 1000, H: 100_000}}}
}

// paragraph adds one with an id, its text, and then a link if it is named.
func (b *builder) paragraph(parent *dom.Node, id int64, text, link string) {
	box := dom.Rect{Y: b.y, W: 400, H: 18}
	p := add(parent, dom.Node{ID: 2 * id, Tag: "p", Style: blockStyle, Box: dom.Rect{Y: b.y, W: 1000, H: 18}})
	add(p, dom.Node{Text: text + " ", Box: box})
	if link != "" {
		box.X = 400
		a := add(p, dom.Node{ID: 2*id + 1, Tag: "a", Role: "link", Name: link, Ref: fmt.Sprint("ref_", id), State: dom.Control, Box: box})
		add(a, dom.Node{Text: link, Box: box})
	}
	b.y += 36
}

func (b *builder) content(width int) *Content {
	doc := &browser.Document{Tab: browser.Tab{ID: 1, URL: "https://a.example/"}, Key: "k", Entry: "e", Viewport: dom.Rect{W: 1000, H: 700}, Root: b.root}
	options := layout.Options{Width: width, Height: b.height}
	return index(doc, options, layout.Lay(doc, options), &Content{})
}

// columns adds a wide one that scrolls, and a narrow one beside it, with so many paragraphs each.
func (b *builder) columns(inMain, inSide int64) {
	top := b.y
	row := add(b.root, dom.Node{ID: 2000, Tag: "div", Style: blockStyle, Box: dom.Rect{Y: top, W: 1000, H: 1100}})
	main := add(row, dom.Node{ID: 2001, Ref: "ref_2001", Tag: "div", Style: blockStyle, Box: dom.Rect{Y: top, W: 800, H: 300}})
	main.Content = dom.Rect{W: 800, H: 1100}
	for i := range inMain {
		b.paragraph(main, 1100+i, fmt.Sprintf("Entry %d of the list, which is long enough to want the width.", i), "")
	}
	side := add(row, dom.Node{ID: 2002, Tag: "nav", Role: "navigation", Style: blockStyle, Box: dom.Rect{X: 820, Y: top, W: 180, H: 1100}})
	b.y = top
	for i := range inSide {
		b.paragraph(side, 1200+i, fmt.Sprint("Chapter ", i), "")
	}
	for n := range side.All() {
		n.Box.X, n.Box.W = 820, 180
	}
	b.y, b.height = top+1100, 12
}

func TestAPanelScrollsByItselfAndAFoldedColumnIsSearched(t *testing.T) {
	b, p := newBuilder(), newPane(66, 12)
	b.columns(20, 20)
	b.paragraph(b.root, 1, "The footer", "")
	p.Show(b.content(66))
	shows := func(want, unwanted string) {
		t.Helper()
		if screen := ansi.Strip(strings.Join(p.lines(), "\n")); !strings.Contains(screen, want) || strings.Contains(screen, unwanted) {
			t.Fatalf("want %q without %q in\n%s", want, unwanted, screen)
		}
	}
	shows("▸ Navigation", "Entry 19")
	p.Move(far)
	shows("Entry 19", "Entry 0")
	shows("The footer", "Chapter 17")
	p.SetFilter("chapter 17")
	shows("Chapter 17", "Entry 0")
	p.SetFilter("")
	p.CloseFold()
	shows("▸ Navigation", "Chapter 17")
}

func numbered(from, to int64) *Content {
	b := newBuilder()
	for i := from; i < to; i++ {
		b.paragraph(b.root, i, fmt.Sprintf("Line %d of 日本語 text, é and 🍵.", i), fmt.Sprint("link ", i))
	}
	return b.content(60)
}

func newPane(width, height int) *Pane {
	p := &Pane{Title: func(draw.Frame) string { return "" }, Hooks: Hooks{
		Scroll: func(_, _ string) {}, Act: func() {}, Copy: func(string) {}, EnterHint: func() string { return "" },
	}}
	p.Fit(width, height)
	return p
}

func (p *Pane) lines() []string {
	_, _, lines := p.View(draw.Frame{Theme: theme.New(true, theme.Choices{}), W: p.width, H: p.height})
	return lines
}

func TestTheLineBeingReadStaysWhileThePageChangesAroundIt(t *testing.T) {
	p := newPane(60, 10)
	p.Show(numbered(20, 80))
	p.SetFilter("link 50")
	p.SetFilter("")
	before := strings.Join(p.lines(), "\n")
	for _, changed := range []*Content{numbered(1, 80), numbered(40, 200)} {
		p.Show(changed)
		if after := strings.Join(p.lines(), "\n"); after != before || p.Selected().Name != "link 50" {
			t.Errorf("from\n%s\nto\n%s", before, after)
		}
	}
	p.Show(numbered(51, 200))
	if n := p.Selected(); n != nil {
		t.Errorf("the cursor fell on %s", n.Name)
	}
}

func TestAViewAtTheEndOfAChatFollowsIt(t *testing.T) {
	p := newPane(60, 10)
	p.Show(numbered(1, 50))
	p.Move(far)
	shows := func(text string) bool { return strings.Contains(ansi.Strip(strings.Join(p.lines(), "\n")), text) }
	for last := int64(50); last < 70; last++ {
		p.Show(numbered(last-40, last+1))
		if !shows(fmt.Sprintf("Line %d ", last)) || p.Selected() != nil {
			t.Fatalf("line %d is not in sight, or the cursor is on a link:\n%s", last, strings.Join(p.lines(), "\n"))
		}
	}
	p.Move(-4)
	p.Show(numbered(30, 75))
	if shows("Line 74 ") {
		t.Error("a view that has left the end follows it")
	}
	p.Move(far)
	p.Acted("")
	p.Show(numbered(30, 100))
	if !shows("Line 74 ") {
		t.Error("the view skips what an action has loaded")
	}
}

func TestAMatchIsFoundAndMarkedAmongWideCharacters(t *testing.T) {
	p := newPane(60, 4)
	p.Show(numbered(1, 3))
	p.SetFilter("本語 TEXT")
	if line := p.lines()[0]; !strings.Contains(ansi.Strip(line), "Line 1 of 日本語 text") || !strings.Contains(line, "日"+cursorStyle.Paint("本語 text", theme.New(true, theme.Choices{}))+",") {
		t.Errorf("got %q", line)
	}
}

func TestAPhraseIsFoundAcrossAWrappedLine(t *testing.T) {
	b, p := newBuilder(), newPane(20, 6)
	b.paragraph(b.root, 1, "The kettle sings before the water boils over.", "")
	p.Show(b.content(20))
	p.SetFilter("sings before the")
	if p.Len() != 1 {
		t.Errorf("%d matches in\n%s", p.Len(), strings.Join(p.lines(), "\n"))
	}
}

func TestNoCellOfATableCanBecomeAFormula(t *testing.T) {
	got := tsv([][]string{{"=1+1", " +A1", "-A1", "@x", "\t=x", `"=x"`, "＝x"}, {"-5", "+1.5%", "a\tb\nc", "", "a=b"}})
	if want := "'=1+1\t'+A1\t'-A1\t'@x\t'=x\t'\"=x\"\t'＝x\n-5\t+1.5%\ta b c\t\ta=b\n"; got != want {
		t.Errorf("got %q", got)
	}
}

func randomPage(random *rand.Rand, width int) *Content {
	b := newBuilder()
	for i := range int64(random.IntN(40)) {
		if random.IntN(4) > 0 {
			b.paragraph(b.root, i+1, strings.Repeat("word 日本 ", random.IntN(12)), []string{"", "go on", "🍵"}[random.IntN(3)])
		}
	}
	if random.IntN(2) == 0 {
		b.columns(int64(random.IntN(30)), int64(random.IntN(30)))
	}
	for i := range int64(random.IntN(3)) {
		b.y = random.IntN(600)
		style := &dom.Style{Display: "block", WhiteSpace: "normal", Position: "fixed", Background: 0xffffffff, Shadow: true}
		state := []dom.State{dom.Popup, dom.Popup | dom.Modal}[random.IntN(2)]
		layer := add(b.root, dom.Node{ID: 1000 + i, Tag: "dialog", Role: "dialog", State: state, Style: style, Box: dom.Rect{Y: b.y, W: 1000, H: 200}})
		for j := range int64(1 + random.IntN(5)) {
			b.paragraph(layer, 600+10*i+j, "in a box", "choose")
		}
	}
	return b.content(width)
}

// Whatever is pressed while the page changes, every line fits, and a change never hands the cursor to another control.
func TestRandomUseKeepsThePaneSound(t *testing.T) {
	for seed := range uint64(20) {
		random := rand.New(rand.NewPCG(seed, 16))
		p := newPane(40, 12)
		p.Show(randomPage(random, p.width))
		mouse := func(action tea.MouseAction) func() {
			return func() {
				p.Mouse(tea.MouseMsg{X: random.IntN(p.width), Y: random.IntN(p.height+4) - 2, Action: action, Button: tea.MouseButtonLeft})
			}
		}
		steps := []func(){
			func() { p.Move(1) }, func() { p.Move(-1) }, func() { p.Move(random.IntN(41) - 20) }, func() { p.Move(far * (1 - 2*random.IntN(2))) },
			func() { p.Step(1 - 2*random.IntN(2)) }, func() { p.Next(1 - 2*random.IntN(2)) }, func() { p.Sideways(1) }, func() { p.Block() },
			func() { p.SetFilter([]string{"", "o", "本 w", "go on", "zz", "link"}[random.IntN(6)]) }, p.Abandon,
			func() { p.Label(false) }, func() { p.TypeLabel(string("asdfx"[random.IntN(5)])) },
			func() { p.StartSelection(random.IntN(2) == 0) }, func() { p.Extend(string("hjklwbe0$o"[random.IntN(10)])) }, func() { p.EndSelection() },
			mouse(tea.MouseActionPress), mouse(tea.MouseActionMotion), mouse(tea.MouseActionRelease),
			func() { p.Mouse(tea.MouseMsg{Button: tea.MouseButtonWheelUp + tea.MouseButton(random.IntN(2))}) },
			p.OpenFold, func() { p.CloseFold() }, func() { p.PanelAtCursor() }, func() { p.Sideways(-1) }, func() { p.Shown() },
			func() { p.Fit(1+random.IntN(70), 1+random.IntN(20)) },
			func() {
				if layer := p.Layer(); layer != nil {
					p.PutAside(layer)
				}
			},
			func() {
				p.Move(1)
				before := p.Selected()
				p.Show(randomPage(random, p.width))
				if after := p.Selected(); after != nil && p.content.firstOpen == 0 && (before == nil || before.ID != after.ID) && p.places.arrive == nil {
					t.Fatalf("seed %d: a change put the cursor on %s", seed, after.Ref)
				}
			},
		}
		for range 400 {
			steps[random.IntN(len(steps))]()
			for y, line := range p.lines() {
				if y >= p.height && p.length() > 0 || draw.Width(line) > max(2, p.width) {
					t.Fatalf("seed %d, at %d×%d: line %d is %q", seed, p.width, p.height, y, line)
				}
			}
		}
	}
}
