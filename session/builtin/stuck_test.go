//go:build unix

package builtin

import (
	"encoding/json"
	"fmt"
	"io"
	"log"
	"net"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"

	"cic/session/browser"
)

// untrustedSite is the address of one whose certificate the browser warns of.
func untrustedSite(t *testing.T) string {
	site := httptest.NewUnstartedServer(http.NotFoundHandler())
	site.Config.ErrorLog = log.New(io.Discard, "", 0)
	site.StartTLS()
	t.Cleanup(site.Close)
	return site.URL
}

func TestACertificateWarningCanBeLeft(t *testing.T) {
	t.Parallel()
	untrusted := untrustedSite(t)
	s := serve(t, map[string]string{"/": "Home"})
	c := open(t, s.url)
	for _, way := range []string{"back", s.url} {
		c.fails("navigate", args{"url": untrusted}, "ERR_CERT")
		eventually(t, "the warning is named", func() bool { return strings.Contains(c.try("get_page_text", nil).text(), "only a person can pass") })
		c.do("navigate", args{"url": way})
		c.do("wait_for", args{"text": "Home"})
	}
}

func TestAConsoleFloodIsCutOffAndTheTabKeepsItsRefs(t *testing.T) {
	t.Parallel()
	s := serve(t, map[string]string{"/": `<button onclick="this.textContent = 'Pressed'">Press</button><script>
function flood() { for (let i = 0; i < 20000; i++) console.log('line', i); fetch('/', {method: 'POST', body: 'flooded'}) }</script>`})
	k := open(t, s.url).cockpit()
	ref := k.ref("Press")
	k.try("wait_for", args{"expression": "setTimeout(flood, 100)"})
	eventually(t, "the flood is over", func() bool { return s.posted() == "flooded" })
	k.do("computer", args{"action": "left_click", "ref": ref})
	k.watch().silently("document.body.append('more')")
	k.await(browser.PageChanged)
	k.do("get_page_text", nil, "Pressed")
	k.do("read_console_messages", args{"pattern": "line 19999"}, "line 19999")
}

func TestErrorsAreStillReportedAfterAFlood(t *testing.T) {
	t.Parallel()
	s := serve(t, map[string]string{"/": `<button onclick="console.error('Save failed'); null.x">Save</button>
<button onclick="console.error('buried'); noise(1100)">Bury</button><script>
function noise(lines) { for (let i = 0; i < lines; i++) console.log('line', i) }
function flood() { console.error('old'); noise(20000); fetch('/', {method: 'POST', body: 'flooded'}) }</script>`})
	c := open(t, s.url)
	save, bury := args{"action": "left_click", "ref": c.ref("Save")}, args{"action": "left_click", "ref": c.ref("Bury")}
	c.try("wait_for", args{"expression": "setTimeout(flood, 100)"})
	eventually(t, "the flood is over", func() bool { return s.posted() == "flooded" })
	for range 2 {
		c.lacks(c.do("computer", save, `Console error: "Save failed"`, "TypeError"), "old", "unheard")
	}
	c.match(c.do("computer", bury), `(buried|unheard)`)
}

func TestAScriptThatLogsInALoopKeepsItsValueAndItsLastLines(t *testing.T) {
	t.Parallel()
	c := show(t, `<button onclick="console.error('pressed')">Press</button><script>console.log('at the start')</script>`)
	ref := c.ref("Press")
	c.holds(c.js("for (const word of ['one', 'two']) console.error('word', word); 'few'"), "few\n", `Console error: "word two"`)
	if lines := c.do("read_console_messages", nil); strings.Count(lines, "at the start") != 1 || strings.Count(lines, "word one") != 1 {
		t.Errorf("lines are lost or doubled:\n%s", lines)
	}
	c.is("for (let i = 0; i < 1500; i++) console.log('line', i); 'many'", "many")
	c.do("read_console_messages", args{"pattern": "line 1499"}, "line 1499")
	c.do("computer", args{"action": "left_click", "ref": ref}, `Console error: "pressed"`)
}

func TestRequestsThatWereStoppedOnPurposeOrCutAreToldRightly(t *testing.T) {
	t.Parallel()
	s := serve(t, map[string]string{"/": `<button onclick="fetch('/ad').catch(() => {}); fetch('/missing')">Load</button>`})
	s.HandleFunc("/long", func(w http.ResponseWriter, _ *http.Request) {
		fmt.Fprintf(w, `{"password":"%s"}`, strings.Repeat("hunter2 ", 1000))
	})
	c := open(t, s.url)
	c.do("mock_requests", args{"action": "abort", "url": "*/ad"})
	c.lacks(c.click("Load"), "/ad")
	c.js("await (await fetch('/long?token=abc&q=a|b%zz')).text(), 0")
	id := c.match(c.do("read_network_requests", args{"urlPattern": "/long"}), `id: (\d+)`)
	c.lacks(c.do("network_request", args{"requestId": id, "max_chars": 100}, "[masked]\n[output truncated"), "hunter2")

	var har struct {
		Log struct {
			Entries []struct {
				ServerIPAddress *string
				Request         struct{ URL string }
			}
		}
	}
	check(t, json.Unmarshal(c.try("export_har", nil).Content[1].Resource.Blob, &har))
	urls := ""
	for _, entry := range har.Log.Entries {
		urls += entry.Request.URL + "\n"
		if address := entry.ServerIPAddress; address != nil && net.ParseIP(*address) == nil {
			t.Errorf("%s came from %q", entry.Request.URL, *address)
		}
	}
	c.holds(urls, s.url+"/ad\n", s.url+"/long?token=%5Bmasked%5D&q=a%7Cb%25zz\n")
}

func TestAClickThatLogsMuchIsNotCutShort(t *testing.T) {
	t.Parallel()
	c := show(t, `<button onclick="for (let i = 0; i < 500; i++) console.log('line', i)">Talk</button>`)
	c.lacks(c.click("Talk"), "stopped listening")
	c.do("read_console_messages", args{"limit": 1}, "Found 500 console messages")
}
