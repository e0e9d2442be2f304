//go:build unix

package builtin

import (
	"context"
	"errors"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"cic/session"
	"cic/session/browser"
)

// cockpit uses a client's tab as the cockpit does: through a session of its own and package browser.
type cockpit struct {
	*client
	*browser.Browser
	session *session.Session
	watcher *browser.Watcher

	mu      sync.Mutex
	calls   []string
	notices []browser.Notice
}

func (c *client) cockpit() *cockpit {
	c.Helper()
	s, err := session.Open(c.Context(), session.Stream(c.another().conn), session.Options{Timeout: patience})
	check(c, err)
	c.Cleanup(func() { _ = s.Close() })
	tools, err := s.Tools(c.Context())
	check(c, err)
	k := &cockpit{client: c, session: s}
	k.Browser = browser.For(s, k, tools)
	return k
}

func (k *cockpit) Call(ctx context.Context, call session.Call) (*session.Result, error) {
	k.mu.Lock()
	k.calls = append(k.calls, call.Tool+call.Method)
	k.mu.Unlock()
	return browser.Judged(k.session).Call(ctx, call)
}

func (k *cockpit) id() int64 { return int64(k.tab) }

func (k *cockpit) act(action browser.Action) browser.Report {
	k.Helper()
	action.Tab = k.id()
	report, err := k.Do(k.Context(), action)
	check(k, err)
	return report
}

// watch begins to watch the tab, and reads it.
func (k *cockpit) watch() *cockpit {
	k.watcher = k.Watch(k.Context(), func(n browser.Notice) {
		k.mu.Lock()
		defer k.mu.Unlock()
		k.notices = append(k.notices, n)
	})
	k.Cleanup(k.watcher.Wait)
	k.watcher.Page(k.id())
	k.await(browser.PageChanged)
	k.rest()
	return k
}

// take removes the notices of a kind that have come, and counts them.
func (k *cockpit) take(kind browser.NoticeKind) int {
	k.mu.Lock()
	defer k.mu.Unlock()
	before := len(k.notices)
	k.notices = slices.DeleteFunc(k.notices, func(n browser.Notice) bool { return n.Kind == kind })
	return before - len(k.notices)
}

func (k *cockpit) await(kind browser.NoticeKind) {
	k.Helper()
	eventually(k, "a notice of "+string(kind)+" has come", func() bool { return k.take(kind) > 0 })
}

// frames waits for the page to draw a few, in a call that is no action and so announces nothing.
func (k *cockpit) frames() {
	k.Helper()
	k.do("wait_for", args{"expression": "new Promise(done => { let n = 4; const next = () => n-- ? requestAnimationFrame(next) : done(true); next() })"})
}

// rest reads the page until no notice follows.
func (k *cockpit) rest() {
	k.Helper()
	eventually(k, "the page is at rest", func() bool {
		k.act(browser.Action{Verb: browser.ReadOutline, Poll: true})
		k.frames()
		return k.take(browser.PageChanged) == 0
	})
}

// silently runs a script as the page itself might: unlike an action, it is not announced.
func (k *cockpit) silently(script string) {
	k.Helper()
	k.do("wait_for", args{"expression": "(" + script + ", true)"})
}

func TestEachKindOfChangeToAWatchedPageIsTold(t *testing.T) {
	t.Parallel()
	s := serve(t, map[string]string{
		"/": `<p id=p>Text</p><input id=i><input id=box type=checkbox><div id=open></div><x-closed id=shut></x-closed><x-late></x-late>
<div id=scroller style="height:50px;overflow:auto"><p style="height:500px">Long</div><iframe src="OTHER/frame"></iframe>
<script>open_ = document.getElementById('open').attachShadow({mode: 'open'}); closed_ = shut.attachShadow({mode: 'closed'}); closed_.innerHTML = 'In'</script>`,
		"/frame": `<p>Frame<script>onmessage = () => document.body.append('more')</script>`,
	})
	k := open(t, s.url).cockpit().watch()
	for _, script := range []string{
		"p.firstChild.data = 'Other'", "p.className = 'a'", "i.value = 'set'", "box.checked = true", "i.focus()", "i.setSelectionRange(0, 1)",
		"open_.append('x')", "closed_.append('x')", "scroller.scrollTop = 100", "frames[0].postMessage('', '*')", "history.pushState(0, '', '#a')",
		"customElements.define('x-late', class extends HTMLElement { constructor() { super(); this.attachShadow({mode: 'open'}).append('x') } })",
	} {
		k.silently(script)
		eventually(t, "there is a notice of "+script, func() bool { return k.take(browser.PageChanged) > 0 })
		k.rest()
	}
	k.do("navigate", args{"url": s.url + "/frame"})
	k.await(browser.PageChanged)
	k.rest()
	k.silently("document.body.append('in the new document')")
	k.await(browser.PageChanged)
}

func TestARestlessPageIsToldOnceForEachRead(t *testing.T) {
	t.Parallel()
	k := show(t, "<p id=p>").cockpit().watch()
	k.silently("setInterval(() => p.textContent = Math.random(), 1)")
	for range 3 {
		k.await(browser.PageChanged)
		k.frames()
		if n := k.take(browser.PageChanged); n > 0 {
			t.Fatalf("%d more notices came before the page was read", n)
		}
		k.act(browser.Action{Verb: browser.ReadText, Poll: true})
	}
}

func TestTabsDialogsAndLogsAreTold(t *testing.T) {
	t.Parallel()
	k := show(t, "<title>First</title>").cockpit().watch()
	title := func() string {
		group, err := k.Group(t.Context())
		check(t, err)
		return group[0].Title
	}
	k.await(browser.TabsChanged)
	k.await(browser.OpenTabsChanged)
	title()
	_, err := k.OpenTabs(t.Context())
	check(t, err)
	k.silently("document.title = 'Second'")
	k.await(browser.OpenTabsChanged)
	eventually(t, "the new title is told", func() bool { return k.take(browser.TabsChanged) > 0 && title() == "Second" })
	k.do("tabs_create_mcp", nil)
	k.await(browser.TabsChanged)

	_, err = k.Entries(t.Context(), browser.ReadConsole, k.id())
	check(t, err)
	k.silently("console.log('now')")
	k.await(browser.LogsChanged)

	k.js("confirm('Sure?')")
	k.await(browser.DialogChanged)
	if report, err := k.Prompt(t.Context(), k.id()); err != nil || report.Dialog == nil || report.Dialog.Message != "Sure?" {
		t.Fatalf("%+v, %v", report, err)
	}
	k.do("handle_dialog", args{"action": "accept"})
	k.await(browser.DialogChanged)
}

func TestAClickIsOneCallAndTellsWhatItCaused(t *testing.T) {
	t.Parallel()
	s := serve(t, map[string]string{"/": `<a href=/next>Next</a> <a href=/next target=_blank>Beside</a>`, "/next": "Arrived"})
	k := open(t, s.url).cockpit()
	click := browser.Action{Verb: browser.Click, Ref: k.ref("Beside"), PageURL: s.url + "/"}
	if report := k.act(click); report.NewTab == k.id() || !slices.Contains(k.tabs(), int(report.NewTab)) {
		t.Errorf("%+v", report)
	}
	click.Tab, click.Ref = k.id(), k.ref("Next")
	if report := k.act(click); report.URL != s.url+"/next" || !slices.Equal(k.calls, []string{"computer", "computer"}) {
		t.Errorf("%+v, by the calls %q", report, k.calls)
	}
	if _, err := k.Do(t.Context(), click); !errors.Is(err, browser.ErrPageChanged) || session.OutcomeOf(err) != session.NotSent {
		t.Errorf("a ref from the page before gave %v", err)
	}
}

func TestACancelledReadHoldsNothingUp(t *testing.T) {
	t.Parallel()
	k := show(t, "<button>Go</button>").cockpit()
	ref := k.ref("Go")
	// Another client keeps the tab busy, so that the read is certain to be under way.
	other := k.another()
	other.send("tools/call", other.callParams("javascript_tool", args{"text": "console.log('busy'); await new Promise(() => {})"}))
	eventually(t, "the script runs", func() bool { return strings.Contains(k.do("read_console_messages", nil), "busy") })
	ctx, cancel := context.WithTimeout(t.Context(), 200*time.Millisecond)
	defer cancel()
	if _, err := k.Do(ctx, browser.Action{Verb: browser.ReadText, Tab: k.id()}); err == nil {
		t.Fatal("the read was not cancelled")
	}
	other.conn.Close()
	k.act(browser.Action{Verb: browser.Click, Ref: ref})
}

func TestTheGuardKnowsEveryMethodOfTheHost(t *testing.T) {
	for _, ability := range Abilities() {
		if _, err := browser.SubjectOf(session.Call{Method: ability}); err != nil && strings.HasPrefix(ability, "cic/") {
			t.Error(err)
		}
	}
}
