//go:build unix

package layout

import (
	"fmt"
	"os"
	"reflect"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"cic/session/browser"
	"cic/session/browser/dom"
)

// followed is a tab whose page is read by patches, and laid out with a cache.
type followed struct {
	*tab
	follower browser.Follower
	cache    Cache
	doc      *browser.Document
	page     *Page
	// bytes is the size of the last patch.
	bytes int
}

var followedOptions = Options{Width: 70, Height: 24}

func follow(t testing.TB, html string) *followed {
	f := &followed{tab: newTab(t)}
	f.open(html)
	for f.patch() {
	}
	return f
}

// patch tells of nothing on screen, so that it finds only what the page agent has noticed by itself.
func (f *followed) patch() (partial bool) {
	f.Helper()
	update, report, err := f.follower.Read(f.Context(), f.browser, browser.Action{Tab: f.id}, browser.Look{})
	f.check(err)
	update.Apply()
	f.cache.Forget(update.Dropped())
	f.doc, f.page, f.bytes = update.Doc, f.cache.Lay(update.Doc, followedOptions), len(report.Result.Structured)
	return update.Partial
}

func (f *followed) run(script string) {
	f.Helper()
	f.do(browser.Action{Verb: browser.Evaluate, Text: script})
}

// catchUp patches until the document is like a fresh one.
func (f *followed) catchUp() (difference string) {
	for deadline := time.Now().Add(20 * time.Second); time.Now().Before(deadline); {
		f.patch()
		if difference = differenceOf(f.doc.Root, f.read(0).Root); difference == "" {
			break
		}
	}
	return difference
}

// differenceOf allows a box a pixel, by which a page may move it without that being sent.
func differenceOf(patched, fresh *dom.Node) string {
	a, b := *patched, *fresh
	off := max(abs(a.Box.X-b.Box.X), abs(a.Box.Y-b.Box.Y), abs(a.Box.W-b.Box.W), abs(a.Box.H-b.Box.H))
	a.Parent, a.Children, a.Box, a.Fine = b.Parent, b.Children, b.Box, b.Fine
	if off > 1 || len(patched.Children) != len(fresh.Children) || !reflect.DeepEqual(ownOf(a), ownOf(b)) {
		return fmt.Sprintf("\npatched %s\nfresh   %s", describeNode(patched), describeNode(fresh))
	}
	for i, child := range patched.Children {
		if child.Parent != patched {
			return "a wrong parent of " + describeNode(child)
		}
		if difference := differenceOf(child, fresh.Children[i]); difference != "" {
			return patched.Tag + " " + difference
		}
	}
	return ""
}

func ownOf(n dom.Node) dom.Node {
	n.Parent, n.Children = nil, nil
	return n
}

func describeNode(n *dom.Node) string {
	return fmt.Sprintf("%d children, %+v %+v %+v", len(n.Children), ownOf(*n), *n.Style, *n.Details)
}

// checkLayout compares the cached layout with a fresh one of the same nodes.
func (f *followed) checkLayout(when string) {
	f.Helper()
	fresh := Lay(f.doc, followedOptions)
	same(f, when+": the number of parts", len(f.page.Parts), len(fresh.Parts))
	var blocks [][2]*Block
	for i := range min(len(f.page.Parts), len(fresh.Parts)) {
		blocks = append(blocks, [2]*Block{f.page.Parts[i].Block, fresh.Parts[i].Block})
	}
	for _, pair := range blocks {
		same(f, when+": the number of lines", len(pair[0].Lines), len(pair[1].Lines))
		for y := range min(len(pair[0].Lines), len(pair[1].Lines)) {
			if !f.Failed() && !slices.Equal(pair[0].Lines[y], pair[1].Lines[y]) {
				f.Errorf("%s: line %d has other spans:\n%+v\n%+v", when, y, pair[0].Lines[y], pair[1].Lines[y])
			}
		}
		same(f, when+": the caret", fmt.Sprint(pair[0].Caret), fmt.Sprint(pair[1].Caret))
		same(f, when+": the regions", slices.Equal(pair[0].Regions, pair[1].Regions), true)
	}
}

// CIC_SEEDS sets how many seeds are tried.
func TestAPatchedPageEqualsAFreshOne(t *testing.T) {
	html, err := os.ReadFile("testdata/mutations.html")
	if err != nil {
		t.Fatal(err)
	}
	seeds, _ := strconv.Atoi(os.Getenv("CIC_SEEDS"))
	for seed := range max(seeds, 2) {
		t.Run(strconv.Itoa(seed), func(t *testing.T) {
			f := follow(t, string(html))
			// A cached box keeps its rounding when it moves by part of a pixel, which can tip a rule of the layout.
			fractions := seed%2 == 1
			f.run(fmt.Sprintf("document.body.classList.toggle('fractions', %v)", fractions))
			const nearSteps, steps = 24, 30
			for step := 0; step < steps && !t.Failed(); step++ {
				when := fmt.Sprint("step ", step)
				if step < nearSteps {
					f.run(fmt.Sprintf("await mutate(%d, near)", 1000*seed+step))
					f.patch()
					same(t, when, differenceOf(f.doc.Root, f.read(0).Root), "")
				} else {
					// A change that leaves no record is looked for after the next that does.
					f.run(fmt.Sprintf("await mutate(%d, [...far, ...far, ...near]); heading.title = %d", 1000*seed+step, step))
					same(t, when, f.catchUp(), "")
				}
				if !fractions {
					f.checkLayout(when)
				}
			}
		})
	}
}

const longChat = `<p id=tick>tick</p><div id=list></div><script>
const row = i => '<div style="display:flex;gap:8px;line-height:18.3px"><b>user</b><div><a href="#' + i + '">' + i + '</a><p>Message ' + i + '</p></div></div>'
list.innerHTML = Array.from({length: 600}, (_, i) => row(i)).join('\n')</script>`

func TestAPatchHoldsOnlyWhatHasChanged(t *testing.T) {
	f := follow(t, longChat)
	kept := named(t, f.doc, "300")
	for script, shows := range map[string]string{
		"tick.textContent = 'tock'": "tock",
		"list.firstElementChild.remove(); list.insertAdjacentHTML('beforeend', row('new'))": "Message new",
		"list.children[200].querySelector('p').append(' that goes on'.repeat(30))":          "that goes on",
		"scrollTo(0, 5000)": "Message 599",
	} {
		f.run(script)
		f.patch()
		find(t, &f.page.Block, shows)
		if f.bytes > 5000 {
			t.Errorf("%s: the patch has %d bytes", script, f.bytes)
		}
		same(t, script, differenceOf(f.doc.Root, f.read(0).Root), "")
		same(t, script+": an untouched row is the same node", named(t, f.doc, "300"), kept)
		f.checkLayout(script)
	}
}

func TestALongPageComesInParts(t *testing.T) {
	f := &followed{tab: newTab(t)}
	f.open(longChat)
	same(t, "the first look is partial", f.patch(), true)
	same(t, "it has the end", strings.Contains(textOf(&f.page.Block), "Message 599"), false)
	same(t, "the second is", f.patch(), false)
	same(t, "the whole", differenceOf(f.doc.Root, f.read(0).Root), "")
	f.checkLayout("the whole")
}

func TestWhatIsOnScreenIsCheckedAtOnce(t *testing.T) {
	f := follow(t, longChat)
	var shown []int64
	for n := named(t, f.doc, "500"); n != nil; n = n.Parent {
		shown = append(shown, n.ID)
	}
	shown = append(shown, 7<<32) // as of a frame that has gone
	f.run(`document.styleSheets[0].insertRule("p { color: red }")`)
	update, _, err := f.follower.Read(t.Context(), f.browser, browser.Action{Tab: f.id}, browser.Look{Shown: shown})
	f.check(err)
	update.Apply()
	span, _ := find(t, &Lay(update.Doc, followedOptions).Block, "Message 500")
	same(t, "its colour", span.Style.Colour, Red)
}

// BenchmarkLayAPatch times all that a client does with a patch to a list of 10,000 rows, but for waiting for it.
func BenchmarkLayAPatch(b *testing.B) {
	f := follow(b, strings.Replace(longChat, "600", "10000", 1))
	for name, script := range map[string]string{
		"beside the list": "tick.textContent = Math.random()",
		"in it":           "list.firstElementChild.remove(); list.insertAdjacentHTML('beforeend', row(1))",
	} {
		b.Run(name, func(b *testing.B) {
			b.ReportAllocs()
			for b.Loop() {
				b.StopTimer()
				f.run(script)
				update, _, err := f.follower.Read(b.Context(), f.browser, browser.Action{Tab: f.id}, browser.Look{})
				f.check(err)
				b.StartTimer()
				update.Apply()
				f.cache.Forget(update.Dropped())
				f.cache.Lay(update.Doc, followedOptions)
			}
		})
	}
}
