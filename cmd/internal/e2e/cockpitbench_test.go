//go:build unix

package e2e

import (
	"cmp"
	"fmt"
	"os"
	"slices"
	"strconv"
	"strings"
	"syscall"
	"testing"
	"time"
)

// timeUntil presses the keys, and returns how long the screen took to satisfy the condition.
// The end is the moment at which the deciding bytes arrived, so emulating and checking them costs nothing.
func (t *terminal) timeUntil(keys string, shown func(screen string) bool) time.Duration {
	t.t.Helper()
	start := time.Now()
	t.press(keys)
	return t.arrivalOf(shown).Sub(start)
}

func (t *terminal) arrivalOf(shown func(screen string) bool) time.Time {
	t.t.Helper()
	for deadline := time.After(patience); ; {
		t.mu.Lock()
		screen, arrived := t.emulator.String(), t.arrived
		t.mu.Unlock()
		if shown(screen) {
			return arrived
		}
		select {
		case <-t.painted:
		case <-deadline:
			t.t.Fatalf("the screen stayed at:\n%s", screen)
		}
	}
}

func showing(text string) func(string) bool {
	return func(screen string) bool { return strings.Contains(screen, text) }
}

func reportTimes(b *testing.B, times []time.Duration) {
	slices.Sort(times)
	b.ReportMetric(0, "ns/op")
	b.ReportMetric(times[len(times)/2].Seconds()*1000, "median-ms")
	b.ReportMetric(times[len(times)*95/100].Seconds()*1000, "p95-ms")
}

func (t *terminal) stop() {
	t.check(t.cmd.Process.Signal(syscall.SIGTERM))
	t.wait()
}

// BenchmarkFirstFrame runs on a pty that never answers. With CIC_BASELINE, another build takes turns with this one.
func BenchmarkFirstFrame(b *testing.B) {
	s := newSandbox(b)
	s.withScriptedBridge()
	s.writeLargeSession(500)
	firstFrame := func(program string) time.Duration {
		cmd := s.command("--user-data-dir", s.path("data"))
		cmd.Path = cmp.Or(program, cmd.Path)
		term := s.terminalWith(120, 36, cmd)
		defer term.stop()
		return term.arrivalOf(showing("? help")).Sub(term.started)
	}
	var times, others []time.Duration
	for b.Loop() {
		times = append(times, firstFrame(""))
		if baseline := os.Getenv("CIC_BASELINE"); baseline != "" {
			others = append(others, firstFrame(baseline))
		}
	}
	reportTimes(b, times)
	if slices.Sort(others); len(others) > 0 {
		b.ReportMetric(others[len(others)/2].Seconds()*1000, "baseline-median-ms")
	}
}

// BenchmarkKeyToPaint moves through 5,000 tabs and filters them. Half of its keys change the filter.
func BenchmarkKeyToPaint(b *testing.B) {
	s := newSandbox(b)
	s.withScriptedBridge()
	s.writeLargeSession(5000)
	term := s.terminal(120, 36, "--user-data-dir", s.path("data"))
	term.see("No tabs in the group", "site000002")
	var times []time.Duration
	for b.Loop() {
		for _, key := range "jjjjjkkGg/title s49\x7f\x7f\x03" {
			before := term.screen()
			times = append(times, term.timeUntil(string(key), func(screen string) bool { return screen != before }))
			// Keys that follow a frame at once would always wait for a whole further one.
			<-time.After(time.Duration(10+len(times)%9) * time.Millisecond)
		}
	}
	reportTimes(b, times)
}

// BenchmarkIdleCockpit watches the cockpit's own process for 20 s, connected to Chromium, with 500 tabs on disk.
// It needs Linux.
func BenchmarkIdleCockpit(b *testing.B) {
	s := newSandbox(b).withChromium()
	s.writeLargeSession(500)
	s.check(os.CopyFS(s.path(".config/chromium"), os.DirFS(s.path("data"))))
	term := s.cockpit(120, 36)
	term.openPage(s.shop().url("/"), "Teapot Supply")
	term.see("in group", "site000002")
	ticks := func() (total float64) {
		stat, _ := os.ReadFile(fmt.Sprintf("/proc/%d/stat", term.cmd.Process.Pid))
		for _, field := range strings.Fields(string(stat))[13:15] {
			count, _ := strconv.ParseFloat(field, 64)
			total += count
		}
		return total
	}
	before := ticks()
	for b.Loop() {
		<-time.After(20 * time.Second)
	}
	b.ReportMetric(0, "ns/op")
	b.ReportMetric((ticks()-before)/b.Elapsed().Seconds(), "%core") // a tick is a hundredth of a second
	b.ReportMetric(peakMegabytes(term.cmd.Process.Pid), "peak-MB")
}

func BenchmarkKeyToRefreshedOutline(b *testing.B) {
	s := newSandbox(b).withChromium()
	term := s.cockpit(120, 36)
	term.openPage(s.shop().url("/order"), "Order form")
	term.press("2")
	term.see("Gift wrap")
	term.press("/gift" + tab)
	var times []time.Duration
	for b.Loop() {
		for _, box := range []string{"[x] Gift", "[ ] Gift"} {
			times = append(times, term.timeUntil(enter, showing(box)))
		}
	}
	reportTimes(b, times)
}

func BenchmarkAdoption(b *testing.B) {
	s := newSandbox(b).withChromium()
	term := s.cockpit(120, 36)
	id, outside := s.person("elsewhere").openTab(s.shop().url("/order"), "1"), s.person("cic")
	term.see("Order form")
	measure := func(name string, move func() time.Duration) {
		b.Run(name, func(b *testing.B) {
			var times []time.Duration
			for b.Loop() {
				times = append(times, move())
				term.press("d")
				term.see("Released Order form")
				term.seeGone("● Order form")
			}
			reportTimes(b, times)
		})
	}
	measure("by_key", func() time.Duration {
		term.press("/order" + tab)
		term.see("1 found")
		return term.timeUntil("a", showing("Adopted"))
	})
	measure("moved_in_the_browser", func() time.Duration {
		term.press(":.adopt" + enter)
		term.see("poll 1")
		start := time.Now()
		outside.call("cic/adopt", `{"tabId":%d}`, id)
		return term.arrivalOf(showing("Adopted")).Sub(start)
	})
}
