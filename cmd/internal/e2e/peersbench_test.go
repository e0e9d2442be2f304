//go:build unix && peers

package e2e

import (
	"bytes"
	"encoding/json"
	"fmt"
	"image"
	_ "image/jpeg"
	"math/rand/v2"
	"os/exec"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"
)

// toolCall is a tool, and its arguments with TAB, URL, REF and SCRIPT still to be filled in.
type toolCall struct{ tool, arguments string }

// contender is a stdio MCP server, and its own words for each action.
type contender struct {
	name    string
	command func(*sandbox) []string
	// tab finds the tab's id in the reply to first, and button the Count button's ref in a snapshot.
	tab, button string
	// resize is for a server that takes no viewport on its command line.
	first, resize, navigate, snapshot, evaluate, click, screenshot toolCall
}

// contenders are cic on each of its bridges, then its peers. All take JPEGs, and only Playwright as it comes adds a snapshot to an action.
func contenders() []contender {
	playwright := contender{
		name: "playwright", command: (*sandbox).playwrightCommand, tab: `()`, button: `button "Count".*\[ref=(\w+)\]`,
		first:      toolCall{"browser_navigate", `{"url":"URL"}`},
		navigate:   toolCall{"browser_navigate", `{"url":"URL"}`},
		snapshot:   toolCall{"browser_snapshot", `{}`},
		evaluate:   toolCall{"browser_evaluate", `{"function":"() => SCRIPT"}`},
		click:      toolCall{"browser_click", `{"target":"REF"}`},
		screenshot: toolCall{"browser_take_screenshot", `{"type":"jpeg","scale":"css"}`},
	}
	lean := playwright
	lean.name, lean.command = "lean", func(s *sandbox) []string { return append(s.playwrightCommand(), "--snapshot-mode", "none") }
	private := contender{
		name: "private", command: func(*sandbox) []string { return []string{binDir + "/cic", "serve"} },
		tab: `Executed on tabId: (\d+)`, button: `button "Count" \[(\w+)\]`,
		first:      toolCall{"navigate", `{"url":"URL"}`},
		resize:     toolCall{"emulate", `{"tabId":TAB,"width":1280,"height":720}`},
		navigate:   toolCall{"navigate", `{"tabId":TAB,"url":"URL"}`},
		snapshot:   toolCall{"read_page", `{"tabId":TAB,"max_chars":5000000}`},
		evaluate:   toolCall{"javascript_tool", `{"tabId":TAB,"action":"javascript_exec","text":"SCRIPT"}`},
		click:      toolCall{"computer", `{"tabId":TAB,"action":"left_click","ref":"REF"}`},
		screenshot: toolCall{"computer", `{"tabId":TAB,"action":"screenshot"}`},
	}
	chrome := private
	chrome.name = "chrome"
	return []contender{private, chrome, playwright, {
		name: "devtools", command: (*sandbox).devToolsCommand, tab: `(\d+): .*\[selected\]`, button: `uid=(\w+) button "Count"`,
		first:      toolCall{"navigate_page", `{"pageId":1,"url":"URL"}`},
		navigate:   toolCall{"navigate_page", `{"pageId":TAB,"url":"URL"}`},
		snapshot:   toolCall{"take_snapshot", `{"pageId":TAB}`},
		evaluate:   toolCall{"evaluate_script", `{"pageId":TAB,"function":"() => SCRIPT","waitForStableDom":false}`},
		click:      toolCall{"click", `{"pageId":TAB,"uid":"REF"}`},
		screenshot: toolCall{"take_screenshot", `{"pageId":TAB,"format":"jpeg","quality":80}`},
	}, lean}
}

// runner is a running contender, with a user and a browser profile of its own.
type runner struct {
	contender
	*piped
	lastID          int
	tabID, url, ref string
}

type timedReply struct {
	text    string
	picture []byte
	took    time.Duration
}

// request stops the clock when the reply's line has been read, before it is parsed.
func (r *runner) request(method, params string) (reply timedReply) {
	r.t.Helper()
	r.lastID++
	hung := time.AfterFunc(2*patience, func() { _ = r.cmd.Process.Kill() })
	defer hung.Stop()
	var message struct {
		ID     int
		Error  json.RawMessage
		Result struct {
			IsError bool
			Content []struct {
				Text string
				Data []byte
			}
		}
	}
	start := time.Now()
	r.send(fmt.Sprintf(`{"jsonrpc":"2.0","id":%d,"method":%q,"params":%s}`+"\n", r.lastID, method, params))
	for message.ID != r.lastID {
		line, err := r.lines.ReadBytes('\n')
		reply.took = time.Since(start)
		r.check(err)
		r.check(json.Unmarshal(line, &message))
	}
	for _, part := range message.Result.Content {
		reply.text, reply.picture = reply.text+part.Text, append(reply.picture, part.Data...)
	}
	if message.Error != nil || message.Result.IsError {
		r.t.Fatalf("%s refused %s: %s%s", r.name, params, message.Error, reply.text)
	}
	return reply
}

func (r *runner) do(call toolCall, script string) timedReply {
	r.t.Helper()
	arguments := strings.NewReplacer("TAB", r.tabID, "URL", r.url, "REF", r.ref, "SCRIPT", script).Replace(call.arguments)
	return r.request("tools/call", fmt.Sprintf(`{"name":%q,"arguments":%s}`, call.tool, arguments))
}

func (r *runner) find(pattern, text string) string {
	r.t.Helper()
	found := regexp.MustCompile(pattern).FindStringSubmatch(text)
	if found == nil {
		r.t.Fatalf("%s said nothing like %s:\n%.2000s", r.name, pattern, text)
	}
	return found[1]
}

// expectPage has the page say where it is, whether it has loaded, and how often it was clicked. It returns the time taken.
func (r *runner) expectPage(clicks int) time.Duration {
	r.t.Helper()
	reply := r.do(r.evaluate, `[location.href, document.readyState, document.getElementById('count').dataset.clicks, 'clicks'].join(' ')`)
	r.find(fmt.Sprintf("(%s complete %d clicks)", regexp.QuoteMeta(r.url), clicks), reply.text)
	return reply.took
}

// launch times a contender from its spawning until its first page has loaded.
func launch(t testing.TB, c contender, url string) (*runner, time.Duration) {
	s := onBridge(t, c.name)
	command := c.command(s)
	cmd := exec.Command(command[0], command[1:]...)
	cmd.Env, cmd.Dir, cmd.WaitDelay = s.env, s.home, time.Second
	start := time.Now()
	r := &runner{contender: c, piped: s.pipeFrom(cmd), url: url}
	t.Cleanup(r.stop)
	r.request("initialize", `{"protocolVersion":"2025-06-18","capabilities":{},"clientInfo":{"name":"bench","version":"1"}}`)
	r.send(`{"jsonrpc":"2.0","method":"notifications/initialized"}` + "\n")
	reply := r.do(c.first, "")
	took := time.Since(start)
	r.tabID = r.find(c.tab, reply.text)
	r.expectPage(0)
	return r, took
}

func (r *runner) stop() {
	if r.cmd.ProcessState == nil {
		_ = r.in.Close()
		r.end()
		r.run("browser", "stop")
	}
}

// samples holds times by measure, then by contender.
type samples struct {
	measures []string
	times    map[string]map[string][]time.Duration
}

func (s *samples) add(measure, contender string, took time.Duration) {
	if s.times[measure] == nil {
		s.measures, s.times[measure] = append(s.measures, measure), map[string][]time.Duration{}
	}
	s.times[measure][contender] = append(s.times[measure][contender], took)
}

// report gives each measure a line, to which compare adds its ratios.
func (s *samples) report(b *testing.B, compare func(b *testing.B, median map[string]float64)) {
	for _, measure := range s.measures {
		b.Run(measure, func(b *testing.B) {
			median := map[string]float64{}
			for name, times := range s.times[measure] {
				slices.Sort(times)
				median[name] = times[len(times)/2].Seconds() * 1000
				b.ReportMetric(median[name], name+"-ms")
			}
			compare(b, median)
			b.ReportMetric(0, "ns/op")
		})
	}
}

// A step does one action, checks that it happened, and returns the time that the action alone took.
type step struct {
	measure string
	run     func(*runner) time.Duration
}

// visit loads a page afresh, and does each action on it once.
func visit(url string, rows int) []step {
	return []step{
		{"navigate", func(r *runner) time.Duration {
			r.url = url
			defer r.expectPage(0)
			return r.do(r.navigate, "").took
		}},
		{"snapshot", func(r *runner) time.Duration {
			snapshot := r.do(r.snapshot, "")
			same(r.t, r.name+"'s links", strings.Count(snapshot.text, `link "Item `), rows)
			r.ref = r.find(r.button, snapshot.text)
			return snapshot.took
		}},
		{"click", func(r *runner) time.Duration { return r.do(r.click, "").took }},
		{"evaluate", func(r *runner) time.Duration { return r.expectPage(1) }},
		{"screenshot-after-script", func(r *runner) time.Duration {
			r.expectPage(1)
			return r.expectPicture()
		}},
		{"screenshot-at-rest", (*runner).expectPicture},
	}
}

func (r *runner) expectPicture() time.Duration {
	shot := r.do(r.screenshot, "")
	picture, _, err := image.Decode(bytes.NewReader(shot.picture))
	r.check(err)
	checkRowsPicture(r.t, r.name, picture)
	return shot.took
}

func checkRowsPicture(t testing.TB, whose string, picture image.Image) {
	same(t, whose+"'s picture", picture.Bounds().Size(), image.Pt(1280, 720))
	red, green, _, _ := picture.At(1200, 10).RGBA()
	same(t, whose+"'s picture shows the green bar", green > 2*red, true)
}

// rows is the address of a page of so many links, which no earlier round has loaded.
func (s shop) rows(count, round int) string {
	return fmt.Sprintf("http://127.0.0.1:%s/rows?rows=%d&round=%d", s.port, count, round)
}

// BenchmarkAgainstPeers runs `cic serve` beside Playwright MCP and Chrome DevTools MCP.
func BenchmarkAgainstPeers(b *testing.B) {
	const launches = 7
	shop, all := newSandbox(b).shop(), samples{times: map[string]map[string][]time.Duration{}}
	order := rand.New(rand.NewPCG(1, 1))
	for round := range launches {
		for _, i := range order.Perm(len(contenders())) {
			if contenders()[i].name == "chrome" { // its browser is running already
				continue
			}
			r, took := launch(b, contenders()[i], shop.rows(50, round))
			all.add("start", r.name, took)
			r.stop()
		}
	}

	var runners []*runner
	for _, c := range contenders() {
		r, _ := launch(b, c, shop.rows(1, 0))
		runners = append(runners, r)
		if c.resize.tool != "" {
			r.do(c.resize, "")
		}
	}
	for _, size := range []struct{ rows, rounds int }{{50, 21}, {5000, 7}} {
		for round := range 1 + size.rounds {
			for _, step := range visit(shop.rows(size.rows, round), size.rows) {
				for _, i := range order.Perm(len(runners)) {
					if took := step.run(runners[i]); round > 0 { // the first warms up
						all.add(fmt.Sprint(step.measure, "/", size.rows), runners[i].name, took)
					}
				}
			}
		}
	}
	all.report(b, func(b *testing.B, median map[string]float64) { reportRatios(b, median, "playwright") })
}

// reportRatios compares each of cic's bridges with a peer.
func reportRatios(b *testing.B, median map[string]float64, peer string) {
	for _, bridge := range []string{"private", "chrome"} {
		if median[bridge] > 0 {
			b.ReportMetric(median[bridge]/median[peer], "x-"+bridge)
		}
	}
}
