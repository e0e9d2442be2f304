//go:build unix

package e2e

import (
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"cic/session"
	"cic/session/browser"
)

// throughServe connects as a cockpit on another machine would, over `ssh HOST cic serve`.
func (s *sandbox) throughServe(flags ...string) (*session.Session, *browser.Browser) {
	s.t.Helper()
	argv := slices.Concat([]string{"env", "-i"}, s.env, []string{filepath.Join(binDir, "cic"), "serve"}, flags)
	transport, err := session.Start("", argv, nil, nil)
	s.check(err)
	conn, err := session.Open(s.t.Context(), transport, session.Options{Timeout: patience})
	s.check(err)
	s.t.Cleanup(func() { _ = conn.Close() })
	tools, err := conn.Tools(s.t.Context())
	s.check(err)
	return conn, browser.New(browser.Judged(conn), tools)
}

func TestServeDeclaresWhatItPassesOnAndNothingOutsideTheGroup(t *testing.T) {
	t.Parallel()
	s := browserSandbox(t)
	conn, b := s.throughServe()
	for _, method := range []string{"cic/adopt", "cic/release", "cic/openTabs"} {
		if _, err := conn.Call(t.Context(), session.Call{Method: method}); slices.Contains(conn.Abilities(), method) || err == nil || !strings.Contains(err.Error(), "-32601") {
			t.Errorf("%s gave %v, among %q", method, err, conn.Abilities())
		}
	}
	if b.Lacks(browser.Take) == "" || b.Lacks(browser.AcceptDialog) != "" {
		t.Errorf("of taking a tab it says %q, and of dialogs %q", b.Lacks(browser.Take), b.Lacks(browser.AcceptDialog))
	}
	if filtered, _ := s.throughServe("--exclude", "read_page"); slices.Contains(filtered.Abilities(), "cic/watch") {
		t.Errorf("without read_page it declares %q", filtered.Abilities())
	}

	tab, _, err := b.Open(t.Context(), s.shop().url("/"), false)
	s.check(err)
	notices := make(chan browser.Notice, 100)
	watcher := b.Watch(t.Context(), func(n browser.Notice) { notices <- n })
	t.Cleanup(watcher.Wait)
	watcher.Page(tab)
	// Only the host can know of a dialog that nobody has asked about, so this notice came through.
	for notice := range notices {
		switch notice.Kind {
		case browser.PageChanged:
			s.person("agent").call("javascript_tool", `{"tabId":%d,"text":"alert('Hello')"}`, tab)
		case browser.DialogChanged:
			if report, err := b.Prompt(t.Context(), tab); err != nil || report.Dialog == nil {
				t.Errorf("%+v, %v", report, err)
			}
			return
		default:
		}
	}
}
