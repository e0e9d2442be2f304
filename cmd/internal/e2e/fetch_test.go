//go:build unix

package e2e

import (
	"compress/gzip"
	"fmt"
	"io"
	"math/rand/v2"
	"net/http"
	"net/http/httptest"
	"os"
	"strconv"
	"strings"
	"sync"
	"testing"
)

// fetchSite answers on 127.0.0.1, where its page is opened, and on localhost, which is another site.
type fetchSite struct {
	url, other string
	file       []byte

	mu   sync.Mutex
	hits map[string]int
}

func newFetchSite(t *testing.T) *fetchSite {
	site := &fetchSite{file: make([]byte, 3<<20), hits: map[string]int{}}
	_, _ = rand.NewChaCha8([32]byte{}).Read(site.file)
	server := httptest.NewServer(site)
	t.Cleanup(server.Close)
	t.Cleanup(server.CloseClientConnections)
	site.url, site.other = server.URL, strings.Replace(server.URL, "127.0.0.1", "localhost", 1)
	return site
}

func (site *fetchSite) hitsOf(path string) int {
	site.mu.Lock()
	defer site.mu.Unlock()
	return site.hits[path]
}

func (site *fetchSite) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	site.mu.Lock()
	site.hits[r.URL.Path]++
	site.mu.Unlock()
	w.Header().Set("Connection", "close") // so that the browser has no kept connection to try again
	say := func(text string) { fmt.Fprint(w, text); _ = http.NewResponseController(w).Flush() }
	switch r.URL.Path {
	case "/app/":
		w.Header().Set("Set-Cookie", "sid=own; Path=/; HttpOnly; SameSite=Strict")
		w.Header().Set("Content-Security-Policy", "default-src 'none'; script-src 'unsafe-inline'")
		say(`<!doctype html><title>App</title><input type=password aria-label=Word><script>fetch = Response = null</script>`)
	case "/go":
		status, _ := strconv.Atoi(r.URL.Query().Get("status"))
		w.Header().Set("Location", r.URL.Query().Get("to"))
		w.WriteHeader(status)
	case "/loop":
		http.Redirect(w, r, "/loop", http.StatusFound)
	case "/file":
		w.Header().Set("Content-Encoding", "gzip")
		packed, _ := gzip.NewWriterLevel(w, gzip.NoCompression)
		_, _ = packed.Write(site.file)
		packed.Close()
	case "/locked":
		w.Header().Set("WWW-Authenticate", `Basic realm="x"`)
		http.Error(w, "who?", http.StatusUnauthorized)
	case "/nowhere":
		http.Error(w, "moved", http.StatusFound)
	case "/empty":
		w.WriteHeader(http.StatusNoContent)
	case "/cut":
		say("half")
		panic(http.ErrAbortHandler)
	case "/drop":
		panic(http.ErrAbortHandler)
	case "/stall":
		say("so far\x1b]0;title\a é\n")
		<-r.Context().Done()
	case "/silent":
		_, _ = io.Copy(io.Discard, r.Body)
		<-r.Context().Done()
	case "/keys":
		w.Header().Set("Set-Cookie", "fresh=pelican; HttpOnly")
		w.Header().Set("X-Echo", leakPassword)
		say(strings.Repeat("filler ", 5000) + "walrus qu")
		say("artz&meadow " + leakPassword + " ghp_0a1B2c3D4e5F6g7H8i9J0k1L end")
	default:
		body, _ := io.ReadAll(r.Body)
		fmt.Fprintf(w, "%s %s cookie=%s type=%s auth=%s origin=%s body=%q", r.Method, r.URL, r.Header.Get("Cookie"), r.Header.Get("Content-Type"),
			r.Header.Get("Authorization"), strings.Replace(r.Header.Get("Origin"), "http://"+r.Host, "own", 1), body)
	}
}

func TestFetchMakesARequestAsCurlDoes(t *testing.T) {
	t.Parallel()
	s, site := newSandbox(t).withChromium(), newFetchSite(t)
	s.does("current tab", "open", site.other+"/app/")
	s.does("Navigated", "goto", site.url+"/app/")
	s.write("data", "a\r\nb\xff\n")
	const form = "type=application/x-www-form-urlencoded"
	for want, args := range map[string][]string{
		`GET /app/items?x=1 cookie=sid=own type= auth= origin= body=""`:                 {"items?x=1", "-sSfL"},
		`POST /e cookie=sid=own ` + form + ` auth= origin=own body="ab\xff&@c&n=1+%26"`: {"/e", "-d", "@data", "--data-raw", "@c", "--data-urlencode", "n=1 &"},
		`PUT /e cookie=sid=own type=x/y auth=Key 1 origin=own body="a\r\nb\xff\n"`:      {"../e", "-X", "put", "-H", "content-type: x/y", "-H", "Authorization: Key 1", "--data-binary", "@data"},
		`DELETE /e cookie=sid=own type= auth= origin=own body=""`:                       {"/e", "-XDELETE"},
		`GET /e?a=1&q=in cookie=mine=1 type= auth= origin= body=""`:                     {"/e?a=1", "-G", "-d", "@-", "-H", "Cookie: mine=1"},
		`GET /e cookie=sid=own type= auth=Key 1 origin= body=""`:                        {"/go?status=303&to=/e", "-d", "a", "-H", "Authorization: Key 1"},
		`PATCH /e cookie= ` + form + ` auth= origin=null body="a"`:                      {"/go?status=307&to=" + site.other + "/e", "-XPATCH", "-d", "a", "-H", "Authorization: Key 1"},
		`GET /e cookie= type= auth= origin=` + site.url + ` body=""`:                    {site.other + "/e"},
		"": {"/empty"},
	} {
		same(t, fmt.Sprint(args), s.runWithInput("q=in\n", append([]string{"fetch"}, args...)...), output{stdout: want})
	}
	s.run("fetch", "-i", "/go?status=302&to=/e").expect(t, 0, "HTTP 302 Found\n", "").expect(t, 0, "\n\nHTTP 200 OK\n", "").expect(t, 0, "\n\nGET /e", "")
	s.run("fetch", "-I", "/app/").expect(t, 0, "Set-Cookie: sid=own", "")
	s.run("fetch", "/nowhere").expect(t, 0, "moved", "")
	s.run("fetch", "/locked").expect(t, 1, "who?", "HTTP 401 Unauthorized")
	s.run("fetch", "/locked", "--json").expect(t, 1, `"status":401`, "").expect(t, 1, `"body":"who?\n"`, "")
	s.run("fetch", "/loop", "--max-redirs", "2").expect(t, 1, "", "2 redirects have been followed")
	same(t, "the requests of a loop", site.hitsOf("/loop"), 3)
	s.run("fetch", "/file", "-o", "kept").expect(t, 0, "", "")
	s.run("fetch", "/locked", "-o", "kept").expect(t, 1, "", "nothing was written")
	s.run("fetch", "/cut", "-o", "kept").expect(t, 1, "", "cut short")
	s.run("fetch", "/stall", "-o", "new", "--timeout", "3").expect(t, 1, "", "nothing came for 3s")
	if _, err := os.Stat(s.path("new")); err == nil || s.read("kept") != string(site.file) {
		t.Error("the file is not the server's, or a failure has left one")
	}

	s.run("fetch", "/drop", "-d", "a", "--retries", "2").expect(t, 2, "", "ERR_EMPTY_RESPONSE")
	s.run("fetch", "/silent", "-d", "a", "--timeout", "3", "--retries", "2").expect(t, 2, "", "")
	same(t, "the requests with no answer", site.hitsOf("/drop")+site.hitsOf("/silent"), 2)
	closed := httptest.NewServer(nil)
	closed.Close()
	s.run("fetch", closed.URL).expect(t, 1, "", "not reached: net::ERR_CONNECTION_REFUSED")

	term := s.terminal(100, 10, "fetch", "/stall")
	term.see("so far]0;title é")
	term.press("\x03")
	same(t, "the exit after Ctrl-C", term.wait(), 130)
	s.terminal(100, 10, "fetch", "/file").see("the body is no text")
	s.does("App", "eval", "document.title")
}

func TestAFetchThatBringsItsServerDownMayHaveActed(t *testing.T) {
	t.Parallel()
	server := httptest.NewUnstartedServer(nil)
	server.Config.Handler = http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.Method == http.MethodPost {
			_ = server.Listener.Close()
			server.CloseClientConnections()
			return
		}
		fmt.Fprint(w, "<!doctype html>Open")
	})
	server.Start()
	t.Cleanup(server.Close)
	s := browserSandbox(t)
	s.does("current tab", "open", server.URL)
	s.run("fetch", "/pay", "-d", "sum=1").expect(t, 2, "", "may or may not have taken effect")
	s.run("fetch", "/pay", "-d", "sum=1").expect(t, 1, "", "not reached")
}

func TestFetchPassesTheGuard(t *testing.T) {
	t.Parallel()
	s, site := browserSandbox(t), newFetchSite(t)
	const secret = "[secrets.KEY]\nenv = 'KEY'\nsites = ['127.0.0.1']\n"
	s.write("cic/config.toml", secret)
	s.setenv("KEY=" + leakSecret)
	s.does("current tab", "open", site.url+"/app/")
	s.runWithInput(leakPassword, "fill", "Word", "-").expect(t, 0, "Entered", "")
	s.run("fetch", "-i", "/keys").expect(t, 0, "filler {{secret:KEY}} [hidden] ghp_0a1B", "replaced: 2").expect(t, 0, "fresh=pelican", "")
	agent := s.asAgent("CIC_AGENT=1")
	out := agent.run("fetch", "-i", "/keys").expect(t, 0, "filler {{secret:KEY}} [hidden] [masked] end", "")
	s.keepsOut("an agent's answer", out.stdout, "pelican")
	same(t, "an agent's file", agent.run("fetch", "/file").stdout == string(site.file), true)
	agent.run("fetch", "/go?status=302&to=/back%3Fcode=lantern", "--json").expect(t, 0, "GET /back?code=[masked] ", "")
	agent.run("fetch", "/keys", "-H", "Range: bytes=0-9").expect(t, 1, "", "BLOCKED_BY_POLICY")
	agent.run("fetch", "/e", "-d", "@"+os.Args[0]).expect(t, 1, "", "serve.allow_any_path")
	agent.run("fetch", "/e", "-o", t.TempDir()+"/out").expect(t, 1, "", "serve.allow_any_path")
	s.run("fetch", "/go?status=302&to=file:///none").expect(t, 1, "", "Only an http: or https: address")

	s.run("fetch", "/empty", "-d", "note=heron", "-H", "X-Key: heron")
	s.keepsOut("the audit log", s.does("cic/fetch  127.0.0.1", "log"), "heron", "bm90zt1ozxjvbg")
	for _, rule := range []string{"sites = ['localhost']", "tools = ['eval']\nsites = ['localhost']", "tools = ['read']\nsites = ['localhost']"} {
		s.write("cic/config.toml", "[[rules]]\neffect = 'deny'\n"+rule)
		s.run("fetch", site.other+"/denied").expect(t, 1, "", "BLOCKED_BY_POLICY")
		s.run("fetch", "/go?status=307&to="+site.other+"/denied").expect(t, 1, "", "/denied: BLOCKED_BY_POLICY")
	}
	s.does("GET /e", "fetch", "/e")
	for _, tool := range []string{"javascript_tool", "fetch"} {
		s.write("cic/config.toml", "[[rules]]\neffect = 'deny'\ntools = ['"+tool+"']")
		s.run("fetch", "/denied").expect(t, 1, "", "BLOCKED_BY_POLICY")
	}
	s.write("cic/config.toml", "")
	s.run("pause")
	s.run("fetch", site.url+"/denied").expect(t, 1, "", "paused")
	same(t, "the requests that were denied", site.hitsOf("/denied"), 0)
}

func TestFetchRefusesBadInputAndOtherBridges(t *testing.T) {
	s, b := scriptedSandbox(t)
	b.setTabs(usersTab)
	s.run("fetch", "/e", "--tab", fmt.Sprint(usersTab.ID)).expect(t, 1, "", "only the built-in bridge can fetch")
	s.write("large", strings.Repeat("x", 16<<20+1))
	for want, args := range map[string][]string{
		"a site or a path": {"shop.example/api"}, "must begin with http": {"localhost:3000/x"}, "NAME: VALUE": {"/", "-H", "x"},
		"line break": {"/", "-H", "a: b\r\nc: d"}, "no body with GET": {"/", "-XGET", "-d", "a"}, "cannot read the data": {"/", "-d", "@none"},
		"16 MB": {"/", "--data-binary", "@large"}, "no directory": {"/", "-o", "none/x"}, "no name or password": {"http://a:b@localhost/"},
	} {
		s.run(append([]string{"fetch"}, args...)...).expect(t, 64, "", want)
	}
}
