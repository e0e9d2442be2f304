//go:build unix

package layout

import (
	"bytes"
	"fmt"
	"math/rand/v2"
	"os"
	"slices"
	"strconv"
	"strings"
	"testing"
	"unicode"

	"github.com/yuin/goldmark"
	"github.com/yuin/goldmark/extension"
	goldhtml "github.com/yuin/goldmark/renderer/html"
	"golang.org/x/net/html"
)

func TestMarkdownKeepsTextAsText(t *testing.T) {
	doc := newTab(t).load("<div style=display:flex><h2>A *title*</h2><p>beside</div><p>1. not a list<br>- nor [this](http://x) &lt;b&gt; ![i](y) <b>bold</b> <code>a`b</code>" +
		`<p><a href="http://localhost/a_(b)">link</a> <a href="javascript:go()">script</a><ol start=3><li>three<li>four</ol><pre>` + "```\n# code</pre>" +
		`<table><tr><th>A|B<th>C<tr><td>1<td>2</table><blockquote>said</blockquote>`)
	same(t, "Markdown", Markdown(doc, false), "## A \\*title\\*\n\nbeside\n\n1\\. not a list\\\n\\- nor \\[this\\](http://x) \\<b\\> \\!\\[i\\](y) **bold** `` a`b ``\n\n"+
		"[link](http://localhost/a_%28b%29) script\n\n3. three\n4. four\n\n``````\n```\n# code\n``````\n\n| A\\|B | C |\n| --- | --- |\n| 1 | 2 |\n\n> said\n")
}

// prose makes random documents whose words are chosen to be taken for markup.
type prose struct{ *rand.Rand }

func (p prose) word() string {
	return html.EscapeString(oneOf(p.Rand, "tea", "pot", "é", "水", "注意：", "Note:", "(a)", "“q”", "*", "**", "_", "a_b", "`", "``", "~~", "[x]", "](y)", "!", "<b>", "&amp;", "&",
		"\\", "#", "1.", "2)", "-", "+", "=", "---", ":-:", "|", ">", "$", "€", "🍵", "3"))
}

func (p prose) inline(depth int, tags []string) (text string) {
	for i := range 1 + p.IntN(3) {
		if i > 0 {
			text += oneOf(p.Rand, "", "", " ", " ", "<br>")
		}
		if depth == 0 || p.IntN(3) == 0 {
			text += p.word()
			continue
		}
		tag := oneOf(p.Rand, tags...)
		name, _, _ := strings.Cut(tag, " ")
		inner := slices.DeleteFunc(slices.Clone(tags), func(other string) bool { return other == tag })
		text += "<" + tag + ">" + oneOf(p.Rand, "", "", " ") + p.inline(depth-1, inner) + oneOf(p.Rand, "", "", " ") + "</" + name + ">"
	}
	return text
}

func (p prose) line() string {
	return p.inline(2, []string{"b", "i", "s", "code", fmt.Sprintf(`a href="http://localhost/%d?a&amp;copy;"`, p.IntN(99))})
}

func (p prose) blocks(depth int) (text string) {
	for range 1 + p.IntN(3) {
		switch kind := p.IntN(7); {
		case kind == 0:
			text += "<h2>" + p.word() + " " + p.word() + "</h2>"
		case kind == 1:
			text += fmt.Sprintf("<pre><code class=language-go>%s\n    %s\n\n```%s</code></pre>", p.word(), p.word(), p.word())
		case kind == 2:
			text += "<table><tr><th>A<th>B<tr><td>" + p.line() + "<td>" + p.line() + "</table>"
		case kind == 3 && depth > 0:
			text += "<blockquote>" + p.blocks(depth-1) + "</blockquote>"
		case kind >= 5 && depth > 0:
			list := oneOf(p.Rand, "ul", "ol", "ol start=9")
			text += "<" + list + ">"
			for range 1 + p.IntN(3) {
				text += "<li>" + oneOf(p.Rand, p.line(), p.line()+p.blocks(depth-1), p.blocks(depth-1)) + "</li>"
			}
			text += "</" + list[:2] + ">"
		default:
			text += "<p>" + p.line() + "</p>"
		}
	}
	return text
}

// meaningOf lists each word of some HTML, with the blocks that it is in, and how each of its letters is set.
func meaningOf(t *testing.T, source string) []string {
	root, err := html.Parse(strings.NewReader(source))
	if err != nil {
		t.Fatal(err)
	}
	attribute := func(n *html.Node, key string) string {
		if at := slices.IndexFunc(n.Attr, func(a html.Attribute) bool { return a.Key == key }); at >= 0 {
			return n.Attr[at].Val
		}
		return ""
	}
	var out strings.Builder
	var visit func(n *html.Node, blocks string, marks []string)
	visit = func(n *html.Node, blocks string, marks []string) {
		mark := map[string]string{"b": "b", "strong": "b", "i": "i", "em": "i", "s": "s", "del": "s", "code": "code" + attribute(n, "class"), "a": attribute(n, "href")}[n.Data]
		switch {
		case n.Type == html.TextNode:
			for _, r := range n.Data {
				if unicode.IsSpace(r) {
					out.WriteByte('\n')
				} else {
					fmt.Fprintf(&out, "%c{%s %s}", r, blocks, slices.Sorted(slices.Values(marks)))
				}
			}
		case n.Type != html.ElementNode:
		case mark != "":
			marks = append(slices.Clip(marks), mark)
		case n.Data == "pre":
			fmt.Fprintf(&out, "\n%q\n", strings.TrimSuffix(n.FirstChild.FirstChild.Data, "\n"))
			blocks += " pre"
		case n.Data == "li":
			number, _ := strconv.Atoi(attribute(n.Parent, "start"))
			for before := n.PrevSibling; before != nil; before = before.PrevSibling {
				if before.Type == html.ElementNode {
					number = max(number, 1) + 1
				}
			}
			blocks += fmt.Sprint(" ", n.Parent.Data, max(number, 1))
		case slices.Contains([]string{"h2", "blockquote", "td", "th"}, n.Data):
			blocks += " " + n.Data
		}
		parts := n.Type == html.ElementNode && mark == ""
		for child := range n.ChildNodes() {
			if parts && child == n.FirstChild {
				out.WriteByte('\n')
			}
			visit(child, blocks, marks)
		}
		if parts {
			out.WriteByte('\n')
		}
	}
	visit(root, "", nil)
	return strings.FieldsFunc(out.String(), func(r rune) bool { return r == '\n' })
}

// CIC_SEEDS sets how many seeds are tried.
func TestMarkdownGivesThePageBack(t *testing.T) {
	t.Parallel()
	tab := newTab(t)
	tab.open("<style>blockquote { border-left: 4px solid } td { border: 1px solid }</style>")
	parser := goldmark.New(goldmark.WithExtensions(extension.Table, extension.Strikethrough), goldmark.WithRendererOptions(goldhtml.WithUnsafe()))
	seeds, _ := strconv.Atoi(os.Getenv("CIC_SEEDS"))
	for seed := range uint64(max(seeds, 60)) {
		source := prose{rand.New(rand.NewPCG(seed, 2))}.blocks(2)
		markdown := Markdown(tab.after("void (document.body.innerHTML = `"+strings.NewReplacer("`", "\\`", `\`, `\\`).Replace(source)+"`)"), false)
		var parsed bytes.Buffer
		tab.check(parser.Convert([]byte(markdown), &parsed))
		got, want := append(meaningOf(t, parsed.String()), "the end"), append(meaningOf(t, source), "the end")
		for i := range want {
			if got[i] != want[i] {
				t.Fatalf("seed %d: word %d is\n%s, not\n%s\n\n%s\n\n%s", seed, i, got[i], want[i], source, markdown)
			}
		}
	}
}
