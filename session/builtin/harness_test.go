//go:build unix

package builtin

import (
	"bufio"
	"context"
	"encoding/json"
	"flag"
	"fmt"
	"io"
	"log"
	"net"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"sync"
	"testing"
	"time"
)

// patience bounds every wait. It only matters when a test is failing or the machine is busy.
const patience = 60 * time.Second

// shared is the private browser of the tests that do it no harm. Each of them has a group of its own.
var shared Config

func TestMain(m *testing.M) {
	if exit, handled := Main(os.Args[1:]); handled {
		os.Exit(exit)
	}
	home, err := os.MkdirTemp("", "cic")
	if err != nil {
		log.Fatal(err)
	}
	defer os.RemoveAll(home)
	browser, err := FindBrowser(Config{Browser: os.Getenv("CIC_BROWSER")})
	if flag.Parse(); err != nil && !testing.Short() {
		log.Panicf("these tests need a real browser: %v", err)
	}
	for name, value := range map[string]string{"HOME": home, "XDG_CONFIG_HOME": "", "XDG_CACHE_HOME": "", "GORACE": "atexit_sleep_ms=0 halt_on_error=1"} {
		_ = os.Setenv(name, value)
	}
	shared = Config{StateDir: home, RuntimeDir: filepath.Join(home, "run"), Browser: filepath.Join(home, "browser"), Headless: true}
	shared.noPipe = os.Getenv("CIC_TEST_PIPE") == ""
	loopbackOnly := fmt.Sprintf("#!/bin/sh\nexec %q '--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE localhost, EXCLUDE 127.0.0.1' \"$@\"\n", browser)
	if err := os.WriteFile(shared.Browser, []byte(loopbackOnly), 0o700); err != nil {
		log.Panic(err)
	}
	defer func() { _, _ = StopPrivate(shared) }()
	m.Run()
}

type args = map[string]any

type reply struct {
	Content []struct {
		Type, Text, MimeType string
		Data                 []byte
		Resource             struct{ Blob []byte }
	}
	IsError bool
	Meta    struct {
		Dialog struct{ Type, Message, DefaultPrompt string } `json:"cic/dialog"`
	} `json:"_meta"`
}

// text is the reply without its trailer.
func (r reply) text() string {
	var texts []string
	for _, part := range r.Content {
		if part.Type == "text" && !strings.HasPrefix(part.Text, "\n\nTab Context:") {
			texts = append(texts, part.Text)
		}
	}
	return strings.Join(texts, "\n")
}

// client speaks MCP on a connection, one call at a time. Tools run on its tab unless they name another.
type client struct {
	testing.TB
	conn    net.Conn
	replies *bufio.Reader
	lastID  int
	tab     int
}

// needsBrowser leaves a test out of `make quick`. Anywhere else, one that finds no browser fails.
func needsBrowser(t testing.TB) {
	if testing.Short() {
		t.Skip("it needs a browser")
	}
}

func check(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func connect(t testing.TB, dial func(context.Context, Config) (net.Conn, error), cfg Config) *client {
	t.Helper()
	needsBrowser(t)
	conn, err := dial(t.Context(), cfg)
	check(t, err)
	t.Cleanup(func() { conn.Close() })
	return &client{TB: t, conn: conn, replies: bufio.NewReader(conn)}
}

// join connects to the shared browser with the named group, whose tabs are closed when the test ends.
func join(t testing.TB, group string) *client {
	t.Helper()
	cfg := shared
	cfg.Group = t.Name() + group
	c := connect(t, DialPrivate, cfg)
	t.Cleanup(func() {
		for _, tab := range c.tabs() {
			c.try("tabs_close_mcp", args{"tabId": tab})
		}
	})
	return c
}

// open shows a page in a new background tab of the shared browser.
func open(t testing.TB, url string) *client {
	t.Helper()
	c := join(t, "")
	c.newTab(url)
	return c
}

func (c *client) newTab(url string) int {
	c.Helper()
	c.tab = 0
	c.tab = c.number(c.do("tabs_create_mcp", nil), `^Created new tab\. Tab ID: (\d+)$`)
	c.do("navigate", args{"url": url})
	return c.tab
}

func (c *client) send(method string, params any) {
	c.Helper()
	c.lastID++
	check(c, c.conn.SetDeadline(time.Now().Add(patience)))
	check(c, json.NewEncoder(c.conn).Encode(args{"jsonrpc": "2.0", "id": c.lastID, "method": method, "params": params}))
}

// receive decodes the answer to the last request, and returns the code of its JSON-RPC error, if any.
func (c *client) receive(result any) int {
	c.Helper()
	line, err := c.replies.ReadBytes('\n')
	check(c, err)
	response := struct {
		ID     int
		Result any
		Error  struct{ Code int }
	}{Result: result}
	check(c, json.Unmarshal(line, &response))
	if response.ID != c.lastID && response.ID != 0 {
		c.Fatalf("request %d was answered with %.300s", c.lastID, line)
	}
	return response.Error.Code
}

func (c *client) method(name string, params args) (r reply) {
	c.Helper()
	c.send(name, params)
	if code := c.receive(&r); code != 0 {
		c.Fatalf("%s: JSON-RPC error %d", name, code)
	}
	return r
}

func (c *client) callParams(tool string, a args) args {
	if a == nil {
		a = args{}
	}
	tabless := strings.Contains("tabs_context_mcp tabs_create_mcp browser_batch list_connected_browsers select_browser switch_browser", tool)
	if a["tabId"] == nil && c.tab != 0 && !tabless {
		a["tabId"] = c.tab
	}
	return args{"name": tool, "arguments": a}
}

func (c *client) try(tool string, a args) reply {
	c.Helper()
	return c.method("tools/call", c.callParams(tool, a))
}

// do expects the tool to succeed and its text to hold each of the wanted pieces.
func (c *client) do(tool string, a args, wanted ...string) string {
	c.Helper()
	r := c.try(tool, a)
	if r.IsError {
		c.Fatalf("%s %.200s failed: %s", tool, fmt.Sprint(a), r.text())
	}
	c.holds(r.text(), wanted...)
	return r.text()
}

func (c *client) fails(tool string, a args, wanted ...string) {
	c.Helper()
	r := c.try(tool, a)
	if !r.IsError {
		c.Fatalf("%s %v should fail, but said: %s", tool, a, r.text())
	}
	c.holds(r.text(), wanted...)
}

func (c *client) holds(text string, wanted ...string) {
	c.Helper()
	for _, piece := range wanted {
		if !strings.Contains(text, piece) {
			c.Errorf("missing %q in:\n%.3000s", piece, text)
		}
	}
}

func (c *client) lacks(text string, unwanted ...string) {
	c.Helper()
	for _, piece := range unwanted {
		if strings.Contains(text, piece) {
			c.Errorf("found %q in:\n%.3000s", piece, text)
		}
	}
}

func (c *client) match(text, pattern string) string {
	c.Helper()
	found := regexp.MustCompile(pattern).FindStringSubmatch(text)
	if found == nil {
		c.Fatalf("nothing like %s in:\n%.3000s", pattern, text)
	}
	return found[1]
}

func (c *client) number(text, pattern string) int {
	c.Helper()
	n, err := strconv.Atoi(c.match(text, pattern))
	check(c, err)
	return n
}

func (c *client) js(script string) string {
	c.Helper()
	return c.do("javascript_tool", args{"action": "javascript_exec", "text": script})
}

func (c *client) is(script, want string) {
	c.Helper()
	if got := c.js(script); got != want {
		c.Errorf("%s is %.500s, want %.500s", script, got, want)
	}
}

// ref reads the page, and returns the ref of the element with that name.
func (c *client) ref(name string) string {
	c.Helper()
	return c.match(c.do("read_page", nil), regexp.QuoteMeta(strconv.Quote(name))+` \[(ref_\d+)\]`)
}

func (c *client) click(name string, wanted ...string) string {
	c.Helper()
	return c.do("computer", args{"action": "left_click", "ref": c.ref(name)}, wanted...)
}

func (c *client) tabs() (ids []int) {
	c.Helper()
	var group struct{ AvailableTabs []struct{ TabID int } }
	_ = json.Unmarshal([]byte(c.do("tabs_context_mcp", nil)), &group) // without a group, the answer is a sentence
	for _, tab := range group.AvailableTabs {
		ids = append(ids, tab.TabID)
	}
	return ids
}

func eventually(t testing.TB, what string, condition func() bool) {
	t.Helper()
	deadline := time.After(patience)
	for began := time.Now(); !condition(); began = time.Now() {
		// A costly check must leave the processor to what it waits for.
		select {
		case <-deadline:
			t.Fatalf("gave up waiting until %s", what)
		case <-time.After(min(20*time.Millisecond+time.Since(began), time.Second)):
		}
	}
}

// site serves pages on loopback under two names, which the browser takes for two sites and runs in two processes.
// In a page, OTHER stands for the second.
type site struct {
	*http.ServeMux
	url, other string

	mu    sync.Mutex
	posts []string
}

func serve(t testing.TB, pages map[string]string) *site {
	s := &site{ServeMux: http.NewServeMux()}
	server := httptest.NewServer(s)
	t.Cleanup(func() {
		_ = server.Listener.Close() // first, or the browser would send a request that is cut off again
		server.CloseClientConnections()
		server.Close()
	})
	s.url, s.other = server.URL, strings.Replace(server.URL, "127.0.0.1", "localhost", 1)
	s.HandleFunc("/", func(w http.ResponseWriter, r *http.Request) {
		if body, _ := io.ReadAll(r.Body); r.Method == http.MethodPost {
			s.mu.Lock()
			s.posts = append(s.posts, string(body))
			s.mu.Unlock()
		}
		html, found := pages[r.URL.Path]
		if !found {
			http.NotFound(w, r)
			return
		}
		w.Header().Set("Content-Type", "text/html; charset=utf-8")
		fmt.Fprint(w, "<!doctype html>", strings.NewReplacer("OTHER", s.other, "FIRST", s.url).Replace(html))
	})
	return s
}

func (s *site) posted() string {
	s.mu.Lock()
	defer s.mu.Unlock()
	return strings.Join(s.posts, "\n")
}

// show opens one page.
func show(t testing.TB, html string) *client {
	t.Helper()
	return open(t, serve(t, map[string]string{"/": html}).url)
}
