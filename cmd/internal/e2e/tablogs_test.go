//go:build unix

package e2e

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"
)

func TestConsoleAndNetworkPrintAndFollowATabsLogs(t *testing.T) {
	t.Parallel()
	answer := make(chan struct{}, 1)
	site := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		switch r.URL.Path {
		case "/gone":
			w.WriteHeader(http.StatusGone)
		case "/slow":
			select {
			case <-answer:
			case <-r.Context().Done():
			}
		}
		fmt.Fprint(w, `<!doctype html><link rel=icon href=data:,><title>Logs</title>`)
	}))
	t.Cleanup(site.Close)
	t.Cleanup(site.CloseClientConnections)
	s := browserSandbox(t)
	s.run("open", site.URL)
	s.run("console").expect(t, 0, "", "")
	s.run("eval", `console.log("one\ntwo"); console.error("bad \x1b[31m"); await fetch("/gone").then(r => r.text()); void fetch("/slow")`)

	s.run("console").expect(t, 0, "  log      one\n    two", "")
	errors := s.run("console", "--errors", "--json").expect(t, 0, `"level":"error","text":"bad \u001b[31m"`, "")
	same(t, "the errors", strings.Count(errors.stdout, "\n"), 1)
	s.run("network").expect(t, 0, "  ---  GET  "+site.URL+"/slow  (pending)\n", "")
	failed := s.run("network", "--errors", "--json").expect(t, 0, `"method":"GET","url":"`+site.URL+`/gone","type":"fetch","status":410`, "")
	same(t, "the failed requests", strings.Count(failed.stdout, "\n"), 1)

	messages, requests := s.terminal(150, 20, "console", "-f"), s.terminal(150, 20, "network", "-f")
	messages.see("bad [31m")
	requests.see("/gone")
	answer <- struct{}{}
	s.run("eval", `console.warn("again"); console.warn("again"); console.info("last")`)
	messages.see("last")
	requests.see("200  GET  " + site.URL + "/slow")
	same(t, "equal messages", strings.Count(messages.screen(), "again"), 2)
	same(t, "an early message", strings.Count(messages.screen(), "bad"), 1)
	same(t, "a slow request", strings.Count(requests.screen(), "/slow"), 1)
	messages.press("\x03")
	same(t, "the exit after Ctrl-C", messages.wait(), 130)
	s.run("pause")
	requests.see("paused")
	same(t, "the exit after a pause", requests.wait(), 1)
	s.run("resume")

	s.run("eval", `for (let i = 0; i < 1100; i++) { console.log(i); if (i % 50 == 0) await new Promise(r => setTimeout(r, 60)) }`)
	if out := s.run("console"); !strings.Contains(out.stderr, "no longer has") && !strings.Contains(out.stdout, "lines may be missing") {
		t.Errorf("nothing says that entries are missing: %s", out.stderr)
	}
	s.write("cic/config.toml", "[[rules]]\neffect = 'deny'\ntools = ['read_console_messages', 'network']\n")
	s.run("console", "--json").expect(t, 1, "BLOCKED_BY_POLICY", "")
	s.run("network", "--json").expect(t, 1, "BLOCKED_BY_POLICY", "")
}

func TestConsolePrintsAnotherBridgesText(t *testing.T) {
	s, b := scriptedSandbox(t)
	b.setTabs(usersTab)
	b.on("read_console_messages", func(r *request) { r.text("Found 1:\n\n[1] [10:00:00] [ERROR]\nBroken") })
	s.run("console", "--tab", fmt.Sprint(usersTab.ID), "--json").expect(t, 0, `{"text":"[10:00:00] [ERROR] Broken","failed":true}`, "")
	s.run("console", "--tab", fmt.Sprint(usersTab.ID), "-f").expect(t, 1, "", "only the built-in bridge can follow")
}
