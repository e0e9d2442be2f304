//go:build unix

package e2e

import (
	"encoding/json"
	"fmt"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"
)

const readPage = `<!doctype html><meta charset="utf-8"><title>Kettles</title><nav><a href="/">Home</a></nav>
<main><h1>Kettles</h1><p>The code is <b>47</b>11, said <a href="/ann">Ann</a> in a sentence that wraps.</p>
<input type="password" value="hunter2"><p id="late"></p><dialog><p>Sure?</p></dialog></main>
<script>
document.querySelector("dialog").showModal();
onload = () => fetch("/").then(() => (late.textContent = "Drawn late"));
</script>`

func TestReadPrintsAPageThroughTheGuard(t *testing.T) {
	t.Parallel()
	site := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) { fmt.Fprint(w, readPage) }))
	defer site.Close()
	s := browserSandbox(t)
	s.run("read").expect(t, 1, "", "there is no current tab")

	plain := s.run("read", site.URL, "--width", "30").expect(t, 0, "Home\n\n# Kettles\n\nThe code is 4711, said Ann in\na sentence that wraps.\n", "")
	plain.expect(t, 0, "│ Sure? │", "")
	if strings.Contains(plain.stdout, "hunter2") || strings.Contains(plain.stdout, esc) {
		t.Errorf("a password or a style reached the pipe: %q", plain.stdout)
	}
	s.run("read").expect(t, 1, "", "no current tab; `cic open URL` opens one\n") // its own was closed

	s.run("open", site.URL)
	var page struct{ Title, URL, Text string }
	s.check(json.Unmarshal([]byte(s.run("read", "--json", "--markdown", "--article").stdout), &page))
	same(t, "the title and address", page.Title+" "+page.URL, "Kettles "+site.URL+"/")
	if want := "# Kettles\n\nThe code is **47**11, said [Ann](" + site.URL + "/ann) in"; !strings.HasPrefix(page.Text, want) {
		t.Errorf("the article's Markdown is %q", page.Text)
	}
	if !eventually(func() bool { return strings.Contains(s.run("read").stdout, "Drawn late") }) {
		t.Error("the current tab was not read as it is now")
	}

	for _, look := range [][2]string{{"NO_COLOR=", "\x1b]8;;" + site.URL + "/ann\a\x1b[4;38;5;32mAnn"}, {"NO_COLOR=1", "\a\x1b[4mAnn"}, {"CIC_RECORDING=1", " \x1b[4mAnn"}} {
		s.setenv(look[0])
		term := s.terminal(40, 30, "read")
		term.see("The code is 4711, said Ann in a sentence\n")
		if !strings.Contains(term.written(), look[1]) {
			t.Errorf("with %s, a terminal got %q", look[0], term.written())
		}
	}

	// The secret is all digits, as the tree's own numbers are, and lies across two runs of text.
	s.write("cic/config.toml", "[secrets.PIN]\nenv = 'PIN'\nsites = ['127.0.0.1']\n")
	s.setenv("PIN=4711")
	s.run("read").expect(t, 0, "The code is {{secret:PIN}}, said Ann in", "")
	s.run("pause")
	s.run("read").expect(t, 1, "", "paused")
	s.run("resume")
	s.write("cic/config.toml", "[[rules]]\neffect = 'deny'\nsites = ['127.0.0.1']\ntools = ['read_page']\n")
	s.run("read", "--json").expect(t, 1, "BLOCKED_BY_POLICY", "")
}

func TestReadFlowsAnotherBridgesOutline(t *testing.T) {
	s, b := scriptedSandbox(t)
	b.setTabs(usersTab)
	b.on("read_page", func(r *request) {
		r.text("heading \"Cart\" [ref_1]\ntext \"See\"\nlink \"the terms\" [ref_2] href=\"/terms\"\ntext \", then pay.\"\n[output truncated")
	})
	s.run("read", scriptedPage).expect(t, 0, "## Cart\n", "is cut").expect(t, 0, "See the terms, then pay.\n", "")
	same(t, "the group", fmt.Sprint(b.group()), fmt.Sprint([]scriptedTab{usersTab}))

	b.on("navigate", func(r *request) { r.fail("no such host") })
	s.run("read", scriptedPage).expect(t, 1, "", "no such host")
	same(t, "tabs after a failure", len(b.group()), 1)
	s.run("read", "a", "b").expect(t, 64, "", "one URL")
	s.run("read", "--width", "3").expect(t, 64, "", "from 20 to 1000")
}
