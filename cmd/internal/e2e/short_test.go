//go:build unix

package e2e

import (
	"encoding/json"
	"fmt"
	"image"
	_ "image/png"
	"os"
	"strings"
	"sync"
	"testing"
)

// does runs a command that must work, and print the text.
func (s *sandbox) does(text string, args ...string) string {
	s.t.Helper()
	out := s.run(args...)
	if out.exit != 0 || !strings.Contains(out.stdout, text) || strings.Contains(out.stdout, "Tab Context") {
		s.t.Fatalf("cic %q did not print just %q: %+v", args, text, out)
	}
	return out.stdout
}

func TestShortCommandsDriveTheCurrentTab(t *testing.T) {
	t.Parallel()
	s := browserSandbox(t)
	shop := s.shop()
	s.run("click", "Order").expect(t, 1, "", "there is no current tab")
	s.does("The current tab is", "open", shop.url("/login"))
	s.does("Set text", "fill", "Username", "-v")
	s.runWithInput("hunter22\r\n", "fill", "password", "-").expect(t, 0, "Entered the value", "")
	s.does("Navigated to "+shop.url("/account"), "press", "Enter")
	shop.receives("POST shop.localhost/account password=hunter22 user=-v")
	s.does("Signed in as -v.", "read")

	s.does(`Clicked on link "Order" [ref_`, "click", "Order")
	if out := s.runWithInput("s3cret tin\n", "fill", "Label", "-", "--json"); out.exit != 0 || strings.Contains(out.stdout, "s3cret") {
		t.Errorf("a value from stdin came back: %+v", out)
	}
	s.does("--json", "fill", "#label", "--", "--json")
	s.does(`checkbox "Gift wrap" [ref_`, "outline", "-i")
	s.does("Checkbox checked", "check", "gift wrap")
	if changes := s.does(`~ checkbox "Gift wrap"`, "outline", "-i", "--changed"); strings.Contains(changes, "Place order") {
		t.Errorf("more than the changes:\n%s", changes)
	}
	s.run("check", "#label").expect(t, 1, "", "is no checkbox")
	s.run("select", "Label text", "x").expect(t, 1, "", "is no select")
	s.does("Oolong", "select", "Blend", "Oolong")
	s.write("art.txt", "leaf")
	s.does("art.txt", "upload", "Artwork", "art.txt")
	s.does(`button "Place order" [ref_`, "screenshot", "shot.png", "--refs")
	file, err := os.Open(s.path("shot.png"))
	s.check(err)
	defer file.Close()
	_, format, _ := image.DecodeConfig(file)
	same(t, "the picture's format", format, "png")
	s.does("Navigated", "click", `button "Place order"`)
	shop.receives("POST shop.localhost/thanks artwork=art.txt:leaf blend=ool label=--json wrap=on")

	stock := strings.TrimSpace(s.does("", "open", "--id", shop.url("/stock")))
	s.run("click", "button").expect(t, 1, "", `2 elements match "button", so nothing was done`).expect(t, 1, "", `button "Empty the shelf" [ref_`)
	s.run("click", "Reserve one", "--timeout", "1", "--json").expect(t, 1, `"kind":"tool_error"`, "")
	var waiting sync.WaitGroup
	waiting.Go(func() { s.run("click", "Reserve one", "--timeout", "40").expect(t, 0, "Clicked", "") })
	s.does("Set text", "fill", "Tea", "緑茶", "--submit")
	waiting.Wait()
	s.does("held", "wait", "is reserved")
	s.does("held", "wait", "#reserve", "--gone")
	s.does("cic dialog accept", "click", "Empty*")
	s.does("Accepted", "dialog", "accept")
	shop.receives("POST shop.localhost/api/clear sure=yes")

	same(t, "another tab's title", s.does("", "eval", "document.title", "--tab", "thank"), "Thank you\n")
	s.run("eval", "1", "--tab", "localhost").expect(t, 1, "", "2 tabs match")
	var reply struct{ TabID json.Number }
	s.check(json.Unmarshal([]byte(s.run("eval", "document.title", "--json").stdout), &reply))
	same(t, "the current tab", reply.TabID.String(), stock)
	s.run("call", "tabs_close_mcp", "tabId="+stock)
	for _, command := range [][]string{{"click", "Order"}, {"read"}, {"press", "Enter"}, {"close"}} {
		s.run(command...).expect(t, 1, "", "has been closed").expect(t, 1, "", "Thank you")
	}

	s.does("The current tab is", "open", "--tab", "Thank")
	s.does("/login", "goto", shop.url("/login"))
	s.write("cic/config.toml", "[secrets.SHOP]\ncommand = ['cat', 'password']\nsites = ['shop.localhost']\n")
	s.write("password", "c0rrect h0rse\n")
	s.does("Navigated", "fill", "Password", "--secret", "SHOP", "--submit")
	shop.receives("POST shop.localhost/account password=c0rrect h0rse user=")
	s.does("/login", "back")
	term := s.terminal(80, 10, "fill", "Username", "-")
	term.see("not shown")
	term.press("unseen" + enter)
	same(t, "the exit code", term.wait(), 0)
	s.does("unseen", "eval", "document.forms[0].user.value")
	if log := s.does(`"target":"Password"`, "log", "--json"); strings.Contains(log+term.written(), "unseen") || strings.Contains(log, "hunter22") {
		t.Errorf("a value is in the log or on the screen:\n%s\n%s", log, term.written())
	}

	s.run("open", shop.url("/redirect?to=http://127.0.0.1:1/")).expect(t, 1, "", "Failed to navigate")
	s.run("click", "Order").expect(t, 1, "", "there is no current tab")

	for i := range 3 {
		waiting.Go(func() {
			address := shop.url(fmt.Sprint("/guide?", i))
			id := strings.TrimSpace(s.run("open", address, "--id").stdout)
			s.run("eval", "location.href", "--tab", id).expect(t, 0, address, "")
		})
	}
	waiting.Wait()
	s.does("Closed tab", "close")
}

func TestShortCommandsOnClaudesBridge(t *testing.T) {
	s, b := scriptedSandbox(t)
	b.setTabs(usersTab)
	b.on("read_page", func(r *request) {
		r.text("heading \"Sign in\" [ref_1]\ntextbox \"Email\" [ref_2]\nbutton \"Sign in\" [ref_3]\nlink \"Help\" [ref_4]\nlink \"Help\" [ref_5]\ncheckbox \"Stay\" [ref_6]")
	})
	for _, tool := range []string{"computer", "form_input"} {
		b.on(tool, func(r *request) { r.text("Done") })
	}
	s.run("click", "Sign in").expect(t, 1, "", "no current tab")
	id := strings.TrimSpace(s.does("", "open", "--id", scriptedPage))
	s.does("Done", "fill", "Email", "me@example.com")
	s.does("Done", "check", "Stay")
	s.does("Done", "click", "Sign in")
	s.run("click", "Help").expect(t, 1, "", "link \"Help\" [ref_4]\n  link \"Help\" [ref_5]")
	s.run("click", "Gone", "--timeout", "1").expect(t, 1, "", "no element matches")
	s.run("outline", "--changed").expect(t, 1, "", "only the built-in bridge")
	same(t, "what was filled", strings.Join(b.received("form_input"), " "),
		`{"ref":"ref_2","tabId":`+id+`,"value":"me@example.com"} {"ref":"ref_6","tabId":`+id+`,"value":true}`)
	same(t, "what was clicked", strings.Join(b.received("computer"), " "), `{"action":"left_click","ref":"ref_3","tabId":`+id+`}`)

	b.on("computer", (*request).die)
	s.bothWays(2, "may have acted", "click", "Sign in", "--retries", "2")
	same(t, "clicks, of which none is repeated", len(b.received("computer")), 3)
	for message, args := range map[string][]string{
		"TARGET is missing": {"click"}, "go in quotes": {"click", "Sign", "in"}, "value is missing": {"fill", "Email"}, "is empty": {"click", " "},
		"together": {"fill", "Email", "x", "--secret", "A"}, "stdin is empty": {"fill", "Email", "-"}, "unknown flag": {"fill", "Email", "--x"},
		"cannot upload": {"upload", "File", "absent"}, "needs a URL": {"open"}, "no directory": {"screenshot", "absent/a.png"},
	} {
		s.bothWays(64, message, args...)
	}
}

func TestServeRunsTabsSideBySideAndEachInOrder(t *testing.T) {
	t.Parallel()
	s := browserSandbox(t)
	s.write("cic/config.toml", "[secrets.PIN]\ncommand = ['cat', 'pin']\nsites = ['shop.localhost']\n")
	s.write("pin", "zq4711zq\n")
	shop, server := s.shop(), s.pipe("serve", "--brief")
	id := 0
	send := func(tool, format string, args ...any) string {
		id++
		server.send(fmt.Sprintf(`{"jsonrpc":"2.0","id":%d,"method":"tools/call","params":{"name":%q,"arguments":%s}}`+"\n", id, tool, fmt.Sprintf(format, args...)))
		return fmt.Sprintf(`"id":%d,`, id)
	}
	var tabs [2]string
	for i := range tabs {
		send("tabs_create_mcp", "{}")
		tabs[i] = firstGroup(`Tab ID: (\d+)`, server.until("Tab ID: "))
		server.until(send("navigate", `{"tabId":%s,"url":%q}`, tabs[i], shop.url("/stock")))
	}
	run := func(tab, text string) string {
		return send("javascript_tool", `{"tabId":%s,"text":%q}`, tab, text)
	}

	// Only a call to the second tab can end the first tab's wait.
	waited := send("wait_for", `{"tabId":%s,"expression":"localStorage.note","timeout":100}`, tabs[0])
	behind := run(tabs[0], "'behind ' + localStorage.note")
	server.until(send("tabs_context_mcp", "{}"))
	send("form_input", `{"tabId":%s,"target":"Tea","value":"{{secret:PIN}}"}`, tabs[1])
	run(tabs[1], "localStorage.note = tea.value")
	replies := server.until(behind)
	same(t, "lists of tabs in brief replies", strings.Count(replies, "Tab Context"), 0)
	if !strings.Contains(replies, waited) || !strings.Contains(replies, "behind {{secret:PIN}}") || strings.Contains(replies, "zq4711") {
		t.Errorf("the first tab's calls were out of order, or gave the secret away:\n%s", replies)
	}
}
