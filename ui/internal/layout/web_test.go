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
type browsersWords struct{ Shown, Hidden, Scrolled []string }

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

// Each line of the record has a site, the words that it loses, and those that it shows though the browser hides them.
func TestWebLosesAndLeaksNoMoreWordsThanRecorded(t *testing.T) {
	const record = "testdata/web.txt"
	tab, folder, reports := newTab(t), os.Getenv("CIC_WEB"), make(chan browsersWords, 1)
	sites, err := os.ReadDir(folder)
	tab.check(err)
	script, err := os.ReadFile("testdata/words.js")
	tab.check(err)
	recorded, err := os.ReadFile(record)
	tab.check(err)
	allowed := map[string][2]int{}
	for line := range strings.Lines(string(recorded)) {
		site, lost, leaked := "", 0, 0
		_, err := fmt.Sscan(line, &site, &lost, &leaked)
		tab.check(err)
		allowed[site] = [2]int{lost, leaked}
	}
	url, updating := serveSites(t, folder, reports), os.Getenv("UPDATE_GOLDEN") != ""
	var table strings.Builder
	var shown, lost, leaked int
	for _, site := range sites {
		name := site.Name()
		tab.do(browser.Action{Verb: browser.Navigate, Text: url + "/" + name + "/"})
		page := Lay(tab.after("document.getAnimations().forEach(a => a.effect.getTiming().iterations < Infinity && a.finish());\nawait "+string(script)), Options{Width: 200})
		s := scoreOf(page, <-reports)
		shown, lost, leaked = shown+s.shown, lost+len(s.lost), leaked+len(s.leaked)
		fmt.Fprintln(&table, name, len(s.lost), len(s.leaked))
		if most := allowed[name]; s.shown == 0 || !updating && (len(s.lost) > most[0] || len(s.leaked) > most[1]) {
			t.Errorf("%s: of %d words it loses %q, and leaks %q; %d and %d are recorded", name, s.shown, s.lost, s.leaked, most[0], most[1])
		}
	}
	t.Logf("%d sites show %d words: %d are lost, and %d hidden ones are shown", len(sites), shown, lost, leaked)
	if updating {
		tab.check(os.WriteFile(record, []byte(table.String()), 0o644))
	}
}
