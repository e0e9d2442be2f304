//go:build unix

package e2e

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func TestAnAgentInAShellHasAnAgentsLimits(t *testing.T) {
	s, bridge := scriptedSandbox(t)
	bridge.setTabs(scriptedTab{1, "Shop", "https://shop.example/back?code=c0de&tab=2"}, scriptedTab{2, "Balance", "https://bank.example/"})
	bridge.on("read_page", func(r *request) { r.text("textbox \"Password\" [ref_1] type=\"password\"\nbutton \"File\" [ref_2]") })
	bridge.on("get_page_text", func(r *request) { r.text("Card 4111 1111 1111 1111") })
	outside := filepath.Join(t.TempDir(), "file.png")
	s.check(os.WriteFile(outside, nil, 0o600))
	s.setenv("CIC_TAB=1")
	limited := [][]string{
		{"allow_internal_pages", "goto", "file:///etc/hosts"}, {"allow_internal_pages", "read", "chrome://settings"},
		{"allow_sensitive_fields", "fill", "Password", "guess"}, {"allow_sensitive_fields", "type", "guess"},
		{"allow_sensitive_fields", "call", "form_input", `{"tabId":1,"ref":"ref_1","value":"guess"}`},
		{"allow_any_path", "upload", "File", outside}, {"allow_any_path", "screenshot", outside},
		{"allow_tokens_in_results", "call", "read_network_requests", `{"tabId":1,"reveal":true}`},
	}
	refuses := func(who *sandbox, sample []string) bool {
		out := who.run(sample[1:]...)
		return out.exit == 1 && strings.Contains(out.stdout+out.stderr, "serve."+sample[0])
	}
	agent := s.asAgent("CLAUDECODE=1")
	for _, sample := range limited {
		if !refuses(agent, sample) {
			t.Errorf("%q is not refused to an agent", sample)
		}
	}
	for _, variable := range []string{"CIC_AGENT=0", "GEMINI_CLI=1", "CURSOR_AGENT=1", "CODEX_THREAD_ID=7", "CLAUDECODE="} {
		same(t, variable, refuses(s.asAgent(variable), limited[2]), variable != "CLAUDECODE=")
	}
	agent.run("call", "get_page_text", "tabId=1").expect(t, 0, "Card [masked]", "")
	agent.runWithInput("tabs_context_mcp\n", "shell").expect(t, 0, "code=[masked]", "")
	s.run("log").expect(t, 0, "cli (agent) blocked", "")
	s.run("log", "--json").expect(t, 0, `"client":"cli","agent":"claude-code"`, "")
	s.run("pause")
	agent.run("resume").expect(t, 1, "", "only a person")
	agent.run("tabs").expect(t, 1, "", "paused")
	s.does("Resumed", "resume")

	s.write("cic/config.toml", "[serve]\nallow_internal_pages = true\nallow_sensitive_fields = true\nallow_any_path = true\nallow_tokens_in_results = true\n"+
		"[[rules]]\neffect = 'deny'\nsites = ['.bank.example']\nclients = ['agent']\n")
	for _, sample := range limited {
		if refuses(agent, sample) {
			t.Errorf("%q is refused with its key set", sample)
		}
	}
	if out := agent.run("click", "x", "--tab", "none"); strings.Contains(out.stderr, "Balance") || !strings.Contains(out.stderr, "[withheld]") {
		t.Errorf("a denied tab is listed: %s", out.stderr)
	}
}

func TestARuleThatBindsNothingIsAnErrorAndDoctorShowsTheRest(t *testing.T) {
	s, bridge := scriptedSandbox(t)
	bridge.setTabs(scriptedTab{1, "Bank", "https://my.bank.example/"})
	const rule = "[[rules]]\neffect = 'deny'\nsites = ['a.example, .bank.example']\nclients = ['CLI']\ntools = [\n'eval',\n"
	s.write("cic/config.toml", rule+"]\n")
	s.run("eval", "1", "--tab", "1").expect(t, 1, "", "rule 1 on my.bank.example denies javascript_tool")
	if out := s.run("doctor").stdout; !strings.Contains(out, "rule 1: denies javascript_tool") || !strings.Contains(out, "on a.example alone, bank.example and its subdomains; for cli") {
		t.Errorf("doctor says:\n%s", out)
	}
	s.write("cic/config.toml", rule+"'run_js']\n")
	s.run("eval", "1", "--tab", "1").expect(t, 64, "", `line 7: rule 1: "run_js" matches no tool`)
	s.run("doctor").expect(t, 1, "line 7", "")
}
