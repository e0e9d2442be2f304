//go:build unix

package e2e

import (
	"cmp"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"
)

// build is one cic, with a user and a browser of its own.
type build struct {
	*sandbox
	program, tab string
	agent        *piped
}

func (c *build) cic(args ...string) *exec.Cmd {
	cmd := exec.CommandContext(c.t.Context(), c.program, args...)
	cmd.Env, cmd.Dir = c.env, c.home
	return cmd
}

func (c *build) must(args ...string) {
	if out, err := c.cic(args...).CombinedOutput(); err != nil {
		c.t.Fatalf("%s %q: %v\n%s", c.program, args, err, out)
	}
}

// asks makes a call as an agent, through a server that stays.
func (c *build) asks(tool, arguments string) string {
	c.agent.send(fmt.Sprintf(`{"jsonrpc":"2.0","id":1,"method":"tools/call","params":{"name":%q,"arguments":{%s}}}`+"\n", tool, strings.Trim(c.tab+","+arguments, ",")))
	reply := c.agent.until("\n")
	if strings.Contains(reply, `"isError":true`) {
		c.t.Fatal(reply)
	}
	return reply
}

// BenchmarkAgainstBaseline runs this cic and the one that CIC_BASELINE names by turns, on pages with no secret and no match.
// Without that variable both are this one, which shows the noise.
func BenchmarkAgainstBaseline(b *testing.B) {
	own := filepath.Join(binDir, "cic")
	for _, links := range []int{50, 5000} {
		page := `<h1>Page</h1><input aria-label=Note><button>Count</button>` + strings.Repeat(`<a href="/?page=2">link</a> `, links)
		server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) { fmt.Fprint(w, "<!doctype html>"+page) }))
		b.Cleanup(server.Close)
		builds := []*build{{program: cmp.Or(os.Getenv("CIC_BASELINE"), own)}, {program: own}}
		for _, c := range builds {
			c.sandbox = newSandbox(b).withChromium()
			c.must("open", server.URL)
			c.agent = c.pipeFrom(c.cic("serve"))
			c.tab = `"tabId":` + firstGroup(`Tab ID: (\d+)`, c.asks("tabs_create_mcp", ""))
			c.asks("navigate", fmt.Sprintf(`"url":%q`, server.URL))
		}
		for _, step := range []struct {
			name string
			run  func(*build)
		}{
			{"eval", func(c *build) { c.must("eval", "document.title") }},
			{"fill", func(c *build) { c.must("fill", "input", "text") }},
			{"outline", func(c *build) { c.must("outline") }},
			{"screenshot", func(c *build) { c.must("screenshot", "shot.jpg") }},
			{"agent-read", func(c *build) { c.asks("read_page", `"max_chars":1000000`) }},
			{"agent-screenshot", func(c *build) { c.asks("computer", `"action":"screenshot"`) }},
			{"agent-goto-screenshot", func(c *build) {
				c.asks("navigate", fmt.Sprintf(`"url":%q`, server.URL))
				c.asks("computer", `"action":"screenshot"`)
			}},
			{"agent-click-screenshot", func(c *build) {
				c.asks("computer", `"action":"left_click","coordinate":[600,20]`)
				c.asks("computer", `"action":"screenshot"`)
			}},
		} {
			b.Run(fmt.Sprint(step.name, "/", links), func(b *testing.B) {
				var times [2][]time.Duration
				for round := 0; b.Loop(); round++ {
					for _, i := range []int{round % 2, 1 - round%2} { // the second runs while the first's browser is still busy
						start := time.Now()
						step.run(builds[i])
						times[i] = append(times[i], time.Since(start))
					}
				}
				b.ReportMetric(0, "ns/op")
				for i, unit := range []string{"baseline-ms", "own-ms"} {
					slices.Sort(times[i])
					b.ReportMetric(times[i][len(times[i])/2].Seconds()*1000, unit)
				}
			})
		}
		for _, c := range builds {
			c.must("browser", "stop")
		}
	}
}
