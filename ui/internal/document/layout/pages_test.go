//go:build unix

package layout

import (
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"cic/session/browser"
	"cic/session/browser/dom"
	"cic/ui/internal/display/theme"
)

// Each case of a file is a line with a name and what to record, some HTML, and after "---" the records. A number records
// the page at that width, "80x24" in a pane of that size, and "markdown", "as-text" and "outline" those readings.
// A size may end in "+pixels", "+blocks", "+article" or "+styles".
func TestPagesLookAsRecorded(t *testing.T) {
	paths, _ := filepath.Glob("testdata/pages/*.txt")
	for _, path := range paths {
		t.Run(filepath.Base(path), func(t *testing.T) {
			t.Parallel()
			tab := newTab(t)
			recorded, err := os.ReadFile(path)
			tab.check(err)
			var all strings.Builder
			for _, entry := range strings.Split("\n"+string(recorded), "\n=== ")[1:] {
				source, want, _ := strings.Cut(entry, "\n---")
				title, html, _ := strings.Cut(source, "\n")
				doc, got := tab.load(html), ""
				for word := range strings.FieldsSeq(title) {
					got += tab.record(doc, word)
				}
				fmt.Fprintf(&all, "=== %s\n---%s\n", source, got)
				if os.Getenv("UPDATE_GOLDEN") == "" {
					same(t, title, strings.TrimRight(got, "\n"), strings.TrimRight(want, "\n"))
				}
			}
			if os.Getenv("UPDATE_GOLDEN") != "" {
				tab.check(os.WriteFile(path, []byte(all.String()), 0o644))
			}
		})
	}
}

// record is empty for a word that is only part of a case's name.
func (t *tab) record(doc *browser.Document, word string) string {
	options := Options{Bare: true}
	if word == "markdown" {
		return "\nas Markdown:\n" + strings.ReplaceAll(Markdown(doc, false), doc.Tab.URL, "")
	}
	if verb, asked := map[string]browser.Verb{"as-text": browser.ReadText, "outline": browser.ReadOutline}[word]; asked {
		report, err := t.browser.Do(t.Context(), browser.Action{Verb: verb, Tab: t.id})
		t.check(err)
		return "\nfor agents:\n" + aroundAReading.ReplaceAllString(report.Text, "") + "\n"
	}
	if _, _ = fmt.Sscanf(word, "%dx%d", &options.Width, &options.Height); options.Width == 0 {
		return ""
	}
	if strings.HasSuffix(word, "+pixels") {
		options.Pictures = AsPixels
	} else if strings.HasSuffix(word, "+blocks") {
		options.Pictures = AsBlocks
	}
	options.Article = strings.HasSuffix(word, "+article")
	page := Lay(doc, options)
	checkCells(t, page, options.Width)
	text := "\n" + textOf(&page.Block) + "\n"
	for _, image := range page.Images {
		text += fmt.Sprintf("an image of %d by %d cells on line %d\n", image.Width, image.Height, image.Line)
	}
	if strings.HasSuffix(word, "+styles") {
		for _, s := range spansOf(page) {
			if !s.Decoration {
				text += fmt.Sprintf("%s: colour %d, attributes %06b\n", s.Text, s.Style.Colour, s.Style.Attrs)
			}
		}
	}
	for _, part := range page.Parts[1:] {
		switch panel := part.Panel; {
		case panel == nil:
			text += fmt.Sprintf("over it at column %d of line %d, modal %v:\n", part.Layer.Col, part.Layer.Line, part.Layer.Modal)
		case panel.Folded:
			text += "unfolded:\n"
		default:
			text += fmt.Sprintf("%d of these lines, at column %d of line %d:\n", panel.Height, panel.Col, panel.Line)
		}
		text += textOf(part.Block) + "\n"
	}
	return text
}

var aroundAReading = regexp.MustCompile(`(?s)^Title:.*?---\n| \[ref_\d+\]|\n*Viewport:.*`)

func TestColoursKeepTheirMeaning(t *testing.T) {
	tab := newTab(t)
	for _, theme := range []struct{ body, removed, added, word, muted string }{
		{"color:#1f2328;background:#fff", "#ffebe9", "#e6ffec", "#abf2bc", "#777"},
		{"color:#e6edf3;background:#0d1117", "rgba(248,81,73,.15)", "oklch(0.3 0.05 150)", "rgba(46,160,67,.4)", "#777"},
	} {
		page := Lay(tab.load(fmt.Sprintf(`<body style="%s"><div style="background:%s">removed</div>
			<div style="background:%s">added <span style="background:%s;font-family:monospace">changed</span></div>
			<p>plain <span style="color:%s">muted</span> <span style="color:#d73a49">error</span> <a href=x>link</a> <code>code</code> <s>struck</s> <em>slanted</em>
			<span style="display:inline-block;padding:0 6px;background:#a2f;color:#fff">label</span>`, theme.body, theme.removed, theme.added, theme.word, theme.muted)), Options{Width: 80})
		for text, want := range map[string]Style{
			"removed": {Red, 0}, "added": {Green, 0}, "changed": {Green, Reverse}, "plain": {}, "muted": {0, Faint}, "error": {Red, 0},
			"link": {Blue, Underline}, "code": {Cyan, 0}, "struck": {0, Strike}, "slanted": {0, Italic}, "label": {Magenta, Reverse},
		} {
			span, _ := find(t, &page.Block, text)
			same(t, theme.body+": "+text, span.Style, want)
		}
	}
	same(t, "painted", Style{Red, Bold | Underline}.Paint("x", theme.New(true, theme.Choices{})), "\x1b[1;4;38;5;167mx\x1b[m")
	same(t, "painted without colour", Style{Red, Bold}.Paint("x", theme.New(false, theme.Choices{})), "\x1b[1mx\x1b[m")
}

func TestMenusAndDialogsLieOverThePage(t *testing.T) {
	tab := newTab(t)
	page := Lay(tab.load(`<h1>Top</h1><div style="position:relative"><button>Other</button> <button id=opener>Pick</button>
		<div id=menu hidden style="position:absolute;top:24px;left:55px;background:#fff;border:1px solid"><div>MIT</div><div>ISC</div><div>GPL</div></div></div>
		<p>Text that the menu covers</p>`+strings.Repeat("<p>Filler", 100)+`<dialog id=ask><p>Sure?</p><button>Yes</button></dialog>
		<div id=veil hidden style="position:fixed;inset:0;background:#0008"><div style="margin:99px auto;width:300px;background:#fff"><p>Own make</p><p>of dialog</p></div></div>`), Options{Width: 60})
	same(t, "layers while all are closed", len(page.Layers), 0)
	closed := textOf(&page.Block)

	page = Lay(tab.after("menu.hidden = false; ask.showModal()"), Options{Width: 60})
	same(t, "the page under them", textOf(&page.Block), closed)
	if len(page.Layers) != 2 {
		t.Fatalf("%d layers", len(page.Layers))
	}
	opener, line := find(t, &page.Block, "Pick")
	menu, dialog := page.Layers[0], page.Layers[1]
	same(t, "the menu", textOf(&menu.Block), "╭──────╮\n│ MIT  │\n│ ISC  │\n│ GPL  │\n╰──────╯")
	same(t, "its opener", menu.Opener, opener.Control)
	same(t, "its place", [2]int{menu.Line, menu.Col}, [2]int{line + 1, opener.Col - 1})
	same(t, "which is modal", [2]bool{menu.Modal, dialog.Modal}, [2]bool{false, true})
	find(t, &dialog.Block, "Sure?")

	page = Lay(tab.after("menu.hidden = true; ask.close(); veil.hidden = false; scrollTo(0, 900)"), Options{Width: 60})
	same(t, "the scrolled page", textOf(&page.Block), closed)
	same(t, "a dialog with no role is modal", len(page.Layers) == 1 && page.Layers[0].Modal, true)
}

func TestTheCaretIsWhereTextWouldGo(t *testing.T) {
	tab := newTab(t)
	tab.open(`<input id=line value="a😀bc"><br><textarea id=area rows=3>one` + "\n" + `two</textarea>
		<div id=rich contenteditable><p>Ship <b id=day>friday</b></p><p id=empty><br></p></div>
		<div style="position:relative;height:60px;font:16px monospace"><textarea id=drawn style="position:absolute;top:20px;left:3ch;font:inherit;width:1px;height:18px;border:0;padding:0"></textarea>
		<div style="position:absolute;top:20px">second</div><div style="position:absolute;top:0">first</div></div>`)
	// An editor that draws a bar of its own may leave its field behind.
	const withBar = `drawn.focus(); drawn.insertAdjacentHTML("afterend", '<div style="position:absolute;top:0;left:1ch;width:2px;height:18px;background:#000;visibility:hidden"></div>')`
	for _, step := range [][2]string{
		{"line.focus(); line.setSelectionRange(3, 3)", "[a😀"},
		{"area.focus(); area.setSelectionRange(5, 5)", "│ t"},
		{"rich.focus(); getSelection().collapse(day.firstChild, 3)", "│ Ship fri"},
		{"rich.focus(); getSelection().collapse(empty, 0)", "│ "},
		{"drawn.focus()", "│ sec"},
		{withBar, "│ f"},
	} {
		script, want := step[0], step[1]
		page := Lay(tab.after(script), Options{Width: 40})
		if page.Caret == nil || !page.Caret.Control.Has(dom.Focused) {
			t.Fatalf("%s: the caret is %v", script, page.Caret)
		}
		before, _ := cutCells(page.Lines[page.Caret.Line].String(), page.Caret.Col)
		same(t, script, before, want)
	}
}

func TestPlacesInAPage(t *testing.T) {
	doc := newTab(t).load(`<nav><a href="#né">Skip</a></nav><main><h1>Title</h1><p>` + strings.Repeat("Some prose. ", 30) + `<p><a name=old></a><h2 id=né>Second <i>part</i></h2>
		<pre>if x:` + "\n\t" + `go()</pre><table><tr><th colspan=2>Both<th>C<tr><td><a href=x>a</a> 1<td><td>c</table><canvas role=img aria-label=Photo width=160 height=96></canvas></main><footer>Small print</footer>`)
	page := Lay(doc, Options{Width: 200, Pictures: AsPixels})
	title, titleLine := find(t, &page.Block, "Title")
	_, secondLine := find(t, &page.Block, "Second")
	same(t, "the main content", page.Main().Line, titleLine)
	line, _ := page.LineOf(title.Node.ID)
	same(t, "the title's line", line.Line, titleLine)
	for _, fragment := range []string{"old", "n%C3%A9"} {
		line, _ = page.Anchor(fragment)
		same(t, fragment, line.Line, secondLine)
	}
	_, found := page.Anchor("absent")
	same(t, "an absent anchor", found, false)
	second := page.Headings()[1]
	same(t, "the second heading", fmt.Sprint(second.Text, second.Level, second.Line), fmt.Sprint("Second part", 2, secondLine))
	code, _ := find(t, &page.Block, "go()")
	same(t, "the code", Text(code.Node), "if x:\n\tgo()")
	same(t, "the cells", fmt.Sprintf("%q", page.Cells(named(t, doc, "a"))), `[["Both" "" "C"] ["a 1" "" "c"]]`)
	same(t, "cells outside a table", len(page.Cells(title.Node)), 0)
	_, caption := find(t, &page.Block, "Photo")
	same(t, "the image", page.Images[0], Image{Node: named(t, doc, "Photo"), Line: caption - 6, Height: 6, Width: 20})

	article := Lay(doc, Options{Width: 200, Article: true})
	checkCells(t, article, articleWidth)
	if text := textOf(&article.Block); !strings.HasPrefix(text, "# Title") || strings.Contains(text, "Small print") {
		t.Errorf("the article is:\n%s", text)
	}
}

func TestAWideTableScrollsOrIsContinued(t *testing.T) {
	doc := newTab(t).load(`Above<table style="white-space:nowrap"><tr><td>Kettles<td>1,000,000<td>2,000,000<td><a href=x>3,000,000</a><tr><td>Lids<td>1<td>2<td>3</table>`)
	page := Lay(doc, Options{Width: 24})
	last, line := find(t, &page.Block, "3,000,000")
	offset := page.Regions[last.Region-1].Reveal(0, last)
	same(t, "scrolled", page.Visible(line, []int{offset}).String(), "‹0  2,000,000  3,000,000")
	same(t, "printed", textOf(&Lay(doc, Options{Width: 24, Print: true}).Block), "Above\nKettles  1,000,000\nLids     1\n\nKettles  2,000,000\nLids     2\n\nKettles  3,000,000\nLids     3")
}

func TestQueriesCanBeLeftOut(t *testing.T) {
	doc := newTab(t).load(`<p>Go to http://localhost/reset?token=abcdefghijklmnop now</p><input style="width:184px;box-sizing:border-box" value="http://localhost/?key=1">`)
	same(t, "the page", textOf(&Lay(doc, Options{Width: 30, ShortURLs: true}).Block), "Go to http://localhost/reset\nnow\n\n[http://localhost/____]")
}

// randomHTML nests the ways in which pages place things. Its words are numbered, and all can be seen.
func randomHTML(r *rand.Rand, depth int, count *int) (html string) {
	word := func() string {
		*count++
		return fmt.Sprintf("<span>w%d.</span> ", *count)
	}
	for range 1 + r.IntN(3) {
		if depth == 0 {
			html += fmt.Sprintf(oneOf(r, "%s", "<p>%s</p>", "<a href=x>%s</a>", "<button>%s</button>", "<label><input type=checkbox>%s</label>", "<input>%s", "<h2>%s</h2>", "<pre>%s</pre>"), word()+word())
			continue
		}
		html += strings.Replace(oneOf(r,
			`<div style="display:flex;gap:20px">@</div>`, `<div style="display:grid;grid-template-columns:1fr 2fr">@</div>`, `<div style="border:1px solid;padding:9px">@</div>`,
			`<div style="float:right;width:30%">@</div>`, `<span style="display:inline-block">@</span>`, `<ol><li>@</ol>`, `<blockquote>@</blockquote>`, `<center>@</center>`,
			`<div style="position:absolute;background:#fff">@</div>`, `<table border=1><tr><td rowspan=2>`+"@"+`<td><tr><td><input></table>`,
		), "@", randomHTML(r, depth-1, count), 1)
	}
	return html
}

func TestRandomPagesFitAndLoseNothing(t *testing.T) {
	tab := newTab(t)
	tab.open("")
	for seed := range uint64(25) {
		words := 0
		doc := tab.after(fmt.Sprintf("void (document.body.innerHTML = %q)", randomHTML(rand.New(rand.NewPCG(seed, 1)), 3, &words)))
		for _, width := range []int{40, 80, 200} {
			page := Lay(doc, Options{Width: width})
			checkCells(t, page, width)
			checkContent(t, page, doc.Root)
			shown := 0
			for _, s := range spansOf(page) {
				shown += strings.Count(s.Text, "w")
			}
			same(t, fmt.Sprint("words of page ", seed), shown, words)
		}
	}
}

// BenchmarkReadAndLay times a reading through the built-in bridge and its layout at 120 columns.
func BenchmarkReadAndLay(b *testing.B) {
	repeat := func(count int, format string) string {
		var all strings.Builder
		for i := range count {
			fmt.Fprintf(&all, format, i)
		}
		return all.String()
	}
	huge := repeat(25_000, `<div><b>Row</b> <span>some text</span> <a href="/%d">more</a></div>`)
	for _, page := range []struct {
		name, html string
		limit      int
	}{
		{"5000 links", repeat(5000, `<a href="/%[1]d">link %[1]d</a> `), 0},
		{"100000 elements, first 3000", huge, 3000},
		{"100000 elements", huge, 0},
	} {
		b.Run(page.name, func(b *testing.B) {
			tab := newTab(b)
			tab.open(page.html)
			tab.read(1) // the browser lays the page out
			b.ReportAllocs()
			for b.Loop() {
				Lay(tab.read(page.limit), Options{Width: 120})
			}
			tab.do(browser.Action{Verb: browser.CloseTab})
		})
	}
}
