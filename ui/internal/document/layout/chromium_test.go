//go:build unix

package layout

import (
	"fmt"
	"log"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"cic/session"
	"cic/session/browser"
	"cic/session/browser/dom"
	"cic/session/builtin"
)

// private is the browser that all the tests share.
var private builtin.Config

func TestMain(m *testing.M) {
	if exit, handled := builtin.Main(os.Args[1:]); handled {
		os.Exit(exit)
	}
	home, err := os.MkdirTemp("", "cic")
	if err != nil {
		log.Fatal(err)
	}
	defer os.RemoveAll(home)
	_ = os.Setenv("HOME", home)
	_ = os.Setenv("GORACE", "atexit_sleep_ms=0")
	private = builtin.Config{StateDir: home, RuntimeDir: filepath.Join(home, "run"), Browser: os.Getenv("CIC_BROWSER"), Headless: true}
	defer func() { _, _ = builtin.StopPrivate(private) }()
	m.Run()
}

// tab shows pages in real Chromium.
type tab struct {
	testing.TB
	browser *browser.Browser
	id      int64
}

func (t *tab) check(err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func newTab(tb testing.TB) *tab {
	if testing.Short() {
		tb.Skip("`make quick` runs nothing that needs a browser")
	}
	t := &tab{TB: tb}
	config := private
	config.Group = tb.Name()
	conn, err := builtin.DialPrivate(tb.Context(), config)
	t.check(err)
	opened, err := session.Open(tb.Context(), session.Stream(conn), session.Options{})
	t.check(err)
	tb.Cleanup(func() { _ = opened.Close() })
	t.browser = browser.New(opened, nil)
	group, err := t.browser.EnsureGroup(tb.Context())
	t.check(err)
	t.id = group[0].ID
	return t
}

func (t *tab) do(action browser.Action) {
	t.Helper()
	action.Tab = t.id
	_, err := t.browser.Do(t.Context(), action)
	t.check(err)
}

// load shows a page and reads it.
func (t *tab) load(html string) *browser.Document {
	t.Helper()
	t.open(html)
	return t.read(0)
}

func (t *tab) open(html string) {
	t.Helper()
	site := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		fmt.Fprint(w, `<!doctype html><meta charset="utf-8"><style>body { font: 16px sans-serif }</style>`, html)
	}))
	t.Cleanup(func() {
		site.CloseClientConnections()
		site.Close()
	})
	t.do(browser.Action{Verb: browser.Navigate, Text: site.URL + "/dir/page"})
}

func (t *tab) read(limit int) *browser.Document {
	t.Helper()
	doc, _, err := t.browser.Document(t.Context(), browser.Action{Tab: t.id, Limit: limit})
	t.check(err)
	return doc
}

// after runs a script and reads the page again.
func (t *tab) after(script string) *browser.Document {
	t.Helper()
	t.do(browser.Action{Verb: browser.Evaluate, Text: script})
	return t.read(0)
}

// find returns the first span with that text, and its line.
func find(t testing.TB, b *Block, text string) (Span, int) {
	t.Helper()
	for y, line := range b.Lines {
		for _, s := range line {
			if strings.Contains(s.Text, text) {
				return s, y
			}
		}
	}
	t.Fatalf("%q is not shown:\n%s", text, textOf(b))
	return Span{}, 0
}

func named(t testing.TB, doc *browser.Document, name string) *dom.Node {
	t.Helper()
	for n := range doc.Root.All() {
		if n.Name == name && n.Ref != "" {
			return n
		}
	}
	t.Fatalf("nothing is named %q", name)
	return nil
}

func same[T comparable](t testing.TB, what string, got, want T) {
	t.Helper()
	if got != want {
		t.Errorf("%s: got\n%v\nwant\n%v", what, got, want)
	}
}
