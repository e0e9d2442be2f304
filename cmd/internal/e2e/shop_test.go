//go:build unix

package e2e

import (
	"encoding/json"
	"fmt"
	"net/http/httptest"
	"slices"
	"strings"

	"cic/cmd/internal/fixtures/shopsite"
	"cic/session"
	"cic/session/builtin"
)

// shop is the made-up shop on a loopback port. Chromium takes every name under localhost for loopback.
type shop struct {
	*shopsite.Site
	*sandbox
	port string
}

func (s *sandbox) shop() shop {
	site := shopsite.New()
	server := httptest.NewServer(site)
	s.t.Cleanup(server.Close)
	return shop{site, s, server.URL[strings.LastIndex(server.URL, ":")+1:]}
}

func (s shop) at(host, path string) string { return "http://" + host + ".localhost:" + s.port + path }

func (s shop) url(path string) string { return s.at("shop", path) }

func (s shop) receives(request string) {
	s.t.Helper()
	if !eventually(func() bool { return slices.Contains(s.Received(), request) }) {
		s.t.Fatalf("the server never received %q, only %q", request, s.Received())
	}
}

// person stands for the user's own hands in the private browser: another client, which the guard does not see.
type person struct {
	*sandbox
	session *session.Session
}

// person joins the tab group of that title, in a browser that is running already.
func (s *sandbox) person(group string) person {
	s.t.Helper()
	conn, err := builtin.DialPrivate(s.t.Context(), builtin.Config{StateDir: s.path("cic"), RuntimeDir: s.path("cic/run"), Group: group})
	s.check(err)
	opened, err := session.Open(s.t.Context(), session.Stream(conn), session.Options{})
	s.check(err)
	s.t.Cleanup(func() { _ = opened.Close() })
	return person{s, opened}
}

func (p person) call(tool, format string, args ...any) string {
	p.t.Helper()
	call := session.Call{Tool: tool, Args: fmt.Appendf(nil, format, args...)}
	if strings.HasPrefix(tool, "cic/") {
		call.Method = tool
	}
	result, err := p.session.Call(p.t.Context(), call)
	p.check(err)
	return result.Content[0].Text
}

// openTab loads a page, runs a script in it, and leaves the tab outside any group.
func (p person) openTab(url, script string) int64 {
	p.t.Helper()
	var group struct{ AvailableTabs []scriptedTab }
	p.check(json.Unmarshal([]byte(p.call("tabs_context_mcp", `{"createIfEmpty":true}`)), &group))
	id := group.AvailableTabs[0].ID
	p.call("navigate", `{"tabId":%d,"url":%q}`, id, url)
	p.call("javascript_tool", `{"tabId":%d,"action":"javascript_exec","text":%q}`, id, script)
	p.call("cic/release", `{"tabId":%d}`, id)
	return id
}

// cockpit starts the cockpit and waits until its bridge has reported an empty group.
func (s *sandbox) cockpit(columns, rows int) *terminal {
	s.t.Helper()
	term := s.terminal(columns, rows)
	term.see("No tabs in the group")
	return term
}

func (t *terminal) openPage(url, title string) {
	t.t.Helper()
	t.press("o" + url + enter)
	t.see("✓ Opened", "▸ "+title)
}
