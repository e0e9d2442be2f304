//go:build unix

package e2e

import (
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
)

const guardedConfig = `
[[rules]]
name   = "banking"
effect = "deny"
sites  = ["*.bank.localhost"]

[[rules]]
effect  = "ask"
tools   = ["javascript_tool"]
clients = ["agent"]

[secrets.SHOP]
env   = "SHOP_PASSWORD"
sites = ["shop.localhost"]
`

func TestGuardHoldsForAnAgentInChromium(t *testing.T) {
	t.Parallel()
	const password, blocked = "c0rrect-h0rse", "error: BLOCKED_BY_POLICY"
	s := browserSandbox(t)
	s.write("cic/config.toml", guardedConfig)
	s.setenv("SHOP_PASSWORD=" + password)
	shop, agent := s.shop(), s.serve()
	seen := ""
	newTab := func() (on func(tool, arguments, start string, texts ...string) string, step func(tool, arguments string) string) {
		agent.call("tabs_context_mcp", `{"createIfEmpty":true}`, "ok: ")
		id := regexp.MustCompile(`Tab ID: (\d+)`).FindStringSubmatch(agent.call("tabs_create_mcp", "{}", "ok: "))[1]
		withTab := func(arguments string) string { return strings.Replace(`{"tabId":`+id+","+arguments+"}", ",}", "}", 1) }
		return func(tool, arguments, start string, texts ...string) string {
				t.Helper()
				reply := agent.call(tool, withTab(arguments), start, texts...)
				seen += reply
				return reply
			}, func(tool, arguments string) string {
				return fmt.Sprintf(`{"name":%q,"input":%s}`, tool, withTab(arguments))
			}
	}
	to := func(url string) string { return fmt.Sprintf(`"url":%q`, url) }
	bank := shop.at("my.bank", "/statement")

	on, step := newTab()
	on("navigate", to(strings.Replace(bank, "my.bank.localhost", "shop.localhost@MY.Bank.localhost.", 1)), blocked, "rule 1 (banking)")
	on("navigate", to("file:///etc/hosts"), blocked, "allow_internal_pages")
	agent.call("browser_batch", `{"actions":[`+step("navigate", to(shop.url("/statement")))+","+step("get_page_text", "")+","+step("navigate", to(bank))+`]}`,
		blocked, "[get_page_text] Title: Statement", "Card [masked]", "actions[2]")
	if slices.ContainsFunc(shop.Received(), func(r string) bool { return strings.Contains(r, "bank") }) {
		t.Errorf("the bank was reached: %q", shop.Received())
	}
	seen += agent.call("browser_batch", `{"actions":[`+step("navigate", to(shop.url("/redirect?to="+bank)))+","+step("get_page_text", "")+`]}`, blocked, "withheld")
	on("get_page_text", "", blocked, "my.bank.localhost")
	on("computer", `"action":"screenshot"`, blocked)

	on, _ = newTab()
	field := func(label string) string {
		return fmt.Sprintf(`"ref":%q`, regexp.MustCompile(`(?:textbox|button) "` + label + `" \[(\w+)`).FindStringSubmatch(on("read_page", "", "ok: "))[1])
	}
	on("navigate", to(shop.at("other", "/login")), "ok: ")
	on("form_input", field("Password")+`,"value":"{{secret:SHOP}}"`, blocked, "only into shop.localhost")
	on("navigate", to(shop.url("/order")), "ok: ")
	on("file_upload", field("Artwork")+`,"paths":["/etc/hosts"]`, blocked, "working directory")
	on("file_upload", field("Artwork")+fmt.Sprintf(`,"paths":[%q]`, s.write("logo.txt", "x")), "ok: ")
	on("navigate", to(shop.url("/login")), "ok: ")
	on("form_input", field("Password")+`,"value":"guess"`, blocked, "password or payment field")
	on("computer", field("Password")+`,"action":"left_click"`, "ok: ")
	on("computer", `"action":"type","text":"guess"`, blocked, "password or payment field")
	on("computer", `"action":"type","text":"{{secret:SHOP}}"`, "ok: ")
	on("form_input", field("Username")+`,"value":"{{secret:SHOP}}"`, "ok: ")
	on("computer", field("Continue")+`,"action":"left_click"`, "ok: ")
	shop.receives(fmt.Sprintf("POST shop.localhost/account password=%s user=%[1]s", password))
	on("get_page_text", "", "ok: ", "Signed in as {{secret:SHOP}}")

	const script = `"action":"javascript_exec","text":"document.body.innerText"`
	on("javascript_tool", script, blocked, "no cockpit is open")
	term := s.cockpit(120, 30)
	term.press("4")
	for key, start := range map[string]string{enter: blocked, "\x19": "ok: "} {
		answered := make(chan struct{})
		go func() {
			defer close(answered)
			on("javascript_tool", script, start)
		}()
		term.see("agent wants to call javascript_tool", "document.body.innerText")
		term.press(key)
		<-answered
		term.seeGone("Allow this call?")
	}
	term.see("✗ agent javascript_tool", "✓ agent javascript_tool")
	term.press("P")
	term.see("PAUSED")
	on("get_page_text", "", blocked, "paused")
	s.run("call", "tabs_create_mcp").expect(t, 1, "paused", "")
	s.run("resume")
	term.seeGone("PAUSED")
	on("get_page_text", "", "ok: ")

	if log := s.run("log", "--failed", "--client", "ag*", "--site", "*.bank.localhost", "--tool", "get_*").stdout; strings.Count(log, "\n") != 1 || !strings.Contains(log, "rule 1 (banking)") {
		t.Errorf("the log shows %q", log)
	}
	if strings.Contains(seen, "Balance") || strings.Contains(seen+term.written(), password) {
		t.Error("the bank's page or the secret reached the agent or the screen")
	}
	s.searchFiles(password)
}

// searchFiles fails if cic wrote the text anywhere. The browser's own profile is not cic's writing.
func (s *sandbox) searchFiles(text string) {
	s.t.Helper()
	searched := 0
	s.check(filepath.WalkDir(s.home, func(path string, entry fs.DirEntry, err error) error {
		if _, isProfile := os.Stat(filepath.Join(path, "Local State")); isProfile == nil {
			return fs.SkipDir
		}
		if err == nil && entry.Type().IsRegular() {
			if content, _ := os.ReadFile(path); strings.Contains(string(content), text) {
				s.t.Errorf("%s holds %q", path, text)
			}
			if info, _ := entry.Info(); strings.Contains(path, "/audit/") {
				searched++
				same(s.t, "the audit log's mode", info.Mode().Perm(), 0o600)
			}
		}
		return nil
	}))
	if searched == 0 {
		s.t.Error("there is no audit log")
	}
}

func TestABrokenConfigStopsEveryCall(t *testing.T) {
	s, bridge := scriptedSandbox(t)
	s.write("cic/config.toml", "[[rules]]\neffect = \"deny\"\nsite = [\"bank.example\"]\n")
	for _, args := range [][]string{{"call", "navigate"}, {"serve"}, {"shell"}, {"session", "--jsonl"}} {
		if out := s.run(args...); out.exit != 64 || !strings.Contains(out.stdout+out.stderr, "line 3") {
			t.Errorf("%v gave %+v", args, out)
		}
	}
	same(t, "bridges started", len(bridge.children()), 0)
	s.run("pause").expect(t, 0, "Paused", "")
}

func TestLogShowsACrashedCallAndFollows(t *testing.T) {
	s, bridge := scriptedSandbox(t)
	bridge.on("navigate", func(*request) {})
	doomed := s.command("call", "navigate", `{"url":"https://a.example/?k=hush"}`)
	s.check(doomed.Start())
	s.awaitCalls(bridge, "navigate", 1)
	s.check(doomed.Process.Kill())
	_ = doomed.Wait()

	follower := s.pipe("log", "--follow")
	if line := follower.until("\n"); !strings.Contains(line, "unfinished") || !strings.Contains(line, `navigate  a.example  {"url":"https://a.example/"}`) {
		t.Errorf("got %q", line)
	}
	s.run("call", "get_page_text")
	follower.until("get_page_text")
}

func TestCockpitOffersSecretsByName(t *testing.T) {
	s, bridge := scriptedSandbox(t)
	s.write("cic/config.toml", guardedConfig)
	s.setenv("SHOP_PASSWORD=c0rrect-h0rse")
	bridge.setTabs(scriptedTab{1, "Sign in", "http://shop.localhost/login"})
	bridge.on("read_page", func(r *request) { r.text(`textbox "Password" [ref_1] type="password"`) })
	term := s.terminal(100, 30)
	term.see("▸ Sign in")
	term.press("2")
	term.see("Password [")
	term.press(enter)
	term.see("SHOP")
	term.press(tab + enter)
	term.see("✓ Set")
	term.press("4kx" + ctrlU + "calls.jsonl" + enter)
	term.see("Saved calls.jsonl", `form_input got {"ref":"ref_1","tabId":1,"value":"{{secret:SHOP}}"}`)
	same(t, "what the bridge got", bridge.received("form_input")[0], `{"ref":"ref_1","tabId":1,"value":"c0rrect-h0rse"}`)
	same(t, "the secret on screen", strings.Contains(term.written(), "c0rrect"), false)
	s.searchFiles("c0rrect")
}

func TestAChangedConfigBindsTheNextCall(t *testing.T) {
	s, bridge := scriptedSandbox(t)
	bridge.setTabs(scriptedTab{1, "Shop", "http://shop.localhost/"})
	agent := s.serve("--name", "claude-code")
	example, err := os.ReadFile("../../../docs/examples/no-banking.toml")
	s.check(err)
	for _, step := range [][2]string{
		{"", "ok: "},
		{"[[rules]]\neffect = 'deny' \n", "error: BLOCKED_BY_POLICY: rule 1"},
		{"[[rules]]\neffect = 'allow'\n", "ok: "},
		{"[[rules]\n", "error: BLOCKED_BY_POLICY: the config cannot be read"},
		{string(example), "error: BLOCKED_BY_POLICY: rule 2 (agents' scripts)"},
		{"", "ok: "},
	} {
		s.write("cic/config.toml", step[0])
		agent.call("javascript_tool", `{"tabId":1,"text":"1"}`, step[1])
	}
	same(t, "calls that reached the bridge", len(bridge.received("javascript_tool")), 3)
}

func TestTheCockpitKeepsNoPasswordInAnySpellingInChromium(t *testing.T) {
	t.Parallel()
	s := browserSandbox(t)
	b := s.browsing(120, 40)
	b.press("\x12")
	b.see("Recording")
	b.visit("sign-in", "Name")
	b.press("/name" + tab + "i" + enter)
	for i, key := range `p@(zq "w0rd` {
		b.press(string(key))
		b.see(fmt.Sprint("length ", i+1))
	}
	b.press(enter)
	b.see("signed in")
	b.escape("KEYS")
	b.press("c")
	b.see(`sent "[hidden]"`)
	b.press("n")
	b.see("/session/[hidden]")
	b.press("4x" + ctrlU + "calls.jsonl" + enter)
	b.see("Saved calls.jsonl")
	b.press("q")
	same(t, "exit", b.wait(), 0)
	if casts, _ := filepath.Glob(s.path("*.cast")); len(casts) != 1 || !strings.Contains(s.read(filepath.Base(casts[0])), "[hidden]") {
		t.Errorf("of the casts %q, none shows the request", casts)
	}
	for _, part := range []string{"w0rd", `"text":"p"`} {
		same(t, part+" on screen", strings.Contains(b.written(), part), false)
		s.searchFiles(part)
	}
}
