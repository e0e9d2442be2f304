//go:build unix

package e2e

import (
	"context"
	"encoding/json"
	"fmt"
	"os"
	"strings"
	"testing"

	"github.com/modelcontextprotocol/go-sdk/mcp"
)

// ownTabs is a headless browser with three tabs outside every group.
type ownTabs struct {
	*sandbox
	url        string
	mail, bank int64
}

func withOwnTabs(t *testing.T) ownTabs {
	t.Parallel()
	s := newSandbox(t).withChromium()
	s.run("browser", "start").expect(t, 0, "", "")
	o, user := ownTabs{sandbox: s, url: s.site("testdata/handover.html")}, s.person("hands")
	o.mail, o.bank = user.openTab(o.url+"/mail", "0"), user.openTab(o.url+"/bank", "0")
	user.openTab(o.url+"/notes", "0")
	return o
}

// atTerminal runs a shell's line there, and waits for the texts.
func (s *sandbox) atTerminal(line string, texts ...string) *terminal {
	s.t.Helper()
	cmd := s.command()
	cmd.Path, cmd.Args = s.path("bin/sh"), []string{"sh", "-c", line + `; echo "exit $?"`}
	term := s.terminalWith(160, 30, cmd)
	term.see(texts...)
	return term
}

// begin makes a call that waits. Its function waits for the reply, and checks it as call does.
func (a *mcpAgent) begin(tool, arguments, start string, texts ...string) (reply func() string) {
	replies := make(chan string, 1)
	go func() { replies <- a.call(tool, arguments, start, texts...) }()
	return func() string { return <-replies }
}

func (s *sandbox) clientOf(title string) string {
	return firstGroup(`(?m)^.* `+title+`\b.*\[(?:group:|adopted by) (\w+)\]`, s.run("tabs").stdout)
}

func (s *sandbox) seeClientOf(title, want string) {
	s.t.Helper()
	if !eventually(func() bool { return s.clientOf(title) == want }) {
		s.t.Fatalf("%s is not with %q:\n%s", title, want, s.run("tabs").stdout)
	}
}

func TestOwnTabsAreReachedFromATerminal(t *testing.T) {
	s := withOwnTabs(t)
	s.run("tabs", "--focus", fmt.Sprint(s.mail)).expect(t, 0, "", "")
	s.atTerminal("cic read --front | cat && cic screenshot front.png --front", "Three letters", "Wrote", "exit 0")
	s.seeClientOf("Mail", "")
	s.run("read").expect(t, 1, "", "no current tab")
	s.run("log").expect(t, 0, "cic/peek", "")

	s.run("read", "--front").expect(t, 1, "", "nobody to ask")
	s.run("adopt", "bank").expect(t, 1, "", "only a person at a terminal")
	for _, command := range []string{"read --front", "screenshot agents.png --front", "adopt bank", "--front"} {
		s.atTerminal("CLAUDECODE=1 cic "+command, "nobody to ask", "exit 1")
	}
	if _, err := os.Stat(s.path("agents.png")); err == nil {
		t.Error("an agent got a picture of the tab in front")
	}

	s.atTerminal("cic adopt 127.0.0.1", "3 tabs match", "/notes", "exit 1")
	s.atTerminal("cic adopt BANK && cic read", "Adopted “Bank", "Balance 77", "exit 0")
	s.run("release").expect(t, 0, "Released “Bank", "")
	s.run("release").expect(t, 1, "", "no tab is adopted")
	s.seeClientOf("Bank", "")

	term := s.terminal(100, 24, "--front")
	term.see("# Three letters")
	s.run("read").expect(t, 0, "Three letters", "")
	s.terminal(100, 24, s.url+"/notes").see("# Buy tea")
	s.atTerminal("cic reed", `unknown command "reed"`, "exit 64")
	s.atTerminal("cic front.png", `unknown command "front.png"`, "exit 64")

	s.write("cic/config.toml", "[[rules]]\neffect = \"deny\"\nsites = [\"127.0.0.1\"]\n")
	s.run("tabs", "--focus", fmt.Sprint(s.bank)).expect(t, 0, "", "")
	s.atTerminal("cic read --front", "BLOCKED_BY_POLICY", "exit 1")
}

func TestAnAgentBorrowsATab(t *testing.T) {
	s := withOwnTabs(t)
	agent := s.serve("--name", "helper")
	agent.call("request_tab", `{"reason":"To pay","site":"bank"}`, "error: ", "nobody to ask")
	term := s.cockpit(120, 30)
	term.see("· live")

	refused := agent.begin("request_tab", `{"reason":"To pay \u001b[31mtea","words":"bank"}`, "error: ", "refused")
	term.see("helper asks for one of your tabs", "To pay", "Lend Bank")
	agent.call("request_tab", `{"reason":"Again"}`, "error: ", "still waiting")
	term.press(enter)
	if reply := refused(); strings.Contains(reply, "Bank") {
		t.Errorf("the agent learned of a tab: %s", reply)
	}

	lent := agent.begin("request_tab", `{"reason":"To write","words":"bank"}`, "ok: ", fmt.Sprint(s.mail))
	term.see("To write")
	term.press("\x14")
	term.see("Lend to helper")
	term.press("Mail" + enter)
	lent()
	agent.call("get_page_text", fmt.Sprintf(`{"tabId":%d}`, s.mail), "ok: ", "Three letters")

	ctx, cancel := context.WithCancel(t.Context())
	go func() {
		_, _ = agent.session.CallTool(ctx, &mcp.CallToolParams{Name: "request_tab", Arguments: json.RawMessage(`{"reason":"On second thoughts"}`)})
	}()
	term.see("On second thoughts")
	cancel()
	term.seeGone("On second thoughts")
	agent.call("request_tab", `{"reason":"Anyone there","timeout":1}`, "error: ", "in time")
	agent.call("request_tab", `{"reason":"Please"}`, "error: ", "too often")

	agent.call("navigate", fmt.Sprintf(`{"tabId":%s,"url":%q}`, firstGroup(`ID: (\d+)`, agent.call("tabs_create_mcp", `{}`, "ok: ")), s.url+"/welcome"), "ok: ")
	s.person("helper").call("cic/adopt", `{"tabId":%d}`, s.bank)
	s.run("cleanup", "helper").expect(t, 1, "", "has not ended")
	s.seeClientOf("Mail", "helper")
	s.check(agent.session.Close())
	s.seeClientOf("Mail", "")
	s.seeClientOf("Bank", "helper") // it was handed over, and not lent
}

func TestWhatADepartedAgentOpenedIsClosed(t *testing.T) {
	s := withOwnTabs(t)
	leave := func() {
		agent := s.serve("--name", "helper")
		agent.call("navigate", fmt.Sprintf(`{"url":%q}`, s.url+"/welcome"), "ok: ")
		user := s.person("helper")
		user.call("cic/adopt", `{"tabId":%d}`, s.bank)
		s.run("cleanup").expect(t, 0, "No client", "")
		s.check(user.session.Close())
		s.check(agent.session.Close())
	}
	leave()
	if !eventually(func() bool { return strings.Contains(s.run("cleanup").stdout, "Closed 1, and put back 1") }) {
		t.Fatalf("the tabs stay:\n%s", s.run("tabs").stdout)
	}
	leave()
	term := s.cockpit(120, 30)
	term.see("client helper", "Welcome")
	term.press("\x10left behind" + enter)
	term.see("Closed 1, and put back 1", "Bank")
	term.seeGone("client helper")
	term.seeGone("/welcome")
}

func TestAnAgentAsksForHelpAndIsTakenOver(t *testing.T) {
	s := withOwnTabs(t)
	term, agent := s.cockpit(120, 30), s.serve("--name", "helper")
	tab := firstGroup(`tabId: (\d+)`, agent.call("navigate", fmt.Sprintf(`{"url":%q}`, s.url+"/code"), "ok: "))
	onTab := func(more string) string { return `{"tabId":` + tab + more + `}` }
	term.see("client helper")

	done := agent.begin("ask_person", onTab(`,"reason":"Give the code"`), "ok: ", "yours again")
	term.see("helper asks for your help", "Give the code")
	term.press("\x19")
	term.see("Code [", "helper waits for “Code”")
	term.actOn("code")
	term.press("481516")
	term.see("[481516")
	for _, tool := range []string{"read_page", "get_page_text", "read_console_messages", "tabs_close_mcp"} {
		agent.call(tool, onTab(""), "error: ", "person has tab")
	}
	term.press("\x0f")
	term.see("You gave ?sent=481516")
	seen := agent.call("tabs_context_mcp", `{}`, "ok: ", "[with the person]")
	term.press("T")
	seen += done() + agent.call("get_page_text", onTab(""), "ok: ", "You gave ?sent=[hidden]") + agent.call("read_console_messages", onTab(""), "ok: ") +
		agent.call("javascript_tool", onTab(`,"action":"javascript_exec","text":"location.href"`), "ok: ") + agent.call("list_open_tabs", `{"full_urls":true}`, "ok: ")
	if strings.Contains(seen, "481516") || strings.Contains(seen, "in private") {
		t.Errorf("the agent saw what the person did:\n%s", seen)
	}

	// A request that ends leaves the tab with a person who has begun.
	agent.call("ask_person", onTab(`,"reason":"Nobody comes","timeout":1`), "error: ", "in time")
	agent.call("get_page_text", onTab(""), "ok: ")
	ctx, cancel := context.WithCancel(t.Context())
	go func() {
		_, _ = agent.session.CallTool(ctx, &mcp.CallToolParams{Name: "ask_person", Arguments: json.RawMessage(onTab(`,"reason":"Sign in"`))})
	}()
	term.see("“Sign in”")
	term.press("\x19")
	term.see("You gave", "helper waits for")
	cancel()
	if !eventually(func() bool { return strings.Count(s.run("log").stdout, "unfinished") == 0 }) {
		t.Fatal("the request was never withdrawn")
	}
	agent.call("get_page_text", onTab(""), "error: ", "person has tab")
	term.press("T")
	term.see("Gave the tab back to helper")

	term.press("1")
	term.see("Group (0)", "client helper")
	term.press("/welcome\tw")
	term.see("WATCHING", "You gave")
	term.press("T")
	term.see("helper waits for “Welcome”")
	term.seeGone("WATCHING")
	agent.call("get_page_text", onTab(""), "error: ", "person has tab")
	term.press("T")
	term.see("WATCHING")
	agent.call("get_page_text", onTab(""), "ok: ", "You gave")
}

func TestATabThatAHeldOneOpensIsHeldToo(t *testing.T) {
	s := withOwnTabs(t)
	term, agent := s.cockpit(120, 30), s.serve("--name", "helper")
	tab := firstGroup(`tabId: (\d+)`, agent.call("navigate", fmt.Sprintf(`{"url":%q}`, s.url+"/provider"), "ok: "))
	term.see("client helper")
	done := agent.begin("ask_person", `{"tabId":`+tab+`,"reason":"Sign in"}`, "ok: ")
	term.see("helper asks for your help")
	term.press("\x19")
	term.see("Continue elsewhere")
	term.actOn("elsewhere")
	term.see("✓ Clicked")
	var opened string
	eventually(func() bool {
		opened = firstGroup(`(\d+)  Code `, s.run("tabs").stdout)
		return opened != ""
	})
	s.seeClientOf("Code", "helper")
	agent.call("get_page_text", `{"tabId":`+opened+`}`, "error: ", "person has tab")
	term.press("T")
	done()
	agent.call("get_page_text", `{"tabId":`+opened+`}`, "ok: ", "Code")
}

func TestAShellsLoanEndsWithItsAgent(t *testing.T) {
	s := withOwnTabs(t)
	term := s.cockpit(120, 30)
	term.see("· live")
	script := s.atTerminal(`CIC_AGENT=coder cic read --front; CIC_AGENT=coder cic adopt notes --reason "To list" && read line`)
	term.see("coder asks for one of your tabs", "to read the tab")
	term.press("\x14")
	term.see("Lend to coder")
	term.press("Bank" + enter)
	script.see("Balance 77")
	term.see("To list", "Lend Notes")
	term.press("\x19")
	script.see("Adopted “Notes”")
	s.seeClientOf("Bank", "")
	s.seeClientOf("Notes", "cic")
	script.press(enter)
	s.seeClientOf("Notes", "")
}
