//go:build unix && peers

package e2e

import (
	"bytes"
	"fmt"
	"image"
	"math/rand/v2"
	"os"
	"os/exec"
	"runtime"
	"strings"
	"testing"
	"time"
)

// browserCLI is cic or agent-browser, with a user and a browser of its own.
type browserCLI struct {
	*sandbox
	name, program string
	// words are its own for the commands that the two name differently.
	words map[string]string
	// button finds the Count button's ref in an outline.
	button, ref string
}

// onBridge is a sandbox whose cic uses the private bridge, or the chrome one.
func onBridge(t testing.TB, bridge string) *sandbox {
	s := newSandbox(t)
	if bridge != "chrome" {
		return s.withChromium()
	}
	s.withOwnBrowser()
	return s
}

func ownCLI(t testing.TB, bridge string) *browserCLI {
	return &browserCLI{sandbox: onBridge(t, bridge), name: bridge, program: binDir + "/cic", button: `button "Count" \[(\w+)\]`}
}

func agentBrowser(t testing.TB) *browserCLI {
	c := &browserCLI{sandbox: newSandbox(t).withChromium(), name: "agent-browser", button: `button "Count" \[ref=(\w+)\]`}
	c.words = map[string]string{"goto": "open", "open": "tab new", "close": "tab close", "outline": "snapshot"}
	// Its launcher in bin would add the start of Node to every command.
	c.program = c.peer("agent-browser/bin/agent-browser-" + runtime.GOOS + "-" + strings.Replace(runtime.GOARCH, "amd64", "x64", 1))
	c.check(os.Chmod(c.program, 0o755))
	c.setenv("AGENT_BROWSER_EXECUTABLE_PATH="+c.browserPath(), "AGENT_BROWSER_ARGS="+strings.Join(quietBrowserFlags(), "\n"),
		"AGENT_BROWSER_SCREENSHOT_FORMAT=jpeg", "AGENT_BROWSER_SCREENSHOT_QUALITY=80", "AGENT_BROWSER_IDLE_TIMEOUT_MS=120000")
	t.Cleanup(func() { _ = c.prepare("close").Run() })
	return c
}

func (c *browserCLI) prepare(args ...string) *exec.Cmd {
	cmd := exec.Command(c.program, args...)
	cmd.Env, cmd.Dir, cmd.WaitDelay = c.env, c.home, time.Second
	return cmd
}

// timed runs a command, from the start of its process to its end.
func (c *browserCLI) timed(args ...string) (string, time.Duration) {
	c.t.Helper()
	if own := c.words[args[0]]; own != "" {
		args = append(strings.Fields(own), args[1:]...)
	}
	var out bytes.Buffer
	cmd := c.prepare(args...)
	cmd.Stdout, cmd.Stderr = &out, &out
	start := time.Now()
	err := cmd.Run()
	took := time.Since(start)
	if err != nil {
		c.t.Fatalf("%s %q: %v\n%s", c.name, args, err, out.String())
	}
	return out.String(), took
}

// expectPage has the page say where it is, whether it has loaded, and how often it was clicked. It returns the time taken.
func (c *browserCLI) expectPage(url string, clicks int) time.Duration {
	c.t.Helper()
	out, took := c.timed("eval", `[location.href, document.readyState, document.getElementById('count').dataset.clicks].join(' ')`)
	same(c.t, c.name+"'s page", strings.Trim(out, "\"\n"), fmt.Sprint(url, " complete ", clicks))
	return took
}

type commandStep struct {
	measure string
	run     func(*browserCLI) time.Duration
}

// visitByCommands loads a page afresh, and does each action on it once.
func visitByCommands(url string, rows int) []commandStep {
	return []commandStep{
		{"goto", func(c *browserCLI) time.Duration {
			_, took := c.timed("goto", url)
			c.expectPage(url, 0)
			return took
		}},
		{"outline", func(c *browserCLI) time.Duration {
			outline, took := c.timed("outline")
			same(c.t, c.name+"'s links", strings.Count(outline, `link "Item `), rows)
			c.ref = firstGroup(c.button, outline)
			return took
		}},
		{"click", func(c *browserCLI) time.Duration {
			_, took := c.timed("click", map[string]string{"agent-browser": "@"}[c.name]+c.ref)
			return took
		}},
		{"evaluate", func(c *browserCLI) time.Duration { return c.expectPage(url, 1) }},
		{"screenshot", func(c *browserCLI) time.Duration {
			c.expectPage(url, 1)
			_, took := c.timed("screenshot", c.path("shot.jpg"))
			data, err := os.ReadFile(c.path("shot.jpg"))
			c.check(err)
			picture, _, err := image.Decode(bytes.NewReader(data))
			c.check(err)
			checkRowsPicture(c.t, c.name, picture)
			return took
		}},
		{"click-selector", func(c *browserCLI) time.Duration {
			_, took := c.timed("click", "#count")
			c.expectPage(url, 2)
			return took
		}},
	}
}

// BenchmarkAgainstAgentBrowser times whole commands, with cic's guard and audit log on.
func BenchmarkAgainstAgentBrowser(b *testing.B) {
	shop, all := newSandbox(b).shop(), samples{times: map[string]map[string][]time.Duration{}}
	peer := agentBrowser(b)
	clis, order := []*browserCLI{ownCLI(b, "private"), ownCLI(b, "chrome"), peer}, rand.New(rand.NewPCG(1, 1))
	measure := func(step commandStep, counts bool) {
		for _, i := range order.Perm(len(clis)) {
			if took := step.run(clis[i]); counts {
				all.add(step.measure, clis[i].name, took)
			}
		}
	}
	for round := range 201 {
		measure(commandStep{"version", func(c *browserCLI) time.Duration {
			_, took := c.timed("--version")
			return took
		}}, round > 0)
	}
	for _, c := range clis[:2] {
		tab, _ := c.timed("open", "--id", shop.rows(1, 0))
		c.timed("call", "emulate", "tabId="+strings.TrimSpace(tab), "width=1280", "height=720")
	}
	peer.timed("goto", shop.rows(1, 0))
	peer.timed("set", "viewport", "1280", "720")
	for _, size := range []struct{ rows, rounds int }{{50, 31}, {5000, 11}} {
		for round := range 1 + size.rounds {
			for _, step := range visitByCommands(shop.rows(size.rows, round), size.rows) {
				step.measure = fmt.Sprint(step.measure, "/", size.rows)
				measure(step, round > 0) // the first warms up
			}
		}
	}
	for round := range 12 {
		measure(commandStep{"new-tab/50", func(c *browserCLI) time.Duration {
			_, took := c.timed("open", shop.rows(50, round))
			c.expectPage(shop.rows(50, round), 0)
			c.timed("close")
			return took
		}}, round > 0)
	}
	all.report(b, func(b *testing.B, median map[string]float64) {
		reportRatios(b, median, "agent-browser")
	})
}

// BenchmarkStartFloor times programs that only start, to show how much of `cic --version` is cic's own.
func BenchmarkStartFloor(b *testing.B) {
	peer, all := agentBrowser(b), samples{times: map[string]map[string][]time.Duration{}}
	clis := []*browserCLI{peer, {sandbox: peer.sandbox, name: "cic", program: binDir + "/cic"}}
	for _, name := range []string{"go", "libraries"} {
		build := exec.Command("go", "build", "-o", peer.path(name), "./testdata/floor/"+name)
		build.Env = append(os.Environ(), "CGO_ENABLED=0")
		if out, err := build.CombinedOutput(); err != nil {
			b.Fatalf("%v\n%s", err, out)
		}
		clis = append(clis, &browserCLI{sandbox: peer.sandbox, name: name, program: peer.path(name)})
	}
	for range 301 {
		for _, c := range clis {
			_, took := c.timed("--version")
			all.add("version", c.name, took)
		}
	}
	all.report(b, func(*testing.B, map[string]float64) {})
}

// BenchmarkTableAgainstRead times `cic table` and `cic read` by turns on one table of 10,000 rows.
func BenchmarkTableAgainstRead(b *testing.B) {
	const rows = 10_000
	page := []byte("<table><tr><th>Order<th>Customer<th>Total<th>State")
	for i := range rows {
		page = fmt.Appendf(page, `<tr><td><a href="/order/%d">Order %[1]d</a><td>Customer %d<td>%d.50<td>Paid`, i, i%97, i%500)
	}
	c, all := ownCLI(b, "private"), samples{times: map[string]map[string][]time.Duration{}}
	c.timed("open", servePages(b, map[string]string{"": string(page)}))
	for range 7 {
		for _, command := range []string{"table", "read"} {
			out, took := c.timed(command)
			same(b, command+"'s rows", strings.Count(out, "Paid"), rows)
			all.add("rows", command, took)
		}
	}
	all.report(b, func(b *testing.B, median map[string]float64) {
		b.ReportMetric(median["table"]/median["read"], "x-read")
	})
}
