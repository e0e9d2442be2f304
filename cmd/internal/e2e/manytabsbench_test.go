//go:build unix

package e2e

import (
	"fmt"
	"os"
	"os/exec"
	"strings"
	"testing"
	"time"
)

// restoreTabs opens that many pages of the shop outside the group, in sets that are small enough to stay awake.
func (t *terminal) restoreTabs(shop shop, count int) {
	const setSize = 10
	t.see(" · live")
	t.press("/brewing" + tab)
	for opened := 0; opened < count; opened += setSize {
		tabs := make([]string, setSize)
		for i := range tabs {
			tabs[i] = fmt.Sprintf(`{"url":%q}`, shop.url(fmt.Sprint("/guide?", opened+i)))
		}
		t.write("cic/put-away/many.json", `{"version":1,"name":"Many","windows":[{"tabs":[`+strings.Join(tabs, ",")+`]}]}`)
		t.press("O" + enter + "r" + enter)
		t.see(fmt.Sprintf("· %d found", opened+setSize))
	}
}

func closeHundred(b *testing.B, term *terminal) {
	var times []time.Duration
	for b.Loop() { // after the first round most have come back asleep, so give -benchtime 1x
		term.press("*x")
		term.see("Close 100 tabs?")
		times = append(times, term.timeUntil("y", showing("Closed 100 tabs")))
		b.ReportMetric(term.timeUntil("U", showing("Reopened 100 tabs")).Seconds()*1000, "undo-ms")
		term.see("100 found")
	}
	reportTimes(b, times)
}

// BenchmarkManyTabs times the cockpit from the last key to its report.
func BenchmarkManyTabs(b *testing.B) {
	start := func(b *testing.B, tabs int) (*sandbox, *terminal) {
		s := newSandbox(b).withChromium()
		term := s.cockpit(120, 36)
		term.restoreTabs(s.shop(), tabs)
		return s, term
	}
	b.Run("close_100", func(b *testing.B) {
		_, term := start(b, 100)
		closeHundred(b, term)
	})
	b.Run("search_50", func(b *testing.B) {
		_, term := start(b, 50)
		var times []time.Duration
		for b.Loop() {
			term.press("Fguide" + enter)
			term.see("Read the text of 50 tabs?")
			times = append(times, term.timeUntil("y", showing("Found in 50 of 50")))
		}
		reportTimes(b, times)
	})
	b.Run("change_to_paint_among_100", func(b *testing.B) {
		s, term := start(b, 100)
		user := s.person("elsewhere")
		id := user.openTab(s.shop().url("/order"), "1")
		user.call("cic/adopt", `{"tabId":%d}`, id)
		term.press("/elsewhere" + tab)
		var times []time.Duration
		for b.Loop() {
			title, began := fmt.Sprint("Title ", len(times), "."), time.Now()
			user.call("javascript_tool", `{"tabId":%d,"text":"document.title = '%s'"}`, id, title)
			times = append(times, term.arrivalOf(showing(title)).Sub(began))
			<-time.After(250 * time.Millisecond) // the browser itself tells of a title only so often
		}
		reportTimes(b, times)
	})
}

const fillHistory = `
import sqlite3, sys, time
now = int((time.time() + 11644473600) * 1e6)
with sqlite3.connect(sys.argv[1]) as db:
    for i in range(1000, 101000):
        at = now - i * 30_000_000
        db.execute("insert into urls (id, url, title, visit_count, last_visit_time) values (?, ?, ?, 1, ?)", (i, f"http://site{i % 997}.localhost/notes/{i}", f"Visited note {i}", at))
        db.execute("insert into visits (url, visit_time, transition) values (?, ?, 805306368)", (i, at))
`

// BenchmarkSuggestions types into the address box, with 5,000 tabs on disk and 100,000 entries in the browser's history.
// It needs python3, to write the history.
func BenchmarkSuggestions(b *testing.B) {
	s := newSandbox(b).withChromium()
	s.run("with-tab", s.shop().url("/"), "get_page_text")
	s.run("browser", "stop")
	if out, err := exec.Command("python3", "-c", fillHistory, s.path("cic/private/profile/Default/History")).CombinedOutput(); err != nil {
		b.Fatalf("%v\n%s", err, out)
	}
	s.writeLargeSession(5000)
	s.check(os.CopyFS(s.path(".config/chromium"), os.DirFS(s.path("data"))))
	term := s.cockpit(120, 36)
	term.see(" · live")
	var times []time.Duration
	var waited time.Duration
	for b.Loop() {
		for _, key := range "onotes/54321" {
			before := term.screen()
			times = append(times, term.timeUntil(string(key), func(screen string) bool { return screen != before }))
			<-time.After(time.Duration(60+len(times)%9) * time.Millisecond)
		}
		waited += max(0, term.timeUntil("", showing("Visited note 54321")))
		term.press(ctrlC)
		term.seeGone("Open in a new tab")
	}
	b.ReportMetric(waited.Seconds()*1000/float64(b.N), "history-ms")
	reportTimes(b, times)
}
