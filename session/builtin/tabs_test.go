//go:build unix

package builtin

import (
	"fmt"
	"net"
	"net/http"
	"slices"
	"strings"
	"testing"
)

func TestTabsOfAGroup(t *testing.T) {
	s := serve(t, map[string]string{"/": `<title>A "title"</title><h1>Hello</h1>`})
	c := join(t, "")
	c.do("tabs_context_mcp", nil, "No MCP tab groups found.")
	first := c.number(c.do("tabs_context_mcp", args{"createIfEmpty": true}, `"tabGroupId":`), `^{"availableTabs":\[{"tabId":(\d+),`)
	c.do("tabs_context_mcp", args{"createIfEmpty": true})
	second := c.newTab(s.url)
	if got := c.tabs(); !slices.Equal(got, []int{first, second}) {
		t.Fatalf("the group holds %v", got)
	}
	r := c.try("get_page_text", nil)
	if want := "Title: A \"title\"\nURL: " + s.url + "/\nSource element: <body>\n---\nHello"; r.text() != want {
		t.Fatalf("got %q, want %q", r.text(), want)
	}
	c.holds(r.Content[1].Text, fmt.Sprintf("\n\nTab Context:\n- Executed on tabId: %d\n- Available tabs:\n  • tabId %d: ", second, first),
		fmt.Sprintf(`• tabId %d: "A \"title\"" ("%s/")`, second, s.url))

	stranger := join(t, " other")
	stranger.fails("get_page_text", args{"tabId": second}, "is not in the same group")
	stranger.fails("tabs_close_mcp", args{"tabId": second}, "is not in the same group")
	stranger.do("navigate", args{"url": s.url}, "Navigated to "+s.url)

	c.do("tabs_close_mcp", args{"tabId": first}, fmt.Sprintf("Closed tab %d. 1 tab(s) remain.", first))
	c.fails("get_page_text", args{"tabId": first}, "no longer exists")
	c.is("document.title", `A "title"`)
	c.do("tabs_close_mcp", nil, "Group is now empty (auto-removed).")
}

func TestNavigate(t *testing.T) {
	s := serve(t, map[string]string{"/": "one", "/two": "two", "/onward": `<script>location.replace("/two")</script>`})
	s.Handle("/moved", http.RedirectHandler(s.other+"/two", http.StatusFound))
	c := open(t, strings.TrimPrefix(s.url, "http://"))
	for _, step := range [][3]string{
		{s.url + "/moved", s.other + "/two", "two"}, {"back", s.url + "/", "one"}, {"forward", s.other + "/two", "two"},
		{"reload", s.other + "/two", "two"}, {s.other + "/two#end", s.other + "/two#end", "two"},
		{"back", s.other + "/two", "two"}, {s.url + "/onward", s.url + "/two", "two"},
	} {
		if got := c.do("navigate", args{"url": step[0]}); got != "Navigated to "+step[1] {
			t.Errorf("%s: %s", step[0], got)
		}
		c.do("get_page_text", nil, "---\n"+step[2])
	}
	c.fails("navigate", args{"url": "forward"}, "no page to go forward to")
	c.do("navigate", args{"url": s.url + "/missing"}, "Failed request: GET "+s.url+"/missing (404)")
	c.fails("navigate", args{"url": closedPort(t)}, "Failed to navigate", "ERR_CONNECTION_REFUSED")
	c.fails("navigate", args{"url": "JavaScript:alert(1)"}, "use javascript_tool")
	c.fails("navigate", args{"url": "data:text/html,x"}, "no extension open a data: URL")

	c.do("navigate", args{"url": "chrome://version"}, "Navigated to chrome://version/")
	c.fails("get_page_text", nil, "Cannot access a chrome:// URL")
	c.do("navigate", args{"url": s.url})
	c.do("get_page_text", nil, "---\none")
}

func closedPort(t *testing.T) string {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	check(t, err)
	defer listener.Close()
	return "http://" + listener.Addr().String()
}

func TestJavaScript(t *testing.T) {
	c := show(t, `<meta http-equiv=Content-Security-Policy content="script-src 'unsafe-inline'"><script>var mine = 7</script><p id=a>`)
	for _, pair := range [][2]string{
		{"mine * 6", "42"}, {"'text'", "text"}, {"''", ""}, {"null", "null"}, {"void 0", "undefined"}, {"NaN", "NaN"}, {"true", "true"},
		{"const x = {a: [1, 'b']}; x", `{"a":[1,"b"]}`}, {"const x = await Promise.resolve(2); x", "2"}, {"Promise.resolve('later')", "later"},
		{"const o = {}, twice = {}; o.o = o; o.t = [twice, twice]; o", `{"o":"[circular]","t":[{},{}]}`},
		{"document.querySelectorAll('p')", `["<p#a>"]`}, {"console.error('oops'); 1", "1\nConsole error: \"oops\""},
	} {
		c.is(pair[0], pair[1])
	}
	c.fails("javascript_tool", args{"text": "throw new Error('boom')"}, "JavaScript execution error: Error: boom")
	c.fails("javascript_tool", args{"text": "Promise.reject(new Error('late'))"}, "JavaScript execution error: Error: late")
	c.fails("javascript_tool", args{"text": "1 +"}, "SyntaxError")
}

func TestMessagesOverTheNativeLimitAreSplit(t *testing.T) {
	c := show(t, "")
	text := strings.Repeat(`é😀"\<`, 120_000)
	c.is(fmt.Sprintf("%q", text), text)
}
