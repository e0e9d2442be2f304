//go:build unix

package layout

import (
	"fmt"
	"reflect"
	"strings"
	"testing"

	"cic/session/browser"
	"cic/session/browser/dom"
)

func TestADocumentTellsItsNodesApart(t *testing.T) {
	tab := newTab(t)
	first := tab.load(`<title>Shop</title><div id=list style="height:50px;overflow:auto"><p style="height:500px">Tall</div>
		<a id=up href="../up?x=1#y">Up</a> <a href="é e">Odd</a> <input aria-label=Heat type=range min=1 max=9 step=2> <input aria-label=Key type=password value=hunter2>`)
	site := strings.TrimSuffix(first.Tab.URL, "/dir/page")
	same(t, "the title", first.Tab.Title, "Shop")
	same(t, "a plain link", named(t, first, "Up").URL, site+"/up?x=1#y")
	same(t, "an odd link", named(t, first, "Odd").URL, site+"/dir/%C3%A9%20e")
	heat := named(t, first, "Heat")
	same(t, "the slider", [3]string{heat.Min, heat.Max, heat.Step}, [3]string{"1", "9", "2"})
	same(t, "the password", named(t, first, "Key").Value, "[redacted]")

	second := tab.after(`document.body.prepend(document.createElement("hr")); list.scrollTop = 30; history.pushState(0, "", "next")`)
	same(t, "an element's id", named(t, second, "Heat").ID, heat.ID)
	same(t, "the same document, at another entry", [2]bool{second.Key == first.Key, second.Entry == first.Entry}, [2]bool{true, false})
	tall, _ := find(t, &Lay(second, Options{Width: 40}).Block, "Tall")
	scroller := tall.Node.Parent
	same(t, "the scroller", fmt.Sprint(scroller.Ref != "", scroller.Content.Y), "true 30")

	same(t, "another document's key", tab.load("<p>Other").Key == first.Key, false)
}

func TestALimitCutsADocument(t *testing.T) {
	tab := newTab(t)
	same(t, "whole", tab.load(strings.Repeat("<div>Line</div>", 50)).Cut, false)
	doc := tab.read(10)
	same(t, "cut", doc.Cut, true)
	same(t, "its lines", len(Lay(doc, Options{Width: 40}).Lines), 10)
}

func TestADeepPageIsRead(t *testing.T) {
	doc := newTab(t).load(`<body><script>let e = document.body; for (let i = 0; i < 1900; i++) e = e.appendChild(document.createElement("div")); e.append("deep")</script>`)
	same(t, "its text", textOf(&Lay(doc, Options{Width: 40}).Block), "deep")
}

func TestADocumentsOutlineIsThatOfReadPage(t *testing.T) {
	tab := newTab(t)
	doc := tab.load(`<style>p::before { content: "tip " }</style><h1>Title <span style="cursor:pointer">x</span></h1><p>Some <b>text</b> <a id=a href=x>link</a> <a role=link id=b href=y><svg class=icon-up width=9 height=9></svg></a> <span role=link href=z aria-disabled=true>fake</span>
		<label>Name <input value=Ann required></label><label><input type=checkbox hidden>Styled</label><select aria-label=Size><option>S<option selected>L</select>
		<div aria-hidden=true><button>Muted</button></div><div style="position:absolute;left:-999px">Away</div><iframe srcdoc="<button>In</button>"></iframe>`)
	outline, _, err := tab.browser.Outline(t.Context(), browser.Action{Tab: tab.id})
	tab.check(err)
	if got := doc.Page().Elements; !reflect.DeepEqual(got, outline.Elements) {
		t.Errorf("from the tree:\n%+v\nfrom the text:\n%+v", got, outline.Elements)
	}
	same(t, "a button that the outline lacks", named(t, doc, "Muted").Has(dom.Control), true)
}

// The agent stops asking for the style of elements that are alike. These differ in ways that it must still notice.
func TestLikeElementsKeepTheirDifferences(t *testing.T) {
	page := Lay(newTab(t).load(`<style>li:nth-child(6) { background: #fdd } li:nth-child(7) b { display: none } li:last-child::after { content: " end" } :checked + b { color: green }</style>
		<ul>`+strings.Repeat("<li><b>same</b>", 5)+`<li><b>tinted</b><li><b>absent</b><li><b>same</b><li><b>last</b></ul>`+
		strings.Repeat(`<div><input type=checkbox><b>open</b></div>`, 5)+`<div><input type=checkbox><b>done</b></div><hr><script>document.querySelector("div:last-of-type input").checked = true</script>`), Options{Width: 40})
	tinted, _ := find(t, &page.Block, "tinted")
	done, _ := find(t, &page.Block, "done")
	same(t, "colours", [2]Colour{tinted.Style.Colour, done.Style.Colour}, [2]Colour{Red, Green})
	if text := textOf(&page.Block); strings.Contains(text, "absent") || !strings.Contains(text, "last end") {
		t.Error(text)
	}
}
