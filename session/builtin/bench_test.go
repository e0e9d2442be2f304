//go:build unix

package builtin

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"cic/session/browser"
)

func BenchmarkTools(b *testing.B) {
	for _, links := range []int{50, 5000} {
		s := serve(b, map[string]string{"/": `<h1>Page</h1><input><button onclick="n++">Count</button><script>var n = 0</script>` + strings.Repeat(`<a href="/">link</a> `, links)})
		c := open(b, s.url)
		run := func(name, tool string, a args) {
			b.Run(fmt.Sprint(name, "/", links), func(b *testing.B) {
				for b.Loop() {
					c.do(tool, a)
				}
			})
		}
		run("navigate", "navigate", args{"url": s.url})
		run("snapshot", "read_page", args{"max_chars": 5_000_000})
		run("evaluate", "javascript_tool", args{"text": "n"})
		run("click", "computer", args{"action": "left_click", "ref": c.ref("Count")})
		run("screenshot", "computer", args{"action": "screenshot"})
	}
}

// BenchmarkByHand times what the cockpit asks of the bridge, without the cockpit.
func BenchmarkByHand(b *testing.B) {
	k := show(b, `<input id=i><p id=p><div id=spinner style="width: 300px; height: 300px; background: linear-gradient(red, blue)"></div>`).cockpit()
	k.do("emulate", args{"width": 1280, "height": 720})
	notices := map[browser.NoticeKind]chan struct{}{browser.PageChanged: make(chan struct{}, 1), browser.FrameChanged: make(chan struct{}, 1)}
	watcher := k.Watch(b.Context(), func(n browser.Notice) {
		select {
		case notices[n.Kind] <- struct{}{}:
		default:
		}
	})
	watcher.Page(k.id())
	<-notices[browser.PageChanged]
	k.act(browser.Action{Verb: browser.Focus, Ref: k.byID("i")})
	b.Run("key", func(b *testing.B) {
		for b.Loop() {
			k.act(browser.Action{Verb: browser.Type, Text: "a"})
		}
	})
	k.js("i.blur()")
	b.Run("script-to-notice", func(b *testing.B) {
		for b.Loop() {
			b.StopTimer()
			k.act(browser.Action{Verb: browser.ReadText, Poll: true})
			b.StartTimer()
			k.silently("p.textContent = Math.random()")
			<-notices[browser.PageChanged]
		}
	})
	k.js("spinner.animate({rotate: '1turn'}, {duration: 2000, iterations: Infinity}); 0")
	for name, options := range map[string]browser.ImageOptions{"jpeg": {}, "png": {PNG: true}} {
		b.Run("frames/"+name, func(b *testing.B) {
			for b.Loop() {
				_, err := k.Frame(b.Context(), k.id(), options)
				check(b, err)
				<-notices[browser.FrameChanged]
			}
			b.ReportMetric(float64(b.N)/b.Elapsed().Seconds(), "frames/s")
		})
	}
}

// BenchmarkConsoleFlood reports the slowest call to one tab while another writes 20,000 lines to its console.
func BenchmarkConsoleFlood(b *testing.B) {
	const loop = "for (let i = 0; i < 20000; i++) console.log('line', i)"
	s := serve(b, map[string]string{"/": "<script>function flood() { " + loop + " }</script>"})
	noisy, quiet := open(b, s.url), join(b, " quiet")
	quiet.newTab(s.other)
	for name, script := range map[string]string{"page": "setTimeout(flood, 100)", "script": loop} {
		b.Run(name, func(b *testing.B) {
			var slowest time.Duration
			for b.Loop() {
				noisy.do("navigate", args{"url": s.url})
				noisy.send("tools/call", noisy.callParams("javascript_tool", args{"text": script}))
				for end := time.Now().Add(3 * time.Second); time.Now().Before(end); {
					start := time.Now()
					quiet.js("1")
					slowest = max(slowest, time.Since(start))
				}
				noisy.receive(nil)
			}
			b.ReportMetric(float64(slowest.Milliseconds()), "slowest-ms")
		})
	}
}
