//go:build unix && web

package layout

import (
	"encoding/json"
	"fmt"
	"maps"
	"net/http"
	"net/http/httptest"
	"os"
	"regexp"
	"slices"
	"strings"
	"testing"

	"cic/session/browser"
	"cic/session/browser/dom"
)

// counts says how often each word stands in some texts.
type counts map[string]int

var wordPattern = regexp.MustCompile(`[\x{2e80}-\x{d7af}]|[^\x{2e80}-\x{d7af}\P{L}]+|\pN+`)

func countWords(texts []string) counts {
	c := counts{}
	for _, text := range texts {
		// This cuts between wide characters too, as a line may be broken there.
		for _, word := range wordPattern.FindAllString(strings.ToLower(safe(text)), -1) {
			c[word]++
		}
	}
	return c
}

// browsersWords is what testdata/words.js reports.
type browsersWords struct {
	Shown, Hidden, Scrolled []string
	// Apart holds pairs of words that the browser draws apart, written together.
	Apart []string
	Steps []struct {
		Above, Below string
		Inwards      bool
	}
}

// score compares a laid-out page with the browser's own account of its words.
type score struct {
	shown        int
	lost, leaked []string
}

func scoreOf(page *Page, truth browsersWords) (s score) {
	var texts []string
	blocks := []Block{page.Block}
	for _, layer := range page.Layers {
		blocks = append(blocks, layer.Block)
	}
	for _, block := range blocks {
		for _, span := range slices.Concat(block.Lines...) {
			if !span.Decoration {
				texts = append(texts, span.Text)
			}
		}
	}
	ours, shown, hidden, scrolled := countWords(texts), countWords(truth.Shown), countWords(truth.Hidden), countWords(truth.Scrolled)
	for _, word := range slices.Sorted(maps.Keys(shown)) {
		s.shown += shown[word]
		s.lost = append(s.lost, slices.Repeat([]string{word}, max(0, shown[word]-ours[word]))...)
	}
	for _, word := range slices.Sorted(maps.Keys(hidden)) {
		surplus := max(0, ours[word]-shown[word]-scrolled[word])
		s.leaked = append(s.leaked, slices.Repeat([]string{word}, min(hidden[word], surplus))...)
	}
	return s
}

var wholeWord = regexp.MustCompile(`[\pL\pN]+`)

// runTogether lists the words that a page shows as one, though the browser draws them apart.
func runTogether(page *Page, truth browsersWords) (words []string) {
	own := wholeWord.FindAllString(strings.Join(slices.Concat(truth.Shown, truth.Hidden, truth.Scrolled), " "), -1)
	for _, word := range wholeWord.FindAllString(shownText(page), -1) {
		if slices.Contains(truth.Apart, word) && !slices.Contains(own, word) {
			words = append(words, word)
		}
	}
	return words
}

// wrongSteps counts the steps in depth between texts that stand once in a page, and lists those that it does not show.
func wrongSteps(page *Page, truth browsersWords) (steps int, wrong []string) {
	elements, columns := map[string][]*dom.Node{}, map[*dom.Node]int{}
	for n := range page.root.All() {
		if n.Tag == "" && !n.Has(dom.Unseen) {
			elements[n.Text] = append(elements[n.Text], n.Parent)
		}
	}
	for _, s := range slices.Backward(spansOf(page)) {
		if !s.Decoration {
			columns[s.Node] = s.Col
		}
	}
	for _, step := range truth.Steps {
		above, below := elements[step.Above], elements[step.Below]
		if len(above) != 1 || len(below) != 1 {
			continue
		}
		steps++
		if by := columns[below[0]] - columns[above[0]]; by == 0 || by > 0 != step.Inwards {
			wrong = append(wrong, fmt.Sprintf("%.30s", squeeze(step.Below)))
		}
	}
	return steps, wrong
}

// mainShare is the part of the width, in percent, that other things leave to the longest paragraph's column: the
// element around it that is as wide as it is. It is the mean over that column's lines.
func mainShare(page *Page) int {
	column, longest := page.root, 0
	for _, s := range slices.Concat(page.Lines...) {
		if s.Node == nil || s.Decoration {
			continue
		}
		for _, child := range s.Node.Children {
			if length := len(squeeze(child.Text)); length > longest {
				column, longest = s.Node, length
			}
		}
	}
	for column.Parent != nil && (column.Style.Inline() || column.Parent.Box.W <= column.Box.W*5/4) {
		column = column.Parent
	}
	room, lines, left := 0, 0, leftEdge(page, column)
	for _, line := range page.Lines {
		isMain := func(s Span) bool { return column.Contains(s.Node) }
		first := slices.IndexFunc(line, isMain)
		if first < 0 {
			continue
		}
		right := page.Width
		for _, s := range line[first:] {
			if !isMain(s) && s.Node != nil && !s.Node.Contains(column) {
				right = min(right, s.Col)
			}
		}
		room, lines = room+right-left, lines+1
	}
	return 100 * room / max(1, lines*page.Width)
}

func leftEdge(page *Page, column *dom.Node) int {
	edge := page.Width
	for _, line := range page.Lines {
		if at := slices.IndexFunc(line, func(s Span) bool { return column.Contains(s.Node) }); at >= 0 {
			edge = min(edge, line[at].Col)
		}
	}
	return edge
}

// serveSites serves a folder of saved sites so that none can ask for another host.
func serveSites(t *testing.T, folder string, reports chan<- browsersWords) string {
	files := http.FileServer(http.Dir(folder))
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.URL.Path == "/words" {
			var report browsersWords
			_ = json.NewDecoder(r.Body).Decode(&report) // an empty one fails the test
			reports <- report
			return
		}
		w.Header().Set("Content-Security-Policy", "default-src 'self' 'unsafe-inline' data:")
		files.ServeHTTP(w, r)
	}))
	t.Cleanup(server.Close)
	return server.URL
}

// figures are a site's line of the record: the words that are lost, those that are shown though the browser hides them,
// those that run together, the steps in depth that are not shown, and the main content's share at 80 and 120 columns.
type figures struct{ lost, leaked, joined, wrongSteps, share80, share120 int }

func (f figures) isWorseThan(recorded figures) bool {
	return slices.Contains([]bool{
		f.lost > recorded.lost, f.leaked > recorded.leaked, f.joined > recorded.joined, f.wrongSteps > recorded.wrongSteps,
		f.share80 < recorded.share80, f.share120 < recorded.share120,
	}, true)
}

func TestWebReadsNoWorseThanRecorded(t *testing.T) {
	const record = "testdata/web.txt"
	tab, folder, reports := newTab(t), os.Getenv("CIC_WEB"), make(chan browsersWords, 1)
	sites, err := os.ReadDir(folder)
	tab.check(err)
	script, err := os.ReadFile("testdata/words.js")
	tab.check(err)
	recorded, err := os.ReadFile(record)
	tab.check(err)
	allowed := map[string]figures{}
	for line := range strings.Lines(string(recorded)) {
		site, f := "", figures{}
		_, err := fmt.Sscan(line, &site, &f.lost, &f.leaked, &f.joined, &f.wrongSteps, &f.share80, &f.share120)
		tab.check(err)
		allowed[site] = f
	}
	url, updating := serveSites(t, folder, reports), os.Getenv("UPDATE_GOLDEN") != ""
	var table strings.Builder
	var sum figures
	var shown, steps int
	for _, site := range sites {
		name := site.Name()
		tab.do(browser.Action{Verb: browser.Navigate, Text: url + "/" + name + "/"})
		doc := tab.after("document.getAnimations().forEach(a => a.effect.getTiming().iterations < Infinity && a.finish());\nawait " + string(script))
		page, truth := Lay(doc, Options{Width: 200}), <-reports
		s, joined := scoreOf(page, truth), runTogether(page, truth)
		counted, wrong := wrongSteps(page, truth)
		f := figures{len(s.lost), len(s.leaked), len(joined), len(wrong), mainShare(Lay(doc, Options{Width: 80, Height: 1000})), mainShare(Lay(doc, Options{Width: 120, Height: 1000}))}
		shown, steps = shown+s.shown, steps+counted
		sum = figures{sum.lost + f.lost, sum.leaked + f.leaked, sum.joined + f.joined, sum.wrongSteps + f.wrongSteps, sum.share80 + f.share80, sum.share120 + f.share120}
		fmt.Fprintln(&table, name, f.lost, f.leaked, f.joined, f.wrongSteps, f.share80, f.share120)
		if s.shown == 0 || !updating && f.isWorseThan(allowed[name]) {
			t.Errorf("%s has %+v, and %+v is recorded. It loses %q, leaks %q, joins %q, and misplaces %q", name, f, allowed[name], s.lost, s.leaked, joined, wrong)
		}
	}
	t.Logf("%d sites show %d words: %d are lost, %d hidden ones are shown, and %d run together", len(sites), shown, sum.lost, sum.leaked, sum.joined)
	t.Logf("%d of %d steps in depth are shown", steps-sum.wrongSteps, steps)
	t.Logf("the main content gets %d%% of 80 columns, and %d%% of 120", sum.share80/len(sites), sum.share120/len(sites))
	if updating {
		tab.check(os.WriteFile(record, []byte(table.String()), 0o644))
	}
}
