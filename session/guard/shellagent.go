package guard

import (
	"cmp"
	"slices"
	"strings"
)

// anyAgent is the default name of `cic serve`, to which an agent in a shell answers too.
const anyAgent = "agent"

// ShellAgent is a coding agent, and the variable that it sets for the commands that it runs.
type ShellAgent struct{ Variable, Name string }

// shellAgents has no name where the variable's value gives one.
func shellAgents() []ShellAgent {
	return []ShellAgent{
		{"CIC_AGENT", ""}, {"CLAUDECODE", "claude-code"}, {"CODEX_THREAD_ID", "codex"}, {"CODEX_SANDBOX", "codex"},
		{"CODEX_SANDBOX_NETWORK_DISABLED", "codex"}, {"GEMINI_CLI", "gemini-cli"}, {"CURSOR_AGENT", "cursor"}, {"COPILOT_AGENT", "copilot"},
		{"COPILOT_CLI", "copilot"}, {"OPENCODE", "opencode"}, {"QWEN_CODE", "qwen-code"}, {"GOOSE_TERMINAL", "goose"},
		{"CLINE_ACTIVE", "cline"}, {"AUGMENT_AGENT", "auggie"}, {"AMP_CURRENT_THREAD_ID", "amp"}, {"AI_AGENT", ""},
	}
}

// FindShellAgent tells from the environment whether an agent runs this command. Any value counts, so that no variable can
// take back what another says.
func FindShellAgent(getenv func(string) string) (ShellAgent, bool) {
	for _, agent := range shellAgents() {
		value := getenv(agent.Variable)
		if value == "" {
			continue
		}
		if slices.Contains([]string{"0", "1", "true", "false", "yes", "no", "on", "off"}, strings.ToLower(value)) {
			value = anyAgent
		}
		agent.Name = cmp.Or(agent.Name, Line(value))
		return agent, true
	}
	return ShellAgent{}, false
}

// clientNames are those by which a rule can name the guard's client.
func (g *Guard) clientNames() []string {
	names := []string{g.Client}
	if g.InShell.Name != "" {
		names = append(names, anyAgent, g.InShell.Name)
	}
	if g.Agent {
		names = append(names, everyAgent)
	}
	return names
}

func (g *Guard) agentName() string {
	if !g.Agent {
		return ""
	}
	return cmp.Or(g.InShell.Name, g.Client)
}
