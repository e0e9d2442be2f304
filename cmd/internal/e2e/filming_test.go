//go:build unix

package e2e

import (
	"bytes"
	"encoding/json"
	"fmt"
	"image"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"
)

// filmed is the file beside a cast.
type filmed struct {
	// pages has the address of each picture, or why there was none.
	pages            []string
	clicks           [][2]float64
	keys             string
	widest, inlaysOf int
}

func (s *sandbox) filmed(name string) (f filmed) {
	s.t.Helper()
	width := func(picture []byte) int {
		size, _, _ := image.DecodeConfig(bytes.NewReader(picture))
		return size.Width
	}
	text, _ := os.ReadFile(s.path(name)) // it may not have begun
	for text := range bytes.Lines(text) {
		var line struct {
			Page *struct {
				Address, Missing string
				Picture          []byte
			}
			Inlays []struct{ Picture []byte }
			Click  *[2]float64
			Key    string
		}
		_ = json.Unmarshal(text, &line) // the last may be half written
		if line.Page != nil {
			f.pages, f.widest = append(f.pages, line.Page.Address+line.Page.Missing), max(f.widest, width(line.Page.Picture))
		}
		if line.Click != nil {
			f.clicks = append(f.clicks, *line.Click)
		}
		for _, inlay := range line.Inlays {
			f.inlaysOf = max(f.inlaysOf, width(inlay.Picture))
		}
		f.keys += line.Key
	}
	f.pages = slices.Compact(f.pages)
	return f
}

func TestATapeFilmsTheGroupsTabInChromium(t *testing.T) {
	t.Parallel()
	s := browserSandbox(t)
	shop := s.shop()
	s.write("cic/config.toml", "[[rules]]\neffect = 'deny'\nsites = ['bank.localhost']\ntools = ['read_page']\n")
	s.run("open", shop.at("earlier", "/")).expect(t, 0, "", "")
	// The tape waits for the file beside its own cast, so that it rests on no pause.
	s.demo("run", "-o", "out.cast", "-o", "out.gif", s.write("film.tape", fmt.Sprintf(`Set Browser below
Set ShowKeys true Set TypingSpeed 0 Set WaitTimeout 40s
Hide Type "filmed() { until grep -qs $1 out.pictures.jsonl; do sleep .05; done; }" Enter Wait Show
Type "cic open '%s'; filmed /order; cic click 'Gift wrap'; filmed click" Enter Wait
Type "cic open %s; filmed rule; read -s -p Password:" Enter Wait /Password:$/
Type "hunter2" Enter Wait
`, shop.url("/order?key=hush"), shop.at("bank", "/guide"))))
	f := s.filmed("out.pictures.jsonl")
	pages := strings.Join(f.pages, " ")
	if !strings.Contains(pages, "shop.localhost:"+shop.port+"/order") || !strings.HasSuffix(pages, "keeps this site out of the recording") || f.widest < 1000 {
		t.Errorf("filmed %q, %d wide", f.pages, f.widest)
	}
	if strings.Contains(pages, "bank") || strings.Contains(pages, "earlier") || strings.Contains(pages, "hush") {
		t.Errorf("filmed %q", f.pages)
	}
	if len(f.clicks) != 1 || f.clicks[0][0] <= 0 || f.clicks[0][0] > 0.2 || !strings.HasPrefix(f.keys, "cic open") || !strings.HasSuffix(f.keys, "Password:EnterEnter") {
		t.Errorf("clicks %v, keys %q", f.clicks, f.keys)
	}
	s.run("log").expect(t, 0, "cic/film", "")
}

func TestCtrlRFilmsTheBrowserAndPausesInChromium(t *testing.T) {
	t.Parallel()
	s := browserSandbox(t)
	s.write("cic/config.toml", "record_browser = 'right'\n")
	term := s.cockpit(100, 30)
	term.openPage(s.shop().url("/order"), "Order form")
	term.press("\x12")
	term.see("● REC")
	casts, _ := filepath.Glob(s.path("cic-*.cast"))
	name := strings.TrimSuffix(filepath.Base(casts[0]), ".cast")
	if !eventually(func() bool { return s.filmed(name+".pictures.jsonl").widest > 1000 }) {
		t.Error("the current tab was not filmed")
	}
	term.press("2p")
	if !eventually(func() bool { return s.filmed(name+".pictures.jsonl").inlaysOf > 1000 }) {
		t.Error("the picture was not recorded at its own size")
	}
	term.press("\x1c")
	term.see("REC paused")
	term.press(":unseen words")
	term.see("unseen words")
	term.press(ctrlC + "\x1c")
	term.see("● REC")
	term.press("\x12")
	term.see("Recorded.")
	s.neverShows(name+".cast", "unseen")
}

func TestAnotherBridgeIsFilmedAfterEachAction(t *testing.T) {
	t.Parallel()
	s := browserSandbox(t)
	url := s.shop().url("/order")
	s.demo("run", "--browser", "right", "-o", "out.cast", s.write("film.tape", fmt.Sprintf(
		`Set TypingSpeed 0 Set WaitTimeout 40s Type "cic open --bridge-cmd 'cic serve' %s" Enter Wait`, url)))
	if f := s.filmed("out.pictures.jsonl"); len(f.pages) == 0 || "http://"+f.pages[len(f.pages)-1] != url || f.widest < 500 {
		t.Errorf("%+v", f)
	}
}

func TestATapeScrollsWaitsForStillnessAndTakesBareWords(t *testing.T) {
	t.Parallel()
	s := newSandbox(t)
	s.demo("run", s.write("in.tape", `Output screens.ascii
Set Rows 4 Set TypingSpeed 0 Set WaitTimeout 40s Set MarginFill #102030 Set Margin 8 Set LineHeight 1.5 Set BorderRadius 0
Type "for i in {1..30}; do echo n$i; sleep .01; done; read" Enter Wait+Screen /n3/ Wait+Still 1s
Screenshot end.txt
ScrollUp@0 6 ScrollDown@0 Screenshot back.txt
Enter Wait Type echo bare words Enter Wait`))
	same(t, "the end", s.read("end.txt"), "n28\nn29\nn30\n")
	same(t, "scrolled back", s.read("back.txt"), "n23\nn24\nn25\nn26\n")
	if screens := s.read("screens.ascii"); !strings.Contains(screens, "n30\n\n───") || !strings.Contains(screens, "\nbare words\n>\n───") {
		t.Errorf("the screens are:\n%s", screens)
	}
}

func TestALiveRecordingPauses(t *testing.T) {
	t.Parallel()
	s := newSandbox(t)
	term := s.terminal(60, 10, "demo", "record", "--show-keys", "-o", "out.cast", "-o", "out.tape", "--", "sh", "-c", `echo ready; read a; printf '\033[2Jafter'; read b`)
	term.see("ready")
	term.press("\x1cunseen" + enter)
	term.see("after")
	term.press("\x1cseen" + enter)
	term.wait()
	s.neverShows("out.cast", "unseen")
	if keys := s.filmed("out.pictures.jsonl").keys; keys != "seenEnter" || strings.Contains(s.read("out.tape"), "unseen") || !strings.Contains(s.everyScreen("out.cast"), "afterseen") {
		t.Errorf("the keys are %q, and the tape:\n%s", keys, s.read("out.tape"))
	}
}

// BenchmarkFilming toggles a box from the cockpit, by turns while `Ctrl-R` films the browser and while nothing records.
func BenchmarkFilming(b *testing.B) {
	b.Run("uncovered", func(b *testing.B) { benchmarkFilming(b, false) })
	b.Run("covered", func(b *testing.B) { benchmarkFilming(b, true) })
}

func benchmarkFilming(b *testing.B, showsSecret bool) {
	s := newSandbox(b).withChromium()
	s.write("cic/config.toml", "record_browser = 'right'\n[secrets.KEY]\ncommand = ['sh', '-c', 'echo c0rrect-h0rse']\nsites = ['shop.localhost']\n")
	term := s.cockpit(120, 36)
	term.openPage(s.shop().url("/order"), "Order form")
	if showsSecret {
		s.does("Set text", "fill", "Label", "--secret", "KEY", "--tab", "Order")
	}
	term.press("2")
	term.see("Gift wrap")
	term.press("/gift" + tab)
	var times [2][]time.Duration
	for b.Loop() {
		for filming, sign := range []string{"● REC", "Recorded."} {
			for _, box := range slices.Repeat([]string{"[x] Gift", "[ ] Gift"}, 3) {
				<-time.After(300 * time.Millisecond) // as between a person's keys
				times[filming] = append(times[filming], term.timeUntil(enter, showing(box)))
			}
			term.press("\x12")
			term.see(sign)
		}
	}
	b.ReportMetric(0, "ns/op")
	for filming, unit := range []string{"plain-ms", "filmed-ms"} {
		slices.Sort(times[filming])
		b.ReportMetric(times[filming][len(times[filming])/2].Seconds()*1000, unit)
	}
}
