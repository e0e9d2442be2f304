//go:build unix

package builtin

import (
	"fmt"
	"strings"
	"testing"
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
