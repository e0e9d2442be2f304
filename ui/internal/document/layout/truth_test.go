//go:build unix

package layout

import (
	"fmt"
	"strconv"
	"strings"
	"testing"
	"time"

	"cic/session/browser"
	"cic/session/browser/dom"
)

func TestAlikeElementsKeepTheirOwnStyles(t *testing.T) {
	doc := newTab(t).load(`<style>li:has(:checked) { text-decoration: line-through } a[href$=pdf]::after { content: " (PDF)" } td:empty::after { content: "n/a" }</style><ul>` +
		strings.Repeat(`<li><input type=checkbox checked> done`, 5) + `<li><input type=checkbox> open<li><input type=checkbox> last</ul><p>` +
		strings.Repeat(`<a href=a.html>page</a> `, 5) + `<a href=b.pdf>paper</a> <a href=c.html>end</a><table>` + strings.Repeat("<tr><td>a<td>1", 5) + `<tr><td>b<td><tr><td>c<td>2</table>`)
	page := Lay(doc, Options{Width: 80})
	open, _ := find(t, &page.Block, "open")
	done, _ := find(t, &page.Block, "done")
	same(t, "which is struck", [2]Attrs{open.Style.Attrs, done.Style.Attrs}, [2]Attrs{0, Strike})
	find(t, &page.Block, "n/a")
	find(t, &page.Block, "(PDF)")
	named(t, doc, "paper (PDF)")
}

func TestGeneratedTextIsFoundFarDownAPageWhereverItsRuleStands(t *testing.T) {
	tab := newTab(t)
	for html, want := range map[string]string{
		`<q>Quoted</q>`: "“Quoted”",
		`<style>@media all { p { &:last-child::after { content: "Nested" } } }</style><p>`:                                    "Nested",
		`<style>@import url("data:text/css,i::before{content:'Imported'}");</style><i></i>`:                                   "Imported",
		`<div><template shadowrootmode=open><style>p::after { content: "Shadow" }</style><div><p></p></div></template></div>`: "Shadow",
	} {
		if text := textOf(&Lay(tab.load(strings.Repeat("<div>Row</div>", 100)+html), Options{Width: 40}).Block); !strings.Contains(text, want) {
			t.Errorf("%s ends as %q", html, text[len(text)-30:])
		}
	}
}

// shownText is that of the flow and of every layer.
func shownText(page *Page) string {
	text := textOf(&page.Block)
	for _, layer := range page.Layers {
		text += "\n" + textOf(&layer.Block)
	}
	return text
}

func TestOnlyTheBoxThatHoldsAnElementClipsIt(t *testing.T) {
	tab := newTab(t)
	const fixed, absolute = `<p style="position:fixed;top:200px;left:9px">Toast</p>`, `<p style="position:absolute;top:200px;left:9px">Toast</p>`
	for html, shown := range map[string]bool{
		`<div style="height:0;overflow:hidden">Folded` + fixed:                                                        true,
		`<div style="height:0;overflow:hidden">Folded<div><a href=#>Folded</a><input value=Folded>` + absolute:        true,
		`<div style="position:absolute;left:-999px">Folded` + fixed:                                                   true,
		`<div style="opacity:0">Folded<dialog id=d>Toast</dialog></div><script>d.showModal()</script>`:                true,
		`<div style="height:0;overflow:hidden;position:relative">Folded` + absolute:                                   false,
		`<div style="height:40px;overflow:hidden;transform:scale(1)">` + fixed:                                        false,
		`<div style="height:40px;overflow:hidden"><div style="will-change:transform">` + absolute:                     false,
		`<div style="height:40px;overflow:hidden"><span style="position:relative"><b>Word</b>` + absolute + `</span>`: false,
		`<div style="opacity:0">Folded` + fixed:                                                                       false,
	} {
		text := shownText(Lay(tab.load("<p>Page</p>"+html), Options{Width: 40}))
		if strings.Contains(text, "Toast") != shown || strings.Contains(text, "Folded") {
			t.Errorf("%s reads as\n%s", html, text)
		}
	}
}

// Each round nests boxes of random positions and z-indexes over one point, and a hit test gives the browser's order.
func TestThePaintOrderIsTheBrowsers(t *testing.T) {
	tab := newTab(t)
	tab.open(`<body style="margin:0"><script>
let state = 7, count
const pick = list => list[Math.floor((state = (Math.imul(state, 1664525) + 1013904223) >>> 0) / 2 ** 32 * list.length)]
const z = () => ';z-index:' + pick(['auto', 'auto', -1, 0, 1, 2, 30])
const card = () => '<div id=' + count++ + ' style="top:0;left:0;width:90px;height:90px;position:' + pick(['absolute', 'fixed']) + z() + '"></div>'
const wrappers = ['', 'position:relative', 'position:absolute', 'opacity:.9', 'transform:scale(1)', 'isolation:isolate', 'position:sticky', 'display:grid']
const part = depth => depth && pick([0, 1, 1]) ? '<div style="' + pick(wrappers) + z() + '">' + part(depth - 1) + part(depth - 1) + '</div>' : card()
function round() {
	count = 1
	document.body.innerHTML = part(3) + part(3) + part(3)
	document.title = document.elementsFromPoint(9, 9).flatMap(e => e.id || []).reverse().join(' ')
}</script>`)
	for round := range 25 {
		doc := tab.after("round()")
		var cards []*dom.Node
		for n := range doc.Root.All() {
			if len(n.Anchors) > 0 {
				cards = append(cards, n)
			}
		}
		sortByPaintOrder(cards)
		var order []string
		for i, card := range cards {
			order = append(order, card.Anchors[0])
			if i > 0 && (!paintedOver(card, cards[i-1]) || paintedOver(cards[i-1], card)) {
				t.Errorf("round %d: %s does not lie over the card before it", round, card.Anchors[0])
			}
		}
		same(t, "round "+strconv.Itoa(round), strings.Join(order, " "), doc.Tab.Title)
	}
}

func TestTheTopmostLayerIsTheBrowsersHoweverThePageCameAbout(t *testing.T) {
	tab := newTab(t)
	topmost := func(doc *browser.Document) string {
		layers := Lay(doc, Options{Width: 60}).Layers
		if len(layers) == 0 {
			return ""
		}
		return strings.Fields(Text(layers[len(layers)-1].Node))[0]
	}
	const dialog = `<div style="position:fixed;inset:0;background:#0008;z-index:%d"><div role=dialog aria-modal=true style="margin:99px;background:#fff"><p>%s<p>More</div></div>`
	same(t, "by z-index", topmost(tab.load("<p>Page"+fmt.Sprintf(dialog, 20, "Confirm")+fmt.Sprintf(dialog, 10, "Settings"))), "Confirm")
	same(t, "in the top layer", topmost(tab.load(`<dialog id=a>Confirm</dialog><dialog id=b>Settings</dialog><script>b.showModal(); a.showModal()</script>`)), "Confirm")
	const card = `<div style="position:absolute;top:60px;width:400px;height:120px;background:#fff"><p>%s<p>Second line</div>`
	tab.load("<p>Page</p>" + fmt.Sprintf(card, "Front"))
	same(t, "a card that is put behind", topmost(tab.after(fmt.Sprintf("document.body.insertAdjacentHTML('afterbegin', '"+card+"')", "Back"))), "Front")
}

func TestListenersAreFoundFromTheFirstLookAndAfter(t *testing.T) {
	f := &followed{tab: newTab(t)}
	f.open(`<div id=row>Top</div><x-open></x-open><x-closed></x-closed><iframe srcdoc="<div id=f>Framed</div><script>f.addEventListener('click', () => {})</script>"></iframe>
<div id=many></div><script>
const nothing = () => {}, listening = text => { const e = document.createElement('div'); e.textContent = text; e.addEventListener('click', nothing); return e }
row.addEventListener('mousedown', nothing)
for (const mode of ['open', 'closed']) document.querySelector('x-' + mode).attachShadow({mode}).append(listening(mode))
for (let i = 0; i < 300; i++) many.append(listening('Row ' + i))</script>`)
	f.patch()
	for _, row := range []string{"Top", "open", "closed", "Framed", "Row 299"} {
		same(t, row+" is a control", named(t, f.doc, row).Has(dom.Control), true)
	}
	f.run("document.body.append(listening('Added'))")
	for deadline := time.Now().Add(20 * time.Second); !strings.Contains(textOf(&f.page.Block), "‹Added›") && time.Now().Before(deadline); {
		f.patch()
	}
	named(t, f.doc, "Added")
	if text := textOf(&Lay(f.after("row.removeEventListener('mousedown', nothing)"), followedOptions).Block); !strings.HasPrefix(text, "Top\n") {
		t.Errorf("a row that no longer listens reads as %.20q", text)
	}
}
