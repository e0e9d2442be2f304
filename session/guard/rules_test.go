package guard

import (
	"errors"
	"strings"
	"testing"

	"cic/session"
)

func TestARuleBindsWhereItsMeaningIsPlain(t *testing.T) {
	list := func(entry string) []string { return []string{entry} }
	var rules []Rule
	for _, entry := range []string{
		".bank.example", "a.example, my.bank.example", "a.example my.bank.example", "a.example;*.bank.example", " MY.Bank.Example. ",
		"**.bank.example", "a.example|my.bank.example", "*.bank.*", ".my.bank.example", "*.my.bank.*",
	} {
		rules = append(rules, Rule{Effect: deny, Sites: list(entry)})
	}
	for _, entry := range []string{"eval", "EVAL", "JavaScript_Tool", "javascript-tool", "click, eval", "mcp__cic__javascript_tool", "server:javascript_tool"} {
		rules = append(rules, Rule{Effect: deny, Tools: list(entry)})
	}
	for _, entry := range []string{"CLI", " cli", "cockpit, cli", "cockpit cli", "shell", "C*", "everyone", "Command line"} {
		rules = append(rules, Rule{Effect: deny, Clients: list(entry)})
	}
	for _, rule := range append(rules, Rule{Effect: "Deny "}) {
		g := guarded(t, &echoing{url: "https://my.bank.example/"}, Policy{Rules: []Rule{rule}}, "cli")
		if _, err := g.Call(t.Context(), session.Call{Tool: "javascript_tool", Args: []byte(`{"tabId":1}`)}); err == nil || !strings.Contains(err.Error(), "rule 1") {
			t.Errorf("%+v did not bind: %v", rule, err)
		}
	}
}

func TestARuleForScreenshotsLeavesClicksAlone(t *testing.T) {
	g := guarded(t, &echoing{}, Policy{Rules: []Rule{{Effect: deny, Tools: []string{"screenshot"}}}}, "cli")
	expect(t, g, "computer", `{"tabId":1,"action":"screenshot"}`, "refused: rule 1")
	expect(t, g, "computer", `{"tabId":1,"action":"zoom"}`, "refused: rule 1")
	expect(t, g, "computer", `{"tabId":1,"action":"left_click"}`, "left_click")
}

func TestARuleThatCouldBindNothingIsAMistake(t *testing.T) {
	var rules []Rule
	for _, entry := range []string{
		"", " , ", "bank..example", `.*\.bank\.example`, ".*.bank.example", "^bank", "{a,b}.example", "bank.example:443", "bank.example/*", "@bank.example",
		"127.1", "192.168.0.0/16", "*ücher.example", "!bank.example", "'bank.example'", ".", "<all_urls>", "bank.example?",
	} {
		rules = append(rules, Rule{Effect: deny, Sites: []string{entry}})
	}
	for _, entry := range []string{"", "nvaigate", "read_pages", "{eval,click}", "evaluate", "run_js", "left_click", "computer:type", "zz*", "!find", ".*"} {
		rules = append(rules, Rule{Effect: deny, Tools: []string{entry}})
	}
	for _, entry := range []string{"", "cokpit", "!cli", "(cli)"} {
		rules = append(rules, Rule{Effect: ask, Clients: []string{entry}})
	}
	for _, rule := range append(rules, Rule{Effect: deny, Sites: []string{"bank.example"}, Tools: []string{"list_open_tabs"}}) {
		if policy := (Policy{Rules: []Rule{rule}}); errors.Join(policy.Check(), policy.CheckTools(nil)) == nil {
			t.Errorf("%+v was accepted", rule)
		}
	}
}

func TestARuleBehindOneThatAllowsAllItMatchesIsAMistake(t *testing.T) {
	bank := Rule{Effect: deny, Sites: []string{"*.bank.example"}, Tools: []string{"eval"}}
	for _, c := range []struct {
		earlier   Rule
		overrules bool
	}{
		{Rule{}, true}, {Rule{Sites: []string{"*.example"}}, true}, {Rule{Tools: []string{"*"}}, true},
		{Rule{Sites: []string{"my.bank.example"}}, false}, {Rule{Clients: []string{"cockpit"}}, false}, {Rule{Tools: []string{"read*"}}, false},
	} {
		c.earlier.Effect = allow
		if err := (Policy{Rules: []Rule{c.earlier, bank}}).Check(); (err != nil) != c.overrules {
			t.Errorf("behind %+v: %v", c.earlier, err)
		}
	}
}

func TestAnUnknownToolMustBeTheBridgesOwn(t *testing.T) {
	policy := Policy{Rules: []Rule{{Effect: deny, Tools: []string{"delete_repo"}}}}
	if err := policy.CheckTools([]string{"delete_repo"}); err != nil {
		t.Error(err)
	}
	g := guarded(t, &echoing{}, policy, "cli")
	g.ChecksRules = true
	expect(t, g, "find", `{}`, `refused: "delete_repo" matches no tool`)
}

func TestAnAgentInAShellAnswersToItsNames(t *testing.T) {
	for client, binds := range map[string]bool{"cli": true, "agent": true, "agents": true, "claude*": true, "Claude Code": true, "cockpit": false, "codex": false} {
		g := guarded(t, &echoing{}, Policy{Rules: []Rule{{Effect: deny, Clients: []string{client}}}}, "cli")
		g.InShell, g.Agent = FindShellAgent(func(name string) string { return map[string]string{"CLAUDECODE": "1"}[name] })
		if _, err := g.Call(t.Context(), session.Call{Tool: "find", Args: []byte(`{}`)}); (err != nil) != binds {
			t.Errorf("a rule for %s: %v", client, err)
		}
		if got := entries(t, g.Home)[0]; got.Client != "cli" || got.Agent != "claude-code" {
			t.Errorf("the audit log has %+v", got)
		}
	}
}
