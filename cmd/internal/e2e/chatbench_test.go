//go:build linux

package e2e

import (
	"fmt"
	"os"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"
)

// chatPage has ten elements in each row. It runs each script that the server hands it. After each change it sends two
// beacons: of the change, and of the end of the frame that shows it, which is the browser's own time.
const chatPage = `<p id=news>none</p><p><button onclick="clicks.textContent = 'Pressed ' + ++pressed + '.'; timed()">Count</button> <span id=clicks></span></p>
<div contenteditable role=textbox aria-label=Composer oninput="timed()" style="border: 1px solid"></div><div id=list></div><script>
let pressed = 0, rows = 0
const row = () => '<div style="display: flex; gap: 8px"><div><b>user' + rows %% 7 + '</b></div><div><div><span>10:30</span> <a href="#' + ++rows + '">#' + rows + '</a></div>' +
	'<p>Line ' + rows + '. It has <code>code</code>, <em>stress</em> and as many other words as a message tends to.</p></div></div>'
const turn = () => { list.firstElementChild.remove(); list.insertAdjacentHTML('beforeend', row()) }
function timed() { const at = Date.now(); requestAnimationFrame(() => setTimeout(async (end = Date.now()) => { await fetch('/beacon?' + at); fetch('/beacon?' + end) })) }
list.innerHTML = Array.from({length: %d / 10}, row).join('');
(async () => { for (;;) eval(await (await fetch('/next')).text()) })()</script>`

type chatBench struct {
	pageBench
	rows int
}

func newChatBench(b *testing.B, elements int) *chatBench {
	c := &chatBench{newPageBench(b, map[string]string{"/chat": fmt.Sprintf(chatPage, elements)}), elements / 10}
	c.visit("/chat")
	return c
}

// measure makes five changes a second. Each returns when it was painted, and when it began if the page cannot know.
func (c *chatBench) measure(b *testing.B, change func(n int) (began, painted time.Time)) {
	var times, browsers []time.Duration
	host := c.pidOf(theHost)
	used := func() float64 { return cpuSeconds(c.cmd.Process.Pid) + cpuSeconds(host) }
	before, tick := used(), time.Tick(200*time.Millisecond)
	for b.Loop() {
		for range 60 {
			<-tick
			began, painted := change(len(times))
			changed, drawn := <-c.beacons, <-c.beacons
			if began.IsZero() {
				began = changed
			}
			times, browsers = append(times, painted.Sub(began)), append(browsers, drawn.Sub(changed))
		}
	}
	reportTimes(b, times)
	slices.Sort(browsers)
	b.ReportMetric(browsers[len(browsers)*95/100].Seconds()*1000, "browser-p95-ms")
	b.ReportMetric(100*(used()-before)/b.Elapsed().Seconds(), "%core")
}

func (c *chatBench) key(key string, shown func(screen string) bool) (began, painted time.Time) {
	began = time.Now()
	return began, began.Add(c.timeUntil(key, shown))
}

// BenchmarkLongChat times a change to a line, a row that comes while another goes, a click and a typed key.
func BenchmarkLongChat(b *testing.B) {
	for _, elements := range []int{500, 20_000, 100_000} {
		b.Run(strconv.Itoa(elements), func(b *testing.B) {
			c := newChatBench(b, elements)
			run := func(name string, change func(n int) (began, painted time.Time)) {
				b.Run(name, func(b *testing.B) { c.measure(b, change) })
			}
			run("change", func(n int) (_, painted time.Time) {
				c.changes <- fmt.Sprintf("news.textContent = 'News %d.'; timed()", n)
				return time.Time{}, c.arrivalOf(showing(fmt.Sprintf("News %d.", n)))
			})
			c.press("/count" + tab)
			run("click", func(n int) (began, painted time.Time) { return c.key(enter, showing(fmt.Sprintf("Pressed %d.", n+1))) })
			c.press("/composer" + tab + "i")
			c.see("goes to “Composer”")
			run("key", func(n int) (began, painted time.Time) {
				return c.key("q", func(screen string) bool { return strings.Contains(screen, strings.Repeat("q", n+1)) })
			})
			c.press(esc)
			c.seeGone("goes to “Composer”")
			c.press("G")
			c.see(fmt.Sprintf("Line %d.", c.rows))
			run("row", func(int) (_, painted time.Time) {
				c.rows++
				c.changes <- "turn(); timed()"
				return time.Time{}, c.arrivalOf(showing(fmt.Sprintf("Line %d.", c.rows)))
			})
		})
	}
}

func residentMegabytes(pid int) (megabytes float64) {
	status, _ := os.ReadFile(fmt.Sprintf("/proc/%d/status", pid))
	_, resident, _ := strings.Cut(string(status), "RssAnon:")
	_, _ = fmt.Sscan(resident, &megabytes)
	return megabytes / 1024
}

// BenchmarkAnHourOfChat adds and drops as many rows as an hour at five a second does, thirty times as fast. It gives the
// memory of the cockpit and the host together, and the page's heap without its garbage, after the first sixth and at the end.
func BenchmarkAnHourOfChat(b *testing.B) {
	s := newSandbox(b).findChromium()
	collecting := s.write("browser", fmt.Sprintf("#!/bin/sh\nexec %q --js-flags=--expose-gc \"$@\"\n", s.browserPath()))
	s.check(os.Chmod(collecting, 0o700))
	b.Setenv("CIC_BROWSER", collecting)
	c := newChatBench(b, 20_000)
	c.press("G")
	<-time.After(5 * time.Second) // many rows right after that key are taken for an endless list's next part, which is not followed
	for b.Loop() {
		for sixth := 1; sixth <= 6; sixth++ {
			for range 300 {
				c.rows += 10
				c.changes <- "for (let i = 0; i < 10; i++) turn()"
				c.see(fmt.Sprintf("Line %d.", c.rows))
			}
			if when, told := map[int]string{1: "early", 6: "late"}[sixth]; told {
				b.ReportMetric(residentMegabytes(c.cmd.Process.Pid)+residentMegabytes(c.pidOf(theHost)), when+"-MB")
				heap, _ := strconv.ParseFloat(strings.TrimSpace(c.run("eval", "gc(), performance.memory.usedJSHeapSize / 2 ** 20").stdout), 64)
				b.ReportMetric(heap, when+"-page-MB")
			}
		}
	}
	b.ReportMetric(0, "ns/op")
}
