//go:build unix

package e2e

import (
	"fmt"
	"strings"
	"testing"
)

func TestTheMouseAndAStandingAnswerLastFromCommandToCommand(t *testing.T) {
	t.Parallel()
	s := browserSandbox(t)
	s.does("current tab", "open", servePages(t, map[string]string{"": `<button style="width:300px;height:200px" onmouseup="document.title = confirm('At ' + event.x + '?')">Pad</button>`}))
	s.does("accepted as they open", "dialog", "accept", "--always")
	s.does("Holding the left button", "mouse", "down", "Pad")
	s.does("with a button down", "mouse", "move", "40", "50")
	s.does(`Accepted the dialog (confirm): "At 40?", by the standing answer`, "mouse", "up")
	s.run("eval", "confirm('Again?')").expect(t, 0, "true", "by the standing answer")
	s.does("wait for an answer", "dialog", "ask")
	s.does("A dialog is open", "click", "Pad")
	for _, bad := range []string{"mouse side", "mouse move", "mouse move 1 x", "mouse up --button top", "dialog accept --leave", "dialog ask x"} {
		same(t, bad, s.run(strings.Fields(bad)...).exit, 64)
	}
	s.write("cic/config.toml", "[[rules]]\neffect = 'deny'\ntools = ['click']\n")
	s.run("mouse", "down", "5", "5").expect(t, 1, "", "BLOCKED_BY_POLICY")
}

func TestAnAgentMustAskToClearASitesData(t *testing.T) {
	t.Parallel()
	s, site := newSandbox(t).withChromium(), servePages(t, map[string]string{"": "<p>Shop"})
	const store = `document.cookie = "a=1"; document.cookie = "b=1; path=/deep"; document.cookie = "c=1; path=/deep; domain=shop.localhost"; localStorage.a = sessionStorage.a = 1
await caches.open("a"); await new Promise(done => indexedDB.open("a").onsuccess = e => done(e.target.result.close()))`
	const count = `const frame = document.body.appendChild(Object.assign(document.createElement("iframe"), {src: "/deep"})); await new Promise(done => frame.onload = done);
[frame.contentDocument.cookie.split("=").length - 1, localStorage.length, sessionStorage.length, (await caches.keys()).length, (await indexedDB.databases()).length].join("")`
	other := strings.TrimSpace(s.does("", "open", "--id", strings.Replace(site, "127.0.0.1", "other.localhost", 1)))
	s.does("", "eval", store)
	site = strings.Replace(site, "127.0.0.1", "www.shop.localhost", 1)
	tab := strings.TrimSpace(s.does("", "open", "--id", site))
	s.does("", "eval", store)
	s.asAgent("CIC_AGENT=1").run("clear-data", "To start afresh").expect(t, 1, "", "nobody to ask")

	term, agent := s.terminal(120, 30), s.serve("--name", "cic")
	term.see("· live")
	arguments := fmt.Sprintf(`{"tabId":%s,"reason":"To start afresh"}`, tab)
	agent.call("browser_batch", `{"actions":[{"name":"clear_site_data","input":`+arguments+`}]}`, "error: ", "cannot be a step")
	refused := agent.begin("clear_site_data", arguments, "error: ", "refused")
	term.see("asks to clear a site's data", site, "To start afresh")
	term.press(enter)
	refused()
	s.does("31111", "eval", count)
	agreed := agent.begin("clear_site_data", strings.Replace(arguments, "afresh", "anew", 1), "ok: Cleared", site)
	term.see("To start anew")
	term.press("\x19")
	agreed()
	s.does("00000", "eval", count)
	s.does("21111", "eval", count, "--tab", other)
	s.does("Cleared", "clear-data", "--tab", other)
	s.does("00000", "eval", count, "--tab", other)
}

func TestABatchGoesOnWithAnotherBridgeUntilAnOutcomeIsUnknown(t *testing.T) {
	s, b := scriptedSandbox(t)
	b.on("no", func(r *request) { r.fail("it said no") })
	b.on("die", (*request).die)
	batch := func(tools ...string) output {
		steps := `{"name":"` + strings.Join(tools, `","input":{}},{"name":"`) + `","input":{}}`
		return s.run("call", "browser_batch", `{"continueOnError":true,"actions":[`+steps+`]}`)
	}
	batch("no", "next").expect(t, 1, "actions[0] (no) failed: it said no\n[next] next got {}\n1 of 2 steps failed", "")
	batch("no", "die", "never").expect(t, 2, "", "actions[1] (die)")
	same(t, "the calls after an unknown outcome", len(b.received("never")), 0)
	for _, command := range []string{"mouse down 1 1", "dialog accept --always", "clear-data"} {
		b.setTabs(usersTab)
		s.run(append(strings.Fields(command), "--tab", fmt.Sprint(usersTab.ID))...).expect(t, 1, "", "only the built-in bridge")
	}
}

func TestALazyServerOffersOneToolUntilItIsCalled(t *testing.T) {
	s, b := scriptedSandbox(t)
	for i, first := range []string{"use_browser", "tabs_context_mcp"} {
		a := s.serve("--lazy", "--exclude", "navigate")
		same(t, "the tools at first", strings.Join(a.tools(), " "), "use_browser")
		same(t, "bridges started before need", len(b.children()), i)
		a.call(first, `{}`, "ok: ")
		if !eventually(func() bool { return a.changes.Load() > 0 }) {
			t.Error("the tools were not announced")
		}
		names := strings.Join(a.tools(), " ")
		if !strings.HasPrefix(names, "tabs_context_mcp") || strings.Contains(names, "use_browser") || strings.Contains(names, "navigate") {
			t.Errorf("the tools afterwards: %s", names)
		}
	}
}
