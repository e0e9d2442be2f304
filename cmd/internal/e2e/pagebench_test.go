//go:build linux

package e2e

import (
	"encoding/base64"
	"fmt"
	"image/png"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"strconv"
	"strings"
	"testing"
	"time"
)

// pageBench is a cockpit at 120×36 in the Page view, and a server whose pages can tell it the time.
type pageBench struct {
	*terminal
	url string
	// beacons gets the moment at which a page asks for /beacon, and changes holds back each reply to /next.
	beacons chan time.Time
	changes chan string
}

func newPageBench(b *testing.B, pages map[string]string, variables ...string) pageBench {
	return newPageBenchIn(b, pages, func(s *sandbox) *terminal {
		s.setenv(variables...)
		return s.cockpit(120, 36)
	})
}

func newPageBenchIn(b *testing.B, pages map[string]string, start func(*sandbox) *terminal) pageBench {
	p := pageBench{beacons: make(chan time.Time, 100), changes: make(chan string)}
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		switch r.URL.Path {
		case "/beacon":
			milliseconds, _ := strconv.ParseFloat(r.URL.RawQuery, 64)
			p.beacons <- time.UnixMicro(int64(milliseconds * 1000))
		case "/next":
			select {
			case text := <-p.changes:
				_, _ = io.WriteString(w, text)
			case <-r.Context().Done():
			}
		default:
			_, _ = io.WriteString(w, "<!doctype html><meta charset=utf-8><title>Bench</title><script>const beacon = () => fetch('/beacon?' + Date.now())</script><body>"+
				"<p>Page "+r.URL.Path+"</p>"+pages[r.URL.Path])
		}
	}))
	b.Cleanup(server.Close) // after the browser has gone, which may be waiting for a reply
	p.url, p.terminal = server.URL, start(newSandbox(b).withChromium())
	p.openPage(p.url+"/blank", "Bench")
	p.press("2")
	p.see("Page /blank")
	return p
}

func (p pageBench) visit(path string) {
	p.press("e" + p.url + path + enter)
	p.see("✓ Loaded", "Page "+path)
	p.seeGone("reading the rest")
}

func repeated(count int, format string) string {
	var page strings.Builder
	for i := range count {
		fmt.Fprintf(&page, format, i)
	}
	return page.String()
}

const (
	linkMarkup = `<a href="/item/%d">Item %[1]d</a> `
	// rowMarkup has five elements.
	rowMarkup = `<div><p>Row %d has <b>bold</b>, <i>slanted</i> and <a href="#%[1]d">linked</a> words.</p></div>`
)

// BenchmarkChangeToPaint changes one line of a page of 500 elements, five times a second.
func BenchmarkChangeToPaint(b *testing.B) {
	p := newPageBench(b, map[string]string{"/changing": `<p id=news>none</p>` + repeated(100, rowMarkup) +
		`<script>(async () => { for (;;) { news.textContent = await (await fetch('/next')).text(); beacon() } })()</script>`})
	p.visit("/changing")
	var times []time.Duration
	for b.Loop() {
		for range 20 {
			text := fmt.Sprintf("news %d.", len(times))
			p.changes <- text
			times = append(times, p.arrivalOf(showing(text)).Sub(<-p.beacons))
			<-time.After(200 * time.Millisecond)
		}
	}
	reportTimes(b, times)
}

// BenchmarkFirstScreen counts from the page's load event.
func BenchmarkFirstScreen(b *testing.B) {
	for name, markup := range map[string]string{"5000_links": repeated(5000, linkMarkup), "100000_elements": repeated(20_000, rowMarkup)} {
		b.Run(name, func(b *testing.B) {
			p := newPageBench(b, map[string]string{"/long": markup + "<script>onload = beacon</script>"})
			var times []time.Duration
			var whole time.Duration
			for b.Loop() {
				p.press("e" + p.url + "/long" + enter)
				shown, loaded := p.arrivalOf(showing("Page /long")), <-p.beacons
				times = append(times, shown.Sub(loaded))
				p.see("✓ Loaded")
				whole += p.arrivalOf(func(screen string) bool { return !strings.Contains(screen, "reading the rest") }).Sub(loaded)
				p.visit("/blank")
			}
			reportTimes(b, times)
			b.ReportMetric(whole.Seconds()*1000/float64(len(times)), "whole-ms")
			b.ReportMetric(peakMegabytes(p.cmd.Process.Pid), "peak-MB")
		})
	}
}

// BenchmarkKeyToPaintInAPage scrolls and searches. Half of its keys change the search.
func BenchmarkKeyToPaintInAPage(b *testing.B) {
	for name, markup := range map[string]string{"5000_links": repeated(5000, linkMarkup), "100000_elements": repeated(20_000, rowMarkup)} {
		b.Run(name, func(b *testing.B) {
			p := newPageBench(b, map[string]string{"/long": markup})
			p.visit("/long")
			var times []time.Duration
			for b.Loop() {
				for _, key := range "jjj\x04\x04wk\x15\x15/i 4977\x7f\x7f\x03" {
					before := p.written()
					times = append(times, p.timeUntil(string(key), func(string) bool { return len(p.written()) > len(before) }))
					p.forget()
					<-time.After(time.Duration(10+len(times)%9) * time.Millisecond)
				}
			}
			reportTimes(b, times)
		})
	}
}

// BenchmarkTypedKeyToPaint types into a field of a page of 500 elements, ten keys a second.
func BenchmarkTypedKeyToPaint(b *testing.B) {
	for name, way := range map[string]struct{ keys, shows, newLine string }{"field": {enter, " EDIT ", "\n"}, "passed": {tab + "i", "goes to “Notes”", enter}} {
		b.Run(name, func(b *testing.B) {
			p := newPageBench(b, map[string]string{"/form": `<textarea aria-label=Notes rows=6 cols=90></textarea>` + repeated(100, rowMarkup)})
			p.visit("/form")
			p.press("/notes" + way.keys)
			p.see(way.shows)
			var times []time.Duration
			for b.Loop() {
				word := fmt.Sprintf("Z%03dabcdefghijklmnop", len(times))
				for i := range word {
					before := strings.Count(p.screen(), word[:i+1])
					times = append(times, p.timeUntil(word[i:i+1], func(screen string) bool { return strings.Count(screen, word[:i+1]) > before }))
					<-time.After(100 * time.Millisecond)
				}
				p.press(way.newLine)
			}
			reportTimes(b, times)
		})
	}
}

// cpuSeconds is what a process has used so far.
func cpuSeconds(pid int) (total float64) {
	stat, _ := os.ReadFile(fmt.Sprintf("/proc/%d/stat", pid))
	for _, field := range strings.Fields(string(stat))[13:15] {
		ticks, _ := strconv.ParseFloat(field, 64)
		total += ticks / 100
	}
	return total
}

// BenchmarkWatchingAPage watches the cockpit's process and the host's for 20 s, on a page of 500 elements.
func BenchmarkWatchingAPage(b *testing.B) {
	for name, script := range map[string]string{"still": "", "restless": `<script>(function tick(t) { news.textContent = t; requestAnimationFrame(tick) })()</script>`} {
		b.Run(name, func(b *testing.B) {
			p := newPageBench(b, map[string]string{"/watched": `<p id=news></p>` + repeated(100, rowMarkup) + script})
			p.visit("/watched")
			host := p.pidOf(theHost)
			used := func() float64 { return cpuSeconds(p.cmd.Process.Pid) + cpuSeconds(host) }
			before := used()
			for b.Loop() {
				<-time.After(20 * time.Second)
			}
			b.ReportMetric(0, "ns/op")
			b.ReportMetric(100*(used()-before)/b.Elapsed().Seconds(), "%core")
		})
	}
}

// movingPage is text with a box that moves over it, from the first line down.
func movingPage() map[string]string {
	return map[string]string{"/moving": repeated(100, rowMarkup) + `<style>@keyframes slide { to { left: 1000px } }</style>` +
		`<div style="position: fixed; top: 0; left: 200px; width: 200px; height: 300px; background: teal; animation: slide 2s linear infinite"></div>`}
}

// countFrames shows the moving page's picture, and counts what each of its frames sends to the terminal.
func (p pageBench) countFrames(b *testing.B, columns, rows int, frame string) {
	p.visit("/moving")
	p.resize(columns, rows)
	p.see("Row 20 ")
	// The window's own bars take 143 pixels.
	p.run("call", "resize_window", "width=1280", "height=863", "tabId="+firstGroup(`"tabId":(\d+)`, p.run("call", "tabs_context_mcp").stdout))
	p.press("p")
	p.see("a click here clicks the page")
	p.receives(frame)
	p.mu.Lock()
	p.raw = true
	p.stream.Reset()
	p.mu.Unlock()
	for b.Loop() {
		<-time.After(5 * time.Second)
	}
	b.ReportMetric(0, "ns/op")
	b.ReportMetric(float64(strings.Count(p.written(), frame))/b.Elapsed().Seconds(), "frames/s")
}

func (p pageBench) countKittyFrames(b *testing.B) {
	const frame = "\x1b_Ga=T,f=100"
	p.countFrames(b, 200, 60, frame)
	_, last, _ := strings.Cut(p.written(), frame)
	_, data, _ := strings.Cut(last, ";")
	size, err := png.DecodeConfig(base64.NewDecoder(base64.StdEncoding, strings.NewReader(data[:4096])))
	p.check(err)
	b.ReportMetric(float64(size.Width), "pixels-wide")
	b.ReportMetric(float64(size.Height), "pixels-high")
}

func BenchmarkLivePicture(b *testing.B) {
	b.Run("kitty", func(b *testing.B) { newPageBench(b, movingPage(), "CIC_IMAGES=kitty").countKittyFrames(b) })
	b.Run("tmux", func(b *testing.B) {
		newPageBenchIn(b, movingPage(), func(s *sandbox) *terminal {
			term := s.inTmux(120, 36, "set -g allow-passthrough on\n", "kitty(0.35.2)")
			term.see("No tabs in the group")
			return term
		}).countKittyFrames(b)
	})
	b.Run("blocks", func(b *testing.B) {
		// The row with the page's first words is painted again whenever the box has moved.
		newPageBench(b, movingPage(), "COLORTERM=truecolor").countFrames(b, 200, 50, "Page /moving")
	})
}
